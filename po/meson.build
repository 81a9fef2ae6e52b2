catalogues = i18n.gettext('tacho', preset: 'glib', data_dirs: meson.current_source_dir())[0]
