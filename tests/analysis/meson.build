foreach name : [
  'slices',
  'watches',
  'tables',
  'sums',
  'details',
  'missing-data',
  'false-data',
  'cut-files',
  'meaning',
  'listings',
  'summaries',
  'runs',
]
  test(
    'analysis-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    depends: name in ['meaning', 'listings', 'runs'] ? tacho_cli : [],
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

test(
  'analysis-stacks',
  executable('test-stacks', 'test-stacks.c', dependencies: [support_dep, timeline_dep]),
  depends: tacho_cli,
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)

with_lines = shared_module(
  'with-lines',
  'with-lines.c',
  name_prefix: '',
  link_args: ['-Wl,--build-id=0xabcdef01', '-Wl,--section-start=.hot=0x100000'],
  override_options: ['debug=true', 'optimization=0', 'b_sanitize=none'],
)

test(
  'analysis-stack-sources',
  executable('test-stack-sources', 'test-stack-sources.c', dependencies: support_dep),
  depends: [tacho_cli, with_lines],
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)

counts_dep = declare_dependency(
  link_with: static_library('counts', 'counts.c', dependencies: support_dep),
  dependencies: support_dep,
)

test(
  'metrics',
  executable('test-metrics', 'test-metrics.c', dependencies: [counts_dep, setup_dep, timeline_dep]),
  depends: tacho_cli,
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)

test(
  'metrics-next-step',
  executable('test-next-step', 'test-next-step.c', dependencies: [counts_dep, setup_dep, analysis_dep]),
  env: test_env,
  protocol: 'tap',
)

test(
  'metrics-of-shared-specs',
  find_program('check-shared'),
  args: [meson.project_source_root() / '..' / 'shared', tacho_cli],
  env: test_env,
  timeout: 600,
)
