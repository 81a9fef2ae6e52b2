/* The real window, driven with the pointer and the keyboard. */
#include "support/trace-writer.h"
#include "ui/driver.h"
#include "ui/start-page.h"
#include "ui/trace/trace-page.h"
#include "ui/traces.h"
#include "ui/widgets/settings.h"
#include "ui/window.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void
test_open_zoom_hover_and_select(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  const char *path = trace_save(bytes);
  click_label(window, "Open…");
  choose_file(path);
  TachoTimelineView *view = wait_for_timeline(window);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  g_assert_cmpstr(gtk_window_get_title(window), ==, "trace.pftrace");

  point_at(view, TACHO_TRACK_FREQUENCY, 1, 65 * MS);
  send_input("keydown ctrl click 4 click 4 keyup ctrl");
  wait_until(timeline->view.duration < 60 * MS);
  g_assert_cmpint(ABS(timeline->hover.time - (T0 + 65 * MS)), <, MS);
  g_assert_cmpstr(find_value(view, "1,804,800 kHz (Idle: 2)"), ==,
                  "Lasts 40 ms, to the end of the trace\nAt this frequency for 60 ms");

  point_at(view, TACHO_TRACK_SCHED, 1, 50 * MS);
  wait_until(find_label(view, "<b>a&b</b> [11]") != NULL);
  g_assert_cmpstr(find_value(view, "<b>a&b</b> [11]"), ==, "app [10]\n15 ms");
  send_input("click 1");
  wait_until(find_label(window, "<b>a&b</b> [11] on CPU 1") != NULL);
  g_assert_cmpstr(find_value(window, "Process"), ==, "app [10]");
  g_assert_cmpstr(find_value(window, "Start"), ==, "0.045000000 s");
  g_assert_cmpstr(find_value(window, "Duration"), ==, "15 ms");
  g_assert_cmpstr(find_value(window, "Priority"), ==, "120 (nice 0)");
  g_assert_cmpstr(find_value(window, "End state"), ==, "Sleeping (S)");
  g_assert_cmpstr(find_value(window, "Woken by"), ==, "worker-7 [7] on CPU 0");
  g_assert_cmpstr(find_value(window, "Waited for a CPU"), ==, "3 ms");

  click_label(window, "Go to Waker");
  wait_until(timeline->selected.id == 0);
  g_assert_null(find_label(view, "*"));
}

static void
test_keys(void)
{
  GtkWindow *window = driver_new_window();
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(open_two_threads(window));
  send_input("keydown w");
  wait_until(timeline->view.duration < 10 * MS);
  send_input("keyup w key ctrl+0 ctrl+plus ctrl+plus Home");
  wait_until(timeline->view.origin == T0 && timeline->view.duration < 30 * MS);
  send_input("key d");
  wait_until(timeline->view.origin > T0);
  send_input("key End");
  wait_until(tacho_viewport_span(&timeline->view).end == T0 + 100 * MS);

  send_input("key ctrl+0 Down period");
  wait_until(find_label(window, "<b>a&b</b> [11] on CPU 1") != NULL);
  send_input("key comma f m");
  wait_until(find_label(window, "worker-8 [8] on CPU 1") != NULL && timeline->marks->len == 1);
  g_assert_cmpfloat(timeline->view.duration, ==, 20 * MS);
  send_input("key Escape Down Down t");
  wait_until(timeline->focus->extra_height > 0);
  g_assert_null(find_label(window, "Woken by"));

  send_input("key ctrl+f");
  type_text("APP");
  send_input("key Return");
  wait_until(find_label(window, "1 of 2") != NULL && timeline->focus->klass == TACHO_TRACK_PROCESS);
  send_input("key Return");
  wait_until(find_label(window, "2 of 2") != NULL && find_label(window, "<b>a&b</b> [11] on CPU 1") != NULL);
  send_input("key Escape");
  wait_until(timeline->search == NULL);
}

static void
test_dragging(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_two_threads(window);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  point_at(view, TACHO_TRACK_SCHED, 0, 20 * MS);
  send_input("mousedown 1");
  point_at(view, TACHO_TRACK_SCHED, 1, 40 * MS);
  send_input("mouseup 1");
  wait_until(find_label(window, "* · * to *") != NULL);
  g_assert_cmpint(ABS(timeline->range.end - timeline->range.start - 20 * MS), <, MS);

  send_input("key f");
  wait_until(timeline->view.duration < 30 * MS);
  const int64_t origin = timeline->view.origin;
  point_at(view, TACHO_TRACK_SCHED, 0, 35 * MS);
  send_input("keydown shift mousedown 1");
  point_at(view, TACHO_TRACK_SCHED, 0, 25 * MS);
  send_input("mouseup 1 keyup shift");
  g_assert_cmpint(ABS(timeline->view.origin - origin - 10 * MS), <, MS);
}

