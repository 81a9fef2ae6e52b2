#include "timeline/tracks/kinds/metric-track.h"

#include "base/format.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/value-axis.h"

#include <glib/gi18n.h>

enum {
  BUCKETS_IN_STEP = 2,
  STEPS_FOR_SCALE = 64,
  FLAG_HEIGHT = 3,
};

GArray *
tacho_metric_track_lay_out(const TachoMetricSeries *series, const TachoViewport *view, TachoSpan span,
                           int64_t width)
{
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(TachoMetricStep));
  g_autofree double *counts = series->spec != NULL ? g_new0(double, series->spec->events->len) : NULL;
  for (guint i = 0; i < series->sources->len; i++) {
    const TachoMetricSource *source = &g_array_index(series->sources, TachoMetricSource, i);
    const TachoRows *rows = &source->samples->rows;
    const uint32_t before =
        tacho_rows_count_before(rows, tacho_viewport_bucket_start(view, width, span.start), 0);
    for (uint32_t from = before - MIN(before, 1), to; from + 1 < rows->count && rows->ts[from] < span.end;
         from = to) {
      to = tacho_rows_count_before(rows, tacho_viewport_bucket_start(view, width, rows->ts[from + 1]) + width,
                                   from + 2) -
           1;
      const TachoMetricStep step = { { rows->ts[from], rows->ts[to] },
                                     to - from,
                                     tacho_metric_series_read(series, source, from, to, counts) };
      if (step.span.end > span.start)
        g_array_append_val(steps, step);
    }
  }
  return steps;
}

static int64_t
step_width(const TachoViewport *view)
{
  return BUCKETS_IN_STEP * tacho_viewport_bucket_width(view);
}

/* What is drawn at that time. False when there is none. */
static bool
find_drawn(const TachoTimeline *timeline, const TachoTrack *track, int64_t time, TachoMetricStep *step)
{
  g_autoptr(GArray) steps = tacho_metric_track_lay_out(
      track->series, &timeline->view, (TachoSpan){ time, time + 1 }, step_width(&timeline->view));
  if (steps->len > 0)
    *step = g_array_index(steps, TachoMetricStep, steps->len - 1);
  return steps->len > 0;
}

static double
highest_of(const GArray *steps)
{
  double highest = 0;
  for (guint i = 0; i < steps->len; i++)
    if (g_array_index(steps, TachoMetricStep, i).result.state == TACHO_METRIC_VALUE_GOOD)
      highest = fmax(highest, g_array_index(steps, TachoMetricStep, i).result.value);
  return highest;
}

/* A rough highest value over the whole trace and every CPU, so that their tracks mostly share a scale. */
static double
shared_highest(const TachoTimeline *timeline, const TachoMetricSeries *series)
{
  const GPtrArray *all_series = timeline->all_series[series->metric == NULL];
  const TachoSpan bounds = timeline->view.bounds;
  const int64_t width = INT64_C(1) << g_bit_storage((gulong)((bounds.end - bounds.start) / STEPS_FOR_SCALE));
  double *known = g_hash_table_lookup(timeline->series_scales, series->key);
  if (known != NULL)
    return *known;
  double highest = 0;
  for (guint i = 0; i < all_series->len; i++) {
    const TachoMetricSeries *other = g_ptr_array_index(all_series, i);
    if (strcmp(other->key, series->key) != 0 ||
        !atomic_load(&tacho_trace_cpu(timeline->trace, other->cpu)->sched_indexed))
      continue;
    g_autoptr(GArray) steps = tacho_metric_track_lay_out(other, &timeline->view, bounds, width);
    highest = fmax(highest, highest_of(steps));
  }
  g_hash_table_insert(timeline->series_scales, (gpointer)series->key, g_memdup2(&highest, sizeof highest));
  return highest;
}

/* To 1, 2 or 5 times a power of ten. */
static double
round_up(double value)
{
  const double power = pow(10, floor(log10(value))), digit = value / power;
  if (digit <= 1)
    return power;
  if (digit <= 2)
    return power * 2;
  return power * (digit <= 5 ? 5 : 10);
}

