#include "ui/window.h"

#include "document/same-file.h"
#include "target/setup-session.h"
#include "ui/compat/file-dialogs.h"
#include "ui/cut/save-range.h"
#include "ui/fd-paths.h"
#include "ui/palette/palette.h"
#include "ui/record/record-page.h"
#include "ui/start-page.h"
#include "ui/timeline/export-image.h"
#include "ui/trace/trace-page.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/settings.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 2.0

struct _TachoWindow {
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *trace_buttons;
  AdwToastOverlay *toasts;
  GtkStack *stack;
  GtkWidget *start_page;
  AdwTabView *tabs;
  GtkWidget *drop_hint;
  TachoPalette *palette;
  GMenuModel *main_menu;

  TachoSetupSession *session;
  GListStore *documents;
  bool has_had_traces;
  GtkWidget *record_page; /* kept while its tab is closed, and with it the user's choices */
};

G_DEFINE_FINAL_TYPE(TachoWindow, tacho_window, ADW_TYPE_APPLICATION_WINDOW)

static TachoTracePage *
current_trace_page(TachoWindow *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page(self->tabs);
  GtkWidget *page = tab != NULL ? adw_tab_page_get_child(tab) : NULL;
  return TACHO_IS_TRACE_PAGE(page) ? TACHO_TRACE_PAGE(page) : NULL;
}

/* NULL for no tab, and for the recording's. */
static TachoDocument *
document_of(AdwTabPage *tab)
{
  GtkWidget *page = tab != NULL ? adw_tab_page_get_child(tab) : NULL;
  return TACHO_IS_TRACE_PAGE(page) ? tacho_trace_page_get_document(TACHO_TRACE_PAGE(page)) : NULL;
}

static GSimpleAction *
find_action(TachoWindow *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

static void
update_actions(TachoWindow *self)
{
  static const char *const view_actions[] = { "zoom-in", "zoom-out", "zoom-all", "toggle-inspector" };
  TachoTracePage *page = current_trace_page(self);
  const TachoDocumentState state =
      page != NULL ? tacho_document_get_state(tacho_trace_page_get_document(page)) : TACHO_DOCUMENT_CLOSED;
  const bool has_trace = state >= TACHO_DOCUMENT_NOTHING_TO_DRAW;
  const bool shows_info = page != NULL && tacho_trace_page_get_show_info(page);
  const bool can_search = state >= TACHO_DOCUMENT_INDEXING && !shows_info;

  for (size_t i = 0; i < G_N_ELEMENTS(view_actions); i++)
    g_simple_action_set_enabled(find_action(self, view_actions[i]),
                                can_search || state == TACHO_DOCUMENT_PREVIEW);
  g_simple_action_set_enabled(find_action(self, "find"), can_search);
  g_simple_action_set_enabled(find_action(self, "filter-tracks"), can_search);
  g_simple_action_set_enabled(find_action(self, "export"), state == TACHO_DOCUMENT_READY);
  g_simple_action_set_enabled(find_action(self, "export-all"), state == TACHO_DOCUMENT_READY);
  g_simple_action_set_enabled(find_action(self, "save-range"), state == TACHO_DOCUMENT_READY);
  g_simple_action_set_enabled(find_action(self, "show-info"), has_trace);
  g_simple_action_set_state(find_action(self, "show-info"), g_variant_new_boolean(shows_info));
  gtk_widget_set_visible(self->trace_buttons, state >= TACHO_DOCUMENT_PREVIEW);
  tacho_palette_close(self->palette);
}

static void
on_selected_page(TachoWindow *self)
{
  AdwTabPage *tab = adw_tab_view_get_selected_page(self->tabs);
  TachoDocument *document = document_of(tab);
  g_autofree char *folder =
      document != NULL ? tacho_file_dup_folder(tacho_document_get_file(document)) : NULL;
  const char *title = tab != NULL ? adw_tab_page_get_title(tab) : g_get_application_name();

  gtk_window_set_title(GTK_WINDOW(self), title);
  adw_window_title_set_title(self->title, title);
  adw_window_title_set_subtitle(self->title, folder != NULL ? folder : "");
  gtk_stack_set_visible_child(self->stack, tab != NULL ? GTK_WIDGET(self->tabs) : self->start_page);
  update_actions(self);
  if (tab != NULL)
    gtk_widget_grab_focus(adw_tab_page_get_child(tab));
}

static AdwTabPage *
add_tab(TachoWindow *self, GtkWidget *page, const char *title)
{
  AdwTabPage *tab = adw_tab_view_append(self->tabs, page);
  adw_tab_page_set_title(tab, title);
  adw_tab_view_set_selected_page(self->tabs, tab);
  /* The first tab is selected as it is appended, before it has its title. */
  on_selected_page(self);
  return tab;
}

static void
add_trace_tab(TachoWindow *self, GFile *file, const char *const *warnings)
{
  g_autoptr(TachoDocument) document = tacho_document_new(self->session, file, warnings);
  GtkWidget *page = tacho_trace_page_new(self->session, G_LIST_MODEL(self->documents), document);
  g_autofree char *name = tacho_file_dup_name(file);
  g_autofree char *folder = tacho_file_dup_folder(file);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *tooltip = g_markup_escape_text(path, -1);
  g_signal_connect_object(page, "state-changed", G_CALLBACK(update_actions), self, G_CONNECT_SWAPPED);
  adw_tab_page_set_tooltip(add_tab(self, page, name), tooltip);
}

static AdwTabPage *
find_tab(TachoWindow *self, GFile *file)
{
  for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
    AdwTabPage *tab = adw_tab_view_get_nth_page(self->tabs, i);
    if (document_of(tab) != NULL && g_file_equal(tacho_document_get_file(document_of(tab)), file))
      return tab;
  }
  return NULL;
}

