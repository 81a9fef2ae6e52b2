#include "analysis/android/frame-parts.h"

#include "analysis/slices/name-patterns.h"
#include "analysis/slices/thread-slices.h"
#include "analysis/table/labels.h"

enum {
  /* A looper's slice may hold the frame's, which may hold the one that says it was moved to another. */
  DEEPEST_WORK = 2,
  MOST_MEDIANS_TRIED = 16,
};

#define RESYNCED "resynced to "

static TachoPlace
slice_at(const TachoSliceTrack *track, uint32_t lane, uint32_t row)
{
  return (TachoPlace){ .kind = TACHO_PLACE_LANE_SLICE, .id = track->id, .row = row, .lane = lane };
}

/* From "DrawFrames 12" or "Choreographer#doFrame - resynced to 12 in 3.0ms"; else 0. */
static int64_t
read_token(const char *name)
{
  const char *resynced = strstr(name, RESYNCED), *space = strrchr(name, ' ');
  gint64 token = 0;
  if (resynced != NULL)
    return g_ascii_strtoll(resynced + strlen(RESYNCED), NULL, 10);
  return space != NULL && g_ascii_string_to_signed(space + 1, 10, 1, G_MAXINT64, &token, NULL) ? token : 0;
}

static bool
is_within_any(const TachoTrace *trace, TachoPlace slice, const GArray *others)
{
  for (; slice.kind != TACHO_PLACE_NONE; slice = tacho_slice_parent(trace, slice))
    for (guint i = 0; i < others->len; i++)
      if (tacho_place_equal(slice, g_array_index(others, TachoPlace, i)))
        return true;
  return false;
}

static void
list_work_of_thread(const TachoTrace *trace, const TachoSliceTrack *track, int64_t start, int64_t token,
                    GArray *work)
{
  for (uint32_t number = 0; number < track->lanes->len; number++) {
    const TachoLane *lane = tacho_slice_track_lane(track, number);
    for (uint32_t row = tacho_rows_count_before(&lane->rows, start - TACHO_FRAME_REACH, 0);
         lane->depth <= DEEPEST_WORK && row < lane->rows.count &&
         lane->rows.ts[row] < start + TACHO_FRAME_REACH;
         row++) {
      TachoPlace slice = slice_at(track, number, row);
      const char *name = tacho_slice_name(trace, slice);
      if (read_token(name) != token)
        continue;
      if (lane->depth > 0 && strstr(name, RESYNCED) != NULL)
        slice = tacho_slice_parent(trace, slice);
      if (!is_within_any(trace, slice, work))
        g_array_append_val(work, slice);
    }
  }
}

GArray *
tacho_frame_list_work(const TachoTrace *trace, TachoPlace frame)
{
  const TachoProcessId process = tacho_trace_slice_track(trace, frame.id)->process;
  const int64_t token = g_ascii_strtoll(tacho_slice_name(trace, frame), NULL, 10);
  GArray *work = g_array_new(FALSE, FALSE, sizeof(TachoPlace));
  for (uint32_t id = 0; token > 0 && id < trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    if (track->thread != TACHO_NO_THREAD && tacho_slice_track_process(trace, track) == process)
      list_work_of_thread(trace, track, tacho_slice_start(trace, frame), token, work);
  }
  tacho_slices_sort_by_start(trace, work);
  return work;
}

/* The actual frames that begin in the range; of one process, or with TACHO_NO_PROCESS of all. */
static GArray *
list_frames(const TachoTrace *trace, TachoProcessId process, int64_t start, int64_t end)
{
  GArray *frames = g_array_new(FALSE, FALSE, sizeof(TachoPlace));
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    if (track->kind != TACHO_SLICES_ACTUAL_FRAMES ||
        (process != TACHO_NO_PROCESS && track->process != process))
      continue;
    for (uint32_t number = 0; number < track->lanes->len; number++) {
      const TachoRows *rows = &tacho_slice_track_lane(track, number)->rows;
      for (uint32_t row = tacho_rows_count_before(rows, start, 0); row < rows->count && rows->ts[row] <= end;
           row++)
        g_array_append_vals(frames, (TachoPlace[]){ slice_at(track, number, row) }, 1);
    }
  }
  return frames;
}

