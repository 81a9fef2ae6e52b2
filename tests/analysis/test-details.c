/* What is said about a selection, where it leads, and the search for named slices. */
#include "analysis/describe/details.h"
#include "analysis/describe/search.h"
#include "support/answers.h"
#include "support/fields.h"
#include "support/run-cli.h"
#include "support/trace-writer.h"
#include "trace/derived/thread-states.h"

enum {
  UNINTERRUPTIBLE = 2
};

/* In "load", 10 blocks until 11 wakes it from "flush", and then waits while 12 has CPU 0. */
static GByteArray *
blocked_load(void)
{
  GByteArray *bytes = trace_new();
  put_thread(bytes, 0, 10, "main", 10, "app");
  put_slice(bytes, 1, 0, 45 * MS, 11);
  put_switch(bytes, 0, 0, 0, RUNNABLE, 10);
  put_marker(bytes, 2 * MS, 10, "B|10|load");
  put_marker(bytes, 3 * MS, 10, "B|10|Load file");
  put_marker(bytes, 6 * MS, 10, "E|10");
  put_switch(bytes, 0, 10 * MS, 10, UNINTERRUPTIBLE, 12);
  put_marker(bytes, 30 * MS, 11, "B|10|flush");
  put_waking(bytes, 1, 40 * MS, 11, 10);
  put_fields(bytes, 0, "13:1 12{26{1:5 2:'filemap_fault'}}");
  put_event_fields(bytes, 40 * MS + US, 11, "18{1:10 2:5 3:1}");
  put_marker(bytes, 41 * MS, 11, "E|10");
  put_switch(bytes, 0, 50 * MS, 12, PREEMPTED, 10);
  put_marker(bytes, 55 * MS, 10, "E|10");
  put_switch(bytes, 0, 60 * MS, 10, SLEEPING, 12);
  put_marker(bytes, 70 * MS, 12, "I|10|reloaded");
  return bytes;
}

static TachoTrace *
load_with_states(const GByteArray *bytes)
{
  TachoTrace *trace = trace_load(bytes);
  build_all_states(trace);
  return trace;
}

static TachoPlace
state_at(const TachoTrace *trace, int32_t tid, int64_t at)
{
  return (TachoPlace){ TACHO_PLACE_STATE, thread_with_tid(trace, tid), .time = T0 + at };
}

static TachoPlace
slice_at(const TachoTrace *trace, int32_t tid, int64_t at)
{
  return tacho_place_in_thread(trace, thread_with_tid(trace, tid), T0 + at);
}

static const char *
describe(const TachoTrace *trace, TachoPlace place)
{
  g_autoptr(TachoDetails) details = tacho_details_new(trace, place);
  GString *text = g_string_new(details->title);
  for (guint i = 0; i < details->fields->len; i++) {
    const TachoDetail *field = &g_array_index(details->fields, TachoDetail, i);
    g_string_append_printf(text, "\n%s: %s", field->label, field->text);
  }
  char *kept = g_string_free(text, FALSE);
  g_test_queue_free(kept);
  return kept;
}

static TachoPlace
follow(const TachoTrace *trace, TachoPlace place, const char *label)
{
  g_autoptr(TachoDetails) details = tacho_details_new(trace, place);
  for (guint i = 0; i < details->links->len; i++)
    if (strcmp(g_array_index(details->links, TachoLink, i).label, label) == 0)
      return g_array_index(details->links, TachoLink, i).place;
  g_error("“%s” has no link “%s”", details->title, label);
}

static void
test_a_slice_says_where_its_time_went(void)
{
  g_autoptr(GByteArray) bytes = blocked_load();
  g_autoptr(TachoTrace) trace = load_with_states(bytes);
  g_assert_cmpstr(describe(trace, slice_at(trace, 10, 20 * MS)), ==,
                  "load\nThread: main [10]\nStart: 0.002000000 s\nDuration: 53 ms\nSelf time: 50 ms\n"
                  "Running: 13 ms\nRunnable: 10 ms\nUninterruptible: 30 ms\n"
                  "Longest wait: Uninterruptible sleep (I/O) in filemap_fault: 30 ms\n"
                  "Woken by: worker-11 [11] on CPU 1\nThat thread’s slice: flush");
  assert_contains(describe(trace, slice_at(trace, 10, 4 * MS)), "Load file\n");
  g_assert_cmpint(slice_at(trace, 10, 55 * MS).kind, ==, TACHO_PLACE_NONE);
}

