#include "cut/tracks.h"

#include "cut/owners.h"
#include "proto/track-fields.h"

typedef struct {
  const TachoSliceTrack *own; /* or NULL */
  uint64_t uuid;
} ThreadTrack;

struct TachoCutTracks {
  TachoCutter *cutter;
  ThreadTrack *threads;
  uint64_t *uuids; /* by track: that of its first stack of lanes, or 0 */
};

TachoCutTracks *
tacho_cut_tracks_new(TachoCutter *cutter)
{
  TachoCutTracks *tracks = g_new(TachoCutTracks, 1);
  tracks->cutter = cutter;
  tracks->uuids = g_new0(uint64_t, cutter->trace->slice_tracks->len);
  tracks->threads = g_new0(ThreadTrack, cutter->trace->threads->len);
  for (uint32_t id = 0; id < cutter->trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(cutter->trace, id);
    if (track->kind == TACHO_SLICES_OF_THREAD)
      tracks->threads[track->thread].own = track;
  }
  return tracks;
}

void
tacho_cut_tracks_free(TachoCutTracks *tracks)
{
  g_free(tracks->threads);
  g_free(tracks->uuids);
  g_free(tracks);
}

/* For Perfetto, which has no other word on what the track is. */
static char *
dup_title(const TachoSliceTrack *track)
{
  if (track->thread == TACHO_IDLE_THREAD)
    return g_strdup("The idle task");
  const char *title = track->kind == TACHO_SLICES_KILLS ? "Low-memory kills"
                                                        : tacho_slice_origin_get_info(track->origin)->title;
  return title != NULL && track->cpu != TACHO_NO_CPU ? g_strdup_printf("%s, CPU %u", title, track->cpu)
                                                     : g_strdup(title);
}

/* Into an open TrackDescriptor. Losses belong to the first stack. */
static void
write_saved_track(TachoCutter *cutter, const TachoSliceTrack *track, bool is_first)
{
  TachoPacketWriter *output = &cutter->output;
  const bool is_apart = track->thread != TACHO_NO_THREAD && track->kind != TACHO_SLICES_OF_THREAD;
  const int64_t tid = is_apart ? tacho_trace_thread(cutter->trace, track->thread)->tid : 0;
  /* Chrome's JSON allows any id. Such a thread's other tracks go to its process. */
  if (is_apart && (tid <= 0 || tid > INT32_MAX))
    return;
  tacho_packet_writer_open(output, TACHO_SAVED_FIELD);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_CPU_PLUS_ONE, track->cpu + 1);
  tacho_packet_writer_number(output, TACHO_SAVED_TRACK_KIND, track->kind);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_ORIGIN, track->origin);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_TID, (uint64_t)tid);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_IS_OF_IDLE_TASK, track->thread == TACHO_IDLE_THREAD);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_IS_FROM_KERNEL, track->is_from_kernel);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_IS_NAMELESS, track->name == TACHO_NO_STRING);
  /* A CPU that had no interrupts differs from one whose interrupts were not recorded. */
  if (is_first && track->cpu != TACHO_NO_CPU)
    tacho_cutter_write_gap(cutter, TACHO_SAVED_TRACK_LOSS, cutter->start, cutter->start, TACHO_GAP_LOST);
  if (is_first)
    tacho_cutter_write_gaps(cutter, TACHO_SAVED_TRACK_LOSS, &track->losses);
  tacho_packet_writer_close(output);
}

/* Both readers show the tracks that have one parent and merge key as one. */
static uint64_t
describe(TachoCutter *cutter, const TachoSliceTrack *track, uint64_t parent, int64_t ts, bool is_first)
{
  TachoPacketWriter *output = &cutter->output;
  g_autofree char *title = dup_title(track);
  tacho_packet_writer_open_payload(output, TACHO_CUT_TRACK_SEQUENCE, ts, TACHO_PACKET_TRACK_DESCRIPTOR);
  tacho_packet_writer_number(output, TACHO_TRACK_DESCRIPTOR_UUID, ++cutter->last_uuid);
  tacho_packet_writer_nonzero(output, TACHO_TRACK_DESCRIPTOR_PARENT, parent);
  tacho_packet_writer_text(output, TACHO_TRACK_DESCRIPTOR_NAME,
                           track->name != TACHO_NO_STRING ? tacho_cut_names_string(cutter->names, track->name)
                                                          : title);
  tacho_packet_writer_number(output, TACHO_TRACK_DESCRIPTOR_CHILD_ORDERING, TACHO_CHILD_ORDERING_EXPLICIT);
  tacho_packet_writer_nonzero(output, TACHO_TRACK_DESCRIPTOR_RANK, track->lineage.order);
  tacho_packet_writer_number(output, TACHO_TRACK_DESCRIPTOR_MERGING, TACHO_MERGING_BY_KEY);
  tacho_packet_writer_number(output, TACHO_TRACK_DESCRIPTOR_MERGE_NUMBER, track->id);
  write_saved_track(cutter, track, is_first);
  tacho_packet_writer_close_packet(output);
  return cutter->last_uuid;
}