static void
test_wheel_scrolls_many_cpus(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = trace_random(176, 20);
  open_path(window, trace_save(bytes));
  TachoTimelineView *view = wait_for_timeline(window);
  point_at(view, TACHO_TRACK_SCHED, 3, 10 * MS);
  send_input("click 5 click 5");
  wait_until(tacho_timeline_view_get_timeline(view)->scroll > 50);
}

static void
test_second_start_opens_tabs_here(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  const char *first = scratch_write("one <&>.pftrace", bytes->data, bytes->len), *second = trace_save(bytes);
  driver_spawn((const char *const[]){ g_getenv("TACHO"), first, second, first, NULL });
  wait_for_timeline(window);
  g_assert_cmpint(adw_tab_view_get_n_pages(find_widget(window, ADW_TYPE_TAB_VIEW)), ==, 2);
  g_assert_cmpstr(gtk_window_get_title(window), ==, "one <&>.pftrace");

  send_input("key ctrl+w");
  wait_until(g_strcmp0(gtk_window_get_title(window), "one <&>.pftrace") != 0);
  wait_for_timeline(window);
  /* As the file chooser does. */
  g_autofree char *spec = g_filename_to_uri(scratch_write("spec.json", "{}", 2), NULL, NULL);
  gtk_recent_manager_add_full(gtk_recent_manager_get_default(), spec,
                              &(GtkRecentData){ .mime_type = "application/json",
                                                .app_name = (char *)g_get_application_name(),
                                                .app_exec = "tacho %u" });
  send_input("key ctrl+w");
  /* By the keyboard, since the recent files appear one by one and move each other. */
  GtkWidget *label;
  wait_until((label = find_label(find_widget(window, TACHO_TYPE_START_PAGE), "one <&>.pftrace")) != NULL);
  driver_settle();
  g_assert_null(find_label(window, "spec.json"));
  g_assert_true(gtk_widget_grab_focus(gtk_widget_get_ancestor(label, GTK_TYPE_LIST_BOX_ROW)));
  send_input("key Return");
  wait_for_timeline(window);
}

/* The warning that this guards against is fatal here. */
static void
test_a_name_narrower_than_an_ellipsis(void)
{
  g_autoptr(GByteArray) bytes = two_threads();
  g_autoptr(GFile) file = g_file_new_for_path(scratch_write("i", bytes->data, bytes->len));
  g_autofree char *uri = g_file_get_uri(file);
  tacho_remember_trace(file);
  g_settings_set_strv(tacho_settings(), "open-traces", (const char *[]){ uri, NULL });
  GtkWindow *window = driver_new_window();
  wait_until(find_label(window, "Recent Traces") != NULL);
  GtkWidget *recent =
      gtk_widget_get_ancestor(find_label(window, "Recent Traces"), ADW_TYPE_PREFERENCES_GROUP);
  wait_until(find_label(recent, "i") != NULL);
  driver_settle();
  g_assert_cmpstr(find_value(window, "Reopen Last Time’s 1 Tab"), ==, "i");
}

static TachoDocument *
current_document(GtkWindow *window)
{
  return tacho_trace_page_get_document(find_widget(window, TACHO_TYPE_TRACE_PAGE));
}

/* 0 while there is no trace. */
static int64_t
find_trace_end(GtkWindow *window)
{
  const TachoTrace *trace = tacho_document_get_trace(current_document(window));
  return trace != NULL ? trace->end : 0;
}

static void
test_a_deleted_file_keeps_its_trace(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  const char *path = scratch_write("gone", bytes->data, bytes->len);
  open_path(window, path);
  wait_for_timeline(window);
  g_assert_cmpint(unlink(path), ==, 0);
  open_path(window, path);
  wait_until(find_label(window, "“gone” was deleted or moved*") != NULL);
  g_assert_cmpint(find_trace_end(window), ==, T0 + 100 * MS);
}

