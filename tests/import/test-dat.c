/* trace-cmd's files, against the kernel's text and trace-cmd itself. */
#include "support/dat-index.h"

#define DAT g_test_get_filename(G_TEST_DIST, "fixtures", "guest-workload.dat", NULL)
#define TEXT g_test_get_filename(G_TEST_DIST, "fixtures", "guest-workload.txt", NULL)
#define TO_VERSION_6 "trace-cmd convert --file-version 6 -i \"$1\" -o out"
#define TO_PLAIN_VERSION_7 "trace-cmd convert --file-version 7 --compression none -i \"$1\" -o out"

enum {
  PAGE = 4096
};

static void
test_agrees_with_the_kernel(void)
{
  const TachoTrace *trace = keep_import(DAT);
  assert_same_events(trace, keep_import(TEXT), US);
  g_assert_cmpuint(trace->system.cpu_count, ==, 4);
  g_assert_cmpstr(tacho_trace_string(trace, trace->system.architecture), ==, "aarch64");
  g_assert_cmpuint(trace->problems->len, ==, 0);
}

static void
assert_agrees_with_trace_cmd(const char *path)
{
  static const char *const scripts[] = {
    TO_VERSION_6,
    TO_PLAIN_VERSION_7,
    "trace-cmd convert --file-version 7 --compression zstd -i \"$1\" -o out",
    "trace-cmd report -t -N \"$1\" >out",
    "trace-cmd report -t -R \"$1\" >out",
    "trace-cmd report -t -N -l \"$1\" >out",
    "trace-cmd report -t -N --ts-diff \"$1\" >out",
    "gzip -1 <\"$1\" >out",
  };
  if (path == NULL || !has_program("trace-cmd"))
    return;
  const TachoTrace *trace = keep_import(path);
  for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
    g_test_message("%s", scripts[i]);
    run_script(scripts[i], path);
    assert_same_events(trace, keep_import(scratch_path("out")), 0);
  }

  /* The short spelling has no "+" for a preemption, and some versions swap the two states of an exit. */
  run_script("trace-cmd report -t \"$1\" | sed 's/ Z ==>/ X ==>/' >short;"
             "trace-cmd report -t -N \"$1\" | sed 's/=R+ /=R /; s/=Z /=X /' >long",
             path);
  assert_same_events(keep_import(scratch_path("long")), keep_import(scratch_path("short")), 0);
  g_assert_cmpuint(keep_import(scratch_path("short"))->system.cpu_count, ==, trace->system.cpu_count);
}

static void
test_version_7(void)
{
  assert_agrees_with_trace_cmd(DAT);
}

static void
test_version_6(void)
{
  assert_agrees_with_trace_cmd(shared_path("text-traces/trappy-idle.dat"));
}

static void
test_damage_costs_one_page(void)
{
  if (!has_program("trace-cmd"))
    return;
  run_script(TO_VERSION_6, DAT);
  const TachoTrace *whole = keep_import(DAT);
  g_autoptr(GBytes) file = read_file(scratch_path("out"));
  const size_t size = g_bytes_get_size(file);
  for (int fill = 0; fill <= 0xff; fill += 0xff) {
    g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(file, NULL), size);
    memset(bytes + size - PAGE, fill, PAGE);
    const TachoTrace *trace = keep_import(scratch_write("damaged", bytes, size));
    assert_contains(find_problem(trace, "damaged")->message, "1 place; 4.1");
    g_assert_cmpuint(count_rows(trace, "sched"), <, count_rows(whole, "sched"));
    for (uint32_t cpu = 0; cpu < 3; cpu++)
      g_assert_cmpuint(tacho_trace_cpu(trace, cpu)->sched.switches.rows.count, ==,
                       tacho_trace_cpu(whole, cpu)->sched.switches.rows.count);
  }
}

static void
test_junk_invents_no_time(void)
{
  enum {
    JUNK = 512,
    ROUNDS = 20
  };
  if (!has_program("trace-cmd"))
    return;
  run_script(TO_VERSION_6, DAT);
  const TachoTrace *whole = keep_import(DAT);
  g_autoptr(GBytes) file = read_file(scratch_path("out"));
  const size_t size = g_bytes_get_size(file);
  for (int round = 0; round < ROUNDS; round++) {
    g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(file, NULL), size);
    const size_t start = size - (size_t)PAGE * (2 + round % 2) + g_test_rand_int_range(100, PAGE - JUNK);
    for (size_t at = start; at < start + JUNK; at++)
      bytes[at] = g_test_rand_int();
    const TachoTrace *trace = keep_import(scratch_write("junk", bytes, size));
    g_assert_nonnull(find_problem(trace, "damaged"));
    g_assert_cmpint(trace->end, <=, whole->end);
  }
}

