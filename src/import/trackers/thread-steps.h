/* What a thread did that begins or ends a slice on its own track. A step changes no other track, so the steps
 * are only queued in time order, and later nested thread by thread, in parallel. */
#pragma once

#include "import/trackers/binder-tracker.h"

typedef struct TachoThreadSteps TachoThreadSteps;

TachoThreadSteps *tacho_thread_steps_new(TachoSliceTracker *slices, TachoBinderTracker *binder);
void tacho_thread_steps_free(TachoThreadSteps *steps);

/* A TACHO_PENDING_BEGIN, TACHO_PENDING_END or TACHO_PENDING_INSTANT, whose `id` is the thread. */
void tacho_thread_steps_add_marker(TachoThreadSteps *steps, int64_t ts, const TachoPendingEvent *marker);
void tacho_thread_steps_add_binder(TachoThreadSteps *steps, int64_t ts, const TachoPendingEvent *event);

/* Call it before anything else reads or changes a track. It nests what is queued for it, if anything. */
void tacho_thread_steps_catch_up(TachoThreadSteps *steps, const TachoSliceTrack *track);

/* Once all are added. False if memory ran out. */
bool tacho_thread_steps_nest(TachoThreadSteps *steps, GCancellable *cancellable);

typedef struct {
  uint64_t steps;
  int64_t most_lanes; /* that they can add or lengthen */
} TachoStepBacklog;

TachoStepBacklog tacho_thread_steps_get_backlog(const TachoThreadSteps *steps);
