/* The track of a counter: a step line with the area under it. */
#include "analysis/table/labels.h"
#include "timeline/tooltip.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"
#include "timeline/tracks/value-axis.h"
#include "trace/derived/run-queues.h"

#include <glib/gi18n.h>

/* All its values, and 0 unless it is fitted to them. */
static TachoValueRange
scale_of(const TachoTrack *track)
{
  const TachoValueRange all = tacho_counter_range(track->counter, 0, track->counter->rows.count);
  if (track->fits_own_range && all.lowest < all.highest)
    return all;
  return (TachoValueRange){ fmin(all.lowest, 0), fmax(all.highest, 0) };
}

static int
y_of(TachoValueRange scale, TachoValueAxis axis, double value)
{
  /* Halved first, so that the difference of two huge values stays finite. */
  const double share = (value / 2 - scale.lowest / 2) / (scale.highest / 2 - scale.lowest / 2);
  return tacho_value_axis_y(axis, share);
}

static int
get_value_y(const TachoTimeline *timeline, const TachoTrack *track, int height, double value)
{
  return y_of(scale_of(track), tacho_value_axis(timeline, height, 1), value);
}

static TachoColor
get_color(const TachoTimeline *timeline, const TachoTrack *track)
{
  const char *name =
      track->plot != NULL ? track->title : tacho_trace_string(timeline->trace, track->counter->name);
  return tacho_theme_cpu_color(timeline->style.theme, name != NULL ? g_str_hash(name) % 64 : 0);
}

static void
paint_scale(const TachoTimeline *timeline, const TachoTrack *track, TachoValueRange scale,
            TachoValueAxis axis, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  const TachoText top = tacho_format_value(scale.highest, track->counter->unit);
  g_autofree char *both =
      /* Translators: the lowest and the highest value of a track. */
      g_strdup_printf(_("%s to %s"), tacho_format_value(scale.lowest, track->counter->unit).text, top.text);
  tacho_value_axis_paint_label(axis, scale.lowest != 0 ? both : top.text, theme, theme->background, canvas);
}

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoTheme *theme = timeline->style.theme;
  const TachoCounter *counter = track->counter;
  const TachoRows *rows = &counter->rows;
  const TachoValueRange scale = scale_of(track);
  const TachoColor color = get_color(timeline, track);
  const TachoColor area = tacho_color_mix(theme->background, color, 0.3);
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t width = tacho_viewport_bucket_width(view);
  const int thickness = tacho_to_device(1, canvas->scale) * (1 + theme->high_contrast);
  const TachoValueAxis axis = tacho_value_axis(timeline, canvas->height, canvas->scale);
  const int base = scale.lowest < 0 && scale.highest >= 0 ? y_of(scale, axis, 0) : canvas->height;

  tacho_value_axis_paint_line(axis, theme, canvas);
  TachoSpan span = { .end = tacho_viewport_bucket_start(view, width, visible.start) };
  for (uint32_t passed = tacho_rows_count_before(rows, span.end, 0); span.end < visible.end;) {
    const int64_t steady_until =
        passed < rows->count ? tacho_viewport_bucket_start(view, width, rows->ts[passed]) : visible.end;
    const uint32_t first = passed - MIN(passed, 1);
    span = (TachoSpan){ span.end, MAX(span.end + width, steady_until) };
    passed = tacho_rows_count_before(rows, span.end, passed);
    const TachoValueRange range = tacho_counter_range(counter, first, passed);
    if (isnan(range.highest))
      continue;
    TachoBar bar;
    tacho_bar_span(&bar, view, span.start, span.end);
    if (!isnan(counter->value[passed - 1])) {
      const int y = y_of(scale, axis, counter->value[passed - 1]);
      tacho_canvas_fill(canvas, bar.left, MIN(y, base), bar.right, MAX(y, base), area);
      tacho_canvas_fill(canvas, bar.left, y, bar.right, y + thickness, color);
    }
    tacho_canvas_fill(canvas, bar.left, y_of(scale, axis, range.highest), bar.left + thickness,
                      y_of(scale, axis, range.lowest) + thickness, color);
  }
  paint_scale(timeline, track, scale, axis, canvas);
}

static void
add_tracks(TachoTrackTree *tree, const TachoTrace *trace)
{
  for (uint32_t id = 0; id < trace->counters->len; id++) {
    TachoCounter *counter = g_ptr_array_index(trace->counters, id);
    TachoTrack *group = counter->process != TACHO_NO_PROCESS
                            ? tacho_track_tree_ensure_process(tree, counter->process)
                            : tacho_track_tree_get_topic(tree, counter->topic);
    tacho_track_tree_add(tree, group, &tacho_counter_track_class, id)->counter =
        tacho_counter_get_shown(counter);
  }
}

static int
rank(const TachoTrace *trace, const TachoTrack *track)
{
  return track->counter->lineage.path != TACHO_NO_STRING ? TACHO_RANK_ARRANGED : TACHO_RANK_COUNTER;
}

static int
compare(const TachoTrace *trace, const TachoTrack *a, const TachoTrack *b)
{
  if (a->counter->cpu != b->counter->cpu)
    return a->counter->cpu < b->counter->cpu ? -1 : 1;
  if (a->counter->lineage.order != b->counter->lineage.order)
    return a->counter->lineage.order < b->counter->lineage.order ? -1 : 1;
  return g_strcmp0(tacho_trace_string(trace, a->counter->name), tacho_trace_string(trace, b->counter->name));
}

