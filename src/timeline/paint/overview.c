#include "timeline/paint/overview.h"

#include "timeline/tracks/gap-marks.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
  NARROWEST_WINDOW = 6,
  GRIP_REACH = 5,
  TOP_MARGIN = 4,
};

static TachoViewport
whole_trace(const TachoTimeline *timeline)
{
  TachoViewport whole = timeline->view;
  tacho_viewport_show(&whole, whole.bounds);
  return whole;
}

TachoBox
tacho_overview_window(const TachoTimeline *timeline)
{
  const TachoViewport whole = whole_trace(timeline);
  const TachoSpan visible = tacho_viewport_span(&timeline->view);
  const double left = tacho_viewport_x(&whole, visible.start), right = tacho_viewport_x(&whole, visible.end);
  TachoBox box = tacho_timeline_overview_box(timeline);
  const int width = MAX((int)lround(right - left), NARROWEST_WINDOW);
  box.x += MAX(MIN((int)lround((left + right - width) / 2), box.width - width), 0);
  box.width = width;
  return box;
}

int64_t
tacho_overview_time(const TachoTimeline *timeline, double x)
{
  const TachoViewport whole = whole_trace(timeline);
  return tacho_viewport_time(&whole, x - tacho_timeline_overview_box(timeline).x);
}

TachoOverviewGrip
tacho_overview_grip_at(const TachoTimeline *timeline, double x)
{
  const TachoBox window = tacho_overview_window(timeline);
  const double from_start = x - window.x, to_end = window.width - from_start;
  /* The inside of a narrow window is all for moving it. */
  const int inner_reach = window.width > 4 * GRIP_REACH ? GRIP_REACH : 0;
  if (from_start < -GRIP_REACH || to_end < -GRIP_REACH)
    return TACHO_GRIP_OUTSIDE;
  if (from_start < inner_reach)
    return TACHO_GRIP_START;
  if (to_end < inner_reach)
    return TACHO_GRIP_END;
  return window.width < timeline->view.width ? TACHO_GRIP_WINDOW : TACHO_GRIP_OUTSIDE;
}

void
tacho_overview_drag(TachoTimeline *timeline, TachoOverviewGrip grip, const TachoViewport *before,
                    double from_x, double to_x)
{
  const TachoSpan visible = tacho_viewport_span(before);
  const int64_t from = tacho_overview_time(timeline, from_x), to = tacho_overview_time(timeline, to_x);
  if (grip == TACHO_GRIP_WINDOW) {
    tacho_viewport_center(&timeline->view, visible.start + (visible.end - visible.start) / 2 + (to - from));
    return;
  }
  int64_t fixed = from;
  if (grip == TACHO_GRIP_START)
    fixed = visible.end;
  else if (grip == TACHO_GRIP_END)
    fixed = visible.start;
  if (fixed != to)
    tacho_viewport_show(&timeline->view, (TachoSpan){ MIN(fixed, to), MAX(fixed, to) });
}

static float
load_at(const TachoLoad *load, int column, int columns)
{
  const int first = column * TACHO_LOAD_BINS / columns;
  const int end = MAX((column + 1) * TACHO_LOAD_BINS / columns, first + 1);
  float sum = 0, known = 0;
  for (int bin = first; bin < end; bin++) {
    if (load->share[bin] != TACHO_LOAD_UNKNOWN) {
      sum += load->share[bin];
      known++;
    }
  }
  return known > 0 ? sum / known : TACHO_LOAD_UNKNOWN;
}

void
tacho_overview_paint(const TachoTimeline *timeline, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  if (timeline->load == NULL) {
    tacho_canvas_show_status(canvas, theme, _("Loading…"));
    return;
  }

  const TachoColor color = tacho_color_mix(theme->background, theme->accent, theme->high_contrast ? 1 : 0.65);
  const float full_height = (float)(canvas->height - tacho_to_device(TOP_MARGIN, canvas->scale));
  int unknown_from = 0;
  for (int x = 0; x <= canvas->width; x++) {
    const float share = x < canvas->width ? load_at(timeline->load, x, canvas->width) : 0;
    if (share == TACHO_LOAD_UNKNOWN)
      continue;
    if (unknown_from < x)
      tacho_gap_mark_paint(
          &(TachoGapMark){
              unknown_from, x,
              timeline->load->why_unknown[(unknown_from + x - 1) / 2 * TACHO_LOAD_BINS / canvas->width] },
          theme, canvas);
    unknown_from = x + 1;
    tacho_canvas_fill(canvas, x, canvas->height - (int)ceilf(full_height * share), x + 1, canvas->height,
                      color);
  }
}
