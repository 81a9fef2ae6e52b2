#include "timeline/preview-view.h"

#include "timeline/arrangement.h"
#include "timeline/saved-view.h"
#include "timeline/selection.h"

struct TachoPreviewView {
  JsonObject *before;
  JsonObject *after;
  TachoPlace selected;
};

TachoPreviewView *
tacho_preview_view_new(TachoTimeline *preview, JsonNode *stored_or_null)
{
  if (stored_or_null != NULL)
    tacho_timeline_restore(preview, stored_or_null);
  else
    tacho_timeline_show_subject(preview);
  /* A stored position is among tracks that the preview lacks. */
  tacho_timeline_set_scroll(preview, 0);
  TachoPreviewView *view = g_new(TachoPreviewView, 1);
  *view = (TachoPreviewView){ json_object_new(), json_object_new(), TACHO_NOWHERE };
  tacho_timeline_save(preview, view->before);
  return view;
}

void
tacho_preview_view_free(TachoPreviewView *view)
{
  json_object_unref(view->before);
  json_object_unref(view->after);
  g_free(view);
}

void
tacho_preview_view_note_changes(TachoPreviewView *view, TachoTimeline *preview)
{
  tacho_timeline_save(preview, view->after);
  view->selected = preview->selected;
}

/* Does to the members of `object` what has made `after` of `before`. */
static void
repeat_changes(JsonObject *before, JsonObject *after, JsonObject *object)
{
  JsonObjectIter members;
  const char *name;
  JsonNode *value;
  for (json_object_iter_init(&members, before); json_object_iter_next(&members, &name, NULL);)
    if (!json_object_has_member(after, name))
      json_object_remove_member(object, name);
  for (json_object_iter_init(&members, after); json_object_iter_next(&members, &name, &value);)
    if (!json_object_has_member(before, name) ||
        !json_node_equal(json_object_get_member(before, name), value))
      json_object_set_member(object, name, json_node_copy(value));
}

void
tacho_preview_view_carry_over(const TachoPreviewView *view, TachoTimeline *whole)
{
  if (!json_object_equal(view->before, view->after)) {
    g_autoptr(JsonNode) merged = json_from_string("{}", NULL);
    JsonObject *object = json_node_get_object(merged);
    tacho_timeline_save(whole, object);
    JsonObject *tracks = json_object_ref(json_object_get_object_member(object, "tracks"));
    repeat_changes(json_object_get_object_member(view->before, "tracks"),
                   json_object_get_object_member(view->after, "tracks"), tracks);
    repeat_changes(view->before, view->after, object);
    json_object_set_object_member(object, "tracks", tracks);
    /* Restoring adds to them. */
    g_array_set_size(whole->marks, 0);
    whole->marks_serial++;
    tacho_timeline_restore(whole, merged);
  }
  if (view->selected.kind != TACHO_PLACE_NONE)
    tacho_timeline_select(whole, view->selected);
}
