/* Makes slices of binder's calls and replies on their threads, and joins them with flows. */
#pragma once

#include "import/pending/pending-events.h"
#include "import/trackers/slice-tracker.h"

typedef struct TachoBinderTracker TachoBinderTracker;

typedef struct {
  TachoSliceTrack *track; /* its own */
  bool may_be_calling;    /* it has made a call at some time */
  bool is_replying;       /* it has asked the driver to send a reply */
} TachoBinderThread;

/* Only this call adds to the trace's strings. */
TachoBinderTracker *tacho_binder_tracker_new(TachoTrace *trace, TachoSliceTracker *slices);
/* Once all steps are taken: adds the flows, and frees it. */
void tacho_binder_tracker_finish(TachoBinderTracker *binder);

/* Takes all threads' events in time order, and returns the subject of the event's step. */
uint32_t tacho_binder_tracker_pair(TachoBinderTracker *binder, const TachoPendingEvent *event);

/* Takes one thread's steps in time order. While nothing is paired, several threads' may be taken at once. */
void tacho_binder_tracker_take_step(const TachoBinderTracker *binder, TachoBinderThread *thread, int64_t ts,
                                    TachoBinderStep step, uint32_t subject);

/* The thread is running its own code, so a call that it seems to be waiting for is over, though the trace
 * does not say since when. Without binder_return, that is all that shows of a failure. */
void tacho_binder_tracker_abandon_call(const TachoBinderTracker *binder, const TachoBinderThread *thread,
                                       int64_t ts);
