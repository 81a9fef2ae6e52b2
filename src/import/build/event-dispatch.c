#include "import/build/event-dispatch.h"

#include "import/build/slice-layout.h"
#include "trace/events/slice-extras.h"

/* Cookies of frames are the system's, and those of async slices their track's. */
#define FRAME_SCOPE UINT32_MAX
#define SAVED_SCOPE (UINT32_MAX - 1)

enum {
  MOST_OVERLAP_TRACKS = 64
};

void
tacho_event_dispatch_init(TachoEventDispatch *dispatch, TachoTrace *trace, TachoCounterTracker *counters,
                          const GPtrArray *described)
{
  *dispatch = (TachoEventDispatch){ trace, counters, described, tacho_slice_tracker_new(trace) };
  dispatch->scoped = tacho_scoped_slices_new(dispatch->slices);
  dispatch->binder = tacho_binder_tracker_new(trace, dispatch->slices);
  dispatch->steps = tacho_thread_steps_new(dispatch->slices, dispatch->binder);
  dispatch->fences = tacho_fence_tracker_new(trace, dispatch->slices);
  tacho_flow_tracker_init(&dispatch->flows, trace);
  dispatch->descriptions = g_array_new(FALSE, TRUE, sizeof(uint32_t));
  dispatch->latest_slice = TACHO_NO_SLICE;
  for (TachoSliceOrigin origin = 0; origin < TACHO_ORIGIN_COUNT; origin++)
    dispatch->categories[origin] =
        tacho_string_pool_add_string(trace->strings, tacho_slice_origin_get_info(origin)->category);
  for (guint i = 0; i < trace->event_layouts->len; i++)
    dispatch->has_raw_syscalls |=
        strcmp(((const TachoEventLayout *)g_ptr_array_index(trace->event_layouts, i))->name, "sys_enter") ==
        0;
}

bool
tacho_event_dispatch_finish(TachoEventDispatch *dispatch, GCancellable *cancellable)
{
  dispatch->out_of_memory |= !tacho_thread_steps_nest(dispatch->steps, cancellable);
  tacho_thread_steps_free(dispatch->steps);
  tacho_scoped_slices_free(dispatch->scoped);
  tacho_binder_tracker_finish(dispatch->binder);
  tacho_fence_tracker_free(dispatch->fences);
  tacho_flow_tracker_clear(&dispatch->flows);
  tacho_slice_layout_add_parents(dispatch->trace, dispatch->slices, dispatch->described,
                                 dispatch->descriptions);
  g_array_unref(dispatch->descriptions);
  return tacho_slice_tracker_finish(dispatch->slices) && !dispatch->out_of_memory;
}

static TachoSliceTrack *
process_track(TachoEventDispatch *dispatch, TachoSliceTrackKind kind, const TachoPendingEvent *item,
              TachoStringId name, uint32_t serial)
{
  return tacho_slice_tracker_get(dispatch->slices, kind, (TachoProcessId)item->id, name, serial);
}

/* A thread whose process is unknown has nowhere to show it. */
static void
add_kernel_value(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  const TachoProcessId process = (TachoProcessId)item->id;
  if (process == TACHO_NO_PROCESS && item->kind != TACHO_PENDING_SYSTEM_VALUE)
    return;
  TachoCounter *counter = item->kind == TACHO_PENDING_RSS
                              ? tacho_counter_tracker_get(dispatch->counters, process, item->name,
                                                          TACHO_UNIT_BYTES, TACHO_TOPIC_MEMORY)
                              : tacho_counter_tracker_get_of_origin(dispatch->counters, item->origin, process,
                                                                    item->detail, item->name);
  dispatch->out_of_memory |= !tacho_counter_append(counter, ts, (double)item->value);
}

static void
add_blocked_reason(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  TachoBlockedReasons *reasons = &dispatch->trace->blocked_reasons;
  if (!tacho_rows_reserve(&reasons->rows, 1)) {
    dispatch->out_of_memory = true;
    return;
  }
  const uint32_t row = reasons->rows.count++;
  reasons->rows.ts[row] = ts;
  reasons->thread[row] = (TachoThreadId)item->id;
  reasons->function[row] = (TachoStringId)item->value;
  reasons->waits_for_io[row] = item->detail != 0;
}

