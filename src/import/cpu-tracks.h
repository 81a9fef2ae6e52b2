/* Completes each CPU's tracks once the events are in order: values set from elsewhere, and the gaps. */
#pragma once

#include "import/cpu-events.h"

/* `cpus` holds TachoCpuEvents by CPU number, or NULL; `polled` has the frequencies that were read from
 * sysfs; kernel events begin at `kernel_start`. The trace's bounds are set. False when memory runs out. */
bool tacho_cpu_tracks_complete(TachoTrace *trace, const GPtrArray *cpus, TachoSignals *polled,
                               int64_t kernel_start, uint64_t *lost_ranges);
