/* Turns pending events into slices and counters. Once it is set up, it touches neither the trace's threads
 * nor its strings, so it can run beside the replay. */
#pragma once

#include "import/build/owner-resolver.h"
#include "import/trackers/counter-tracker.h"
#include "import/trackers/fence-tracker.h"
#include "import/trackers/flow-tracker.h"
#include "import/trackers/scoped-slices.h"
#include "import/trackers/thread-steps.h"

typedef struct {
  TachoTrace *trace;
  TachoCounterTracker *counters;
  const GPtrArray *described; /* TachoDescribedTrack */
  TachoSliceTracker *slices;
  TachoScopedSlices *scoped;
  TachoBinderTracker *binder;
  TachoThreadSteps *steps;
  TachoFenceTracker *fences;
  TachoFlowTracker flows;
  GArray *descriptions; /* by slice track: one more than the number of its described track, or 0 */
  TachoStringId categories[TACHO_ORIGIN_COUNT];
  TachoSliceRef latest_slice; /* that a program began or ended */
  bool has_raw_syscalls;      /* then each call's own events would only double its slice */
  int64_t latest_loss;        /* of kernel events */
  bool out_of_memory;
} TachoEventDispatch;

void tacho_event_dispatch_init(TachoEventDispatch *dispatch, TachoTrace *trace, TachoCounterTracker *counters,
                               const GPtrArray *described);
/* Nests the threads' slices. It changes only slices, their flows and the trace's problems. False if memory
 * ran out. */
bool tacho_event_dispatch_finish(TachoEventDispatch *dispatch, GCancellable *cancellable);

/* In time order. */
void tacho_event_dispatch_apply(TachoEventDispatch *dispatch, const TachoOwnedEvent *pending, uint32_t count);
