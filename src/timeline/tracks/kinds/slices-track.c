#include "timeline/tracks/kinds/slices-track.h"

#include "analysis/sched/sched-slice.h"
#include "analysis/table/labels.h"
#include "timeline/tracks/bands.h"
#include "timeline/tracks/bars.h"
#include "timeline/tracks/gap-marks.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"

enum {
  NARROWEST_JANK = 3
};

#define QUIET_STRIPE 0.3

/* The two kinds of jank differ in lightness. */
static const TachoStripes verdict_stripes[] = {
  [TACHO_VERDICT_DELAYED] = TACHO_STRIPE_BOTTOM,
  [TACHO_VERDICT_JANK_ELSEWHERE] = TACHO_STRIPE_TOP,
  [TACHO_VERDICT_JANK_HERE] = TACHO_STRIPE_TOP,
  [TACHO_VERDICT_DROPPED] = TACHO_STRIPE_TOP | TACHO_STRIPE_BOTTOM,
};

GArray *
tacho_lane_lay_out(const TachoViewport *view, const TachoLane *lane)
{
  GArray *runs = g_array_new(FALSE, FALSE, sizeof(TachoLaneRun));
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t width = tacho_viewport_bucket_width(view), trace_end = view->bounds.end;
  const int64_t *ts = lane->rows.ts;
  TachoLaneRun run = { .end = tacho_lane_first_from(
                           lane, tacho_viewport_bucket_start(view, width, visible.start), trace_end) };
  while (run.end < lane->rows.count && ts[run.end] <= visible.end) {
    run.first = run.end;
    run.end = tacho_rows_count_before(
        &lane->rows, tacho_viewport_bucket_start(view, width, ts[run.first]) + width, run.first + 1);
    const uint32_t last = run.end - 1;
    if (last > run.first && tacho_lane_end(lane, last, trace_end) - ts[last] >= 2 * width)
      run.end = last;
    g_array_append_val(runs, run);
  }
  return runs;
}

static TachoFrameVerdict
verdict_of(const TachoTrace *trace, const TachoLane *lane, uint32_t row)
{
  return tacho_frame_verdict(&g_array_index(trace->frames, TachoFrame, lane->frame[row]));
}

static bool
is_hit(const TachoSearch *search, const TachoLane *lane, uint32_t row)
{
  return search->names[lane->name[row]] || search->extras[tacho_lane_get_extra(lane, row)];
}

static bool
is_jank(const TachoTrace *trace, const TachoTrack *track, const TachoLane *lane, uint32_t row)
{
  return track->slices->kind == TACHO_SLICES_ACTUAL_FRAMES &&
         tacho_verdict_is_jank(verdict_of(trace, lane, row));
}

/* The slice that gives a run its colour: the worst jank, a search's hit, the worst frame, or else the first.
 */
static uint32_t
find_notable(const TachoTimeline *timeline, const TachoTrack *track, const TachoLane *lane, TachoLaneRun run)
{
  uint32_t worst = run.first;
  for (uint32_t row = run.first + 1; track->slices->kind == TACHO_SLICES_ACTUAL_FRAMES && row < run.end;
       row++)
    if (verdict_of(timeline->trace, lane, row) > verdict_of(timeline->trace, lane, worst))
      worst = row;
  if (timeline->search == NULL || timeline->search->names == NULL ||
      is_jank(timeline->trace, track, lane, worst))
    return worst;
  for (uint32_t row = run.first; row < run.end; row++)
    if (is_hit(timeline->search, lane, row))
      return row;
  return worst;
}

