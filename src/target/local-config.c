#include "target/local-config.h"

#include "base/format.h"
#include "proto/config.pb-c.h"
#include "setup/check.h"
#include "setup/config.h"
#include "setup/text-format.h"

#include <glib/gi18n.h>

#define SOURCE_PATH "data_sources.config."

static const char *const sources[] = { "linux.ftrace", "linux.process_stats", "linux.sys_stats",
                                       "linux.system_info", NULL };

/* What recorder/settings.c reads. The recorder streams to disk, so buffers and write periods lose nothing. */
static const char *const fields[] = {
  "buffers.size_kb",
  "buffers.fill_policy",
  "duration_ms",
  "write_into_file",
  "file_write_period_ms",
  "flush_period_ms",
  SOURCE_PATH "name",
  SOURCE_PATH "target_buffer",
  SOURCE_PATH "ftrace_config.ftrace_events",
  SOURCE_PATH "ftrace_config.buffer_size_kb",
  SOURCE_PATH "ftrace_config.drain_period_ms",
  SOURCE_PATH "ftrace_config.compact_sched.enabled",
  SOURCE_PATH "process_stats_config.scan_all_processes_on_start",
  SOURCE_PATH "process_stats_config.record_thread_names",
  SOURCE_PATH "sys_stats_config.cpufreq_period_ms",
  NULL,
};

/* Besides those of tacho_cpu_events. */
static const char *const further_events[] = { "sched/sched_wakeup", "sched/sched_wakeup_new", NULL };

/* It borrows from `setup`, and `no_tabs` is an empty array. */
static TachoSetup
local_part(const TachoSetup *setup, GPtrArray *no_tabs, GPtrArray *ignored)
{
  TachoSetup local = *setup;
  local.tabs = no_tabs;
  for (TachoProbe probe = TACHO_PROBE_THREAD_NAMES + 1; probe < TACHO_PROBE_COUNT; probe++) {
    if (local.probes[probe])
      tacho_add_once(ignored, _(tacho_probes[probe].title));
    local.probes[probe] = false;
  }
  for (guint i = 0; i < setup->tabs->len; i++)
    if (tacho_setup_tab(setup, i)->selected_count > 0)
      tacho_add_once(ignored, _("Hardware counters"));
  return local;
}

static ProtobufCMessage *
config_from_choices(const TachoSetup *setup, GPtrArray *ignored)
{
  g_autoptr(GPtrArray) no_tabs = g_ptr_array_new();
  const TachoSetup local = local_part(setup, no_tabs, ignored);
  return tacho_config_new(&local, TACHO_ALL_EVENTS);
}

char *
tacho_local_dup_summary(const TachoSetup *setup)
{
  g_autoptr(GPtrArray) no_tabs = g_ptr_array_new();
  g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
  const TachoSetup local = local_part(setup, no_tabs, ignored);
  return tacho_setup_dup_summary(&local);
}

static void
ignore_value(GPtrArray *ignored, const char *path, const char *value)
{
  g_autofree char *text = g_strdup_printf("%s: \"%s\"", path, value);
  g_autofree char *printable = tacho_printable(text);
  tacho_add_once(ignored, printable);
}

static bool
copy_matching_events(ProtobufCMessage *ftrace, const char *wanted, const char *const *known)
{
  bool found = false;
  for (; *known != NULL; known++) {
    /* Perfetto takes "group/name", "name" and "group/" with a star. */
    if (g_pattern_match_simple(wanted, *known) || strcmp(wanted, strchr(*known, '/') + 1) == 0) {
      tacho_message_add_string(ftrace, "ftrace_events", *known);
      found = true;
    }
  }
  return found;
}

static void
copy_string(ProtobufCMessage *to, const ProtobufCFieldDescriptor *field, const char *path, const char *value,
            GPtrArray *ignored)
{
  if (strcmp(field->name, "ftrace_events") != 0) {
    tacho_message_add_string(to, field->name, value);
    return;
  }
  const bool is_cpu_event = copy_matching_events(to, value, tacho_cpu_events);
  /* Of a whole group, only some events are recorded. */
  if ((!copy_matching_events(to, value, further_events) && !is_cpu_event) || strchr(value, '*') != NULL)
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
      } else if (!g_strv_contains(fields, path)) {
        tacho_add_once(ignored, path);
      } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        copy_string(to, field, path, tacho_message_get_pointer(from, field, i), ignored);
      } else {
        tacho_message_add_number(to, field->name, tacho_message_get_number(from, field, i));
      }
    }
  }
}

static ProtobufCMessage *
config_from_text(const char *text, GPtrArray *ignored, GError **error)
{
  g_autoptr(ProtobufCMessage) whole = tacho_config_parse_text(text, ignored, error);
  if (whole == NULL)
    return NULL;
  ProtobufCMessage *config = tacho_message_new(whole->descriptor);
  copy_supported(whole, config, "", ignored);
  return config;
}

/* Names and a description of the machine alone make no trace. */
static bool
records_events(const Pftrace__TraceConfig *config)
{
  for (size_t i = 0; i < config->n_data_sources; i++) {
    const Pftrace__DataSourceConfig *source = config->data_sources[i]->config;
    if ((source->ftrace_config != NULL && source->ftrace_config->n_ftrace_events > 0) ||
        (source->sys_stats_config != NULL && source->sys_stats_config->cpufreq_period_ms > 0))
      return true;
  }
  return false;
}

GBytes *
tacho_local_config_new(const TachoSetup *setup, GPtrArray *ignored, uint32_t *duration_ms, GError **error)
{
  g_autoptr(GArray) findings = tacho_setup_check(setup);
  const TachoFinding *obstacle = tacho_findings_worst(findings, TACHO_FINDING_BLOCKS);
  if (obstacle != NULL) {
    g_autofree char *text = tacho_finding_dup_text(obstacle);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, text);
    return NULL;
  }

  g_autoptr(ProtobufCMessage) config = setup->text_config != NULL
                                           ? config_from_text(setup->text_config, ignored, error)
                                           : config_from_choices(setup, ignored);
  if (config == NULL)
    return NULL;
  if (!records_events((const Pftrace__TraceConfig *)config)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("This machine can record none of this, only scheduling, frequency and idle"));
    return NULL;
  }
  *duration_ms = ((const Pftrace__TraceConfig *)config)->duration_ms;
  return tacho_message_pack(config);
}

char *
tacho_local_dup_ignored_text(const TachoSetup *setup, const GPtrArray *ignored)
{
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint i = 0; i < ignored->len; i++) {
    const char *name = g_ptr_array_index(ignored, i);
    g_string_append_printf(list, "%s%s", i > 0 ? ", " : "",
                           g_str_has_prefix(name, SOURCE_PATH) ? name + strlen(SOURCE_PATH) : name);
  }
  if (ignored->len == 0)
    return NULL;
  return g_strdup_printf(setup->text_config != NULL ? _("This machine will ignore: %s")
                                                    : _("This machine will not record: %s"),
                         list->str);
}
