/* The configs that follow from presets and tabs, as they are after packing and unpacking. */
#include "proto/config.pb-c.h"
#include "setup/choices.h"
#include "setup/config.h"
#include "setup/preset.h"

#define TASKS "task/task_newtask task/task_rename sched/sched_process_exit sched/sched_process_free"
#define CATEGORIES                                                                                           \
  "am audio binder_driver camera dalvik freq gfx hal idle input memreclaim res sched sync view wm"
#define WORDS(message, field) join((message)->field, (message)->n_##field)
#define ENUMS(message, field)                                                                                \
  name_enums(&(message)->base, #field, (const int *)(message)->field, (message)->n_##field)

static const Pftrace__TraceConfig *
config_of(const TachoSetup *setup, guint pass)
{
  g_autoptr(ProtobufCMessage) built = tacho_config_new(setup, pass);
  g_autoptr(GBytes) bytes = tacho_message_pack(built);
  Pftrace__TraceConfig *config =
      pftrace__trace_config__unpack(NULL, g_bytes_get_size(bytes), g_bytes_get_data(bytes, NULL));
  g_assert_nonnull(config);
  g_test_queue_destroy((GDestroyNotify)tacho_message_free, config);
  return config;
}

static const char *
finish(GString *text)
{
  return keep(g_strchomp(g_string_free(text, FALSE)));
}

static const char *
join(char *const *words, size_t count)
{
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "%s ", words[i]);
  return finish(text);
}

/* Without the first word of each name. */
static const char *
name_enums(const ProtobufCMessage *message, const char *field, const int *values, size_t count)
{
  const ProtobufCEnumDescriptor *type =
      protobuf_c_message_descriptor_get_field_by_name(message->descriptor, field)->descriptor;
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "%s ",
                           strchr(protobuf_c_enum_descriptor_get_value(type, values[i])->name, '_') + 1);
  return finish(text);
}

/* Each with its buffer. */
static const char *
sources_of(const Pftrace__TraceConfig *config)
{
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < config->n_data_sources; i++)
    g_string_append_printf(text, "%s:%u ", config->data_sources[i]->config->name,
                           config->data_sources[i]->config->target_buffer);
  return finish(text);
}

static const Pftrace__DataSourceConfig *
source(const Pftrace__TraceConfig *config, const char *name)
{
  for (size_t i = 0; i < config->n_data_sources; i++)
    if (strcmp(config->data_sources[i]->config->name, name) == 0)
      return config->data_sources[i]->config;
  g_error("There is no %s", name);
}

static void
test_cpu_preset(void)
{
  const TachoSetup *setup = new_setup();
  g_assert_cmpint(tacho_preset_of(setup), ==, TACHO_PRESET_CPU);
  const Pftrace__TraceConfig *config = config_of(setup, TACHO_ALL_EVENTS);
  g_assert_cmpstr(sources_of(config), ==,
                  "linux.ftrace:0 linux.process_stats:0 linux.sys_stats:0 linux.system_info:0");
  const Pftrace__FtraceConfig *ftrace = source(config, "linux.ftrace")->ftrace_config;
  g_assert_cmpstr(WORDS(ftrace, ftrace_events), ==,
                  "sched/sched_switch sched/sched_waking power/cpu_frequency "
                  "power/cpu_frequency_limits power/cpu_idle power/suspend_resume " TASKS);
  g_assert_true(ftrace->compact_sched->enabled);
  g_assert_cmpuint(ftrace->n_atrace_categories, ==, 0);
  const Pftrace__ProcessStatsConfig *processes = source(config, "linux.process_stats")->process_stats_config;
  g_assert_true(processes->scan_all_processes_on_start);
  g_assert_true(processes->record_thread_names);
  g_assert_cmpuint(source(config, "linux.sys_stats")->sys_stats_config->cpufreq_period_ms, >, 0);
}

