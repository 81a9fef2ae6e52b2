workload = executable('workload', 'workload.c', dependencies: dependency('threads'))

rig_deps = [import_dep, target_dep, recorder_dep]
rig_dep = declare_dependency(
  link_with: static_library('rig', 'rig.c', dependencies: rig_deps),
  include_directories: '.',
  dependencies: rig_deps,
)

# Assignment copies the environment.
recording_env = test_env
recording_env.set('TACHO_RECORDER', tacho_recorder.full_path())
recording_env.set('TACHO_WORKLOAD', workload.full_path())

# A test that records the whole machine runs alone, or the others would fill its rings.
foreach name : ['events', 'protocol']
  test(
    'recorder-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: rig_dep),
    depends: [tacho_recorder, workload],
    env: recording_env,
    protocol: 'tap',
    is_parallel: name == 'events',
    timeout: 120,
  )
endforeach
