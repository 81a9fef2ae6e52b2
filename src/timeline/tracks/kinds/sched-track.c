#include "timeline/tracks/kinds/sched-track.h"

#include "analysis/sched/sched-slice.h"
#include "timeline/hover.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/gap-marks.h"
#include "timeline/tracks/kinds/heat-levels.h"
#include "timeline/tracks/kinds/heat-rows.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
  SLICE_MARGIN = 2
};

/* Of the full height, for a bucket that is all but idle. */
#define LOWEST_BAR 0.35F

GArray *
tacho_sched_track_list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets)
{
  const TachoSched *sched = &track->cpu->sched;
  const int64_t width = buckets->width;
  GArray *bars = g_array_new(FALSE, FALSE, sizeof(TachoSliceBar));
  uint32_t last_whole = TACHO_NO_ROW;

  TachoSchedCursor from = tacho_sched_advance(sched, &(TachoSchedCursor){ 0 },
                                              tacho_buckets_align(trace, buckets, buckets->span.start));
  for (TachoSchedCursor to; from.time < buckets->span.end; from = to) {
    /* Buckets in which nothing changes are taken in one step. */
    const int64_t steady_until = tacho_buckets_align(trace, buckets, tacho_sched_next_change(sched, &from));
    to = tacho_sched_advance(sched, &from, MAX(from.time + width, steady_until));
    const int64_t busy = to.busy - from.busy;
    const uint32_t row = busy > 0 ? tacho_sched_longest(sched, &from, &to) : TACHO_NO_ROW;
    if (row == TACHO_NO_ROW)
      continue;

    const TachoSpan span = { sched->switches.rows.ts[row], tacho_sched_slice_end(sched, row) };
    const bool is_wide = span.end - span.start >= 2 * width || width == 1;
    if (is_wide && row != last_whole) {
      const TachoSliceBar slice = { { span }, sched->switches.thread[row], row, false, 1 };
      g_array_append_val(bars, slice);
      last_whole = row;
    }
    if (!is_wide || busy != MIN(span.end, to.time) - MAX(span.start, from.time)) {
      const TachoSliceBar bucket = { { { from.time, to.time } },
                                     sched->switches.thread[row],
                                     row,
                                     true,
                                     (float)busy / (float)(to.time - from.time) };
      g_array_append_val(bars, bucket);
    }
  }
  return bars;
}

static TachoColor
color_of(const TachoTimeline *timeline, TachoThreadId hovered, TachoThreadId thread)
{
  const TachoTrace *trace = timeline->trace;
  const TachoTheme *theme = timeline->style.theme;
  const TachoSearch *search = timeline->search;
  const TachoColor own = tacho_theme_thread_color(theme, trace, thread);
  if (hovered == TACHO_NO_THREAD)
    return search == NULL || search->threads == NULL || search->threads[thread] ? own : theme->muted;
  if (thread == hovered)
    return own;
  const TachoProcess *process = tacho_trace_process_of(trace, thread);
  return process != NULL && process == tacho_trace_process_of(trace, hovered)
             ? tacho_color_mix(theme->muted, own, 0.45)
             : theme->muted;
}

static bool
is_recolored(const TachoTimeline *timeline, const TachoTrack *track, TachoThreadId was_hovered)
{
  const TachoThreadId hovered = tacho_timeline_hovered_thread(timeline);
  g_autoptr(GArray) bars =
      tacho_levels_lay_out(timeline->trace, track, tacho_sched_track_list, &timeline->view);
  for (guint i = 0; i < bars->len; i++) {
    const TachoThreadId thread = g_array_index(bars, TachoSliceBar, i).thread;
    if (color_of(timeline, hovered, thread) != color_of(timeline, was_hovered, thread))
      return true;
  }
  return false;
}

