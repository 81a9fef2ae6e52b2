/* The critical path, by example and against a plain reference. */
#include "analysis/explain/explanation.h"
#include "support/answers.h"
#include "support/ask.h"
#include "support/kernel-text.h"
#include "support/run-cli.h"
#include "support/trace-writer.h"
#include "trace/derived/thread-states.h"

#define WAKING_LINE(cpu, ms, waker, tid)                                                                     \
  LINE(waker, cpu, ms, "sched_waking: comm=job pid=" #tid " prio=120 target_cpu=000")

enum {
  BLOCKED = 2
};

static TachoThreadId
thread_of(const TachoTrace *trace, int64_t tid)
{
  TachoThreadId thread = trace->threads->len - 1;
  while (tacho_trace_thread(trace, thread)->tid != tid)
    thread--;
  return thread;
}

/* "milliseconds tid cause via detail" for each step. */
static const char *
path_text(const TachoTrace *trace, int64_t tid, int64_t from_ms, int64_t to_ms)
{
  g_autoptr(TachoPath) path = tacho_path_new(trace, thread_of(trace, tid), trace->start + from_ms * MS,
                                             trace->start + to_ms * MS, (TachoPathOptions){ 0 }, NULL);
  GString *text = g_string_new(NULL);
  for (uint32_t i = 0; i < path->steps->len; i++) {
    const TachoPathStep *step = tacho_path_step(path, i);
    g_string_append_printf(text, "%d %d %s", (int)((step->end - step->start) / MS),
                           (int)tacho_trace_thread(trace, step->thread)->tid,
                           tacho_cause_get_word(step->cause));
    if (step->hop != TACHO_NO_HOP)
      g_string_append_printf(text, " %s", tacho_via_get_word(tacho_path_hop(path, step->hop)->via));
    g_string_append_printf(text, "%s%s\n", step->detail != NULL ? " " : "",
                           step->detail != NULL ? step->detail : "");
  }
  g_test_queue_free(text->str);
  return g_string_free(text, FALSE);
}

static void
test_through_three_threads(void)
{
  const char *path = shared_path("faults/why-through-three-threads.txt");
  if (path == NULL)
    return;
  g_assert_cmpstr(run_cli("why", path, "--thread", "100", "--format", "csv").out, ==,
                  "ts,dur,tid,thread,cause,via,detail,depth,process,utid\r\n"
                  "100000000000,10000000,100,job100,running,,,0,,1\r\n"
                  "100010000000,2000000,200,job200,cpu-wait,wakeup,job400,1,,3\r\n"
                  "100012000000,3000000,200,job200,running,wakeup,,1,,3\r\n"
                  "100015000000,5000000,300,job300,blocked,wakeup,,2,,4\r\n"
                  "100020000000,5000000,300,job300,running,wakeup,,2,,4\r\n"
                  "100025000000,5000000,200,job200,running,wakeup,,1,,3\r\n"
                  "100030000000,10000000,100,job100,running,,,0,,1\r\n");
  g_auto(Asker) asker = asker_new_for_path(path);
  assert_answer(
      &asker,
      "SELECT tid, cause, dur / 1000000 FROM tacho_why_by_cause((SELECT utid FROM thread WHERE tid = 100))",
      "100,running,20\n200,running,8\n300,blocked,5\n300,running,5\n200,cpu-wait,2\n");
}

#define TIMER_CHAIN                                                                                          \
  SWITCH_LINE(0, 000, 0, "R", 1)                                                                             \
  SWITCH_LINE(1, 000, 0, "R", 2)                                                                             \
  SWITCH_LINE(0, 010, 1, "S", 0)                                                                             \
  SWITCH_LINE(1, 015, 2, "S", 0)                                                                             \
  WAKING_LINE(1, 050, 0, 2)                                                                                  \
  SWITCH_LINE(1, 051, 0, "R", 2)                                                                             \
  WAKING_LINE(1, 060, 2, 1)                                                                                  \
  SWITCH_LINE(0, 060, 0, "R", 1) SWITCH_LINE(0, 070, 1, "S", 0) SWITCH_LINE(1, 070, 2, "S", 0)

static void
test_a_sleep_that_ends_after_the_range_has_its_waker(void)
{
  const TachoTrace *trace = load_kernel_text(TIMER_CHAIN);
  g_assert_cmpstr(path_text(trace, 1, 12, 20), ==, "3 2 running wakeup\n5 2 sleep wakeup\n");
  g_assert_cmpstr(path_text(trace, 1, 49, 61), ==,
                  "1 2 sleep wakeup\n1 2 cpu-wait wakeup idle\n9 2 running wakeup\n1 1 running\n");
}

static void
test_a_wait_has_a_step_for_each_holder(void)
{
  GByteArray *bytes = trace_new();
  put_switch(bytes, 0, 0, 0, RUNNABLE, 1);
  put_switch(bytes, 0, 2 * MS, 1, PREEMPTED, 2);
  put_switch(bytes, 0, 5 * MS, 2, SLEEPING, 3);
  put_switch(bytes, 0, 9 * MS, 3, SLEEPING, 1);
  g_assert_cmpstr(path_text(load_packets(bytes), 1, 2, 9), ==,
                  "3 1 cpu-wait worker-2\n4 1 cpu-wait worker-3\n");
}

static const char *
explain_range(const TachoTrace *trace, int64_t tid, int64_t from_ms, int64_t to_ms)
{
  const TachoQuestion question = { TACHO_NOWHERE, thread_of(trace, tid), trace->start + from_ms * MS,
                                   trace->start + to_ms * MS };
  g_autoptr(TachoExplanation) explanation = tacho_explanation_new((TachoTrace *)trace, &question, NULL);
  char *markdown = tacho_explanation_dup_markdown(explanation, "a.txt");
  g_test_queue_free(markdown);
  return markdown;
}

static void
test_a_sentence_reaches_the_end_of_the_chain(void)
{
  const TachoTrace *trace = load_kernel_text(
      SWITCH_LINE(0, 000, 0, "R", 1) SWITCH_LINE(0, 001, 1, "S", 2) SWITCH_LINE(0, 002, 2, "S", 3)
          SWITCH_LINE(0, 003, 3, "S", 0) WAKING_LINE(0, 050, 0, 3) SWITCH_LINE(0, 050, 0, "R", 3)
              WAKING_LINE(0, 051, 3, 2) SWITCH_LINE(0, 051, 3, "S", 2) WAKING_LINE(0, 052, 2, 1)
                  SWITCH_LINE(0, 052, 2, "S", 1) SWITCH_LINE(0, 053, 1, "S", 0));
  assert_contains(explain_range(trace, 1, 1, 52),
                  "- 51 ms waiting for job \\[2\\], which waited 49 ms for job \\[3\\]. "
                  "At the end of that chain, job \\[3\\] slept 47 ms\n");
  assert_contains(explain_range(trace, 3, 3, 53),
                  "- 47 ms asleep until a timer or an interrupt\n"
                  "- 2 ms asleep, and the trace does not tell what woke it\n");
}

static void
test_the_command_needs_one_thread(void)
{
  const char *path = scratch_write("chain.txt", TIMER_CHAIN, strlen(TIMER_CHAIN));
  assert_cli_refuses(run_cli("why", path), 2, "Name one thread");
  assert_cli_refuses(run_cli("why", path, "--thread", "job"), 1, "choose one by its id: 1, 2");
  assert_cli_refuses(run_cli("why", path, "--thread", "9"), 1, "no thread");
}

static void
test_without_wakeups_it_says_why(void)
{
  const char *lines = SWITCH_LINE(0, 000, 0, "R", 1) SWITCH_LINE(0, 010, 1, "S", 2)
      SWITCH_LINE(0, 030, 2, "S", 1) SWITCH_LINE(0, 040, 1, "S", 0);
  g_assert_cmpstr(path_text(load_kernel_text(lines), 1, 0, 40), ==,
                  "10 1 running\n20 1 sleep\n10 1 running\n");
  assert_contains(run_cli("why", scratch_write("t.txt", lines, strlen(lines)), "--thread", "1").err,
                  "Wakeups were not recorded");
}

static void
test_before_its_creation_a_thread_has_its_creators_path(void)
{
  GByteArray *bytes = trace_new();
  put_switch(bytes, 0, 0, 0, RUNNABLE, 1);
  put_switch(bytes, 0, 5 * MS, 1, SLEEPING, 2);
  put_new_task(bytes, 15 * MS, 2, 3, "child", true);
  put_switch(bytes, 0, 16 * MS, 2, SLEEPING, 3);
  put_waking(bytes, 0, 20 * MS, 3, 1);
  put_switch(bytes, 0, 20 * MS, 3, SLEEPING, 1);
  put_switch(bytes, 0, 21 * MS, 1, SLEEPING, 0);
  g_assert_cmpstr(path_text(load_packets(bytes), 1, 5, 20), ==,
                  "10 2 running wakeup\n1 3 cpu-wait wakeup worker-2\n4 3 running wakeup\n");
}

static void
test_slices_name_steps_and_locks(void)
{
  const TachoTrace *trace = load_kernel_text(
      SWITCH_LINE(0, 000, 0, "R", 1) MARKER_LINE(1, 002, "B|1|outer")
          MARKER_LINE(1, 004, "B|1|Lock contention on x (owner tid: 2)") SWITCH_LINE(0, 005, 1, "S", 2)
              WAKING_LINE(0, 009, 2, 1) SWITCH_LINE(0, 009, 2, "S", 1) MARKER_LINE(1, 009, "E|1")
                  MARKER_LINE(1, 012, "E|1") SWITCH_LINE(0, 013, 1, "S", 0));
  g_assert_cmpstr(
      path_text(trace, 1, 0, 13), ==,
      "2 1 running\n2 1 running outer\n1 1 running Lock contention on x (owner tid: 2)\n4 2 running lock\n"
      "3 1 running outer\n1 1 running\n");
}

static void
test_a_deep_chain_costs_no_stack(void)
{
  enum {
    DEPTH = 20000
  };
  GByteArray *bytes = trace_new();
  for (int tid = 1; tid <= DEPTH; tid++)
    put_switch(bytes, 0, tid * US, tid - 1, SLEEPING, tid);
  for (int tid = DEPTH; tid > 0; tid--) {
    put_waking(bytes, 0, (2 * DEPTH - tid + 1) * US, tid, MAX(tid - 1, 1));
    put_switch(bytes, 0, (2 * DEPTH - tid + 1) * US, tid, SLEEPING, tid - 1);
  }
  const TachoTrace *trace = load_packets(bytes);
  g_autoptr(TachoPath) path =
      tacho_path_new(trace, thread_of(trace, 1), trace->start, trace->end, (TachoPathOptions){ 0 }, NULL);
  g_assert_cmpuint(path->depth, ==, DEPTH - 1);
  g_assert_cmpuint(path->steps->len, ==, 2 * DEPTH - 1);
}

static void
test_markdown_keeps_names_as_text(void)
{
  const TachoTrace *trace = load_kernel_text(SWITCH_LINE(0, 000, 0, "R", 1) MARKER_LINE(
      1, 001, "B|1|*a* [b](http://c) <d> @e") MARKER_LINE(1, 003, "E|1") SWITCH_LINE(0, 004, 1, "S", 0));
  TachoQuestion question;
  g_assert_true(tacho_question_init(
      &question, trace, tacho_place_in_thread(trace, thread_of(trace, 1), trace->start + 2 * MS)));
  g_autoptr(TachoExplanation) explanation = tacho_explanation_new((TachoTrace *)trace, &question, NULL);
  g_autofree char *markdown = tacho_explanation_dup_markdown(explanation, "a.txt");
  assert_contains(markdown, "### \\*a\\* \\[b\\](http\\://c) \\<d\\> \\@e\n");
  assert_contains(markdown, "\n#### Where the Time Went\n\n- 2 ms running (in \\*a\\* ");
}

/* A scheduler that notes what every thread does in every tick, and who ends each wait. */

enum {
  CPUS = 3,
  THREADS = 9, /* with the idle task */
  TICKS = 400,
  TICK = 1000,
};

typedef struct {
  TachoCause cause[THREADS][TICKS];
  int waker[THREADS][TICKS]; /* or 0 */
  int waiting_since[THREADS];
  int on_cpu[CPUS];
  GByteArray *bytes;
} Model;

static bool
is_waiting(TachoCause cause)
{
  return cause == TACHO_CAUSE_SLEEP || cause == TACHO_CAUSE_BLOCKED || cause == TACHO_CAUSE_UNKNOWN;
}

static void
become(Model *model, int tid, int tick, TachoCause cause)
{
  for (int later = tick; later < TICKS; later++)
    model->cause[tid][later] = cause;
  model->waiting_since[tid] = tick;
}

static void
wake_someone(Model *model, uint32_t cpu, int tick)
{
  const int tid = g_test_rand_int_range(1, THREADS), waker = model->on_cpu[cpu];
  const bool is_interrupt = g_test_rand_int_range(0, 4) == 0;
  /* Wakeups come before switches of the same time. */
  if (!is_waiting(model->cause[tid][tick]) || model->waiting_since[tid] == tick)
    return;
  for (int earlier = model->waiting_since[tid]; earlier < tick; earlier++)
    model->waker[tid][earlier] = is_interrupt ? 0 : waker;
  become(model, tid, tick, TACHO_CAUSE_CPU_WAIT);
  Pftrace__SchedWakeup waking = { MESSAGE(sched_wakeup), SET(pid, tid), SET(prio, 120) };
  put_event(model->bytes, cpu, (int64_t)tick * TICK, waker,
            (Pftrace__FtraceEvent){ SET(common_flags, is_interrupt ? 0x08 : 0), .sched_waking = &waking });
}

static void
switch_threads(Model *model, uint32_t cpu, int tick)
{
  static const int64_t states[] = { PREEMPTED, SLEEPING, SLEEPING, BLOCKED };
  const int prev = model->on_cpu[cpu];
  int next = g_test_rand_int_range(1, THREADS);
  const bool was_just_preempted =
      model->waiting_since[next] == tick && model->cause[next][tick - 1] == TACHO_CAUSE_RUNNING;
  next = model->cause[next][tick] == TACHO_CAUSE_CPU_WAIT && !was_just_preempted ? next : 0;
  if (next == 0 && (prev == 0 || g_test_rand_int_range(0, 3) > 0))
    return;
  const int64_t state = prev != 0 ? states[g_test_rand_int_range(0, G_N_ELEMENTS(states))] : RUNNABLE;
  const TachoCause asleep = state == SLEEPING ? TACHO_CAUSE_SLEEP : TACHO_CAUSE_BLOCKED;
  become(model, prev, tick, state == PREEMPTED ? TACHO_CAUSE_CPU_WAIT : asleep);
  become(model, next, tick, TACHO_CAUSE_RUNNING);
  model->on_cpu[cpu] = next;
  put_switch(model->bytes, cpu, (int64_t)tick * TICK, prev, state, next);
}

static const TachoTrace *
simulate(Model *model)
{
  model->bytes = trace_new();
  for (int tid = 0; tid < THREADS; tid++)
    become(model, tid, 0, tid >= 1 && tid <= CPUS ? TACHO_CAUSE_RUNNING : TACHO_CAUSE_UNKNOWN);
  for (uint32_t cpu = 0; cpu < CPUS; cpu++)
    put_switch(model->bytes, cpu, 0, 0, RUNNABLE, model->on_cpu[cpu] = (int)cpu + 1);
  for (int tick = 1; tick < TICKS; tick++) {
    for (uint32_t cpu = 0; cpu < CPUS; cpu++)
      if (g_test_rand_int_range(0, 3) == 0)
        wake_someone(model, cpu, tick);
    for (uint32_t cpu = 0; cpu < CPUS; cpu++)
      switch_threads(model, cpu, tick);
  }
  for (uint32_t cpu = 0; cpu < CPUS; cpu++)
    put_switch(model->bytes, cpu, (int64_t)TICKS * TICK, model->on_cpu[cpu], SLEEPING, 100 + (int)cpu);
  return load_packets(model->bytes);
}

static int
follow_plainly(const Model *model, int tid, int tick, uint32_t *depth)
{
  if (!is_waiting(model->cause[tid][tick]) || model->waker[tid][tick] == 0)
    return tid;
  ++*depth;
  return follow_plainly(model, model->waker[tid][tick], tick, depth);
}

/* By the states that the timeline draws. */
static void
assert_was_in_that_state(const TachoTrace *trace, const TachoPathStep *step)
{
  static const TachoCause causes[] = {
    [TACHO_DOING_RUNNING] = TACHO_CAUSE_RUNNING,    [TACHO_DOING_RUNNABLE] = TACHO_CAUSE_CPU_WAIT,
    [TACHO_DOING_PREEMPTED] = TACHO_CAUSE_CPU_WAIT, [TACHO_DOING_UNINTERRUPTIBLE] = TACHO_CAUSE_BLOCKED,
    [TACHO_DOING_SLEEPING] = TACHO_CAUSE_SLEEP,     [TACHO_DOING_OTHER] = TACHO_CAUSE_SLEEP,
    [TACHO_DOING_UNKNOWN] = TACHO_CAUSE_UNKNOWN,    [TACHO_DOING_EXITED] = TACHO_CAUSE_UNKNOWN,
  };
  const TachoStates *states = tacho_trace_states(trace, step->thread);
  const int64_t times[] = { step->start, step->end - 1 };
  for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
    const uint32_t row = tacho_rows_find(&states->rows, times[i]);
    TachoCause cause = row != TACHO_NO_ROW ? causes[tacho_doing(states->state[row], states->flags[row])]
                                           : TACHO_CAUSE_UNKNOWN;
    if (cause == TACHO_CAUSE_BLOCKED && states->flags[row] & TACHO_SPELL_WAITS_FOR_IO)
      cause = TACHO_CAUSE_IO;
    g_assert_cmpstr(tacho_cause_get_word(step->cause), ==, tacho_cause_get_word(cause));
  }
}

