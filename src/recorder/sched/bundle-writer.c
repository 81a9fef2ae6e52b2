#include "recorder/sched/bundle-writer.h"

#include "proto/fields.h"
#include "proto/ftrace-fields.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_COMPACT = 8192,
  MAX_EVENTS = 1024,
  MAX_NAMES = 256,
  MAX_FUNCTIONS = 256,
  /* No layout has more of them. */
  FUNCTIONS_IN_EVENT = 4,
  MAX_ENCODED_BYTES = 128 * 1024,
  NAME_SLOT_BITS = 10,
  NAME_SLOTS = 1 << NAME_SLOT_BITS,
  ARENA_SIZE = 128 * 1024,
  TEXT_RESERVE = 2 * (TACHO_COMM_SIZE + alignof(max_align_t)),
};

/* Packed as it grows: protobuf-c would take as long for this as the recorder does for all else. */
typedef struct {
  size_t size;
  uint8_t bytes[MAX_COMPACT * TACHO_WIRE_LONGEST_VARINT];
} Column;

struct TachoBundleWriter {
  TachoOutput *output;
  uint32_t cpu;
  bool follows_loss;

  /* By field number. */
  Column columns[TACHO_COMPACT_FIELDS];
  size_t n_compact;
  uint64_t last_switch, last_waking;
  TachoWireWriter compact;

  size_t n_names;
  char names[MAX_NAMES][TACHO_COMM_SIZE];
  /* An open hash table of indexes into `names`, plus one. */
  uint16_t name_slots[NAME_SLOTS];

  size_t n_events;
  Pftrace__FtraceEvent events[MAX_EVENTS];
  Pftrace__FtraceEvent *event_list[MAX_EVENTS];
  /* To protobuf-c an encoded message is an unknown field. Their bytes follow each other in `encoded`. */
  ProtobufCMessageUnknownField unknown_fields[MAX_EVENTS];
  TachoWireWriter encoded;
  size_t encoded_start;
  Pftrace__InternedString functions[MAX_FUNCTIONS];
  Pftrace__InternedString *function_list[MAX_FUNCTIONS];
  size_t n_functions;
  size_t arena_used;
  alignas(max_align_t) uint8_t arena[ARENA_SIZE];
};

TachoBundleWriter *
tacho_bundle_writer_new(TachoOutput *output)
{
  TachoBundleWriter *bundle = tacho_allocate(1, sizeof *bundle);
  bundle->output = output;
  for (size_t i = 0; i < MAX_EVENTS; i++)
    bundle->event_list[i] = &bundle->events[i];
  for (size_t i = 0; i < MAX_FUNCTIONS; i++)
    bundle->function_list[i] = &bundle->functions[i];
  return bundle;
}

void
tacho_bundle_writer_free(TachoBundleWriter *bundle)
{
  free(bundle->encoded.data);
  free(bundle->compact.data);
  free(bundle);
}

#define SET_COLUMN(message, field, values, count) ((message).field = (values), (message).n_##field = (count))

/* Also empties the columns. */
static ProtobufCMessageUnknownField
take_compact(TachoBundleWriter *bundle)
{
  TachoWireWriter *wire = &bundle->compact;
  wire->used = 0;
  const size_t start = tacho_wire_begin_sized(wire);
  for (uint32_t field = 1; field < TACHO_COMPACT_FIELDS; field++) {
    Column *column = &bundle->columns[field];
    for (size_t i = 0; field == TACHO_COMPACT_INTERN_TABLE && i < bundle->n_names; i++)
      tacho_wire_put_bytes(wire, field, bundle->names[i], strlen(bundle->names[i]));
    if (column->size > 0)
      tacho_wire_put_bytes(wire, field, column->bytes, column->size);
    column->size = 0;
  }
  tacho_wire_end_sized(wire, start);
  return (ProtobufCMessageUnknownField){ TACHO_BUNDLE_COMPACT_SCHED, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                                         wire->used, wire->data };
}

/* Only now, since the bytes move as they grow. */
static void
point_at_encoded(TachoBundleWriter *bundle)
{
  uint8_t *next = bundle->encoded.data;
  for (size_t i = 0; i < bundle->n_events; i++) {
    if (bundle->events[i].base.n_unknown_fields == 0)
      continue;
    bundle->unknown_fields[i].data = next;
    next += bundle->unknown_fields[i].len;
  }
}

