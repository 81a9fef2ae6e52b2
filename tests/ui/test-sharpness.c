/* Each pixel that the timeline and a chart paint is one pixel of the compositor's screenshot. */
#include "timeline/charts/residency-bars.h"
#include "timeline/paint/overlay.h"
#include "timeline/paint/tile-cache.h"
#include "ui/analysis/residency-chart.h"
#include "ui/compat/style.h"
#include "ui/driver.h"
#include "ui/traces.h"

enum {
  /* Of 255. Blends and overlapping letters differ that much; a blurred edge differs far more. */
  TOLERANCE = 8,
  /* In pixels. Cairo may leave out a text's last, faint column when it replays it. A blur changes thousands.
   */
  CLIPPED_FRINGES = 20,
};

static bool
can_run(void)
{
  if (driver_get_wayland_scale() == 0)
    g_test_skip("It needs Wayland; run build-aux/test-wayland");
  else if (!GTK_CHECK_VERSION(4, 14, 0) && fmod(driver_get_wayland_scale(), 1) != 0)
    g_test_skip("A fractional scale needs GTK 4.14");
  return !g_test_failed();
}

static cairo_surface_t *
take_screenshot(void)
{
  const char *path = scratch_path("screen.png");
  driver_settle();
  driver_spawn((const char *const[]){ "grim", "-l", "0", path, NULL });
  cairo_surface_t *screen = cairo_image_surface_create_from_png(path);
  g_assert_cmpint(cairo_surface_status(screen), ==, CAIRO_STATUS_SUCCESS);
  g_test_queue_destroy((GDestroyNotify)cairo_surface_destroy, screen);
  return screen;
}

static uint32_t
color_at(cairo_surface_t *image, int x, int y)
{
  const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
  return pixels[(size_t)y * cairo_image_surface_get_stride(image) / sizeof *pixels + x];
}

static bool
look_alike(uint32_t a, uint32_t b)
{
  for (int shift = 0; shift < 24; shift += 8)
    if (abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) > TOLERANCE)
      return false;
  return true;
}

/* Leaves out a rim, since the widget's own edges may lie between two pixels. */
static int
count_differences(cairo_surface_t *image, cairo_surface_t *screen, int left, int top)
{
  int count = 0;
  for (int y = 2; y < cairo_image_surface_get_height(image) - 2; y++)
    for (int x = 2; x < cairo_image_surface_get_width(image) - 2; x++)
      count += color_at(image, x, y) != 0 &&
               !look_alike(color_at(image, x, y), color_at(screen, left + x, top + y));
  return count;
}

/* The image may be a pixel away from the widget's corner, by how the compositor rounds the window's. */
static void
assert_on_screen(GtkWidget *widget, cairo_surface_t *image, int most_differences)
{
  cairo_surface_t *screen = take_screenshot();
  const graphene_point_t corner = driver_find_on_screen(widget, 0, 0);
  int fewest = G_MAXINT;
  for (int near = 0; near < 9 && fewest > most_differences; near++) {
    const int count =
        count_differences(image, screen, (int)corner.x + near % 3 - 1, (int)corner.y + near / 3 - 1);
    fewest = MIN(fewest, count);
  }
  g_assert_cmpint(fewest, <=, most_differences);
}

static cairo_surface_t *
new_image_for(GtkWidget *widget)
{
  const double scale = driver_get_wayland_scale();
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, tacho_to_device(gtk_widget_get_width(widget), scale),
                                 tacho_to_device(gtk_widget_get_height(widget), scale));
  g_test_queue_destroy((GDestroyNotify)cairo_surface_destroy, image);
  return image;
}

/* Curves have no right answer, so their boxes and a rim are cleared, and not compared. */
static void
paint_shape(const TachoShape *shape, double scale, cairo_t *cr)
{
  const TachoBox box = tacho_shape_get_device_box(shape, scale);
  if (box.width <= 0 || box.height <= 0)
    return;
  const int rim = shape->kind != TACHO_SHAPE_RECTANGLE;
  cairo_set_operator(cr, rim ? CAIRO_OPERATOR_CLEAR : CAIRO_OPERATOR_OVER);
  tacho_cairo_set_color(cr, shape->color, shape->alpha);
  cairo_rectangle(cr, box.x - rim, box.y - rim, box.width + 2 * rim, box.height + 2 * rim);
  cairo_fill(cr);
}

