/* The track of who ran on a CPU. */
#pragma once

#include "timeline/timeline.h"

/* Either one slice, clipped to the view, or a bucket of narrow ones in the colour of the longest. */
typedef struct {
  int left; /* in device pixels */
  int right;
  uint32_t row;
  bool is_bucket;
  float busy_share;
} TachoSliceBar;

/* A GArray of TachoSliceBar, at most two for each bucket of the view. */
GArray *tacho_sched_track_lay_out(const TachoViewport *view, const TachoSched *sched);

void tacho_sched_track_paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas);