static void
test_android_preset(void)
{
  TachoSetup *setup = new_setup();
  set_words(&setup->atrace_apps, "org.one, org.two");
  tacho_preset_apply(TACHO_PRESET_ANDROID_BENCHMARK, setup);
  const Pftrace__TraceConfig *config = config_of(setup, TACHO_ALL_EVENTS);
  g_assert_cmpuint(config->n_buffers, ==, 2);
  for (size_t i = 0; i < 2; i++) {
    g_assert_cmpuint(config->buffers[i]->size_kb, ==, i == 0 ? 32768 : 4096);
    g_assert_cmpint(config->buffers[i]->fill_policy, ==,
                    PFTRACE__TRACE_CONFIG__BUFFER_CONFIG__FILL_POLICY__RING_BUFFER);
  }
  g_assert_cmpstr(sources_of(config), ==,
                  "linux.ftrace:0 linux.process_stats:1 linux.sys_stats:1 android.power:0 "
                  "android.surfaceflinger.frametimeline:0 track_event:0");

  const Pftrace__FtraceConfig *ftrace = source(config, "linux.ftrace")->ftrace_config;
  g_assert_cmpstr(WORDS(ftrace, ftrace_events), ==,
                  TASKS
                  " mm_event/mm_event_record kmem/rss_stat kmem/ion_heap_shrink "
                  "kmem/ion_heap_grow ion/ion_stat oom/oom_score_adj_update lowmemorykiller/lowmemory_kill");
  g_assert_true(ftrace->compact_sched->enabled);
  g_assert_cmpstr(WORDS(ftrace, atrace_categories), ==, CATEGORIES);
  g_assert_cmpstr(WORDS(ftrace, atrace_apps), ==, "org.one org.two");

  const Pftrace__ProcessStatsConfig *processes = source(config, "linux.process_stats")->process_stats_config;
  g_assert_cmpuint(processes->proc_stats_poll_ms, ==, 10000);
  g_assert_true(processes->scan_all_processes_on_start);
  g_assert_false(processes->record_thread_names);

  const Pftrace__SysStatsConfig *system = source(config, "linux.sys_stats")->sys_stats_config;
  g_assert_cmpuint(system->meminfo_period_ms, ==, 1000);
  g_assert_false(system->has_cpufreq_period_ms);
  g_assert_cmpstr(
      ENUMS(system, meminfo_counters), ==,
      "MEM_TOTAL MEM_FREE MEM_AVAILABLE BUFFERS CACHED SWAP_CACHED ACTIVE INACTIVE ACTIVE_ANON INACTIVE_ANON "
      "ACTIVE_FILE INACTIVE_FILE UNEVICTABLE SWAP_TOTAL SWAP_FREE DIRTY WRITEBACK ANON_PAGES MAPPED SHMEM");

  const Pftrace__AndroidPowerConfig *power = source(config, "android.power")->android_power_config;
  g_assert_cmpuint(power->battery_poll_ms, ==, 250);
  g_assert_cmpstr(ENUMS(power, battery_counters), ==,
                  "COUNTER_CAPACITY_PERCENT COUNTER_CHARGE COUNTER_CURRENT");
  g_assert_true(power->collect_power_rails);

  g_assert_true(config->write_into_file);
  g_assert_cmpuint(config->file_write_period_ms, ==, 2500);
  g_assert_cmpuint(config->flush_period_ms, ==, 5000);
}

static void
test_api_levels(void)
{
  const struct {
    uint32_t api;
    const char *categories;
  } cases[] = {
    { 22, "am camera dalvik freq gfx hal idle input res sched view wm" },
    { 23, "am audio camera dalvik freq gfx hal idle input res sched view wm" },
    { 24, "am audio binder_driver camera dalvik freq gfx hal idle input memreclaim res sched view wm" },
    { 28, CATEGORIES },
    { 35, CATEGORIES },
  };
  TachoSetup *setup = new_setup();
  setup->android_is_rooted = true;
  tacho_preset_apply(TACHO_PRESET_ANDROID_BENCHMARK, setup);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    tacho_setup_set_android_api(setup, cases[i].api);
    const Pftrace__FtraceConfig *ftrace =
        source(config_of(setup, TACHO_ALL_EVENTS), "linux.ftrace")->ftrace_config;
    g_assert_cmpstr(WORDS(ftrace, atrace_categories), ==, cases[i].categories);
  }
}

