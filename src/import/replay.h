/* Runs through the scheduler's events of all CPUs in time order, to tell which thread each is about and
 * what made it runnable. The columns are rewritten in place. */
#pragma once

#include "import/cpu-events.h"

/* `cpus` holds TachoCpuEvents by CPU number, or NULL. They and `process_log` are in time order already.
 * Switches before `data_start` make no slices. Returns early when cancelled. */
void tacho_replay(TachoTrace *trace, const GPtrArray *cpus, const TachoTaskLog *process_log,
                  int64_t data_start, GCancellable *cancellable);
