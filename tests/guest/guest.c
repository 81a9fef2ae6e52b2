#include "guest/guest.h"

#include <stdlib.h>

const char *
guest_serial(void)
{
  return g_getenv("TACHO_GUEST_SERIAL");
}

static void
skip_without_guest(void)
{
  if (guest_serial() != NULL)
    return;
  g_print("1..1\nok 1 # SKIP It needs the arm64 guest: run build-aux/test-guest\n");
  exit(EXIT_SUCCESS);
}

void
guest_test_init(int *argc, char ***argv)
{
  skip_without_guest();
  test_init(argc, argv);
  /* GLib has set it to /dev/null, where adb aborts. */
  g_setenv("HOME", g_getenv("TACHO_GUEST_HOME"), TRUE);
  /* The kernel lowers it for good when an earlier program's samples were slow. */
  guest_shell("echo 100000 >/proc/sys/kernel/perf_event_max_sample_rate");
}

void
guest_test_init_for_gtk(int *argc, char ***argv)
{
  skip_without_guest();
  test_init_for_gtk(argc, argv);
}

CliRun
guest_adb_with(const char *const *arguments)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "adb", "-s", guest_serial(), NULL);
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  return run_program(argv);
}

static const char *
output_of_success(CliRun run, const char *subject)
{
  if (run.status != 0)
    g_error("adb gave status %d for “%s”:\n%s%s", run.status, subject, run.out, run.err);
  return run.out;
}

const char *
guest_shell(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *command = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return output_of_success(guest_adb("shell", command), command);
}

void
guest_push(const char *path, const char *guest_path)
{
  output_of_success(guest_adb("push", path, guest_path), guest_path);
}

void
guest_pull(const char *guest_path, const char *path)
{
  output_of_success(guest_adb("pull", guest_path, path), guest_path);
}
