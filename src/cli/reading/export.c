#include "analysis/table/export.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/specs.h"
#include "cli/output.h"
#include "sql/database.h"

#include <glib/gi18n.h>

static TachoExit
export_database(const char *path, const char *output, TachoCliRange *range, TachoCliSpecs *specs)
{
  if (!tacho_cli_check_input(tacho_cli_trace_path(path), output) ||
      !tacho_cli_check_spec_inputs((const char *const *)specs->paths, output))
    return TACHO_EXIT_USAGE;
  const TachoExit status = tacho_cli_specs_load(specs);
  if (status != TACHO_EXIT_DONE)
    return status;
  g_autoptr(TachoTrace) trace = NULL;
  TachoScope scope;
  const TachoExit loaded = tacho_cli_load_scope(path, range, &trace, &scope);
  if (loaded != TACHO_EXIT_DONE)
    return loaded;
  g_autoptr(TachoSpecBindings) bindings = tacho_cli_specs_new_bindings(specs, trace);
  g_autoptr(GFile) file = g_file_new_for_path(output);
  g_autoptr(GError) error = NULL;
  return tacho_database_save(file, &scope, bindings, &error)
             ? TACHO_EXIT_DONE
             : tacho_cli_fail("%s: %s", output, error->message);
}

TachoExit
tacho_cli_export(int argc, char **argv)
{
  g_autofree char *table_name = NULL;
  g_autofree char *format_name = NULL;
  g_autofree char *output = NULL;
  gboolean wants_database = FALSE;
  g_auto(TachoCliSpecs) specs = { 0 };
  g_auto(TachoCliRange) range = { 0 };
  const GOptionEntry entries[] = {
    { "table", 0, 0, G_OPTION_ARG_STRING, &table_name, N_("The table to print"), N_("NAME") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_("csv (the default), table or json"),
      N_("FORMAT") },
    { "sqlite", 0, 0, G_OPTION_ARG_NONE, &wants_database,
      N_("Save all the tables of “query” as an SQLite database"), NULL },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The database to write"), N_("FILE") },
    TACHO_CLI_SPEC_OPTIONS(specs),
    TACHO_CLI_RANGE_OPTIONS(range),
    G_OPTION_ENTRY_NULL,
  };
  g_autofree char *names = tacho_export_dup_names();
  g_autofree char *summary = g_strdup_printf(_("Print one table of a trace: %s."), names);
  const char *path = tacho_cli_parse_with_trace(summary, entries, argc, argv);
  TachoTableFormat format = TACHO_TABLE_FORMAT_CSV;
  if (path == NULL || !tacho_cli_parse_format(format_name, &format) || !tacho_cli_range_resolve(&range, NULL))
    return TACHO_EXIT_USAGE;
  if (wants_database && (table_name != NULL || format_name != NULL))
    return tacho_cli_misused(_("--sqlite does not go with --table or --format"));
  if (wants_database != (output != NULL) || g_strcmp0(output, "-") == 0)
    return tacho_cli_misused(_("--sqlite and -o FILE go together"));
  if (wants_database)
    return export_database(path, output, &range, &specs);
  if (table_name == NULL)
    return tacho_cli_misused(_("Choose a table with --table: %s"), names);
  const TachoExportFunc export = tacho_export_find(table_name);
  if (export == NULL)
    return tacho_cli_misused(_("--table: “%s” is not one of %s"), table_name, names);

  g_autoptr(TachoTrace) trace = NULL;
  TachoScope scope;
  const TachoExit loaded = tacho_cli_load_scope(path, &range, &trace, &scope);
  if (loaded != TACHO_EXIT_DONE)
    return loaded;
  g_autoptr(TachoTable) table = export(trace, range.from, range.to);
  return tacho_cli_print_table(table, format);
}