static void
test_changed_preset(void)
{
  TachoSetup *setup = new_setup();
  tacho_preset_apply(TACHO_PRESET_ANDROID_BENCHMARK, setup);
  setup->probes[TACHO_PROBE_POWER] = setup->probes[TACHO_PROBE_ATRACE] = false;
  setup->discard_when_full = true;
  setup->numbers[TACHO_NUMBER_DURATION_MS] = 1234;
  setup->numbers[TACHO_NUMBER_MAIN_BUFFER_KB] = 1001;
  tacho_setup_set_android_api(setup, 30);
  g_assert_cmpint(tacho_preset_of(setup), ==, TACHO_PRESET_CUSTOM);
  const Pftrace__TraceConfig *config = config_of(setup, TACHO_ALL_EVENTS);
  g_assert_null(strstr(sources_of(config), "android.power"));
  const Pftrace__FtraceConfig *ftrace = source(config, "linux.ftrace")->ftrace_config;
  g_assert_cmpuint(ftrace->n_atrace_categories, ==, 0);
  assert_contains(WORDS(ftrace, ftrace_events), "sched/sched_switch");
  g_assert_cmpuint(config->duration_ms, ==, 1234);
  g_assert_cmpuint(config->buffers[0]->size_kb, ==, 1004);
  g_assert_cmpint(config->buffers[0]->fill_policy, ==,
                  PFTRACE__TRACE_CONFIG__BUFFER_CONFIG__FILL_POLICY__DISCARD);
}

static void
append_event(GString *text, const char *name, const Pftrace__PerfEvents__RawEvent *raw, int counter)
{
  if (raw != NULL)
    g_string_append_printf(text, "%s=%u:%x ", name, raw->type, (unsigned)raw->config);
  if (counter != 0)
    g_string_append_printf(
        text, "%s=%s ", name,
        protobuf_c_enum_descriptor_get_value(&pftrace__perf_events__counter__descriptor, counter)->name);
}

/* Every field of the first perf source: the timebase, a bar, the followers and the rest. */
static const char *
group_of(const TachoSetup *setup, guint pass)
{
  const Pftrace__PerfEventConfig *perf = source(config_of(setup, pass), "linux.perf")->perf_event_config;
  const Pftrace__PerfEvents__Timebase *timebase = perf->timebase;
  GString *text = g_string_new(NULL);
  append_event(text, timebase->name, timebase->raw_event, timebase->has_counter ? (int)timebase->counter : 0);
  if (timebase->tracepoint != NULL)
    g_string_append_printf(text, "%s ", timebase->tracepoint->name);
  if (timebase->has_frequency)
    g_string_append_printf(text, "%" G_GUINT64_FORMAT "Hz ", timebase->frequency);
  if (timebase->has_period)
    g_string_append_printf(text, "every %" G_GUINT64_FORMAT " ", timebase->period);
  g_string_append(text, "| ");
  for (size_t i = 0; i < perf->n_followers; i++) {
    const Pftrace__FollowerEvent *follower = perf->followers[i];
    append_event(text, follower->name, follower->raw_event,
                 follower->has_counter ? (int)follower->counter : 0);
  }
  for (size_t i = 0; i < perf->n_target_cpu; i++)
    g_string_append_printf(text, "cpu%u ", perf->target_cpu[i]);
  for (size_t i = 0; i < perf->n_cpuid; i++)
    g_string_append_printf(text, "id:%s ", perf->cpuid[i]);
  g_string_append(text, perf->callstack_sampling != NULL ? "stacks " : "");
  /* Perfetto's default is 256 pages. */
  g_string_append(text, perf->ring_buffer_pages > 256 ? "large-rings" : "");
  return finish(text);
}

static void
test_group(void)
{
  TachoSetup *setup = new_setup();
  TachoCounterTab *tab = add_tab(setup, sample_spec(SAMPLE_PART, 0), "E a_rate");
  g_assert_cmpstr(group_of(setup, TACHO_ALL_EVENTS), ==, "CPU_CYCLES=8:11 100Hz | A=8:1 E=8:4005 id:41d0c");
  choose(tab, "^E");
  tacho_set_text(&tab->target_cpus, "7, 0-1");
  tacho_set_text(&tab->perf_type, " 10 ");
  tab->by_frequency = false;
  tab->period = 5000000000;
  tab->call_stacks = true;
  g_assert_cmpstr(group_of(setup, TACHO_ALL_EVENTS), ==,
                  "E=10:4005 every 5000000000 | A=10:1 CPU_CYCLES=10:11 cpu7 cpu0 cpu1 stacks");
}

