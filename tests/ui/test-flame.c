/* The flame graph in the real window, driven with the pointer and the keyboard. */
#include "support/stack-writer.h"
#include "ui/analysis/call-table.h"
#include "ui/analysis/flame-graph.h"
#include "ui/analysis/flame-view.h"
#include "ui/analysis/report-table.h"
#include "ui/driver.h"
#include "ui/traces.h"

#include <glib/gstdio.h>

/* Of ten samples, six are in hot(), three in a function named with markup, and one has no stack. */
static GByteArray *
ten_samples(void)
{
  GByteArray *bytes = trace_new();
  put_thread(bytes, 0, 7, "app", 7, "app");
  put_slice(bytes, 0, 0, 100 * MS, 7);
  put_counter_names(bytes, 5, "cycles");
  put_counts(bytes, 5, 0, 0, "0");
  for (int i = 1; i <= 10; i++)
    put_stack(bytes, 5, 0, 9 * MS * i, 7, (uint64_t)i * i,
              i <= 6   ? "main;_Z3hotv"
              : i <= 9 ? "main;<b>cold"
                       : NULL);
  return bytes;
}

static TachoTimelineView *
open_stacks(GtkWindow *window, GByteArray *bytes)
{
  open_path(window, scratch_write("a.pftrace", bytes->data, bytes->len));
  g_byte_array_unref(bytes);
  TachoTimelineView *view = wait_for_timeline(window);
  click_label(window, "Stacks");
  return view;
}

static TachoFlameGraph *
wait_for_graph(GtkWindow *window)
{
  TachoFlameGraph *graph;
  wait_until((graph = find_widget(window, TACHO_TYPE_FLAME_GRAPH)) != NULL &&
             gtk_widget_get_width(GTK_WIDGET(graph)) > 0);
  return graph;
}

static bool
is_named(const TachoFlame *flame, uint32_t node, const char *name)
{
  return strcmp(tacho_flame_name(flame, node, false), name) == 0;
}

static void
test_zoom(void)
{
  GtkWindow *window = driver_new_window();
  open_stacks(window, ten_samples());
  TachoFlameGraph *graph = wait_for_graph(window);
  const TachoFlame *flame = tacho_flame_graph_get_flame(graph);
  wait_until(find_label(window, "10 samples · 1 sample has no call stack") != NULL);

  const GdkRectangle hot = tacho_flame_graph_get_area(graph, 3);
  move_to(graph, hot.x + hot.width / 2.0, hot.y + hot.height / 2.0);
  send_input("click 1");
  wait_until(is_named(flame, flame->zoom, "hot()"));
  send_input("key BackSpace");
  wait_until(is_named(flame, flame->zoom, "main"));
  send_input("key Down Right Return");
  wait_until(is_named(flame, flame->zoom, "<b>cold"));
  wait_until(find_label(window, "3 samples · 30*% of all · <b>cold") != NULL);
  click(find_button(window, "Show All Samples"));
  wait_until(flame->zoom == 0);
}

static void
test_the_call_table_keeps_in_step(void)
{
  GtkWindow *window = driver_new_window();
  open_stacks(window, ten_samples());
  TachoFlameGraph *graph = wait_for_graph(window);
  const TachoFlame *flame = tacho_flame_graph_get_flame(graph);
  GtkWidget *calls = find_widget(window, TACHO_TYPE_CALL_TABLE);
  click_label(calls, tacho_flame_name(flame, 1, true));
  wait_until(flame->cursor == 1);
  send_input("key Right Right Return Down");
  wait_until(is_named(flame, flame->zoom, "main") && flame->cursor == 3 &&
             find_label(calls, "66.7%") != NULL);
  g_assert_nonnull(find_label(window, "6 samples · 66.7% of the zoom · 60.0% of all · hot*"));
  send_input("key Left Left");
  wait_until(find_label(calls, "<b>cold") == NULL);

  gtk_widget_grab_focus(GTK_WIDGET(graph));
  send_input("key Down Right");
  wait_until(is_named(flame, flame->cursor, "<b>cold") && find_label(calls, "<b>cold") != NULL);
  GtkSelectionModel *selection = gtk_column_view_get_model(find_widget(calls, GTK_TYPE_COLUMN_VIEW));
  g_assert_true(gtk_selection_model_is_selected(selection, 4));
}

static void
test_search_invert_and_table(void)
{
  GtkWindow *window = driver_new_window();
  open_stacks(window, ten_samples());
  TachoFlameGraph *graph = wait_for_graph(window);
  const TachoFlame *flame = tacho_flame_graph_get_flame(graph);
  click(find_widget(find_widget(window, TACHO_TYPE_FLAME_VIEW), GTK_TYPE_SEARCH_ENTRY));
  type_text("COLD");
  wait_until(find_label(window, "30*% matched") != NULL);
  click_label(window, "Inverted");
  wait_until(flame->tree->is_inverted && is_named(flame, 1, "hot()"));
  click_label(window, "Functions");
  wait_until(find_label(window, "<b>cold") != NULL && find_label(window, "hot()") == NULL);
}

static void
test_range_and_weight(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_stacks(window, ten_samples());
  wait_for_graph(window);
  point_at(view, TACHO_TRACK_SCHED, 0, 13 * MS);
  send_input("mousedown 1");
  point_at(view, TACHO_TRACK_SCHED, 0, 40 * MS);
  send_input("mouseup 1");
  wait_until(find_label(window, "3 samples") != NULL);
  gtk_drop_down_set_selected(find_widget(find_widget(window, TACHO_TYPE_FLAME_VIEW), GTK_TYPE_DROP_DOWN), 1);
  wait_until(find_label(window, "15 cycles · 3 samples") != NULL);
}

