#include "cli/output.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

static TachoExit
exit_after_writing(const GError *error)
{
  return error == NULL ? TACHO_EXIT_DONE : tacho_cli_fail(_("Standard output: %s"), error->message);
}

TachoExit
tacho_cli_write(const void *data, size_t size)
{
  g_autoptr(GOutputStream) out = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
  g_autoptr(GError) error = NULL;
  g_output_stream_write_all(out, data, size, NULL, NULL, &error);
  return exit_after_writing(error);
}

TachoExit
tacho_cli_print(const char *text)
{
  return tacho_cli_write(text, strlen(text));
}

TachoExit
tacho_cli_print_table(const TachoTable *table, TachoTableFormat format)
{
  g_autoptr(GOutputStream) out = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
  g_autoptr(GError) error = NULL;
  tacho_table_write(table, format, isatty(STDOUT_FILENO), out, NULL, &error);
  return exit_after_writing(error);
}

TachoExit
tacho_cli_print_report(const TachoReport *report, TachoTableFormat format)
{
  if (report->remark != NULL)
    tacho_cli_warn("%s", report->remark);
  return tacho_cli_print_table(report->table, format);
}
