/* Completes each CPU's tracks once the events are in order: values set from elsewhere, and the gaps. */
#pragma once

#include "import/cpu-events.h"

/* `cpus` holds TachoCpuEvents by CPU number, or NULL; `polled` has the frequencies that were read from
 * sysfs. The trace's bounds are set. Returns false when memory runs out. */
bool tacho_cpu_tracks_complete(TachoTrace *trace, const GPtrArray *cpus, TachoSignals *polled,
                               uint64_t *lost_ranges);
