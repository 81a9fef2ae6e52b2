#include "timeline/charts/share-bar.h"

#include <glib/gi18n.h>

enum {
  LABEL_PADDING = 6
};

/* Rounding and the tolerance of each share may add up to this. */
#define MOST_IN_ALL 102

static TachoMetricValue
read_root(const TachoCounterTotals *totals, guint index, const TachoMetric **metric)
{
  const TachoNode *node = g_ptr_array_index(totals->spec->roots, index);
  *metric = node->metric != TACHO_NOT_FOUND ? tacho_spec_metric(totals->spec, node->metric) : NULL;
  return *metric != NULL && tacho_metric_is_share(*metric)
             ? tacho_counter_totals_read(totals, node->metric, NULL)
             : tacho_metric_value_none(TACHO_METRIC_VALUE_NOT_RECORDED);
}

/* NULL when there is a bar to draw. */
static const char *
why_not(const TachoCounterTotals *totals)
{
  TachoMetricValueState best = TACHO_METRIC_VALUE_NOT_RECORDED;
  const TachoMetric *metric;
  double total = 0;
  bool is_impossible = false, has_dead_event = false;
  for (guint i = 0; i < totals->spec->roots->len; i++) {
    const TachoMetricValue result = read_root(totals, i, &metric);
    best = MIN(best, result.state);
    is_impossible |= result.state == TACHO_METRIC_VALUE_IMPOSSIBLE;
    total += result.state == TACHO_METRIC_VALUE_GOOD ? result.value : 0;
    has_dead_event |=
        result.state < TACHO_METRIC_VALUE_IDLE &&
        tacho_counter_totals_find_dead_event(
            totals, ((const TachoNode *)g_ptr_array_index(totals->spec->roots, i))->metric) != NULL;
  }
  if (has_dead_event)
    return _("Some events of the first level stayed at zero in the whole trace, so its shares are unknown");
  if (is_impossible || total > MOST_IN_ALL)
    return _("The shares of the first level are impossible; check the specification");
  return best == TACHO_METRIC_VALUE_NOT_RECORDED ? _("The first level was not recorded")
                                                 : tacho_metric_value_explain(tacho_metric_value_none(best));
}

static void
paint_part(TachoCanvas *canvas, int left, int right, TachoColor color, const char *title, const char *value)
{
  const TachoBox box = { tacho_to_logical(left, canvas->scale) + LABEL_PADDING, 0,
                         tacho_to_logical(right - left, canvas->scale) - 2 * LABEL_PADDING,
                         canvas->area.height };
  g_autofree char *both = g_strjoin("  ", title, value, NULL);
  const TachoColor ink = tacho_color_for_text_on(color);
  tacho_canvas_fill(canvas, left, 0, MAX(right - canvas->hairline, left + 1), canvas->height, color);
  if (box.width > 0 && tacho_canvas_text(canvas, box, both, ink, TACHO_TEXT_CENTER | TACHO_TEXT_WHOLE) == 0)
    tacho_canvas_text(canvas, box, value, ink, TACHO_TEXT_CENTER | TACHO_TEXT_WHOLE);
}

void
tacho_share_bar_paint(const TachoCounterTotals *totals, const TachoTheme *theme, TachoCanvas *canvas)
{
  const char *reason = why_not(totals);
  if (reason != NULL) {
    tacho_canvas_show_status(canvas, theme, reason);
    return;
  }
  tacho_canvas_fill(canvas, 0, 0, canvas->width, canvas->height, theme->heading);
  double total = 0;
  for (guint i = 0; i < totals->spec->roots->len; i++) {
    const TachoMetric *metric;
    const TachoMetricValue result = read_root(totals, i, &metric);
    if (result.state != TACHO_METRIC_VALUE_GOOD || result.value <= 0)
      continue;
    const int left = (int)lround(total * canvas->width / 100);
    total += result.value;
    paint_part(canvas, left, (int)lround(total * canvas->width / 100), tacho_theme_level_color(i),
               metric->names.title, tacho_metric_value_format(metric, result).text);
  }
}
