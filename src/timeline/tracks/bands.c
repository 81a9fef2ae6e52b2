#include "timeline/tracks/bands.h"

#include "analysis/describe/details.h"
#include "analysis/table/labels.h"
#include "timeline/tracks/gap-marks.h"
#include "trace/derived/thread-states.h"

#include <glib/gi18n.h>

/* In pixels: how far from a narrow slice the pointer may be. */
#define REACH 4.0

static uint32_t
count_lanes(const TachoTrack *track)
{
  const TachoSliceTrack *slices = tacho_track_get_slices(track);
  return slices != NULL ? slices->lanes->len : 0;
}

uint32_t
tacho_bands_count_bands(const TachoTrack *track)
{
  const uint32_t lanes = count_lanes(track) - track->empty_lanes;
  return MAX(track->has_states + (track->is_collapsed ? MIN(lanes, 1) : lanes), 1);
}

bool
tacho_bands_can_collapse(const TachoTrack *track)
{
  return count_lanes(track) > 1;
}

int
tacho_bands_least_height(const TachoTrack *track, int line_height)
{
  return MAX((int)tacho_bands_count_bands(track) * (line_height + 3) + TACHO_TRACK_BORDER, line_height + 7);
}

bool
tacho_bands_holds(const TachoTrack *track, TachoPlace place)
{
  return (place.kind == TACHO_PLACE_STATE || place.kind == TACHO_PLACE_THREAD) &&
         tacho_track_get_thread(track) == place.id;
}

uint32_t
tacho_lane_hit_test(const TachoViewport *view, const TachoLane *lane, int64_t time)
{
  const uint32_t before = tacho_rows_find(&lane->rows, time), after = before != TACHO_NO_ROW ? before + 1 : 0;
  const double x = tacho_viewport_x(view, time);
  const double past_before = before != TACHO_NO_ROW
                                 ? x - tacho_viewport_x(view, tacho_lane_end(lane, before, view->bounds.end))
                                 : INFINITY;
  const double short_of_after =
      after < lane->rows.count ? tacho_viewport_x(view, lane->rows.ts[after]) - x : INFINITY;
  if (fmin(past_before, short_of_after) > REACH)
    return TACHO_NO_ROW;
  return past_before <= short_of_after ? before : after;
}

static bool
is_asleep(const TachoStates *states, uint32_t row)
{
  return tacho_doing(states->state[row], states->flags[row]) >= TACHO_DOING_SLEEPING;
}

/* Near the edge of a long sleep, the pointer is after the sliver of activity that is drawn there. */
static uint32_t
find_state(const TachoViewport *view, const TachoStates *states, int64_t time)
{
  const uint32_t row = tacho_rows_find(&states->rows, time);
  if (row == TACHO_NO_ROW || !is_asleep(states, row))
    return row;
  const TachoSpell sleep = tacho_states_spell(states, row);
  const double x = tacho_viewport_x(view, time);
  if (row > 0 && x - tacho_viewport_x(view, states->rows.ts[row - 1]) <= REACH)
    return row - 1;
  const bool is_near_next = row + 1 < states->rows.count &&
                            tacho_viewport_x(view, sleep.end) - x <= REACH / 2 &&
                            tacho_viewport_x(view, tacho_states_spell(states, row + 1).end) - x <= REACH;
  return row + is_near_next;
}

void
tacho_bands_hit_test(const TachoTimeline *timeline, TachoHover *hover, double y)
{
  const TachoTrack *track = hover->track;
  while (hover->band + 1 < tacho_track_count_bands(track) &&
         tacho_track_band_top(track, hover->band + 1) <= y)
    hover->band++;
  if (track->has_states && hover->band == 0) {
    const TachoStates *states = tacho_trace_states(timeline->trace, track->id);
    const uint32_t row = find_state(&timeline->view, states, hover->time);
    if (row != TACHO_NO_ROW)
      hover->place = (TachoPlace){ .kind = TACHO_PLACE_STATE, .id = track->id, .time = states->rows.ts[row] };
    return;
  }
  const uint32_t lane = hover->band - track->has_states;
  if (lane >= count_lanes(track))
    return;
  const uint32_t row =
      tacho_lane_hit_test(&timeline->view, tacho_slice_track_lane(track->slices, lane), hover->time);
  if (row != TACHO_NO_ROW)
    hover->place =
        (TachoPlace){ .kind = TACHO_PLACE_LANE_SLICE, .id = track->slices->id, .row = row, .lane = lane };
}

static char *
describe_state(const TachoTrace *trace, TachoPlace place)
{
  const TachoStates *states = tacho_trace_states(trace, place.id);
  const uint32_t row = tacho_rows_find(&states->rows, place.time);
  g_autofree char *name = states->state[row] == TACHO_STATE_RUNNING
                              ? g_strdup_printf(_("Running on CPU %u"), states->cpu[row])
                              : tacho_state_dup_name(trace, states, row);
  g_autofree char *duration = tacho_state_dup_duration(states, row);
  return g_strjoin("\n", name, duration, NULL);
}