static TachoColor
color_of(const TachoTimeline *timeline, const TachoTrack *track, const TachoLane *lane, uint32_t row)
{
  const TachoTheme *theme = timeline->style.theme;
  const TachoSearch *search = timeline->search;
  const TachoThreadId thread = track->slices->thread;
  const bool is_of_match =
      search != NULL && search->threads != NULL && (thread == TACHO_NO_THREAD || search->threads[thread]);
  if (search != NULL && search->names != NULL && !is_of_match && !is_hit(search, lane, row) &&
      !is_jank(timeline->trace, track, lane, row))
    return theme->muted;
  switch (track->slices->kind) {
  case TACHO_SLICES_KILLS:
    return theme->error;
  case TACHO_SLICES_EXPECTED_FRAMES:
    return tacho_theme_frame_color(theme, TACHO_VERDICT_UNKNOWN);
  case TACHO_SLICES_ACTUAL_FRAMES:
    return tacho_theme_frame_color(theme, verdict_of(timeline->trace, lane, row));
  default:
    return tacho_theme_name_color(theme, tacho_trace_string(timeline->trace, lane->name[row]));
  }
}

static void
paint_run(const TachoTimeline *timeline, const TachoTrack *track, TachoPlace place, TachoLaneRun run,
          TachoBar bar, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  const TachoLane *lane = tacho_slice_track_lane(track->slices, place.lane);
  const bool is_loud = is_jank(timeline->trace, track, lane, place.row);
  TachoColor color = color_of(timeline, track, lane, place.row);
  tacho_bar_span(&bar, &timeline->view, lane->rows.ts[run.first],
                 tacho_lane_end(lane, run.end - 1, timeline->trace->end));
  if (lane->duration[place.row] == 0) {
    tacho_bar_paint_instant(bar, color, canvas);
    return;
  }
  if (is_loud && bar.right - bar.left < tacho_to_device(NARROWEST_JANK, canvas->scale)) {
    bar.left = MIN(bar.left, canvas->width - tacho_to_device(NARROWEST_JANK, canvas->scale));
    bar.right = bar.left + tacho_to_device(NARROWEST_JANK, canvas->scale);
  }
  if (!tacho_slice_has_sure_end(timeline->trace, track->slices, lane, place.row))
    color = tacho_color_mix(color, theme->background, is_loud ? 0.25 : 0.55);
  tacho_bar_paint(bar, color, theme, canvas);
  if (track->slices->kind == TACHO_SLICES_ACTUAL_FRAMES)
    tacho_bar_paint_stripes(
        bar, verdict_stripes[verdict_of(timeline->trace, lane, place.row)],
        tacho_color_mix(color, tacho_color_for_text_on(color), is_loud ? 1 : QUIET_STRIPE), canvas);

  TachoBox box;
  if (tacho_bar_get_label_box(bar, timeline, &box)) {
    g_autofree char *name = tacho_lane_slice_dup_name(timeline->trace, place);
    tacho_canvas_text(canvas, box, name, tacho_color_for_text_on(color), TACHO_TEXT_START);
  }
}

static void
paint_lane(const TachoTimeline *timeline, const TachoTrack *track, uint32_t number, TachoCanvas *canvas)
{
  const TachoLane *lane = tacho_slice_track_lane(track->slices, number);
  const TachoBar band = tacho_bar_of_band(track, track->has_states + number, canvas);
  g_autoptr(GArray) runs = tacho_lane_lay_out(&timeline->view, lane);
  /* Jank comes in a second pass, so that no neighbour covers it. */
  for (int pass = 0; pass <= (track->slices->kind == TACHO_SLICES_ACTUAL_FRAMES); pass++) {
    for (guint i = 0; i < runs->len; i++) {
      const TachoLaneRun run = g_array_index(runs, TachoLaneRun, i);
      const TachoPlace place = { TACHO_PLACE_LANE_SLICE, track->slices->id,
                                 .row = find_notable(timeline, track, lane, run), .lane = number };
      if (is_jank(timeline->trace, track, lane, place.row) == pass)
        paint_run(timeline, track, place, run, band, canvas);
    }
  }
}

/* Over the lanes only: a thread's states have gaps of their own. */
static void
paint_losses(const TachoTimeline *timeline, const TachoTrack *track, const TachoGaps *losses,
             TachoCanvas *canvas)
{
  if (losses->rows.count == 0)
    return;
  const int top = tacho_track_band_top(track, track->has_states);
  TachoCanvas lanes;
  tacho_canvas_begin_below(&lanes, canvas, top);
  tacho_gap_marks_paint(&timeline->view, losses, timeline->style.theme, &lanes);
  tacho_canvas_end(&lanes);
}

