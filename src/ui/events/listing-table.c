#include "ui/events/listing-table.h"

#include "analysis/events/event-lists.h"
#include "analysis/sched/sched-slice.h"
#include "base/format.h"
#include "ui/analysis/report-cell.h"
#include "ui/widgets/row-list.h"
#include "ui/widgets/toasts.h"

#include <glib/gi18n.h>

enum {
  PAGE_ROWS = 512,
  TIME_PADDING = 24, /* the cell's, and some to spare */
  MOST_TOOLTIP_LINES = 30,
};

typedef enum {
  COLUMN_TIME,
  COLUMN_CPU, /* or a line's level, and so on */
  COLUMN_THREAD,
  COLUMN_NAME,
  COLUMN_TEXT,
  COLUMN_COUNT,
} Column;

struct _TachoListingTable {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *message;
  GtkScrolledWindow *scroller;
  GtkColumnView *column_view;
  GtkSingleSelection *selection;
  TachoRowList *list;

  bool is_of_log;
  bool is_updating;
  int line_height;
  int time_width;
  TachoListing *listing;
  GHashTable *bound; /* the columns of the GtkListItems that are bound */
  guint page_start;
  guint page_size;
  TachoListEntry page[PAGE_ROWS];
};

G_DEFINE_FINAL_TYPE(TachoListingTable, tacho_listing_table, ADW_TYPE_BIN)

static guint row_selected_signal;

/* Or NULL. */
static const TachoListEntry *
entry_at(TachoListingTable *self, guint position)
{
  if (self->listing != NULL && position - self->page_start >= self->page_size) {
    self->page_start = position - MIN(position, PAGE_ROWS / 2);
    g_autoptr(TachoListReader) reader = tacho_list_reader_new(self->listing, self->page_start);
    for (self->page_size = 0;
         self->page_size < PAGE_ROWS && tacho_list_reader_next(reader, &self->page[self->page_size]);)
      self->page_size++;
  }
  return position - self->page_start < self->page_size ? &self->page[position - self->page_start] : NULL;
}

static char *
dup_thread(const TachoTrace *trace, TachoThreadId thread)
{
  return thread != TACHO_NO_THREAD ? tacho_thread_dup_label(trace, thread) : g_strdup("—");
}

/* A message can be a whole stack trace. Past `most_lines`, its lines run on with a sign between them. */
static char *
dup_message(const TachoTrace *trace, uint32_t row, guint most_lines)
{
  g_autofree char *message = g_strdup(tacho_string_pool_get(trace->strings, trace->log.message[row]));
  g_auto(GStrv) lines = g_strsplit(g_strdelimit(g_strchomp(message), "\t", ' '), "\n", -1);
  GString *text = g_string_new(NULL);
  for (guint i = 0; lines[i] != NULL; i++) {
    g_autofree char *line = tacho_printable(g_strchomp(lines[i]));
    if (i > 0)
      g_string_append(text, i < most_lines ? "\n" : " ↵ ");
    g_string_append(text, line);
  }
  return g_string_free(text, FALSE);
}

static char *
dup_line_text(const TachoTrace *trace, uint32_t row, Column column)
{
  static const char letters[] = "??VDIWEF";
  const TachoLog *log = &trace->log;
  if (column == COLUMN_CPU)
    return g_strndup(&letters[log->priority[row] < strlen(letters) ? log->priority[row] : 0], 1);
  if (column == COLUMN_THREAD)
    return dup_thread(trace, log->thread[row]);
  if (column == COLUMN_NAME)
    return tacho_printable(tacho_string_pool_get(trace->strings, log->tag[row]));
  return dup_message(trace, row, 1);
}

static char *
dup_event_text(const TachoTrace *trace, TachoEventRef event, Column column)
{
  if (column == COLUMN_CPU)
    return g_strdup_printf("%u", event.cpu);
  if (column == COLUMN_THREAD)
    return dup_thread(trace, tacho_event_get_thread(trace, event));
  if (column == COLUMN_NAME)
    return tacho_printable(tacho_event_get_name(trace, event));
  g_autoptr(GArray) fields = tacho_fields_new();
  g_autoptr(GString) text = g_string_new(NULL);
  tacho_event_read_fields(trace, event, fields);
  tacho_fields_append(fields, text);
  return tacho_printable(g_string_truncate(text, TACHO_MAX_STRING_LENGTH)->str);
}

