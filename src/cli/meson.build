cli_sources = files(
  'cli.c',
  'compare.c',
  'config.c',
  'export.c',
  'fetch.c',
  'info.c',
  'main.c',
  'questions.c',
  'record.c',
  'recording-run.c',
  'render.c',
  'setup-options.c',
  'spec.c',
  'targets.c',
  'threads.c',
)
cli_deps = [analysis_dep, import_dep, timeline_dep, target_dep]
