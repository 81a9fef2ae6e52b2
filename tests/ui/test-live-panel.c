/* The live panel of a running recording. */
#include "../target/live-stream.h"
#include "driver.h"

#include "support/trace-writer.h"
#include "ui/record/live-panel.h"
#include "ui/record/load-strip.h"
#include "ui/timeline/timeline-view.h"

#include <sys/prctl.h>
#include <unistd.h>

/* Spins under a name that is also markup, until it is told to end. */
static gpointer
spin(gpointer is_over)
{
  prctl(PR_SET_NAME, "<b>hog&co");
  while (!atomic_load((atomic_bool *)is_over))
    continue;
  return NULL;
}

static void
test_idle_watch_stops_the_recording(void)
{
  if (geteuid() != 0) {
    g_test_skip("Recording the system would ask for a password");
    return;
  }
  GtkWindow *window = driver_new_window();
  click_label(window, "Record…");
  wait_until(find_label(window, "Scheduling, * · 10 s") != NULL &&
             tacho_workspace_is_loaded(driver_workspace()));
  /* So that only the watch can end it. */
  driver_setup()->numbers[TACHO_NUMBER_DURATION_MS] = 0;
  tacho_workspace_edited(driver_workspace());
  wait_until(find_label(window, "Scheduling, * · 10 s") == NULL);
  click_label(window, "Start Recording");
  wait_until(find_label(window, "Recording") != NULL || find_label(window, "No Permission*") != NULL);
  if (find_label(window, "Recording") == NULL) {
    g_test_skip("This kernel refuses even root its tracepoints");
    return;
  }

  GtkWidget *panel = find_widget(window, TACHO_TYPE_LIVE_PANEL);
  g_assert_nonnull(find_widget(panel, TACHO_TYPE_LOAD_STRIP));
  send_input("key alt+t");
  type_text("<b>hog&co");
  send_input("key Return");
  wait_until(find_label(panel, "Waiting for a thread named “<b>hog&co”.") != NULL);

  atomic_bool is_over = false;
  GThread *hog = g_thread_new("hog", spin, &is_over);
  wait_until(find_label(panel, "Stops when “<b>hog&co” is idle.") != NULL &&
             find_label(find_widget(panel, GTK_TYPE_LIST_BOX), "<b>hog&co") != NULL);
  wait_until(find_label(panel, "*% of all CPUs") != NULL);
  atomic_store(&is_over, true);
  g_thread_join(hog);

  wait_until(find_widget(window, TACHO_TYPE_TIMELINE_VIEW) != NULL);
  const TachoTrace *trace =
      tacho_timeline_view_get_timeline(find_widget(window, TACHO_TYPE_TIMELINE_VIEW))->trace;
  g_assert_cmpint(trace->end - trace->start, >, 2 * SECOND);
}

/* On a made-up stream, so that no other thread of this machine can come first. */
static void
test_a_long_wait_stops_the_recording(void)
{
  GtkWindow *window = driver_new_window();
  TachoLivePanel *panel = g_object_new(TACHO_TYPE_LIVE_PANEL, NULL);
  g_autoptr(TachoLive) live = new_live(1, NULL);
  gtk_stack_add_child(find_widget(window, GTK_TYPE_STACK), GTK_WIDGET(panel));
  tacho_live_panel_follow(panel, live, false);
  gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(GTK_WIDGET(panel))), GTK_WIDGET(panel));
  wait_until(find_widget(panel, GTK_TYPE_SWITCH) != NULL);
  gtk_drop_down_set_selected(find_widget(panel, GTK_TYPE_DROP_DOWN), 1);
  /* GTK 4.18 moves the focus off the hidden page only after the next frame. */
  driver_settle();
  gtk_widget_grab_focus(find_widget(panel, GTK_TYPE_ENTRY));
  send_input("key Tab");
  type_text("30 ms");
  send_input("key Return");
  wait_until(find_label(panel, "Stops after a long wait of any thread.") != NULL);

  g_autoptr(GByteArray) bytes = trace_new();
  put_switch(bytes, 0, 0, 7, PREEMPTED, 8);
  put_switch(bytes, 0, 25 * MS, 8, PREEMPTED, 7);
  g_assert_false(beat(live, bytes, 50 * MS));
  put_switch(bytes, 0, 60 * MS, 7, SLEEPING, 8);
  g_assert_true(beat(live, bytes, 100 * MS));
  tacho_live_panel_refresh(panel);
  g_assert_nonnull(find_label(panel, "Stopped: “worker-8” (8) waited 35*ms for a CPU"));
  tacho_live_panel_follow(panel, NULL, false);
  wait_until(find_label(window, "Stopped: “worker-8” (8) waited 35*ms for a CPU") != NULL);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/live/idle-watch-stops-the-recording", test_idle_watch_stops_the_recording);
  g_test_add_func("/live/a-long-wait-stops-the-recording", test_a_long_wait_stops_the_recording);
  return driver_run();
}