static void
add_frame(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  const bool is_expected = item->kind == TACHO_PENDING_EXPECTED_FRAME;
  TachoSliceTrack *track =
      process_track(dispatch, is_expected ? TACHO_SLICES_EXPECTED_FRAMES : TACHO_SLICES_ACTUAL_FRAMES, item,
                    TACHO_NO_STRING, 0);
  /* Each of an app's layers repeats what is expected of the frame. */
  for (guint i = 0; is_expected && i < track->lanes->len; i++) {
    const TachoLane *lane = tacho_slice_track_lane(track, i);
    if (lane->rows.count > 0 && lane->name[lane->rows.count - 1] == item->name)
      return;
  }
  tacho_slice_tracker_begin(dispatch->slices, track, (TachoSliceKey){ FRAME_SCOPE, item->value }, ts,
                            item->name, item->detail);
}

static void
add_async(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  TachoSliceTrack *track = process_track(dispatch, TACHO_SLICES_ASYNC, item, item->detail, 0);
  const TachoSliceKey key = { track->id, item->value };
  track->is_from_kernel = true;
  /* Apps begin a slice again that is under way, and end it once. After a loss, its end may be what is
   * missing. */
  if (item->kind == TACHO_PENDING_ASYNC_BEGIN &&
      tacho_slice_tracker_is_open(dispatch->slices, key, item->name, dispatch->latest_loss))
    return;
  if (item->kind == TACHO_PENDING_ASYNC_BEGIN)
    tacho_slice_tracker_begin(dispatch->slices, track, key, ts, item->name, 0);
  else if (item->kind == TACHO_PENDING_ASYNC_END)
    tacho_slice_tracker_end(dispatch->slices, key, ts);
  else
    tacho_slice_tracker_add_instant(dispatch->slices, track, ts, item->name);
}

static TachoCounter *
add_program_value(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item, TachoStringId name,
                  uint32_t serial, TachoUnit unit)
{
  TachoCounter *counter = tacho_counter_tracker_get_numbered(dispatch->counters, (TachoProcessId)item->id,
                                                             name, serial, unit, TACHO_TOPIC_PROGRAM);
  if (item->kind == TACHO_PENDING_COUNTER || item->kind == TACHO_PENDING_TRACK_VALUE) {
    dispatch->out_of_memory |= !tacho_counter_append_whole(counter, ts, item->value);
    return counter;
  }
  const double value = tacho_pending_unpack_double(item->value);
  dispatch->out_of_memory |= !tacho_counter_append(counter, ts, isfinite(value) ? value : NAN);
  return counter;
}

static void
add_track_value(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  const TachoDescribedTrack *described = g_ptr_array_index(dispatch->described, item->detail);
  TachoCounter *counter =
      add_program_value(dispatch, ts, item, described->name, item->detail + 1, described->unit);
  counter->unit_name = described->unit_name;
  counter->lineage = described->lineage;
}

static TachoSliceTrack *
saved_track(TachoEventDispatch *dispatch, const TachoPendingEvent *item, const TachoDescribedTrack *described)
{
  const TachoSavedTrack *saved = &described->saved;
  const TachoStringId name = saved->is_nameless ? TACHO_NO_STRING : described->name;
  if (saved->origin == TACHO_ORIGIN_PROGRAM)
    return process_track(dispatch, saved->has_kills ? TACHO_SLICES_KILLS : TACHO_SLICES_ASYNC, item, name, 0);
  const TachoSliceOwner owner = tacho_slice_origin_get_info(saved->origin)->owner;
  return tacho_slice_tracker_of_origin(dispatch->slices, saved->origin,
                                       owner == TACHO_OWNER_CPU ? saved->cpu : (uint32_t)item->id, name,
                                       owner == TACHO_OWNER_SYSTEM_ASYNC ? 0 : item->detail);
}

