#include "import/track-events.h"

#include "import/intern.h"

/* Field numbers, each after its message. */
enum {
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_ATRACE_NAME = 13,
  OWNER_PID = 1,
  OWNER_TID = 2,
  COUNTER_UNIT = 3,
  COUNTER_MULTIPLIER = 4,
  COUNTER_IS_INCREMENTAL = 5,
  EVENT_LEGACY = 6,
  EVENT_TYPE = 9,
  EVENT_NAME_IID = 10,
  EVENT_TRACK = 11,
  EVENT_NAME = 23,
  EVENT_VALUE = 30,
  EVENT_REAL_VALUE = 44,
  LEGACY_NAME_IID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION_US = 3,
  LEGACY_UNSCOPED_ID = 6,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
};

typedef enum {
  TYPE_NONE,
  TYPE_BEGIN,
  TYPE_END,
  TYPE_INSTANT,
  TYPE_COUNTER,
} EventType;

enum {
  UNIT_NS = 1,
  UNIT_BYTES = 3,
  NS_PER_US = 1000,
  MAX_ANCESTORS = 32,
};

static guint
hash_uuid(gconstpointer key)
{
  const uint64_t uuid = *(const uint64_t *)key;
  return (guint)(uuid >> 32) * 131 + (guint)uuid;
}

void
tacho_track_events_init(TachoTrackEvents *events, TachoTrace *trace, TachoNotes *notes)
{
  *events = (TachoTrackEvents){ trace, notes, g_ptr_array_new_with_free_func(g_free),
                                g_hash_table_new(hash_uuid, g_int64_equal) };
}

void
tacho_track_events_clear(TachoTrackEvents *events)
{
  g_hash_table_unref(events->numbers);
  g_ptr_array_unref(events->tracks);
}

/* An event may come before the description of its track. */
static uint32_t
number_of(TachoTrackEvents *events, uint64_t uuid)
{
  gpointer known;
  if (g_hash_table_lookup_extended(events->numbers, &uuid, NULL, &known))
    return GPOINTER_TO_UINT(known);
  TachoDescribedTrack *track =
      g_memdup2(&(TachoDescribedTrack){ .uuid = uuid, .multiplier = 1 }, sizeof *track);
  g_hash_table_insert(events->numbers, &track->uuid, GUINT_TO_POINTER(events->tracks->len));
  g_ptr_array_add(events->tracks, track);
  return events->tracks->len - 1;
}

static TachoDescribedTrack *
track_of(TachoTrackEvents *events, uint64_t uuid)
{
  const uint32_t number = number_of(events, uuid);
  return g_ptr_array_index(events->tracks, number);
}

static void
describe_counter(TachoDescribedTrack *track, TachoWire counter)
{
  const uint64_t unit = tacho_wire_number(counter, COUNTER_UNIT);
  const int64_t multiplier = (int64_t)tacho_wire_number(counter, COUNTER_MULTIPLIER);
  track->unit = unit == UNIT_NS ? TACHO_UNIT_NS : unit == UNIT_BYTES ? TACHO_UNIT_BYTES : TACHO_UNIT_NONE;
  track->multiplier = multiplier != 0 ? (double)multiplier : 1;
  track->is_incremental = tacho_wire_number(counter, COUNTER_IS_INCREMENTAL) != 0;
  /* It is described again whenever its sequence starts afresh. */
  track->total = 0;
}

void
tacho_track_events_describe(TachoTrackEvents *events, TachoWire track_descriptor)
{
  TachoDescribedTrack *track = track_of(events, tacho_wire_number(track_descriptor, TRACK_UUID));
  for (TachoField field; tacho_wire_next(&track_descriptor, &field);) {
    if (field.number == TRACK_NAME || field.number == TRACK_STATIC_NAME || field.number == TRACK_ATRACE_NAME)
      track->name = tacho_intern(events->trace->strings, field.body);
    else if (field.number == TRACK_PARENT)
      track->parent_uuid = field.value;
    else if (field.number == TRACK_COUNTER)
      describe_counter(track, field.body);
    else if (field.number == TRACK_PROCESS || field.number == TRACK_THREAD)
      track->pid = (int32_t)tacho_wire_number(field.body, OWNER_PID);
    if (field.number == TRACK_THREAD)
      track->tid = (int32_t)tacho_wire_number(field.body, OWNER_TID);
  }
}

typedef struct {
  EventType type;
  uint64_t track;
  TachoStringId name;
  double value;
  TachoWire legacy;
} Event;

