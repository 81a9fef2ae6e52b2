#include "fuzz/wire-mutator.h"

#include <glib.h>
#include <stdbool.h>

enum {
  MOST_GROWTH = 64,
  MOST_REPEATS = 70,
};

typedef struct {
  size_t start, value, end;
  bool has_length;
} Field;

static bool
take_varint(const GString *message, size_t *at, uint64_t *value)
{
  *value = 0;
  for (int shift = 0; *at < message->len && shift < 64; shift += 7) {
    const uint8_t byte = (uint8_t)message->str[(*at)++];
    *value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return true;
  }
  return false;
}

static void
put_varint(GString *bytes, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c(bytes, (char)(value | 0x80));
  g_string_append_c(bytes, (char)value);
}

/* Any of the fields before the first that cannot be read. */
static bool
pick_field(const GString *message, GRand *random, Field *picked)
{
  gint32 count = 0;
  uint64_t tag, number = 0;
  for (size_t at = 0, start = 0; take_varint(message, &at, &tag); start = at) {
    const uint64_t type = tag & 7;
    const size_t value = at;
    if (type != 1 && type != 5 && ((type != 0 && type != 2) || !take_varint(message, &at, &number)))
      break;
    const uint64_t rest = type == 0 ? 0 : type == 1 ? 8 : type == 5 ? 4 : number;
    if (rest > message->len - at)
      break;
    at += rest;
    if (g_rand_int_range(random, 0, ++count) == 0)
      *picked = (Field){ start, value, at, type == 2 };
  }
  return count > 0;
}

/* Near a power of two, or just below 0: where limits lie. */
static uint64_t
pick_number(GRand *random)
{
  return (UINT64_C(1) << g_rand_int_range(random, 0, 64)) + (uint64_t)g_rand_int_range(random, -2, 2);
}

static void
mutate_bytes(GString *bytes)
{
  const size_t size = bytes->len;
  g_string_set_size(bytes, size + MOST_GROWTH);
  g_string_truncate(bytes, LLVMFuzzerMutate((uint8_t *)bytes->str, size, bytes->len));
}

static void
mutate_message(GString *message, GRand *random)
{
  Field field = { 0 };
  const gint32 choice = g_rand_int_range(random, 0, 32);
  if (choice < 3 || !pick_field(message, random, &field)) {
    mutate_bytes(message);
    return;
  }

  g_autoptr(GString) other = g_string_new(NULL);
  const char *start = message->str + field.start;
  if (choice < 5) {
    /* Leaves it out, or repeats it. */
    for (gint32 n = choice == 3 ? 0 : g_rand_int_range(random, 0, 8) > 0 ? 2 : MOST_REPEATS; n > 0; n--)
      g_string_append_len(other, start, (gssize)(field.end - field.start));
  } else if (field.has_length) {
    size_t at = field.value;
    uint64_t length;
    take_varint(message, &at, &length);
    g_autoptr(GString) inner = g_string_new_len(message->str + at, (gssize)length);
    mutate_message(inner, random);
    g_string_append_len(other, start, (gssize)(field.value - field.start));
    put_varint(other, inner->len);
    g_string_append_len(other, inner->str, (gssize)inner->len);
  } else if ((*start & 7) == 0 && choice % 2 == 0) {
    g_string_append_len(other, start, (gssize)(field.value - field.start));
    put_varint(other, pick_number(random));
  } else {
    g_string_append_len(other, start, (gssize)(field.end - field.start));
    mutate_bytes(other);
  }
  g_string_erase(message, (gssize)field.start, (gssize)(field.end - field.start));
  g_string_insert_len(message, (gssize)field.start, other->str, (gssize)other->len);
}

size_t
mutate_wire(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GString) message = g_string_new_len((const char *)data, (gssize)size);
  mutate_message(message, random);
  if (message->len > max_size)
    return LLVMFuzzerMutate(data, size, max_size);
  memcpy(data, message->str, message->len);
  return message->len;
}
