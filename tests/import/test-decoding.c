/* The fast ways to decode against the plain ones, on seeded random data. */
#include "random-events.h"

#include "import/perfetto/bundle-headers.h"
#include "proto/wire.h"
#include "support/fields.h"
#include "support/trace-writer.h"

enum {
  VARINTS = 200000,
  LONGEST_VARINT = 10,
  MOST_BYTES = 20,
  TRACES = 5,
  BUNDLES = 60,
};

/* Returns the length, or 0 if no varint ends in time. */
static size_t
decode_plainly(const uint8_t *bytes, size_t size, uint64_t *value)
{
  *value = 0;
  for (size_t i = 0; i < MIN(size, LONGEST_VARINT); i++) {
    *value |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
    if (bytes[i] < 0x80)
      return i + 1;
  }
  return 0;
}

/* Starts with a varint of any length, which may be padded, too long or cut off. Exactly that much is
 * allocated, so that ASan sees a read past the end. */
static uint8_t *
random_bytes(size_t size)
{
  static const uint8_t edges[] = { 0, 1, 0x7f };
  const size_t last = g_test_rand_int_range(0, LONGEST_VARINT + 2);
  uint8_t *bytes = g_malloc0(size);
  for (size_t i = 0; i < size; i++) {
    const uint8_t low = g_test_rand_bit() ? edges[g_test_rand_int_range(0, 3)] : g_test_rand_int() & 0x7f;
    bytes[i] = low | (i < last || (i > last && g_test_rand_bit()) ? 0x80 : 0);
  }
  return bytes;
}

static void
test_varints(gconstpointer is_uneven)
{
  for (int i = 0; i < VARINTS; i++) {
    const size_t readable = g_test_rand_int_range(1, MOST_BYTES);
    const size_t wanted = g_test_rand_int_range(0, MOST_BYTES), size = MIN(wanted, readable);
    g_autofree uint8_t *bytes = random_bytes(readable);
    uint64_t expected, value = 0;
    const size_t length = decode_plainly(bytes, size, &expected);

    TachoByteSpan wire = { bytes, bytes + size };
    const bool is_read = is_uneven != NULL ? tacho_wire_uneven_varint(&wire, bytes + readable, &value)
                                           : tacho_wire_varint(&wire, &value);
    g_assert_cmpint(is_read, ==, length > 0);
    g_assert_cmpint(wire.at - bytes, ==, length);
    if (is_read)
      g_assert_cmpuint(value, ==, expected);
  }
}

static char *
digest_events(uint32_t seed, Layout layout)
{
  g_autoptr(GByteArray) bytes = random_events(seed, BUNDLES, layout);
  return digest_file(trace_save(bytes));
}

static void
test_layouts(void)
{
  for (int i = 0; i < TRACES; i++) {
    const uint32_t seed = g_test_rand_int();
    g_autofree char *expected = digest_events(seed, LAYOUT_PLAIN);
    g_assert_null(strstr(expected, "malformed"));
    /* Only the samples are empty. */
    g_assert_true(strstr(expected, " 0 ") == strstr(expected, "samples") + strlen("samples"));
    for (Layout layout = 1; layout <= (LAYOUT_PADDED | LAYOUT_SHUFFLED | LAYOUT_EXTRA); layout++) {
      g_autofree char *digest = digest_events(seed, layout);
      g_assert_cmpstr(digest, ==, expected);
    }
  }
}

/* Wherever the pieces are cut, also within a packet's length. */
static void
test_headers_are_read_ahead(void)
{
  enum {
    BUNDLES = 5,
    FOLLOWS_LOSS = 3,
  };
  g_autoptr(GByteArray) bytes = trace_begin(NULL);
  g_autofree char *filler = g_strnfill(150, 'x');
  size_t starts[BUNDLES];
  for (int i = 0; i < BUNDLES; i++) {
    starts[i] = bytes->len;
    put_fields(bytes, i, "1{2{3{2:'%s'}} 1:%d 3:%d}", filler, i, i == FOLLOWS_LOSS);
  }
  for (size_t cut = 0; cut < bytes->len; cut++) {
    TachoBundleHeaders before, headers;
    tacho_bundle_headers_init(&before);
    tacho_bundle_headers_init(&headers);
    const uint8_t *middle = bytes->data + cut;
    tacho_bundle_headers_read(&headers, (TachoByteSpan){ middle, bytes->data + bytes->len },
                              (TachoByteSpan){ bytes->data, middle }, &before);
    uint32_t first = 0;
    while (first < BUNDLES && starts[first] < cut)
      first++;
    /* A packet's tag and length take three bytes. */
    const bool is_length_cut = first > 0 && cut - starts[first - 1] < 3;
    g_assert_cmpuint(headers.bundles->len, ==, is_length_cut ? 0 : BUNDLES - first);
    for (guint i = 0; i < headers.bundles->len; i++) {
      TachoBundle bundle;
      g_assert_true(
          tacho_bundle_headers_take(&headers, g_array_index(headers.bundles, TachoBundle, i).body, &bundle));
      g_assert_cmpuint(bundle.cpu, ==, first + i);
      g_assert_cmpint(bundle.follows_loss, ==, first + i == FOLLOWS_LOSS);
    }
    tacho_bundle_headers_clear(&before);
    tacho_bundle_headers_clear(&headers);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_data_func("/decoding/varint", NULL, test_varints);
  g_test_add_data_func("/decoding/uneven-varint", GINT_TO_POINTER(TRUE), test_varints);
  g_test_add_func("/decoding/order-of-fields-and-extra-fields", test_layouts);
  g_test_add_func("/decoding/headers-are-read-ahead", test_headers_are_read_ahead);
  return g_test_run();
}
