/* trace-cmd's files, against the kernel's text and trace-cmd itself. */
#include "support/same-traces.h"

#define DAT g_test_get_filename(G_TEST_DIST, "fixtures", "guest-workload.dat", NULL)
#define TEXT g_test_get_filename(G_TEST_DIST, "fixtures", "guest-workload.txt", NULL)
#define TO_VERSION_6 "trace-cmd convert --file-version 6 -i \"$1\" -o out"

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
    "trace-cmd convert --file-version 7 --compression none -i \"$1\" -o out",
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

static void
test_cuts_are_told(void)
{
  if (!has_program("trace-cmd"))
    return;
  run_script(TO_VERSION_6, DAT);
  const char *const paths[] = { scratch_path("out"), DAT };
  const uint32_t all = count_rows(keep_import(DAT), "sched");
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autoptr(GBytes) file = read_file(paths[i]);
    int partly_read = 0;
    /* More of them near the end, where the events are. */
    for (size_t missing = 1; missing + 20 < g_bytes_get_size(file); missing += 1 + missing / 4) {
      g_autoptr(GError) error = NULL;
      g_autoptr(TachoTrace) trace = import_path(
          scratch_write("cut", g_bytes_get_data(file, NULL), g_bytes_get_size(file) - missing), &error);
      if (trace == NULL) {
        assert_contains(error->message, "cut off");
      } else if (count_rows(trace, "sched") < all) {
        g_assert_true(find_problem(trace, "cut_off") != NULL || find_problem(trace, "damaged") != NULL);
        partly_read++;
      }
    }
    /* Only the end of version 7 says which CPU has which pages. */
    g_assert_true(i > 0 || partly_read > 0);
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
  g_test_add_func("/dat/newer-version-is-named", test_newer_version_is_named);
  return g_test_run();
}
