/* One view of a trace: its tracks, where the view is, and what is pointed at, selected and marked.
 *
 * Positions are logical pixels from the top left of the whole timeline, which looks like this:
 *
 *   gutter | overview
 *   gutter | ruler
 *   gutter | tracks, which scroll */
#pragma once

#include "analysis/load.h"
#include "analysis/slice.h"
#include "timeline/canvas.h"
#include "timeline/viewport.h"

#define TACHO_NO_TRACK UINT32_MAX

/* The line under each track, which is part of its height. */
#define TACHO_TRACK_BORDER 1

typedef enum {
  TACHO_TRACK_HEADING,
  TACHO_TRACK_SCHED,
  TACHO_TRACK_FREQUENCY,
} TachoTrackKind;

typedef struct {
  TachoTrackKind kind;
  const TachoCpu *cpu; /* NULL for a heading */
  char *title;
  char *subtitle; /* or NULL */
  int y;          /* below the first track's top */
  int height;
  bool is_tall;
  bool fits_own_range;
} TachoTrack;

typedef struct {
  const TachoTheme *theme;
  int scale;
  int line_height;
  int room; /* the tracks of a small machine grow towards this height together */
} TachoStyle;

typedef struct {
  uint32_t track; /* TACHO_NO_TRACK when the pointer is on none */
  int64_t time;
  uint32_t row; /* of the slice or the frequency there, or TACHO_NO_ROW */
} TachoHover;

typedef struct {
  TachoTrace *trace;
  GArray *tracks; /* TachoTrack */
  TachoViewport view;
  TachoStyle style;
  int width;
  int height;
  int scroll;

  TachoLoad *load;     /* NULL until it is measured */
  const bool *matches; /* the threads that a search found, or NULL */
  uint32_t matches_serial;

  TachoHover hover;
  uint32_t focus; /* the track that keys act on */
  bool show_focus;
  TachoSliceRef slice; /* at most one of these two is selected */
  TachoSpan range;     /* none when it is empty */
  GArray *marks;       /* TachoSpan; an empty one marks an instant */
} TachoTimeline;

TachoTimeline *tacho_timeline_new(TachoTrace *trace);
/* Without the hover, the focus and the search, so that another thread can paint it. */
TachoTimeline *tacho_timeline_copy(const TachoTimeline *timeline);
void tacho_timeline_free(TachoTimeline *timeline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoTimeline, tacho_timeline_free)

void tacho_timeline_set_style(TachoTimeline *timeline, TachoStyle style);
void tacho_timeline_set_size(TachoTimeline *timeline, int width, int height);
void tacho_timeline_set_scroll(TachoTimeline *timeline, int scroll);
void tacho_timeline_take_load(TachoTimeline *timeline, TachoLoad *load);
void tacho_timeline_set_matches(TachoTimeline *timeline, const bool *matches);
void tacho_timeline_shape_track(TachoTimeline *timeline, uint32_t track, bool is_tall, bool fits_own_range);

static inline TachoTrack *
tacho_timeline_track(const TachoTimeline *timeline, uint32_t track)
{
  return &g_array_index(timeline->tracks, TachoTrack, track);
}

uint32_t tacho_timeline_find_track(const TachoTimeline *timeline, TachoTrackKind kind, uint32_t cpu);
uint32_t tacho_timeline_track_at(const TachoTimeline *timeline, double y);
void tacho_timeline_reveal_track(TachoTimeline *timeline, uint32_t track);
/* Moves the focus by that many tracks, headings aside, and scrolls to it. False at either end. */
bool tacho_timeline_move_focus(TachoTimeline *timeline, int direction);

/* Whether its index is built. */
bool tacho_track_is_ready(const TachoTrack *track);

TachoBox tacho_timeline_overview_box(const TachoTimeline *timeline);
TachoBox tacho_timeline_ruler_box(const TachoTimeline *timeline);
/* The visible area of the tracks, and one track within it; both without the gutter. */
TachoBox tacho_timeline_tracks_box(const TachoTimeline *timeline);
TachoBox tacho_timeline_track_box(const TachoTimeline *timeline, uint32_t track);
/* Of all tracks together. */
int tacho_timeline_content_height(const TachoTimeline *timeline);
