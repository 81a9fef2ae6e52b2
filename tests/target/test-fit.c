/* What a setup comes to on a target. */
#include "setup/choices.h"
#include "setup/config.h"
#include "setup/event-choices.h"
#include "setup/preset.h"
#include "setup/typed-numbers.h"
#include "support/trace-writer.h"
#include "target/fit/fit.h"
#include "target/reports.h"

#define PERF "linux.perf  perf\n"
#define BOARD FACTS("0") TWO_CLUSTERS
#define PC FACTS("1000") X86_WITHOUT_PMU

static const TachoFit *
fit_with(const TachoSetup *setup, const TachoTargetInfo *info, bool has_command, int64_t duration_ns)
{
  TachoFit *fit = tacho_fit_new(setup, info, has_command, duration_ns);
  g_test_queue_destroy((GDestroyNotify)tacho_fit_free, fit);
  return fit;
}

#define fit_to(setup, info) fit_with(setup, info, false, 0)

static const char *
findings_of(const TachoFit *fit, TachoSeverity severity)
{
  GString *lines = g_string_new(NULL);
  for (guint i = 0; i < fit->findings->len; i++)
    if (g_array_index(fit->findings, TachoFinding, i).severity == severity)
      g_string_append_printf(lines, "%s\n", g_array_index(fit->findings, TachoFinding, i).message);
  return keep(g_string_free(lines, FALSE));
}

#define warnings_of(fit) findings_of(fit, TACHO_FINDING_WARNING)

static void
assert_blocked(const TachoFit *fit, const char *reason)
{
  assert_contains(findings_of(fit, TACHO_FINDING_BLOCKS), reason);
  g_assert_cmpuint(fit->configs->len, ==, 0);
}

static void
free_config(gpointer config)
{
  pftrace__trace_config__free_unpacked(config, NULL);
}

static const Pftrace__TraceConfig *
config_of(const TachoFit *fit, guint pass)
{
  g_assert_cmpuint(pass, <, fit->configs->len);
  GBytes *bytes = g_ptr_array_index(fit->configs, pass);
  Pftrace__TraceConfig *config =
      pftrace__trace_config__unpack(NULL, g_bytes_get_size(bytes), g_bytes_get_data(bytes, NULL));
  g_test_queue_destroy(free_config, config);
  return config;
}

/* Of the first pass; NULL without counters. */
static const Pftrace__PerfEventConfig *
counters_of(const TachoFit *fit)
{
  const Pftrace__TraceConfig *config = config_of(fit, 0);
  for (size_t i = 0; i < config->n_data_sources; i++)
    if (config->data_sources[i]->config->perf_event_config != NULL)
      return config->data_sources[i]->config->perf_event_config;
  return NULL;
}

static TachoSetup *
setup_with_tab(TachoSpec *spec, const char *events, const char *cpus, const char *type)
{
  TachoSetup *setup = new_setup();
  TachoCounterTab *tab = add_tab(setup, spec, events);
  tacho_set_text(&tab->target_cpus, cpus);
  tacho_set_text(&tab->perf_type, type);
  return setup;
}

static const TachoSetup *
setup_with_text(const char *text)
{
  TachoSetup *setup = new_setup();
  g_assert_true(tacho_setup_use_text_config(setup, "own", text, NULL));
  return setup;
}

static void
test_this_machine(void)
{
  TachoSetup *setup = new_setup();
  const TachoFit *fit = fit_to(setup, this_machine_with(PC));
  g_assert_true(fit->uses_recorder);
  g_assert_cmpuint(config_of(fit, 0)->duration_ms, ==, 10000);
  g_assert_cmpstr(warnings_of(fit), ==, "");
  assert_contains(findings_of(fit, TACHO_FINDING_NOTE), "no CPU frequency driver");

  tacho_preset_apply(TACHO_PRESET_ANDROID_BENCHMARK, setup);
  fit = fit_with(setup, this_machine_with(PC), false, 1500 * US);
  g_assert_cmpuint(config_of(fit, 0)->duration_ms, ==, 2);
  g_assert_cmpstr(warnings_of(fit), ==,
                  "Not recorded: Power, Frames, atrace (needs Android)\n"
                  "Not recorded: Track events (needs Perfetto on the target)\n");
  g_assert_true(setup->probes[TACHO_PROBE_POWER]);

  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    setup->probes[probe] = probe == TACHO_PROBE_POWER;
  assert_blocked(fit_to(setup, this_machine_with(PC)), "can record none of this");
}

