/* The part of timeline.h that says where things are: rows, boxes and scrolling. */
#include "timeline/timeline.h"

#include <math.h>

enum {
  LEAST_GUTTER_LINES = 10,
  MOST_GUTTER_LINES = 17,
  NARROWEST_GUTTER_LINES = 6,
  MOST_STRETCH = 2,
  TALLEST_HEAT_ROW = 8,
  LINES_KEPT_FOR_PROCESSES = 12,
  /* In device pixels. A track is one image, as are a heat map's labels, and cairo makes none of twice this.
   */
  TALLEST_TILE = 16384,
};

static void
add_row(TachoTimeline *timeline, TachoTrack *track)
{
  track->row = timeline->rows->len;
  g_ptr_array_add(timeline->rows, track);
}

/* Returns whether its children are to follow. */
static bool
add_unless_hidden(TachoTimeline *timeline, TachoTrack *track)
{
  if (track->is_pinned || track->is_filtered_out)
    return false;
  add_row(timeline, track);
  return track->children != NULL && !track->is_collapsed;
}

void
tacho_timeline_forget_rows(TachoTimeline *timeline)
{
  for (uint32_t row = 0; row < timeline->rows->len; row++)
    tacho_timeline_row(timeline, row)->row = TACHO_NO_ROW;
  g_ptr_array_set_size(timeline->rows, 0);
}

static bool
is_all_pinned(const TachoTrack *heading)
{
  for (guint i = 0; i < heading->children->len; i++)
    if (!tacho_track_child(heading, i)->is_pinned)
      return false;
  return true;
}

static void
list_rows(TachoTimeline *timeline)
{
  tacho_timeline_forget_rows(timeline);
  for (guint i = 0; i < timeline->pinned->len; i++) {
    TachoTrack *track = g_ptr_array_index(timeline->pinned, i);
    add_row(timeline, track);
    for (guint j = 0; track->children != NULL && !track->is_collapsed && j < track->children->len; j++)
      add_unless_hidden(timeline, tacho_track_child(track, j));
  }
  timeline->pinned_rows = timeline->rows->len;
  timeline->rows_serial++;

  for (guint i = 0; i < timeline->root->children->len; i++) {
    TachoTrack *heading = tacho_track_child(timeline->root, i);
    const guint members =
        !is_all_pinned(heading) && add_unless_hidden(timeline, heading) ? heading->children->len : 0;
    for (guint j = 0; j < members; j++) {
      TachoTrack *member = tacho_track_child(heading, j);
      const guint children = add_unless_hidden(timeline, member) ? member->children->len : 0;
      for (guint k = 0; k < children; k++)
        add_unless_hidden(timeline, tacho_track_child(member, k));
    }
  }
}

/* Whatever is collapsed or pinned, so that the other tracks keep their heights. */
static double
stretch_of_cpu_tracks(const TachoTimeline *timeline)
{
  const int line_height = timeline->style.line_height;
  int others = timeline->trace->has_sched ? LINES_KEPT_FOR_PROCESSES * line_height : 0, cpus = 0;
  for (guint i = 0; i < timeline->root->children->len; i++) {
    const TachoTrack *heading = tacho_track_child(timeline->root, i);
    others += tacho_track_least_height(heading, line_height);
    if (heading->children != NULL && tacho_track_child(heading, 0)->klass->is_per_cpu)
      cpus +=
          (int)heading->children->len * tacho_track_least_height(tacho_track_child(heading, 0), line_height);
  }
  return CLAMP((double)(timeline->style.room - others) / MAX(cpus, 1), 1, MOST_STRETCH);
}

static int
tallest_tile(const TachoTimeline *timeline)
{
  return tacho_to_logical(TALLEST_TILE, timeline->style.scale);
}

/* Returns the height of each. All of one map fit in the window, and where there is room, all of both. */
static int
choose_heat_rows(TachoTimeline *timeline)
{
  int count = 0;
  for (uint32_t row = 0; row < timeline->rows->len; row++) {
    TachoTrack *track = tacho_timeline_row(timeline, row);
    track->is_heat_row = track->is_compact && !track->is_pinned && track->extra_height <= 0;
    count += track->is_heat_row;
  }
  for (uint32_t row = 0; timeline->is_filtered && count < TACHO_MANY_CPUS && row < timeline->rows->len; row++)
    tacho_timeline_row(timeline, row)->is_heat_row = false;
  const int room = timeline->style.room > 0 ? timeline->style.room : tallest_tile(timeline);
  const int least = room / (int)MAX(timeline->trace->cpus->len, 1) >= 2 ? 2 : 1;
  return CLAMP(room / MAX(count, 1), least, TALLEST_HEAT_ROW);
}

