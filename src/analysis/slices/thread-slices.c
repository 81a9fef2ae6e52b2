#include "analysis/slices/thread-slices.h"

TachoThreadSlices
tacho_thread_slices_new(const TachoTrace *trace)
{
  const TachoThreadSlices slices = { trace, g_new(uint32_t, trace->threads->len),
                                     g_new(uint32_t, trace->slice_tracks->len) };
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    slices.first_track[thread] = TACHO_NO_TRACK;
  for (uint32_t id = trace->slice_tracks->len; id-- > 0;) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    if (track->thread == TACHO_NO_THREAD || track->origin != TACHO_ORIGIN_PROGRAM)
      continue;
    slices.next_track[id] = slices.first_track[track->thread];
    slices.first_track[track->thread] = id;
  }
  return slices;
}

void
tacho_thread_slices_clear(TachoThreadSlices *slices)
{
  g_free(slices->first_track);
  g_free(slices->next_track);
}

static TachoPlace
find_in_track(const TachoTrace *trace, const TachoSliceTrack *track, int64_t time, int64_t *until)
{
  TachoPlace found = TACHO_NOWHERE;
  bool has_parent = false;
  for (uint32_t number = 0; number < track->lanes->len; number++) {
    const TachoLane *lane = tacho_slice_track_lane(track, number);
    if (lane->depth > 0 && !has_parent)
      continue;
    const uint32_t started = tacho_rows_count_before(&lane->rows, time + 1, 0);
    const int64_t end = started > 0 ? tacho_lane_end(lane, started - 1, trace->end) : time;
    has_parent = end > time;
    if (has_parent) {
      found =
          (TachoPlace){ .kind = TACHO_PLACE_LANE_SLICE, .id = track->id, .row = started - 1, .lane = number };
      *until = MIN(*until, end);
    }
    if (started < lane->rows.count)
      *until = MIN(*until, lane->rows.ts[started]);
  }
  return found;
}

TachoPlace
tacho_thread_slices_find(const TachoThreadSlices *slices, TachoThreadId thread, int64_t time, int64_t *until)
{
  TachoPlace found = TACHO_NOWHERE;
  for (uint32_t id = slices->first_track[thread]; id != TACHO_NO_TRACK && found.kind == TACHO_PLACE_NONE;
       id = slices->next_track[id])
    found = find_in_track(slices->trace, tacho_trace_slice_track(slices->trace, id), time, until);
  return found;
}

TachoPlace
tacho_thread_slices_find_named(const TachoThreadSlices *slices, TachoThreadId thread, const char *prefix,
                               int64_t start, int64_t end)
{
  const TachoTrace *trace = slices->trace;
  TachoPlace found = TACHO_NOWHERE;
  for (uint32_t id = slices->first_track[thread]; id != TACHO_NO_TRACK; id = slices->next_track[id]) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    for (uint32_t number = 0; number < track->lanes->len; number++) {
      const TachoLane *lane = tacho_slice_track_lane(track, number);
      for (uint32_t row = tacho_rows_count_before(&lane->rows, start, 0);
           row < lane->rows.count && lane->rows.ts[row] < end; row++) {
        if (!g_str_has_prefix(tacho_string_pool_get(trace->strings, lane->name[row]), prefix))
          continue;
        found = (TachoPlace){ .kind = TACHO_PLACE_LANE_SLICE, .id = id, .row = row, .lane = number };
        end = lane->rows.ts[row];
      }
    }
  }
  return found;
}

bool *
tacho_strings_dup_matches(const TachoTrace *trace, bool (*test)(const char *text))
{
  const uint32_t count = tacho_string_pool_count(trace->strings);
  bool *matches = g_new(bool, count);
  for (TachoStringId id = 0; id < count; id++)
    matches[id] = test(tacho_string_pool_get(trace->strings, id));
  return matches;
}

void
tacho_slice_track_list_matches(const TachoTrace *trace, const TachoSliceTrack *track, const bool *matches,
                               int64_t start, int64_t end, GArray *places)
{
  for (uint32_t number = 0; number < track->lanes->len; number++) {
    const TachoLane *lane = tacho_slice_track_lane(track, number);
    const uint32_t last = tacho_rows_count_before(&lane->rows, end + (end == trace->end), 0);
    for (uint32_t row = tacho_lane_first_from(lane, start, trace->end); row < last; row++)
      if (G_UNLIKELY(matches[lane->name[row]]))
        g_array_append_vals(
            places,
            &(TachoPlace){ .kind = TACHO_PLACE_LANE_SLICE, .id = track->id, .row = row, .lane = number }, 1);
  }
}

static bool
has_match(const TachoSliceTrack *track, const bool *matches)
{
  for (uint32_t number = 0; number < track->lanes->len; number++) {
    const TachoLane *lane = tacho_slice_track_lane(track, number);
    for (uint32_t row = 0; row < lane->rows.count; row++)
      if (matches[lane->name[row]])
        return true;
  }
  return false;
}

bool
tacho_trace_has_slice_named(const TachoTrace *trace, bool (*test)(const char *text))
{
  g_autofree bool *matches = tacho_strings_dup_matches(trace, test);
  if (memchr(matches, true, tacho_string_pool_count(trace->strings)) == NULL)
    return false;
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++)
    if (tacho_trace_slice_track(trace, id)->thread != TACHO_NO_THREAD &&
        has_match(tacho_trace_slice_track(trace, id), matches))
      return true;
  return false;
}

static gint
compare_starts(gconstpointer a, gconstpointer b, gpointer trace)
{
  const int64_t first = tacho_slice_start(trace, *(const TachoPlace *)a),
                second = tacho_slice_start(trace, *(const TachoPlace *)b);
  return (first > second) - (first < second);
}

void
tacho_slices_sort_by_start(const TachoTrace *trace, GArray *places)
{
  g_array_sort_with_data(places, compare_starts, (gpointer)trace);
}
