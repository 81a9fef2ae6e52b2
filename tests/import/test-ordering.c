/* The merge and the sort of rows against GLib's stable sort, on seeded random data. */
#include "import/build/merge.h"
#include "support/scratch.h"
#include "trace/cpu-series.h"

enum {
  ROUNDS = 300,
  MOST_ROOM = 200,
};

typedef struct {
  int64_t ts;
  uint32_t origin;
} Event;

static int
compare_times(gconstpointer a, gconstpointer b)
{
  const Event *one = a, *other = b;
  return (one->ts > other->ts) - (one->ts < other->ts);
}

static int64_t
random_up_to(int64_t most)
{
  const uint64_t high = (uint32_t)g_test_rand_int();
  return (int64_t)((high << 32 | (uint32_t)g_test_rand_int()) % ((uint64_t)most + 1));
}

/* Crowded around the powers of two, where a time stops fitting in a window of the merge, or else anywhere. */
static int64_t
random_time(int bits)
{
  const int64_t most = INT64_C(1) << bits;
  if (g_test_rand_bit())
    return random_up_to(most);
  const int64_t near = (g_test_rand_bit() ? most >> g_test_rand_int_range(0, 14) : 0) + random_up_to(6) - 3;
  return CLAMP(near, 0, most);
}

static void
check_merge(uint32_t set_count, int most_rows, int bits)
{
  g_autofree TachoSeries *series = g_new(TachoSeries, set_count);
  g_autofree const TachoRows **sets = g_new(const TachoRows *, set_count);
  g_autofree uint32_t *taken = g_new0(uint32_t, set_count);
  g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(Event));
  for (uint32_t set = 0; set < set_count; set++) {
    tacho_series_init(&series[set]);
    sets[set] = &series[set].rows;
    for (int rows = g_test_rand_int_range(0, most_rows + 1); rows > 0; rows--)
      g_array_append_vals(expected, &(Event){ random_time(bits), set }, 1);
  }
  g_array_sort(expected, compare_times);
  for (guint i = 0; i < expected->len; i++) {
    const Event event = g_array_index(expected, Event, i);
    g_assert_true(tacho_series_append(&series[event.origin], event.ts, 0));
  }

  const uint32_t room = g_test_rand_int_range(1, MOST_ROOM + 1);
  g_autoptr(TachoMerge) merge = tacho_merge_new(sets, set_count, room);
  uint32_t done = 0;
  for (uint32_t count = 1; count > 0; done += count) {
    uint32_t order[MOST_ROOM];
    count = tacho_merge_next(merge, order);
    g_assert_cmpuint(count, <=, MIN(room, expected->len - done));
    for (uint32_t i = 0; i < count; i++) {
      g_assert_cmpuint(order[i], ==, g_array_index(expected, Event, done + i).origin);
      /* As the replay does. */
      series[order[i]].rows.ts[taken[order[i]]++] = 0;
    }
  }
  g_assert_cmpuint(done, ==, expected->len);
  for (uint32_t set = 0; set < set_count; set++)
    tacho_rows_clear(&series[set].rows);
}

static void
test_merge(void)
{
  for (int round = 0; round < ROUNDS; round++)
    check_merge(round % 20, 100, g_test_rand_bit() ? g_test_rand_int_range(0, 63) : 62);
}

static void
test_merge_of_many_sets(void)
{
  static const uint32_t counts[] = { 255, 256, 257, 1000, 4097 };
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
    check_merge(counts[i], 8, 5);
    check_merge(counts[i], 8, 40);
    check_merge(counts[i], 3, 62);
  }
}

/* Single rows and whole stretches come early or late, by a little or by much. */
static void
disturb(GArray *events, int64_t last)
{
  const uint32_t first = g_test_rand_int_range(0, (gint32)events->len);
  const uint32_t end = first + (g_test_rand_bit() ? 1 : g_test_rand_int_range(1, 40));
  const int64_t reach = g_test_rand_int_range(0, 8) == 0 ? last : 30;
  const int64_t shift = random_up_to(2 * reach) - reach;
  for (uint32_t row = first; row < MIN(end, events->len); row++)
    g_array_index(events, Event, row).ts += shift;
}

static void
test_sort_of_nearly_sorted_rows(void)
{
  for (int round = 0; round < ROUNDS; round++) {
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    const uint32_t count = g_test_rand_int_range(1, round % 3 == 0 ? 10 : 3000);
    int64_t last = 0;
    for (uint32_t row = 0; row < count; row++)
      g_array_append_vals(events, &(Event){ last += random_up_to(2), row }, 1);
    for (int times = round % 25; times > 0; times--)
      disturb(events, last);

    TachoSeries series;
    tacho_series_init(&series);
    const int64_t base = TACHO_TIME_MAX >> g_test_rand_int_range(1, 40);
    for (uint32_t row = 0; row < count; row++)
      g_assert_true(tacho_series_append(&series, base + g_array_index(events, Event, row).ts, row));
    g_assert_true(tacho_rows_sort(&series.rows));
    g_array_sort(events, compare_times);
    for (uint32_t row = 0; row < count; row++) {
      g_assert_cmpint(series.rows.ts[row], ==, base + g_array_index(events, Event, row).ts);
      g_assert_cmpuint(series.value[row], ==, g_array_index(events, Event, row).origin);
    }
    tacho_rows_clear(&series.rows);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ordering/merge", test_merge);
  g_test_add_func("/ordering/merge-of-many-sets", test_merge_of_many_sets);
  g_test_add_func("/ordering/sort-of-nearly-sorted-rows", test_sort_of_nearly_sorted_rows);
  return g_test_run();
}
