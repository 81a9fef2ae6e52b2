/* The import gives the same trace on any number of threads. build-aux/test-threads runs this under TSan. */
#include "random-events.h"

#include "support/run-cli.h"
#include "support/trace-writer.h"

enum {
  /* The import reads pieces of 4 MiB, and replays rounds of 65,536 events. */
  BUNDLES = 3600,
  LEAST_SIZE = 3 * 4 * 1024 * 1024,
  LEAST_ROWS = 65536,
};

static char *
digest_on(const char *threads, const char *path)
{
  g_setenv("TACHO_THREADS", threads, TRUE);
  char *digest = digest_file(path);
  g_unsetenv("TACHO_THREADS");
  return digest;
}

static void
assert_same_on(const char *threads, const char *path, const char *expected)
{
  g_autofree char *digest = digest_on(threads, path);
  g_assert_cmpstr(digest, ==, expected);
}

static guint64
count_rows(const char *digest, const char *table)
{
  return g_ascii_strtoull(strstr(digest, table) + strlen(table), NULL, 10);
}

static void
test_seeded(void)
{
  g_autoptr(GByteArray) bytes = random_events(g_test_rand_int(), BUNDLES, LAYOUT_PADDED);
  g_assert_cmpuint(bytes->len, >, LEAST_SIZE);
  const char *path = trace_save(bytes);
  g_autofree char *expected = digest_on("1", path);
  g_test_message("%s", expected);
  g_assert_cmpuint(count_rows(expected, "sched"), >, LEAST_ROWS);
  g_assert_cmpuint(count_rows(expected, "slices"), >, LEAST_ROWS / 4);
  g_assert_cmpuint(count_rows(expected, "counters"), >, LEAST_ROWS / 8);
  assert_same_on("2", path, expected);
  assert_same_on("8", path, expected);

  const char *const info[] = { "info", "--format", "csv", path, NULL };
  const CliRun alone = run_cli_with("TACHO_THREADS=1", info),
               together = run_cli_with("TACHO_THREADS=8", info);
  g_assert_cmpstr(together.err, ==, alone.err);
  g_assert_cmpint(together.status, ==, 0);
  g_assert_cmpstr(together.out, ==, alone.out);

  g_autoptr(GByteArray) packed = compress_bytes(bytes->data, bytes->len, TACHO_ZSTD);
  assert_same_on("8", trace_save(packed), expected);
}

/* They add track events, frames, samples, memory events and compressed packets. */
static void
test_reference_traces(void)
{
  const char *folder = shared_path("traces");
  if (folder == NULL)
    return;
  g_auto(GStrv) names = g_strsplit(list_folder(folder), " ", -1);
  for (char **name = names; *name != NULL; name++) {
    if (!g_str_has_suffix(*name, ".pftrace"))
      continue;
    g_test_message("%s", *name);
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    g_autofree char *expected = digest_on("1", path);
    assert_same_on("8", path, expected);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/threads/seeded", test_seeded);
  g_test_add_func("/threads/reference-traces", test_reference_traces);
  return g_test_run();
}
