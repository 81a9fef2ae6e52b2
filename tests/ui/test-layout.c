/* The window around the timeline: the inspector, the panel, the palette, notes and saved views. */
#include "support/trace-writer.h"
#include "timeline/marks.h"
#include "timeline/selection.h"
#include "ui/driver.h"
#include "ui/inspector/inspector.h"
#include "ui/palette/palette.h"
#include "ui/traces.h"
#include "ui/widgets/settings.h"

#include <glib/gstdio.h>
#include <gtksourceview/gtksource.h>

static GtkWindow *
new_window_of_size(int width, int height)
{
  g_settings_set_int(tacho_settings(), "window-width", width);
  g_settings_set_int(tacho_settings(), "window-height", height);
  return driver_new_window();
}

static void
select_slice(TachoTimelineView *view)
{
  point_at(view, &tacho_sched_track_class, 1, 50 * MS);
  send_input("click 1");
  wait_until(tacho_timeline_view_get_timeline(view)->selected.kind != TACHO_PLACE_NONE);
}

static void
test_the_timeline_keeps_half_of_a_small_window(void)
{
  GtkWindow *window = new_window_of_size(1280, 720);
  TachoTimelineView *view = open_two_threads(window);
  GtkWidget *widget = GTK_WIDGET(view);
  select_slice(view);
  click_label(window, "Usage");
  wait_until(find_label(window, "CPU Time") != NULL && find_label(window, "Woken by") != NULL);
  const int beside_table = gtk_widget_get_height(widget);
  g_assert_cmpint(beside_table, >=, 360);
  click_label(window, "Usage");
  g_assert_nonnull(find_label(window, "CPU Time"));

  send_input("key F11");
  wait_until(!gtk_widget_get_mapped(widget));
  send_input("key F11");
  wait_until(gtk_widget_get_mapped(widget));

  /* Each kind of view has its own height. */
  click_label(window, "Query");
  gtk_paned_set_position(GTK_PANED(gtk_widget_get_ancestor(widget, GTK_TYPE_PANED)), 200);
  click_label(window, "Usage");
  wait_until(gtk_widget_get_height(widget) == beside_table);
  click_label(window, "Query");
  wait_until(gtk_widget_get_height(widget) == 200);
}

static void
test_every_one_of_176_cpus_is_on_the_first_screen(void)
{
  TachoTimelineView *view = open_shared(new_window_of_size(1280, 720), "cases/176-cpus.pftrace");
  if (view == NULL)
    return;
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  for (uint32_t cpu = 0; cpu < 176; cpu++) {
    const TachoBox box =
        tacho_timeline_track_box(timeline, tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, cpu));
    g_assert_cmpint(box.height, >=, 2);
    g_assert_cmpint(box.y + box.height, <=, timeline->height);
  }
}

static void
test_a_frame_leads_to_a_table_with_rows(void)
{
  GtkWindow *window = driver_new_window();
  if (open_shared(window, "traces/pixel7pro-frametimeline.pftrace") == NULL)
    return;
  g_assert_null(find_label(window, "Usage"));
  click_label(window, "* janky frames of *");
  wait_until(find_label(window, "Longer Than in the Median Frame*") != NULL);
  click(find_button(window, "Close the Explanation"));
  wait_until(find_button(window, "Tables for This Slice") != NULL);
  click(find_button(window, "Tables for This Slice"));
  wait_until(find_label(window, "Verdict") != NULL);
}

static void
test_in_a_narrow_window_the_inspector_overlays(void)
{
  GtkWindow *window = new_window_of_size(800, 600);
  TachoTimelineView *view = open_two_threads(window);
  driver_settle();
  const int width = gtk_widget_get_width(GTK_WIDGET(view));
  g_assert_null(find_widget(window, TACHO_TYPE_INSPECTOR));
  select_slice(view);
  wait_until(find_label(window, "Woken by") != NULL);
  g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(view)), ==, width);
  send_input("key Escape");
  wait_until(find_widget(window, TACHO_TYPE_INSPECTOR) == NULL);
  send_input("key alt+Return");
  wait_until(find_label(window, "Findings") != NULL);
}

static void
drag_right(gpointer widget, int x, int y, int distance)
{
  move_to(widget, x, y);
  send_input("mousedown 1");
  move_to(widget, x + distance / 2.0, y);
  move_to(widget, x + distance, y);
  send_input("mouseup 1");
}

static void
test_the_pointer_picks_values_and_widens_names(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_two_threads(window);
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  timeline->range = (TachoSpan){ T0, T0 + MS };
  tacho_timeline_view_changed(view);
  driver_settle();
  point_at(view, &tacho_frequency_track_class, 1, 20 * MS);
  send_input("click 1");
  wait_until(find_label(find_widget(window, TACHO_TYPE_INSPECTOR), "600*000 kHz") != NULL);
  g_assert_cmpint(timeline->range.end, ==, T0 + MS);

  const int gutter = tacho_timeline_tracks_box(timeline).x;
  drag_right(view, gutter - 3, 100, 100);
  wait_until(tacho_timeline_tracks_box(timeline).x == gutter + 100);

  /* A drag that ends on the scrollbar leaves no tooltip. */
  tacho_timeline_find_track(timeline, &tacho_sched_track_class, 0)->extra_height = 50;
  tacho_timeline_arrange(timeline);
  tacho_timeline_view_changed(view);
  move_to(view, timeline->width - 100, 200);
  wait_until(timeline->hover.track != NULL);
  drag_right(view, timeline->width - 100, 200, 97);
  wait_until(!timeline->is_dragging_range && timeline->hover.track == NULL);
}

