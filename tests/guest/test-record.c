/* tacho-cli with the guest's real adbd and Perfetto. */
#include "guest/target.h"
#include "rig.h"

#include <signal.h>

#define OUTPUT scratch_path("trace")
#define RECORD(...) "record", "--device", guest_serial(), "-o", OUTPUT, __VA_ARGS__
#define AWAY "The device is away"
/* It goes on, and prints, only once the cable has been pulled. */
static const char gated_loop[] =
    "echo begun; while netstat -tn | grep -q ':5555 .*ESTABLISHED'; do sleep 0.1; done; "
    "echo unheard; known-loop 5000000";

static TachoTrace *
import_result_with(int status, CliRun run)
{
  if (run.status != status)
    g_error("tacho-cli gave status %d:\n%s", run.status, run.err);
  assert_guest_is_clean();
  TachoTrace *trace = rig_import(OUTPUT);
  g_test_queue_destroy((GDestroyNotify)tacho_trace_unref, trace);
  g_assert_true(trace->has_sched);
  g_assert_null(strstr(list_folder(g_get_user_cache_dir()), ".part"));
  return trace;
}

#define import_result(run) import_result_with(0, run)

static void
test_targets(void)
{
  static const char *const rows[] = {
    ",state,ready",
    ",architecture,aarch64",
    ",root,yes",
    " linux.ftrace ",
    ",recorder,pushed",
    ",cluster_0,cpus=0-1 id=0x41d0b revision=r4p1 pmu=armv8_cortex_a55 type=",
    ",cluster_1,cpus=2-3 id=0x41d0b revision=r4p1 pmu=armv8_cortex_a76 type=",
    " counters=6",
    (",can_record,scheduling frequency threadNames processStats memory interrupts waitCauses temperatures "
     "gpuFrequency trackEvents callStacks counters"),
    ",cannot_atrace,atrace: needs Android",
  };
  g_assert_cmpint(guest_adb("disconnect", guest_serial()).status, ==, 0);
  g_assert_null(strstr(run_cli("targets").out, guest_serial()));
  assert_cli_refuses(run_cli(RECORD(NULL)), 1, "is not connected");

  const CliRun run = run_cli("targets", "--connect", guest_serial(), "--format", "csv");
  g_assert_cmpstr(run.err, ==, "");
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    assert_contains(strstr(run.out, guest_serial()), rows[i]);
  g_autofree char *version = g_strdup_printf(
      ",perfetto,%s\r", guest_shell("perfetto --version | sed 's/^Perfetto v//; s/[.].*//' | tr -d '\\n'"));
  assert_contains(run.out, version);
  assert_guest_is_clean();
}

static void
test_duration(void)
{
  const CliRun run = run_cli("record", "--device", "any", "-o", OUTPUT, "--duration", "500ms");
  const TachoTrace *trace = import_result(run);
  g_assert_cmpstr(run.err, ==, "");
  g_assert_true(trace->has_wakeups);
  g_assert_cmpuint(trace->highest_khz, >=, 500000);
  assert_contains(tacho_trace_string(trace, trace->system.recorder), "Perfetto");
  rig_assert_perfetto_accepts(OUTPUT);
}

/* Without an option Perfetto records, and with stacks tacho-recorder does. */
static void
test_flight(gconstpointer option_or_null)
{
  const TachoTrace *trace =
      import_result(option_or_null != NULL
                        ? run_cli(RECORD("--last", "1s", option_or_null, "--", "sh", "-c", "sleep 2.5; :"))
                        : run_cli(RECORD("--last", "1s", "--", "sh", "-c", "sleep 2.5; :")));
  g_assert_cmpint(trace->end - trace->start, >=, 1000000000);
  g_assert_cmpint(trace->end - trace->start, <, 2000000000);
  for (uint32_t number = 0; number < trace->cpus->len; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    g_assert_cmpint(cpu->sched.switches.rows.ts[0], <=, trace->start);
    g_assert_cmpint(cpu->frequency.rows.ts[0], <=, trace->start);
    g_assert_cmpint(cpu->idle.rows.ts[0], <=, trace->start);
  }
  g_assert_nonnull(tacho_trace_process_of(trace, rig_find_thread(trace, "sleep")));
  rig_assert_perfetto_accepts(OUTPUT);
}

