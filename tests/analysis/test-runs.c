/* Comparing several runs of each side. */
#include "analysis/compare-runs.h"
#include "base/statistics.h"
#include "support/run-cli.h"
#include "support/trace-writer.h"

enum {
  RUNS = 5,
#ifdef __SANITIZE_ADDRESS__
  TRIALS = 20, /* each takes far longer, and the rates are the same */
#else
  TRIALS = 1000,
#endif
};

/* "app" and then "helper" run on one CPU. */
static GByteArray *
one_run(int64_t app, int64_t helper)
{
  GByteArray *bytes = trace_new();
  put_thread(bytes, 0, 7, "worker-7", 7, "/bin/app");
  put_thread(bytes, 0, 8, "worker-8", 8, "helper");
  put_slice(bytes, 0, 0, app, 7);
  if (helper > 0)
    put_slice(bytes, 0, app, helper, 8);
  return bytes;
}

static const char *
save_run(int app_ms, int helper_ms)
{
  g_autoptr(GByteArray) bytes = one_run(app_ms * MS, helper_ms * MS);
  g_autofree char *name = g_strdup_printf("%d-%d.pftrace", app_ms, helper_ms);
  return scratch_write(name, bytes->data, bytes->len);
}

#define USUAL save_run(99, 50), save_run(100, 51), save_run(101, 49)
#define SLOWER save_run(119, 51), save_run(120, 49), save_run(121, 50)

static void
test_command(void)
{
  CliRun run = run_cli("compare", "--before", USUAL, "--after", SLOWER, "--format", "csv", "--kind", "cpu");
  g_assert_cmpint(run.status, ==, 0);
  g_assert_cmpstr(run.out, ==,
                  "kind,group,name,before,after,change,change_percent,before_spread,after_spread,verdict\r\n"
                  "process,/bin/app,,100000000,120000000,20000000,20,1000000,1000000,higher\r\n"
                  "process,helper,,50000000,50000000,0,0,1000000,1000000,noise\r\n"
                  "cpu,/bin/app,worker-7,100000000,120000000,20000000,20,1000000,1000000,higher\r\n"
                  "cpu,helper,worker-8,50000000,50000000,0,0,1000000,1000000,noise\r\n");

  run = run_cli("compare", "--before", USUAL, "--after", SLOWER, "--fail-above", "5%");
  g_assert_cmpint(run.status, ==, 3);
  assert_contains(run.out, "duration");
  assert_contains(run.err, "3 times rose by more than 5.0%");
  g_assert_cmpint(run_cli("compare", "--before", USUAL, "--after", SLOWER, "--fail-above", "25").status, ==,
                  0);
  run = run_cli("compare", "--before", SLOWER, "--after", USUAL, "--fail-above", "5");
  g_assert_cmpint(run.status, ==, 0);
  assert_contains(run.out, "lower");
}

static void
test_cut_off_run(void)
{
  g_autoptr(GByteArray) bytes = one_run(30 * MS, 0);
  g_byte_array_append(bytes, (const uint8_t *)"\x0a\x7f\x40", 3);
  const char *cut = scratch_write("cut.pftrace", bytes->data, bytes->len);
  CliRun run = run_cli("compare", "--before", USUAL, "--after", SLOWER, cut, "--fail-above", "5");
  g_assert_cmpint(run.status, ==, 3);
  assert_contains(run.err, "cut.pftrace: This run is left out");

  run = run_cli("compare", "--before", USUAL, "--after", SLOWER, cut, "--to", "20ms");
  g_assert_cmpint(run.status, ==, 0);
  g_assert_null(strstr(run.err, "left out"));
}

static const char *
save_named_run(int ms, const char *process)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 7, "worker-7", 7, process);
  put_slice(bytes, 0, 0, ms * MS, 7);
  g_autofree char *name = g_strdup_printf("%d.pftrace", ms);
  return scratch_write(name, bytes->data, bytes->len);
}

/* A short process may have exited before its command line is read. */
static void
test_with_and_without_command_line(void)
{
  const char *before = save_named_run(40, "worker-7"), *after = save_named_run(80, "./worker-7");
  const CliRun run =
      run_cli("compare", "--before", before, save_named_run(41, "./worker-7"), save_named_run(42, "worker-7"),
              "--after", after, save_named_run(81, "worker-7"), save_named_run(82, "./worker-7"), "--process",
              "./worker-7", "--fail-above", "5", "--format", "csv");
  g_assert_cmpint(run.status, ==, 3);
  assert_contains(run.out, "process,./worker-7,,41000000,81000000,");
  assert_contains(run_cli("compare", before, after, "--format", "csv").out,
                  "cpu,./worker-7,worker-7,40000000,80000000,");
}

