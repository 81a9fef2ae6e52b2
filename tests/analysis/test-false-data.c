/* Data that must not be believed: wrong timestamps, events of another kind, and parts that repeat. */
#include "analysis/whole-reports.h"
#include "support/fields.h"
#include "support/kernel-text.h"
#include "support/trace-writer.h"

static void
assert_stray_is_skipped(int64_t offset, bool is_switch)
{
  g_autoptr(GString) events = g_string_new(NULL);
  for (int64_t step = 0; step <= 20; step++) {
    const int64_t ts = T0 + step * MS;
    const int prev = step % 2 == 0 ? 0 : 7;
    g_string_append_printf(events, " 2{1:%" G_GINT64_FORMAT " 2:%d 4{2:%d 4:1 6:%d}}",
                           ts + (is_switch && step == 11 ? offset : 0), prev, prev, 7 - prev);
    if (!is_switch && step == 11)
      g_string_append_printf(events, " 2{1:%" G_GINT64_FORMAT " 2:7 3{2:'I|7|stray'}}", ts + offset);
  }
  GByteArray *bytes = trace_new();
  put_fields(bytes, 0, "1{1:0%s}", events->str);
  const TachoTrace *trace = load_packets(bytes);
  g_assert_nonnull(find_problem(trace, "stray_times"));
  g_assert_cmpint(trace->start, ==, T0);
  g_assert_cmpint(trace->end, ==, T0 + 20 * MS);
  assert_report(usage(trace, TACHO_BY_CPU), "cpu_ns lost_ns", is_switch ? "9 ms,2 ms\n" : "10 ms,0 ns\n");
  assert_table(trace, "slices", "");
}

static void
test_stray_timestamps(void)
{
  for (int is_switch = false; is_switch <= true; is_switch++) {
    assert_stray_is_skipped(15 * SECOND, is_switch);
    assert_stray_is_skipped(-15 * SECOND, is_switch);
    assert_stray_is_skipped(300 * MS, is_switch);
  }
  const TachoTrace *text = load_kernel_text(SWITCH_LINE(
      0, 000, 0, "R", 7) " job-7 [0] d..2. 190.001000: tracing_mark_write: I|7|stray\n" SWITCH_LINE(0, 002, 7,
                                                                                                    "S", 8));
  g_assert_nonnull(find_problem(text, "stray_times"));
  g_assert_cmpint(text->end - text->start, ==, 2 * MS);

  /* A long silence is none, nor is the last of lines that go backwards. */
  const TachoTrace *quiet = load_kernel_text(SWITCH_LINE(0, 000, 0, "R", 7) MARKER_LINE(7, 500, "I|7|alone")
                                                 SWITCH_LINE(0, 999, 7, "S", 0));
  const TachoTrace *reversed = load_kernel_text(
      SWITCH_LINE(0, 999, 7, "S", 0) MARKER_LINE(7, 500, "I|7|alone") SWITCH_LINE(0, 000, 0, "R", 7));
  g_assert_cmpuint(quiet->problems->len + reversed->problems->len, ==, 0);
  assert_report(usage(quiet, TACHO_BY_THREAD), "cpu_ns", "999 ms\n");
  assert_report(usage(reversed, TACHO_BY_THREAD), "cpu_ns", "999 ms\n");
}

/* 40 switches, a millisecond apart, of which those from `first` up to `end` are 15 s off. */
static const TachoTrace *
load_with_strays(int first, int end, int direction)
{
  g_autoptr(GString) events = g_string_new(NULL);
  for (int step = 0; step < 40; step++) {
    const int64_t ts = T0 + step * MS + (step >= first && step < end ? 15 * SECOND * direction : 0);
    const int prev = step % 2 == 0 ? 0 : 7;
    g_string_append_printf(events, " 2{1:%" G_GINT64_FORMAT " 2:%d 4{2:%d 4:1 6:%d}}", ts, prev, prev,
                           7 - prev);
  }
  GByteArray *bytes = trace_new();
  put_fields(bytes, 0, "1{1:0%s}", events->str);
  return load_packets(bytes);
}

static void
test_strays_at_the_ends_and_in_a_row(void)
{
  static const struct {
    int first, end, direction;
    const char *busy;
  } cases[] = {
    { 0, 1, -1, "19 ms\n" }, { 39, 40, 1, "19 ms\n" }, { 11, 13, 1, "18 ms\n" }, { 11, 14, -1, "18 ms\n" }
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const TachoTrace *trace = load_with_strays(cases[i].first, cases[i].end, cases[i].direction);
    g_assert_nonnull(find_problem(trace, "stray_times"));
    g_assert_cmpint(trace->end - trace->start, <, 40 * MS);
    assert_report(usage(trace, TACHO_BY_THREAD), "cpu_ns", cases[i].busy);
  }
  g_assert_null(find_problem(load_with_strays(38, 40, 1), "stray_times"));
}

