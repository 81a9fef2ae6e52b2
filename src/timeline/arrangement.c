#include "timeline/arrangement.h"

#include "analysis/describe/subject.h"
#include "base/cpu-list.h"
#include "base/format.h"
#include "timeline/tracks/track-classes.h"

enum {
  EDGE_REACH = 3,
  TALLEST = 2000,
  FEW_MATCHES = 4,
  LEAST_LEAD_IN_PARTS = 50,
};

#define TALL_EXTRA 2.0
#define TALL_EXTRA_OF_BANDS 0.6

void
tacho_timeline_set_collapsed(TachoTimeline *timeline, TachoTrack *track, bool is_collapsed)
{
  if (!tacho_track_can_collapse(track))
    return;
  track->is_collapsed = is_collapsed;
  track->was_opened_by_filter = false;
  if (track == timeline->stuck)
    timeline->scroll = track->y - timeline->fixed_height;
  tacho_timeline_arrange(timeline);
  while (timeline->focus->row == TACHO_NO_ROW && timeline->focus->parent != timeline->root)
    timeline->focus = timeline->focus->parent;
}

void
tacho_timeline_collapse_processes(TachoTimeline *timeline)
{
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  for (guint i = 0; i < tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(tracks, i);
    track->is_collapsed |= tacho_track_is_summary(track);
  }
  if (timeline->focus->is_in_process && !timeline->focus->is_pinned)
    timeline->focus = timeline->focus->parent;
  tacho_timeline_arrange(timeline);
  tacho_timeline_reveal_track(timeline, timeline->focus);
}

void
tacho_timeline_unhide(TachoTimeline *timeline, TachoTrack *track)
{
  if (track->row != TACHO_NO_ROW)
    return;
  track->is_filtered_out = false;
  for (TachoTrack *group = track->parent; group != NULL; group = group->is_pinned ? NULL : group->parent)
    group->is_collapsed = group->is_filtered_out = group->was_opened_by_filter = false;
  tacho_timeline_arrange(timeline);
}

/* Those that came with a saved range. */
static void
pin_notes(TachoTimeline *timeline)
{
  for (uint32_t id = 0; id < timeline->trace->slice_tracks->len; id++)
    if (tacho_trace_slice_track(timeline->trace, id)->origin == TACHO_ORIGIN_NOTE &&
        timeline->by_slice_track[id] != NULL)
      tacho_timeline_set_pinned(timeline, timeline->by_slice_track[id], true);
}

void
tacho_timeline_show_subject(TachoTimeline *timeline)
{
  const TachoTrace *trace = timeline->trace;
  const TachoProcessId process = tacho_trace_find_subject(trace);
  TachoTrack *track =
      process != TACHO_NO_PROCESS ? tacho_timeline_find_track(timeline, TACHO_TRACK_PROCESS, process) : NULL;
  const int64_t start = tacho_trace_find_data_start(trace);
  if (start - trace->start > (trace->end - trace->start) / LEAST_LEAD_IN_PARTS)
    tacho_viewport_show(&timeline->view, (TachoSpan){ start, trace->end });
  pin_notes(timeline);
  TachoTrack *startups = tacho_timeline_find_track(timeline, &tacho_startups_track_class, 0);
  if (startups != NULL)
    tacho_timeline_set_pinned(timeline, startups, true);
  if (track != NULL) {
    track->is_collapsed = false;
    timeline->focus = track;
    tacho_timeline_set_pinned(timeline, track, true);
  }
  tacho_timeline_fit_lanes(timeline, 0);
}

void
tacho_timeline_set_compact(TachoTimeline *timeline, const TachoTrackClass *klass, bool is_compact)
{
  g_return_if_fail(klass->paint_heat != NULL);
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  for (guint i = 0; i < tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(tracks, i);
    if (track->klass == klass)
      track->is_compact = is_compact;
  }
  tacho_timeline_arrange(timeline);
}

