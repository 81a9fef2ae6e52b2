# No GLib here: this is the part that runs with rights, and it must link statically.
recorder_deps = [proto_dep, traceevent_dep]

recorder_sources = files(
  'address-spaces.c',
  'background.c',
  'bundle.c',
  'callstacks.c',
  'checks.c',
  'clock.c',
  'command-source.c',
  'control.c',
  'counter-probe.c',
  'counters.c',
  'cpus.c',
  'elf-file.c',
  'frequency.c',
  'group-events.c',
  'group.c',
  'intern-table.c',
  'kernel-symbols.c',
  'machine.c',
  'mapping-watch.c',
  'mapping.c',
  'meminfo.c',
  'output.c',
  'pass.c',
  'perf-settings.c',
  'pmus.c',
  'polls.c',
  'process-stats.c',
  'processes.c',
  'procfs.c',
  'rings.c',
  'scheduling.c',
  'settings.c',
  'support.c',
  'system-source.c',
  'tracefs.c',
  'tracepoint.c',
)

recorder_dep = declare_dependency(
  link_with: static_library(
    'tacho-recorder-core',
    recorder_sources,
    dependencies: recorder_deps,
    c_args: strict_c_args,
  ),
  dependencies: recorder_deps,
)

tacho_recorder = executable(
  'tacho-recorder',
  'main.c',
  dependencies: recorder_dep,
  c_args: strict_c_args,
  link_args: get_option('static_recorder') ? ['-static'] : [],
  install: true,
  install_dir: libexecdir,
)
