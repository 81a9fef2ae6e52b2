/* The tracks of threads and the tables in the real window, driven with the pointer and the keyboard. */
#include "support/run-cli.h"
#include "support/trace-writer.h"
#include "ui/analysis/report-table.h"
#include "ui/analysis/residency-chart.h"
#include "ui/driver.h"
#include "ui/inspector/details-view.h"
#include "ui/traces.h"

/* Thread 7 runs for 30 ms, 8 for 20 ms, and 9 for 10 ms after it has waited for 5 ms. */
static GByteArray *
three_threads(void)
{
  GByteArray *bytes = trace_new();
  put_thread(bytes, 0, 9, "=<b>a,b</b>", 9, "app");
  put_slice(bytes, 0, 0, 30 * MS, 7);
  put_slice(bytes, 1, 0, 10 * MS, 8);
  put_waking(bytes, 0, 25 * MS, 7, 9);
  put_slice(bytes, 1, 30 * MS, 10 * MS, 9);
  put_slice(bytes, 1, 90 * MS, 10 * MS, 8);
  return bytes;
}

static TachoTimelineView *
open_bytes(GtkWindow *window, const char *name, GByteArray *bytes)
{
  open_path(window, scratch_write(name, bytes->data, bytes->len));
  g_byte_array_unref(bytes);
  return wait_for_timeline(window);
}

/* Whether the table on screen has that column, with these texts from the top. */
static bool
column_begins(GtkWindow *window, const char *name, const char *expected)
{
  TachoReportTable *table = find_widget(window, TACHO_TYPE_REPORT_TABLE);
  const TachoReport *report = table != NULL ? tacho_report_table_get_report(table) : NULL;
  g_autoptr(GString) texts = g_string_new(NULL);
  for (uint32_t column = 0; report != NULL && report->headings[column].name != NULL; column++) {
    const GArray *rows = tacho_report_table_get_rows(table);
    for (guint i = 0; strcmp(report->headings[column].name, name) == 0 && i < rows->len; i++) {
      g_autofree char *text = tacho_report_dup_text(report, g_array_index(rows, uint32_t, i), column);
      g_string_append_printf(texts, "%s|", text);
    }
  }
  g_string_append_c(texts, '$');
  return g_str_has_prefix(texts->str, expected);
}

static void
drag_range(TachoTimelineView *view, int64_t from, int64_t to)
{
  point_at(view, TACHO_TRACK_SCHED, 0, from);
  send_input("mousedown 1");
  point_at(view, TACHO_TRACK_SCHED, 1, to);
  send_input("mouseup 1");
}

static void
test_a_range_without_slices_says_so(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = three_threads();
  put_marker(bytes, 1 * MS, 7, "B|7|early");
  put_marker(bytes, 2 * MS, 7, "E|7");
  drag_range(open_bytes(window, "trace", bytes), 20 * MS, 80 * MS);
  wait_until(find_widget(window, TACHO_TYPE_REPORT_TABLE) != NULL);
  click_label(window, "Slices");
  wait_until(find_label(window, "No slices here") != NULL);
  g_assert_null(find_label(window, "Frames"));
  g_assert_null(find_label(window, "Residency"));
}

static void
test_a_row_opens_to_its_instances(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = three_threads();
  put_marker(bytes, 1 * MS, 7, "B|7|<b>frame 1");
  put_marker(bytes, 2 * MS, 7, "E|7");
  put_marker(bytes, 3 * MS, 7, "B|7|<b>frame 22");
  put_marker(bytes, 6 * MS, 7, "E|7");
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(open_bytes(window, "trace", bytes));
  click_label(window, "Slices");
  wait_until(column_begins(window, "pattern", "<b>frame *|$") && find_label(window, "4.000 ms") != NULL);
  driver_settle();
  click(find_widget(find_widget(window, TACHO_TYPE_REPORT_TABLE), GTK_TYPE_IMAGE));
  wait_until(column_begins(window, "name", "<b>frame 22|<b>frame 1|$"));
  /* Not Down: in GTK 4.18 the first press selects the row that has the focus. */
  send_input("key End");
  wait_until(timeline->selected.kind == TACHO_PLACE_LANE_SLICE && timeline->selected.row == 0);
  send_input("key Escape");
  wait_until(column_begins(window, "pattern", "<b>frame *|$"));
  send_input("key Return");
  wait_until(column_begins(window, "dur", "3 ms|1 ms|$"));
  click(find_button(window, "Back to All Rows"));
  wait_until(column_begins(window, "count", "2|$"));
}

