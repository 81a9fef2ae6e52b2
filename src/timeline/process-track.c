#include "timeline/process-track.h"

#include "timeline/bars.h"
#include "timeline/lane-track.h"

enum {
  LOWEST_BAR = 2,
  MARGIN = 3,
};

static double
mean_running(const TachoFamilyLoad *load, uint32_t passed_before, uint32_t passed, TachoSpan span)
{
  return (double)(tacho_family_load_sum(load, passed, span.end) -
                  tacho_family_load_sum(load, passed_before, span.start)) /
         (double)(span.end - span.start);
}

double
tacho_process_track_read(const TachoTimeline *timeline, const TachoTrack *track, int64_t time)
{
  const TachoFamilyLoad *load = tacho_trace_family_load(timeline->trace, track->id);
  const int64_t width = tacho_viewport_bucket_width(&timeline->view);
  const int64_t start = tacho_viewport_bucket_start(&timeline->view, width, time);
  return mean_running(load, tacho_rows_count_before(&load->rows, start, 0),
                      tacho_rows_count_before(&load->rows, start + width, 0),
                      (TachoSpan){ start, start + width });
}

/* Without scheduling, it shows when the process has any slices. */
static void
paint_slices(const TachoTimeline *timeline, const TachoTrack *track, TachoColor color, TachoCanvas *canvas)
{
  for (guint i = 0; track->children != NULL && i < track->children->len; i++) {
    const TachoSliceTrack *slices = tacho_track_child(track, i)->slices;
    if (slices == NULL || slices->lanes->len == 0)
      continue;
    const TachoLane *lane = tacho_slice_track_lane(slices, 0);
    g_autoptr(GArray) runs = tacho_lane_lay_out(&timeline->view, lane);
    for (guint number = 0; number < runs->len; number++) {
      const TachoLaneRun run = g_array_index(runs, TachoLaneRun, number);
      TachoBar bar;
      tacho_bar_span(&bar, &timeline->view, lane->rows.ts[run.first],
                     tacho_lane_end(lane, run.end - 1, timeline->trace->end));
      tacho_canvas_fill(canvas, bar.left, canvas->height * 2 / 5, bar.right, canvas->height * 3 / 5, color);
    }
  }
}

void
tacho_process_track_paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoFamilyLoad *load = tacho_trace_family_load(timeline->trace, track->id);
  const TachoRows *rows = &load->rows;
  const TachoColor color = tacho_theme_family_color(timeline->style.theme, timeline->trace, track->id);
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t width = tacho_viewport_bucket_width(view);
  const int lowest = LOWEST_BAR * canvas->scale, room = canvas->height - MARGIN * canvas->scale - lowest;

  if (!timeline->trace->has_sched)
    paint_slices(timeline, track, color, canvas);

  TachoSpan span = { .end = tacho_viewport_bucket_start(view, width, visible.start) };
  for (uint32_t passed = tacho_rows_count_before(rows, span.end, 0); span.end < visible.end;) {
    /* Buckets in which nothing changes are taken in one step. */
    const int64_t steady_until =
        passed < rows->count ? tacho_viewport_bucket_start(view, width, rows->ts[passed]) : visible.end;
    const uint32_t passed_before = passed;
    span = (TachoSpan){ span.end, MAX(span.end + width, steady_until) };
    passed = tacho_rows_count_before(rows, span.end, passed);
    const double running = mean_running(load, passed_before, passed, span);
    if (running <= 0)
      continue;
    TachoBar bar;
    tacho_bar_span(&bar, view, span.start, span.end);
    const int height = lowest + (int)lround(room * running / MAX(load->most_running, 1));
    tacho_canvas_fill(canvas, bar.left, canvas->height - height, bar.right, canvas->height, color);
  }
}
