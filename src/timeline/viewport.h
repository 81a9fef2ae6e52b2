/* The stretch of time that the tracks show, and its mapping to pixels. */
#pragma once

#include "timeline/canvas/pixels.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t start;
  int64_t end;
} TachoSpan;

/* Times have the origin subtracted before they become floating point, so deep zoom is exact. */
typedef struct {
  TachoSpan bounds; /* of the trace, which the view never leaves */
  int64_t origin;
  double fraction; /* the left edge is this much of a nanosecond after the origin */
  double duration;
  int width;    /* in logical pixels */
  double scale; /* device pixels to a logical one */
} TachoViewport;

void tacho_viewport_init(TachoViewport *view, TachoSpan bounds);
bool tacho_viewport_equal(const TachoViewport *a, const TachoViewport *b);

void tacho_viewport_show(TachoViewport *view, TachoSpan span);
/* Above 1 zooms in. The time at `x` stays there. */
void tacho_viewport_zoom(TachoViewport *view, double factor, double x);
/* By whole device pixels, so that the picture shifts without shimmering. Returns the part left over. */
double tacho_viewport_pan(TachoViewport *view, double dx);
void tacho_viewport_center(TachoViewport *view, int64_t time);

static inline double
tacho_viewport_x(const TachoViewport *view, int64_t time)
{
  return ((double)(time - view->origin) - view->fraction) / (view->duration / view->width);
}

int64_t tacho_viewport_time(const TachoViewport *view, double x);
TachoSpan tacho_viewport_span(const TachoViewport *view);

static inline int64_t
tacho_viewport_middle(const TachoViewport *view)
{
  return tacho_viewport_time(view, view->width / 2.0);
}

/* The view's width in device pixels. */
static inline int
tacho_viewport_count_columns(const TachoViewport *view)
{
  return tacho_to_device(view->width, view->scale);
}

/* The nearest edge between device pixels, within the view. */
static inline int
tacho_viewport_column(const TachoViewport *view, int64_t time)
{
  const double x = tacho_viewport_x(view, time);
  return (int)(CLAMP(x, 0, view->width) * view->scale + 0.5);
}

/* Buckets are a power of two nanoseconds wide, one to two device pixels, and aligned to the trace. */
int64_t tacho_viewport_bucket_width(const TachoViewport *view);

static inline int64_t
tacho_viewport_bucket_start(const TachoViewport *view, int64_t width, int64_t time)
{
  return view->bounds.start + ((time - view->bounds.start) & -width);
}
