/* tacho-recorder --background. Needs no rights. */
#include "driver.h"
#include "rig.h"

#include <signal.h>
#include <unistd.h>

#define MEMINFO SOURCE("linux.sys_stats", "sys_stats_config { meminfo_period_ms: 10 }")

/* Returns what it printed, which ends only if the recording holds no standard error. */
static char *
run(GBytes *config, const char *path, const char *pkexec_uid, int expected_status)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_stdout_file_path(launcher, path);
  if (pkexec_uid != NULL)
    g_subprocess_launcher_setenv(launcher, "PKEXEC_UID", pkexec_uid, TRUE);
  g_autoptr(GSubprocess) process =
      g_subprocess_launcher_spawn(launcher, NULL, rig_program("TACHO_RECORDER"), "--background", NULL);

  g_autoptr(GBytes) printed = NULL;
  g_assert_true(g_subprocess_communicate(process, config, NULL, NULL, &printed, NULL));
  g_assert_cmpint(g_subprocess_get_exit_status(process), ==, expected_status);
  return g_strndup(g_bytes_get_data(printed, NULL), g_bytes_get_size(printed));
}

static pid_t
start(GBytes *config, const char *path)
{
  g_autofree char *printed = run(config, path, NULL, 0);
  g_assert_true(g_regex_match_simple("\\A[1-9][0-9]*\n\\z", printed, 0, 0));
  return (pid_t)g_ascii_strtoll(printed, NULL, 10);
}

static void
assert_complete(pid_t pid, const char *path)
{
  rig_await_exit(pid);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GBytes) bytes = g_file_load_bytes(file, NULL, NULL, NULL);
  g_autoptr(Recorded) recorded = recorded_new(bytes);
  g_assert_cmpuint(recorded_count_reports(recorded, TACHO_REPORT(READY)), ==, 1);
  g_assert_cmpuint(recorded_count_reports(recorded, TACHO_REPORT(FINISHED)), ==, 1);
  g_assert_cmpuint(recorded_count_reports(recorded, TACHO_REPORT(HEARTBEAT)), ==, 0);
}

static void
test_duration(void)
{
  g_autoptr(RigFolder) folder = rig_folder_new();
  g_autofree char *path = g_build_filename(folder, "trace", NULL);
  g_autoptr(GBytes) config = recorder_config(MEMINFO "duration_ms: 100");
  assert_complete(start(config, path), path);
}

static void
test_signals(void)
{
  g_autoptr(RigFolder) folder = rig_folder_new();
  g_autofree char *path = g_build_filename(folder, "trace", NULL);
  g_autoptr(GBytes) config = recorder_config(MEMINFO "duration_ms: 100000");
  const int signals[] = { SIGTERM, SIGINT };
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
    const pid_t pid = start(config, path);
    g_assert_cmpint(getsid(pid), ==, pid);
    g_autofree char *link = g_strdup_printf("/proc/%d/fd/0", pid);
    g_autofree char *input = g_file_read_link(link, NULL);
    g_assert_cmpstr(input, ==, "/dev/null");

    g_assert_no_errno(kill(pid, signals[i]));
    assert_complete(pid, path);
    /* GLib does not truncate it, so a shorter recording would end in the rest of this one. */
    g_assert_no_errno(unlink(path));
  }
}

static void
assert_refused(GBytes *config, const char *path, const char *pkexec_uid, const char *cause)
{
  g_autofree char *printed = run(config, path, pkexec_uid, 1);
  if (strstr(printed, cause) == NULL)
    g_error("“%s” does not mention “%s”", printed, cause);
}

static void
test_refusals(void)
{
  g_autoptr(RigFolder) folder = rig_folder_new();
  g_autofree char *path = g_build_filename(folder, "trace", NULL);
  g_autoptr(GBytes) empty = g_bytes_new_static("", 0);
  assert_refused(empty, path, NULL, "no data source");
  assert_refused(empty, path, "1000", "refused under pkexec");

  const size_t too_long = 1024 * 1024 + 1;
  g_autoptr(GBytes) huge = g_bytes_new_take(g_malloc0(too_long), too_long);
  assert_refused(huge, path, NULL, "longer than 1 MiB");

  /* These two come to light only after the fork. */
  g_autoptr(GBytes) no_cpu = recorder_config(PERF_SOURCE("target_cpu: 99999"));
  assert_refused(no_cpu, path, NULL, "matches no CPU");
  g_autoptr(GBytes) good = recorder_config(MEMINFO "duration_ms: 100");
  assert_refused(good, "/dev/full", NULL, "cannot write the trace");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/background/duration", test_duration);
  g_test_add_func("/background/signals", test_signals);
  g_test_add_func("/background/refusals", test_refusals);
  return g_test_run();
}
