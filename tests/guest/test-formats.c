/* One workload, as the kernel prints it and as trace-cmd saves it. */
#include "guest/guest.h"
#include "support/same-traces.h"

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

int
main(int argc, char **argv)
{
  guest_test_init(&argc, &argv);
  g_test_add_func("/formats/text-and-dat-agree", test_text_and_dat_agree);
  return g_test_run();
}