static void
test_who_records(void)
{
  static const struct {
    const char *report;
    bool uses_recorder, has_counters;
  } cases[] = {
    { BOARD WITH_RECORDER, true, true },
    { BOARD WITH_RECORDER WITH_PERFETTO(56, ""), true, true },
    { BOARD WITH_RECORDER WITH_PERFETTO(49, PERF), true, true },
    { BOARD WITH_RECORDER WITH_PERFETTO(50, PERF), false, true },
    { BOARD WITH_PERFETTO(56, ""), false, false },
    { FACTS("2000") TWO_CLUSTERS WITH_RECORDER WITH_PERFETTO(56, ""), false, false },
  };
  const TachoSetup *setup = setup_with_tab(sample_spec(SAMPLE_PART, 0), "A B", "", "");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const TachoFit *fit = fit_to(setup, device_with(cases[i].report));
    g_assert_cmpint(fit->uses_recorder, ==, cases[i].uses_recorder);
    g_assert_cmpint(counters_of(fit) != NULL, ==, cases[i].has_counters);
    g_assert_cmpint(*warnings_of(fit) == '\0', ==, cases[i].has_counters);
  }
  g_assert_false(fit_to(new_setup(), device_with(BOARD WITH_RECORDER WITH_PERFETTO(56, "")))->uses_recorder);
  assert_blocked(fit_to(setup, device_with(BOARD)), "has no Perfetto");
}

static void
test_tab_is_filled_in(void)
{
  const TachoSetup *setup = setup_with_tab(sample_spec(SAMPLE_PART, 0), "A B", "", "");
  const Pftrace__PerfEventConfig *perf = counters_of(fit_to(setup, this_machine_with(BOARD)));
  const uint32_t cpus[] = { 2, 3 };
  g_assert_cmpmem(perf->target_cpu, perf->n_target_cpu * sizeof *cpus, cpus, sizeof cpus);
  g_assert_cmpuint(perf->timebase->raw_event->type, ==, 9);
  g_assert_cmpstr(tacho_setup_tab(setup, 0)->perf_type, ==, "");

  setup = setup_with_tab(built_in(TACHO_SPEC_GENERIC), "PAGE_FAULTS", "", "");
  g_assert_nonnull(counters_of(fit_to(setup, this_machine_with(PC))));
}

static void
test_software_events_outlive_a_missing_pmu(void)
{
  const TachoSetup *setup = setup_with_tab(built_in(TACHO_SPEC_GENERIC), "CPU_CYCLES PAGE_FAULTS", "", "");
  const TachoFit *fit = fit_to(setup, this_machine_with(PC));
  assert_contains(warnings_of(fit), "Only the software events");
  g_assert_cmpstr(counters_of(fit)->timebase->name, ==, "PAGE_FAULTS");
  g_assert_cmpuint(counters_of(fit)->n_followers, ==, 0);
}

static void
test_tabs_share_a_line(void)
{
  TachoSpec *spec = sample_spec(SAMPLE_PART, 0);
  TachoSetup *setup = setup_with_tab(spec, "A", "0", "");
  add_tab(setup, spec, "A");
  const GArray *findings = fit_to(setup, this_machine_with(PC))->findings;
  assert_contains(keep(tacho_findings_dup_line(findings, 0)), "2 tabs: These counters will not be recorded");
  g_assert_null(tacho_findings_dup_line(findings, 1));
}

static void
test_tab_does_not_suit(void)
{
  const TachoTargetInfo *board = this_machine_with(BOARD);
  TachoSpec *spec = sample_spec(SAMPLE_PART, 0);
  assert_blocked(fit_to(setup_with_tab(spec, "A", "3-5", ""), board), "Not online on the target: CPUs 4–5");
  assert_blocked(fit_to(setup_with_tab(spec, "A", "2-3", "8"), board), "the target needs 9");
  assert_contains(warnings_of(fit_to(setup_with_tab(spec, "A", "1-2", ""), board)),
                  "something else on CPU 1");
  assert_contains(warnings_of(fit_to(setup_with_tab(sample_spec(0xd44, 0), "A", "", ""), board)),
                  "The target has no ");
  assert_contains(warnings_of(fit_to(setup_with_tab(spec, "A", "", ""), this_machine_with(PC))), "no PMU");
  assert_contains(warnings_of(fit_to(setup_with_tab(spec, "A", "", ""), this_machine_with(PC "cpu 4 \n"))),
                  "no Arm CPUs");

  const TachoSetup *setup = setup_with_tab(spec, "A", "x", "9");
  const TachoFit *fit = fit_to(setup, board);
  assert_blocked(fit, "“x”");
  g_assert_true(tacho_findings_worst(fit->findings, TACHO_FINDING_BLOCKS)->tab == tacho_setup_tab(setup, 0));
}

