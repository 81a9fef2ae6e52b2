/* Delays that were planted, as tacho-cli records and explains them. This runs in the x86-64 guest, whose one
 * CPU has nothing else to do. */
#include "profile/folded.h"
#include "rig.h"
#include "support/run-cli.h"
#include "support/scratch.h"

#define OUTPUT scratch_path("trace")
#define RECORD(...) cli_succeed(run_cli("record", "-o", OUTPUT, __VA_ARGS__))
#define FINDINGS_HEADER "kind,ts,dur,tid,summary,evidence\r\n"

typedef struct {
  const char *mode;
  /* Regular expressions for the first rows. */
  const char *finding;
  const char *cause;
} Delay;

static const Delay delays[] = {
  { "lock", "^command,.* in which holder \\[\\d+\\] slept ", ",holder,sleep,wakeup," },
  { "pipes", "^command,.* in which last \\[\\d+\\] ran ", ",last,running,wakeup," },
  { "hog", "^command,.* waited .* for a CPU .*behind hog \\[", ",planted-delay,cpu-wait,,hog," },
};

static const char *
list_findings(void)
{
  return cli_succeed(run_cli("findings", OUTPUT, "--format", "csv")).out;
}

static void
assert_first_row(const char *table, const char *pattern)
{
  g_auto(GStrv) lines = g_strsplit(table, "\r\n", 3);
  if (g_strv_length(lines) < 2 || !g_regex_match_simple(pattern, lines[1], 0, 0))
    g_error("The first row does not match “%s”:\n%s", pattern, table);
}

/* The guest reads its files from the host, and a busy host would add a delay of its own. */
static void
bring_into_cache(const char *program, const char *argument)
{
  g_autoptr(GError) error = NULL;
  g_spawn_sync(NULL, (char *[]){ (char *)program, (char *)argument, NULL }, NULL,
               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL, NULL, &error);
  g_assert_no_error(error);
}

static void
test_delay(gconstpointer data)
{
  const Delay *delay = data;
  if (rig_skip_without_system_rights())
    return;
  const char *program = rig_program("TACHO_PLANTED_DELAY");
  bring_into_cache(program, NULL);
  RECORD("--", program, delay->mode);
  assert_first_row(list_findings(), delay->finding);
  assert_first_row(
      cli_succeed(run_cli("why", OUTPUT, "--thread", "planted-delay", "--by", "cause", "--format", "csv"))
          .out,
      delay->cause);
}

/* It has no wakeups. */
static void
test_command_only(void)
{
  if (rig_skip_without_command_rights())
    return;
  RECORD("--command-only", "--", rig_program("TACHO_PLANTED_DELAY"), "pipes");
  assert_first_row(list_findings(), "^command,.* slept .*Meanwhile last \\[\\d+\\] ran ");
}

static void
test_quiet_command(void)
{
  if (rig_skip_without_system_rights())
    return;
  bring_into_cache("sleep", "0");
  RECORD("--", "sleep", "1");
  g_assert_cmpstr(list_findings(), ==, FINDINGS_HEADER);
}

static void
test_quiet_system(void)
{
  if (rig_skip_without_system_rights())
    return;
  RECORD("--duration", "300ms");
  g_assert_cmpstr(list_findings(), ==, FINDINGS_HEADER);
}

static void
test_profile(void)
{
  if (rig_skip_without_system_rights())
    return;
  /* An emulator has no time for more. */
  RECORD("--preset", "profile", "--rate", "200", "--", rig_program("TACHO_OPTIMIZED_CALLS"), "spin");
  folded_assert_chain(cli_succeed(run_cli("stacks", OUTPUT)).out,
                      ";_start;.*;main;outer_call;inner_call;hot_loop[; ]");
}

static void
test_off_cpu(void)
{
  if (rig_skip_without_system_rights())
    return;
  const char *program = rig_program("TACHO_OPTIMIZED_CALLS");
  bring_into_cache(program, NULL);
  const double waited = g_ascii_strtod(RECORD("--stacks", "--rate", "100", "--", program, "lock").out, NULL);
  const char *folded =
      cli_succeed(run_cli("stacks", OUTPUT, "--weight", "off-cpu", "--thread", "optimized-calls")).out;
  const int64_t in_lock = folded_weigh(folded, ";main;nap_and_lock;take_lock;.*futex");
  g_test_message("The wait of %.0f ns has the weight %" G_GINT64_FORMAT, waited, in_lock);
  g_assert_cmpfloat_with_epsilon((double)in_lock, waited, waited / 20);
  g_assert_cmpint(in_lock, >, folded_weigh(folded, "sleep"));
  g_assert_cmpint(
      folded_weigh(
          cli_succeed(run_cli("stacks", OUTPUT, "--weight", "wall", "--thread", "optimized-calls")).out,
          ";take_lock;"),
      >=, in_lock);
  assert_contains(cli_succeed(run_cli("why", OUTPUT, "--thread", "optimized-calls", "--format", "csv")).out,
                  ",hold");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(delays); i++) {
    g_autofree char *path = g_strconcat("/delays/", delays[i].mode, NULL);
    g_test_add_data_func(path, &delays[i], test_delay);
  }
  g_test_add_func("/delays/command-only", test_command_only);
  g_test_add_func("/delays/profile", test_profile);
  g_test_add_func("/delays/off-cpu", test_off_cpu);
  g_test_add_func("/delays/quiet/command", test_quiet_command);
  g_test_add_func("/delays/quiet/system", test_quiet_system);
  return g_test_run();
}
