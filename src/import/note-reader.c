#include "import/note-reader.h"

/* Cookies of frames are the system's, and those of async slices their track's. */
#define FRAME_SCOPE UINT32_MAX

void
tacho_note_reader_init(TachoNoteReader *reader, TachoThreads *threads, TachoCounterSet *counters,
                       const TachoTrackEvents *described)
{
  *reader = (TachoNoteReader){ threads, counters, described, tacho_slice_tracks_new(threads->trace),
                               g_hash_table_new(NULL, NULL) };
}

bool
tacho_note_reader_finish(TachoNoteReader *reader)
{
  g_hash_table_unref(reader->memory_owners);
  return tacho_slice_tracks_finish(reader->slices) && !reader->out_of_memory;
}

TachoStringId *
tacho_note_reader_adopt(TachoNoteReader *reader, const TachoNotes *notes)
{
  TachoStringPool *pool = reader->threads->trace->strings;
  const uint32_t count = notes->rows.count > 0 ? tacho_string_pool_count(notes->names) : 0;
  TachoStringId *names = g_new(TachoStringId, count);
  for (TachoStringId id = 0; id < count; id++)
    names[id] = notes->names == pool
                    ? id
                    : tacho_string_pool_add_string(pool, tacho_string_pool_get(notes->names, id));
  return names;
}

static TachoSliceTrack *
thread_track(TachoNoteReader *reader, int32_t tid)
{
  return tacho_slice_tracks_of_thread(reader->slices, tacho_threads_find(reader->threads, tid));
}

static TachoSliceTrack *
process_track(TachoNoteReader *reader, TachoSliceTrackKind kind, int32_t pid, TachoStringId name,
              uint32_t serial)
{
  return tacho_slice_tracks_get(reader->slices, kind, tacho_threads_find_process(reader->threads, pid), name,
                                serial);
}

static void
add_value(TachoNoteReader *reader, TachoProcessId process, TachoStringId name, TachoUnit unit,
          TachoCounterTopic topic, int64_t ts, double value)
{
  reader->out_of_memory |=
      !tacho_counter_append(tacho_counter_set_get(reader->counters, process, name, unit, topic), ts, value);
}

/* A thread whose process is unknown has nowhere to show it. */
static void
add_thread_value(TachoNoteReader *reader, TachoThreadId thread, int64_t ts, const TachoNote *note,
                 TachoUnit unit)
{
  const TachoProcessId process = tacho_trace_thread(reader->threads->trace, thread)->process;
  if (process != TACHO_NO_PROCESS)
    add_value(reader, process, note->name, unit, TACHO_COUNTER_OF_MEMORY, ts, (double)note->value);
}

static void
add_rss(TachoNoteReader *reader, int64_t ts, const TachoNote *note)
{
  gpointer memory = GUINT_TO_POINTER(note->detail);
  if (note->id != 0)
    g_hash_table_insert(reader->memory_owners, memory,
                        GUINT_TO_POINTER(tacho_threads_find(reader->threads, note->id)));
  add_thread_value(reader, GPOINTER_TO_UINT(g_hash_table_lookup(reader->memory_owners, memory)), ts, note,
                   TACHO_UNIT_BYTES);
}

static void
add_kill(TachoNoteReader *reader, int64_t ts, const TachoNote *note)
{
  TachoTrace *trace = reader->threads->trace;
  const TachoProcessId process = tacho_threads_find_process(reader->threads, note->id);
  const TachoStringId known =
      process != TACHO_NO_PROCESS ? tacho_trace_process(trace, process)->name : TACHO_NO_STRING;
  g_autofree char *victim = g_strdup_printf(
      "%s [%d]", tacho_string_pool_get(trace->strings, known != TACHO_NO_STRING ? known : note->name),
      note->id);
  tacho_slice_tracks_add_instant(reader->slices,
                                 process_track(reader, TACHO_SLICES_KILLS, 0, TACHO_NO_STRING, 0), ts,
                                 tacho_string_pool_add_string(trace->strings, g_strchug(victim)));
}

static void
add_blocked_reason(TachoNoteReader *reader, int64_t ts, const TachoNote *note)
{
  TachoBlockedReasons *reasons = &reader->threads->trace->blocked_reasons;
  if (!tacho_rows_reserve(&reasons->rows, 1)) {
    reader->out_of_memory = true;
    return;
  }
  const uint32_t row = reasons->rows.count++;
  reasons->rows.ts[row] = ts;
  reasons->thread[row] = tacho_threads_find(reader->threads, note->id);
  reasons->function[row] = (TachoStringId)note->value;
  reasons->waits_for_io[row] = note->detail != 0;
}

