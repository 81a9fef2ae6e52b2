/* Moving the selection with keys. Each returns whether it moved. */
#pragma once

#include "timeline/timeline.h"

/* To the next or previous slice or state beside the selected one. When none is selected on the focused
 * track, it starts from the middle of the view. On a track of values, it moves the time that is read. */
bool tacho_timeline_step(TachoTimeline *timeline, int direction);

/* To the band above or below the selected slice or state. */
bool tacho_timeline_step_band(TachoTimeline *timeline, int direction);

typedef enum {
  TACHO_EDGE_START,
  TACHO_EDGE_END,
} TachoEdge;

/* To that edge of the selected place. The other edge stays if it can, or else goes to the trace's. */
bool tacho_timeline_set_range_edge(TachoTimeline *timeline, TachoEdge edge);
/* By a share of the view, so zooming in makes it finer. */
bool tacho_timeline_move_range_edge(TachoTimeline *timeline, TachoEdge edge, int direction);
