#include "ui/trace/trace-page.h"

#include "analysis/describe/summary.h"
#include "timeline/preview.h"
#include "trace/problems.h"
#include "ui/compat/file-dialogs.h"
#include "ui/inspector/inspector-bin.h"
#include "ui/inspector/inspector.h"
#include "ui/start-page.h"
#include "ui/timeline/search-bar.h"
#include "ui/trace/info-page.h"
#include "ui/trace/spec-banner.h"
#include "ui/trace/view-keeper.h"
#include "ui/widgets/focus.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/toasts.h"

#include <glib/gi18n.h>

enum {
  PROGRESS_INTERVAL_MS = 40
};

struct _TachoTracePage {
  AdwBin parent_instance;

  GtkRevealer *banner;
  GtkLabel *banner_label;
  GtkStack *stack;
  GtkWidget *loading;
  GtkLabel *loading_label;
  GtkProgressBar *progress;
  AdwStatusPage *failure;
  AdwStatusPage *nothing_to_draw;
  GtkWidget *timeline_box;
  TachoSearchBar *search_bar;
  TachoTimelineView *view;
  TachoInspectorBin *inspector_bin;
  TachoInspector *inspector;
  TachoTablesPanel *tables;
  TachoSpecBanner *spec_banner;
  AdwBin *info;

  TachoDocument *document;
  GListModel *documents;
  TachoSetupSession *session;
  TachoViewKeeper *keeper; /* while there is a timeline of the whole trace */
  bool show_info;
  bool show_banner;
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE(TachoTracePage, tacho_trace_page, ADW_TYPE_BIN)

static guint state_changed_signal;

static void
show_state(TachoTracePage *self)
{
  const TachoDocumentState state = tacho_document_get_state(self->document);
  const bool has_trace = tacho_document_get_trace(self->document) != NULL;
  GtkWidget *child = self->timeline_box;
  if (state < TACHO_DOCUMENT_PREVIEW)
    child = state == TACHO_DOCUMENT_LOADING ? self->loading : GTK_WIDGET(self->failure);
  else if (self->show_info && has_trace)
    child = GTK_WIDGET(self->info);
  else if (state == TACHO_DOCUMENT_NOTHING_TO_DRAW)
    child = GTK_WIDGET(self->nothing_to_draw);

  if (child != gtk_stack_get_visible_child(self->stack)) {
    gtk_stack_set_visible_child(self->stack, child);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
      gtk_widget_grab_focus(GTK_WIDGET(self));
  }
  gtk_revealer_set_reveal_child(self->banner, self->show_banner && !self->show_info && has_trace);
  g_signal_emit(self, state_changed_signal, 0);
}

static void
let_go_of_trace(TachoTracePage *self)
{
  if (tacho_timeline_view_get_timeline(self->view) == NULL)
    return;
  tacho_search_bar_close(self->search_bar);
  g_clear_pointer(&self->keeper, tacho_view_keeper_free);
  tacho_spec_banner_set_view(self->spec_banner, NULL);
  tacho_tables_panel_set_view(self->tables, NULL);
  tacho_timeline_view_take_timeline(self->view, NULL);
}

static void
show_failure(TachoTracePage *self)
{
  g_autofree char *name = tacho_file_dup_name(tacho_document_get_file(self->document));
  g_autofree char *title = g_strdup_printf(_("Could Not Open “%s”"), name);
  g_autofree char *markup = g_markup_escape_text(tacho_document_get_error(self->document)->message, -1);
  adw_status_page_set_title(self->failure, title);
  adw_status_page_set_description(self->failure, markup);
}

static void
fill_banner(TachoTracePage *self, const TachoTrace *trace)
{
  guint count = 0;
  const char *chief = tacho_trace_find_chief_warning(trace, &count);
  g_autofree char *summary = tacho_warnings_dup_summary(chief, count);
  self->show_banner = count > 0;
  gtk_label_set_text(self->banner_label, summary);
}

static gboolean
show_progress(gpointer user_data)
{
  TachoTracePage *self = user_data;
  const double fraction = tacho_document_get_progress(self->document);
  /* While indexing, the progress is in the tracks, which appear one by one. */
  if (tacho_document_get_state(self->document) == TACHO_DOCUMENT_INDEXING)
    gtk_widget_queue_draw(GTK_WIDGET(self->view));
  else if (fraction < 0)
    gtk_progress_bar_pulse(self->progress);
  else
    gtk_progress_bar_set_fraction(self->progress, fraction);
  return G_SOURCE_CONTINUE;
}

static void
show_preview(TachoTracePage *self)
{
  TachoTimeline *timeline = tacho_document_steal_timeline(self->document);
  tacho_timeline_arrange_preview(timeline, tacho_document_get_stored_view(self->document)->view);
  tacho_timeline_view_take_timeline(self->view, timeline);
}

static void
show_timeline(TachoTracePage *self)
{
  TachoTimeline *timeline = tacho_document_steal_timeline(self->document);
  self->keeper = tacho_view_keeper_new(tacho_document_get_stored_view(self->document), timeline, self->view,
                                       self->tables);
  if (tacho_timeline_view_get_timeline(self->view) != NULL)
    tacho_timeline_view_complete_preview(self->view, timeline);
  else
    tacho_timeline_view_take_timeline(self->view, timeline);
}

static void
show_trace(TachoTracePage *self, TachoTrace *trace)
{
  tacho_remember_trace(tacho_document_get_file(self->document));
  fill_banner(self, trace);
  adw_bin_set_child(self->info, tacho_info_page_new(trace));
  if (tacho_document_get_state(self->document) == TACHO_DOCUMENT_INDEXING) {
    show_timeline(self);
    return;
  }
  g_autofree char *contents = tacho_summary_dup_contents(trace);
  g_autofree char *markup = g_markup_escape_text(contents, -1);
  adw_status_page_set_description(self->nothing_to_draw, markup);
}

static void
on_document_state(TachoTracePage *self)
{
  const TachoDocumentState state = tacho_document_get_state(self->document);
  g_clear_handle_id(&self->progress_timer, g_source_remove);
  if (state == TACHO_DOCUMENT_LOADING || state == TACHO_DOCUMENT_INDEXING)
    self->progress_timer = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, self);