static double
top_of(const TachoTimeline *timeline, const TachoTrack *track, const GArray *steps)
{
  const TachoMetricSeries *series = track->series;
  if (!track->fits_own_range && series->metric != NULL && tacho_metric_is_share(series->metric))
    return 100;
  const double highest =
      fmax(highest_of(steps), track->fits_own_range ? 0 : shared_highest(timeline, series));
  return highest > 0 ? round_up(highest) : 1;
}

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoTheme *theme = timeline->style.theme;
  const TachoColor color = tacho_theme_cpu_color(theme, track->series->cpu);
  g_autoptr(GArray) steps =
      tacho_metric_track_lay_out(track->series, view, tacho_viewport_span(view), step_width(view));
  const double top = top_of(timeline, track, steps);
  const int thickness = tacho_to_device(1, canvas->scale) * (1 + theme->high_contrast);
  const TachoValueAxis axis = tacho_value_axis(timeline, canvas->height, canvas->scale);
  bool has_any = false, has_zeros = false;
  tacho_value_axis_paint_line(axis, theme, canvas);
  for (guint i = 0; i < steps->len; i++) {
    const TachoMetricStep *step = &g_array_index(steps, TachoMetricStep, i);
    TachoBar bar;
    tacho_bar_span(&bar, view, step->span.start, step->span.end);
    has_any |= step->result.state <= TACHO_METRIC_VALUE_IMPOSSIBLE;
    has_zeros |= step->result.state == TACHO_METRIC_VALUE_ALL_ZERO;
    if (step->result.state == TACHO_METRIC_VALUE_GOOD) {
      const int y = tacho_value_axis_y(axis, step->result.value / top);
      tacho_canvas_fill(canvas, bar.left, y, bar.right, canvas->height,
                        tacho_color_mix(theme->background, color, 0.3));
      tacho_canvas_fill(canvas, bar.left, y, bar.right, y + thickness, color);
    } else if (tacho_metric_value_is_suspect(step->result)) {
      /* No level is drawn: it would be off the scale, or pass for a measurement. */
      const TachoColor flag =
          step->result.state == TACHO_METRIC_VALUE_IMPOSSIBLE ? theme->error : theme->warning;
      tacho_canvas_fill(canvas, bar.left, 0, bar.right, canvas->height,
                        tacho_color_mix(theme->background, flag, 0.1));
      tacho_canvas_fill(canvas, bar.left, 0, bar.right, tacho_to_device(FLAG_HEIGHT, canvas->scale), flag);
    }
  }
  g_autofree char *scale = g_strdup_printf(
      _("%s to %s"), "0", tacho_metric_series_format(track->series, (TachoMetricValue){ .value = top }).text);
  if (has_any)
    tacho_value_axis_paint_label(axis, scale, theme, theme->background, canvas);
  else
    tacho_canvas_label(canvas, tacho_canvas_label_room(canvas, 0, canvas->width),
                       has_zeros ? _("No data: every count is zero") : _("No data"), theme->dim_text,
                       theme->background, TACHO_TEXT_CENTER);
}

static uint32_t
get_cpu(const TachoTrack *track)
{
  return track->series->cpu;
}

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_printable(track->series->metric != NULL ? track->series->metric->names.title
                                                       : track->series->key);
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  g_autofree char *cpu = g_strdup_printf(_("CPU %u"), track->series->cpu);
  const TachoMetric *metric = track->series->metric;
  return g_strjoin(" · ", cpu, metric != NULL && *metric->units != '\0' ? metric->units : NULL, NULL);
}

static bool
matches(const TachoTrace *trace, const TachoTrack *track, const char *folded_text)
{
  g_autofree char *key = tacho_fold(track->series->key);
  return strstr(key, folded_text) != NULL;
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return atomic_load(&tacho_trace_cpu(trace, track->series->cpu)->sched_indexed);
}

static char *
dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  const TachoMetricSeries *series = hover->track->series;
  TachoMetricStep step;
  if (!find_drawn(timeline, hover->track, hover->time, &step))
    return g_strdup(_("No data"));
  g_autofree char *basis = g_strdup_printf(ngettext("%s sample over %s", "%s samples over %s", step.samples),
                                           tacho_format_count(step.samples).text,
                                           tacho_format_duration(step.span.end - step.span.start).text);
  return g_strjoin("\n", tacho_metric_series_format(series, step.result).text, basis,
                   tacho_metric_value_explain(step.result), NULL);
}

static bool
find_step(const TachoTimeline *timeline, const TachoHover *hover, TachoSpan *span, double *value)
{
  TachoMetricStep step;
  if (!find_drawn(timeline, hover->track, hover->time, &step))
    return false;
  *span = step.span;
  *value = step.result.value;
  return true;
}

const TachoTrackClass tacho_metric_track_class = {
  .name = "metric",
  .is_from_specs = true,
  .has_values = true,
  .has_scale = true,
  .get_cpu = get_cpu,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .matches = matches,
  .is_ready = is_ready,
  .paint = paint,
  .dup_tooltip = dup_tooltip,
  .find_step = find_step,
};
