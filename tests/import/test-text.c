/* ftrace's text, and what wraps it: systrace pages and atrace's compression. */
#include "analysis/table/export.h"
#include "support/same-traces.h"

#include <zlib.h>

#define FIXTURE g_test_get_filename(G_TEST_DIST, "fixtures", "guest-workload.txt", NULL)
#define SWITCH(time, prev, state, next)                                                                      \
  "  w-" #prev " [000] d..2 " time ": sched_switch: prev_comm=w prev_pid=" #prev                             \
  " prev_prio=120 prev_state=" state " ==> next_comm=w next_pid=" #next " next_prio=120\n"

/* These are 123 ns short of T0, and 1 and 3 ms later. */
#define FIRST "86400.000000"
#define SECOND_TIME "86400.001000"
#define THIRD "86400.003000"

static const TachoTrace *
load_text(const char *text)
{
  return keep_import(scratch_write("text", text, strlen(text)));
}

static const char *
name_of(const TachoTrace *trace, int32_t tid)
{
  for (TachoThreadId id = 0; id < trace->threads->len; id++)
    if (tacho_trace_thread(trace, id)->tid == tid)
      return tacho_trace_string(trace, tacho_trace_thread(trace, id)->name);
  return NULL;
}

static void
test_columns_and_spellings(void)
{
  static const char *const starts[] = {
    "%16s-%-5d [002] %s: ",
    "%16s-%-5d [002] d..2 %s: ",
    "%16s-%-7d (    500) [002] dNh3. %s: ",
    "%16s-%-5d (-----) [002] .... %s: ",
    "%s-%d [2] %s: ",
    "inst: %16s-%-5d [002] %s000: ",
  };
  static const char *const names[] = { "plain",       "Jit thread pool", "a-1 b-2",        "kworker/u8:2",
                                       "x [003] y:7", "(sd-pam)",        "q next_pid=9 r", "Grüße" };
  for (size_t start = 0; start < G_N_ELEMENTS(starts); start++) {
    for (size_t name = 0; name < G_N_ELEMENTS(names); name++) {
      for (int is_short = 0; is_short < 2; is_short++) {
        g_autoptr(GString) text = g_string_new("# tracer: nop\n");
        const char *line_end = g_test_rand_bit() ? "\r\n" : "\n";
        const char *const tasks[] = { "other", names[name], "other", names[name] };
        const char *const times[] = { FIRST, SECOND_TIME, THIRD };
        for (int i = 0; i < 3; i++) {
          const int prev = 600 + i % 2, next = 601 - i % 2;
          g_string_append_printf(text, starts[start], tasks[i], prev, times[i]);
          g_string_append_printf(text,
                                 is_short ? "sched_switch:   %s:%d [120] %s ==> %s:%d [120]%s"
                                          : "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 "
                                            "prev_state=%s ==> next_comm=%s next_pid=%d next_prio=120%s",
                                 tasks[i], prev, i == 1 ? "D" : "S", tasks[i + 1], next, line_end);
        }
        g_test_message("%s", text->str);
        const TachoTrace *trace = load_text(text->str);
        assert_table(trace, "sched", "-123,1000000,2,601,D\n999877,2000000,2,600,S\n2999877,-1,2,601,\n");
        g_assert_cmpstr(name_of(trace, 601), ==, names[name]);
        g_assert_cmpuint(trace->problems->len, ==, 0);
      }
    }
  }
}

static void
test_other_events(void)
{
  const TachoTrace *trace =
      load_text("app-5 (5) [000] .... " FIRST ": tracing_mark_write: B|5|draw: a|b\n"
                "app-5 (5) [000] .... " SECOND_TIME ": print: tracing_mark_write: C|5|queue|7.5\n"
                "app-5 (5) [000] .... " SECOND_TIME ": cpu_frequency: state=300000 cpu_id=1\n"
                "<idle>-0 (-----) [001] .... " SECOND_TIME ": cpu_idle: state=2 cpu_id=1\n"
                "app-5 (5) [000] .... " SECOND_TIME ": irq_handler_entry: irq=3 name=arch_timer\n"
                "app-5 (5) [000] .... " THIRD ": tracing_mark_write: E\n");
  assert_table(trace, "slices", "-123,3000000,5,draw: a|b,5,0\n999877,-1,,IRQ (arch_timer),,0\n");
  assert_table(trace, "cpufreq", "999877,1,300000\n");
  assert_table(trace, "cpuidle", "999877,1,2\n");
  g_autoptr(TachoTable) counters = tacho_export_find("counters")(trace, 0, TACHO_TIME_MAX);
  TachoCell cells[TACHO_TABLE_MAX_COLUMNS];
  tacho_table_read_row(counters, 0, cells);
  g_assert_cmpstr(cells[1].text, ==, "queue");
  g_assert_cmpfloat(cells[2].real, ==, 7.5);
  g_assert_cmpuint(trace->problems->len, ==, 0);
}

