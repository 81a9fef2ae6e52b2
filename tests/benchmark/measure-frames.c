/* measure-frames TRACE: the cost of painting a 1920×1080 timeline over a scripted zoom and pan. */
#include "measuring.h"
#include "timeline/arrangement.h"
#include "timeline/paint/overlay.h"
#include "timeline/selection.h"
#include "timeline/tracks/track-data.h"

#include <stdio.h>

enum {
  PANS_PER_ZOOM = 5,
  PAN_PIXELS = 37,
};

#define ZOOM_STEP 1.25
#define NARROWEST_VIEW_NS 1e5

/* A slice with a flow if there is any, or else one on a CPU, which has the arrow of its wait. */
static void
select_with_arrow(TachoTimeline *timeline, SceneKind kind)
{
  const TachoTrace *trace = timeline->trace;
  if (kind == SCENE_PROCESS && trace->flows->len > 0) {
    const TachoSliceRef from = g_array_index(trace->flows, TachoFlow, trace->flows->len / 2).from;
    const TachoPlace place = { TACHO_PLACE_LANE_SLICE, from.track, .row = from.row, .lane = from.lane };
    tacho_timeline_unhide(timeline, tacho_timeline_track_of(timeline, place));
    tacho_timeline_select(timeline, place);
    tacho_timeline_reveal_selection(timeline);
    tacho_timeline_build_tracks(timeline, NULL);
    return;
  }
  const TachoSched *sched = &tacho_trace_cpu(trace, 0)->sched;
  tacho_timeline_select(timeline,
                        (TachoPlace){ TACHO_PLACE_CPU_SLICE, 0,
                                      .row = tacho_sched_step(sched, sched->switches.rows.count / 2, 1) });
}

/* In milliseconds, by frame. */
static GArray *
zoom_and_pan(TachoTrace *trace, SceneKind kind)
{
  g_auto(Scene) scene = scene_new(trace, kind);
  select_with_arrow(scene.timeline, kind);
  TachoViewport *view = &scene.timeline->view;
  GArray *costs = g_array_new(FALSE, FALSE, sizeof(double));
  do {
    tacho_viewport_zoom(view, ZOOM_STEP, WIDTH / 2.0);
    for (int pan = 0; pan < PANS_PER_ZOOM; pan++) {
      tacho_viewport_pan(view, PAN_PIXELS);
      const gint64 start_us = g_get_monotonic_time();
      g_array_unref(tacho_tile_cache_update(scene.cache, scene.timeline, scene.text_cache));
      g_array_unref(tacho_overlay_lay_out(scene.timeline, scene.text_cache));
      const double ms = ms_since(start_us);
      g_array_append_val(costs, ms);
    }
  } while (view->duration > NARROWEST_VIEW_NS);
  return costs;
}

static double
median_of_runs(const GPtrArray *runs, guint percent)
{
  g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint run = 0; run < runs->len; run++) {
    const double figure = percentile(g_ptr_array_index(runs, run), percent);
    g_array_append_val(figures, figure);
  }
  return percentile(figures, 50);
}

int
main(int argc, char **argv)
{
  g_autoptr(TachoTrace) trace = open_argument(argc, argv);
  for (SceneKind kind = 0; kind < SCENE_COUNT; kind++) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int run = 0; run < RUNS; run++)
      g_ptr_array_add(runs, zoom_and_pan(trace, kind));
    printf("%s: %u frames, median %.2f ms, 95th percentile %.2f ms, worst %.2f ms\n", scene_name(kind),
           ((GArray *)g_ptr_array_index(runs, 0))->len, median_of_runs(runs, 50), median_of_runs(runs, 95),
           median_of_runs(runs, 100));
  }
  return 0;
}
