/* The warnings that a recording left in its trace. */
#include "import/perfetto/packets/stored-warnings.h"
#include "support/run-cli.h"
#include "support/trace-writer.h"
#include "trace/problems.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

static GByteArray *
trace_with(const char *const *warnings, const char *const *notes)
{
  GByteArray *bytes = trace_new();
  g_test_queue_destroy((GDestroyNotify)g_byte_array_unref, bytes);
  put_slice(bytes, 0, 0, MS, 100);
  g_autoptr(GBytes) packet = tacho_stored_warnings_pack(warnings, notes);
  g_byte_array_append(bytes, g_bytes_get_data(packet, NULL), (guint)g_bytes_get_size(packet));
  return bytes;
}

static const char *
message_at(const TachoTrace *trace, guint index)
{
  return g_array_index(trace->problems, TachoProblem, index).message;
}

/* The numbers are those of Perfetto's trace_packet.proto and trace_attributes.proto. */
static void
test_encoding(void)
{
  static const char expected[] = "\x0a\x1b\x50\x01\xf2\x07\x16\x0a\x14\x0a\x0ftacho.warning.1\x1a\x01!";
  g_autoptr(GBytes) packet = tacho_stored_warnings_pack(LIST("!"), LIST(NULL));
  g_assert_cmpmem(g_bytes_get_data(packet, NULL), g_bytes_get_size(packet), expected, sizeof expected - 1);
}

static void
test_command_line(void)
{
  const char *path = trace_save(trace_with(LIST("It failed."), LIST("No driver")));
  CliRun run = run_cli("info", path, "--format", "csv");
  assert_contains(run.out, "\nproblems,recording,From the recording: It failed.\r\n"
                           "problems,recording_note,From the recording: No driver\r\ntrace,");
  g_assert_null(strstr(run.out, "not_shown"));

  run = run_cli("usage", path);
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.err, "From the recording: It failed.\n");
  g_assert_null(strstr(run.err, "No driver"));
}

static void
test_stays_text(void)
{
  g_autofree char *endless = g_strnfill(100000, 'x');
  g_autoptr(TachoTrace) trace = trace_load(trace_with(LIST("\033[2J%s\n\xff", endless), LIST(NULL)));
  g_assert_cmpstr(message_at(trace, 0), ==, "From the recording: \\x1b[2J%s\\x0a\ufffd");
  g_assert_cmpint(g_utf8_strlen(message_at(trace, 1), -1), ==, strlen("From the recording: ") + 1001);
}

static void
test_too_many(void)
{
  g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (int i = 0; i < 1000; i++)
    g_ptr_array_add(texts, g_strdup_printf("%d", i));
  g_autoptr(TachoTrace) trace = trace_load(trace_with((const char *const *)texts->pdata, LIST(NULL)));
  g_assert_cmpuint(trace->problems->len, ==, 51);
  g_assert_cmpstr(message_at(trace, 49), ==, "From the recording: 49");
  assert_contains(message_at(trace, 50), "more messages than are shown");
}

static void
test_said_once(void)
{
  g_autoptr(TachoTrace) trace = trace_load(trace_with(LIST("Stored."), LIST(NULL)));
  tacho_stored_warnings_add(trace, "Stored.");
  tacho_stored_warnings_add(trace, "Later.");
  g_assert_cmpuint(trace->problems->len, ==, 2);
  g_assert_cmpstr(message_at(trace, 1), ==, "From the recording: Later.");

  tacho_stored_warnings_add(trace, "Stored. And a secret.");
  g_assert_cmpuint(trace->problems->len, ==, 2);
  g_assert_cmpstr(message_at(trace, 0), ==, "From the recording: Stored. And a secret.");
}

static void
test_lost_data_comes_first(void)
{
  GByteArray *bytes = trace_with(LIST("It failed.", "No atrace."), LIST("No driver"));
  g_autoptr(TachoTrace) whole = trace_load(bytes);
  guint count = 0;
  g_assert_cmpstr(tacho_trace_find_chief_warning(whole, &count), ==, "From the recording: It failed.");
  g_assert_cmpuint(count, ==, 2);

  put_loss(bytes, 0);
  put_slice(bytes, 0, 5 * MS, MS, 100);
  g_autoptr(TachoTrace) lossy = trace_load(bytes);
  count = 0;
  g_assert_cmpstr(tacho_trace_find_chief_warning(lossy, &count), ==,
                  find_problem(lossy, "events_lost")->message);
  g_assert_cmpuint(count, ==, 3);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/stored-warnings/encoding", test_encoding);
  g_test_add_func("/stored-warnings/command-line", test_command_line);
  g_test_add_func("/stored-warnings/stays-text", test_stays_text);
  g_test_add_func("/stored-warnings/too-many", test_too_many);
  g_test_add_func("/stored-warnings/said-once", test_said_once);
  g_test_add_func("/stored-warnings/lost-data-comes-first", test_lost_data_comes_first);
  return g_test_run();
}
