/* The watch of long waits: the table of waits, a loaded trace and a running recording tell the same. And what
 * an endless recording keeps. */
#include "live-stream.h"

#include "analysis/sched/waits.h"
#include "analysis/watch/watch-report.h"
#include "support/answers.h"
#include "support/trace-writer.h"
#include "target/live/feed.h"

#include <malloc.h>

enum {
  CPUS = 3,
  TIDS = 12,
  STEPS = 3000,
  ROUNDS = 12,
};

/* Columns. */
enum {
  CPU = 3,
  WAITING_SINCE = 8,
  WAIT_NS,
};

static bool
is_running(const int32_t *running, int32_t tid)
{
  for (uint32_t cpu = 0; cpu < CPUS; cpu++)
    if (running[cpu] == tid)
      return true;
  return false;
}

/* Threads are woken whatever their state, and run whether woken or not. Switches can be missing or lost. */
static GByteArray *
trace_contended(void)
{
  static const int64_t states[] = { SLEEPING, SLEEPING, PREEMPTED, RUNNABLE };
  GByteArray *bytes = trace_new();
  int32_t running[CPUS] = { 0 };
  int64_t at = 0;
  for (uint32_t cpu = 0; cpu < CPUS; cpu++)
    put_switch(bytes, cpu, at++, 0, RUNNABLE, 0);
  /* While recording, a name means a thread only once it is known. */
  put_thread(bytes, at, 5, "worker-5", 5, "app");
  for (int step = 0; step < STEPS; step++) {
    at += (int64_t)exp(g_test_rand_double_range(0, 20.5));
    const uint32_t cpu = (uint32_t)g_test_rand_int_range(0, CPUS);
    const int32_t tid = g_test_rand_int_range(1, TIDS + 1);
    const int luck = g_test_rand_int_range(0, 300);
    if (luck == 0) {
      put_suspend(bytes, at, at + MS);
      at += MS;
    } else if (luck < 120) {
      put_waking(bytes, cpu, at, running[cpu], tid);
    } else {
      const int32_t next = is_running(running, tid) ? 0 : tid;
      if (luck == 120)
        put_loss(bytes, cpu);
      put_switch(bytes, cpu, at, luck == 121 ? 99 : running[cpu], states[luck % G_N_ELEMENTS(states)], next);
      /* Logged after the switch, but at its time. */
      if (luck < 130)
        put_waking(bytes, cpu, at, next, tid);
      running[cpu] = next;
    }
  }
  for (uint32_t cpu = 0; cpu < CPUS; cpu++)
    put_switch(bytes, cpu, ++at, running[cpu], SLEEPING, 0);
  return bytes;
}

static int64_t
random_threshold(void)
{
  return (int64_t)exp(g_test_rand_double_range(0, 19));
}

typedef struct {
  const TachoTrace *trace;
  const TachoWatch *watch;
  GHashTable *lines;
} Expected;

static char *
dup_line(int64_t tid, int64_t cpu, int64_t since, int64_t length)
{
  return g_strdup_printf("%d on %d: %" G_GINT64_FORMAT " + %" G_GINT64_FORMAT, (int)tid, (int)cpu, since,
                         length);
}

static void
expect_if_long(TachoThreadId thread, TachoWait wait, void *data)
{
  const Expected *expected = data;
  const TachoWatch *watch = expected->watch;
  if (wait.length > watch->period && (watch->thread == TACHO_NO_THREAD || watch->thread == thread))
    g_hash_table_add(expected->lines,
                     dup_line(tacho_trace_thread(expected->trace, thread)->tid, wait.slice.cpu,
                              tacho_sched_slice_read(expected->trace, wait.slice).ready_at, wait.length));
}