static void
return_to_tab(TachoWindow *self, AdwTabPage *tab)
{
  adw_tab_view_set_selected_page(self->tabs, tab);
  tacho_document_refresh(document_of(tab));
}

static void
on_other_name_sought(GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autofree GWeakRef *window = user_data;
  g_autoptr(TachoWindow) self = g_weak_ref_get(window);
  g_autoptr(GFile) other_name = tacho_documents_find_file_finish(result);
  g_weak_ref_clear(window);
  if (other_name == NULL || self == NULL)
    return;
  AdwTabPage *first = find_tab(self, other_name), *second = find_tab(self, G_FILE(file));
  if (first == NULL || second == NULL)
    return;
  return_to_tab(self, first);
  adw_tab_view_close_page(self->tabs, second);
}

void
tacho_window_open(TachoWindow *self, GFile *file)
{
  g_return_if_fail(TACHO_IS_WINDOW(self));
  g_return_if_fail(G_IS_FILE(file));
  AdwTabPage *tab = find_tab(self, file);
  if (tab != NULL) {
    return_to_tab(self, tab);
    return;
  }
  /* The new tab does not wait for this, since another tab's disk may hang. */
  GWeakRef *window = g_new(GWeakRef, 1);
  g_weak_ref_init(window, self);
  tacho_documents_find_file_async(G_LIST_MODEL(self->documents), file, on_other_name_sought, window);
  add_trace_tab(self, file, NULL);
}

/* In the order of their tabs. */
static void
list_documents(TachoWindow *self)
{
  g_autoptr(GStrvBuilder) uris = g_strv_builder_new();
  g_list_store_remove_all(self->documents);
  for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
    TachoDocument *document = document_of(adw_tab_view_get_nth_page(self->tabs, i));
    if (document == NULL)
      continue;
    g_autofree char *uri = g_file_get_uri(tacho_document_get_file(document));
    g_list_store_append(self->documents, document);
    if (!tacho_file_is_descriptor(tacho_document_get_file(document)))
      g_strv_builder_add(uris, uri);
  }
  g_auto(GStrv) open = g_strv_builder_end(uris);
  /* A run in which only the recording page was opened keeps the last one's. */
  self->has_had_traces |= *open != NULL;
  if (self->has_had_traces)
    g_settings_set_strv(tacho_settings(), "open-traces", (const char *const *)open);
}

static void
on_traces_chosen(GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(GListModel) files = tacho_choose_finish(result);
  for (guint i = 0; files != NULL && i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);
    tacho_window_open(TACHO_WINDOW(window), file);
  }
}

static void
on_open(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tacho_choose_async(self, TACHO_CHOOSE_TRACES, on_traces_chosen, NULL);
}

static void
on_open_uri(GSimpleAction *action, GVariant *uri, gpointer self)
{
  g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(uri, NULL));
  tacho_window_open(self, file);
}

static AdwTabPage *
record_tab(TachoWindow *self)
{
  return gtk_widget_get_parent(self->record_page) != NULL
             ? adw_tab_view_get_page(self->tabs, self->record_page)
             : NULL;
}

static void
on_recorded(TachoWindow *self, GFile *file, const char *const *warnings)
{
  g_simple_action_set_enabled(find_action(self, "record-again"), TRUE);
  add_trace_tab(self, file, warnings);
  if (record_tab(self) != NULL)
    adw_tab_view_close_page(self->tabs, record_tab(self));
}