/* The other file has the same time, as after “cp -p”. */
static void
replace_with_longer_trace(const char *path, int64_t end)
{
  g_autoptr(GByteArray) bytes = two_threads();
  put_slice(bytes, 0, 100 * MS, end - 100 * MS, 8);
  const char *other = scratch_write("other", bytes->data, bytes->len);
  struct stat old;
  g_assert_cmpint(stat(path, &old), ==, 0);
  g_assert_cmpint(utimensat(AT_FDCWD, other, (struct timespec[]){ old.st_atim, old.st_mtim }, 0), ==, 0);
  g_assert_cmpint(rename(other, path), ==, 0);
}

static void
replace_while_indexing(TachoDocument *document, GtkWindow *window)
{
  if (tacho_document_get_state(document) != TACHO_DOCUMENT_INDEXING)
    return;
  const char *path = g_file_peek_path(tacho_document_get_file(document));
  g_signal_handlers_disconnect_by_func(document, replace_while_indexing, window);
  replace_with_longer_trace(path, 300 * MS);
  open_path(window, path);
}

static void
test_a_replaced_file_is_loaded_again(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  const char *path = scratch_write("replaced", bytes->data, bytes->len);
  open_path(window, path);
  wait_for_timeline(window);
  replace_with_longer_trace(path, 200 * MS);
  open_path(window, path);
  wait_until(find_trace_end(window) == T0 + 200 * MS);

  wait_for_timeline(window);
  g_signal_connect(current_document(window), "state-changed", G_CALLBACK(replace_while_indexing), window);
  replace_with_longer_trace(path, 250 * MS);
  open_path(window, path);
  wait_until(find_trace_end(window) == T0 + 300 * MS);
}

static void
test_a_link_goes_to_the_tab_of_its_file(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  const char *path = scratch_write("original", bytes->data, bytes->len), *link = scratch_path("link");
  g_assert_cmpint(symlink(path, link), ==, 0);
  open_path(window, path);
  open_path(window, scratch_write("copy", bytes->data, bytes->len));
  open_path(window, link);
  wait_until(adw_tab_view_get_n_pages(find_widget(window, ADW_TYPE_TAB_VIEW)) == 2);
  wait_for_timeline(window);
  g_assert_cmpstr(gtk_window_get_title(window), ==, "original");
}

/* With this process as the Tacho that already runs. */
static void
test_pipes_get_a_window_of_their_own(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  g_autofree char *script = g_test_build_filename(G_TEST_DIST, "ui", "open-from-pipe", NULL);
  driver_spawn((const char *const[]){ script, trace_save(bytes), "-", "stdin", NULL });
  driver_spawn((const char *const[]){ script, trace_save(bytes), "/dev/fd/7", "7", NULL });
  g_assert_nonnull(find_label(window, "Open…"));
}

static void
test_the_chooser_offers_every_format(void)
{
  static const char *const names[] = { "a.pftrace", "a.txt", "a.html", "a.ctrace", "a.dat", "a.zip",
                                       "a.gz",      "a.zst", "a.tar",  "trace",    "a.png" };
  click_label(driver_new_window(), "Open…");
  GtkWindow *chooser = wait_for_dialog("Traces");
  g_autoptr(GtkFileFilter) filter = NULL;
  g_object_get(chooser, "filter", &filter, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(GFileInfo) info = g_file_info_new();
    g_file_info_set_display_name(info, names[i]);
    g_assert_cmpint(gtk_filter_match(GTK_FILTER(filter), info), ==, strcmp(names[i], "a.png") != 0);
  }
  dismiss_dialog("Traces");
}

static void
test_bad_files_say_why(void)
{
  GtkWindow *window = driver_new_window();
  open_path(window, scratch_write("a&b", "", 0));
  wait_until(find_label(window, "Could Not Open “a&b”") != NULL &&
             find_label(window, "The file is empty") != NULL);

  g_autoptr(GByteArray) bytes = trace_new();
  open_path(window, scratch_write("a&b", bytes->data, bytes->len));
  wait_until(find_label(window, "This trace holds no events*") != NULL);

  g_autoptr(GByteArray) cut = two_threads();
  open_path(window, scratch_write("cut", cut->data, cut->len - 4));
  wait_for_timeline(window);
  wait_until(find_label(window, "The file is cut off*") != NULL);
  click_label(window, "Details");
  wait_until(find_label(window, "Problems") != NULL && find_label(window, "Linux 6.1.0") != NULL);
}

