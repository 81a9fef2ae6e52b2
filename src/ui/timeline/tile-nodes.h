/* The timeline's tiles as render nodes, each with its corner at the origin. */
#pragma once

#include "timeline/paint/tile-cache.h"

#include <gtk/gtk.h>

/* Its pictures are of the kind that the widget's renderer draws fastest. */
TachoTileCache *tacho_tile_nodes_new_cache(GtkWidget *widget);

/* The snapshot counts device pixels. */
void tacho_tile_nodes_append(const TachoPlacedTile *placed, GtkSnapshot *snapshot);
