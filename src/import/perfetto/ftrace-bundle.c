#include "import/perfetto/ftrace-bundle.h"

#include "import/kernel/event-types.h"
#include "import/kernel/sched-events.h"
#include "import/perfetto/generic-event.h"

/* The field numbers of a bundle's description of an event. */
enum {
  DESCRIPTION_NUMBER = 1,
  DESCRIPTION_MESSAGE = 2,
};

enum {
  READ_AHEAD = 768, /* bytes; another processor has just written them */
  CACHE_LINE = 64,
};

/* An entry of a bundle's table of names, and the task that it last stood for. */
typedef struct {
  TachoByteSpan text;
  uint64_t tid;
  TachoTaskId task;
} Name;

typedef struct {
  const TachoBundle *bundle;
  TachoCpuEvents *events;
  int64_t tracing_start;
  int64_t first_ts;
  int64_t last_ts;
  bool has_held_times;
  GByteArray *message; /* for one that is written anew */
  Name *names;
  size_t name_room;
} Decoder;

/* As tacho_wire_next(), for fields that are nearly all events. */
G_ALWAYS_INLINE static inline bool
next_of_bundle(TachoByteSpan *body, TachoWireField *field)
{
  __builtin_prefetch(body->at + READ_AHEAD);
  *field = (TachoWireField){ TACHO_BUNDLE_EVENT, TACHO_WIRE_BYTES };
  return G_LIKELY(tacho_wire_take_bytes(body, TACHO_BUNDLE_EVENT, &field->body)) ||
         tacho_wire_next(body, field);
}

bool
tacho_bundle_read_header(TachoByteSpan body, TachoBundle *bundle)
{
  *bundle = (TachoBundle){ .body = body, .cpu = TACHO_MAX_CPUS };
  for (TachoWireField field; next_of_bundle(&body, &field);) {
    bundle->has_descriptions |= field.number == TACHO_BUNDLE_DESCRIPTION;
    if (G_LIKELY(field.type != TACHO_WIRE_VARINT))
      continue;
    switch (field.number) {
    case TACHO_BUNDLE_CPU:
      bundle->has_cpu = true;
      bundle->cpu = (uint32_t)MIN(field.value, TACHO_MAX_CPUS);
      break;
    case TACHO_BUNDLE_LOST_EVENTS:
      bundle->follows_loss = field.value != 0;
      break;
    case TACHO_BUNDLE_CLOCK:
      bundle->clock = (uint32_t)field.value;
      break;
    case TACHO_BUNDLE_FTRACE_TIMESTAMP:
      bundle->has_snapshot = true;
      bundle->snapshot_ns = field.value;
      break;
    case TACHO_BUNDLE_BOOT_TIMESTAMP:
      bundle->snapshot_boot_ns = field.value;
      break;
    case TACHO_BUNDLE_LAST_READ_TIMESTAMP:
    case TACHO_BUNDLE_PREVIOUS_END_TIMESTAMP:
      bundle->has_previous_end = true;
      bundle->previous_end_ns = field.value;
      break;
    default:
      break;
    }
  }
  return bundle->cpu < TACHO_MAX_CPUS;
}

void
tacho_bundle_read_descriptions(const TachoBundle *bundle)
{
  TachoByteSpan body = bundle->body;
  for (TachoWireField field, message; tacho_wire_next(&body, &field);)
    if (field.number == TACHO_BUNDLE_DESCRIPTION &&
        tacho_wire_find(field.body, DESCRIPTION_MESSAGE, &message))
      tacho_event_kinds_describe(bundle->kinds, (uint32_t)tacho_wire_number(field.body, DESCRIPTION_NUMBER),
                                 message.body);
}

static void
tally(Decoder *decoder, TachoTallyKind kind)
{
  decoder->events->tally.of[kind]++;
}

G_ALWAYS_INLINE static inline bool
take_time(Decoder *decoder, TachoQueueKind queue, uint64_t ns, int64_t *ts)
{
  TachoCpuEvents *events = decoder->events;
  if (G_UNLIKELY(!tacho_clock_path_convert(&decoder->bundle->path, ns, ts))) {
    tally(decoder, TACHO_TALLY_MALFORMED);
    return false;
  }
  if (!tacho_event_queue_follow(&events->queues[queue], *ts, events->spans.rows.count)) {
    decoder->has_held_times = true;
    events->last_ts = MAX(events->last_ts, *ts);
  } else if (G_LIKELY(*ts >= decoder->tracing_start)) {
    decoder->first_ts = MIN(decoder->first_ts, *ts);
    decoder->last_ts = MAX(decoder->last_ts, *ts);
    if (queue == TACHO_QUEUE_PLAIN)
      events->first_plain_ts = MIN(events->first_plain_ts, *ts);
  }
  return true;
}

