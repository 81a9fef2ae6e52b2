/* The track of a critical path. Its first band is the thread that was asked about, and each further band a
 * thread that the one above waits for. */
#include "analysis/explain/sentences.h"
#include "analysis/sched/sched-slice.h"
#include "analysis/task-names.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/track-classes.h"

#include <glib/gi18n.h>

/* In logical pixels. */
enum {
  MOST_BANDS = 4,
  BAND_PADDING = 4,
  ARROWHEAD = 4,
  NARROWEST_WITH_ARROW = 14,
};

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  return g_strdup(_("Critical Path"));
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_thread_dup_label(trace, track->explanation->path->thread);
}

static uint32_t
count_bands(const TachoTrack *track)
{
  return MIN(track->explanation->path->depth + 1, MOST_BANDS);
}

static int
least_height(const TachoTrack *track, int line_height)
{
  return MAX((int)count_bands(track), 2) * (line_height + BAND_PADDING) + TACHO_TRACK_BORDER;
}

static uint32_t
band_of(const TachoPath *path, const TachoPathStep *step)
{
  return step->hop != TACHO_NO_HOP ? MIN(tacho_path_hop(path, step->hop)->depth, MOST_BANDS - 1) : 0;
}

static TachoBar
bar_of(const TachoTimeline *timeline, const TachoTrack *track, uint32_t band, TachoSpan span,
       const TachoCanvas *canvas)
{
  TachoBar bar = tacho_bar_of_band(track, band, canvas);
  tacho_bar_span(&bar, &timeline->view, span.start, span.end);
  return bar;
}

/* The thread's colour is full only while it runs. A stripe in its state's colour tells what else it does. */
static void
paint_step(const TachoTimeline *timeline, const TachoPathStep *step, TachoBar bar, TachoCanvas *canvas)
{
  static const TachoDoing doings[] = { [TACHO_CAUSE_CPU_WAIT] = TACHO_DOING_RUNNABLE,
                                       [TACHO_CAUSE_IO] = TACHO_DOING_UNINTERRUPTIBLE,
                                       [TACHO_CAUSE_BLOCKED] = TACHO_DOING_UNINTERRUPTIBLE };
  const TachoTheme *theme = timeline->style.theme;
  TachoColor color = tacho_theme_thread_color(theme, timeline->trace, step->thread);
  if (step->cause != TACHO_CAUSE_RUNNING)
    color =
        step->cause != TACHO_CAUSE_UNKNOWN ? tacho_color_mix(color, theme->background, 0.65) : theme->muted;
  tacho_bar_paint(bar, color, theme, canvas);
  if (step->cause > TACHO_CAUSE_RUNNING && step->cause < TACHO_CAUSE_SLEEP)
    tacho_bar_paint_stripes(bar, TACHO_STRIPE_BOTTOM, tacho_theme_doing_color(theme, doings[step->cause]),
                            canvas);
  TachoBox box;
  if (!tacho_bar_get_label_box(bar, timeline, &box))
    return;
  g_autofree char *name = tacho_thread_dup_whole_name(timeline->trace, step->thread);
  g_autofree char *doing = tacho_path_step_dup_doing(step);
  g_autofree char *label =
      step->hop != TACHO_NO_HOP && name != NULL ? g_strjoin(" · ", name, doing, NULL) : g_strdup(doing);
  tacho_canvas_text(canvas, box, label, tacho_color_for_text_on(color), TACHO_TEXT_START);
}

/* The threads above a step are waiting. */
static void
paint_waiters(const TachoTimeline *timeline, const TachoTrack *track, uint32_t band, TachoBar step,
              TachoCanvas *canvas)
{
  for (uint32_t above = 0; above < band; above++) {
    const TachoBar bar = tacho_bar_of_band(track, above, canvas);
    const int middle = (bar.top + bar.bottom) / 2;
    tacho_canvas_fill(canvas, step.left, middle, step.right, middle + canvas->hairline,
                      timeline->style.theme->dim_text);
  }
}

