#include "timeline/preview.h"

#include "timeline/arrangement.h"
#include "timeline/saved-view.h"

#define SWAP(a, b)                                                                                           \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    void *const other_ = (a);                                                                                \
    (a) = (b);                                                                                               \
    (b) = other_;                                                                                            \
  }                                                                                                          \
  G_STMT_END

void
tacho_timeline_arrange_preview(TachoTimeline *preview, JsonNode *stored_or_null)
{
  if (stored_or_null != NULL)
    tacho_timeline_restore(preview, stored_or_null);
  else
    tacho_timeline_show_subject(preview);
  /* A stored position is among tracks that the preview lacks. */
  tacho_timeline_set_scroll(preview, 0);
}

static bool
is_in_preview(const TachoTrack *track)
{
  return tacho_track_or_first_below(track)->klass->is_in_preview;
}

static bool
is_untouched(const TachoTimeline *preview, const TachoTimeline *whole)
{
  return preview->scroll == 0 && !preview->was_led_to_focus && !preview->is_dragging_range &&
         preview->selected.kind == TACHO_PLACE_NONE && preview->picked.track == NULL &&
         preview->view.origin == whole->view.origin && preview->view.duration == whole->view.duration;
}

static gboolean
have_same_key(gconstpointer a, gconstpointer b)
{
  return g_strcmp0(((const TachoTrack *)a)->key, ((const TachoTrack *)b)->key) == 0;
}

/* In the order of the whole trace's pins, and then those that are new. */
static void
merge_pins(TachoTimeline *preview, const TachoTimeline *whole)
{
  GPtrArray *own = g_steal_pointer(&preview->pinned);
  preview->pinned = g_ptr_array_new();
  for (guint i = 0, found; i < whole->pinned->len; i++) {
    TachoTrack *track = g_ptr_array_index(whole->pinned, i);
    if (!is_in_preview(track))
      g_ptr_array_add(preview->pinned, track);
    else if (g_ptr_array_find_with_equal_func(own, track, have_same_key, &found))
      g_ptr_array_add(preview->pinned, g_ptr_array_steal_index(own, found));
  }
  g_ptr_array_extend_and_steal(preview->pinned, own);
}

/* The preview's groups keep their order, in the places that their likes have among all. */
static void
take_groups(TachoTimeline *preview, TachoTimeline *whole)
{
  g_autoptr(GPtrArray) own = tacho_track_list_below(preview->root);
  for (guint i = 0; i < own->len; i++)
    ((TachoTrack *)g_ptr_array_index(own, i))->serial = whole->next_serial++;
  preview->keyed_serial = preview->next_serial = whole->next_serial;

  GPtrArray *groups = whole->root->children;
  for (guint i = 0, position = 0; i < groups->len; position++) {
    if (is_in_preview(g_ptr_array_index(groups, i))) {
      i++;
      continue;
    }
    TachoTrack *group = g_ptr_array_steal_index(groups, i);
    group->parent = preview->root;
    g_ptr_array_insert(preview->root->children, (gint)position, group);
  }
}

void
tacho_timeline_complete_preview(TachoTimeline *preview, TachoTimeline *whole)
{
  const bool follows_whole = is_untouched(preview, whole);
  tacho_timeline_ensure_keys(preview);
  tacho_timeline_ensure_keys(whole);
  tacho_timeline_forget_rows(whole);
  merge_pins(preview, whole);
  take_groups(preview, whole);
  SWAP(preview->trace, whole->trace);
  SWAP(preview->by_slice_track, whole->by_slice_track);
  SWAP(preview->bindings, whole->bindings);
  for (size_t i = 0; i < G_N_ELEMENTS(preview->all_series); i++)
    SWAP(preview->all_series[i], whole->all_series[i]);

  preview->lanes_span = tacho_viewport_span(&preview->view);
  tacho_timeline_arrange(preview);
  if (follows_whole) {
    preview->focus = is_in_preview(whole->focus) ? preview->focus : whole->focus;
    tacho_timeline_set_scroll(preview, whole->scroll);
  }
  tacho_timeline_free(whole);
}
