/* tacho-cli metrics */
#include "analysis/metrics/metrics-report.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/specs.h"
#include "cli/options/threads.h"
#include "cli/output.h"

#include <glib/gi18n.h>

TachoExit
tacho_cli_metrics(int argc, char **argv)
{
  static const char *const subjects[] = {
    [TACHO_SUBJECT_CORE] = "core",       [TACHO_SUBJECT_CLUSTER] = "cluster", [TACHO_SUBJECT_CPU] = "cpu",
    [TACHO_SUBJECT_PROCESS] = "process", [TACHO_SUBJECT_THREAD] = "thread",   NULL
  };
  g_autofree char *format_name = NULL;
  g_autofree char *subject_name = NULL;
  g_auto(GStrv) thread_texts = NULL;
  gboolean details = FALSE;
  g_auto(TachoCliSpecs) specs = { 0 };
  g_auto(TachoCliRange) range = { 0 };
  const GOptionEntry entries[] = {
    { "by", 0, 0, G_OPTION_ARG_STRING, &subject_name, N_("What a row stands for; the first is the default"),
      "cpu|cluster|core|process|thread" },
    TACHO_CLI_THREAD_OPTION(thread_texts),
    { "details", 0, 0, G_OPTION_ARG_NONE, &details, N_("Add names, units, flags and the number of samples"),
      NULL },
    TACHO_CLI_SPEC_OPTIONS(specs),
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_("table (the default), csv or json"),
      N_("FORMAT") },
    TACHO_CLI_RANGE_OPTIONS(range),
    G_OPTION_ENTRY_NULL,
  };
  TachoTableFormat format = TACHO_TABLE_FORMAT_ALIGNED;
  const char *path =
      tacho_cli_parse_with_trace(_("Print every metric that a trace’s counters allow."), entries, argc, argv);
  guint subject = thread_texts != NULL ? TACHO_SUBJECT_THREAD : TACHO_SUBJECT_CPU;
  if (path == NULL || !tacho_cli_parse_format(format_name, &format) ||
      !tacho_cli_parse_word("--by", subject_name, subjects, &subject) ||
      !tacho_cli_range_resolve(&range, NULL))
    return TACHO_EXIT_USAGE;
  if (thread_texts != NULL && (subject == TACHO_SUBJECT_CPU || subject == TACHO_SUBJECT_CLUSTER))
    return tacho_cli_misused(_("--thread does not go with --by %s"), subjects[subject]);
  const TachoExit status = tacho_cli_specs_load(&specs);
  if (status != TACHO_EXIT_DONE)
    return status;

  g_autoptr(TachoTrace) trace = NULL;
  TachoScope scope;
  const TachoExit loaded = tacho_cli_load_scope(path, &range, &trace, &scope);
  if (loaded != TACHO_EXIT_DONE)
    return loaded;
  g_autofree bool *threads = thread_texts != NULL ? tacho_cli_find_threads(trace, thread_texts) : NULL;
  if (thread_texts != NULL && threads == NULL)
    return TACHO_EXIT_FAILED;
  scope.threads = threads;
  g_autoptr(TachoSpecBindings) bindings = tacho_cli_specs_new_bindings(&specs, trace);
  g_autoptr(TachoReport) report = tacho_metrics_report(bindings, &scope, subject, details, NULL);
  return tacho_cli_print_report(report, format);
}
