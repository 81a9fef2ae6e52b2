#include "timeline/stepping.h"

#include "timeline/selection.h"
#include "trace/states.h"

/* The slice there, else the nearest one in that direction, else the nearest in the other. */
static uint32_t
find_slice_near(const TachoSched *sched, int64_t time, int direction)
{
  const uint32_t there = tacho_rows_find(&sched->switches.rows, time);
  if (there != TACHO_NO_ROW && sched->switches.thread[there] != TACHO_IDLE_THREAD)
    return there;
  const uint32_t onward = tacho_sched_step(sched, there, direction);
  return onward != TACHO_NO_ROW ? onward : tacho_sched_step(sched, there, -direction);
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
  return track->slices != NULL && lane < track->slices->lanes->len
             ? &tacho_slice_track_lane(track->slices, lane)->rows
             : NULL;
}

static bool
select_in_band(TachoTimeline *timeline, const TachoTrack *track, uint32_t band, uint32_t row)
{
  if (row == TACHO_NO_ROW)
    return false;
  if (track->kind == TACHO_TRACK_SCHED)
    timeline->selected = (TachoPlace){ TACHO_PLACE_CPU_SLICE, track->id, row };
  else if (track->has_states && band == 0)
    timeline->selected = (TachoPlace){ TACHO_PLACE_STATE, track->id,
                                       .time = tacho_trace_states(timeline->trace, track->id)->rows.ts[row] };
  else
    timeline->selected =
        (TachoPlace){ TACHO_PLACE_LANE_SLICE, track->slices->id, row, band - track->has_states };
  tacho_timeline_reveal_selection(timeline);
  return true;
}

bool
tacho_timeline_step(TachoTimeline *timeline, int direction)
{
  const TachoTrack *track = timeline->focus;
  const TachoPlace from = timeline->selected;
  const int64_t middle = tacho_viewport_middle(&timeline->view);
  uint32_t band = 0;
  const bool has_start = tacho_timeline_locate_selected(timeline, &band) == track;
  if (!tacho_track_is_ready(timeline->trace, track))
    return false;
  if (track->kind == TACHO_TRACK_SCHED)
    return select_in_band(timeline, track, 0,
                          has_start ? tacho_sched_step(&track->cpu->sched, from.row, direction)
                                    : find_slice_near(&track->cpu->sched, middle, direction));

  band = has_start ? band : 0;
  const TachoRows *rows = rows_of_band(timeline->trace, track, band);
  if (rows == NULL)
    return false;
  if (!has_start)
    return select_in_band(timeline, track, band, row_near(rows, middle));
  if (from.kind == TACHO_PLACE_LANE_SLICE)
    return select_in_band(timeline, track, band, row_beside(rows, from.row, direction));
  /* A state is named by its time, so one of no length cannot be selected. */
  const uint32_t own = row_near(rows, from.time);
  const uint32_t row = own == TACHO_NO_ROW ? own
                       : direction > 0     ? row_beside(rows, own, 1)
                                           : tacho_rows_find(rows, rows->ts[own] - 1);
  return select_in_band(timeline, track, band, row);
}

bool
tacho_timeline_step_band(TachoTimeline *timeline, int direction)
{
  uint32_t band = 0;
  TachoSpan span;
  const TachoTrack *track = tacho_timeline_locate_selected(timeline, &band);
  if (track == NULL || track->cpu != NULL || !tacho_track_is_ready(timeline->trace, track) ||
      (band == 0 && direction < 0))
    return false;
  band += (uint32_t)direction;
  const TachoRows *rows = rows_of_band(timeline->trace, track, band);
  if (rows == NULL)
    return false;
  tacho_timeline_get_selection(timeline, &span);
  if (track->has_states && band == 0)
    return select_in_band(timeline, track, band, row_near(rows, span.start));
  const uint32_t row = tacho_lane_first_from(tacho_slice_track_lane(track->slices, band - track->has_states),
                                             span.start, timeline->trace->end);
  return select_in_band(timeline, track, band, row < rows->count ? row : row_near(rows, span.start));
}
