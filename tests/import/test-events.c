/* What the packets mean: scheduling, identity, clocks, counters and loss. */
#include "support/trace-writer.h"
#include "trace/clusters.h"

typedef Pftrace__FtraceEventBundle__CompactSched Compact;

static void
assert_gap(const TachoGaps *gaps, uint32_t gap, int64_t start, int64_t end, TachoGapKind kind)
{
  g_assert_cmpuint(gap, <, gaps->rows.count);
  g_assert_cmpint(gaps->rows.ts[gap] - T0, ==, start);
  g_assert_cmpint(gaps->end[gap] - T0, ==, end);
  g_assert_cmpint(gaps->kind[gap], ==, kind);
}

static int64_t
busy_time(const TachoTrace *trace, uint32_t cpu)
{
  return tacho_sched_busy_time(&tacho_trace_cpu(trace, cpu)->sched, trace->start, trace->end);
}

/* Random switches in both encodings, against the rows that they were made from. */
static void
test_plain_and_compact_switches(void)
{
  enum {
    COUNT = 400,
    PER_BUNDLE = 40
  };
  g_autoptr(GByteArray) plain = trace_new();
  g_autoptr(GByteArray) compact = trace_new();
  g_autoptr(GString) expected = g_string_new(NULL);
  int64_t at[COUNT], states[COUNT];
  uint64_t deltas[COUNT];
  int32_t tids[COUNT], priorities[COUNT] = { -1 };
  uint32_t comms[COUNT] = { 0 };
  for (int i = 0; i < COUNT; i++) {
    at[i] = (i > 0 ? at[i - 1] : 0) + (INT64_C(1) << g_test_rand_int_range(0, 36));
    deltas[i] = i % PER_BUNDLE == 0 ? T0 + at[i] : at[i] - at[i - 1];
    tids[i] = 1 << g_test_rand_int_range(0, 22);
    states[i] = g_test_rand_bit() ? SLEEPING : PREEMPTED;
    if (i > 0)
      put_switch(plain, 3, at[i], tids[i - 1], states[i], tids[i]);
    if (i > 1)
      g_string_append_printf(expected, "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",3,%d,%s\n", at[i - 1],
                             at[i] - at[i - 1], tids[i - 1], states[i] == SLEEPING ? "S" : "R+");
  }
  g_string_append_printf(expected, "%" G_GINT64_FORMAT ",-1,3,%d,\n", at[COUNT - 1], tids[COUNT - 1]);
  for (int i = 0; i < COUNT; i += PER_BUNDLE) {
    Compact arrays = { MESSAGE(ftrace_event_bundle__compact_sched),
                       1,
                       (char *[]){ "name" },
                       PER_BUNDLE,
                       deltas + i,
                       PER_BUNDLE,
                       states + i,
                       PER_BUNDLE,
                       tids + i,
                       PER_BUNDLE,
                       priorities + i,
                       PER_BUNDLE,
                       comms + i };
    put_bundle(compact, 3, (Pftrace__FtraceEventBundle){ .compact_sched = &arrays });
  }

  g_autoptr(TachoTrace) from_plain = trace_load(plain);
  g_autoptr(TachoTrace) from_compact = trace_load(compact);
  assert_table(from_plain, "sched", expected->str);
  /* The first compact switch opens no slice, and does not count towards the start. */
  assert_table(from_compact, "sched", expected->str);
  g_assert_cmpint(from_compact->start, ==, T0 + at[1]);
}

static void
test_events_before_the_start_are_dropped(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  Pftrace__TracingServiceEvent started = { MESSAGE(tracing_service_event), SET(tracing_started, 1) };
  put_packet(bytes, (Pftrace__TracePacket){ SET(timestamp, T0 + 10), .service_event = &started });
  put_bundle(bytes, 1, (Pftrace__FtraceEventBundle){ SET(previous_bundle_end_timestamp, T0 + 30) });
  put_bundle(bytes, 1, (Pftrace__FtraceEventBundle){ SET(previous_bundle_end_timestamp, T0 + 90) });
  for (int at = 5; at < 50; at += 15)
    put_frequency(bytes, 0, at, at);
  put_slice(bytes, 0, 22, 20, 7);
  put_slice(bytes, 0, 50, 5, 7);

  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "cpufreq", "35,0,35\n");
  assert_table(trace, "sched", "50,5,0,7,S\n");
  g_assert_cmpint(trace->start, ==, T0 + 20);
}