static TachoSliceTrack *
find_described_track(TachoEventDispatch *dispatch, const TachoPendingEvent *item)
{
  const TachoDescribedTrack *described = g_ptr_array_index(dispatch->described, item->detail);
  if (described->saved.is_of_idle_task)
    return tacho_slice_tracker_of_thread(dispatch->slices, TACHO_IDLE_THREAD);
  if (described->saved.origin != TACHO_ORIGIN_PROGRAM || (described->saved.is_flat && described->tid == 0))
    return saved_track(dispatch, item, described);
  if (described->tid != 0)
    return tacho_slice_tracker_of_described_thread(dispatch->slices, (TachoThreadId)item->id, described->name,
                                                   item->detail);
  TachoSliceTrack *track = process_track(dispatch, TACHO_SLICES_NESTED, item, described->name, item->detail);
  if (track->id >= dispatch->descriptions->len)
    g_array_set_size(dispatch->descriptions, track->id + 1);
  g_array_index(dispatch->descriptions, uint32_t, track->id) = item->detail + 1;
  return track;
}

static TachoSliceTrack *
described_track(TachoEventDispatch *dispatch, const TachoPendingEvent *item)
{
  const TachoDescribedTrack *described = g_ptr_array_index(dispatch->described, item->detail);
  TachoSliceTrack *track = find_described_track(dispatch, item);
  tacho_thread_steps_catch_up(dispatch->steps, track);
  track->is_from_kernel |= described->saved.is_from_kernel;
  return track;
}

static void
end_on_track(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  TachoSliceTrack *track = described_track(dispatch, item);
  dispatch->latest_slice = TACHO_NO_SLICE;
  if (tacho_slice_track_nests(track))
    dispatch->latest_slice = tacho_slice_track_pop(track, ts, item->name);
  else
    tacho_slice_tracker_end(dispatch->slices, (TachoSliceKey){ SAVED_SCOPE, item->detail }, ts);
  tacho_slice_tracker_add_end_extra(dispatch->slices, dispatch->latest_slice, item->extra);
}

/* A saved range describes each lane of such a track as a track of its own. */
static void
begin_in_lane(TachoEventDispatch *dispatch, TachoSliceTrack *track, int64_t ts, const TachoPendingEvent *item)
{
  const TachoSliceKey key = { SAVED_SCOPE, item->detail };
  dispatch->latest_slice = tacho_slice_tracker_begin(dispatch->slices, track, key, ts, item->name, 0);
  tacho_slice_tracker_set_extra(dispatch->slices, dispatch->latest_slice, item->extra);
  if (item->value >= 0)
    tacho_slice_tracker_end(dispatch->slices, key, ts + item->value);
}

static void
begin_on_track(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  TachoSliceTrack *track = described_track(dispatch, item);
  if (!tacho_slice_track_nests(track)) {
    begin_in_lane(dispatch, track, ts, item);
    return;
  }
  const TachoThreadId thread = track->thread;
  for (uint32_t serial = 0; item->value > 0 && thread != TACHO_NO_THREAD && serial < MOST_OVERLAP_TRACKS &&
                            !tacho_slice_track_has_room(track, ts, item->value);
       serial++)
    track = tacho_slice_tracker_of_origin(dispatch->slices, TACHO_ORIGIN_OVERLAP, thread, TACHO_NO_STRING,
                                          serial);
  dispatch->latest_slice = tacho_slice_tracker_push(dispatch->slices, track, ts, item->value, item->name);
  tacho_slice_tracker_set_extra(dispatch->slices, dispatch->latest_slice, item->extra);
  tacho_flow_tracker_notice(&dispatch->flows, dispatch->latest_slice);
}

static void
add_scoped(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  dispatch->latest_slice = tacho_scoped_slices_add(dispatch->scoped, ts, item);
  if (item->kind == TACHO_PENDING_SCOPED_END)
    tacho_slice_tracker_add_end_extra(dispatch->slices, dispatch->latest_slice, item->extra);
  else
    tacho_slice_tracker_set_extra(dispatch->slices, dispatch->latest_slice, item->extra);
}

