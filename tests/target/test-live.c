/* Watches on a running recording: a made-up stream of the recorder, and the real one. */
#include "driver.h"
#include "live-stream.h"
#include "rig.h"

#include "analysis/watch/watch-report.h"
#include "support/run-cli.h"
#include "support/trace-writer.h"
#include "target/live/session.h"
#include "target/probe.h"
#include "target/recording.h"

static void
test_agrees_with_the_loaded_trace(void)
{
  static const int64_t period = 200 * US;
  const TachoWatchOrder orders[] = {
    [TACHO_WATCH_USAGE] = { THREADS("203"), .every_ns = period },
    [TACHO_WATCH_SWITCHES] = { THREADS("203"), .switches = true },
    [TACHO_WATCH_IDLE] = { THREADS("203"), .idle_ns = period },
  };
  for (TachoWatchKind kind = TACHO_WATCH_USAGE; kind <= TACHO_WATCH_IDLE; kind++) {
    g_autoptr(GByteArray) bytes = trace_random(3, 2000);
    g_autoptr(TachoTrace) trace = trace_load(bytes);
    g_autoptr(TachoLive) live = new_live(3, &orders[kind]);
    for (int64_t at = trace->start - T0; at < trace->end - T0; at += g_test_rand_int_range(1, 3 * MS))
      beat(live, bytes, at);
    beat(live, bytes, trace->end - T0);
    tacho_live_finish(live);

    const TachoWatch watch = { kind, rig_find_tid(trace, 203), 0, TACHO_TIME_MAX, period };
    g_autoptr(TachoReport) expected = tacho_watch_report(trace, &watch, NULL);
    g_autoptr(TachoReport) actual = tacho_live_take_rows(live);
    g_assert_cmpuint(tacho_report_count_rows(expected), >, 10);
    assert_same_rows(actual, expected);
  }
}

static void
test_waits_for_heartbeats_and_passes(void)
{
  g_autoptr(TachoLive) live =
      new_live(2, &(TachoWatchOrder){ THREADS("7"), .switches = true, .idle_ns = 100 });
  g_autoptr(GByteArray) bytes = trace_new();
  put_slice(bytes, 0, 30, 10, 7);
  put_slice(bytes, 1, 0, 10, 7);
  beat(live, bytes, 35);
  assert_events(live, "7:in@0 7:out@10 7:in@30 ");
  deliver(live, bytes, TACHO__RECORDER_REPORT__KIND__FINISHED, 0);
  assert_events(live, "7:out@40 ");

  put_slice(bytes, 0, 1000, 10, 8);
  put_slice(bytes, 1, 1020, 10, 9);
  beat(live, bytes, 1119);
  assert_events(live, "");
  beat(live, bytes, 5000);
  assert_events(live, "7:idle@1120 ");
}

static void
test_stops_when_all_of_a_name_are_idle(void)
{
  g_autoptr(TachoLive) live =
      new_live(1, &(TachoWatchOrder){ THREADS("job"), .idle_ns = 100, .stop = TACHO_STOP_WHEN_ALL_ARE_IDLE });
  g_autoptr(GByteArray) bytes = trace_new();
  put_slice(bytes, 0, 0, 10, 5);
  g_assert_false(beat(live, bytes, 1000));
  g_assert_false(tacho_live_get_status(live).has_found_thread);

  put_new_task(bytes, 1000, 0, 7, "job", false);
  put_new_task(bytes, 1050, 0, 8, "job", false);
  put_new_task(bytes, 1060, 0, 9, "job", false);
  put_slice(bytes, 0, 1070, 10, 9);
  g_assert_false(beat(live, bytes, 1149));
  g_assert_cmpuint(tacho_live_get_status(live).threads, ==, 2);
  g_assert_true(beat(live, bytes, 1150));
  assert_events(live, "7:idle@1100 8:idle@1150 ");
}

static void
test_lets_go_of_ended_threads(void)
{
  g_autoptr(TachoLive) live =
      new_live(1, &(TachoWatchOrder){ THREADS("worker-7"), .switches = true, .idle_ns = 100 });
  g_autoptr(GByteArray) bytes = trace_new();
  put_switch(bytes, 0, 0, 0, RUNNABLE, 7);
  put_switch(bytes, 0, 10, 7, ZOMBIE, 0);
  beat(live, bytes, 500);
  assert_events(live, "7:in@0 7:out@10 7:idle@110 ");
  g_assert_cmpuint(tacho_live_get_status(live).threads, ==, 0);
}

