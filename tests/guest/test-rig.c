/* What the other tests of this suite take for granted. */
#include "config.h"
#include "guest/guest.h"

static void
test_clusters(void)
{
  g_assert_cmpstr(guest_shell("cd /sys/bus/event_source/devices && grep . arm*/cpus"), ==,
                  "armv8_cortex_a55/cpus:0-1\narmv8_cortex_a76/cpus:2-3\n");
  g_assert_cmpstr(guest_shell("cat /sys/devices/system/cpu/cpufreq/policy*/related_cpus"), ==, "0 1\n2 3\n");
}

static void
test_background_process_outlives_connection(void)
{
  const char *pid = guest_shell("setsid sleep 1000 </dev/null >/dev/null 2>&1 & "
                                "until grep -qx sleep /proc/$!/comm; do :; done; printf $!");

  g_assert_cmpint(guest_adb("disconnect", guest_serial()).status, ==, 0);
  g_assert_cmpint(guest_adb("shell", "true").status, !=, 0);
  assert_contains(guest_adb("connect", guest_serial()).out, "connected to");

  guest_shell("kill %s", pid);
  /* It stays in /proc unless init reaps it. */
  guest_shell("timeout 60 sh -c 'while [ -e /proc/%s ]; do sleep 0.1; done'", pid);
}

static void
test_static_recorder_starts(void)
{
  g_assert_nonnull(g_getenv("TACHO_RECORDER_ARM64"));
  guest_push(g_getenv("TACHO_RECORDER_ARM64"), "/tmp/static/tacho-recorder");
  /* Alone in that root, it finds no shared library. */
  g_assert_cmpstr(guest_shell("chroot /tmp/static /tacho-recorder --version"), ==,
                  "tacho-recorder " TACHO_VERSION "\n");
  guest_shell("rm -r /tmp/static");
}

int
main(int argc, char **argv)
{
  guest_test_init(&argc, &argv);
  g_test_add_func("/rig/clusters", test_clusters);
  g_test_add_func("/rig/background-process-outlives-connection", test_background_process_outlives_connection);
  g_test_add_func("/rig/static-recorder-starts", test_static_recorder_starts);
  return g_test_run();
}