static void
add_flow_of_track(TachoEventDispatch *dispatch, int64_t ts, const TachoPendingEvent *item)
{
  const TachoSliceTrack *track = described_track(dispatch, item);
  tacho_flow_tracker_add(&dispatch->flows, ts, item,
                         item->origin == TACHO_FLOW_END_AT_NEXT
                             ? (TachoSliceRef){ .track = track->id }
                             : tacho_slice_track_find_enclosing(track, ts));
}

/* The pending event, with an extra in place of the offset of its kernel event. */
static TachoPendingEvent
with_extra(TachoEventDispatch *dispatch, const TachoOwnedEvent *event)
{
  TachoPendingEvent item = event->item;
  if (item.extra == TACHO_NO_EXTRA || event->cpu == TACHO_NO_CPU)
    return item;
  TachoSliceExtra extra = TACHO_EMPTY_EXTRA;
  extra.event_cpu = event->cpu;
  extra.event_offset = item.extra - 1;
  extra.category =
      item.kind == TACHO_PENDING_SLICE_BEGIN ? dispatch->categories[item.origin] : TACHO_NO_STRING;
  item.extra = g_array_append_val(dispatch->trace->slice_extras, extra)->len - 1;
  return item;
}

static void
add_async_of_origin(TachoEventDispatch *dispatch, TachoSliceTrack *track, int64_t ts,
                    const TachoPendingEvent *item)
{
  const TachoSliceKey key = { track->id, item->value != 0 ? item->value : item->name };
  if (item->kind == TACHO_PENDING_SLICE_END)
    tacho_slice_tracker_add_end_extra(dispatch->slices, tacho_slice_tracker_end(dispatch->slices, key, ts),
                                      item->extra);
  else if (!tacho_slice_tracker_is_open(dispatch->slices, key, item->name, dispatch->latest_loss))
    tacho_slice_tracker_set_extra(dispatch->slices,
                                  tacho_slice_tracker_begin(dispatch->slices, track, key, ts, item->name, 0),
                                  item->extra);
}

static void
add_slice_of_origin(TachoEventDispatch *dispatch, const TachoOwnedEvent *event)
{
  if (event->item.origin == TACHO_ORIGIN_NAMED_SYSCALL && dispatch->has_raw_syscalls)
    return;
  TachoSliceTracker *slices = dispatch->slices;
  const TachoPendingEvent item = with_extra(dispatch, event);
  const TachoSliceOwner owner = tacho_slice_origin_get_info(item.origin)->owner;
  TachoSliceTrack *track = tacho_slice_tracker_of_origin(
      slices, item.origin, owner == TACHO_OWNER_CPU ? event->cpu : (uint32_t)item.id, item.detail, 0);
  tacho_thread_steps_catch_up(dispatch->steps, track);
  track->is_from_kernel |= event->cpu != TACHO_NO_CPU;
  /* System calls do not nest, and people often record only their entries. */
  if (item.origin == TACHO_ORIGIN_NAMED_SYSCALL && item.kind == TACHO_PENDING_SLICE_BEGIN)
    tacho_slice_track_abandon(track, tacho_slice_track_find_open(track, TACHO_NO_STRING), event->ts);
  if (owner == TACHO_OWNER_SYSTEM_ASYNC)
    add_async_of_origin(dispatch, track, event->ts, &item);
  else if (item.kind == TACHO_PENDING_SLICE_BEGIN)
    tacho_slice_tracker_set_extra(
        slices, tacho_slice_tracker_push(slices, track, event->ts, item.value, item.name), item.extra);
  else if (tacho_slice_track_find_open(track, item.name).track != TACHO_NO_TRACK ||
           item.name == TACHO_NO_STRING)
    tacho_slice_tracker_add_end_extra(slices, tacho_slice_track_pop(track, event->ts, item.name), item.extra);
}

