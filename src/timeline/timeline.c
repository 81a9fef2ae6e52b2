#include "timeline/timeline.h"

#include "trace/clusters.h"

#include <glib/gi18n.h>

enum {
  DEFAULT_LINE_HEIGHT = 15,
  GUTTER_LINES = 9,
  MOST_STRETCH = 2,
  TALL_EXTRA = 2,
};

static void
clear_track(gpointer data)
{
  TachoTrack *track = data;
  g_free(track->title);
  g_free(track->subtitle);
}

/* Takes the strings. */
static void
add_track(TachoTimeline *timeline, TachoTrackKind kind, const TachoCpu *cpu, char *title, char *subtitle)
{
  const TachoTrack track = { .kind = kind, .cpu = cpu, .title = title, .subtitle = subtitle };
  g_array_append_val(timeline->tracks, track);
}

static char *
dup_cluster_description(const TachoTrace *trace, uint32_t cluster)
{
  g_autofree char *name = tacho_cluster_dup_name(trace, cluster);
  g_autofree char *members = tacho_cluster_dup_members(trace, cluster);
  return name != NULL ? g_strjoin(" · ", name, members, NULL) : g_steal_pointer(&members);
}

static void
add_cluster(TachoTimeline *timeline, TachoTrackKind kind, uint32_t cluster)
{
  const TachoTrace *trace = timeline->trace;
  bool needs_heading = kind == TACHO_TRACK_FREQUENCY;
  for (uint32_t number = 0; number < trace->cpus->len; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    if (!cpu->present || cpu->cluster != cluster)
      continue;
    if (needs_heading)
      add_track(timeline, TACHO_TRACK_HEADING, NULL, g_strdup(_("Frequency")),
                dup_cluster_description(trace, cluster));
    needs_heading = false;
    add_track(timeline, kind, cpu, g_strdup_printf(_("CPU %u"), number),
              tacho_cluster_dup_name(trace, cluster));
  }
}

static void
add_clusters(TachoTimeline *timeline, TachoTrackKind kind)
{
  for (uint32_t cluster = 0; cluster < timeline->trace->cluster_count; cluster++)
    add_cluster(timeline, kind, cluster);
  add_cluster(timeline, kind, TACHO_NO_CLUSTER);
}

static int
least_height(const TachoTrack *track, int line_height)
{
  if (track->kind == TACHO_TRACK_HEADING)
    return line_height + 8;
  return track->kind == TACHO_TRACK_SCHED ? line_height + 11 : 2 * line_height + 6;
}

static double
stretch_factor(const TachoTimeline *timeline)
{
  int headings = 0, others = 0;
  for (uint32_t index = 0; index < timeline->tracks->len; index++) {
    const TachoTrack *track = tacho_timeline_track(timeline, index);
    *(track->kind == TACHO_TRACK_HEADING ? &headings : &others) +=
        least_height(track, timeline->style.line_height);
  }
  return CLAMP((double)(timeline->style.room - headings) / MAX(others, 1), 1, MOST_STRETCH);
}

static void
arrange(TachoTimeline *timeline)
{
  const double stretch = stretch_factor(timeline);
  int y = 0;
  for (uint32_t index = 0; index < timeline->tracks->len; index++) {
    TachoTrack *track = tacho_timeline_track(timeline, index);
    track->y = y;
    track->height = least_height(track, timeline->style.line_height);
    if (track->kind != TACHO_TRACK_HEADING)
      track->height = (int)(track->height * (track->is_tall ? stretch + TALL_EXTRA : stretch));
    y += track->height;
  }
  timeline->view.width = tacho_timeline_tracks_box(timeline).width;
  timeline->view.scale = timeline->style.scale;
  tacho_timeline_set_scroll(timeline, timeline->scroll);
}

TachoTimeline *
tacho_timeline_new(TachoTrace *trace)
{
  TachoTimeline *timeline = g_new(TachoTimeline, 1);
  *timeline = (TachoTimeline){
    .trace = tacho_trace_ref(trace),
    .tracks = g_array_new(FALSE, FALSE, sizeof(TachoTrack)),
    .style = { tacho_theme_get(false, false), 1, DEFAULT_LINE_HEIGHT },
    .hover = { .track = TACHO_NO_TRACK, .row = TACHO_NO_ROW },
    .focus = 1, /* after the first heading */
    .slice = TACHO_NO_SLICE,
    .marks = g_array_new(FALSE, FALSE, sizeof(TachoSpan)),
  };
  g_array_set_clear_func(timeline->tracks, clear_track);
  tacho_viewport_init(&timeline->view, (TachoSpan){ trace->start, trace->end });

  if (trace->has_sched) {
    add_track(timeline, TACHO_TRACK_HEADING, NULL, g_strdup(_("Scheduling")), NULL);
    add_clusters(timeline, TACHO_TRACK_SCHED);
  }
  if (trace->has_frequency)
    add_clusters(timeline, TACHO_TRACK_FREQUENCY);
  arrange(timeline);
  return timeline;
}

