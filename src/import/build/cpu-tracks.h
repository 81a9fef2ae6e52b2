/* Completes each CPU's tracks once the events are in order: values set from elsewhere, and the gaps. */
#pragma once

#include "import/build/builder.h"

/* Gives each CPU the values that were polled, or that another CPU logged for it. False when memory runs out.
 */
bool tacho_cpu_tracks_deliver(TachoBuilder *builder);

/* The trace's bounds are set. False when memory runs out. */
bool tacho_cpu_tracks_complete(TachoBuilder *builder, uint64_t *lost_ranges);