static void
test_reused_tid_is_another_thread(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_new_task(bytes, 0, 50, 60, "first", false);
  put_thread(bytes, 1, 60, "first", 60, "first");
  put_slice(bytes, 1, 2 * MS, 10 * MS, 60);
  Pftrace__SchedProcessFree freed = { MESSAGE(sched_process_free), SET(pid, 60) };
  put_event(bytes, 0, 13 * MS, 50, (Pftrace__FtraceEvent){ .sched_process_free = &freed });
  put_thread(bytes, 14 * MS, 60, "second", 61, "/bin/other --flag");
  put_slice(bytes, 0, 15 * MS, 30 * MS, 60);

  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "threads", "60,first,60,first\n60,second,61,/bin/other\n");
  g_assert_cmpuint(tacho_trace_cpu(trace, 0)->sched.switches.thread[0], !=,
                   tacho_trace_cpu(trace, 1)->sched.switches.thread[0]);
}

static void
test_threads_join_a_process_named_later(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_new_task(bytes, 0, 11, 12, "child", true);
  put_new_task(bytes, 1, 12, 13, "grandchild", true);
  put_slice(bytes, 0, 2, 1, 13);
  put_thread(bytes, 5, 11, NULL, 10, "app");
  Pftrace__Print print = { MESSAGE(print), .buf = "B|10|work\n" };
  put_event(bytes, 0, 6, 14, (Pftrace__FtraceEvent){ .print = &print });
  put_slice(bytes, 0, 7, 1, 14);
  put_thread(bytes, 8, 20, "kworker/0:1-events", 20, "kworker/0:1-events");
  put_slice(bytes, 0, 9, 1, 20);

  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "threads", "13,worker-13,10,app\n14,worker-14,10,app\n20,kworker/0:1,20,kworker/0:1\n");
}

static void
put_snapshot(GByteArray *bytes, uint32_t clock, int64_t clock_ns, int64_t boot_ns)
{
  Pftrace__ClockSnapshot__Clock boot = { MESSAGE(clock_snapshot__clock), SET(clock_id, 6),
                                         SET(timestamp, boot_ns) };
  Pftrace__ClockSnapshot__Clock other = { MESSAGE(clock_snapshot__clock), SET(clock_id, clock),
                                          SET(timestamp, clock_ns), SET(is_incremental, clock >= 64),
                                          SET(unit_multiplier_ns, clock >= 64 ? 1000 : 1) };
  Pftrace__ClockSnapshot snapshot = { MESSAGE(clock_snapshot), .n_clocks = 2,
                                      .clocks = (Pftrace__ClockSnapshot__Clock *[]){ &boot, &other } };
  put_packet(bytes, (Pftrace__TracePacket){ .clock_snapshot = &snapshot });
}

static void
put_polled_on_clock(GByteArray *bytes, uint32_t clock, int64_t timestamp, uint32_t khz)
{
  Pftrace__SysStats stats = { MESSAGE(sys_stats), .n_cpufreq_khz = 1, .cpufreq_khz = &khz };
  put_packet(bytes, (Pftrace__TracePacket){ SET(timestamp, timestamp), SET(timestamp_clock_id, clock),
                                            .sys_stats = &stats });
}

static void
test_packet_clocks(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_polled_on_clock(bytes, 3, 990, 1); /* before any snapshot, in the file and in time */
  put_snapshot(bytes, 3, 1000, T0 + 10);
  put_snapshot(bytes, 3, 2000, T0 + 5000);
  put_polled_on_clock(bytes, 3, 1999, 2);
  put_polled_on_clock(bytes, 3, 2001, 3);
  put_snapshot(bytes, 64, 7, T0 + 10000);
  put_polled_on_clock(bytes, 64, 2, 4);
  put_polled_on_clock(bytes, 64, 3, 5);
  put_polled_on_clock(bytes, 9, 5, 6);

  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "cpufreq", "0,0,1\n1009,0,2\n5001,0,3\n12000,0,4\n15000,0,5\n");
  assert_contains(find_problem(trace, "unknown_clock")->message, "1 packet");
}

static void
test_ftrace_on_another_clock(void)
{
  for (uint32_t clock = 2; clock <= 4; clock++) {
    g_autoptr(GByteArray) bytes = trace_new();
    Pftrace__CpuState state = { MESSAGE(cpu_state), SET(state, 300000), SET(cpu_id, 0) };
    Pftrace__FtraceEvent event = { MESSAGE(ftrace_event), SET(timestamp, 510), SET(pid, 0),
                                   .cpu_frequency = &state };
    put_bundle(bytes, 0,
               (Pftrace__FtraceEventBundle){ SET(ftrace_clock, clock), SET(ftrace_timestamp, 500),
                                             SET(boot_timestamp, T0), .n_event = 1,
                                             .event = (Pftrace__FtraceEvent *[]){ &event } });
    g_autoptr(TachoTrace) trace = trace_load(bytes);
    assert_table(trace, "cpufreq", "10,0,300000\n");
  }
}

