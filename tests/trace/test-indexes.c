/* Every index against a scan of the rows, on seeded random data. */
#include "support/trace-writer.h"

enum {
  QUERIES = 3000
};

static int64_t
random_time(const TachoTrace *trace, const TachoRows *rows)
{
  /* Half of them at or beside a row, where the mistakes are. */
  if (g_test_rand_bit())
    return rows->ts[g_test_rand_int_range(0, (gint32)rows->count)] + g_test_rand_int_range(-1, 2);
  return trace->start + (int64_t)g_test_rand_double_range(0, (double)(trace->end - trace->start));
}

static void
random_range(const TachoTrace *trace, const TachoRows *rows, int64_t *start, int64_t *end)
{
  const int64_t a = random_time(trace, rows);
  const int64_t b = g_test_rand_bit() ? random_time(trace, rows) : a + g_test_rand_int_range(0, 2 * MS);
  *start = MAX(MIN(a, b), trace->start);
  *end = MAX(MIN(MAX(a, b), trace->end), *start);
}

static int64_t
overlap(int64_t start, int64_t end, int64_t other_start, int64_t other_end)
{
  return MAX(MIN(end, other_end) - MAX(start, other_start), 0);
}

static void
test_sort_is_stable(void)
{
  for (int round = 0; round < 200; round++) {
    TachoSeries series;
    tacho_series_init(&series);
    const int count = g_test_rand_int_range(0, 700);
    g_autofree int64_t *original = g_new(int64_t, count + 1);
    for (int i = 0; i < count; i++) {
      original[i] = round % 2 == 0 ? g_test_rand_int_range(0, 50) : i % (round + 1);
      g_assert_true(tacho_series_append(&series, original[i], i));
    }
    g_assert_true(tacho_rows_sort(&series.rows));

    for (int i = 0; i < count; i++) {
      g_assert_cmpint(series.rows.ts[i], ==, original[series.value[i]]);
      if (i > 0)
        g_assert_true(series.rows.ts[i - 1] < series.rows.ts[i] ||
                      (series.rows.ts[i - 1] == series.rows.ts[i] && series.value[i - 1] < series.value[i]));
    }
    for (int64_t time = -1; time < 52; time++) {
      uint32_t before = 0;
      for (int i = 0; i < count; i++)
        before += original[i] < time;
      g_assert_cmpuint(
          tacho_rows_count_before(&series.rows, time, g_test_rand_int_range(0, (gint32)before + 1)), ==,
          before);
    }
    tacho_series_clear(&series);
  }
}

static void
test_busy_time_and_longest_slice(void)
{
  g_autoptr(GByteArray) bytes = trace_random(2, 5000);
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  const TachoSched *sched = &tacho_trace_cpu(trace, 1)->sched;
  const TachoRows *rows = &sched->switches.rows;
  g_assert_cmpuint(sched->gaps.rows.count, >, 10);

  for (int query = 0; query < QUERIES; query++) {
    int64_t start, end, busy = 0, longest = 0;
    random_range(trace, rows, &start, &end);
    for (uint32_t row = 0; row < rows->count; row++) {
      const int64_t from = MAX(rows->ts[row], start), to = MIN(tacho_sched_slice_end(sched, row), end);
      if (from >= to || sched->switches.thread[row] == TACHO_IDLE_THREAD)
        continue;
      busy += to - from;
      for (uint32_t gap = 0; gap < sched->gaps.rows.count; gap++)
        busy -= overlap(from, to, sched->gaps.rows.ts[gap], sched->gaps.end[gap]);
      if (row + 1 == rows->count || tacho_sched_end_state(sched, row) != TACHO_STATE_NOT_RECORDED)
        longest = MAX(longest, to - from);
    }

    const TachoSchedCursor from = tacho_sched_advance(sched, &(TachoSchedCursor){ 0 }, start);
    const TachoSchedCursor to = tacho_sched_advance(sched, &from, end);
    const uint32_t found = tacho_sched_longest(sched, &from, &to);
    g_assert_cmpint(to.busy - from.busy, ==, busy);
    g_assert_cmpint(
        found == TACHO_NO_ROW ? 0 : overlap(start, end, rows->ts[found], tacho_sched_slice_end(sched, found)),
        ==, longest);
  }
}