static void
test_the_filler_of_systrace(void)
{
  const TachoTrace *trace = load_kernel_text(SWITCH_LINE(0, 000, 0, "R", 7) SWITCH_LINE(
      0, 004, 7, "S", 0) " dummy-0000  [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\n");
  g_assert_cmpint(trace->end - trace->start, ==, 4 * MS);
  g_assert_cmpuint(trace->problems->len, ==, 0);
}

static void
test_another_event_under_a_known_number(void)
{
  static const char *const events[] = { "4{1:1 2:'queue' 3:9}", "4{1:'name'}", "13{1:'on' 2:0}",
                                        "11{1:5 2:1.5f}",       "20{1:3 2:7}", "235{1:'x' 2:5}" };
  GByteArray *bytes = trace_new();
  for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
    put_event_fields(bytes, (int64_t)i * MS, 7, events[i]);
  const TachoTrace *trace = load_packets(bytes);
  assert_contains(find_problem(trace, "malformed")->message, "6 malformed");
  g_assert_false(tacho_trace_has_tracks(trace));
}

static void
test_text_pasted_twice(void)
{
#define FIRST_PART                                                                                           \
  SWITCH_LINE(0, 000, 0, "R", 7) MARKER_LINE(7, 001, "B|7|work") MARKER_LINE(7, 001, "B|7|work")
#define SECOND_PART MARKER_LINE(7, 003, "E|7") MARKER_LINE(7, 003, "E|7") SWITCH_LINE(0, 004, 7, "S", 0)
#define THIRD_PART SWITCH_LINE(0, 005, 0, "R", 8) SWITCH_LINE(0, 006, 8, "S", 0)
  const TachoTrace *once = load_kernel_text(FIRST_PART SECOND_PART THIRD_PART);
  g_autofree char *expected = dump_all(once);
  g_assert_null(find_problem(once, "repeated"));
  assert_report(slices(once), "count", "2\n");

  static const char *const repeats[] = {
    FIRST_PART SECOND_PART THIRD_PART "# tracer: nop\n" FIRST_PART SECOND_PART THIRD_PART,
    FIRST_PART SECOND_PART SECOND_PART THIRD_PART,
    FIRST_PART SECOND_PART THIRD_PART " <...>-7 [0] d..2. 100.003000: tracing_mark_write: E|7\n",
    SECOND_PART THIRD_PART FIRST_PART SECOND_PART,
  };
  for (size_t i = 0; i < G_N_ELEMENTS(repeats); i++) {
    const TachoTrace *trace = load_kernel_text(repeats[i]);
    g_autofree char *rows = dump_all(trace);
    g_assert_cmpstr(rows, ==, expected);
    g_assert_true(find_problem(trace, "repeated")->is_warning);
  }
}

static const TachoTrace *
load_joined(const GByteArray *first, const GByteArray *second, int times)
{
  GByteArray *bytes = g_byte_array_append(g_byte_array_new(), first->data, first->len);
  for (int i = 0; i < times; i++)
    g_byte_array_append(bytes, second->data, second->len);
  return load_packets(bytes);
}

static void
test_a_file_joined_to_itself(void)
{
  g_autoptr(GByteArray) random = trace_random(3, 200);
  g_autoptr(GByteArray) recorded = g_bytes_unref_to_array(
      read_file(g_test_get_filename(G_TEST_DIST, "fixtures", "guest-two-clusters.pftrace", NULL)));
  const GByteArray *files[] = { random, recorded };
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *expected = dump_all(load_joined(files[i], files[i], 0));
    const TachoTrace *thrice = load_joined(files[i], files[i], 2);
    g_autofree char *rows = dump_all(thrice);
    g_assert_true(g_str_equal(rows, expected));
    g_assert_nonnull(find_problem(thrice, "repeated"));
  }

  g_autoptr(GByteArray) cut = g_byte_array_append(g_byte_array_new(), recorded->data, recorded->len / 2);
  g_autofree char *whole = dump_table(load_joined(recorded, recorded, 0), "sched");
  g_autofree char *joined = dump_table(load_joined(cut, recorded, 1), "sched");
  g_assert_cmpuint(strlen(joined), <=, strlen(whole));

  /* Two recordings of one machine begin alike. */
  g_autoptr(GByteArray) one = trace_new();
  g_autoptr(GByteArray) other = trace_new();
  put_slice(one, 0, 0, MS, 7);
  put_slice(other, 0, 2 * MS, MS, 7);
  const TachoTrace *both = load_joined(one, other, 1);
  g_assert_null(find_problem(both, "repeated"));
  assert_report(usage(both, TACHO_BY_THREAD), "cpu_ns", "2 ms\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/false-data/stray-timestamps", test_stray_timestamps);
  g_test_add_func("/false-data/the-filler-of-systrace", test_the_filler_of_systrace);
  g_test_add_func("/false-data/strays-at-the-ends-and-in-a-row", test_strays_at_the_ends_and_in_a_row);
  g_test_add_func("/false-data/another-event-under-a-known-number", test_another_event_under_a_known_number);
  g_test_add_func("/false-data/text-pasted-twice", test_text_pasted_twice);
  g_test_add_func("/false-data/a-file-joined-to-itself", test_a_file_joined_to_itself);
  return g_test_run();
}