static void
test_several_threads(void)
{
  const char *const *threads = THREADS("7", "worker-8", "worker-7", "7", "absent");
  const TachoWatchOrder orders[] = { { threads, .switches = true }, { threads, .every_ns = 100 } };
  for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
    g_autoptr(TachoLive) live = new_live(1, &orders[i]);
    g_autoptr(GByteArray) bytes = trace_new();
    put_slice(bytes, 0, 0, 20, 7);
    put_slice(bytes, 0, 30, 10, 8);
    put_slice(bytes, 0, 50, 10, 9);
    beat(live, bytes, 150);
    g_assert_true(tacho_live_has_found(live, "7") && tacho_live_has_found(live, "worker-8"));
    g_assert_false(tacho_live_has_found(live, "absent"));
    if (orders[i].switches) {
      assert_events(live, "7:in@0 7:out@20 8:in@30 8:out@40 ");
      continue;
    }
    g_autoptr(TachoReport) rows = tacho_live_take_rows(live);
    g_assert_cmpuint(tacho_report_count_rows(rows), ==, 2);
    g_assert_cmpstr(tacho_report_cells(rows, 0)[3].text, ==, "worker-7");
    g_assert_cmpstr(tacho_report_cells(rows, 1)[3].text, ==, "worker-8");
  }
}

static void
test_overview(void)
{
  g_autoptr(TachoLive) live = new_live(3, NULL);
  g_autoptr(GByteArray) bytes = trace_new();
  put_slice(bytes, 0, 0, 750 * MS, 7);
  put_switch(bytes, 1, 0, 0, RUNNABLE, 8);
  g_assert_null(tacho_live_ref_overview(live));
  beat(live, bytes, 1500 * MS);

  g_autoptr(TachoLiveOverview) overview = tacho_live_ref_overview(live);
  g_assert_cmpuint(overview->threads->len, ==, 2);
  g_assert_cmpstr(g_array_index(overview->threads, TachoLiveThread, 0).name, ==, "worker-8");
  g_assert_cmpfloat(g_array_index(overview->threads, TachoLiveThread, 1).percent, ==, 25);
  g_assert_cmpfloat(g_array_index(overview->cpus, TachoLiveCpu, 0).percent, ==, 25);
  g_assert_cmpfloat(g_array_index(overview->cpus, TachoLiveCpu, 1).percent, ==, 100);
  g_assert_true(isnan(g_array_index(overview->cpus, TachoLiveCpu, 2).percent) && overview->has_gaps);
}

static void
on_finished(GObject *source, GAsyncResult *result, gpointer is_done)
{
  g_assert_true(tacho_recording_run_finish(TACHO_RECORDING(source), result, NULL));
  *(bool *)is_done = true;
}

static void
test_real_passes(void)
{
  if (rig_skip_without_system_rights())
    return;
  g_autofree char *name = g_strdup_printf("nap-%d", getpid());
  g_autofree char *script = g_strdup_printf("printf %s >/proc/$$/comm; sleep 0.2; :", name);
  g_autoptr(TachoTargetInfo) info = tacho_target_probe(NULL, NULL, NULL, NULL);
  g_autoptr(GPtrArray) configs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (int pass = 0; pass < 3; pass++)
    g_ptr_array_add(configs, recorder_config(FTRACE_SOURCE("'sched/sched_switch', 'task/task_rename'")));
  g_autoptr(GFile) output = g_file_new_for_path(scratch_path("out.pftrace"));
  TachoRecordingRequest request = { .configs = configs,
                                    .target = info,
                                    .output = output,
                                    .command = (const char *[]){ "sh", "-c", script, NULL } };
  g_autoptr(TachoLive) live = tacho_recording_new_live(&request, TACHO_LIVE_KEEPS_ROWS);
  request.live = live;
  tacho_live_order(live, &(TachoWatchOrder){ THREADS(name), .switches = true });
  g_autoptr(TachoRecording) recording = tacho_recording_new(&request);
  bool is_done = false;
  tacho_recording_run_async(recording, NULL, on_finished, &is_done);
  while (!is_done)
    g_main_context_iteration(NULL, TRUE);

  g_autoptr(TachoTrace) trace = rig_import(scratch_path("out.pftrace"));
  g_autoptr(TachoReport) rows = tacho_live_take_rows(live);
  g_assert_cmpuint(trace->passes->len, ==, configs->len);
  for (guint i = 0; i < trace->passes->len; i++) {
    const TachoPass *pass = &g_array_index(trace->passes, TachoPass, i);
    guint count = 0;
    for (uint32_t row = 0; row < tacho_report_count_rows(rows); row++)
      count += tacho_report_cells(rows, row)[TS].integer >= pass->start &&
               tacho_report_cells(rows, row)[TS].integer <= pass->end;
    g_assert_cmpuint(count, >=, 2);
  }
}

