/* What is drawn over the tracks and changes often: hover, selection, marks and the overview's window.
 * It is a list of shapes, so that no track is painted again for it. */
#pragma once

#include "base/format.h"
#include "timeline/timeline.h"

typedef enum {
  TACHO_SHAPE_RECTANGLE,
  TACHO_SHAPE_DOT,
  TACHO_SHAPE_ARROWHEAD, /* pointing right */
  TACHO_SHAPE_TAG,       /* text on a rounded patch */
} TachoShapeKind;

typedef struct {
  TachoShapeKind kind;
  TachoBox box;
  TachoBox clip;
  TachoColor color;
  float alpha;
  TachoText text;
} TachoShape;

/* A GArray of TachoShape, from the bottom up. */
GArray *tacho_overlay_lay_out(const TachoTimeline *timeline, TachoTextCache *text_cache);

/* The device pixels of it that show. Its width or height is not positive if none do. */
TachoBox tacho_shape_get_device_box(const TachoShape *shape, double scale);

/* `cr` has the timeline's own coordinates. */
void tacho_shape_paint(const TachoShape *shape, const TachoStyle *style, TachoTextCache *text_cache,
                       cairo_t *cr);
