/* What a recording of a device keeps, hides and spares, against the fake adb. */
#include "target/fake-device.h"

#include <glib/gstdio.h>

static void
write_good_trace(void)
{
  g_assert_true(g_file_set_contents(output_path(), "good", -1, NULL));
  g_assert_no_errno(g_chmod(output_path(), 0644));
}

static void
put_process(GByteArray *trace, int32_t pid, int32_t parent, const char *program, const char *argument)
{
  Pftrace__ProcessTree__Process process = { MESSAGE(process_tree__process), SET(pid, pid), SET(ppid, parent),
                                            .n_cmdline = 2,
                                            .cmdline = (char *[]){ (char *)program, (char *)argument } };
  Pftrace__ProcessTree tree = { MESSAGE(process_tree), .n_processes = 1,
                                .processes = (Pftrace__ProcessTree__Process *[]){ &process } };
  put_packet(trace, (Pftrace__TracePacket){ SET(timestamp, T0), .process_tree = &tree });
}

static GByteArray *
give_secret(FakeDevice *device)
{
  GByteArray *trace = fake_trace_new();
  put_process(trace, 10, 1, "database", "--password=secret");
  fake_set_trace(device, trace);
  return trace;
}

static void
test_default(void)
{
  give_secret(fake_device_new(SERIAL, ANDROID_14));
  write_good_trace();
  g_assert_cmpint(run_cli(RECORD_BRIEFLY(NULL)).status, ==, 0);
  g_assert_true(file_has(output_path(), "database"));
  g_assert_false(file_has(output_path(), "secret"));
  g_assert_false(file_has(output_path(), "arguments are recorded"));
  g_assert_cmphex(mode_of(output_path()), ==, 0600);
  g_assert_cmpstr(read_text_if_any(scratch_path("out/trace.old")), ==, "good");

  /* A trace is simply replaced. */
  g_assert_no_errno(g_unlink(scratch_path("out/trace.old")));
  g_assert_cmpint(run_cli(RECORD_BRIEFLY(NULL)).status, ==, 0);
  g_assert_cmpstr(list_folder(scratch_path("out")), ==, "trace");
}

/* The trace gets the command line that the command's parent really has. */
static void
test_own_arguments(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_14);
  GSubprocess *cli = start_cli(RECORD(
      "--", "sh", "-c", "cat /proc/$PPID/cmdline >parent; : >told; until [ -e go ]; do sleep 0.05; done"));
  poll_until(g_file_test(fake_path(device, "told"), G_FILE_TEST_EXISTS));
  const char *script = fake_get(device, "parent");
  for (int word = 0; word < 2; word++)
    script += strlen(script) + 1;
  GByteArray *trace = give_secret(device);
  put_process(trace, 20, 1, "sh", script);
  put_process(trace, 21, 20, "bench", "--size=own");
  fake_set_trace(device, trace);
  fake_set(device, "go", "");

  g_assert_cmpint(finish_cli(cli).status, ==, 0);
  g_assert_true(file_has(output_path(), "--size=own"));
  g_assert_false(file_has(output_path(), "secret"));
}

/* A full disk leaves the recording on the device. */
#define LEAVE(...)                                                                                           \
  g_assert_cmpint(run_cli("record", "-s", SERIAL, "-o", "/dev/full", __VA_ARGS__).status, ==, 1)

static void
test_all_arguments(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_14);
  give_secret(device);
  static const char setup[] = "{\"version\": 1, \"allArguments\": true}";
  static const char warning[] = "All programs’ arguments are recorded";
  const CliRun run = run_cli(RECORD_BRIEFLY("--setup", scratch_write("setup", setup, strlen(setup))));
  assert_delivered(device, run);
  assert_contains(run.err, warning);
  assert_contains(run_cli("info", output_path()).out, warning);

  LEAVE("--duration", "50ms", "--all-arguments");
  assert_delivered(device, run_cli("fetch", "-o", output_path()));
  assert_contains(run_cli("info", output_path()).out, warning);
}

