#include "import/build/unfinished.h"

#include "base/parallel.h"

static void
cut_at(TachoLane *lane, uint32_t row, int64_t time)
{
  lane->duration[row] = TACHO_UNFINISHED_AFTER(MAX(time - lane->rows.ts[row], 0));
}

/* The rows of a lane from `first` on have become those of the lane above from `first_above` on. */
typedef struct {
  uint32_t lane;
  uint32_t first;
  uint32_t first_above;
} Lift;

/* What began in the lane's last slice from `time` on moves up, beside it. */
static bool
lift_children(TachoSliceTrack *track, uint32_t depth, int64_t time, GArray *lifts)
{
  if (depth + 1 >= track->lanes->len)
    return true;
  const TachoLane *top = tacho_slice_track_lane(track, depth);
  const TachoLane *children = tacho_slice_track_lane(track, depth + 1);
  uint32_t first = tacho_rows_count_before(&children->rows, time, 0);
  /* All of the first lane's have the same parent, and take its parent. */
  int64_t shift = depth > 0 ? (int64_t)top->parent[top->rows.count - 1] - (top->rows.count - 1) : 0;
  for (; depth + 1 < track->lanes->len; depth++) {
    TachoLane *to = tacho_slice_track_lane(track, depth), *from = tacho_slice_track_lane(track, depth + 1);
    const TachoLane *below = tacho_slice_track_lane_below(track, depth + 1);
    const Lift lift = { .lane = depth + 1, .first = first, .first_above = to->rows.count };
    if (first == from->rows.count)
      break;
    if (!tacho_lane_copy_rows(to, from, first, shift))
      return false;
    from->rows.count = first;
    g_array_append_val(lifts, lift);
    shift = (int64_t)lift.first_above - lift.first;
    first = below != NULL ? tacho_lane_find_first_child(below, lift.first) : 0;
  }
  return true;
}

static void
follow_lifts(TachoSliceRef *slice, const GPtrArray *lifts_by_track)
{
  const GArray *lifts = g_ptr_array_index(lifts_by_track, slice->track);
  for (guint i = 0; lifts != NULL && i < lifts->len; i++) {
    const Lift *lift = &g_array_index(lifts, Lift, i);
    if (slice->lane == lift->lane && slice->row >= lift->first) {
      slice->lane--;
      slice->row += lift->first_above - lift->first;
    }
  }
}

/* A slice that is open at a loss and never ends has most likely lost its end there. */
static bool
cut_at_losses(const TachoTrace *trace, TachoSliceTrack *track, GPtrArray *lifts_by_track)
{
  g_autoptr(GArray) lifts = g_array_new(FALSE, FALSE, sizeof(Lift));
  bool ok = true;
  for (uint32_t depth = track->lanes->len; depth-- > 0 && ok;) {
    TachoLane *lane = tacho_slice_track_lane(track, depth);
    const uint32_t last = lane->rows.count - 1;
    if (lane->rows.count == 0 || lane->duration[last] != TACHO_UNFINISHED)
      continue;
    const int64_t loss = tacho_slice_track_find_loss(trace, track, lane->rows.ts[last], trace->end);
    if (loss == INT64_MAX)
      continue;
    cut_at(lane, last, loss);
    /* A child that began with the last packet before the loss is still its own. */
    ok = lift_children(track, depth, loss + 1, lifts);
  }
  if (lifts->len > 0)
    lifts_by_track->pdata[track->id] = g_steal_pointer(&lifts);
  while (track->lanes->len > 0 && tacho_slice_track_lane(track, track->lanes->len - 1)->rows.count == 0)
    tacho_slice_track_remove_lane(track);
  return ok;
}

static int64_t
end_of_kernel_data(const TachoTrace *trace)
{
  int64_t end = trace->start;
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++)
    end = MAX(end, tacho_trace_cpu(trace, cpu)->sched.data_end);
  return end;
}

typedef struct {
  const TachoTrace *trace;
  int64_t kernel_end;
  GPtrArray *lifts; /* by track: a GArray of Lift, or NULL */
  atomic_bool out_of_memory;
} Cutting;

static void
cut_track(uint32_t id, void *data)
{
  Cutting *cutting = data;
  const TachoTrace *trace = cutting->trace;
  TachoSliceTrack *track = g_ptr_array_index(trace->slice_tracks, id);
  if (tacho_slice_track_nests(track) && !cut_at_losses(trace, track, cutting->lifts))
    atomic_store(&cutting->out_of_memory, true);
  for (guint number = 0;
       track->is_from_kernel && cutting->kernel_end < trace->end && number < track->lanes->len; number++) {
    TachoLane *lane = tacho_slice_track_lane(track, number);
    if (lane->rows.count > 0 && lane->duration[lane->rows.count - 1] == TACHO_UNFINISHED)
      cut_at(lane, lane->rows.count - 1, cutting->kernel_end);
  }
}

static void
free_lifts(gpointer lifts)
{
  if (lifts != NULL)
    g_array_unref(lifts);
}

bool
tacho_unfinished_slices_cut(TachoTrace *trace)
{
  g_autoptr(GPtrArray) lifts = g_ptr_array_new_with_free_func(free_lifts);
  g_ptr_array_set_size(lifts, (gint)trace->slice_tracks->len);
  Cutting cutting = { trace, end_of_kernel_data(trace), lifts };
  tacho_parallel_for(trace->slice_tracks->len, cut_track, &cutting);
  for (guint i = 0; i < trace->flows->len; i++) {
    follow_lifts(&g_array_index(trace->flows, TachoFlow, i).from, lifts);
    follow_lifts(&g_array_index(trace->flows, TachoFlow, i).to, lifts);
  }
  return !atomic_load(&cutting.out_of_memory);
}
