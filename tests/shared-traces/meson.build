test(
  'shared-traces',
  find_program('compare-with-perfetto'),
  args: [meson.project_source_root() / '..' / 'shared', tacho_cli],
  env: test_env,
  timeout: 300,
  # It is long, so it starts first.
  priority: 1,
)