/* False also when the fields are not those of the event: vendors reuse Perfetto's numbers for their own. */
static bool
read_arguments(const TachoWireField *payload, TachoKernelEvent *event)
{
  TachoByteSpan body = payload->body;
  uint32_t present = 0, texts = 0;
  tacho_kernel_event_clear_fields(event, payload->number);
  for (TachoWireField field; tacho_wire_next(&body, &field);) {
    if (field.number < TACHO_EVENT_FIELDS) {
      event->number[field.number] = field.value;
      event->text[field.number] = field.body;
      present |= 1U << field.number;
      texts |= (uint32_t)(field.type != TACHO_WIRE_VARINT) << field.number;
    }
  }
  return tacho_span_is_empty(body) && tacho_event_has_layout(payload->number, present, texts);
}

/* An interned symbol's id means nothing once its sequence has moved on. */
static TachoByteSpan
spell_out_symbol(Decoder *decoder, const TachoEventKind *kind, TachoByteSpan message)
{
  const TachoBundle *bundle = decoder->bundle;
  g_byte_array_set_size(decoder->message, 0);
  for (TachoWireField field; tacho_wire_next(&message, &field);) {
    const TachoStringId name =
        field.number == kind->symbol_field
            ? tacho_sequence_find(bundle->state, TACHO_INTERNED_KERNEL_SYMBOL, field.value)
            : TACHO_NO_STRING;
    if (name != TACHO_NO_STRING)
      field = (TachoWireField){ .number = field.number,
                                .type = TACHO_WIRE_BYTES,
                                .body = tacho_span_of_string(tacho_string_pool_get(bundle->strings, name)) };
    tacho_message_append(decoder->message, &field);
  }
  return tacho_span_of_array(decoder->message);
}

/* Returns what the event counts as: `counted`, unless it cannot be kept. */
G_GNUC_NO_INLINE static TachoTallyKind
keep_packed(Decoder *decoder, uint32_t type, int64_t ts, const int32_t *tid_or_null, TachoByteSpan message,
            TachoTallyKind counted)
{
  TachoEventKinds *kinds = decoder->bundle->kinds;
  if (kinds == NULL)
    return counted;
  const TachoEventKind *kind = type == TACHO_EVENT_GENERIC
                                   ? tacho_generic_event_rewrite(kinds, message, decoder->message)
                                   : tacho_event_kinds_by_number(kinds, type);
  if (type == TACHO_EVENT_GENERIC)
    message = tacho_span_of_array(decoder->message);
  if (kind != NULL && kind->symbol_field != 0)
    message = spell_out_symbol(decoder, kind, message);
  const TachoTallyKind outcome = tacho_event_kind_keep(kind, decoder->events, ts, tid_or_null, message);
  return outcome == TACHO_TALLY_NAME_PAST_LIMIT ? outcome : counted;
}

G_ALWAYS_INLINE static inline void
take_event(Decoder *decoder, uint32_t type, const TachoKernelEvent *event, TachoByteSpan message)
{
  const TachoTallyKind kind =
      type == TACHO_EVENT_SCHED_BLOCKED_REASON
          ? tacho_blocked_reason_apply(decoder->events, event,
                                       tacho_sequence_find(decoder->bundle->state,
                                                           TACHO_INTERNED_KERNEL_SYMBOL,
                                                           event->number[TACHO_BLOCKED_REASON_CALLER]))
          : tacho_kernel_event_apply(decoder->events, type, event);
  tally(decoder, tacho_kernel_event_is_absorbed(type, kind)
                     ? kind
                     : keep_packed(decoder, type, event->ts, &event->pid, message, kind));
}

/* What an event has besides its payload. */
typedef struct {
  uint64_t ns;
  uint64_t pid;
  uint64_t flags;
  bool has_time;
  bool has_pid;
} Head;

