/* Keeps an image of each tile in view, and paints it again only when what it shows has changed. */
#pragma once

#include "timeline/paint/tiles.h"

typedef struct TachoTileCache TachoTileCache;

/* Makes the caller's own object, such as a texture, from a new image. The image never changes. */
typedef gpointer (*TachoTileFunc)(cairo_surface_t *image);

typedef struct {
  TachoBox box;     /* in device pixels, one for each of the image */
  gpointer picture; /* valid until the next update */
} TachoPlacedTile;

TachoTileCache *tacho_tile_cache_new(TachoTileFunc make_picture, GDestroyNotify free_picture);
void tacho_tile_cache_free(TachoTileCache *cache);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoTileCache, tacho_tile_cache_free)

/* A GArray of TachoPlacedTile, from the bottom up. A cache serves one timeline and one text cache. */
GArray *tacho_tile_cache_update(TachoTileCache *cache, const TachoTimeline *timeline,
                                TachoTextCache *text_cache);
