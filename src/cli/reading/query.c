/* tacho-cli query */
#include "base/files.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/specs.h"
#include "cli/output.h"
#include "sql/catalog.h"
#include "sql/session.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

enum {
  MOST_HELD_BYTES = 16 * 1024 * 1024
};

typedef struct {
  char *sql;
  char *sql_path; /* or NULL */
  TachoCliRange range;
  TachoCliSpecs specs;
  bool names_traces;
  gboolean is_timed;

  GOutputStream *out;
  TachoTableStream table;
  TachoReport *held; /* rows that wait for those of later traces, to be aligned with them; or NULL */
  size_t held_bytes;
  bool is_hopeless; /* the fault is not the trace's */
} Job;

static void
clear_job(Job *job)
{
  g_free(job->sql);
  g_free(job->sql_path);
  tacho_cli_range_clear(&job->range);
  tacho_cli_specs_clear(&job->specs);
  g_clear_object(&job->out);
  g_clear_pointer(&job->held, tacho_report_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static void
read_listed(const void *source, const void *record, TachoCell *cells)
{
  for (size_t i = 0; i < 4; i++)
    cells[i] = tacho_cell_text(((const char *const *)record)[i]);
}

static TachoExit
print_schema(TachoTableFormat format)
{
  static const TachoTableShape shape = { { "table", "column", "type", "description" },
                                         sizeof(const char *[4]),
                                         read_listed };
  g_autoptr(TachoTable) table = tacho_table_new(&shape, NULL);
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  for (const TachoCatalogEntry *entry = tacho_catalog_get(); entry->klass != NULL; entry++) {
    const TachoTableColumn *columns = entry->klass->columns;
    char *description = tacho_catalog_entry_dup_description(entry);
    if (description == NULL)
      continue;
    char *signature = tacho_catalog_entry_dup_signature(entry);
    g_ptr_array_add(texts, description);
    g_ptr_array_add(texts, signature);
    g_array_append_vals(table->records, (const char *[]){ signature, NULL, NULL, description }, 1);
    for (uint32_t i = 0; columns[i].name != NULL; i++)
      if (columns[i].description != NULL)
        g_array_append_vals(table->records,
                            (const char *[]){ entry->klass->name, columns[i].name,
                                              tacho_cell_type_to_sql(columns[i].type),
                                              tacho_catalog_entry_describe_column(entry, i) },
                            1);
  }
  return tacho_cli_print_table(table, format);
}

static gboolean
write_rows(Job *job, const TachoReport *report, GError **error)
{
  if (tacho_table_write_part(&job->table, report->table, false, job->out, NULL, error))
    return TRUE;
  g_prefix_error(error, "%s: ", _("Standard output"));
  job->is_hopeless = true;
  return FALSE;
}

static gboolean
write_held_rows(Job *job, GError **error)
{
  g_autoptr(TachoReport) held = g_steal_pointer(&job->held);
  job->held_bytes = 0;
  return held == NULL || write_rows(job, held, error);
}

/* They are copied, since their own report would keep its trace in memory. */
static void
hold_rows(Job *job, const TachoReport *report)
{
  if (job->held == NULL) {
    g_autoptr(TachoTrace) nothing = tacho_trace_new();
    job->held = tacho_report_new_named(nothing, report->shape.columns);
  }
  for (uint32_t row = 0; row < tacho_report_count_rows(report); row++) {
    const TachoCell *cells = tacho_report_cells(report, row);
    tacho_report_add(job->held, TACHO_NOWHERE, cells);
    job->held_bytes += report->shape.record_size;
    for (uint32_t column = 0; report->headings[column].name != NULL; column++)
      job->held_bytes += cells[column].type == TACHO_CELL_TEXT ? strlen(cells[column].text) : 0;
  }
}

static gboolean
take_rows(const TachoReport *report, gpointer data, GError **error)
{
  Job *job = data;
  if (!job->names_traces || job->table.format != TACHO_TABLE_FORMAT_ALIGNED)
    return write_rows(job, report, error);
  hold_rows(job, report);
  return job->held_bytes < MOST_HELD_BYTES || write_held_rows(job, error);
}

/* The message, and under it the line with marks below the place. */
static void
report_error(const Job *job, const char *path, TachoQuerySpot spot, const GError *error)
{
  enum {
    MOST_CONTEXT = 60
  };
  g_autofree char *trace = g_strconcat(job->names_traces ? path : "", job->names_traces ? ": " : "", NULL);
  if (spot.length == 0) {
    tacho_cli_fail("%s%s", trace, error->message);
    return;
  }
  const char *place = job->sql + spot.offset, *line = job->sql;
  guint number = 1;
  for (const char *end; (end = memchr(line, '\n', (size_t)(place - line))) != NULL; number++)
    line = end + 1;
  const glong column = g_utf8_strlen(line, place - line);
  tacho_cli_fail(_("%sline %u, column %ld: %s"), trace, number, column + 1, error->message);

  const char *start = g_utf8_offset_to_pointer(line, MAX(column - MOST_CONTEXT, 0));
  g_autofree char *before = g_strdelimit(g_strndup(start, (size_t)(place - start)), "\t", ' ');
  g_autofree char *rest = g_strdelimit(g_strndup(place, strcspn(place, "\r\n")), "\t", ' ');
  g_autofree char *after = g_utf8_substring(rest, 0, MIN(g_utf8_strlen(rest, -1), MOST_CONTEXT));
  g_autofree char *shown_before = tacho_printable(before);
  g_autofree char *shown_after = tacho_printable(after);
  g_autofree char *marks = g_strnfill(
      CLAMP((size_t)g_utf8_strlen(place, (gssize)spot.length), 1, tacho_text_width(shown_after)), '^');
  fprintf(stderr, "  %s%s\n  %*s%s\n", shown_before, shown_after, (int)tacho_text_width(shown_before), "",
          marks);
}

static TachoExit
ask(Job *job, const char *path)
{
  g_autoptr(TachoTrace) trace = NULL;
  TachoScope scope;
  const TachoExit loaded = tacho_cli_load_scope(path, &job->range, &trace, &scope);
  if (loaded != TACHO_EXIT_DONE)
    return loaded;
  g_autoptr(TachoSpecBindings) bindings = tacho_cli_specs_new_bindings(&job->specs, trace);
  g_autoptr(TachoSqlSession) session = tacho_sql_session_new(trace);
  g_autofree char *label = g_filename_display_name(path);
  const TachoQuery query = { .sql = job->sql,
                             .from = scope.start,
                             .to = scope.end,
                             .bindings = bindings,
                             .label = job->names_traces ? label : NULL,
                             .take_rows = take_rows,
                             .data = job };
  TachoQuerySpot spot;
  g_autoptr(GError) error = NULL;
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(TachoReport) report = tacho_sql_session_run(session, &query, NULL, &spot, &error);
  if (report != NULL && job->is_timed)
    tacho_cli_inform(_("%s: the query took %.0f ms"), path, g_timer_elapsed(timer, NULL) * 1000);
  if (report != NULL && report->remark != NULL)
    tacho_cli_warn("%s: %s", path, report->remark);
  if (report != NULL && (report->headings[0].name == NULL || take_rows(report, job, &error)))
    return TACHO_EXIT_DONE;
  report_error(job, path, spot, error);
  job->is_hopeless |= g_error_matches(error, TACHO_QUERY_ERROR, TACHO_QUERY_ERROR_INVALID) ||
                      g_error_matches(error, TACHO_QUERY_ERROR, TACHO_QUERY_ERROR_FORBIDDEN);
  return TACHO_EXIT_FAILED;
}

/* A trace that fails is left out, so that one bad file does not stop a fleet's. */
static TachoExit
ask_all(Job *job, char **paths, int count)
{
  TachoExit status = TACHO_EXIT_DONE;
  for (int i = 0; i < count && !job->is_hopeless; i++) {
    const TachoExit outcome = ask(job, paths[i]);
    status = MAX(status, outcome);
  }
  static const TachoTableShape no_columns = { .record_size = 1 };
  g_autoptr(TachoTable) nothing = tacho_table_new(&no_columns, NULL);
  g_autoptr(GError) error = NULL;
  if (!write_held_rows(job, &error))
    return tacho_cli_fail("%s", error->message);
  const bool needs_end =
      job->table.format == TACHO_TABLE_FORMAT_JSON && (job->table.has_begun || status == TACHO_EXIT_DONE);
  if (needs_end && !tacho_table_write_part(&job->table, nothing, true, job->out, NULL, &error) &&
      status == TACHO_EXIT_DONE)
    return tacho_cli_fail(_("Standard output: %s"), error->message);
  return status;
}

static TachoExit
read_sql(Job *job, const char *last_argument)
{
  if (job->sql_path == NULL) {
    job->sql = g_strdup(last_argument);
    if (g_file_test(last_argument, G_FILE_TEST_IS_REGULAR))
      return tacho_cli_misused(_("“%s” is a file, not SQL; end with a query, or name its file with --file"),
                               last_argument);
    return g_utf8_validate(job->sql, -1, NULL) ? TACHO_EXIT_DONE
                                               : tacho_cli_misused(_("The query is not valid UTF-8"));
  }
  const char *path = tacho_cli_trace_path(job->sql_path);
  if (!tacho_cli_check_input(path, NULL))
    return TACHO_EXIT_USAGE;
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GError) error = NULL;
  job->sql = tacho_file_load_text(file, NULL, &error);
  return job->sql != NULL ? TACHO_EXIT_DONE : tacho_cli_fail("%s: %s", job->sql_path, error->message);
}

/* SQL may begin with a comment, which looks like an option. An option has no space before its "=". */
static char *
take_commented_sql(int *argc, char **argv)
{
  for (int i = 1; i < *argc; i++) {
    char *word = argv[i];
    if (g_str_has_prefix(word, "--") && strchr(word, '\n') != NULL &&
        g_ascii_isspace(word[strcspn(word, "= \t\r\n")])) {
      memmove(&argv[i], &argv[i + 1], (size_t)((*argc)-- - i) * sizeof *argv);
      return word;
    }
  }
  return NULL;
}

TachoExit
tacho_cli_query(int argc, char **argv)
{
  g_auto(Job) job = { .table.for_terminal = isatty(STDOUT_FILENO) };
  g_autofree char *format_name = NULL;
  gboolean wants_schema = FALSE;
  const GOptionEntry entries[] = {
    { "file", 0, 0, G_OPTION_ARG_FILENAME, &job.sql_path, N_("Read the query from this file"), N_("FILE") },
    { "schema", 0, 0, G_OPTION_ARG_NONE, &wants_schema, N_("List the tables and their columns"), NULL },
    { "timing", 0, 0, G_OPTION_ARG_NONE, &job.is_timed, N_("Say how long the query took"), NULL },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_("table (the default), csv or json"),
      N_("FORMAT") },
    TACHO_CLI_SPEC_OPTIONS(job.specs),
    TACHO_CLI_RANGE_OPTIONS(job.range),
    G_OPTION_ENTRY_NULL,
  };
  const char *sql = take_commented_sql(&argc, argv);
  if (!tacho_cli_parse(_("TRACE… SQL"),
                       _("Print the rows of a query’s last statement. In it, $from and $to are the range."),
                       entries, &argc, &argv) ||
      !tacho_cli_parse_format(format_name, &job.table.format) || !tacho_cli_range_resolve(&job.range, NULL))
    return TACHO_EXIT_USAGE;
  if (wants_schema)
    return print_schema(job.table.format);
  /* GLib leaves the separator in when an argument after it begins with a dash. */
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  for (int i = 1; i < argc; i++)
    if (strcmp(argv[i], "--") != 0)
      g_ptr_array_add(paths, argv[i]);
  if (sql == NULL && job.sql_path == NULL && paths->len > 0)
    sql = g_ptr_array_steal_index(paths, paths->len - 1);
  if (paths->len == 0 || (sql != NULL && job.sql_path != NULL))
    return tacho_cli_misused(_("Name one or more traces, and then give a query or --file; see “%s --help”"),
                             g_get_prgname());
  for (guint i = 0; i < paths->len; i++)
    if (!tacho_cli_check_input(tacho_cli_trace_path(g_ptr_array_index(paths, i)), NULL))
      return TACHO_EXIT_USAGE;

  TachoExit status = read_sql(&job, sql);
  if (status == TACHO_EXIT_DONE)
    status = tacho_cli_specs_load(&job.specs);
  job.names_traces = paths->len > 1;
  job.out = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
  return status == TACHO_EXIT_DONE ? ask_all(&job, (char **)paths->pdata, (int)paths->len) : status;
}