static bool
is_resync(const char *name)
{
  return strstr(name, RESYNCED) != NULL;
}

TachoPlace
tacho_slice_find_frame(const TachoTrace *trace, TachoPlace slice)
{
  const TachoSliceTrack *track = tacho_trace_slice_track(trace, slice.id);
  const TachoProcessId process = tacho_slice_track_process(trace, track);
  if (track->thread == TACHO_NO_THREAD || process == TACHO_NO_PROCESS || trace->frames->len == 0 ||
      read_token(tacho_slice_name(trace, slice)) == 0)
    return TACHO_NOWHERE;
  const TachoPlace resync = tacho_slice_find_child(trace, slice, is_resync);
  const int64_t own = read_token(tacho_slice_name(trace, slice));
  const int64_t tokens[] = { own, resync.kind != TACHO_PLACE_NONE
                                      ? read_token(tacho_slice_name(trace, resync))
                                      : own };
  const int64_t start = tacho_slice_start(trace, slice);
  g_autoptr(GArray) frames =
      list_frames(trace, process, start - TACHO_FRAME_REACH, start + TACHO_FRAME_REACH);
  for (size_t which = 0; which < G_N_ELEMENTS(tokens); which++)
    for (guint i = 0; i < frames->len; i++)
      if (g_ascii_strtoll(tacho_slice_name(trace, g_array_index(frames, TachoPlace, i)), NULL, 10) ==
          tokens[which])
        return g_array_index(frames, TachoPlace, i);
  return TACHO_NOWHERE;
}

GArray *
tacho_frame_list_related(const TachoTrace *trace, TachoPlace frame)
{
  const TachoFrame *own = tacho_place_frame(trace, frame);
  /* A late frame is shown by the display's frame after its end, which may be long after its start. */
  const int64_t reach = 10 * TACHO_FRAME_REACH;
  GArray *frames = list_frames(trace, TACHO_NO_PROCESS, tacho_slice_start(trace, frame) - reach,
                               tacho_slice_end(trace, frame) + TACHO_FRAME_REACH);
  guint kept = 0;
  for (guint i = 0; own != NULL && own->display_token != 0 && i < frames->len; i++) {
    const TachoFrame *other = tacho_place_frame(trace, g_array_index(frames, TachoPlace, i));
    if (other->is_of_display != own->is_of_display && other->display_token == own->display_token)
      g_array_index(frames, TachoPlace, kept++) = g_array_index(frames, TachoPlace, i);
  }
  return g_array_set_size(frames, kept);
}

typedef struct {
  const TachoTrace *trace;
  TachoStringPool *patterns;
  GString *key;
  GArray *by_pattern; /* TachoFrameExcess */
  bool is_usual;
} Comparison;

static int64_t
length_of(const TachoTrace *trace, TachoPlace slice)
{
  return tacho_slice_end(trace, slice) - tacho_slice_start(trace, slice);
}

static void
add_self_times(Comparison *comparison, TachoPlace slice)
{
  const TachoTrace *trace = comparison->trace;
  const TachoSliceTrack *track = tacho_trace_slice_track(trace, slice.id);
  const TachoLane *below = tacho_slice_track_lane_below(track, slice.lane);
  int64_t self_time = length_of(trace, slice);
  for (uint32_t row = below != NULL ? tacho_lane_find_first_child(below, slice.row) : 0;
       below != NULL && row < below->rows.count && below->parent[row] == slice.row; row++) {
    self_time -= length_of(trace, slice_at(track, slice.lane + 1, row));
    add_self_times(comparison, slice_at(track, slice.lane + 1, row));
  }
  tacho_name_pattern_get_key(tacho_slice_name(trace, slice), comparison->key);
  const TachoStringId id = tacho_string_pool_add_string(comparison->patterns, comparison->key->str);
  g_array_set_size(comparison->by_pattern, MAX(comparison->by_pattern->len, id + 1));
  TachoFrameExcess *excess = &g_array_index(comparison->by_pattern, TachoFrameExcess, id);
  *(comparison->is_usual ? &excess->usual_time : &excess->time) += MAX(self_time, 0);
  if (!comparison->is_usual && (excess->longest.kind == TACHO_PLACE_NONE ||
                                length_of(trace, slice) > length_of(trace, excess->longest)))
    excess->longest = slice;
}