static void
test_raw_markers(void)
{
  const TachoTrace *trace =
      load_text("app-5 [000] " FIRST ": print: ip=0xffff8000081de3bc buf=B|5|draw\n"
                "app-5 [000]-0x0 " SECOND_TIME ": print: ip= (0xffff8000081de3bc) buf=B|5|fill\n"
                "app-5 [000]-0x0 " THIRD ": print: ip=tracing_mark_write (0xffff8000081de3bc) buf=E\n");
  assert_table(trace, "slices", "-123,-1,5,draw,5,0\n999877,2000000,5,fill,5,1\n");
}

static void
test_nanoseconds_are_exact(void)
{
  const TachoTrace *trace = load_text(SWITCH("31536000.000000001", 1, "S", 2));
  g_assert_cmpint(trace->start, ==, INT64_C(31536000000000001));
}

static void
test_lines_in_any_order(void)
{
  g_auto(GStrv) lines = g_strsplit(read_text_if_any(FIXTURE), "\n", -1);
  /* Lines of the same microsecond have no order but the file's, so they move together. */
  g_autoptr(GRegex) time = g_regex_new("\\d+\\.\\d{6}:", 0, 0, NULL);
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  g_autofree char *last = NULL;
  GString *run = NULL;
  for (char **line = lines; *line != NULL; line++) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(time, *line, 0, &match))
      continue;
    char *now = g_match_info_fetch(match, 0);
    if (run == NULL || g_strcmp0(now, last) != 0)
      g_ptr_array_insert(runs, g_test_rand_int_range(0, (gint32)runs->len + 1), run = g_string_new(NULL));
    g_string_append_printf(run, "%s\n", *line);
    g_free(last);
    last = now;
  }
  g_autoptr(GString) shuffled = g_string_new(NULL);
  for (guint i = 0; i < runs->len; i++) {
    g_autofree char *text = g_string_free(g_ptr_array_index(runs, i), FALSE);
    g_string_append(shuffled, text);
  }
  assert_same_events(keep_import(FIXTURE), load_text(shuffled->str), 0);
}

static void
assert_is_fixture(const char *path)
{
  const TachoTrace *trace = keep_import(path);
  assert_same_events(keep_import(FIXTURE), trace, 0);
  g_assert_cmpuint(trace->problems->len, ==, 0);
}

static void
test_encodings(void)
{
  static const char *const scripts[] = {
    "sed 's/$/\\r/' \"$1\" >out",
    "sed 's/$/\\r\\r/' \"$1\" >out",
    "tr '\\n' '\\r' <\"$1\" >out",
    "{ grep -v '^#' \"$1\" | tr '\\n' '\\r'; echo; } >out",
    "{ printf '\\357\\273\\277'; cat \"$1\"; } >out",
    "{ printf '\\377\\376'; sed 's/$/\\r/' \"$1\" | iconv -t UTF-16LE; } >out",
    "{ printf '\\376\\377'; iconv -t UTF-16BE \"$1\"; } >out",
    "{ printf 'capturing trace... done\\nTRACE:\\n'; cat \"$1\"; } >out",
    "grep -v '^#' \"$1\" >out",
    "gzip <\"$1\" >out",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
    g_test_message("%s", scripts[i]);
    run_script(scripts[i], FIXTURE);
    assert_is_fixture(scratch_path("out"));
  }
}

