#include "cli/options/watch-options.h"

#include "base/format.h"
#include "cli/messages.h"
#include "cli/options/parse.h"

#include <glib/gi18n.h>
#include <stdio.h>

void
tacho_cli_watches_clear(TachoCliWatches *options)
{
  g_strfreev(options->threads);
  g_free(options->idle);
  g_free(options->waited);
  g_free(options->every);
  g_free(options->format_name);
}

GOptionEntry *
tacho_cli_watches_join(TachoCliWatches *options, const GOptionEntry *own)
{
  const GOptionEntry shared[] = {
    { "thread", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->threads,
      N_("Watch every thread with this ID or name; may be repeated"), N_("TID|NAME") },
    { "switches", 0, 0, G_OPTION_ARG_NONE, &options->switches,
      N_("Report each switch to and from it (the default)"), NULL },
    { "idle", 0, 0, G_OPTION_ARG_FILENAME, &options->idle,
      N_("Report when it has been off every CPU for this long"), N_("PERIOD") },
    { "waited", 0, 0, G_OPTION_ARG_FILENAME, &options->waited,
      N_("Report when it, or any thread, has waited longer than this for a CPU"), N_("TIME") },
    { "every", 0, 0, G_OPTION_ARG_FILENAME, &options->every,
      N_("Report its CPU time in each period, or that of all threads"), N_("PERIOD") },
    { "once", 0, 0, G_OPTION_ARG_NONE, &options->once, N_("End each watch after its first report"), NULL },
    { "counts", 0, 0, G_OPTION_ARG_NONE, &options->counts, N_("Say how many events the watches saw"), NULL },
    { "format", 0, 0, G_OPTION_ARG_STRING, &options->format_name,
      N_("Of the reports: table (the default), csv or json"), N_("FORMAT") },
  };
  return tacho_cli_join_options(own, shared, G_N_ELEMENTS(shared));
}

bool
tacho_cli_watches_are_given(const TachoCliWatches *options)
{
  return options->threads != NULL || options->switches || options->idle != NULL || options->every != NULL ||
         options->waited != NULL || options->once || options->counts || options->format_name != NULL ||
         options->stop;
}

bool
tacho_cli_watches_resolve(TachoCliWatches *options)
{
  TachoWatchOrder *order = &options->order;
  *order = (TachoWatchOrder){
    .threads = (const char *const *)options->threads,
    .switches =
        options->switches || (options->idle == NULL && options->waited == NULL && options->every == NULL),
    .once = options->once,
    .stop = options->stop ? TACHO_STOP_AT_FIRST_REPORT : TACHO_STOP_NEVER,
  };
  options->format = TACHO_TABLE_FORMAT_ALIGNED;
  if (!tacho_cli_parse_period("--idle", options->idle, &order->idle_ns) ||
      !tacho_cli_parse_period("--waited", options->waited, &order->waited_ns) ||
      !tacho_cli_parse_period("--every", options->every, &order->every_ns) ||
      !tacho_cli_parse_format(options->format_name, &options->format))
    return false;

  if (options->every != NULL && (options->switches || options->idle != NULL))
    tacho_cli_misused(_("--every gives a table of its own, so it cannot go with --switches or --idle"));
  else if (options->every != NULL && options->waited != NULL)
    tacho_cli_misused(_("--every gives a table of its own, so it cannot go with --waited"));
  else if (order->threads != NULL ? g_strv_contains(order->threads, "")
                                  : order->switches || order->idle_ns > 0)
    tacho_cli_misused(_("Name the thread to watch with --thread TID|NAME"));
  else
    return true;
  return false;
}

void
tacho_cli_watches_print_counts(const TachoCliWatches *options, TachoWatchCounts counts)
{
  if (options->counts)
    fprintf(stderr, _("Events processed: %s; ignored: %s; relevant: %s; switches to unnamed threads: %s\n"),
            tacho_format_count(counts.processed).text, tacho_format_count(counts.ignored).text,
            tacho_format_count(counts.relevant).text, tacho_format_count(counts.unnamed).text);
}
