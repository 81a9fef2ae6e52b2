# A sanitizer would add page faults of its own.
workload = executable(
  'workload',
  'workload.c',
  dependencies: dependency('threads'),
  override_options: ['b_sanitize=none'],
)
# Unoptimized, so that every call keeps its frame.
known_calls = executable(
  'known-calls',
  'known-calls.c',
  c_args: ['-fno-omit-frame-pointer', cc.get_supported_arguments('-mno-omit-leaf-frame-pointer')],
  link_args: '-Wl,--build-id',
  override_options: ['optimization=0', 'b_sanitize=none'],
)

rig_deps = [import_dep, target_dep, recorder_dep]
rig_dep = declare_dependency(
  link_with: static_library('rig', 'driver.c', 'recorded.c', 'rig.c', 'symbols.c', dependencies: rig_deps),
  include_directories: '.',
  dependencies: rig_deps,
)

# Assignment copies the environment.
recording_env = test_env
recording_env.set('TACHO_RECORDER', tacho_recorder.full_path())
recording_env.set('TACHO_WORKLOAD', workload.full_path())
recording_env.set('TACHO_KNOWN_CALLS', known_calls.full_path())

# A test that records the whole machine runs alone, or the others would fill its rings.
foreach name : ['background', 'callstacks', 'counters', 'events', 'memory', 'protocol']
  test(
    'recorder-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: rig_dep),
    depends: [tacho_recorder, workload, known_calls],
    env: recording_env,
    protocol: 'tap',
    is_parallel: name == 'events',
    timeout: 120,
  )
endforeach

test(
  'recorder-hot-function',
  executable('test-hot-function', 'test-hot-function.c', dependencies: [rig_dep, support_dep]),
  depends: [tacho_cli, tacho_recorder, known_calls],
  env: recording_env,
  protocol: 'tap',
  is_parallel: false,
  timeout: 120,
)

test(
  'recorder-fields',
  executable('test-fields', 'test-fields.c', dependencies: [recorder_dep, support_dep]),
  env: test_env,
  protocol: 'tap',
)