static void
on_record(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoWindow *self = user_data;
  if (self->record_page == NULL) {
    self->record_page = g_object_ref_sink(
        g_object_new(TACHO_TYPE_RECORD_PAGE, "session", self->session, "documents", self->documents, NULL));
    g_signal_connect_swapped(self->record_page, "recorded", G_CALLBACK(on_recorded), self);
  }
  if (record_tab(self) != NULL)
    adw_tab_view_set_selected_page(self->tabs, record_tab(self));
  else
    add_tab(self, self->record_page, C_("tab title", "Record"));
}

static void
on_record_counters(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoWindow *self = user_data;
  on_record(NULL, NULL, self);
  tacho_record_page_show_counters(TACHO_RECORD_PAGE(self->record_page));
}

static void
on_record_again(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoWindow *self = user_data;
  on_record(NULL, NULL, self);
  tacho_record_page_repeat(TACHO_RECORD_PAGE(self->record_page));
}

void
tacho_window_resume_recording(TachoWindow *self)
{
  g_return_if_fail(TACHO_IS_WINDOW(self));
  on_record(NULL, NULL, self);
  tacho_record_page_resume(TACHO_RECORD_PAGE(self->record_page));
}

static void
on_close_tab(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoWindow *self = user_data;
  AdwTabPage *tab = adw_tab_view_get_selected_page(self->tabs);
  if (tab != NULL)
    adw_tab_view_close_page(self->tabs, tab);
  else
    gtk_window_close(GTK_WINDOW(self));
}

static void
on_find(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tacho_trace_page_find(current_trace_page(self), false);
}

static void
on_filter(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tacho_trace_page_find(current_trace_page(self), true);
}

static void
on_toggle_inspector(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tacho_trace_page_toggle_inspector(current_trace_page(self));
}

static void
on_palette(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoWindow *self = user_data;
  const bool shows_timeline = g_action_get_enabled(G_ACTION(find_action(self, "find")));
  tacho_palette_open(self->palette,
                     tacho_palette_entries_list(GTK_APPLICATION_WINDOW(self), self->main_menu,
                                                shows_timeline ? current_trace_page(self) : NULL));
}

static void
on_show_info(GSimpleAction *action, GVariant *state, gpointer self)
{
  tacho_trace_page_set_show_info(current_trace_page(self), g_variant_get_boolean(state));
}

static void
on_export(GSimpleAction *action, GVariant *ending, gpointer user_data)
{
  TachoWindow *self = user_data;
  TachoTracePage *page = current_trace_page(self);
  tacho_export_image(tacho_timeline_view_get_timeline(tacho_trace_page_get_view(page)),
                     action == find_action(self, "export") ? TACHO_IMAGE_OF_VIEW : TACHO_IMAGE_OF_ALL_TRACKS,
                     tacho_document_get_file(tacho_trace_page_get_document(page)),
                     g_variant_get_string(ending, NULL), G_LIST_MODEL(self->documents), self->toasts);
}

/* With no range selected, it takes what is in view. */
static void
on_save_range(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  TachoWindow *self = user_data;
  TachoTracePage *page = current_trace_page(self);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(tacho_trace_page_get_view(page));
  const TachoSpan range =
      timeline->range.start < timeline->range.end ? timeline->range : tacho_viewport_span(&timeline->view);
  g_autofree TachoNote *notes = g_new(TachoNote, timeline->marks->len);
  for (guint i = 0; i < timeline->marks->len; i++) {
    const TachoMark *mark = &g_array_index(timeline->marks, TachoMark, i);
    notes[i] = (TachoNote){ mark->span.start, mark->span.end, mark->text != NULL ? mark->text : "" };
  }
  tacho_show_save_range(GTK_WIDGET(self), timeline->trace,
                        tacho_document_get_file(tacho_trace_page_get_document(page)),
                        G_LIST_MODEL(self->documents), range.start, range.end, notes, timeline->marks->len);
}

static void
zoom(TachoWindow *self, double factor)
{
  tacho_timeline_view_zoom(tacho_trace_page_get_view(current_trace_page(self)), factor);
}

static void
on_zoom_in(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  zoom(self, ZOOM_STEP);
}

static void
on_zoom_out(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  zoom(self, 1 / ZOOM_STEP);
}

static void
on_zoom_all(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  zoom(self, 1 / (double)TACHO_TIME_MAX);
}

static gboolean
on_drop(TachoWindow *self, const GValue *value, double x, double y)
{
  const bool shows_record_page = self->record_page != NULL && gtk_widget_get_mapped(self->record_page);
  if (shows_record_page &&
      tacho_record_page_take_files(TACHO_RECORD_PAGE(self->record_page), g_value_get_boxed(value)))
    return TRUE;
  for (const GSList *file = g_value_get_boxed(value); file != NULL; file = file->next)
    tacho_window_open(self, file->data);
  return TRUE;
}

