/* A zero-copy reader of the protobuf wire format, for the messages that a trace has millions of. */
#pragma once

#include "base/span.h"

typedef enum {
  TACHO_WIRE_VARINT = 0,
  TACHO_WIRE_FIXED64 = 1,
  TACHO_WIRE_BYTES = 2,
  TACHO_WIRE_FIXED32 = 5,
} TachoWireType;

typedef struct {
  uint32_t number;
  TachoWireType type;
  uint64_t value;     /* of a varint */
  TachoByteSpan body; /* of the other types; empty for a varint */
} TachoWireField;

/* The varint that starts at `at`, where eight bytes can be read, without a branch on its length. Returns that
 * length, or 0 if it is longer. */
G_ALWAYS_INLINE static inline size_t
tacho_varint_from_word(const uint8_t *at, uint64_t *value)
{
  uint64_t word;
  memcpy(&word, at, sizeof word);
  word = GUINT64_FROM_LE(word);
  const uint64_t ends = ~word & UINT64_C(0x8080808080808080);
  if (G_UNLIKELY(ends == 0))
    return 0;
  word &= (ends ^ (ends - 1)) & UINT64_C(0x7f7f7f7f7f7f7f7f);
  word -= (word >> 1) & UINT64_C(0x3f803f803f803f80);
  word -= 3 * ((word >> 2) & UINT64_C(0x0fffc0000fffc000));
  *value = (uint32_t)word | (word >> 32) << 28;
  return (size_t)__builtin_ctzll(ends) / 8 + 1;
}

G_ALWAYS_INLINE static inline bool
tacho_wire_varint(TachoByteSpan *wire, uint64_t *value)
{
  const uint8_t *at = wire->at;
  if (G_LIKELY(at < wire->end && *at < 0x80)) {
    *value = *at;
    wire->at = at + 1;
    return true;
  }
  const size_t length = tacho_span_size(*wire) >= sizeof *value ? tacho_varint_from_word(at, value) : 0;
  if (G_LIKELY(length > 0)) {
    wire->at = at + length;
    return true;
  }

  uint64_t result = 0;
  for (unsigned shift = 0; shift < 64 && at < wire->end; shift += 7) {
    const uint8_t byte = *at++;
    result |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) {
      *value = result;
      wire->at = at;
      return true;
    }
  }
  return false;
}

/* The same where the lengths vary at random, but are mostly at most four bytes. Bytes up to `readable_end`
 * may be looked at. */
G_ALWAYS_INLINE static inline bool
tacho_wire_uneven_varint(TachoByteSpan *wire, const uint8_t *readable_end, uint64_t *value)
{
  uint32_t word;
  if (G_UNLIKELY(tacho_span_is_empty(*wire) || readable_end - wire->at < (ptrdiff_t)sizeof word))
    return tacho_wire_varint(wire, value);
  memcpy(&word, wire->at, sizeof word);
  word = GUINT32_FROM_LE(word);
  const uint32_t ends = ~word & 0x80808080;
  const uint8_t *next = ends != 0 ? wire->at + __builtin_ctz(ends) / 8 + 1 : NULL;
  if (G_UNLIKELY(next == NULL || next > wire->end))
    return tacho_wire_varint(wire, value);
  word &= (ends ^ (ends - 1)) & 0x7f7f7f7f;
  word -= (word >> 1) & 0x3f803f80;
  *value = (word & 0xffff) | (word >> 16) << 14;
  wire->at = next;
  return true;
}

/* False at the end and at a malformed field, which stays unread: tacho_span_is_empty() tells them apart. */
G_ALWAYS_INLINE static inline bool
tacho_wire_next(TachoByteSpan *wire, TachoWireField *field)
{
  TachoByteSpan rest = *wire;
  uint64_t tag = 0;
  if (!tacho_wire_varint(&rest, &tag) || tag < 8 || tag > UINT32_MAX)
    return false;

  uint64_t size = 0;
  field->number = (uint32_t)(tag >> 3);
  field->type = (TachoWireType)(tag & 7);
  field->value = 0;
  if (field->type == TACHO_WIRE_VARINT) {
    if (!tacho_wire_varint(&rest, &field->value))
      return false;
  } else if (field->type == TACHO_WIRE_BYTES) {
    if (!tacho_wire_varint(&rest, &size))
      return false;
  } else if (field->type == TACHO_WIRE_FIXED64 || field->type == TACHO_WIRE_FIXED32) {
    size = field->type == TACHO_WIRE_FIXED64 ? 8 : 4;
  } else {
    return false;
  }
  if (size > tacho_span_size(rest))
    return false;

  field->body = (TachoByteSpan){ rest.at, rest.at + size };
  wire->at = field->body.end;
  return true;
}