void
tacho_bundle_writer_flush(TachoBundleWriter *bundle)
{
  bool has_compact = bundle->n_names > 0;
  if (!has_compact && bundle->n_events == 0 && !bundle->follows_loss)
    return;

  ProtobufCMessageUnknownField compact = take_compact(bundle);
  Pftrace__FtraceEventBundle message = PFTRACE__FTRACE_EVENT_BUNDLE__INIT;
  TACHO_SET(message, cpu, bundle->cpu);
  SET_COLUMN(message, event, bundle->event_list, bundle->n_events);
  message.has_lost_events = message.lost_events = bundle->follows_loss;
  SET_COLUMN(message.base, unknown_fields, &compact, has_compact);

  Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
  packet.ftrace_events = &message;
  /* Each bundle names its functions afresh, and so can be the first of a trace. */
  Pftrace__InternedData interned = PFTRACE__INTERNED_DATA__INIT;
  SET_COLUMN(interned, kernel_symbols, bundle->function_list, bundle->n_functions);
  if (bundle->n_functions > 0) {
    packet.interned_data = &interned;
    TACHO_SET(packet, sequence_flags, TACHO_SEQUENCE_STATE_CLEARED);
  }
  point_at_encoded(bundle);
  tacho_output_packet(bundle->output, &packet);

  bundle->follows_loss = false;
  bundle->n_compact = bundle->last_switch = bundle->last_waking = 0;
  bundle->n_names = bundle->n_events = bundle->n_functions = bundle->arena_used = bundle->encoded.used = 0;
  memset(bundle->name_slots, 0, sizeof bundle->name_slots);
}

void
tacho_bundle_writer_select_cpu(TachoBundleWriter *bundle, uint32_t cpu)
{
  if (cpu != bundle->cpu)
    tacho_bundle_writer_flush(bundle);
  bundle->cpu = cpu;
}

void
tacho_bundle_writer_mark_loss(TachoBundleWriter *bundle)
{
  tacho_bundle_writer_flush(bundle);
  bundle->follows_loss = true;
}

static inline uint32_t
intern_name(TachoBundleWriter *bundle, const char comm[TACHO_COMM_SIZE])
{
  static const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t halves[2];
  memcpy(halves, comm, sizeof halves);
  size_t slot = ((halves[0] * golden_ratio ^ halves[1]) * golden_ratio) >> (64 - NAME_SLOT_BITS);

  for (; bundle->name_slots[slot] != 0; slot = (slot + 1) % NAME_SLOTS) {
    uint32_t index = bundle->name_slots[slot] - 1U;
    if (memcmp(bundle->names[index], comm, TACHO_COMM_SIZE) == 0)
      return index;
  }
  memcpy(bundle->names[bundle->n_names], comm, TACHO_COMM_SIZE);
  bundle->name_slots[slot] = (uint16_t)++bundle->n_names;
  return (uint32_t)bundle->n_names - 1;
}

static inline void
append(TachoBundleWriter *bundle, uint32_t field, int64_t value)
{
  Column *column = &bundle->columns[field];
  const size_t size = column->size;
  column->size = size + tacho_wire_encode_varint(column->bytes + size, (uint64_t)value);
}

static inline void
begin_compact_row(TachoBundleWriter *bundle, uint32_t field, uint64_t *last_time, uint64_t time)
{
  if (bundle->n_compact == MAX_COMPACT || bundle->n_names == MAX_NAMES)
    tacho_bundle_writer_flush(bundle);
  bundle->n_compact++;
  /* The kernel's lock-free clock can step back by a few nanoseconds, and a delta cannot. */
  const uint64_t delta = time > *last_time ? time - *last_time : 0;
  *last_time += delta;
  append(bundle, field, (int64_t)delta);
}

void
tacho_bundle_writer_add_compact_switch(TachoBundleWriter *bundle, uint64_t time, int64_t previous_state,
                                       const TachoBundleThread *next)
{
  begin_compact_row(bundle, TACHO_COMPACT_SWITCH_TIMESTAMP, &bundle->last_switch, time);
  append(bundle, TACHO_COMPACT_SWITCH_PREV_STATE, previous_state);
  append(bundle, TACHO_COMPACT_SWITCH_NEXT_PID, next->tid);
  append(bundle, TACHO_COMPACT_SWITCH_NEXT_PRIO, next->priority);
  append(bundle, TACHO_COMPACT_SWITCH_NEXT_COMM, intern_name(bundle, next->comm));
}

void
tacho_bundle_writer_add_compact_waking(TachoBundleWriter *bundle, uint64_t time,
                                       const TachoBundleThread *woken, int32_t target_cpu, uint32_t flags)
{
  begin_compact_row(bundle, TACHO_COMPACT_WAKING_TIMESTAMP, &bundle->last_waking, time);
  append(bundle, TACHO_COMPACT_WAKING_PID, woken->tid);
  append(bundle, TACHO_COMPACT_WAKING_TARGET_CPU, target_cpu);
  append(bundle, TACHO_COMPACT_WAKING_PRIO, woken->priority);
  append(bundle, TACHO_COMPACT_WAKING_COMM, intern_name(bundle, woken->comm));
  append(bundle, TACHO_COMPACT_WAKING_FLAGS, flags);
}