static void
test_a_counters_row_leads_to_its_track(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = three_threads();
  put_marker(bytes, 0, 9, "C|9|queue|2");
  put_marker(bytes, 75 * MS, 9, "C|9|queue|6");
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(open_bytes(window, "trace", bytes));
  click_label(window, "Counters");
  click_label(window, "+4.00");
  g_assert_true(column_begins(window, "mean", "3|$"));
  wait_until(timeline->focus != NULL && timeline->focus->counter != NULL);
}

static void
test_the_information_folds_long_lists(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = three_threads();
  put_marker(bytes, 0, 9, "C|9|queue|2");
  put_polled(bytes, 0, 500000, 500000);
  open_bytes(window, "trace", bytes);
  click(find_button(window, "*Information*"));
  wait_until(find_label(window, "Overview") != NULL && find_label(window, "? More") != NULL);
  g_assert_null(find_label(window, "Known processes that ran"));
  click_label(window, "? More");
  wait_until(find_label(window, "Known processes that ran") != NULL);
}

static void
test_the_residency_chart_selects_a_row(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = three_threads();
  put_polled(bytes, 0, 500000, 500000);
  put_polled(bytes, 50 * MS, 2000000, 2000000);
  open_bytes(window, "trace", bytes);
  click_label(window, "Residency");
  wait_until(find_label(window, "0.500 GHz") != NULL);
  driver_settle();
  GtkWidget *chart = find_widget(window, TACHO_TYPE_RESIDENCY_CHART);
  TachoReportTable *table = find_widget(window, TACHO_TYPE_REPORT_TABLE);
  move_to(chart, gtk_widget_get_width(chart) - 20, 40);
  send_input("click 1");
  wait_until(tacho_report_table_get_selected(table) == 1);
}

static void
test_a_drag_tells_who_used_the_cpu(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_bytes(window, "a.pftrace", three_threads());
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  drag_range(view, 15 * MS, 35 * MS);
  wait_until(column_begins(window, "tid", "7|9|$"));
  send_input("key Escape");
  wait_until(column_begins(window, "cpu_ns", "30 ms|20 ms|10 ms|$"));

  click_label(window, "Switches");
  wait_until(column_begins(window, "tid", "8|"));
  click_label(window, "Switches");
  wait_until(column_begins(window, "tid", "7|9|8|$"));
  click(find_widget(window, GTK_TYPE_SEARCH_ENTRY));
  type_text("A,B");
  wait_until(column_begins(window, "tid", "9|$"));
  click_label(window, "=<b>a,b</b>");
  wait_until(timeline->focus->klass == TACHO_TRACK_THREAD);
  g_assert_cmpint(tacho_trace_thread(timeline->trace, timeline->focus->id)->tid, ==, 9);
}

static void
test_tables_wait_for_the_drag_to_end(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_bytes(window, "a.pftrace", three_threads());
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  point_at(view, TACHO_TRACK_SCHED, 0, 15 * MS);
  const int height = timeline->height;
  send_input("mousedown 1");
  point_at(view, TACHO_TRACK_SCHED, 1, 35 * MS);
  wait_until(timeline->range.start < timeline->range.end);
  driver_settle();
  g_assert_cmpint(timeline->height, ==, height);
  send_input("mouseup 1");
  wait_until(timeline->height < height && find_label(window, "Switches") != NULL);
}

