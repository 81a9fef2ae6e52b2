setup_deps = [spec_dep, proto_dep]

setup_dep = declare_dependency(
  link_with: static_library(
    'tacho-setup',
    'adb-command.c',
    'atrace.c',
    'check.c',
    'config.c',
    'counter-tab.c',
    'cpu-list.c',
    'json-fields.c',
    'message.c',
    'next-step.c',
    'plan.c',
    'preset.c',
    'setup-json.c',
    'setup-store.c',
    'setup.c',
    'tab-json.c',
    'text-format.c',
    'workspace.c',
    c_args: strict_c_args,
    dependencies: setup_deps,
  ),
  dependencies: setup_deps,
)