static void
test_a_search_lists_exact_hits_first_and_takes_a_pattern(void)
{
  GtkWindow *window = driver_new_window();
  g_autoptr(GByteArray) bytes = two_threads();
  put_marker(bytes, 10 * MS, 7, "B|7|redraw");
  put_marker(bytes, 11 * MS, 7, "E|7");
  put_marker(bytes, 20 * MS, 7, "B|7|Draw");
  put_marker(bytes, 21 * MS, 7, "E|7");
  open_path(window, trace_save(bytes));
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(wait_for_timeline(window));
  send_input("key ctrl+f");
  type_text("draw");
  wait_until(find_label(window, "2 matches") != NULL);
  send_input("key Return");
  wait_until(timeline->selected.kind == TACHO_PLACE_LANE_SLICE && timeline->selected.row == 1);
  click_label(find_widget(window, TACHO_TYPE_HIT_LIST), "redraw");
  wait_until(timeline->selected.row == 0 && find_label(window, "2 of 2") != NULL);

  click(find_button(window, "Regular Expression"));
  send_input("key ctrl+f");
  type_text("^(re");
  wait_until(find_label(window, "missing *") != NULL);
  type_text("|x)d");
  wait_until(find_label(window, "1 match") != NULL);
}

static void
test_escape_undoes_an_edit_of_a_note(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_two_threads(window);
  const GArray *marks = tacho_timeline_view_get_timeline(view)->marks;
  send_input("key n x Escape");
  wait_until(marks->len == 0 && gtk_widget_has_focus(GTK_WIDGET(view)));
  send_input("key n y Return");
  wait_until(marks->len == 1 && gtk_widget_has_focus(GTK_WIDGET(view)));
  send_input("key m z");
  wait_until(g_strcmp0(g_array_index(marks, TachoMark, 0).text, "yz") == 0);
  send_input("key Escape");
  wait_until(g_strcmp0(g_array_index(marks, TachoMark, 0).text, "y") == 0);
}

static bool
is_listed(const GPtrArray *entries, const char *action)
{
  for (guint i = 0; i < entries->len; i++)
    if (g_strcmp0(((TachoPaletteEntry *)entries->pdata[i])->action, action) == 0)
      return true;
  return false;
}

static void
test_the_palette_reaches_every_action_and_track(void)
{
  /* The first four are listed as the track's; the others need a file, a recording, or are the palette. */
  static const char *const exempt[] = { "timeline.toggle-tall", "timeline.toggle-fit",
                                        "timeline.toggle-pin",  "timeline.toggle-collapse",
                                        "win.open-uri",         "win.record-again",
                                        "win.palette",          NULL };
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_two_threads(window);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  GtkMenuButton *menu = find_widget(window, GTK_TYPE_MENU_BUTTON);
  g_autoptr(GPtrArray) entries =
      tacho_palette_entries_list(GTK_APPLICATION_WINDOW(window), gtk_menu_button_get_menu_model(menu),
                                 find_widget(window, TACHO_TYPE_TRACE_PAGE));
  const char *name, *property;
  const GVariantType *type;
  GType owner;
  for (guint i = 0;
       gtk_widget_class_query_action(GTK_WIDGET_GET_CLASS(view), i, &owner, &name, &type, &property); i++)
    if (!g_strv_contains(exempt, name) && !is_listed(entries, name))
      g_error("The palette lacks %s", name);
  g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(window));
  for (char **each = names; *each != NULL; each++) {
    g_autofree char *action = g_strconcat("win.", *each, NULL);
    if (!g_strv_contains(exempt, action) && !is_listed(entries, action))
      g_error("The palette lacks %s", action);
  }

  send_input("key ctrl+shift+p");
  type_text("A&B");
  send_input("key Return");
  wait_until(timeline->focus->klass == TACHO_TRACK_THREAD && gtk_widget_has_focus(GTK_WIDGET(view)));
  send_input("key ctrl+shift+p");
  type_text("pinned track");
  send_input("key Return");
  wait_until(timeline->focus->is_pinned && find_widget(window, TACHO_TYPE_PALETTE) == NULL);
}

static bool
some_view_holds(const char *text)
{
  g_autofree char *path = g_build_filename(g_get_user_state_dir(), "tacho", "views", NULL);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    g_autofree char *contents = NULL;
    if (*name != '.' && g_file_get_contents(file, &contents, NULL, NULL) && strstr(contents, text) != NULL)
      return true;
  }
  return false;
}

