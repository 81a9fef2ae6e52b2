/* What threads were doing by their own slices, for those who ask about many threads and times. */
#pragma once

#include "trace/place.h"

typedef struct {
  const TachoTrace *trace;
  uint32_t *first_track; /* by thread */
  uint32_t *next_track;  /* by track: the same thread's next */
} TachoThreadSlices;

TachoThreadSlices tacho_thread_slices_new(const TachoTrace *trace);
void tacho_thread_slices_clear(TachoThreadSlices *slices);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TachoThreadSlices, tacho_thread_slices_clear)

/* The innermost slice, or nowhere. Lowers `until` to when that may change. */
TachoPlace tacho_thread_slices_find(const TachoThreadSlices *slices, TachoThreadId thread, int64_t time,
                                    int64_t *until);

/* Of the thread's slices that begin in the range, the first whose name begins with `prefix`; or nowhere. */
TachoPlace tacho_thread_slices_find_named(const TachoThreadSlices *slices, TachoThreadId thread,
                                          const char *prefix, int64_t start, int64_t end);

/* By string: whether it passes. */
bool *tacho_strings_dup_matches(const TachoTrace *trace, bool (*test)(const char *text));
/* The slices of a track whose names are marked in `matches`, appended as TachoPlace. They reach into the
 * range, or are instants in it. */
void tacho_slice_track_list_matches(const TachoTrace *trace, const TachoSliceTrack *track,
                                    const bool *matches, int64_t start, int64_t end, GArray *places);
void tacho_slices_sort_by_start(const TachoTrace *trace, GArray *places);
/* Whether any slice of a thread has a name that passes. */
bool tacho_trace_has_slice_named(const TachoTrace *trace, bool (*test)(const char *text));
