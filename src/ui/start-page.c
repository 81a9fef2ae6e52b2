#include "ui/start-page.h"

#include "ui/compat/file-dialogs.h"
#include "ui/fd-paths.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* The file chooser lists whatever it picks under the application's name, also specifications and folders. */
#define RECENT_GROUP "org.tacho.Tacho.Traces"

enum {
  MAX_RECENT = 5
};

struct _TachoStartPage {
  AdwBin parent_instance;

  GtkWidget *recent_group;
  GtkListBox *recent_list;
  GtkWidget *last_run;
  AdwActionRow *last_run_row;

  GStrv last_traces;
};

G_DEFINE_FINAL_TYPE(TachoStartPage, tacho_start_page, ADW_TYPE_BIN)

void
tacho_remember_trace(GFile *file)
{
  if (tacho_file_is_descriptor(file))
    return;
  g_autofree char *uri = g_file_get_uri(file);
  /* GTK takes the first byte of the pointer for that of the name, and drops the group if it is 0. At an odd
   * address it never is. */
  static _Alignas(2) char padded_group[] = " " RECENT_GROUP;
  const GtkRecentData data = { .mime_type = (char *)TACHO_TRACE_MIME_TYPE,
                               .app_name = (char *)g_get_application_name(),
                               .app_exec = (char *)"tacho %u",
                               .groups = (char *[]){ padded_group + 1, NULL } };
  gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

/* A row shows once its file is known to be there, which on a network folder can take a while. */
static void
on_file_checked(GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(GtkWidget) row = user_data;
  g_autoptr(GFileInfo) info = g_file_query_info_finish(G_FILE(file), result, NULL);
  TachoStartPage *self = (TachoStartPage *)gtk_widget_get_ancestor(row, TACHO_TYPE_START_PAGE);
  /* A pipe gives its trace only once. */
  if (info == NULL || self == NULL || g_file_info_get_file_type(info) == G_FILE_TYPE_SPECIAL)
    return;

  g_autofree char *size = g_format_size((guint64)g_file_info_get_size(info));
  GtkWidget *label = gtk_label_new(size);
  gtk_widget_add_css_class(label, "dim-label");
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), label);
  gtk_widget_set_visible(row, TRUE);
  gtk_widget_set_visible(self->recent_group, TRUE);

  int shown = 0;
  for (GtkWidget *other = gtk_widget_get_first_child(GTK_WIDGET(self->recent_list)); other != NULL;
       other = gtk_widget_get_next_sibling(other))
    if (gtk_widget_get_visible(other) && ++shown > MAX_RECENT)
      gtk_widget_set_visible(other, FALSE);
}

static void
add_row(TachoStartPage *self, const char *uri)
{
  g_autoptr(GFile) file = g_file_new_for_uri(uri);
  g_autofree char *name = tacho_file_dup_name(file);
  g_autofree char *folder = tacho_file_dup_folder(file);
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *subtitle = g_markup_escape_text(folder, -1);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                                "subtitle-lines", 1, "activatable", TRUE, "visible", FALSE, NULL);
  tacho_widget_leave_room_for_ellipses(row);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "s", uri);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-uri");
  gtk_list_box_append(self->recent_list, row);
  g_file_query_info_async(file, G_FILE_ATTRIBUTE_STANDARD_SIZE "," G_FILE_ATTRIBUTE_STANDARD_TYPE,
                          G_FILE_QUERY_INFO_NONE, G_PRIORITY_DEFAULT, NULL, on_file_checked,
                          g_object_ref(row));
}

static int
compare_newest_first(gconstpointer a, gconstpointer b)
{
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static void
list_recent(TachoStartPage *self)
{
  tacho_list_box_clear(self->recent_list);
  gtk_widget_set_visible(self->recent_group, FALSE);

  GList *items =
      g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), compare_newest_first);
  /* More than are shown, since some may be gone. */
  int wanted = 4 * MAX_RECENT;
  for (const GList *item = items; item != NULL && wanted > 0; item = item->next) {
    if (gtk_recent_info_has_group(item->data, RECENT_GROUP)) {
      add_row(self, gtk_recent_info_get_uri(item->data));
      wanted--;
    }
  }
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
}

static void
offer_last_run(TachoStartPage *self)
{
  self->last_traces = g_settings_get_strv(tacho_settings(), "open-traces");
  const guint count = g_strv_length(self->last_traces);
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < count; i++) {
    g_autoptr(GFile) file = g_file_new_for_uri(self->last_traces[i]);
    g_autofree char *name = tacho_file_dup_name(file);
    g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", name);
  }
  g_autofree char *title =
      g_strdup_printf(ngettext("Reopen Last Time’s %u Tab", "Reopen Last Time’s %u Tabs", count), count);
  g_autofree char *subtitle = g_markup_escape_text(names->str, -1);
  g_object_set(self->last_run_row, "title", title, "subtitle", subtitle, NULL);
  gtk_widget_set_visible(self->last_run, count > 0);
}

static void
on_reopen(TachoStartPage *self)
{
  for (char **uri = self->last_traces; *uri != NULL; uri++)
    gtk_widget_activate_action(GTK_WIDGET(self), "win.open-uri", "s", *uri);
}

static void
tacho_start_page_finalize(GObject *object)
{
  g_strfreev(TACHO_START_PAGE(object)->last_traces);
  G_OBJECT_CLASS(tacho_start_page_parent_class)->finalize(object);
}

static void
tacho_start_page_map(GtkWidget *widget)
{
  list_recent(TACHO_START_PAGE(widget));
  GTK_WIDGET_CLASS(tacho_start_page_parent_class)->map(widget);
}

static void
tacho_start_page_class_init(TachoStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = tacho_start_page_finalize;
  widget_class->map = tacho_start_page_map;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/start-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoStartPage, recent_group);
  gtk_widget_class_bind_template_child(widget_class, TachoStartPage, recent_list);
  gtk_widget_class_bind_template_child(widget_class, TachoStartPage, last_run);
  gtk_widget_class_bind_template_child(widget_class, TachoStartPage, last_run_row);
  gtk_widget_class_bind_template_callback(widget_class, on_reopen);
}

static void
tacho_start_page_init(TachoStartPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_widget_leave_room_for_ellipses(self->last_run_row);
  offer_last_run(self);
}
