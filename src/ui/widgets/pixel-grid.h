/* Keeps what a widget paints on whole device pixels. At a fractional scale its corner may lie between two. */
#pragma once

#include "timeline/canvas/canvas.h"

#include <gtk/gtk.h>

/* Draws the widget again whenever its scale changes, or its place between two pixels. */
void tacho_pixel_grid_follow(gpointer widget);

/* From here on the snapshot counts device pixels, from the one nearest to the widget's corner. */
void tacho_pixel_grid_enter(GtkWidget *widget, GtkSnapshot *snapshot);

/* A canvas over all of the widget. `cr` has the widget's coordinates. */
void tacho_pixel_grid_begin_canvas(GtkWidget *widget, TachoCanvas *canvas, cairo_t *cr,
                                   TachoTextCache *text_cache);