static uint32_t
count_empty_lanes(const TachoTimeline *timeline, const TachoTrack *track)
{
  const TachoSliceTrack *slices = tacho_track_get_slices(track);
  uint32_t used = slices != NULL ? slices->lanes->len : 0;
  for (; used > 0; used--) {
    const TachoLane *lane = tacho_slice_track_lane(slices, used - 1);
    const uint32_t first = tacho_lane_first_from(lane, timeline->lanes_span.start, timeline->trace->end);
    if (first < lane->rows.count && lane->rows.ts[first] <= timeline->lanes_span.end)
      break;
  }
  return slices != NULL ? slices->lanes->len - used : 0;
}

/* When the pinned tracks are too tall to stay in view together, the single ones above the first group still
 * do. */
static int
measure_pinned_leaves(const TachoTimeline *timeline, int room)
{
  int height = 0;
  for (uint32_t row = 0; row < timeline->pinned_rows; row++) {
    const TachoTrack *track = tacho_timeline_row(timeline, row);
    if (track->children != NULL || height + track->height > room)
      break;
    height += track->height;
  }
  return height;
}

void
tacho_timeline_arrange(TachoTimeline *timeline)
{
  list_rows(timeline);
  const double stretch = stretch_of_cpu_tracks(timeline);
  const int heat_row_height = choose_heat_rows(timeline);
  int y = 0, pinned_height = 0;
  for (uint32_t row = 0; row < timeline->rows->len; row++) {
    TachoTrack *track = tacho_timeline_row(timeline, row);
    track->y = y;
    track->empty_lanes = count_empty_lanes(timeline, track);
    track->height = (int)lround(tacho_track_least_height(track, timeline->style.line_height) *
                                ((track->klass->is_per_cpu ? stretch : 1) + track->extra_height));
    track->height = track->is_heat_row ? heat_row_height : MIN(track->height, tallest_tile(timeline));
    y += track->height;
    pinned_height += row < timeline->pinned_rows ? track->height : 0;
  }
  const TachoBox area = tacho_timeline_tracks_box(timeline);
  timeline->fixed_height =
      pinned_height <= area.height * 2 / 3 ? pinned_height : measure_pinned_leaves(timeline, area.height / 2);
  timeline->view.width = area.width;
  timeline->view.scale = timeline->style.scale;
  tacho_timeline_set_scroll(timeline, timeline->scroll);
}

bool
tacho_timeline_fit_lanes(TachoTimeline *timeline, double y)
{
  timeline->lanes_span = tacho_viewport_span(&timeline->view);
  bool differs = false;
  for (uint32_t row = 0; row < timeline->rows->len && !differs; row++)
    differs = count_empty_lanes(timeline, tacho_timeline_row(timeline, row)) !=
              tacho_timeline_row(timeline, row)->empty_lanes;
  if (!differs)
    return false;
  const TachoTrack *anchor = tacho_timeline_track_at(timeline, y);
  const bool scrolls = anchor != NULL && anchor != timeline->stuck && anchor->y >= timeline->fixed_height;
  const int y_before = scrolls ? anchor->y : 0;
  tacho_timeline_arrange(timeline);
  if (scrolls)
    tacho_timeline_set_scroll(timeline, timeline->scroll + anchor->y - y_before);
  return true;
}

void
tacho_timeline_set_gutter_width(TachoTimeline *timeline, int width)
{
  timeline->gutter_width = MAX(width, NARROWEST_GUTTER_LINES * timeline->style.line_height);
  tacho_timeline_arrange(timeline);
}

void
tacho_timeline_set_style(TachoTimeline *timeline, TachoStyle style)
{
  const TachoStyle old = timeline->style;
  timeline->style = style;
  if (style.scale != old.scale || style.line_height != old.line_height || style.room != old.room)
    tacho_timeline_arrange(timeline);
}

void
tacho_timeline_set_size(TachoTimeline *timeline, int width, int height)
{
  if (width == timeline->width && height == timeline->height)
    return;
  timeline->width = width;
  timeline->height = height;
  tacho_timeline_arrange(timeline);
}

/* There is at least one row. */
static uint32_t
row_at(const TachoTimeline *timeline, double content_y)
{
  uint32_t low = 0;
  for (uint32_t high = timeline->rows->len; high - low > 1;) {
    const uint32_t middle = low + (high - low) / 2;
    if (tacho_timeline_row(timeline, middle)->y <= content_y)
      low = middle;
    else
      high = middle;
  }
  return low;
}

static TachoTrack *
find_stuck(const TachoTimeline *timeline)
{
  if (timeline->rows->len == 0)
    return NULL;
  const int top = timeline->scroll + timeline->fixed_height;
  const int reach = 2 * timeline->style.line_height;
  const TachoTrack *under = tacho_timeline_row(timeline, row_at(timeline, top + reach));
  TachoTrack *process = under->parent;
  return tacho_track_is_summary(process) && !under->is_pinned && process->y < top &&
                 process->extra_height <= 0
             ? process
             : NULL;
}

void
tacho_timeline_set_scroll(TachoTimeline *timeline, int scroll)
{
  const int most = tacho_timeline_content_height(timeline) - tacho_timeline_tracks_box(timeline).height;
  timeline->scroll = MAX(MIN(scroll, most), 0);
  timeline->stuck = find_stuck(timeline);
}