TachoTimeline *
tacho_timeline_copy(const TachoTimeline *timeline)
{
  TachoTimeline *copy = tacho_timeline_new(timeline->trace);
  copy->view = timeline->view;
  copy->style = timeline->style;
  copy->width = timeline->width;
  copy->height = timeline->height;
  copy->load = g_memdup2(timeline->load, sizeof *timeline->load);
  copy->slice = timeline->slice;
  copy->range = timeline->range;
  g_array_append_vals(copy->marks, timeline->marks->data, timeline->marks->len);
  for (uint32_t index = 0; index < timeline->tracks->len; index++) {
    tacho_timeline_track(copy, index)->is_tall = tacho_timeline_track(timeline, index)->is_tall;
    tacho_timeline_track(copy, index)->fits_own_range = tacho_timeline_track(timeline, index)->fits_own_range;
  }
  arrange(copy);
  return copy;
}

void
tacho_timeline_free(TachoTimeline *timeline)
{
  g_array_unref(timeline->marks);
  g_array_unref(timeline->tracks);
  g_free(timeline->load);
  tacho_trace_unref(timeline->trace);
  g_free(timeline);
}

void
tacho_timeline_set_style(TachoTimeline *timeline, TachoStyle style)
{
  timeline->style = style;
  arrange(timeline);
}

void
tacho_timeline_set_size(TachoTimeline *timeline, int width, int height)
{
  timeline->width = width;
  timeline->height = height;
  arrange(timeline);
}

void
tacho_timeline_set_scroll(TachoTimeline *timeline, int scroll)
{
  const int most = tacho_timeline_content_height(timeline) - tacho_timeline_tracks_box(timeline).height;
  timeline->scroll = MAX(MIN(scroll, most), 0);
}

void
tacho_timeline_take_load(TachoTimeline *timeline, TachoLoad *load)
{
  g_free(timeline->load);
  timeline->load = load;
}

void
tacho_timeline_set_matches(TachoTimeline *timeline, const bool *matches)
{
  timeline->matches = matches;
  timeline->matches_serial++;
}

void
tacho_timeline_shape_track(TachoTimeline *timeline, uint32_t track, bool is_tall, bool fits_own_range)
{
  tacho_timeline_track(timeline, track)->is_tall = is_tall;
  tacho_timeline_track(timeline, track)->fits_own_range = fits_own_range;
  arrange(timeline);
}

uint32_t
tacho_timeline_find_track(const TachoTimeline *timeline, TachoTrackKind kind, uint32_t cpu)
{
  for (uint32_t index = 0; index < timeline->tracks->len; index++) {
    const TachoTrack *track = tacho_timeline_track(timeline, index);
    if (track->kind == kind && track->cpu != NULL && track->cpu->number == cpu)
      return index;
  }
  return TACHO_NO_TRACK;
}

uint32_t
tacho_timeline_track_at(const TachoTimeline *timeline, double y)
{
  const TachoBox area = tacho_timeline_tracks_box(timeline);
  const double content_y = y - area.y + timeline->scroll;
  if (y < area.y || content_y >= tacho_timeline_content_height(timeline))
    return TACHO_NO_TRACK;

  uint32_t low = 0;
  for (uint32_t high = timeline->tracks->len; high - low > 1;) {
    const uint32_t middle = low + (high - low) / 2;
    if (tacho_timeline_track(timeline, middle)->y <= content_y)
      low = middle;
    else
      high = middle;
  }
  return low;
}

void
tacho_timeline_reveal_track(TachoTimeline *timeline, uint32_t track)
{
  const TachoTrack *shown = tacho_timeline_track(timeline, track);
  const bool follows_heading =
      track > 0 && tacho_timeline_track(timeline, track - 1)->kind == TACHO_TRACK_HEADING;
  const int top = tacho_timeline_track(timeline, track - follows_heading)->y;
  const int least = shown->y + shown->height - tacho_timeline_tracks_box(timeline).height;
  tacho_timeline_set_scroll(timeline, MIN(MAX(timeline->scroll, least), top));
}

bool
tacho_timeline_move_focus(TachoTimeline *timeline, int direction)
{
  for (int64_t index = (int64_t)timeline->focus + direction; index >= 0 && index < timeline->tracks->len;
       index += direction) {
    if (tacho_timeline_track(timeline, (uint32_t)index)->kind != TACHO_TRACK_HEADING) {
      timeline->focus = (uint32_t)index;
      tacho_timeline_reveal_track(timeline, timeline->focus);
      return true;
    }
  }
  return false;
}

bool
tacho_track_is_ready(const TachoTrack *track)
{
  if (track->kind == TACHO_TRACK_HEADING)
    return true;
  if (track->kind == TACHO_TRACK_SCHED)
    return atomic_load(&track->cpu->sched_indexed);
  return atomic_load(&track->cpu->frequency_indexed) && atomic_load(&track->cpu->policy->frequency_indexed);
}

TachoBox
tacho_timeline_overview_box(const TachoTimeline *timeline)
{
  const int gutter = GUTTER_LINES * timeline->style.line_height;
  return (TachoBox){ gutter, 0, MAX(timeline->width - gutter, 1), 2 * timeline->style.line_height + 10 };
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
tacho_timeline_track_box(const TachoTimeline *timeline, uint32_t track)
{
  const TachoBox area = tacho_timeline_tracks_box(timeline);
  const TachoTrack *placed = tacho_timeline_track(timeline, track);
  return (TachoBox){ area.x, area.y + placed->y - timeline->scroll, area.width, placed->height };
}

int
tacho_timeline_content_height(const TachoTimeline *timeline)
{
  if (timeline->tracks->len == 0)
    return 0;
  const TachoTrack *last = tacho_timeline_track(timeline, timeline->tracks->len - 1);
  return last->y + last->height;
}