static void
test_command(void)
{
  const CliRun run =
      run_cli(RECORD("--", "sh", "-c", "known-loop 5000000; printf '[%s]' \"$@\"; echo oh >&2; exit 7", "sh",
                     "it's", "\"$HOME\" `id`", "", "a  b\n*", "\\", "é;"));
  g_assert_cmpint(time_of(import_result_with(3, run), "known-loop"), >, 0);
  g_assert_cmpstr(run.out, ==, "[it's][\"$HOME\" `id`][][a  b\n*][\\][é;]");
  g_assert_cmpstr(run.err, ==, "oh\ntacho-cli: warning: “sh” failed with exit status 7.\n");

  assert_cli_refuses(run_cli(RECORD("--", "no such")), 1, "has no program “no such”");
  assert_guest_is_clean();
}

static void
test_command_outlasts_duration(void)
{
  const CliRun run = run_cli(RECORD("--duration", "2s", "--", "sh", "-c", "sleep 7777; :"));
  import_result(run);
  assert_contains(run.err, "“sh” was still running at the end of the duration");
  poll_until(strstr(guest_shell("ps"), "sleep 7777") == NULL);
}

static void
test_stop_early(void)
{
  GSubprocess *cli = start_cli(RECORD("--duration", "1000s"));
  poll_until(guest_is_recording());
  guest_shell("known-loop 5000000");
  g_subprocess_send_signal(cli, SIGINT);
  const CliRun run = finish_cli(cli);
  g_assert_cmpint(time_of(import_result(run), "known-loop"), >, 0);
  g_assert_cmpstr(run.err, ==, "");
}

static void
test_cable_pulled(void)
{
  GSubprocess *cli = start_cli(RECORD("--", "sh", "-c", gated_loop));
  poll_until(cli_has_said("begun"));
  guest_pull_cable();
  poll_until(cli_has_said(AWAY));
  guest_plug_cable();
  const CliRun run = finish_cli(cli);
  g_assert_cmpint(time_of(import_result(run), "known-loop"), >, 0);
  g_assert_cmpstr(run.out, ==, "begun\n");
  g_assert_null(strstr(run.err, "“sh”"));
}

static void
test_killed_and_fetched(void)
{
  GSubprocess *cli = start_cli(RECORD(NULL));
  poll_until(guest_is_recording());
  guest_shell("known-loop 5000000");
  guest_pull_cable();
  poll_until(cli_has_said(AWAY));
  g_subprocess_force_exit(cli);
  g_assert_cmpint(finish_cli(cli).status, ==, -1);
  assert_cli_refuses(run_cli("fetch"), 1, "The recording is safe on the device");

  guest_plug_cable();
  const CliRun run = run_cli("fetch");
  g_assert_cmpint(time_of(import_result(run), "known-loop"), >, 0);
  assert_contains(run.out, OUTPUT);
}

#define PERF_TEXT                                                                                            \
  "buffers { size_kb: 4096 } data_sources { config { name: \"linux.perf\" perf_event_config { target_cpu: "  \
  "2 target_cpu: 3 "                                                                                         \
  "timebase { counter: HW_CPU_CYCLES frequency: 100 } followers { counter: HW_INSTRUCTIONS } } } } "

