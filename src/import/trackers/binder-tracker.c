#include "import/trackers/binder-tracker.h"

#include "import/trackers/flow-tracker.h"
#include "trace/events/slice-extras.h"

/* A transaction that is sent and not yet received. */
typedef struct {
  TachoBinderStep step;
  TachoSliceRef slice;
  TachoExtraId extra;
} Transaction;

struct TachoBinderTracker {
  TachoTrace *trace;
  TachoSliceTracker *slices;
  GHashTable *under_way; /* Transaction by id */
  GHashTable *replying;  /* the tracks of the threads that have asked to send a reply */
  TachoExtraId plain_extra;
  uint32_t first_error; /* among the trace's arguments, by TachoBinderError */
  TachoStringId category, call, reply, one_way_call, one_way_receipt;
};

TachoBinderTracker *
tacho_binder_tracker_new(TachoTrace *trace, TachoSliceTracker *slices)
{
  TachoStringPool *strings = trace->strings;
  TachoBinderTracker *binder = g_new(TachoBinderTracker, 1);
  *binder = (TachoBinderTracker){
    .trace = trace,
    .slices = slices,
    .under_way = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    .replying = g_hash_table_new(NULL, NULL),
    .plain_extra = trace->slice_extras->len,
    .first_error = trace->args->len,
    .category =
        tacho_string_pool_add_string(strings, tacho_slice_origin_get_info(TACHO_ORIGIN_BINDER)->category),
    .call = tacho_string_pool_add_string(strings, "binder transaction"),
    .reply = tacho_string_pool_add_string(strings, "binder reply"),
    .one_way_call = tacho_string_pool_add_string(strings, "binder transaction async"),
    .one_way_receipt = tacho_string_pool_add_string(strings, "binder async rcv"),
  };
  g_array_append_vals(trace->slice_extras, &TACHO_EMPTY_EXTRA, 1);
  tacho_trace_slice_extra(trace, binder->plain_extra)->category = binder->category;
  static const char *const errors[] = { [TACHO_BINDER_DEAD] = "BR_DEAD_REPLY",
                                        [TACHO_BINDER_FAILED] = "BR_FAILED_REPLY",
                                        [TACHO_BINDER_FROZEN] = "BR_FROZEN_REPLY" };
  for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
    g_array_append_vals(trace->args,
                        &(TachoArg){ .key = tacho_string_pool_add_string(strings, "error"),
                                     .type = TACHO_VALUE_TEXT,
                                     .text = tacho_string_pool_add_string(strings, errors[i]) },
                        1);
  return binder;
}

void
tacho_binder_tracker_free(TachoBinderTracker *binder)
{
  g_hash_table_unref(binder->under_way);
  g_hash_table_unref(binder->replying);
  g_free(binder);
}

static bool
is_named(const TachoSliceTrack *track, TachoSliceRef slice, TachoStringId name)
{
  return slice.track != TACHO_NO_TRACK && tacho_slice_track_lane(track, slice.lane)->name[slice.row] == name;
}

void
tacho_binder_tracker_abandon_call(const TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts)
{
  const TachoLane *lane = tacho_slice_track_find_open_lane(track, TACHO_NO_STRING);
  if (G_UNLIKELY(lane != NULL && lane->name[lane->rows.count - 1] == binder->call &&
                 tacho_lane_get_extra(lane, lane->rows.count - 1) != TACHO_NO_EXTRA))
    tacho_slice_track_abandon(track, tacho_slice_track_find_open(track, TACHO_NO_STRING), ts);
}

static TachoSliceRef
begin(TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts, int64_t duration, TachoStringId name,
      TachoExtraId extra)
{
  const TachoSliceRef slice = tacho_slice_tracker_push(binder->slices, track, ts, duration, name);
  tacho_slice_tracker_set_extra(binder->slices, slice, extra);
  return slice;
}

/* One that began before the trace must not take a marker's place. */
static TachoSliceRef
end(TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts, TachoStringId name)
{
  return tacho_slice_track_find_open(track, name).track != TACHO_NO_TRACK
             ? tacho_slice_track_pop(track, ts, name)
             : TACHO_NO_SLICE;
}

static void
send_transaction(TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts,
                 const TachoPendingEvent *item)
{
  Transaction sent = { .step = item->origin, .extra = item->extra };
  tacho_binder_tracker_abandon_call(binder, track, ts);
  g_hash_table_remove(binder->replying, track);
  if (sent.step == TACHO_BINDER_REPLY)
    tacho_slice_tracker_add_end_extra(binder->slices, end(binder, track, ts, binder->reply), item->extra);
  else if (sent.step == TACHO_BINDER_CALL)
    sent.slice = begin(binder, track, ts, TACHO_UNFINISHED, binder->call, item->extra);
  else
    sent.slice = begin(binder, track, ts, 0, binder->one_way_call, item->extra);
  g_hash_table_insert(binder->under_way, GUINT_TO_POINTER((uint32_t)item->value),
                      g_memdup2(&sent, sizeof sent));
}

static void
receive(TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts, uint32_t id)
{
  g_autofree Transaction *sent = NULL;
  if (!g_hash_table_steal_extended(binder->under_way, GUINT_TO_POINTER(id), NULL, (gpointer *)&sent))
    return;
  if (sent->step == TACHO_BINDER_REPLY)
    end(binder, track, ts, binder->call);
  else if (sent->step == TACHO_BINDER_CALL)
    tacho_trace_add_flow(binder->trace, sent->slice,
                         begin(binder, track, ts, TACHO_UNFINISHED, binder->reply, binder->plain_extra));
  else
    tacho_trace_add_flow(binder->trace, sent->slice,
                         begin(binder, track, ts, 0, binder->one_way_receipt, sent->extra));
}

/* A call that the driver refuses at once has no slice, and then the innermost is none of binder's calls. */
static void
fail(TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts, TachoBinderError error)
{
  const bool is_reply = g_hash_table_remove(binder->replying, track);
  if (!is_reply && !is_named(track, tacho_slice_track_find_open(track, TACHO_NO_STRING), binder->call))
    return;
  TachoSliceExtra extra = TACHO_EMPTY_EXTRA;
  extra.first_arg = binder->first_error + error;
  extra.arg_count = 1;
  const TachoExtraId id = g_array_append_val(binder->trace->slice_extras, extra)->len - 1;
  tacho_slice_tracker_add_end_extra(binder->slices,
                                    end(binder, track, ts, is_reply ? binder->reply : binder->call), id);
}

void
tacho_binder_tracker_add(TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts,
                         const TachoPendingEvent *item)
{
  switch ((TachoBinderStep)item->origin) {
  case TACHO_BINDER_CALL:
  case TACHO_BINDER_ONE_WAY_CALL:
  case TACHO_BINDER_REPLY:
    tacho_trace_slice_extra(binder->trace, item->extra)->category = binder->category;
    send_transaction(binder, track, ts, item);
    break;
  case TACHO_BINDER_RECEIVE:
    receive(binder, track, ts, (uint32_t)item->value);
    break;
  case TACHO_BINDER_BEGIN_REPLY:
    g_hash_table_add(binder->replying, track);
    break;
  case TACHO_BINDER_FAIL:
    fail(binder, track, ts, (TachoBinderError)item->value);
    break;
  }
}
