#include "cli/recording/live-run.h"

#include "base/format.h"
#include "cli/messages.h"
#include "cli/recording/recording-run.h"
#include "target/live/session.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Shorter periods would keep the recording's thread from its work. */
#define MIN_USAGE_PERIOD INT64_C(1000000)

enum {
  PRINT_INTERVAL_MS = 100
};

typedef struct {
  TachoLive *live;
  TachoTableStream table;
  bool clears_progress;
  GError *error;
} Printer;

/* Of the options that are given, one that only says how a watch behaves, unless there is a watch. */
static const char *
find_option_without_watch(const TachoCliWatches *options)
{
  if (options->threads != NULL || options->every != NULL || options->idle != NULL ||
      options->waited != NULL || options->switches)
    return NULL;
  if (options->format_name != NULL)
    return "--format";
  if (options->stop)
    return "--stop";
  return options->once ? "--once" : "--counts";
}

bool
tacho_cli_check_live_watch(TachoCliWatches *options, bool is_for_device, const char *output)
{
  if (!tacho_cli_watches_are_given(options))
    return true;
  const char *stray = find_option_without_watch(options);
  if (stray != NULL) {
    tacho_cli_misused(
        _("%s needs a watch: add --thread TID|NAME, --waited TIME or --every PERIOD, or leave it out"),
        stray);
    return false;
  }
  if (!tacho_cli_watches_resolve(options))
    return false;
  if (is_for_device)
    tacho_cli_misused(
        _("Only this machine and ssh hosts can be watched live; use “tacho-cli watch” on a device’s trace"));
  else if (options->every != NULL && options->order.every_ns < MIN_USAGE_PERIOD)
    tacho_cli_misused(_("--every must be at least 1ms while recording"));
  else if (tacho_cli_is_standard_output(output))
    tacho_cli_misused(_("The watches report on standard output, so the trace cannot go there"));
  else
    return true;
  return false;
}

/* The header comes before the rows are known. */
static void
leave_room(TachoTableStream *table, const TachoReportColumn *headings)
{
  static const size_t widths[] = {
    [TACHO_COLUMN_AS_TEXT] = 5,           [TACHO_COLUMN_AS_WORD] = 10,      [TACHO_COLUMN_AS_ID] = 7,
    [TACHO_COLUMN_AS_DURATION] = 11,      [TACHO_COLUMN_AS_TIMESTAMP] = 16, [TACHO_COLUMN_AS_PERCENT] = 9,
    [TACHO_COLUMN_AS_PERCENT_CHANGE] = 9,
  };
  static const size_t name_width = 15;
  for (size_t column = 0; headings[column].name != NULL; column++) {
    table->widths[column] =
        strcmp(headings[column].name, "thread") == 0 ? name_width : widths[headings[column].format];
    table->is_numeric[column] =
        headings[column].format != TACHO_COLUMN_AS_TEXT && headings[column].format != TACHO_COLUMN_AS_WORD;
  }
}

static void
print_rows(Printer *printer, bool is_last)
{
  g_autoptr(TachoReport) rows = tacho_live_take_rows(printer->live);
  if (printer->error != NULL || (tacho_report_count_rows(rows) == 0 && !is_last))
    return;
  if (!printer->table.has_begun)
    leave_room(&printer->table, rows->headings);
  if (printer->clears_progress)
    fputs("\r\033[K", stderr);
  g_autoptr(GOutputStream) out = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
  tacho_table_write_part(&printer->table, rows->table, is_last, out, NULL, &printer->error);
}

static gboolean
on_tick(gpointer printer)
{
  print_rows(printer, false);
  return G_SOURCE_CONTINUE;
}

static void
warn_of_status(TachoLive *live, const TachoCliWatches *options)
{
  const TachoLiveStatus status = tacho_live_get_status(live);
  if (!status.has_switches)
    tacho_cli_warn(_("The recording has no context switches, so there was nothing to watch"));
  for (char **text = options->threads; status.has_switches && text != NULL && *text != NULL; text++)
    if (!tacho_live_has_found(live, *text))
      tacho_cli_warn(_("No thread “%s” was seen"), *text);
  if (status.dropped_rows > 0)
    tacho_cli_warn(_("Reports came faster than they could be printed; left out: %s"),
                   tacho_format_count(status.dropped_rows).text);
  tacho_cli_watches_print_counts(options, status.counts);
}

TachoExit
tacho_cli_run_watched_recording(TachoRecordingRequest *request, const TachoCliWatches *options)
{
  if (!tacho_cli_watches_are_given(options))
    return tacho_cli_run_recording(request, false);

  g_autoptr(TachoLive) live = tacho_recording_new_live(request, TACHO_LIVE_KEEPS_ROWS);
  if (live == NULL)
    return tacho_cli_fail(
        _("Perfetto records this host, and cannot be watched live; use “tacho-cli watch” on its trace"));
  tacho_live_order(live, &options->order);
  request->live = live;
  request->reserves_stdout = true;
  const bool on_terminal = isatty(STDOUT_FILENO);
  Printer printer = { .live = live,
                      .table = { options->format, on_terminal },
                      .clears_progress = on_terminal && isatty(STDERR_FILENO) && request->command == NULL };
  /* A reader that has seen enough must not cost the trace. */
  signal(SIGPIPE, SIG_IGN);
  const guint ticker = g_timeout_add(PRINT_INTERVAL_MS, on_tick, &printer);
  const TachoExit status = tacho_cli_run_recording(request, false);
  g_source_remove(ticker);
  request->live = NULL;

  if (tacho_cli_has_saved(status) || printer.table.has_begun)
    print_rows(&printer, true);
  g_autoptr(GError) error = printer.error;
  if (!tacho_cli_has_saved(status))
    return status;
  warn_of_status(live, options);
  return error == NULL || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE)
             ? status
             : tacho_cli_fail(_("Standard output: %s"), error->message);
}
