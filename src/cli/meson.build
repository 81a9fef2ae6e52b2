cli_sources = files(
  'cli.c',
  'export.c',
  'info.c',
  'main.c',
)
cli_deps = [analysis_dep, import_dep]
