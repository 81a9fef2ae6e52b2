#include "recorder/sched/event-encoder.h"

#include "proto/ftrace-fields.h"
#include "proto/generic-fields.h"

typedef struct {
  const TachoTracepoint *tracepoint;
  const TachoAddresses *addresses;
  TachoBundleWriter *bundle;
  TachoWireWriter *wire;
} Encoder;

static size_t
begin_generic_field(const Encoder *encoder, const TachoNamedField *named)
{
  const size_t start = tacho_wire_begin_message(encoder->wire, TACHO_GENERIC_FIELD);
  tacho_wire_put_bytes(encoder->wire, TACHO_GENERIC_FIELD_NAME, named->name, strlen(named->name));
  return start;
}

static void
put_text(const Encoder *encoder, const TachoNamedField *named, const char *text, size_t length)
{
  if (encoder->tracepoint->number != 0) {
    tacho_wire_put_bytes(encoder->wire, named->number, text, length);
    return;
  }
  const size_t start = begin_generic_field(encoder, named);
  tacho_wire_put_bytes(encoder->wire, TACHO_GENERIC_FIELD_TEXT, text, length);
  tacho_wire_end_sized(encoder->wire, start);
}

static void
put_number(const Encoder *encoder, const TachoNamedField *named, uint64_t value)
{
  if (encoder->tracepoint->number != 0) {
    tacho_wire_put_number(encoder->wire, named->number, value);
    return;
  }
  const size_t start = begin_generic_field(encoder, named);
  tacho_wire_put_number(encoder->wire,
                        named->field.kind == TACHO_FIELD_SIGNED ? TACHO_GENERIC_FIELD_SIGNED
                                                                : TACHO_GENERIC_FIELD_UNSIGNED,
                        value);
  tacho_wire_end_sized(encoder->wire, start);
}

static void
put_value(const Encoder *encoder, const TachoNamedField *named, TachoTracepointField field,
          TachoPayload payload)
{
  const uint64_t value = (uint64_t)tacho_field_number(field, payload);
  const bool is_generic = encoder->tracepoint->number == 0;
  if (field.kind != TACHO_FIELD_WORD && field.kind != TACHO_FIELD_POINTER) {
    put_number(encoder, named, value);
    return;
  }
  const char *function = encoder->tracepoint->prints_functions && (is_generic || named->is_interned_function)
                             ? tacho_addresses_find_function(encoder->addresses, value)
                             : NULL;
  if (function == NULL)
    put_number(
        encoder, named,
        tacho_addresses_screen(encoder->addresses, value, field.size, field.kind == TACHO_FIELD_POINTER));
  else if (is_generic)
    put_text(encoder, named, function, strlen(function));
  else
    put_number(encoder, named, tacho_bundle_writer_intern_function(encoder->bundle, function));
}

static void
put_field(const Encoder *encoder, const TachoNamedField *named, TachoPayload payload)
{
  const TachoTracepointField field = named->field;
  if (field.kind == TACHO_FIELD_TEXT) {
    const TachoPayload text = tacho_field_bytes(field, payload);
    put_text(encoder, named, (const char *)text.data, strnlen((const char *)text.data, text.size));
  } else if (field.kind == TACHO_FIELD_KERNEL_TEXT) {
    const char *text =
        tacho_addresses_find_text(encoder->addresses, (uint64_t)tacho_field_number(field, payload));
    if (text != NULL)
      put_text(encoder, named, text, strlen(text));
  } else if (field.item_size != 0) {
    /* The items are fields of one name. */
    const TachoPayload items = tacho_field_bytes(field, payload);
    for (TachoTracepointField item = { .kind = field.kind, .size = field.item_size };
         item.offset + item.size <= items.size; item.offset += item.size)
      put_value(encoder, named, item, items);
  } else {
    put_value(encoder, named, field, payload);
  }
}

Pftrace__FtraceEvent *
tacho_encode_event(const TachoTracepoint *tracepoint, TachoPayload payload, uint64_t time,
                   const TachoAddresses *addresses, TachoBundleWriter *bundle)
{
  TachoPayloadHeader header;
  memcpy(&header, payload.data, sizeof header);
  const bool is_generic = tracepoint->number == 0;
  const Encoder encoder = { tracepoint, addresses, bundle, tacho_bundle_writer_begin_encoded(bundle) };
  if (is_generic)
    tacho_wire_put_bytes(encoder.wire, TACHO_GENERIC_NAME, tracepoint->name, strlen(tracepoint->name));
  for (size_t i = 0; i < tracepoint->n_fields; i++)
    if (is_generic || tracepoint->fields[i].number != 0)
      put_field(&encoder, &tracepoint->fields[i], payload);
  return tacho_bundle_writer_end_encoded(bundle, time, header.tid,
                                         is_generic ? TACHO_EVENT_GENERIC : tracepoint->number);
}
