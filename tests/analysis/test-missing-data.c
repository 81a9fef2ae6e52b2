/* Time that nobody can vouch for: data that ends early, begins late, or has holes. */
#include "analysis/compare.h"
#include "analysis/sched/state-times.h"
#include "analysis/whole-reports.h"
#include "support/fields.h"
#include "support/kernel-text.h"
#include "support/trace-writer.h"
#include "trace/derived/thread-states.h"

#define CPU_TIMES "cpu cpu_ns idle_ns unknown_ns"

/* Thread 7 runs for 100 ms and is back on its CPU at 1 s. Memory is polled until 10 s. */
static GByteArray *
ends_at_one_second(void)
{
  GByteArray *bytes = trace_new();
  put_frequency(bytes, 0, 0, 1000000);
  put_slice(bytes, 0, 0, 100 * MS, 7);
  put_idle(bytes, 0, 100 * MS, 1);
  put_switch(bytes, 0, 500 * MS, 0, RUNNABLE, 8);
  put_marker(bytes, 500 * MS, 8, "B|8|open");
  put_switch(bytes, 0, 500 * MS, 8, SLEEPING, 0);
  put_idle(bytes, 0, SECOND, TACHO_NOT_IDLE);
  put_switch(bytes, 0, SECOND, 0, RUNNABLE, 7);
  put_fields(bytes, 10 * SECOND, "7{1{1:2 2:1000}}");
  return bytes;
}

static void
test_nothing_runs_past_the_kernels_data(void)
{
  const TachoTrace *trace = load_packets(ends_at_one_second());
  const TachoScope whole = whole_of(trace);
  assert_report(usage(trace, TACHO_BY_CPU), CPU_TIMES, "0,100 ms,900 ms,9 s\n");
  assert_report(residency(trace), "state time_ns percent_of_range",
                "active,100 ms,10.0%\nidle,900 ms,90.0%\nunknown,9 s,—\n");
  assert_report(tacho_state_times_report(&whole, NULL), "tid running_ns sleeping_ns unknown_ns",
                "7,100 ms,900 ms,9 s\n8,0 ns,500 ms,9.5 s\n");
  assert_report(slices(trace), "name count total_ns unfinished unfinished_ns", "open,0,—,1,500 ms\n");
  assert_table(trace, "sched", "0,100000000,0,7,S\n500000000,0,0,8,S\n1000000000,-1,0,7,\n");

  /* What the thread's track draws. */
  const TachoThreadId thread = tacho_trace_cpu(trace, 0)->sched.switches.thread[0];
  g_autoptr(GArray) threads = g_array_append_val(g_array_new(FALSE, FALSE, sizeof thread), thread);
  tacho_trace_build_states(trace, threads, NULL);
  const TachoStates *states = tacho_trace_states(trace, thread);
  g_assert_cmpint(tacho_states_sum(states, states->rows.count, trace->end).running, ==, 100 * MS);
}

static void
test_shares_are_of_the_recorded_time(void)
{
  const TachoTrace *trace = load_packets(ends_at_one_second());
  const TachoReport *whole = keep_report(usage(trace, TACHO_BY_THREAD));
  g_assert_cmpstr(report_text(whole, "percent_of_one_cpu"), ==, "10.0%\n0.0%\n");
  assert_contains(whole->remark, "90% of the range has no data; shares are of the recorded 1 s");

  const TachoScope range = range_of(trace, 0, 2 * SECOND);
  const TachoReport *given = keep_report(tacho_usage_report(&range, TACHO_BY_THREAD, 0, NULL));
  g_assert_cmpstr(report_text(given, "percent_of_one_cpu"), ==, "5.0%\n0.0%\n");
  g_assert_cmpstr(given->remark, ==, "50% of the range has no data");
}

static void
test_a_mostly_unknown_side_has_no_relative_change(void)
{
  GByteArray *bytes = trace_new();
  put_fields(bytes, 0, "7{1{1:2 2:1000}}");
  put_slice(bytes, 0, 96 * MS, 104 * MS, 7);
  const TachoTrace *trace = load_packets(bytes);
  const TachoScope first = range_of(trace, 0, 100 * MS), second = range_of(trace, 100 * MS, 200 * MS),
                   none = range_of(trace, 0, 50 * MS), whole = whole_of(trace);
  const TachoReport *report =
      keep_report(tacho_compare_report(&first, NULL, &second, NULL, TACHO_COMPARE_CPU_TIME, NULL));
  g_assert_cmpstr(report_text(report, "before after change_percent"), ==, "4 ms,100 ms,—\n");
  assert_contains(report->remark, "“Before” is 96% unknown");
  assert_report(tacho_compare_report(&second, NULL, &none, NULL, TACHO_COMPARE_CPU_TIME, NULL),
                "before after change", "100 ms,—,—\n");
  assert_report(tacho_compare_report(&whole, NULL, &whole, NULL, TACHO_COMPARE_CPU_TIME, NULL),
                "change_percent", "0.0%\n");
}

