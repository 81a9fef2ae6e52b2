/* Start-ups, frames, binder calls and locks. */
#include "analysis/android/frame-parts.h"
#include "analysis/android/frames.h"
#include "analysis/android/thread-finder.h"
#include "analysis/explain/explanation.h"
#include "support/answers.h"
#include "support/ask.h"
#include "support/kernel-text.h"
#include "support/trace-writer.h"

#define ARMV7 "traces/armv7-go-api35-startup.pftrace"
#define SLICE_LINES(tid, from, to, name)                                                                     \
  MARKER_LINE(tid, from, "B|" #tid "|" name) MARKER_LINE(tid, to, "E|" #tid)
#define LAUNCH_LINES(from, to, name)                                                                         \
  MARKER_LINE(5, from, "S|5|" name "|0") MARKER_LINE(5, to, "F|5|" name "|0")
#define STARTUPS "SELECT ts / 1000000 % 1000, dur / 1000000, package, type FROM tacho_startups"

static Asker
ask_about_text(const char *lines)
{
  return asker_new(tacho_trace_ref((TachoTrace *)load_kernel_text(lines)));
}

/* Perfetto finds the same, but gives no type without an activityResume. */
static void
test_the_shared_phones_have_perfettos_figures(void)
{
  static const char *const phones[][3] = {
    { ARMV7, "351868212974087,1531159461,cold\n", "465,64\n" },
    { "traces/pixel4-api31-atrace.pftrace", "8563497791049,176512778,cold\n", "362,60\n" },
    { "traces/nexus5x-api24-startup.pftrace", "791231114368,269946500,cold\n", "897,87\n" },
    { "traces/pixel6-power-rails.pftrace", "", "203,22\n" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(phones) && shared_path(phones[i][0]) != NULL; i++) {
    g_auto(Asker) asker = asker_new_for_path(shared_path(phones[i][0]));
    assert_answer(&asker, "SELECT ts, dur, type FROM tacho_startups", phones[i][1]);
    assert_answer(&asker,
                  "SELECT (SELECT count(server_tid) FROM tacho_binder), count(*) FROM tacho_locks WHERE kind "
                  "= 'monitor'",
                  phones[i][2]);
    assert_answer(
        &asker,
        "SELECT (SELECT total(dur) FROM tacho_startups) = (SELECT total(dur) FROM tacho_startups_by_cause),"
        " (SELECT sum(dur) FROM tacho_binder) = (SELECT sum(total_ns) FROM tacho_binder_by_interface),"
        " (SELECT sum(dur) FROM tacho_locks) = (SELECT sum(total_ns) FROM tacho_locks_by_lock)",
        "1,1,1\n");
  }
}

static void
test_android_13_states_the_type(void)
{
  g_auto(Asker) asker = ask_about_text(
      LAUNCH_LINES(010, 050, "launchingActivity#1")
          MARKER_LINE(5, 051, "I|5|launchingActivity#1:completed-warm:org.a")
              LAUNCH_LINES(060, 070, "launchingActivity#2")
                  MARKER_LINE(5, 071, "I|5|launchingActivity#2:completed-same-process:org.a")
                      LAUNCH_LINES(080, 085, "launchingActivity#3")
                          MARKER_LINE(5, 086, "I|5|launchingActivity#3:failed")
                              LAUNCH_LINES(090, 099, "launchingActivity#4")
                                  MARKER_LINE(5, 100, "I|5|launchingActivity#4:completed:org.b"));
  assert_answer(&asker, STARTUPS, "10,40,org.a,warm\n90,9,org.b,\n");
}

#define INTENT_LINES(ms) SLICE_LINES(5, ms, ms, "MetricsLogger:launchObserverNotifyIntentStarted")

static void
test_android_10_needs_the_launch_to_finish(void)
{
  g_auto(Asker) asker = ask_about_text(
      INTENT_LINES(005) LAUNCH_LINES(010, 020, "launching: org.a") INTENT_LINES(030)
          LAUNCH_LINES(035, 060, "launching: org.b")
              SLICE_LINES(5, 061, 062, "MetricsLogger:launchObserverNotifyActivityLaunchFinished"));
  assert_answer(&asker, STARTUPS, "30,30,org.b,\n");
}

static void
test_the_apps_slices_tell_the_type(void)
{
  g_auto(Asker) asker = ask_about_text(
      MARKER_LINE(5, 010, "S|5|launching: job|0") SLICE_LINES(7, 011, 012, "bindApplication")
          SLICE_LINES(7, 013, 014, "activityStart") MARKER_LINE(5, 020, "F|5|launching: job|0")
              MARKER_LINE(5, 030, "S|5|launching: job|0") SLICE_LINES(7, 031, 032, "activityStart")
                  SLICE_LINES(7, 033, 034, "activityResume") MARKER_LINE(5, 040, "F|5|launching: job|0")
                      MARKER_LINE(5, 050, "S|5|launching: job|0") SLICE_LINES(7, 051, 052, "activityResume")
                          MARKER_LINE(5, 060, "F|5|launching: job|0")
                              SLICE_LINES(7, 075, 076, "reportFullyDrawn() for A"));
  assert_answer(&asker, "SELECT type, pid, report_ns / 1000000 FROM tacho_startups",
                "cold,7,\nwarm,7,\nhot,7,25\n");
}

#define MONITOR(owner)                                                                                       \
  "B|7|monitor contention with owner " owner                                                                 \
  " at void a.B.c(int)(B.java:3) waiters=2 blocking from int d.E.f()(E.java:9)"

static void
test_a_locks_owner_is_found_by_any_number(void)
{
  g_auto(Asker) asker = ask_about_text(
      MARKER_LINE(8, 001, "C|7|seen|1") MARKER_LINE(9, 001, "C|7|seen|1") MARKER_LINE(
          7, 010, MONITOR("job (8)")) MARKER_LINE(7, 019, "E|7") MARKER_LINE(7, 020, MONITOR("other (31)"))
          SLICE_LINES(7, 021, 022, "Lock contention on a monitor lock (owner tid: 9)")
              MARKER_LINE(7, 028, "E|7") MARKER_LINE(7, 030, MONITOR("gone (32)")) MARKER_LINE(7, 037, "E|7")
                  SLICE_LINES(7, 040, 046,
                              "Lock contention on thread list lock (owner tid: 18446744073709551615)"));
  assert_answer(
      &asker, "SELECT dur / 1000000, owner_tid, lock, waiters, waiter_code FROM tacho_locks",
      "9,8,B.c,2,int d.E.f()(E.java:9)\n8,9,B.c,2,int d.E.f()(E.java:9)\n7,,B.c,2,int d.E.f()(E.java:9)\n"
      "6,,thread list lock,,\n");
}

static void
test_a_call_has_its_method_and_its_servers_path(void)
{
  if (shared_path(ARMV7) == NULL)
    return;
  g_auto(Asker) asker = asker_new_for_path(shared_path(ARMV7));
  assert_answer(&asker,
                "SELECT name, server_tid, server_process FROM tacho_binder WHERE client_tid = 27246 LIMIT 1",
                "IActivityManager::finishAttachApplication,4333,system_server\n");
  assert_answer(&asker,
                "SELECT DISTINCT why.tid, via FROM (SELECT * FROM tacho_binder WHERE client_tid = 27246 "
                "LIMIT 1) AS call,"
                " tacho_why((SELECT utid FROM thread WHERE tid = 27246), call.ts, call.ts + call.dur) AS why "
                "WHERE depth = 1",
                "4333,binder\n");
  assert_answer(&asker, "SELECT phase FROM tacho_startups_by_phase ORDER BY dur DESC LIMIT 1",
                "Choreographer#doFrame 1253421\n");
  assert_answer(&asker, "SELECT first_frame_ns, fully_drawn_ns FROM tacho_startups",
                "1525676153,1525676153\n");
}

static TachoPlace
find_worst_frame(const TachoTrace *trace, const char *process)
{
  const TachoScope scope = whole_of(trace);
  g_autoptr(GArray) tallies = tacho_frames_tally(&scope, NULL);
  const TachoFrameTally *tally = &g_array_index(tallies, TachoFrameTally, 0);
  while (strcmp(tacho_trace_string(trace, tacho_trace_process(trace, tally->process)->name), process) != 0)
    tally++;
  return tally->worst;
}

static void
test_a_frame_leads_to_its_parts_and_back(void)
{
  if (shared_path(ARMV7) == NULL)
    return;
  g_auto(Asker) asker = asker_new_for_path(shared_path(ARMV7));
  const TachoTrace *trace = asker.trace;
  const TachoPlace frame = find_worst_frame(trace, "com.android.systemui");
  g_autoptr(GArray) work = tacho_frame_list_work(trace, frame);
  const TachoPlace drawing = g_array_index(work, TachoPlace, work->len - 1);
  g_assert_cmpstr(tacho_slice_name(trace, drawing), ==, "DrawFrames 1253254");
  g_assert_cmpstr(tacho_slice_name(trace, tacho_slice_find_frame(trace, drawing)), ==, "1253254");

  g_autoptr(GArray) displayed = tacho_frame_list_related(trace, frame);
  g_assert_cmpuint(displayed->len, ==, 1);
  g_autoptr(GArray) drawn = tacho_frame_list_related(trace, g_array_index(displayed, TachoPlace, 0));
  bool leads_back = false;
  for (guint i = 0; i < drawn->len; i++)
    leads_back |= tacho_place_equal(g_array_index(drawn, TachoPlace, i), frame);
  g_assert_true(leads_back);

  TachoQuestion question;
  g_assert_true(tacho_question_init(&question, trace, frame));
  g_autoptr(TachoExplanation) explanation = tacho_explanation_new(asker.trace, &question, NULL);
  g_autofree char *markdown = tacho_explanation_dup_markdown(explanation, "a");
  assert_contains(markdown, "#### Longer Than in the Median Frame (");
  assert_contains(markdown, "com.android.systemui \\[3067\\], then RenderThread");
  assert_answer(&asker,
                "SELECT count(*) FROM tacho_frames_by_process AS sums WHERE (frames, janky) IS NOT"
                " (SELECT count(DISTINCT frame), count(DISTINCT iif(is_jank, frame, NULL)) FROM tacho_frames "
                "WHERE pid = sums.pid)",
                "0\n");
}

static TachoThreadId
find_by_looking_at_all(const TachoTrace *trace, TachoProcessId process, int64_t time, int64_t tid,
                       const char *name)
{
  TachoThreadId found = TACHO_NO_THREAD;
  int count = 0;
  for (TachoThreadId id = TACHO_IDLE_THREAD + 1; id < trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(trace, id);
    const bool has_name =
        name == NULL || (strcmp(name, "main") == 0
                             ? tacho_trace_is_main_thread(trace, id)
                             : strncmp(tacho_string_pool_get(trace->strings, thread->name), name, 15) == 0);
    if (thread->process == process && (tid == 0 || thread->tid == tid) && has_name && thread->start <= time &&
        (thread->end == 0 || thread->end >= time)) {
      found = id;
      count++;
    }
  }
  return count == 1 ? found : TACHO_NO_THREAD;
}

static void
test_the_one_living_thread_is_found(void)
{
  enum {
    EVENTS = 400,
    ZOMBIE = 0x20
  };
  static const char *const names[] = {
    "main", "pool", "pool-2", "HeapTaskDaemon-", "HeapTaskDaemon-12", NULL
  };
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 7, "app", 7, "app");
  for (int64_t at = MS; at < EVENTS * MS; at += MS) {
    const int32_t tid = g_test_rand_int_range(8, 16);
    if (g_test_rand_bit())
      put_new_task(bytes, at, 7, tid, names[g_test_rand_int_range(0, 4)], g_test_rand_int_range(0, 5) > 0);
    else
      put_switch(bytes, 0, at, tid, ZOMBIE, 0);
  }
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  TachoThreadFinder *finder = tacho_thread_finder_new(trace);
  int by_tid = 0, by_name = 0;
  for (int i = 0; i < 20000; i++) {
    const TachoProcessId process =
        tacho_trace_thread(trace, g_test_rand_int_range(1, (gint32)trace->threads->len))->process;
    const int64_t time = T0 + g_test_rand_int_range(0, EVENTS) * MS + g_test_rand_int_range(-1, 2);
    const char *name = names[g_test_rand_int_range(0, G_N_ELEMENTS(names))];
    const int64_t tid = name != NULL && g_test_rand_bit() ? 0 : g_test_rand_int_range(7, 17);
    const TachoThreadId found = tacho_thread_finder_find(finder, process, time, tid, name);
    g_assert_cmpuint(found, ==, find_by_looking_at_all(trace, process, time, tid, name));
    *(tid != 0 ? &by_tid : &by_name) += found != TACHO_NO_THREAD;
  }
  g_assert_cmpint(MIN(by_tid, by_name), >, 100);
  tacho_thread_finder_free(finder);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/android/the-shared-phones-have-perfettos-figures",
                  test_the_shared_phones_have_perfettos_figures);
  g_test_add_func("/android/android-13-states-the-type", test_android_13_states_the_type);
  g_test_add_func("/android/android-10-needs-the-launch-to-finish",
                  test_android_10_needs_the_launch_to_finish);
  g_test_add_func("/android/the-apps-slices-tell-the-type", test_the_apps_slices_tell_the_type);
  g_test_add_func("/android/a-locks-owner-is-found-by-any-number", test_a_locks_owner_is_found_by_any_number);
  g_test_add_func("/android/the-one-living-thread-is-found", test_the_one_living_thread_is_found);
  g_test_add_func("/android/a-call-has-its-method-and-its-servers-path",
                  test_a_call_has_its_method_and_its_servers_path);
  g_test_add_func("/android/a-frame-leads-to-its-parts-and-back", test_a_frame_leads_to_its_parts_and_back);
  return g_test_run();
}