/* With windows small enough that it has to look beyond them. */
static TachoPath *
new_checked_path(const TachoTrace *trace, TachoThreadId thread, int64_t start, int64_t end)
{
  const TachoPathOptions options = { .window = 1U << g_test_rand_int_range(0, 12) };
  TachoPath *path = tacho_path_new(trace, thread, start, end, options, NULL);
  for (uint32_t i = 0; i < path->steps->len; i++) {
    const TachoPathStep *step = tacho_path_step(path, i);
    g_assert_cmpint(step->start, ==, start);
    g_assert_cmpint(step->end, >, start);
    assert_was_in_that_state(trace, step);
    start = step->end;
  }
  g_assert_cmpint(start, ==, end);
  return path;
}

static void
test_random_schedules_equal_the_reference(void)
{
  uint32_t deepest = 0;
  for (int round = 0; round < 30; round++) {
    g_autofree Model *model = g_new0(Model, 1);
    const TachoTrace *trace = simulate(model);
    build_all_states(trace);
    for (int tid = 1; tid < THREADS; tid++) {
      const int from = g_test_rand_int_range(0, 2) * g_test_rand_int_range(0, TICKS),
                to = g_test_rand_int_range(from, TICKS) + 1;
      g_autoptr(TachoPath) path =
          new_checked_path(trace, thread_of(trace, tid), T0 + (int64_t)from * TICK, T0 + (int64_t)to * TICK);
      for (int tick = from; tick < to; tick++) {
        const TachoPathStep *step =
            tacho_path_step(path, tacho_path_find_step(path, T0 + (int64_t)tick * TICK));
        uint32_t depth = 0;
        const int last = follow_plainly(model, tid, tick, &depth);
        g_assert_cmpint(tacho_trace_thread(trace, step->thread)->tid, ==, last);
        g_assert_cmpint(step->cause, ==, model->cause[last][tick]);
        g_assert_cmpuint(step->hop != TACHO_NO_HOP ? tacho_path_hop(path, step->hop)->depth : 0, ==, depth);
        deepest = MAX(deepest, depth);
      }
    }
  }
  g_assert_cmpuint(deepest, >=, 4);
}

