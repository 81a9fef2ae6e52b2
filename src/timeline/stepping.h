/* Moving the selection with keys. Each returns whether it moved. */
#pragma once

#include "timeline/timeline.h"

/* To the next or previous slice or state beside the selected one. When none is selected on the focused
 * track, it starts from the middle of the view. */
bool tacho_timeline_step(TachoTimeline *timeline, int direction);

/* To the band above or below the selected slice or state. */
bool tacho_timeline_step_band(TachoTimeline *timeline, int direction);
