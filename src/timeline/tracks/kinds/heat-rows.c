#include "timeline/tracks/kinds/heat-rows.h"

#include "base/format.h"
#include "timeline/tracks/gap-marks.h"
#include "timeline/tracks/kinds/frequency-layout.h"
#include "timeline/tracks/kinds/heat-levels.h"
#include "timeline/tracks/kinds/slice-bar.h"

#include <glib/gi18n.h>

/* So that the least bit of work differs from none. */
#define LEAST_HEAT 0.12

TachoColor
tacho_heat_color(const TachoTheme *theme, double share)
{
  const TachoColor middle = theme->dark ? 0x2a5590 : 0x7db3ee, top = theme->dark ? 0x6fa3dd : 0x174a94;
  return share < 0.5 ? tacho_color_mix(theme->background, middle, 2 * share)
                     : tacho_color_mix(middle, top, MIN(2 * share - 1, 1));
}

static void
fill(TachoCanvas *canvas, TachoExtent at, TachoColor color)
{
  tacho_canvas_fill(canvas, at.left, 0, at.right, canvas->height, color);
}

/* There is no room for hatching, so they are a colour that is not on the scale. */
static void
paint_gaps(const TachoTimeline *timeline, const TachoGaps *gaps, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  g_autoptr(GArray) marks = tacho_gap_marks_lay_out(&timeline->view, gaps);
  for (guint i = 0; i < marks->len; i++) {
    const TachoGapMark *mark = &g_array_index(marks, TachoGapMark, i);
    fill(canvas, (TachoExtent){ .left = mark->left, .right = mark->right },
         tacho_color_mix(theme->background, tacho_theme_gap_color(theme, mark->kind), 0.4));
  }
}

static TachoColor
color_of_share(const TachoTheme *theme, double busy_share)
{
  return busy_share > 0 ? tacho_heat_color(theme, MAX(busy_share, LEAST_HEAT)) : theme->background;
}

/* Each column takes the bucket at its middle. */
static void
paint_busy_shares(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoBuckets buckets = { tacho_viewport_span(view), tacho_viewport_bucket_width(view) };
  g_autoptr(GArray) heats = tacho_heat_list(timeline->trace, track, &buckets);
  TachoColor palette[TACHO_FULL_HEAT + 1];
  for (int heat = 0; heat <= TACHO_FULL_HEAT; heat++)
    palette[heat] = color_of_share(timeline->style.theme, (double)heat / TACHO_FULL_HEAT);

  const int64_t start = tacho_buckets_align(timeline->trace, &buckets, view->origin);
  const double step = view->duration / view->width / view->scale / (double)buckets.width;
  const double first = ((double)(view->origin - start) + view->fraction) / (double)buckets.width + step / 2;
  const int columns = canvas->width, last = (int)heats->len - 1;
  const TachoHeat *heat = (const TachoHeat *)heats->data;
  g_autofree TachoColor *colors = g_new(TachoColor, columns + 1);
  for (int x = 0; x < columns; x++)
    colors[x] = palette[heat[MIN((int)(first + x * step), last)]];
  tacho_canvas_fill_columns(canvas, colors);
}

static void
paint_found_threads(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  const bool *found = timeline->search->threads;
  g_autoptr(GArray) bars = tacho_levels_lay_out(timeline->trace, track, track->klass->list, &timeline->view);
  for (guint i = 0; i < bars->len; i++) {
    const TachoSliceBar *bar = &g_array_index(bars, TachoSliceBar, i);
    const TachoColor color = color_of_share(theme, bar->busy_share);
    fill(canvas, bar->at,
         found == NULL || found[bar->thread] ? color : tacho_color_mix(theme->background, color, 0.15));
  }
}

void
tacho_sched_paint_heat(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  if (timeline->search != NULL)
    paint_found_threads(timeline, track, canvas);
  else
    paint_busy_shares(timeline, track, canvas);
  paint_gaps(timeline, &track->cpu->offline, canvas);
  paint_gaps(timeline, &track->cpu->sched.gaps, canvas);
}

char *
tacho_sched_dup_heat_range(const TachoTrace *trace)
{
  return g_strdup(_("Idle to busy"));
}

void
tacho_frequency_paint_heat(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  const TachoColor unknown =
      tacho_color_mix(theme->background, tacho_theme_gap_color(theme, TACHO_GAP_UNKNOWN), 0.4);
  /* Idle changes are most of a frequency track's steps, and do not show here. */
  const bool changes_seldom = track->cpu->frequency.rows.count <= (uint32_t)canvas->width;
  g_autoptr(GArray) steps =
      tacho_levels_lay_out(timeline->trace, changes_seldom ? &(TachoTrack){ .cpu = track->cpu } : track,
                           tacho_frequency_list_without_idle, &timeline->view);
  for (guint i = 0; i < steps->len; i++) {
    const TachoFrequencyStep *step = &g_array_index(steps, TachoFrequencyStep, i);
    const double share = (double)step->khz / MAX(timeline->trace->highest_khz, 1);
    fill(canvas, step->at, step->khz > 0 ? tacho_heat_color(theme, share) : unknown);
  }
}

char *
tacho_frequency_dup_heat_range(const TachoTrace *trace)
{
  /* Translators: %s is a frequency. */
  return trace->highest_khz > 0
             ? g_strdup_printf(_("0 to %s"), tacho_format_frequency(trace->highest_khz).text)
             : NULL;
}
