/* The registry and the current setup across restarts, and Undo. */
#include "setup/choices.h"

/* The latest of each signal. */
static const char *reported, *announced;
static bool can_undo;

static void
on_reported(TachoWorkspace *workspace, const char *lines, gpointer data)
{
  reported = keep(g_strdup(lines));
}

static void
on_announced(TachoWorkspace *workspace, const char *text, gboolean offers_undo, gpointer data)
{
  announced = keep(g_strdup(text));
  can_undo = offers_undo;
}

static TachoWorkspace *
start(void)
{
  reported = announced = NULL;
  TachoWorkspace *workspace = tacho_workspace_new();
  g_test_queue_unref(workspace);
  g_signal_connect(workspace, "reported", G_CALLBACK(on_reported), NULL);
  g_signal_connect(workspace, "announced", G_CALLBACK(on_announced), NULL);
  settle(workspace);
  g_assert_true(tacho_workspace_is_loaded(workspace));
  return workspace;
}

static const char *
current_path(void)
{
  return keep(g_build_filename(g_get_user_config_dir(), "tacho", "setup.json", NULL));
}

static TachoSpec *
find_spec(TachoWorkspace *workspace, uint32_t revision)
{
  return tacho_registry_find(tacho_workspace_get_registry(workspace), "0x41d0c", revision);
}

/* The loaded specs, and then each tab's CPU, metrics and leader. */
static const char *
describe(TachoWorkspace *workspace)
{
  const TachoSetup *setup = tacho_workspace_get_setup(workspace);
  GString *text = g_string_new(loaded_labels(tacho_workspace_get_registry(workspace)));
  for (guint i = 0; i < setup->tabs->len; i++) {
    const TachoCounterTab *tab = tacho_setup_tab(setup, i);
    g_string_append_printf(text, " | %s:%s:%s", keep(tacho_tab_dup_title(tab)), metrics_of(tab),
                           leader_of(tab));
  }
  return keep(g_string_free(text, FALSE));
}

/* Both now and after a restart. */
static void
assert_state(TachoWorkspace *workspace, const char *expected)
{
  settle(workspace);
  g_assert_cmpstr(describe(workspace), ==, expected);
  g_assert_cmpstr(describe(start()), ==, expected);
  g_assert_cmpstr(reported, ==, NULL);
}

#define TABS " | Core r0p1:wide:D | Core r0p2:a_rate:CPU_CYCLES"
#define FILLED "Core r0p1, Core r0p2" TABS

static TachoWorkspace *
start_filled(void)
{
  TachoWorkspace *workspace = start();
  for (uint32_t revision = 1; revision <= 2; revision++) {
    add_spec_file(workspace, sample_json("Core", SAMPLE_PART, revision));
    add_tab(tacho_workspace_get_setup(workspace), find_spec(workspace, revision),
            revision == 1 ? "wide ^D" : "a_rate");
    tacho_workspace_edited(workspace);
  }
  assert_state(workspace, FILLED);
  return workspace;
}

static void
assert_undone(TachoWorkspace *workspace, const char *announcement, const char *state)
{
  settle(workspace);
  g_assert_cmpstr(announced, ==, announcement);
  g_assert_true(can_undo);
  assert_state(workspace, state);
  tacho_workspace_undo(workspace);
  assert_state(workspace, FILLED);
}

static void
test_registry_changes(void)
{
  TachoWorkspace *workspace = start_filled();
  add_spec_file(workspace, sample_json("Core", SAMPLE_PART, 3));
  assert_undone(workspace, "Added Core r0p3", "Core r0p1, Core r0p2, Core r0p3" TABS);
  add_spec_file(workspace, sample_json("New", SAMPLE_PART, 1));
  assert_undone(workspace, "Replaced New r0p1",
                "Core r0p2, New r0p1 | New r0p1:: | Core r0p2:a_rate:CPU_CYCLES");
  tacho_workspace_remove_spec(workspace, find_spec(workspace, 2));
  assert_undone(workspace, "Removed Core r0p2", "Core r0p1 | Core r0p1:wide:D | No CPU::");
  tacho_workspace_remove_spec(workspace, NULL);
  assert_undone(workspace, "Removed 2 specifications", " | No CPU:: | No CPU::");
}