/* Thread 7 has CPU 0 from the start, and the others switch in rounds of 10 ms. */
static GByteArray *
recorded_in_rounds(void)
{
  GByteArray *bytes = trace_new();
  put_fields(bytes, 0, "45{4:'Perfetto v50.0'}");
  put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
  for (int round = 0; round < 5; round++)
    for (uint32_t cpu = 1; cpu <= 2; cpu++)
      put_slice(bytes, cpu, 10 * MS * round, 10 * MS, 7 + (int32_t)cpu);
  return bytes;
}

static void
test_a_cut_ends_each_cpu_by_itself(void)
{
  GByteArray *whole = recorded_in_rounds();
  put_fields(whole, 0, "34{1:2}");
  assert_report(usage(load_packets(whole), TACHO_BY_CPU), "cpu_ns unknown_ns",
                "50 ms,0 ns\n50 ms,0 ns\n50 ms,0 ns\n");

  GByteArray *closed = recorded_in_rounds();
  put_fields(closed, 50 * MS, "69{5:1}");
  assert_report(usage(load_packets(closed), TACHO_BY_CPU), "unknown_ns", "0 ns\n0 ns\n0 ns\n");

  /* Between two packets, only the missing statistics tell of the cut. */
  assert_report(usage(load_packets(recorded_in_rounds()), TACHO_BY_CPU), "cpu_ns unknown_ns",
                "30 ms,20 ms\n50 ms,0 ns\n50 ms,0 ns\n");

  GByteArray *cut = recorded_in_rounds();
  assert_report(usage(load_packets(g_byte_array_set_size(cut, cut->len - 3)), TACHO_BY_CPU),
                "cpu_ns unknown_ns", "30 ms,20 ms\n50 ms,0 ns\n40 ms,10 ms\n");
}

static void
test_a_late_event_does_not_outlast_tracing(void)
{
  GByteArray *bytes = trace_new();
  put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
  put_fields(bytes, 10 * MS, "69{5:1}");
  put_marker(bytes, 15 * SECOND, 7, "I|7|late");
  assert_report(usage(load_packets(bytes), TACHO_BY_THREAD), "cpu_ns", "10 ms\n");
}

static void
test_cut_text_that_goes_cpu_by_cpu(void)
{
#define BY_CPU SWITCH_LINE(0, 000, 0, "R", 7) SWITCH_LINE(0, 090, 7, "S", 0) SWITCH_LINE(1, 000, 0, "R", 8)
  assert_report(usage(load_kernel_text(BY_CPU), TACHO_BY_CPU), "cpu_ns", "90 ms\n90 ms\n");
  assert_report(usage(load_kernel_text(BY_CPU "  job-8 [1] d..2. 100.0"), TACHO_BY_CPU), "cpu_ns",
                "90 ms\n0 ns\n");
}

static void
test_an_end_on_a_cpu_that_was_cut(void)
{
  GByteArray *bytes = trace_new();
  put_fields(bytes, 0, "69{2:1}");
  put_slice(bytes, 1, 0, MS, 8);
  put_marker(bytes, 0, 7, "B|7|moved");
  put_marker(bytes, 80 * MS, 7, "E|7");
  assert_report(slices(load_packets(bytes)), "count unfinished", "0,1\n");
}

static void
test_damage_that_takes_a_whole_cpu(void)
{
  static const uint8_t zeros[64];
  GByteArray *bytes = trace_new();
  put_waking(bytes, 0, 0, 0, 7);
  put_slice(bytes, 0, 0, MS, 8);
  put_slice(bytes, 0, 90 * MS, MS, 7);
  g_byte_array_append(bytes, zeros, sizeof zeros);
  put_slice(bytes, 2, 0, 91 * MS, 9);
  const TachoTrace *trace = load_packets(bytes);
  assert_report(waits(trace), "tid", "");
  assert_contains(report_text(keep_report(usage(trace, TACHO_BY_CPU)), "cpu lost_ns"), "\n1,91 ms\n");
}

