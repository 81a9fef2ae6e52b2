/* Setups as JSON. */
#include "setup/choices.h"
#include "setup/preset.h"
#include "setup/store/setup-json.h"

#define ONE_TAB "{'pmu': {'tabs': [{'key': 'k', 'configuration': {%s}}]}}"
#define CORE "'cpuSelected': '0x41d0c', "

/* There is one report, with `dropped` in it; or none, if that is NULL. */
static TachoSetup *
open_setup(const char *text, const char *dropped)
{
  g_autoptr(TachoRegistry) registry = tacho_registry_new();
  tacho_registry_put(registry, sample_spec(SAMPLE_PART, 1));
  tacho_registry_put(registry, sample_spec(SAMPLE_PART, 3));
  g_autoptr(GError) error = NULL;
  GPtrArray *reports = new_messages();
  TachoSetup *setup = tacho_setup_from_json(text, registry, reports, &error);
  g_assert_no_error(error);
  g_test_queue_destroy((GDestroyNotify)tacho_setup_free, setup);
  if (dropped == NULL)
    g_assert_cmpstr(join_lines(reports), ==, "");
  else
    assert_contains(join_lines(reports), dropped);
  g_assert_cmpuint(reports->len, <=, 1);
  return setup;
}

static void
assert_same(const TachoSetup *a, const TachoSetup *b)
{
  g_assert_cmpstr(keep(tacho_setup_to_json(a)), ==, keep(tacho_setup_to_json(b)));
}

static void
test_web_ui_shape(void)
{
  const char *text = json(
      "{'version': 1, 'pmu': {'currentTabKey': 'big', 'tabs': [{'key': 'big', 'configuration': {"
      "'cpuSelected': '0x41d0c', 'pmusSelected': ['CPU_CYCLES', 'A'], 'cpuLeader': 'CPU_CYCLES',"
      "'cpuLeaderUserSelected': false, 'targetCpus': '0-3', 'cpuPerfType': '8', 'sampleByFrequency': true,"
      "'frequency': 100, 'period': 10000, 'captureCallstack': false}}]}}");
  const TachoSetup *setup = open_setup(text, NULL);
  const TachoCounterTab *tab = tacho_setup_current_tab(setup);
  g_assert_cmpint(tacho_preset_of(setup), ==, TACHO_PRESET_CPU);
  g_assert_cmpstr(keep(tacho_tab_dup_title(tab)), ==, "Core r0p3 · 0-3");
  g_assert_cmpstr(selection_of(tab), ==, "A, CPU_CYCLES");
  g_assert_cmpstr(metrics_of(tab), ==, "(a_rate)");

  g_autoptr(GString) saved = g_string_new(keep(tacho_setup_to_json(setup)));
  g_string_replace(saved, " ", "", 0);
  g_string_replace(saved, "\n", "", 0);
  const char *const parts[] = { "{'version':1,",
                                "'pmu':{'currentTabKey':'big','tabs':[{'key':'big','configuration':{",
                                "'cpuSelected':'0x41d0c'",
                                "'pmusSelected':['A','CPU_CYCLES']",
                                "'cpuLeader':'CPU_CYCLES'",
                                "'cpuLeaderUserSelected':false",
                                "'targetCpus':'0-3'",
                                "'cpuPerfType':'8'",
                                "'sampleByFrequency':true",
                                "'frequency':100,",
                                "'period':10000,",
                                "'captureCallstack':false" };
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    assert_contains(saved->str, json("%s", parts[i]));
}

