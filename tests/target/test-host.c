/* Recording from a Flatpak, against a fake flatpak-spawn. build-aux/test-flatpak uses the real one. */
#include "recorder/rig.h"
#include "support/scratch.h"
#include "target/fake-device.h"
#include "target/local/rights.h"
#include "target/process/command.h"
#include "target/process/flatpak-host.h"
#include "target/process/program.h"
#include "target/recording.h"

#define INSTANCE "[Instance]\napp-path=/var/lib/flatpak/app/tacho/files\n"
#define POLICY(level) "[Session Bus Policy]\norg.freedesktop.Flatpak=" level "\n"

static const char *host_path;

static void
enter_sandbox(const char *info)
{
  g_setenv("TACHO_FLATPAK_INFO", scratch_write("flatpak-info", info, strlen(info)), TRUE);
  g_setenv("FAKE_HOST_PATH", host_path, TRUE);
  g_unsetenv("FAKE_HOST_REFUSAL");
}

/* Only the host has it in its PATH. */
static char *
add_host_program(const char *name, const char *script)
{
  g_autofree char *path = g_strconcat(scratch_path(""), ":", host_path, NULL);
  g_setenv("FAKE_HOST_PATH", path, TRUE);
  return rig_write_program(scratch_path(""), name, script, -1);
}

static void
test_without_sandbox(void)
{
  g_setenv("TACHO_FLATPAK_INFO", scratch_path("absent"), TRUE);
  g_assert_false(tacho_is_sandboxed());
  g_assert_true(tacho_host_check_reach(NULL));
  g_autofree char *path = tacho_host_dup_installed_path("/app/libexec/tacho-recorder");
  g_assert_cmpstr(path, ==, "/app/libexec/tacho-recorder");
}

static void
test_permission(void)
{
  static const struct {
    const char *info;
    gboolean is_allowed;
  } cases[] = {
    { POLICY("talk"), TRUE },
    { POLICY("own"), TRUE },
    { "[Context]\nsockets=wayland;session-bus;\n", TRUE },
    { POLICY("none"), FALSE },
    { POLICY("see"), FALSE },
    { INSTANCE, FALSE },
    { "no key file", FALSE },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    enter_sandbox(cases[i].info);
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(tacho_host_check_reach(&error), ==, cases[i].is_allowed);
    if (!cases[i].is_allowed)
      assert_contains(error->message,
                      "flatpak override --user --talk-name=org.freedesktop.Flatpak org.tacho.Tacho");
  }
}

static void
test_refusals(void)
{
  enter_sandbox(POLICY("none"));
  assert_cli_refuses(run_cli("record", "-o", output_path(), "--", "true"), 1,
                     "can open traces but not record");
  assert_cli_refuses(run_cli(RECORD(NULL)), 1, "can open traces but not record");
  g_autofree char *fixture =
      g_test_build_filename(G_TEST_DIST, "fixtures", "guest-two-clusters.pftrace", NULL);
  g_assert_cmpint(run_cli("info", fixture).status, ==, 0);

  enter_sandbox(POLICY("talk"));
  g_setenv("FAKE_HOST_REFUSAL", "no helper", TRUE);
  assert_cli_refuses(run_cli("record", "-o", output_path(), "--", "true"), 1,
                     "sandbox: Portal call failed: no helper");
}

static void
test_paths(void)
{
  enter_sandbox(INSTANCE);
  g_autofree char *installed = tacho_host_dup_installed_path("/app/libexec/tacho-recorder");
  g_assert_cmpstr(installed, ==, "/var/lib/flatpak/app/tacho/files/libexec/tacho-recorder");
  g_autofree char *other = tacho_host_dup_installed_path("/apps/recorder");
  g_assert_cmpstr(other, ==, "/apps/recorder");

  g_autoptr(GDateTime) now = g_date_time_new_now_utc();
  g_autoptr(GFile) output = tacho_recording_default_output(now);
  g_assert_true(g_str_has_prefix(g_file_peek_path(output), g_get_user_data_dir()));

  enter_sandbox(POLICY("talk"));
  g_assert_false(tacho_host_lacks_file(scratch_path("flatpak-info")));
  g_assert_true(tacho_host_lacks_file(scratch_path("absent")));
}

static void
test_finding(void)
{
  enter_sandbox(POLICY("talk"));
  g_autofree char *pkexec = add_host_program("pkexec", "#!/bin/sh\n");
  g_autofree char *found = tacho_rights_find_pkexec(TACHO_RIGHTS_TO_RECORD, NULL);
  g_assert_cmpstr(found, ==, pkexec);

  g_autofree char *odd = add_host_program("a b*'$c", "#!/bin/sh\n");
  g_autofree char *path = NULL;
  g_assert_true(tacho_host_find_program((const char *[]){ "cd", "/", "a b*'$c", "sh", NULL }, &path, NULL));
  g_assert_cmpstr(path, ==, odd);
  g_autofree char *none = NULL;
  g_assert_true(tacho_host_find_program((const char *[]){ "flatpak-info", "pk*", NULL }, &none, NULL));
  g_assert_null(none);
}

static void
test_environment(void)
{
  enter_sandbox(POLICY("talk"));
  g_setenv("ANDROID_SERIAL", "a=b c", TRUE);
  g_unsetenv("SHELL");
  int status;
  g_autofree char *output = tacho_program_run(
      (const char *[]){ "sh", "-c", "echo \"$ON_HOST,$ANDROID_SERIAL,$G_DEBUG,$(printenv SHELL)\"; exit 3",
                        NULL },
      &(TachoProgramOptions){ 0 }, &status, NULL);
  g_unsetenv("ANDROID_SERIAL");
  g_assert_cmpstr(output, ==, "yes,a=b c,,\n");
  g_assert_cmpint(status, ==, 3);
}