static TachoProcessId
get_process(const TachoTrace *trace, const TachoTrack *track)
{
  return track->counter->process;
}

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  return track->plot != NULL ? g_strdup(track->title) : tacho_counter_dup_title(trace, track->counter);
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoCounter *counter = track->counter;
  const TachoStringId text =
      counter->unit_name != TACHO_NO_STRING ? counter->unit_name : counter->lineage.path;
  return text != TACHO_NO_STRING ? tacho_name_dup_label(trace, text, NULL) : NULL;
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return atomic_load(&track->counter->indexed);
}

static TachoCounter *
counter_at(const TachoTrace *trace, const GArray *ids, guint index)
{
  return tacho_counter_get_shown(g_ptr_array_index(trace->counters, g_array_index(ids, uint32_t, index)));
}

static uint64_t
count_rows_to_build(const TachoTrace *trace, const GArray *ids)
{
  uint64_t rows = 0;
  for (guint i = 0; i < ids->len; i++)
    rows += counter_at(trace, ids, i)->rows.count;
  return rows;
}

static void
build(const TachoTrace *trace, const GArray *ids, GCancellable *cancellable)
{
  for (guint i = 0; i < ids->len && !g_cancellable_is_cancelled(cancellable); i++)
    tacho_counter_ensure_index(counter_at(trace, ids, i));
}

static void
hit_test(const TachoTimeline *timeline, TachoHover *hover, double y)
{
  hover->row = tacho_rows_find(&hover->track->counter->rows, hover->time);
}

static bool
find_step(const TachoTimeline *timeline, const TachoHover *hover, TachoSpan *span, double *value)
{
  const TachoRows *rows = &hover->track->counter->rows;
  const uint32_t row = hover->row;
  if (row == TACHO_NO_ROW)
    return false;
  *span = (TachoSpan){ .start = rows->ts[row],
                       .end = row + 1 < rows->count ? rows->ts[row + 1] : timeline->trace->end };
  *value = hover->track->counter->value[row];
  return !isnan(*value);
}

static char *
dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  const TachoCounter *counter = hover->track->counter;
  TachoSpan step;
  double value;
  if (!find_step(timeline, hover, &step, &value))
    return g_strdup(_("No data"));
  const uint32_t row = hover->row;
  GString *text = g_string_new(tacho_format_value(value, counter->unit).text);
  if (counter->unit == TACHO_UNIT_NONE && counter->unit_name != TACHO_NO_STRING) {
    g_autofree char *unit = tacho_name_dup_label(timeline->trace, counter->unit_name, NULL);
    g_string_append_printf(text, " %s", unit);
  }
  double change = row > 0 ? value - counter->value[row - 1] : NAN;
  int64_t whole, before, difference;
  if (counter->unit == TACHO_UNIT_NONE && tacho_counter_get_whole(counter, row, &whole)) {
    g_string_printf(text, "%s%s", whole < 0 ? "−" : "",
                    tacho_format_count(whole < 0 ? -(uint64_t)whole : (uint64_t)whole).text);
    if (row > 0 && tacho_counter_get_whole(counter, row - 1, &before) &&
        !__builtin_sub_overflow(whole, before, &difference))
      change = (double)difference;
  }
  if (counter->unit == TACHO_UNIT_BYTES) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, ngettext("%s byte", "%s bytes", (gulong)fmin(fabs(value), G_MAXINT32)),
                           tacho_format_number(value).text);
  }
  if (fabs(change) > 0) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, change > 0 ? _("Up by %s") : _("Down by %s"),
                           tacho_format_value(fabs(change), counter->unit).text);
  }
  tacho_tooltip_append_length(text, timeline->trace, step);
  return g_string_free(text, FALSE);
}

static bool
holds(const TachoTrack *track, TachoPlace place)
{
  return place.kind == TACHO_PLACE_COUNTER && track->plot == NULL && place.id == track->id;
}

const TachoTrackClass tacho_counter_track_class = {
  .name = "counter",
  .has_values = true,
  .has_scale = true,
  .add_tracks = add_tracks,
  .rank = rank,
  .compare = compare,
  .get_process = get_process,
  .holds = holds,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .is_ready = is_ready,
  .count_rows_to_build = count_rows_to_build,
  .build = build,
  .paint = paint,
  .get_color = get_color,
  .get_value_y = get_value_y,
  .hit_test = hit_test,
  .dup_tooltip = dup_tooltip,
  .find_step = find_step,
};

/* A CPU's run queue is a counter too, but one that is worked out when it is first shown. */

static void
add_run_queues(TachoTrackTree *tree, const TachoTrace *trace)
{
  TachoTrack *group = tacho_track_tree_get_topic(tree, TACHO_TOPIC_SCHEDULER);
  for (uint32_t cpu = 0; trace->has_wakeups && cpu < trace->cpus->len; cpu++)
    if (tacho_trace_cpu(trace, cpu)->sched.switches.rows.count > 0)
      tacho_track_tree_add(tree, group, &tacho_run_queue_track_class, cpu)->counter =
          tacho_trace_cpu(trace, cpu)->waiting;
}

static char *
dup_run_queue_title(const TachoTrace *trace, const TachoTrack *track)
{
  return g_strdup_printf(_("Waiting for CPU %u"), track->id);
}

static void
build_run_queues(const TachoTrace *trace, const GArray *ids, GCancellable *cancellable)
{
  tacho_trace_ensure_run_queues(trace, cancellable);
}

const TachoTrackClass tacho_run_queue_track_class = {
  .name = "run-queue",
  .has_values = true,
  .add_tracks = add_run_queues,
  .rank = rank,
  .dup_title = dup_run_queue_title,
  .is_ready = is_ready,
  .count_rows_to_build = tacho_track_count_all_switches,
  .build = build_run_queues,
  .paint = paint,
  .get_color = get_color,
  .get_value_y = get_value_y,
  .hit_test = hit_test,
  .dup_tooltip = dup_tooltip,
  .find_step = find_step,
};
