#include "ui/events/events-view.h"

#include "analysis/events/event-plots.h"
#include "base/cpu-list.h"
#include "base/format.h"
#include "timeline/paint/watch-flags.h"
#include "timeline/plots.h"
#include "timeline/scope.h"
#include "timeline/selection.h"
#include "ui/events/listing-table.h"
#include "ui/widgets/debounced-task.h"
#include "ui/widgets/drop-down.h"
#include "ui/widgets/toasts.h"

#include <glib/gi18n.h>

enum {
  PROP_LOG = 1,
  LOWEST_PRIORITY = 2,
};

struct _TachoEventsView {
  AdwBin parent_instance;

  TachoListingTable *table;
  GtkEditable *names;
  GtkEditable *cpus;
  GtkEditable *thread;
  GtkEditable *fields;
  GtkDropDown *level;
  GtkLabel *status;
  GtkWidget *progress;
  GtkWidget *plot_buttons;
  GtkMenuButton *plot_button;
  GtkLabel *plot_title;
  GtkDropDown *plot_field;
  GtkDropDown *plot_split;

  bool is_of_log;
  TachoTimelineView *view;
  TachoDebouncedTask running; /* a listing, or the making of tracks */
  bool is_current;            /* for these two: */
  TachoSpan range;
  uint32_t chosen_serial;

  const char *plotted_event; /* the trace's, as are the names in these two */
  GPtrArray *numeric_fields;
  GPtrArray *all_fields;
  char *track_title;
};

G_DEFINE_FINAL_TYPE(TachoEventsView, tacho_events_view, ADW_TYPE_BIN)

static void
stop(TachoEventsView *self)
{
  tacho_debounced_task_end(&self->running);
  gtk_widget_set_visible(self->progress, FALSE);
}

static void
show_listing(TachoEventsView *self, TachoListing *listing, const char *when_empty)
{
  const uint64_t count = listing != NULL ? tacho_listing_count(listing) : 0;
  g_autofree char *status =
      count > TACHO_MAX_LISTED_ROWS
          ? g_strdup_printf(_("The first %s of %s rows"), tacho_format_count(TACHO_MAX_LISTED_ROWS).text,
                            tacho_format_count(count).text)
          : g_strdup_printf(ngettext("%s row", "%s rows", count), tacho_format_count(count).text);
  gtk_label_set_text(self->status, listing != NULL ? status : "");
  gtk_widget_set_sensitive(self->plot_buttons, count > 0);
  tacho_listing_table_show(self->table, listing, when_empty);
}

static void
on_selection_changed(TachoEventsView *self)
{
  const TachoTimeline *timeline = self->view != NULL ? tacho_timeline_view_get_timeline(self->view) : NULL;
  TachoSpan span;
  if (timeline != NULL && gtk_widget_get_visible(GTK_WIDGET(self)) &&
      tacho_place_get_span(timeline->trace, timeline->selected, &span.start, &span.end))
    tacho_listing_table_go_to(self->table, span.start);
}

static void
on_listed(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoEventsView) self = user_data;
  g_autoptr(GError) error = NULL;
  g_autoptr(TachoListing) listing = tacho_list_events_finish(result, &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  stop(self);
  show_listing(self, listing, error != NULL ? error->message : _("Nothing here matches"));
}

static void
show_progress(gpointer view)
{
  gtk_widget_set_visible(TACHO_EVENTS_VIEW(view)->progress, TRUE);
}

static void
show_slow_listing(gpointer view)
{
  show_progress(view);
  show_listing(view, NULL, _("Working…"));
}

/* Those of the scope whose id is the text, or whose name holds it. */
static bool *
find_threads(const TachoScope *scope, const char *folded_text)
{
  const TachoTrace *trace = scope->trace;
  bool *threads = g_new(bool, trace->threads->len);
  gint64 tid;
  const bool is_tid = g_ascii_string_to_signed(folded_text, 10, 0, G_MAXINT64, &tid, NULL);
  for (TachoThreadId id = 0; id < trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(trace, id);
    g_autofree char *name = is_tid ? NULL : tacho_fold(tacho_string_pool_get(trace->strings, thread->name));
    threads[id] = (scope->threads == NULL || scope->threads[id]) &&
                  (is_tid ? thread->tid == tid : strstr(name, folded_text) != NULL);
  }
  return threads;
}

static bool
narrow_cpus(TachoScope *scope, const char *text, GError **error)
{
  g_autoptr(GArray) cpus = tacho_cpu_list_parse(text, error);
  TachoCpuChoice typed = { .is_partial = true };
  if (cpus == NULL || cpus->len == 0)
    return cpus != NULL;
  for (guint i = 0; i < cpus->len; i++) {
    const uint32_t cpu = g_array_index(cpus, uint32_t, i);
    if (cpu < TACHO_MAX_CPUS)
      typed.left_out[cpu / 64] |= UINT64_C(1) << cpu % 64;
  }
  for (size_t word = 0; word < G_N_ELEMENTS(typed.left_out); word++)
    typed.left_out[word] = ~typed.left_out[word] | scope->cpus.left_out[word];
  scope->cpus = typed;
  return true;
}

