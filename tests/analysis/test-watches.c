/* The watches on a loaded trace, against plain scans of its rows, and the engine's observers. */
#include "analysis/sched/holders.h"
#include "analysis/watch/watch-report.h"
#include "support/answers.h"
#include "support/trace-writer.h"

enum {
  CPUS = 3,
  ROUNDS = 40,
};

/* Columns. */
enum {
  TS,
  USAGE_DUR,
  USAGE_TID,
  USAGE_CPU_NS = 4,
  USAGE_UNSEEN_NS = 6,
  SWITCH_EVENT = 2,
  SWITCH_CPU,
  IDLE_SINCE = 5,
};

static TachoTrace *
load_random(void)
{
  g_autoptr(GByteArray) bytes = trace_random(CPUS, 1500);
  return trace_load(bytes);
}

static TachoWatch
random_watch(const TachoTrace *trace, TachoWatchKind kind)
{
  const double length = (double)(trace->end - trace->start);
  const bool is_whole = g_test_rand_bit();
  const int64_t start = trace->start + (is_whole ? 0 : (int64_t)g_test_rand_double_range(0, length / 2));
  return (TachoWatch){ kind, (TachoThreadId)g_test_rand_int_range(1, (int)trace->threads->len), start,
                       is_whole ? trace->end : start + (int64_t)g_test_rand_double_range(1, length / 2),
                       (int64_t)(length / exp(g_test_rand_double_range(1, 6))) };
}

static int64_t
overlap(int64_t start, int64_t end, int64_t other_start, int64_t other_end)
{
  return MAX(MIN(end, other_end) - MAX(start, other_start), 0);
}

static int64_t
scan_gap_time(const TachoGaps *gaps, int64_t start, int64_t end)
{
  int64_t time = 0;
  for (uint32_t gap = 0; gap < gaps->rows.count; gap++)
    time += overlap(start, end, gaps->rows.ts[gap], gaps->end[gap]);
  return time;
}

/* By thread. The idle task's place has the time in gaps. */
static int64_t *
scan_usage(const TachoTrace *trace, int64_t start, int64_t end)
{
  int64_t *times = g_new0(int64_t, trace->threads->len);
  for (uint32_t cpu = 0; cpu < CPUS; cpu++) {
    const TachoSched *sched = &tacho_trace_cpu(trace, cpu)->sched;
    times[TACHO_IDLE_THREAD] += scan_gap_time(&sched->gaps, start, end);
    for (uint32_t row = 0; row < sched->switches.rows.count; row++) {
      const int64_t from = MAX(sched->switches.rows.ts[row], start);
      const int64_t to = MIN(tacho_sched_slice_end(sched, row), end);
      if (from < to && sched->switches.thread[row] != TACHO_IDLE_THREAD)
        times[sched->switches.thread[row]] += to - from - scan_gap_time(&sched->gaps, from, to);
    }
  }
  return times;
}

/* Takes the period's rows off `rest`, and returns the row after them. */
static uint32_t
check_period(const TachoReport *report, uint32_t row, int64_t start, int64_t end, int64_t *rest)
{
  const TachoTrace *trace = report->trace;
  g_autofree int64_t *expected = scan_usage(trace, start, end);
  for (int64_t higher = INT64_MAX;
       row < tacho_report_count_rows(report) && tacho_report_cells(report, row)[TS].integer == start; row++) {
    const TachoCell *cells = tacho_report_cells(report, row);
    const TachoThreadId thread = thread_with_tid(trace, cells[USAGE_TID].integer);
    g_assert_cmpint(cells[USAGE_DUR].integer, ==, end - start);
    g_assert_cmpint(cells[USAGE_CPU_NS].integer, ==, expected[thread]);
    g_assert_cmpint(cells[USAGE_CPU_NS].integer, <=, higher);
    g_assert_cmpint(cells[USAGE_UNSEEN_NS].integer, ==, expected[TACHO_IDLE_THREAD]);
    g_assert_true(
        tacho_place_equal(tacho_report_place(report, row), (TachoPlace){ TACHO_PLACE_TIME, .time = start }));
    higher = cells[USAGE_CPU_NS].integer;
    rest[thread] -= higher;
  }
  return row;
}

