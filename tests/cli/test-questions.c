/* The contract of usage, states, waits, residency, slices and compare, and of the tracks of processes. */
#include "analysis/table/table-writer.h"
#include "support/fields.h"
#include "support/run-cli.h"
#include "support/trace-writer.h"

#include <json-glib/json-glib.h>

/* 100 ms. 7 runs for 10 ms, is preempted by 8 for 20, and runs for 30 more. */
static const char *
small_trace(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 7, "worker-7", 7, "Café");
  put_frequency(bytes, 0, 0, 1000000);
  put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
  put_marker(bytes, 5 * MS, 7, "B|7|=draw");
  put_waking(bytes, 0, 9 * MS, 7, 8);
  put_switch(bytes, 0, 10 * MS, 7, PREEMPTED, 8);
  put_switch(bytes, 0, 30 * MS, 8, SLEEPING, 7);
  put_marker(bytes, 40 * MS, 7, "C|7|queue|-3");
  put_marker(bytes, 45 * MS, 7, "E|7");
  put_marker(bytes, 50 * MS, 7, "C|7|queue|4");
  put_switch(bytes, 0, 60 * MS, 7, SLEEPING, 0);
  put_idle(bytes, 0, 60 * MS, 1);
  put_idle(bytes, 0, 100 * MS, TACHO_NOT_IDLE);
  return trace_save(bytes);
}

#define run_csv(command, ...) run_cli(command, "--format=csv", __VA_ARGS__)

static void
test_usage(void)
{
  const char *trace = small_trace();
  assert_cli_prints(
      run_csv("usage", trace),
      "tid,thread,cpu_ns,pid,process,percent_of_one_cpu,percent_of_busy_time,switches,migrations,"
      "mean_khz,from_ts\r\n"
      "7,worker-7,40000000,7,Café,40,66.66666667,2,0,1000000,86400000000123\r\n"
      "8,worker-8,20000000,,,20,33.33333333,1,0,1000000,86400000000123\r\n");
  assert_cli_prints(run_csv("usage", trace, "--by", "CPU"),
                    "cpu,cluster,cpu_ns,percent_of_range,idle_ns,lost_ns,suspended_ns,unknown_ns,switches,"
                    "migrations,mean_khz,from_ts,offline_ns,irq_ns,softirq_ns\r\n"
                    "0,,60000000,60,40000000,0,0,0,3,0,1000000,86400000000123,0,,\r\n");
  assert_contains(run_csv("usage", trace, "--by=process").out, "\r\n7,Café,40000000,1,40,");
  assert_contains(run_csv("usage", trace, "--by=cluster").out, "cpus,cluster,cpu_ns,");
  assert_contains(run_cli("usage", trace).out, "\n  7  worker-7  40000000    7  Café ");
}

static void
test_periods_ranges_and_threads(void)
{
  const char *trace = small_trace();
  const char *periods = run_csv("usage", trace, "--every=25ms", "--from=20ms", "--thread=worker-7").out;
  g_assert_cmpstr(strchr(periods, '\n') + 1, ==,
                  "7,worker-7,15000000,7,Café,60,60,1,0,1000000,86400020000123\r\n"
                  "7,worker-7,15000000,7,Café,60,100,0,0,1000000,86400045000123\r\n");
  assert_cli_prints(
      run_cli_with("LC_ALL=C", (const char *[]){ "usage", trace, "--format=csv", "--every=25000 µs",
                                                 "--from=@86400020000123", "--to=1h", "--thread= 7 ", NULL }),
      periods);

  const CliRun beyond = run_cli("usage", trace, "--from=1s", "--format=json");
  assert_contains(beyond.err, "cover none of the trace, which lasts 100 ms");
  g_assert_cmpstr(beyond.out, ==, "[]\n");
  g_assert_cmpint(beyond.status, ==, 0);
}

static void
test_event_filters(void)
{
  const char *trace = small_trace();
  const CliRun single = run_csv("events", trace, "--field=next_pid=7");
  assert_contains(single.out, "next_pid=7");
  assert_cli_prints(run_csv("events", trace, "--field=next_pid==7"), single.out);
  g_assert_cmpstr(run_csv("events", trace, "--field=next_pid=99").err, ==, "");
  g_assert_cmpstr(run_csv("events", trace, "--name=sched_s*", "--field=none such").err, ==, "");
  assert_contains(run_csv("events", trace, "--field=nxt_pid>7").err, "has a field “nxt_pid”");
  assert_contains(run_csv("events", trace, "--name=sched_s*", "--name=shed*").err, "matches “shed*”");
}

