/* One workload, as the kernel prints it and as trace-cmd saves it. */
#include "guest/guest.h"
#include "support/dat-index.h"

static void
test_text_and_dat_agree(void)
{
  guest_push(g_test_get_filename(G_TEST_DIST, "guest", "record-formats", NULL), "/tmp/formats/record");
  guest_shell("cd /tmp/formats && sh record");
  guest_pull("/tmp/formats/guest-workload.txt", scratch_path("text"));
  guest_pull("/tmp/formats/guest-workload.dat", scratch_path("dat"));
  guest_shell("rm -r /tmp/formats");

  const TachoTrace *text = keep_import(scratch_path("text")), *dat = keep_import(scratch_path("dat"));
  g_assert_cmpuint(count_rows(dat, "sched"), >, 50);
  g_assert_cmpuint(count_rows(dat, "cpufreq"), >, 0);
  g_assert_cmpuint(count_rows(dat, "slices"), ==, 8);
  g_assert_cmpuint(text->problems->len + dat->problems->len, ==, 0);
  assert_same_events(dat, text, US);
}

/* CPUs 0 and 2 log nothing, and CPU 3 starts after CPU 1, so neither order nor time tells them apart. */
static void
test_silent_cpus_without_index(void)
{
  guest_shell("cd /tmp && cp /usr/bin/known-loop sparse &&"
              "trace-cmd record --compression none -o sparse.dat -e sched_switch "
              "-f 'prev_comm==\"sparse\" && next_comm==\"sparse\"' sh -c 'for cpu in 1 3; do "
              "taskset -c $cpu ./sparse 90000000 & taskset -c $cpu ./sparse 90000000; wait; done'");
  guest_pull("/tmp/sparse.dat", scratch_path("dat"));
  guest_shell("rm /tmp/sparse /tmp/sparse.dat");

  const TachoTrace *whole = keep_import(scratch_path("dat"));
  for (uint32_t cpu = 0; cpu < 4; cpu++)
    g_assert_cmpint(tacho_trace_cpu(whole, cpu) != NULL &&
                        tacho_trace_cpu(whole, cpu)->sched.switches.rows.count > 0,
                    ==, cpu % 2);
  assert_opens_without_index(scratch_path("dat"), false);
}

int
main(int argc, char **argv)
{
  guest_test_init(&argc, &argv);
  g_test_add_func("/formats/text-and-dat-agree", test_text_and_dat_agree);
  g_test_add_func("/formats/silent-cpus-without-index", test_silent_cpus_without_index);
  return g_test_run();
}