static void
test_a_file_without_its_head(void)
{
  GByteArray *bytes = trace_begin(NULL);
  put_switch(bytes, 1, 0, 7, RUNNABLE, 0);
  put_switch(bytes, 1, 20 * MS, 0, RUNNABLE, 7);
  put_switch(bytes, 0, 30 * MS, 8, SLEEPING, 0);
  put_fields(bytes, 0, "34{1:2}");
  assert_report(waits(load_packets(bytes)), "wait_ns", "");
}

static void
test_one_cpu_that_lost_its_events(void)
{
  GByteArray *bytes = trace_new();
  for (uint32_t cpu = 0; cpu < 16; cpu++)
    put_slice(bytes, cpu, 0, cpu == 0 ? MS : 100 * MS, 7 + (int32_t)cpu);
  put_loss(bytes, 0);
  const TachoScope scope = whole_of(load_packets(bytes));
  const TachoReport *report =
      keep_report(tacho_compare_report(&scope, NULL, &scope, NULL, TACHO_COMPARE_CPU_TIME, NULL));
  g_assert_cmpint(report_cell(report, 0, "change_percent")->type, ==, TACHO_CELL_UNKNOWN);
  assert_contains(report->remark, "“Before” is 99% unknown on one CPU");
}

static void
test_a_last_switch_that_is_missing(void)
{
  const TachoTrace *moved = load_kernel_text(SWITCH_LINE(0, 000, 0, "R", 7) SWITCH_LINE(1, 005, 0, "R", 7)
                                                 SWITCH_LINE(1, 006, 7, "S", 0) LINE(0, 1, 099, "other:"));
  assert_report(usage(moved, TACHO_BY_THREAD), "cpu_ns", "1 ms\n");
  const TachoTrace *offline = load_kernel_text(SWITCH_LINE(1, 000, 0, "R", 7) LINE(
      0, 0, 005, "sched_cpu_hotplug: cpu 1 offline error=0") LINE(0, 0, 099, "other:"));
  assert_report(usage(offline, TACHO_BY_THREAD), "cpu_ns", "5 ms\n");
}

static void
test_two_recordings_in_one_file(void)
{
  const TachoTrace *text = load_kernel_text(SWITCH_LINE(0, 000, 0, "R", 7) SWITCH_LINE(
      0, 001, 7, "R+", 8) "# tracer: nop\n" SWITCH_LINE(0, 900, 8, "S", 7) SWITCH_LINE(0, 901, 7, "S", 0));
  GByteArray *bytes = trace_new();
  put_fields(bytes, 0, "69{2:1}");
  put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
  put_switch(bytes, 0, MS, 7, PREEMPTED, 8);
  put_fields(bytes, 900 * MS, "69{2:1}");
  put_switch(bytes, 0, 900 * MS, 8, SLEEPING, 7);
  put_switch(bytes, 0, 901 * MS, 7, SLEEPING, 0);
  const TachoTrace *traces[] = { text, load_packets(bytes) };
  for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
    assert_report(usage(traces[i], TACHO_BY_CPU), "cpu_ns", "2 ms\n");
    assert_report(waits(traces[i]), "wait_ns", "");
  }
}

static void
test_an_async_slice_begun_again_after_a_loss(void)
{
  const TachoTrace *trace = load_kernel_text(
      MARKER_LINE(7, 001, "S|7|load|1") "CPU:0 [LOST 500 EVENTS]\n" MARKER_LINE(7, 052, "S|7|load|1")
          MARKER_LINE(7, 053, "F|7|load|1"));
  assert_report(slices(trace), "count total_ns unfinished", "1,1 ms,1\n");
}

static void
test_a_wrapped_buffer(void)
{
#define WRAPPED                                                                                              \
  SWITCH_LINE(0, 000, 0, "R", 7)                                                                             \
  SWITCH_LINE(0, 010, 7, "R+", 0) SWITCH_LINE(1, 050, 8, "S", 0) SWITCH_LINE(0, 060, 0, "R", 7)
  assert_report(waits(load_kernel_text(WRAPPED)), "wait_ns", "50 ms\n");
  assert_report(waits(load_kernel_text("##### CPU 1 buffer started ####\n" WRAPPED)), "wait_ns", "");
  const TachoTrace *trace = load_kernel_text("# entries-in-buffer/entries-written: 4/900   #P:2\n" WRAPPED);
  const TachoScope scope = whole_of(trace);
  assert_report(waits(trace), "wait_ns", "");
  assert_report(tacho_state_times_report(&scope, NULL), "tid preempted_ns unknown_ns",
                "7,10 ms,40 ms\n8,0 ns,50 ms\n");

  /* The recorder's ring has lost CPU 0's bundle of the oldest round. */
  GByteArray *bytes = trace_new();
  put_switch(bytes, 1, 0, 7, PREEMPTED, 0);
  put_switch(bytes, 1, 20 * MS, 0, RUNNABLE, 7);
  put_switch(bytes, 0, 30 * MS, 8, SLEEPING, 0);
  put_fields(bytes, 0, "35{1{13:4096}}");
  assert_report(waits(load_packets(bytes)), "wait_ns", "");
}

