/* How busy a CPU is in each bucket, as a byte. A heat map has a hundred thousand buckets and more in view, so
 * its levels reach down to one switch in a bucket, which a draw list's could not afford. */
#pragma once

#include "timeline/tracks/zoom-levels.h"

/* 0 is only for a bucket in which no thread ran. */
typedef uint8_t TachoHeat;

#define TACHO_FULL_HEAT UINT8_MAX

/* NULL when cancelled. Any thread may do this. */
TachoLevels *tacho_heat_levels_build(const TachoTrace *trace, const TachoTrack *track,
                                     GCancellable *cancellable);

/* A GArray of TachoHeat, from the bucket that holds the span's start. */
GArray *tacho_heat_list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets);
