/* tacho-cli watch */
#include "analysis/watch/watch-report.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/threads.h"
#include "cli/options/watch-options.h"
#include "cli/output.h"

#include <glib/gi18n.h>

enum {
  MAX_ROWS = 2000000
};

static GArray *
list_threads(const TachoTrace *trace, const bool *flags)
{
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(TachoThreadId));
  for (TachoThreadId id = 0; flags != NULL && id < trace->threads->len; id++)
    if (flags[id])
      g_array_append_val(threads, id);
  return threads;
}

static void
warn_if_shared(const TachoTrace *trace, char *text)
{
  g_autofree bool *flags = tacho_cli_find_threads(trace, (char *[]){ text, NULL });
  g_autoptr(GArray) threads = list_threads(trace, flags);
  if (threads->len > 1)
    tacho_cli_warn(ngettext("“%s” means %u thread, which is watched by itself",
                            "“%s” means %u threads, and each is watched by itself", threads->len),
                   text, threads->len);
}

static void
add_watches(GArray *watches, const TachoWatchOrder *order, TachoThreadId thread, const TachoCliRange *range)
{
  const int64_t periods[] = { [TACHO_WATCH_USAGE] = order->every_ns,
                              [TACHO_WATCH_IDLE] = order->idle_ns,
                              [TACHO_WATCH_WAITED] = order->waited_ns };
  for (TachoWatchKind kind = 0; kind < G_N_ELEMENTS(periods); kind++)
    if (kind == TACHO_WATCH_SWITCHES ? order->switches : periods[kind] > 0)
      g_array_append_vals(
          watches, &(TachoWatch){ kind, thread, range->from, range->to, periods[kind], order->once }, 1);
}

static GArray *
list_watches(const TachoWatchOrder *order, const GArray *threads, const TachoCliRange *range)
{
  GArray *watches = g_array_new(FALSE, FALSE, sizeof(TachoWatch));
  /* Several threads' usage is one ranking. */
  const bool is_one_for_all = threads->len == 0 || (order->every_ns > 0 && threads->len > 1);
  if (is_one_for_all)
    add_watches(watches, order, TACHO_NO_THREAD, range);
  for (guint i = 0; i < threads->len && !is_one_for_all; i++)
    add_watches(watches, order, g_array_index(threads, TachoThreadId, i), range);
  return watches;
}

TachoExit
tacho_cli_watch(int argc, char **argv)
{
  g_auto(TachoCliWatches) options = { 0 };
  g_auto(TachoCliRange) range = { 0 };
  const GOptionEntry own[] = { TACHO_CLI_RANGE_OPTIONS(range), G_OPTION_ENTRY_NULL };
  g_autofree GOptionEntry *entries = tacho_cli_watches_join(&options, own);
  const char *path = tacho_cli_parse_with_trace(
      _("Report a thread’s switches, idle stretches and long waits, or CPU time period by period."), entries,
      argc, argv);
  if (path == NULL || !tacho_cli_watches_resolve(&options) || !tacho_cli_range_resolve(&range, NULL))
    return TACHO_EXIT_USAGE;

  g_autoptr(TachoTrace) trace = tacho_cli_load(path);
  if (trace == NULL)
    return TACHO_EXIT_FAILED;
  if (!tacho_cli_range_resolve(&range, trace))
    return TACHO_EXIT_USAGE;
  g_autofree bool *flags = options.threads != NULL ? tacho_cli_find_threads(trace, options.threads) : NULL;
  if (options.threads != NULL && flags == NULL)
    return TACHO_EXIT_FAILED;
  g_autoptr(GArray) threads = list_threads(trace, flags);
  for (char **text = options.threads; text != NULL && *text != NULL; text++)
    warn_if_shared(trace, *text);
  if (range.from > trace->end || range.to < trace->start)
    tacho_cli_warn(_("%s: --from and --to cover none of the trace, which lasts %s"), path,
                   tacho_format_duration(trace->end - trace->start).text);

  g_autoptr(GArray) watches = list_watches(&options.order, threads, &range);
  TachoWatchCounts counts;
  g_autoptr(TachoReport) report = tacho_watches_report(trace, watches, flags, MAX_ROWS, &counts, NULL);
  if (report->remark != NULL)
    tacho_cli_warn("%s: %s", path, report->remark);
  tacho_cli_watches_print_counts(&options, counts);
  return tacho_cli_print_table(report->table, options.format);
}
