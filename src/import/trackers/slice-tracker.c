#include "import/trackers/slice-tracker.h"

#include "base/format.h"
#include "base/parallel.h"
#include "trace/events/slice-extras.h"

#include <glib/gi18n.h>

/* The first member is the trace's track, which frees the whole. */
typedef struct {
  TachoSliceTrack track;
  uint32_t serial;
  bool is_claimed; /* a thread's, by the described track `serial` */
  uint32_t depth;  /* of the slices that are open, those beyond the last lane included */
} Track;

typedef struct Open {
  TachoSliceKey key;
  TachoLane *lane;
  TachoSliceRef slice;
  struct Open *earlier; /* with the same key */
} Open;

struct TachoSliceTracker {
  TachoTrace *trace;
  GPtrArray *by_thread;
  GHashTable *others; /* a set of Track */
  GHashTable *open;   /* a set of Open */
  atomic_uint_fast64_t too_deep;
  atomic_bool out_of_memory;
};

static guint
hash_track(gconstpointer key)
{
  const Track *track = key;
  return (track->track.process * 7919 + track->track.name) * 31 + track->serial + track->track.kind +
         track->track.thread * 127 + track->track.cpu * 8191;
}

static gboolean
tracks_equal(gconstpointer a, gconstpointer b)
{
  const Track *first = a, *second = b;
  return first->track.kind == second->track.kind && first->track.process == second->track.process &&
         first->track.thread == second->track.thread && first->track.name == second->track.name &&
         first->serial == second->serial && first->track.cpu == second->track.cpu &&
         first->track.origin == second->track.origin;
}

static guint
hash_key(gconstpointer data)
{
  const TachoSliceKey *key = data;
  return key->scope * 7919 + (guint)((uint64_t)key->cookie >> 32) * 131 + (guint)key->cookie;
}

static gboolean
keys_equal(gconstpointer a, gconstpointer b)
{
  const TachoSliceKey *first = a, *second = b;
  return first->scope == second->scope && first->cookie == second->cookie;
}

static void
free_opens(gpointer data)
{
  for (Open *open = data, *earlier; open != NULL; open = earlier) {
    earlier = open->earlier;
    g_free(open);
  }
}

TachoSliceTracker *
tacho_slice_tracker_new(TachoTrace *trace)
{
  TachoSliceTracker *tracks = g_new(TachoSliceTracker, 1);
  *tracks = (TachoSliceTracker){ trace, g_ptr_array_new(), g_hash_table_new(hash_track, tracks_equal),
                                 g_hash_table_new_full(hash_key, keys_equal, free_opens, NULL) };
  return tracks;
}

static void
trim_track(uint32_t id, void *trace)
{
  const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
  for (guint lane = 0; lane < track->lanes->len; lane++)
    tacho_rows_trim(&tacho_slice_track_lane(track, lane)->rows);
}

bool
tacho_slice_tracker_finish(TachoSliceTracker *tracks)
{
  g_autofree TachoSliceTracker *owned = tracks;
  tacho_parallel_for(tracks->trace->slice_tracks->len, trim_track, tracks->trace);
  if (tracks->too_deep > 0)
    tacho_trace_add_problem(
        tracks->trace, "slices_too_deep", true,
        ngettext("%s slice is left out, because its track has %d others open at that time",
                 "%s slices are left out, because their tracks have %d others open at that time",
                 tracks->too_deep),
        tacho_format_count(tracks->too_deep).text, TACHO_MAX_LANES);
  g_ptr_array_unref(tracks->by_thread);
  g_hash_table_unref(tracks->others);
  g_hash_table_unref(tracks->open);
  return !owned->out_of_memory;
}

static Track *
add_track(TachoSliceTracker *tracks, const Track *like)
{
  Track *track = g_memdup2(like, sizeof *like);
  track->track.id = tracks->trace->slice_tracks->len;
  track->track.parent = TACHO_NO_TRACK;
  track->track.lanes = g_ptr_array_new();
  tacho_gaps_init(&track->track.losses);
  g_ptr_array_add(tracks->trace->slice_tracks, track);
  return track;
}