/* For an app whose slices carry no tokens: those that its main thread begins during the frame. */
static void
list_slices_meanwhile(const TachoTrace *trace, TachoPlace frame, GArray *work)
{
  const TachoProcessId process = tacho_trace_slice_track(trace, frame.id)->process;
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    if (track->thread == TACHO_NO_THREAD || track->lanes->len == 0 ||
        tacho_slice_track_process(trace, track) != process ||
        !tacho_trace_is_main_thread(trace, track->thread))
      continue;
    const TachoRows *rows = &tacho_slice_track_lane(track, 0)->rows;
    for (uint32_t row = tacho_rows_count_before(rows, tacho_slice_start(trace, frame), 0);
         row < rows->count && rows->ts[row] < tacho_slice_end(trace, frame); row++)
      g_array_append_vals(work, (TachoPlace[]){ slice_at(track, 0, row) }, 1);
  }
}

/* False when the frame has no work. */
static bool
add_work(Comparison *comparison, TachoPlace frame)
{
  g_autoptr(GArray) work = tacho_frame_list_work(comparison->trace, frame);
  if (work->len == 0)
    list_slices_meanwhile(comparison->trace, frame, work);
  for (guint i = 0; i < work->len; i++)
    add_self_times(comparison, g_array_index(work, TachoPlace, i));
  return work->len > 0;
}

static gint
compare_lengths(gconstpointer a, gconstpointer b, gpointer trace)
{
  const int64_t first = length_of(trace, *(const TachoPlace *)a),
                second = length_of(trace, *(const TachoPlace *)b);
  return (first > second) - (first < second);
}

/* The median frame, or if that has no work the nearest shorter one that has. */
static TachoPlace
add_usual_work(Comparison *comparison, TachoProcessId process)
{
  const TachoTrace *trace = comparison->trace;
  g_autoptr(GArray) frames = list_frames(trace, process, trace->start, trace->end);
  g_array_sort_with_data(frames, compare_lengths, (gpointer)trace);
  comparison->is_usual = true;
  for (guint rank = (frames->len + 1) / 2, tried = 0; rank > 0 && tried < MOST_MEDIANS_TRIED; rank--, tried++)
    if (add_work(comparison, g_array_index(frames, TachoPlace, rank - 1)))
      return g_array_index(frames, TachoPlace, rank - 1);
  return TACHO_NOWHERE;
}

static gint
compare_excesses(gconstpointer a, gconstpointer b)
{
  const TachoFrameExcess *first = a, *second = b;
  const int64_t difference = (second->time - second->usual_time) - (first->time - first->usual_time);
  return (difference > 0) - (difference < 0);
}

GArray *
tacho_frame_list_excesses(const TachoTrace *trace, TachoPlace frame, int64_t *median_duration)
{
  g_autoptr(TachoStringPool) patterns = tacho_string_pool_new();
  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GArray) excesses = g_array_new(FALSE, TRUE, sizeof(TachoFrameExcess));
  Comparison comparison = { trace, patterns, key, excesses };
  if (!add_work(&comparison, frame))
    return NULL;
  const TachoPlace median = add_usual_work(&comparison, tacho_trace_slice_track(trace, frame.id)->process);
  if (median.kind == TACHO_PLACE_NONE)
    return NULL;
  *median_duration = length_of(trace, median);
  g_array_sort(excesses, compare_excesses);
  guint longer = 0;
  while (longer < excesses->len && g_array_index(excesses, TachoFrameExcess, longer).time >
                                       g_array_index(excesses, TachoFrameExcess, longer).usual_time)
    longer++;
  return g_array_set_size(g_steal_pointer(&excesses), longer);
}