/* Away from the bus, so that it does not hand its file to this process. */
static GSubprocess *
start_another_tacho(const char *path)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_subprocess_launcher_setenv(launcher, "DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent", TRUE);
  g_subprocess_launcher_setenv(launcher, "XDG_STATE_HOME", g_get_user_state_dir(), TRUE);
  GSubprocess *tacho = g_subprocess_launcher_spawn(launcher, NULL, g_getenv("TACHO"), path, NULL);
  driver_spawn((const char *const[]){ "sh", "-c", "until \"$0\" $1 before.pftrace; do sleep 0.1; done",
                                      g_test_get_filename(G_TEST_DIST, "ui", "focus-window", NULL),
                                      g_subprocess_get_identifier(tacho), NULL });
  return tacho;
}

static void
test_all_is_as_it_was_after_a_kill_and_a_rename(void)
{
  g_autoptr(GByteArray) bytes = two_threads();
  const char *before = scratch_write("before.pftrace", bytes->data, bytes->len),
             *after = scratch_path("after");
  g_autoptr(GSubprocess) tacho = start_another_tacho(before);
  /* Until the trace is ready, these keys do nothing. Each press also holds the focus on its button for a
   * while. */
  wait_until((send_input("key alt+u"), some_view_holds("\"usage\"")));
  send_input("key alt+q");
  wait_until(some_view_holds("\"query\""));
  type_text("SELECT 42");
  send_input("key ctrl+shift+p");
  type_text("cpu 1 scheduling");
  send_input("key Return p ctrl+plus ctrl+plus n");
  type_text("Look <here>");
  wait_until(some_view_holds("Look <here>"));
  g_subprocess_force_exit(tacho);
  g_assert_true(g_subprocess_wait(tacho, NULL, NULL));
  g_assert_cmpint(g_rename(before, after), ==, 0);

  GtkWindow *window = driver_new_window();
  open_path(window, after);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(wait_for_timeline(window));
  g_assert_true(tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, 1)->is_pinned);
  g_assert_cmpfloat_with_epsilon(timeline->view.duration, 25.0 * MS, 2);
  g_assert_cmpuint(timeline->marks->len, ==, 1);
  wait_until(find_label(window, "Look <here>") != NULL && find_widget(window, GTK_SOURCE_TYPE_VIEW) != NULL);
  g_autofree char *sql = NULL;
  g_object_get(gtk_text_view_get_buffer(find_widget(window, GTK_SOURCE_TYPE_VIEW)), "text", &sql, NULL);
  g_assert_cmpstr(sql, ==, "SELECT 42");
}

static bool
editor_holds(GtkWindow *window, const char *expected)
{
  g_autofree char *text = NULL;
  g_object_get(gtk_text_view_get_buffer(find_widget(window, GTK_SOURCE_TYPE_VIEW)), "text", &text, NULL);
  return strcmp(text, expected) == 0;
}

static void
test_the_start_page_offers_the_last_tabs_with_their_queries(void)
{
  GtkWindow *window = driver_new_window();
  open_two_threads(window);
  click_label(window, "Query");
  type_text("SELECT 1");
  click(find_button(window, "New Query"));
  type_text("SELECT 2");

  window = driver_new_window();
  click_label(window, "Reopen Last Time’s 1 Tab");
  wait_for_timeline(window);
  wait_until(find_widget(window, GTK_SOURCE_TYPE_VIEW) != NULL && editor_holds(window, "SELECT 2"));
  click(find_button(window, "Close This Query"));
  wait_until(editor_holds(window, "SELECT 1"));
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/layout/the-timeline-keeps-half-of-a-small-window",
                  test_the_timeline_keeps_half_of_a_small_window);
  g_test_add_func("/layout/every-one-of-176-cpus-is-on-the-first-screen",
                  test_every_one_of_176_cpus_is_on_the_first_screen);
  g_test_add_func("/layout/a-frame-leads-to-a-table-with-rows", test_a_frame_leads_to_a_table_with_rows);
  g_test_add_func("/layout/in-a-narrow-window-the-inspector-overlays",
                  test_in_a_narrow_window_the_inspector_overlays);
  g_test_add_func("/layout/the-pointer-picks-values-and-widens-names",
                  test_the_pointer_picks_values_and_widens_names);
  g_test_add_func("/layout/a-search-lists-exact-hits-first-and-takes-a-pattern",
                  test_a_search_lists_exact_hits_first_and_takes_a_pattern);
  g_test_add_func("/layout/the-palette-reaches-every-action-and-track",
                  test_the_palette_reaches_every_action_and_track);
  g_test_add_func("/layout/all-is-as-it-was-after-a-kill-and-a-rename",
                  test_all_is_as_it_was_after_a_kill_and_a_rename);
  g_test_add_func("/layout/the-start-page-offers-the-last-tabs-with-their-queries",
                  test_the_start_page_offers_the_last_tabs_with_their_queries);
  g_test_add_func("/layout/escape-undoes-an-edit-of-a-note", test_escape_undoes_an_edit_of_a_note);
  return driver_run();
}