static void
add_frame(TachoNoteReader *reader, int64_t ts, const TachoNote *note)
{
  const bool is_expected = note->kind == TACHO_NOTE_EXPECTED_FRAME;
  TachoSliceTrack *track =
      process_track(reader, is_expected ? TACHO_SLICES_EXPECTED_FRAMES : TACHO_SLICES_ACTUAL_FRAMES, note->id,
                    TACHO_NO_STRING, 0);
  /* Each of an app's layers repeats what is expected of the frame. */
  for (guint i = 0; is_expected && i < track->lanes->len; i++) {
    const TachoLane *lane = tacho_slice_track_lane(track, i);
    if (lane->rows.count > 0 && lane->name[lane->rows.count - 1] == note->name)
      return;
  }
  tacho_slice_tracks_begin(reader->slices, track, (TachoSliceKey){ FRAME_SCOPE, note->value }, ts, note->name,
                           note->detail);
}

static void
add_async(TachoNoteReader *reader, int64_t ts, const TachoNote *note, TachoStringId track_name)
{
  TachoSliceTrack *track = process_track(reader, TACHO_SLICES_ASYNC, note->id, track_name, 0);
  const TachoSliceKey key = { track->id, note->value };
  if (note->kind == TACHO_NOTE_ASYNC_BEGIN)
    tacho_slice_tracks_begin(reader->slices, track, key, ts, note->name, 0);
  else if (note->kind == TACHO_NOTE_ASYNC_END)
    tacho_slice_tracks_end(reader->slices, key, ts);
  else
    tacho_slice_tracks_add_instant(reader->slices, track, ts, note->name);
}

static void
add_track_event(TachoNoteReader *reader, int64_t ts, const TachoNote *note)
{
  const TachoDescribedTrack *described = g_ptr_array_index(reader->described->tracks, note->detail);
  if (note->kind == TACHO_NOTE_TRACK_VALUE) {
    double value;
    memcpy(&value, &note->value, sizeof value);
    add_value(reader, tacho_threads_find_process(reader->threads, described->pid), described->name,
              described->unit, TACHO_COUNTER_OF_PROGRAM, ts, isfinite(value) ? value : NAN);
    return;
  }
  TachoSliceTrack *track = described->tid != 0 ? thread_track(reader, described->tid)
                                               : process_track(reader, TACHO_SLICES_NESTED, described->pid,
                                                               described->name, note->detail);
  if (note->kind == TACHO_NOTE_TRACK_BEGIN)
    tacho_slice_tracks_push(reader->slices, track, ts, note->value, note->name);
  else
    tacho_slice_tracks_pop(reader->slices, track, ts);
}

void
tacho_note_reader_apply(TachoNoteReader *reader, const TachoNotes *notes, const TachoStringId *names,
                        uint32_t row)
{
  const int64_t ts = reader->threads->now = notes->rows.ts[row];
  const TachoNote note = { notes->kind[row], notes->id[row], names[notes->name[row]], notes->detail[row],
                           notes->value[row] };
  switch (note.kind) {
  case TACHO_NOTE_BEGIN:
  case TACHO_NOTE_INSTANT:
    tacho_slice_tracks_push(reader->slices, thread_track(reader, note.id), ts,
                            note.kind == TACHO_NOTE_BEGIN ? TACHO_UNFINISHED : 0, note.name);
    break;
  case TACHO_NOTE_END:
    tacho_slice_tracks_pop(reader->slices, thread_track(reader, note.id), ts);
    break;
  case TACHO_NOTE_ASYNC_BEGIN:
  case TACHO_NOTE_ASYNC_END:
  case TACHO_NOTE_ASYNC_INSTANT:
    add_async(reader, ts, &note, names[note.detail]);
    break;
  case TACHO_NOTE_COUNTER:
    add_value(reader, tacho_threads_find_process(reader->threads, note.id), note.name, TACHO_UNIT_NONE,
              TACHO_COUNTER_OF_PROGRAM, ts, (double)note.value);
    break;
  case TACHO_NOTE_SYSTEM_BYTES:
    add_value(reader, TACHO_NO_PROCESS, note.name, TACHO_UNIT_BYTES, TACHO_COUNTER_OF_MEMORY, ts,
              (double)note.value);
    break;
  case TACHO_NOTE_OOM_SCORE:
    add_thread_value(reader, tacho_threads_find(reader->threads, note.id), ts, &note, TACHO_UNIT_NONE);
    break;
  case TACHO_NOTE_RSS:
    add_rss(reader, ts, &note);
    break;
  case TACHO_NOTE_KILL:
    add_kill(reader, ts, &note);
    break;
  case TACHO_NOTE_BLOCKED:
    add_blocked_reason(reader, ts, &note);
    break;
  case TACHO_NOTE_EXPECTED_FRAME:
  case TACHO_NOTE_ACTUAL_FRAME:
    add_frame(reader, ts, &note);
    break;
  case TACHO_NOTE_FRAME_END:
    tacho_slice_tracks_end(reader->slices, (TachoSliceKey){ FRAME_SCOPE, note.value }, ts);
    break;
  case TACHO_NOTE_TRACK_BEGIN:
  case TACHO_NOTE_TRACK_END:
  case TACHO_NOTE_TRACK_VALUE:
    add_track_event(reader, ts, &note);
    break;
  }
}
