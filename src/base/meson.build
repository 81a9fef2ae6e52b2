base_dep = declare_dependency(
  link_with: static_library(
    'tacho-base',
    'duration.c',
    'files.c',
    'format.c',
    'json.c',
    'number.c',
    'save.c',
    c_args: strict_c_args,
    include_directories: project_includes,
    dependencies: [gio_dep, json_dep],
  ),
  include_directories: project_includes,
  dependencies: [gio_dep, json_dep],
)