static void
test_periods_add_up(void)
{
  g_autoptr(TachoTrace) trace = load_random();
  for (int round = 0; round < ROUNDS; round++) {
    TachoWatch watch = random_watch(trace, TACHO_WATCH_USAGE);
    watch.thread = round % 2 == 0 ? TACHO_NO_THREAD : watch.thread;
    g_autoptr(TachoReport) report = tacho_watch_report(trace, &watch, NULL);
    g_autofree int64_t *rest = scan_usage(trace, watch.start, watch.end);
    uint32_t row = 0;
    for (int64_t start = watch.start; start < watch.end; start += watch.period)
      row = check_period(report, row, start, MIN(start + watch.period, watch.end), rest);
    g_assert_cmpuint(row, ==, tacho_report_count_rows(report));
    for (TachoThreadId thread = 1; thread < trace->threads->len; thread++)
      if (watch.thread == TACHO_NO_THREAD || watch.thread == thread)
        g_assert_cmpint(rest[thread], ==, 0);
  }
}

static TachoThreadId
leaver_at(const TachoSched *sched, uint32_t row)
{
  for (guint i = 0; i < sched->strays->len; i++)
    if (g_array_index(sched->strays, TachoStray, i).row == row)
      return g_array_index(sched->strays, TachoStray, i).thread;
  return sched->switches.thread[row - 1];
}

static gint
compare_lines(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *
dup_switch_line(int64_t ts, bool is_in, int64_t cpu)
{
  return g_strdup_printf("%" G_GINT64_FORMAT " %d on %" G_GINT64_FORMAT, ts, is_in, cpu);
}

static GPtrArray *
scan_switches(const TachoTrace *trace, const TachoWatch *watch)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  for (uint32_t cpu = 0; cpu < CPUS; cpu++) {
    const TachoSched *sched = &tacho_trace_cpu(trace, cpu)->sched;
    for (uint32_t row = 0; row < sched->switches.rows.count; row++) {
      const int64_t ts = sched->switches.rows.ts[row];
      if (ts >= watch->start && ts <= watch->end && leaver_at(sched, row) == watch->thread)
        g_ptr_array_add(lines, dup_switch_line(ts, false, cpu));
      if (ts >= watch->start && ts <= watch->end && sched->switches.thread[row] == watch->thread)
        g_ptr_array_add(lines, dup_switch_line(ts, true, cpu));
    }
  }
  g_ptr_array_sort(lines, compare_lines);
  return lines;
}

static void
test_switches(void)
{
  g_autoptr(TachoTrace) trace = load_random();
  for (int round = 0; round < ROUNDS; round++) {
    TachoWatch watch = random_watch(trace, TACHO_WATCH_SWITCHES);
    watch.once = round % 4 == 0;
    g_autoptr(TachoReport) report = tacho_watch_report(trace, &watch, NULL);
    g_autoptr(GPtrArray) expected = scan_switches(trace, &watch);
    g_assert_cmpuint(tacho_report_count_rows(report), ==, watch.once ? MIN(expected->len, 1) : expected->len);
    for (uint32_t row = 0; row < tacho_report_count_rows(report); row++) {
      const TachoCell *cells = tacho_report_cells(report, row);
      g_autofree char *line = dup_switch_line(cells[TS].integer, strcmp(cells[SWITCH_EVENT].text, "in") == 0,
                                              cells[SWITCH_CPU].integer);
      g_assert_cmpstr(line, ==, g_ptr_array_index(expected, row));
      const TachoPlace place = tacho_report_place(report, row);
      g_assert_cmpuint(place.kind == TACHO_PLACE_CPU_SLICE
                           ? tacho_trace_cpu(trace, place.id)->sched.switches.thread[place.row]
                           : place.id,
                       ==, watch.thread);
    }
  }
}

