#include "import/trackers/fence-tracker.h"

typedef struct {
  uint32_t number;
  TachoExtraId extra;
} Fence;

typedef struct {
  TachoSliceTrack *track;
  GQueue waiting; /* Fence */
  bool has_emits; /* which tell better than the inits when work begins */
} Timeline;

struct TachoFenceTracker {
  TachoSliceTracker *slices;
  GHashTable *timelines; /* by context */
  TachoStringId name;
};

static void
free_timeline(gpointer data)
{
  g_queue_clear_full(&((Timeline *)data)->waiting, g_free);
  g_free(data);
}

TachoFenceTracker *
tacho_fence_tracker_new(TachoTrace *trace, TachoSliceTracker *slices)
{
  TachoFenceTracker *fences = g_new(TachoFenceTracker, 1);
  *fences = (TachoFenceTracker){ .slices = slices,
                                 .timelines = g_hash_table_new_full(NULL, NULL, NULL, free_timeline),
                                 .name = tacho_string_pool_add_string(trace->strings, "fence") };
  return fences;
}

void
tacho_fence_tracker_free(TachoFenceTracker *fences)
{
  g_hash_table_unref(fences->timelines);
  g_free(fences);
}

static void
begin_oldest(TachoFenceTracker *fences, Timeline *timeline, int64_t ts)
{
  const Fence *oldest = g_queue_peek_head(&timeline->waiting);
  if (oldest != NULL)
    tacho_slice_tracker_set_extra(
        fences->slices,
        tacho_slice_tracker_push(fences->slices, timeline->track, ts, TACHO_UNFINISHED, fences->name),
        oldest->extra);
}

static void
signal_oldest(TachoFenceTracker *fences, Timeline *timeline, int64_t ts, uint32_t number)
{
  const Fence *oldest = g_queue_peek_head(&timeline->waiting);
  if (oldest == NULL || number < oldest->number)
    return;
  g_free(g_queue_pop_head(&timeline->waiting));
  tacho_slice_track_pop(timeline->track, ts, TACHO_NO_STRING);
  begin_oldest(fences, timeline, ts);
}

void
tacho_fence_tracker_add(TachoFenceTracker *fences, int64_t ts, const TachoPendingEvent *item)
{
  const Fence fence = { (uint32_t)item->value, item->extra };
  Timeline *timeline = g_hash_table_lookup(fences->timelines, GUINT_TO_POINTER(item->detail));
  if (item->origin == TACHO_FENCE_SIGNAL) {
    if (timeline != NULL)
      signal_oldest(fences, timeline, ts, fence.number);
    return;
  }
  if (timeline == NULL) {
    g_hash_table_insert(fences->timelines, GUINT_TO_POINTER(item->detail), timeline = g_new0(Timeline, 1));
    timeline->track =
        tacho_slice_tracker_of_origin(fences->slices, TACHO_ORIGIN_FENCE, 0, item->name, item->detail);
    timeline->track->is_from_kernel = true;
  }
  if (item->origin == TACHO_FENCE_INIT && timeline->has_emits)
    return;
  if (item->origin == TACHO_FENCE_EMIT && !timeline->has_emits) {
    timeline->has_emits = true;
    tacho_slice_track_pop(timeline->track, ts, TACHO_NO_STRING);
    g_queue_clear_full(&timeline->waiting, g_free);
  }
  g_queue_push_tail(&timeline->waiting, g_memdup2(&fence, sizeof fence));
  if (timeline->waiting.length == 1)
    begin_oldest(fences, timeline, ts);
}
