/* The draw lists of a large track for the whole trace, at each of the coarse zooms.
 *
 * Zoomed out, an index query for each bucket misses the processor's caches a dozen times. A frame then reads
 * a stretch of one of these lists instead, and costs the same whatever the trace's size. */
#pragma once

#include "timeline/tracks/track.h"
#include "timeline/viewport.h"

/* The first member of each item of a draw list. */
typedef struct {
  TachoSpan span;
  int left; /* in device pixels, at least one apart */
  int right;
} TachoExtent;

/* Those of that width, aligned to the trace, that reach into the span. */
struct TachoBuckets {
  TachoSpan span;
  int64_t width;
};

static inline int64_t
tacho_buckets_align(const TachoTrace *trace, const TachoBuckets *buckets, int64_t time)
{
  return trace->start + ((time - trace->start) & -buckets->width);
}

/* The finest has at most that many buckets. NULL when cancelled. Any thread may do this. */
TachoLevels *tacho_levels_build(const TachoTrace *trace, const TachoTrack *track, TachoListFunc list,
                                uint64_t most_buckets, GCancellable *cancellable);
/* The list for buckets of that width, or NULL. */
GArray *tacho_levels_find(const TachoLevels *levels_or_null, int64_t width);

/* The items in view, from the track's levels if it has one for this zoom. */
GArray *tacho_levels_lay_out(const TachoTrace *trace, const TachoTrack *track, TachoListFunc list,
                             const TachoViewport *view);
