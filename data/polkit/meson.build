polkit_policy = i18n.merge_file(
  input: configure_file(
    input: application_id + '.policy.in',
    output: application_id + '.policy.in',
    configuration: {'libexecdir': libexecdir},
  ),
  output: application_id + '.policy',
  po_dir: meson.project_source_root() / 'po',
  data_dirs: meson.project_source_root() / 'po',
  install: true,
  install_dir: get_option('datadir') / 'polkit-1' / 'actions',
)