static void
test_agrees_with_the_table_of_waits(void)
{
  g_autoptr(GByteArray) bytes = trace_contended();
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  const TachoRows *switches = &tacho_trace_cpu(trace, 0)->sched.switches.rows;
  const int half = (int)switches->count / 2;
  uint64_t finished = 0, unfinished = 0, left_out = 0;
  for (int round = 0; round < 4 * ROUNDS; round++) {
    const TachoScope scope = round < 2 ? tacho_scope_new_whole(trace)
                                       : tacho_scope_new(trace, switches->ts[g_test_rand_int_range(0, half)],
                                                         switches->ts[half + g_test_rand_int_range(0, half)]);
    const TachoWatch watch = { TACHO_WATCH_WAITED,
                               round % 2 == 0 ? TACHO_NO_THREAD : thread_with_tid(trace, 1 + round % TIDS),
                               scope.start, scope.end, random_threshold() };
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    left_out += tacho_waits_for_each(&scope, expect_if_long, &(Expected){ trace, &watch, lines }, NULL);

    g_autoptr(TachoReport) report = tacho_watch_report(trace, &watch, NULL);
    for (uint32_t row = 0; row < tacho_report_count_rows(report); row++) {
      const TachoCell *cells = tacho_report_cells(report, row);
      const int64_t since = cells[WAITING_SINCE].integer, ts = cells[TS].integer;
      if (strcmp(cells[EVENT].text, "unfinished") == 0) {
        g_assert_cmpint(ts - since, ==, watch.period + SECOND);
        g_assert_cmpint(cells[WAIT_NS].type, ==, TACHO_CELL_UNKNOWN);
        g_assert_cmpuint(tacho_gaps_find_in(&trace->blind_spots, since, ts), ==, TACHO_NO_ROW);
        unfinished++;
      } else {
        g_autofree char *line =
            dup_line(cells[TID].integer, cells[CPU].integer, since, cells[WAIT_NS].integer);
        g_assert_true(g_hash_table_remove(lines, line));
        finished++;
      }
    }
    g_assert_cmpuint(g_hash_table_size(lines), ==, 0);
  }
  g_assert_true(finished > 0 && unfinished > 0 && left_out > 0);
}

static void
test_agrees_with_the_loaded_trace(void)
{
  for (int round = 0; round < ROUNDS; round++) {
    const char *const *const choices[] = { NULL, THREADS("5"), THREADS("worker-5") };
    const TachoWatchOrder order = { choices[round % G_N_ELEMENTS(choices)], .waited_ns = random_threshold() };
    g_autoptr(GByteArray) bytes = trace_contended();
    g_autoptr(TachoTrace) trace = trace_load(bytes);
    g_autoptr(TachoLive) live = new_live(CPUS, &order);
    for (int64_t at = 0; at < trace->end - T0; at += g_test_rand_int_range(1, 2 * SECOND))
      beat(live, bytes, at);
    beat(live, bytes, trace->end - T0);
    tacho_live_finish(live);

    const TachoWatch watch = { TACHO_WATCH_WAITED,
                               order.threads != NULL ? thread_with_tid(trace, 5) : TACHO_NO_THREAD, 0,
                               TACHO_TIME_MAX, order.waited_ns };
    g_autoptr(TachoReport) expected = tacho_watch_report(trace, &watch, NULL);
    g_autoptr(TachoReport) actual = tacho_live_take_rows(live);
    g_assert_cmpuint(tacho_report_count_rows(expected), >, 0);
    assert_same_rows(actual, expected);
  }
}

static void
test_stops_for_a_starving_thread(void)
{
  g_autoptr(TachoLive) live =
      new_live(2, &(TachoWatchOrder){ .waited_ns = 100, .stop = TACHO_STOP_AT_FIRST_REPORT });
  g_autoptr(GByteArray) bytes = trace_new();
  /* CPU 1 never switches. The thread that runs is woken too, and does not wait. */
  put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
  put_waking(bytes, 0, 5, 7, 7);
  put_waking(bytes, 0, 10, 7, 8);
  put_waking(bytes, 0, 10, 7, 9);
  g_assert_false(beat(live, bytes, SECOND + 109));
  g_assert_true(beat(live, bytes, SECOND + 110));
  assert_events(live, "8:unfinished@1000000110 ");
  const TachoLiveWait wait = tacho_live_get_status(live).stopping_wait;
  g_assert_true(wait.tid == 8 && !wait.is_finished);
}