static void
test_failed_command(void)
{
  fake_device_new(SERIAL, ANDROID_14);
  write_good_trace();
  const CliRun run = run_cli(RECORD("--", "sh", "-c", "kill -KILL $$"));
  g_assert_cmpint(run.status, ==, 3);
  assert_contains(run.err, "trace.old");
  g_assert_cmpstr(read_text_if_any(scratch_path("out/trace.old")), ==, "good");
  assert_contains(run_cli("usage", output_path()).err, "“sh” failed with exit status 137.");
}

static void
test_failure_in_first_pass(void)
{
  give_secret(fake_device_new(SERIAL, ANDROID_16));
  static const char setup[] =
      "{\"version\": 1, \"durationMs\": 0, \"pmu\": {\"tabs\": [{\"configuration\": {\"cpuSelected\": "
      "\"armv8\", "
      "\"counters\": 1, \"pmusSelected\": [\"INST_RETIRED\", \"L1D_CACHE\"], \"targetCpus\": \"2-3\"}}]}}";
  const CliRun run = run_cli(RECORD("--setup", scratch_write("setup", setup, strlen(setup)), "--", "sh", "-c",
                                    "echo ran; [ -e once ] && exit; : >once; exit 1"));
  g_assert_cmpstr(run.out, ==, "ran\nran\n");
  g_assert_cmpint(run.status, ==, 3);
  g_assert_false(file_has(output_path(), "secret"));
}

static void
test_fetched_later(void)
{
  give_secret(fake_device_new(SERIAL, ANDROID_12));
  LEAVE("--preset", "android-benchmark", "--app", "not.installed", "--", "sh", "-c", "exit 7");
  write_good_trace();
  g_assert_cmpint(run_cli("fetch", "-o", output_path()).status, ==, 3);
  g_assert_cmpstr(read_text_if_any(scratch_path("out/trace.old")), ==, "good");
  g_assert_cmphex(mode_of(output_path()), ==, 0600);
  g_assert_false(file_has(output_path(), "secret"));

  const char *problems = run_cli("info", output_path()).out;
  assert_contains(problems, "“sh” failed with exit status 7.");
  assert_contains(problems, "The app “not.installed” is not installed");
  assert_contains(problems, "Asked for atrace slices, got none.");
}

/* Each script runs twice, and the second finds the command gone. */
static void
test_ended_command_has_not_failed(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_14);
  fake_set(device, "slow-to-end", "");
  const CliRun run = run_cli(RECORD_BRIEFLY("--", "sh", "-c", ": >flaky; rm slow-to-end; sleep 200"));
  assert_delivered(device, run);
  assert_contains(run.err, "was still running");
}

static void
test_trace_on_standard_output(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_14);
  const CliRun run = run_cli("record", "-s", SERIAL, "-o", "/dev/stdout", "--", "sh", "-c", "echo hello");
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.err, "hello\n");
  g_assert_cmpstr(run.out, ==, fake_get(device, "next-trace"));
}

int
main(int argc, char **argv)
{
  fake_test_init(&argc, &argv);
  g_test_add_func("/adb-privacy/default", test_default);
  g_test_add_func("/adb-privacy/own-arguments", test_own_arguments);
  g_test_add_func("/adb-privacy/all-arguments", test_all_arguments);
  g_test_add_func("/adb-privacy/failed-command", test_failed_command);
  g_test_add_func("/adb-privacy/failure-in-first-pass", test_failure_in_first_pass);
  g_test_add_func("/adb-privacy/fetched-later", test_fetched_later);
  g_test_add_func("/adb-privacy/ended-command-has-not-failed", test_ended_command_has_not_failed);
  g_test_add_func("/adb-privacy/trace-on-standard-output", test_trace_on_standard_output);
  return g_test_run();
}