/* The tab allows for six counters, and the little cluster has four. */
static void
test_passes(void)
{
  const TachoTargetInfo *board = this_machine_with(BOARD);
  TachoSetup *setup = setup_with_tab(sample_spec(0xd05, 0), "A B C D E", "", "");
  g_assert_cmpuint(fit_to(setup, board)->configs->len, ==, 2);
  setup->numbers[TACHO_NUMBER_DURATION_MS] = 0;
  assert_blocked(fit_to(setup, board), "2 passes, so the recording needs a duration or a command");
  g_assert_cmpuint(fit_with(setup, board, true, 0)->configs->len, ==, 2);
}

/* Six is an assumption, and any other number a limit. */
static void
test_real_number_of_counters(void)
{
  TachoSetup *setup = setup_with_tab(built_in(TACHO_SPEC_ARMV8),
                                     "INST_RETIRED L1D_CACHE L1D_CACHE_REFILL L1I_CACHE L1I_CACHE_REFILL "
                                     "BR_PRED BR_MIS_PRED",
                                     "2-3", "");
  const TachoTargetInfo *large = this_machine_with(BOARD "big 20\n");
  g_assert_cmpuint(fit_to(setup, large)->configs->len, ==, 1);
  g_assert_false(fit_to(setup, large)->assumes_counters);
  tacho_setup_tab(setup, 0)->counters = 3;
  g_assert_cmpuint(fit_to(setup, large)->configs->len, ==, 3);
}

static void
test_namesakes_need_target_cpus(void)
{
  g_autoptr(GString) text = g_string_new(sample_json("Little", 0xd05, 0));
  g_assert_cmpuint(g_string_replace(text, "4005", "4006", 0), ==, 1);
  TachoSetup *setup = setup_with_tab(sample_spec(SAMPLE_PART, 0), "E", "", "");
  add_tab(setup, parse_spec(text->str), "A");
  assert_blocked(fit_to(setup, device_with(BOARD WITH_PERFETTO(49, PERF))), "E is another event on Little");
  g_assert_cmpuint(fit_to(setup, device_with(BOARD WITH_PERFETTO(50, PERF)))->configs->len, ==, 1);
}

static void
test_android(void)
{
  const TachoTargetInfo *info =
      device_with("@facts\nid=uid=2000\nfolder=/tmp\nparanoid=3\nro.build.version.sdk=36\natrace=atrace\n"
                  "@categories\n         gfx - Graphics\n         gfx - Graphics (HAL)\n         ion - ION "
                  "allocation (HAL)\r\n"
                  "@packages\npackage:one\n" TWO_CLUSTERS WITH_PERFETTO(50, PERF));
  TachoSetup *setup = setup_with_tab(sample_spec(SAMPLE_PART, 0), "A", "", "");
  tacho_setup_tab(setup, 0)->call_stacks = true;
  tacho_setup_set_app(setup, "two");
  set_words(&setup->atrace_categories, "gfx ion view");
  g_assert_cmpstr(g_hash_table_lookup(info->category_descriptions, "gfx"), ==, "Graphics");
  g_assert_cmpstr(g_hash_table_lookup(info->category_descriptions, "ion"), ==, "ION allocation (HAL)");
  const TachoFit *fit = fit_to(setup, info);
  for (guint i = 0; i < fit->findings->len; i++)
    g_assert_null(strstr(g_array_index(fit->findings, TachoFinding, i).message, "not a usual"));
  assert_contains(warnings_of(fit), "perf_event_paranoid is 3");
  assert_contains(warnings_of(fit), "only of profileable and debuggable apps");
  assert_contains(warnings_of(fit), "lacks the atrace category view\n");
  assert_contains(warnings_of(fit), "“two” is not installed");
  g_assert_false(counters_of(fit)->callstack_sampling->kernel_frames);

  setup->cold_start = true;
  assert_blocked(fit_to(setup, info), "“two” cannot be started");
  fit = fit_to(setup, this_machine_with(BOARD));
  assert_contains(warnings_of(fit), "“two” will not be started");
  g_assert_null(tacho_setup_app_to_launch(fit->setup));
  g_assert_true(counters_of(fit)->callstack_sampling->kernel_frames);
}

