#include "ui/trace/view-keeper.h"

#include "timeline/arrangement.h"
#include "timeline/saved-view.h"
#include "ui/widgets/toasts.h"

#include <glib/gi18n.h>

enum {
  SAVE_DELAY_MS = 500
};

struct TachoViewKeeper {
  TachoTimelineView *view;
  TachoTablesPanel *panel;
  GFile *file; /* or NULL */
  JsonNode *json;
  char *seen_text;  /* a change to this is saved */
  char *saved_text; /* as it was loaded or saved last; NULL if never */
  bool has_panel;
  bool has_complained;
  guint timer;
};

static char *
dup_text(TachoViewKeeper *keeper, TachoTimeline *timeline)
{
  JsonObject *object = json_node_get_object(keeper->json);
  json_object_set_int_member(object, "tacho_view", TACHO_VIEW_VERSION);
  tacho_timeline_save(timeline, object);
  if (keeper->has_panel)
    tacho_tables_panel_save(keeper->panel, object);
  return json_to_string(keeper->json, FALSE);
}

static void
complain(TachoViewKeeper *keeper, const char *text)
{
  if (!keeper->has_complained && gtk_widget_get_root(GTK_WIDGET(keeper->view)) != NULL)
    tacho_toast_outcome(keeper->view, text, TRUE);
  keeper->has_complained = true;
}

static void
clear_keeper(gpointer data)
{
  TachoViewKeeper *keeper = data;
  g_clear_object(&keeper->file);
  json_node_unref(keeper->json);
  g_free(keeper->seen_text);
  g_free(keeper->saved_text);
}

static void
on_saved(GObject *source, GAsyncResult *result, gpointer user_data)
{
  TachoViewKeeper *keeper = user_data;
  g_autoptr(GError) error = NULL;
  if (!tacho_view_store_save_finish(result, &error) && keeper->view != NULL) {
    g_autofree char *text = g_strdup_printf(_("The notes and the view cannot be saved: %s"), error->message);
    complain(keeper, text);
  }
  g_rc_box_release_full(keeper, clear_keeper);
}

static gboolean
save(gpointer data)
{
  TachoViewKeeper *keeper = data;
  keeper->timer = 0;
  g_autofree char *text = dup_text(keeper, tacho_timeline_view_get_timeline(keeper->view));
  if (strcmp(text, keeper->seen_text) == 0)
    return G_SOURCE_REMOVE;
  if (keeper->file != NULL)
    tacho_view_store_save_async(keeper->file, text, keeper->saved_text, on_saved, g_rc_box_acquire(keeper));
  else if (tacho_timeline_view_get_timeline(keeper->view)->marks->len > 0)
    complain(keeper, _("Notes are not kept for a trace that came through a pipe"));
  g_free(keeper->saved_text);
  g_free(keeper->seen_text);
  keeper->saved_text = g_strdup(text);
  keeper->seen_text = g_steal_pointer(&text);
  return G_SOURCE_REMOVE;
}

TachoViewKeeper *
tacho_view_keeper_new(const TachoStoredView *stored, TachoTimeline *timeline, TachoTimelineView *view,
                      TachoTablesPanel *panel)
{
  TachoViewKeeper *keeper = g_rc_box_new0(TachoViewKeeper);
  keeper->view = view;
  keeper->panel = panel;
  g_set_object(&keeper->file, stored->file);
  keeper->json = stored->view != NULL ? json_node_ref(stored->view) : json_from_string("{}", NULL);
  if (stored->view != NULL)
    tacho_timeline_restore(timeline, stored->view);
  else
    tacho_timeline_show_subject(timeline);
  if (stored->problem != NULL)
    tacho_toast_outcome(view, stored->problem, TRUE);
  keeper->has_complained = stored->problem != NULL && stored->file == NULL;
  /* So that a trace that is only opened leaves no file. */
  keeper->saved_text = stored->view != NULL ? json_to_string(stored->view, FALSE) : NULL;
  keeper->seen_text = dup_text(keeper, timeline);
  return keeper;
}

void
tacho_view_keeper_free(TachoViewKeeper *keeper)
{
  g_clear_handle_id(&keeper->timer, g_source_remove);
  keeper->has_complained = true;
  save(keeper);
  keeper->view = NULL;
  g_rc_box_release_full(keeper, clear_keeper);
}

void
tacho_view_keeper_restore_panel(TachoViewKeeper *keeper)
{
  tacho_tables_panel_restore(keeper->panel, keeper->json);
  keeper->has_panel = true;
}

void
tacho_view_keeper_restore_metrics(TachoViewKeeper *keeper)
{
  tacho_timeline_restore_metrics(tacho_timeline_view_get_timeline(keeper->view), keeper->json);
  tacho_timeline_view_changed(keeper->view);
}

void
tacho_view_keeper_note_change(TachoViewKeeper *keeper)
{
  if (keeper->timer == 0)
    keeper->timer = g_timeout_add(SAVE_DELAY_MS, save, keeper);
}