typedef struct {
  int64_t start;
  int64_t end;
} Stretch;

static gint
compare_starts(gconstpointer a, gconstpointer b)
{
  const int64_t first = ((const Stretch *)a)->start, second = ((const Stretch *)b)->start;
  return (first > second) - (first < second);
}

static int64_t
scan_first_leave(const TachoTrace *trace, TachoThreadId thread)
{
  int64_t first = trace->end;
  for (uint32_t cpu = 0; cpu < CPUS; cpu++) {
    const TachoSched *sched = &tacho_trace_cpu(trace, cpu)->sched;
    for (uint32_t row = 0; row < sched->switches.rows.count; row++)
      if (leaver_at(sched, row) == thread)
        first = MIN(first, sched->switches.rows.ts[row]);
  }
  return first;
}

/* The times in which the thread ran or may have, by their starts. */
static GArray *
scan_doubts(const TachoTrace *trace, TachoThreadId thread)
{
  GArray *doubts = g_array_new(FALSE, FALSE, sizeof(Stretch));
  for (uint32_t cpu = 0; cpu < CPUS; cpu++) {
    const TachoSched *sched = &tacho_trace_cpu(trace, cpu)->sched;
    const int64_t *ts = sched->switches.rows.ts;
    for (uint32_t gap = 0; gap < sched->gaps.rows.count; gap++) {
      Stretch stretch = { sched->gaps.rows.ts[gap], sched->gaps.end[gap] };
      if (sched->gaps.kind[gap] == TACHO_GAP_UNKNOWN && stretch.start < ts[0] &&
          leaver_at(sched, 0) != thread)
        stretch.end = MIN(stretch.end, scan_first_leave(trace, thread));
      g_array_append_val(doubts, stretch);
    }
    for (uint32_t row = 0; row < sched->switches.rows.count; row++) {
      if (sched->switches.thread[row] == thread)
        g_array_append_vals(doubts, &(Stretch){ ts[row], tacho_sched_slice_end(sched, row) }, 1);
      if (leaver_at(sched, row) == thread)
        g_array_append_vals(doubts, &(Stretch){ ts[row], ts[row] }, 1);
    }
  }
  g_array_append_vals(doubts, &(Stretch){ trace->end, trace->end }, 1);
  g_array_sort(doubts, compare_starts);
  return doubts;
}

static void
test_idle_stretches(void)
{
  g_autoptr(TachoTrace) trace = load_random();
  uint32_t total = 0;
  for (int round = 0; round < 4 * ROUNDS; round++) {
    const TachoWatch watch = random_watch(trace, TACHO_WATCH_IDLE);
    g_autoptr(TachoReport) report = tacho_watch_report(trace, &watch, NULL);
    g_autoptr(GArray) doubts = scan_doubts(trace, watch.thread);
    uint32_t row = 0;
    int64_t since = watch.start;
    for (guint i = 0; i < doubts->len; i++) {
      const Stretch doubt = g_array_index(doubts, Stretch, i);
      if (since + watch.period <= MIN(doubt.start, watch.end)) {
        g_assert_cmpuint(row, <, tacho_report_count_rows(report));
        g_assert_cmpint(tacho_report_cells(report, row)[IDLE_SINCE].integer, ==, since);
        g_assert_cmpint(tacho_report_cells(report, row++)[TS].integer, ==, since + watch.period);
      }
      since = MAX(since, doubt.end);
    }
    g_assert_cmpuint(row, ==, tacho_report_count_rows(report));
    total += row;
  }
  g_assert_cmpuint(total, >, ROUNDS);
}

