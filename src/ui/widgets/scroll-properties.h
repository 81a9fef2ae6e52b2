/* The four properties of GtkScrollable, for a widget that has no others and scrolls only up and down. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
  GtkAdjustment *adjustments[2]; /* both by GtkOrientation */
  GtkScrollablePolicy policies[2];
} TachoScrollProperties;

void tacho_scroll_properties_override(GObjectClass *klass);

/* `on_scrolled` gets the widget and the vertical adjustment. */
void tacho_scroll_properties_set(TachoScrollProperties *self, guint id, const GValue *value,
                                 GCallback on_scrolled, gpointer widget);
void tacho_scroll_properties_get(const TachoScrollProperties *self, guint id, GValue *value);
void tacho_scroll_properties_clear(TachoScrollProperties *self, gpointer widget);