static void
test_read_at_switch(void)
{
  TachoSetup *setup = new_setup();
  add_tab(setup, sample_spec(SAMPLE_PART, 0), "a_rate")->read_at_switch = true;
  g_assert_cmpstr(group_of(setup, TACHO_ALL_EVENTS), ==,
                  "sched/sched_switch every 1 | A=8:1 CPU_CYCLES=8:11 id:41d0c large-rings");
}

static void
test_built_in_specs(void)
{
  TachoSetup *setup = new_setup();
  TachoCounterTab *tab = add_tab(setup, built_in(TACHO_SPEC_ARMV8), "ipc");
  g_assert_cmpstr(group_of(setup, TACHO_ALL_EVENTS), ==, "CPU_CYCLES=8:11 100Hz | INST_RETIRED=8:8");

  TachoSpec *generic = built_in(TACHO_SPEC_GENERIC);
  tacho_tab_set_spec(tab, generic);
  for (guint i = 0; i < generic->events->len; i++) {
    const char *name = tacho_spec_event(generic, i)->names.name;
    tacho_tab_clear(tab);
    choose(tab, name);
    g_assert_true(g_pattern_match_simple(keep(g_strdup_printf("%s=?W_%s 100Hz |", name, name)),
                                         group_of(setup, TACHO_ALL_EVENTS)));
  }
}

static void
test_sources_of_tabs(void)
{
  TachoSetup *setup = new_setup();
  memset(setup->probes, 0, sizeof setup->probes);
  tacho_setup_add_tab(setup, NULL);
  add_tab(setup, sample_spec(SAMPLE_PART, 0), "");
  TachoCounterTab *unit = add_tab(setup, sample_spec(SME2_PART, 0), "A");
  g_assert_cmpstr(sources_of(config_of(setup, TACHO_ALL_EVENTS)), ==, "");

  tacho_set_text(&unit->target_cpus, "2");
  add_tab(setup, sample_spec(SAMPLE_PART, 0), "hit");
  const Pftrace__TraceConfig *config = config_of(setup, TACHO_ALL_EVENTS);
  g_assert_cmpstr(sources_of(config), ==, "linux.perf:1 linux.perf:1 linux.system_info:0");
  g_assert_cmpuint(config->n_buffers, ==, 2);
  g_assert_cmpuint(config->incremental_state_config->clear_period_ms, >, 0);
  g_assert_cmpstr(group_of(setup, TACHO_ALL_EVENTS), ==, "A=8:1 100Hz | cpu2");

  tacho_preset_apply(TACHO_PRESET_ANDROID_BENCHMARK, setup);
  config = config_of(setup, TACHO_ALL_EVENTS);
  g_assert_cmpuint(config->n_buffers, ==, 3);
  assert_contains(sources_of(config), "track_event:0 linux.perf:2 linux.perf:2 linux.system_info:");
}

static void
test_passes(void)
{
  TachoSetup *setup = new_setup();
  add_tab(setup, sample_spec(SAMPLE_PART, 0), "a_rate wide hit")->counters = 3;
  g_assert_cmpuint(tacho_config_count_passes(setup), ==, 2);
  const char *const groups[] = { group_of(setup, 1), group_of(setup, 2), NULL };
  g_assert_true(g_strv_contains(groups, "CPU_CYCLES=8:11 100Hz | A=8:1 D=8:14 E=8:4005 id:41d0c"));
  g_assert_true(g_strv_contains(groups, "CPU_CYCLES=8:11 100Hz | B=8:2 C=8:13 id:41d0c"));
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/config/cpu-preset", test_cpu_preset);
  g_test_add_func("/config/android-preset", test_android_preset);
  g_test_add_func("/config/api-levels", test_api_levels);
  g_test_add_func("/config/changed-preset", test_changed_preset);
  g_test_add_func("/config/group", test_group);
  g_test_add_func("/config/read-at-switch", test_read_at_switch);
  g_test_add_func("/config/built-in-specs", test_built_in_specs);
  g_test_add_func("/config/sources-of-tabs", test_sources_of_tabs);
  g_test_add_func("/config/passes", test_passes);
  return g_test_run();
}
