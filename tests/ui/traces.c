#include "ui/traces.h"

#include "support/trace-writer.h"
#include "ui/driver.h"
#include "ui/trace-page.h"
#include "ui/window.h"

TachoTimelineView *
wait_for_timeline(GtkWindow *window)
{
  wait_until(find_widget(window, TACHO_TYPE_TRACE_PAGE) != NULL &&
             tacho_trace_page_get_state(find_widget(window, TACHO_TYPE_TRACE_PAGE)) == TACHO_PAGE_READY);
  wait_until(find_widget(window, TACHO_TYPE_TIMELINE_VIEW) != NULL);
  return find_widget(window, TACHO_TYPE_TIMELINE_VIEW);
}

void
open_path(GtkWindow *window, const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  tacho_window_open(TACHO_WINDOW(window), file);
}

void
point_at(TachoTimelineView *view, TachoTrackKind kind, uint32_t cpu, int64_t at)
{
  const TachoTimeline *timeline = tacho_timeline_view_get_timeline(view);
  wait_until(timeline->width > 0);
  const TachoBox box = tacho_timeline_track_box(timeline, tacho_timeline_find_track(timeline, kind, cpu));
  move_to(view, box.x + tacho_viewport_x(&timeline->view, T0 + at), box.y + box.height / 2.0);
}