void
tacho_timeline_set_pinned(TachoTimeline *timeline, TachoTrack *track, bool is_pinned)
{
  if (tacho_track_is_heading(track) || track->is_pinned == is_pinned)
    return;
  track->is_pinned = is_pinned;
  if (is_pinned)
    g_ptr_array_add(timeline->pinned, track);
  else
    g_ptr_array_remove(timeline->pinned, track);
  tacho_timeline_arrange(timeline);
}

static GPtrArray *
siblings_of(const TachoTimeline *timeline, const TachoTrack *track)
{
  return track->is_pinned ? timeline->pinned : track->parent->children;
}

/* The nearest track in that direction with which it can change places, or NULL. */
static TachoTrack *
find_neighbor(const TachoTimeline *timeline, const TachoTrack *track, int direction)
{
  GPtrArray *siblings = siblings_of(timeline, track);
  guint own = 0;
  g_ptr_array_find(siblings, track, &own);
  for (int64_t i = (int64_t)own + direction; i >= 0 && i < siblings->len; i += direction) {
    TachoTrack *other = g_ptr_array_index(siblings, i);
    if (other->row != TACHO_NO_ROW && other->is_pinned == track->is_pinned)
      return other;
  }
  return NULL;
}

bool
tacho_timeline_move_track(TachoTimeline *timeline, TachoTrack *track, int direction)
{
  TachoTrack *other = find_neighbor(timeline, track, direction);
  if (other == NULL)
    return false;
  GPtrArray *siblings = siblings_of(timeline, track);
  guint from = 0, to = 0;
  g_ptr_array_find(siblings, track, &from);
  g_ptr_array_find(siblings, other, &to);
  track->parent->is_reordered |= !track->is_pinned;
  g_ptr_array_insert(siblings, (gint)to, g_ptr_array_steal_index(siblings, from));
  tacho_timeline_arrange(timeline);
  return true;
}

static int
height_with_children(const TachoTrack *track)
{
  int height = track->height;
  g_autoptr(GPtrArray) below = tacho_track_list_below(track);
  for (guint i = 0; i < below->len; i++) {
    const TachoTrack *child = g_ptr_array_index(below, i);
    height += child->row != TACHO_NO_ROW && !child->is_pinned ? child->height : 0;
  }
  return height;
}

void
tacho_timeline_drag_track(TachoTimeline *timeline, TachoTrack *track, double y)
{
  /* Its place on screen would not follow its moves. */
  if (track == timeline->stuck)
    tacho_timeline_reveal_track(timeline, track);
  const int direction = y < tacho_timeline_track_box(timeline, track).y ? -1 : 1;
  for (const TachoTrack *other;
       track != timeline->stuck && (other = find_neighbor(timeline, track, direction)) != NULL;) {
    /* Only when it would then lie under the pointer, or tracks of unequal height would keep swapping. */
    const int top = tacho_timeline_track_box(timeline, track).y + direction * height_with_children(other);
    if (direction > 0 ? y < top : y >= top + track->height)
      return;
    tacho_timeline_move_track(timeline, track, direction);
  }
}

void
tacho_timeline_resize_track(TachoTimeline *timeline, TachoTrack *track, int height)
{
  if (tacho_track_is_heading(track) || track->is_heat_row)
    return;
  const int line = timeline->style.line_height, least = tacho_track_least_height(track, line);
  height = CLAMP(height, MAX(least / 3, line + 3), MAX(TALLEST, least));
  track->extra_height += (double)(height - track->height) / least;
  tacho_timeline_arrange(timeline);
}

void
tacho_timeline_set_tall(TachoTimeline *timeline, TachoTrack *track, bool is_tall)
{
  const double extra = tacho_track_count_bands(track) > 1 ? TALL_EXTRA_OF_BANDS : TALL_EXTRA;
  track->extra_height = is_tall && !tacho_track_is_heading(track) ? extra : 0;
  tacho_timeline_arrange(timeline);
}