static void
test_chosen_cpus_limit_the_tables(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = three_threads();
  put_slice(bytes, 2, 0, 100 * MS, 12);
  TachoTimelineView *view = open_bytes(window, "a.pftrace", bytes);
  drag_range(view, 15 * MS, 35 * MS);
  wait_until(column_begins(window, "tid", "7|9|$") && find_label(window, "CPUs 0–1") != NULL);
  click(find_button(window, "Include All Threads and CPUs"));
  wait_until(column_begins(window, "tid", "12|7|9|$"));
  assert_contains(run_cli("usage", scratch_path("a.pftrace"), "--cpu", " 1 ", "--format=csv").out,
                  "from_ts\r\n8,worker-8,20000000,,,20,66.6");
  assert_cli_refuses(run_cli("usage", scratch_path("a.pftrace"), "--cpu", "9"), 2, "none of the CPUs");
}

static void
test_tab_reaches_the_details_and_the_tables(void)
{
  GtkWindow *window = driver_new_window();
  open_bytes(window, "a.pftrace", three_threads());
  send_input("key period F9");
  wait_until(column_begins(window, "tid", "7|") && find_label(window, "Go to Thread") != NULL);
  bool passed_link = false;
  for (int presses = 0;
       !gtk_widget_is_ancestor(gtk_window_get_focus(window), find_widget(window, TACHO_TYPE_REPORT_TABLE));
       presses++) {
    const GtkWidget *before = gtk_window_get_focus(window);
    g_assert_cmpint(presses, <, 30);
    send_input("key Tab");
    wait_until(gtk_window_get_focus(window) != before);
    passed_link |= find_label(gtk_window_get_focus(window), "Go to Thread") != NULL;
  }
  g_assert_true(passed_link);
}

static void
on_pasted(GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

static void
test_a_copy_is_the_command_lines_csv(void)
{
  static const char *const tables[][2] = { { "Usage", "usage" },
                                           { "States", "states" },
                                           { "Waits", "waits" } };
  static const char *const columns[] = { "cpu_ns", "running_ns", "wait_ns" };
  GtkWindow *window = driver_new_window();
  open_bytes(window, "a.pftrace", three_threads());
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(window));
    g_autofree char *text = NULL;
    click_label(window, tables[i][0]);
    wait_until(!column_begins(window, columns[i], "$"));
    gdk_clipboard_set_content(clipboard, NULL);
    click(find_button(window, "Copy as CSV"));
    wait_until(gdk_clipboard_get_content(clipboard) != NULL);
    gdk_clipboard_read_text_async(clipboard, NULL, on_pasted, (gpointer)&text);
    wait_until(text != NULL);
    g_assert_cmpstr(text, ==, run_cli(tables[i][1], scratch_path("a.pftrace"), "--format", "csv").out);
  }
}

static void
test_save_as_csv(void)
{
  GtkWindow *window = driver_new_window();
  open_bytes(window, "a.pftrace", three_threads());
  send_input("key F9");
  wait_until(column_begins(window, "tid", "7|"));
  click(find_button(window, "Save as CSV…"));
  choose_file(scratch_path("<table>.csv"));
  wait_until(find_label(window, "Saved “<table>.csv”") != NULL);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(scratch_path("<table>.csv"), &text, NULL, NULL));
  g_assert_cmpstr(text, ==, run_cli("usage", scratch_path("a.pftrace"), "--format", "csv").out);
}

static void
test_a_threads_menu_starts_a_watch(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_bytes(window, "a.pftrace", three_threads());
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  point_at(view, TACHO_TRACK_SCHED, 1, 5 * MS);
  send_input("click 3");
  click_label(window, "Watch Switches");
  wait_until(column_begins(window, "event", "in|out|in|out|$"));
  g_assert_cmpuint(timeline->flags.count, ==, 4);
  g_assert_cmpint(timeline->flags.ts[2], ==, T0 + 90 * MS);
  click_label(window, "Once");
  wait_until(column_begins(window, "event", "in|$"));
  click(find_button(window, "Hide the Tables"));
  wait_until(timeline->flags.count == 0);
}