/* Takes the rest of its fields in any order. */
G_GNUC_NO_INLINE static void
decode_any_event(Decoder *decoder, const Head *head, TachoByteSpan message)
{
  TachoKernelEvent event;
  event.pid = (int32_t)head->pid;
  event.flags = head->flags;
  TachoWireField payload = { 0 };
  uint64_t ns = head->ns;
  bool has_time = head->has_time, has_pid = head->has_pid;
  for (TachoWireField field; tacho_wire_next(&message, &field);) {
    if (field.type == TACHO_WIRE_BYTES) {
      payload = field;
    } else if (field.number == TACHO_FTRACE_EVENT_TIMESTAMP) {
      ns = field.value;
      has_time = true;
    } else if (field.number == TACHO_FTRACE_EVENT_PID) {
      event.pid = (int32_t)field.value;
      has_pid = true;
    } else if (field.number == TACHO_FTRACE_EVENT_COMMON_FLAGS) {
      event.flags = field.value;
    }
  }
  if (!has_time || !tacho_span_is_empty(message) || !read_arguments(&payload, &event)) {
    tally(decoder, TACHO_TALLY_MALFORMED);
    return;
  }
  if (payload.number == 0 || !take_time(decoder, TACHO_QUEUE_PLAIN, ns, &event.ts))
    return;
  if (payload.number == TACHO_EVENT_GENERIC)
    tacho_generic_event_apply(decoder->events, &event, payload.body);
  /* Only a hypervisor's events come without a pid. */
  if (has_pid)
    take_event(decoder, payload.number, &event, payload.body);
  else if (payload.number <= TACHO_EVENT_SCHED_PROCESS_FREE)
    tally(decoder, TACHO_TALLY_MALFORMED);
  else
    tally(decoder,
          keep_packed(decoder, payload.number, event.ts, NULL, payload.body, TACHO_TALLY_OTHER_KERNEL));
}

/* An event of that type whose fields 1 to `last` come in order, if at all; `texts` has a bit for each that is
 * text. All three are constants, so that each type gets straight code of its own. */
G_ALWAYS_INLINE static inline bool
decode_in_order(Decoder *decoder, TachoByteSpan body, uint64_t ns, TachoKernelEvent *event, uint32_t type,
                uint32_t last, uint32_t texts)
{
  const TachoByteSpan message = body;
#pragma GCC unroll 8
  for (uint32_t field = 1; field <= last; field++) {
    event->number[field] = tacho_kernel_event_absent_value(type, field);
    event->text[field] = (TachoByteSpan){ NULL, NULL };
    if (texts >> field & 1)
      tacho_wire_take_bytes(&body, field, &event->text[field]);
    else
      tacho_wire_take_number(&body, field, &event->number[field]);
  }
  /* A switch without tids needs a closer look. */
  if (!tacho_span_is_empty(body) ||
      (type == TACHO_EVENT_SCHED_SWITCH &&
       (event->number[TACHO_SWITCH_PREV_PID] | event->number[TACHO_SWITCH_NEXT_PID]) == 0))
    return false;
  if (take_time(decoder, TACHO_QUEUE_PLAIN, ns, &event->ts))
    take_event(decoder, type, event, message);
  return true;
}

/* The events that come by the million, as Perfetto writes them: twice as fast as the general way. False, with
 * nothing done, for any other. */
