/* Runs through the scheduler's events of all CPUs in time order, to tell which thread each is about and
 * what made it runnable. The columns are rewritten in place. */
#pragma once

#include "import/build/builder.h"
#include "import/build/event-dispatch.h"

/* The builder's rows are in time order already. Events before its `data_start` are not kept. Returns the time
 * of the first one that could be told who it is about, or INT64_MAX. Stops early when cancelled. */
int64_t tacho_replay(TachoBuilder *builder, TachoEventDispatch *dispatch, GCancellable *cancellable);
