random_events = static_library('random-events', 'random-events.c', dependencies: support_dep)

import_tests = [
  'dat',
  'decoding',
  'events',
  'files',
  'json',
  'kernel-events',
  'nesting',
  'ordering',
  'parallel',
  'perf-data',
  'samples',
  'slice-extras',
  'sources',
  'text',
  'threads',
  'tracks',
]

foreach name : import_tests
  test(
    'import-' + name,
    executable('test-' + name, 'test-' + name + '.c', link_with: random_events, dependencies: support_dep),
    depends: name in ['perf-data', 'threads', 'sources'] ? tacho_cli : [],
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

test(
  'import-stored-warnings',
  executable('test-stored-warnings', 'test-stored-warnings.c', dependencies: support_dep),
  depends: tacho_cli,
  env: test_env,
  protocol: 'tap',
)

# Not position-independent, so that the addresses of their symbols differ from the offsets in their files.
perf_programs = []
foreach name, frames : {'with-frames': '-fno-omit-frame-pointer', 'without-frames': '-fomit-frame-pointer'}
  perf_programs += executable(
    name,
    '../recorder/known-calls.c',
    c_args: frames,
    link_args: ['-Wl,--build-id', '-no-pie'],
    override_options: ['optimization=0', 'b_sanitize=none', 'b_pie=false'],
  )
endforeach

test(
  'import-perf',
  executable('test-perf', 'test-perf.c', dependencies: support_dep),
  depends: [tacho_cli, perf_programs],
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)
