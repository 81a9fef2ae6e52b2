foreach name : ['recording', 'record-command']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: rig_dep),
    depends: [tacho_cli, tacho_recorder, workload],
    env: recording_env,
    protocol: 'tap',
    is_parallel: false,
    timeout: 120,
  )
endforeach