static void
test_gaps_end_waits(void)
{
  g_autoptr(TachoLive) live = new_live(1, &(TachoWatchOrder){ .waited_ns = 100 });
  g_autoptr(GByteArray) bytes = trace_new();
  put_switch(bytes, 0, 0, 7, PREEMPTED, 8);
  deliver(live, bytes, TACHO__RECORDER_REPORT__KIND__FINISHED, 0);
  put_switch(bytes, 0, 1000, 8, PREEMPTED, 7);
  beat(live, bytes, 2000);
  put_loss(bytes, 0);
  put_switch(bytes, 0, 3000, 7, PREEMPTED, 8);
  put_switch(bytes, 0, 4000, 8, PREEMPTED, 7);
  /* Thread 8 may have run in the missing slices. */
  put_switch(bytes, 0, 5000, 9, SLEEPING, 0);
  beat(live, bytes, 2 * SECOND);
  assert_events(live, "7:waited@4000 ");
}

static size_t
count_bytes_in_use(void)
{
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/* Three in four ends are lost, a CPU stays silent, and no idle report ever comes. */
static void
live_and_die(TachoLiveFeed *feed, int32_t first, int32_t count)
{
  for (int32_t tid = first; tid < first + count; tid++) {
    const TachoLiveEvent events[] = {
      { tid, TACHO_LIVE_NEW_TASK, .tid = tid },
      { tid, TACHO_LIVE_NAME, .tid = tid, .name = (char *)(tid % 5 == 0 ? "job" : "other") },
      { tid, TACHO_LIVE_SWITCH, .tid = tid },
      { tid, TACHO_LIVE_SWITCH, .prev = tid,
        .prev_state = tid % 4 == 0 ? TACHO_STATE_ZOMBIE : TACHO_STATE_PREEMPTED },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
      tacho_live_feed_event(&events[i], feed);
  }
}

static void
test_memory_is_bounded(void)
{
  enum {
    /* Three quarters of these are a whole turn of the names, so that both measures find them equally full. */
    TURN = (1 << 17) / 3 * 4,
    MOST_BYTES_EACH = 4,
  };
  if (count_bytes_in_use() == 0) {
    g_test_skip("The sanitizers' allocator does not tell what is in use");
    return;
  }
  g_autoptr(GArray) cpus =
      g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(uint32_t)), (uint32_t[]){ 0, 1 }, 2);
  TachoLiveFeed feed;
  tacho_live_feed_init(&feed, cpus);
  tacho_live_feed_begin_pass(&feed, 0, false);
  const TachoWatchOrder order = { THREADS("job"), .idle_ns = 1000 * SECOND, .waited_ns = SECOND };
  feed.watch = tacho_live_watch_new(&order, feed.watcher, &feed.names, NULL, NULL);
  live_and_die(&feed, 1, 3 * TURN + TURN / 2);
  const size_t before = count_bytes_in_use();
  live_and_die(&feed, 1 + 3 * TURN + TURN / 2, 2 * TURN);
  g_assert_cmpuint(count_bytes_in_use(), <, before + (size_t)2 * TURN * MOST_BYTES_EACH);
  tacho_live_feed_clear(&feed);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/live-waits/agrees-with-the-table-of-waits", test_agrees_with_the_table_of_waits);
  g_test_add_func("/live-waits/agrees-with-the-loaded-trace", test_agrees_with_the_loaded_trace);
  g_test_add_func("/live-waits/stops-for-a-starving-thread", test_stops_for_a_starving_thread);
  g_test_add_func("/live-waits/gaps-end-waits", test_gaps_end_waits);
  g_test_add_func("/live-waits/memory-is-bounded", test_memory_is_bounded);
  return g_test_run();
}
