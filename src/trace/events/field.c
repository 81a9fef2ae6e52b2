#include "trace/events/field.h"

#include <math.h>

const TachoField *
tacho_fields_find(const GArray *fields, const char *name)
{
  for (guint i = 0; i < fields->len; i++)
    if (strcmp(g_array_index(fields, TachoField, i).name, name) == 0)
      return &g_array_index(fields, TachoField, i);
  return NULL;
}

double
tacho_field_get_number(const TachoField *field)
{
  if (field->type == TACHO_VALUE_REAL)
    return field->real;
  if (field->type == TACHO_VALUE_INTEGER)
    return (double)field->integer;
  if (field->type != TACHO_VALUE_TEXT)
    return field->type != TACHO_VALUE_NULL ? (double)(uint64_t)field->integer : NAN;

  char digits[G_ASCII_DTOSTR_BUF_SIZE] = "", *end;
  if (tacho_span_is_empty(field->text) || tacho_span_size(field->text) >= sizeof digits)
    return NAN;
  memcpy(digits, field->text.at, tacho_span_size(field->text));
  const double number = g_ascii_strtod(digits, &end);
  return end > digits && *end == '\0' && isfinite(number) ? number : NAN;
}

static inline TachoByteSpan
write_number(TachoTextRoom *room, const char *prefix, uint64_t number, unsigned base)
{
  char *end = room->digits + sizeof room->digits, *at = end;
  do
    *--at = "0123456789abcdef"[number % base];
  while ((number /= base) > 0);
  for (size_t i = strlen(prefix); i > 0;)
    *--at = prefix[--i];
  return (TachoByteSpan){ (const uint8_t *)at, (const uint8_t *)end };
}

static TachoByteSpan
make_valid(TachoByteSpan text, TachoTextRoom *room)
{
  const uint8_t *at = text.at;
  while (at < text.end && (int8_t)*at > 0)
    at++;
  if (at == text.end)
    return text;
  room->repaired = g_utf8_make_valid((const char *)text.at, (gssize)tacho_span_size(text));
  return tacho_span_of_string(room->repaired);
}

TachoByteSpan
tacho_field_get_text(const TachoField *field, TachoTextRoom *room)
{
  const uint64_t bits = (uint64_t)field->integer;
  /* Nothing that the kernel counts gets so high, but its addresses do. */
  const bool is_address = field->type == TACHO_VALUE_UNSIGNED && field->integer < 0;
  switch (is_address ? TACHO_VALUE_POINTER : field->type) {
  case TACHO_VALUE_INTEGER:
  case TACHO_VALUE_UNSIGNED:
    return field->integer < 0 ? write_number(room, "-", -bits, 10) : write_number(room, "", bits, 10);
  case TACHO_VALUE_POINTER:
    return write_number(room, "0x", bits, 16);
  case TACHO_VALUE_BOOLEAN:
    return tacho_span_of_string(bits != 0 ? "true" : "false");
  case TACHO_VALUE_REAL:
    return tacho_span_of_string(g_ascii_formatd(room->digits, sizeof room->digits, "%.15g", field->real));
  case TACHO_VALUE_TEXT:
    return make_valid(field->text, room);
  default:
    return tacho_span_of_string("null");
  }
}

void
tacho_field_append_value(const TachoField *field, GString *text)
{
  g_auto(TachoTextRoom) room = { .repaired = NULL };
  const TachoByteSpan value = tacho_field_get_text(field, &room);
  if (!tacho_span_is_empty(value))
    g_string_append_len(text, (const char *)value.at, (gssize)tacho_span_size(value));
}

void
tacho_fields_append(const GArray *fields, GString *text)
{
  for (guint i = 0; i < fields->len; i++) {
    const TachoField *field = &g_array_index(fields, TachoField, i);
    if (i > 0)
      g_string_append_c(text, ' ');
    g_string_append_c(g_string_append(text, field->name), '=');
    tacho_field_append_value(field, text);
  }
}
