#include "support/run-cli.h"

#include "support/scratch.h"

#include <sys/wait.h>

CliRun
run_cli_with(const char *variable, const char *const *arguments)
{
  g_autofree char *data_home = g_strconcat("XDG_DATA_HOME=", g_get_user_data_dir(), NULL);
  g_autofree char *data_dirs = g_strconcat("XDG_DATA_DIRS=", g_get_system_data_dirs()[0], NULL);
  g_autofree char *config_home = g_strconcat("XDG_CONFIG_HOME=", g_get_user_config_dir(), NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "env", data_home, data_dirs, config_home, variable, NULL);
  g_strv_builder_add(builder, g_getenv("TACHO_CLI"));
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) argv = g_strv_builder_end(builder);

  char *out, *err;
  int status;
  g_autoptr(GError) error = NULL;
  g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status, &error);
  g_assert_no_error(error);
  g_test_queue_free(out);
  g_test_queue_free(err);
  g_assert_true(WIFEXITED(status));
  return (CliRun){ WEXITSTATUS(status), out, err };
}

void
assert_cli_refuses(CliRun run, int status, const char *reason)
{
  assert_contains(run.err, reason);
  g_assert_cmpstr(strchr(run.err, '\n'), ==, "\n");
  g_assert_cmpstr(run.out, ==, "");
  g_assert_cmpint(run.status, ==, status);
}