static void
test_polled_zero_is_offline(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_polled(bytes, 0, 600000, 1200000);
  put_polled(bytes, 50 * MS, 600000, 0);
  put_polled(bytes, 100 * MS, 600000, 2400000);
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_assert_cmpuint(tacho_trace_cpu(trace, 0)->frequency_gaps.rows.count, ==, 0);
  assert_gap(&tacho_trace_cpu(trace, 1)->frequency_gaps, 0, 50 * MS, 100 * MS, TACHO_GAP_OFFLINE);
}

static void
test_a_working_cpu_without_cpufreq_is_not_offline(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_polled(bytes, 0, 0, 0);
  put_slice(bytes, 0, 0, MS, 7);
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_assert_cmpuint(tacho_trace_cpu(trace, 0)->frequency_gaps.rows.count, ==, 0);
}

static void
test_lost_events_are_charged_to_nobody(void)
{
  for (int32_t running_after = 8; running_after <= 9; running_after++) {
    g_autoptr(GByteArray) bytes = trace_new();
    put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
    put_switch(bytes, 0, 5 * MS, 7, SLEEPING, 8);
    put_loss(bytes, 0);
    put_waking(bytes, 0, 400 * MS, running_after, 7);
    put_switch(bytes, 0, 500 * MS, running_after, SLEEPING, 7);
    put_switch(bytes, 0, 510 * MS, 7, SLEEPING, 0);

    g_autoptr(TachoTrace) trace = trace_load(bytes);
    g_assert_true(find_problem(trace, "events_lost")->is_warning);
    assert_gap(&tacho_trace_cpu(trace, 0)->sched.gaps, 0, 5 * MS, 500 * MS, TACHO_GAP_LOST);
    g_assert_cmpint(busy_time(trace, 0), ==, 15 * MS);
  }
}

static void
test_unknown_time_is_charged_to_nobody(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_idle(bytes, 0, 0, 1);
  put_switch(bytes, 0, 10, 6, SLEEPING, 7);
  put_switch(bytes, 0, 30, 8, SLEEPING, 9);
  put_idle(bytes, 0, 100, 1);
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "sched", "10,-1,0,7,\n30,-1,0,9,\n");
  assert_gap(&tacho_trace_cpu(trace, 0)->sched.gaps, 0, 0, 30, TACHO_GAP_UNKNOWN);
  g_assert_cmpint(busy_time(trace, 0), ==, 70);
}

static void
test_suspend_is_charged_to_nobody(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_slice(bytes, 1, 0, 5020 * MS, 7);
  put_suspend(bytes, 10 * MS, 5010 * MS);
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "sched", "0,5020000000,1,7,S\n");
  assert_gap(&tacho_trace_cpu(trace, 1)->sched.gaps, 0, 10 * MS, 5010 * MS, TACHO_GAP_SUSPENDED);
  g_assert_cmpint(busy_time(trace, 1), ==, 20 * MS);
}

static void
test_loss_statistics(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  Pftrace__FtraceCpuStats cpu = { MESSAGE(ftrace_cpu_stats), SET(cpu, 2), SET(overrun, 100) };
  Pftrace__FtraceStats kernel = { MESSAGE(ftrace_stats),
                                  SET(phase, 1),
                                  .n_cpu_stats = 1,
                                  .cpu_stats = (Pftrace__FtraceCpuStats *[]){ &cpu },
                                  .n_unknown_ftrace_events = 1,
                                  .unknown_ftrace_events = (char *[]){ "power/none" } };
  put_packet(bytes, (Pftrace__TracePacket){ .ftrace_stats = &kernel });
  kernel.phase = 2;
  cpu.overrun = 1334;
  put_packet(bytes, (Pftrace__TracePacket){ .ftrace_stats = &kernel });
  Pftrace__TraceStats__BufferStats buffer = { MESSAGE(trace_stats__buffer_stats),
                                              SET(chunks_overwritten, 3) };
  Pftrace__TraceStats service = { MESSAGE(trace_stats), .n_buffer_stats = 1,
                                  .buffer_stats = (Pftrace__TraceStats__BufferStats *[]){ &buffer } };
  put_packet(bytes, (Pftrace__TracePacket){ .trace_stats = &service });
  put_packet(bytes, (Pftrace__TracePacket){ .trace_stats = &service, SET(machine_id, 7) });

  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_contains(find_problem(trace, "kernel_buffer_full")->message, "1,234 events");
  assert_contains(find_problem(trace, "events_unavailable")->message, ": power/none");
  g_assert_true(find_problem(trace, "overwritten")->is_warning);
  g_assert_true(find_problem(trace, "other_machines")->is_warning);
}

