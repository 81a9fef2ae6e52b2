cli_sources = files(
  'cli.c',
  'config.c',
  'export.c',
  'fetch.c',
  'info.c',
  'main.c',
  'render.c',
  'setup-options.c',
  'spec.c',
  'record.c',
  'recording-run.c',
  'targets.c',
  'threads.c',
)
cli_deps = [analysis_dep, import_dep, timeline_dep, target_dep]