/* Each CPU has the first of its own switches, and no other's. */
static void
assert_is_start_of(const TachoTrace *part, const TachoTrace *whole)
{
  for (uint32_t cpu = 0; cpu < part->cpus->len; cpu++) {
    const TachoRows *rows = &tacho_trace_cpu(part, cpu)->sched.switches.rows;
    if (rows->count == 0)
      continue;
    const TachoRows *all = &tacho_trace_cpu(whole, cpu)->sched.switches.rows;
    g_assert_cmpuint(rows->count, <=, all->count);
    g_assert_cmpmem(rows->ts, rows->count * sizeof *rows->ts, all->ts, rows->count * sizeof *rows->ts);
  }
}

static void
assert_cuts_are_told(const char *path)
{
  const TachoTrace *whole = keep_import(path);
  g_autoptr(GBytes) file = read_file(path);
  const uint32_t all = count_rows(whole, "sched");
  uint32_t least = all;
  /* More of them near the end, where the events are. */
  for (size_t missing = 1; missing + 20 < g_bytes_get_size(file); missing += 1 + missing / 4) {
    g_autoptr(GError) error = NULL;
    g_autoptr(TachoTrace) trace = import_path(
        scratch_write("cut", g_bytes_get_data(file, NULL), g_bytes_get_size(file) - missing), &error);
    if (trace == NULL) {
      g_assert_cmpuint(least, <, all / 2);
      assert_contains(error->message, "cut off");
      continue;
    }
    assert_is_start_of(trace, whole);
    least = count_rows(trace, "sched");
    g_assert_true(least == all || find_problem(trace, "cut_off") != NULL);
    g_assert_null(find_problem(trace, "damaged"));
  }
}

static void
test_cuts_are_told(void)
{
  assert_cuts_are_told(DAT);
  if (!has_program("trace-cmd"))
    return;
  run_script(TO_VERSION_6, DAT);
  assert_cuts_are_told(scratch_path("out"));
  run_script(TO_PLAIN_VERSION_7, DAT);
  assert_cuts_are_told(scratch_path("out"));
}

static void
test_missing_index(void)
{
  assert_opens_without_index(DAT, true);
  if (!has_program("trace-cmd"))
    return;
  run_script(TO_PLAIN_VERSION_7, DAT);
  assert_opens_without_index(scratch_path("out"), true);
}

static const TachoTrace *
import_with_fill(GBytes *file, size_t start, size_t size, int fill)
{
  g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
  memset(bytes + start, fill, MIN(size, g_bytes_get_size(file) - start));
  return keep_import(scratch_write("filled", bytes, g_bytes_get_size(file)));
}

static void
assert_survives_fills(GBytes *file, size_t start, size_t end, size_t size)
{
  const TachoTrace *whole = keep_import(DAT);
  for (size_t at = start; at < end; at += 5)
    for (int fill = 0; fill <= 0xff; fill += 0xff)
      assert_same_events(import_with_fill(file, at, size, fill), whole, 0);
}

static size_t
find_text(GBytes *file, const char *text)
{
  const uint8_t *bytes = g_bytes_get_data(file, NULL);
  const uint8_t *found = memmem(bytes, g_bytes_get_size(file), text, strlen(text) + 1);
  g_assert_nonnull(found);
  return found - bytes;
}

static void
test_half_an_index_is_not_believed(void)
{
  enum {
    INDEX_SIZE = 109,
    TABLE_SIZE = 4 * 16
  };
  g_autoptr(GBytes) packed = read_file(DAT);
  assert_survives_fills(packed, find_dat_index(packed), find_dat_index(packed) + INDEX_SIZE, SIZE_MAX);
  if (!has_program("trace-cmd"))
    return;
  run_script(TO_PLAIN_VERSION_7, DAT);
  g_autoptr(GBytes) plain = read_file(scratch_path("out"));
  assert_survives_fills(plain, find_dat_index(plain), find_dat_index(plain) + INDEX_SIZE, SIZE_MAX);
  run_script(TO_VERSION_6, DAT);
  g_autoptr(GBytes) old = read_file(scratch_path("out"));
  const size_t table = find_text(old, "flyrecord") + sizeof "flyrecord";
  assert_survives_fills(old, table, table + TABLE_SIZE - 16, 16);
}