static void
test_compressed_atrace(void)
{
  const char *text = read_text_if_any(FIXTURE);
  uLongf size = compressBound(strlen(text));
  g_autofree Bytef *packed = g_malloc(size);
  g_assert_cmpint(compress(packed, &size, (const Bytef *)text, strlen(text)), ==, Z_OK);
  g_assert_nonnull(memchr(packed, '\n', size));

  /* Old adb shells put a carriage return before each line feed, and Windows another. */
  for (int returns = 0; returns <= 2; returns++) {
    g_autoptr(GString) file = g_string_new("capturing trace... done\nTRACE:\n");
    g_string_append_len(file, (const char *)packed, (gssize)size);
    g_string_append(file, "left in a buffer");
    for (gssize at = (gssize)file->len; at-- > 0;)
      if (file->str[at] == '\n')
        g_string_insert_len(file, at, "\r\r", returns);
    assert_is_fixture(scratch_write("atrace", file->str, file->len));
  }
}

static void
test_systrace_page(void)
{
  g_autofree char *page =
      g_strconcat("<!DOCTYPE html>\n<html><script>\nvar example = 1;\n", SWITCH("1.000000", 8, "S", 9),
                  "</script>\n  <script class=\"trace-data\" type=\"application/text\">\nPROCESS DUMP\n"
                  "USER PID PPID VSZ RSS WCHAN PC S NAME COMM\n"
                  "u0_a1 600 1 100 50 ep_poll 0 S com.example.app app\n"
                  "USER PID TID CMD\nu0_a1 600 601 Render Thread\n</script>\n"
                  "<script class=\"trace-data\" type=\"application/text\">\n# tracer: nop\n",
                  SWITCH(FIRST, 0, "R", 601) SWITCH(SECOND_TIME, 601, "S", 0),
                  "</script>\n<script class=\"trace-data\" type=\"application/text\">\n"
                  "{\"traceEvents\": []}\n</script></html>\n",
                  NULL);
  const TachoTrace *trace = load_text(page);
  assert_table(trace, "sched", "-123,1000000,0,601,S\n");
  g_autofree char *threads = dump_table(trace, "threads");
  assert_contains(threads, "601,Render Thread,600,com.example.app\n");
  g_assert_cmpuint(trace->problems->len, ==, 0);
}

