#include "timeline/viewport.h"

#include <glib.h>
#include <math.h>

#define SHORTEST_VIEW_NS 20.0

static double
ns_per_pixel(const TachoViewport *view)
{
  return view->duration / view->width;
}

/* Keeps the view inside the trace, with its left edge `offset` after `anchor`. */
static void
place(TachoViewport *view, int64_t anchor, double offset)
{
  const double earliest = (double)(view->bounds.start - anchor);
  const double latest = (double)(view->bounds.end - anchor) - view->duration;
  offset = MAX(MIN(offset, latest), earliest);
  view->origin = MAX(anchor + (int64_t)floor(offset), view->bounds.start);
  view->fraction = offset - floor(offset);
}

static void
set_duration(TachoViewport *view, double duration)
{
  view->duration = MIN(MAX(duration, SHORTEST_VIEW_NS), (double)(view->bounds.end - view->bounds.start));
}

void
tacho_viewport_init(TachoViewport *view, TachoSpan bounds)
{
  bounds.end = MAX(bounds.end, bounds.start + 1);
  *view = (TachoViewport){ .bounds = bounds, .width = 1, .scale = 1 };
  tacho_viewport_show(view, bounds);
}

bool
tacho_viewport_equal(const TachoViewport *a, const TachoViewport *b)
{
  return a->origin == b->origin && a->fraction == b->fraction && a->duration == b->duration &&
         a->width == b->width && a->scale == b->scale;
}

void
tacho_viewport_show(TachoViewport *view, TachoSpan span)
{
  const double length = (double)(span.end - span.start);
  set_duration(view, length);
  place(view, span.start, (length - view->duration) / 2);
}

void
tacho_viewport_zoom(TachoViewport *view, double factor, double x)
{
  const double pivot = view->fraction + x * ns_per_pixel(view);
  set_duration(view, view->duration / factor);
  place(view, view->origin, pivot - x * ns_per_pixel(view));
}

double
tacho_viewport_pan(TachoViewport *view, double dx)
{
  const double whole = round(dx * view->scale) / view->scale;
  place(view, view->origin, view->fraction + whole * ns_per_pixel(view));
  return dx - whole;
}

void
tacho_viewport_center(TachoViewport *view, int64_t time)
{
  place(view, time, -view->duration / 2);
}

int64_t
tacho_viewport_time(const TachoViewport *view, double x)
{
  const int64_t time =
      view->origin + (int64_t)floor(view->fraction + CLAMP(x, 0, view->width) * ns_per_pixel(view));
  return MIN(time, view->bounds.end);
}

TachoSpan
tacho_viewport_span(const TachoViewport *view)
{
  const int64_t end = view->origin + (int64_t)ceil(view->fraction + view->duration);
  return (TachoSpan){ view->origin, MIN(end, view->bounds.end) };
}

int64_t
tacho_viewport_bucket_width(const TachoViewport *view)
{
  const double ns_per_column = ns_per_pixel(view) / view->scale;
  int64_t width = 1;
  while ((double)width < ns_per_column)
    width *= 2;
  return width;
}
