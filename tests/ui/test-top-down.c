/* Metrics and the top-down view in the real window. */
#include "analysis/counts.h"
#include "ui/analysis/top-down-details.h"
#include "ui/analysis/top-down-tree.h"
#include "ui/driver.h"
#include "ui/traces.h"

static const char *
save_spec(void)
{
  g_autofree char *json = counts_dup_spec("Little", 0xd0c, 2);
  return scratch_write("little.json", json, strlen(json));
}

static TachoTimelineView *
open_counts(GtkWindow *window)
{
  g_autoptr(GByteArray) bytes = counts_trace();
  open_path(window, trace_save(bytes));
  TachoTimelineView *view = wait_for_timeline(window);
  wait_until(find_label(window, "No specification is loaded for *Neoverse N2 r0p2*") != NULL);
  return view;
}

static void
add_spec(void)
{
  g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
  g_autoptr(GFile) file = g_file_new_for_path(save_spec());
  g_list_store_append(files, file);
  tacho_workspace_add_specs(driver_workspace(), G_LIST_MODEL(files));
  wait_until(!tacho_workspace_is_busy(driver_workspace()));
}

static void
choose(GtkWindow *window, const char *current, const char *wanted)
{
  wait_until(find_label(window, current) != NULL);
  gtk_widget_grab_focus(gtk_widget_get_ancestor(find_label(window, current), GTK_TYPE_BUTTON));
  send_input("key space");
  wait_until(find_widget(window, GTK_TYPE_POPOVER) != NULL);
  click_label(find_widget(window, GTK_TYPE_POPOVER), wanted);
  wait_until(find_widget(window, GTK_TYPE_POPOVER) == NULL);
}

static void
test_the_banner_loads_a_missing_spec(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_counts(window);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  g_assert_cmpuint(timeline->all_series[0]->len, ==, 2);
  click_label(window, "Load Specification…");
  choose_file(save_spec());
  wait_until(find_label(window, "No specification is loaded for Neoverse N2 r0p2, so*") != NULL);
  g_assert_cmpuint(timeline->all_series[0]->len, ==, 4);
  point_at(view, TACHO_TRACK_METRIC, 0, 15 * MS);
  wait_until(find_label(view, "57.8%") != NULL);
  g_assert_cmpstr(find_value(view, "57.8%"), ==, "1 sample over 10 ms");
}

static void
test_from_a_thread_to_the_next_recording(void)
{
  GtkWindow *window = driver_new_window();
  open_counts(window);
  click_label(window, "Top-Down");
  wait_until(find_label(window, "Everything · Neoverse N1") != NULL);
  add_spec();
  choose(window, "Everything · Little", "worker-8 [8] · Little");
  wait_until(find_label(window, "2 samples, which is too few to trust; 1 spanned*") != NULL);
  GtkWidget *details = find_widget(window, TACHO_TYPE_TOP_DOWN_DETAILS);
  g_assert_cmpstr(find_value(details, "Front"), ==, "20 percent of cycles");

  choose(window, "worker-8 [8] · Little", "worker-7 [7] · Little");
  wait_until(find_label(details, "100 * BACK / CPU_CYCLES") != NULL);
  g_assert_cmpstr(find_value(details, "<b>Back</b>"), ==, "60 percent of cycles");
  g_assert_cmpstr(find_value(details, "BACK"), ==, "600");
  g_assert_nonnull(find_label(window, "Not recorded"));

  click_label(window, "Record These Next");
  wait_until(find_label(window, "*: 4 of 6 counters") != NULL);
  g_assert_cmpstr(driver_tab()->spec->product, ==, "Little");
  click_label(find_widget(window, ADW_TYPE_TAB_BAR), "trace.pftrace");
  click_label(window, "Find Where");
  wait_until(find_label(window, "*: 1 of 6 counters") != NULL);
  g_assert_true(driver_tab()->call_stacks);
}

static void
test_a_small_window_has_a_menu_of_tables(void)
{
  GtkWindow *window = driver_new_window();
  open_counts(window);
  gtk_window_set_default_size(window, 800, 600);
  wait_until(gtk_widget_get_width(GTK_WIDGET(window)) <= 800);
  choose(window, "Tables", "Top-Down");
  wait_until(find_label(window, "Everything · *") != NULL);
}

static void
test_ten_rows_fit_a_small_screen(void)
{
  GtkWindow *window = driver_new_window();
  gtk_window_set_default_size(window, 1280, 720);
  wait_until(gtk_widget_get_height(GTK_WIDGET(window)) <= 720);
  open_counts(window);
  add_spec();
  click_label(window, "Top-Down");
  wait_until(find_label(window, "Not recorded") != NULL);
  driver_settle();
  GtkWidget *tree = find_widget(window, TACHO_TYPE_TOP_DOWN_TREE);
  GtkWidget *row = gtk_widget_get_first_child(find_widget(tree, GTK_TYPE_LIST_VIEW));
  graphene_rect_t bounds;
  g_assert_true(gtk_widget_compute_bounds(row, tree, &bounds));
  g_assert_cmpint(gtk_widget_get_height(tree) / (int)bounds.size.height, >=, 10);
}

static void
test_the_user_picks_a_spec(void)
{
  GtkWindow *window = driver_new_window();
  open_counts(window);
  add_spec();
  click_label(window, "Top-Down");
  choose(window, "Everything · Little", "CPU 1 · Neoverse N2");
  choose(window, "Automatic: Any Armv8 CPU", "Little r0p2");
  wait_until(find_label(window, "No specification*") == NULL &&
             find_label(window, "CPU 1 · Neoverse N2") != NULL);
  wait_until(find_label(window, "40 percent of cycles") != NULL);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/choosers/the-banner-loads-a-missing-spec", test_the_banner_loads_a_missing_spec);
  g_test_add_func("/top-down/from-a-thread-to-the-next-recording", test_from_a_thread_to_the_next_recording);
  g_test_add_func("/top-down/a-small-window-has-a-menu-of-tables", test_a_small_window_has_a_menu_of_tables);
  g_test_add_func("/top-down/ten-rows-fit-a-small-screen", test_ten_rows_fit_a_small_screen);
  g_test_add_func("/top-down/the-user-picks-a-spec", test_the_user_picks_a_spec);
  return driver_run();
}