static void
test_states_waits_residency_and_slices(void)
{
  const char *trace = small_trace();
  assert_cli_prints(
      run_csv("states", trace, "--thread=7"),
      "tid,thread,pid,process,running_ns,runnable_ns,preempted_ns,uninterruptible_ns,sleeping_ns,"
      "other_ns,unknown_ns\r\n"
      "7,worker-7,7,Café,40000000,0,20000000,0,40000000,0,0\r\n");
  assert_cli_prints(
      run_csv("waits", trace, "--limit=1"),
      "ts,wait_ns,tid,thread,process,cause,cause_tid,cause_thread,cpu,holder_tid,holder,held_ns,"
      "idle_cpu,idle_ns\r\n"
      "86400010000123,20000000,7,worker-7,Café,preempted,8,worker-8,0,8,worker-8,20000000,,0\r\n");
  assert_cli_prints(run_csv("waits", trace, "--by=thread", "--to=20ms"),
                    "tid,thread,pid,process,waits,total_ns,median_ns,p99_ns,max_ns\r\n"
                    "8,worker-8,,,1,1000000,1000000,1000000,1000000\r\n");
  assert_cli_prints(run_csv("residency", trace),
                    "cpu,cluster,state,khz,idle_state,time_ns,percent_of_range\r\n"
                    "0,,active,1000000,,60000000,60\r\n0,,idle,,1,40000000,40\r\n");
  assert_cli_prints(
      run_csv("slices", trace, "--to=15ms"),
      "name,count,total_ns,self_ns,max_ns,unfinished,unfinished_ns\r\n'=draw,1,10000000,10000000,"
      "10000000,0,0\r\n");
  assert_cli_prints(run_cli("slices", trace, "--thread=8", "--format=json"), "[]\n");
}

static void
test_compare(void)
{
  const char *trace = small_trace();
  assert_cli_prints(
      run_csv("compare", trace, trace, "--kind=cpu", "--to=30ms", "--after-from=35ms", "--after-to=65ms"),
      "kind,group,name,before,after,change,change_percent\r\n"
      "cpu,,worker-8,20000000,0,-20000000,-100\r\n"
      "cpu,Café,worker-7,10000000,25000000,15000000,150\r\n");
  const char *all = run_csv("compare", trace, trace).out;
  assert_contains(all, "waits,Café,worker-7,20000000,20000000,0,0\r\n");
  assert_contains(all, "residency,0,idle 1,40000000,40000000,0,0\r\n");
}

static void
test_export(void)
{
  const char *trace = small_trace();
  assert_cli_prints(run_cli("export", trace, "--table=states", "--from=35ms", "--to=40ms"),
                    "ts,dur,tid,state\r\n86400030000123,30000000,7,Running\r\n86400030000123,-1,8,S\r\n");
  assert_cli_prints(run_cli("export", trace, "--table=slices"),
                    "ts,dur,tid,name,pid,depth\r\n86400005000123,40000000,7,'=draw,7,0\r\n");
  assert_cli_prints(run_cli("export", trace, "--table=slices", "--from=45ms"),
                    "ts,dur,tid,name,pid,depth\r\n");
  assert_cli_prints(run_cli("export", trace, "--table=counters", "--from=42ms", "--to=44ms"),
                    "ts,name,value,pid\r\n86400040000123,queue,-3,7\r\n");
}

static void
test_long_names_are_shortened_only_for_people(void)
{
  static const char *const fillers[] = { "x", "渲", "e\xcc\x81", "\t" };
  for (size_t i = 0; i < G_N_ELEMENTS(fillers); i++) {
    g_autoptr(GString) line = g_string_new("I|7|head");
    while (line->len < 900)
      g_string_append(line, fillers[i]);
    const char *name = g_string_append(line, "tail")->str + strlen("I|7|");
    g_autoptr(GByteArray) bytes = trace_new();
    put_marker(bytes, 0, 7, line->str);
    put_marker(bytes, 1, 7, "I|7|short");
    const char *trace = trace_save(bytes);

    g_auto(GStrv) rows = g_strsplit(run_cli("slices", trace).out, "\n", 0);
    g_assert_true(g_regex_match_simple("^head.+….+tail +1 ", rows[1], 0, 0));
    g_assert_cmpuint(tacho_text_width(rows[1]), <, 125);
    g_assert_cmpuint(tacho_text_width(rows[1]), ==, tacho_text_width(rows[2]));
    assert_contains(run_csv("slices", trace).out, name);
    g_autoptr(JsonNode) root = json_from_string(run_cli("slices", trace, "--format=json").out, NULL);
    g_assert_cmpstr(
        json_object_get_string_member(json_array_get_object_element(json_node_get_array(root), 0), "name"),
        ==, name);
  }
}

