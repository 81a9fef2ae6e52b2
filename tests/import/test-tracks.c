/* Slices, frames and counters, from every source that has them. */
#include "analysis/table/export.h"
#include "analysis/table/labels.h"
#include "import/build/finish.h"
#include "import/trace-cmd/events.h"
#include "support/fields.h"
#include "support/trace-writer.h"

/* A line for each slice of the tracks of that kind: "track/lane start+duration name". */
static void
assert_slices(const TachoTrace *trace, TachoSliceTrackKind kind, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    g_autofree char *title = tacho_slice_track_dup_title(trace, track);
    for (uint32_t number = 0; track->kind == kind && number < track->lanes->len; number++) {
      const TachoLane *lane = tacho_slice_track_lane(track, number);
      for (uint32_t row = 0; row < lane->rows.count; row++) {
        g_autofree char *name =
            tacho_lane_slice_dup_name(trace, (TachoPlace){ TACHO_PLACE_LANE_SLICE, id, row, number });
        g_string_append_printf(text, "%s/%u %d%+d %s\n", title, number, (int)(lane->rows.ts[row] - T0),
                               (int)lane->duration[row], name);
      }
    }
  }
  g_assert_cmpstr(text->str, ==, expected);
}

/* A line for each counter: "pid title: value, value". */
static void
assert_counters(const TachoTrace *trace, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);
  for (uint32_t id = 0; id < trace->counters->len; id++) {
    const TachoCounter *counter = g_ptr_array_index(trace->counters, id);
    g_autofree char *title = tacho_counter_dup_title(trace, counter);
    if (counter->process != TACHO_NO_PROCESS)
      g_string_append_printf(text, "%d ", tacho_trace_process(trace, counter->process)->pid);
    g_string_append_printf(text, "%s:", title);
    for (uint32_t row = 0; row < counter->rows.count; row++)
      g_string_append_printf(text, " %.10g", counter->value[row]);
    g_string_append_c(text, '\n');
  }
  g_assert_cmpstr(text->str, ==, expected);
}

/* Thread 7 logs them, 10 ns apart. */
static TachoTrace *
load_markers(const char *const *lines)
{
  g_autoptr(GByteArray) bytes = trace_new();
  for (int64_t i = 0; lines[i] != NULL; i++)
    put_marker(bytes, 10 * i, 7, lines[i]);
  return trace_load(bytes);
}

#define LOAD_MARKERS(...) load_markers((const char *const[]){ __VA_ARGS__, NULL })

static void
test_atrace_slices_nest(void)
{
  g_autoptr(TachoTrace) trace = LOAD_MARKERS("E|5", "B|5|outer\n", "B|5|a|b", "I|5|mark", "E", "E|5|outer",
                                             "E|5", "B|5|open", "B|5|", "E|5\n");
  assert_table(trace, "slices",
               "10,40,7,outer,5,0\n70,-1,7,open,5,0\n20,20,7,a|b,5,1\n80,10,7,,5,1\n30,0,7,mark,5,2\n");
}

static void
test_atrace_follows_a_thread_across_cpus(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_marker(bytes, 20, 8, "E|5");
  put_marker(bytes, 30, 7, "E|5");
  Pftrace__Print print = { MESSAGE(print), .buf = "B|5|moved" };
  put_event(bytes, 3, 10, 7, (Pftrace__FtraceEvent){ .print = &print });
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "slices", "10,20,7,moved,5,0\n");
}

static void
test_atrace_async_slices_overlap(void)
{
  g_autoptr(TachoTrace) trace =
      LOAD_MARKERS("S|5|get|1", "S|5|get|-2", "F|5|get|1", "F|6|get|-2", "S|5|get|3", "F|5|get|-2",
                   "G|5|net|send|1", "N|5|net|ack", "H|5|net|1", "F|5|get|9");
  assert_slices(trace, TACHO_SLICES_ASYNC,
                "get/0 0+20 get\nget/0 40-1 get\nget/1 10+40 get\nnet/0 60+20 send\nnet/1 70+0 ack\n");
}

static void
test_atrace_counters(void)
{
  g_autoptr(TachoTrace) trace =
      LOAD_MARKERS("C|5|queue|7", "C|6|queue|1", "C|5|queue|-5000000000|category\n");
  assert_counters(trace, "5 queue: 7 -5000000000\n6 queue: 1\n");
}

static void
test_other_markers_are_no_slices(void)
{
  g_autoptr(TachoTrace) trace =
      LOAD_MARKERS("", "B", "B|x|name", "B|-1|name", "B|99999999999|name", "Begin|5|name", "C|5|queue",
                   "C|5|queue|many", "S|5|get", "trace_event_clock_sync: parent_ts=1.5");
  g_assert_cmpuint(trace->slice_tracks->len + trace->counters->len, ==, 0);
}

