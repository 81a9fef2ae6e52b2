/* A tick for each moment of a kind: the migrations to a CPU, its kernel events or samples, or the lines of
 * the log. */
#include "analysis/sched/sched-slice.h"
#include "analysis/table/labels.h"
#include "base/format.h"
#include "timeline/timeline.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"
#include "trace/derived/migrations.h"

#include <glib/gi18n.h>

/* A track's id is a CPU's number plus one of these. */
enum {
  OF_MIGRATIONS = 0,
  OF_EVENTS = TACHO_MAX_CPUS,
  OF_LOG = 2 * TACHO_MAX_CPUS,
  OF_SAMPLES = 3 * TACHO_MAX_CPUS, /* and plus PARTS times their group's number */
  PARTS = TACHO_MAX_CPUS + 1,
};

enum {
  REACH = 3 /* pixels, of the pointer */
};

static const TachoPerfGroup *
group_of(const TachoTrace *trace, const TachoTrack *track)
{
  return g_ptr_array_index(trace->perf_groups, (track->id - OF_SAMPLES) / PARTS);
}

static const TachoPerfSamples *
samples_of(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_perf_group_part(group_of(trace, track), (track->id - OF_SAMPLES) % PARTS);
}

static const TachoRows *
rows_of(const TachoTrace *trace, const TachoTrack *track)
{
  if (track->id >= OF_SAMPLES)
    return &samples_of(trace, track)->rows;
  if (track->id == OF_LOG)
    return &trace->log.rows;
  const TachoCpu *cpu = tacho_trace_cpu(trace, track->id % TACHO_MAX_CPUS);
  return track->id >= OF_EVENTS ? &cpu->events.rows : &cpu->migrations;
}

static void
add_samples(TachoTrackTree *tree, TachoTrack *parent, const TachoTrace *trace)
{
  for (uint32_t number = 0; number < trace->perf_groups->len; number++) {
    const TachoPerfGroup *group = g_ptr_array_index(trace->perf_groups, number);
    for (uint32_t part = 0; part < tacho_perf_group_count_parts(group); part++) {
      const TachoPerfSamples *samples = tacho_perf_group_part(group, part);
      if (samples != NULL && samples->rows.count > 0)
        tacho_track_tree_add(tree, parent, &tacho_ticks_track_class, OF_SAMPLES + number * PARTS + part);
    }
  }
}

/* Events and samples get ticks only where no scheduling shows that the kernel was recorded. */
static void
add_tracks(TachoTrackTree *tree, const TachoTrace *trace)
{
  TachoTrack *system = tacho_track_tree_get_topic(tree, TACHO_TOPIC_PROGRAM);
  for (uint32_t number = 0; number < trace->cpus->len; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    if (cpu->sched.switches.rows.count > 0 && trace->cpus->len > 1 && trace->has_wakeups)
      tacho_track_tree_add(tree, tacho_track_tree_get_topic(tree, TACHO_TOPIC_SCHEDULER),
                           &tacho_ticks_track_class, OF_MIGRATIONS + number);
    if (!trace->has_sched && !trace->has_frequency && cpu->events.rows.count > 0)
      tacho_track_tree_add(tree, system, &tacho_ticks_track_class, OF_EVENTS + number);
  }
  if (!trace->has_sched && !trace->has_frequency)
    add_samples(tree, system, trace);
  if (tacho_trace_has_log(trace))
    tacho_track_tree_add(tree, system, &tacho_ticks_track_class, OF_LOG);
}

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  if (track->id >= OF_SAMPLES)
    return samples_of(trace, track)->cpu != TACHO_NO_CPU
               ? g_strdup_printf(_("Samples on CPU %u"), samples_of(trace, track)->cpu)
               : g_strdup(_("Samples"));
  if (track->id == OF_LOG)
    return g_strdup(_("Log"));
  return g_strdup_printf(track->id >= OF_EVENTS ? _("Events on CPU %u") : _("Migrations to CPU %u"),
                         track->id % TACHO_MAX_CPUS);
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  return track->id >= OF_SAMPLES && group_of(trace, track)->counters->len > 0
             ? tacho_name_dup_label(trace, tacho_perf_group_event(group_of(trace, track), 0)->name, "")
             : NULL;
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return track->id >= OF_EVENTS || atomic_load(&tacho_trace_cpu(trace, track->id)->has_migrations);
}

