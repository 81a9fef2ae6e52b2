catalogues = i18n.gettext('tacho', preset: 'glib')[0]
