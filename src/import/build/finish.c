#include "import/build/finish.h"

#include "base/format.h"
#include "base/parallel.h"
#include "import/build/builder-private.h"
#include "import/build/cpu-tracks.h"
#include "import/build/joint-groups.h"
#include "import/build/replay.h"
#include "import/build/samples.h"
#include "import/build/saved-range.h"
#include "import/build/slice-layout.h"
#include "import/build/unfinished.h"
#include "import/trackers/flow-tracker.h"
#include "trace/clusters.h"
#include "trace/problems.h"

#include <glib/gi18n.h>

enum {
  /* Fewer are nested in less time than a preview takes to draw. */
  STEPS_WORTH_A_PREVIEW = 1000000,
};

static void
order_cpu(uint32_t number, void *data)
{
  const TachoBuilder *builder = data;
  TachoCpuEvents *events = g_ptr_array_index(builder->cpus, number);
  if (events != NULL)
    tacho_cpu_events_order(events, tacho_coverage_first_kept(&builder->coverage),
                           builder->coverage.data_start);
}

static void
gather_totals(TachoBuilder *builder)
{
  builder->latest_event = 0;
  for (guint number = 0; number < builder->cpus->len; number++) {
    const TachoCpuEvents *events = g_ptr_array_index(builder->cpus, number);
    if (events == NULL)
      continue;
    for (TachoTallyKind kind = 0; kind < TACHO_TALLY_COUNT; kind++)
      builder->tally.of[kind] += events->tally.of[kind];
    builder->out_of_memory |= events->out_of_memory;
    builder->latest_event = MAX(builder->latest_event, events->last_ts);
    builder->first_event =
        MIN(builder->first_event, MAX(events->first_plain_ts, tacho_coverage_first_kept(&builder->coverage)));
  }
  builder->trace->has_wakeups = builder->tally.of[TACHO_TALLY_WAKEUP] > 0;
}

static void
set_bounds(TachoBuilder *builder, int64_t first_replayed)
{
  builder->first_event = MIN(builder->first_event, first_replayed);
  /* The log holds what was written long before the recording, so it counts only where there is nothing else.
   */
  const TachoRows *log = &builder->trace->log.rows;
  if (MIN(builder->first_ts, builder->first_event) == INT64_MAX && log->count > 0) {
    tacho_builder_cover(builder, log->ts[0]);
    tacho_builder_cover(builder, log->ts[log->count - 1]);
  }
  const int64_t start = MIN(builder->first_ts, builder->first_event);
  if (start == INT64_MAX)
    return;
  builder->trace->start = start;
  builder->trace->end = MAX(MAX(builder->last_ts, builder->latest_event), start + 1);
}

/* Tables add up the times of all CPUs, or of all lanes, with those still to come. A wild timestamp must not
 * make those sums overflow. */
static bool
has_summable_times(const TachoTrace *trace, int64_t more_lanes)
{
  int64_t sum;
  if (__builtin_mul_overflow(trace->end - trace->start, more_lanes, &sum))
    return false;
  for (guint id = 0; id < trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    for (guint depth = 0; depth < track->lanes->len; depth++) {
      const TachoLane *lane = tacho_slice_track_lane(track, depth);
      if (lane->rows.count > 0 &&
          __builtin_add_overflow(
              sum, tacho_lane_end(lane, lane->rows.count - 1, trace->end) - lane->rows.ts[0], &sum))
        return false;
    }
  }
  return !__builtin_mul_overflow(trace->end - trace->start, trace->cpus->len, &sum);
}

static void
end_before_wild_times(TachoBuilder *builder)
{
  TachoTrace *trace = builder->trace;
  int64_t terms = trace->cpus->len;
  for (guint id = 0; id < trace->slice_tracks->len; id++)
    terms += tacho_trace_slice_track(trace, id)->lanes->len;
  const int64_t longest = INT64_MAX / MAX(terms, 1);
  /* It is mostly some other source that has used the wrong clock. */
  const bool kernel_fits =
      builder->latest_event > trace->start && builder->latest_event - trace->start <= longest;
  trace->end = kernel_fits ? builder->latest_event : trace->start + longest;
  tacho_trace_add_problem(
      trace, "wild_times", true,
      _("Some timestamps lie years from the rest and must be wrong; the latest are not shown"));
}

/* Other recorders may leave the last event out of a trace that is whole, such as a snapshot. */
static bool
is_unfinished(const TachoBuilder *builder)
{
  const TachoTrace *trace = builder->trace;
  /* A file that is cut off has said so already. */
  if (tacho_trace_has_problem(trace, "cut_off"))
    return false;
  const char *recorder = tacho_trace_string(trace, trace->system.recorder);
  return builder->coverage.ending.is_tracing && recorder != NULL && g_str_has_prefix(recorder, "tacho");
}

static void
report_cut_names(TachoTrace *trace)
{
  const uint32_t count = tacho_string_pool_count_cut(trace->strings);
  if (count > 0)
    tacho_trace_add_problem(trace, "long_names", true,
                            ngettext("%s name is longer than %s bytes, and was cut",
                                     "%s names are longer than %s bytes, and were cut", count),
                            tacho_format_count(count).text, tacho_format_count(TACHO_MAX_STRING_LENGTH).text);
}

