#include "ui/timeline/track-actions.h"

#include "timeline/arrangement.h"
#include "timeline/plots.h"
#include "timeline/scope.h"
#include "timeline/tracks/track-classes.h"

typedef enum {
  PINNED,
  COLLAPSED,
  TALL,
  FITTED,
  ROUNDED,
} Property;

typedef struct {
  const char *name;
  Property property;
  bool is_for_frequencies;
} Option;

static const Option options[] = {
  { "pin", PINNED },
  { "collapse", COLLAPSED },
  { "tall", TALL },
  { "fit", FITTED },
  { "all-tall", TALL, true },
  { "all-fit", FITTED, true },
  { "round-scale", ROUNDED, true },
};

static bool
can_have(const TachoTrack *track, Property property)
{
  switch (property) {
  case PINNED:
    return !tacho_track_is_heading(track);
  case COLLAPSED:
    return tacho_track_can_collapse(track);
  case TALL:
    return !tacho_track_is_heading(track);
  case FITTED:
  default:
    return track->klass->has_scale;
  }
}

static bool
has(const TachoTrack *track, Property property)
{
  switch (property) {
  case PINNED:
    return track->is_pinned;
  case COLLAPSED:
    return track->is_collapsed;
  case TALL:
    return track->extra_height > 0;
  case ROUNDED:
    return track->has_round_scale;
  case FITTED:
  default:
    return track->fits_own_range;
  }
}

static GPtrArray *
list_subjects(const TachoTimeline *timeline, const Option *option)
{
  GPtrArray *tracks = g_ptr_array_new();
  if (!option->is_for_frequencies && can_have(timeline->focus, option->property))
    g_ptr_array_add(tracks, timeline->focus);
  const bool is_for_all = option->is_for_frequencies && timeline->focus->klass == TACHO_TRACK_FREQUENCY;
  g_autoptr(GPtrArray) all = is_for_all ? tacho_track_list_below(timeline->root) : NULL;
  for (guint i = 0; is_for_all && i < all->len; i++) {
    TachoTrack *track = g_ptr_array_index(all, i);
    /* Hidden tracks share the scale too. */
    if (track->klass == TACHO_TRACK_FREQUENCY && (track->row != TACHO_NO_ROW || option->property == ROUNDED))
      g_ptr_array_add(tracks, track);
  }
  return tracks;
}

static void
on_change_state(GSimpleAction *action, GVariant *state, gpointer view)
{
  const Option *option = g_object_get_data(G_OBJECT(action), "option");
  const bool is_on = g_variant_get_boolean(state);
  TachoTimeline *timeline = tacho_timeline_host_get_timeline(view);
  g_autoptr(GPtrArray) tracks = list_subjects(timeline, option);
  for (guint i = 0; i < tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(tracks, i);
    if (option->property == PINNED)
      tacho_timeline_set_pinned(timeline, track, is_on);
    else if (option->property == COLLAPSED)
      tacho_timeline_set_collapsed(timeline, track, is_on);
    else if (option->property == TALL)
      tacho_timeline_set_tall(timeline, track, is_on);
    else if (option->property == ROUNDED)
      track->has_round_scale = is_on;
    else
      track->fits_own_range = is_on;
  }
  g_simple_action_set_state(action, state);
  if (option->property != PINNED || is_on)
    tacho_timeline_reveal_track(timeline, timeline->focus);
  tacho_timeline_host_changed(view);
}

static void
add_option(GActionMap *actions, const Option *option, TachoTimelineHost *view)
{
  g_autoptr(GPtrArray) tracks = list_subjects(tacho_timeline_host_get_timeline(view), option);
  bool is_on = tracks->len > 0;
  for (guint i = 0; i < tracks->len; i++)
    is_on &= has(g_ptr_array_index(tracks, i), option->property);
  g_autoptr(GSimpleAction) action =
      g_simple_action_new_stateful(option->name, NULL, g_variant_new_boolean(is_on));
  g_simple_action_set_enabled(action, tracks->len > 0);
  g_object_set_data(G_OBJECT(action), "option", (gpointer)option);
  g_signal_connect(action, "change-state", G_CALLBACK(on_change_state), view);
  g_action_map_add_action(actions, G_ACTION(action));
}

