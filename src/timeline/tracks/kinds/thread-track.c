/* The track of a thread: its states, and under them its slices. */
#include "analysis/describe/details.h"
#include "analysis/sched/sched-slice.h"
#include "analysis/table/labels.h"
#include "analysis/task-names.h"
#include "timeline/tracks/bands.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/kinds/slices-track.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"
#include "trace/derived/thread-states.h"

#include <glib/gi18n.h>

/* Of the band's height, for a bucket in which the thread did next to nothing but sleep. */
#define LOWEST_BAR 0.4
#define STRIPE_DARKNESS 0.55

typedef struct {
  const TachoTimeline *timeline;
  const TachoTheme *theme;
  const TachoStates *states;
  TachoBar band;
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
paint_spell(const Painter *painter, uint32_t row)
{
  const TachoSpell spell = tacho_states_spell(painter->states, row);
  const TachoDoing doing = tacho_doing(spell.state, spell.flags);
  TachoBar bar = painter->band;
  TachoColor text_color = painter->theme->dim_text;
  tacho_bar_span(&bar, &painter->timeline->view, spell.start, spell.end);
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
paint_bucket(const Painter *painter, TachoSpan span, TachoStateSums from, TachoStateSums to)
{
  static const TachoDoing doings[] = { TACHO_DOING_RUNNING, TACHO_DOING_RUNNABLE,
                                       TACHO_DOING_UNINTERRUPTIBLE };
  const int64_t times[] = { to.running - from.running, to.runnable - from.runnable,
                            to.blocked - from.blocked };
  const double awake = (double)(times[0] + times[1] + times[2]);
  TachoBar bar = painter->band;
  tacho_bar_span(&bar, &painter->timeline->view, span.start, span.end);
  const double height =
      (bar.bottom - bar.top) * (LOWEST_BAR + (1 - LOWEST_BAR) * awake / (double)(span.end - span.start));
  int after = (times[0] > 0) + (times[1] > 0) + (times[2] > 0);
  for (size_t i = 0; i < G_N_ELEMENTS(doings); i++) {
    if (times[i] <= 0)
      continue;
    const int share = MAX((int)lround(height * (double)times[i] / awake), 1);
    after--;
    const int top = MAX(bar.bottom - share, bar.top + after);
    tacho_canvas_fill(painter->canvas, bar.left, top, bar.right, bar.bottom,
                      tacho_theme_doing_color(painter->theme, doings[i]));
    paint_stripes(painter, (TachoBar){ bar.left, top, bar.right, bar.bottom }, doings[i]);
    bar.bottom = top;
  }
}

static bool
is_wide(const TachoStates *states, uint32_t row, int64_t bucket_width)
{
  return bucket_width == 1 || tacho_states_spell(states, row).end - states->rows.ts[row] >= 2 * bucket_width;
}

static void
paint_states(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoStates *states = tacho_trace_states(timeline->trace, track->id);
  const TachoRows *rows = &states->rows;
  const Painter painter = { timeline, timeline->style.theme, states, tacho_bar_of_band(track, 0, canvas),
                            canvas };
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t width = tacho_viewport_bucket_width(view);
  const uint32_t first = tacho_rows_find(rows, tacho_viewport_bucket_start(view, width, visible.start));

  for (uint32_t row = first != TACHO_NO_ROW ? first : 0; row < rows->count && rows->ts[row] < visible.end;) {
    if (is_wide(states, row, width)) {
      paint_spell(&painter, row++);
      continue;
    }
    const int64_t start = tacho_viewport_bucket_start(view, width, rows->ts[row]);
    const uint32_t before = tacho_rows_count_before(rows, start, row - MIN(row, 1));
    const uint32_t passed = tacho_rows_count_before(rows, start + width, row + 1);
    /* The last spell may reach into buckets in which no other starts. */
    const bool ends_wide = is_wide(states, passed - 1, width);
    const TachoSpan span = { start, ends_wide
                                        ? start + width
                                        : MAX(start + width, tacho_states_spell(states, passed - 1).end) };
    if (ends_wide)
      paint_spell(&painter, passed - 1);
    paint_bucket(&painter, span, tacho_states_sum(states, before, start),
                 tacho_states_sum(states, passed, MIN(span.end, states->end)));
    row = passed;
  }
}

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  if (track->has_states)
    paint_states(timeline, track, canvas);
  if (track->slices != NULL)
    tacho_slices_track_paint(timeline, track, canvas);
}

static void
add_tracks(TachoTrackTree *tree, const TachoTrace *trace)
{
  for (TachoThreadId thread = TACHO_IDLE_THREAD + 1; thread < trace->threads->len; thread++)
    if (tacho_trace_thread(trace, thread)->ran)
      tacho_track_tree_ensure_thread(tree, thread);
}

static bool
is_main(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoProcess *process = tacho_trace_process_of(trace, track->id);
  return process != NULL && process->pid == tacho_trace_thread(trace, track->id)->tid;
}

static int
rank(const TachoTrace *trace, const TachoTrack *track)
{
  return is_main(trace, track) ? TACHO_RANK_MAIN_THREAD : TACHO_RANK_THREAD;
}

static TachoThreadId
get_thread(const TachoTrack *track)
{
  return track->id;
}

static TachoProcessId
get_process(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_trace_thread(trace, track->id)->process;
}

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  char *name = tacho_thread_dup_whole_name(trace, track->id);
  return name != NULL ? name : g_strdup(_("Unnamed thread"));
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  const int64_t tid = tacho_trace_thread(trace, track->id)->tid;
  if (!is_main(trace, track))
    return g_strdup_printf("%" G_GINT64_FORMAT, tid);
  /* Translators: %d is the id of a process's main thread. */
  return g_strdup_printf(_("%d · main"), (int32_t)tid);
}

static char *
dup_description(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoProcessId process = get_process(trace, track);
  g_autofree char *label = tacho_thread_dup_label(trace, track->id);
  g_autofree char *more =
      process != TACHO_NO_PROCESS ? tacho_process_id_dup_label(trace, process) : dup_subtitle(trace, track);
  return g_strjoin("\n", label, more, NULL);
}

static bool
matches(const TachoTrace *trace, const TachoTrack *track, const char *folded_text)
{
  g_autofree char *tid = g_strdup_printf("%" G_GINT64_FORMAT, tacho_trace_thread(trace, track->id)->tid);
  return strcmp(tid, folded_text) == 0;
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return !track->has_states || tacho_trace_states(trace, track->id) != NULL;
}

static void
build(const TachoTrace *trace, const GArray *ids, GCancellable *cancellable)
{
  tacho_trace_build_states(trace, ids, cancellable);
}

const TachoTrackClass tacho_thread_track_class = {
  .name = "thread",
  .shows_search = true,
  .add_tracks = add_tracks,
  .rank = rank,
  .compare = tacho_track_tree_compare_busyness,
  .get_thread = get_thread,
  .get_process = get_process,
  .holds = tacho_bands_holds,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .dup_description = dup_description,
  .matches = matches,
  .least_height = tacho_bands_least_height,
  .count_bands = tacho_bands_count_bands,
  .can_collapse = tacho_bands_can_collapse,
  .is_ready = is_ready,
  .count_rows_to_build = tacho_track_count_all_switches,
  .build = build,
  .paint = paint,
  .hit_test = tacho_bands_hit_test,
  .dup_tooltip = tacho_bands_dup_tooltip,
  .step = tacho_bands_step,
  .find_in_band = tacho_bands_find_in_band,
};