static void
test_no_change(void)
{
  TachoWorkspace *workspace = start_filled();
  add_spec_file(workspace, "{}");
  assert_contains(reported, "spec.json: product_configuration: ");
  assert_state(workspace, FILLED);
  add_spec_file(workspace, sample_json("Core", SAMPLE_PART, 1));
  assert_contains(announced, "loaded already");
  tacho_workspace_open_setup(workspace, write_text(scratch_path("newer.json"), json("{'version': 2}")));
  settle(workspace);
  assert_contains(reported, "newer.json: ");
  assert_state(workspace, FILLED);
}

static void
test_undo_keeps_later_choices(void)
{
  TachoWorkspace *workspace = start_filled();
  tacho_workspace_remove_spec(workspace, NULL);
  settle(workspace);
  TachoCounterTab *tab = tacho_setup_tab(tacho_workspace_get_setup(workspace), 0);
  tacho_tab_set_spec(tab, built_in(TACHO_SPEC_ARMV8));
  choose(tab, "ipc");
  tacho_workspace_edited(workspace);
  tacho_workspace_undo(workspace);
  assert_state(workspace,
               "Core r0p1, Core r0p2 | Any Armv8 CPU:ipc:CPU_CYCLES | Core r0p2:a_rate:CPU_CYCLES");
}

static void
test_other_setups(void)
{
  TachoWorkspace *workspace = start_filled();
  const char *lossy = json("{'pmu': {'tabs': [{'configuration': {'cpuSelected': '0x1'}}]}}");
  tacho_workspace_open_setup(workspace, write_text(scratch_path("lossy.json"), lossy));
  settle(workspace);
  assert_contains(reported, "“0x1”");
  assert_undone(workspace, "Opened “lossy.json”", "Core r0p1, Core r0p2 | No CPU::");
  g_assert_cmpstr(read_text(scratch_path("lossy.json")), ==, lossy);

  tacho_workspace_save_setup(workspace, file_at(scratch_path("mine.json")));
  tacho_workspace_reset_setup(workspace);
  assert_state(workspace, "Core r0p1, Core r0p2");
  tacho_workspace_open_setup(workspace, file_at(scratch_path("mine.json")));
  assert_state(workspace, FILLED);
}

static void
test_text_config(void)
{
  TachoWorkspace *workspace = start();
  tacho_workspace_open_text_config(workspace, write_text(scratch_path("good.cfg"), "data_sources {}"));
  tacho_workspace_open_text_config(workspace, write_text(scratch_path("bad.cfg"), "\n}"));
  settle(workspace);
  assert_contains(reported, "bad.cfg: Line 2");
  g_assert_cmpstr(tacho_workspace_get_setup(start())->text_config, ==, "data_sources {}");
}

static void
test_last_edit_is_saved(void)
{
  TachoWorkspace *workspace = start();
  g_assert_false(g_file_test(current_path(), G_FILE_TEST_EXISTS));
  for (uint32_t duration = 1; duration <= 50; duration++) {
    tacho_workspace_get_setup(workspace)->numbers[TACHO_NUMBER_DURATION_MS] = duration;
    tacho_workspace_edited(workspace);
  }
  settle(workspace);
  g_assert_cmpuint(tacho_workspace_get_setup(start())->numbers[TACHO_NUMBER_DURATION_MS], ==, 50);
}

static void
test_kept_aside(void)
{
  /* Each gets a copy of its own, and only one however often the application starts. */
  const char *const texts[] = { "{ broken", json("{'version': 2}"),
                                json("{'version': 1, 'durationMs': -1}") };
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    write_text(current_path(), texts[i]);
    TachoWorkspace *workspace = start();
    g_assert_cmpstr(read_text(current_path()), ==, texts[i]);
    assert_contains(reported, "kept as /");
    const char *aside = strstr(reported, "kept as /") + strlen("kept as ");
    start();
    g_assert_true(g_str_has_suffix(reported, aside));
    tacho_workspace_edited(workspace);
    assert_state(workspace, "");
    g_assert_cmpstr(read_text(aside), ==, texts[i]);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/workspace/registry-changes", test_registry_changes);
  g_test_add_func("/workspace/no-change", test_no_change);
  g_test_add_func("/workspace/undo-keeps-later-choices", test_undo_keeps_later_choices);
  g_test_add_func("/workspace/other-setups", test_other_setups);
  g_test_add_func("/workspace/text-config", test_text_config);
  g_test_add_func("/workspace/last-edit-is-saved", test_last_edit_is_saved);
  g_test_add_func("/workspace/kept-aside", test_kept_aside);
  return g_test_run();
}
