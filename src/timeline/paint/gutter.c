#include "timeline/paint/gutter.h"

enum {
  TEXT_LEFT = 22,
  TEXT_GAP = 8,
  INDENT = 12,
  EXPANDER_MIDDLE = 12,
  EXPANDER_REACH = 2,
  SWATCH_WIDTH = 3,
};

TachoBox
tacho_gutter_text_box(const TachoCanvas *canvas)
{
  return (TachoBox){ TEXT_LEFT, 0, canvas->area.width - TEXT_LEFT - TEXT_GAP, canvas->area.height };
}

static int
indent_of(const TachoTrack *track)
{
  return track->is_in_process && !track->is_pinned ? INDENT : 0;
}

bool
tacho_gutter_is_on_expander(const TachoTrack *track, double x)
{
  return tacho_track_can_collapse(track) && x < indent_of(track) + TEXT_LEFT;
}

static void
paint_expander(TachoCanvas *canvas, double x, double y, bool is_collapsed, TachoColor color)
{
  cairo_t *cr = canvas->cr;
  cairo_save(cr);
  cairo_translate(cr, x, y);
  cairo_rotate(cr, is_collapsed ? 0 : G_PI_2);
  cairo_move_to(cr, -EXPANDER_REACH, -2 * EXPANDER_REACH);
  cairo_line_to(cr, EXPANDER_REACH, 0);
  cairo_line_to(cr, -EXPANDER_REACH, 2 * EXPANDER_REACH);
  cairo_set_line_width(cr, 1.5);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  tacho_cairo_set_color(cr, color, 1);
  cairo_stroke(cr);
  cairo_restore(cr);
}

static void
paint_on_one_line(const TachoTrack *track, const char *title, const char *subtitle, const TachoTheme *theme,
                  TachoBox box, TachoCanvas *canvas)
{
  const bool is_heading = tacho_track_is_heading(track);
  const int used = tacho_canvas_text(canvas, box, title, theme->text,
                                     TACHO_TEXT_KEEP_END | (is_heading ? TACHO_TEXT_BOLD : 0)) +
                   TEXT_GAP;
  box.x += used;
  box.width -= used;
  /* Part of an id would read as another. */
  const TachoTextFlags at_end = track->klass->is_per_cpu ? TACHO_TEXT_END : TACHO_TEXT_END | TACHO_TEXT_WHOLE;
  if (subtitle != NULL && box.width > 0)
    tacho_canvas_text(canvas, box, subtitle, theme->dim_text, is_heading ? TACHO_TEXT_START : at_end);
}

void
tacho_gutter_paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  const int line = timeline->style.line_height;
  const int indent = indent_of(track);
  g_autofree char *title = tacho_track_dup_title(timeline->trace, track);
  g_autofree char *subtitle = tacho_track_dup_subtitle(timeline->trace, track);
  TachoBox box = tacho_gutter_text_box(canvas);
  box.x += indent;
  box.width -= indent;
  const bool has_two_lines = subtitle != NULL && !track->klass->is_per_cpu && box.height >= 2 * line + 2;
  /* The name of a deep track stays at its top, beside its first slices. */
  if (tacho_track_count_bands(track) > 1)
    box.height = MIN(box.height, has_two_lines ? 2 * line + 6 : line + 6);

  if (has_two_lines) {
    box = (TachoBox){ box.x, box.height / 2 - line, box.width, line };
    tacho_canvas_text(canvas, box, title, theme->text,
                      TACHO_TEXT_KEEP_END | (tacho_track_is_summary(track) ? TACHO_TEXT_BOLD : 0));
    tacho_canvas_text(canvas, (TachoBox){ box.x, box.y + line, box.width, line }, subtitle, theme->dim_text,
                      TACHO_TEXT_START);
  } else {
    paint_on_one_line(track, title, subtitle, theme, box, canvas);
  }
  if (tacho_track_can_collapse(track))
    paint_expander(canvas, indent + EXPANDER_MIDDLE, box.y + box.height / 2.0, track->is_collapsed,
                   theme->dim_text);
  if (track->klass->has_swatch)
    tacho_canvas_fill(canvas, 0, 0, tacho_to_device(SWATCH_WIDTH, canvas->scale), canvas->height,
                      track->klass->get_color(timeline, track));
}
