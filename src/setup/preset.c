#include "setup/preset.h"

#include "proto/config.pb-c.h"

enum {
  BUFFER_SIZE_KB = 64 * 1024,
  /* For CPUs whose driver sends no frequency events. */
  FREQUENCY_POLL_MS = 100,
};

static const char *const cpu_events[] = {
  "sched/sched_switch", "sched/sched_waking",   "sched/sched_process_exit", "sched/sched_process_free",
  "task/task_newtask",  "task/task_rename",     "power/cpu_frequency",      "power/cpu_frequency_limits",
  "power/cpu_idle",     "power/suspend_resume",
};

static GBytes *
pack_config(Pftrace__DataSourceConfig *configs, size_t n_configs)
{
  g_autofree Pftrace__TraceConfig__DataSource *sources = g_new(Pftrace__TraceConfig__DataSource, n_configs);
  g_autofree Pftrace__TraceConfig__DataSource **list = g_new(Pftrace__TraceConfig__DataSource *, n_configs);
  for (size_t i = 0; i < n_configs; i++) {
    pftrace__trace_config__data_source__init(&sources[i]);
    sources[i].config = &configs[i];
    list[i] = &sources[i];
  }

  Pftrace__TraceConfig__BufferConfig buffer = PFTRACE__TRACE_CONFIG__BUFFER_CONFIG__INIT;
  buffer.has_size_kb = TRUE;
  buffer.size_kb = BUFFER_SIZE_KB;
  Pftrace__TraceConfig__BufferConfig *buffers[] = { &buffer };

  Pftrace__TraceConfig config = PFTRACE__TRACE_CONFIG__INIT;
  config.n_buffers = G_N_ELEMENTS(buffers);
  config.buffers = buffers;
  config.n_data_sources = n_configs;
  config.data_sources = list;

  uint8_t *packed = g_malloc(pftrace__trace_config__get_packed_size(&config));
  return g_bytes_new_take(packed, pftrace__trace_config__pack(&config, packed));
}

GBytes *
tacho_preset_cpu_config(void)
{
  Pftrace__FtraceConfig__CompactSchedConfig compact = PFTRACE__FTRACE_CONFIG__COMPACT_SCHED_CONFIG__INIT;
  compact.has_enabled = compact.enabled = TRUE;

  Pftrace__FtraceConfig ftrace = PFTRACE__FTRACE_CONFIG__INIT;
  ftrace.n_ftrace_events = G_N_ELEMENTS(cpu_events);
  ftrace.ftrace_events = (char **)cpu_events;
  ftrace.compact_sched = &compact;

  Pftrace__ProcessStatsConfig processes = PFTRACE__PROCESS_STATS_CONFIG__INIT;
  processes.has_scan_all_processes_on_start = processes.scan_all_processes_on_start = TRUE;
  processes.has_record_thread_names = processes.record_thread_names = TRUE;

  Pftrace__SysStatsConfig polling = PFTRACE__SYS_STATS_CONFIG__INIT;
  polling.has_cpufreq_period_ms = TRUE;
  polling.cpufreq_period_ms = FREQUENCY_POLL_MS;

  Pftrace__DataSourceConfig sources[4];
  for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
    pftrace__data_source_config__init(&sources[i]);
  sources[0].name = (char *)"linux.ftrace";
  sources[0].ftrace_config = &ftrace;
  sources[1].name = (char *)"linux.process_stats";
  sources[1].process_stats_config = &processes;
  sources[2].name = (char *)"linux.sys_stats";
  sources[2].sys_stats_config = &polling;
  sources[3].name = (char *)"linux.system_info";

  return pack_config(sources, G_N_ELEMENTS(sources));
}