  switch (state) {
  case TACHO_DOCUMENT_CLOSED:
    let_go_of_trace(self);
    g_signal_emit(self, state_changed_signal, 0);
    return;
  case TACHO_DOCUMENT_FAILED:
    let_go_of_trace(self);
    show_failure(self);
    break;
  case TACHO_DOCUMENT_LOADING:
    let_go_of_trace(self);
    break;
  case TACHO_DOCUMENT_PREVIEW:
    show_preview(self);
    break;
  case TACHO_DOCUMENT_NOTHING_TO_DRAW:
  case TACHO_DOCUMENT_INDEXING:
    show_trace(self, tacho_document_get_trace(self->document));
    break;
  case TACHO_DOCUMENT_READY:
    tacho_document_set_timeline(self->document, tacho_timeline_view_get_timeline(self->view));
    tacho_timeline_view_changed(self->view);
    tacho_spec_banner_set_view(self->spec_banner, self->view);
    tacho_tables_panel_set_view(self->tables, self->view);
    tacho_view_keeper_restore_panel(self->keeper);
    tacho_inspector_search_findings(self->inspector, tacho_timeline_view_get_timeline(self->view)->bindings);
    break;
  }
  show_state(self);
}

static void
on_document_bindings(TachoTracePage *self)
{
  tacho_timeline_view_set_bindings(self->view, tacho_document_get_bindings(self->document));
  tacho_view_keeper_restore_metrics(self->keeper);
  if (tacho_document_get_state(self->document) == TACHO_DOCUMENT_READY)
    tacho_inspector_search_findings(self->inspector, tacho_document_get_bindings(self->document));
}

static void
on_file_lost(TachoTracePage *self, const GError *cause)
{
  g_autofree char *name = tacho_file_dup_name(tacho_document_get_file(self->document));
  g_autoptr(GError) error = NULL;
  tacho_file_reword_error(&error, cause);
  g_autofree char *text = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)
                              ? g_strdup_printf(_("“%s” was deleted or moved. Its trace stays open."), name)
                              : g_strdup_printf(_("Could not open “%s” again: %s"), name, error->message);
  tacho_toast(self, text, NULL);
}

GtkWidget *
tacho_trace_page_new(TachoSetupSession *session, GListModel *documents, TachoDocument *document)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(document), NULL);
  g_return_val_if_fail(tacho_document_get_state(document) == TACHO_DOCUMENT_LOADING, NULL);
  TachoTracePage *self = g_object_new(TACHO_TYPE_TRACE_PAGE, "session", session, "documents", documents,
                                      "document", document, NULL);
  g_autofree char *name = tacho_file_dup_name(tacho_document_get_file(document));
  g_autofree char *text = g_strdup_printf(_("Opening “%s”…"), name);
  gtk_label_set_text(self->loading_label, text);
  g_signal_connect_object(document, "state-changed", G_CALLBACK(on_document_state), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "bindings-changed", G_CALLBACK(on_document_bindings), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "file-lost", G_CALLBACK(on_file_lost), self, G_CONNECT_SWAPPED);
  on_document_state(self);
  return GTK_WIDGET(self);
}

TachoDocument *
tacho_trace_page_get_document(TachoTracePage *self)
{
  g_return_val_if_fail(TACHO_IS_TRACE_PAGE(self), NULL);
  return self->document;
}

TachoTimelineView *
tacho_trace_page_get_view(TachoTracePage *self)
{
  return self->view;
}

TachoTablesPanel *
tacho_trace_page_get_tables(TachoTracePage *self)
{
  return self->tables;
}

void
tacho_trace_page_toggle_inspector(TachoTracePage *self)
{
  tacho_inspector_bin_toggle(self->inspector_bin);
}