/* A pipe keeps the import waiting for as long as the test likes. */
static void
test_cancel_while_loading(void)
{
  GtkWindow *window = driver_new_window();
  const char *path = scratch_path("pipe");
  g_assert_cmpint(mkfifo(path, 0600), ==, 0);
  const int pipe = open(path, O_RDWR | O_CLOEXEC);
  open_path(window, path);
  wait_until(find_label(window, "Opening “pipe”…") != NULL);
  GtkWidget *page = find_widget(window, TACHO_TYPE_TRACE_PAGE);
  g_object_add_weak_pointer(G_OBJECT(page), (gpointer *)&page);
  click_label(window, "Cancel");
  wait_until(find_label(window, "Open…") != NULL);
  close(pipe);
  wait_until(page == NULL);
}

static void
test_export(void)
{
  GtkWindow *window = driver_new_window();
  open_two_threads(window);
  const char *path = scratch_path("<view>.svg");
  send_input("key ctrl+e");
  choose_file(path);
  wait_until(find_label(window, "Saved “<view>.svg”") != NULL);
  g_autoptr(GBytes) svg = read_file(path);
  assert_contains(g_bytes_get_data(svg, NULL), "</svg>");

  gtk_widget_activate_action(GTK_WIDGET(window), "win.export-all", "s", "pdf");
  choose_file(scratch_path("all.pdf"));
  wait_until(find_label(window, "Saved “all.pdf”") != NULL);
}

static void
test_an_open_trace_is_not_saved_over(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  const char *path = trace_save(bytes), *image = scratch_path("view.png");
  g_assert_cmpint(symlink(path, image), ==, 0);
  open_path(window, path);
  wait_for_timeline(window);
  send_input("key ctrl+e");
  choose_file_to_replace(image);
  wait_until(find_label(window, "Could not save “view.png”: It is a trace that is open here") != NULL);
  g_autoptr(GBytes) after = read_file(path);
  g_assert_cmpmem(g_bytes_get_data(after, NULL), g_bytes_get_size(after), bytes->data, bytes->len);
}

static void
test_size_is_remembered(void)
{
  GtkWindow *window = driver_new_window();
  gtk_window_set_default_size(window, 900, 700);
  wait_until(gtk_widget_get_width(GTK_WIDGET(window)) <= 900);
  open_two_threads(window);
  send_input("key F9");
  GtkPaned *paned = find_widget(window, GTK_TYPE_PANED);
  const int usual = gtk_paned_get_position(paned);
  send_input("key F8 Page_Up Return");
  const int position = gtk_paned_get_position(paned), width = gtk_widget_get_width(GTK_WIDGET(window));
  g_assert_cmpint(position, <, usual);
  gtk_window_close(window);

  /* Another trace, since the first would bring back its open panel. */
  g_autoptr(GByteArray) other = two_threads();
  put_slice(other, 0, 100 * MS, 110 * MS, 8);
  window = driver_new_window();
  open_path(window, trace_save(other));
  wait_for_timeline(window);
  send_input("key F9");
  g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(window)), ==, width);
  wait_until(gtk_paned_get_position(find_widget(window, GTK_TYPE_PANED)) == position);
}

/* It is not shown, since Xvfb has no window manager that would grant it. */
static void
test_a_maximized_window_comes_back_so(void)
{
  driver_new_window();
  g_settings_set_boolean(tacho_settings(), "window-maximized", TRUE);
  GtkWindow *window = g_object_new(TACHO_TYPE_WINDOW, "application", g_application_get_default(), NULL);
  g_assert_true(gtk_window_is_maximized(window));
}

static void
test_folders_and_traceboxes_are_remembered(void)
{
  driver_new_window();
  for (const char *name = "abcdefb"; *name != '\0'; name++)
    tacho_settings_add_symbol_folder((const char[]){ *name, '\xff', '\0' });
  g_autoptr(GPtrArray) folders = tacho_settings_dup_symbol_folders();
  g_autofree char *joined = g_strjoinv("", (char **)folders->pdata);
  g_assert_cmpstr(joined, ==, "c\377d\377e\377f\377b\377");

  tacho_settings_set_tracebox("one", "/a");
  tacho_settings_set_tracebox("two", "/b");
  tacho_settings_set_tracebox("one", NULL);
  g_autofree char *one = tacho_settings_dup_tracebox("one"), *two = tacho_settings_dup_tracebox("two");
  g_assert_null(one);
  g_assert_cmpstr(two, ==, "/b");
}