static void
assert_cluster(const TachoTrace *trace, uint32_t cluster, const char *name, const char *members)
{
  g_autofree char *found_name = tacho_cluster_dup_name(trace, cluster);
  g_autofree char *found_members = tacho_cluster_dup_members(trace, cluster);
  g_assert_cmpstr(found_name, ==, name);
  g_assert_cmpstr(found_members, ==, members);
}

static void
test_clusters_from_cpu_info(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  Pftrace__CpuInfo__ArmCpuIdentifier a55 = { MESSAGE(cpu_info__arm_cpu_identifier), SET(implementer, 0x41),
                                             SET(part, 0xd05) };
  Pftrace__CpuInfo__Cpu big = { MESSAGE(cpu_info__cpu), SET(capacity, 1024) };
  Pftrace__CpuInfo__Cpu little = { MESSAGE(cpu_info__cpu), SET(capacity, 400), .arm_identifier = &a55 };
  Pftrace__CpuInfo info = { MESSAGE(cpu_info), .n_cpus = 4,
                            .cpus = (Pftrace__CpuInfo__Cpu *[]){ &little, &big, &little, &little } };
  put_packet(bytes, (Pftrace__TracePacket){ .cpu_info = &info });
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_cluster(trace, 0, "Little", "CPUs 0, 2–3 · Cortex-A55");
  assert_cluster(trace, 1, "Big", "CPU 1");
}

static void
test_clusters_from_shared_frequencies(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_frequency(bytes, 1, 0, 999); /* the trace begins between the reports for CPUs 0 and 1 */
  for (uint32_t step = 1; step < 4; step++)
    for (uint32_t cpu = 0; cpu < 4; cpu++)
      put_frequency(bytes, cpu, step, step * (cpu < 2 ? 300000 : 500000));
  put_frequency(bytes, 2, 4, 999); /* and ends between those for 2 and 3 */
  put_frequency(bytes, 2, 5, 998);
  Pftrace__CpuFrequencyLimits limits = { MESSAGE(cpu_frequency_limits), SET(max_freq, 900000),
                                         SET(cpu_id, 0) };
  put_event(bytes, 0, 1, 0, (Pftrace__FtraceEvent){ .cpu_frequency_limits = &limits });

  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_assert_cmpuint(tacho_trace_cpu(trace, 1)->policy->number, ==, 0);
  g_assert_cmpuint(tacho_trace_cpu(trace, 2)->policy->number, ==, 2);
  assert_cluster(trace, 0, "Cluster 0", "CPUs 0–1");
  assert_cluster(trace, 1, "Cluster 1", "CPUs 2–3");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/events/plain-and-compact-switches", test_plain_and_compact_switches);
  g_test_add_func("/events/events-before-the-start-are-dropped", test_events_before_the_start_are_dropped);
  g_test_add_func("/events/reused-tid-is-another-thread", test_reused_tid_is_another_thread);
  g_test_add_func("/events/threads-join-a-process-named-later", test_threads_join_a_process_named_later);
  g_test_add_func("/events/packet-clocks", test_packet_clocks);
  g_test_add_func("/events/ftrace-on-another-clock", test_ftrace_on_another_clock);
  g_test_add_func("/events/polled-zero-is-offline", test_polled_zero_is_offline);
  g_test_add_func("/events/a-working-cpu-without-cpufreq-is-not-offline",
                  test_a_working_cpu_without_cpufreq_is_not_offline);
  g_test_add_func("/events/lost-events-are-charged-to-nobody", test_lost_events_are_charged_to_nobody);
  g_test_add_func("/events/unknown-time-is-charged-to-nobody", test_unknown_time_is_charged_to_nobody);
  g_test_add_func("/events/suspend-is-charged-to-nobody", test_suspend_is_charged_to_nobody);
  g_test_add_func("/events/loss-statistics", test_loss_statistics);
  g_test_add_func("/events/clusters-from-cpu-info", test_clusters_from_cpu_info);
  g_test_add_func("/events/clusters-from-shared-frequencies", test_clusters_from_shared_frequencies);
  return g_test_run();
}
