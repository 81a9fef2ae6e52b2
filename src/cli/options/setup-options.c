#include "cli/options/setup-options.h"

#include "base/files.h"
#include "base/time-units.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "setup/atrace-categories.h"
#include "setup/config.h"
#include "setup/event-choices.h"
#include "setup/preset.h"
#include "setup/store/setup-json.h"
#include "setup/typed-numbers.h"

#include <glib/gi18n.h>

enum {
  /* The kernel's default limit. */
  HIGHEST_RATE_HZ = 100000
};

void
tacho_setup_options_clear(TachoSetupOptions *options)
{
  g_free(options->preset);
  g_free(options->setup_path);
  g_free(options->config_path);
  g_free(options->duration);
  g_free(options->last);
  g_strfreev(options->events);
  g_free(options->api);
  g_free(options->rate);
  g_strfreev(options->spec_paths);
  g_strfreev(options->apps);
}

GOptionEntry *
tacho_setup_options_join(TachoSetupOptions *options, const GOptionEntry *own)
{
  const GOptionEntry shared[] = {
    { "preset", 0, 0, G_OPTION_ARG_STRING, &options->preset,
      N_("What to record: cpu (the default), scheduler, profile, startup, jank or android-benchmark"),
      N_("NAME") },
    { "setup", 0, 0, G_OPTION_ARG_FILENAME, &options->setup_path, N_("Start from a saved setup"),
      N_("FILE") },
    { "spec", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->spec_paths,
      N_("Also use this specification, or a folder of them"), N_("PATH") },
    { "app", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->apps, N_("Record this Android app’s atrace slices"),
      N_("PACKAGE") },
    { "event", 'e', 0, G_OPTION_ARG_STRING_ARRAY, &options->events,
      N_("Also record these kernel events, such as irq/*; may be repeated"), N_("GROUP/NAME") },
    { "stacks", 0, 0, G_OPTION_ARG_NONE, &options->stacks,
      N_("Also record call stacks, as the preset profile does"), NULL },
    { "rate", 0, 0, G_OPTION_ARG_STRING, &options->rate,
      N_("Sample stacks and counters this often in a second"), N_("HZ") },
    { "api", 0, 0, G_OPTION_ARG_STRING, &options->api, N_("The Android device’s API level"), "N" },
    { "config", 0, 0, G_OPTION_ARG_FILENAME, &options->config_path,
      N_("Use this text config in place of all the above"), N_("FILE") },
    { "duration", 0, 0, G_OPTION_ARG_STRING, &options->duration, N_("Stop after this long (10s)"),
      N_("TIME") },
    { "last", 0, 0, G_OPTION_ARG_STRING, &options->last,
      N_("Be a flight recorder: keep only this much of the end (10s)"), N_("TIME") },
  };
  return tacho_cli_join_options(own, shared, G_N_ELEMENTS(shared));
}

TachoRegistry *
tacho_cli_load_registry(void)
{
  g_autoptr(GPtrArray) refusals = g_ptr_array_new_with_free_func(g_free);
  TachoRegistry *registry = tacho_spec_store_load(refusals);
  tacho_cli_warn_each(refusals);
  return registry;
}

bool
tacho_cli_read_specs(const char *const *paths, TachoSpecBatch *batch)
{
  for (; paths != NULL && *paths != NULL; paths++) {
    g_autoptr(GFile) file = g_file_new_for_path(*paths);
    g_autoptr(TachoSpecBatch) one = tacho_spec_batch_new();
    tacho_spec_batch_read(one, file, NULL);
    g_autofree char *failure =
        one->specs->len == 0 ? g_ptr_array_steal_index(one->refusals, one->refusals->len - 1) : NULL;
    tacho_cli_warn_each(one->refusals);
    tacho_cli_warn_each(one->warnings);
    if (failure != NULL) {
      tacho_cli_fail("%s", failure);
      return false;
    }
    g_ptr_array_extend_and_steal(batch->specs, g_steal_pointer(&one->specs));
    one->specs = tacho_spec_array_new();
  }
  return true;
}

static TachoSetup *
open_setup(const char *path, const TachoSpecBatch *specs)
{
  g_autoptr(TachoRegistry) registry = tacho_cli_load_registry();
  for (guint i = 0; i < specs->specs->len; i++)
    tacho_registry_put(registry, g_ptr_array_index(specs->specs, i));

  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) dropped = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *json = tacho_file_load_text(file, NULL, &error);
  TachoSetup *setup = json != NULL ? tacho_setup_from_json(json, registry, dropped, &error) : NULL;
  for (guint i = 0; i < dropped->len; i++)
    tacho_cli_warn("%s: %s", path, (const char *)g_ptr_array_index(dropped, i));
  if (setup == NULL)
    tacho_cli_fail("%s: %s", path, error->message);
  return setup;
}

static TachoExit
use_text_config(TachoSetup *setup, const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GError) error = NULL;
  g_autofree char *text = tacho_file_load_text(file, NULL, &error);
  if (text == NULL || !tacho_setup_use_text_config(setup, path, text, &error))
    return tacho_cli_fail("%s: %s", path, error->message);
  return TACHO_EXIT_DONE;
}

