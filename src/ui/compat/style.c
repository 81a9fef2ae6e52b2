#include "ui/compat/style.h"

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

double
tacho_widget_get_scale(GtkWidget *widget)
{
#if GTK_CHECK_VERSION(4, 14, 0)
  GtkNative *native = gtk_widget_get_native(widget);
  if (native != NULL && gtk_native_get_surface(native) != NULL)
    return MAX(gdk_surface_get_scale(gtk_native_get_surface(native)), 1);
#endif
  return gtk_widget_get_scale_factor(widget);
}

const TachoTheme *
tacho_current_theme(void)
{
  AdwStyleManager *styles = adw_style_manager_get_default();
  return tacho_theme_get(adw_style_manager_get_dark(styles), adw_style_manager_get_high_contrast(styles));
}

void
tacho_widget_follow_theme(gpointer widget)
{
  g_signal_connect_object(adw_style_manager_get_default(), "notify", G_CALLBACK(gtk_widget_queue_draw),
                          widget, G_CONNECT_SWAPPED);
}

TachoTextCache *
tacho_widget_new_text_cache(gpointer widget)
{
  PangoContext *fonts = gtk_widget_get_pango_context(widget);
  const double dpi = pango_cairo_context_get_resolution(fonts);
  return tacho_text_cache_new(pango_context_get_font_description(fonts), dpi > 0 ? dpi : 96);
}