TachoTrack *
tacho_timeline_track_at(const TachoTimeline *timeline, double y)
{
  y -= tacho_timeline_tracks_box(timeline).y;
  const double content_y = y < timeline->fixed_height ? y : y + timeline->scroll;
  if (y < 0 || content_y >= tacho_timeline_content_height(timeline))
    return NULL;
  if (timeline->stuck != NULL && y >= timeline->fixed_height &&
      y < timeline->fixed_height + timeline->stuck->height)
    return timeline->stuck;
  return tacho_timeline_row(timeline, row_at(timeline, content_y));
}

GPtrArray *
tacho_timeline_list_in_view(const TachoTimeline *timeline, int margin)
{
  GPtrArray *tracks = g_ptr_array_new();
  const uint32_t fixed = timeline->fixed_height > 0 ? timeline->pinned_rows : 0;
  const int bottom = timeline->scroll + tacho_timeline_tracks_box(timeline).height + margin;
  const uint32_t first =
      timeline->rows->len > 0 ? row_at(timeline, timeline->scroll + timeline->fixed_height - margin) : 0;
  for (uint32_t row = MAX(first, fixed);
       row < timeline->rows->len && tacho_timeline_row(timeline, row)->y < bottom; row++)
    if (tacho_timeline_row(timeline, row) != timeline->stuck)
      g_ptr_array_add(tracks, tacho_timeline_row(timeline, row));
  if (timeline->stuck != NULL)
    g_ptr_array_add(tracks, timeline->stuck);
  for (uint32_t row = 0; row < fixed; row++)
    g_ptr_array_add(tracks, tacho_timeline_row(timeline, row));
  return tracks;
}

void
tacho_timeline_scroll_to(TachoTimeline *timeline, const TachoTrack *track, int top, int bottom)
{
  if (track->row == TACHO_NO_ROW || track->y < timeline->fixed_height)
    return;
  const int least = track->y + bottom - tacho_timeline_tracks_box(timeline).height;
  const int covered = timeline->fixed_height + (track->is_in_process ? track->parent->height : 0);
  tacho_timeline_set_scroll(timeline, MIN(MAX(timeline->scroll, least), track->y + top - covered));
}

void
tacho_timeline_reveal_track(TachoTimeline *timeline, const TachoTrack *track)
{
  const bool follows_heading = !track->is_in_process && track->row != TACHO_NO_ROW && track->row > 0 &&
                               tacho_timeline_row(timeline, track->row - 1) == track->parent;
  tacho_timeline_scroll_to(timeline, track, follows_heading ? -track->parent->height : 0, track->height);
}

bool
tacho_timeline_move_focus(TachoTimeline *timeline, int direction)
{
  const int64_t row = timeline->focus->row != TACHO_NO_ROW ? (int64_t)timeline->focus->row + direction : 0;
  if (row < 0 || row >= timeline->rows->len)
    return false;
  timeline->focus = tacho_timeline_row(timeline, (uint32_t)row);
  tacho_timeline_reveal_track(timeline, timeline->focus);
  return true;
}

TachoBox
tacho_timeline_overview_box(const TachoTimeline *timeline)
{
  const int line = timeline->style.line_height;
  const int gutter = timeline->gutter_width > 0
                         ? MIN(timeline->gutter_width, timeline->width * 2 / 3)
                         : CLAMP(timeline->width / 5, LEAST_GUTTER_LINES * line, MOST_GUTTER_LINES * line);
  return (TachoBox){ gutter, 0, MAX(timeline->width - gutter, 1), 2 * line + 10 };
}

TachoBox
tacho_timeline_ruler_box(const TachoTimeline *timeline)
{
  const TachoBox overview = tacho_timeline_overview_box(timeline);
  return (TachoBox){ overview.x, overview.height, overview.width, timeline->style.line_height + 11 };
}

TachoBox
tacho_timeline_tracks_box(const TachoTimeline *timeline)
{
  const TachoBox ruler = tacho_timeline_ruler_box(timeline);
  const int top = ruler.y + ruler.height;
  return (TachoBox){ ruler.x, top, ruler.width, MAX(timeline->height - top, 0) };
}

TachoBox
tacho_timeline_track_box(const TachoTimeline *timeline, const TachoTrack *track)
{
  const TachoBox area = tacho_timeline_tracks_box(timeline);
  const int scroll = track->y < timeline->fixed_height ? 0 : timeline->scroll;
  const int y = track == timeline->stuck ? timeline->fixed_height : track->y - scroll;
  return (TachoBox){ area.x, area.y + y, area.width, track->height };
}

int
tacho_timeline_content_height(const TachoTimeline *timeline)
{
  if (timeline->rows->len == 0)
    return 0;
  const TachoTrack *last = tacho_timeline_row(timeline, timeline->rows->len - 1);
  return last->y + last->height;
}
