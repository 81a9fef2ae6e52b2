#include "ui/traces.h"

#include "support/trace-writer.h"
#include "ui/driver.h"
#include "ui/trace/trace-page.h"
#include "ui/window.h"

#include <glib/gstdio.h>

TachoTimelineView *
wait_for_timeline(GtkWindow *window)
{
  wait_until(find_widget(window, TACHO_TYPE_TRACE_PAGE) != NULL &&
             tacho_document_get_state(tacho_trace_page_get_document(
                 find_widget(window, TACHO_TYPE_TRACE_PAGE))) == TACHO_DOCUMENT_READY);
  wait_until(find_widget(window, TACHO_TYPE_TIMELINE_VIEW) != NULL);
  return find_widget(window, TACHO_TYPE_TIMELINE_VIEW);
}

void
open_path(GtkWindow *window, const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  tacho_window_open(TACHO_WINDOW(window), file);
}

TachoTimelineView *
open_shared(GtkWindow *window, const char *name)
{
  const char *path = shared_path(name);
  if (path == NULL)
    return NULL;
  open_path(window, path);
  TachoTimelineView *view = wait_for_timeline(window);
  wait_until(tacho_timeline_view_get_timeline(view)->width > 0);
  return view;
}

void
point_at(TachoTimelineView *view, const TachoTrackClass *kind, uint32_t cpu, int64_t at)
{
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  wait_until(timeline->width > 0);
  const TachoBox box = tacho_timeline_track_box(timeline, tacho_timeline_find_track(timeline, kind, cpu));
  move_to(view, box.x + tacho_viewport_x(&timeline->view, T0 + at), box.y + box.height / 2.0);
}

GByteArray *
two_threads(void)
{
  GByteArray *bytes = trace_new();
  put_thread(bytes, 0, 11, "<b>a&b</b>", 10, "app");
  put_frequency(bytes, 1, 0, 600000);
  put_frequency(bytes, 1, 40 * MS, 1804800);
  put_idle(bytes, 1, 0, TACHO_NOT_IDLE);
  put_idle(bytes, 1, 60 * MS, 1);
  put_slice(bytes, 0, 0, 100 * MS, 7);
  put_slice(bytes, 1, 0, 10 * MS, 8);
  put_waking(bytes, 0, 42 * MS, 7, 11);
  put_slice(bytes, 1, 45 * MS, 15 * MS, 11);
  return bytes;
}

TachoTimelineView *
open_two_threads(GtkWindow *window)
{
  g_autoptr(GByteArray) bytes = two_threads();
  open_path(window, trace_save(bytes));
  return wait_for_timeline(window);
}

void
serve_symbols(void)
{
  g_autofree char *url = g_filename_to_uri(scratch_path("server"), NULL, NULL);
  g_autoptr(GBytes) module = read_file(g_test_get_filename(G_TEST_BUILT, "analysis", "with-lines.so", NULL));
  g_assert_no_errno(g_mkdir_with_parents(scratch_path("server/buildid/abcdef01"), 0700));
  scratch_write("server/buildid/abcdef01/debuginfo", g_bytes_get_data(module, NULL),
                g_bytes_get_size(module));
  g_setenv("DEBUGINFOD_URLS", url, TRUE);
  g_setenv("DEBUGINFOD_CACHE_PATH", scratch_path("cache"), TRUE);
}