static void
test_frequency_range(void)
{
  TachoSeries series;
  tacho_series_init(&series);
  for (int i = 0; i < 20000; i++)
    g_assert_true(tacho_series_append(&series, i,
                                      g_test_rand_int_range(0, 5) == 0 ? TACHO_OFFLINE_KHZ
                                                                       : g_test_rand_int_range(1, 5000000)));
  g_assert_true(tacho_series_index_frequency(&series));

  for (int query = 0; query < QUERIES; query++) {
    const int first = g_test_rand_int_range(0, 20000);
    const int end = first + g_test_rand_int_range(0, MIN(20000 - first, 1 << query % 16) + 1);
    TachoKhzRange expected = { 0, 0 };
    for (int row = first; row < end; row++) {
      if (series.value[row] != TACHO_OFFLINE_KHZ)
        expected = (TachoKhzRange){ expected.lowest == 0 ? series.value[row]
                                                         : MIN(expected.lowest, series.value[row]),
                                    MAX(expected.highest, series.value[row]) };
    }
    const TachoKhzRange found = tacho_series_khz_range(&series, first, end);
    g_assert_cmpuint(found.lowest, ==, expected.lowest);
    g_assert_cmpuint(found.highest, ==, expected.highest);
  }
  tacho_series_clear(&series);
}

static void
test_idle_time(void)
{
  g_autoptr(GByteArray) bytes = trace_random(1, 5000);
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  const TachoSeries *idle = &tacho_trace_cpu(trace, 0)->idle;
  for (int query = 0; query < QUERIES; query++) {
    int64_t start, end;
    random_range(trace, &idle->rows, &start, &end);
    int64_t expected = idle->value[0] == TACHO_NOT_IDLE ? overlap(start, end, 0, idle->rows.ts[0]) : 0;
    for (uint32_t row = 0; row < idle->rows.count; row++)
      if (idle->value[row] != TACHO_NOT_IDLE)
        expected += overlap(start, end, idle->rows.ts[row], tacho_series_next_change(idle, row + 1));
    g_assert_cmpint(tacho_series_idle_until(idle, tacho_rows_count_before(&idle->rows, end, 0), end) -
                        tacho_series_idle_until(idle, tacho_rows_count_before(&idle->rows, start, 0), start),
                    ==, expected);
  }
}

static void
test_gaps_overlay(void)
{
  enum {
    LENGTH = 200,
    NONE = -1
  };
  for (int round = 0; round < 300; round++) {
    int expected[LENGTH + 40];
    memset(expected, NONE, sizeof expected);
    TachoGaps all;
    tacho_gaps_init(&all);
    for (TachoGapKind kind = TACHO_GAP_UNKNOWN; kind <= TACHO_GAP_SUSPENDED; kind++) {
      TachoGaps layer;
      tacho_gaps_init(&layer);
      for (int start = g_test_rand_int_range(0, 40); start < LENGTH; start += g_test_rand_int_range(0, 50)) {
        const int end = start + g_test_rand_int_range(0, 30);
        g_assert_true(tacho_gaps_append(&layer, start, end, kind));
        for (int time = start; time < end; time++)
          expected[time] = (int)kind;
      }
      g_assert_true(tacho_gaps_overlay(&all, &layer));
      tacho_rows_clear(&layer.rows);
    }
    for (int time = 0; time < (int)G_N_ELEMENTS(expected); time++) {
      const uint32_t gap = tacho_gaps_find(&all, time);
      g_assert_cmpint(gap == TACHO_NO_ROW ? NONE : all.kind[gap], ==, expected[time]);
    }
    tacho_rows_clear(&all.rows);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/indexes/sort-is-stable", test_sort_is_stable);
  g_test_add_func("/indexes/busy-time-and-longest-slice", test_busy_time_and_longest_slice);
  g_test_add_func("/indexes/frequency-range", test_frequency_range);
  g_test_add_func("/indexes/idle-time", test_idle_time);
  g_test_add_func("/indexes/gaps-overlay", test_gaps_overlay);
  return g_test_run();
}
