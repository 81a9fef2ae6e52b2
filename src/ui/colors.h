/* The style's colours, for widgets that draw themselves, in the way that the version of GTK has. */
#pragma once

#include <gtk/gtk.h>

GdkRGBA tacho_widget_get_text_color(GtkWidget *widget);
GdkRGBA tacho_widget_get_accent_color(GtkWidget *widget);