static void
test_from_a_slice_to_its_waker_and_cpu(void)
{
  g_autoptr(GByteArray) bytes = blocked_load();
  g_autoptr(TachoTrace) trace = load_with_states(bytes);
  const TachoPlace wait = follow(trace, slice_at(trace, 10, 20 * MS), "_Go to Longest Wait");
  g_assert_true(tacho_place_equal(wait, state_at(trace, 10, 10 * MS)));
  g_assert_true(tacho_place_equal(follow(trace, wait, "_Go to Waker"), state_at(trace, 11, 40 * MS)));

  const TachoPlace runnable = state_at(trace, 10, 45 * MS), run = follow(trace, runnable, "Go to _CPU");
  assert_contains(describe(trace, runnable),
                  "Meanwhile on that CPU: worker-12 [12] for 10 ms\nAnother CPU was idle: CPU 1 for 5 ms");
  assert_contains(describe(trace, run), "main [10] on CPU 0\nProcess: app [10]\n");
  assert_contains(describe(trace, run), "Woken by: worker-11 [11] on CPU 1\nWaited for a CPU: 10 ms");
  g_assert_true(tacho_place_equal(follow(trace, run, "Go to _Thread"), state_at(trace, 10, 50 * MS)));
  assert_contains(describe(trace, follow(trace, run, "_Go to Waker")), "worker-11 [11] on CPU 1\n");

  const TachoPlace preempted = state_at(trace, 12, 55 * MS);
  assert_contains(describe(trace, preempted), "Earlier preempted by: main [10] on CPU 0");
  g_assert_true(
      tacho_place_equal(follow(trace, preempted, "_Go to Preemptor"), state_at(trace, 10, 50 * MS)));
}

static void
test_what_is_not_known(void)
{
  g_autoptr(GByteArray) bytes = blocked_load();
  g_autoptr(TachoTrace) loading = trace_load(bytes);
  assert_contains(describe(loading, state_at(loading, 10, 0)), "Loading…");
  g_assert_null(strstr(describe(loading, slice_at(loading, 10, 20 * MS)), "Running"));

  put_switch(bytes, 1, 65 * MS, 11, PREEMPTED, 13);
  put_suspend(bytes, 20 * MS, 25 * MS);
  g_autoptr(TachoTrace) trace = load_with_states(bytes);
  assert_contains(describe(trace, state_at(trace, 12, MS)), "Unknown\nThread");
  assert_contains(describe(trace, state_at(trace, 10, 65 * MS)),
                  "Duration: At least 10 ms\nWoken by: Unknown");
  assert_contains(describe(trace, state_at(trace, 11, 50 * MS)),
                  "its end was not recorded\nWoken by: Unknown");
  assert_contains(describe(trace, slice_at(trace, 10, 20 * MS)), "Uninterruptible: 25 ms\nUnknown: 5 ms");
}

static void
test_a_reason_may_come_before_the_switch(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_fields(bytes, 0, "13:1 12{26{1:5 2:'lock_page'}}");
  put_slice(bytes, 0, 0, MS, 7);
  put_switch(bytes, 0, 5 * MS, 0, RUNNABLE, 7);
  put_event_fields(bytes, 10 * MS - US, 7, "18{1:7 2:5 3:0}");
  put_switch(bytes, 0, 10 * MS, 7, UNINTERRUPTIBLE, 0);
  put_slice(bytes, 0, 20 * MS, MS, 7);
  g_autoptr(TachoTrace) trace = load_with_states(bytes);
  assert_contains(describe(trace, state_at(trace, 7, 2 * MS)), "Sleeping\n");
  assert_contains(describe(trace, state_at(trace, 7, 15 * MS)), "Uninterruptible sleep in lock_page\n");
}

static void
test_a_frame_has_its_deadline_and_its_slice(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 10, "main", 10, "app");
  put_fields(bytes, 5 * MS, "76{3{1:1 2:77 4:10}}");
  put_fields(bytes, 21 * MS, "76{5{1:1}}");
  put_fields(bytes, 5 * MS, "76{4{1:2 2:77 4:10 5:'Main' 6:2 9:64}}");
  put_fields(bytes, 30 * MS, "76{5{1:2}}");
  put_fields(bytes, 31 * MS, "76{4{1:3 2:177 4:10 5:'Main' 6:1 9:1}}");
  put_fields(bytes, 90 * MS, "76{5{1:3}}");
  put_marker(bytes, 6 * MS, 10, "I|10|doFrame 177");
  put_marker(bytes, 7 * MS, 10, "I|10|prepare 77");
  put_marker(bytes, 8 * MS, 10, "B|10|doFrame 77");
  put_marker(bytes, 9 * MS, 10, "E|10");
  g_autoptr(TachoTrace) trace = load_with_states(bytes);
  g_autoptr(TachoSearch) search = tacho_search_run(trace, "JANK", TACHO_SEARCH_TEXT, NULL, NULL);
  g_assert_cmpuint(search->rows.count, ==, 1);
  const TachoPlace frame = tacho_search_place(search, 0);
  assert_contains(describe(trace, frame), "Past its deadline: 9 ms");
  assert_contains(describe(trace, follow(trace, frame, "Go to Main _Thread")), "doFrame 77\n");
  g_assert_cmpstr(run_cli("frames", trace_save(bytes), "--format=csv").out, ==,
                  "ts,dur,overrun_ns,frame,pid,process,is_jank,verdict,cause,layer\r\n"
                  "86400005000123,25000000,9000000,77,10,app,1,jank,The app missed its deadline,Main\r\n"
                  "86400031000123,59000000,,177,10,app,0,smooth,No jank,Main\r\n");
}

