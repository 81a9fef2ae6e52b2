#include "timeline/tracks/kinds/state-band.h"

#include "analysis/describe/details.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/zoom-levels.h"
#include "trace/derived/thread-states.h"

#include <glib/gi18n.h>

/* Of the band's height, for a bucket in which the thread did next to nothing but sleep. */
#define LOWEST_BAR 0.4
#define STRIPE_DARKNESS 0.55

static const TachoDoing stacked_doings[] = { TACHO_DOING_RUNNING, TACHO_DOING_RUNNABLE,
                                             TACHO_DOING_UNINTERRUPTIBLE };

/* One wide spell; or, with TACHO_NO_ROW, the shares of a bucket that narrow ones take. */
typedef struct {
  TachoExtent at;
  uint32_t row;
  union {
    TachoDoing doing;
    float shares[G_N_ELEMENTS(stacked_doings)];
  };
} Mark;

typedef struct {
  const TachoTimeline *timeline;
  const TachoTheme *theme;
  const TachoStates *states;
  TachoCanvas *canvas;
} Painter;

/* Sleep is a line, so that it differs from the time about which nothing is known. At the band's edge it would
 * pass for a border between tracks. */
static void
paint_sleep(const Painter *painter, TachoBar bar)
{
  const int middle = (bar.top + bar.bottom) / 2;
  tacho_canvas_fill(painter->canvas, bar.left, middle, bar.right, middle + painter->canvas->hairline,
                    painter->theme->muted);
}

static void
paint_stripes(const Painter *painter, TachoBar bar, TachoDoing doing)
{
  static const TachoStripes stripes[] = {
    [TACHO_DOING_PREEMPTED] = TACHO_STRIPE_BOTTOM, [TACHO_DOING_UNINTERRUPTIBLE] = TACHO_STRIPE_TOP
  };
  if (stripes[doing] != 0)
    tacho_bar_paint_stripes(
        bar, stripes[doing],
        tacho_color_mix(tacho_theme_doing_color(painter->theme, doing), 0x000000, STRIPE_DARKNESS),
        painter->canvas);
}

static void
paint_spell(const Painter *painter, TachoBar bar, TachoDoing doing, uint32_t row)
{
  TachoColor text_color = painter->theme->dim_text;
  if (doing <= TACHO_DOING_UNINTERRUPTIBLE) {
    const TachoColor color = tacho_theme_doing_color(painter->theme, doing);
    tacho_bar_paint(bar, color, painter->theme, painter->canvas);
    paint_stripes(painter, bar, doing);
    text_color = tacho_color_for_text_on(color);
  } else if (doing < TACHO_DOING_UNKNOWN) {
    paint_sleep(painter, bar);
  }

  TachoBox box;
  if (doing == TACHO_DOING_SLEEPING || !tacho_bar_get_label_box(bar, painter->timeline, &box))
    return;
  g_autofree char *name = doing == TACHO_DOING_UNKNOWN
                              ? g_strdup(_("Unknown"))
                              : tacho_state_dup_name(painter->timeline->trace, painter->states, row);
  tacho_canvas_text(painter->canvas, box, name, text_color,
                    doing <= TACHO_DOING_UNINTERRUPTIBLE ? TACHO_TEXT_START
                                                         : TACHO_TEXT_CENTER | TACHO_TEXT_WHOLE);
}

/* Running, waiting for a CPU and blocked, stacked by their shares. None that has any time is left out. */
static void
paint_bucket(const Painter *painter, TachoBar bar, const float *shares)
{
  const double awake = (double)(shares[0] + shares[1] + shares[2]);
  const double height = (bar.bottom - bar.top) * (LOWEST_BAR + (1 - LOWEST_BAR) * awake);
  int after = (shares[0] > 0) + (shares[1] > 0) + (shares[2] > 0);
  for (size_t i = 0; i < G_N_ELEMENTS(stacked_doings); i++) {
    if (shares[i] <= 0)
      continue;
    const int share = MAX((int)(height * (double)shares[i] / awake + 0.5), 1);
    after--;
    const int top = MAX(bar.bottom - share, bar.top + after);
    tacho_canvas_fill(painter->canvas, bar.left, top, bar.right, bar.bottom,
                      tacho_theme_doing_color(painter->theme, stacked_doings[i]));
    paint_stripes(painter, (TachoBar){ bar.left, top, bar.right, bar.bottom }, stacked_doings[i]);
    bar.bottom = top;
  }
}

static bool
is_wide(const TachoStates *states, uint32_t row, int64_t bucket_width)
{
  return bucket_width == 1 || tacho_states_spell(states, row).end - states->rows.ts[row] >= 2 * bucket_width;
}

static void
add_spell(GArray *marks, const TachoStates *states, uint32_t row)
{
  const TachoSpell spell = tacho_states_spell(states, row);
  g_array_append_vals(
      marks, &(Mark){ { { spell.start, spell.end } }, row, .doing = tacho_doing(spell.state, spell.flags) },
      1);
}

static void
add_bucket(GArray *marks, TachoSpan span, TachoStateSums from, TachoStateSums to)
{
  const float length = (float)(span.end - span.start);
  const Mark mark = { { span },
                      TACHO_NO_ROW,
                      .shares = { (float)(to.running - from.running) / length,
                                  (float)(to.runnable - from.runnable) / length,
                                  (float)(to.blocked - from.blocked) / length } };
  g_array_append_val(marks, mark);
}

GArray *
tacho_state_band_list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets)
{
  const TachoStates *states = tacho_trace_states(trace, track->id);
  const TachoRows *rows = &states->rows;
  const int64_t width = buckets->width;
  const uint32_t first = tacho_rows_find(rows, tacho_buckets_align(trace, buckets, buckets->span.start));
  GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));

  for (uint32_t row = first != TACHO_NO_ROW ? first : 0;
       row < rows->count && rows->ts[row] < buckets->span.end;) {
    if (is_wide(states, row, width)) {
      add_spell(marks, states, row++);
      continue;
    }
    const int64_t start = tacho_buckets_align(trace, buckets, rows->ts[row]);
    const uint32_t before = tacho_rows_count_before(rows, start, row - MIN(row, 1));
    const uint32_t passed = tacho_rows_count_before(rows, start + width, row + 1);
    /* The last spell may reach into buckets in which no other starts. */
    const bool ends_wide = is_wide(states, passed - 1, width);
    const TachoSpan span = { start, ends_wide
                                        ? start + width
                                        : MAX(start + width, tacho_states_spell(states, passed - 1).end) };
    if (ends_wide)
      add_spell(marks, states, passed - 1);
    add_bucket(marks, span, tacho_states_sum(states, before, start),
               tacho_states_sum(states, passed, MIN(span.end, states->end)));
    row = passed;
  }
  return marks;
}

void
tacho_state_band_paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const Painter painter = { timeline, timeline->style.theme, tacho_trace_states(timeline->trace, track->id),
                            canvas };
  const TachoBar band = tacho_bar_of_band(track, 0, canvas);
  g_autoptr(GArray) marks =
      tacho_levels_lay_out(timeline->trace, track, tacho_state_band_list, &timeline->view);
  for (guint i = 0; i < marks->len; i++) {
    const Mark *mark = &g_array_index(marks, Mark, i);
    const TachoBar bar = { mark->at.left, band.top, mark->at.right, band.bottom };
    if (mark->row != TACHO_NO_ROW)
      paint_spell(&painter, bar, mark->doing, mark->row);
    else
      paint_bucket(&painter, bar, mark->shares);
  }
}
