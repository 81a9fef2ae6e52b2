/* The command of an analysis that has none of its own making. */
#include "base/format.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/cpus.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/specs.h"
#include "cli/options/threads.h"
#include "cli/output.h"

#include <glib/gi18n.h>

enum {
  DEFAULT_LIMIT = 20,
  MAX_PERIODS = 100000,
};

typedef struct {
  uint32_t variant;
  int64_t period;
  int limit;
} Choices;

typedef struct {
  char *format, *grouping, *period, *limit;
  GStrv threads, cpus;
  TachoCliRange range;
  TachoCliSpecs specs;
} Options;

static void
clear_options(Options *options)
{
  g_free(options->format);
  g_free(options->grouping);
  g_strfreev(options->threads);
  g_strfreev(options->cpus);
  g_free(options->period);
  g_free(options->limit);
  tacho_cli_range_clear(&options->range);
  tacho_cli_specs_clear(&options->specs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static const char *
parse_arguments(const TachoAnalysis *analysis, int argc, char **argv, Options *options, Choices *choices)
{
  const char *words[TACHO_MAX_VARIANTS + 1] = { NULL };
  uint32_t variants[TACHO_MAX_VARIANTS] = { 0 };
  guint chosen = 0;
  const uint32_t variant_count = tacho_analysis_list_variants(analysis, variants);
  for (uint32_t i = 0; i < variant_count; i++)
    words[i] = analysis->variants[variants[i]].name;
  const TachoAnalysisInputs takes = tacho_analysis_get_inputs(analysis);
  g_autofree char *groupings = g_strjoinv("|", (char **)words);
  const GOptionEntry all[] = {
    { "by", 0, 0, G_OPTION_ARG_STRING, &options->grouping,
      N_("What a row stands for; the first is the default"), groupings },
    TACHO_CLI_THREAD_OPTION(options->threads),
    { "thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->threads, N_("The thread with this id or name"),
      N_("TID|NAME") },
    TACHO_CLI_SPEC_OPTIONS(options->specs),
    TACHO_CLI_CPU_OPTION(options->cpus),
    { "every", 0, 0, G_OPTION_ARG_FILENAME, &options->period,
      N_("Rows for each period of this length (100ms)"), N_("PERIOD") },
    { "limit", 0, 0, G_OPTION_ARG_FILENAME, &options->limit, N_("How many of the longest waits (20)"), "N" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &options->format, N_("table (the default), csv or json"),
      N_("FORMAT") },
    TACHO_CLI_RANGE_OPTIONS(options->range),
  };
  const bool lacks[G_N_ELEMENTS(all)] = { variant_count < 2,
                                          !(takes & TACHO_TAKES_THREADS),
                                          !(takes & TACHO_TAKES_SUBJECT),
                                          !(takes & TACHO_TAKES_SPECS),
                                          !(takes & TACHO_TAKES_SPECS),
                                          !(takes & TACHO_TAKES_CPUS),
                                          !(takes & TACHO_TAKES_PERIOD),
                                          !(takes & TACHO_TAKES_LIMIT) };
  GOptionEntry entries[G_N_ELEMENTS(all) + 1] = { G_OPTION_ENTRY_NULL };
  for (size_t i = 0, count = 0; i < G_N_ELEMENTS(all); i++)
    if (!lacks[i])
      entries[count++] = all[i];
  const char *path = tacho_cli_parse_with_trace(_(analysis->help), entries, argc, argv);

  if (path == NULL || !tacho_cli_range_resolve(&options->range, NULL) ||
      !tacho_cli_parse_word("--by", options->grouping, words, &chosen) ||
      !tacho_cli_parse_period("--every", options->period, &choices->period) ||
      !tacho_cli_parse_number("--limit", options->limit, 1, G_MAXINT, &choices->limit))
    return NULL;
  if (takes & TACHO_TAKES_SUBJECT && (options->threads == NULL || options->threads[1] != NULL)) {
    tacho_cli_misused(_("Name one thread with --thread"));
    return NULL;
  }
  choices->variant = variants[chosen];
  return path;
}

TachoExit
tacho_cli_analysis(const TachoAnalysis *analysis, int argc, char **argv)
{
  g_auto(Options) options = { 0 };
  Choices choices = { .limit = DEFAULT_LIMIT };
  TachoTableFormat format = TACHO_TABLE_FORMAT_ALIGNED;
  const char *path = parse_arguments(analysis, argc, argv, &options, &choices);
  if (path == NULL || !tacho_cli_parse_format(options.format, &format))
    return TACHO_EXIT_USAGE;
  const TachoVariant *variant = &analysis->variants[choices.variant];
  const TachoExit status =
      variant->takes & TACHO_TAKES_SPECS ? tacho_cli_specs_load(&options.specs) : TACHO_EXIT_DONE;
  if (status != TACHO_EXIT_DONE)
    return status;
  g_autoptr(TachoTrace) trace = NULL;
  TachoScope scope;
  const TachoExit loaded = tacho_cli_load_scope(path, &options.range, &trace, &scope);
  if (loaded != TACHO_EXIT_DONE)
    return loaded;
  if (options.cpus != NULL && !tacho_cli_choose_cpus(options.cpus, &scope))
    return TACHO_EXIT_USAGE;
  if (choices.period > 0 && (scope.end - scope.start) / choices.period > MAX_PERIODS)
    return tacho_cli_misused(
        _("--every %s makes more than %s periods; narrow the range with --from and --to"), options.period,
        tacho_format_count(MAX_PERIODS).text);

  g_autofree bool *threads = options.threads != NULL ? tacho_cli_find_threads(trace, options.threads) : NULL;
  if (options.threads != NULL && threads == NULL)
    return TACHO_EXIT_FAILED;
  scope.threads = threads;
  TachoThreadId subject = TACHO_NO_THREAD;
  if (variant->takes & TACHO_TAKES_SUBJECT && options.threads != NULL &&
      !tacho_cli_choose_one_thread(&scope, options.threads[0], &subject))
    return TACHO_EXIT_FAILED;
  g_autoptr(TachoSpecBindings) bindings =
      variant->takes & TACHO_TAKES_SPECS ? tacho_cli_specs_new_bindings(&options.specs, trace) : NULL;
  if (threads != NULL && !(variant->takes & (TACHO_TAKES_THREADS | TACHO_TAKES_SUBJECT)))
    tacho_cli_warn(_("%s does not apply to --by %s"), "--thread", variant->name);
  if (options.limit != NULL && !(variant->takes & TACHO_TAKES_LIMIT))
    tacho_cli_warn(_("%s does not apply to --by %s"), "--limit", variant->name);
  const TachoAnalysisRequest request = { .analysis = analysis,
                                         .variant = choices.variant,
                                         .scope = scope,
                                         .bindings = bindings,
                                         .subject = subject,
                                         .period = choices.period,
                                         .limit = (uint32_t)choices.limit };
  g_autoptr(TachoReport) report = analysis->run(&request, NULL);
  return tacho_cli_print_report(report, format);
}
