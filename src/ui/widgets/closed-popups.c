#include "ui/widgets/closed-popups.h"

#include <gtk/gtk.h>
#include <stdbool.h>

static gulong
find_handler(GdkSurface *surface, guint signal, GtkNative *popup, GSignalMatchType also)
{
  return g_signal_handler_find(surface, G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DATA | also, signal, 0, NULL, NULL,
                               popup);
}

/* After a layout, gdk_surface_ensure_motion() makes up a motion for the surface under the pointer, even for a
 * popup that a quick click has closed meanwhile. The pointer then counts as inside that popup, so each layout
 * of the window asks for another such motion, and a click where the popup was is lost. */
static gboolean
filter_event(GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GdkSurface *surface = g_value_get_object(&values[0]);
  GdkEvent *event = g_value_peek_pointer(&values[1]);
  GtkNative *popup = GDK_IS_POPUP(surface) ? gtk_native_get_for_surface(surface) : NULL;
  const gulong delivery = popup != NULL ? find_handler(surface, hint->signal_id, popup, 0) : 0;
  if (delivery == 0)
    return TRUE;

  /* A hook cannot stop the signal, and no handler can come before GTK's. */
  const bool is_stale =
      gdk_event_get_event_type(event) == GDK_MOTION_NOTIFY && !gtk_widget_get_mapped(GTK_WIDGET(popup));
  const bool is_blocked = find_handler(surface, hint->signal_id, popup, G_SIGNAL_MATCH_UNBLOCKED) == 0;
  if (is_stale && !is_blocked)
    g_signal_handler_block(surface, delivery);
  else if (!is_stale && is_blocked)
    g_signal_handler_unblock(surface, delivery);
  return TRUE;
}

void
tacho_closed_popups_ignore_motion(void)
{
  /* The signal exists only once its class does. */
  g_autoptr(GTypeClass) surfaces = g_type_class_ref(GDK_TYPE_SURFACE);
  g_signal_add_emission_hook(g_signal_lookup("event", G_TYPE_FROM_CLASS(surfaces)), 0, filter_event, NULL,
                             NULL);
}
