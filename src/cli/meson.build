cli_sources = files(
  'cli.c',
  'export.c',
  'info.c',
  'main.c',
  'render.c',
  'record.c',
)
cli_deps = [analysis_dep, import_dep, timeline_dep, target_dep]
