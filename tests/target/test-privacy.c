/* What a recording of this machine keeps, hides and spares. Each recording is short and ordinary. */
#include "base/json.h"
#include "rig.h"
#include "setup/store/setup-store.h"
#include "support/run-cli.h"
#include "support/scratch.h"
#include "target/recording/output-file.h"

#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <signal.h>

#define OUTPUT scratch_path("trace")
#define RECORD_COMMAND(...) "record", "--command-only", "-o", OUTPUT, __VA_ARGS__

static void
test_modes(gconstpointer mask)
{
  g_autoptr(GFile) trace = g_file_new_for_path(OUTPUT);
  g_autoptr(GFile) setup = g_file_new_for_path(scratch_path("setup"));
  /* As new files, and in place of readable ones. */
  for (int round = 0; round < 2; round++) {
    const mode_t usual = umask(GPOINTER_TO_UINT(mask));
    g_autoptr(TachoOutputFile) file = tacho_output_file_new(trace, NULL, NULL);
    g_assert_true(tacho_setup_save_as(setup, "{}", NULL));
    umask(usual);
    g_assert_cmphex(mode_of(tacho_output_file_get_partial_path(file)), ==, 0600);
    g_assert_true(tacho_output_file_keep(file, NULL));
    g_assert_cmphex(mode_of(OUTPUT), ==, 0600);
    g_assert_cmphex(mode_of(scratch_path("setup")), ==, 0600);
    g_assert_no_errno(g_chmod(OUTPUT, 0644));
    g_assert_no_errno(g_chmod(scratch_path("setup"), 0644));
  }
}

/* It lasts until the test ends. */
static void
start_bystander(const char *program, const char *title, const char *argument)
{
  int input;
  const char *argv[] = { program, title, "-c", "read line", argument, NULL };
  g_assert_true(g_spawn_async_with_pipes(NULL, (char **)argv, NULL, G_SPAWN_FILE_AND_ARGV_ZERO, NULL, NULL,
                                         NULL, &input, NULL, NULL, NULL));
  g_test_queue_unref(g_unix_output_stream_new(input, TRUE));
}

static bool
start_bystanders(void)
{
  rig_allow_on_host();
  if (rig_skip_without_system_rights() || rig_skip_in_pid_namespace())
    return false;
  g_autoptr(GBytes) shell = read_file("/bin/sh");
  const char *spaced = scratch_write("spaced name", g_bytes_get_data(shell, NULL), g_bytes_get_size(shell));
  g_assert_no_errno(g_chmod(spaced, 0700));
  start_bystander("/bin/sh", "plain-bystander", "--password=hunter2");
  start_bystander("/bin/sh", "titled-bystander --password=hunter3", NULL);
  start_bystander(spaced, spaced, "--password=hunter4");
  return true;
}

static void
assert_only_names(void)
{
  g_assert_true(file_has(OUTPUT, "plain-bystander"));
  g_assert_true(file_has(OUTPUT, "titled-bystander"));
  g_assert_true(file_has(OUTPUT, "/spaced name"));
  g_assert_false(file_has(OUTPUT, "hunter"));
}

static void
test_arguments(void)
{
  if (!start_bystanders())
    return;
  /* Each waits until the recorder has described it, or else for half a minute. The words are put together so
   * that only that process has them. */
  static const char script[] =
      "wait='for i in $(seq 300); do grep -qs -e \"$0\" \"$1\".*.part && break; sleep 0.1; done; echo'\n"
      "sh -c \"$wait\" child-$1 \"$0\"\n"
      "( (sleep 0.1; exec sh -c \"$wait\" orphan-$1 \"$0\") & ) | cat";
  g_assert_cmpint(run_cli("record", "-o", OUTPUT, "--", "sh", "-c", script, OUTPUT, "word").status, ==, 0);
  g_assert_true(file_has(OUTPUT, "orphan-$1"));
  g_assert_true(file_has(OUTPUT, "child-word"));
  g_assert_true(file_has(OUTPUT, "orphan-word"));
  assert_only_names();
}

static void
test_all_arguments(void)
{
  if (!start_bystanders())
    return;
  g_assert_cmpint(run_cli("record", "-o", OUTPUT, "--duration", "10ms", "--all-arguments").status, ==, 0);
  g_assert_true(file_has(OUTPUT, "--password=hunter2"));
  g_assert_true(file_has(OUTPUT, "titled-bystander --password=hunter3"));
}

static void
test_background(void)
{
  if (!start_bystanders())
    return;
  g_assert_cmpint(run_cli("config", "--duration", "10ms", "-o", scratch_path("config")).status, ==, 0);
  const char *argv[] = { "/bin/sh",
                         "-c",
                         "umask 0; \"$0\" --background <\"$1\" >\"$2\" 2>\"$3\"",
                         rig_program("TACHO_RECORDER"),
                         scratch_path("config"),
                         OUTPUT,
                         scratch_path("pid"),
                         NULL };
  g_autoptr(GSubprocess) shell = g_subprocess_newv(argv, G_SUBPROCESS_FLAGS_NONE, NULL);
  g_assert_true(g_subprocess_wait_check(shell, NULL, NULL));
  rig_await_exit(rig_take_pid(scratch_path(""), "pid"));
  assert_only_names();
  g_assert_cmphex(mode_of(OUTPUT), ==, 0600);
}

