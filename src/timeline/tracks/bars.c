#include "timeline/tracks/bars.h"

enum {
  LABEL_PADDING = 4,
  NARROWEST_LABEL_LINES = 2,
  NARROWEST_WITH_EDGE = 4,
  NARROWEST_GREY_WITH_EDGE = 2,
  STRIPE_HEIGHT = 2,
};

TachoBar
tacho_bar_of_band(const TachoTrack *track, uint32_t band, const TachoCanvas *canvas)
{
  const int margin = tacho_track_count_bands(track) == 1 ? 2 : 0;
  return (TachoBar){ 0, tacho_to_device(tacho_track_band_top(track, band) + MAX(margin, 1), canvas->scale),
                     canvas->width,
                     tacho_to_device(tacho_track_band_top(track, band + 1) - margin, canvas->scale) };
}

void
tacho_bar_span(TachoBar *bar, const TachoViewport *view, int64_t start, int64_t end)
{
  bar->left = MIN(tacho_viewport_column(view, start), tacho_viewport_count_columns(view) - 1);
  bar->right = MAX(tacho_viewport_column(view, end), bar->left + 1);
}

void
tacho_bar_paint(TachoBar bar, TachoColor color, const TachoTheme *theme, TachoCanvas *canvas)
{
  tacho_canvas_fill(canvas, bar.left, bar.top, bar.right, bar.bottom, color);
  /* Grey bars have nothing but their edges to tell them apart. */
  const bool is_grey = color == theme->muted;
  const int narrowest = is_grey ? NARROWEST_GREY_WITH_EDGE : NARROWEST_WITH_EDGE;
  if (bar.left <= 0 || bar.right - bar.left < tacho_to_device(narrowest, canvas->scale))
    return;
  const double strength = is_grey ? 0.3 : 0.22;
  tacho_canvas_fill(canvas, bar.left, bar.top, bar.left + canvas->hairline, bar.bottom,
                    tacho_color_mix(color, is_grey ? theme->text : tacho_color_for_text_on(color),
                                    theme->high_contrast ? 1 : strength));
}

void
tacho_bar_paint_stripes(TachoBar bar, TachoStripes stripes, TachoColor color, TachoCanvas *canvas)
{
  /* A low bar must keep most of its own colour. */
  const int height = MIN(tacho_to_device(STRIPE_HEIGHT, canvas->scale), (bar.bottom - bar.top) / 3);
  if (stripes & TACHO_STRIPE_TOP)
    tacho_canvas_fill(canvas, bar.left, bar.top, bar.right, bar.top + height, color);
  if (stripes & TACHO_STRIPE_BOTTOM)
    tacho_canvas_fill(canvas, bar.left, bar.bottom - height, bar.right, bar.bottom, color);
}

bool
tacho_bar_get_label_box(TachoBar bar, const TachoTimeline *timeline, TachoBox *box)
{
  const double scale = timeline->style.scale;
  const int line = timeline->style.line_height;
  *box = (TachoBox){ tacho_to_logical(bar.left, scale) + LABEL_PADDING, tacho_to_logical(bar.top, scale),
                     tacho_to_logical(bar.right - bar.left, scale) - 2 * LABEL_PADDING,
                     tacho_to_logical(bar.bottom, scale) - tacho_to_logical(bar.top, scale) };
  return box->width >= NARROWEST_LABEL_LINES * line && box->height >= line - 2;
}

void
tacho_bar_paint_instant(TachoBar bar, TachoColor color, TachoCanvas *canvas)
{
  enum {
    INSTANT_HALF_WIDTH = 4
  };
  const int steps = tacho_to_device(INSTANT_HALF_WIDTH, canvas->scale);
  for (int step = 0; step <= steps; step++)
    tacho_canvas_fill(canvas, bar.left - step, bar.top + step * (bar.bottom - bar.top) / (steps + 1),
                      bar.right + step, bar.bottom, color);
}
