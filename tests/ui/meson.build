window_env = recording_env
window_env.set('TACHO', tacho.full_path())

# GTK's file chooser leaks, in places that have no symbol to suppress it by.
chooser_env = window_env
chooser_env.set('LSAN_OPTIONS', 'detect_leaks=0')
chooser_env.set('TACHO_TEST_CHOOSERS', '1')

foreach name : ['added-files', 'flame', 'window', 'pane', 'save-range', 'tables', 'top-down']
  program = executable(
    'test-' + name,
    'test-' + name + '.c',
    'driver.c',
    'traces.c',
    dependencies: [counts_dep, ui_dep, dependency('gtk4-x11')],
  )
  foreach part : [[name, '/' + name, window_env], [name + '-choosers', '/choosers', chooser_env]]
    test(
      part[0],
      find_program('under-xvfb'),
      args: [program, '-p', part[1]],
      depends: [tacho, tacho_cli, tacho_recorder, with_lines],
      env: part[2],
      protocol: 'tap',
      suite: 'ui',
      priority: 1,
      timeout: 600,
    )
  endforeach
endforeach

foreach name : ['event-lists', 'layout', 'numbers', 'preview', 'query', 'screen-reader', 'screens', 'sharpness', 'memory', 'why']
  env = window_env
  if name == 'memory'
    # mallinfo2() counts what waits in each thread's cache as in use, and those caches fill slowly.
    env.set('GLIBC_TUNABLES', 'glibc.malloc.tcache_count=0')
  endif
  test(
    name,
    find_program('under-xvfb'),
    args: executable(
      'test-' + name,
      'test-' + name + '.c',
      'driver.c',
      'traces.c',
      dependencies: [counts_dep, ui_dep, dependency('gtk4-x11')],
    ),
    env: env,
    protocol: 'tap',
    suite: 'ui',
    priority: 1,
    timeout: 600,
  )
endforeach

test(
  'live-panel',
  find_program('under-xvfb'),
  args: executable(
    'test-live-panel',
    'test-live-panel.c',
    '../target/live-stream.c',
    'driver.c',
    dependencies: [support_dep, ui_dep, dependency('gtk4-x11')],
  ),
  depends: [tacho, tacho_recorder],
  env: window_env,
  protocol: 'tap',
  suite: 'ui',
  is_parallel: false,
  timeout: 600,
)
