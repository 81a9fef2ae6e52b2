#include "import/trackers/binder-tracker.h"

#include "import/trackers/flow-tracker.h"
#include "trace/events/slice-extras.h"

#define NO_TRANSACTION UINT32_MAX

typedef struct {
  TachoBinderStep step; /* that sent it */
  TachoExtraId extra;
  TachoFlow flow; /* whose ends the two threads fill in */
} Transaction;

struct TachoBinderTracker {
  TachoTrace *trace;
  TachoSliceTracker *slices;
  GArray *transactions;
  GHashTable *under_way; /* the positions of those that are sent and not yet received, by id */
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
    .transactions = g_array_new(FALSE, FALSE, sizeof(Transaction)),
    .under_way = g_hash_table_new(NULL, NULL),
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

static Transaction *
transaction_at(const TachoBinderTracker *binder, uint32_t position)
{
  return &g_array_index(binder->transactions, Transaction, position);
}

void
tacho_binder_tracker_finish(TachoBinderTracker *binder)
{
  for (guint i = 0; i < binder->transactions->len; i++)
    tacho_trace_add_flow(binder->trace, transaction_at(binder, i)->flow.from,
                         transaction_at(binder, i)->flow.to);
  g_array_unref(binder->transactions);
  g_hash_table_unref(binder->under_way);
  g_free(binder);
}

/* The subject is an extra for a failure, and else a transaction's position. */
uint32_t
tacho_binder_tracker_pair(TachoBinderTracker *binder, const TachoPendingEvent *event)
{
  gpointer id = GUINT_TO_POINTER((uint32_t)event->value), sent;
  TachoSliceExtra failure = TACHO_EMPTY_EXTRA;
  switch ((TachoBinderStep)event->origin) {
  case TACHO_BINDER_CALL:
  case TACHO_BINDER_ONE_WAY_CALL:
  case TACHO_BINDER_REPLY:
    tacho_trace_slice_extra(binder->trace, event->extra)->category = binder->category;
    g_hash_table_insert(binder->under_way, id, GUINT_TO_POINTER(binder->transactions->len));
    g_array_append_vals(binder->transactions,
                        &(Transaction){ event->origin, event->extra, { TACHO_NO_SLICE, TACHO_NO_SLICE } }, 1);
    return binder->transactions->len - 1;
  case TACHO_BINDER_RECEIVE:
    return g_hash_table_steal_extended(binder->under_way, id, NULL, &sent) ? GPOINTER_TO_UINT(sent)
                                                                           : NO_TRANSACTION;
  case TACHO_BINDER_FAIL:
    failure.first_arg = binder->first_error + (TachoBinderError)event->value;
    failure.arg_count = 1;
    return g_array_append_val(binder->trace->slice_extras, failure)->len - 1;
  case TACHO_BINDER_BEGIN_REPLY:
    break;
  }
  return NO_TRANSACTION;
}

static bool
is_named(const TachoSliceTrack *track, TachoSliceRef slice, TachoStringId name)
{
  return slice.track != TACHO_NO_TRACK && tacho_slice_track_lane(track, slice.lane)->name[slice.row] == name;
}

void
tacho_binder_tracker_abandon_call(const TachoBinderTracker *binder, const TachoBinderThread *thread,
                                  int64_t ts)
{
  TachoSliceTrack *track = thread->track;
  const TachoLane *lane = tacho_slice_track_find_open_lane(track, TACHO_NO_STRING);
  if (G_UNLIKELY(lane != NULL && lane->name[lane->rows.count - 1] == binder->call &&
                 tacho_lane_get_extra(lane, lane->rows.count - 1) != TACHO_NO_EXTRA))
    tacho_slice_track_abandon(track, tacho_slice_track_find_open(track, TACHO_NO_STRING), ts);
}

static TachoSliceRef
begin(const TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts, int64_t duration,
      TachoStringId name, TachoExtraId extra)
{
  const TachoSliceRef slice = tacho_slice_tracker_push(binder->slices, track, ts, duration, name);
  tacho_slice_tracker_set_extra(binder->slices, slice, extra);
  return slice;
}

/* One that began before the trace must not take a marker's place. */
static TachoSliceRef
end(TachoSliceTrack *track, int64_t ts, TachoStringId name)
{
  return tacho_slice_track_find_open(track, name).track != TACHO_NO_TRACK
             ? tacho_slice_track_pop(track, ts, name)
             : TACHO_NO_SLICE;
}

static void
send_transaction(const TachoBinderTracker *binder, TachoBinderThread *thread, int64_t ts, Transaction *sent)
{
  TachoSliceTrack *track = thread->track;
  tacho_binder_tracker_abandon_call(binder, thread, ts);
  thread->may_be_calling |= sent->step == TACHO_BINDER_CALL;
  thread->is_replying = false;
  if (sent->step == TACHO_BINDER_REPLY)
    tacho_slice_tracker_add_end_extra(binder->slices, end(track, ts, binder->reply), sent->extra);
  else if (sent->step == TACHO_BINDER_CALL)
    sent->flow.from = begin(binder, track, ts, TACHO_UNFINISHED, binder->call, sent->extra);
  else
    sent->flow.from = begin(binder, track, ts, 0, binder->one_way_call, sent->extra);
}

static void
receive(const TachoBinderTracker *binder, TachoSliceTrack *track, int64_t ts, Transaction *sent)
{
  if (sent->step == TACHO_BINDER_REPLY)
    end(track, ts, binder->call);
  else if (sent->step == TACHO_BINDER_CALL)
    sent->flow.to = begin(binder, track, ts, TACHO_UNFINISHED, binder->reply, binder->plain_extra);
  else
    sent->flow.to = begin(binder, track, ts, 0, binder->one_way_receipt, sent->extra);
}

/* A call that the driver refuses at once has no slice, and then the innermost is none of binder's calls. */
static void
fail(const TachoBinderTracker *binder, const TachoBinderThread *thread, int64_t ts, TachoExtraId error)
{
  TachoSliceTrack *track = thread->track;
  if (thread->is_replying ||
      is_named(track, tacho_slice_track_find_open(track, TACHO_NO_STRING), binder->call))
    tacho_slice_tracker_add_end_extra(
        binder->slices, end(track, ts, thread->is_replying ? binder->reply : binder->call), error);
}

void
tacho_binder_tracker_take_step(const TachoBinderTracker *binder, TachoBinderThread *thread, int64_t ts,
                               TachoBinderStep step, uint32_t subject)
{
  switch (step) {
  case TACHO_BINDER_CALL:
  case TACHO_BINDER_ONE_WAY_CALL:
  case TACHO_BINDER_REPLY:
    send_transaction(binder, thread, ts, transaction_at(binder, subject));
    break;
  case TACHO_BINDER_RECEIVE:
    if (subject != NO_TRANSACTION)
      receive(binder, thread->track, ts, transaction_at(binder, subject));
    break;
  case TACHO_BINDER_BEGIN_REPLY:
    thread->is_replying = true;
    break;
  case TACHO_BINDER_FAIL:
    fail(binder, thread, ts, subject);
    thread->is_replying = false;
    break;
  }
}
