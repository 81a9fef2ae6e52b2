/* The track of a CPU's frequency, its limits and its idle states. */
#include "base/format.h"
#include "timeline/hover.h"
#include "timeline/tooltip.h"
#include "timeline/tracks/gap-marks.h"
#include "timeline/tracks/kinds/frequency-layout.h"
#include "timeline/tracks/kinds/heat-rows.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"

#include <glib/gi18n.h>

enum {
  DASH = 4
};

typedef struct {
  TachoCanvas *canvas;
  const TachoTheme *theme;
  TachoFrequencyScale scale;
  TachoValueAxis axis;
  int thickness;
} Painter;

static int
y_of(const Painter *painter, uint32_t khz)
{
  return tacho_frequency_y(painter->scale, painter->axis, khz);
}

/* The least activity shows, and so does the least idling. */
static double
fill_strength(float active_share)
{
  return active_share >= 1 ? 1 : 0.2 + 0.7 * active_share;
}

static void
paint_areas(const Painter *painter, const GArray *steps, bool has_idle, TachoColor color)
{
  const TachoTheme *theme = painter->theme;
  const TachoColor full = tacho_color_mix(theme->background, color, theme->high_contrast ? 0.65 : 0.5);
  for (guint i = 0; i < steps->len; i++) {
    const TachoFrequencyStep *step = &g_array_index(steps, TachoFrequencyStep, i);
    if (step->active_share <= 0 || (step->khz == 0 && !has_idle))
      continue;
    /* With no level to fill up to, the shading takes the whole height, and has no line to read as one. */
    const int top = step->khz > 0 ? y_of(painter, step->khz) : 0;
    const double strength = fill_strength(step->active_share) * (step->khz > 0 ? 1 : 0.5);
    tacho_canvas_fill(painter->canvas, step->at.left, top, step->at.right, painter->canvas->height,
                      tacho_color_mix(theme->background, full, strength));
  }
}

static void
paint_stroke(const Painter *painter, const TachoFrequencyStep *step, TachoColor color)
{
  if (step->range.highest > step->range.lowest || step->range.highest != step->khz)
    tacho_canvas_fill(painter->canvas, step->at.left, y_of(painter, step->range.highest),
                      step->at.left + painter->thickness,
                      y_of(painter, step->range.lowest) + painter->thickness, color);
}

static void
paint_levels(const Painter *painter, const GArray *steps, TachoColor color)
{
  for (guint i = 0; i < steps->len; i++) {
    const TachoFrequencyStep *step = &g_array_index(steps, TachoFrequencyStep, i);
    if (step->khz > 0) {
      const int y = y_of(painter, step->khz);
      tacho_canvas_fill(painter->canvas, step->at.left, y, step->at.right, y + painter->thickness, color);
    }
  }
}

/* In a gap of unknown kind only the idle state is missing, so the level shows over it. */
static void
paint_gaps(const Painter *painter, const GArray *marks, const GArray *steps, TachoColor color)
{
  guint first = 0;
  for (guint number = 0; number < marks->len; number++) {
    const TachoGapMark *mark = &g_array_index(marks, TachoGapMark, number);
    tacho_gap_mark_paint(mark, painter->theme, painter->canvas);
    while (first < steps->len && g_array_index(steps, TachoFrequencyStep, first).at.right <= mark->left)
      first++;
    for (guint i = first; mark->kind == TACHO_GAP_UNKNOWN && i < steps->len; i++) {
      const TachoFrequencyStep *step = &g_array_index(steps, TachoFrequencyStep, i);
      if (step->at.left >= mark->right)
        break;
      if (step->khz == 0)
        continue;
      const int y = y_of(painter, step->khz);
      tacho_canvas_fill(painter->canvas, MAX(step->at.left, mark->left), y, MIN(step->at.right, mark->right),
                        y + painter->thickness, color);
    }
  }
}

static void
paint_limit(const Painter *painter, const TachoTimeline *timeline, const TachoCpu *cpu, TachoListFunc list,
            TachoColor color)
{
  if (painter->scale.top == 0)
    return;
  /* Limits are few, and have no levels. */
  g_autoptr(GArray) steps =
      tacho_levels_lay_out(timeline->trace, &(TachoTrack){ .cpu = cpu }, list, &timeline->view);
  const int dash = tacho_to_device(DASH, painter->canvas->scale);
  for (guint i = 0; i < steps->len; i++) {
    const TachoFrequencyStep *step = &g_array_index(steps, TachoFrequencyStep, i);
    paint_stroke(painter, step, color);
    if (step->khz == 0 || step->khz < painter->scale.bottom || step->khz > painter->scale.top)
      continue;
    const int y = y_of(painter, step->khz);
    for (int x = step->at.left - step->at.left % (2 * dash); x < step->at.right; x += 2 * dash)
      tacho_canvas_fill(painter->canvas, MAX(x, step->at.left), y, MIN(x + dash, step->at.right),
                        y + painter->thickness, color);
  }
}