static char *
dup_time(const TachoTrace *trace, int64_t ts)
{
  return g_strconcat(ts < trace->start ? "−" : "", tacho_format_instant(ABS(ts - trace->start)).text, NULL);
}

static char *
dup_text(TachoListingTable *self, const TachoListEntry *entry, Column column)
{
  const TachoTrace *trace = self->listing->trace;
  if (column == COLUMN_TIME)
    return dup_time(trace, entry->ts);
  return self->is_of_log ? dup_line_text(trace, entry->row, column)
                         : dup_event_text(trace, tacho_list_entry_get_event(*entry), column);
}

static void
fill_cell(gpointer item, gpointer column, gpointer table)
{
  TachoListingTable *self = table;
  TachoReportCell *cell = TACHO_REPORT_CELL(gtk_list_item_get_child(item));
  const TachoListEntry *entry = entry_at(self, gtk_list_item_get_position(item));
  if (entry == NULL)
    return;
  tacho_report_cell_show(cell, dup_text(self, entry, GPOINTER_TO_UINT(column)), NAN);
  if (self->is_of_log && GPOINTER_TO_UINT(column) == COLUMN_TEXT)
    tacho_report_cell_set_tooltip(cell, dup_message(self->listing->trace, entry->row, MOST_TOOLTIP_LINES));
}

static void
on_setup(GObject *factory, GtkListItem *item, TachoListingTable *self)
{
  const Column column = GPOINTER_TO_UINT(g_object_get_data(factory, "column"));
  gtk_list_item_set_child(item, tacho_report_cell_new(column == COLUMN_TIME, self->line_height));
}

static void
on_bind(GObject *factory, GtkListItem *item, TachoListingTable *self)
{
  g_hash_table_insert(self->bound, item, g_object_get_data(factory, "column"));
  fill_cell(item, g_object_get_data(factory, "column"), self);
}

static void
on_unbind(GObject *factory, GtkListItem *item, TachoListingTable *self)
{
  g_hash_table_remove(self->bound, item);
}

void
tacho_listing_table_add_columns(TachoListingTable *self, bool is_of_log)
{
  static const struct {
    const char *titles[2];
    int width; /* in lines */
  } columns[COLUMN_COUNT] = { { { N_("Time"), N_("Time") }, 7 },
                              { { N_("CPU"), N_("Level") }, 4 },
                              { { N_("Thread"), N_("Thread") }, 11 },
                              { { N_("Event"), N_("Tag") }, 15 },
                              { { N_("Fields"), N_("Message") }, 16 } };
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
  pango_layout_get_pixel_size(layout, NULL, &self->line_height);
  self->is_of_log = is_of_log;
  for (Column number = 0; number < COLUMN_COUNT; number++) {
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data(G_OBJECT(factory), "column", GUINT_TO_POINTER(number));
    g_signal_connect_object(factory, "setup", G_CALLBACK(on_setup), self, 0);
    g_signal_connect_object(factory, "bind", G_CALLBACK(on_bind), self, 0);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(on_unbind), self, 0);
    g_autoptr(GtkColumnViewColumn) column =
        gtk_column_view_column_new(_(columns[number].titles[is_of_log]), factory);
    g_object_set(column, "resizable", TRUE, "expand", number == COLUMN_TEXT, "fixed-width",
                 columns[number].width * self->line_height, NULL);
    gtk_column_view_append_column(self->column_view, column);
  }
}

static int
measure_time(TachoListingTable *self, const TachoTrace *trace, int64_t ts)
{
  g_autofree char *text = dup_time(trace, ts);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self->column_view), text);
  int width;
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

/* A width that the user has set stays, until the times need another. */
static void
fit_time_column(TachoListingTable *self, const TachoTrace *trace)
{
  const TachoRows *log = &trace->log.rows;
  int width = measure_time(self, trace, trace->end);
  if (self->is_of_log && log->count > 0)
    width = MAX(width, MAX(measure_time(self, trace, log->ts[0]),
                           measure_time(self, trace, log->ts[log->count - 1])));
  if (width == self->time_width)
    return;
  self->time_width = width;
  g_autoptr(GtkColumnViewColumn) column =
      g_list_model_get_item(gtk_column_view_get_columns(self->column_view), COLUMN_TIME);
  gtk_column_view_column_set_fixed_width(column, width + TIME_PADDING);
}