static void
test_failed_command(void)
{
  if (rig_skip_without_command_rights())
    return;
  scratch_write("trace", "good", 4);
  const CliRun run = run_cli(RECORD_COMMAND("--", "sh", "-c", "exit 7"));
  g_assert_cmpint(run.status, ==, 3);
  assert_contains(run.err, "trace.old”");
  g_assert_cmpstr(read_text_if_any(scratch_path("trace.old")), ==, "good");
  assert_contains(run_cli("usage", OUTPUT).err, "From the recording: “sh” failed with exit status 7.");

  /* A second failure must not cost the good trace. Nor is this signal Ctrl+C, since Tacho did not get it. */
  const CliRun second = run_cli(RECORD_COMMAND("--", "env", "--default-signal", "sh", "-c", "kill -INT $$"));
  g_assert_cmpint(second.status, ==, 3);
  assert_contains(second.err, "trace.old-2”");
  g_assert_true(file_has(OUTPUT, "ended by a signal"));
  g_assert_true(file_has(scratch_path("trace.old"), "exit status 7"));
  g_assert_cmpstr(read_text_if_any(scratch_path("trace.old-2")), ==, "good");
}

static void
test_duration_is_no_failure(void)
{
  if (rig_skip_without_command_rights())
    return;
  g_assert_cmpint(run_cli(RECORD_COMMAND("--", "true")).status, ==, 0);
  g_assert_cmpint(run_cli(RECORD_COMMAND("--duration", "50ms", "--", "sleep", "200")).status, ==, 0);
  g_assert_false(g_file_test(scratch_path("trace.old"), G_FILE_TEST_EXISTS));
}

static void
test_other_file_is_kept(void)
{
  if (rig_skip_without_command_rights())
    return;
  /* A trace begins with a newline too. */
  static const char *const contents[] = { "precious\n", "\nprecious\n", "\x01\x02 binary", "\n\x01" };
  g_autofree char *input = g_strconcat("if=", OUTPUT, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(contents); i++) {
    scratch_write("trace", contents[i], strlen(contents[i]));
    const CliRun run = run_cli(RECORD_COMMAND("--", "dd", input, "of=/dev/null"));
    g_assert_cmpint(run.status, ==, 0);
    assert_contains(run.err, "does not look like a trace, and is kept as");
    g_assert_cmpstr(read_text_if_any(scratch_path("trace.old")), ==, contents[i]);
    g_assert_no_errno(g_unlink(scratch_path("trace.old")));
  }
  scratch_write("trace", "", 0);
  g_assert_cmpint(run_cli(RECORD_COMMAND("--", "true")).status, ==, 0);
  g_assert_false(g_file_test(scratch_path("trace.old"), G_FILE_TEST_EXISTS));
}

static void
test_option_without_watch(void)
{
  static const char *const options[][2] = { { "--format=json", "--format needs a watch" },
                                            { "--stop", "--stop needs a watch" },
                                            { "--once", "--once needs a watch" },
                                            { "--counts", "--counts needs a watch" } };
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
    const CliRun run = run_cli(RECORD_COMMAND(options[i][0], "--", "true"));
    g_assert_cmpint(run.status, ==, 2);
    assert_contains(run.err, options[i][1]);
  }
}

static void
lead_process_group(gpointer unused)
{
  setpgid(0, 0);
  signal(SIGINT, SIG_DFL);
}

/* Many programs answer it with a status of their own. */
static void
test_ctrl_c_is_no_failure(void)
{
  if (rig_skip_without_command_rights())
    return;
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_subprocess_launcher_set_child_setup(launcher, lead_process_group, NULL, NULL);
  g_autoptr(GSubprocess) cli = g_subprocess_launcher_spawn(
      launcher, NULL, rig_program("TACHO_CLI"),
      RECORD_COMMAND("--", "sh", "-c", "trap 'exit 2' INT; kill -INT 0; exit 1"), NULL);
  g_assert_true(g_subprocess_wait_check(cli, NULL, NULL));
  g_assert_false(file_has(OUTPUT, "failed"));
}

static void
test_report_stays_whole(void)
{
  if (rig_skip_without_command_rights())
    return;
  const CliRun run = run_cli(RECORD_COMMAND("--every", "10ms", "--format", "json", "--", "sh", "-c",
                                            "echo hello; sleep 0.1; exit 1"));
  g_assert_cmpint(run.status, ==, 3);
  assert_contains(run.err, "hello\n");
  g_autoptr(JsonNode) report = json_from_string(run.out, NULL);
  g_assert_true(report != NULL && JSON_NODE_HOLDS_ARRAY(report));
  g_assert_cmpuint(json_array_get_length(json_node_get_array(report)), >, 0);

  g_assert_cmpstr(run_cli(RECORD_COMMAND("--", "echo", "hello")).out, ==, "hello\n");
}

static void
test_trace_on_standard_output(void)
{
  if (rig_skip_without_command_rights())
    return;
  const CliRun run = run_cli("record", "--command-only", "-o", "/dev/stdout", "--", "echo", "hello");
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.err, "hello\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_data_func("/privacy/modes/open-umask", GUINT_TO_POINTER(0), test_modes);
  g_test_add_data_func("/privacy/modes/closed-umask", GUINT_TO_POINTER(0277), test_modes);
  g_test_add_func("/privacy/arguments", test_arguments);
  g_test_add_func("/privacy/all-arguments", test_all_arguments);
  g_test_add_func("/privacy/background", test_background);
  g_test_add_func("/privacy/failed-command", test_failed_command);
  g_test_add_func("/privacy/duration-is-no-failure", test_duration_is_no_failure);
  g_test_add_func("/privacy/other-file-is-kept", test_other_file_is_kept);
  g_test_add_func("/privacy/option-without-watch", test_option_without_watch);
  g_test_add_func("/privacy/ctrl-c-is-no-failure", test_ctrl_c_is_no_failure);
  g_test_add_func("/privacy/report-stays-whole", test_report_stays_whole);
  g_test_add_func("/privacy/trace-on-standard-output", test_trace_on_standard_output);
  return g_test_run();
}
