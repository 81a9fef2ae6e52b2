/* Each screen fits into 800×600, and its labels, as they are drawn, have a contrast of 4.5:1. */
#include "analysis/counts.h"
#include "support/stack-writer.h"
#include "timeline/contrast.h"
#include "ui/analysis/report-cell.h"
#include "ui/driver.h"
#include "ui/traces.h"
#include "ui/widgets/settings.h"

#include <math.h>

enum {
  WIDTH = 800,
  HEIGHT = 600,
  /* So that a letter's stem covers whole pixels. */
  SCALE = 3,
};

static cairo_surface_t *
draw(GtkWidget *content)
{
  GtkSnapshot *snapshot = gtk_snapshot_new();
  GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(content));
  gtk_widget_snapshot_child(window, content, snapshot);
  GskRenderNode *node = gtk_snapshot_free_to_node(snapshot);
  g_assert_nonnull(node);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH * SCALE, HEIGHT * SCALE);
  cairo_t *cr = cairo_create(image);
  /* Adwaita's window, behind all else. */
  const double grey = adw_style_manager_get_dark(adw_style_manager_get_default()) ? 0.141 : 0.98;
  cairo_set_source_rgb(cr, grey, grey, grey);
  cairo_paint(cr);
  cairo_scale(cr, SCALE, SCALE);
  gsk_render_node_draw(node, cr);
  cairo_destroy(cr);
  gsk_render_node_unref(node);
  cairo_surface_flush(image);
  return image;
}

static int
compare_colors(const void *a, const void *b)
{
  return (int)*(const TachoColor *)a - (int)*(const TachoColor *)b;
}

/* Between the commonest colour in the box, and the one that stands out most from it. */
static double
measure_contrast(cairo_surface_t *image, const graphene_rect_t *box)
{
  const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
  g_autoptr(GArray) colors = g_array_new(FALSE, FALSE, sizeof(TachoColor));
  /* The middle rows cross every letter. */
  for (int y = (int)((box->origin.y + box->size.height / 4) * SCALE);
       y < (int)((box->origin.y + box->size.height * 3 / 4) * SCALE); y += 2)
    for (int x = (int)(box->origin.x * SCALE); x < (int)((box->origin.x + box->size.width) * SCALE); x++)
      g_array_append_vals(colors, &(TachoColor){ pixels[y * WIDTH * SCALE + x] & 0xffffff }, 1);
  g_array_sort(colors, compare_colors);

  const TachoColor *sorted = (const TachoColor *)colors->data;
  TachoColor backdrop = 0;
  for (guint i = 0, run = 0, longest = 0; i < colors->len; i++) {
    run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
    backdrop = run > longest ? sorted[i] : backdrop;
    longest = MAX(run, longest);
  }
  double best = 1;
  for (guint i = 0; i < colors->len; i++)
    if (i == 0 || sorted[i] != sorted[i - 1])
      best = fmax(best, contrast_between(sorted[i], backdrop));
  return best;
}

static bool
is_uncovered(GtkWidget *window, GtkWidget *widget, const graphene_rect_t *box)
{
  return gtk_widget_pick(window, box->origin.x + 1, box->origin.y + 1, GTK_PICK_NON_TARGETABLE) == widget &&
         gtk_widget_pick(window, box->origin.x + box->size.width - 1, box->origin.y + box->size.height - 1,
                         GTK_PICK_NON_TARGETABLE) == widget;
}

static bool
is_transparent(GtkWidget *widget)
{
  return gtk_widget_get_opacity(widget) == 0;
}

/* Returns how many labels it measured. */
static int
check_widget(GtkWidget *widget, cairo_surface_t *image)
{
  GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
  graphene_rect_t box;
  if (!gtk_widget_get_mapped(widget) || is_transparent(widget) ||
      !gtk_widget_compute_bounds(widget, window, &box))
    return 0;
  const char *text = GTK_IS_LABEL(widget)           ? gtk_label_get_text(GTK_LABEL(widget))
                     : TACHO_IS_REPORT_CELL(widget) ? tacho_report_cell_get_text(TACHO_REPORT_CELL(widget))
                                                    : NULL;
  const graphene_rect_t screen =
      GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(window), (float)gtk_widget_get_height(window));
  if ((text != NULL || GTK_IS_BUTTON(widget)) &&
      gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLED_WINDOW) == NULL &&
      !graphene_rect_contains_rect(&screen, &box))
    g_test_fail_printf("“%s” reaches out of the window", text != NULL ? text : G_OBJECT_TYPE_NAME(widget));

  int count = text != NULL && g_utf8_strlen(text, -1) > 1 && is_uncovered(window, widget, &box);
  const double contrast = count > 0 ? measure_contrast(image, &box) : INFINITY;
  if (contrast < LEAST_CONTRAST) {
    g_test_message("“%s” has a contrast of %.2f", text, contrast);
    g_test_fail();
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    count += check_widget(child, image);
  return count;
}

