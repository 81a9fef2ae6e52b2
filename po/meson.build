i18n.gettext('tacho', preset: 'glib')