/* The thread first, since it is what tells neighbours apart when the end is cut off. */
static void
paint_label(const TachoTimeline *timeline, TachoThreadId thread, TachoBox box, TachoColor color,
            TachoCanvas *canvas)
{
  const int line = timeline->style.line_height;
  g_autofree char *first = tacho_thread_dup_label(timeline->trace, thread);
  g_autofree char *second = tacho_process_dup_label(timeline->trace, thread);
  if (second == NULL || strcmp(first, second) == 0) {
    tacho_canvas_text(canvas, box, first, color, TACHO_TEXT_START);
  } else if (box.height < 2 * (line + SLICE_MARGIN)) {
    g_autofree char *both = g_strjoin(" · ", first, second, NULL);
    tacho_canvas_text(canvas, box, both, color, TACHO_TEXT_START);
  } else {
    tacho_canvas_text(canvas, (TachoBox){ box.x, box.height / 2 - line, box.width, line }, first, color,
                      TACHO_TEXT_START);
    tacho_canvas_text(canvas, (TachoBox){ box.x, box.height / 2, box.width, line }, second, color,
                      TACHO_TEXT_START);
  }
}

static void
paint_slice(const TachoTimeline *timeline, const TachoSliceBar *bar, TachoThreadId thread, TachoColor color,
            TachoCanvas *canvas)
{
  const int top = tacho_to_device(SLICE_MARGIN, canvas->scale);
  const TachoBar slice = { bar->at.left, top, bar->at.right, canvas->height - top };
  TachoBox box;
  tacho_bar_paint(slice, color, timeline->style.theme, canvas);
  if (tacho_bar_get_label_box(slice, timeline, &box))
    paint_label(timeline, thread, (TachoBox){ box.x, 0, box.width, canvas->area.height },
                tacho_color_for_text_on(color), canvas);
}

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoSched *sched = &track->cpu->sched;
  const TachoThreadId hovered = tacho_timeline_hovered_thread(timeline);
  g_autoptr(GArray) bars =
      tacho_levels_lay_out(timeline->trace, track, tacho_sched_track_list, &timeline->view);
  const int bottom = canvas->height - tacho_to_device(SLICE_MARGIN, canvas->scale);
  const float full_height = (float)(bottom - tacho_to_device(SLICE_MARGIN, canvas->scale));

  tacho_gap_marks_paint(&timeline->view, &track->cpu->offline, timeline->style.theme, canvas);
  /* Gaps cover the slices that span them, but not the buckets, which hold only time that was charged. */
  for (guint i = 0; i < bars->len; i++) {
    const TachoSliceBar *bar = &g_array_index(bars, TachoSliceBar, i);
    const TachoThreadId thread = bar->thread;
    if (!bar->is_bucket)
      paint_slice(timeline, bar, thread, color_of(timeline, hovered, thread), canvas);
  }
  tacho_gap_marks_paint(&timeline->view, &sched->gaps, timeline->style.theme, canvas);
  for (guint i = 0; i < bars->len; i++) {
    const TachoSliceBar *bar = &g_array_index(bars, TachoSliceBar, i);
    const int height = (int)(full_height * (LOWEST_BAR + (1 - LOWEST_BAR) * bar->busy_share));
    if (bar->is_bucket)
      tacho_canvas_fill(canvas, bar->at.left, bottom - height, bar->at.right, bottom,
                        color_of(timeline, hovered, bar->thread));
  }
}

static void
add_tracks(TachoTrackTree *tree, const TachoTrace *trace)
{
  if (trace->has_sched)
    tacho_track_tree_add_cpus(tree, &tacho_sched_track_class, _("Scheduling"));
}

static bool
holds(const TachoTrack *track, TachoPlace place)
{
  return (place.kind == TACHO_PLACE_CPU_SLICE || place.kind == TACHO_PLACE_CPU) && place.id == track->id;
}

static char *
dup_description(const TachoTrace *trace, const TachoTrack *track)
{
  return g_strdup_printf(_("Scheduling of CPU %u"), track->id);
}

static int
least_height(const TachoTrack *track, int line_height)
{
  return line_height + 11;
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return atomic_load(&track->cpu->sched_indexed);
}

static uint64_t
count_rows(const TachoTrace *trace, const TachoTrack *track)
{
  return track->cpu->sched.switches.rows.count;
}

static TachoPlace
place_of(const TachoTrack *track, uint32_t row)
{
  if (row == TACHO_NO_ROW)
    return TACHO_NOWHERE;
  return (TachoPlace){ .kind = TACHO_PLACE_CPU_SLICE, .id = track->id, .row = row };
}

/* The slice at that very time if it is wide enough to point at. Otherwise the one that gives the bucket
 * its colour, so that a slice far narrower than a pixel can be reached too. */