static void
assert_timeline_is_sharp(TachoTimelineView *view)
{
  driver_settle();
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  g_assert_cmpfloat(timeline->style.scale, ==, driver_get_wayland_scale());
  g_autoptr(TachoTextCache) text_cache = tacho_widget_new_text_cache(view);
  g_autoptr(TachoTileCache) cache =
      tacho_tile_cache_new((TachoTileFunc)cairo_surface_reference, (GDestroyNotify)cairo_surface_destroy);
  cairo_surface_t *image = new_image_for(GTK_WIDGET(view));
  cairo_t *cr = cairo_create(image);
  tacho_cairo_set_color(cr, timeline->style.theme->gutter, 1);
  cairo_paint(cr);
  g_autoptr(GArray) tiles = tacho_tile_cache_update(cache, timeline, text_cache);
  for (guint i = 0; i < tiles->len; i++) {
    const TachoPlacedTile *tile = &g_array_index(tiles, TachoPlacedTile, i);
    cairo_set_source_surface(cr, tile->picture, tile->box.x, tile->box.y);
    cairo_paint(cr);
  }
  g_autoptr(GArray) shapes = tacho_overlay_lay_out(timeline, text_cache);
  for (guint i = 0; i < shapes->len; i++)
    paint_shape(&g_array_index(shapes, TachoShape, i), timeline->style.scale, cr);
  cairo_destroy(cr);
  cairo_surface_flush(image);
  assert_on_screen(GTK_WIDGET(view), image, 0);
}

/* Moves it by a pixel each way and keeps its size, so that GTK sees no need to draw it again. */
static void
nudge(GtkWidget *widget, int step)
{
  gtk_widget_set_margin_start(widget, step);
  gtk_widget_set_margin_top(widget, step);
  gtk_widget_set_margin_end(widget, 3 - step);
  gtk_widget_set_margin_bottom(widget, 3 - step);
}

/* Sway may stretch a window that, with its shadow, is not a whole number of device pixels. */
static void
make_size_whole(GtkWindow *window)
{
  GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window));
  int width, height;
  gtk_window_get_default_size(window, &width, &height);
  gtk_window_set_default_size(window, width - gdk_surface_get_width(surface) % 4,
                              height - gdk_surface_get_height(surface) % 4);
  wait_until(gdk_surface_get_width(surface) % 4 == 0 && gdk_surface_get_height(surface) % 4 == 0);
}

static TachoTimelineView *
open_fixture(GtkWindow *window)
{
  make_size_whole(window);
  g_test_message("Drawn by %s", G_OBJECT_TYPE_NAME(gtk_native_get_renderer(GTK_NATIVE(window))));
  open_path(window, g_test_get_filename(G_TEST_DIST, "fixtures", "guest-two-clusters.pftrace", NULL));
  return wait_for_timeline(window);
}

static void
test_timeline(void)
{
  if (!can_run())
    return;
  TachoTimelineView *view = open_fixture(driver_new_window());
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  /* A scrollbar would cover a part. */
  GtkWidget *scroller = gtk_widget_get_ancestor(GTK_WIDGET(view), GTK_TYPE_SCROLLED_WINDOW);
  gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(scroller), GTK_POLICY_NEVER, GTK_POLICY_EXTERNAL);
  assert_timeline_is_sharp(view);

  timeline->range =
      (TachoSpan){ tacho_viewport_time(&timeline->view, 101), tacho_viewport_time(&timeline->view, 302) };
  for (int scroll = 1; scroll <= 3; scroll++) {
    tacho_timeline_set_scroll(timeline, scroll);
    g_assert_cmpint(timeline->scroll, ==, scroll);
    tacho_timeline_view_changed(view);
    assert_timeline_is_sharp(view);
  }
  for (int step = 0; step <= 2; step++) {
    nudge(scroller, step);
    assert_timeline_is_sharp(view);
  }
}

static void
test_chart(void)
{
  if (!can_run())
    return;
  GtkWindow *window = driver_new_window();
  open_fixture(window);
  send_input("key alt+u");
  click_label(window, "Residency");
  send_input("mousemove 0 0");
  wait_until(find_widget(window, TACHO_TYPE_RESIDENCY_CHART) != NULL);
  GtkWidget *chart = find_widget(window, TACHO_TYPE_RESIDENCY_CHART);
  g_autoptr(TachoReportTable) table = NULL;
  g_object_get(chart, "table", &table, NULL);
  wait_until(tacho_report_table_get_report(table) != NULL && gtk_widget_get_height(chart) > 0);
  g_autoptr(TachoResidencyBars) bars = tacho_residency_bars_new(tacho_report_table_get_report(table));
  g_autoptr(TachoTextCache) text_cache = tacho_widget_new_text_cache(chart);

  for (int step = 0; step <= 2; step++) {
    nudge(chart, step);
    driver_settle();
    const double scale = driver_get_wayland_scale();
    cairo_surface_t *image = new_image_for(chart);
    cairo_surface_set_device_scale(image, scale, scale);
    cairo_t *cr = cairo_create(image);
    TachoCanvas canvas;
    tacho_canvas_begin(&canvas, cr,
                       (TachoBox){ 0, 0, gtk_widget_get_width(chart), gtk_widget_get_height(chart) }, scale,
                       text_cache);
    tacho_residency_bars_paint(bars, tacho_current_theme(), tacho_report_table_get_selected(table), &canvas);
    tacho_canvas_end(&canvas);
    cairo_destroy(cr);
    assert_on_screen(chart, image, CLIPPED_FRINGES);
  }
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/sharpness/timeline", test_timeline);
  g_test_add_func("/sharpness/chart", test_chart);
  return driver_run();
}
