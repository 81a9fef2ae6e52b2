#include "target/fit/fit.h"

#include "base/format.h"
#include "base/time-units.h"
#include "setup/atrace-categories.h"
#include "setup/config.h"
#include "setup/old-perfetto.h"
#include "setup/pmu/stack-tabs.h"
#include "setup/preset.h"
#include "target/fit/fit-counters.h"
#include "target/fit/fit-events.h"
#include "target/fit/recorder-config.h"

#include <glib/gi18n-lib.h>

#define WARN(fit, ...)                                                                                       \
  tacho_findings_add((fit)->findings, TACHO_FINDING_WARNING, NULL, TACHO_CONTROL_NONE, __VA_ARGS__)
#define BLOCK(fit, ...)                                                                                      \
  tacho_findings_add((fit)->findings, TACHO_FINDING_BLOCKS, NULL, TACHO_CONTROL_NONE, __VA_ARGS__)

static GPtrArray *
new_names(void)
{
  return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

static char *
join_names(const GPtrArray *names)
{
  return g_strjoinv(", ", (char **)names->pdata);
}

/* Perfetto does what it can, since it has Android's probes. Only counters are worth giving them up for. */
static bool
prefers_recorder(const TachoTargetInfo *info, bool has_counters)
{
  const uint32_t level = tacho_target_perfetto_level(info);
  const bool perfetto_counts = info->perfetto == TACHO_PERFETTO_READY &&
                               tacho_target_has_source(info, "linux.perf") &&
                               (level == 0 || level >= TACHO_PERFETTO_WITH_TARGET_CPUS);
  return tacho_target_can_run_recorder(info) &&
         (info->perfetto == TACHO_PERFETTO_MISSING || (has_counters && !perfetto_counts));
}

static bool
is_reachable(TachoFit *fit, const TachoTargetInfo *info)
{
  g_autofree char *obstacle = tacho_target_dup_obstacle(info);
  if (obstacle == NULL || (fit->uses_recorder && *info->folder != '\0'))
    return true;
  BLOCK(fit, "%s", obstacle);
  return false;
}

static void
fit_probes(TachoFit *fit, TachoSetup *setup, const TachoTargetInfo *info)
{
  const char *reasons[TACHO_PROBE_COUNT] = { NULL };
  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++) {
    if (setup->probes[probe])
      reasons[probe] = tacho_target_explain_probe(info, probe);
    if (setup->probes[probe] && reasons[probe] == NULL && fit->uses_recorder &&
        !tacho_recorder_has_probe(probe))
      reasons[probe] = _("needs Perfetto, and these counters need tacho-recorder");
  }
  for (TachoProbe first = 0; first < TACHO_PROBE_COUNT; first++) {
    g_autoptr(GPtrArray) titles = new_names();
    for (TachoProbe probe = first; probe < TACHO_PROBE_COUNT && reasons[first] != NULL; probe++) {
      if (setup->probes[probe] && reasons[probe] == reasons[first]) {
        g_ptr_array_add(titles, g_strdup(_(tacho_probes[probe].title)));
        setup->probes[probe] = false;
      }
    }
    g_autofree char *list = join_names(titles);
    if (titles->len > 0)
      /* Translators: a list of probes, and a reason such as “needs Android”. */
      WARN(fit, _("Not recorded: %s (%s)"), list, reasons[first]);
  }
  if (setup->probes[TACHO_PROBE_FREQUENCY] && !info->has_frequency)
    tacho_findings_add(fit->findings, TACHO_FINDING_NOTE, NULL, TACHO_CONTROL_NONE,
                       _("The target has no CPU frequency driver, so the trace will have no frequencies"));
}

static void
block_with(TachoFit *fit, TachoControl control, GError *error_or_null)
{
  g_autoptr(GError) error = error_or_null;
  if (error != NULL)
    tacho_findings_add(fit->findings, TACHO_FINDING_BLOCKS, NULL, control, "%s", error->message);
}

