#include "timeline/tracks/gap-marks.h"

#include "base/format.h"

#include <glib/gi18n.h>

enum {
  /* A narrower gap is only flagged along the top, or it would hide the data that shares its pixels. */
  NARROWEST_HATCHED = 3,
  FLAG_HEIGHT = 4,
};

GArray *
tacho_gap_marks_lay_out(const TachoViewport *view, const TachoGaps *gaps)
{
  GArray *marks = g_array_new(FALSE, FALSE, sizeof(TachoGapMark));
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t bucket = tacho_viewport_bucket_width(view);
  const int last_column = tacho_viewport_count_columns(view) - 1;
  for (uint32_t gap = tacho_gaps_next(gaps, visible.start, 0);
       gap < gaps->rows.count && gaps->rows.ts[gap] < visible.end;) {
    const int left = MIN(tacho_viewport_column(view, gaps->rows.ts[gap]), last_column);
    const TachoGapMark mark = { left, MAX(tacho_viewport_column(view, gaps->end[gap]), left + 1),
                                gaps->kind[gap] };
    g_array_append_val(marks, mark);
    gap = tacho_gaps_next(gaps, tacho_viewport_bucket_start(view, bucket, gaps->rows.ts[gap]) + bucket,
                          gap + 1);
  }
  return marks;
}

void
tacho_gap_mark_paint(const TachoGapMark *mark, const TachoTheme *theme, TachoCanvas *canvas)
{
  const double scale = canvas->scale;
  const TachoColor color = tacho_theme_gap_color(theme, mark->kind);
  const bool is_quiet = mark->kind == TACHO_GAP_UNKNOWN || mark->kind == TACHO_GAP_NOT_RECORDED;
  if (mark->right - mark->left < tacho_to_device(NARROWEST_HATCHED, scale)) {
    tacho_canvas_fill(canvas, mark->left, 0, mark->right, tacho_to_device(FLAG_HEIGHT, scale),
                      is_quiet ? theme->muted : color);
    return;
  }
  const TachoColor backdrop = tacho_color_mix(theme->background, color, is_quiet ? 0.03 : 0.1);
  const TachoBox box = tacho_canvas_label_room(canvas, mark->left, mark->right);
  tacho_canvas_fill(canvas, mark->left, 0, mark->right, canvas->height, backdrop);
  const double strength = is_quiet ? 0.2 : 0.35;
  tacho_canvas_hatch(canvas, mark->left, mark->right,
                     tacho_color_mix(backdrop, color, theme->high_contrast ? 0.6 : strength));
  tacho_canvas_label(canvas, box, tacho_gap_kind_describe(mark->kind), color, theme->background,
                     TACHO_TEXT_CENTER);
}

void
tacho_gap_marks_paint(const TachoViewport *view, const TachoGaps *gaps, const TachoTheme *theme,
                      TachoCanvas *canvas)
{
  g_autoptr(GArray) marks = tacho_gap_marks_lay_out(view, gaps);
  for (guint i = 0; i < marks->len; i++)
    tacho_gap_mark_paint(&g_array_index(marks, TachoGapMark, i), theme, canvas);
}

char *
tacho_gap_marks_dup_tooltip(const TachoGaps *gaps, int64_t time)
{
  const uint32_t gap = tacho_gaps_find(gaps, time);
  if (gap == TACHO_NO_ROW)
    return NULL;
  g_autofree char *length =
      g_strdup_printf(_("Lasts %s"), tacho_format_duration(gaps->end[gap] - gaps->rows.ts[gap]).text);
  return g_strjoin("\n", tacho_gap_kind_describe(gaps->kind[gap]), length, NULL);
}
