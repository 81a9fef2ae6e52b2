window_env = recording_env
window_env.set('TACHO', tacho.full_path())

foreach name : ['window']
  test(
    name,
    find_program('under-xvfb'),
    args: executable('test-' + name, 'test-' + name + '.c', 'driver.c', dependencies: [support_dep, ui_dep, dependency('gtk4-x11')]),
    depends: [tacho, tacho_recorder],
    env: window_env,
    protocol: 'tap',
    is_parallel: false,
    timeout: 600,
  )
endforeach