/* One unknown category makes atrace refuse them all. */
static void
fit_atrace(TachoFit *fit, TachoSetup *setup, const TachoTargetInfo *info, bool is_preset)
{
  GError *category_error = NULL, *app_error = NULL;
  if (!is_preset)
    tacho_atrace_check_categories((const char *const *)setup->atrace_categories, info->api, info->is_root,
                                  &category_error);
  tacho_atrace_check_apps((const char *const *)setup->atrace_apps, info->api, &app_error);
  block_with(fit, TACHO_CONTROL_CATEGORIES, category_error);
  block_with(fit, TACHO_CONTROL_APPS, app_error);

  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  g_autoptr(GPtrArray) lacking = new_names();
  for (char **category = setup->atrace_categories; *category != NULL; category++) {
    if (g_strv_contains((const char *const *)info->categories, *category) &&
        tacho_atrace_has_category(*category, info->api, info->is_root))
      g_strv_builder_add(kept, *category);
    else
      g_ptr_array_add(lacking, g_strdup(*category));
  }
  g_strfreev(setup->atrace_categories);
  setup->atrace_categories = g_strv_builder_end(kept);
  setup->has_listed_categories = true;
  g_autofree char *list = join_names(lacking);
  if (lacking->len > 0)
    WARN(fit,
         ngettext("The device lacks the atrace category %s", "The device lacks the atrace categories %s",
                  lacking->len),
         list);

  for (char **app = setup->atrace_apps; *app != NULL; app++)
    if (info->packages[0] != NULL && strpbrk(*app, "*:/") == NULL &&
        g_strcmp0(*app, tacho_setup_app_to_launch(setup)) != 0 &&
        !g_strv_contains((const char *const *)info->packages, *app))
      WARN(fit, _("The app “%s” is not installed on the device"), *app);
}

static void
check_launch(TachoFit *fit, const TachoSetup *setup, const TachoTargetInfo *info)
{
  const char *app = tacho_setup_app_to_launch(setup);
  fit->setup->cold_start &= info->api != 0;
  if (app != NULL && info->api == 0)
    WARN(fit, _("The app “%s” will not be started: that needs Android"), app);
  else if (app != NULL && info->packages[0] != NULL &&
           !g_strv_contains((const char *const *)info->packages, app))
    BLOCK(fit, _("The app “%s” cannot be started: it is not installed on the device"), app);
}

/* Names and a description of the machine alone make no trace. */
static bool
records_data(const Pftrace__DataSourceConfig *source)
{
  const Pftrace__FtraceConfig *ftrace = source->ftrace_config;
  if (g_strcmp0(source->name, "linux.ftrace") == 0)
    return ftrace != NULL && ftrace->n_ftrace_events + ftrace->n_tacho_optional_events +
                                     ftrace->n_atrace_categories + ftrace->n_atrace_apps >
                                 0;
  if (g_strcmp0(source->name, "linux.process_stats") == 0)
    return source->process_stats_config != NULL && source->process_stats_config->proc_stats_poll_ms > 0;
  if (g_strcmp0(source->name, "linux.sys_stats") == 0)
    return source->sys_stats_config != NULL;
  return source->name != NULL && strcmp(source->name, "linux.system_info") != 0;
}

static void
add_pass(TachoFit *fit, ProtobufCMessage *message, const TachoTargetInfo *info)
{
  const Pftrace__TraceConfig *config = (const Pftrace__TraceConfig *)message;
  bool has_data = false;
  for (size_t i = 0; i < config->n_data_sources; i++) {
    const Pftrace__DataSourceConfig *source = config->data_sources[i]->config;
    has_data |= source != NULL && records_data(source) &&
                (fit->uses_recorder || tacho_target_has_source(info, source->name));
  }
  if (fit->setup->numbers[TACHO_NUMBER_LAST_MS] > 0)
    tacho_message_add_number(message, fit->uses_recorder ? "tacho_last_ms" : "tacho_cut_to_last_ms",
                             fit->setup->numbers[TACHO_NUMBER_LAST_MS]);
  if (has_data)
    g_ptr_array_add(fit->configs, tacho_message_pack(message));
  else
    BLOCK(fit, _("The target can record none of this"));
}