TachoSliceTrack *
tacho_slice_tracker_of_thread(TachoSliceTracker *tracks, TachoThreadId thread)
{
  if (thread >= tracks->by_thread->len)
    g_ptr_array_set_size(tracks->by_thread, (gint)thread + 1);
  if (g_ptr_array_index(tracks->by_thread, thread) == NULL)
    tracks->by_thread->pdata[thread] =
        add_track(tracks, &(Track){ { TACHO_SLICES_OF_THREAD, .thread = thread, .process = TACHO_NO_PROCESS,
                                      .cpu = TACHO_NO_CPU } });
  return g_ptr_array_index(tracks->by_thread, thread);
}

static TachoSliceTrack *
find_or_add(TachoSliceTracker *tracks, const Track *wanted)
{
  Track *track = g_hash_table_lookup(tracks->others, wanted);
  if (track == NULL)
    g_hash_table_add(tracks->others, track = add_track(tracks, wanted));
  return &track->track;
}

TachoSliceTrack *
tacho_slice_tracker_get(TachoSliceTracker *tracks, TachoSliceTrackKind kind, TachoProcessId process,
                        TachoStringId name, uint32_t serial)
{
  return find_or_add(tracks, &(Track){ { kind, .name = name, .thread = TACHO_NO_THREAD, .process = process,
                                         .cpu = TACHO_NO_CPU },
                                       serial });
}

TachoSliceTrack *
tacho_slice_tracker_of_described_thread(TachoSliceTracker *tracks, TachoThreadId thread, TachoStringId name,
                                        uint32_t serial)
{
  Track *own = (Track *)tacho_slice_tracker_of_thread(tracks, thread);
  if (!own->is_claimed) {
    own->is_claimed = true;
    own->serial = serial;
  }
  if (own->serial == serial)
    return &own->track;
  return find_or_add(tracks, &(Track){ { TACHO_SLICES_NESTED, .name = name, .thread = thread,
                                         .process = TACHO_NO_PROCESS, .cpu = TACHO_NO_CPU },
                                       serial });
}

TachoSliceTrack *
tacho_slice_tracker_of_origin(TachoSliceTracker *tracks, TachoSliceOrigin origin, uint32_t owner,
                              TachoStringId name, uint32_t serial)
{
  const TachoSliceOwner kind = tacho_slice_origin_get_info(origin)->owner;
  if (kind == TACHO_OWNER_THREAD)
    return tacho_slice_tracker_of_thread(tracks, owner);
  const Track wanted = { .track = { .kind = kind == TACHO_OWNER_SYSTEM_ASYNC ? TACHO_SLICES_ASYNC
                                                                             : TACHO_SLICES_NESTED,
                                    .name = name,
                                    .thread = kind == TACHO_OWNER_THREAD_APART ? owner : TACHO_NO_THREAD,
                                    .process = TACHO_NO_PROCESS,
                                    .cpu = kind == TACHO_OWNER_CPU ? owner : TACHO_NO_CPU,
                                    .origin = origin },
                         .serial = serial };
  return find_or_add(tracks, &wanted);
}

static TachoSliceRef
last_of(const TachoSliceTrack *track, uint32_t lane)
{
  return (TachoSliceRef){ .track = track->id,
                          .lane = lane,
                          .row = tacho_slice_track_lane(track, lane)->rows.count - 1 };
}

static TachoLane *
lane_of(const TachoSliceTracker *tracks, TachoSliceRef slice)
{
  return tacho_slice_track_lane(tacho_trace_slice_track(tracks->trace, slice.track), slice.lane);
}

/* NULL when there is no room for it. */
static TachoLane *
append(TachoSliceTracker *tracks, TachoSliceTrack *track, uint32_t number, int64_t ts, int64_t duration,
       TachoStringId name)
{
  if (number >= TACHO_MAX_LANES) {
    tracks->too_deep++;
    return NULL;
  }
  TachoLane *lane =
      number < track->lanes->len ? tacho_slice_track_lane(track, number) : tacho_slice_track_add_lane(track);
  if (!tacho_rows_reserve(&lane->rows, 1)) {
    tracks->out_of_memory = true;
    return NULL;
  }
  const uint32_t row = lane->rows.count++;
  lane->rows.ts[row] = ts;
  lane->duration[row] = duration;
  lane->name[row] = name;
  if (lane->extra != NULL)
    lane->extra[row] = TACHO_NO_EXTRA;
  return lane;
}

