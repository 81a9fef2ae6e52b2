#include "import/perfetto/packets/track-events.h"

#include "base/time-units.h"
#include "import/pending/intern.h"
#include "import/perfetto/packets/android-log.h"
#include "import/perfetto/packets/annotations.h"
#include "proto/track-fields.h"

/* Field numbers, each after its message. */
enum {
  LEGACY_NAME_IID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION_US = 3,
  LEGACY_THREAD_DURATION_US = 4,
  LEGACY_UNSCOPED_ID = 6,
  LEGACY_ID_SCOPE = 7,
  LEGACY_BIND_ID = 8,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_BINDS_TO_ENCLOSING = 12,
  LEGACY_FLOW_DIRECTION = 13,
};

enum {
  SCOPE_PARTS = 3
};

void
tacho_track_events_init(TachoTrackEvents *events, TachoBuilder *builder)
{
  *events = (TachoTrackEvents){ .builder = builder,
                                .trace = tacho_builder_get_trace(builder),
                                .pending = &tacho_builder_get_task_log(builder)->pending,
                                .scopes = tacho_record_set_new(sizeof(TachoStringId[SCOPE_PARTS])),
                                .log_messages = tacho_log_messages_new(),
                                .json = tacho_json_parser_new() };
  tacho_track_descriptors_init(&events->tracks, builder);
  tacho_arg_writer_init(&events->args, events->trace);
}

void
tacho_track_events_clear(TachoTrackEvents *events)
{
  tacho_track_descriptors_clear(&events->tracks);
  tacho_record_set_clear(&events->scopes);
  tacho_arg_writer_clear(&events->args);
  g_array_unref(events->log_messages);
  tacho_json_parser_free(events->json);
}

typedef struct {
  TachoTrackEventType type;
  uint64_t track;
  TachoStringId name;
  TachoStringId category;
  int64_t thread_time;
  bool has_flows;
  bool has_extra_values;
  TachoByteSpan message;
  bool is_real;
  int64_t value;
  double real_value;
  TachoByteSpan legacy;
  TachoByteSpan log_message;
} Event;

static void
add_category(const TachoTrackEvents *events, Event *event, TachoStringId category)
{
  TachoStringPool *strings = events->trace->strings;
  g_autofree char *both = event->category != TACHO_NO_STRING
                              ? g_strjoin(",", tacho_string_pool_get(strings, event->category),
                                          tacho_string_pool_get(strings, category), NULL)
                              : NULL;
  if (both == NULL || strlen(both) <= TACHO_MAX_STRING_LENGTH)
    event->category = both != NULL ? tacho_string_pool_add_string(strings, both) : category;
}

static int64_t
us_to_ns(uint64_t us)
{
  return us < TACHO_TIME_MAX / TACHO_NS_PER_US ? (int64_t)us * TACHO_NS_PER_US : TACHO_NO_THREAD_TIME;
}

