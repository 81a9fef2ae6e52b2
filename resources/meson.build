ui_resources = gnome.compile_resources('tacho-resources', 'tacho.gresource.xml', source_dir: ['.', '../data/icons'], c_name: 'tacho', extra_args: '--manual-register')