/* The offsets are those that `trace-cmd dump --options` gives for the fixture. */
static void
test_zeroed_sectors(void)
{
  enum {
    FORMATS = 30208,
    PAGES_HEADING = 70192,
    CPU_0 = 73728,
    CPU_1 = 77824,
    SECTOR = 512
  };
  g_autoptr(GBytes) file = read_file(DAT);
  const TachoTrace *whole = keep_import(DAT);
  assert_same_events(import_with_fill(file, PAGES_HEADING, SECTOR, 0), whole, 0);
  assert_same_events(import_with_fill(file, CPU_0, 4, 0), whole, 0);
  g_assert_nonnull(find_problem(import_with_fill(file, CPU_0, SECTOR, 0), "damaged"));
  g_assert_nonnull(find_problem(import_with_fill(file, FORMATS, SECTOR, 0), "formats_damaged"));
  const TachoTrace *without_end = import_with_fill(file, CPU_1 + PAGE / 2, SIZE_MAX, 0);
  g_assert_cmpuint(without_end->cpus->len, ==, 4);
  g_assert_nonnull(find_problem(without_end, "events_lost"));
}

static void
test_a_wrong_page_time_costs_that_page(void)
{
  if (!has_program("trace-cmd"))
    return;
  run_script(TO_VERSION_6, DAT);
  const TachoTrace *whole = keep_import(DAT);
  g_autoptr(GBytes) file = read_file(scratch_path("out"));
  const size_t first_page = (find_text(file, "flyrecord") / PAGE + 1) * PAGE;
  for (size_t page = first_page; page <= first_page + PAGE; page += PAGE) {
    const TachoTrace *const traces[] = { import_with_fill(file, page, 8, 0),
                                         import_with_fill(file, page + 5, 1, 1) };
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
      assert_contains(find_problem(traces[i], "damaged")->message, "1 place; 4.1");
      g_assert_cmpint(traces[i]->start, >=, whole->start);
      g_assert_cmpint(traces[i]->end, <=, whole->end);
    }
  }
}

/* The option is repeated at the file's end, in a section that the one before points to. */
static void
test_most_buffers(void)
{
  g_autoptr(GBytes) file = read_file(DAT);
  const uint8_t *start = g_bytes_get_data(file, NULL);
  const uint8_t *option = start + find_dat_index(file);
  const guint option_size = 6 + option[2], last_size = 6 + 8;
  for (guint buffers = 256; buffers <= 257; buffers++) {
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), start, g_bytes_get_size(file));
    const uint64_t next = GUINT64_TO_LE(bytes->len);
    memcpy(bytes->data + (option - start) + option_size + 6, &next, sizeof next);
    const uint64_t section[] = { 0, GUINT64_TO_LE((buffers - 1) * option_size + last_size) };
    g_byte_array_append(bytes, (const uint8_t *)section, sizeof section);
    for (guint i = 1; i < buffers; i++)
      g_byte_array_append(bytes, option, option_size);
    g_byte_array_append(bytes, option + option_size, last_size);
    const TachoTrace *trace = keep_import(scratch_write("buffers", bytes->data, bytes->len));
    g_assert_cmpuint(count_rows(trace, "sched"), ==, count_rows(keep_import(DAT), "sched"));
    g_assert_cmpuint(trace->problems->len, ==, buffers - 256);
    g_assert_cmpint(find_problem(trace, "too_many_buffers") != NULL, ==, buffers > 256);
  }
}

static void
test_newer_version_is_named(void)
{
  static const char start[] = "\x17\x08\x44tracing8\0\0\x08\0\x10\0\0none\0";
  g_autoptr(GError) error = NULL;
  g_assert_null(import_path(scratch_write("new", start, sizeof start), &error));
  assert_contains(error->message, "version 8");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/dat/agrees-with-the-kernel", test_agrees_with_the_kernel);
  g_test_add_func("/dat/version-7", test_version_7);
  g_test_add_func("/dat/version-6", test_version_6);
  g_test_add_func("/dat/damage-costs-one-page", test_damage_costs_one_page);
  g_test_add_func("/dat/junk-invents-no-time", test_junk_invents_no_time);
  g_test_add_func("/dat/cuts-are-told", test_cuts_are_told);
  g_test_add_func("/dat/missing-index", test_missing_index);
  g_test_add_func("/dat/half-an-index-is-not-believed", test_half_an_index_is_not_believed);
  g_test_add_func("/dat/zeroed-sectors", test_zeroed_sectors);
  g_test_add_func("/dat/a-wrong-page-time-costs-that-page", test_a_wrong_page_time_costs_that_page);
  g_test_add_func("/dat/most-buffers", test_most_buffers);
  g_test_add_func("/dat/newer-version-is-named", test_newer_version_is_named);
  return g_test_run();
}