static void
add_apps(TachoSetup *setup, GStrv apps)
{
  g_autofree char *before = g_strjoinv(",", setup->atrace_apps);
  g_autofree char *added = g_strjoinv(",", apps);
  g_autofree char *all = g_strjoin(",", before, added, NULL);
  g_strfreev(setup->atrace_apps);
  setup->atrace_apps = tacho_split_words(all);
  setup->probes[TACHO_PROBE_ATRACE] = true;
}

static bool
add_events(TachoSetup *setup, GStrv lists)
{
  for (char **list = lists; list != NULL && *list != NULL; list++) {
    g_auto(GStrv) events = tacho_split_words(*list);
    g_autoptr(GError) error = NULL;
    if (events[0] == NULL)
      tacho_setup_add_event(setup, *list, &error);
    for (char **event = events; *event != NULL && error == NULL; event++)
      tacho_setup_add_event(setup, *event, &error);
    if (error != NULL) {
      tacho_cli_misused("--event: %s", error->message);
      return false;
    }
  }
  return true;
}

static bool
set_last(TachoSetup *setup, const char *text_or_null)
{
  int64_t last_ns;
  if (text_or_null == NULL)
    return true;
  if (!tacho_cli_parse_duration("--last", text_or_null, &last_ns))
    return false;
  if (last_ns == 0 || last_ns > (int64_t)tacho_numbers[TACHO_NUMBER_LAST_MS].most * TACHO_NS_PER_MS) {
    tacho_cli_misused(_("--last must be longer than zero, and at most an hour"));
    return false;
  }
  tacho_setup_set_number(setup, TACHO_NUMBER_LAST_MS,
                         (uint32_t)((last_ns + TACHO_NS_PER_MS - 1) / TACHO_NS_PER_MS));
  return true;
}

static bool
check_usage(TachoSetupOptions *options, int *api)
{
  const uint32_t most_api = tacho_numbers[TACHO_NUMBER_ANDROID_API].most;
  if (options->duration != NULL &&
      !tacho_cli_parse_duration("--duration", options->duration, &options->duration_ns))
    return false;
  if (!tacho_cli_parse_number("--api", options->api, 1, (int)most_api, api) ||
      !tacho_cli_parse_number("--rate", options->rate, 1, HIGHEST_RATE_HZ, &options->rate_hz))
    return false;
  if (options->preset != NULL && tacho_preset_from_name(options->preset) == TACHO_PRESET_CUSTOM)
    tacho_cli_misused(_("--preset: there is no preset “%s”; the presets are: cpu, scheduler, profile, "
                        "startup, jank, android-benchmark"),
                      options->preset);
  else if (options->config_path != NULL &&
           (options->preset != NULL || options->setup_path != NULL || options->apps != NULL))
    tacho_cli_misused(_("--config takes the place of --preset, --setup and --app"));
  else if (options->duration_ns / TACHO_NS_PER_MS >= UINT32_MAX)
    tacho_cli_misused(_("--duration: Perfetto’s limit is 49 days"));
  else
    return true;
  return false;
}

bool
tacho_cli_check_setup_inputs(const TachoSetupOptions *options, const char *output_or_null)
{
  return tacho_cli_check_input(options->setup_path, output_or_null) &&
         tacho_cli_check_input(options->config_path, output_or_null) &&
         tacho_cli_check_spec_inputs((const char *const *)options->spec_paths, output_or_null);
}

TachoExit
tacho_cli_load_setup(TachoSetupOptions *options, TachoSetup **setup)
{
  int api = 0;
  g_autoptr(TachoSpecBatch) specs = tacho_spec_batch_new();
  if (!check_usage(options, &api))
    return TACHO_EXIT_USAGE;
  if (!tacho_cli_read_specs((const char *const *)options->spec_paths, specs))
    return TACHO_EXIT_FAILED;
  *setup = options->setup_path != NULL ? open_setup(options->setup_path, specs) : tacho_setup_new();
  if (*setup == NULL)
    return TACHO_EXIT_FAILED;

  if ((*setup)->text_config != NULL && (options->preset != NULL || options->apps != NULL))
    return tacho_cli_misused(_("%s holds a text config, which --preset and --app cannot change"),
                             options->setup_path);
  if (((*setup)->text_config != NULL || options->config_path != NULL) &&
      (options->stacks || options->rate != NULL || options->events != NULL))
    return tacho_cli_misused(_("--event, --stacks and --rate cannot change a text config"));
  if (!add_events(*setup, options->events) || !set_last(*setup, options->last))
    return TACHO_EXIT_USAGE;
  if (api != 0)
    tacho_setup_set_android_api(*setup, (uint32_t)api);
  if (options->preset != NULL)
    tacho_preset_apply(tacho_preset_from_name(options->preset), *setup);
  (*setup)->probes[TACHO_PROBE_STACKS] |= options->stacks;
  if (options->rate_hz > 0)
    tacho_setup_set_rate(*setup, (uint64_t)options->rate_hz);
  if (options->apps != NULL)
    add_apps(*setup, options->apps);
  if (options->duration != NULL)
    (*setup)->numbers[TACHO_NUMBER_DURATION_MS] =
        (uint32_t)((options->duration_ns + TACHO_NS_PER_MS - 1) / TACHO_NS_PER_MS);
  return options->config_path != NULL ? use_text_config(*setup, options->config_path) : TACHO_EXIT_DONE;
}