static void
say_where_unknown(const Painter *painter, const GArray *steps, bool has_any)
{
  int unknown_until = 0;
  for (guint i = 0; i < steps->len && g_array_index(steps, TachoFrequencyStep, i).khz == 0; i++)
    unknown_until = g_array_index(steps, TachoFrequencyStep, i).at.right;
  TachoCanvas *canvas = painter->canvas;
  const TachoBox box = tacho_canvas_label_room(canvas, 0, unknown_until);
  tacho_canvas_label(
      canvas, box, has_any ? _("Frequency unknown") : _("Frequency unknown: the trace has none for this CPU"),
      painter->theme->dim_text, painter->theme->background, TACHO_TEXT_CENTER);
}

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoCpu *cpu = track->cpu;
  const TachoViewport *view = &timeline->view;
  const TachoTheme *theme = timeline->style.theme;
  const Painter painter = { canvas, theme, tacho_frequency_scale(timeline->trace, track),
                            tacho_value_axis(timeline, canvas->height, canvas->scale),
                            tacho_to_device(1, canvas->scale) * (1 + theme->high_contrast) };
  const bool is_grey = tacho_timeline_hovered_thread(timeline) != TACHO_NO_THREAD;
  const TachoColor grey = tacho_color_mix(theme->muted, theme->dim_text, 0.5);
  const TachoColor color = is_grey ? grey : tacho_theme_cpu_color(theme, cpu->number);
  g_autoptr(GArray) steps = tacho_levels_lay_out(timeline->trace, track, tacho_frequency_list, view);
  g_autofree char *scale_label = tacho_frequency_dup_scale_label(timeline->trace, track);

  if (scale_label != NULL)
    tacho_value_axis_paint_line(painter.axis, theme, canvas);
  paint_areas(&painter, steps, cpu->idle.rows.count > 0, color);
  paint_levels(&painter, steps, color);
  paint_limit(&painter, timeline, cpu, tacho_frequency_list_lower_limit, is_grey ? grey : theme->dim_text);
  paint_limit(&painter, timeline, cpu, tacho_frequency_list_upper_limit, is_grey ? grey : theme->error);
  say_where_unknown(&painter, steps, scale_label != NULL);
  g_autoptr(GArray) marks = tacho_gap_marks_lay_out(view, &cpu->frequency_gaps);
  paint_gaps(&painter, marks, steps, color);
  /* Over the gaps, or one would hide a spike at its edge. */
  for (guint i = 0; i < steps->len; i++)
    paint_stroke(&painter, &g_array_index(steps, TachoFrequencyStep, i), color);
  if (scale_label != NULL)
    tacho_value_axis_paint_label(painter.axis, scale_label, theme, theme->background, canvas);
}

static void
add_tracks(TachoTrackTree *tree, const TachoTrace *trace)
{
  if (trace->has_frequency)
    tacho_track_tree_add_cpus(tree, &tacho_frequency_track_class, _("Frequency"));
}

static bool
holds(const TachoTrack *track, TachoPlace place)
{
  return place.kind == TACHO_PLACE_FREQUENCY && place.id == track->id;
}

static char *
dup_description(const TachoTrace *trace, const TachoTrack *track)
{
  return g_strdup_printf(_("Frequency of CPU %u"), track->id);
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return atomic_load(&track->cpu->frequency_indexed) && atomic_load(&track->cpu->policy->frequency_indexed);
}

static uint64_t
count_rows(const TachoTrace *trace, const TachoTrack *track)
{
  return (uint64_t)track->cpu->frequency.rows.count + track->cpu->idle.rows.count;
}

static bool
is_recolored(const TachoTimeline *timeline, const TachoTrack *track, TachoThreadId was_hovered)
{
  return (was_hovered == TACHO_NO_THREAD) != (tacho_timeline_hovered_thread(timeline) == TACHO_NO_THREAD);
}

static TachoColor
get_color(const TachoTimeline *timeline, const TachoTrack *track)
{
  return tacho_theme_cpu_color(timeline->style.theme, track->id);
}

static int
get_value_y(const TachoTimeline *timeline, const TachoTrack *track, int height, double value)
{
  return tacho_frequency_y(tacho_frequency_scale(timeline->trace, track),
                           tacho_value_axis(timeline, height, 1), (uint32_t)value);
}

static uint32_t
find_frequency(const TachoCpu *cpu, int64_t time)
{
  const uint32_t row = tacho_rows_find(&cpu->frequency.rows, time);
  const uint32_t gap = tacho_gaps_find(&cpu->frequency_gaps, time);
  const bool is_known = row != TACHO_NO_ROW && cpu->frequency.value[row] != TACHO_OFFLINE_KHZ &&
                        (gap == TACHO_NO_ROW || cpu->frequency_gaps.kind[gap] == TACHO_GAP_UNKNOWN);
  return is_known ? row : TACHO_NO_ROW;
}

static void
hit_test(const TachoTimeline *timeline, TachoHover *hover, double y)
{
  hover->row = find_frequency(hover->track->cpu, hover->time);
}

/* How long the value of that row holds. TACHO_NO_ROW is the time before the first. */
static TachoSpan
span_of_value(const TachoTrace *trace, const TachoSeries *series, uint32_t row)
{
  uint32_t first = 0, end = 0;
  if (row != TACHO_NO_ROW)
    tacho_series_find_step(series, row, &first, &end);
  return (TachoSpan){ row != TACHO_NO_ROW ? series->rows.ts[first] : trace->start,
                      MIN(tacho_series_next_change(series, end), trace->end) };
}