static void
ask_for_kernel_frames(ProtobufCMessage *message)
{
  const Pftrace__TraceConfig *config = (const Pftrace__TraceConfig *)message;
  for (size_t i = 0; i < config->n_data_sources; i++) {
    const Pftrace__PerfEventConfig *perf = config->data_sources[i]->config->perf_event_config;
    if (perf != NULL && perf->callstack_sampling != NULL)
      tacho_message_add_number(&perf->callstack_sampling->base, "kernel_frames", true);
  }
}

static void
add_passes(TachoFit *fit, const TachoSetup *setup, const TachoTargetInfo *info, bool has_command)
{
  g_autoptr(GPtrArray) configs = tacho_config_new_passes(setup);
  const guint passes = configs->len;
  if (passes > 1 && setup->numbers[TACHO_NUMBER_LAST_MS] > 0)
    BLOCK(fit,
          ngettext("These counters take %u pass, and a flight recording has one",
                   "These counters take %u passes, and a flight recording has one", passes),
          passes);
  else if (passes > 1 && fit->duration_ns == 0 && !has_command)
    BLOCK(fit,
          ngettext("These counters take %u pass, so the recording needs a duration or a command",
                   "These counters take %u passes, so the recording needs a duration or a command", passes),
          passes);
  for (guint pass = 0; pass < passes && tacho_findings_worst(fit->findings, TACHO_FINDING_BLOCKS) == NULL;
       pass++) {
    ProtobufCMessage *config = g_ptr_array_index(configs, pass);
    if (fit->uses_recorder || info->is_debug_build)
      ask_for_kernel_frames(config);
    g_autoptr(GPtrArray) ignored = new_names();
    g_autoptr(ProtobufCMessage) part = fit->uses_recorder ? tacho_recorder_config_new(config, ignored) : NULL;
    ProtobufCMessage *used = part != NULL ? part : config;
    tacho_fit_events(fit, (Pftrace__TraceConfig *)used, info);
    add_pass(fit, used, info);
  }
}

/* The findings about the copy are the user's to see, unless the copy is emptier than what they chose. */
static void
take_findings(TachoFit *fit, const TachoSetup *copy, const TachoSetup *setup)
{
  g_autoptr(GArray) own = tacho_setup_check(copy);
  for (guint i = 0; i < own->len; i++) {
    const TachoFinding *finding = &g_array_index(own, TachoFinding, i);
    guint index = 0;
    const bool was_emptied = g_ptr_array_find(copy->tabs, finding->tab, &index) &&
                             finding->tab->selected_count == 0 && index < setup->tabs->len &&
                             tacho_setup_tab(setup, index)->selected_count > 0;
    const bool is_about_nothing = finding->tab == NULL && finding->severity == TACHO_FINDING_BLOCKS &&
                                  tacho_findings_worst(fit->findings, TACHO_FINDING_WARNING) != NULL;
    if (finding->control == TACHO_CONTROL_TYPED_NUMBER || (!was_emptied && !is_about_nothing))
      tacho_findings_add(fit->findings, finding->severity, finding->tab, finding->control, "%s",
                         finding->message);
  }
  for (guint i = 0, index; i < fit->findings->len; i++) {
    TachoFinding *finding = &g_array_index(fit->findings, TachoFinding, i);
    if (g_ptr_array_find(copy->tabs, finding->tab, &index))
      finding->tab = index < setup->tabs->len ? tacho_setup_tab(setup, index) : NULL;
  }
}