/* The recorder lacks the field in the second, so Perfetto gets it. */
static void
test_ignored_counters(void)
{
  static const char alone[] = PERF_TEXT;
  static const char with_scheduling[] =
      PERF_TEXT "data_sources { config { name: \"linux.ftrace\" ftrace_config { "
                "ftrace_events: \"sched/sched_switch\" disable_generic_events: true } } }";
  const CliRun run = run_cli(RECORD("--duration", "300ms", "--config",
                                    scratch_write("config", with_scheduling, strlen(with_scheduling))));
  import_result(run);
  assert_contains(run.err, "has no data source linux.perf, and will ignore it");
  assert_contains(run.err, "if the config did without: ftrace_config.disable_generic_events");
  assert_contains(run.err, "Asked for 2 counters on CPUs 2–3, got none.");

  g_autoptr(GBytes) before = read_file(OUTPUT);
  const CliRun refusal = run_cli_with(
      "TACHO_RECORDER=/nonexistent",
      (const char *[]){ RECORD("--config", scratch_write("config", alone, strlen(alone))), NULL });
  g_assert_cmpint(refusal.status, ==, 1);
  assert_contains(refusal.err, "The target can record none of this");
  g_autoptr(GBytes) after = read_file(OUTPUT);
  g_assert_true(g_bytes_equal(before, after));
}

/* Perfetto would refuse each line as it stands. */
static void
test_whole_text_format(void)
{
  static const char text[] = "buffers: [< size_kb: 0x1000, fill_policy: 2 >]\n"
                             "data_sources { config { name: 'linux.' \"ftrac\\x65\" ftrace_config {\n"
                             "  ftrace_events: [\"sched/sched_switch\", \"sched/sched_waking\"]\n"
                             "  compact_sched { enabled: True } } } }\n";
  const CliRun run =
      run_cli(RECORD("--duration", "300ms", "--config", scratch_write("config", text, strlen(text))));
  g_assert_true(import_result(run)->has_wakeups);

  g_autofree char *wrong = g_strconcat(text, "# Five\nnovel: [1]\n", NULL);
  assert_cli_refuses(run_cli(RECORD("--config", scratch_write("config", wrong, strlen(wrong)))), 1,
                     "refuses line 6 of the config: No field named \"novel\"");
}

static void
test_arguments(gconstpointer json)
{
  const char *setup = scratch_write("setup.json", json, strlen(json));
  const char *bystander =
      guest_shell("setsid sh -c 'sleep 600; :' --password=hunter2 </dev/null >/dev/null 2>&1 & echo $!");
  /* The word is put together so that only the child has it. */
  g_assert_cmpint(
      run_cli(RECORD("--setup", setup, "--", "sh", "-c", "sh -c 'sleep 3; :' child-$0; :", "word")).status,
      ==, 0);
  g_assert_true(file_has(OUTPUT, "child-word"));
  g_assert_false(file_has(OUTPUT, "hunter2"));

  g_assert_cmpint(run_cli(RECORD("--setup", setup, "--duration", "1s", "--all-arguments")).status, ==, 0);
  g_assert_true(file_has(OUTPUT, "hunter2"));
  guest_shell("kill -TERM -%s", bystander);
  assert_guest_is_clean();
}

int
main(int argc, char **argv)
{
  guest_test_init(&argc, &argv);
  guest_allow_adb();
  g_test_add_func("/guest-record/targets", test_targets);
  g_test_add_func("/guest-record/duration", test_duration);
  g_test_add_data_func("/guest-record/flight/perfetto", NULL, test_flight);
  g_test_add_data_func("/guest-record/flight/recorder", "--stacks", test_flight);
  g_test_add_func("/guest-record/command", test_command);
  g_test_add_func("/guest-record/command-outlasts-duration", test_command_outlasts_duration);
  g_test_add_data_func("/guest-record/arguments/perfetto", "{\"version\": 1, \"durationMs\": 0}",
                       test_arguments);
  g_test_add_data_func("/guest-record/arguments/recorder",
                       "{\"version\": 1, \"durationMs\": 0, \"pmu\": {\"tabs\": [{\"configuration\": "
                       "{\"cpuSelected\": \"generic\", \"pmusSelected\": [\"INSTRUCTIONS\"]}}]}}",
                       test_arguments);
  g_test_add_func("/guest-record/stop-early", test_stop_early);
  g_test_add_func("/guest-record/cable-pulled", test_cable_pulled);
  g_test_add_func("/guest-record/killed-and-fetched", test_killed_and_fetched);
  g_test_add_func("/guest-record/ignored-counters", test_ignored_counters);
  g_test_add_func("/guest-record/whole-text-format", test_whole_text_format);
  return rig_test_run();
}