static void
test_too_deep(void)
{
  enum {
    DEPTH = TACHO_MAX_LANES + 4
  };
  g_autoptr(GByteArray) bytes = trace_new();
  for (int i = 0; i < 2 * DEPTH; i++)
    put_marker(bytes, i, 7, i < DEPTH ? "B|5|deep" : "E|5");
  put_marker(bytes, MS, 7, "B|5|after");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  const TachoSliceTrack *track = tacho_trace_slice_track(trace, 0);
  g_assert_cmpuint(track->lanes->len, ==, TACHO_MAX_LANES);
  for (uint32_t lane = 0; lane < TACHO_MAX_LANES; lane++)
    g_assert_cmpint(tacho_slice_track_lane(track, lane)->duration[0], ==, 2 * (DEPTH - lane) - 1);
  g_assert_cmpuint(tacho_slice_track_lane(track, 0)->rows.count, ==, 2);
  assert_contains(find_problem(trace, "slices_too_deep")->message, "4 slices are left out");
}

static void
test_track_events(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_fields(bytes, 0, "13:1 59{11{11:2}} 12{2{1:1 2:'interned'}} 60{1:2 4{1:5 2:7 5:'main'}}");
  put_fields(bytes, 10, "11{9:1 10:1}");
  put_fields(bytes, 20, "11{9:3 23:'instant'}");
  put_fields(bytes, 25, "11{9:1 11:3 23:'request'}");
  put_fields(bytes, 30, "11{9:2}");
  put_fields(bytes, 35, "11{9:2 11:3}");
  put_fields(bytes, 40, "11{23:'complete' 6{2:%d 3:2}}", 'X');
  put_fields(bytes, 50, "11{23:'legacy' 6{2:%d}}", 'B');
  put_fields(bytes, 60, "11{6{2:%d}}", 'E');
  put_fields(bytes, 70, "11{23:'fetch' 6{2:%d 6:9}}", 'b');
  put_fields(bytes, 80, "11{23:'fetch' 6{2:%d 6:9}}", 'e');
  put_fields(bytes, 5000, "11{9:1 23:'open'}");
  put_fields(bytes, 5000, "60{1:3 5:1 2:'Network'}");
  put_fields(bytes, 5000, "60{1:1 3{1:5 6:'app'}}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_table(trace, "slices",
               "10,20,7,interned,5,0\n40,2000,7,complete,5,0\n5000,-1,7,open,5,0\n20,0,7,instant,5,1\n"
               "50,10,7,legacy,5,1\n25,10,,request,5,0\n70,10,,fetch,5,0\n");
  assert_slices(trace, TACHO_SLICES_NESTED, "Network/0 25+10 request\nfetch/0 70+10 fetch\n");
}

