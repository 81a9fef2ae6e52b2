/* One view of a trace: its tracks, where the view is, and what is pointed at, selected and marked.
 *
 * Positions are logical pixels from the top left of the whole timeline, which looks like this:
 *
 *   gutter | overview
 *   gutter | ruler
 *   gutter | pinned tracks
 *   gutter | the other tracks, which scroll */
#pragma once

#include "analysis/describe/search.h"
#include "analysis/sched/system-load.h"
#include "analysis/scope.h"
#include "timeline/canvas/canvas.h"
#include "timeline/tracks/track.h"
#include "timeline/viewport.h"

typedef struct {
  const TachoTheme *theme;
  double scale;
  int line_height;
  int room; /* the tracks of a small machine grow towards this height together */
} TachoStyle;

typedef struct {
  TachoSpan span; /* an empty one marks an instant */
  char *text;     /* that makes it a note, or NULL */
} TachoMark;

/* Those of the place that was last drawn as selected: finding them reads all flows. */
typedef struct {
  TachoPlace place;
  GArray *causes; /* TachoPlace; these two are NULL at first */
  GArray *effects;
} TachoKnownFlows;

struct TachoTimeline {
  TachoTrace *trace;
  TachoTrack *root;
  TachoTrack **by_slice_track; /* by its id; NULL for one without slices */
  GPtrArray *pinned;           /* these two borrow their tracks */
  GPtrArray *rows; /* the pinned ones, then all that are neither filtered out nor in a collapsed group */
  uint32_t pinned_rows;
  uint32_t rows_serial;
  TachoTrack *stuck; /* the process that stays in view while its tracks scroll under it, or NULL */
  TachoViewport view;
  TachoStyle style;
  int width;
  int height;
  int scroll;
  int gutter_width;     /* 0 unless the user has set it */
  TachoSpan lanes_span; /* tracks are as tall as their slices in it need */
  int fixed_height;     /* of the rows that do not scroll: the pinned ones, unless they take too much room */

  TachoSpecBindings *bindings;
  GPtrArray *all_series[2];  /* TachoMetricSeries: of metrics, and of rates */
  GHashTable *series_scales; /* by key, once they have been painted */
  uint32_t next_serial;      /* for a new track */
  uint32_t keyed_serial;     /* what that was when the tracks last got their keys */

  uint32_t search_serial;
  const TachoSearch *search; /* whose hits stand out, or NULL */
  TachoGaps unscheduled;     /* the time in which no CPU has scheduling data */
  TachoLoad *load;           /* NULL until it is measured */

  TachoHover hover;
  TachoTrack *focus; /* the track that keys act on; NULL only when there are no tracks */
  bool show_focus;
  bool was_led_to_focus; /* which then shows, to draw the eye */
  bool has_read_time;    /* keys, and not the pointer, say where a track's value is read */
  int64_t read_time;

  TachoPlace selected;
  TachoKnownFlows *known_flows;
  TachoHover picked; /* a value that was clicked, which counts while no place is selected */
  TachoSpan range;   /* none when it is empty */
  bool is_dragging_range;
  bool is_filtered;
  bool *chosen; /* by thread: those that the tables are about, or NULL for all */
  TachoCpuChoice chosen_cpus;
  bool *chosen_counters;  /* by counter, or NULL for all */
  uint32_t chosen_serial; /* of all three */
  GArray *history;        /* see selection.c */

  TachoQuestion question; /* see why.h */
  uint32_t question_serial;
  bool has_question;

  GArray *marks; /* TachoMark, in time order */
  uint32_t marks_serial;
  TachoRows flags; /* when a watch reported */
  TachoThreadId flagged_thread;
  uint32_t flags_serial;
};

TachoTimeline *tacho_timeline_new(TachoTrace *trace);
/* For another thread to paint: without the hover, the focus and the search. */
TachoTimeline *tacho_timeline_copy(const TachoTimeline *timeline);
void tacho_timeline_free(TachoTimeline *timeline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoTimeline, tacho_timeline_free)

void tacho_timeline_set_style(TachoTimeline *timeline, TachoStyle style);
void tacho_timeline_set_size(TachoTimeline *timeline, int width, int height);
void tacho_timeline_set_scroll(TachoTimeline *timeline, int scroll);
void tacho_timeline_take_load(TachoTimeline *timeline, TachoLoad *load);
void tacho_timeline_set_search(TachoTimeline *timeline, const TachoSearch *search);

/* Replaces the tracks of metrics and rates. */
void tacho_timeline_set_bindings(TachoTimeline *timeline, TachoSpecBindings *bindings);

/* After a change to the tracks' order, flags or heights. */
void tacho_timeline_arrange(TachoTimeline *timeline);
/* Makes the tracks as tall as the slices now in view need. What is at `y` stays there. False if they were. */
bool tacho_timeline_fit_lanes(TachoTimeline *timeline, double y);
void tacho_timeline_set_gutter_width(TachoTimeline *timeline, int width);
/* Before tracks are freed. */
void tacho_timeline_forget_rows(TachoTimeline *timeline);

static inline TachoTrack *
tacho_timeline_row(const TachoTimeline *timeline, uint32_t row)
{
  return g_ptr_array_index(timeline->rows, row);
}

/* These are NULL when there is none. The first two also find hidden tracks. */
TachoTrack *tacho_timeline_find_track(const TachoTimeline *timeline, const TachoTrackClass *klass,
                                      uint32_t id);
TachoTrack *tacho_timeline_track_of(const TachoTimeline *timeline, TachoPlace place);
TachoTrack *tacho_timeline_track_at(const TachoTimeline *timeline, double y);

/* The rows that are in view, or within `margin` pixels of it; each before those that cover it. */
GPtrArray *tacho_timeline_list_in_view(const TachoTimeline *timeline, int margin);

/* Scrolls just enough to show the track from `top` to `bottom`, which count from its own top. */
void tacho_timeline_scroll_to(TachoTimeline *timeline, const TachoTrack *track, int top, int bottom);
void tacho_timeline_reveal_track(TachoTimeline *timeline, const TachoTrack *track);
/* Moves the focus by that many rows, and scrolls to it. False at either end. */
bool tacho_timeline_move_focus(TachoTimeline *timeline, int direction);

TachoBox tacho_timeline_overview_box(const TachoTimeline *timeline);
TachoBox tacho_timeline_ruler_box(const TachoTimeline *timeline);
/* The visible area of the tracks, and one track within it; both without the gutter. */
TachoBox tacho_timeline_tracks_box(const TachoTimeline *timeline);
TachoBox tacho_timeline_track_box(const TachoTimeline *timeline, const TachoTrack *track);
/* Of all rows together. */
int tacho_timeline_content_height(const TachoTimeline *timeline);
