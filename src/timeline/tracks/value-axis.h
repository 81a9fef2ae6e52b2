/* The vertical axis of a track of values. Its top is a dotted line on which the scale's label stands, and
 * values stay at or under that line, so neither hides the other. */
#pragma once

#include "timeline/timeline.h"

/* Where the highest and the lowest value are, from the track's top. */
typedef struct {
  int top;
  int bottom;
} TachoValueAxis;

/* For a track `height` high, of which `scale` make a logical pixel. The axis has the same unit. */
TachoValueAxis tacho_value_axis(const TachoTimeline *timeline, int height, double scale);

/* `share` is 0 at the bottom and 1 at the top. What lies beyond, or is no number, is kept at an end. */
static inline int
tacho_value_axis_y(TachoValueAxis axis, double share)
{
  const double kept = share > 0 ? MIN(share, 1) : 0;
  return axis.bottom - (int)((axis.bottom - axis.top) * kept + 0.5);
}

/* The line goes under the values, and the label over all else. */
void tacho_value_axis_paint_line(TachoValueAxis axis, const TachoTheme *theme, TachoCanvas *canvas);
void tacho_value_axis_paint_label(TachoValueAxis axis, const char *text, const TachoTheme *theme,
                                  TachoColor backdrop, TachoCanvas *canvas);
