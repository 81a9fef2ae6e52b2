/* The notes of recordings that are on devices. */
#include "spec/samples.h"
#include "support/run-cli.h"
#include "target/pending.h"

#define NAME "tacho-0123abcd"

static const char *
note_path(void)
{
  return keep(g_build_filename(g_get_user_state_dir(), "tacho", "pending", NAME ".ini", NULL));
}

static const char *
sample(void)
{
  return read_text(g_test_get_filename(G_TEST_DIST, "target", "pending-v1.ini", NULL));
}

static void
assert_version_1_sample(const GPtrArray *all)
{
  g_assert_cmpuint(all->len, ==, 1);
  const TachoPending *pending = g_ptr_array_index(all, 0);
  g_assert_cmpstr(pending->name, ==, NAME);
  g_assert_cmpstr(pending->serial, ==, "127.0.0.1:5555");
  g_assert_cmpstr(pending->device_name, ==, "Fake Phone (127.0.0.1:5555)");
  g_assert_cmpstr(g_file_peek_path(pending->output), ==, "/home/user/Traces/two words.pftrace");
  g_assert_cmpstr(pending->folder, ==, "/data/local/tmp/" NAME);
  g_assert_cmpstr(pending->trace_folder, ==, "/data/misc/perfetto-traces");
  g_assert_true(pending->stops_on_sigint && pending->ends_itself && pending->has_frequency);
  g_assert_cmpuint(pending->passes_started, ==, 2);
  g_assert_cmpint(pending->pid, ==, 4321);
  const uint32_t cpus[] = { 0, 1, 4 };
  g_assert_cmpmem(pending->online_cpus->data, pending->online_cpus->len * sizeof *cpus, cpus, sizeof cpus);
  g_assert_cmpuint(pending->configs->len, ==, 2);
  GBytes *second = g_ptr_array_index(pending->configs, 1);
  g_assert_cmpmem(g_bytes_get_data(second, NULL), g_bytes_get_size(second), "\x18\xc8\x01", 3);
}

/* Users have such files, so the sample never changes. */
static void
test_version_1(void)
{
  write_text(note_path(), sample());
  g_autoptr(GPtrArray) all = tacho_pending_take_all(NULL);
  assert_version_1_sample(all);

  write_text(note_path(), "");
  g_assert_true(tacho_pending_save(g_ptr_array_index(all, 0), NULL));
  g_ptr_array_set_size(all, 0);
  g_autoptr(GPtrArray) again = tacho_pending_take_all(NULL);
  assert_version_1_sample(again);

  tacho_pending_forget(g_ptr_array_index(again, 0));
  g_assert_cmpstr(list_folder(keep(g_path_get_dirname(note_path()))), ==, "");
}

static void
test_unreadable_notes_are_left_alone(void)
{
  static const char *const changes[][3] = {
    { "Version=1", "Version=2", "from a newer Tacho" },
    { "[Recording]", "\xff\xfe", "damaged" },
    { "Serial=", "Cereal=", "damaged" },
    { "/data/local/tmp/" NAME, "/data/local/tmp", "damaged" },
    { "PassesStarted=2", "PassesStarted=3", "damaged" },
    { "PassesStarted=2", "PassesStarted=0", "damaged" },
    { "Pid=4321", "Pid=-1", "damaged" },
    { "OnlineCpus=0-1,4", "OnlineCpus=1-0", "damaged" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autoptr(GString) text = g_string_new(sample());
    g_assert_cmpuint(g_string_replace(text, changes[i][0], changes[i][1], 1), ==, 1);
    write_text(note_path(), text->str);
    const CliRun run = run_cli("fetch", "--forget");
    g_assert_cmpint(run.status, ==, 1);
    assert_contains(run.err, changes[i][2]);
    assert_contains(run.err, note_path());
    g_assert_cmpstr(read_text_if_any(note_path()), ==, text->str);
  }
}

static void
test_one_process_at_a_time(void)
{
  write_text(note_path(), sample());
  g_autoptr(GPtrArray) all = tacho_pending_take_all(NULL);
  /* Saving replaces the note, and must not let go of it. */
  g_assert_true(tacho_pending_save(g_ptr_array_index(all, 0), NULL));
  assert_cli_refuses(run_cli("fetch", "--forget"), 1, "a running Tacho is fetching it");

  g_ptr_array_set_size(all, 0);
  g_assert_cmpint(run_cli("fetch", "--forget").status, ==, 0);
  g_assert_false(g_file_test(note_path(), G_FILE_TEST_EXISTS));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/pending/version-1", test_version_1);
  g_test_add_func("/pending/unreadable-notes-are-left-alone", test_unreadable_notes_are_left_alone);
  g_test_add_func("/pending/one-process-at-a-time", test_one_process_at_a_time);
  return g_test_run();
}