static void
add_driver_event(TachoEventDispatch *dispatch, const TachoOwnedEvent *event)
{
  const TachoPendingEvent item = with_extra(dispatch, event);
  if (item.kind == TACHO_PENDING_BINDER)
    tacho_thread_steps_add_binder(dispatch->steps, event->ts, &item);
  else
    tacho_fence_tracker_add(dispatch->fences, event->ts, &item);
}

static inline void
apply(TachoEventDispatch *dispatch, const TachoOwnedEvent *event)
{
  const int64_t ts = event->ts;
  const TachoPendingEvent *item = &event->item;
  switch (item->kind) {
  case TACHO_PENDING_BEGIN:
  case TACHO_PENDING_END:
  case TACHO_PENDING_INSTANT:
    tacho_thread_steps_add_marker(dispatch->steps, ts, item);
    break;
  case TACHO_PENDING_ASYNC_BEGIN:
  case TACHO_PENDING_ASYNC_END:
  case TACHO_PENDING_ASYNC_INSTANT:
    add_async(dispatch, ts, item);
    break;
  case TACHO_PENDING_COUNTER:
  case TACHO_PENDING_REAL_COUNTER:
    add_program_value(dispatch, ts, item, item->name, 0, TACHO_UNIT_NONE);
    break;
  case TACHO_PENDING_KERNEL_LOSS:
    dispatch->latest_loss = ts;
    break;
  case TACHO_PENDING_WRITER:
  case TACHO_PENDING_SYSCALL:
    break;
  case TACHO_PENDING_SYSTEM_VALUE:
  case TACHO_PENDING_PROCESS_VALUE:
  case TACHO_PENDING_RSS:
    add_kernel_value(dispatch, ts, item);
    break;
  case TACHO_PENDING_KILL:
    tacho_slice_tracker_add_instant(dispatch->slices,
                                    process_track(dispatch, TACHO_SLICES_KILLS, item, TACHO_NO_STRING, 0), ts,
                                    item->name);
    break;
  case TACHO_PENDING_BLOCKED:
    add_blocked_reason(dispatch, ts, item);
    break;
  case TACHO_PENDING_EXPECTED_FRAME:
  case TACHO_PENDING_ACTUAL_FRAME:
    add_frame(dispatch, ts, item);
    break;
  case TACHO_PENDING_FRAME_END:
    tacho_slice_tracker_end(dispatch->slices, (TachoSliceKey){ FRAME_SCOPE, item->value }, ts);
    break;
  case TACHO_PENDING_TRACK_BEGIN:
    begin_on_track(dispatch, ts, item);
    break;
  case TACHO_PENDING_TRACK_END:
    end_on_track(dispatch, ts, item);
    break;
  case TACHO_PENDING_TRACK_LOSS:
    dispatch->out_of_memory |=
        !tacho_gaps_append(&described_track(dispatch, item)->losses, ts, item->value, TACHO_GAP_LOST);
    break;
  case TACHO_PENDING_TRACK_VALUE:
  case TACHO_PENDING_TRACK_REAL_VALUE:
    add_track_value(dispatch, ts, item);
    break;
  case TACHO_PENDING_SCOPED_BEGIN:
  case TACHO_PENDING_SCOPED_END:
  case TACHO_PENDING_SCOPED_INSTANT:
    add_scoped(dispatch, ts, item);
    break;
  case TACHO_PENDING_FLOW_OF_SLICE:
    tacho_flow_tracker_add(&dispatch->flows, ts, item, dispatch->latest_slice);
    break;
  case TACHO_PENDING_FLOW_OF_TRACK:
    add_flow_of_track(dispatch, ts, item);
    break;
  case TACHO_PENDING_SLICE_BEGIN:
  case TACHO_PENDING_SLICE_END:
    add_slice_of_origin(dispatch, event);
    break;
  case TACHO_PENDING_BINDER:
  case TACHO_PENDING_FENCE:
    add_driver_event(dispatch, event);
    break;
  }
}

void
tacho_event_dispatch_apply(TachoEventDispatch *dispatch, const TachoOwnedEvent *pending, uint32_t count)
{
  for (uint32_t i = 0; i < count; i++)
    apply(dispatch, &pending[i]);
}
