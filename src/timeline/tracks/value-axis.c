#include "timeline/tracks/value-axis.h"

enum {
  BOTTOM_MARGIN = 2,
  DOT_SPACING = 3,
  LABEL_PADDING = 4,
  /* The label leaves this much of the top edge, where narrow gaps are flagged. */
  FLAG_ROOM = 1,
};

TachoValueAxis
tacho_value_axis(const TachoTimeline *timeline, int height, double scale)
{
  /* Digits and capitals are lower than a line of text. */
  const int label_height = timeline->style.line_height * 4 / 5;
  return (TachoValueAxis){ MIN(tacho_to_device(label_height, scale), height / 2),
                           height - tacho_to_device(BOTTOM_MARGIN, scale) };
}

void
tacho_value_axis_paint_line(TachoValueAxis axis, const TachoTheme *theme, TachoCanvas *canvas)
{
  tacho_canvas_dot_line(canvas, axis.top, DOT_SPACING, tacho_color_mix(theme->muted, theme->dim_text, 0.15));
}

void
tacho_value_axis_paint_label(TachoValueAxis axis, const char *text, const TachoTheme *theme,
                             TachoColor backdrop, TachoCanvas *canvas)
{
  const double scale = canvas->scale;
  const int line = tacho_text_cache_line_height(canvas->text_cache);
  const int width = tacho_text_cache_measure(canvas->text_cache, text, false) + 2 * LABEL_PADDING;
  if (width > canvas->area.width)
    return;
  tacho_canvas_fill(canvas, 0, tacho_to_device(FLAG_ROOM, scale), tacho_to_device(width, scale), axis.top,
                    backdrop);
  tacho_canvas_text(canvas, (TachoBox){ 0, tacho_to_logical(axis.top, scale) - line * 7 / 8, width, line },
                    text, theme->dim_text, TACHO_TEXT_CENTER);
}
