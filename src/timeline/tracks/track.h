/* One row of the timeline. Headings and processes are groups, which hold other tracks. */
#pragma once

#include "analysis/explain/explanation.h"
#include "analysis/metrics/metric-series.h"
#include "analysis/table/plot.h"
#include "timeline/canvas/canvas.h"
#include "timeline/viewport.h"
#include "trace/derived/process-load.h"
#include "trace/place.h"

/* The line under each track, which is part of its height. */
#define TACHO_TRACK_BORDER 1

/* From this many CPUs up, their tracks open as heat maps. */
#define TACHO_MANY_CPUS 32

typedef struct TachoTimeline TachoTimeline;
typedef struct TachoTrack TachoTrack;
typedef struct TachoTrackTree TachoTrackTree;
typedef struct TachoBuckets TachoBuckets;
/* See zoom-levels.h: a GArray for each power of two, which is empty where there is no list. */
typedef GPtrArray TachoLevels;

/* Makes a track's items, in time order, with only the span of their extent. */
typedef GArray *(*TachoListFunc)(const TachoTrace *trace, const TachoTrack *track,
                                 const TachoBuckets *buckets);

typedef struct {
  TachoTrack *track; /* NULL when the pointer is on none */
  bool is_in_gutter;
  int64_t time;
  uint32_t band;
  TachoPlace place; /* the slice or state there */
  uint32_t row;     /* of the frequency or counter value there, or TACHO_NO_ROW */
} TachoHover;

typedef enum {
  TACHO_ROLE_LEAF,
  TACHO_ROLE_HEADING, /* a group that is only a line of text */
  TACHO_ROLE_SUMMARY, /* a group that paints, and stays in view while its tracks scroll under it */
} TachoTrackRole;

/* All that differs by the kind of track. Each function is called for a whole track, never for an event or a
 * bucket. Only `name`, `dup_title` and, but for a heading, `paint` are required. */
typedef struct {
  const char *name; /* stable, and never translated */
  TachoTrackRole role;
  bool is_per_cpu;    /* one of a compact block that grows to fill the window; it marks pauses itself */
  bool is_by_cluster; /* its heading stands for a cluster, which can be chosen */
  bool is_from_specs; /* it is replaced when the specs change */
  bool has_values;    /* over time, and not slices */
  bool has_scale;     /* which can be fitted to its own range */
  bool has_swatch;    /* of get_color(), in the gutter */
  bool shows_search;
  bool is_in_preview; /* which must be quick to build */

  /* Its place in the tree. Siblings are sorted by rank, and those of one class then by compare(). */
  void (*add_tracks)(TachoTrackTree *tree, const TachoTrace *trace);
  int (*rank)(const TachoTrace *trace, const TachoTrack *track);
  int (*compare)(const TachoTrace *trace, const TachoTrack *a, const TachoTrack *b);

  /* What it is about. */
  uint32_t (*get_cpu)(const TachoTrack *track);
  TachoThreadId (*get_thread)(const TachoTrack *track);
  TachoProcessId (*get_process)(const TachoTrace *trace, const TachoTrack *track);
  /* Not asked of a slice in a lane, which is in the track that has its `slices`. */
  bool (*holds)(const TachoTrack *track, TachoPlace place);

  /* Its words. The filter looks in the title, and asks matches() about the rest. */
  char *(*dup_title)(const TachoTrace *trace, const TachoTrack *track);
  char *(*dup_subtitle)(const TachoTrace *trace, const TachoTrack *track);
  char *(*dup_description)(const TachoTrace *trace, const TachoTrack *track);
  bool (*matches)(const TachoTrace *trace, const TachoTrack *track, const char *folded_text);

  /* Its size: by default one band, two lines high. */
  int (*least_height)(const TachoTrack *track, int line_height);
  uint32_t (*count_bands)(const TachoTrack *track);
  bool (*can_collapse)(const TachoTrack *track);

  /* Its data. `ids` are those of the tracks that are not ready; build() and list() run in any thread. */
  bool (*is_ready)(const TachoTrace *trace, const TachoTrack *track);
  uint64_t (*count_rows_to_build)(const TachoTrace *trace, const GArray *ids);
  void (*build)(const TachoTrace *trace, const GArray *ids, GCancellable *cancellable);
  uint64_t (*count_rows)(const TachoTrace *trace,
                         const TachoTrack *track); /* many get zoom levels of list() */
  TachoListFunc list;
  /* Levels that paint_heat() uses in place of those, but for a search. */
  TachoLevels *(*build_heat_levels)(const TachoTrace *trace, const TachoTrack *track,
                                    GCancellable *cancellable);

  /* The rest is called only once the track is ready. */
  void (*paint)(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas);
  /* In place of that, as a row of a heat map; and what the colours stand for. */
  void (*paint_heat)(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas);
  char *(*dup_heat_range)(const TachoTrace *trace);
  /* Whether anything in view has another colour than it had while that thread was hovered. */
  bool (*is_recolored)(const TachoTimeline *timeline, const TachoTrack *track, TachoThreadId was_hovered);
  /* With these two the hovered step is highlighted. The y is from the top of a track `height` high. */
  TachoColor (*get_color)(const TachoTimeline *timeline, const TachoTrack *track);
  int (*get_value_y)(const TachoTimeline *timeline, const TachoTrack *track, int height, double value);

  /* Completes a hover that has its track and time. `y` counts from the track's top. */
  void (*hit_test)(const TachoTimeline *timeline, TachoHover *hover, double y);
  char *(*dup_tooltip)(const TachoTimeline *timeline, const TachoHover *hover);
  /* The hovered value, and how long it holds. False when there is none. */
  bool (*find_step)(const TachoTimeline *timeline, const TachoHover *hover, TachoSpan *span, double *value);
  /* For a track that shows again what other tracks hold: the hovered bar's place there, or nowhere. */
  TachoPlace (*find_original)(const TachoTimeline *timeline, const TachoHover *hover);
  /* The place beside `from`; or near `time`, if `from` is nowhere. These two may find nowhere. */
  TachoPlace (*step)(const TachoTrace *trace, const TachoTrack *track, TachoPlace from, int64_t time,
                     int direction);
  TachoPlace (*find_in_band)(const TachoTrace *trace, const TachoTrack *track, uint32_t band, int64_t time);
} TachoTrackClass;

