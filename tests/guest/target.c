#include "guest/target.h"

#include "rig.h"

#include <glib/gstdio.h>

void
guest_allow_adb(void)
{
  g_autofree char *adb = g_test_build_filename(G_TEST_DIST, "guest", "adb-with-cable", NULL);
  g_setenv("TACHO_ADB", adb, TRUE);
}

static char *
dup_cable_path(void)
{
  return g_build_filename(g_getenv("TACHO_GUEST_HOME"), "cable-pulled", NULL);
}

void
guest_pull_cable(void)
{
  g_autofree char *path = dup_cable_path();
  g_assert_true(g_file_set_contents(path, "", 0, NULL));
  g_assert_cmpint(guest_adb("disconnect", guest_serial()).status, ==, 0);
}

void
guest_plug_cable(void)
{
  g_autofree char *path = dup_cable_path();
  g_assert_no_errno(g_remove(path));
}

bool
guest_is_recording(void)
{
  return *guest_shell("cat /sys/kernel/tracing/events/sched/sched_switch/enable") == '1';
}

void
assert_guest_is_clean(void)
{
  g_assert_cmpstr(guest_shell("find /data/local/tmp /data/misc/perfetto-traces /tmp -name 'tacho-*'"), ==,
                  "");
  poll_until(guest_adb("shell", "pidof perfetto tacho-recorder known-loop").status == 1);
  g_autofree char *notes = g_build_filename(g_get_user_state_dir(), "tacho", "pending", NULL);
  g_assert_cmpstr(list_folder(notes), ==, "");
}

int64_t
time_of(const TachoTrace *trace, const char *name)
{
  int64_t total = 0;
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++) {
    const TachoProcess *process = tacho_trace_process_of(trace, thread);
    if (g_strcmp0(tacho_trace_string(trace, tacho_trace_thread(trace, thread)->name), name) == 0 ||
        (process != NULL && g_strcmp0(tacho_trace_string(trace, process->name), name) == 0))
      total += rig_cpu_time(trace, thread);
  }
  return total;
}