static void
test_process(void)
{
  const CliRun run =
      run_cli("compare", "--before", USUAL, "--after", SLOWER, "--fail-above=5", "--process", "helper");
  g_assert_cmpint(run.status, ==, 0);
  g_assert_null(strstr(run.out, "app"));
  g_assert_cmpint(
      run_cli("compare", "--process", "app", "--fail-above=5", "--before", USUAL, "--after", SLOWER).status,
      ==, 3);
  assert_cli_refuses(run_cli("compare", "--before", USUAL, "--after", SLOWER, "--process", "ap"), 1,
                     "No run has a process");
}

static void
test_new_process(void)
{
  const CliRun run = run_cli("compare", "--before", save_run(99, 0), save_run(100, 0), save_run(101, 0),
                             "--after", USUAL, "--format", "csv");
  assert_contains(run.out, "process,helper,,0,50000000,50000000,,0,1000000,higher");
}

static void
test_misuse(void)
{
  const char *path = save_run(100, 50);
  assert_cli_refuses(run_cli("compare", "--before", path, path), 2, "both --before and --after");
  assert_cli_refuses(run_cli("compare", path, "--before", path, "--after", path), 2, "nowhere else");
  assert_cli_refuses(run_cli("compare", path, path, "--fail-above", "5"), 2, "at least 3 runs");
  assert_cli_refuses(run_cli("compare", "--before", USUAL, "--after", USUAL, "--fail-above", "-1"), 2,
                     "not a percentage");
  assert_cli_refuses(
      run_cli("compare", "--before", USUAL, "--after", USUAL, "--fail-above", "5", "--kind", "waits"), 2,
      "leaves out");
  assert_cli_refuses(run_cli("compare", "--before", path, "--after", scratch_path("absent")), 1, "absent");
}

/* Three values on each side, with a deviation of 1, and t at the 1% point for 4 degrees of freedom; then 3.
 */
static void
test_chance(void)
{
  g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(double));
  g_autoptr(GArray) after = g_array_new(FALSE, FALSE, sizeof(double));
  double shift = 3.747 * sqrt(2.0 / 3);
  g_array_append_vals(before, (double[]){ -1, 0, 1 }, 3);
  g_array_append_vals(after, (double[]){ shift - 1, shift, shift + 1 }, 3);
  g_assert_cmpfloat_with_epsilon(tacho_chance_of_difference(before, after), 0.01, 1e-5);
  shift = 4.541 * sqrt(4.0 / 3 * (1.0 / 3 + 1.0 / 2));
  g_array_append_vals(g_array_set_size(after, 0), (double[]){ shift - 1, shift + 1 }, 2);
  g_assert_cmpfloat_with_epsilon(tacho_chance_of_difference(before, after), 0.01, 1e-5);
}

static double
random_normal(void)
{
  return sqrt(-2 * log(1 - g_test_rand_double())) * cos(2 * G_PI * g_test_rand_double());
}

/* A run is a range of one trace around the switch from one program to the other, so each has its own noise.
 */
static int
count_failures(const TachoTrace *trace, double slowdown, double noise)
{
  int failures = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    g_autoptr(TachoRuns) runs = tacho_runs_new(TACHO_COMPARE_ALL, NULL);
    g_autoptr(TachoSpecBindings) bindings = tacho_spec_bindings_new((TachoTrace *)trace, NULL, NULL);
    for (int i = 0; i < 2 * RUNS; i++) {
      const TachoSide side = i < RUNS ? TACHO_SIDE_BEFORE : TACHO_SIDE_AFTER;
      const double app =
          100 * MS * (side == TACHO_SIDE_AFTER ? 1 + slowdown : 1) * (1 + noise * random_normal());
      const double helper = 50 * MS * (1 + noise * random_normal());
      const TachoScope scope =
          tacho_scope_new(trace, T0 + SECOND - llround(app), T0 + SECOND + llround(helper));
      g_assert_true(tacho_runs_add(runs, side, &scope, bindings, NULL));
    }
    uint32_t above_limit;
    tacho_report_unref(tacho_runs_report(runs, TACHO_COMPARE_ALL, 5, &above_limit));
    failures += above_limit > 0;
  }
  g_test_message("Slowdown %g, noise %g: %d of %d fail", slowdown, noise, failures, TRIALS);
  return failures;
}

static void
test_error_rates(void)
{
  g_autoptr(GByteArray) bytes = one_run(SECOND, SECOND);
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  g_assert_cmpint(count_failures(trace, 0, 0.02), <=, TRIALS / 100);
  g_assert_cmpint(count_failures(trace, 0, 0.1), <=, TRIALS / 100);
  g_assert_cmpint(count_failures(trace, 0.1, 0.02), >=, TRIALS * 95 / 100);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/runs/command", test_command);
  g_test_add_func("/runs/cut-off-run", test_cut_off_run);
  g_test_add_func("/runs/process", test_process);
  g_test_add_func("/runs/with-and-without-command-line", test_with_and_without_command_line);
  g_test_add_func("/runs/new-process", test_new_process);
  g_test_add_func("/runs/misuse", test_misuse);
  g_test_add_func("/runs/chance", test_chance);
  g_test_add_func("/runs/error-rates", test_error_rates);
  return g_test_run();
}