static void
build(const TachoTrace *trace, const GArray *ids, GCancellable *cancellable)
{
  for (guint i = 0; i < ids->len && !g_cancellable_is_cancelled(cancellable); i++)
    tacho_cpu_ensure_migrations(trace, g_array_index(ids, uint32_t, i));
}

/* The more there are in a bucket, the higher its tick. */
static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  enum {
    LEVELS = 8
  };
  const TachoViewport *view = &timeline->view;
  const TachoRows *rows = rows_of(timeline->trace, track);
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t width = tacho_viewport_bucket_width(view);
  for (uint32_t
           row = tacho_rows_count_before(
               rows, tacho_viewport_bucket_start(view, width, MAX(visible.start, view->bounds.start)), 0),
           end;
       row < rows->count && rows->ts[row] <= visible.end; row = end) {
    end = tacho_rows_count_before(rows, tacho_viewport_bucket_start(view, width, rows->ts[row]) + width,
                                  row + 1);
    const int level = MIN((int)g_bit_storage(end - row) + 2, LEVELS),
              x = tacho_viewport_column(view, rows->ts[row]);
    tacho_canvas_fill(canvas, x, canvas->height * (LEVELS - level) / LEVELS, x + canvas->hairline,
                      canvas->height, timeline->style.theme->accent);
  }
}

static void
hit_test(const TachoTimeline *timeline, TachoHover *hover, double y)
{
  const TachoRows *rows = rows_of(timeline->trace, hover->track);
  const int64_t reach = (int64_t)(REACH * timeline->view.duration / timeline->view.width);
  const uint32_t row = tacho_rows_count_before(rows, hover->time - reach, 0);
  hover->row = row < rows->count && rows->ts[row] <= hover->time + reach ? row : TACHO_NO_ROW;
}

static char *
dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  const TachoTrace *trace = timeline->trace;
  const uint32_t id = hover->track->id;
  if (hover->row == TACHO_NO_ROW)
    return NULL;
  const int64_t ts = rows_of(trace, hover->track)->ts[hover->row];
  g_autofree char *thread = NULL;
  const char *text;
  if (id >= OF_SAMPLES) {
    const TachoThreadId sampled = samples_of(trace, hover->track)->thread[hover->row];
    thread = sampled != TACHO_NO_THREAD ? tacho_thread_dup_label(trace, sampled) : NULL;
    text = thread != NULL ? thread : _("Unknown");
  } else if (id == OF_LOG) {
    text = tacho_string_pool_get(trace->strings, trace->log.message[hover->row]);
  } else if (id >= OF_EVENTS) {
    const uint16_t layout = tacho_trace_cpu(trace, id - OF_EVENTS)->events.layout[hover->row];
    text = ((const TachoEventLayout *)g_ptr_array_index(trace->event_layouts, layout))->name;
  } else {
    const TachoSwitches *switches = &tacho_trace_cpu(trace, id)->sched.switches;
    text = tacho_string_pool_get(
        trace->strings,
        tacho_trace_thread(trace, switches->thread[tacho_rows_find(&switches->rows, ts)])->name);
  }
  g_autofree char *printable = tacho_printable(text);
  return g_strjoin("\n", printable, tacho_format_instant(ts - trace->start).text, NULL);
}

const TachoTrackClass tacho_ticks_track_class = {
  .name = "ticks",
  .add_tracks = add_tracks,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .is_ready = is_ready,
  .count_rows_to_build = tacho_track_count_all_switches,
  .build = build,
  .paint = paint,
  .hit_test = hit_test,
  .dup_tooltip = dup_tooltip,
};
