/* A large trace shows its CPUs before its slices are nested. The tests act as the preview appears, since it
 * does not wait. */
#include "support/trace-writer.h"
#include "timeline/arrangement.h"
#include "timeline/marks.h"
#include "timeline/scope.h"
#include "timeline/selection.h"
#include "ui/driver.h"
#include "ui/trace/trace-page.h"
#include "ui/traces.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const TachoPlace cpu_slice = { TACHO_PLACE_CPU_SLICE, 1 };
static const TachoSpan first_mark = { T0 + MS, T0 + 2 * MS };

typedef struct {
  GtkWindow *window;
  void (*act)(GtkWindow *window, TachoTimelineView *view);
  guint previews;
} Visit;

static void
on_state_changed(TachoDocument *document, Visit *visit)
{
  if (tacho_document_get_state(document) != TACHO_DOCUMENT_PREVIEW)
    return;
  visit->previews++;
  visit->act(visit->window, tacho_trace_page_get_view(find_widget(visit->window, TACHO_TYPE_TRACE_PAGE)));
}

static const char *
save_large_trace(void)
{
  g_autoptr(GByteArray) bytes = two_threads();
  put_many_slices(bytes, MS, 7);
  return trace_save(bytes);
}

static void
open_and_act(GtkWindow *window, const char *path, void (*act)(GtkWindow *, TachoTimelineView *))
{
  Visit visit = { window, act };
  open_path(window, path);
  g_autoptr(TachoDocument) document =
      g_object_ref(tacho_trace_page_get_document(find_widget(window, TACHO_TYPE_TRACE_PAGE)));
  g_signal_connect(document, "state-changed", G_CALLBACK(on_state_changed), &visit);
  wait_until(visit.previews == 1);
  g_signal_handlers_disconnect_by_data(document, &visit);
}

static void
close_tab(GtkWindow *window, TachoTimelineView *unused)
{
  g_action_group_activate_action(G_ACTION_GROUP(window), "close-tab", NULL);
}

static TachoTrack *
find_thread(const TachoTimeline *timeline)
{
  return tacho_timeline_find_track(timeline, TACHO_TRACK_THREAD,
                                   tacho_place_thread(timeline->trace, cpu_slice));
}

static void
look_around(GtkWindow *window, TachoTimelineView *view)
{
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  TachoTrack *frequency = tacho_timeline_find_track(timeline, TACHO_TRACK_FREQUENCY, 1);
  g_assert_true(tacho_track_is_ready(timeline->trace, frequency));
  g_assert_nonnull(timeline->load);
  g_assert_null(find_thread(timeline));
  static const char *const waiting[] = { "find", "save-range", "export", "show-info" };
  for (size_t i = 0; i < G_N_ELEMENTS(waiting); i++)
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(window), waiting[i]));
  g_assert_true(g_action_group_get_action_enabled(G_ACTION_GROUP(window), "zoom-in"));

  tacho_viewport_show(&timeline->view, (TachoSpan){ T0, T0 + 20 * MS });
  tacho_timeline_set_pinned(timeline, frequency, true);
  tacho_timeline_set_mark(timeline, first_mark, NULL);
  tacho_timeline_select(timeline, cpu_slice);
  tacho_timeline_choose_track(timeline, frequency);
  tacho_timeline_view_changed(view);
  gtk_widget_activate_action(GTK_WIDGET(view), "timeline.why", NULL);
  g_assert_false(timeline->has_question);
}

static void
test_the_view_carries_over(void)
{
  GtkWindow *window = driver_new_window();
  open_and_act(window, save_large_trace(), look_around);
  TachoTimelineView *view = wait_for_timeline(window);
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  g_assert_cmpuint(timeline->trace->slice_tracks->len, ==, 1);
  g_assert_nonnull(timeline->load);
  g_assert_cmpint(tacho_viewport_span(&timeline->view).end, ==, T0 + 20 * MS);
  g_assert_true(tacho_timeline_find_track(timeline, TACHO_TRACK_FREQUENCY, 1)->is_pinned);
  g_assert_nonnull(tacho_timeline_find_mark(timeline, first_mark));
  g_assert_true(tacho_place_equal(timeline->selected, cpu_slice));
  g_assert_true(timeline->chosen_cpus.is_partial);
  gtk_widget_activate_action(GTK_WIDGET(view), "timeline.why", NULL);
  g_assert_true(timeline->has_question);
}

