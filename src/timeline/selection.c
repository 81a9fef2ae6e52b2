#include "timeline/selection.h"

#include <math.h>

/* In pixels. */
#define MARK_REACH 4.0
#define NARROWEST_TARGET 3.0
#define TARGET_WIDTH 120.0

void
tacho_timeline_select_slice(TachoTimeline *timeline, TachoSliceRef slice)
{
  timeline->slice = slice;
  timeline->range = (TachoSpan){ 0, 0 };
  if (slice.row != TACHO_NO_ROW)
    timeline->focus = tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, slice.cpu);
}

void
tacho_timeline_select_range(TachoTimeline *timeline, int64_t one_end, int64_t other_end)
{
  timeline->slice = TACHO_NO_SLICE;
  timeline->range = (TachoSpan){ MIN(one_end, other_end), MAX(one_end, other_end) };
}

bool
tacho_timeline_get_selection(const TachoTimeline *timeline, TachoSpan *span)
{
  *span = timeline->range;
  if (timeline->slice.row == TACHO_NO_ROW)
    return span->start < span->end;
  const TachoSched *sched = &tacho_trace_cpu(timeline->trace, timeline->slice.cpu)->sched;
  *span = (TachoSpan){ sched->switches.rows.ts[timeline->slice.row],
                       tacho_sched_slice_end(sched, timeline->slice.row) };
  return true;
}

static int64_t
middle_of_view(const TachoTimeline *timeline)
{
  return tacho_viewport_time(&timeline->view, timeline->view.width / 2.0);
}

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

bool
tacho_timeline_step(TachoTimeline *timeline, int direction)
{
  const bool has_slice = timeline->slice.row != TACHO_NO_ROW;
  const TachoCpu *cpu = has_slice ? tacho_trace_cpu(timeline->trace, timeline->slice.cpu)
                                  : tacho_timeline_track(timeline, timeline->focus)->cpu;
  if (!atomic_load(&cpu->sched_indexed))
    return false;
  const uint32_t row = has_slice ? tacho_sched_step(&cpu->sched, timeline->slice.row, direction)
                                 : find_slice_near(&cpu->sched, middle_of_view(timeline), direction);
  if (row == TACHO_NO_ROW)
    return false;
  tacho_timeline_select_slice(timeline, (TachoSliceRef){ cpu->number, row });
  tacho_timeline_reveal_selection(timeline);
  return true;
}

void
tacho_timeline_reveal_selection(TachoTimeline *timeline)
{
  TachoSpan selection;
  if (timeline->slice.row == TACHO_NO_ROW || !tacho_timeline_get_selection(timeline, &selection))
    return;
  const TachoSpan visible = tacho_viewport_span(&timeline->view);
  if (selection.start >= visible.end || selection.end <= visible.start)
    tacho_viewport_center(&timeline->view, selection.start);
  tacho_timeline_reveal_track(timeline,
                              tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, timeline->slice.cpu));
}

bool
tacho_timeline_zoom_to_selection(TachoTimeline *timeline)
{
  TachoSpan span;
  if (!tacho_timeline_get_selection(timeline, &span))
    return false;
  const bool is_slice = timeline->slice.row != TACHO_NO_ROW;
  const int64_t margin = (span.end - span.start) / (is_slice ? 2 : 20);
  tacho_viewport_show(&timeline->view, (TachoSpan){ span.start - margin, span.end + margin });
  tacho_timeline_reveal_selection(timeline);
  return true;
}

void
tacho_timeline_go_to_slice(TachoTimeline *timeline, TachoSliceRef slice)
{
  TachoViewport *view = &timeline->view;
  TachoSpan span;
  tacho_timeline_select_slice(timeline, slice);
  tacho_timeline_get_selection(timeline, &span);
  const double width = (double)MAX(span.end - span.start, 1) * view->width / view->duration;
  if (width < NARROWEST_TARGET) {
    tacho_viewport_zoom(view, TARGET_WIDTH / width, 0);
    tacho_viewport_center(view, span.start);
  }
  tacho_timeline_reveal_selection(timeline);
}

static bool
looks_the_same(const TachoViewport *view, int64_t a, int64_t b)
{
  return fabs(tacho_viewport_x(view, a) - tacho_viewport_x(view, b)) <= MARK_REACH;
}

void
tacho_timeline_toggle_mark(TachoTimeline *timeline)
{
  TachoSpan span;
  if (!tacho_timeline_get_selection(timeline, &span))
    span.start = span.end =
        timeline->hover.track != TACHO_NO_TRACK ? timeline->hover.time : middle_of_view(timeline);

  for (guint i = 0; i < timeline->marks->len; i++) {
    const TachoSpan mark = g_array_index(timeline->marks, TachoSpan, i);
    if (looks_the_same(&timeline->view, mark.start, span.start) &&
        looks_the_same(&timeline->view, mark.end, span.end)) {
      g_array_remove_index(timeline->marks, i);
      return;
    }
  }
  g_array_append_val(timeline->marks, span);
}