static bool
is_free(const TachoLane *lane, int64_t ts)
{
  const uint32_t last = lane->rows.count - 1;
  return lane->rows.count == 0 ||
         (lane->duration[last] != TACHO_UNFINISHED && lane->rows.ts[last] + lane->duration[last] <= ts);
}

/* Slices that came with their duration end by themselves. */
static void
leave_ended(Track *stack, int64_t ts)
{
  while (stack->depth > 0 && stack->depth <= TACHO_MAX_LANES &&
         is_free(tacho_slice_track_lane(&stack->track, stack->depth - 1), ts))
    stack->depth--;
}

static TachoSliceRef
last_in(const TachoSliceTrack *track, const TachoLane *lane_or_null)
{
  return lane_or_null != NULL ? last_of(track, lane_or_null->depth) : TACHO_NO_SLICE;
}

TachoLane *
tacho_slice_tracker_push_lane(TachoSliceTracker *tracks, TachoSliceTrack *track, int64_t ts, int64_t duration,
                              TachoStringId name)
{
  Track *stack = (Track *)track;
  leave_ended(stack, ts);
  TachoLane *lane = append(tracks, track, stack->depth, ts, duration, name);
  if (lane != NULL && stack->depth > 0)
    lane->parent[lane->rows.count - 1] = tacho_slice_track_lane(track, stack->depth - 1)->rows.count - 1;
  stack->depth += lane != NULL || (duration == TACHO_UNFINISHED && !tracks->out_of_memory);
  return lane;
}

TachoSliceRef
tacho_slice_tracker_push(TachoSliceTracker *tracks, TachoSliceTrack *track, int64_t ts, int64_t duration,
                         TachoStringId name)
{
  return last_in(track, tacho_slice_tracker_push_lane(tracks, track, ts, duration, name));
}

TachoLane *
tacho_slice_track_find_open_lane(const TachoSliceTrack *track, TachoStringId name)
{
  for (uint32_t depth = MIN(((const Track *)track)->depth, TACHO_MAX_LANES); depth-- > 0;) {
    TachoLane *lane = tacho_slice_track_lane(track, depth);
    const uint32_t last = lane->rows.count - 1;
    if (lane->duration[last] == TACHO_UNFINISHED && (name == TACHO_NO_STRING || lane->name[last] == name))
      return lane;
  }
  return NULL;
}

TachoSliceRef
tacho_slice_track_find_open(const TachoSliceTrack *track, TachoStringId name)
{
  return last_in(track, tacho_slice_track_find_open_lane(track, name));
}

TachoSliceRef
tacho_slice_track_find_enclosing(const TachoSliceTrack *track, int64_t ts)
{
  for (uint32_t depth = MIN(((const Track *)track)->depth, TACHO_MAX_LANES); depth-- > 0;)
    if (!is_free(tacho_slice_track_lane(track, depth), ts - 1))
      return last_of(track, depth);
  return TACHO_NO_SLICE;
}

void
tacho_slice_track_abandon(TachoSliceTrack *track, TachoSliceRef slice, int64_t ts)
{
  if (slice.track == TACHO_NO_TRACK)
    return;
  TachoLane *lane = tacho_slice_track_lane(track, slice.lane);
  lane->duration[slice.row] = TACHO_UNFINISHED_AFTER(ts - lane->rows.ts[slice.row]);
}

bool
tacho_slice_track_has_room(TachoSliceTrack *track, int64_t ts, int64_t duration)
{
  Track *stack = (Track *)track;
  leave_ended(stack, ts);
  return stack->depth == 0 || stack->depth > TACHO_MAX_LANES ||
         !is_free(tacho_slice_track_lane(track, stack->depth - 1), ts + duration - 1);
}

TachoLane *
tacho_slice_track_pop_lane(TachoSliceTrack *track, int64_t ts, TachoStringId name)
{
  Track *stack = (Track *)track;
  leave_ended(stack, ts);
  if (stack->depth > TACHO_MAX_LANES) {
    stack->depth--;
    return NULL;
  }
  TachoLane *lane = tacho_slice_track_find_open_lane(track, name);
  if (lane == NULL && name != TACHO_NO_STRING)
    lane = tacho_slice_track_find_open_lane(track, TACHO_NO_STRING);
  if (lane != NULL)
    lane->duration[lane->rows.count - 1] = ts - lane->rows.ts[lane->rows.count - 1];
  return lane;
}

