/* tacho-cli record */
#include "base/time-units.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/setup-options.h"
#include "cli/recording/live-run.h"
#include "cli/recording/recording-run.h"
#include "target/adb/adb.h"
#include "target/fit/detect-tabs.h"
#include "target/fit/fit.h"
#include "target/probe.h"
#include "target/transports.h"

#include <glib/gi18n.h>
#include <signal.h>

enum {
  MOST_RUNS = 1000,
  /* A wait is reported up to a second after it has passed its limit, and the recording ends a little later.
   */
  WAIT_MARGIN_MS = 2000,
};

typedef struct {
  TachoSetupOptions setup;
  TachoCliWatches watch;
  char *output;
  char *device;
  char *launch;
  char *tracebox;
  char *repeat;
  int runs; /* 0 without --repeat */
  GStrv metrics;
  gboolean top_down;
  gboolean enable_tracing;
  gboolean command_only;
  gboolean all_arguments;
} Options;

static void
clear_options(Options *options)
{
  tacho_setup_options_clear(&options->setup);
  tacho_cli_watches_clear(&options->watch);
  g_free(options->output);
  g_free(options->device);
  g_free(options->launch);
  g_free(options->tracebox);
  g_free(options->repeat);
  g_strfreev(options->metrics);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static bool
is_for_device(const Options *options)
{
  return options->device != NULL || options->launch != NULL || options->tracebox != NULL ||
         options->enable_tracing;
}

/* Leaves the request's configs, target and output to the caller. Everything after "--" is the command. */
static bool
parse_arguments(int argc, char **argv, Options *options, TachoRecordingRequest *request)
{
  const GOptionEntry own[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, N_("Save the trace here"), N_("FILE") },
    { "command-only", 0, 0, G_OPTION_ARG_NONE, &options->command_only,
      N_("Record only the command, which needs no administrator rights"), NULL },
    { "all-arguments", 0, 0, G_OPTION_ARG_NONE, &options->all_arguments,
      N_("Record the arguments of all processes, which may hold passwords"), NULL },
    { "device", 's', 0, G_OPTION_ARG_STRING, &options->device,
      N_("Record this adb device or ssh://[USER@]HOST[:PORT]; “any” is the only device"), N_("SERIAL") },
    { "launch", 0, 0, G_OPTION_ARG_STRING, &options->launch,
      N_("Cold-start this Android app once recording runs"), N_("PACKAGE") },
    { "tracebox", 0, 0, G_OPTION_ARG_FILENAME, &options->tracebox,
      N_("Push this to the device, and use it in place of its Perfetto"), N_("FILE") },
    { "enable-tracing", 0, 0, G_OPTION_ARG_NONE, &options->enable_tracing,
      N_("Turn the device’s tracing service on if it is off"), NULL },
    { "metric", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->metrics,
      N_("Count the events of this metric; may be repeated"), N_("NAME") },
    { "top-down", 0, 0, G_OPTION_ARG_NONE, &options->top_down,
      N_("Count the first level of the top-down method"), NULL },
    { "repeat", 0, 0, G_OPTION_ARG_STRING, &options->repeat,
      N_("Record this many runs, each in a numbered file"), "N" },
    { "stop", 0, 0, G_OPTION_ARG_NONE, &options->watch.stop,
      N_("End the recording at the first report of a watch"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_autofree GOptionEntry *with_watches = tacho_cli_watches_join(&options->watch, own);
  g_autofree GOptionEntry *entries = tacho_setup_options_join(&options->setup, with_watches);
  int n_own = 1;
  while (n_own < argc && strcmp(argv[n_own], "--") != 0)
    n_own++;
  request->command = n_own + 1 < argc ? (const char *const *)argv + n_own + 1 : NULL;
  if (!tacho_cli_parse(
          _("-o FILE [-- COMMAND…]"),
          _("Records this machine or a device until the duration ends, the command exits, or Ctrl+C."),
          entries, &n_own, &argv) ||
      !tacho_cli_parse_number("--repeat", options->repeat, 1, MOST_RUNS, &options->runs))
    return false;
  request->scope = options->command_only ? TACHO_RECORDING_SCOPE_COMMAND : TACHO_RECORDING_SCOPE_SYSTEM;

  if (n_own > 1)
    tacho_cli_misused(_("“%s” is not an option; put a command after “--”"), argv[1]);
  else if (options->output == NULL || *options->output == '\0')
    tacho_cli_misused(_("Name the file to save with -o FILE"));
  else if (options->runs > 0 && tacho_cli_is_standard_output(options->output))
    tacho_cli_misused(_("--repeat saves a file for each run, and so cannot write to standard output"));
  else if (options->command_only && request->command == NULL)
    tacho_cli_misused(_("--command-only needs a command after “--”"));
  else if (options->command_only && is_for_device(options))
    tacho_cli_misused(_("--command-only is for this machine, not for a device"));
  else if (options->command_only && (options->metrics != NULL || options->top_down))
    tacho_cli_misused(_("--command-only records no counters, which --metric and --top-down need"));
  else if (options->command_only && options->setup.events != NULL)
    tacho_cli_misused(_("--command-only records no kernel events; leave it out to record those of --event"));
  else if ((options->device != NULL && *g_strstrip(options->device) == '\0') ||
           (options->launch != NULL && *g_strstrip(options->launch) == '\0'))
    tacho_cli_misused(_("--device and --launch each need a name"));
  else
    return tacho_cli_check_live_watch(
        &options->watch, is_for_device(options) && !tacho_transport_for(options->device)->is_host,
        options->output);
  return false;
}

static bool
check_inputs(const Options *options, const char *const *command, const char *output)
{
  return tacho_cli_check_setup_inputs(&options->setup, output) &&
         tacho_cli_check_input(options->tracebox, output) &&
         (command == NULL || is_for_device(options) || tacho_cli_check_command_inputs(command, output));
}

/* "run-2.pftrace" for "run.pftrace"; without --repeat, the output itself. */
static char *
dup_output(const Options *options, int run)
{
  const char *slash = strrchr(options->output, '/'), *name = slash != NULL ? slash + 1 : options->output;
  const char *dot = *name != '\0' ? strrchr(name + 1, '.') : NULL,
             *suffix = dot != NULL ? dot : name + strlen(name);
  return options->runs > 0
             ? g_strdup_printf("%.*s-%d%s", (int)(suffix - options->output), options->output, run, suffix)
             : g_strdup(options->output);
}

static TachoExit
choose_metrics(const Options *options, TachoSetup *setup, const TachoTargetInfo *info)
{
  if (options->metrics == NULL && !options->top_down)
    return TACHO_EXIT_DONE;
  if (setup->text_config != NULL || setup->tabs->len > 0)
    return tacho_cli_misused(
        _("--metric and --top-down take the place of a setup’s counters, and of a text config"));
  g_autoptr(TachoRegistry) registry = tacho_cli_load_registry();
  g_autoptr(TachoSpecBatch) given = tacho_spec_batch_new();
  for (char **path = options->setup.spec_paths; path != NULL && *path != NULL; path++) {
    g_autoptr(GFile) file = g_file_new_for_path(*path);
    tacho_spec_batch_read(given, file, NULL);
  }
  for (guint i = 0; i < given->specs->len; i++)
    tacho_registry_put(registry, g_ptr_array_index(given->specs, i));
  const char *unknown = tacho_detect_tabs_for_metrics(
      setup, info, registry, (const char *const *)options->metrics, options->top_down);
  if (unknown != NULL)
    return tacho_cli_fail(_("The target’s CPUs have no metric “%s”; “tacho-cli spec show %s” lists theirs"),
                          unknown, tacho_setup_tab(setup, 0)->spec->id);
  if (setup->stack_rate > 0)
    tacho_setup_set_rate(setup, setup->stack_rate);
  return TACHO_EXIT_DONE;
}

static TachoExit
load_setup(Options *options, const TachoRecordingRequest *request, TachoSetup **setup)
{
  const TachoExit status = tacho_cli_load_setup(&options->setup, setup);
  if (status != TACHO_EXIT_DONE)
    return status;
  if (options->setup.duration != NULL && options->setup.duration_ns == 0)
    return tacho_cli_misused(_("--duration must be longer than zero"));
  /* Only a saved setup brings a duration of its own. */
  if (options->setup.setup_path == NULL && options->setup.duration == NULL)
    (*setup)->numbers[TACHO_NUMBER_DURATION_MS] = 0;
  uint32_t *last_ms = &(*setup)->numbers[TACHO_NUMBER_LAST_MS];
  if (*last_ms > 0 && options->watch.stop && options->watch.waited != NULL)
    *last_ms = (uint32_t)CLAMP(options->watch.order.waited_ns / TACHO_NS_PER_MS + WAIT_MARGIN_MS, *last_ms,
                               tacho_numbers[TACHO_NUMBER_LAST_MS].most);
  (*setup)->all_arguments |= options->all_arguments;
  if (options->launch != NULL) {
    tacho_setup_set_app(*setup, options->launch);
    (*setup)->cold_start = true;
  }
  if (*(*setup)->command != '\0' && request->command == NULL)
    tacho_cli_warn(_("The setup’s command is not run; give one after “--”"));
  return TACHO_EXIT_DONE;
}

static TachoTargetInfo *
probe_target(const Options *options, GError **error)
{
  if (!is_for_device(options))
    return tacho_target_probe(NULL, NULL, NULL, error);
  const bool is_named = options->device != NULL && strcmp(options->device, "any") != 0;
  g_autofree char *serial = is_named ? g_strdup(options->device) : tacho_adb_choose_serial(error);
  g_autoptr(TachoTargetInfo) info =
      *error == NULL ? tacho_target_probe(serial, options->tracebox, NULL, error) : NULL;
  if (info == NULL || !options->enable_tracing || !tacho_target_can_enable_tracing(info))
    return g_steal_pointer(&info);
  return tacho_target_enable_tracing(serial, NULL, error) ? tacho_target_probe(serial, NULL, NULL, error)
                                                          : NULL;
}

/* The option that helps with what is in the target's way. */
static const char *
remedy_for(const TachoTargetInfo *info)
{
  if (*info->folder == '\0' || info->transport->is_host)
    return NULL;
  if (tacho_target_can_enable_tracing(info))
    return _("Add --enable-tracing to let Tacho set it.");
  return info->perfetto == TACHO_PERFETTO_MISSING ? _("Name it with --tracebox FILE.") : NULL;
}

static TachoExit
report_findings(const TachoFit *fit, const TachoTargetInfo *info, const char *path_or_null)
{
  const TachoFinding *blocking = tacho_findings_worst(fit->findings, TACHO_FINDING_BLOCKS);
  for (guint i = 0; i < fit->findings->len; i++) {
    const TachoFinding *finding = &g_array_index(fit->findings, TachoFinding, i);
    g_autofree char *text = tacho_finding_dup_text(finding);
    if (finding->severity == TACHO_FINDING_WARNING ||
        (finding->severity == TACHO_FINDING_NOTE && blocking == NULL))
      tacho_cli_warn("%s", text);
  }
  if (blocking == NULL)
    return TACHO_EXIT_DONE;

  g_autofree char *text = tacho_finding_dup_text(blocking);
  g_autofree char *obstacle = tacho_target_dup_obstacle(info);
  if (g_strcmp0(obstacle, text) == 0)
    return remedy_for(info) != NULL ? tacho_cli_fail("%s %s", text, remedy_for(info))
                                    : tacho_cli_fail("%s", text);
  return path_or_null != NULL ? tacho_cli_fail("%s: %s", path_or_null, text) : tacho_cli_fail("%s", text);
}

static void
do_nothing(int number)
{
}

TachoExit
tacho_cli_record(int argc, char **argv)
{
  /* A wish to save must not kill what is still starting. SIG_IGN would pass on to the command. */
  signal(SIGUSR1, do_nothing);
  g_auto(Options) options = { 0 };
  TachoRecordingRequest request = { .use_terminal = TRUE };
  if (!parse_arguments(argc, argv, &options, &request))
    return TACHO_EXIT_USAGE;
  for (int run = 1; run <= MAX(options.runs, 1); run++) {
    g_autofree char *output = dup_output(&options, run);
    if (!check_inputs(&options, request.command, output))
      return TACHO_EXIT_USAGE;
  }
  g_autoptr(TachoSetup) setup = NULL;
  TachoExit status = load_setup(&options, &request, &setup);
  if (status != TACHO_EXIT_DONE)
    return status;

  g_autoptr(GError) error = NULL;
  g_autoptr(TachoTargetInfo) info = probe_target(&options, &error);
  if (info == NULL)
    return tacho_cli_fail("%s", error->message);
  if (options.setup.rate != NULL && !setup->probes[TACHO_PROBE_STACKS] &&
      tacho_setup_count_events(setup) == 0 && options.metrics == NULL && !options.top_down)
    return tacho_cli_misused(_("--rate needs something to sample, such as --stacks"));
  status = choose_metrics(&options, setup, info);
  if (status != TACHO_EXIT_DONE)
    return status;
  g_autoptr(TachoFit) fit = tacho_fit_new(setup, info, request.command != NULL, options.setup.duration_ns);
  status = report_findings(
      fit, info, options.setup.config_path != NULL ? options.setup.config_path : options.setup.setup_path);
  if (status != TACHO_EXIT_DONE)
    return status;

  request.reserves_stdout = tacho_cli_is_standard_output(options.output);
  tacho_fit_fill_request(fit, info, &request);
  for (int run = 1; run <= MAX(options.runs, 1) && status == TACHO_EXIT_DONE && !tacho_cli_was_interrupted();
       run++) {
    g_autofree char *path = dup_output(&options, run);
    g_autoptr(GFile) output = g_file_new_for_path(path);
    TachoRecordingRequest of_run = request;
    of_run.output = output;
    status = tacho_cli_run_watched_recording(&of_run, &options.watch);
  }
  return status;
}
