#include "ui/trace/panel-height.h"

#include "ui/widgets/settings.h"

#include <math.h>

/* Until the user says otherwise, a panel that is meant to take less than half leaves the timeline half of the
 * window, whatever bars and banners there are. */
static int
choose_position(GtkPaned *paned, const char *key)
{
  g_autoptr(GVariant) chosen = g_settings_get_user_value(tacho_settings(), key);
  const double share = g_settings_get_double(tacho_settings(), key);
  const int position = (int)lround(gtk_widget_get_height(GTK_WIDGET(paned)) * (1 - share));
  GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(paned)));
  graphene_rect_t bounds;
  if (chosen != NULL || share >= 0.5 || !gtk_widget_compute_bounds(window, window, &bounds))
    return position;
  return MAX(position, (int)bounds.size.height / 2 + 8);
}

void
tacho_panel_height_save(TachoPanelHeight *height)
{
  const int whole = gtk_widget_get_height(GTK_WIDGET(height->paned)),
            position = gtk_paned_get_position(height->paned);
  if (height->key != NULL && height->is_dragged && whole > 0)
    g_settings_set_double(tacho_settings(), height->key, CLAMP(1 - (double)position / whole, 0, 1));
  height->is_dragged = false;
}

static gboolean
place_when_laid_out(GtkWidget *paned, GdkFrameClock *clock, gpointer data)
{
  TachoPanelHeight *height = data;
  if (gtk_widget_get_height(paned) == 0)
    return G_SOURCE_CONTINUE;
  height->waiting = 0;
  tacho_panel_height_switch(height, height->key);
  return G_SOURCE_REMOVE;
}

void
tacho_panel_height_switch(TachoPanelHeight *height, const char *key)
{
  GtkWidget *paned = GTK_WIDGET(height->paned);
  tacho_panel_height_save(height);
  height->key = key;
  if (key == NULL || height->waiting != 0)
    return;
  if (gtk_widget_get_height(paned) == 0 || gtk_widget_get_root(paned) == NULL)
    height->waiting = gtk_widget_add_tick_callback(paned, place_when_laid_out, height, NULL);
  else
    gtk_paned_set_position(height->paned, choose_position(height->paned, key));
  height->is_dragged = false;
}

/* A position that changes during the layout is the window's doing, and any other the user's. */
static void
on_position(TachoPanelHeight *height)
{
  height->is_dragged |= !height->is_allocating;
}

void
tacho_panel_height_init(TachoPanelHeight *height, GtkPaned *paned)
{
  *height = (TachoPanelHeight){ .paned = paned };
  g_signal_connect_swapped(paned, "notify::position", G_CALLBACK(on_position), height);
}