static bool
is_command_only(const char *scope)
{
  return strcmp(scope, "--command-only") == 0;
}

/* Records a shell that takes that name and outlasts the test, so only the watch can end the recording.
 * Returns the watch's one row, or NULL if the test is skipped. */
static char *
record_until(const char *scope, const char *watch, const char *name, const char *rest_of_script)
{
  if (is_command_only(scope) ? rig_skip_without_command_rights() : rig_skip_without_system_rights())
    return NULL;
  g_autofree char *script = g_strdup_printf("printf %s >/proc/$$/comm; %s", name, rest_of_script);
  const CliRun run = run_cli("record", scope, "-o", scratch_path("out.pftrace"), "--thread", name, watch,
                             "--stop", "--format=csv", "--", "sh", "-c", script);
  g_assert_cmpint(run.status, ==, 0);
  g_auto(GStrv) lines = g_strsplit(run.out, "\r\n", 0);
  g_assert_cmpuint(g_strv_length(lines), ==, 3);
  return g_strdup(lines[1]);
}

static void
test_idle_watch_stops_record(gconstpointer scope)
{
  g_autofree char *name = g_strdup_printf("nap-%d", getpid());
  g_autofree char *row = record_until(scope, "--idle=200ms", name, "sleep 1000");
  if (row == NULL)
    return;
  assert_contains(row, ",idle,");
  /* The trace of a command ends with its last event, before the report. */
  if (!is_command_only(scope))
    assert_contains(
        run_cli("watch", scratch_path("out.pftrace"), "--thread", name, "--idle=200ms", "--format=csv").out,
        row);
}

/* The shell's child has its name at first, and waits from its creation until it runs. */
static void
test_waited_watch_stops_record(gconstpointer scope)
{
  g_autofree char *name = g_strdup_printf("nap-%d", getpid());
  g_autofree char *row = record_until(scope, "--waited=1ns", name, "sleep 1000; :");
  if (row == NULL)
    return;
  assert_contains(row, ",waited,");

  /* In the trace, the child has the name that it took later. */
  g_auto(GStrv) around_name = g_strsplit(row, name, 2);
  const CliRun loaded = run_cli("watch", scratch_path("out.pftrace"), "--waited=1ns", "--format=csv");
  assert_contains(loaded.out, around_name[0]);
  assert_contains(loaded.out, around_name[1]);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/live/agrees-with-the-loaded-trace", test_agrees_with_the_loaded_trace);
  g_test_add_func("/live/waits-for-heartbeats-and-passes", test_waits_for_heartbeats_and_passes);
  g_test_add_func("/live/stops-when-all-of-a-name-are-idle", test_stops_when_all_of_a_name_are_idle);
  g_test_add_func("/live/lets-go-of-ended-threads", test_lets_go_of_ended_threads);
  g_test_add_func("/live/several-threads", test_several_threads);
  g_test_add_func("/live/overview", test_overview);
  g_test_add_func("/live/real-passes", test_real_passes);
  g_test_add_data_func("/live/idle-watch-stops-record/system", "--preset=cpu", test_idle_watch_stops_record);
  g_test_add_data_func("/live/idle-watch-stops-record/command", "--command-only",
                       test_idle_watch_stops_record);
  g_test_add_data_func("/live/waited-watch-stops-record/system", "--preset=cpu",
                       test_waited_watch_stops_record);
  g_test_add_data_func("/live/waited-watch-stops-record/command", "--command-only",
                       test_waited_watch_stops_record);
  return g_test_run();
}
