#include "ui/widgets/pixel-grid.h"

#include "ui/compat/style.h"

typedef struct {
  double scale;
  double x; /* from the widget's corner to the nearest device pixel's, in logical pixels */
  double y;
} Grid;

typedef struct {
  GtkWidget *widget;
  GdkFrameClock *clock;
  Grid grid;
} Follower;

static double
way_to_pixel(double position, double scale)
{
  return floor(position * scale + 0.5) / scale - position;
}

static Grid
find_grid(GtkWidget *widget)
{
  const double scale = tacho_widget_get_scale(widget);
  GtkNative *native = gtk_widget_get_native(widget);
  graphene_point_t corner;
  if (native == NULL || !gtk_widget_compute_point(widget, GTK_WIDGET(native), graphene_point_zero(), &corner))
    return (Grid){ .scale = scale };
  double x, y;
  gtk_native_get_surface_transform(native, &x, &y);
  return (Grid){ scale, way_to_pixel(x + corner.x, scale), way_to_pixel(y + corner.y, scale) };
}

/* GTK tells a widget nothing when it only moves, and shows its old picture in the new place. */
static void
check_grid(Follower *follower)
{
  const Grid old = follower->grid, now = find_grid(follower->widget);
  if (now.scale != old.scale || now.x != old.x || now.y != old.y)
    gtk_widget_queue_draw(follower->widget);
  follower->grid = now;
}

static void
on_map(Follower *follower)
{
  follower->clock = g_object_ref(gtk_widget_get_frame_clock(follower->widget));
  g_signal_connect_data(follower->clock, "layout", G_CALLBACK(check_grid), follower, NULL,
                        G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  /* Which property has the scale depends on the version of GTK. */
  g_signal_connect_swapped(gtk_native_get_surface(gtk_widget_get_native(follower->widget)), "notify",
                           G_CALLBACK(check_grid), follower);
  check_grid(follower);
}

static void
on_unmap(Follower *follower)
{
  g_signal_handlers_disconnect_by_data(gtk_native_get_surface(gtk_widget_get_native(follower->widget)),
                                       follower);
  g_signal_handlers_disconnect_by_data(follower->clock, follower);
  g_clear_object(&follower->clock);
}

void
tacho_pixel_grid_follow(gpointer widget)
{
  Follower *follower = g_new(Follower, 1);
  *follower = (Follower){ .widget = widget };
  g_object_set_data_full(widget, "tacho-pixel-grid", follower, g_free);
  g_signal_connect_swapped(widget, "map", G_CALLBACK(on_map), follower);
  g_signal_connect_swapped(widget, "unmap", G_CALLBACK(on_unmap), follower);
}

void
tacho_pixel_grid_enter(GtkWidget *widget, GtkSnapshot *snapshot)
{
  const Grid grid = find_grid(widget);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT((float)grid.x, (float)grid.y));
  gtk_snapshot_scale(snapshot, (float)(1 / grid.scale), (float)(1 / grid.scale));
}

void
tacho_pixel_grid_begin_canvas(GtkWidget *widget, TachoCanvas *canvas, cairo_t *cr, TachoTextCache *text_cache)
{
  const Grid grid = find_grid(widget);
  cairo_translate(cr, grid.x, grid.y);
  tacho_canvas_begin(canvas, cr,
                     (TachoBox){ 0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget) },
                     grid.scale, text_cache);
}