static void
test_a_threads_menu_watches_its_waits(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = trace_new();
  put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
  put_switch(bytes, 0, 10 * MS, 7, PREEMPTED, 8);
  put_switch(bytes, 0, 20 * MS, 8, PREEMPTED, 7);
  put_switch(bytes, 0, 30 * MS, 7, SLEEPING, 8);
  TachoTimelineView *view = open_bytes(window, "a.pftrace", bytes);
  point_at(view, TACHO_TRACK_SCHED, 0, 5 * MS);
  send_input("click 3");
  click_label(window, "Watch Long Waits");
  wait_until(column_begins(window, "tid", "7|$") && column_begins(window, "event", "waited|$"));
}

static void
test_compare_traces_and_ranges(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *slower = three_threads();
  put_slice(slower, 0, 40 * MS, 25 * MS, 9);
  open_bytes(window, "before.pftrace", three_threads());
  TachoTimelineView *view = open_bytes(window, "after.pftrace", slower);
  click_label(window, "Compare");
  wait_until(column_begins(window, "change", "+25 ms|"));

  AdwTabView *tabs = find_widget(window, ADW_TYPE_TAB_VIEW);
  adw_tab_view_close_page(tabs, adw_tab_view_get_nth_page(tabs, 0));
  wait_until(find_label(window, "Open a second trace*") != NULL);
  click_label(window, "Keep This Range");
  drag_range(view, 70 * MS, 85 * MS);
  wait_until(column_begins(window, "change", "−35 ms|−30 ms|−20 ms|$"));
}

static void
test_tracks_are_dragged_pinned_and_filtered(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_bytes(window, "a.pftrace", three_threads());
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  const TachoTrack *first = tacho_timeline_row(timeline, 1);
  point_at(view, TACHO_TRACK_SCHED, 0, MS);
  const TachoBox box = tacho_timeline_track_box(timeline, first);
  move_to(view, 60, box.y + box.height);
  send_input("mousedown 1");
  move_to(view, 60, box.y + box.height + 20);
  send_input("mouseup 1");
  wait_until(first->height == box.height + 20);

  move_to(view, 60, box.y + 10);
  send_input("mousedown 1");
  move_to(view, 60, box.y + first->height + 10);
  send_input("mouseup 1");
  wait_until(first->row == 2);
  send_input("key p");
  wait_until(first->row == 0 && first->is_pinned);

  send_input("key ctrl+shift+f");
  type_text("worker-8");
  wait_until(timeline->rows->len == 4);
  g_assert_cmpstr(tacho_timeline_row(timeline, 3)->klass->name, ==, "thread");
}

/* Too large for its states to be built between two frames. */
static void
test_a_state_is_found_once_it_is_built(void)
{
  GtkWindow *window = driver_new_window();
  GByteArray *bytes = trace_new();
  for (int64_t i = 0; i < 60000; i++)
    put_slice(bytes, 0, i * MS, MS / 2, 7);
  TachoTimelineView *view = open_bytes(window, "large.pftrace", bytes);
  send_input("key period");
  click_label(window, "Go to Thread");
  wait_until(find_label(window, "Running") != NULL);
  g_assert_cmpstr(find_value(window, "Duration"), ==, "500 µs");
  g_assert_cmpfloat(tacho_timeline_view_get_timeline(view)->view.duration, <, 20 * MS);
}