static void
test_record_option(void)
{
  GtkWindow *window = driver_new_window();
  driver_spawn((const char *const[]){ g_getenv("TACHO"), "--record", NULL });
  wait_until(find_label(window, "Start Recording") != NULL);
}

static void
test_dialogs(void)
{
  GtkWindow *window = driver_new_window();
  send_input("key ctrl+question");
  dismiss_dialog("Open a trace");
  g_action_group_activate_action(G_ACTION_GROUP(gtk_window_get_application(window)), "about", NULL);
  dismiss_dialog("Legal");
}

static guint
count_recordings(void)
{
  g_autofree char *folder = g_build_filename(g_get_home_dir(), "Traces", NULL);
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  guint count = 0;
  while (files != NULL && g_dir_read_name(files) != NULL)
    count++;
  return count;
}

static void
test_record(void)
{
  GtkWindow *window = driver_new_window();
  click_label(window, "Record…");
  wait_until(find_label(window, "Scheduling, * · 10 s") != NULL &&
             tacho_workspace_is_loaded(driver_workspace()));
  click_label(window, "Command to Run*");
  type_text("no-such-program");
  send_input("key Return");
  wait_until(find_label(window, "*“no-such-program”*") != NULL);
  if (geteuid() != 0) {
    g_test_skip("Recording the system would ask for a password");
    return;
  }

  click_label(window, "Command to Run*");
  send_input("key ctrl+a BackSpace Return");
  wait_until(find_label(window, "Recording") != NULL || find_label(window, "No Permission*") != NULL);
  if (find_label(window, "Recording") == NULL) {
    g_test_skip("This kernel refuses even root its tracepoints");
    return;
  }
  click_label(window, "Cancel");
  click_label(window, "Start Recording");
  wait_until(find_label(window, "0:01") != NULL && find_label(window, "*kB") != NULL);
  click_label(window, "Stop");

  const TachoTrace *trace = tacho_timeline_view_get_timeline(wait_for_timeline(window))->trace;
  g_assert_true(trace->has_sched);
  g_assert_cmpint(trace->end - trace->start, >, SECOND / 2);
  g_assert_true(g_pattern_match_simple("trace-2*.pftrace", gtk_window_get_title(window)));
  g_assert_cmpuint(count_recordings(), ==, 1);

  send_input("key ctrl+r");
  click_label(window, "Start Recording");
  wait_until(find_label(window, "Recording") != NULL);
  click_label(window, "Cancel");
  wait_until(find_label(window, "Start Recording") != NULL);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/choosers/open-zoom-hover-and-select", test_open_zoom_hover_and_select);
  g_test_add_func("/window/keys", test_keys);
  g_test_add_func("/window/dragging", test_dragging);
  g_test_add_func("/window/wheel-scrolls-many-cpus", test_wheel_scrolls_many_cpus);
  g_test_add_func("/window/second-start-opens-tabs-here", test_second_start_opens_tabs_here);
  g_test_add_func("/window/a-name-narrower-than-an-ellipsis", test_a_name_narrower_than_an_ellipsis);
  g_test_add_func("/window/a-deleted-file-keeps-its-trace", test_a_deleted_file_keeps_its_trace);
  g_test_add_func("/window/a-replaced-file-is-loaded-again", test_a_replaced_file_is_loaded_again);
  g_test_add_func("/window/a-link-goes-to-the-tab-of-its-file", test_a_link_goes_to_the_tab_of_its_file);
  g_test_add_func("/window/pipes-get-a-window-of-their-own", test_pipes_get_a_window_of_their_own);
  g_test_add_func("/choosers/every-format", test_the_chooser_offers_every_format);
  g_test_add_func("/window/bad-files-say-why", test_bad_files_say_why);
  g_test_add_func("/window/cancel-while-loading", test_cancel_while_loading);
  g_test_add_func("/choosers/export", test_export);
  g_test_add_func("/choosers/an-open-trace-is-not-saved-over", test_an_open_trace_is_not_saved_over);
  g_test_add_func("/window/size-is-remembered", test_size_is_remembered);
  g_test_add_func("/window/maximized-comes-back", test_a_maximized_window_comes_back_so);
  g_test_add_func("/window/folders-and-traceboxes-are-remembered",
                  test_folders_and_traceboxes_are_remembered);
  g_test_add_func("/window/record-option", test_record_option);
  g_test_add_func("/window/dialogs", test_dialogs);
  g_test_add_func("/window/record", test_record);
  return driver_run();
}