/* How long the idle state at `time` holds, or stays unknown. */
static TachoSpan
span_of_idle_state(const TachoTrace *trace, const TachoCpu *cpu, int64_t time)
{
  const TachoGaps *gaps = &cpu->frequency_gaps;
  const uint32_t next = tacho_gaps_next(gaps, time, 0);
  const int64_t next_start = next < gaps->rows.count ? gaps->rows.ts[next] : trace->end;
  if (next < gaps->rows.count && next_start <= time)
    return (TachoSpan){ next_start, gaps->end[next] };
  const TachoSpan state = span_of_value(trace, &cpu->idle, tacho_rows_find(&cpu->idle.rows, time));
  return (TachoSpan){ MAX(state.start, next > 0 ? gaps->end[next - 1] : trace->start),
                      MIN(state.end, next_start) };
}

static bool
find_step(const TachoTimeline *timeline, const TachoHover *hover, TachoSpan *span, double *value)
{
  if (hover->row == TACHO_NO_ROW)
    return false;
  const TachoCpu *cpu = hover->track->cpu;
  const TachoSpan step = span_of_value(timeline->trace, &cpu->frequency, hover->row),
                  state = span_of_idle_state(timeline->trace, cpu, hover->time);
  *span = (TachoSpan){ MAX(step.start, state.start), MIN(step.end, state.end) };
  *value = cpu->frequency.value[hover->row];
  return true;
}

static void
append_idle_state(GString *text, const TachoSeries *idle, int64_t time)
{
  const uint32_t passed = tacho_rows_count_before(&idle->rows, time + 1, 0);
  if (!tacho_series_is_idle(idle, passed))
    return;
  g_string_append_c(text, ' ');
  if (passed > 0)
    g_string_append_printf(text, _("(Idle: %u)"), tacho_idle_state_number(idle->value[passed - 1]));
  else
    g_string_append(text, _("(Idle)"));
}

static void
append_lengths(GString *text, const TachoTrace *trace, TachoSpan stretch, TachoSpan step)
{
  tacho_tooltip_append_length(text, trace, stretch);
  if (stretch.start == step.start && stretch.end == step.end)
    return;
  g_string_append_c(text, '\n');
  /* Translators: %s is a duration, in which the CPU may be both idle and active. */
  g_string_append_printf(text, _("At this frequency for %s"),
                         tacho_format_duration(step.end - step.start).text);
}

static char *
dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  const TachoCpu *cpu = hover->track->cpu;
  const int64_t time = hover->time;
  char *gap = hover->row == TACHO_NO_ROW ? tacho_gap_marks_dup_tooltip(&cpu->frequency_gaps, time) : NULL;
  if (gap != NULL)
    return gap;

  GString *text = g_string_new(NULL);
  TachoSpan step;
  double khz;
  const bool is_known = find_step(timeline, hover, &step, &khz);
  if (is_known)
    g_string_printf(text, _("%s kHz"), tacho_format_count((uint64_t)khz).text);
  else
    g_string_append(text, _("Frequency unknown"));
  if (tacho_gaps_find(&cpu->frequency_gaps, time) != TACHO_NO_ROW)
    g_string_append_printf(text, " %s", _("(Idle state unknown)"));
  else
    append_idle_state(text, &cpu->idle, time);

  if (is_known)
    append_lengths(text, timeline->trace, step, span_of_value(timeline->trace, &cpu->frequency, hover->row));
  const uint32_t low = tacho_rows_find(&cpu->policy->min_limit.rows, time),
                 high = tacho_rows_find(&cpu->policy->max_limit.rows, time);
  if (low != TACHO_NO_ROW && high != TACHO_NO_ROW) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("Limits: %s to %s"),
                           tacho_format_frequency(cpu->policy->min_limit.value[low]).text,
                           tacho_format_frequency(cpu->policy->max_limit.value[high]).text);
  }
  return g_string_free(text, FALSE);
}

const TachoTrackClass tacho_frequency_track_class = {
  .name = "frequency",
  .is_in_preview = true,
  .is_per_cpu = true,
  .is_by_cluster = true,
  .has_values = true,
  .has_scale = true,
  .has_swatch = true,
  .add_tracks = add_tracks,
  .get_cpu = tacho_cpu_track_get_cpu,
  .holds = holds,
  .dup_title = tacho_cpu_track_dup_title,
  .dup_subtitle = tacho_cpu_track_dup_subtitle,
  .dup_description = dup_description,
  .is_ready = is_ready,
  .count_rows = count_rows,
  .list = tacho_frequency_list,
  .paint = paint,
  .paint_heat = tacho_frequency_paint_heat,
  .dup_heat_range = tacho_frequency_dup_heat_range,
  .is_recolored = is_recolored,
  .get_color = get_color,
  .get_value_y = get_value_y,
  .hit_test = hit_test,
  .dup_tooltip = dup_tooltip,
  .find_step = find_step,
};
