foreach name : ['catalogues', 'help']
  test(name, find_program('test-' + name), env: test_env, protocol: 'tap', timeout: 120)
endforeach

test(
  'german',
  find_program('../ui/under-xvfb'),
  args: executable(
    'test-german',
    'test-german.c',
    '../ui/driver.c',
    '../ui/traces.c',
    dependencies: [support_dep, ui_dep, dependency('gtk4-x11')],
  ),
  depends: [catalogues, tacho_recorder],
  env: window_env,
  protocol: 'tap',
  is_parallel: false,
  timeout: 300,
)

test(
  'german-tables',
  executable('test-tables', 'test-tables.c', dependencies: support_dep),
  depends: catalogues,
  env: test_env,
  protocol: 'tap',
)
