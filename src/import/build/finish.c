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

/* Tables add up the times of all CPUs, or of all lanes. A wild timestamp must not make those sums overflow.
 */
static bool
has_summable_times(const TachoTrace *trace)
{
  int64_t sum = 0;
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

/* Slices and CPUs are complete by themselves, so their last steps run side by side. */
typedef struct {
  TachoTrace *trace;
  bool is_saved_range;
  bool had_memory;
} Sealing;

static void
seal_part(uint32_t part, void *data)
{
  Sealing *sealing = data;
  TachoTrace *trace = sealing->trace;
  if (part == 0)
    sealing->had_memory =
        (sealing->is_saved_range || tacho_unfinished_slices_cut(trace)) && tacho_slice_layout_merge(trace);
  else
    tacho_trace_seal(trace);
}

static bool
seal(TachoTrace *trace, bool is_saved_range)
{
  Sealing sealing = { trace, is_saved_range };
  tacho_parallel_for(2, seal_part, &sealing);
  return sealing.had_memory;
}

TachoTrace *
tacho_builder_finish(TachoBuilder *builder, GCancellable *cancellable, GError **error)
{
  TachoTrace *trace = builder->trace;
  builder->out_of_memory |= builder->tasks->pending.out_of_memory;
  builder->coverage.data_start =
      MAX(builder->coverage.data_start, tacho_coverage_first_kept(&builder->coverage));
  tacho_cpu_events_find_strays(builder->cpus);
  tacho_parallel_for(builder->cpus->len, order_cpu, builder);
  gather_totals(builder);

  bool enough_memory = !builder->out_of_memory && tacho_rows_sort(&builder->tasks->rows) &&
                       tacho_rows_sort(&builder->tasks->pending.rows) &&
                       tacho_samples_order(trace, builder->tasks) && tacho_rows_sort(&trace->log.rows);
  tacho_task_log_refer(builder->tasks, &trace->log.rows, trace->log.thread);
  if (enough_memory)
    set_bounds(builder, tacho_replay(builder, cancellable));
  enough_memory = enough_memory && !builder->out_of_memory && tacho_counter_tracker_finish(builder->counters);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;

  if (enough_memory && !has_summable_times(trace))
    end_before_wild_times(builder);
  uint64_t lost_ranges;
  const bool is_saved_range = tacho_saved_range_applies(builder);
  if (!enough_memory || !tacho_cpu_tracks_complete(builder, &lost_ranges) ||
      (is_saved_range && !tacho_saved_range_restore(builder)) || !seal(trace, is_saved_range) ||
      !tacho_joint_groups_fill(trace)) {
    tacho_set_out_of_memory_error(error);
    return NULL;
  }
  tacho_trace_add_frame_flows(trace);
  if (!is_saved_range)
    tacho_clusters_assign(trace);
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
  return tacho_trace_ref(trace);
}
