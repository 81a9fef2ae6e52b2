/* tacho-cli events */
#include "analysis/events/event-lists.h"
#include "analysis/events/field-filter.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/cpus.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/threads.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

enum {
  ROWS_IN_PART = 1 << 14
};

typedef struct {
  const TachoTrace *trace;
  GArray *fields;
  GString *text;
} Source;

static void
read_event(const void *data, const void *record, TachoCell *cells)
{
  const Source *source = data;
  const TachoListEntry *entry = record;
  const TachoEventRef event = tacho_list_entry_get_event(*entry);
  tacho_event_read_fields(source->trace, event, source->fields);
  tacho_fields_append(source->fields, g_string_truncate(source->text, 0));
  const TachoThreadId thread = tacho_event_get_thread(source->trace, event);
  cells[0] = tacho_cell_integer(entry->ts);
  cells[1] = tacho_cell_integer(event.cpu);
  cells[2] = thread != TACHO_NO_THREAD ? tacho_cell_integer(tacho_trace_thread(source->trace, thread)->tid)
                                       : TACHO_UNKNOWN_CELL;
  cells[3] = tacho_cell_text(tacho_event_get_name(source->trace, event));
  cells[4] = tacho_cell_text(source->text->str);
}

static TachoExit
print_events(const TachoListing *listing, TachoTableFormat format)
{
  static const TachoTableShape shape = {
    { "ts", "cpu", "tid", "name", "fields" }, sizeof(TachoListEntry), read_event, .keeps_text_whole = true
  };
  g_autoptr(GArray) fields = tacho_fields_new();
  g_autoptr(GString) text = g_string_new(NULL);
  const Source source = { listing->trace, fields, text };
  g_autoptr(TachoTable) part = tacho_table_new(&shape, &source);
  g_autoptr(TachoListReader) reader = tacho_list_reader_new(listing, 0);
  g_autoptr(GOutputStream) output = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
  g_autoptr(GError) error = NULL;
  TachoTableStream whole = { .format = format, .for_terminal = isatty(STDOUT_FILENO) };
  for (bool is_last = false; !is_last; g_array_set_size(part->records, 0)) {
    for (TachoListEntry entry; part->records->len < ROWS_IN_PART && tacho_list_reader_next(reader, &entry);)
      g_array_append_val(part->records, entry);
    is_last = part->records->len < ROWS_IN_PART;
    if (!tacho_table_write_part(&whole, part, is_last, output, NULL, &error))
      return tacho_cli_fail("%s", error->message);
  }
  return TACHO_EXIT_DONE;
}

static bool
finds_nothing(const TachoTrace *trace, char *name_or_null, char *field_or_null)
{
  const TachoListFilter filter = { .scope = tacho_scope_new_whole(trace),
                                   .names = (char *[]){ name_or_null, NULL },
                                   .fields = (char *[]){ field_or_null, NULL } };
  g_autoptr(TachoListing) listing = tacho_list_events(&filter, NULL, NULL);
  return listing != NULL && tacho_listing_count(listing) == 0;
}

/* One name may be mistyped while another finds events, but every field filter must match. */
static void
warn_of_unknown_names(const TachoListFilter *filter, const TachoListing *listing)
{
  const bool is_empty = tacho_listing_count(listing) == 0;
  for (char **name = filter->names; name != NULL && *name != NULL; name++)
    if ((is_empty || filter->names[1] != NULL) && finds_nothing(listing->trace, *name, NULL))
      tacho_cli_warn(_("No event in the trace has a name that matches “%s”"), *name);
  for (char **text = filter->fields; is_empty && text != NULL && *text != NULL; text++) {
    TachoFieldFilter *condition = tacho_field_filter_new(*text, NULL);
    const char *name = tacho_field_filter_get_name(condition);
    g_autofree char *any_value = name != NULL ? g_strconcat(name, "=*", NULL) : NULL;
    if (any_value != NULL && finds_nothing(listing->trace, NULL, any_value))
      tacho_cli_warn(_("No event in the trace has a field “%s”"), name);
    tacho_field_filter_free(condition);
  }
}

TachoExit
tacho_cli_events(int argc, char **argv)
{
  g_auto(GStrv) names = NULL;
  g_auto(GStrv) fields = NULL;
  g_auto(GStrv) cpus = NULL;
  g_auto(GStrv) thread_texts = NULL;
  g_autofree char *format_name = NULL;
  g_auto(TachoCliRange) range = { NULL };
  const GOptionEntry entries[] = {
    { "name", 0, 0, G_OPTION_ARG_STRING_ARRAY, &names,
      N_("Only the events whose name matches (sched_*); may be repeated"), N_("GLOB") },
    TACHO_CLI_CPU_OPTION(cpus),
    TACHO_CLI_THREAD_OPTION(thread_texts),
    { "field", 0, 0, G_OPTION_ARG_STRING_ARRAY, &fields,
      N_("Only the events with such a field (pid=12, temp>60000); may be repeated"), N_("FILTER") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_("table (the default), csv or json"),
      N_("FORMAT") },
    TACHO_CLI_RANGE_OPTIONS(range),
    G_OPTION_ENTRY_NULL,
  };
  TachoTableFormat format = TACHO_TABLE_FORMAT_ALIGNED;
  const char *path = tacho_cli_parse_with_trace(
      _("Print the kernel’s events in time order, with their fields."), entries, argc, argv);
  if (path == NULL || !tacho_cli_range_resolve(&range, NULL) || !tacho_cli_parse_format(format_name, &format))
    return TACHO_EXIT_USAGE;
  g_autoptr(TachoTrace) trace = NULL;
  TachoListFilter filter = { .names = names, .fields = fields };
  const TachoExit loaded = tacho_cli_load_scope(path, &range, &trace, &filter.scope);
  if (loaded != TACHO_EXIT_DONE)
    return loaded;
  if (cpus != NULL && !tacho_cli_choose_cpus(cpus, &filter.scope))
    return TACHO_EXIT_USAGE;
  g_autofree bool *threads = thread_texts != NULL ? tacho_cli_find_threads(trace, thread_texts) : NULL;
  if (thread_texts != NULL && threads == NULL)
    return TACHO_EXIT_FAILED;
  filter.scope.threads = threads;

  g_autoptr(GError) error = NULL;
  g_autoptr(TachoListing) listing = tacho_list_events(&filter, NULL, &error);
  if (listing == NULL)
    return error->code == G_IO_ERROR_INVALID_ARGUMENT ? tacho_cli_misused("--field: %s", error->message)
                                                      : tacho_cli_fail("%s", error->message);
  if (!tacho_trace_has_kernel_events(trace))
    tacho_cli_warn("%s", _("The trace has no kernel events"));
  else
    warn_of_unknown_names(&filter, listing);
  return print_events(listing, format);
}