static void
test_a_frame_leads_to_the_main_thread(void)
{
  g_autoptr(GByteArray) bytes = blocked_load();
  put_fields(bytes, 5 * MS, "76{4{1:1 2:77 4:10 5:'Main' 6:2 9:64}}");
  put_fields(bytes, 58 * MS, "76{5{1:1}}");
  g_autoptr(TachoTrace) trace = load_with_states(bytes);
  g_autoptr(TachoSearch) search = tacho_search_run(trace, "77", TACHO_SEARCH_TEXT, NULL, NULL);
  g_assert_cmpuint(search->rows.count, ==, 1);
  const TachoPlace frame = tacho_search_place(search, 0);
  g_assert_cmpstr(describe(trace, frame), ==,
                  "Jank: frame 77\nProcess: app [10]\nStart: 0.005000000 s\nDuration: 53 ms\nShown: Late\n"
                  "Cause: The app missed its deadline\nLayer: Main");
  g_assert_true(tacho_place_equal(follow(trace, frame, "Go to Main _Thread"), state_at(trace, 10, 5 * MS)));
}

static void
test_search_finds_slices_in_time_order(void)
{
  g_autoptr(GByteArray) bytes = blocked_load();
  put_marker(bytes, 2500 * US, 10, "S|10|download|1");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_autoptr(TachoSearch) search = tacho_search_run(trace, " LOAD", TACHO_SEARCH_TEXT, NULL, NULL);
  static const char *const names[] = { "load\n", "download\n", "Load file\n", "reloaded\n" };
  g_assert_cmpuint(search->rows.count, ==, G_N_ELEMENTS(names));
  g_assert_null(search->threads);
  for (uint32_t row = 0; row < G_N_ELEMENTS(names); row++)
    g_assert_true(g_str_has_prefix(describe(trace, tacho_search_place(search, row)), names[row]));
}

/* Whatever is selected, in a trace with gaps, is described and leads only to what can be described. */
static void
test_every_state_can_be_described(void)
{
  g_autoptr(GByteArray) bytes = trace_random(3, 300);
  g_autoptr(TachoTrace) trace = load_with_states(bytes);
  for (TachoThreadId thread = TACHO_IDLE_THREAD + 1; thread < trace->threads->len; thread++) {
    const TachoRows *rows = &tacho_trace_states(trace, thread)->rows;
    for (uint32_t row = 0; row < rows->count; row++) {
      g_autoptr(TachoDetails) details =
          tacho_details_new(trace, (TachoPlace){ TACHO_PLACE_STATE, thread, .time = rows->ts[row] });
      for (guint i = 0; i < details->links->len; i++)
        g_assert_null(strstr(describe(trace, g_array_index(details->links, TachoLink, i).place), "Loading"));
    }
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/details/a-slice-says-where-its-time-went", test_a_slice_says_where_its_time_went);
  g_test_add_func("/details/from-a-slice-to-its-waker-and-cpu", test_from_a_slice_to_its_waker_and_cpu);
  g_test_add_func("/details/what-is-not-known", test_what_is_not_known);
  g_test_add_func("/details/a-reason-may-come-before-the-switch", test_a_reason_may_come_before_the_switch);
  g_test_add_func("/details/a-frame-has-its-deadline-and-its-slice",
                  test_a_frame_has_its_deadline_and_its_slice);
  g_test_add_func("/details/a-frame-leads-to-the-main-thread", test_a_frame_leads_to_the_main_thread);
  g_test_add_func("/details/search-finds-slices-in-time-order", test_search_finds_slices_in_time_order);
  g_test_add_func("/details/every-state-can-be-described", test_every_state_can_be_described);
  return g_test_run();
}
