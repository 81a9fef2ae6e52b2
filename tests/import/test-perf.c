/* What the real perf records of a small program, against what `perf report` makes of it. */
#include "support/ask.h"
#include "support/run-cli.h"
#include "support/same-traces.h"

/* Some kernels refuse an ordinary user who does not leave out the kernel's part of the stacks. */
#define RECORD "HOME=$PWD perf record --quiet --no-buildid-cache --no-bpf-event --user-callchains "
#define REPORT "HOME=$PWD perf report --stdio --quiet --no-children --call-graph none --input recording "
#define PROGRAM " -- \"$1\" </dev/null"
#define TO_FILE " --output recording" PROGRAM " >/dev/null"
#define KNOWN_CALLS "main;outer_call;inner_call;hot_loop"

static const char *
built(const char *name)
{
  return g_test_get_filename(G_TEST_BUILT, "import", name, NULL);
}

/* Skips the test where perf may not open the event. */
static bool
can_record(const char *event)
{
  if (!has_program("perf"))
    return false;
  run_script("perf stat --event \"$1\" true 2>refusal && : >refusal || echo >>refusal", event);
  const char *refusal = read_text_if_any(scratch_path("refusal"));
  if (*refusal != '\0')
    g_test_skip_printf("perf cannot open %s here", event);
  return *refusal == '\0';
}

/* The samples whose folded stacks hold `calls`. */
static guint64
count_stacks(const char *calls)
{
  const CliRun run = run_cli("stacks", scratch_path("recording"));
  g_assert_cmpint(run.status, ==, 0);
  g_auto(GStrv) lines = g_strsplit(run.out, "\n", -1);
  guint64 count = 0;
  for (char **line = lines; *line != NULL; line++)
    if (strstr(*line, calls) != NULL)
      count += g_ascii_strtoull(strrchr(*line, ' '), NULL, 10);
  return count;
}

/* Returns how many samples are in the top function. */
static guint64
assert_agrees_with_report(void)
{
  run_script(REPORT
             "--fields sample,pid --sort pid | awk -F'[ :]+' 'NF > 2 { print $3 \",\" $2 }' | sort -n "
             ">threads\n" REPORT
             "--fields sample,symbol --sort symbol | awk 'NF { print $1, $3 }' | sort -rn | head -1 >top",
             NULL);
  g_auto(Asker) asker = asker_new_for_path(scratch_path("recording"));
  assert_answer(&asker,
                "SELECT tid, count(*) FROM perf_sample JOIN thread USING (utid) GROUP BY tid ORDER BY tid",
                read_text_if_any(scratch_path("threads")));
  const guint64 in_loop = count_stacks(";hot_loop ");
  g_autofree char *top = g_strdup_printf("%" G_GUINT64_FORMAT " hot_loop\n", in_loop);
  g_assert_cmpstr(top, ==, read_text_if_any(scratch_path("top")));
  return in_loop;
}

/* A sample may fall before a function has set up its frame. */
static void
assert_known_calls(void)
{
  const guint64 in_loop = assert_agrees_with_report();
  g_assert_cmpuint(count_stacks(KNOWN_CALLS " ") + 1, >=, in_loop);
}

static void
test_call_chains(void)
{
  if (!can_record("cpu-clock:u"))
    return;
  run_script(RECORD "--event cpu-clock:u -g" TO_FILE, built("with-frames"));
  assert_known_calls();
}

/* Its offsets are not its addresses. */
static void
test_program_from_elsewhere(void)
{
  if (!can_record("cpu-clock:u"))
    return;
  run_script("cp \"$1\" program && " RECORD "--event cpu-clock:u -g --output recording -- ./program "
             "</dev/null >/dev/null && mkdir symbols && mv program symbols",
             built("with-frames"));
  g_assert_cmpuint(count_stacks("hot_loop"), ==, 0);
  assert_contains(run_cli("stacks", scratch_path("recording"), "--symbols", scratch_path("symbols")).out,
                  KNOWN_CALLS " ");
}

/* This and the next have no build ids. */
static void
test_compressed(void)
{
  if (!can_record("cpu-clock:u"))
    return;
  run_script(RECORD "--event cpu-clock:u --sample-cpu -g -z" TO_FILE, built("with-frames"));
  assert_known_calls();
}

static void
test_pipe(void)
{
  if (!can_record("cpu-clock:u"))
    return;
  run_script(RECORD "--event cpu-clock:u --sample-cpu -g --output - -- sh -c 'exec \"$0\" >/dev/null' "
                    "\"$1\" </dev/null >recording",
             built("with-frames"));
  assert_known_calls();
}

static void
test_stack_copies(void)
{
  if (!can_record("cpu-clock:u"))
    return;
  run_script(RECORD "--event cpu-clock:u --freq 500 --sample-cpu --call-graph dwarf" TO_FILE,
             built("without-frames"));
  assert_known_calls();
}

static void
test_switch_records(void)
{
  if (!can_record("cpu-clock:u"))
    return;
  run_script(RECORD "--event cpu-clock:u --sample-cpu --switch-events" TO_FILE, built("with-frames"));
  g_auto(Asker) asker = asker_new_for_path(scratch_path("recording"));
  g_assert_true(asker.trace->command_only);
  /* Each process spins for 50 ms. */
  assert_answer(
      &asker, "SELECT name, sum(dur) > 45e6 FROM sched JOIN thread USING (utid) WHERE tid != 0 GROUP BY utid",
      "with-frames,1\nwith-frames,1\n");
}

static void
test_tracepoints(void)
{
  if (!can_record("syscalls:sys_enter_write"))
    return;
  run_script(RECORD "--event syscalls:sys_enter_write --output - -- sh -c 'exec \"$0\" >/dev/null' \"$1\" "
                    "</dev/null >recording",
             built("with-frames"));
  g_auto(Asker) asker = asker_new_for_path(scratch_path("recording"));
  assert_answer(&asker, "SELECT name, extract_arg(arg_set_id, 'fd') FROM ftrace_event",
                "sys_enter_write,1\nsys_enter_write,1\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/perf/call-chains", test_call_chains);
  g_test_add_func("/perf/program-from-elsewhere", test_program_from_elsewhere);
  g_test_add_func("/perf/compressed", test_compressed);
  g_test_add_func("/perf/pipe", test_pipe);
  g_test_add_func("/perf/stack-copies", test_stack_copies);
  g_test_add_func("/perf/switch-records", test_switch_records);
  g_test_add_func("/perf/tracepoints", test_tracepoints);
  return g_test_run();
}
