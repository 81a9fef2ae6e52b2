polkit_policy = configure_file(
  input: application_id + '.policy.in',
  output: application_id + '.policy',
  configuration: {'libexecdir': libexecdir},
  install_dir: get_option('datadir') / 'polkit-1' / 'actions',
)
