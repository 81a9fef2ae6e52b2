/* The desktop's colours, font and scale, for widgets that draw themselves. */
#pragma once

#include "timeline/canvas/text-cache.h"
#include "timeline/canvas/theme.h"

#include <gtk/gtk.h>

GdkRGBA tacho_widget_get_text_color(GtkWidget *widget);
GdkRGBA tacho_widget_get_accent_color(GtkWidget *widget);

/* Device pixels to a logical one, and at least 1. Before GTK 4.14 it is whole, and the compositor scales. */
double tacho_widget_get_scale(GtkWidget *widget);

const TachoTheme *tacho_current_theme(void);
/* Draws the widget again whenever that changes. */
void tacho_widget_follow_theme(gpointer widget);

TachoTextCache *tacho_widget_new_text_cache(gpointer widget);
