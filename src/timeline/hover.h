/* What the pointer is on, and the tooltip for it. */
#pragma once

#include "timeline/timeline.h"

void tacho_timeline_hover_at(TachoTimeline *timeline, double x, double y);
void tacho_timeline_clear_hover(TachoTimeline *timeline);

TachoSliceRef tacho_timeline_hovered_slice(const TachoTimeline *timeline);
TachoThreadId tacho_timeline_hovered_thread(const TachoTimeline *timeline);

/* How long the hovered frequency holds. False when none is hovered. */
bool tacho_timeline_hovered_step(const TachoTimeline *timeline, TachoSpan *step, uint32_t *khz);

/* Lines of plain text, the most important first; NULL when there is nothing to say. */
char *tacho_timeline_dup_tooltip(const TachoTimeline *timeline);
