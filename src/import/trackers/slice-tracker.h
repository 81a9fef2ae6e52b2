/* Builds a trace's slice tracks from beginnings and ends that come in time order. Once all tracks are made,
 * several threads may each fill some of those that nest. */
#pragma once

#include "trace/trace.h"

typedef struct TachoSliceTracker TachoSliceTracker;

TachoSliceTracker *tacho_slice_tracker_new(TachoTrace *trace);
/* Frees it. Adds the trace's problems, and is false if memory ran out. */
bool tacho_slice_tracker_finish(TachoSliceTracker *tracks);

/* These make the track if it is new. `serial` tells tracks of the same name apart. */
TachoSliceTrack *tacho_slice_tracker_of_thread(TachoSliceTracker *tracks, TachoThreadId thread);
TachoSliceTrack *tacho_slice_tracker_get(TachoSliceTracker *tracks, TachoSliceTrackKind kind,
                                         TachoProcessId process, TachoStringId name, uint32_t serial);
/* The first described track of a thread shares the thread's own. Any other keeps its slices apart. */
TachoSliceTrack *tacho_slice_tracker_of_described_thread(TachoSliceTracker *tracks, TachoThreadId thread,
                                                         TachoStringId name, uint32_t serial);

/* Of the kernel's. `owner` is a thread or a CPU, if the origin has such owners. */
TachoSliceTrack *tacho_slice_tracker_of_origin(TachoSliceTracker *tracks, TachoSliceOrigin origin,
                                               uint32_t owner, TachoStringId name, uint32_t serial);

/* For a track that nests. A slice that is TACHO_UNFINISHED lasts until a pop, which ends the innermost of its
 * name, or else the innermost. Those that return a slice may return TACHO_NO_SLICE. */
TachoSliceRef tacho_slice_tracker_push(TachoSliceTracker *tracks, TachoSliceTrack *track, int64_t ts,
                                       int64_t duration, TachoStringId name);
TachoSliceRef tacho_slice_track_pop(TachoSliceTrack *track, int64_t ts, TachoStringId name);
/* The innermost open slice of that name, or with TACHO_NO_STRING of any. */
TachoSliceRef tacho_slice_track_find_open(const TachoSliceTrack *track, TachoStringId name);
/* The same three for the events that come by the million, since GCC stalls on returning a TachoSliceRef. They
 * give the lane whose last slice it is, or NULL. */
TachoLane *tacho_slice_tracker_push_lane(TachoSliceTracker *tracks, TachoSliceTrack *track, int64_t ts,
                                         int64_t duration, TachoStringId name);
TachoLane *tacho_slice_track_pop_lane(TachoSliceTrack *track, int64_t ts, TachoStringId name);
TachoLane *tacho_slice_track_find_open_lane(const TachoSliceTrack *track, TachoStringId name);

/* The innermost that is open, or ends at `ts` or later. */
TachoSliceRef tacho_slice_track_find_enclosing(const TachoSliceTrack *track, int64_t ts);
/* The open slice is over by `ts`, though the trace does not say since when. */
void tacho_slice_track_abandon(TachoSliceTrack *track, TachoSliceRef slice, int64_t ts);
/* False if such a slice would begin within another and end after it. */
bool tacho_slice_track_has_room(TachoSliceTrack *track, int64_t ts, int64_t duration);

/* What a slice's beginning brought, and what its end did. */
void tacho_slice_tracker_set_extra(TachoSliceTracker *tracks, TachoSliceRef slice, TachoExtraId extra);
void tacho_slice_tracker_add_end_extra(TachoSliceTracker *tracks, TachoSliceRef slice, TachoExtraId extra);

/* For the others, whose slices take the first free lane. An end goes to the latest slice with its key. */
typedef struct {
  uint32_t scope;
  int64_t cookie;
} TachoSliceKey;

TachoSliceRef tacho_slice_tracker_begin(TachoSliceTracker *tracks, TachoSliceTrack *track, TachoSliceKey key,
                                        int64_t ts, TachoStringId name, uint32_t frame);
/* Whether the latest open slice with that key has that name, and began at `since` or later. */
bool tacho_slice_tracker_is_open(const TachoSliceTracker *tracks, TachoSliceKey key, TachoStringId name,
                                 int64_t since);
TachoSliceRef tacho_slice_tracker_end(TachoSliceTracker *tracks, TachoSliceKey key, int64_t ts);
void tacho_slice_tracker_add_instant(TachoSliceTracker *tracks, TachoSliceTrack *track, int64_t ts,
                                     TachoStringId name);
