target_sources = files(
  'command.c',
  'descendants.c',
  'error-pipe.c',
  'keeper.c',
  'local-config.c',
  'local.c',
  'recorder-process.c',
  'recording.c',
  'rights.c',
  'trace-file.c',
  'user.c',
)

target_deps = [gio_dep, proto_dep, setup_dep]

target_dep = declare_dependency(
  link_with: static_library('tacho-target', target_sources, dependencies: target_deps, c_args: strict_c_args),
  dependencies: target_deps,
)
