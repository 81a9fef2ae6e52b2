datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

desktop_entry = i18n.merge_file(
  input: application_id + '.desktop.in',
  output: application_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)

installed_program = get_option('prefix') / get_option('bindir') / 'tacho'
configure_file(
  input: application_id + '.service.in',
  output: application_id + '.service',
  # Flatpak's check of this line does not understand quotes.
  configuration: {'program': installed_program.contains(' ') ? f'"@installed_program@"' : installed_program},
  install_dir: datadir / 'dbus-1' / 'services',
)

metainfo = i18n.merge_file(
  input: application_id + '.metainfo.xml.in',
  output: application_id + '.metainfo.xml',
  type: 'xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)

mime_types = i18n.merge_file(
  input: application_id + '.mime.xml.in',
  output: application_id + '.xml',
  type: 'xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'mime' / 'packages',
)

install_data(
  'icons/hicolor/scalable/apps' / application_id + '.svg',
  'icons/hicolor/symbolic/apps' / application_id + '-symbolic.svg',
  install_dir: datadir,
  preserve_path: true,
)

install_data(application_id + '.gschema.xml', install_dir: datadir / 'glib-2.0' / 'schemas')
# For Tacho and its tests to run from the build folder.
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: application_id + '.gschema.xml')

man_pages = files('man/tacho-cli.1', 'man/tacho-recorder.8', 'man/tacho.1')
install_man(man_pages)

subdir('completion')
subdir('polkit')

gnome.post_install(glib_compile_schemas: true, gtk_update_icon_cache: true, update_desktop_database: true, update_mime_database: true)