struct TachoTrack {
  const TachoTrackClass *klass;
  uint32_t id; /* of the CPU, thread group, thread, slice track or counter */
  uint32_t serial;
  const TachoCpu *cpu;
  const TachoSliceTrack *slices;
  TachoCounter *counter;
  const TachoMetricSeries *series;
  TachoPlot *plot; /* a reference, for a track that the user has added; it then has a title of its own */
  TachoExplanation *explanation; /* a reference, for the track of its path */
  GArray *startups;              /* a reference, for their track */
  int64_t cpu_time;              /* of a process or a thread */
  bool has_states;
  bool is_in_process;
  char *title; /* these two are a heading's */
  char *subtitle;
  char *key; /* see track-keys.h */

  TachoTrack *parent;
  GPtrArray *children; /* TachoTrack; NULL unless it is a group */

  bool is_collapsed; /* slices then keep only their first lane */
  bool is_pinned;
  bool is_compact;   /* a row of a heat map, unless it is pinned, tall or one of few */
  bool is_reordered; /* of a group: by the user */
  bool is_filtered_out;
  bool was_opened_by_filter;
  bool fits_own_range;
  bool has_round_scale; /* of frequencies: up to a quarter of a power of ten */
  double extra_height;  /* in multiples of its least height */
  TachoLevels *levels;  /* NULL until they are built, and for a small track */
  TachoLevels *heat_levels;
  bool lacks_memory; /* to build what it shows */

  uint32_t row; /* in the timeline's rows, or TACHO_NO_ROW while it is hidden */
  int y;        /* below the first row's top */
  int height;
  bool is_heat_row;
  uint32_t empty_lanes; /* its deepest ones, which have no slice in the timeline's `lanes_span` */
};

/* Frees its children too. */
void tacho_track_free(TachoTrack *track);

static inline TachoTrack *
tacho_track_child(const TachoTrack *group, uint32_t index)
{
  return g_ptr_array_index(group->children, index);
}

static inline bool
tacho_track_is_heading(const TachoTrack *track)
{
  return track->klass->role == TACHO_ROLE_HEADING;
}

/* A heading is of the kind of its first track. */
static inline const TachoTrack *
tacho_track_or_first_below(const TachoTrack *track)
{
  return tacho_track_is_heading(track) ? tacho_track_child(track, 0) : track;
}

/* Whether the user has added it, or the tracks under this heading. */
static inline bool
tacho_track_is_added(const TachoTrack *track)
{
  const TachoTrack *first = tacho_track_or_first_below(track);
  return first->plot != NULL || first->explanation != NULL;
}

static inline bool
tacho_track_is_summary(const TachoTrack *track)
{
  return track->klass->role == TACHO_ROLE_SUMMARY;
}

/* TACHO_MAX_CPUS for a track that is no CPU's, and TACHO_NO_THREAD for one that is no thread's. */
uint32_t tacho_track_get_cpu(const TachoTrack *track);
TachoThreadId tacho_track_get_thread(const TachoTrack *track);

/* Every track below `group`, each before its children. The array borrows them. */
GPtrArray *tacho_track_list_below(const TachoTrack *group);

bool tacho_track_can_collapse(const TachoTrack *track);
/* Whether what it shows has been built. */
bool tacho_track_is_ready(const TachoTrace *trace, const TachoTrack *track);

/* What it shows below any states, or NULL. */
static inline const TachoSliceTrack *
tacho_track_get_slices(const TachoTrack *track)
{
  return track->plot != NULL ? track->plot->slices : track->slices;
}

/* A track of states or slices is cut into equal bands: the states if it has them, then its lanes. */
uint32_t tacho_track_count_bands(const TachoTrack *track);

static inline int
tacho_track_band_top(const TachoTrack *track, uint32_t band)
{
  return (int)band * (track->height - TACHO_TRACK_BORDER) / (int)tacho_track_count_bands(track);
}

int tacho_track_least_height(const TachoTrack *track, int line_height);

/* The subtitle may be NULL. */
char *tacho_track_dup_title(const TachoTrace *trace, const TachoTrack *track);
char *tacho_track_dup_subtitle(const TachoTrace *trace, const TachoTrack *track);
/* Says what kind of track it is too, for a screen reader. */
char *tacho_track_dup_description(const TachoTrace *trace, const TachoTrack *track);

/* For classes. */
uint64_t tacho_track_count_all_switches(const TachoTrace *trace, const GArray *ids);
uint32_t tacho_cpu_track_get_cpu(const TachoTrack *track);
char *tacho_cpu_track_dup_title(const TachoTrace *trace, const TachoTrack *track);
char *tacho_cpu_track_dup_subtitle(const TachoTrace *trace, const TachoTrack *track);
