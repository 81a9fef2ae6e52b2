/* The contract of info, export and render. */
#include "support/run-cli.h"
#include "support/trace-writer.h"

#include <cairo.h>
#include <json-glib/json-glib.h>

static const char *const odd_names[] = { "<b>a&b</b>", "=1+1", "x,\"y\"", "渲染线程", "%s%n", "\033[2J\n" };

static const char *
odd_trace(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  for (int i = 0; i < (int)G_N_ELEMENTS(odd_names); i++) {
    put_thread(bytes, 0, 7 + i, odd_names[i], 70, "app");
    put_slice(bytes, 0, i * SECOND, SECOND / 2, 7 + i);
  }
  put_frequency(bytes, 0, SECOND, 1804800);
  return trace_save(bytes);
}

static void
test_csv_stays_text(void)
{
  const CliRun run = run_cli("export", odd_trace(), "--table", "threads");
  g_assert_cmpstr(
      run.out, ==,
      "tid,thread,pid,process\r\n7,<b>a&b</b>,70,app\r\n8,'=1+1,70,app\r\n9,\"x,\"\"y\"\"\",70,app\r\n"
      "10,渲染线程,70,app\r\n11,%s%n,70,app\r\n12,\"\033[2J\n\",70,app\r\n");
  g_assert_cmpstr(run.err, ==, "");
  g_assert_cmpint(run.status, ==, 0);
}

static void
test_aligned_table(void)
{
  g_assert_cmpstr(run_cli("export", odd_trace(), "--table=threads", "--format=table", "--from=3s").out, ==,
                  "tid  thread       pid  process\n"
                  " 10  渲染线程      70  app\n"
                  " 11  %s%n          70  app\n"
                  " 12  \\x1b[2J\\x0a   70  app\n");
}

static void
test_json_gives_the_names_back(void)
{
  g_autoptr(JsonNode) root =
      json_from_string(run_cli("export", odd_trace(), "--table", "threads", "--format", "json").out, NULL);
  JsonArray *rows = json_node_get_array(root);
  g_assert_cmpuint(json_array_get_length(rows), ==, G_N_ELEMENTS(odd_names));
  for (guint i = 0; i < G_N_ELEMENTS(odd_names); i++)
    g_assert_cmpstr(json_object_get_string_member(json_array_get_object_element(rows, i), "thread"), ==,
                    odd_names[i]);
  g_assert_cmpstr(run_cli("export", odd_trace(), "--table", "cpuidle", "--format", "json").out, ==, "[]\n");
}

static void
test_range(void)
{
  static const char expected[] =
      "ts,dur,cpu,tid,end_state\r\n86401000000123,500000000,0,8,S\r\n86402000000123,500000000,0,9,S\r\n";
  g_assert_cmpstr(run_cli("export", odd_trace(), "--table", "sched", "--from", "1.25s", "--to", "2100ms").out,
                  ==, expected);
  assert_contains(run_cli("export", odd_trace(), "--table", "cpufreq", "--from", "3s").out,
                  "86401000000123,0,1804800");
  const char *const in_german[] = { "export", odd_trace(), "--table",         "sched", "--from",
                                    "0.5s",   "--to",      "@86402000000123", NULL };
  g_assert_cmpstr(run_cli_with("LC_ALL=de_DE.UTF-8", in_german).out, ==, expected);
}

static void
test_info(void)
{
  const char *csv = run_cli("info", odd_trace(), "--format", "csv").out;
  assert_contains(csv,
                  "section,key,value\r\ntrace,duration_ns,5500000000\r\ntrace,start_ns,86400000000123\r\n");
  assert_contains(csv, "system,device,\r\nsystem,kernel,Linux 6.1.0\r\nsystem,cpus,1\r\n");
  assert_contains(csv, "shown,switches,12\r\n");
  g_assert_true(g_regex_match_simple("Duration +5.5 s\n(.*\n)+  Device +Unknown\n",
                                     run_cli("info", odd_trace()).out, 0, 0));
}

static void
test_a_warning_is_no_failure(void)
{
  g_autoptr(GBytes) whole = read_file(odd_trace());
  const CliRun run =
      run_cli("export", scratch_write("cut", g_bytes_get_data(whole, NULL), g_bytes_get_size(whole) - 3),
              "--table", "sched");
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.err, "/cut: The file is cut off");
  assert_contains(run.out, "86405000000123,500000000,0,12,S");
}

static void
test_failures_and_misuse(void)
{
  const char *trace = odd_trace();
  assert_cli_refuses(run_cli("info", scratch_write("no\033thing", "", 0)), 1,
                     "no\\x1bthing: The file is empty");
  assert_cli_refuses(run_cli("render", trace, "-o", scratch_path("missing/a.png")), 1,
                     "missing/a.png: Its folder does not exist");
  assert_cli_refuses(run_cli("render", trace, "-o", scratch_path("a.png"), "--from", "1h"), 1, "lasts 5.5 s");
  assert_cli_refuses(run_cli(NULL), 2, "--help");
  assert_cli_refuses(run_cli("explode"), 2, "“explode”");
  assert_cli_refuses(run_cli("info"), 2, "one trace");
  assert_cli_refuses(run_cli("info", trace, "--loud"), 2, "--loud");
  assert_cli_refuses(run_cli("info", trace, "--format", "xml"), 2, "“xml”");
  assert_cli_refuses(run_cli("export", trace), 2, "sched, cpufreq");
  assert_cli_refuses(run_cli("export", trace, "--table", "nope"), 2, "“nope”");
  assert_cli_refuses(run_cli("export", trace, "--table", "sched", "--from", "1,500s"), 2, "“1,500s”");
  assert_cli_refuses(run_cli("export", trace, "--table", "sched", "--from", "2s", "--to", "1s"), 2, "after");
  assert_cli_refuses(run_cli("render", trace, "-o", scratch_path("a.gif")), 2, ".png, .svg or .pdf");
  assert_cli_refuses(run_cli("render", trace, "-o", scratch_path("a.png"), "--width", "0"), 2, "--width");

  g_autoptr(GByteArray) empty = trace_new();
  assert_cli_refuses(run_cli("render", trace_save(empty), "-o", scratch_path("a.png")), 1, "holds no events");
}

static void
test_render(void)
{
  static const char *const files[][2] = { { "a.svg", "</svg>" }, { "a.PDF", "%%EOF" }, { "a.png", "IEND" } };
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    const char *path = scratch_write(files[i][0], "old", 3);
    g_assert_cmpint(
        run_cli("render", odd_trace(), "-o", path, "--width", "640", "--scale", "2", "--dark").status, ==, 0);
    g_assert_true(file_has(path, files[i][1]));
  }
  cairo_surface_t *png = cairo_image_surface_create_from_png(scratch_path("a.png"));
  g_assert_cmpint(cairo_image_surface_get_width(png), ==, 1280);
  g_assert_cmphex(*(const uint32_t *)cairo_image_surface_get_data(png) & 0xffffff, ==, 0x242424);
  cairo_surface_destroy(png);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/traces/csv-stays-text", test_csv_stays_text);
  g_test_add_func("/traces/aligned-table", test_aligned_table);
  g_test_add_func("/traces/json-gives-the-names-back", test_json_gives_the_names_back);
  g_test_add_func("/traces/range", test_range);
  g_test_add_func("/traces/info", test_info);
  g_test_add_func("/traces/a-warning-is-no-failure", test_a_warning_is_no_failure);
  g_test_add_func("/traces/failures-and-misuse", test_failures_and_misuse);
  g_test_add_func("/traces/render", test_render);
  return g_test_run();
}
