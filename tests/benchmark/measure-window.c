/* measure-window TRACE: how soon the real window shows the CPUs (-p /window/first-picture), and its frames
 * while W zooms in and D pans
 * (-p /window/held-keys). It needs an X server of
 * 1920×1080, and a session as ui/under-xvfb makes. */
#include "measuring.h"

#include "ui/driver.h"
#include "ui/traces.h"

#include <stdio.h>

enum {
  HOLD_MS = 2000,
  REST_MS = 500,
};

/* GTK's pace where the display names none. */
#define FRAME_US (G_USEC_PER_SEC / 60.0)

typedef struct {
  GArray *costs; /* in milliseconds, from the frame's start to the end of its painting */
  guint dropped;
  gint64 start_us; /* of the latest frame, or 0 */
} Frames;

static void
on_before_paint(Frames *frames)
{
  const gint64 now_us = g_get_monotonic_time();
  if (frames->start_us != 0)
    frames->dropped += (guint)MAX(lround((double)(now_us - frames->start_us) / FRAME_US) - 1, 0);
  frames->start_us = now_us;
}

static void
on_after_paint(Frames *frames)
{
  const double ms = ms_since(frames->start_us);
  g_array_append_val(frames->costs, ms);
}

/* Unlike wait_until(), it never sleeps past the start of a frame. */
static void
run_for(guint ms)
{
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  g_source_set_priority(
      g_main_context_find_source_by_id(NULL, g_timeout_add_once(ms, (GSourceOnceFunc)g_main_loop_quit, loop)),
      G_PRIORITY_HIGH);
  g_main_loop_run(loop);
}

static void
hold(TachoTimelineView *view, const char *key)
{
  const TachoViewport *viewport = &tacho_timeline_view_get_timeline(view)->view;
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(view));
  g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(double));
  Frames frames = { costs };

  send_input("keydown %s", key);
  const TachoViewport before = *viewport;
  g_signal_connect_swapped(clock, "before-paint", G_CALLBACK(on_before_paint), &frames);
  g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_after_paint), &frames);
  run_for(HOLD_MS);
  g_signal_handlers_disconnect_by_data(clock, &frames);
  send_input("keyup %s", key);
  g_assert_false(tacho_viewport_equal(viewport, &before));

  printf("Key %s: %u frames, median %.2f ms, 95th percentile %.2f ms, worst %.2f ms, %u dropped\n", key,
         costs->len, percentile(costs, 50), percentile(costs, 95), percentile(costs, 100), frames.dropped);
}

static void
measure(gconstpointer path)
{
  GtkWindow *window = driver_new_window();
  gtk_window_set_default_size(window, WIDTH, HEIGHT);
  open_path(window, path);
  TachoTimelineView *view = wait_for_timeline(window);
  wait_until(gtk_widget_get_width(GTK_WIDGET(window)) > WIDTH * 9 / 10);
  wait_until(tacho_timeline_view_get_timeline(view)->load != NULL);
  gtk_widget_grab_focus(GTK_WIDGET(view));
  run_for(REST_MS);
  hold(view, "w");
  hold(view, "d");
}

typedef struct {
  GtkWindow *window;
  GMainLoop *loop;
} Opening;

static void
stop_if_cpus_show(const Opening *opening)
{
  GtkWidget *view = find_widget(GTK_WIDGET(opening->window), TACHO_TYPE_TIMELINE_VIEW);
  const TachoTimeline *timeline =
      view != NULL ? tacho_timeline_view_get_timeline(TACHO_TIMELINE_VIEW(view)) : NULL;
  if (timeline != NULL && timeline->load != NULL)
    g_main_loop_quit(opening->loop);
}

/* From the request to open the trace in a window that is there, to the end of the first frame with all its
 * CPUs. */
static void
measure_first_picture(gconstpointer path)
{
  GtkWindow *window = driver_new_window();
  gtk_window_set_default_size(window, WIDTH, HEIGHT);
  wait_until(gtk_widget_get_width(GTK_WIDGET(window)) > WIDTH * 9 / 10);
  run_for(REST_MS);
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  Opening opening = { window, loop };
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(stop_if_cpus_show), &opening);
  const gint64 start_us = g_get_monotonic_time();
  open_path(window, path);
  g_main_loop_run(loop);
  printf("First picture: %.0f ms\n", ms_since(start_us));
  g_signal_handlers_disconnect_by_data(clock, &opening);
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  if (argc != 2) {
    fputs("Usage: measure-window TRACE\n", stderr);
    return 2;
  }
  g_test_add_data_func("/window/first-picture", argv[1], measure_first_picture);
  g_test_add_data_func("/window/held-keys", argv[1], measure);
  return driver_run();
}
