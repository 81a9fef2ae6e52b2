/* The band of a thread's track that shows its states. */
#pragma once

#include "timeline/canvas/canvas.h"
#include "timeline/timeline.h"

/* Its draw list, as a TachoListFunc. */
GArray *tacho_state_band_list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets);
void tacho_state_band_paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas);