void
tacho_listing_table_show(TachoListingTable *self, TachoListing *listing, const char *when_empty)
{
  const guint count = listing != NULL ? (guint)MIN(tacho_listing_count(listing), TACHO_MAX_LISTED_ROWS) : 0;
  self->is_updating = true;
  /* While the rows are still there, or GTK finds none to scroll to. */
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
  gtk_single_selection_set_selected(self->selection, GTK_INVALID_LIST_POSITION);
  g_clear_pointer(&self->listing, tacho_listing_unref);
  self->listing = listing != NULL ? tacho_listing_ref(listing) : NULL;
  self->page_size = 0;
  if (listing != NULL)
    fit_time_column(self, listing->trace);
  tacho_row_list_set_count(self->list, count);
  g_hash_table_foreach(self->bound, fill_cell, self);
  gtk_label_set_text(self->message, when_empty);
  gtk_stack_set_visible_child(self->stack,
                              count > 0 ? GTK_WIDGET(self->scroller) : GTK_WIDGET(self->message));
  self->is_updating = false;
}

TachoListing *
tacho_listing_table_get_listing(TachoListingTable *self)
{
  return self->listing;
}

bool
tacho_listing_table_get_entry(TachoListingTable *self, TachoListEntry *entry)
{
  const guint selected = gtk_single_selection_get_selected(self->selection);
  const TachoListEntry *found = entry_at(self, selected != GTK_INVALID_LIST_POSITION ? selected : 0);
  if (found != NULL)
    *entry = *found;
  return found != NULL;
}

void
tacho_listing_table_go_to(TachoListingTable *self, int64_t time)
{
  const guint count = g_list_model_get_n_items(G_LIST_MODEL(self->list));
  if (count == 0)
    return;
  const guint position = (guint)MIN(tacho_listing_count_before(self->listing, time), count - 1);
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment(self->scroller);
  self->is_updating = true;
  gtk_single_selection_set_selected(self->selection, position);
  gtk_adjustment_set_value(scroll, gtk_adjustment_get_upper(scroll) * position / count -
                                       gtk_adjustment_get_page_size(scroll) / 3);
  self->is_updating = false;
}

static void
on_selected(TachoListingTable *self)
{
  if (!self->is_updating && gtk_single_selection_get_selected(self->selection) != GTK_INVALID_LIST_POSITION)
    g_signal_emit(self, row_selected_signal, 0);
}

static gboolean
on_copy_key(GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TachoListingTable *self = TACHO_LISTING_TABLE(widget);
  const guint selected = gtk_single_selection_get_selected(self->selection);
  const TachoListEntry *entry = selected != GTK_INVALID_LIST_POSITION ? entry_at(self, selected) : NULL;
  if (entry == NULL)
    return FALSE;
  g_auto(GStrv) cells = g_new0(char *, COLUMN_COUNT + 1);
  for (Column column = 0; column < COLUMN_COUNT; column++)
    cells[column] = self->is_of_log && column == COLUMN_TEXT
                        ? dup_message(self->listing->trace, entry->row, G_MAXUINT)
                        : dup_text(self, entry, column);
  g_autofree char *text = g_strjoinv("\t", cells);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  tacho_toast_outcome(self, _("Copied the row"), FALSE);
  return TRUE;
}

static void
tacho_listing_table_finalize(GObject *object)
{
  TachoListingTable *self = TACHO_LISTING_TABLE(object);
  g_clear_pointer(&self->listing, tacho_listing_unref);
  g_hash_table_unref(self->bound);
  G_OBJECT_CLASS(tacho_listing_table_parent_class)->finalize(object);
}

static void
tacho_listing_table_class_init(TachoListingTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = tacho_listing_table_finalize;
  row_selected_signal = g_signal_new("row-selected", TACHO_TYPE_LISTING_TABLE, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, on_copy_key, NULL);
  g_type_ensure(TACHO_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/events/listing-table.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoListingTable, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoListingTable, message);
  gtk_widget_class_bind_template_child(widget_class, TachoListingTable, scroller);
  gtk_widget_class_bind_template_child(widget_class, TachoListingTable, column_view);
  gtk_widget_class_bind_template_child(widget_class, TachoListingTable, selection);
  gtk_widget_class_bind_template_child(widget_class, TachoListingTable, list);
  gtk_widget_class_bind_template_callback(widget_class, on_selected);
}

static void
tacho_listing_table_init(TachoListingTable *self)
{
  self->bound = g_hash_table_new(NULL, NULL);
  gtk_widget_init_template(GTK_WIDGET(self));
}