TachoTrack *
tacho_timeline_edge_at(const TachoTimeline *timeline, double x, double y)
{
  TachoTrack *track = tacho_timeline_track_at(timeline, y - EDGE_REACH);
  if (track == NULL || tacho_track_is_heading(track) || track->is_heat_row ||
      x >= tacho_timeline_tracks_box(timeline).x)
    return NULL;
  return tacho_timeline_track_box(timeline, track).y + track->height - y <= EDGE_REACH ? track : NULL;
}

static bool
matches(const TachoTrace *trace, const TachoTrack *track, const char *folded_text)
{
  g_autofree char *title = tacho_track_dup_title(trace, track);
  g_autofree char *folded = tacho_fold(title);
  return strstr(folded, folded_text) != NULL ||
         (track->klass->matches != NULL && track->klass->matches(trace, track, folded_text));
}

/* "cpu 3", "CPUs 0-3" and "0-3,8" list CPUs, while a number alone is the id of a thread or process. */
static GArray *
parse_cpus(const char *folded_text)
{
  const char *list = folded_text;
  if (g_str_has_prefix(list, "cpu"))
    list += strlen(g_str_has_prefix(list, "cpus") ? "cpus" : "cpu");
  else if (list[strspn(list, "0123456789")] == '\0')
    return NULL;
  g_autoptr(GArray) cpus = tacho_cpu_list_parse(list, NULL);
  return cpus != NULL && cpus->len > 0 ? g_steal_pointer(&cpus) : NULL;
}

static uint32_t
cpu_of(const TachoTrack *track)
{
  if (track->cpu != NULL)
    return track->cpu->number;
  if (track->slices != NULL)
    return track->slices->cpu;
  return track->counter != NULL ? track->counter->cpu : tacho_track_get_cpu(track);
}

static bool
is_of_cpus(const TachoTrack *track, const GArray *cpus)
{
  const uint32_t cpu = cpu_of(track);
  for (guint i = 0; i < cpus->len && cpu < TACHO_MAX_CPUS; i++)
    if (g_array_index(cpus, uint32_t, i) == cpu)
      return true;
  return false;
}

static void
open_for_filter(TachoTrack *group)
{
  group->was_opened_by_filter |= group->is_collapsed;
  group->is_collapsed = group->is_filtered_out = false;
}

void
tacho_timeline_set_filter(TachoTimeline *timeline, const char *text)
{
  g_autofree char *folded = tacho_fold(text);
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  g_autoptr(GArray) cpus = parse_cpus(folded);
  timeline->is_filtered = *folded != '\0';
  for (guint i = 0; i < tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(tracks, i);
    const bool holds_focus = track == timeline->focus->parent || track == timeline->focus->parent->parent;
    track->is_collapsed |= track->was_opened_by_filter && !holds_focus;
    track->was_opened_by_filter = false;
    const bool is_match =
        cpus != NULL ? is_of_cpus(track, cpus) : *folded != '\0' && matches(timeline->trace, track, folded);
    track->is_filtered_out =
        *folded != '\0' && !is_match && (track->parent == timeline->root || track->parent->is_filtered_out);
    if (is_match)
      g_ptr_array_add(found, track);
  }
  for (guint i = 0; i < found->len; i++) {
    TachoTrack *track = g_ptr_array_index(found, i);
    const bool opens_itself =
        track->children != NULL && (tacho_track_is_heading(track) || found->len <= FEW_MATCHES);
    for (TachoTrack *group = opens_itself ? track : track->parent; group != NULL; group = group->parent)
      open_for_filter(group);
  }

  timeline->scroll = 0;
  tacho_timeline_arrange(timeline);
  if (*folded == '\0')
    tacho_timeline_reveal_track(timeline, timeline->focus);
}

void
tacho_timeline_open_matches(TachoTimeline *timeline)
{
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  for (guint i = 0; i < tracks->len; i++)
    if (!((TachoTrack *)tracks->pdata[i])->is_filtered_out)
      open_for_filter(tracks->pdata[i]);
  tacho_timeline_arrange(timeline);
}
