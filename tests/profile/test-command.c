/* Profiles of a single command, from the recording to the names. */
#include "profile/folded.h"
#include "rig.h"
#include "support/run-cli.h"
#include "support/scratch.h"

#include <glib/gstdio.h>

#define TRACE scratch_path("trace")
#define PROGRAM rig_program("TACHO_OPTIMIZED_CALLS")
#define RECORD(...) cli_succeed(run_cli("record", "--command-only", "--stacks", "-o", TRACE, __VA_ARGS__))
#define FOLDED cli_succeed(run_cli("stacks", TRACE)).out
#define CHAIN ";_start;.*;main;outer_call;inner_call;hot_loop[; ]"

/* The script runs in the test's folder, where "program" is a copy. */
static const char *
prepare_program(const char *script)
{
  g_autofree char *whole = g_strconcat("set -e; cd \"$0\"; cp \"$1\" program; ", script, NULL);
  g_autoptr(GSubprocess) shell =
      g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "sh", "-c", whole, scratch_path("."), PROGRAM, NULL);
  g_assert_true(g_subprocess_wait_check(shell, NULL, NULL));
  return scratch_path("program");
}

static int
find_hot_line(void)
{
  const char *source =
      read_text_if_any(g_test_get_filename(G_TEST_DIST, "profile", "optimized-calls.c", NULL));
  int line = 1;
  for (const char *at = strstr(source, "the hot line"); at > source; at--)
    line += *at == '\n';
  return line;
}

static void
test_without_frame_pointers(void)
{
  if (rig_skip_without_command_rights())
    return;
  const char *program = prepare_program("");
  g_assert_null(strstr(RECORD("--", program, "spin").err, "of the call stacks"));
  g_assert_false(file_has(TRACE, "secret-on-the"));

  /* As on another machine. */
  const char *here = FOLDED;
  g_assert_no_errno(g_remove(program));
  g_assert_cmpstr(FOLDED, ==, here);
  folded_assert_chain(here, CHAIN);
  g_assert_cmpint(2 * folded_weigh(here, ";hot_loop;turn "), >, folded_weigh(here, "."));

  g_autofree char *first_row =
      g_strdup_printf("self_percent\r\nturn,[^,]*optimized-calls.c:%d,program,", find_hot_line());
  g_assert_true(
      g_regex_match_simple(first_row, run_cli("stacks", TRACE, "--lines", "--format", "csv").out, 0, 0));
  cli_succeed(run_cli("cut", TRACE, "--from", "50ms", "--to", "150ms", "-o", scratch_path("cut")));
  g_assert_true(g_regex_match_simple(
      first_row, run_cli("stacks", scratch_path("cut"), "--lines", "--format", "csv").out, 0, 0));
}

static void
test_through_a_signal(void)
{
  if (rig_skip_without_command_rights())
    return;
  RECORD("--", PROGRAM, "signal");
  folded_assert_chain(FOLDED, ";_start;.*;main;.*;compare;.*;on_signal;outer_call;inner_call;hot_loop[; ]");
}

/* Where the tests run as root, who may sample the kernel. */
static void
test_without_rights(void)
{
  if (rig_skip_without_command_rights())
    return;
  if (getuid() != 0 || strcmp(read_text_if_any("/proc/sys/kernel/perf_event_paranoid"), "2\n") != 0) {
    g_test_skip("It needs root, to become another user, and kernel.perf_event_paranoid at 2");
    return;
  }
  g_autoptr(RigFolder) folder = rig_folder_new();
  const char *script =
      "cd \"$0\" && cp \"$TACHO_CLI\" \"$TACHO_RECORDER\" \"$TACHO_OPTIMIZED_CALLS\" . && "
      "env -i TACHO_RECORDER=./tacho-recorder setpriv --reuid 65534 --regid 65534 --clear-groups "
      "./tacho-cli record --command-only --stacks -o trace -- ./optimized-calls spin";
  g_autoptr(GSubprocess) shell =
      g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "sh", "-c", script, folder, NULL);
  g_assert_true(g_subprocess_wait_check(shell, NULL, NULL));
  g_autofree char *trace = g_build_filename(folder, "trace", NULL);
  const CliRun run = run_cli("stacks", trace);
  assert_contains(run.err, "time in the kernel is not sampled");
  folded_assert_chain(run.out, CHAIN);
}

static void
test_too_deep(void)
{
  if (rig_skip_without_command_rights())
    return;
  assert_contains(RECORD("--", PROGRAM, "deep").err, "deeper than the part that is copied");
  folded_assert_chain(FOLDED, "calls;go_deep;outer_call;inner_call;hot_loop[; ]");
}