static void
change_a_little(GtkWindow *window, TachoTimelineView *view)
{
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  g_assert_cmpint(tacho_viewport_span(&timeline->view).end, ==, T0 + 20 * MS);
  tacho_timeline_set_mark(timeline, (TachoSpan){ T0 + 5 * MS, T0 + 6 * MS }, NULL);
  g_assert_cmpint(timeline->range.end, ==, T0 + 9 * MS);
  tacho_timeline_clear_selection(timeline);
  tacho_timeline_set_pinned(timeline, tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, 0), true);
}

/* The preview lacks the pinned thread, and must not cost it its pin. */
static void
test_the_stored_view_stays_whole(void)
{
  GtkWindow *window = driver_new_window();
  const char *path = save_large_trace();
  open_and_act(window, path, look_around);
  TachoTimelineView *view = wait_for_timeline(window);
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  tacho_timeline_set_mark(timeline, first_mark, "here");
  tacho_timeline_set_pinned(timeline, find_thread(timeline), true);
  tacho_timeline_select_range(timeline, T0, T0 + 9 * MS);
  close_tab(window, view);

  open_and_act(window, path, change_a_little);
  timeline = tacho_timeline_view_get_timeline(wait_for_timeline(window));
  g_assert_cmpuint(timeline->pinned->len, ==, 3);
  g_assert_true(timeline->pinned->pdata[0] == tacho_timeline_find_track(timeline, TACHO_TRACK_FREQUENCY, 1));
  g_assert_true(timeline->pinned->pdata[1] == find_thread(timeline));
  g_assert_true(timeline->pinned->pdata[2] == tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, 0));
  g_assert_cmpint(timeline->range.end, ==, timeline->range.start);
  g_assert_cmpuint(timeline->marks->len, ==, 2);
  g_assert_cmpstr(tacho_timeline_find_mark(timeline, first_mark)->text, ==, "here");
}

static void
swap_cpu_groups(GtkWindow *window, TachoTimelineView *view)
{
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  g_assert_true(tacho_timeline_move_track(timeline, tacho_track_child(timeline->root, 0), 1));
}

static void
test_groups_keep_their_places(void)
{
  GtkWindow *window = driver_new_window();
  const char *path = save_large_trace();
  open_path(window, path);
  TachoTimeline *timeline = tacho_timeline_view_get_timeline(wait_for_timeline(window));
  TachoTrack *processes = find_thread(timeline)->parent->parent;
  while (tacho_timeline_move_track(timeline, processes, -1))
    continue;
  const guint groups = timeline->root->children->len;
  close_tab(window, NULL);

  open_and_act(window, path, swap_cpu_groups);
  timeline = tacho_timeline_view_get_timeline(wait_for_timeline(window));
  g_assert_cmpuint(timeline->root->children->len, ==, groups);
  g_assert_true(tacho_track_child(timeline->root, 0) == find_thread(timeline)->parent->parent);
  g_assert_true(tacho_track_child(timeline->root, 2) ==
                tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, 0)->parent);
}

static void
test_closing_cancels_the_rest(void)
{
  GtkWindow *window = driver_new_window();
  open_and_act(window, save_large_trace(), close_tab);
  wait_until(find_label(window, "Open…") != NULL);
  g_assert_true(tacho_timeline_view_get_timeline(open_two_threads(window))->trace->has_sched);
}

/* A pipe holds the import at its start. */
static void
test_the_progress_moves(void)
{
  GtkWindow *window = driver_new_window();
  const char *path = scratch_path("pipe");
  g_assert_no_errno(mkfifo(path, 0600));
  const int pipe = open(path, O_RDWR | O_CLOEXEC);
  open_path(window, path);
  wait_until(find_widget(window, GTK_TYPE_PROGRESS_BAR) != NULL);
  GtkProgressBar *bar = find_widget(window, GTK_TYPE_PROGRESS_BAR);
  gtk_progress_bar_set_fraction(bar, 1);
  wait_until(gtk_progress_bar_get_fraction(bar) < 1);
  close_tab(window, NULL);
  g_assert_no_errno(close(pipe));
}

int
main(int argc, char **argv)
{
  test_init_for_gtk(&argc, &argv);
  g_test_add_func("/preview/the-view-carries-over", test_the_view_carries_over);
  g_test_add_func("/preview/the-stored-view-stays-whole", test_the_stored_view_stays_whole);
  g_test_add_func("/preview/groups-keep-their-places", test_groups_keep_their_places);
  g_test_add_func("/preview/closing-cancels-the-rest", test_closing_cancels_the_rest);
  g_test_add_func("/preview/the-progress-moves", test_the_progress_moves);
  return driver_run();
}
