#include "support/dat-index.h"

size_t
find_dat_index(GBytes *file)
{
  /* The end of the buffer's name, and its clock. The option's id, size and offset come before them. */
  static const char inside[] = "\0local";
  const uint8_t *bytes = g_bytes_get_data(file, NULL);
  size_t at = g_bytes_get_size(file) - sizeof inside;
  for (; memcmp(bytes + at, inside, sizeof inside) != 0; at--)
    g_assert_cmpuint(at, >, 0);
  return at - (2 + 4 + 8);
}

static void
assert_salvaged(const TachoTrace *whole, const uint8_t *bytes, size_t size, bool events_name_cpus)
{
  const TachoTrace *trace = keep_import(scratch_write("no-index", bytes, size));
  assert_same_events(trace, whole, 0);
  g_assert_nonnull(find_problem(trace, "cut_off"));
  g_assert_cmpint(find_problem(trace, "cpus_inferred") == NULL, ==, events_name_cpus);
}

void
assert_opens_without_index(const char *path, bool events_name_cpus)
{
  const TachoTrace *whole = keep_import(path);
  g_assert_null(find_problem(whole, "cpus_inferred"));
  g_autoptr(GBytes) file = read_file(path);
  const size_t size = g_bytes_get_size(file), index = find_dat_index(file);
  g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(file, NULL), size);
  assert_salvaged(whole, bytes, index, events_name_cpus);
  for (int fill = 0; fill <= 0xff; fill += 0xff) {
    memset(bytes + index, fill, size - index);
    assert_salvaged(whole, bytes, size, events_name_cpus);
  }
}