static void
assert_offline_for_90_ms(const TachoTrace *trace)
{
  assert_contains(report_text(keep_report(residency(trace)), "cpu state time_ns"),
                  "1,active,10 ms\n1,offline,90 ms\n");
  assert_report(waits(trace), "wait_ns idle_cpu", "54 ms,—\n");
  assert_report(usage(trace, TACHO_BY_CPU), "idle_ns offline_ns", "0 ns,0 ns\n90 ms,90 ms\n");
}

static void
test_hotplug_in_text(void)
{
#define AROUND(down, up)                                                                                     \
  LINE(7, 0, 000, "cpu_frequency: state=2000000 cpu_id=1")                                                   \
  SWITCH_LINE(0, 000, 0, "R", 7)                                                                             \
  SWITCH_LINE(1, 000, 0, "R", 9)                                                                             \
  LINE(7, 0, 004, down)                                                                                      \
  SWITCH_LINE(1, 005, 9, "P", 0)                                                                             \
  LINE(7, 0, 006, "sched_waking: comm=job pid=8 prio=120 target_cpu=000")                                    \
  SWITCH_LINE(0, 060, 7, "S", 8)                                                                             \
  SWITCH_LINE(1, 095, 0, "R", 9) LINE(8, 0, 096, up) SWITCH_LINE(0, 100, 8, "S", 0)
  assert_offline_for_90_ms(load_kernel_text(
      AROUND("sched_cpu_hotplug: cpu 1 offline error=0", "sched_cpu_hotplug: cpu 1 online error=0")));
  assert_offline_for_90_ms(
      load_kernel_text(AROUND("cpuhp_enter: cpu: 0001 target:   0 step:  87 (takedown_cpu)",
                              "cpuhp_enter: cpu: 0001 target: 233 step:  90 (smpboot_unpark_threads)")));
  assert_offline_for_90_ms(
      load_kernel_text(AROUND("cpuhp_exit:  cpu: 0001  state:   0 step:   0 ret: 0", "other:")));
  assert_report(waits(load_kernel_text(AROUND("sched_cpu_hotplug: cpu 1 offline error=-16", "other:"))),
                "idle_cpu", "1\n");
}

static void
test_hotplug_in_packets(void)
{
  static const char *const downs[] = { "19{1:1 2:0 3:0}", "345{1:1 2:5 3:87 4:0}", "344{1:1 3:87 4:0}",
                                       "343{1:1 2:0 3:0 4:0}" };
  for (size_t i = 0; i < G_N_ELEMENTS(downs); i++) {
    GByteArray *bytes = trace_new();
    put_frequency(bytes, 1, 0, 2000000);
    put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
    put_slice(bytes, 1, 0, 5 * MS, 9);
    put_event_fields(bytes, 5 * MS, 7, downs[i]);
    put_waking(bytes, 0, 6 * MS, 7, 8);
    put_switch(bytes, 0, 60 * MS, 7, SLEEPING, 8);
    put_slice(bytes, 1, 95 * MS, 5 * MS, 9);
    assert_offline_for_90_ms(load_packets(bytes));
  }

  GByteArray *bytes = trace_new();
  put_frequency(bytes, 1, 0, 2000000);
  put_event_fields(bytes, 30 * MS, 7, "19{1:1 2:0 3:1}");
  put_frequency(bytes, 1, 40 * MS, 2000000);
  assert_contains(report_text(keep_report(residency(load_packets(bytes))), "cpu state time_ns"),
                  "1,active,10 ms\n1,offline,30 ms\n");
}

static void
test_a_cpu_without_idle_events(void)
{
  GByteArray *bytes = trace_new();
  for (uint32_t cpu = 0; cpu < 3; cpu++)
    put_frequency(bytes, cpu, 0, 2000000);
  put_idle(bytes, 0, 4 * MS, 1);
  put_idle(bytes, 0, 10 * MS, TACHO_NOT_IDLE);
  put_slice(bytes, 2, 0, 3 * MS, 7);
  assert_report(residency(load_packets(bytes)), "cpu state time_ns",
                "0,active,4 ms\n0,idle,6 ms\n1,unknown,10 ms\n2,active,3 ms\n2,unknown,7 ms\n");
}