static void
on_drag_changed(TachoWindow *self, GParamSpec *property, GtkDropTarget *target)
{
  gtk_widget_set_visible(self->drop_hint, gtk_drop_target_get_current_drop(target) != NULL);
}

static gboolean
on_close_page(TachoWindow *self, AdwTabPage *tab)
{
  if (document_of(tab) != NULL)
    tacho_document_close(document_of(tab));
  else
    tacho_record_page_close(TACHO_RECORD_PAGE(adw_tab_page_get_child(tab)));
  return GDK_EVENT_PROPAGATE;
}

/* A tab that is dragged out of the window comes back. */
static AdwTabView *
on_create_window(TachoWindow *self)
{
  return self->tabs;
}

/* Not in init(): "maximized" is a construct property, which gets its default after that. */
static void
tacho_window_constructed(GObject *object)
{
  GtkWindow *window = GTK_WINDOW(object);
  G_OBJECT_CLASS(tacho_window_parent_class)->constructed(object);
  gtk_window_set_default_size(window, g_settings_get_int(tacho_settings(), "window-width"),
                              g_settings_get_int(tacho_settings(), "window-height"));
  if (g_settings_get_boolean(tacho_settings(), "window-maximized"))
    gtk_window_maximize(window);
}

static gboolean
tacho_window_close_request(GtkWindow *window)
{
  int width, height;
  gtk_window_get_default_size(window, &width, &height);
  g_settings_set_int(tacho_settings(), "window-width", width);
  g_settings_set_int(tacho_settings(), "window-height", height);
  g_settings_set_boolean(tacho_settings(), "window-maximized", gtk_window_is_maximized(window));
  return GTK_WINDOW_CLASS(tacho_window_parent_class)->close_request(window);
}

static void
tacho_window_dispose(GObject *object)
{
  TachoWindow *self = TACHO_WINDOW(object);
  if (self->record_page != NULL)
    g_signal_handlers_disconnect_by_data(self->record_page, self);
  g_clear_object(&self->record_page);
  for (int i = 0; self->tabs != NULL && i < adw_tab_view_get_n_pages(self->tabs); i++) {
    AdwTabPage *tab = adw_tab_view_get_nth_page(self->tabs, i);
    g_signal_handlers_disconnect_by_data(adw_tab_page_get_child(tab), self);
    on_close_page(self, tab);
  }
  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_data(self->tabs, self);
  self->tabs = NULL;
  g_clear_object(&self->documents);
  G_OBJECT_CLASS(tacho_window_parent_class)->dispose(object);
}

static void
tacho_window_class_init(TachoWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoWindow, session));
  G_OBJECT_CLASS(klass)->constructed = tacho_window_constructed;
  G_OBJECT_CLASS(klass)->dispose = tacho_window_dispose;
  GTK_WINDOW_CLASS(klass)->close_request = tacho_window_close_request;

  g_type_ensure(TACHO_TYPE_PALETTE);
  g_type_ensure(TACHO_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/window.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, title);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, trace_buttons);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, toasts);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, start_page);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, tabs);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, drop_hint);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, palette);
  gtk_widget_class_bind_template_child(widget_class, TachoWindow, main_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_selected_page);
  gtk_widget_class_bind_template_callback(widget_class, on_close_page);
  gtk_widget_class_bind_template_callback(widget_class, list_documents);
  gtk_widget_class_bind_template_callback(widget_class, on_create_window);
}

static void
tacho_window_init(TachoWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", on_open },
    { "open-uri", on_open_uri, "s" },
    { "record", on_record },
    { "record-counters", on_record_counters },
    { "close-tab", on_close_tab },
    { "palette", on_palette },
    { "toggle-inspector", on_toggle_inspector },
    { "find", on_find },
    { "filter-tracks", on_filter },
    { "show-info", NULL, NULL, "false", on_show_info },
    { "export", on_export, "s" },
    { "export-all", on_export, "s" },
    { "save-range", on_save_range },
    { "zoom-in", on_zoom_in },
    { "zoom-out", on_zoom_out },
    { "zoom-all", on_zoom_all },
    { "record-again", on_record_again },
  };
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  /* Until then the user has not seen the setup, nor the command that it would run. */
  g_simple_action_set_enabled(find_action(self, "record-again"), FALSE);
  self->documents = g_list_store_new(TACHO_TYPE_DOCUMENT);
  gtk_widget_init_template(GTK_WIDGET(self));
  on_selected_page(self);

  GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  g_signal_connect_swapped(drop, "drop", G_CALLBACK(on_drop), self);
  g_signal_connect_swapped(drop, "notify::current-drop", G_CALLBACK(on_drag_changed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drop));
}