static Event
read_event(const TachoTrackEvents *events, const TachoSequenceState *state, TachoByteSpan message)
{
  Event event = { .track = state->default_track, .thread_time = TACHO_NO_THREAD_TIME, .message = message };
  for (TachoWireField field; tacho_wire_next(&message, &field);) {
    switch (field.number) {
    case TACHO_TRACK_EVENT_TYPE:
      event.type = field.value <= TACHO_TRACK_EVENT_TYPE_STATE ? (TachoTrackEventType)field.value
                                                               : TACHO_TRACK_EVENT_TYPE_NONE;
      break;
    case TACHO_TRACK_EVENT_TRACK:
      event.track = field.value;
      break;
    case TACHO_TRACK_EVENT_NAME_IID:
      event.name = tacho_sequence_find(state, TACHO_INTERNED_EVENT_NAME, field.value);
      break;
    case TACHO_TRACK_EVENT_NAME:
      event.name = tacho_intern(events->trace->strings, field.body);
      break;
    case TACHO_TRACK_EVENT_VALUE:
      event.value = (int64_t)field.value;
      break;
    case TACHO_TRACK_EVENT_REAL_VALUE:
      event.is_real = true;
      event.real_value = tacho_field_real(&field);
      break;
    case TACHO_TRACK_EVENT_CATEGORY:
      add_category(events, &event, tacho_intern(events->trace->strings, field.body));
      break;
    case TACHO_TRACK_EVENT_CATEGORY_IID:
      add_category(events, &event, tacho_sequence_find(state, TACHO_INTERNED_CATEGORY, field.value));
      break;
    case TACHO_TRACK_EVENT_THREAD_TIME_US:
      event.thread_time = us_to_ns(field.value);
      break;
    case TACHO_TRACK_EVENT_EXTRA_VALUES:
    case TACHO_TRACK_EVENT_EXTRA_REAL_VALUES:
      event.has_extra_values = true;
      break;
    case TACHO_TRACK_EVENT_FLOWS:
    case TACHO_TRACK_EVENT_CLOSED_FLOWS:
    case TACHO_TRACK_EVENT_OLD_FLOWS:
    case TACHO_TRACK_EVENT_OLD_CLOSED_FLOWS:
      event.has_flows = true;
      break;
    case TACHO_TRACK_EVENT_LOG_MESSAGE:
      event.log_message = field.body;
      break;
    case TACHO_TRACK_EVENT_LEGACY:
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

static TachoExtraId
make_extra(TachoTrackEvents *events, const TachoSequenceState *state, const Event *event, bool is_instant)
{
  TachoSliceExtra extra = TACHO_EMPTY_EXTRA;
  TachoWireField duration;
  extra.category = event->category;
  extra.thread_start = event->thread_time;
  if (event->thread_time != TACHO_NO_THREAD_TIME && is_instant)
    extra.thread_duration = 0;
  if (tacho_wire_find(event->legacy, LEGACY_THREAD_DURATION_US, &duration))
    extra.thread_duration = us_to_ns(duration.value);
  tacho_annotations_read(&events->args, events->json, state, event->message);
  return tacho_arg_writer_finish(&events->args, extra);
}

static void
add_flow(TachoTrackEvents *events, int64_t ts, TachoFlowStep step, uint64_t id)
{
  tacho_pending_events_add(events->pending, ts,
                           (TachoPendingEvent){ .kind = TACHO_PENDING_FLOW_OF_SLICE,
                                                .value = (int64_t)id,
                                                .origin = (uint8_t)step });
}

/* Of the slice that was added last. */
static void
add_flows(TachoTrackEvents *events, int64_t ts, const Event *event)
{
  static const TachoFlowStep by_direction[] = {
    [1] = TACHO_FLOW_END, [2] = TACHO_FLOW_BEGIN, [3] = TACHO_FLOW_STEP
  };
  const uint64_t direction = tacho_wire_number(event->legacy, LEGACY_FLOW_DIRECTION);
  if (direction > 0 && direction < G_N_ELEMENTS(by_direction))
    add_flow(events, ts, by_direction[direction], tacho_wire_number(event->legacy, LEGACY_BIND_ID));
  if (!event->has_flows)
    return;
  static const struct {
    uint32_t number;
    TachoWireType type;
    TachoFlowStep step;
  } lists[] = {
    { TACHO_TRACK_EVENT_FLOWS, TACHO_WIRE_FIXED64, TACHO_FLOW_BEGIN_OR_STEP },
    { TACHO_TRACK_EVENT_OLD_FLOWS, TACHO_WIRE_VARINT, TACHO_FLOW_BEGIN_OR_STEP },
    { TACHO_TRACK_EVENT_CLOSED_FLOWS, TACHO_WIRE_FIXED64, TACHO_FLOW_CLOSE },
    { TACHO_TRACK_EVENT_OLD_CLOSED_FLOWS, TACHO_WIRE_VARINT, TACHO_FLOW_CLOSE },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
    TachoWireList ids = { .message = event->message, .number = lists[i].number, .type = lists[i].type };
    for (uint64_t id; tacho_wire_list_next(&ids, &id);)
      add_flow(events, ts, lists[i].step, id);
  }
}

/* Packets of its sequence that went missing since its event before may have begun or ended slices. */
static void
add_slice_event(TachoTrackEvents *events, const TachoSequenceState *state, int64_t ts, const Event *event,
                TachoPendingEventKind kind, int64_t duration)
{
  TachoEventTrack *track = tacho_track_descriptors_ensure(&events->tracks, event->track);
  const uint32_t number = track->number;
  if (G_UNLIKELY(track->losses != state->losses) && track->latest_ts >= 0 && track->sequence == state->id)
    tacho_pending_events_add(events->pending, MIN(track->latest_ts, ts),
                             (TachoPendingEvent){ TACHO_PENDING_TRACK_LOSS, .detail = number, .value = ts });
  if (ts < track->first_ts && kind == TACHO_PENDING_TRACK_BEGIN) {
    track->first_ts = ts;
    track->first_name = event->name;
  }
  track->latest_ts = ts;
  track->sequence = state->id;
  track->losses = state->losses;
  tacho_pending_events_add(events->pending, ts,
                           (TachoPendingEvent){ kind, .name = event->name, .detail = number,
                                                .value = duration,
                                                .extra = make_extra(events, state, event, duration == 0) });
  add_flows(events, ts, event);
}

/* An id holds within its category and scope. The oldest phases, which do not nest, add the name to those. */
static uint32_t
scope_of(TachoTrackEvents *events, const Event *event, bool nests)
{
  TachoStringPool *strings = events->trace->strings;
  const TachoStringId parts[SCOPE_PARTS] = { event->category,
                                             tacho_intern_field(strings, event->legacy, LEGACY_ID_SCOPE),
                                             nests ? TACHO_NO_STRING : event->name };
  TachoWireField id;
  return tacho_record_set_add(&events->scopes, parts) |
         (tacho_wire_find(event->legacy, LEGACY_LOCAL_ID, &id) ? TACHO_SCOPE_IS_LOCAL : 0);
}

static void
add_async(TachoTrackEvents *events, const TachoSequenceState *state, int64_t ts, const Event *event,
          uint64_t phase)
{
  const uint64_t id = tacho_wire_number(event->legacy, LEGACY_UNSCOPED_ID) ^
                      tacho_wire_number(event->legacy, LEGACY_LOCAL_ID) ^
                      tacho_wire_number(event->legacy, LEGACY_GLOBAL_ID);
  TachoPendingEventKind kind = TACHO_PENDING_SCOPED_INSTANT;
  if (phase == 'b' || phase == 'S')
    kind = TACHO_PENDING_SCOPED_BEGIN;
  else if (phase == 'e' || phase == 'F')
    kind = TACHO_PENDING_SCOPED_END;
  /* Chrome names no track for these, so only the sequence's own tells the process. */
  const uint32_t writer =
      tacho_track_descriptors_ensure(&events->tracks, event->track != 0 ? event->track : state->default_track)
          ->number;
  tacho_pending_events_add(
      events->pending, ts,
      (TachoPendingEvent){ kind, (int32_t)writer, event->name,
                           scope_of(events, event, phase == 'b' || phase == 'e' || phase == 'n'), (int64_t)id,
                           make_extra(events, state, event, kind == TACHO_PENDING_SCOPED_INSTANT) });
  add_flows(events, ts, event);
}

/* An event of its own that joins the slice around it, or the next. Its id holds within its category and name.
 */
static void
add_flow_event(TachoTrackEvents *events, int64_t ts, const Event *event, uint64_t phase)
{
  TachoStringPool *strings = events->trace->strings;
  g_autofree char *scope = g_strjoin(":", tacho_string_pool_get(strings, event->category),
                                     tacho_string_pool_get(strings, event->name), NULL);
  TachoFlowStep step = phase == 's' ? TACHO_FLOW_BEGIN : TACHO_FLOW_STEP;
  if (phase == 'f')
    step = tacho_wire_number(event->legacy, LEGACY_BINDS_TO_ENCLOSING) != 0 ? TACHO_FLOW_END
                                                                            : TACHO_FLOW_END_AT_NEXT;
  tacho_pending_events_add(
      events->pending, ts,
      (TachoPendingEvent){ .kind = TACHO_PENDING_FLOW_OF_TRACK,
                           .name = tacho_string_pool_add_string(strings, scope),
                           .detail = tacho_track_descriptors_ensure(&events->tracks, event->track)->number,
                           .value = (int64_t)tacho_wire_number(event->legacy, LEGACY_UNSCOPED_ID),
                           .origin = (uint8_t)step });
}

/* Chrome's older events have the phases of its JSON format. */
static void
add_legacy(TachoTrackEvents *events, const TachoSequenceState *state, int64_t ts, const Event *event)
{
  const uint64_t phase = tacho_wire_number(event->legacy, LEGACY_PHASE);
  const uint64_t duration_us = tacho_wire_number(event->legacy, LEGACY_DURATION_US);
  switch (phase) {
  case 'B':
  case 'E':
    add_slice_event(events, state, ts, event,
                    phase == 'B' ? TACHO_PENDING_TRACK_BEGIN : TACHO_PENDING_TRACK_END, TACHO_UNFINISHED);
    break;
  case 'X':
  case 'I':
  case 'i':
  case 'R':
    add_slice_event(events, state, ts, event, TACHO_PENDING_TRACK_BEGIN,
                    phase == 'X' && duration_us < (uint64_t)(TACHO_TIME_MAX - ts) / TACHO_NS_PER_US
                        ? (int64_t)duration_us * TACHO_NS_PER_US
                        : 0);
    break;
  case 'b':
  case 'S':
  case 'e':
  case 'F':
  case 'n':
  case 'T':
  case 'p':
    add_async(events, state, ts, event, phase);
    break;
  case 's':
  case 't':
  case 'f':
    add_flow_event(events, ts, event, phase);
    break;
  case 'N':
  case 'O':
  case 'D':
    tacho_builder_count(events->builder, TACHO_TALLY_UNREAD_OBJECTS);
    break;
  default:
    break;
  }
}

/* Whole for as long as its parts are, and it fits. */
typedef struct {
  bool is_real;
  int64_t whole;
  double real;
} Total;

/* Each sequence counts up by itself, from when its state was cleared. */
static Total *
total_of(TachoSequenceState *state, uint32_t track)
{
  if (state->totals == NULL)
    state->totals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  Total *total = g_hash_table_lookup(state->totals, GUINT_TO_POINTER(track));
  if (total == NULL)
    g_hash_table_insert(state->totals, GUINT_TO_POINTER(track), total = g_new0(Total, 1));
  return total;
}

/* Returns the value if it is a thread's CPU time, which belongs to the event's slice; else
 * TACHO_NO_THREAD_TIME. */
static int64_t
add_value(TachoTrackEvents *events, TachoSequenceState *state, int64_t ts, const Event *event)
{
  const TachoEventTrack *track = tacho_track_descriptors_ensure(&events->tracks, event->track);
  const uint32_t number = track->number;
  Total *total = track->is_incremental ? total_of(state, number) : &(Total){ .is_real = false };
  int64_t step;
  total->real += (event->is_real ? event->real_value : (double)event->value) * (double)track->multiplier;
  total->is_real |= event->is_real || __builtin_mul_overflow(event->value, track->multiplier, &step) ||
                    __builtin_add_overflow(total->whole, step, &total->whole);
  if (track->is_thread_time)
    return !total->is_real && total->whole >= 0 ? total->whole : TACHO_NO_THREAD_TIME;
  tacho_pending_events_add(
      events->pending, ts,
      (TachoPendingEvent){ total->is_real ? TACHO_PENDING_TRACK_REAL_VALUE : TACHO_PENDING_TRACK_VALUE,
                           .detail = number,
                           .value = total->is_real ? tacho_pending_pack_double(total->real) : total->whole });
  return TACHO_NO_THREAD_TIME;
}

/* Any event can bring values for other tracks, which it or its sequence's defaults name. */
static void
add_extra_values(TachoTrackEvents *events, TachoSequenceState *state, int64_t ts, Event *event, bool is_real)
{
  TachoWireList values = { .message = event->message,
                           .number =
                               is_real ? TACHO_TRACK_EVENT_EXTRA_REAL_VALUES : TACHO_TRACK_EVENT_EXTRA_VALUES,
                           .type = is_real ? TACHO_WIRE_FIXED64 : TACHO_WIRE_VARINT };
  TachoWireList tracks = { .message = event->message,
                           .number = is_real ? TACHO_TRACK_EVENT_EXTRA_REAL_TRACKS
                                             : TACHO_TRACK_EVENT_EXTRA_TRACKS };
  TachoWireField own;
  gsize size = 0;
  const uint8_t *defaults =
      state->event_defaults != NULL ? g_bytes_get_data(state->event_defaults, &size) : NULL;
  if (size > 0 && !tacho_wire_find(event->message, tracks.number, &own))
    tracks.message = (TachoByteSpan){ defaults, defaults + size };
  for (uint64_t uuid, bits; tacho_wire_list_next(&values, &bits) && tacho_wire_list_next(&tracks, &uuid);) {
    const Event value = { .track = uuid,
                          .is_real = is_real,
                          .value = (int64_t)bits,
                          .real_value = tacho_pending_unpack_double((int64_t)bits) };
    const int64_t thread_time = add_value(events, state, ts, &value);
    event->thread_time = MAX(event->thread_time, thread_time);
  }
}

uint64_t
tacho_track_events_add(TachoTrackEvents *events, TachoSequenceState *state, int64_t ts,
                       TachoByteSpan track_event)
{
  Event event = read_event(events, state, track_event);
  if (event.has_extra_values) {
    add_extra_values(events, state, ts, &event, false);
    add_extra_values(events, state, ts, &event, true);
  }
  if (!tacho_span_is_empty(event.log_message)) {
    const uint64_t writer = state->default_track != 0 ? state->default_track : event.track;
    tacho_log_messages_add(events->log_messages, events->trace->strings, state,
                           &tacho_track_descriptors_ensure(&events->tracks, writer)->described, ts,
                           event.log_message);
  }
  if (event.type == TACHO_TRACK_EVENT_TYPE_STATE)
    tacho_builder_count(events->builder, TACHO_TALLY_UNREAD_STATES);
  else if (event.type == TACHO_TRACK_EVENT_TYPE_NONE)
    add_legacy(events, state, ts, &event);
  else if (event.type == TACHO_TRACK_EVENT_TYPE_COUNTER)
    add_value(events, state, ts, &event);
  else
    add_slice_event(events, state, ts, &event,
                    event.type == TACHO_TRACK_EVENT_TYPE_END ? TACHO_PENDING_TRACK_END
                                                             : TACHO_PENDING_TRACK_BEGIN,
                    event.type == TACHO_TRACK_EVENT_TYPE_INSTANT ? 0 : TACHO_UNFINISHED);
  return event.track;
}