/* The first to have the most time. */
static TachoHolding
scan_holder(const TachoTrace *trace, TachoHolding holding)
{
  const TachoSched *sched = &tacho_trace_cpu(trace, holding.cpu)->sched;
  g_autofree int64_t *times = g_new0(int64_t, trace->threads->len);
  holding.holder = TACHO_NO_THREAD;
  holding.held = 0;
  for (TachoRun run = tacho_sched_runs_from(sched, holding.start);
       tacho_sched_next_run(sched, holding.end, &run);) {
    const TachoThreadId thread = sched->switches.thread[run.row];
    times[thread] += run.end - run.start;
    if (times[thread] > holding.held) {
      holding.holder = thread;
      holding.held = times[thread];
    }
  }
  return holding;
}

static TachoTrace *
load_equal_turns(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  for (int32_t turn = 0; turn < 300 * CPUS; turn++)
    put_switch(bytes, turn % CPUS, turn, 1 + turn % 30, PREEMPTED, 1 + (turn + CPUS) % 30);
  return trace_load(bytes);
}

static void
test_holders(void)
{
  for (int has_ties = 0; has_ties <= 1; has_ties++) {
    g_autoptr(TachoTrace) trace = has_ties ? load_equal_turns() : load_random();
    TachoHolding holdings[600];
    for (size_t i = 0; i < G_N_ELEMENTS(holdings); i++) {
      const TachoWatch range = random_watch(trace, TACHO_WATCH_USAGE);
      holdings[i] =
          (TachoHolding){ range.start, i % 2 == 0 ? range.end : range.start + range.period, i % CPUS };
    }
    tacho_holders_find(trace, holdings, G_N_ELEMENTS(holdings), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(holdings); i++) {
      const TachoHolding expected = scan_holder(trace, holdings[i]);
      g_assert_cmpuint(holdings[i].holder, ==, expected.holder);
      g_assert_cmpint(holdings[i].held, ==, expected.held);
    }
  }
}

static void
test_limits(void)
{
  g_autoptr(TachoTrace) trace = load_random();
  const TachoWatch watch = { TACHO_WATCH_USAGE, TACHO_NO_THREAD, 0, TACHO_TIME_MAX, 1 };
  g_autoptr(TachoReport) report = tacho_watch_report(trace, &watch, NULL);
  assert_contains(report->remark, "too many reports");
  assert_contains(report->remark, "has gaps");

  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_null(tacho_watch_report(trace, &watch, cancellable));
}

typedef struct {
  TachoWatcher *watcher;
  GString *log;
  TachoObserverId victim;
} Listener;

static void
log_event(const TachoWatchEvent *event, void *data)
{
  const Listener *listener = data;
  g_string_append_printf(listener->log, "%c%d", "usi"[event->watch->kind], (int)event -> ts);
  if (event->watch->kind == TACHO_WATCH_IDLE)
    g_string_append_c(listener->log, "n?y"[event->scheduled]);
  g_string_append_c(listener->log, ' ');
  tacho_watcher_cancel(listener->watcher, listener->victim);
}

static TachoObserverId
observe(Listener *listener, TachoWatchKind kind, TachoThreadId thread)
{
  return tacho_watcher_observe(listener->watcher, &(TachoWatch){ kind, thread, 0, TACHO_TIME_MAX, 10 },
                               log_event, listener);
}

static void
run_thread(TachoWatcher *watcher, uint32_t cpu, TachoThreadId thread, int64_t start, int64_t end)
{
  tacho_watcher_switch(watcher, &(TachoSwitch){ start, cpu, TACHO_IDLE_THREAD, .next = thread, thread == 9 });
  tacho_watcher_switch(watcher, &(TachoSwitch){ end, cpu, thread, .next = TACHO_IDLE_THREAD });
}