/* The figures are those of Perfetto's tables for this trace. */
static void
test_why_the_app_was_slow(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_shared(window, "traces/pixel4-api31-atrace.pftrace");
  if (view == NULL)
    return;
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  send_input("key ctrl+f");
  type_text("macrobenchmark.target");
  send_input("key Return");
  wait_until(timeline->focus->klass == TACHO_TRACK_PROCESS);
  send_input("key Escape Down Down Down");
  wait_until(timeline->focus->klass == TACHO_TRACK_THREAD);
  g_autofree char *subtitle = tacho_track_dup_subtitle(timeline->trace, timeline->focus);
  g_assert_cmpstr(subtitle, ==, "29495 · main");

  send_input("key Menu");
  click_label(window, "Tables for This Track");
  click_label(window, "Slices");
  click_label(window, "Longest");
  wait_until(column_begins(window, "max_ns", "45.003 ms|"));
  click_label(window, "Choreographer#doFrame *");
  wait_until(find_label(window, "Longest wait") != NULL);
  g_assert_cmpstr(find_value(window, "Longest wait"), ==, "Sleeping: 21.119 ms");
  g_assert_cmpstr(find_value(window, "Woken by"), ==, "RenderThread [29514] on CPU 5");

  click_label(window, "Go to Longest Wait");
  click_label(window, "Go to Waker");
  wait_until(g_strcmp0(find_value(find_widget(window, TACHO_TYPE_DETAILS_VIEW), "Thread"),
                       "RenderThread [29514]") == 0);
  send_input("key alt+Left alt+Left");
  wait_until(timeline->selected.kind == TACHO_PLACE_LANE_SLICE);
}

static void
test_several_runs(void)
{
  GtkWindow *window = driver_new_window();
  open_two_threads(window);
  g_autoptr(GByteArray) bytes = two_threads();
  const char *path = scratch_write("run.pftrace", bytes->data, bytes->len);
  click_label(window, "Compare");
  click_label(window, "Several Runs");
  click_label(window, "Runs Before…");
  choose_file(path);
  click_label(window, "Runs After…");
  choose_file(path);
  wait_until(find_label(window, "Median Before") != NULL);
  g_assert_nonnull(find_label(window, "A verdict needs more than one run*"));
  click(find_widget(find_widget(window, g_type_from_name("TachoRunsOptions")), GTK_TYPE_SEARCH_ENTRY));
  type_text("absent");
  wait_until(find_label(window, "No run has a process “absent”") != NULL);
  click_label(window, "Several Runs");
  wait_until(find_label(window, "Open a second trace*") != NULL);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/tables/instances", test_a_row_opens_to_its_instances);
  g_test_add_func("/tables/counters", test_a_counters_row_leads_to_its_track);
  g_test_add_func("/tables/information", test_the_information_folds_long_lists);
  g_test_add_func("/tables/residency-chart", test_the_residency_chart_selects_a_row);
  g_test_add_func("/tables/a-drag-tells-who-used-the-cpu", test_a_drag_tells_who_used_the_cpu);
  g_test_add_func("/tables/a-range-without-slices-says-so", test_a_range_without_slices_says_so);
  g_test_add_func("/tables/tables-wait-for-the-drag-to-end", test_tables_wait_for_the_drag_to_end);
  g_test_add_func("/tables/chosen-cpus-limit-the-tables", test_chosen_cpus_limit_the_tables);
  g_test_add_func("/tables/tab-reaches-the-details-and-the-tables",
                  test_tab_reaches_the_details_and_the_tables);
  g_test_add_func("/tables/a-copy-is-the-command-lines-csv", test_a_copy_is_the_command_lines_csv);
  g_test_add_func("/tables/a-threads-menu-watches-its-waits", test_a_threads_menu_watches_its_waits);
  g_test_add_func("/tables/a-threads-menu-starts-a-watch", test_a_threads_menu_starts_a_watch);
  g_test_add_func("/tables/compare-traces-and-ranges", test_compare_traces_and_ranges);
  g_test_add_func("/tables/tracks-are-dragged-pinned-and-filtered",
                  test_tracks_are_dragged_pinned_and_filtered);
  g_test_add_func("/tables/a-state-is-found-once-it-is-built", test_a_state_is_found_once_it_is_built);
  g_test_add_func("/tables/why-the-app-was-slow", test_why_the_app_was_slow);
  g_test_add_func("/choosers/save-as-csv", test_save_as_csv);
  g_test_add_func("/choosers/several-runs", test_several_runs);
  return driver_run();
}
