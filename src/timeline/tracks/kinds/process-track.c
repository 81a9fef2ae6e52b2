/* The summary of a process: how many of its threads ran. */
#include "analysis/explain/sentences.h"
#include "analysis/table/labels.h"
#include "analysis/task-names.h"
#include "base/format.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/gap-marks.h"
#include "timeline/tracks/kinds/slices-track.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"
#include "timeline/tracks/value-axis.h"
#include "timeline/tracks/zoom-levels.h"

#include <glib/gi18n.h>

enum {
  CAP_HEIGHT = 2
};

/* The mean number that ran in the bucket that holds `time`. */
static double
read_load(const TachoTimeline *timeline, const TachoTrack *track, int64_t time)
{
  const TachoProcessLoad *load = tacho_trace_process_load(timeline->trace, track->id);
  const int64_t width = tacho_viewport_bucket_width(&timeline->view);
  const int64_t start = tacho_viewport_bucket_start(&timeline->view, width, time);
  const int64_t before = tacho_process_load_sum(load, tacho_rows_count_before(&load->rows, start, 0), start);
  const int64_t after =
      tacho_process_load_sum(load, tacho_rows_count_before(&load->rows, start + width, 0), start + width);
  return (double)(after - before) / (double)width;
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

typedef struct {
  TachoExtent at;
  double running;
} Step;

static GArray *
list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets)
{
  const TachoProcessLoad *load = tacho_trace_process_load(trace, track->id);
  const TachoRows *rows = &load->rows;
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
  TachoSpan span = { .end = tacho_buckets_align(trace, buckets, buckets->span.start) };
  uint32_t passed = tacho_rows_count_before(rows, span.end, 0);
  for (int64_t before = tacho_process_load_sum(load, passed, span.end), after; span.end < buckets->span.end;
       before = after) {
    /* Buckets in which nothing changes are taken in one step. */
    const int64_t steady_until =
        passed < rows->count ? tacho_buckets_align(trace, buckets, rows->ts[passed]) : trace->end;
    span = (TachoSpan){ span.end, MAX(span.end + buckets->width, steady_until) };
    passed = tacho_rows_count_before(rows, span.end, passed);
    after = tacho_process_load_sum(load, passed, span.end);
    if (after > before)
      g_array_append_vals(steps,
                          &(Step){ { span }, (double)(after - before) / (double)(span.end - span.start) }, 1);
  }
  return steps;
}

static void
paint_load(const TachoTimeline *timeline, const TachoTrack *track, TachoColor color, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  const uint32_t cpus = tacho_trace_highest_process_load(timeline->trace);
  const TachoValueAxis axis = tacho_value_axis(timeline, canvas->height, canvas->scale);
  tacho_value_axis_paint_line(axis, theme, canvas);
  tacho_gap_marks_paint(&timeline->view, &timeline->unscheduled, theme, canvas);
  g_autoptr(GArray) steps = tacho_levels_lay_out(timeline->trace, track, list, &timeline->view);
  for (guint i = 0; i < steps->len; i++) {
    const Step *step = &g_array_index(steps, Step, i);
    const int top = tacho_value_axis_y(axis, step->running / cpus);
    tacho_canvas_fill(canvas, step->at.left, top, step->at.right, canvas->height, color);
    /* A short burst may pass the scale. */
    if (step->running > cpus)
      tacho_canvas_fill(canvas, step->at.left, top, step->at.right,
                        top + tacho_to_device(CAP_HEIGHT, canvas->scale), theme->text);
  }
  /* Translators: the top of a scale of how many CPUs a process keeps busy. */
  g_autofree char *label = g_strdup_printf(ngettext("%u CPU", "%u CPUs", cpus), cpus);
  tacho_value_axis_paint_label(axis, label, theme, track->is_collapsed ? theme->background : theme->heading,
                               canvas);
}

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoColor color = tacho_theme_thread_group_color(timeline->style.theme, timeline->trace, track->id);
  if (timeline->trace->has_sched)
    paint_load(timeline, track, color, canvas);
  else
    paint_slices(timeline, track, color, canvas);
}

static bool
holds(const TachoTrack *track, TachoPlace place)
{
  return place.kind == TACHO_PLACE_PROCESS && place.id == track->id;
}

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  const uint32_t processes = trace->processes->len;
  const bool is_process = track->id < processes;
  char *name = is_process ? tacho_process_dup_program(trace, track->id)
                          : tacho_thread_dup_whole_name(trace, track->id - processes);
  if (name != NULL)
    return name;
  return g_strdup(is_process ? _("Unnamed process") : _("Unnamed thread"));
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  const uint32_t processes = trace->processes->len;
  g_autofree char *id =
      track->id < processes
          ? g_strdup_printf(_("Process %d"), tacho_trace_process(trace, track->id)->pid)
          : g_strdup_printf(_("Thread %lld"),
                            (long long)tacho_trace_thread(trace, track->id - processes)->tid);
  if (!trace->has_sched)
    return g_steal_pointer(&id);
  /* Translators: a process's id, and its CPU time. */
  return g_strdup_printf(_("%s · ran %s"), id, tacho_format_rough_duration(track->cpu_time).text);
}

/* As it was recorded, with its path; or NULL. */
static char *
dup_recorded_name(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoStringId name =
      track->id < trace->processes->len ? tacho_trace_process(trace, track->id)->name : TACHO_NO_STRING;
  return name != TACHO_NO_STRING ? tacho_name_dup_label(trace, name, NULL) : NULL;
}

static char *
dup_description(const TachoTrace *trace, const TachoTrack *track)
{
  g_autofree char *title = dup_title(trace, track);
  g_autofree char *path = dup_recorded_name(trace, track);
  g_autofree char *subtitle = dup_subtitle(trace, track);
  return path != NULL && strcmp(path, title) != 0 ? g_strjoin("\n", title, path, subtitle, NULL)
                                                  : g_strjoin("\n", title, subtitle, NULL);
}

static bool
matches(const TachoTrace *trace, const TachoTrack *track, const char *folded_text)
{
  if (track->id >= trace->processes->len)
    return false;
  g_autofree char *pid = g_strdup_printf("%d", tacho_trace_process(trace, track->id)->pid);
  g_autofree char *path = dup_recorded_name(trace, track);
  g_autofree char *folded = tacho_fold(path != NULL ? path : "");
  return strcmp(pid, folded_text) == 0 || strstr(folded, folded_text) != NULL;
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_trace_process_load(trace, track->id) != NULL;
}

static void
build(const TachoTrace *trace, const GArray *ids, GCancellable *cancellable)
{
  tacho_trace_build_process_loads(trace, ids);
}

static uint64_t
count_rows(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_trace_process_load(trace, track->id)->rows.count;
}

static char *
dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  char *gap = tacho_gap_marks_dup_tooltip(&timeline->unscheduled, hover->time);
  if (gap != NULL || !timeline->trace->has_sched)
    return gap;
  const double running = read_load(timeline, hover->track, hover->time);
  return running > 0 ? g_strdup_printf(_("%s of one CPU"), tacho_format_percent(100 * running).text) : NULL;
}

const TachoTrackClass tacho_process_track_class = {
  .name = "process",
  .role = TACHO_ROLE_SUMMARY,
  .has_values = true,
  .compare = tacho_track_tree_compare_busyness,
  .holds = holds,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .dup_description = dup_description,
  .matches = matches,
  .is_ready = is_ready,
  .count_rows_to_build = tacho_track_count_all_switches,
  .build = build,
  .count_rows = count_rows,
  .list = list,
  .paint = paint,
  .dup_tooltip = dup_tooltip,
};