void
tacho_slices_track_paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  const uint32_t lanes = MIN(tacho_track_count_bands(track) - track->has_states, track->slices->lanes->len);
  /* Under the slices, since those that other CPUs logged meanwhile are still there. */
  if (lanes > 0 && track->slices->is_from_kernel)
    paint_losses(timeline, track, &timeline->trace->lost_events, canvas);
  for (uint32_t lane = 0; lane < lanes; lane++)
    paint_lane(timeline, track, lane, canvas);
  if (lanes > 0)
    paint_losses(timeline, track, &track->slices->losses, canvas);
}

static void
add_track(TachoTrackTree *tree, const TachoSliceTrack *slices)
{
  const bool has_kills = slices->kind == TACHO_SLICES_KILLS;
  TachoTrack *group = tacho_track_tree_get_topic(
      tree, has_kills ? TACHO_TOPIC_MEMORY : tacho_slice_origin_get_info(slices->origin)->topic);
  /* A kill is too important to start out hidden. */
  group->is_collapsed &= !has_kills;
  if (slices->thread != TACHO_NO_THREAD) {
    TachoTrack *thread = tacho_track_tree_ensure_thread(tree, slices->thread);
    if (thread->slices == NULL && tacho_slice_track_nests(slices) && slices->origin == TACHO_ORIGIN_PROGRAM) {
      thread->slices = slices;
      return;
    }
    group = thread->parent;
  } else if (slices->process != TACHO_NO_PROCESS) {
    group = tacho_track_tree_ensure_process(tree, slices->process);
  }
  tacho_track_tree_add(tree, group, &tacho_slices_track_class, slices->id)->slices = slices;
}

static void
add_tracks(TachoTrackTree *tree, const TachoTrace *trace)
{
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++)
    if (tacho_trace_slice_track(trace, id)->lanes->len > 0 ||
        tacho_trace_slice_track(trace, id)->kind != TACHO_SLICES_NESTED)
      add_track(tree, tacho_trace_slice_track(trace, id));
}

static int
rank(const TachoTrace *trace, const TachoTrack *track)
{
  if (track->slices->lineage.merge_group != 0)
    return TACHO_RANK_ARRANGED;
  if (track->slices->kind == TACHO_SLICES_EXPECTED_FRAMES)
    return TACHO_RANK_EXPECTED_FRAMES;
  return track->slices->kind == TACHO_SLICES_ACTUAL_FRAMES ? TACHO_RANK_ACTUAL_FRAMES : TACHO_RANK_SLICES;
}

static TachoProcessId
get_process(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_slice_track_process(trace, track->slices);
}

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_slice_track_dup_title(trace, track->slices);
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoSliceTrack *slices = track->slices;
  if (slices->thread != TACHO_NO_THREAD)
    return tacho_thread_dup_label(trace, slices->thread);
  return slices->lineage.path != TACHO_NO_STRING ? tacho_name_dup_label(trace, slices->lineage.path, NULL)
                                                 : NULL;
}

static int
compare(const TachoTrace *trace, const TachoTrack *a, const TachoTrack *b)
{
  const TachoSliceTrack *first = a->slices, *second = b->slices;
  if (first->cpu != second->cpu)
    return first->cpu < second->cpu ? -1 : 1;
  if (first->origin != second->origin)
    return first->origin < second->origin ? -1 : 1;
  return (first->lineage.order > second->lineage.order) - (first->lineage.order < second->lineage.order);
}

const TachoTrackClass tacho_slices_track_class = {
  .name = "slices",
  .shows_search = true,
  .add_tracks = add_tracks,
  .rank = rank,
  .get_process = get_process,
  .holds = tacho_bands_holds,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .compare = compare,
  .least_height = tacho_bands_least_height,
  .count_bands = tacho_bands_count_bands,
  .can_collapse = tacho_bands_can_collapse,
  .paint = tacho_slices_track_paint,
  .hit_test = tacho_bands_hit_test,
  .dup_tooltip = tacho_bands_dup_tooltip,
  .step = tacho_bands_step,
  .find_in_band = tacho_bands_find_in_band,
};
