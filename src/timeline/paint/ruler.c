#include "timeline/paint/ruler.h"

#include "base/time-units.h"

enum {
  TICK_SPACING_LINES = 6,
  MINOR_TICKS = 5,
  MINOR_TICK_HEIGHT = 4,
  LABEL_INDENT = 5,
};

/* The least of 1, 2, 5, 10, 20… that is not below `least`. */
static int64_t
round_step(double least)
{
  int64_t power = 1;
  while (5 * (double)power < least && power < TACHO_TIME_MAX / 50)
    power *= 10;
  if ((double)power >= least)
    return power;
  return 2 * (double)power >= least ? 2 * power : 5 * power;
}

TachoTicks
tacho_ruler_lay_out(const TachoViewport *view, int line_height)
{
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t offset = visible.start - view->bounds.start;
  TachoTicks ticks = { .end = visible.end, .base_step = 1000 };
  ticks.step = round_step(view->duration * MIN((double)TICK_SPACING_LINES * line_height / view->width, 1));
  ticks.first = visible.start - offset % ticks.step;
  while ((double)ticks.base_step < view->duration && ticks.base_step < TACHO_NS_PER_SECOND)
    ticks.base_step *= 1000;
  if (view->duration < TACHO_NS_PER_SECOND)
    ticks.base = offset - offset % ticks.base_step;
  return ticks;
}

TachoText
tacho_ruler_tick_label(const TachoViewport *view, const TachoTicks *ticks, int64_t tick)
{
  return tacho_format_tick(tick - view->bounds.start - ticks->base, (int64_t)view->duration, ticks->step);
}

static void
paint_tick(const TachoViewport *view, int64_t time, int top, TachoColor color, TachoCanvas *canvas)
{
  const int x = tacho_viewport_column(view, time);
  if (x > 0)
    tacho_canvas_fill(canvas, x, top, x + canvas->hairline, canvas->height, color);
}

void
tacho_ruler_paint(const TachoTimeline *timeline, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoTheme *theme = timeline->style.theme;
  const TachoTicks ticks = tacho_ruler_lay_out(view, timeline->style.line_height);
  const int minor_top = canvas->height - tacho_to_device(MINOR_TICK_HEIGHT, canvas->scale);
  const int64_t minor_ticks = ticks.step % MINOR_TICKS == 0 ? MINOR_TICKS : 1;

  for (int64_t tick = ticks.first; tick <= ticks.end; tick += ticks.step) {
    for (int64_t minor = 1; minor < minor_ticks; minor++)
      paint_tick(view, tick + ticks.step / minor_ticks * minor, minor_top, theme->muted, canvas);
    paint_tick(view, tick, tacho_to_device(MINOR_TICK_HEIGHT, canvas->scale), theme->muted, canvas);

    const double x = tacho_viewport_x(view, tick);
    const TachoBox box = { (int)x + LABEL_INDENT, 0, view->width - (int)x - LABEL_INDENT,
                           tacho_to_logical(minor_top, canvas->scale) + 2 };
    if (x > -1)
      tacho_canvas_text(canvas, box, tacho_ruler_tick_label(view, &ticks, tick).text, theme->dim_text,
                        TACHO_TEXT_WHOLE);
  }
}

TachoBox
tacho_ruler_label_box(const TachoTimeline *timeline, TachoTextCache *text_cache, const TachoTicks *ticks,
                      int64_t tick)
{
  const TachoBox ruler = tacho_timeline_ruler_box(timeline);
  const TachoText label = tacho_ruler_tick_label(&timeline->view, ticks, tick);
  return (TachoBox){ ruler.x + (int)tacho_viewport_x(&timeline->view, tick) + LABEL_INDENT,
                     ruler.y + MINOR_TICK_HEIGHT, tacho_text_cache_measure(text_cache, label.text, false),
                     ruler.height - TACHO_TRACK_BORDER - 2 * MINOR_TICK_HEIGHT };
}

void
tacho_ruler_paint_gutter(const TachoTimeline *timeline, TachoBox text_box, TachoCanvas *canvas)
{
  const TachoTicks ticks = tacho_ruler_lay_out(&timeline->view, timeline->style.line_height);
  if (ticks.base == 0)
    return;
  g_autofree char *text =
      g_strconcat(tacho_format_tick(ticks.base, TACHO_NS_PER_SECOND, ticks.base_step).text, " +", NULL);
  text_box.height -= MINOR_TICK_HEIGHT - 2;
  tacho_canvas_text(canvas, text_box, text, timeline->style.theme->text, TACHO_TEXT_END);
}

void
tacho_ruler_paint_grid(const TachoTimeline *timeline, TachoCanvas *canvas)
{
  const TachoTicks ticks = tacho_ruler_lay_out(&timeline->view, timeline->style.line_height);
  for (int64_t tick = ticks.first; tick <= ticks.end; tick += ticks.step)
    paint_tick(&timeline->view, tick, 0, timeline->style.theme->grid, canvas);
}
