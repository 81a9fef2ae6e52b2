/* The stacks of two traces side by side, and symbols and lines from debuginfod. */
#include "analysis/profile/debuginfod.h"
#include "support/run-cli.h"
#include "support/stack-writer.h"

#define BUILD_ID "\xab\xcd\xef\x01"

/* As a recording stores a function whose name it did not find. */
static void
put_stored_start(GByteArray *bytes)
{
  Pftrace__ModuleSymbols__Line line = { MESSAGE(module_symbols__line), .function_name = "app.so+0x100000" };
  Pftrace__ModuleSymbols__AddressSymbols symbols = { MESSAGE(module_symbols__address_symbols),
                                                     SET(address, 0x100000), .n_lines = 1,
                                                     .lines = (Pftrace__ModuleSymbols__Line *[]){ &line } };
  Pftrace__ModuleSymbols module = {
    MESSAGE(module_symbols), .path = "/lib/app.so",
    SET(build_id, ((ProtobufCBinaryData){ strlen(BUILD_ID), (uint8_t *)BUILD_ID })), .n_address_symbols = 1,
    .address_symbols = (Pftrace__ModuleSymbols__AddressSymbols *[]){ &symbols }
  };
  put_packet(bytes, (Pftrace__TracePacket){ .module_symbols = &module });
}

/* A sample for each stack, 1 ms apart. They have spaces between. */
static const char *
save_stacks(const char *name, const char *process, const char *counter, const char *stacks)
{
  g_autoptr(GByteArray) bytes = trace_new();
  g_auto(GStrv) list = g_strsplit(stacks, " ", -1);
  put_thread(bytes, 0, 7, "app", 7, process);
  put_slice(bytes, 0, 0, 100 * MS, 7);
  put_counter_names(bytes, 5, counter);
  for (int i = 0; list[i] != NULL; i++)
    put_stack_of_build(bytes, 5, 0, (i + 1) * MS, 7, (uint64_t)i, list[i], BUILD_ID);
  if (strstr(stacks, "0x100000") != NULL)
    put_stored_start(bytes);
  return scratch_write(name, bytes->data, bytes->len);
}

static void
test_differences(void)
{
  const char *before = save_stacks("before", "/old/app", "cpu-clock", "main;a main;a main;gone main");
  const char *after = save_stacks("after", "/new/app", "cycles", "main;a main;new main;new");
  g_assert_cmpstr(run_cli("stacks", after, "--baseline", before).out, ==,
                  "/new/app;main 1 0\n/new/app;main;new 0 2\n/new/app;main;a 2 1\n/new/app;main;gone 1 0\n");
  g_assert_cmpstr(run_cli("stacks", after, "--baseline", after, "--baseline-to", "1500us", "--from", "1500us",
                          "--inverted")
                      .out,
                  ==, "new;main;/new/app 0 2\na;main;/new/app 1 0\n");
  assert_cli_refuses(run_cli("stacks", after, "--baseline", before, "--weight", "cycles"), 1, "this weight");
  assert_cli_refuses(run_cli("stacks", after, "--baseline", before, "--top"), 2, "does not apply");
  assert_cli_refuses(run_cli("stacks", after, "--baseline-to", "1s"), 2, "need --baseline");
}

/* The second run ended before its command line could be read. */
static void
test_one_root_for_a_program(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 7, "gzip", 7, "/usr/bin/gzip");
  put_thread(bytes, 0, 8, "gzip", 8, "gzip");
  put_counter_names(bytes, 5, "cpu-clock");
  put_stack(bytes, 5, 0, 1 * MS, 7, 1, "main");
  put_stack(bytes, 5, 0, 2 * MS, 8, 2, "main");
  g_assert_cmpstr(run_cli("stacks", trace_save(bytes)).out, ==, "/usr/bin/gzip;main 2\n");
}

static const char *
save_unnamed(void)
{
  return save_stacks("trace", "app", "cycles", "main;0x100000");
}

static void
use_server(const char *url)
{
  g_setenv("DEBUGINFOD_URLS", url, TRUE);
  g_setenv("DEBUGINFOD_CACHE_PATH", scratch_path("cache"), TRUE);
}