static void
check_random_paths(const TachoTrace *trace)
{
  build_all_states(trace);
  for (int round = 0; round < 25; round++) {
    const TachoSwitches *switches = &tacho_trace_cpu(trace, 0)->sched.switches;
    const TachoThreadId thread = switches->thread[g_test_rand_int_range(0, (int)switches->rows.count)];
    const int64_t start =
        trace->start + (int64_t)(g_test_rand_double() * (double)(trace->end - trace->start - 1));
    if (thread != TACHO_IDLE_THREAD)
      tacho_path_free(new_checked_path(trace, thread, start, MIN(start + 300 * MS, trace->end)));
  }
}

static void
test_paths_tile_traces_with_gaps(void)
{
  for (int round = 0; round < 5; round++)
    check_random_paths(load_packets(trace_random(4, 300)));
}

static void
test_paths_tile_a_real_trace(gconstpointer name)
{
  const char *path = shared_path(name);
  g_autoptr(TachoTrace) trace = path != NULL ? import_path(path, NULL) : NULL;
  if (path != NULL)
    check_random_paths(trace);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/paths/through-three-threads", test_through_three_threads);
  g_test_add_func("/paths/a-sleep-that-ends-after-the-range-has-its-waker",
                  test_a_sleep_that_ends_after_the_range_has_its_waker);
  g_test_add_func("/paths/a-wait-has-a-step-for-each-holder", test_a_wait_has_a_step_for_each_holder);
  g_test_add_func("/paths/a-sentence-reaches-the-end-of-the-chain",
                  test_a_sentence_reaches_the_end_of_the_chain);
  g_test_add_func("/paths/the-command-needs-one-thread", test_the_command_needs_one_thread);
  g_test_add_func("/paths/without-wakeups-it-says-why", test_without_wakeups_it_says_why);
  g_test_add_func("/paths/before-its-creation-a-thread-has-its-creators-path",
                  test_before_its_creation_a_thread_has_its_creators_path);
  g_test_add_func("/paths/slices-name-steps-and-locks", test_slices_name_steps_and_locks);
  g_test_add_func("/paths/a-deep-chain-costs-no-stack", test_a_deep_chain_costs_no_stack);
  g_test_add_func("/paths/markdown-keeps-names-as-text", test_markdown_keeps_names_as_text);
  g_test_add_func("/paths/random-schedules-equal-the-reference", test_random_schedules_equal_the_reference);
  g_test_add_func("/paths/paths-tile-traces-with-gaps", test_paths_tile_traces_with_gaps);
  g_test_add_data_func("/paths/tile/android-15", "traces/armv7-go-api35-startup.pftrace",
                       test_paths_tile_a_real_trace);
  g_test_add_data_func("/paths/tile/android-7", "traces/nexus5x-api24-startup.pftrace",
                       test_paths_tile_a_real_trace);
  g_test_add_data_func("/paths/tile/lost-events", "cases/events-lost.pftrace", test_paths_tile_a_real_trace);
  return g_test_run();
}
