/* The contract of query and of export --sqlite. */
#include "sql/small-trace.h"
#include "support/run-cli.h"

#include <json-glib/json-glib.h>
#include <sys/stat.h>

static const char *
save_small(const char *name)
{
  g_autoptr(GByteArray) bytes = small_trace();
  return scratch_write(name, bytes->data, bytes->len);
}

static guint
count_json_rows(const char *text)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(JsonNode) rows = json_from_string(text, &error);
  g_assert_no_error(error);
  return json_array_get_length(json_node_get_array(rows));
}

static void
test_prints_the_last_statement(void)
{
  const char *trace = save_small("a");
  assert_cli_prints(run_cli("query", trace, "SELECT 1; SELECT name, dur FROM slice LIMIT 2"),
                    "name        dur\nframe  40000000\ndraw   29000000\n");
  assert_cli_prints(run_cli("query", trace, "--format=csv", "--from=10ms", "--to=15ms",
                            "-- a=b\nSELECT $to - $from AS n, '=1' AS t"),
                    "n,t\r\n5000000,'=1\r\n");
  assert_cli_prints(run_cli("query", trace, "--format=json", "SELECT 1 WHERE 0"), "[]\n");
  assert_cli_prints(run_cli("query", trace, "--format=json", "CREATE PERFETTO TABLE t AS SELECT 1"), "[]\n");
}

static void
test_reads_a_file_as_people_save_it(void)
{
  static const char text[] = "\xff\xfeS\0E\0L\0E\0C\0T\0\r\0\n\0007\0";
  assert_cli_prints(
      run_cli("query", save_small("a"), "--file", scratch_write("q.sql", text, sizeof text - 1)), "7\n7\n");
}

static void
test_a_bad_trace_does_not_stop_the_others(void)
{
  const char *first = save_small("a"), *last = save_small("b");
  const CliRun run = run_cli("query", first, scratch_path("missing"), last, "--format=csv",
                             "SELECT count(*) AS n FROM slice");
  g_autofree char *expected = g_strdup_printf("trace,n\r\n%s,5\r\n%s,5\r\n", first, last);
  g_assert_cmpstr(run.out, ==, expected);
  g_assert_nonnull(strstr(run.err, "missing"));
  g_assert_cmpint(run.status, ==, 1);
  g_assert_cmpuint(
      count_json_rows(
          run_cli("query", first, last, scratch_path("missing"), "--format=json", "SELECT * FROM slice").out),
      ==, 10);
}

static void
test_many_rows_come_in_parts(void)
{
  const char *sql = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 40) "
                    "SELECT hex(zeroblob(250000)) AS t FROM n";
  const CliRun run = run_cli("query", save_small("a"), "--format=json", sql);
  g_assert_cmpuint(count_json_rows(run.out), ==, 40);
}

static void
test_an_error_is_shown_once_at_its_place(void)
{
  const CliRun run = run_cli("query", save_small("a"), save_small("b"), "SELECT\n\t'é', nme\nFROM slice");
  g_assert_true(
      g_str_has_suffix(run.err, "/a: line 2, column 7: no such column: nme\n   'é', nme\n        ^^^\n"));
  g_assert_cmpstr(run.out, ==, "");
  g_assert_cmpint(run.status, ==, 1);
}

static void
test_misuse(void)
{
  const char *trace = save_small("a");
  assert_cli_refuses(run_cli("query", trace), 2, "give a query or --file");
  assert_cli_refuses(run_cli("query", trace, scratch_write("q.sql", "SELECT 1", 8)), 2, "is a file, not SQL");
  assert_cli_refuses(run_cli("query", trace, "--file", scratch_path("none.sql")), 1, "none.sql");
  assert_cli_refuses(run_cli("export", trace, "--sqlite"), 2, "go together");
  assert_cli_refuses(run_cli("export", trace, "--sqlite", "-o", trace), 2, trace);
  assert_cli_refuses(run_cli("export", trace, "--sqlite", "-o", "/dev/null"), 1, "must be a file");
}

static void
test_the_schema_needs_no_trace(void)
{
  const CliRun run = run_cli("query", "--schema", "--format=csv");
  g_assert_nonnull(strstr(run.out, "\r\nsched,cpu,INTEGER,The CPU’s number\r\n"));
  g_assert_nonnull(strstr(run.out, "\r\n\"tacho_waits(range_start, range_end)\","));
}

static void
test_a_database_is_private(void)
{
  const char *path = scratch_path("a.db");
  assert_cli_prints(run_cli("export", save_small("a"), "--sqlite", "-o", path), "");
  g_assert_cmpuint(mode_of(path), ==, 0600);
  g_autofree char *bytes = NULL;
  g_assert_true(g_file_get_contents(path, &bytes, NULL, NULL));
  g_assert_cmpstr(bytes, ==, "SQLite format 3");
}

static void
test_several_traces_are_aligned_as_one(void)
{
  g_autoptr(GByteArray) longer = small_trace();
  put_marker(longer, 200 * MS, 7, "I|7|a name that is longer");
  const CliRun run = run_cli("query", save_small("a"), scratch_write("b", longer->data, longer->len),
                             "SELECT name, 1 AS n FROM slice");
  g_auto(GStrv) lines = g_strsplit(run.out, "\n", -1);
  g_assert_cmpuint(g_strv_length(lines), ==, 1 + 5 + 6 + 1);
  for (char **line = lines; **line != '\0'; line++)
    g_assert_cmpint(g_utf8_strlen(*line, -1), ==, g_utf8_strlen(lines[0], -1));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/query/prints-the-last-statement", test_prints_the_last_statement);
  g_test_add_func("/query/reads-a-file-as-people-save-it", test_reads_a_file_as_people_save_it);
  g_test_add_func("/query/a-bad-trace-does-not-stop-the-others", test_a_bad_trace_does_not_stop_the_others);
  g_test_add_func("/query/many-rows-come-in-parts", test_many_rows_come_in_parts);
  g_test_add_func("/query/an-error-is-shown-once-at-its-place", test_an_error_is_shown_once_at_its_place);
  g_test_add_func("/query/misuse", test_misuse);
  g_test_add_func("/query/the-schema-needs-no-trace", test_the_schema_needs_no_trace);
  g_test_add_func("/query/a-database-is-private", test_a_database_is_private);
  g_test_add_func("/query/several-traces-are-aligned-as-one", test_several_traces_are_aligned_as_one);
  return g_test_run();
}