static void
test_text_duration(void)
{
  const TachoSetup *setup = setup_with_text("duration_ms: 2000 data_sources { config { name: 'linux.ftrace' "
                                            "ftrace_config { ftrace_events: 'sched/sched_switch' } } }");
  const TachoTargetInfo *device = device_with(BOARD WITH_PERFETTO(56, ""));
  g_assert_cmpint(fit_to(setup, device)->duration_ns, ==, 2 * SECOND);
  const TachoFit *fit = fit_with(setup, device, false, 5 * SECOND);
  g_assert_cmpint(fit->duration_ns, ==, 2 * SECOND);
  assert_contains(warnings_of(fit), "The config ends the recording after 2");
  g_assert_cmpuint(config_of(fit_with(setup, this_machine_with(PC), false, 5 * SECOND), 0)->duration_ms, ==,
                   5000);
}

static void
test_text_for_perfetto(void)
{
  const char *const cases[][2] = {
    { "# It's [plain],\nbuffers:{size_kb:4;} unique_session_name: \"\\101\\n\"", NULL },
    { "# Gone\nnovel: [2,\n3] other: []", "\nnovel: 2 \nnovel: 3 " },
    { "buffers: [{}, {}]", "buffers { } buffers { } " },
    { "buffers < size_kb: 4 >", "buffers { size_kb: 4 } " },
    { "buffers { fill_policy: NOVEL }, novel: -2.5", "buffers { fill_policy: NOVEL } novel: -2.5 " },
    { "duration_ms: 0x10 novel: 0xff", "duration_ms: 16 novel: 255 " },
    { "buffers { fill_policy: 2 }", "buffers { fill_policy: DISCARD } " },
    { "write_into_file: True", "write_into_file: true " },
    { "novel: '\"'", "novel: \"\\\"\" " },
    { "novel: \"a\" \"b\"", "novel: \"ab\" " },
    { "novel: \"\\x00\\xff\"", "novel: \"\\000\\377\" " },
  };
  static const char source[] = "data_sources { config { name: \"linux.ftrace\" } } ";
  const TachoTargetInfo *device = device_with(BOARD WITH_PERFETTO(56, ""));
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const TachoFit *fit = fit_to(setup_with_text(keep(g_strconcat(source, cases[i][0], NULL))), device);
    g_assert_cmpstr(fit->verbatim, ==, keep(g_strconcat(source, cases[i][cases[i][1] != NULL], NULL)));
  }
}

static const TachoFit *
fit_shared(const char *name)
{
  return fit_to(setup_with_text(read_text(keep(g_build_filename(shared_path("configs"), name, NULL)))),
                this_machine_with(PC));
}

static void
test_real_configs(void)
{
  if (shared_path("configs") == NULL)
    return;
  const TachoFit *fit = fit_shared("gracker-jank.pbtx");
  g_assert_cmpuint(config_of(fit, 0)->duration_ms, ==, 10000);
  assert_contains(warnings_of(fit), "atrace_categories");
  assert_contains(warnings_of(fit), "atrace_apps");
  assert_contains(warnings_of(fit), "frametimeline");
  assert_contains(warnings_of(fit), "android.input.inputevent");

  fit = fit_shared("multivm-linux-guest.pbtxt");
  g_assert_cmpuint(config_of(fit, 0)->duration_ms, ==, 10000);
  g_assert_cmpstr(warnings_of(fit), ==, "");

  fit = fit_shared("perfetto-traced-perf.cfg");
  g_assert_nonnull(counters_of(fit));
  g_assert_cmpstr(
      warnings_of(fit), ==,
      "The target will ignore: perf_event_config.all_cpus, perf_event_config.sampling_frequency\n");

  fit = fit_shared("ucsd-power-rails.pbtx");
  assert_contains(warnings_of(fit), "android.power");
  assert_blocked(fit, "can record none of this");
}

static const char *
join_events(char *const *events, size_t count)
{
  GString *text = g_string_new(" ");
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "%s ", events[i]);
  return keep(g_string_free(text, FALSE));
}