static void
test_held_command(void)
{
  enter_sandbox(POLICY("talk"));
  g_autofree char *program =
      add_host_program("job", "#!/bin/sh\necho $$ >\"$1\"; echo \"on host: $ON_HOST\" >&2; exit 4\n");
  const char *argv[] = { "job", scratch_path("pid"), NULL };
  g_autoptr(TachoCommand) command = tacho_command_new(argv, NULL, FALSE, NULL);
  const GPid pid = tacho_command_hold(command, NULL);
  g_assert_cmpint(pid, >, 0);
  g_assert_false(g_file_test(argv[1], G_FILE_TEST_EXISTS));

  g_assert_true(tacho_command_release(command, NULL));
  g_assert_cmpint(rig_take_pid(scratch_path(""), "pid"), ==, pid);
  poll_until(g_cancellable_is_cancelled(tacho_command_get_exited(command)));
  g_autofree char *failure = tacho_command_describe_failure(command);
  g_assert_cmpstr(failure, ==, "“job” failed with exit status 4.");
  g_autofree char *line = tacho_command_dup_last_line(command);
  g_assert_cmpstr(line, ==, "on host: yes");
}

static void
test_command_that_cannot_start(void)
{
  enter_sandbox(POLICY("talk"));
  g_autoptr(GError) error = NULL;
  g_assert_null(tacho_command_new((const char *[]){ "./absent", NULL }, NULL, FALSE, &error));
  g_assert_cmpstr(error->message, ==, "Cannot run “./absent”: no such program outside the sandbox.");
  g_clear_error(&error);

  const char *argv[] = { "true", NULL };
  g_autoptr(TachoCommand) command = tacho_command_new(argv, NULL, FALSE, NULL);
  g_setenv("FAKE_HOST_REFUSAL", "no helper", TRUE);
  g_assert_false(tacho_command_release(command, &error));
  assert_contains(error->message, "did not start outside the sandbox");
}

static void
test_ending_the_command(void)
{
  enter_sandbox(POLICY("talk"));
  const char *argv[] = { "sh", "-c", "sleep 1000 & echo $! >\"$0\"; wait", scratch_path("pid"), NULL };
  TachoCommand *command = tacho_command_new(argv, NULL, FALSE, NULL);
  g_assert_true(tacho_command_release(command, NULL));
  const pid_t child = rig_take_pid(scratch_path(""), "pid");
  tacho_command_free(command);
  rig_await_exit(child);
}

static void
test_status_tells_the_signal(void)
{
  enter_sandbox(POLICY("talk"));
  const char *argv[] = { "sh", "-c", "exit 130", NULL };
  g_autoptr(TachoCommand) command = tacho_command_new(argv, NULL, FALSE, NULL);
  g_assert_true(tacho_command_release(command, NULL));
  poll_until(g_cancellable_is_cancelled(tacho_command_get_exited(command)));
  g_autofree char *failure = tacho_command_describe_failure(command);
  g_assert_cmpstr(failure, ==, "“sh” was ended by a signal: Interrupt.");
}

static void
test_recording_a_command(void)
{
  g_setenv("TACHO_FLATPAK_INFO", scratch_path("absent"), TRUE);
  if (rig_skip_without_command_rights())
    return;
  enter_sandbox(POLICY("talk"));
  g_autofree char *program = add_host_program("only-on-host", "#!/bin/sh\nsleep 0.01\n");
  g_assert_cmpint(run_cli("record", "--command-only", "-o", output_path(), "--", "only-on-host").status, ==,
                  0);
  g_autoptr(TachoTrace) trace = rig_import(output_path());
  g_assert_cmpuint(rig_find_thread(trace, "only-on-host"), !=, TACHO_NO_THREAD);
}

/* It is pushed through standard input, and the trace comes back through standard output. */
static void
test_recording_a_device(void)
{
  FakeDevice *device = fake_device_new(SERIAL, ANDROID_14);
  enter_sandbox(POLICY("talk"));
  assert_delivered(device, run_cli(RECORD_BRIEFLY("--tracebox", fake_tracebox())));
  assert_nothing_left(device);
}

int
main(int argc, char **argv)
{
  fake_test_init(&argc, &argv);
  g_autofree char *own_path = g_strdup(g_getenv("PATH"));
  g_autofree char *fakes = g_test_build_filename(G_TEST_DIST, "target", "fake-sandbox", NULL);
  g_autofree char *path = g_strconcat(fakes, ":", own_path, NULL);
  host_path = own_path;
  g_setenv("PATH", path, TRUE);

  g_test_add_func("/host/without-sandbox", test_without_sandbox);
  g_test_add_func("/host/permission", test_permission);
  g_test_add_func("/host/refusals", test_refusals);
  g_test_add_func("/host/paths", test_paths);
  g_test_add_func("/host/finding", test_finding);
  g_test_add_func("/host/environment", test_environment);
  g_test_add_func("/host/command/held", test_held_command);
  g_test_add_func("/host/command/cannot-start", test_command_that_cannot_start);
  g_test_add_func("/host/command/ended", test_ending_the_command);
  g_test_add_func("/host/command/signal", test_status_tells_the_signal);
  g_test_add_func("/host/record/command", test_recording_a_command);
  g_test_add_func("/host/record/device", test_recording_a_device);
  return g_test_run();
}
