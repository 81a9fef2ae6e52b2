datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

i18n.merge_file(
  input: application_id + '.desktop.in',
  output: application_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)

i18n.merge_file(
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

subdir('polkit')

gnome.post_install(glib_compile_schemas: true, gtk_update_icon_cache: true, update_desktop_database: true, update_mime_database: true)
