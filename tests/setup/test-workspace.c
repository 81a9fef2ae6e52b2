/* The registry and the current setup across restarts, and Undo. */
#include "setup/choices.h"
#include "support/run-cli.h"

#include <glib/gstdio.h>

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
start_owned(void)
{
  reported = announced = NULL;
  TachoWorkspace *workspace = tacho_workspace_new();
  g_signal_connect(workspace, "reported", G_CALLBACK(on_reported), NULL);
  g_signal_connect(workspace, "announced", G_CALLBACK(on_announced), NULL);
  settle(workspace);
  g_assert_true(tacho_workspace_is_loaded(workspace));
  return workspace;
}

static void
stop(gpointer workspace)
{
  settle(workspace);
  /* Its last job's thread may keep it alive for a moment. */
  g_signal_handlers_disconnect_by_func(workspace, on_reported, NULL);
  g_signal_handlers_disconnect_by_func(workspace, on_announced, NULL);
  g_object_unref(workspace);
}

static TachoWorkspace *
start(void)
{
  TachoWorkspace *workspace = start_owned();
  g_test_queue_destroy(stop, workspace);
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
  TachoWorkspace *restarted = start_owned();
  g_assert_cmpstr(describe(restarted), ==, expected);
  g_assert_cmpstr(reported, ==, NULL);
  stop(restarted);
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

static const char *
kept_path(void)
{
  assert_contains(reported, "kept as /");
  return strstr(reported, "kept as /") + strlen("kept as ");
}

static void
test_damaged_setup_is_set_aside(void)
{
  const char *const texts[] = { "{ broken", "", "\x81", "[]" }, *kept[G_N_ELEMENTS(texts)];
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    write_text(current_path(), texts[i]);
    TachoWorkspace *workspace = start();
    assert_contains(reported, "The last setup could not be restored: ");
    kept[i] = kept_path();
    tacho_workspace_edited(workspace);
    assert_state(workspace, "");
  }
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    g_assert_cmpstr(read_text(kept[i]), ==, texts[i]);

  /* Also when it is damaged while the application runs. */
  TachoWorkspace *workspace = start();
  write_text(current_path(), "{ by hand");
  tacho_workspace_edited(workspace);
  settle(workspace);
  g_assert_cmpstr(read_text(kept_path()), ==, "{ by hand");
  assert_state(workspace, "");
}

static void
test_partly_read_setup_is_copied(void)
{
  const char *text = json("{'version': 1, 'durationMs': -1}");
  write_text(current_path(), text);
  stop(start_owned());
  const char *copy = kept_path();
  TachoWorkspace *workspace = start();
  g_assert_cmpstr(kept_path(), ==, copy);
  g_assert_cmpstr(read_text(current_path()), ==, text);
  tacho_workspace_edited(workspace);
  assert_state(workspace, "");
  g_assert_cmpstr(read_text(copy), ==, text);

  /* While no copy can be made, it is not overwritten. */
  write_text(current_path(), text);
  g_assert_true(g_unlink(copy) == 0 && g_mkdir(copy, 0700) == 0);
  workspace = start();
  tacho_workspace_edited(workspace);
  settle(workspace);
  assert_contains(reported, "setup.json: This is a folder");
  g_assert_cmpstr(read_text(current_path()), ==, text);
}

static void
test_newer_setup_is_never_overwritten(void)
{
  const char *newer = json("{'version': 2, 'novel': true}"),
             *refusal = "setup.json: This setup has format version 2, from a newer Tacho";
  TachoWorkspace *workspace = start();
  write_text(current_path(), newer);
  tacho_workspace_get_setup(workspace)->numbers[TACHO_NUMBER_DURATION_MS] = 77;
  tacho_workspace_edited(workspace);
  settle(workspace);
  assert_contains(reported, refusal);

  workspace = start();
  assert_contains(reported, refusal);
  g_assert_cmpuint(tacho_workspace_get_setup(workspace)->numbers[TACHO_NUMBER_DURATION_MS], ==, 77);
  reported = NULL;
  tacho_workspace_reset_setup(workspace);
  settle(workspace);
  g_assert_cmpstr(reported, ==, NULL);
  tacho_workspace_save_setup(workspace, file_at(current_path()));
  settle(workspace);
  assert_contains(reported, refusal);
  g_assert_cmpstr(read_text(current_path()), ==, newer);
}

static const char *
describe_after_events(TachoWorkspace *workspace)
{
  while (g_main_context_iteration(NULL, FALSE))
    continue;
  settle(workspace);
  return describe(workspace);
}