TachoSliceRef
tacho_slice_track_pop(TachoSliceTrack *track, int64_t ts, TachoStringId name)
{
  return last_in(track, tacho_slice_track_pop_lane(track, ts, name));
}

void
tacho_slice_tracker_set_extra(TachoSliceTracker *tracks, TachoSliceRef slice, TachoExtraId extra)
{
  if (extra == TACHO_NO_EXTRA || slice.track == TACHO_NO_TRACK)
    return;
  TachoLane *lane = lane_of(tracks, slice);
  if (tacho_lane_add_extra_column(lane))
    lane->extra[slice.row] = extra;
  else
    tracks->out_of_memory = true;
}

/* Many beginnings may share an extra, so it is the end's that takes in the other. */
void
tacho_slice_tracker_add_end_extra(TachoSliceTracker *tracks, TachoSliceRef slice, TachoExtraId extra)
{
  if (extra == TACHO_NO_EXTRA || slice.track == TACHO_NO_TRACK)
    return;
  const TachoExtraId earlier = tacho_lane_get_extra(lane_of(tracks, slice), slice.row);
  const TachoSliceExtra *beginning = tacho_trace_slice_extra(tracks->trace, earlier);
  TachoSliceExtra *end = tacho_trace_slice_extra(tracks->trace, extra);
  const bool has_times =
      beginning->thread_start != TACHO_NO_THREAD_TIME && end->thread_start >= beginning->thread_start;
  if (!has_times && !tacho_slice_extra_has_args(tracks->trace, extra))
    return;
  end->earlier = earlier;
  end->category = beginning->category != TACHO_NO_STRING ? beginning->category : end->category;
  end->thread_duration = has_times ? end->thread_start - beginning->thread_start : TACHO_NO_THREAD_TIME;
  end->thread_start = beginning->thread_start;
  tacho_slice_tracker_set_extra(tracks, slice, extra);
}

static uint32_t
first_free_lane(const TachoSliceTrack *track, int64_t ts)
{
  uint32_t number = 0;
  while (number < track->lanes->len && !is_free(tacho_slice_track_lane(track, number), ts))
    number++;
  return number;
}

TachoSliceRef
tacho_slice_tracker_begin(TachoSliceTracker *tracks, TachoSliceTrack *track, TachoSliceKey key, int64_t ts,
                          TachoStringId name, uint32_t frame)
{
  const uint32_t number = first_free_lane(track, ts);
  TachoLane *lane = append(tracks, track, number, ts, TACHO_UNFINISHED, name);
  if (lane == NULL)
    return TACHO_NO_SLICE;
  if (tacho_slice_track_has_frames(track))
    lane->frame[lane->rows.count - 1] = frame;
  Open *open = g_memdup2(&(Open){ key, lane, last_of(track, number) }, sizeof *open);
  g_hash_table_steal_extended(tracks->open, &key, (gpointer *)&open->earlier, NULL);
  g_hash_table_add(tracks->open, open);
  return last_of(track, number);
}

bool
tacho_slice_tracker_is_open(const TachoSliceTracker *tracks, TachoSliceKey key, TachoStringId name,
                            int64_t since)
{
  const Open *open = g_hash_table_lookup(tracks->open, &key);
  return open != NULL && open->lane->name[open->slice.row] == name &&
         open->lane->rows.ts[open->slice.row] >= since;
}

TachoSliceRef
tacho_slice_tracker_end(TachoSliceTracker *tracks, TachoSliceKey key, int64_t ts)
{
  g_autofree Open *open = NULL;
  if (!g_hash_table_steal_extended(tracks->open, &key, (gpointer *)&open, NULL))
    return TACHO_NO_SLICE;
  open->lane->duration[open->slice.row] = ts - open->lane->rows.ts[open->slice.row];
  if (open->earlier != NULL)
    g_hash_table_add(tracks->open, open->earlier);
  return open->slice;
}

void
tacho_slice_tracker_add_instant(TachoSliceTracker *tracks, TachoSliceTrack *track, int64_t ts,
                                TachoStringId name)
{
  append(tracks, track, first_free_lane(track, ts), ts, 0, name);
}