static Event
read_event(const TachoTrackEvents *events, const TachoSequenceState *state, TachoWire message)
{
  Event event = { .track = state->default_track };
  for (TachoField field; tacho_wire_next(&message, &field);) {
    switch (field.number) {
    case EVENT_TYPE:
      event.type = field.value <= TYPE_COUNTER ? (EventType)field.value : TYPE_NONE;
      break;
    case EVENT_TRACK:
      event.track = field.value;
      break;
    case EVENT_NAME_IID:
      event.name = tacho_sequence_find(state, TACHO_INTERNED_EVENT_NAME, field.value);
      break;
    case EVENT_NAME:
      event.name = tacho_intern(events->trace->strings, field.body);
      break;
    case EVENT_VALUE:
      event.value = (double)(int64_t)field.value;
      break;
    case EVENT_REAL_VALUE:
      event.value = tacho_field_real(&field);
      break;
    case EVENT_LEGACY:
      event.legacy = field.body;
      break;
    default:
      break;
    }
  }
  if (event.name == TACHO_NO_STRING)
    event.name = tacho_sequence_find(state, TACHO_INTERNED_EVENT_NAME,
                                     tacho_wire_number(event.legacy, LEGACY_NAME_IID));
  return event;
}

/* Chrome's older events have the phases of its JSON format. */
static void
add_legacy(TachoTrackEvents *events, int64_t ts, const Event *event)
{
  const uint64_t phase = tacho_wire_number(event->legacy, LEGACY_PHASE);
  const uint32_t track = number_of(events, event->track);
  const uint64_t duration_us = tacho_wire_number(event->legacy, LEGACY_DURATION_US);
  const uint64_t cookie = tacho_wire_number(event->legacy, LEGACY_UNSCOPED_ID) ^
                          tacho_wire_number(event->legacy, LEGACY_LOCAL_ID) ^
                          tacho_wire_number(event->legacy, LEGACY_GLOBAL_ID);
  TachoNote async = { TACHO_NOTE_ASYNC_INSTANT, track_of(events, event->track)->pid, event->name, event->name,
                      (int64_t)cookie };
  switch (phase) {
  case 'B':
  case 'E':
    tacho_notes_add(events->notes, ts,
                    (TachoNote){ phase == 'B' ? TACHO_NOTE_TRACK_BEGIN : TACHO_NOTE_TRACK_END, 0, event->name,
                                 track, TACHO_UNFINISHED });
    break;
  case 'X':
  case 'I':
  case 'i':
  case 'R':
    tacho_notes_add(events->notes, ts,
                    (TachoNote){ TACHO_NOTE_TRACK_BEGIN, 0, event->name, track,
                                 phase == 'X' && duration_us < (uint64_t)(TACHO_TIME_MAX - ts) / NS_PER_US
                                     ? (int64_t)duration_us * NS_PER_US
                                     : 0 });
    break;
  case 'b':
  case 'S':
  case 'e':
  case 'F':
    async.kind = phase == 'b' || phase == 'S' ? TACHO_NOTE_ASYNC_BEGIN : TACHO_NOTE_ASYNC_END;
    G_GNUC_FALLTHROUGH;
  case 'n':
    tacho_notes_add(events->notes, ts, async);
    break;
  default:
    break;
  }
}

static void
add_value(TachoTrackEvents *events, int64_t ts, const Event *event)
{
  TachoDescribedTrack *track = track_of(events, event->track);
  track->total = (track->is_incremental ? track->total : 0) + event->value * track->multiplier;
  tacho_notes_add(events->notes, ts,
                  (TachoNote){ TACHO_NOTE_TRACK_VALUE, .detail = number_of(events, event->track),
                               .value = tacho_note_pack_double(track->total) });
}

uint64_t
tacho_track_events_add(TachoTrackEvents *events, const TachoSequenceState *state, int64_t ts,
                       TachoWire track_event)
{
  const Event event = read_event(events, state, track_event);
  if (event.type == TYPE_NONE)
    add_legacy(events, ts, &event);
  else if (event.type == TYPE_COUNTER)
    add_value(events, ts, &event);
  else
    tacho_notes_add(events->notes, ts,
                    (TachoNote){ event.type == TYPE_END ? TACHO_NOTE_TRACK_END : TACHO_NOTE_TRACK_BEGIN, 0,
                                 event.name, number_of(events, event.track),
                                 event.type == TYPE_INSTANT ? 0 : TACHO_UNFINISHED });
  return event.track;
}

void
tacho_track_events_finish(TachoTrackEvents *events)
{
  for (guint i = 0; i < events->tracks->len; i++) {
    TachoDescribedTrack *track = g_ptr_array_index(events->tracks, i);
    const TachoDescribedTrack *ancestor = track;
    for (int step = 0; step < MAX_ANCESTORS && ancestor->pid == 0 && ancestor->parent_uuid != 0; step++)
      ancestor = track_of(events, ancestor->parent_uuid);
    track->pid = ancestor->pid;
  }
}