G_ALWAYS_INLINE static inline bool
decode_common_event(Decoder *decoder, const Head *head, TachoByteSpan message)
{
  TachoKernelEvent event;
  TachoByteSpan body;
  const uint64_t ns = head->ns;
  event.pid = (int32_t)head->pid;
  event.flags = head->flags;
  if (tacho_wire_take_bytes(&message, TACHO_EVENT_SCHED_SWITCH, &body))
    return tacho_span_is_empty(message) &&
           decode_in_order(decoder, body, ns, &event, TACHO_EVENT_SCHED_SWITCH, TACHO_SWITCH_NEXT_PRIO,
                           1 << TACHO_SWITCH_PREV_COMM | 1 << TACHO_SWITCH_NEXT_COMM);
  if (tacho_wire_take_bytes(&message, TACHO_EVENT_CPU_IDLE, &body))
    return tacho_span_is_empty(message) &&
           decode_in_order(decoder, body, ns, &event, TACHO_EVENT_CPU_IDLE, TACHO_CPU_STATE_CPU, 0);
  if (tacho_wire_take_bytes(&message, TACHO_EVENT_PRINT, &body))
    return tacho_span_is_empty(message) && decode_in_order(decoder, body, ns, &event, TACHO_EVENT_PRINT,
                                                           TACHO_PRINT_TEXT, 1 << TACHO_PRINT_TEXT);
  if (tacho_wire_take_bytes(&message, TACHO_EVENT_CPU_FREQUENCY, &body))
    return tacho_span_is_empty(message) &&
           decode_in_order(decoder, body, ns, &event, TACHO_EVENT_CPU_FREQUENCY, TACHO_CPU_STATE_CPU, 0);
  if (tacho_wire_take_bytes(&message, TACHO_EVENT_SCHED_BLOCKED_REASON, &body))
    return tacho_span_is_empty(message) &&
           decode_in_order(decoder, body, ns, &event, TACHO_EVENT_SCHED_BLOCKED_REASON,
                           TACHO_BLOCKED_REASON_IO_WAIT, 0);
  return tacho_wire_take_bytes(&message, TACHO_EVENT_SCHED_WAKING, &body) && tacho_span_is_empty(message) &&
         decode_in_order(decoder, body, ns, &event, TACHO_EVENT_SCHED_WAKING, TACHO_WAKEUP_TARGET_CPU,
                         1 << TACHO_WAKEUP_COMM);
}

G_ALWAYS_INLINE static inline void
decode_event(Decoder *decoder, TachoByteSpan message)
{
  uint64_t ns = 0, pid = 0, flags = 0;
  const bool has_time = tacho_wire_take_number(&message, TACHO_FTRACE_EVENT_TIMESTAMP, &ns);
  const bool has_pid = tacho_wire_take_number(&message, TACHO_FTRACE_EVENT_PID, &pid);
  tacho_wire_take_number(&message, TACHO_FTRACE_EVENT_COMMON_FLAGS, &flags);
  if (!has_time || !has_pid || !decode_common_event(decoder, &(Head){ ns, pid, flags }, message))
    decode_any_event(decoder, &(Head){ ns, pid, flags, has_time, has_pid }, message);
}

/* These two return false when the parallel arrays do not fit together. */
static bool
decode_compact_switches(Decoder *decoder, const TachoByteSpan *arrays, Name *names, size_t name_count)
{
  TachoByteSpan times = arrays[TACHO_COMPACT_SWITCH_TIMESTAMP],
                states = arrays[TACHO_COMPACT_SWITCH_PREV_STATE];
  TachoByteSpan pids = arrays[TACHO_COMPACT_SWITCH_NEXT_PID],
                priorities = arrays[TACHO_COMPACT_SWITCH_NEXT_PRIO];
  TachoByteSpan comms = arrays[TACHO_COMPACT_SWITCH_NEXT_COMM];
  const uint8_t *end = decoder->bundle->body.end;
  for (uint64_t ns = 0, delta, state, pid, priority, comm; tacho_wire_uneven_varint(&times, end, &delta);) {
    if (!tacho_wire_uneven_varint(&states, end, &state) || !tacho_wire_uneven_varint(&pids, end, &pid) ||
        !tacho_wire_varint(&priorities, &priority) || !tacho_wire_varint(&comms, &comm) || comm >= name_count)
      return false;
    int64_t ts;
    ns += delta;
    if (!take_time(decoder, TACHO_QUEUE_COMPACT_SWITCHES, ns, &ts))
      continue;
    Name *name = &names[comm];
    if (name->task == TACHO_NO_TASK || name->tid != pid)
      *name = (Name){ name->text, pid, tacho_cpu_events_named_task(decoder->events, pid, name->text) };
    tacho_cpu_events_add_switch(decoder->events, ts, TACHO_NO_TASK, state, name->task, priority);
    tally(decoder, TACHO_TALLY_SWITCH);
  }
  return tacho_span_is_empty(times) && tacho_span_is_empty(pids);
}

