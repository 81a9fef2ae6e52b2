#include "ui/widgets/toasts.h"

#include <glib/gi18n.h>

#define LATEST_TOAST "tacho-latest-toast"

enum {
  SUCCESS_SECONDS = 3
};

/* The nearest that is on screen, or else the window's. */
static AdwToastOverlay *
find_toast_overlay(GtkWidget *widget)
{
  AdwToastOverlay *overlay = NULL;
  for (; widget != NULL; widget = gtk_widget_get_parent(widget))
    if (ADW_IS_TOAST_OVERLAY(widget) && (overlay == NULL || !gtk_widget_get_mapped(GTK_WIDGET(overlay))))
      overlay = ADW_TOAST_OVERLAY(widget);
  return overlay;
}

static AdwToast *
new_toast(const char *text)
{
  g_autofree char *markup = g_markup_escape_text(text, -1);
  AdwToast *toast = adw_toast_new(markup);
  adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
  return toast;
}

static void
forget_toast(AdwToast *toast, GObject *overlay)
{
  if (g_object_get_data(overlay, LATEST_TOAST) == toast)
    g_object_set_data(overlay, LATEST_TOAST, NULL);
}

/* A repeat takes the place of the toast before it, or each would wait for a turn of its own. */
static void
show_toast(GtkWidget *widget, AdwToast *toast)
{
  AdwToastOverlay *overlay = find_toast_overlay(widget);
  AdwToast *latest = g_object_get_data(G_OBJECT(overlay), LATEST_TOAST);
  if (latest != NULL && strcmp(adw_toast_get_title(latest), adw_toast_get_title(toast)) == 0)
    adw_toast_dismiss(latest);
  g_object_set_data(G_OBJECT(overlay), LATEST_TOAST, toast);
  g_signal_connect_object(toast, "dismissed", G_CALLBACK(forget_toast), overlay, 0);
  adw_toast_overlay_add_toast(overlay, toast);
}

AdwToast *
tacho_toast(gpointer widget, const char *text, const char *undo_action_or_null)
{
  AdwToast *toast = new_toast(text);
  adw_toast_set_action_name(toast, undo_action_or_null);
  adw_toast_set_button_label(toast, undo_action_or_null != NULL ? _("_Undo") : NULL);
  show_toast(widget, toast);
  return toast;
}

void
tacho_toast_outcome(gpointer widget, const char *text, gboolean has_failed)
{
  AdwToast *toast = new_toast(text);
  adw_toast_set_timeout(toast, has_failed ? 0 : SUCCESS_SECONDS);
  show_toast(widget, toast);
}

void
tacho_toast_saved(gpointer widget, const char *file_name, const GError *error_or_null)
{
  g_autofree char *text = error_or_null == NULL ? g_strdup_printf(_("Saved “%s”"), file_name)
                                                : g_strdup_printf(_("Could not save “%s”: %s"), file_name,
                                                                  error_or_null->message);
  tacho_toast_outcome(widget, text, error_or_null != NULL);
}
