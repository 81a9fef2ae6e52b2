/* Findings and explanations in the real window. */
#include "support/scratch.h"
#include "support/trace-writer.h"
#include "ui/driver.h"
#include "ui/traces.h"
#include "ui/widgets/toasts.h"

static const TachoTrack *
find_path_track(const TachoTimeline *timeline)
{
  const TachoTrack *first = tacho_timeline_row(timeline, 0);
  return first->klass == &tacho_path_track_class ? first : NULL;
}

static void
test_clicks_lead_to_the_server_of_the_longest_call(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_shared(window, "traces/armv7-go-api35-startup.pftrace");
  if (view == NULL)
    return;
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  click_label(window, "Cold start of * took 1.53?s");
  click_label(window, "18.3?ms in a binder call to system_server (finishAttachApplication), which *");
  wait_until(g_strcmp0(find_value(window, "Thread"), "binder:1286_17 [4333]") == 0);
  g_assert_cmpstr(tacho_slice_name(timeline->trace, timeline->selected), ==, "binder reply");
  g_assert_cmpuint(timeline->focus->row, !=, TACHO_NO_ROW);
  /* The path stays in view, although the app's tracks are too tall to. */
  g_assert_cmpint(timeline->fixed_height, >=, find_path_track(timeline)->height);
}

static void
on_pasted(GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

static void
set_true(bool *flag)
{
  *flag = true;
}

static void
test_one_key_explains_the_selection(void)
{
  GtkWindow *window = driver_new_window();
  TachoTimelineView *view = open_two_threads(window);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  wait_until(find_label(window, "Nothing stands out.*") != NULL);
  send_input("key y");
  wait_until(find_label(window, "First select a slice*") != NULL);
  /* Repeats do not queue up. */
  AdwToast *first = tacho_toast(view, "Again", NULL);
  bool is_dismissed = false;
  g_signal_connect_swapped(first, "dismissed", G_CALLBACK(set_true), &is_dismissed);
  adw_toast_dismiss(tacho_toast(view, "Again", NULL));
  g_assert_true(is_dismissed);

  point_at(view, TACHO_TRACK_SCHED, 1, 50 * MS);
  send_input("click 1");
  send_input("key y");
  wait_until(find_label(window, "15?ms running") != NULL && find_path_track(timeline) != NULL);
  g_assert_nonnull(find_label(window, "*ms waiting for a CPU (which was idle)"));
  g_assert_nonnull(find_label(window, "<b>a&b</b> [11]*"));

  g_autofree char *markdown = NULL;
  click(find_button(window, "Copy as Markdown"));
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(window)), NULL, on_pasted, &markdown);
  wait_until(markdown != NULL);
  assert_contains(markdown, "\n- 15 ms running\n");
  /* GTK answers this process by itself, even if the compositor refused the copy. */
  if (driver_get_wayland_scale() != 0)
    driver_spawn((const char *const[]){ "sh", "-c", "wl-paste | grep -q 'ms running'", NULL });

  send_input("key Escape Escape");
  wait_until(find_path_track(timeline) == NULL && find_label(window, "Findings") != NULL);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/why/clicks-lead-to-the-server-of-the-longest-call",
                  test_clicks_lead_to_the_server_of_the_longest_call);
  g_test_add_func("/why/one-key-explains-the-selection", test_one_key_explains_the_selection);
  return driver_run();
}