static void
ask(gpointer view)
{
  TachoEventsView *self = view;
  const char *conditions = gtk_editable_get_text(self->fields);
  g_auto(GStrv) names = tacho_name_patterns_parse(gtk_editable_get_text(self->names));
  g_auto(GStrv) fields =
      self->is_of_log ? g_strsplit(conditions, " ", -1) : tacho_field_filters_parse(conditions);
  TachoListFilter filter = { .scope = tacho_timeline_get_scope(tacho_timeline_view_get_timeline(self->view)),
                             .is_of_log = self->is_of_log,
                             .names = names,
                             .fields = fields };
  const guint level = gtk_drop_down_get_selected(self->level);
  g_autofree char *thread = tacho_fold(gtk_editable_get_text(self->thread));
  g_autofree bool *threads = *thread != '\0' ? find_threads(&filter.scope, thread) : NULL;
  g_autoptr(GError) error = NULL;
  filter.least_priority = (uint8_t)(level > 0 ? LOWEST_PRIORITY + level : 0);
  if (threads != NULL)
    filter.scope.threads = threads;
  if (!narrow_cpus(&filter.scope, gtk_editable_get_text(self->cpus), &error)) {
    stop(self);
    show_listing(self, NULL, error->message);
    return;
  }
  tacho_list_events_async(&filter, tacho_debounced_task_begin(&self->running, show_slow_listing, self),
                          on_listed, g_object_ref(self));
}

void
tacho_events_view_update(TachoEventsView *self)
{
  g_return_if_fail(TACHO_IS_EVENTS_VIEW(self));
  if (self->view == NULL || !gtk_widget_get_visible(GTK_WIDGET(self)))
    return;
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(self->view);
  if (self->is_current && self->range.start == timeline->range.start &&
      self->range.end == timeline->range.end && self->chosen_serial == timeline->chosen_serial)
    return;
  self->is_current = true;
  self->range = timeline->range;
  self->chosen_serial = timeline->chosen_serial;
  tacho_debounced_task_put_off(&self->running, ask, self);
}

static void
on_filter_changed(TachoEventsView *self)
{
  self->is_current = false;
  tacho_events_view_update(self);
}

static void
on_cancel(TachoEventsView *self)
{
  stop(self);
  if (tacho_listing_table_get_listing(self->table) == NULL)
    show_listing(self, NULL, _("Cancelled"));
}

static void
on_row_selected(TachoEventsView *self)
{
  TachoListEntry entry;
  if (self->view == NULL || !tacho_listing_table_get_entry(self->table, &entry))
    return;
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(self->view);
  const TachoSpan visible = tacho_viewport_span(&timeline->view);
  if (entry.ts < visible.start || entry.ts > visible.end)
    tacho_viewport_center(&timeline->view, entry.ts);
  tacho_timeline_select(timeline, TACHO_NOWHERE);
  tacho_timeline_flag_span(timeline, (TachoSpan){ entry.ts, entry.ts });
  tacho_timeline_view_changed(self->view);
}

static void
on_plotted(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoEventsView) self = user_data;
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) plots = tacho_report_plot_finish(result, &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  stop(self);
  if (plots == NULL) {
    tacho_toast(self, error->message, NULL);
    return;
  }
  tacho_timeline_add_plots(tacho_timeline_view_get_timeline(self->view), self->track_title, plots);
  tacho_timeline_view_changed(self->view);
}

static void
plot(TachoEventsView *self, const TachoEventPlotting *how, const char *title)
{
  TachoListing *listing = tacho_listing_table_get_listing(self->table);
  g_free(self->track_title);
  self->track_title = tacho_printable(title);
  if (listing != NULL)
    tacho_events_plot_async(listing, how, tacho_debounced_task_begin(&self->running, show_progress, self),
                            on_plotted, g_object_ref(self));
}

static void
on_add_track(TachoEventsView *self)
{
  const char *names = gtk_editable_get_text(self->names);
  plot(self, &(TachoEventPlotting){ .split = TACHO_SPLIT_NOT }, *names != '\0' ? names : _("Events"));
}

static void
on_plot(TachoEventsView *self)
{
  const guint field = gtk_drop_down_get_selected(self->plot_field),
              split = gtk_drop_down_get_selected(self->plot_split);
  gtk_menu_button_popdown(self->plot_button);
  if (field >= self->numeric_fields->len)
    return;
  const TachoEventPlotting how = { .event = self->plotted_event,
                                   .field = g_ptr_array_index(self->numeric_fields, field),
                                   .split = MIN(split, TACHO_SPLIT_BY_FIELD),
                                   .split_field =
                                       split >= TACHO_SPLIT_BY_FIELD
                                           ? g_ptr_array_index(self->all_fields, split - TACHO_SPLIT_BY_FIELD)
                                           : NULL };
  plot(self, &how, how.field);
}