static void
test_download(void)
{
  g_autofree char *url = g_filename_to_uri(scratch_path("server"), NULL, NULL);
  g_autoptr(GBytes) module = read_file(g_test_get_filename(G_TEST_BUILT, "analysis", "with-lines.so", NULL));
  const char *trace = save_unnamed();
  use_server(url);
  g_setenv("DEBUGINFOD_CACHE_PATH", scratch_path("cache-of-misses"), TRUE);
  CliRun run = run_cli("stacks", trace, "--debuginfod");
  g_assert_cmpstr(run.out, ==, "app;main;app.so+0x100000 1\n");
  assert_contains(run.err, "0 of 1 module\n");

  use_server(url);
  g_assert_no_errno(g_mkdir_with_parents(scratch_path("server/buildid/abcdef01"), 0700));
  scratch_write("server/buildid/abcdef01/debuginfo", g_bytes_get_data(module, NULL),
                g_bytes_get_size(module));
  run = run_cli("stacks", trace, "--debuginfod", "--baseline", trace);
  g_assert_cmpstr(run.out, ==, "app;main;hot 1 1\n");
  g_assert_cmpstr(run.err, ==, "");
  assert_contains(run_cli("stacks", trace, "--debuginfod", "--lines", "--format", "csv").out,
                  "with-lines.c:6,app.so,1,100");
  assert_contains(run_cli("stacks", trace, "--lines").err, "need debugging information");

  use_server(" ");
  assert_cli_refuses(run_cli("stacks", trace, "--debuginfod"), 1, "DEBUGINFOD_URLS");
  g_unsetenv("DEBUGINFOD_URLS");
  assert_cli_refuses(run_cli("stacks", trace, "--debuginfod"), 1, "DEBUGINFOD_URLS");
}

/* It never answers. */
static GSocket *
start_silent_server(void)
{
  GSocket *server = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  g_assert_true(g_socket_bind(server, any_port, FALSE, NULL) && g_socket_listen(server, NULL));
  g_autoptr(GSocketAddress) address = g_socket_get_local_address(server, NULL);
  g_autofree char *url =
      g_strdup_printf("http://127.0.0.1:%u", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address)));
  use_server(url);
  return server;
}

static bool
was_asked(GSocket *server)
{
  return g_socket_condition_check(server, G_IO_IN) != 0;
}

static void
test_never_unasked(void)
{
  g_autoptr(GSocket) server = start_silent_server();
  const char *trace = save_unnamed();
  g_assert_cmpint(run_cli("stacks", trace, "--lines").status, ==, 0);
  g_assert_cmpint(run_cli("stacks", trace, "--baseline", trace).status, ==, 0);
  /* Nor on request, when the symbols are in the trace or in a folder. */
  g_assert_cmpint(run_cli("stacks", save_stacks("named", "app", "cycles", "main"), "--debuginfod").status, ==,
                  0);
  g_autoptr(GBytes) module = read_file(g_test_get_filename(G_TEST_BUILT, "analysis", "with-lines.so", NULL));
  scratch_write("module", g_bytes_get_data(module, NULL), g_bytes_get_size(module));
  g_assert_cmpstr(run_cli("stacks", trace, "--debuginfod", "--symbols", scratch_path(".")).out, ==,
                  "app;main;hot 1\n");
  g_assert_false(was_asked(server));
}

static void
test_server_is_down(void)
{
  g_object_unref(start_silent_server());
  const CliRun run = run_cli("stacks", save_unnamed(), "--debuginfod");
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.err, "0 of 1 module: Connection refused");
}

static void
keep_result(GObject *source, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **)kept = g_object_ref(result);
}

static bool
is_gone(GWeakRef *reference)
{
  g_main_context_iteration(NULL, FALSE);
  g_autoptr(GObject) object = g_weak_ref_get(reference);
  return object == NULL;
}

static void
test_cancel(void)
{
  g_autoptr(GSocket) server = start_silent_server();
  g_autoptr(TachoTrace) trace = import_path(save_unnamed(), NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GAsyncResult) result = NULL;
  g_autoptr(GError) error = NULL;
  tacho_debuginfod_fetch_async((const TachoTrace *[]){ trace, NULL }, NULL, cancellable, keep_result,
                               (gpointer)&result);
  poll_until(was_asked(server));
  g_cancellable_cancel(cancellable);
  const gint64 cancelled_at = g_get_monotonic_time();
  while (result == NULL)
    g_main_context_iteration(NULL, TRUE);
  g_assert_null(tacho_debuginfod_fetch_finish(result, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  /* The client would give up by itself after 90 s. */
  g_assert_cmpint(g_get_monotonic_time() - cancelled_at, <, 30 * G_TIME_SPAN_SECOND);

  /* The worker may still wait for the server, and must end before its cache folder goes. */
  GWeakRef task;
  g_weak_ref_init(&task, result);
  g_clear_object(&result);
  g_socket_close(server, NULL);
  poll_until(is_gone(&task));
  g_weak_ref_clear(&task);
}

int
main(int argc, char **argv)
{
  /* Only the tests' own servers may be asked. */
  g_unsetenv("DEBUGINFOD_URLS");
  g_setenv("no_proxy", "*", TRUE);
  test_init(&argc, &argv);
  g_test_add_func("/stacks/differences", test_differences);
  g_test_add_func("/stacks/one-root-for-a-program", test_one_root_for_a_program);
  g_test_add_func("/debuginfod/download", test_download);
  g_test_add_func("/debuginfod/never-unasked", test_never_unasked);
  g_test_add_func("/debuginfod/server-is-down", test_server_is_down);
  g_test_add_func("/debuginfod/cancel", test_cancel);
  return g_test_run();
}