static void
test_a_lost_packet(void)
{
  GByteArray *bytes = trace_new();
  put_fields(bytes, 0, "42:1 13:1 60{1:1 4{1:9 2:9}}");
  put_fields(bytes, 0, "11{9:1 11:1 23:'outer'}");
  put_fields(bytes, 1, "11{9:1 11:1 23:'cut'}");
  put_fields(bytes, 10, "42:1 11{9:1 11:1 23:'next'}");
  put_fields(bytes, 11, "11{9:3 11:1 23:'inside'}");
  put_fields(bytes, 12, "11{9:2 11:1}");
  /* The end of "outer", but nothing says so. */
  put_fields(bytes, 20, "11{9:2 11:1}");
  put_fields(bytes, 30, "11{9:1 11:1 23:'last'}");
  put_fields(bytes, 31, "11{9:2 11:1}");
  const TachoTrace *trace = load_packets(bytes);
  g_assert_true(find_problem(trace, "packets_lost")->is_warning);
  assert_table(trace, "slices",
               "0,-1,9,outer,9,0\n30,1,9,last,9,0\n1,19,9,cut,9,1\n10,2,9,next,9,2\n11,0,9,inside,9,3\n");
  assert_report(slices(trace), "name count unfinished",
                "next,1,0\nlast,1,0\ninside,1,0\nouter,0,1\ncut,0,1\n");
}

static void
test_an_end_among_lost_kernel_events(void)
{
  GByteArray *bytes = trace_new();
  put_marker(bytes, 0, 7, "B|7|cut");
  put_marker(bytes, 2, 7, "I|7|before");
  put_loss(bytes, 0);
  put_marker(bytes, 10, 7, "B|7|next");
  put_marker(bytes, 11, 7, "I|7|inside");
  put_marker(bytes, 12, 7, "E|7");
  const TachoTrace *trace = load_packets(bytes);
  assert_table(trace, "slices", "0,-1,7,cut,7,0\n10,2,7,next,7,0\n2,0,7,before,7,1\n11,0,7,inside,7,1\n");
  assert_contains(report_text(keep_report(slices(trace)), "name unfinished_ns"), "cut,2 ns\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/missing-data/nothing-runs-past-the-kernels-data",
                  test_nothing_runs_past_the_kernels_data);
  g_test_add_func("/missing-data/shares-are-of-the-recorded-time", test_shares_are_of_the_recorded_time);
  g_test_add_func("/missing-data/a-mostly-unknown-side", test_a_mostly_unknown_side_has_no_relative_change);
  g_test_add_func("/missing-data/a-cut-ends-each-cpu-by-itself", test_a_cut_ends_each_cpu_by_itself);
  g_test_add_func("/missing-data/a-late-event", test_a_late_event_does_not_outlast_tracing);
  g_test_add_func("/missing-data/cut-text-that-goes-cpu-by-cpu", test_cut_text_that_goes_cpu_by_cpu);
  g_test_add_func("/missing-data/an-end-on-a-cpu-that-was-cut", test_an_end_on_a_cpu_that_was_cut);
  g_test_add_func("/missing-data/damage-that-takes-a-whole-cpu", test_damage_that_takes_a_whole_cpu);
  g_test_add_func("/missing-data/a-file-without-its-head", test_a_file_without_its_head);
  g_test_add_func("/missing-data/one-cpu-that-lost-its-events", test_one_cpu_that_lost_its_events);
  g_test_add_func("/missing-data/a-last-switch-that-is-missing", test_a_last_switch_that_is_missing);
  g_test_add_func("/missing-data/two-recordings-in-one-file", test_two_recordings_in_one_file);
  g_test_add_func("/missing-data/an-async-slice-begun-again-after-a-loss",
                  test_an_async_slice_begun_again_after_a_loss);
  g_test_add_func("/missing-data/a-wrapped-buffer", test_a_wrapped_buffer);
  g_test_add_func("/missing-data/hotplug-in-text", test_hotplug_in_text);
  g_test_add_func("/missing-data/hotplug-in-packets", test_hotplug_in_packets);
  g_test_add_func("/missing-data/a-cpu-without-idle-events", test_a_cpu_without_idle_events);
  g_test_add_func("/missing-data/a-lost-packet", test_a_lost_packet);
  g_test_add_func("/missing-data/an-end-among-lost-kernel-events", test_an_end_among_lost_kernel_events);
  return g_test_run();
}
