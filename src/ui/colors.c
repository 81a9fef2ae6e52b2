#include "ui/colors.h"

#include <adwaita.h>

GdkRGBA
tacho_widget_get_text_color(GtkWidget *widget)
{
  GdkRGBA color;
#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color(widget, &color);
#else
  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
#endif
  return color;
}

GdkRGBA
tacho_widget_get_accent_color(GtkWidget *widget)
{
  GdkRGBA color;
#if ADW_CHECK_VERSION(1, 6, 0)
  adw_accent_color_to_rgba(adw_style_manager_get_accent_color(adw_style_manager_get_default()), &color);
#else
  if (!gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "accent_bg_color", &color))
    color = tacho_widget_get_text_color(widget);
#endif
  return color;
}