static bool
can_choose(const TachoTrack *track)
{
  if (tacho_track_is_heading(track))
    return tacho_track_child(track, 0)->klass->is_by_cluster;
  return tacho_track_is_summary(track) ||
         (track->klass == &tacho_counter_track_class && track->plot == NULL) ||
         tacho_track_get_cpu(track) != TACHO_MAX_CPUS || tacho_track_get_thread(track) != TACHO_NO_THREAD;
}

static void
on_choose(GSimpleAction *action, GVariant *parameter, gpointer view)
{
  TachoTimeline *timeline = tacho_timeline_host_get_timeline(view);
  tacho_timeline_choose_track(timeline, timeline->focus);
  tacho_timeline_host_changed(view);
  gtk_widget_activate_action(view, "tables.open", NULL);
}

/* On a CPU's track, the thread is that of the selected slice. */
static TachoThreadId
thread_to_watch(const TachoTimeline *timeline)
{
  if (timeline->selected.kind == TACHO_PLACE_CPU_SLICE &&
      tacho_timeline_track_of(timeline, timeline->selected) == timeline->focus)
    return tacho_place_thread(timeline->trace, timeline->selected);
  return timeline->focus->has_states ? timeline->focus->id : TACHO_NO_THREAD;
}

static void
on_watch(GSimpleAction *action, GVariant *kind, gpointer view)
{
  gtk_widget_activate_action(view, "tables.watch", "(su)", g_variant_get_string(kind, NULL),
                             thread_to_watch(tacho_timeline_host_get_timeline(view)));
}

static void
on_remove(GSimpleAction *action, GVariant *parameter, gpointer view)
{
  TachoTimeline *timeline = tacho_timeline_host_get_timeline(view);
  if (tacho_track_is_added(timeline->focus))
    tacho_timeline_remove_track(timeline, timeline->focus);
  tacho_timeline_host_changed(view);
}

static void
on_heat_map(GSimpleAction *action, GVariant *state, gpointer view)
{
  TachoTimeline *timeline = tacho_timeline_host_get_timeline(view);
  tacho_timeline_set_compact(timeline, tacho_track_or_first_below(timeline->focus)->klass,
                             g_variant_get_boolean(state));
  tacho_timeline_reveal_track(timeline, timeline->focus);
  g_simple_action_set_state(action, state);
  tacho_timeline_host_changed(view);
}

static void
add_heat_map(GActionMap *actions, TachoTimelineHost *view)
{
  const TachoTrack *track = tacho_track_or_first_below(tacho_timeline_host_get_timeline(view)->focus);
  g_autoptr(GSimpleAction) action =
      g_simple_action_new_stateful("heat-map", NULL, g_variant_new_boolean(track->is_compact));
  g_simple_action_set_enabled(action, track->klass->paint_heat != NULL);
  g_signal_connect(action, "change-state", G_CALLBACK(on_heat_map), view);
  g_action_map_add_action(actions, G_ACTION(action));
}

GSimpleActionGroup *
tacho_track_actions_new(TachoTimelineHost *view)
{
  static const GActionEntry entries[] = { { "choose", on_choose },
                                          { "watch", on_watch, "s" },
                                          { "remove", on_remove } };
  const TachoTimeline *timeline = tacho_timeline_host_get_timeline(view);
  GSimpleActionGroup *group = g_simple_action_group_new();
  GActionMap *actions = G_ACTION_MAP(group);
  for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++)
    add_option(actions, option, view);
  add_heat_map(actions, view);
  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), view);
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "choose")),
                              can_choose(timeline->focus));
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "watch")),
                              thread_to_watch(timeline) != TACHO_NO_THREAD &&
                                  !tacho_trace_is_preview(timeline->trace));
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "remove")),
                              tacho_track_is_added(timeline->focus));
  return group;
}