static uint64_t
ensure_thread_track(TachoCutTracks *tracks, TachoThreadId id, int64_t ts)
{
  ThreadTrack *thread = &tracks->threads[id];
  if (thread->uuid != 0)
    return thread->uuid;
  thread->uuid = tacho_cut_open_thread_track(tracks->cutter, id, ts);
  if (thread->own != NULL)
    write_saved_track(tracks->cutter, thread->own, true);
  tacho_packet_writer_close_packet(&tracks->cutter->output);
  return thread->uuid;
}

uint64_t
tacho_cut_tracks_describe_stack(TachoCutTracks *tracks, const TachoSliceTrack *track, int64_t ts)
{
  TachoCutter *cutter = tracks->cutter;
  uint64_t parent;
  /* Drivers write markers in interrupts, and no descriptor can name the idle task. */
  if (track->thread == TACHO_IDLE_THREAD)
    return describe(cutter, track, 0, ts, true);
  if (track->kind == TACHO_SLICES_OF_THREAD)
    return ensure_thread_track(tracks, track->thread, ts);
  if (track->thread != TACHO_NO_THREAD)
    parent = ensure_thread_track(tracks, track->thread, ts);
  else if (track->parent == TACHO_NO_TRACK)
    parent = tacho_cut_ensure_process_track(cutter, track->process, ts);
  else
    parent = tacho_cut_tracks_ensure(tracks, tacho_trace_slice_track(cutter->trace, track->parent), ts);
  const uint64_t uuid = describe(cutter, track, parent, ts, tracks->uuids[track->id] == 0);
  if (tracks->uuids[track->id] == 0)
    tracks->uuids[track->id] = uuid;
  return uuid;
}

uint64_t
tacho_cut_tracks_ensure(TachoCutTracks *tracks, const TachoSliceTrack *track, int64_t ts)
{
  return tracks->uuids[track->id] != 0 ? tracks->uuids[track->id]
                                       : tacho_cut_tracks_describe_stack(tracks, track, ts);
}

uint64_t
tacho_cut_describe_note(TachoCutter *cutter, int64_t ts)
{
  const TachoSliceTrack track = { .kind = TACHO_SLICES_ASYNC,
                                  .id = cutter->trace->slice_tracks->len,
                                  .thread = TACHO_NO_THREAD,
                                  .cpu = TACHO_NO_CPU,
                                  .origin = TACHO_ORIGIN_NOTE };
  return describe(cutter, &track, 0, ts, false);
}

static bool
is_used_twice(const TachoTrace *trace, int64_t tid)
{
  guint count = 0;
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    count += tacho_trace_thread(trace, thread)->tid == tid;
  return count > 1;
}

/* An unfinished slice outlasts its owner. An event that is written for it then would go to another with its
 * id. */
static bool
outlasts_id(const TachoCutter *cutter, const TachoSliceTrack *track)
{
  const TachoTrace *trace = cutter->trace;
  const TachoThread *thread =
      track->thread != TACHO_NO_THREAD ? tacho_trace_thread(trace, track->thread) : NULL;
  if (thread == NULL && track->process == TACHO_NO_PROCESS)
    return false;
  const int64_t owner_end = thread != NULL ? thread->end : tacho_trace_process(trace, track->process)->end;
  for (uint32_t number = 0; owner_end != 0 && number < track->lanes->len; number++) {
    const TachoLane *lane = tacho_slice_track_lane(track, number);
    const TachoRowRange rows = tacho_cutter_slices(cutter, lane);
    const int64_t end = rows.first < rows.end ? tacho_lane_end(lane, rows.end - 1, trace->end) : 0;
    if (end >= owner_end && (owner_end < cutter->start || end < cutter->end))
      return owner_end >= cutter->start ||
             is_used_twice(trace,
                           thread != NULL ? thread->tid : tacho_trace_process(trace, track->process)->pid);
  }
  return false;
}

TachoSliceTrack
tacho_cut_track_as_written(const TachoCutter *cutter, const TachoSliceTrack *track)
{
  TachoSliceTrack written = *track;
  if (outlasts_id(cutter, track)) {
    written.kind = tacho_slice_track_nests(track) ? TACHO_SLICES_NESTED : track->kind;
    written.name = track->thread != TACHO_NO_THREAD ? tacho_trace_thread(cutter->trace, track->thread)->name
                                                    : track->name;
    written.thread = TACHO_NO_THREAD;
    written.process = TACHO_NO_PROCESS;
    written.parent = TACHO_NO_TRACK;
    written.origin = TACHO_ORIGIN_PROGRAM;
  }
  return written;
}