/* For a field that is expected next, whose number is below 2048. It moves `wire` past the tag. */
G_ALWAYS_INLINE static inline bool
tacho_wire_take_tag(TachoByteSpan *wire, uint32_t number, TachoWireType type)
{
  const uint32_t tag = number << 3 | type;
  const size_t size = tag < 0x80 ? 1 : 2;
  if (tacho_span_size(*wire) < size || wire->at[0] != (uint8_t)(size == 1 ? tag : tag | 0x80) ||
      (size == 2 && wire->at[1] != tag >> 7))
    return false;
  wire->at += size;
  return true;
}

/* These two take the next field if it is that one and sound, and else change nothing. */
G_ALWAYS_INLINE static inline bool
tacho_wire_take_number(TachoByteSpan *wire, uint32_t number, uint64_t *value)
{
  TachoByteSpan rest = *wire;
  if (!tacho_wire_take_tag(&rest, number, TACHO_WIRE_VARINT) || !tacho_wire_varint(&rest, value))
    return false;
  *wire = rest;
  return true;
}

G_ALWAYS_INLINE static inline bool
tacho_wire_take_bytes(TachoByteSpan *wire, uint32_t number, TachoByteSpan *body)
{
  TachoByteSpan rest = *wire;
  uint64_t size;
  if (!tacho_wire_take_tag(&rest, number, TACHO_WIRE_BYTES))
    return false;
  /* Perfetto leaves four bytes for the size of a message, however short it turns out. */
  if (tacho_span_size(rest) >= 4 && rest.at[0] >= 0x80 && memcmp(rest.at + 1, "\x80\x80", 3) == 0) {
    size = rest.at[0] & 0x7fU;
    rest.at += 4;
  } else if (!tacho_wire_varint(&rest, &size)) {
    return false;
  }
  if (size > tacho_span_size(rest))
    return false;
  *body = (TachoByteSpan){ rest.at, rest.at + size };
  wire->at = body->end;
  return true;
}

/* The last field with that number, as protobuf has it. */
static inline bool
tacho_wire_find(TachoByteSpan wire, uint32_t number, TachoWireField *found)
{
  bool any = false;
  for (TachoWireField field; tacho_wire_next(&wire, &field);) {
    if (field.number == number) {
      *found = field;
      any = true;
    }
  }
  return any;
}

/* 0 when the field is absent. */
static inline uint64_t
tacho_wire_number(TachoByteSpan wire, uint32_t number)
{
  TachoWireField field;
  return tacho_wire_find(wire, number, &field) ? field.value : 0;
}

/* Of a field of fixed size; 0 for one of another type. */
static inline uint64_t
tacho_field_fixed(const TachoWireField *field)
{
  uint64_t bits = 0;
  if (field->type == TACHO_WIRE_FIXED64 || field->type == TACHO_WIRE_FIXED32)
    memcpy(&bits, field->body.at, tacho_span_size(field->body));
  return GUINT64_FROM_LE(bits);
}

/* Goes through a repeated field of varints or of 64-bit numbers, packed or not. */
typedef struct {
  TachoByteSpan message;
  uint32_t number;
  TachoWireType type;
  TachoByteSpan packed;
} TachoWireList;

static inline bool
tacho_wire_list_next(TachoWireList *list, uint64_t *value)
{
  for (TachoWireField field;;) {
    if (list->type == TACHO_WIRE_VARINT && tacho_wire_varint(&list->packed, value))
      return true;
    if (list->type == TACHO_WIRE_FIXED64 && tacho_span_size(list->packed) >= sizeof *value) {
      memcpy(value, list->packed.at, sizeof *value);
      *value = GUINT64_FROM_LE(*value);
      list->packed.at += sizeof *value;
      return true;
    }
    do
      if (!tacho_wire_next(&list->message, &field))
        return false;
    while (field.number != list->number);
    list->packed = field.body;
    *value = field.value;
    if (field.type == TACHO_WIRE_VARINT)
      return true;
  }
}

/* Of a float or a double; 0 for a field of another type. */
static inline double
tacho_field_real(const TachoWireField *field)
{
  union {
    uint32_t bits;
    float value;
  } narrow = { 0 };
  union {
    uint64_t bits;
    double value;
  } wide = { 0 };
  if (field->type == TACHO_WIRE_FIXED32)
    memcpy(&narrow.bits, field->body.at, sizeof narrow.bits);
  if (field->type == TACHO_WIRE_FIXED64)
    memcpy(&wide.bits, field->body.at, sizeof wide.bits);
  narrow.bits = GUINT32_FROM_LE(narrow.bits);
  wide.bits = GUINT64_FROM_LE(wide.bits);
  return field->type == TACHO_WIRE_FIXED32 ? narrow.value : wide.value;
}
