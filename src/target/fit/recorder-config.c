#include "target/fit/recorder-config.h"

#include "base/format.h"
#include "proto/event-patterns.h"

#define SOURCE_PATH "data_sources.config."

static const char *const sources[] = { "linux.ftrace",      "linux.process_stats", "linux.sys_stats",
                                       "linux.system_info", "linux.perf",          NULL };

/* What the recorder reads, besides all of perf_event_config. The recorder streams to disk, so buffers and
 * write periods lose nothing. */
static const char *const fields[] = {
  "buffers.size_kb",
  "buffers.fill_policy",
  "duration_ms",
  "write_into_file",
  "file_write_period_ms",
  "flush_period_ms",
  "incremental_state_config.clear_period_ms",
  SOURCE_PATH "name",
  SOURCE_PATH "target_buffer",
  SOURCE_PATH "ftrace_config.ftrace_events",
  SOURCE_PATH "ftrace_config.buffer_size_kb",
  SOURCE_PATH "ftrace_config.drain_period_ms",
  SOURCE_PATH "ftrace_config.compact_sched.enabled",
  SOURCE_PATH "ftrace_config.symbolize_ksyms",
  SOURCE_PATH "process_stats_config.scan_all_processes_on_start",
  SOURCE_PATH "process_stats_config.record_thread_names",
  SOURCE_PATH "process_stats_config.proc_stats_poll_ms",
  SOURCE_PATH "sys_stats_config.cpufreq_period_ms",
  SOURCE_PATH "sys_stats_config.thermal_period_ms",
  SOURCE_PATH "sys_stats_config.meminfo_period_ms",
  SOURCE_PATH "sys_stats_config.meminfo_counters",
  NULL,
};

static void
ignore_value(GPtrArray *ignored, const char *path, const char *value)
{
  g_autofree char *text = g_strdup_printf("%s: \"%s\"", path, value);
  g_autofree char *printable = tacho_printable(text);
  tacho_add_once(ignored, printable);
}

static void
copy_string(ProtobufCMessage *to, const ProtobufCFieldDescriptor *field, const char *path, const char *value,
            GPtrArray *ignored)
{
  if (strcmp(field->name, "ftrace_events") != 0 || tacho_is_event_pattern(value))
    tacho_message_add_string(to, field->name, value);
  else
    ignore_value(ignored, path, value);
}

/* The name of the data source, if the message is one that cannot be recorded. */
static const char *
unsupported_source(const ProtobufCMessage *message)
{
  if (message->descriptor != &pftrace__trace_config__data_source__descriptor)
    return NULL;
  const Pftrace__DataSourceConfig *source = ((const Pftrace__TraceConfig__DataSource *)message)->config;
  const char *name = source != NULL && source->name != NULL ? source->name : "";
  return g_strv_contains(sources, name) ? NULL : name;
}

static void
copy_supported(const ProtobufCMessage *from, ProtobufCMessage *to, const char *prefix, GPtrArray *ignored)
{
  const ProtobufCMessageDescriptor *descriptor = from->descriptor;
  for (const ProtobufCFieldDescriptor *field = descriptor->fields;
       field < descriptor->fields + descriptor->n_fields; field++) {
    g_autofree char *path =
        g_strconcat(prefix, field->name, field->type == PROTOBUF_C_TYPE_MESSAGE ? "." : "", NULL);
    for (size_t i = 0; i < tacho_message_count(from, field); i++) {
      if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        const ProtobufCMessage *child = tacho_message_get_pointer(from, field, i);
        if (unsupported_source(child) != NULL)
          ignore_value(ignored, SOURCE_PATH "name", unsupported_source(child));
        else
          copy_supported(child, tacho_message_add_message(to, field->name), path, ignored);
      } else if (!g_strv_contains(fields, path) &&
                 !g_str_has_prefix(path, SOURCE_PATH "perf_event_config.")) {
        tacho_add_once(ignored, path);
      } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        copy_string(to, field, path, tacho_message_get_pointer(from, field, i), ignored);
      } else {
        tacho_message_add_number(to, field->name, tacho_message_get_number(from, field, i));
      }
    }
  }
}

ProtobufCMessage *
tacho_recorder_config_new(const ProtobufCMessage *config, GPtrArray *ignored)
{
  ProtobufCMessage *part = tacho_message_new(config->descriptor);
  copy_supported(config, part, "", ignored);
  return part;
}

char *
tacho_recorder_config_dup_names(const GPtrArray *ignored)
{
  GString *list = g_string_new(NULL);
  for (guint i = 0; i < ignored->len; i++) {
    const char *name = g_ptr_array_index(ignored, i);
    g_string_append_printf(list, "%s%s", i > 0 ? ", " : "",
                           g_str_has_prefix(name, SOURCE_PATH) ? name + strlen(SOURCE_PATH) : name);
  }
  return g_string_free(list, FALSE);
}
