#include "support/run-cli.h"

#include "support/scratch.h"

#include <sys/wait.h>

static GStrv
dup_argv(const char *variable, const char *const *arguments)
{
  g_autofree char *data_home = g_strconcat("XDG_DATA_HOME=", g_get_user_data_dir(), NULL);
  g_autofree char *data_dirs = g_strconcat("XDG_DATA_DIRS=", g_get_system_data_dirs()[0], NULL);
  g_autofree char *config_home = g_strconcat("XDG_CONFIG_HOME=", g_get_user_config_dir(), NULL);
  g_autofree char *state_home = g_strconcat("XDG_STATE_HOME=", g_get_user_state_dir(), NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "env", data_home, data_dirs, config_home, state_home, variable, NULL);
  g_strv_builder_add(builder, g_getenv("TACHO_CLI"));
  g_strv_builder_addv(builder, (const char **)arguments);
  return g_strv_builder_end(builder);
}

CliRun
run_program(char **argv)
{
  char *out, *err;
  int status;
  g_autoptr(GError) error = NULL;
  g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status, &error);
  g_assert_no_error(error);
  g_test_queue_free(out);
  g_test_queue_free(err);
  if (!WIFEXITED(status))
    g_error("“%s” was killed: %s", g_strjoinv(" ", argv), err);
  return (CliRun){ WEXITSTATUS(status), out, err };
}

CliRun
run_cli_with(const char *variable, const char *const *arguments)
{
  g_auto(GStrv) argv = dup_argv(variable, arguments);
  return run_program(argv);
}

GSubprocess *
start_cli_with(const char *const *arguments)
{
  g_auto(GStrv) argv = dup_argv(NULL, arguments);
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_subprocess_launcher_set_stdout_file_path(launcher, scratch_write("cli.out", "", 0));
  g_subprocess_launcher_set_stderr_file_path(launcher, scratch_write("cli.err", "", 0));
  GSubprocess *process = g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, NULL);
  g_assert_nonnull(process);
  g_test_queue_unref(process);
  return process;
}

bool
cli_has_said(const char *words)
{
  return strstr(read_text_if_any(scratch_path("cli.out")), words) != NULL ||
         strstr(read_text_if_any(scratch_path("cli.err")), words) != NULL;
}

CliRun
finish_cli(GSubprocess *process)
{
  poll_until(g_subprocess_get_identifier(process) == NULL);
  return (CliRun){ g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process) : -1,
                   read_text_if_any(scratch_path("cli.out")), read_text_if_any(scratch_path("cli.err")) };
}

void
assert_cli_refuses(CliRun run, int status, const char *reason)
{
  assert_contains(run.err, reason);
  g_assert_cmpstr(strchr(run.err, '\n'), ==, "\n");
  g_assert_cmpstr(run.out, ==, "");
  g_assert_cmpint(run.status, ==, status);
}

CliRun
cli_succeed(CliRun run)
{
  if (run.status != 0)
    g_error("tacho-cli gave status %d:\n%s", run.status, run.err);
  return run;
}

void
assert_cli_prints(CliRun run, const char *expected)
{
  g_assert_cmpstr(run.err, ==, "");
  g_assert_cmpstr(run.out, ==, expected);
  g_assert_cmpint(run.status, ==, 0);
}
