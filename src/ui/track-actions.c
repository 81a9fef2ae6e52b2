#include "ui/track-actions.h"

typedef struct {
  const char *name;
  bool is_for_all;
  bool is_height;
} Option;

static const Option options[] = {
  { "tall", false, true },
  { "fit", false, false },
  { "all-tall", true, true },
  { "all-fit", true, false },
};

static bool
applies_to(const Option *option, const TachoTimeline *timeline, uint32_t track)
{
  return tacho_timeline_track(timeline, track)->kind == TACHO_TRACK_FREQUENCY &&
         (option->is_for_all || track == timeline->focus);
}

static void
on_change_state(GSimpleAction *action, GVariant *state, gpointer view)
{
  const Option *option = g_object_get_data(G_OBJECT(action), "option");
  const bool is_on = g_variant_get_boolean(state);
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  for (uint32_t index = 0; index < timeline->tracks->len; index++) {
    const TachoTrack *track = tacho_timeline_track(timeline, index);
    if (applies_to(option, timeline, index))
      tacho_timeline_shape_track(timeline, index, option->is_height ? is_on : track->is_tall,
                                 option->is_height ? track->fits_own_range : is_on);
  }
  g_simple_action_set_state(action, state);
  tacho_timeline_reveal_track(timeline, timeline->focus);
  tacho_timeline_view_changed(view);
}

GSimpleActionGroup *
tacho_track_actions_new(TachoTimelineView *view)
{
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  GSimpleActionGroup *group = g_simple_action_group_new();
  for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
    bool applies = false, is_on = true;
    for (uint32_t index = 0; index < timeline->tracks->len; index++) {
      const TachoTrack *track = tacho_timeline_track(timeline, index);
      if (applies_to(option, timeline, index)) {
        applies = true;
        is_on &= option->is_height ? track->is_tall : track->fits_own_range;
      }
    }
    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful(option->name, NULL, g_variant_new_boolean(applies && is_on));
    g_simple_action_set_enabled(action, applies);
    g_object_set_data(G_OBJECT(action), "option", (gpointer)option);
    g_signal_connect(action, "change-state", G_CALLBACK(on_change_state), view);
    g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
  }
  return group;
}