static void
test_large_values_have_no_exponent(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_fields(bytes, 0, "60{1:3 2:'rate' 8{}}");
  put_fields(bytes, 0, "11{9:4 11:3 44:1234567.25d}");
  assert_contains(run_cli("export", trace_save(bytes), "--table=counters", "--format=table").out,
                  " 1234567\n");
  assert_contains(run_cli("export", trace_save(bytes), "--table=counters").out, ",1234567.25,");
}

static void
test_render_tracks(void)
{
  const char *trace = small_trace();
  assert_cli_prints(run_cli("render", trace, "-o", scratch_path("all.png")), "");
  assert_cli_prints(run_cli_with("LC_ALL=C", (const char *[]){ "render", trace, "-o", scratch_path("app.png"),
                                                               "--tracks=CAFÉ", NULL }),
                    "");
  g_autoptr(GBytes) all = read_file(scratch_path("all.png"));
  g_autoptr(GBytes) app = read_file(scratch_path("app.png"));
  g_assert_false(g_bytes_equal(all, app));
  assert_cli_refuses(run_cli("render", trace, "-o", scratch_path("none.png"), "--tracks=absent"), 1,
                     "“absent”");
  assert_cli_refuses(run_cli("render", trace, "-o", scratch_path("none.png"), "--tracks=Caf\xe9"), 2,
                     "UTF-8");
  g_assert_false(g_file_test(scratch_path("none.png"), G_FILE_TEST_EXISTS));
}

static void
test_failures_and_misuse(void)
{
  static const char *const commands[] = { "usage", "states", "waits", "residency", "slices" };
  const char *trace = small_trace(), *empty = scratch_write("empty", "", 0);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    assert_cli_refuses(run_cli(commands[i]), 2, "one trace");
    assert_cli_refuses(run_cli(commands[i], empty), 1, "empty: The file is empty");
    assert_cli_refuses(run_cli(commands[i], trace, "--format=xml"), 2, "“xml”");
    assert_cli_refuses(run_cli(commands[i], trace, "--from=2s", "--to=1s"), 2, "after");
  }
  assert_cli_refuses(run_cli("usage", trace, "--by=core"), 2, "thread, process, cpu, cluster");
  assert_cli_refuses(run_cli("usage", trace, "--every=10"), 2, "a number and a unit");
  assert_cli_refuses(run_cli("usage", trace, "--every=0"), 2, "longer than zero");
  assert_cli_refuses(run_cli("usage", trace, "--every=1ns"), 2, "periods");
  assert_cli_refuses(run_cli("usage", trace, "--thread=9"), 1, "no thread “9”");
  assert_cli_refuses(run_cli("usage", trace, "--thread=WORKER"), 1, "did you mean “worker-7”");
  assert_cli_refuses(run_cli("states", trace, "--by=cpu"), 2, "--by");
  assert_cli_refuses(run_cli("residency", trace, "--thread=7"), 2, "--thread");
  assert_cli_refuses(run_cli("waits", trace, "--limit=0"), 2, "--limit");
  assert_cli_refuses(run_cli("compare", trace), 2, "two traces");
  assert_cli_refuses(run_cli("compare", trace, empty), 1, "empty: The file is empty");
  assert_cli_refuses(run_cli("compare", trace, trace, "--kind=memory"), 2, "“memory”");
  assert_cli_refuses(run_cli("compare", trace, trace, "--after-from=soon"), 2, "--after-from: “soon”");
  assert_cli_refuses(run_cli("compare", trace, trace, "--after-to=@x"), 2, "--after-to: “@x”");
  assert_contains(run_cli("usage", trace, "--by=cpu", "--thread=7").err, "--thread does not apply");
  assert_contains(run_cli("waits", trace, "--by=thread", "--limit=1").err, "--limit does not apply");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/questions/usage", test_usage);
  g_test_add_func("/questions/periods-ranges-and-threads", test_periods_ranges_and_threads);
  g_test_add_func("/questions/event-filters", test_event_filters);
  g_test_add_func("/questions/states-waits-residency-and-slices", test_states_waits_residency_and_slices);
  g_test_add_func("/questions/compare", test_compare);
  g_test_add_func("/questions/export", test_export);
  g_test_add_func("/questions/long-names-are-shortened-only-for-people",
                  test_long_names_are_shortened_only_for_people);
  g_test_add_func("/questions/large-values-have-no-exponent", test_large_values_have_no_exponent);
  g_test_add_func("/questions/render-tracks", test_render_tracks);
  g_test_add_func("/questions/failures-and-misuse", test_failures_and_misuse);
  return g_test_run();
}