#define wait_for_state(workspace, state) poll_until(strcmp(describe_after_events(workspace), (state)) == 0)

static void
add_from_command_line(const char *product, unsigned revision)
{
  write_text(scratch_path("other.json"), sample_json(product, SAMPLE_PART, revision));
  g_assert_cmpint(run_cli("spec", "add", scratch_path("other.json")).status, ==, 0);
}

static void
test_follows_the_command_line(void)
{
  TachoWorkspace *workspace = start_filled();
  add_from_command_line("Core", 3);
  wait_for_state(workspace, "Core r0p1, Core r0p2, Core r0p3" TABS);
  g_assert_cmpint(run_cli("spec", "remove", "core:r0p3").status, ==, 0);
  wait_for_state(workspace, FILLED);
  g_assert_cmpstr(announced, ==, NULL);

  add_from_command_line("New", 1);
  wait_for_state(workspace, "Core r0p2, New r0p1 | New r0p1:: | Core r0p2:a_rate:CPU_CYCLES");
  tacho_workspace_undo(workspace);
  assert_state(workspace, FILLED);

  g_assert_cmpint(run_cli("spec", "clear").status, ==, 0);
  wait_for_state(workspace, " | No CPU:: | No CPU::");
  assert_contains(announced, "Another program");
  tacho_workspace_undo(workspace);
  assert_state(workspace, FILLED);
}

static void
test_damaged_spec_is_told_once(void)
{
  write_text(keep(g_build_filename(g_get_user_data_dir(), "tacho", "specs", "0x41d0c-r0p1.json", NULL)),
             "{ cut");
  TachoWorkspace *workspace = start();
  assert_contains(reported, "0x41d0c-r0p1.json: This is not valid JSON");
  reported = NULL;
  add_from_command_line("Core", 2);
  wait_for_state(workspace, "Core r0p2");
  g_assert_cmpstr(reported, ==, NULL);

  add_spec_file(workspace, sample_json("Core", SAMPLE_PART, 1));
  g_assert_cmpstr(read_text(kept_path()), ==, "{ cut");
  assert_state(workspace, "Core r0p1, Core r0p2");
}

enum {
  WRITERS = 4,
  SPECS_EACH = 3
};

/* Two applications and the command line add specs, and both applications remove the same one. */
static void
test_many_writers_lose_nothing(void)
{
  add_from_command_line("Old", 99);
  TachoWorkspace *const workspaces[] = { start(), start() };
  g_autoptr(GPtrArray) processes = g_ptr_array_new();
  g_autoptr(GString) expected = g_string_new(NULL);
  for (guint i = 0; i < WRITERS * SPECS_EACH; i++) {
    GFile *file =
        write_text(scratch_path(keep(g_strdup_printf("%u.json", i))), sample_json("Core", SAMPLE_PART, i));
    g_string_append_printf(expected, "%sCore r0p%u", i > 0 ? ", " : "", i);
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
    g_list_store_append(files, file);
    if (i % WRITERS < G_N_ELEMENTS(workspaces))
      tacho_workspace_add_specs(workspaces[i % WRITERS], G_LIST_MODEL(files));
    else
      g_ptr_array_add(processes, start_cli("spec", "add", g_file_peek_path(file)));
  }
  for (size_t i = 0; i < G_N_ELEMENTS(workspaces); i++)
    tacho_workspace_remove_spec(workspaces[i], find_spec(workspaces[i], 99));

  for (size_t i = 0; i < G_N_ELEMENTS(workspaces); i++)
    wait_for_state(workspaces[i], expected->str);
  for (guint i = 0; i < processes->len; i++)
    g_assert_cmpint(finish_cli(g_ptr_array_index(processes, i)).status, ==, 0);
  g_assert_cmpstr(reported, ==, NULL);
  assert_state(workspaces[0], expected->str);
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
  g_test_add_func("/workspace/damaged-setup-is-set-aside", test_damaged_setup_is_set_aside);
  g_test_add_func("/workspace/partly-read-setup-is-copied", test_partly_read_setup_is_copied);
  g_test_add_func("/workspace/newer-setup-is-never-overwritten", test_newer_setup_is_never_overwritten);
  g_test_add_func("/workspace/follows-the-command-line", test_follows_the_command_line);
  g_test_add_func("/workspace/damaged-spec-is-told-once", test_damaged_spec_is_told_once);
  g_test_add_func("/workspace/many-writers-lose-nothing", test_many_writers_lose_nothing);
  return g_test_run();
}
