#include "timeline/tracks/track-data.h"

#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/zoom-levels.h"

enum {
  /* A scan of the trace costs much the same for one thread as for a hundred. */
  SCREENS_AHEAD = 2,
  FEW_ROWS = 100000,
  ROWS_WORTH_LEVELS = 16384,
  ROWS_WORTH_HEAT_LEVELS = 2048,
  /* On average, in the finest level. That keeps all levels to about a tenth of the rows' memory. */
  ROWS_IN_BUCKET = 16,
};

struct TachoTrackNeeds {
  TachoTrace *trace;
  GPtrArray *tracks;
  GHashTable *ids; /* of those tracks: a GArray for each class */

  TachoTrack *large;    /* which gets levels, or NULL */
  TachoTrack as_it_was; /* for the other thread to read */
  bool is_for_heat;
  TachoLevels *levels;
};

static uint64_t
count_rows(const TachoTrace *trace, const TachoTrack *track)
{
  return track->klass->count_rows != NULL ? track->klass->count_rows(trace, track) : 0;
}

static bool
paints_from_heat_levels(const TachoTimeline *timeline, const TachoTrack *track)
{
  return track->is_heat_row && track->klass->build_heat_levels != NULL && timeline->search == NULL;
}

static TachoTrack *
find_large(const TachoTimeline *timeline)
{
  g_autoptr(GPtrArray) tracks = tacho_timeline_list_in_view(timeline, 0);
  for (guint i = 0; i < tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(tracks, i);
    const bool is_for_heat = paints_from_heat_levels(timeline, track);
    if ((is_for_heat ? track->heat_levels : track->levels) == NULL &&
        tacho_track_is_ready(timeline->trace, track) &&
        count_rows(timeline->trace, track) >= (is_for_heat ? ROWS_WORTH_HEAT_LEVELS : ROWS_WORTH_LEVELS))
      return track;
  }
  return NULL;
}

static bool
is_needed(const TachoTrace *trace, const TachoTrack *track)
{
  return track != NULL && track->klass->build != NULL && !track->lacks_memory &&
         !tacho_track_is_ready(trace, track);
}

static GPtrArray *
list_needed(const TachoTimeline *timeline, int margin)
{
  GPtrArray *tracks = tacho_timeline_list_in_view(timeline, margin);
  if (timeline->selected.kind != TACHO_PLACE_CPU_SLICE)
    g_ptr_array_add(tracks, tacho_timeline_track_of(timeline, timeline->selected));
  for (guint i = tracks->len; i-- > 0;)
    if (!is_needed(timeline->trace, g_ptr_array_index(tracks, i)))
      g_ptr_array_remove_index_fast(tracks, i);
  return tracks;
}

TachoTrackNeeds *
tacho_track_needs_new(const TachoTimeline *timeline)
{
  g_autoptr(GPtrArray) in_view = list_needed(timeline, 0);
  TachoTrack *large = in_view->len == 0 ? find_large(timeline) : NULL;
  if (in_view->len == 0 && large == NULL)
    return NULL;
  TachoTrackNeeds *needs = g_new(TachoTrackNeeds, 1);
  *needs = (TachoTrackNeeds){
    .trace = tacho_trace_ref(timeline->trace),
    .tracks = large != NULL ? g_ptr_array_new() : list_needed(timeline, SCREENS_AHEAD * timeline->height),
    .ids = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
    .large = large,
    .is_for_heat = large != NULL && paints_from_heat_levels(timeline, large),
  };
  if (large != NULL)
    needs->as_it_was = *large;
  for (guint i = 0; i < needs->tracks->len; i++) {
    const TachoTrack *track = g_ptr_array_index(needs->tracks, i);
    GArray *ids = g_hash_table_lookup(needs->ids, track->klass);
    if (ids == NULL) {
      ids = g_array_new(FALSE, FALSE, sizeof track->id);
      g_hash_table_insert(needs->ids, (gpointer)track->klass, ids);
    }
    g_array_append_val(ids, track->id);
  }
  return needs;
}

void
tacho_track_needs_free(TachoTrackNeeds *needs)
{
  g_clear_pointer(&needs->levels, g_ptr_array_unref);
  g_hash_table_unref(needs->ids);
  g_ptr_array_unref(needs->tracks);
  tacho_trace_unref(needs->trace);
  g_free(needs);
}

bool
tacho_track_needs_are_small(const TachoTrackNeeds *needs)
{
  uint64_t rows = 0;
  for (const TachoTrackClass *const *klass = tacho_track_classes; *klass != NULL; klass++) {
    const GArray *ids = g_hash_table_lookup(needs->ids, *klass);
    if (ids != NULL)
      rows +=
          (*klass)->count_rows_to_build != NULL ? (*klass)->count_rows_to_build(needs->trace, ids) : FEW_ROWS;
  }
  return rows < FEW_ROWS && needs->large == NULL;
}

void
tacho_track_needs_build(TachoTrackNeeds *needs, GCancellable *cancellable)
{
  const TachoTrack *large = &needs->as_it_was;
  if (needs->is_for_heat)
    needs->levels = large->klass->build_heat_levels(needs->trace, large, cancellable);
  else if (needs->large != NULL)
    needs->levels = tacho_levels_build(needs->trace, large, large->klass->list,
                                       count_rows(needs->trace, large) / ROWS_IN_BUCKET, cancellable);
  for (const TachoTrackClass *const *klass = tacho_track_classes; *klass != NULL; klass++) {
    const GArray *ids = g_hash_table_lookup(needs->ids, *klass);
    if (ids != NULL && !g_cancellable_is_cancelled(cancellable))
      (*klass)->build(needs->trace, ids, cancellable);
  }
}

bool
tacho_track_needs_settle(TachoTrackNeeds *needs)
{
  if (needs->is_for_heat)
    needs->large->heat_levels = g_steal_pointer(&needs->levels);
  else if (needs->large != NULL)
    needs->large->levels = g_steal_pointer(&needs->levels);
  for (guint i = 0; i < needs->tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(needs->tracks, i);
    track->lacks_memory = !tacho_track_is_ready(needs->trace, track);
  }
  return needs->large == NULL;
}

void
tacho_timeline_build_tracks(TachoTimeline *timeline, GCancellable *cancellable)
{
  while (!g_cancellable_is_cancelled(cancellable)) {
    g_autoptr(TachoTrackNeeds) needs = tacho_track_needs_new(timeline);
    if (needs == NULL)
      return;
    tacho_track_needs_build(needs, cancellable);
    tacho_track_needs_settle(needs);
  }
}
