#include "timeline/paint/groups.h"

#include "timeline/paint/gutter.h"
#include "timeline/tracks/kinds/heat-rows.h"

enum {
  /* In logical pixels. A load costs an index query for each CPU, so its columns are wide. */
  LOAD_COLUMN = 3,
  SCALE_WIDTH = 64,
  SCALE_HEIGHT = 8,
  MARGIN = 16,
  TICK = 4,
};

/* The share of a group's tracks that have a slice in the span. */
static float
measure_slices(const TachoTrace *trace, const TachoTrack *heading, TachoSpan span)
{
  uint32_t tracks = 0, active = 0;
  for (guint i = 0; i < heading->children->len; i++) {
    const TachoSliceTrack *slices = tacho_track_get_slices(tacho_track_child(heading, i));
    if (slices == NULL || slices->lanes->len == 0)
      continue;
    const TachoLane *lane = tacho_slice_track_lane(slices, 0);
    const uint32_t first = tacho_lane_first_from(lane, span.start, trace->end);
    tracks++;
    active += first < lane->rows.count && lane->rows.ts[first] < span.end;
  }
  return tracks > 0 ? (float)active / (float)tracks : 0;
}

/* Processes run on all of them. False for a group that is not about the CPUs' time. */
static bool
choose_cpus(const TachoTrace *trace, const TachoTrack *heading, TachoCpuChoice *choice)
{
  const TachoTrack *first = tacho_track_child(heading, 0);
  g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (guint i = 0; first->klass->is_per_cpu && i < heading->children->len; i++)
    g_array_append_val(cpus, tacho_track_child(heading, i)->id);
  *choice = tacho_cpu_choice_new(trace, cpus);
  return first->klass->is_per_cpu || tacho_track_is_summary(first);
}

static void
paint_load(const TachoTimeline *timeline, const TachoTrack *heading, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoTheme *theme = timeline->style.theme;
  const TachoSpan visible = tacho_viewport_span(view);
  const TachoColor color = tacho_color_mix(theme->heading, theme->accent, 0.4);
  const int left = tacho_to_device(tacho_timeline_tracks_box(timeline).x, canvas->scale);
  const int64_t width = tacho_viewport_bucket_width(view)
                        << g_bit_storage(tacho_to_device(LOAD_COLUMN, canvas->scale) - 1);
  TachoCpuChoice cpus;
  const bool is_of_cpus = choose_cpus(timeline->trace, heading, &cpus);
  for (int64_t time = tacho_viewport_bucket_start(view, width, visible.start); time < visible.end;
       time += width) {
    const TachoSpan span = { time, MIN(time + width, view->bounds.end) };
    uint8_t why_unknown;
    const float share =
        is_of_cpus ? tacho_load_measure_span(timeline->trace, &cpus, span.start, span.end, &why_unknown)
                   : measure_slices(timeline->trace, heading, span);
    const int from = left + tacho_viewport_column(view, span.start),
              to = left + tacho_viewport_column(view, span.end);
    if (share > 0)
      tacho_canvas_fill(canvas, from,
                        canvas->height - (int)ceilf(share * (float)(canvas->height - canvas->hairline)), to,
                        canvas->height, color);
  }
}

static void
paint_heat_scale(const TachoTimeline *timeline, const TachoTrackClass *klass, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  g_autofree char *range = klass->dup_heat_range(timeline->trace);
  if (range == NULL)
    return;
  const int width = tacho_to_device(SCALE_WIDTH, canvas->scale),
            left = canvas->width - width - tacho_to_device(MARGIN, canvas->scale);
  const int top = (canvas->height - tacho_to_device(SCALE_HEIGHT, canvas->scale)) / 2;
  for (int x = 0; x < width; x++)
    tacho_canvas_fill(canvas, left + x, top, left + x + 1, canvas->height - top,
                      tacho_heat_color(theme, (double)x / (width - 1)));
  tacho_canvas_text(
      canvas, (TachoBox){ 0, 0, tacho_to_logical(left, canvas->scale) - MARGIN / 2, canvas->area.height },
      range, theme->dim_text, TACHO_TEXT_END);
}

/* NULL unless it is one. */
static const TachoTrack *
heat_row_at(const TachoTimeline *timeline, uint32_t row)
{
  return row < timeline->rows->len && tacho_timeline_row(timeline, row)->is_heat_row
             ? tacho_timeline_row(timeline, row)
             : NULL;
}

void
tacho_group_paint_heading(const TachoTimeline *timeline, const TachoTrack *heading, TachoCanvas *canvas)
{
  const TachoTrack *next = heat_row_at(timeline, heading->row + 1);
  if (next != NULL)
    paint_heat_scale(timeline, next->klass, canvas);
  /* The timeline gets its load once all indexes are built. */
  else if (heading->is_collapsed && heading->children != NULL && timeline->load != NULL)
    paint_load(timeline, heading, canvas);
}

const TachoTrack *
tacho_heat_run_find_first(const TachoTimeline *timeline, const TachoTrack *track)
{
  while (heat_row_at(timeline, track->row - 1) != NULL)
    track = heat_row_at(timeline, track->row - 1);
  return track;
}

int
tacho_heat_run_measure(const TachoTimeline *timeline, const TachoTrack *first)
{
  int height = 0;
  for (uint32_t row = first->row; heat_row_at(timeline, row) != NULL; row++)
    height += first->height;
  return height;
}

/* A label hangs from the tick of its row. */
void
tacho_heat_run_paint_labels(const TachoTimeline *timeline, const TachoTrack *first, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  const int line = timeline->style.line_height;
  const uint32_t step = 1U << g_bit_storage((gulong)((line + TICK) / first->height));
  const TachoTrack *track;
  int free_from = 0;
  for (uint32_t row = first->row; (track = heat_row_at(timeline, row)) != NULL; row++) {
    TachoBox box = tacho_gutter_text_box(canvas);
    const int y = track->y - first->y;
    /* Round numbers, also where rows are pinned or filtered out. */
    if (y < free_from ||
        (track->id % step != 0 && track != first && y < free_from + (int)step * track->height))
      continue;
    free_from = y + line;
    g_autofree char *title = tacho_track_dup_title(timeline->trace, track);
    const int top = tacho_to_device(y, canvas->scale);
    tacho_canvas_fill(canvas, canvas->width - tacho_to_device(TICK, canvas->scale), top, canvas->width,
                      top + canvas->hairline, theme->dim_text);
    if (y + line <= box.height)
      tacho_canvas_text(canvas, (TachoBox){ box.x, y, box.width, line }, title, theme->text, TACHO_TEXT_END);
  }
}