static void
test_track_event_counters(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_fields(bytes, 0, "60{1:1 3{1:5}}");
  put_fields(bytes, 0, "60{1:2 5:1 2:'heap' 8{3:3 4:1024 5:1}}");
  put_fields(bytes, 0, "60{1:3 5:3 2:'ratio' 8{}}");
  put_fields(bytes, 10, "11{9:4 11:2 30:3}");
  put_fields(bytes, 20, "11{9:4 11:2 30:-1}");
  put_fields(bytes, 30, "11{9:4 11:3 44:0.25d}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_counters(trace, "5 heap: 3072 2048\nratio: 0.25\n");
}

static void
test_frames(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_fields(bytes, 0, "76{3{1:1 2:70 4:5 5:'Main'}}");
  put_fields(bytes, 0, "76{3{1:2 2:70 4:5 5:'Popup'}}");
  put_fields(bytes, 1, "76{4{1:3 2:70 4:5 5:'Main' 6:2 9:64}}");
  put_fields(bytes, 16, "76{5{1:1}}");
  put_fields(bytes, 16, "76{5{1:2}}");
  put_fields(bytes, 17, "76{4{1:4 2:71 4:5 5:'Main' 6:4 9:1}}");
  put_fields(bytes, 20, "76{2{1:5 2:72 3:9 4:1 7:1}}");
  put_fields(bytes, 30, "76{5{1:3}}");
  put_fields(bytes, 31, "76{5{1:5}}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_slices(trace, TACHO_SLICES_EXPECTED_FRAMES, "Expected frames/0 0+16 Frame 70\n");
  assert_slices(trace, TACHO_SLICES_ACTUAL_FRAMES,
                "Actual frames/0 1+29 Jank: frame 70\nActual frames/1 17-1 Dropped: frame 71\nActual "
                "frames/0 20+11 Frame 72\n");
  assert_table(trace, "slices", "");
}

static void
test_verdicts(void)
{
  static const struct {
    bool is_of_app;
    uint32_t jank;
    TachoFrameVerdict verdict;
    const char *cause;
  } cases[] = {
    { true, 0, TACHO_VERDICT_UNKNOWN, "Unknown" },
    { true, 1, TACHO_VERDICT_SMOOTH, "No jank" },
    { true, 64, TACHO_VERDICT_JANK_HERE, "missed its deadline" },
    { true, 64 | 128, TACHO_VERDICT_JANK_HERE, "deadline; The app queued" },
    { true, 128, TACHO_VERDICT_DELAYED, "faster than" },
    { true, 16, TACHO_VERDICT_JANK_ELSEWHERE, "on the CPU" },
    { false, 16, TACHO_VERDICT_JANK_HERE, "on the CPU" },
    { false, 4, TACHO_VERDICT_JANK_HERE, "mispredicted" },
    { true, 4, TACHO_VERDICT_JANK_ELSEWHERE, "mispredicted" },
    { false, 8, TACHO_VERDICT_JANK_HERE, "display driver" },
    { true, 256, TACHO_VERDICT_JANK_HERE, "does not know" },
    { false, 512, TACHO_VERDICT_DELAYED, "still behind" },
    { true, 1024, TACHO_VERDICT_DROPPED, "took its place" },
    { true, 2048, TACHO_VERDICT_SMOOTH, "Nothing was animating" },
    { false, 8192, TACHO_VERDICT_SMOOTH, "not on" },
    { true, 2048 | 64, TACHO_VERDICT_JANK_HERE, "missed its deadline" },
    { true, 1U << 31, TACHO_VERDICT_JANK_ELSEWHERE, "cause 2147483648" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const TachoFrame frame = { .jank = cases[i].jank, .is_of_display = !cases[i].is_of_app };
    g_autofree char *causes = tacho_frame_dup_causes(&frame);
    g_assert_cmpint(tacho_frame_verdict(&frame), ==, cases[i].verdict);
    assert_contains(causes, cases[i].cause);
  }
}

/* In a trace-cmd file, the kernel's strings lie among its functions. */
static void
test_a_string_names_no_function(void)
{
  g_auto(TachoEventSink) log;
  tacho_event_sink_init(&log);
  g_autoptr(TachoDatEvents) events = tacho_dat_events_new(&log, false);
  tacho_dat_events_add_format(events,
                              tacho_span_of_string("name: sched_blocked_reason\nID: 1\n"
                                                   "field:pid_t pid; offset:8; size:4;\n"
                                                   "field:void *caller; offset:12; size:1;\n"
                                                   "field:bool io_wait; offset:13; size:1;\nprint fmt:"));
  tacho_dat_events_add_symbols(events, tacho_span_of_string("10 T msleep\n"));
  tacho_dat_events_add_strings(events, tacho_span_of_string("0x20 : \"thaw_processes\"\n"));
  static const struct {
    uint8_t caller;
    const char *function;
  } cases[] = { { 0x08, NULL }, { 0x18, "msleep" }, { 0x28, NULL } };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const uint8_t record[] = { 1, 0, 0, 0, 7, 0, 0, 0, 7, 0, 0, 0, cases[i].caller, 0 };
    tacho_dat_events_read(events, 0, 0, T0, (TachoByteSpan){ record, record + sizeof record });
  }

  g_autoptr(TachoTrace) trace = tacho_builder_finish(log.builder, NULL, NULL);
  g_assert_cmpuint(trace->blocked_reasons.rows.count, ==, G_N_ELEMENTS(cases));
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpstr(tacho_trace_string(trace, trace->blocked_reasons.function[i]), ==, cases[i].function);
}

static void
test_memory_of_processes(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 7, "main", 5, "app");
  put_thread(bytes, 0, 8, "kswapd", 8, "kswapd");
  put_event_fields(bytes, 10, 7, "313{1:1 2:4096 3:1 4:77}");
  /* Another thread takes pages from it, and from memory whose owner is unknown. */
  put_event_fields(bytes, 20, 8, "313{1:1 2:1024 3:0 4:77}");
  put_event_fields(bytes, 21, 8, "313{1:1 2:9999 3:0 4:78}");
  put_event_fields(bytes, 30, 7, "359{1:1 2:0 3:77 4:512}");
  put_event_fields(bytes, 40, 8, "326{2:-900 3:7}");
  put_fields(bytes, 15, "9{1{1:5 3:100 4:2}}");
  put_fields(bytes, 50, "9{1{1:5 10:-17}}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_counters(
      trace,
      "5 mem.rss.anon: 4096 2048 1024\n5 mem.rss.file: 512\n5 oom_score_adj: -900 -17\n5 mem.rss: 102400\n");
}

static void
test_a_reused_pid_has_counters_of_its_own(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_new_task(bytes, 0, 1, 5, "first", false);
  put_fields(bytes, 10, "9{1{1:5 3:1}}");
  put_new_task(bytes, 20, 1, 5, "second", false);
  put_fields(bytes, 30, "9{1{1:5 3:2}}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_counters(trace, "5 mem.rss: 2048\n5 mem.rss: 1024\n");
}

static void
test_system_counters(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_fields(bytes, 20, "7{1{1:2 2:3}}");
  put_fields(bytes, 10, "7{1{1:2 2:4} 1{1:3 2:8} 1{1:999 2:1}}");
  put_fields(bytes, 10, "38{1:3000000 2:87.5f 3:-250000}");
  put_fields(bytes, 10, "38{5:'case' 7:3900000}");
  put_event_fields(bytes, 10, 7, "335{2:100 3:700}");
  put_event_fields(bytes, 20, 7, "315{1:'system' 2:100 3:500}");
  put_event_fields(bytes, 30, 7, "314{1:'system' 2:50 3:600}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_counters(
      trace,
      "MemFree: 4096 3072\nMemAvailable: 8192\nbatt.charge_uah: 3000000\nbatt.capacity_pct: 87.5\n"
      "batt.current_ua: -250000\nbatt.case.voltage_uv: 3900000\nmem.ion: 700\nmem.ion.system: 600 550\n");
}

static void
test_rails_show_power(void)
{
  /* Milliseconds and µJ, with a repeated reading and a binding that starts again. */
  static const int readings[][2] = { { 0, 1000 },    { 100, 26000 }, { 100, 26000 },
                                     { 300, 46000 }, { 400, 5 },     { 500, 5 } };
  g_autoptr(GByteArray) bytes = trace_new();
  put_fields(bytes, 0, "40{1{1:4 2:'S2M' 3:'CPU'}}");
  for (size_t i = 0; i < G_N_ELEMENTS(readings); i++)
    put_fields(bytes, SECOND, "40{2{1:4 2:%d 3:%d}}", (int)(T0 / MS) + readings[i][0], readings[i][1]);
  put_fields(bytes, SECOND, "40{2{1:9 3:1}}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_counters(trace, "CPU.S2M: 250 100 nan 0 nan\n");
  g_autoptr(TachoTable) table = tacho_export_find("counters")(trace, 0, TACHO_TIME_MAX);
  TachoCell cells[TACHO_TABLE_MAX_COLUMNS];
  g_assert_cmpuint(table->records->len, ==, 3);
  tacho_table_read_row(table, 1, cells);
  g_assert_cmpint(cells[0].integer, ==, (T0 / MS + 100) * MS);
  g_assert_cmpstr(cells[1].text, ==, "power.CPU.S2M_mw");
  g_assert_nonnull(find_problem(trace, "state_lost"));
}

static void
test_low_memory_kills(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 20, "main", 20, "com.example");
  put_marker(bytes, 10, 7, "C|7|kill_one_process|20");
  put_marker(bytes, 11, 7, "C|7|kill_one_process|0");
  put_marker(bytes, 20, 7, "B|7|lmk,21,3,900");
  put_marker(bytes, 30, 7, "N|7|lowmemorykiller|lmk,20,3,900");
  put_event_fields(bytes, 40, 7, "35{1:'victim' 2:22}");
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  assert_slices(
      trace, TACHO_SLICES_KILLS,
      "Low-memory kills/0 10+0 Killed com.example [20]\nLow-memory kills/0 20+0 Killed [21]\n"
      "Low-memory kills/0 30+0 Killed com.example [20]\nLow-memory kills/0 40+0 Killed victim [22]\n");
  assert_counters(trace, "");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/tracks/atrace-slices-nest", test_atrace_slices_nest);
  g_test_add_func("/tracks/atrace-follows-a-thread-across-cpus", test_atrace_follows_a_thread_across_cpus);
  g_test_add_func("/tracks/atrace-async-slices-overlap", test_atrace_async_slices_overlap);
  g_test_add_func("/tracks/atrace-counters", test_atrace_counters);
  g_test_add_func("/tracks/other-markers-are-no-slices", test_other_markers_are_no_slices);
  g_test_add_func("/tracks/too-deep", test_too_deep);
  g_test_add_func("/tracks/track-events", test_track_events);
  g_test_add_func("/tracks/track-event-counters", test_track_event_counters);
  g_test_add_func("/tracks/frames", test_frames);
  g_test_add_func("/tracks/verdicts", test_verdicts);
  g_test_add_func("/tracks/a-string-names-no-function", test_a_string_names_no_function);
  g_test_add_func("/tracks/memory-of-processes", test_memory_of_processes);
  g_test_add_func("/tracks/a-reused-pid-has-counters-of-its-own", test_a_reused_pid_has_counters_of_its_own);
  g_test_add_func("/tracks/system-counters", test_system_counters);
  g_test_add_func("/tracks/rails-show-power", test_rails_show_power);
  g_test_add_func("/tracks/low-memory-kills", test_low_memory_kills);
  return g_test_run();
}
