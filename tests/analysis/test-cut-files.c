/* A file that is cut off at any byte has no more time in it than the whole file. */
#include "analysis/whole-reports.h"
#include "support/trace-writer.h"

/* By tid, as int64_t. */
static GHashTable *
cpu_times(const TachoTrace *trace)
{
  GHashTable *times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  const TachoReport *report = keep_report(usage(trace, TACHO_BY_THREAD));
  for (uint32_t row = 0; row < tacho_report_count_rows(report); row++) {
    gpointer tid = GINT_TO_POINTER(report_cell(report, row, "tid")->integer);
    if (!g_hash_table_contains(times, tid))
      g_hash_table_insert(times, tid, g_new0(int64_t, 1));
    *(int64_t *)g_hash_table_lookup(times, tid) += report_cell(report, row, "cpu_ns")->integer;
  }
  return times;
}

/* By name, as a cell of a report that lasts until the test ends. */
static GHashTable *
longest_slices(const TachoTrace *trace)
{
  GHashTable *longest = g_hash_table_new(g_str_hash, g_str_equal);
  const TachoReport *report = keep_report(slices(trace));
  for (uint32_t row = 0; row < tacho_report_count_rows(report); row++)
    if (report_cell(report, row, "name")->text != NULL && report_cell(report, row, "count")->integer > 0)
      g_hash_table_insert(longest, (gpointer)report_cell(report, row, "name")->text,
                          (gpointer)report_cell(report, row, "max_ns"));
  return longest;
}

static void
assert_no_slice_is_longer(const TachoTrace *cut, GHashTable *limits, gsize cut_at)
{
  g_autoptr(GHashTable) longest = longest_slices(cut);
  GHashTableIter names;
  g_hash_table_iter_init(&names, longest);
  for (gpointer name, time; g_hash_table_iter_next(&names, &name, &time);) {
    const TachoCell *limit = g_hash_table_lookup(limits, name);
    if (limit != NULL && ((const TachoCell *)time)->integer > limit->integer)
      g_error("Cut at byte %zu, “%s” is longer than in the whole file", cut_at, (const char *)name);
  }
}

static void
assert_cuts_add_no_time(const char *path)
{
  enum {
    CUTS = 25
  };
  g_autoptr(GBytes) file = read_file(path);
  gsize size;
  const char *bytes = g_bytes_get_data(file, &size);
  g_autoptr(TachoTrace) whole = import_path(path, NULL);
  g_assert_true(tacho_trace_build_indexes(whole, NULL, NULL));
  g_autoptr(GHashTable) most = cpu_times(whole);
  g_autoptr(GHashTable) longest = longest_slices(whole);
  guint compared = 0;
  for (int i = 0; i < CUTS; i++) {
    /* A fifth of the cuts fall early, where not every CPU has data yet. */
    const gsize cut_at = (gsize)g_test_rand_int_range(1, (gint32)(i % 5 == 0 ? size / 16 : size));
    g_autoptr(TachoTrace) cut = import_path(scratch_write("cut", bytes, cut_at), NULL);
    if (cut == NULL)
      continue;
    g_assert_true(tacho_trace_build_indexes(cut, NULL, NULL));
    assert_no_slice_is_longer(cut, longest, cut_at);
    g_autoptr(GHashTable) times = cpu_times(cut);
    GHashTableIter threads;
    g_hash_table_iter_init(&threads, times);
    for (gpointer tid, time; g_hash_table_iter_next(&threads, &tid, &time); compared++) {
      const int64_t *known = g_hash_table_lookup(most, tid);
      const int64_t limit = known != NULL ? *known : 0;
      if (*(int64_t *)time > limit)
        g_error("Cut at byte %zu, thread %d has %" G_GINT64_FORMAT
                " ns, and in the whole file %" G_GINT64_FORMAT,
                cut_at, GPOINTER_TO_INT(tid), *(int64_t *)time, limit);
    }
  }
  g_assert_cmpuint(compared, >, CUTS);
}

static void
test_cuts_of_a_shared_trace(gconstpointer name)
{
  const char *path = shared_path(name);
  if (path != NULL)
    assert_cuts_add_no_time(path);
}

static void
test_cuts_of_a_fixture(gconstpointer name)
{
  assert_cuts_add_no_time(g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL));
}

int
main(int argc, char **argv)
{
  static const char *const shared_traces[] = {
    "traces/armv7-go-api35-startup.pftrace",
    "traces/emulator-perf-cpu-clock.pftrace",
    "traces/linux-22cpu-systing.pftrace",
    "traces/linux-guest-deflate.pftrace",
    "traces/linux-guest-kernel72.pftrace",
    "traces/nexus5x-api24-startup.pftrace",
    "traces/pixel4-api31-atrace.pftrace",
    "traces/pixel6-power-rails.pftrace",
    "traces/pixel7pro-cpuinfo-freq-power.pftrace",
    "text-traces/lisa-trace-cmd-report.txt",
    "text-traces/trappy-surfaceflinger-systrace.html",
  };
  static const char *const fixtures[] = { "guest-two-clusters.pftrace", "guest-workload.txt",
                                          "guest-workload.dat" };
  test_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(shared_traces); i++) {
    g_autofree char *path = g_strconcat("/cut-files/", shared_traces[i], NULL);
    g_test_add_data_func(path, shared_traces[i], test_cuts_of_a_shared_trace);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(fixtures); i++) {
    g_autofree char *path = g_strconcat("/cut-files/fixtures/", fixtures[i], NULL);
    g_test_add_data_func(path, fixtures[i], test_cuts_of_a_fixture);
  }
  return g_test_run();
}
