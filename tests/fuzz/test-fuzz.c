/* Drives the harnesses without libFuzzer: the kept inputs, and seeded changes of them. */
#include "fuzz/harness.h"
#include "fuzz/limit-tests.h"
#include "support/scratch.h"

enum {
  MOST_EDITS = 4,
  LONGEST_PIECE = 48,
};

/* From a block of exactly that size, as libFuzzer does. */
static void
run(const Harness *harness, const uint8_t *data, size_t size)
{
  g_autofree uint8_t *copy = g_memdup2(size > 0 ? data : (const uint8_t *)"", MAX(size, 1));
  harness->run(copy, size);
}

static void
test_kept_inputs(gconstpointer data)
{
  const Harness *harness = data;
  g_autoptr(GPtrArray) inputs = harness_list_inputs(harness);
  run(harness, NULL, 0);
  for (guint i = 0; i < inputs->len; i++)
    run(harness, g_bytes_get_data(inputs->pdata[i], NULL), g_bytes_get_size(inputs->pdata[i]));
}

static size_t
below(size_t end)
{
  return end > 0 ? (size_t)g_test_rand_int_range(0, (gint32)end) : 0;
}

static void
edit(GString *bytes, GBytes *donor)
{
  static const char edges[] = "\x00\x01\x7f\x80\xff-09\"\\\n";
  gsize donor_size;
  const char *donated = g_bytes_get_data(donor, &donor_size);
  const size_t at = below(bytes->len), from = below(donor_size), length = 1 + below(LONGEST_PIECE);
  switch (bytes->len > 0 ? below(8) : 0) {
  case 0:
  case 1:
    g_string_insert_len(bytes, (gssize)at, donated + from, (gssize)MIN(length, donor_size - from));
    break;
  case 2:
    g_string_erase(bytes, (gssize)at, (gssize)MIN(length, bytes->len - at));
    break;
  case 3:
    g_string_truncate(bytes, at);
    break;
  case 4:
    bytes->str[at] = edges[below(sizeof edges - 1)];
    break;
  default:
    bytes->str[at] = (char)(bytes->str[at] ^ 1 << below(8));
  }
}

static void
test_mutations(gconstpointer data)
{
  const Harness *harness = data;
  g_autoptr(GPtrArray) inputs = harness_list_inputs(harness);
  for (guint round = 0; round < harness->mutations; round++) {
    GBytes *input = inputs->pdata[round % inputs->len];
    g_autoptr(GString) bytes =
        g_string_new_len(g_bytes_get_data(input, NULL), (gssize)g_bytes_get_size(input));
    for (size_t edits = 1 + below(MOST_EDITS); edits > 0; edits--)
      edit(bytes, inputs->pdata[below(inputs->len)]);
    run(harness, (const uint8_t *)bytes->str, bytes->len);
  }
}

int
main(int argc, char **argv)
{
  /* Separate folders for each test leak, and the short stacks of meson.build could not suppress that. */
  test_init_for_gtk(&argc, &argv);
  g_autofree char *scratch = g_test_build_filename(G_TEST_BUILT, "fuzz-scratch", NULL);
  g_setenv("XDG_CACHE_HOME", scratch, TRUE);
  harnesses_init();
  for (const Harness *harness = harnesses; harness->name != NULL; harness++) {
    g_autofree char *kept = g_strdup_printf("/fuzz/%s/kept-inputs", harness->name);
    g_autofree char *changed = g_strdup_printf("/fuzz/%s/mutations", harness->name);
    g_test_add_data_func(kept, harness, test_kept_inputs);
    g_test_add_data_func(changed, harness, test_mutations);
  }
  add_limit_tests();
  return g_test_run();
}
