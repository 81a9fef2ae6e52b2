#include "recorder/settings.h"

#include <inttypes.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
  MAX_NAME_LENGTH = 64,
  DEFAULT_RING_KB = 4096,
  MIN_RING_KB = 4,
  MAX_RING_KB = 64 * 1024,
  DEFAULT_DRAIN_MS = 100,
  MIN_DRAIN_MS = 1,
  MIN_POLL_MS = 10,
  MAX_PERIOD_MS = 60 * 1000,
};

static const uint64_t max_duration_ns = UINT64_C(365) * 24 * 60 * 60 * TACHO_NS_PER_SECOND;

/* As in Perfetto, 0 leaves a setting at its default. */
static bool
take_number(uint32_t *setting, uint32_t value, const char *name, uint32_t min, uint32_t max,
            TachoFailure *failure)
{
  if (value == 0)
    return true;
  if (value < min || value > max)
    return tacho_fail(failure, "invalid config: %s is %" PRIu32 ", outside %" PRIu32 " to %" PRIu32, name,
                      value, min, max);
  *setting = value;
  return true;
}

static bool
is_word(const char *text, const char *characters, char terminator)
{
  size_t length = strspn(text, characters);
  return length > 0 && length <= MAX_NAME_LENGTH && text[length] == terminator;
}

/* The name becomes part of a path under tracefs. */
static bool
is_event_name(const char *name)
{
  return is_word(name, NAME_CHARACTERS, '/') && is_word(strchr(name, '/') + 1, NAME_CHARACTERS, '\0');
}

bool
tacho_settings_has_event(const TachoSettings *settings, const char *name)
{
  for (size_t i = 0; i < settings->n_events; i++)
    if (strcmp(settings->events[i], name) == 0)
      return true;
  return false;
}

static bool
parse_ftrace(TachoSettings *settings, const Pftrace__FtraceConfig *ftrace, TachoFailure *failure)
{
  for (size_t i = 0; i < ftrace->n_ftrace_events; i++) {
    const char *name = ftrace->ftrace_events[i];
    if (!is_event_name(name))
      return tacho_fail(failure, "invalid config: event name %zu is not GROUP/NAME in letters, digits and _",
                        i + 1);
    if (tacho_settings_has_event(settings, name))
      continue;
    if (settings->n_events == TACHO_MAX_EVENTS)
      return tacho_fail(failure, "invalid config: more than %d events", TACHO_MAX_EVENTS);
    settings->events[settings->n_events++] = name;
  }

  if (ftrace->compact_sched != NULL && ftrace->compact_sched->has_enabled)
    settings->compact_sched = ftrace->compact_sched->enabled;
  return take_number(&settings->ring_size_kb, ftrace->buffer_size_kb, "buffer_size_kb", MIN_RING_KB,
                     MAX_RING_KB, failure) &&
         take_number(&settings->drain_period_ms, ftrace->drain_period_ms, "drain_period_ms", MIN_DRAIN_MS,
                     MAX_PERIOD_MS, failure);
}

static bool
parse_source(TachoSettings *settings, const Pftrace__DataSourceConfig *source, TachoFailure *failure)
{
  if (source == NULL || source->name == NULL || !is_word(source->name, NAME_CHARACTERS ".-", '\0'))
    return tacho_fail(failure, "invalid config: a data source has no valid name");
  if (source->target_buffer > 0 && source->target_buffer >= settings->config->n_buffers)
    return tacho_fail(failure, "invalid config: target_buffer of %s names no buffer", source->name);

  if (strcmp(source->name, "linux.ftrace") == 0)
    return source->ftrace_config == NULL || parse_ftrace(settings, source->ftrace_config, failure);
  if (strcmp(source->name, "linux.sys_stats") == 0)
    return source->sys_stats_config == NULL ||
           take_number(&settings->frequency_period_ms, source->sys_stats_config->cpufreq_period_ms,
                       "cpufreq_period_ms", MIN_POLL_MS, MAX_PERIOD_MS, failure);

  if (strcmp(source->name, "linux.process_stats") == 0) {
    settings->describe_processes = true;
    if (source->process_stats_config != NULL) {
      settings->scan_processes = source->process_stats_config->scan_all_processes_on_start;
      settings->name_threads = source->process_stats_config->record_thread_names;
    }
  } else if (strcmp(source->name, "linux.system_info") == 0) {
    settings->describe_cpus = true;
  } else {
    settings->unsupported_sources[settings->n_unsupported_sources++] = source->name;
  }
  return true;
}

bool
tacho_settings_parse(TachoSettings *settings, const Tacho__RecorderRequest__Start *start,
                     TachoFailure *failure)
{
  *settings = (TachoSettings){
    .config = pftrace__trace_config__unpack(NULL, start->config.len, start->config.data),
    .command_pid = start->command_pid,
    .compact_sched = true,
    .ring_size_kb = DEFAULT_RING_KB,
    .drain_period_ms = DEFAULT_DRAIN_MS,
  };
  const Pftrace__TraceConfig *config = settings->config;
  if (config == NULL)
    return tacho_fail(failure, "invalid config: it is not a TraceConfig");
  if (start->has_command_pid && start->command_pid <= 0)
    return tacho_fail(failure, "invalid request: %" PRId32 " is not a process id", start->command_pid);

  settings->duration_ns =
      start->duration_ns != 0 ? start->duration_ns : (uint64_t)config->duration_ms * TACHO_NS_PER_MS;
  if (settings->duration_ns > max_duration_ns)
    return tacho_fail(failure, "invalid request: the duration is longer than a year");

  if (config->n_data_sources > TACHO_MAX_SOURCES)
    return tacho_fail(failure, "invalid config: more than %d data sources", TACHO_MAX_SOURCES);
  for (size_t i = 0; i < config->n_data_sources; i++)
    if (!parse_source(settings, config->data_sources[i]->config, failure))
      return false;

  if (settings->n_unsupported_sources == config->n_data_sources)
    return tacho_fail(failure, "invalid config: it has no data source that this recorder supports");
  return true;
}

void
tacho_settings_clear(TachoSettings *settings)
{
  if (settings->config != NULL)
    pftrace__trace_config__free_unpacked(settings->config, NULL);
  settings->config = NULL;
}
