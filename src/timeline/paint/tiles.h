/* The timeline as a set of rectangles that are painted, and can be kept, one by one. */
#pragma once

#include "timeline/timeline.h"

typedef enum {
  TACHO_TILE_OVERVIEW,
  TACHO_TILE_RULER,
  TACHO_TILE_HEADING,
  TACHO_TILE_HEAT_LABELS,
  TACHO_TILE_TRACK,
} TachoTileKind;

typedef struct {
  TachoTileKind kind;
  bool is_gutter;
  const TachoTrack *track; /* NULL for the overview and the ruler */
  TachoBox box;
} TachoTile;

/* A GArray of the TachoTile in view. The overview and the ruler come last: they cover scrolled tracks. */
GArray *tacho_tiles_list(const TachoTimeline *timeline);

bool tacho_tile_has_flags(const TachoTimeline *timeline, const TachoTile *part);

/* The device pixels that it covers. At a fractional scale their number depends on where it is. */
TachoBox tacho_tile_get_device_box(const TachoTimeline *timeline, const TachoTile *part);

/* Paints all of the tile's box, with its corner at `x`, `y` of the surface. */
void tacho_tile_paint(const TachoTimeline *timeline, const TachoTile *part, TachoTextCache *text_cache,
                      cairo_t *cr, int x, int y);