static void *
take_from_arena(TachoBundleWriter *bundle, size_t size)
{
  void *memory = bundle->arena + bundle->arena_used;
  bundle->arena_used += (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  return memory;
}

static Pftrace__FtraceEvent *
add_event(TachoBundleWriter *bundle, uint64_t time, int32_t tid)
{
  Pftrace__FtraceEvent *event = &bundle->events[bundle->n_events++];
  pftrace__ftrace_event__init(event);
  TACHO_SET(*event, timestamp, time);
  TACHO_SET(*event, pid, (uint32_t)tid);
  return event;
}

void *
tacho_bundle_writer_add_named(TachoBundleWriter *bundle, uint64_t time, int32_t tid, const char *name)
{
  const ProtobufCFieldDescriptor *field =
      protobuf_c_message_descriptor_get_field_by_name(&pftrace__ftrace_event__descriptor, name);
  const ProtobufCMessageDescriptor *descriptor = field->descriptor;
  if (bundle->n_events == MAX_EVENTS ||
      bundle->arena_used + descriptor->sizeof_message + TEXT_RESERVE > ARENA_SIZE)
    tacho_bundle_writer_flush(bundle);

  void *message = take_from_arena(bundle, descriptor->sizeof_message);
  protobuf_c_message_init(descriptor, message);
  memcpy((uint8_t *)add_event(bundle, time, tid) + field->offset, &message, sizeof message);
  return message;
}

char *
tacho_bundle_writer_copy_comm(TachoBundleWriter *bundle, const char comm[TACHO_COMM_SIZE])
{
  return memcpy(take_from_arena(bundle, TACHO_COMM_SIZE), comm, TACHO_COMM_SIZE);
}

TachoWireWriter *
tacho_bundle_writer_begin_encoded(TachoBundleWriter *bundle)
{
  if (bundle->n_events == MAX_EVENTS || bundle->encoded.used > MAX_ENCODED_BYTES ||
      bundle->n_functions + FUNCTIONS_IN_EVENT > MAX_FUNCTIONS)
    tacho_bundle_writer_flush(bundle);
  bundle->encoded_start = tacho_wire_begin_sized(&bundle->encoded);
  return &bundle->encoded;
}

Pftrace__FtraceEvent *
tacho_bundle_writer_end_encoded(TachoBundleWriter *bundle, uint64_t time, int32_t tid, uint32_t field)
{
  tacho_wire_end_sized(&bundle->encoded, bundle->encoded_start);
  ProtobufCMessageUnknownField *unknown = &bundle->unknown_fields[bundle->n_events];
  *unknown = (ProtobufCMessageUnknownField){ .tag = field,
                                             .wire_type = PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                                             .len = bundle->encoded.used - bundle->encoded_start };
  Pftrace__FtraceEvent *event = add_event(bundle, time, tid);
  event->base.n_unknown_fields = 1;
  event->base.unknown_fields = unknown;
  return event;
}

uint64_t
tacho_bundle_writer_intern_function(TachoBundleWriter *bundle, const char *name)
{
  for (size_t i = 0; i < bundle->n_functions; i++)
    if (bundle->functions[i].str.data == (const uint8_t *)name)
      return bundle->functions[i].iid;
  Pftrace__InternedString *function = &bundle->functions[bundle->n_functions++];
  pftrace__interned_string__init(function);
  TACHO_SET(*function, iid, bundle->n_functions);
  TACHO_SET(*function, str, ((ProtobufCBinaryData){ strlen(name), (uint8_t *)name }));
  return function->iid;
}

Pftrace__SchedSwitch *
tacho_bundle_writer_add_switch(TachoBundleWriter *bundle, uint64_t time, const TachoBundleThread *previous,
                               int64_t previous_state, const TachoBundleThread *next)
{
  static const TachoBundleThread idle = { .comm = "swapper" };
  previous = previous != NULL ? previous : &idle;
  next = next != NULL ? next : &idle;

  Pftrace__SchedSwitch *message = tacho_bundle_writer_add_named(bundle, time, previous->tid, "sched_switch");
  TACHO_SET(*message, prev_pid, previous->tid);
  TACHO_SET(*message, prev_state, previous_state);
  TACHO_SET(*message, next_pid, next->tid);
  if (previous->comm[0] != '\0')
    message->prev_comm = tacho_bundle_writer_copy_comm(bundle, previous->comm);
  if (next->comm[0] != '\0')
    message->next_comm = tacho_bundle_writer_copy_comm(bundle, next->comm);
  return message;
}