bool
tacho_trace_page_get_show_info(TachoTracePage *self)
{
  return self->show_info;
}

void
tacho_trace_page_set_show_info(TachoTracePage *self, bool show_info)
{
  self->show_info = show_info;
  show_state(self);
}

void
tacho_trace_page_find(TachoTracePage *self, bool to_filter)
{
  tacho_search_bar_open(self->search_bar, to_filter);
}

static void
on_show_info(TachoTracePage *self)
{
  tacho_trace_page_set_show_info(self, true);
}

static void
on_dismiss_banner(TachoTracePage *self)
{
  self->show_banner = false;
  show_state(self);
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_view_changed(TachoTracePage *self)
{
  if (self->keeper != NULL)
    tacho_view_keeper_note_change(self->keeper);
}

static void
on_save_view(GtkWidget *widget, const char *action, GVariant *parameter)
{
  on_view_changed(TACHO_TRACE_PAGE(widget));
}

static void
on_scope_changed(TachoTracePage *self)
{
  tacho_tables_panel_update(self->tables);
}

static gboolean
on_tables_key(GtkWidget *widget, GVariant *action, gpointer user_data)
{
  GtkWidget *tables = GTK_WIDGET(TACHO_TRACE_PAGE(widget)->tables);
  return gtk_widget_get_mapped(tables) &&
         gtk_widget_activate_action(tables, g_variant_get_string(action, NULL), NULL);
}

static gboolean
on_go_back(GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  GtkWidget *view = GTK_WIDGET(TACHO_TRACE_PAGE(widget)->view);
  return gtk_widget_get_mapped(view) && gtk_widget_activate_action(view, "timeline.go-back", NULL);
}

static gboolean
on_escape(GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TachoTracePage *self = TACHO_TRACE_PAGE(widget);
  if (gtk_stack_get_visible_child(self->stack) == self->loading)
    return gtk_widget_activate_action(widget, "win.close-tab", NULL);
  if (!self->show_info)
    return FALSE;
  tacho_trace_page_set_show_info(self, false);
  return TRUE;
}

static gboolean
tacho_trace_page_grab_focus(GtkWidget *widget)
{
  TachoTracePage *self = TACHO_TRACE_PAGE(widget);
  GtkWidget *child = gtk_stack_get_visible_child(self->stack);
  if (child == self->timeline_box)
    return gtk_widget_is_visible(GTK_WIDGET(self->view)) ? gtk_widget_grab_focus(GTK_WIDGET(self->view))
                                                         : gtk_widget_child_focus(child, GTK_DIR_TAB_FORWARD);
  return gtk_widget_get_focus_child(child) != NULL || gtk_widget_child_focus(child, GTK_DIR_TAB_FORWARD);
}

static void
tacho_trace_page_class_init(TachoTracePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "document", TACHO_TYPE_DOCUMENT, offsetof(TachoTracePage, document));
  tacho_class_install_object(klass, "documents", G_TYPE_LIST_MODEL, offsetof(TachoTracePage, documents));
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoTracePage, session));
  widget_class->focus = tacho_bin_focus_in_order;
  widget_class->grab_focus = tacho_trace_page_grab_focus;

  state_changed_signal = g_signal_new("state-changed", TACHO_TYPE_TRACE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL,
                                      NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Left, GDK_ALT_MASK, on_go_back, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_F9, 0, on_tables_key, "s", "tables.toggle");
  gtk_widget_class_add_binding(widget_class, GDK_KEY_F11, 0, on_tables_key, "s", "tables.fill");
  gtk_widget_class_install_action(widget_class, "trace.save-view", NULL, on_save_view);

  g_type_ensure(TACHO_TYPE_INSPECTOR);
  g_type_ensure(TACHO_TYPE_INSPECTOR_BIN);
  g_type_ensure(TACHO_TYPE_SEARCH_BAR);
  g_type_ensure(TACHO_TYPE_SPEC_BANNER);
  g_type_ensure(TACHO_TYPE_TABLES_PANEL);
  g_type_ensure(TACHO_TYPE_TIMELINE_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/trace/trace-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, banner);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, banner_label);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, loading);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, loading_label);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, progress);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, failure);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, nothing_to_draw);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, timeline_box);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, search_bar);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, view);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, inspector);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, inspector_bin);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, info);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, tables);
  gtk_widget_class_bind_template_child(widget_class, TachoTracePage, spec_banner);
  gtk_widget_class_bind_template_callback(widget_class, on_scope_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_show_info);
  gtk_widget_class_bind_template_callback(widget_class, tacho_inspector_bin_set_called_for);
  gtk_widget_class_bind_template_callback(widget_class, on_dismiss_banner);
  gtk_widget_class_bind_template_callback(widget_class, on_view_changed);
}

static void
tacho_trace_page_init(TachoTracePage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_inspector_follow(self->inspector, self->view);
  tacho_search_bar_set_view(self->search_bar, self->view, tacho_inspector_get_hit_list(self->inspector));
}