static void
fit_choices(TachoFit *fit, const TachoSetup *setup, const TachoTargetInfo *info, bool has_command)
{
  TachoSetup *copy = fit->setup;
  const bool has_counters = tacho_setup_count_events(setup) > 0 || setup->probes[TACHO_PROBE_STACKS];
  fit->uses_recorder = prefers_recorder(info, has_counters);
  if (fit->duration_ns == 0)
    fit->duration_ns = (int64_t)setup->numbers[TACHO_NUMBER_DURATION_MS] * TACHO_NS_PER_MS;
  copy->numbers[TACHO_NUMBER_DURATION_MS] =
      (uint32_t)((fit->duration_ns + TACHO_NS_PER_MS - 1) / TACHO_NS_PER_MS);
  /* The probe knows better than the API level that was typed. */
  copy->numbers[TACHO_NUMBER_ANDROID_API] = 0;
  copy->perfetto_version = fit->uses_recorder ? TACHO_PERFETTO_NEWEST : tacho_target_perfetto_level(info);

  if (has_counters && info->has_more_pmus)
    WARN(fit, _("Only the target’s first %d PMUs are known, so the perf event type may be wrong"),
         TACHO_MAX_PMUS);
  if (is_reachable(fit, info)) {
    if (tacho_target_explain_probe(info, TACHO_PROBE_STACKS) == NULL)
      tacho_setup_add_stack_tabs(copy, !info->shows_pmus || info->pmus->len > 0, fit->uses_recorder);
    for (guint i = 0; i < copy->tabs->len; i++)
      tacho_fit_tab(fit, tacho_setup_tab(copy, i), info);
    fit_probes(fit, copy, info);
    if (copy->probes[TACHO_PROBE_ATRACE])
      fit_atrace(fit, copy, info, tacho_preset_of(setup) != TACHO_PRESET_CUSTOM);
  }
  take_findings(fit, copy, setup);
  add_passes(fit, copy, info, has_command);
}

static void
warn_of_ignored(TachoFit *fit, GPtrArray *ignored)
{
  g_autofree char *list = tacho_recorder_config_dup_names(ignored);
  if (ignored->len > 0)
    WARN(fit, _("The target will ignore: %s"), list);
}

static void
fit_text_to_perfetto(TachoFit *fit, const char *text, Pftrace__TraceConfig *config, GPtrArray *unknown,
                     const TachoTargetInfo *info)
{
  g_autoptr(GPtrArray) lacking = new_names();
  for (size_t i = 0; i < config->n_data_sources; i++) {
    const Pftrace__DataSourceConfig *source = config->data_sources[i]->config;
    if (source != NULL && source->name != NULL && !tacho_target_has_source(info, source->name))
      tacho_add_once(lacking, source->name);
  }
  g_autofree char *list = join_names(lacking);
  if (lacking->len > 0)
    WARN(fit,
         ngettext("The device’s Perfetto has no data source %s, and will ignore it",
                  "The device’s Perfetto has no data sources %s, and will ignore them", lacking->len),
         list);

  const int64_t own_ns = (int64_t)config->duration_ms * TACHO_NS_PER_MS;
  if (own_ns > 0 && own_ns < fit->duration_ns) {
    WARN(fit, _("The config ends the recording after %s"), tacho_format_duration(own_ns).text);
    fit->duration_ns = own_ns;
  }
  /* Android 9 takes no text. */
  if (info->api == TACHO_API_ANDROID_9 && tacho_target_has_androids_perfetto(info)) {
    tacho_config_suit_perfetto(config, tacho_target_perfetto_level(info), unknown);
    warn_of_ignored(fit, unknown);
  } else {
    fit->verbatim = tacho_text_format_dup_plain(config->base.descriptor, text);
  }
}