/* Once the label is there. */
static void
check_screen(GtkWindow *window, const char *pattern)
{
  g_test_message("The screen with “%s”", pattern);
  wait_until(find_label(window, pattern) != NULL);
  driver_settle();
  /* Not its surface, which under a compositor has a shadow. */
  graphene_rect_t bounds;
  g_assert_true(gtk_widget_compute_bounds(GTK_WIDGET(window), GTK_WIDGET(window), &bounds));
  g_assert_cmpfloat(bounds.size.width, <=, WIDTH);
  g_assert_cmpfloat(bounds.size.height, <=, HEIGHT);
  GtkWidget *content = gtk_window_get_child(window);
  cairo_surface_t *image = draw(content);
  g_assert_cmpint(check_widget(content, image), >=, 3);
  cairo_surface_destroy(image);
}

static void
check_trace(GtkWindow *window)
{
  static const char *const tables[][2] = {
    { "usage", "CPU Time" },          { "states", "Running" }, { "top-down", "Everything · *" },
    { "metrics", "Metrics" },         { "stacks", "Stacks" },  { "watches", "Watches" },
    { "compare", "Keep This Range" },
  };
  g_autoptr(GByteArray) bytes = counts_trace();
  put_counter_names(bytes, 6, "cycles");
  put_stack(bytes, 6, 1, 35 * MS, 7, 1, "main;work");
  put_marker(bytes, 39 * MS, 7, "C|7|cut off|1");
  open_path(window, scratch_write("cut", bytes->data, bytes->len - 1));
  GtkWidget *view = GTK_WIDGET(wait_for_timeline(window));
  send_input("key period");
  check_screen(window, "End state");
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_assert_true(gtk_widget_activate_action(view, "tables.topic", "s", tables[i][0]));
    check_screen(window, tables[i][1]);
  }
  send_input("key ctrl+i");
  check_screen(window, "Problems");
}

static void
activate_row(GtkWindow *window, const char *title)
{
  wait_until(find_label(window, title) != NULL);
  g_assert_true(
      gtk_widget_activate(gtk_widget_get_ancestor(find_label(window, title), GTK_TYPE_LIST_BOX_ROW)));
}

static void
check_pane(GtkWindow *window)
{
  send_input("key ctrl+r");
  wait_until(tacho_workspace_is_loaded(driver_workspace()) && driver_fit() != NULL);
  check_screen(window, "Start Recording");
  activate_row(window, "Hardware Counters");
  check_screen(window, "Add a CPU");
  /* The settings and the list take turns. */
  click_label(window, "Add a CPU");
  check_screen(window, "Choose a CPU");
  g_assert_null(find_label(window, "Select"));
  tacho_tab_set_spec(driver_tab(),
                     tacho_registry_find(tacho_workspace_get_registry(driver_workspace()), "armv8", 0));
  tacho_workspace_edited(driver_workspace());
  check_screen(window, "Select");
  g_assert_null(find_label(window, "Leader"));
  send_input("key alt+g");
  wait_until(find_label(window, "Leader") != NULL);
  click(find_button(window, "Close This Tab"));
  click(find_button(window, "Back"));
  activate_row(window, "CPU Specifications");
  check_screen(window, "Add Files…");
  send_input("key ctrl+w ctrl+r");
  wait_until(find_label(window, "New Recording") != NULL);
}

static void
test_screens(gconstpointer scheme)
{
#ifdef __SANITIZE_ADDRESS__
  if (GPOINTER_TO_INT(scheme) == ADW_COLOR_SCHEME_FORCE_DARK) {
    g_test_skip("The light theme has run the same code under the sanitizers");
    return;
  }
#endif
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(), GPOINTER_TO_INT(scheme));
  g_settings_set_int(tacho_settings(), "window-width", WIDTH);
  g_settings_set_int(tacho_settings(), "window-height", HEIGHT);
  GtkWindow *window = driver_new_window();
  check_screen(window, "Open…");
  open_path(window, scratch_write("empty", "", 0));
  check_screen(window, "The file is empty");
  check_trace(window);
  check_pane(window);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_data_func("/screens/light", GINT_TO_POINTER(ADW_COLOR_SCHEME_FORCE_LIGHT), test_screens);
  g_test_add_data_func("/screens/dark", GINT_TO_POINTER(ADW_COLOR_SCHEME_FORCE_DARK), test_screens);
  return driver_run();
}
