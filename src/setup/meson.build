setup_deps = [gio_dep, proto_dep]

setup_dep = declare_dependency(
  link_with: static_library('tacho-setup', 'preset.c', dependencies: setup_deps, c_args: strict_c_args),
  dependencies: setup_deps,
)