static void
fit_text(TachoFit *fit, const TachoSetup *setup, const TachoTargetInfo *info)
{
  g_autoptr(GPtrArray) unknown = new_names();
  g_autoptr(GError) error = NULL;
  g_autoptr(ProtobufCMessage) whole = tacho_config_parse_text(setup->text_config, unknown, &error);
  Pftrace__TraceConfig *config = (Pftrace__TraceConfig *)whole;

  if (whole == NULL) {
    BLOCK(fit, "%s", error->message);
    return;
  }
  const bool lifts_duration = fit->duration_ns == 0 && setup->numbers[TACHO_NUMBER_LAST_MS] > 0;
  if (fit->duration_ns == 0)
    fit->duration_ns = (int64_t)config->duration_ms * TACHO_NS_PER_MS;

  g_autoptr(GPtrArray) ignored = g_ptr_array_copy(unknown, (GCopyFunc)(GCallback)g_strdup, NULL);
  g_autoptr(ProtobufCMessage) part = tacho_recorder_config_new(whole, ignored);
  bool has_counters = false;
  for (size_t i = 0; i < config->n_data_sources; i++)
    has_counters |= config->data_sources[i]->config != NULL &&
                    g_strcmp0(config->data_sources[i]->config->name, "linux.perf") == 0;
  fit->uses_recorder = prefers_recorder(info, has_counters && ignored->len == 0);
  if (!is_reachable(fit, info))
    return;
  if (fit->uses_recorder)
    warn_of_ignored(fit, ignored);
  else
    fit_text_to_perfetto(fit, setup->text_config, config, unknown, info);
  if (!fit->uses_recorder && prefers_recorder(info, has_counters) &&
      !tacho_target_has_source(info, "linux.perf")) {
    g_autofree char *list = tacho_recorder_config_dup_names(ignored);
    WARN(fit, _("tacho-recorder would record the counters if the config did without: %s"), list);
  }

  Pftrace__TraceConfig *used = fit->uses_recorder ? (Pftrace__TraceConfig *)part : config;
  if (lifts_duration && fit->verbatim == NULL) {
    used->has_duration_ms = false;
    fit->duration_ns = 0;
  } else if (lifts_duration && fit->duration_ns > 0) {
    WARN(fit, _("The config ends the recording after %s"), tacho_format_duration(fit->duration_ns).text);
  } else if (fit->verbatim == NULL && fit->duration_ns > 0) {
    used->has_duration_ms = true;
    used->duration_ms = (uint32_t)((fit->duration_ns + TACHO_NS_PER_MS - 1) / TACHO_NS_PER_MS);
  }
  add_pass(fit, &used->base, info);
}

static void
check_stopping(TachoFit *fit, const TachoTargetInfo *info, bool has_command)
{
  if (fit->uses_recorder || info->is_root || info->api != TACHO_API_ANDROID_9 ||
      !tacho_target_has_androids_perfetto(info))
    return;
  if (fit->duration_ns == 0)
    BLOCK(fit,
          _("Android 9 does not let adb stop its Perfetto, so the recording needs a duration or a tracebox"));
  else if (has_command)
    WARN(fit,
         _("Android 9 does not let adb stop its Perfetto, so it records for the whole duration, also after "
           "the command exits"));
}

TachoFit *
tacho_fit_new(const TachoSetup *setup, const TachoTargetInfo *info, bool has_command, int64_t duration_ns)
{
  TachoFit *fit = g_new(TachoFit, 1);
  *fit = (TachoFit){ .configs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                     .setup = tacho_setup_copy(setup),
                     .duration_ns = duration_ns,
                     .findings = tacho_findings_new() };
  check_launch(fit, setup, info);
  if (setup->text_config != NULL)
    fit_text(fit, setup, info);
  else
    fit_choices(fit, setup, info, has_command);
  check_stopping(fit, info, has_command);
  if (setup->all_arguments)
    WARN(fit,
         _("All programs’ arguments are recorded, and may hold passwords: look before you share the trace"));
  /* For the commands to paste. */
  fit->setup->numbers[TACHO_NUMBER_ANDROID_API] = info->api;
  fit->setup->android_is_rooted = info->is_root;
  if (tacho_findings_worst(fit->findings, TACHO_FINDING_BLOCKS) != NULL)
    g_ptr_array_set_size(fit->configs, 0);
  return fit;
}

void
tacho_fit_free(TachoFit *fit)
{
  g_ptr_array_unref(fit->configs);
  g_array_unref(fit->findings);
  g_free(fit->verbatim);
  tacho_setup_free(fit->setup);
  g_free(fit);
}

void
tacho_fit_fill_request(const TachoFit *fit, TachoTargetInfo *info, TachoRecordingRequest *request)
{
  request->configs = fit->configs;
  request->verbatim = fit->verbatim;
  request->uses_recorder = fit->uses_recorder;
  request->duration_ns = fit->duration_ns;
  request->last_ns = (int64_t)fit->setup->numbers[TACHO_NUMBER_LAST_MS] * TACHO_NS_PER_MS;
  request->target = info;
  request->setup_to_refit = fit->uses_recorder && fit->assumes_counters ? fit->setup : NULL;
  request->findings = fit->findings;
  request->all_arguments = fit->setup->all_arguments;
  request->launch = tacho_setup_app_to_launch(fit->setup);
}