static bool
decode_compact_wakings(Decoder *decoder, const TachoByteSpan *arrays)
{
  TachoByteSpan times = arrays[TACHO_COMPACT_WAKING_TIMESTAMP], pids = arrays[TACHO_COMPACT_WAKING_PID];
  TachoByteSpan all_flags = arrays[TACHO_COMPACT_WAKING_FLAGS];
  TachoByteSpan cpus = arrays[TACHO_COMPACT_WAKING_TARGET_CPU],
                priorities = arrays[TACHO_COMPACT_WAKING_PRIO];
  const uint8_t *end = decoder->bundle->body.end;
  for (uint64_t ns = 0, delta, pid; tacho_wire_uneven_varint(&times, end, &delta);) {
    if (!tacho_wire_uneven_varint(&pids, end, &pid))
      return false;
    uint64_t flags = 0; /* older versions have none */
    tacho_wire_varint(&all_flags, &flags);
    uint64_t cpu = UINT16_MAX, priority = (uint16_t)TACHO_NO_PRIORITY;
    tacho_wire_varint(&cpus, &cpu);
    tacho_wire_varint(&priorities, &priority);
    int64_t ts;
    ns += delta;
    if (!take_time(decoder, TACHO_QUEUE_COMPACT_WAKINGS, ns, &ts))
      continue;
    tacho_cpu_events_add_waking(decoder->events, ts, flags,
                                tacho_cpu_events_unnamed_task(decoder->events, pid), TACHO_NO_TASK,
                                (TachoWakeTarget){ (int16_t)priority, (uint16_t)cpu });
    tally(decoder, TACHO_TALLY_WAKEUP);
  }
  return tacho_span_is_empty(times) && tacho_span_is_empty(pids);
}

G_GNUC_NO_INLINE static void
decode_compact(Decoder *decoder, TachoByteSpan message)
{
  TachoByteSpan arrays[TACHO_COMPACT_FIELDS] = { { NULL, NULL } };
  size_t name_count = 0;
  for (TachoWireField field; tacho_wire_next(&message, &field);) {
    if (G_UNLIKELY(name_count == decoder->name_room))
      decoder->names = g_renew(Name, decoder->names, decoder->name_room = 2 * name_count + 1);
    if (field.number == TACHO_COMPACT_INTERN_TABLE)
      decoder->names[name_count++] = (Name){ field.body, 0, TACHO_NO_TASK };
    else if (field.number < TACHO_COMPACT_FIELDS)
      arrays[field.number] = field.body;
  }
  const bool switches_fit = decode_compact_switches(decoder, arrays, decoder->names, name_count);
  if (!decode_compact_wakings(decoder, arrays) || !switches_fit || !tacho_span_is_empty(message))
    tally(decoder, TACHO_TALLY_MALFORMED);
}

static void
decode_bundle(Decoder *decoder, const TachoBundle *bundle)
{
  TachoCpuEvents *events = decoder->events;
  decoder->bundle = bundle;
  decoder->first_ts = INT64_MAX;
  decoder->last_ts = 0;
  decoder->has_held_times = false;
  TachoByteSpan body = bundle->body;
  for (TachoWireField field; next_of_bundle(&body, &field);) {
    if (field.number == TACHO_BUNDLE_EVENT)
      decode_event(decoder, field.body);
    else if (field.number == TACHO_BUNDLE_COMPACT_SCHED)
      decode_compact(decoder, field.body);
  }

  events->out_of_memory |= events->tasks->pending.out_of_memory;
  events->loss_pending |= bundle->follows_loss;
  if (decoder->first_ts != INT64_MAX || decoder->has_held_times)
    tacho_cpu_events_add_span(events, decoder->first_ts, decoder->last_ts, bundle->round);
  /* What follows the damage in this bundle is missing from the CPU like any lost event. */
  if (!tacho_span_is_empty(body)) {
    tally(decoder, TACHO_TALLY_MALFORMED);
    events->loss_pending = true;
  }
}

void
tacho_bundles_decode(const TachoBundle *bundles, uint32_t count, TachoCpuEvents *events,
                     int64_t tracing_start)
{
  g_autoptr(GByteArray) message = g_byte_array_new();
  Decoder decoder = { .events = events, .tracing_start = tracing_start, .message = message };
  for (uint32_t i = 0; i < count; i++) {
    for (size_t at = 0; i + 1 < count && at < READ_AHEAD; at += CACHE_LINE)
      __builtin_prefetch(bundles[i + 1].body.at + at);
    decode_bundle(&decoder, &bundles[i]);
  }
  g_free(decoder.names);
}
