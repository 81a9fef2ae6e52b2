#include "trace/events/packed-events.h"
#include "proto/wire-writer.h"

/* A record is its layout's id and its message's size, as varints, and then the message. */
enum {
  LONGEST_HEADER = 8,
  FIRST_CAPACITY = 1024,
};

void
tacho_event_layout_free(TachoEventLayout *layout)
{
  for (size_t number = 0; number < G_N_ELEMENTS(layout->fields); number++)
    g_free(layout->fields[number].name);
  g_free(layout->name);
  g_free(layout);
}

void
tacho_packed_events_init(TachoPackedEvents *events)
{
  static const TachoColumn columns[] = { TACHO_COLUMN(TachoPackedEvents, layout),
                                         TACHO_COLUMN(TachoPackedEvents, thread),
                                         TACHO_COLUMN(TachoPackedEvents, offset),
                                         { 0 } };
  *events = (TachoPackedEvents){ .rows.columns = columns };
}

void
tacho_packed_events_clear(TachoPackedEvents *events)
{
  tacho_rows_clear(&events->rows);
  g_free(events->bytes);
}

static void
put_varint(TachoPackedEvents *events, size_t number)
{
  events->size += tacho_wire_encode_varint(events->bytes + events->size, number);
}

static bool
reserve_bytes(TachoPackedEvents *events, size_t extra)
{
  if (G_LIKELY(extra <= events->capacity - events->size))
    return true;
  const size_t capacity = MIN(2 * (events->size + extra) + FIRST_CAPACITY, UINT32_MAX - 1);
  uint8_t *larger = events->size + extra <= capacity ? g_try_realloc(events->bytes, capacity) : NULL;
  if (larger == NULL)
    return false;
  events->bytes = larger;
  events->capacity = capacity;
  return true;
}

bool
tacho_packed_events_append(TachoPackedEvents *events, int64_t ts, const TachoEventLayout *layout,
                           uint32_t thread, TachoByteSpan message)
{
  const size_t size = tacho_span_size(message);
  if (!tacho_rows_reserve(&events->rows, 1) || !reserve_bytes(events, LONGEST_HEADER + size))
    return false;
  const uint32_t row = events->rows.count++;
  events->rows.ts[row] = ts;
  events->layout[row] = layout->id;
  events->thread[row] = thread;
  events->offset[row] = (uint32_t)events->size;
  put_varint(events, layout->id);
  put_varint(events, size);
  if (size > 0)
    memcpy(events->bytes + events->size, message.at, size);
  events->size += size;
  return true;
}

void
tacho_packed_events_read(const TachoPackedEvents *events, const GPtrArray *layouts, uint32_t offset,
                         GArray *fields)
{
  uint64_t id = 0;
  tacho_wire_varint(&(TachoByteSpan){ events->bytes + offset, events->bytes + events->size }, &id);
  TachoByteSpan record = tacho_packed_events_get_message(events, offset);
  const TachoEventLayout *layout = g_ptr_array_index(layouts, id);
  for (TachoWireField wire; tacho_wire_next(&record, &wire);) {
    if (wire.number <= TACHO_MAX_EVENT_FIELDS && layout->fields[wire.number].name != NULL) {
      TachoField field;
      tacho_packed_field_decode(&layout->fields[wire.number], &wire, &field);
      g_array_append_val(fields, field);
    }
  }
}