static void
test_without_tables(void)
{
  if (rig_skip_without_command_rights())
    return;
  const char *program = prepare_program("objcopy -R .eh_frame -R .eh_frame_hdr program");
  assert_contains(RECORD("--", program, "spin").err, "/program, whose unwind tables are missing");
}

static void
test_jit_map(void)
{
  if (rig_skip_without_command_rights())
    return;
  g_assert_no_errno(g_remove(RECORD("--", PROGRAM, "jit").out));
  folded_assert_chain(FOLDED, ";main;call_through_jit;JS:.compiled app.js;hot_loop[; ]");
}

static void
test_separate_symbols(gconstpointer script)
{
  if (rig_skip_without_command_rights())
    return;
  RECORD("--", prepare_program(script), "spin");
  folded_assert_chain(FOLDED, ";main;outer_call;inner_call;hot_loop[; ]");
}

static void
test_stripped(void)
{
  if (rig_skip_without_command_rights())
    return;
  const char *program = prepare_program("mkdir symbols; cp program symbols; strip program");
  RECORD("--", program, "spin");
  g_assert_no_errno(g_remove(program));
  /* The loop has several instructions, and one row. */
  const CliRun top = run_cli("stacks", TRACE, "--top", "--format", "csv");
  g_assert_true(g_regex_match_simple("total_percent\r\nprogram\\+0x[0-9a-f]+,program,\\d+,([89]\\d|100)\\b",
                                     top.out, 0, 0));
  assert_contains(top.err, "has no name");
  folded_assert_chain(run_cli("stacks", TRACE, "--symbols", scratch_path("symbols")).out, CHAIN);
}

static void
test_python(void)
{
  if (rig_skip_without_command_rights())
    return;
  RECORD("--", "/usr/bin/python3", "-c", "sum(len(str(i)) for i in range(1000000))");
  const char *folded = FOLDED;
  g_assert_cmpint(2 * folded_weigh(folded, ";Py_BytesMain;.*;_PyEval_EvalFrameDefault[; ]"), >,
                  folded_weigh(folded, "."));
}

static void
test_rate_and_repeat(void)
{
  if (rig_skip_without_command_rights())
    return;
  cli_succeed(run_cli("record", "--command-only", "--preset", "profile", "--rate", "100", "--repeat", "2",
                      "-o", scratch_path("run.pftrace"), "--", PROGRAM, "spin"));
  g_assert_cmpstr(list_folder(scratch_path(".")), ==, "run-1.pftrace run-2.pftrace");
  const int64_t samples = folded_weigh(run_cli("stacks", scratch_path("run-2.pftrace")).out, ".");
  g_assert_cmpint(samples, >, 10);
  g_assert_cmpint(samples, <, 100);
}

static void
test_misuse(void)
{
  assert_cli_refuses(run_cli("record", "--stacks", "--rate", "0", "-o", TRACE), 2, "--rate");
  assert_cli_refuses(run_cli("record", "--rate", "100", "-o", TRACE), 2, "--rate needs");
  assert_cli_refuses(run_cli("record", "--repeat", "2", "-o", "/dev/stdout", "--", "true"), 2, "--repeat");
  assert_cli_refuses(run_cli("record", "--metric", "nonsense", "-o", TRACE), 1, "no metric “nonsense”");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/profile/without-frame-pointers", test_without_frame_pointers);
  g_test_add_func("/profile/through-a-signal", test_through_a_signal);
  g_test_add_func("/profile/without-rights", test_without_rights);
  g_test_add_func("/profile/too-deep", test_too_deep);
  g_test_add_func("/profile/without-tables", test_without_tables);
  g_test_add_func("/profile/jit-map", test_jit_map);
  g_test_add_data_func("/profile/debug-link",
                       "mkdir .debug; objcopy --only-keep-debug program .debug/names; strip program; objcopy "
                       "--add-gnu-debuglink=.debug/names program",
                       test_separate_symbols);
  g_test_add_data_func("/profile/mini-debug-info",
                       "objcopy --only-keep-debug program mini; strip -g mini; xz mini; strip program; "
                       "objcopy --add-section .gnu_debugdata=mini.xz program",
                       test_separate_symbols);
  g_test_add_func("/profile/stripped", test_stripped);
  g_test_add_func("/profile/python", test_python);
  g_test_add_func("/profile/rate-and-repeat", test_rate_and_repeat);
  g_test_add_func("/profile/misuse", test_misuse);
  return g_test_run();
}