static void
test_tolerant_tabs(void)
{
  /* What is read, what it amounts to, and the report. */
  const char *const cases[][3] = {
    { "'cpuPerfType': 8", "'cpuPerfType': '8'", NULL },
    { "'pmuSelected': ['A'], 'period': 7", "'period': 7",
      "pmu.tabs[0].configuration.pmuSelected: This key is unknown" },
    { "'pmusSelected': [], 'eventsChosen': [], 'metricsChosen': [], 'cpuLeader': 'A', "
      "'cpuLeaderUserSelected': true",
      "", NULL },
    { "'frequency': 0", "", "pmu.tabs[0].configuration.frequency: " },
    { "'period': -5", "", "period: " },
    { "'period': 1.5", "", "period: " },
    { "'counters': 0", "", "counters: " },
    { "'captureCallstack': 'perhaps'", "", "captureCallstack: " },
    { "'targetCpus': []", "", "targetCpus: " },
    { "'cpuSelected': '0x41fff', 'pmusSelected': ['A'], 'period': 7", "'period': 7", "0x41fff" },
    { CORE "'pmusSelected': ['A', 'A']", CORE "'pmusSelected': ['A']", "“A” is repeated" },
    { CORE "'pmusSelected': ['Z', 'A']", CORE "'pmusSelected': ['A']", "“Z”" },
    { CORE "'pmusSelected': [null, 'A']", CORE "'pmusSelected': ['A']", "Entry 1" },
    { CORE "'pmusSelected': ['B'], 'metricsChosen': ['hit']", CORE "'pmusSelected': ['B']", "“hit”" },
    { CORE "'pmusSelected': ['B'], 'metricsChosen': ['gone']", CORE "'pmusSelected': ['B']", "“gone”" },
    { CORE "'pmusSelected': ['B'], 'cpuLeader': 'A', 'cpuLeaderUserSelected': true",
      CORE "'pmusSelected': ['B']", "cpuLeader: " },
    { CORE "'pmusSelected': ['A', 'B'], 'cpuLeader': 'B'", CORE "'pmusSelected': ['A', 'B']", NULL },
    { CORE "'specRevision': 'r0p2'", CORE "'specRevision': 'r0p1'", "r0p2 is not loaded" },
    { CORE "'specRevision': 'new'", CORE "'specRevision': 'r0p3'", "specRevision: " },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_same(open_setup(json(ONE_TAB, cases[i][0]), cases[i][2]),
                open_setup(json(ONE_TAB, cases[i][1]), NULL));
  assert_same(open_setup(json("{'pmu': {'tabs': [{'key': 'k', 'configuration': 'x'}]}}"),
                         "pmu.tabs[0].configuration: "),
              open_setup(json(ONE_TAB, ""), NULL));
  assert_same(open_setup(json("{'pmu': {'tabs': [{'key': 'k', 'period': 7}]}}"),
                         "pmu.tabs[0].period: This key is unknown"),
              open_setup(json(ONE_TAB, ""), NULL));
}

static void
test_tolerant_rest(void)
{
  const char *const cases[][2] = {
    { "'durationMS': 1", "durationMS: This key is unknown" },
    { "'novel': {'a': 1, 'b': 2}", "novel: This key is unknown" },
    { "'novel': null, 'command': null", NULL },
    { "'novel': 1, 'novel': 2", "novel: This key is unknown" },
    { "'probes': {'pover': true}", "probes.pover: This key is unknown" },
    { "'pmu': {'tab': []}", "pmu.tab: This key is unknown" },
    { "'version': '1.5'", "version: " },
    { "'mainBufferKb': '2.000'", "mainBufferKb: " },
    { "'preset': 'novel'", "preset: " },
    { "'durationMs': 'long'", "durationMs: " },
    { "'mainBufferKb': 0", "mainBufferKb: " },
    { "'probes': 1", "probes: " },
    { "'probes': {'power': 2}", "probes.power: " },
    { "'atraceApps': {}", "atraceApps: " },
    { "'textConfig': '{'", "textConfig: Line 1" },
    { "'pmu': []", "pmu: " },
    { "'pmu': {'tabs': 1}", "pmu.tabs: " },
    { "'pmu': {'tabs': [1]}", "pmu.tabs: " },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_same(open_setup(json("{'version': 1, %s}", cases[i][0]), cases[i][1]), new_setup());
  g_assert_cmpint(
      tacho_preset_of(open_setup(json("{'preset': 'android-benchmark', 'androidApiLevel': 23}"), NULL)), ==,
      TACHO_PRESET_ANDROID_BENCHMARK);
}

static void
test_tab_keys(void)
{
  const TachoSetup *setup = open_setup(
      json("{'pmu': {'currentTabKey': 'gone', 'tabs': [{'key': 'a'}, {'key': 'a'}, {}, {}]}}"), NULL);
  g_assert_cmpuint(setup->tabs->len, ==, 4);
  g_assert_cmpstr(tacho_setup_current_tab(setup)->key, ==, "a");
  for (guint i = 0; i < setup->tabs->len; i++)
    g_assert_cmpuint(tacho_setup_find_tab(setup, tacho_setup_tab(setup, i)->key), ==, i);
}

static void
test_refusals(void)
{
  const char *const cases[][2] = { { "{'version': 2}", "newer" },
                                   { "{'version': 1,", "not valid JSON" },
                                   { "{'durationMs': 0100}", "a number begins with 0 (line 1)" },
                                   { "[]", "not a setup" },
                                   { sample_json("Core", SAMPLE_PART, 0), "not a setup" } };
  g_autoptr(TachoRegistry) registry = tacho_registry_new();
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(tacho_setup_from_json(json("%s", cases[i][0]), registry, new_messages(), &error));
    assert_contains(error->message, cases[i][1]);
  }
}

static void
test_any_text_survives(void)
{
  g_autoptr(GString) text = g_string_new("é 𝛼 \\u0041 ");
  for (int character = 1; character < 128; character++)
    g_string_append_c(text, (char)character);
  TachoSetup *setup = new_setup();
  tacho_set_text(&setup->command, text->str);
  g_assert_cmpstr(open_setup(keep(tacho_setup_to_json(setup)), NULL)->command, ==, text->str);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/saved/web-ui-shape", test_web_ui_shape);
  g_test_add_func("/saved/tolerant-tabs", test_tolerant_tabs);
  g_test_add_func("/saved/tolerant-rest", test_tolerant_rest);
  g_test_add_func("/saved/tab-keys", test_tab_keys);
  g_test_add_func("/saved/refusals", test_refusals);
  g_test_add_func("/saved/any-text-survives", test_any_text_survives);
  return g_test_run();
}