static uint32_t
find_slice(const TachoViewport *view, const TachoSched *sched, int64_t time)
{
  const int64_t width = tacho_viewport_bucket_width(view);
  const uint32_t exact = tacho_rows_find(&sched->switches.rows, time);
  if (exact != TACHO_NO_ROW && tacho_gaps_find(&sched->gaps, time) == TACHO_NO_ROW &&
      sched->switches.thread[exact] != TACHO_IDLE_THREAD &&
      tacho_sched_slice_end(sched, exact) - sched->switches.rows.ts[exact] >= width)
    return exact;

  /* A bar one pixel wide is hard to hit, so the buckets beside the pointer's count too. */
  const int64_t start = tacho_viewport_bucket_start(view, width, time);
  for (int64_t reach = 0; reach <= (width > 1 ? width * tacho_to_device(2, view->scale) : 0);
       reach += width) {
    const TachoSchedCursor from = tacho_sched_advance(sched, &(TachoSchedCursor){ 0 }, start - reach);
    const TachoSchedCursor to = tacho_sched_advance(sched, &from, start + width + reach);
    if (to.busy > from.busy)
      return tacho_sched_longest(sched, &from, &to);
  }
  return TACHO_NO_ROW;
}

static void
hit_test(const TachoTimeline *timeline, TachoHover *hover, double y)
{
  hover->place = place_of(hover->track, find_slice(&timeline->view, &hover->track->cpu->sched, hover->time));
}

static char *
describe_slice(const TachoTrace *trace, TachoSchedSliceRef ref)
{
  const TachoSchedSlice slice = tacho_sched_slice_read(trace, ref);
  g_autofree char *thread = tacho_thread_dup_label(trace, slice.thread);
  g_autofree char *process = tacho_process_dup_label(trace, slice.thread);
  g_autofree char *duration = tacho_sched_slice_dup_duration(&slice);
  return process != NULL ? g_strjoin("\n", thread, process, duration, NULL)
                         : g_strjoin("\n", thread, duration, NULL);
}

/* In a trace of one command, the idle task stands for everything else. */
static bool
is_idle_at(const TachoTrace *trace, const TachoSched *sched, int64_t time)
{
  TachoRun run = tacho_sched_runs_from(sched, time);
  return !trace->command_only && tacho_sched_next_run(sched, time + 1, &run) &&
         sched->switches.thread[run.row] == TACHO_IDLE_THREAD;
}

static char *
dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  if (hover->place.kind == TACHO_PLACE_CPU_SLICE)
    return describe_slice(timeline->trace,
                          (TachoSchedSliceRef){ .cpu = hover->place.id, .row = hover->place.row });
  const TachoCpu *cpu = hover->track->cpu;
  char *gap = tacho_gap_marks_dup_tooltip(&cpu->sched.gaps, hover->time);
  if (gap == NULL)
    gap = tacho_gap_marks_dup_tooltip(&cpu->offline, hover->time);
  if (gap != NULL || !hover->track->is_heat_row)
    return gap;
  return is_idle_at(timeline->trace, &cpu->sched, hover->time) ? g_strdup(_("Idle")) : NULL;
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

static TachoPlace
step(const TachoTrace *trace, const TachoTrack *track, TachoPlace from, int64_t time, int direction)
{
  if (from.kind == TACHO_PLACE_NONE)
    return place_of(track, find_slice_near(&track->cpu->sched, time, direction));
  return place_of(track, tacho_sched_step(&track->cpu->sched, from.row, direction));
}

const TachoTrackClass tacho_sched_track_class = {
  .name = "sched",
  .is_in_preview = true,
  .is_per_cpu = true,
  .shows_search = true,
  .add_tracks = add_tracks,
  .get_cpu = tacho_cpu_track_get_cpu,
  .holds = holds,
  .dup_title = tacho_cpu_track_dup_title,
  .dup_subtitle = tacho_cpu_track_dup_subtitle,
  .dup_description = dup_description,
  .least_height = least_height,
  .is_ready = is_ready,
  .count_rows = count_rows,
  .list = tacho_sched_track_list,
  .build_heat_levels = tacho_heat_levels_build,
  .paint = paint,
  .paint_heat = tacho_sched_paint_heat,
  .dup_heat_range = tacho_sched_dup_heat_range,
  .is_recolored = is_recolored,
  .hit_test = hit_test,
  .dup_tooltip = dup_tooltip,
  .step = step,
};