/* Offers the fields of the selected row's event. */
static void
offer_fields(GtkMenuButton *button, gpointer user_data)
{
  TachoEventsView *self = user_data;
  TachoListEntry entry;
  if (!tacho_listing_table_get_entry(self->table, &entry))
    return;
  const TachoTrace *trace = tacho_listing_table_get_listing(self->table)->trace;
  g_autoptr(GArray) fields = tacho_fields_new();
  g_autoptr(GtkStringList) numeric = gtk_string_list_new(NULL);
  g_autoptr(GtkStringList) splits =
      gtk_string_list_new((const char *[]){ _("Nothing"), _("CPU"), _("Thread"), NULL });
  tacho_event_read_fields(trace, tacho_list_entry_get_event(entry), fields);
  self->plotted_event = tacho_event_get_name(trace, tacho_list_entry_get_event(entry));
  g_ptr_array_set_size(self->numeric_fields, 0);
  g_ptr_array_set_size(self->all_fields, 0);
  for (guint i = 0; i < fields->len; i++) {
    const TachoField *field = &g_array_index(fields, TachoField, i);
    if (tacho_fields_find(fields, field->name) != field)
      continue;
    g_ptr_array_add(self->all_fields, (char *)field->name);
    gtk_string_list_take(splits, tacho_printable(field->name));
    if (!isnan(tacho_field_get_number(field))) {
      g_ptr_array_add(self->numeric_fields, (char *)field->name);
      gtk_string_list_take(numeric, tacho_printable(field->name));
    }
  }
  g_autofree char *title = tacho_printable(self->plotted_event);
  gtk_label_set_text(self->plot_title, title);
  gtk_drop_down_set_model(self->plot_field, G_LIST_MODEL(numeric));
  gtk_drop_down_set_model(self->plot_split, G_LIST_MODEL(splits));
  gtk_widget_set_sensitive(gtk_widget_get_parent(GTK_WIDGET(self->plot_field)),
                           self->numeric_fields->len > 0);
}

void
tacho_events_view_set_view(TachoEventsView *self, TachoTimelineView *view)
{
  g_return_if_fail(TACHO_IS_EVENTS_VIEW(self));
  stop(self);
  if (self->view != NULL)
    g_signal_handlers_disconnect_by_data(self->view, self);
  self->view = view;
  self->is_current = false;
  g_ptr_array_set_size(self->numeric_fields, 0);
  show_listing(self, NULL, "");
  if (view != NULL)
    g_signal_connect_object(view, "selection-changed", G_CALLBACK(on_selection_changed), self,
                            G_CONNECT_SWAPPED);
}

static void
label_entry(GtkEditable *entry, const char *label)
{
  g_object_set(entry, "placeholder-text", label, "tooltip-text", NULL, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

static void
tacho_events_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TachoEventsView *self = TACHO_EVENTS_VIEW(object);
  self->is_of_log = g_value_get_boolean(value);
  tacho_listing_table_add_columns(self->table, self->is_of_log);
  gtk_widget_set_visible(GTK_WIDGET(self->level), self->is_of_log);
  gtk_widget_set_visible(GTK_WIDGET(self->cpus), !self->is_of_log);
  gtk_widget_set_visible(self->plot_buttons, !self->is_of_log);
  if (self->is_of_log) {
    label_entry(self->names, _("Tag"));
    label_entry(self->fields, _("Message"));
  }
}

static void
tacho_events_view_dispose(GObject *object)
{
  TachoEventsView *self = TACHO_EVENTS_VIEW(object);
  tacho_debounced_task_end(&self->running);
  self->view = NULL;
  g_clear_pointer(&self->numeric_fields, g_ptr_array_unref);
  g_clear_pointer(&self->all_fields, g_ptr_array_unref);
  g_clear_pointer(&self->track_title, g_free);
  G_OBJECT_CLASS(tacho_events_view_parent_class)->dispose(object);
}

static void
tacho_events_view_class_init(TachoEventsViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  object_class->set_property = tacho_events_view_set_property;
  object_class->dispose = tacho_events_view_dispose;
  g_object_class_install_property(
      object_class, PROP_LOG,
      g_param_spec_boolean("log", NULL, NULL, FALSE,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
  g_type_ensure(TACHO_TYPE_LISTING_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/events/events-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, table);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, names);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, cpus);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, thread);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, fields);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, level);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, status);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, progress);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, plot_buttons);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, plot_button);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, plot_title);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, plot_field);
  gtk_widget_class_bind_template_child(widget_class, TachoEventsView, plot_split);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_cancel);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_add_track);
  gtk_widget_class_bind_template_callback(widget_class, on_plot);
}

static void
tacho_events_view_init(TachoEventsView *self)
{
  self->numeric_fields = g_ptr_array_new();
  self->all_fields = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_menu_button_set_create_popup_func(self->plot_button, offer_fields, self, NULL);
  tacho_popover_keep_autohide(gtk_menu_button_get_popover(self->plot_button));
}