static void
test_kernel_events(void)
{
  g_autoptr(TachoSetup) setup = tacho_setup_new();
  tacho_preset_apply(TACHO_PRESET_SCHEDULER, setup);
  const char *const typed[] = { " sched:sched_stat_* ", "kmem/", "/sys/kernel/tracing/events/kmem/", "timer",
                                "no/such_*" };
  for (size_t i = 0; i < G_N_ELEMENTS(typed); i++)
    g_assert_true(tacho_setup_add_event(setup, typed[i], NULL));
  g_assert_false(tacho_setup_add_event(setup, "../irq", NULL));
  g_assert_cmpint(tacho_preset_of(setup), ==, TACHO_PRESET_SCHEDULER);

  const Pftrace__FtraceConfig *ftrace =
      config_of(fit_to(setup, this_machine_with(PC)), 0)->data_sources[0]->config->ftrace_config;
  assert_contains(join_events(ftrace->ftrace_events, ftrace->n_ftrace_events),
                  " sched/sched_process_free sched/sched_stat_* kmem/* timer no/such_* ");
  assert_contains(join_events(ftrace->tacho_optional_events, ftrace->n_tacho_optional_events),
                  " thermal/cdev_update cpuhp/cpuhp_enter ftrace/print ");

  const TachoFit *fit =
      fit_to(setup, device_with(BOARD WITH_PERFETTO(
                        50, "") "@events\nirq/softirq_entry/\nsched:sched_stat_wait\ntimer:timer_init\n"));
  ftrace = config_of(fit, 0)->data_sources[0]->config->ftrace_config;
  assert_contains(
      join_events(ftrace->ftrace_events, ftrace->n_ftrace_events),
      " sched/sched_process_free irq/softirq_entry sched/sched_stat_wait kmem/* timer/timer_init ");
  g_assert_true(ftrace->symbolize_ksyms);
  g_assert_cmpstr(warnings_of(fit), ==, "The target shows no kernel event that matches no/such_*\n");
}

static void
test_flight(void)
{
  g_autoptr(TachoSetup) setup = tacho_setup_new();
  setup->discard_when_full = setup->write_while_recording = true;
  tacho_setup_type_number(setup, TACHO_NUMBER_LAST_MS, "30");
  g_assert_cmpuint(config_of(fit_to(setup, this_machine_with(PC)), 0)->tacho_last_ms, ==, 30000);

  const Pftrace__TraceConfig *config = config_of(fit_to(setup, device_with(BOARD WITH_PERFETTO(50, ""))), 0);
  g_assert_cmpuint(config->tacho_cut_to_last_ms, ==, 30000);
  g_assert_false(config->has_duration_ms || config->write_into_file);
  g_assert_nonnull(config->incremental_state_config);
  g_assert_cmpuint(config->n_buffers, ==, 2);
  g_assert_cmpuint(config->buffers[0]->size_kb, ==, 120000);
  g_assert_cmpint(config->buffers[0]->fill_policy, ==,
                  PFTRACE__TRACE_CONFIG__BUFFER_CONFIG__FILL_POLICY__RING_BUFFER);

  g_assert_true(tacho_setup_use_text_config(setup, "own",
                                            "duration_ms: 5000 data_sources { config { name: 'linux.ftrace' "
                                            "ftrace_config { ftrace_events: 'irq/*' } } }",
                                            NULL));
  g_assert_false(config_of(fit_to(setup, this_machine_with(PC)), 0)->has_duration_ms);
  g_assert_cmpstr(warnings_of(fit_to(setup, device_with(BOARD WITH_PERFETTO(50, "")))), ==,
                  "The config ends the recording after 5 s\n");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/fit/this-machine", test_this_machine);
  g_test_add_func("/fit/who-records", test_who_records);
  g_test_add_func("/fit/tab-is-filled-in", test_tab_is_filled_in);
  g_test_add_func("/fit/tab-does-not-suit", test_tab_does_not_suit);
  g_test_add_func("/fit/software-events-outlive-a-missing-pmu", test_software_events_outlive_a_missing_pmu);
  g_test_add_func("/fit/tabs-share-a-line", test_tabs_share_a_line);
  g_test_add_func("/fit/passes", test_passes);
  g_test_add_func("/fit/real-number-of-counters", test_real_number_of_counters);
  g_test_add_func("/fit/namesakes-need-target-cpus", test_namesakes_need_target_cpus);
  g_test_add_func("/fit/kernel-events", test_kernel_events);
  g_test_add_func("/fit/flight", test_flight);
  g_test_add_func("/fit/android", test_android);
  g_test_add_func("/fit/text-duration", test_text_duration);
  g_test_add_func("/fit/text-for-perfetto", test_text_for_perfetto);
  g_test_add_func("/fit/real-configs", test_real_configs);
  return g_test_run();
}