static bool
put_in_order(TachoBuilder *builder)
{
  TachoTrace *trace = builder->trace;
  builder->out_of_memory |= builder->tasks->pending.out_of_memory;
  builder->coverage.data_start =
      MAX(builder->coverage.data_start, tacho_coverage_first_kept(&builder->coverage));
  tacho_cpu_events_find_strays(builder->cpus);
  tacho_parallel_for(builder->cpus->len, order_cpu, builder);
  gather_totals(builder);
  if (builder->out_of_memory || !tacho_rows_sort(&builder->tasks->rows) ||
      !tacho_rows_sort(&builder->tasks->pending.rows) || !tacho_samples_order(trace, builder->tasks) ||
      !tacho_rows_sort(&trace->log.rows))
    return false;
  tacho_task_log_refer(builder->tasks, &trace->log.rows, trace->log.thread);
  return true;
}

typedef struct {
  TachoBuilder *builder;
  TachoEventDispatch *dispatch;
  GCancellable *cancellable;
  int64_t first_replayed;
  bool has_delivered;
} Replaying;

/* The replay seldom keeps all processors busy, and does not touch the CPUs' values. */
static void
replay_or_deliver(uint32_t item, void *data)
{
  Replaying *replaying = data;
  if (item == 0)
    replaying->first_replayed = tacho_replay(replaying->builder, replaying->dispatch, replaying->cancellable);
  else
    replaying->has_delivered = tacho_cpu_tracks_deliver(replaying->builder);
}

static bool
replay(TachoBuilder *builder, TachoEventDispatch *dispatch, GCancellable *cancellable)
{
  Replaying replaying = { builder, dispatch, cancellable };
  tacho_parallel_for(2, replay_or_deliver, &replaying);
  set_bounds(builder, replaying.first_replayed);
  return replaying.has_delivered && !builder->out_of_memory && !g_cancellable_is_cancelled(cancellable);
}

static void
settle_end(TachoBuilder *builder, TachoThreadSteps *steps, GCancellable *cancellable)
{
  if (has_summable_times(builder->trace, tacho_thread_steps_get_backlog(steps).most_lanes))
    return;
  /* Only the lanes themselves can tell, then. */
  builder->out_of_memory |= !tacho_thread_steps_nest(steps, cancellable);
  if (!has_summable_times(builder->trace, 0))
    end_before_wild_times(builder);
}

static bool
complete_all_but_slices(TachoBuilder *builder, TachoThreadSteps *steps, uint64_t *lost_ranges,
                        GCancellable *cancellable)
{
  TachoTrace *trace = builder->trace;
  settle_end(builder, steps, cancellable);
  if (builder->out_of_memory || !tacho_counter_tracker_finish(builder->counters) ||
      !tacho_cpu_tracks_complete(builder, lost_ranges))
    return false;
  /* A saved range states its own bounds, gaps and clusters, and which of its slices are unfinished. */
  if (!tacho_saved_range_applies(builder))
    tacho_clusters_assign(trace);
  else if (!tacho_thread_steps_nest(steps, cancellable) || !tacho_saved_range_restore(builder))
    return false;
  tacho_trace_seal(trace);
  return tacho_joint_groups_fill(trace);
}

static void
offer_preview(const TachoBuilder *builder, const TachoThreadSteps *steps)
{
  if (builder->preview == NULL || !builder->trace->has_sched ||
      tacho_thread_steps_get_backlog(steps).steps < STEPS_WORTH_A_PREVIEW)
    return;
  g_autoptr(TachoTrace) preview = tacho_trace_new_preview(builder->trace);
  builder->preview(preview, builder->preview_data);
}

static bool
complete_slices(const TachoBuilder *builder)
{
  TachoTrace *trace = builder->trace;
  if ((!tacho_saved_range_applies(builder) && !tacho_unfinished_slices_cut(trace)) ||
      !tacho_slice_layout_merge(trace))
    return false;
  tacho_trace_add_frame_flows(trace);
  return true;
}

static void
report(const TachoBuilder *builder, uint64_t lost_ranges)
{
  TachoTrace *trace = builder->trace;
  if (is_unfinished(builder))
    tacho_trace_add_problem(trace, "unfinished", true,
                            _("The recording was cut short; the trace holds what was recorded until then"));
  tacho_loss_report(&builder->coverage.loss, lost_ranges, trace);
  tacho_samples_report(trace);
  report_cut_names(trace);
  tacho_tally_report(&builder->tally, trace);
  if (trace->command_only)
    tacho_trace_add_problem(
        trace, "command_only", true,
        _("Only the recorded command is shown; in the blank stretches other programs may have run"));
}

TachoTrace *
tacho_builder_finish(TachoBuilder *builder, GCancellable *cancellable, GError **error)
{
  TachoTrace *trace = builder->trace;
  uint64_t lost_ranges = 0;
  TachoEventDispatch dispatch;
  tacho_event_dispatch_init(&dispatch, trace, builder->counters, builder->tracks);
  bool ok = put_in_order(builder) && replay(builder, &dispatch, cancellable) &&
            complete_all_but_slices(builder, dispatch.steps, &lost_ranges, cancellable);
  if (ok)
    offer_preview(builder, dispatch.steps);

  ok &= tacho_event_dispatch_finish(&dispatch, cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (!ok || !complete_slices(builder)) {
    tacho_set_out_of_memory_error(error);
    return NULL;
  }
  report(builder, lost_ranges);
  return tacho_trace_ref(trace);
}
