/* Selecting slices and ranges, and marking them. Those that return bool tell whether there was one. */
#pragma once

#include "timeline/timeline.h"

/* TACHO_NO_SLICE, or an empty range, clears the selection. */
void tacho_timeline_select_slice(TachoTimeline *timeline, TachoSliceRef slice);
void tacho_timeline_select_range(TachoTimeline *timeline, int64_t one_end, int64_t other_end);
bool tacho_timeline_get_selection(const TachoTimeline *timeline, TachoSpan *span);

/* Selects the next or previous slice on the selected slice's CPU. With none selected, it starts from the
 * middle of the view on the focused CPU. */
bool tacho_timeline_step(TachoTimeline *timeline, int direction);

/* Pans and scrolls just enough to bring the selected slice into view. */
void tacho_timeline_reveal_selection(TachoTimeline *timeline);
bool tacho_timeline_zoom_to_selection(TachoTimeline *timeline);

/* Selects and reveals it, zooming in if it is too narrow to see. */
void tacho_timeline_go_to_slice(TachoTimeline *timeline, TachoSliceRef slice);

/* Marks the selection, or else the time under the pointer or in the middle; again, removes that mark. */
void tacho_timeline_toggle_mark(TachoTimeline *timeline);