static char *
describe_lane_slice(const TachoTrace *trace, TachoPlace place)
{
  const TachoFrame *frame = tacho_place_frame(trace, place);
  g_autofree char *name = tacho_lane_slice_dup_name(trace, place);
  g_autofree char *duration = tacho_lane_slice_dup_duration(trace, place);
  g_autofree char *causes = frame != NULL ? tacho_frame_dup_causes(frame) : NULL;
  g_autoptr(GString) lines = g_string_new(causes);
  g_string_replace(lines, "; ", "\n", 0);
  return g_strjoin("\n", name, duration, causes != NULL ? lines->str : NULL, NULL);
}

char *
tacho_bands_dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  const TachoTrace *trace = timeline->trace;
  const TachoSliceTrack *slices = hover->track->slices;
  if (hover->place.kind == TACHO_PLACE_STATE)
    return describe_state(trace, hover->place);
  if (hover->track->has_states && hover->band == 0)
    return g_strdup(_("The thread has not been seen yet"));
  if (slices == NULL)
    return NULL;
  /* In the order in which they cover one another. */
  char *loss = tacho_gap_marks_dup_tooltip(&slices->losses, hover->time);
  if (loss != NULL)
    return loss;
  if (hover->place.kind == TACHO_PLACE_LANE_SLICE)
    return describe_lane_slice(trace, hover->place);
  return slices->is_from_kernel ? tacho_gap_marks_dup_tooltip(&trace->lost_events, hover->time) : NULL;
}

static uint32_t
row_near(const TachoRows *rows, int64_t time)
{
  const uint32_t row = tacho_rows_find(rows, time);
  return row == TACHO_NO_ROW && rows->count > 0 ? 0 : row;
}

static uint32_t
row_beside(const TachoRows *rows, uint32_t row, int direction)
{
  const int64_t beside = (int64_t)row + direction;
  return beside >= 0 && beside < rows->count ? (uint32_t)beside : TACHO_NO_ROW;
}

static const TachoRows *
rows_of_band(const TachoTrace *trace, const TachoTrack *track, uint32_t band)
{
  if (track->has_states && band == 0)
    return &tacho_trace_states(trace, track->id)->rows;
  const uint32_t lane = band - track->has_states;
  return lane < count_lanes(track) ? &tacho_slice_track_lane(track->slices, lane)->rows : NULL;
}

static TachoPlace
place_in_band(const TachoTrace *trace, const TachoTrack *track, uint32_t band, uint32_t row)
{
  if (row == TACHO_NO_ROW)
    return TACHO_NOWHERE;
  if (track->has_states && band == 0)
    return (TachoPlace){ .kind = TACHO_PLACE_STATE,
                         .id = track->id,
                         .time = tacho_trace_states(trace, track->id)->rows.ts[row] };
  return (TachoPlace){
    .kind = TACHO_PLACE_LANE_SLICE, .id = track->slices->id, .row = row, .lane = band - track->has_states
  };
}

TachoPlace
tacho_bands_step(const TachoTrace *trace, const TachoTrack *track, TachoPlace from, int64_t time,
                 int direction)
{
  const uint32_t band = from.kind == TACHO_PLACE_LANE_SLICE ? track->has_states + from.lane : 0;
  const TachoRows *rows = rows_of_band(trace, track, band);
  if (rows == NULL)
    return TACHO_NOWHERE;
  if (from.kind == TACHO_PLACE_NONE)
    return place_in_band(trace, track, band, row_near(rows, time));
  if (from.kind == TACHO_PLACE_LANE_SLICE)
    return place_in_band(trace, track, band, row_beside(rows, from.row, direction));
  /* A state is named by its time, so one of no length cannot be selected. */
  const uint32_t own = row_near(rows, from.time);
  if (own == TACHO_NO_ROW)
    return TACHO_NOWHERE;
  return place_in_band(trace, track, band,
                       direction > 0 ? row_beside(rows, own, 1) : tacho_rows_find(rows, rows->ts[own] - 1));
}

TachoPlace
tacho_bands_find_in_band(const TachoTrace *trace, const TachoTrack *track, uint32_t band, int64_t time)
{
  const TachoRows *rows = rows_of_band(trace, track, band);
  if (rows == NULL)
    return TACHO_NOWHERE;
  if (track->has_states && band == 0)
    return place_in_band(trace, track, band, row_near(rows, time));
  const uint32_t row = tacho_lane_first_from(tacho_slice_track_lane(track->slices, band - track->has_states),
                                             time, trace->end);
  return place_in_band(trace, track, band, row < rows->count ? row : row_near(rows, time));
}