static void
test_cancel_inside_callbacks(void)
{
  static const char *const expected[] = { "u10 ", "s1 ", "i12y " };
  for (TachoWatchKind kind = TACHO_WATCH_USAGE; kind <= TACHO_WATCH_IDLE; kind++) {
    g_autoptr(TachoWatcher) watcher = tacho_watcher_new();
    g_autoptr(GString) own_log = g_string_new(NULL), rival_log = g_string_new(NULL),
                       victim_log = g_string_new(NULL);
    Listener own = { watcher, own_log }, rival = { watcher, rival_log }, victim = { watcher, victim_log };
    tacho_watcher_see_cpu(watcher, 0, 0, TACHO_IDLE_THREAD);
    own.victim = observe(&own, kind, 7);
    const TachoObserverId survivor = observe(&rival, kind, 7);
    rival.victim = observe(&victim, kind, 7);
    run_thread(watcher, 0, 7, 1, 2);
    run_thread(watcher, 0, 7, 21, 22);
    tacho_watcher_heartbeat(watcher, 35);

    g_assert_cmpstr(own_log->str, ==, expected[kind]);
    g_assert_true(g_str_has_prefix(rival_log->str, own_log->str) && rival_log->len > own_log->len);
    g_assert_cmpstr(victim_log->str, ==, "");
    tacho_watcher_cancel(watcher, survivor);
    g_assert_false(tacho_watcher_is_observed(watcher));
  }
}

static void
test_unseen_is_not_idle(void)
{
  g_autoptr(TachoWatcher) watcher = tacho_watcher_new();
  g_autoptr(GString) log = g_string_new(NULL);
  Listener listener = { watcher, log };
  observe(&listener, TACHO_WATCH_IDLE, 7);
  observe(&listener, TACHO_WATCH_IDLE, 8);
  tacho_watcher_see_cpu(watcher, 0, 0, TACHO_IDLE_THREAD);
  tacho_watcher_await_cpu(watcher, 0, 1, TACHO_NO_THREAD);
  run_thread(watcher, 0, 7, 1, 50);
  tacho_watcher_see_cpu(watcher, 100, 1, TACHO_IDLE_THREAD);
  tacho_watcher_lose_cpu(watcher, 200, 1);
  tacho_watcher_heartbeat(watcher, 300);
  g_assert_cmpstr(log->str, ==, "i60y i110n ");
  tacho_watcher_see_cpu(watcher, 300, 1, 7);
  tacho_watcher_heartbeat(watcher, 400);
  g_assert_cmpstr(log->str, ==, "i60y i110n i310? ");
}

static void
test_counts(void)
{
  g_autoptr(TachoWatcher) watcher = tacho_watcher_new();
  g_autoptr(GString) log = g_string_new(NULL);
  Listener listener = { watcher, log };
  observe(&listener, TACHO_WATCH_SWITCHES, 7);
  run_thread(watcher, 0, 7, 1, 2);
  run_thread(watcher, 0, 9, 3, 4);
  tacho_watcher_other_event(watcher, 5);
  tacho_watcher_heartbeat(watcher, 10);
  run_thread(watcher, 0, 7, 6, 7);
  const TachoWatchCounts counts = tacho_watcher_counts(watcher);
  g_assert_cmpuint(counts.processed, ==, 7);
  g_assert_cmpuint(counts.ignored, ==, 3);
  g_assert_cmpuint(counts.relevant, ==, 2);
  g_assert_cmpuint(counts.unnamed, ==, 1);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/watches/periods-add-up", test_periods_add_up);
  g_test_add_func("/watches/switches", test_switches);
  g_test_add_func("/watches/idle-stretches", test_idle_stretches);
  g_test_add_func("/watches/holders", test_holders);
  g_test_add_func("/watches/limits", test_limits);
  g_test_add_func("/watches/cancel-inside-callbacks", test_cancel_inside_callbacks);
  g_test_add_func("/watches/unseen-is-not-idle", test_unseen_is_not_idle);
  g_test_add_func("/watches/counts", test_counts);
  return g_test_run();
}
