analysis_dep = declare_dependency(
  link_with: static_library(
    'tacho-analysis',
    'export.c',
    'load.c',
    'report.c',
    'search.c',
    'slice.c',
    'summary.c',
    'table-writer.c',
    'table.c',
    c_args: strict_c_args,
    dependencies: [trace_dep, math_dep],
  ),
  dependencies: [trace_dep, math_dep],
)