static void
test_losses_and_damage(void)
{
  static const struct {
    const char *line;
    const char *problem;
  } cases[] = {
    { "CPU:0 [LOST 12 EVENTS]\n", NULL },
    { "CPU:0 [12 EVENTS DROPPED]\n", NULL },
    { "w-2 [000] d..2 86400.0015: sched_switch: prev_comm=w prev_pi\n", "damaged" },
    { "w-2 [000] d..2 86400.0015: \033[31msched_switch\033[m: w:2 [120] S ==> w:3 [120]\n", "damaged" },
    { "\x01\xff junk\nmore junk\n", "damaged" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strconcat(SWITCH(FIRST, 0, "R", 1) SWITCH(SECOND_TIME, 1, "S", 2),
                                        cases[i].line, SWITCH(THIRD, 2, "S", 0), NULL);
    const TachoTrace *trace = load_text(text);
    /* Nobody is charged for the time around what is missing. */
    g_assert_cmpint(tacho_sched_busy_time(&tacho_trace_cpu(trace, 0)->sched, trace->start, trace->end), ==,
                    MS);
    if (cases[i].problem != NULL) {
      g_autofree char *said = g_strdup_printf("1 place; %zu", strlen(cases[i].line));
      assert_contains(find_problem(trace, cases[i].problem)->message, said);
    }
  }
}

static void
test_other_text_loses_nothing(void)
{
  const TachoTrace *trace = load_text("```\n" SWITCH(FIRST, 0, "R", 1) "a marker’s second line\n" SWITCH(
      THIRD, 1, "S", 0) "```\nroot@board:~# \n");
  g_assert_cmpint(tacho_sched_busy_time(&tacho_trace_cpu(trace, 0)->sched, trace->start, trace->end), ==,
                  3 * MS);
  assert_contains(find_problem(trace, "foreign_lines")->message, "3 lines");
  g_assert_cmpuint(trace->problems->len, ==, 1);
}

static void
test_dump_in_the_kernel_log(void)
{
  const TachoTrace *trace = load_text("[   99.000001] Dumping ftrace buffer:\n"
                                      "[   99.000002]   <idle>-0    12d..2. 86400000000us+: sched_switch: "
                                      "swapper/12:0 [120] R ==> long worker name:7 [120]\n"
                                      "[   99.000003] long wor-7    12d..2. 86400001000us : sched_switch: "
                                      "long worker name:7 [120] S ==> swapper/12:0 [120]\n");
  assert_table(trace, "sched", "-123,1000000,12,7,S\n");
  g_assert_cmpstr(name_of(trace, 7), ==, "long worker name");
}

static void
test_unknown_wakers_are_told(void)
{
  g_assert_nonnull(find_problem(load_text("w-1 [000] " FIRST ": sched_waking: comm=a pid=2\n"), "no_flags"));
  g_assert_null(
      find_problem(load_text("w-1 [000] d.h2 " FIRST ": sched_waking: comm=a pid=2\n"), "no_flags"));
}

static void
test_cut_at_every_byte(void)
{
  static const char whole[] = SWITCH(FIRST, 0, "R", 11) SWITCH(SECOND_TIME, 11, "S", 22);
  for (size_t size = strchr(whole, '\n') + 4 - whole; size < strlen(whole); size++) {
    const TachoTrace *trace = keep_import(scratch_write("cut", whole, size));
    g_assert_cmpuint(count_rows(trace, "sched"), >=, 1);
    g_assert_null(name_of(trace, 2));
    g_assert_true(find_problem(trace, "cut_off") != NULL || find_problem(trace, "last_line_open") != NULL);
  }
}

static void
test_ticks_are_refused(void)
{
  static const char text[] = "# tracer: nop\n" SWITCH("123456789", 1, "S", 2);
  g_autoptr(GError) error = NULL;
  g_assert_null(import_path(scratch_write("ticks", text, strlen(text)), &error));
  assert_contains(error->message, "ticks");
}

/* Every switch that a plain search finds must be there. */
static void
test_real_files(void)
{
  static const char *const names[] = { "text-traces/lisa-trace-cmd-report.txt",
                                       "text-traces/trappy-surfaceflinger-systrace.html" };
  for (size_t i = 0; i < G_N_ELEMENTS(names) && shared_path(names[i]) != NULL; i++) {
    g_auto(GStrv) parts = g_strsplit(read_text_if_any(shared_path(names[i])), ": sched_switch:", -1);
    const TachoTrace *trace = keep_import(shared_path(names[i]));
    uint32_t switches = 0;
    for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++)
      switches += tacho_trace_cpu(trace, cpu)->sched.switches.rows.count;
    g_assert_cmpuint(switches, ==, g_strv_length(parts) - 1);
    g_assert_null(find_problem(trace, "damaged"));
  }
  const char *compressed = shared_path("text-traces/catapult-atrace-compressed.ctrace");
  if (compressed != NULL) {
    const TachoTrace *trace = keep_import(compressed);
    g_assert_cmpuint(count_rows(trace, "slices"), >, 100);
    g_assert_null(find_problem(trace, "cut_off"));
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/text/columns-and-spellings", test_columns_and_spellings);
  g_test_add_func("/text/other-events", test_other_events);
  g_test_add_func("/text/raw-markers", test_raw_markers);
  g_test_add_func("/text/nanoseconds-are-exact", test_nanoseconds_are_exact);
  g_test_add_func("/text/lines-in-any-order", test_lines_in_any_order);
  g_test_add_func("/text/encodings", test_encodings);
  g_test_add_func("/text/compressed-atrace", test_compressed_atrace);
  g_test_add_func("/text/systrace-page", test_systrace_page);
  g_test_add_func("/text/losses-and-damage", test_losses_and_damage);
  g_test_add_func("/text/other-text-loses-nothing", test_other_text_loses_nothing);
  g_test_add_func("/text/dump-in-the-kernel-log", test_dump_in_the_kernel_log);
  g_test_add_func("/text/unknown-wakers-are-told", test_unknown_wakers_are_told);
  g_test_add_func("/text/cut-at-every-byte", test_cut_at_every_byte);
  g_test_add_func("/text/ticks-are-refused", test_ticks_are_refused);
  g_test_add_func("/text/real-files", test_real_files);
  return g_test_run();
}