/* From the middle of one bar's band to the edge of the next bar. */
static void
paint_hand_over(TachoBar from, TachoBar to, TachoColor color, TachoCanvas *canvas)
{
  const int head = tacho_to_device(ARROWHEAD, canvas->scale), middle = (from.top + from.bottom) / 2,
            x = to.left;
  const int direction = to.top > from.top ? 1 : -1;
  const int tip = direction > 0 ? to.top + head / 2 : to.bottom - head / 2;
  tacho_canvas_fill(canvas, x, MIN(middle, tip), x + canvas->hairline, MAX(middle, tip), color);
  for (int back = 0; back < head; back++)
    tacho_canvas_fill(canvas, x - back, tip - direction * back, x + canvas->hairline + back,
                      tip - direction * back + 1, color);
}

typedef struct {
  const TachoPathStep *step;
  uint32_t band;
  TachoBar bar;
} Item;

/* At most one step begins in each column of pixels. */
static GArray *
lay_out(const TachoTimeline *timeline, const TachoTrack *track, const TachoCanvas *canvas)
{
  const TachoPath *path = track->explanation->path;
  const TachoSpan visible = tacho_viewport_span(&timeline->view);
  GArray *items = g_array_new(FALSE, FALSE, sizeof(Item));
  for (uint32_t index = tacho_path_find_step(path, visible.start);
       index < path->steps->len && tacho_path_step(path, index)->start < visible.end;) {
    const TachoPathStep *step = tacho_path_step(path, index);
    const uint32_t band = band_of(path, step);
    const Item item = { step, band,
                        bar_of(timeline, track, band, (TachoSpan){ step->start, step->end }, canvas) };
    g_array_append_val(items, item);
    const int64_t next_column = tacho_viewport_time(&timeline->view, (item.bar.right + 0.5) / canvas->scale);
    index = MAX(index + 1, tacho_path_find_step(path, next_column));
  }
  return items;
}

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  g_autoptr(GArray) items = lay_out(timeline, track, canvas);
  for (guint i = 0; i < items->len; i++) {
    const Item *item = &g_array_index(items, Item, i);
    paint_waiters(timeline, track, item->band, item->bar, canvas);
    paint_step(timeline, item->step, item->bar, canvas);
  }
  int last_arrow = INT_MIN / 2;
  for (guint i = 1; i < items->len; i++) {
    const Item *item = &g_array_index(items, Item, i), *before = item - 1;
    if (item->band == before->band ||
        item->bar.left - last_arrow < tacho_to_device(NARROWEST_WITH_ARROW, canvas->scale))
      continue;
    paint_hand_over(before->bar, item->bar, timeline->style.theme->text, canvas);
    last_arrow = item->bar.left;
  }
}

static void
hit_test(const TachoTimeline *timeline, TachoHover *hover, double y)
{
  const TachoPath *path = hover->track->explanation->path;
  if (path->start <= hover->time && hover->time < path->end)
    hover->row = tacho_path_find_step(path, hover->time);
}

static const TachoPathStep *
hovered_step(const TachoHover *hover)
{
  return hover->row != TACHO_NO_ROW ? tacho_path_step(hover->track->explanation->path, hover->row) : NULL;
}

static char *
dup_tooltip(const TachoTimeline *timeline, const TachoHover *hover)
{
  const TachoPath *path = hover->track->explanation->path;
  const TachoPathStep *step = hovered_step(hover);
  if (step == NULL)
    return NULL;
  g_autofree char *thread = tacho_thread_dup_label(timeline->trace, step->thread);
  g_autofree char *text = tacho_path_step_dup_text(path, step);
  g_autofree char *reason = tacho_path_step_dup_reason(path, step);
  return g_strjoin("\n", thread, text, reason, NULL);
}

static bool
find_step(const TachoTimeline *timeline, const TachoHover *hover, TachoSpan *span, double *value)
{
  const TachoPathStep *step = hovered_step(hover);
  *value = NAN;
  if (step != NULL)
    *span = (TachoSpan){ step->start, step->end };
  return step != NULL;
}

static TachoPlace
find_original(const TachoTimeline *timeline, const TachoHover *hover)
{
  return hovered_step(hover) != NULL ? tacho_path_step_place(hovered_step(hover)) : TACHO_NOWHERE;
}

const TachoTrackClass tacho_path_track_class = {
  .name = "path",
  .has_values = true,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .least_height = least_height,
  .count_bands = count_bands,
  .paint = paint,
  .hit_test = hit_test,
  .dup_tooltip = dup_tooltip,
  .find_step = find_step,
  .find_original = find_original,
};
