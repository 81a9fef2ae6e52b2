test(
  'desktop-integration',
  find_program('test-installed'),
  args: [
    meson.project_build_root(),
    get_option('prefix') / get_option('bindir'),
    get_option('prefix') / get_option('datadir'),
  ],
  env: test_env,
  protocol: 'tap',
  # Installing first builds whatever is out of date, which must not happen under another test.
  is_parallel: false,
  timeout: 300,
)