static void
test_download_and_lines(void)
{
  serve_symbols();
  GByteArray *bytes = ten_samples();
  for (int i = 1; i <= 7; i++)
    put_stack_of_build(bytes, 5, 0, (90 + i) * MS, 7, 100 + i, "main;0x100000", SERVED_BUILD);
  GtkWindow *window = driver_new_window();
  open_stacks(window, bytes);
  TachoFlameGraph *graph = wait_for_graph(window);
  const TachoFlame *flame = tacho_flame_graph_get_flame(graph);
  g_assert_true(is_named(flame, 3, "app.so+0x100000"));
  g_assert_false(g_file_test(scratch_path("cache"), G_FILE_TEST_EXISTS));
  click(find_widget(find_widget(window, TACHO_TYPE_FLAME_VIEW), GTK_TYPE_MENU_BUTTON));
  click_label(window, "Download From debuginfod");
  wait_until(is_named(flame, 3, "hot"));

  gtk_widget_grab_focus(GTK_WIDGET(graph));
  send_input("key Down Down Down l");
  wait_until(find_label(window, "*with-lines.c:6") != NULL);
  g_assert_null(find_label(window, "<b>cold"));
  click_label(window, "All Functions");
  wait_until(find_label(window, "<b>cold") != NULL);
}

static void
test_differences(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_stacks(window, ten_samples());
  TachoFlameGraph *graph = wait_for_graph(window);
  const TachoFlame *flame = tacho_flame_graph_get_flame(graph);
  click_label(window, "Differences");
  click_label(window, "Keep This Range");
  point_at(view, TACHO_TRACK_SCHED, 0, 13 * MS);
  send_input("mousedown 1");
  point_at(view, TACHO_TRACK_SCHED, 0, 40 * MS);
  send_input("mouseup 1");
  wait_until(find_label(window, "Before: 10 samples, with 40.0% in calls that are gone") != NULL);
  g_assert_true(is_named(flame, 3, "hot()"));
  g_autofree char *description = tacho_flame_graph_dup_description(graph, 3);
  assert_contains(description, "Before: 6 samples · 60.0% of all\n▲ 40.0 points");
}

static void
test_without_stacks(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = trace_new();
  put_slice(bytes, 0, 0, 100 * MS, 7);
  put_counter_names(bytes, 5, "cycles");
  put_stack(bytes, 5, 0, MS, 7, 1, NULL);
  put_stack(bytes, 5, 0, 2 * MS, 7, 2, NULL);
  open_path(window, trace_save(bytes));
  g_byte_array_unref(bytes);
  wait_for_timeline(window);
  wait_until(find_label(window, "Metrics") != NULL);
  g_assert_null(find_label(window, "Stacks"));
}

/* The counts are those of Perfetto's trace_processor. */
static void
test_traced_perf(void)
{
  GtkWindow *window = driver_new_window();
  if (open_shared(window, "traces/emulator-perf-cpu-clock.pftrace") == NULL)
    return;
  click_label(window, "Stacks");
  wait_until(find_label(window, "742 samples · 58 samples have no call stack") != NULL);
  click_label(window, "Inverted");
  const TachoFlame *flame = tacho_flame_graph_get_flame(wait_for_graph(window));
  wait_until(flame->tree->is_inverted && is_named(flame, 1, "transfer_max_buffers"));
  g_assert_cmpuint(flame->tree->nodes[1].total, ==, 179);
}

/* As plain “perf record” makes them: no scheduling, and no CPUs. */
static void
test_nothing_but_samples(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_shared(window, "profiles/simpleperf-app-protobuf.trace");
  if (view == NULL)
    return;
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  g_autofree char *title = tacho_track_dup_title(timeline->trace, timeline->focus);
  g_assert_cmpstr(title, ==, "Samples");
  gtk_widget_grab_focus(GTK_WIDGET(view));
  send_input("key p");
  wait_until(timeline->pinned->len == 1);
  click_label(window, "Stacks");
  wait_for_graph(window);
}

static void
test_add_a_folder(void)
{
  GtkWindow *window = driver_new_window();
  open_stacks(window, ten_samples());
  wait_for_graph(window);
  g_assert_no_errno(g_mkdir(scratch_path("symbols"), 0700));
  click(find_widget(find_widget(window, TACHO_TYPE_FLAME_VIEW), GTK_TYPE_MENU_BUTTON));
  click_label(window, "Add a Folder of Symbols…");
  choose_file(scratch_path("symbols"));
  wait_until(find_label(window, "That folder has no further symbols*") != NULL);
  wait_for_graph(window);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/flame/call-table", test_the_call_table_keeps_in_step);
  g_test_add_func("/flame/zoom", test_zoom);
  g_test_add_func("/flame/search-invert-and-table", test_search_invert_and_table);
  g_test_add_func("/flame/range-and-weight", test_range_and_weight);
  g_test_add_func("/flame/download-and-lines", test_download_and_lines);
  g_test_add_func("/flame/differences", test_differences);
  g_test_add_func("/flame/without-stacks", test_without_stacks);
  g_test_add_func("/flame/traced-perf", test_traced_perf);
  g_test_add_func("/flame/nothing-but-samples", test_nothing_but_samples);
  g_test_add_func("/choosers/add-a-folder", test_add_a_folder);
  return driver_run();
}
