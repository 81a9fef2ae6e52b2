/* The registry, and its files. */
#include "spec/samples.h"
#include "spec/spec-store.h"

static void
test_revision_choice(void)
{
  g_autoptr(TachoRegistry) registry = tacho_registry_new();
  TachoSpec *old = sample_spec(SAMPLE_PART, 2), *new = sample_spec(SAMPLE_PART, 4);
  tacho_registry_put(registry, new);
  tacho_registry_put(registry, old);
  tacho_registry_put(registry, sample_spec(0xd49, 3));
  for (uint32_t minor = 0; minor < 6; minor++)
    g_assert_true(tacho_registry_find(registry, "0x41d0c", tacho_revision(0, minor)) ==
                  (minor < 4 ? old : new));
  g_assert_true(tacho_registry_find(registry, "0x41d0c", tacho_revision(1, 0)) == new);
  g_assert_true(tacho_registry_find(registry, "0x41d0c", TACHO_NEWEST_REVISION) == new);
  g_assert_null(tacho_registry_find(registry, "0x41d0d", TACHO_NEWEST_REVISION));

  tacho_registry_put(registry, parse_spec(sample_json("Better", SAMPLE_PART, 2)));
  tacho_registry_remove(registry, new);
  g_assert_cmpstr(loaded_labels(registry), ==, "Better r0p2, Core r0p3");
  tacho_registry_remove(registry, tacho_registry_find(registry, "generic", 0));
  g_assert_nonnull(tacho_registry_find(registry, "generic", 0));
}

static GFile *
write_spec(const char *data_folder, const char *name, const char *text)
{
  return write_text(keep(g_build_filename(data_folder, "tacho", "specs", name, NULL)), text);
}

static gboolean
try_change(TachoSpec *remove, TachoSpec *put, GError **error)
{
  const GPtrArray removed = { (gpointer *)&remove, remove != NULL },
                  added = { (gpointer *)&put, put != NULL };
  return tacho_spec_store_change(&removed, &added, new_messages(), error);
}

static const char *
labels_after(TachoSpec *remove, TachoSpec *put)
{
  g_assert_true(try_change(remove, put, NULL));
  GPtrArray *refusals = new_messages();
  g_autoptr(TachoRegistry) registry = tacho_spec_store_load(refusals);
  g_assert_cmpstr(join_lines(refusals), ==, "");
  return loaded_labels(registry);
}

static void
test_restart(void)
{
  TachoSpec *other = parse_spec(sample_json("Other", SAMPLE_PART, 2));
  g_assert_cmpstr(labels_after(NULL, NULL), ==, "");
  g_assert_cmpstr(labels_after(NULL, sample_spec(SAMPLE_PART, 2)), ==, "Core r0p2");
  g_assert_cmpstr(labels_after(NULL, sample_spec(SAMPLE_PART, 3)), ==, "Core r0p2, Core r0p3");
  g_assert_cmpstr(labels_after(NULL, other), ==, "Core r0p3, Other r0p2");
  g_assert_cmpstr(labels_after(other, NULL), ==, "Core r0p3");
}

static void
assert_replaced_and_removed(GFile *file, bool file_stays)
{
  TachoSpec *own = parse_spec(sample_json("Own", SAMPLE_PART, 0));
  g_assert_cmpstr(labels_after(NULL, NULL), ==, "Core r0p0");
  g_assert_cmpstr(labels_after(NULL, own), ==, "Own r0p0");
  g_assert_cmpstr(labels_after(own, NULL), ==, "");
  g_assert_cmpint(g_file_query_exists(file, NULL), ==, file_stays);
  g_assert_cmpstr(labels_after(NULL, own), ==, "Own r0p0");
}

static void
test_system_folder(void)
{
  assert_replaced_and_removed(
      write_spec(g_get_system_data_dirs()[0], "a.json", sample_json("Core", SAMPLE_PART, 0)), true);
}

static void
test_subfolder(void)
{
  assert_replaced_and_removed(
      write_spec(g_get_user_data_dir(), "arm/a.json", sample_json("Core", SAMPLE_PART, 0)), true);
}

static void
test_copied_in(void)
{
  assert_replaced_and_removed(
      write_spec(g_get_user_data_dir(), "0.json", sample_json("Core", SAMPLE_PART, 0)), false);
}

static void
test_unreadable_file(void)
{
  GFile *broken = write_spec(g_get_user_data_dir(), "broken.json", "{");
  write_spec(g_get_user_data_dir(), "good.json", sample_json("Core", SAMPLE_PART, 0));
  GPtrArray *refusals = new_messages();
  g_autoptr(TachoRegistry) registry = tacho_spec_store_load(refusals);
  g_assert_cmpstr(loaded_labels(registry), ==, "Core r0p0");
  assert_contains(join_lines(refusals), "broken.json: This is not valid JSON");
  g_assert_true(try_change(sample_spec(SAMPLE_PART, 0), NULL, NULL));
  g_assert_cmpstr(read_text(g_file_peek_path(broken)), ==, "{");
}

static void
test_newer_file(void)
{
  const char *newer = json("{'$schema': 'v2.0.schema.json'}");
  GFile *file = write_spec(g_get_user_data_dir(), "0x41d0c-r0p0.json", newer);
  GPtrArray *refusals = new_messages();
  tacho_registry_free(tacho_spec_store_load(refusals));
  assert_contains(join_lines(refusals),
                  "0x41d0c-r0p0.json: This specification has the newer format version 2");
  g_autoptr(GError) error = NULL;
  g_assert_false(try_change(sample_spec(SAMPLE_PART, 0), sample_spec(SAMPLE_PART, 0), &error));
  g_assert_cmpstr(error->message, ==, g_ptr_array_index(refusals, 0));
  g_assert_cmpstr(read_text(g_file_peek_path(file)), ==, newer);
  parse_spec(json("{'$schema': 'v1.9.schema.json', %s", sample_json("Core", SAMPLE_PART, 0) + 1));
}

static void
test_unwritable_folder(void)
{
  g_autoptr(GError) error = NULL;
  write_text(keep(g_build_filename(g_get_user_data_dir(), "tacho", NULL)), "in the way");
  g_assert_false(try_change(NULL, sample_spec(SAMPLE_PART, 0), &error));
  assert_contains(error->message, "tacho/specs");
}

static void
test_folder(void)
{
  write_text(scratch_path("in/a.json"), sample_json("Earlier", SAMPLE_PART, 0));
  write_text(scratch_path("in/b/c/d.JSON"), sample_json("Later", SAMPLE_PART, 0));
  write_text(scratch_path("in/schema.json"), "{}");
  write_text(scratch_path("in/notes/readme.txt"), "Not JSON");
  g_autoptr(TachoSpecBatch) batch = tacho_spec_batch_new();
  tacho_spec_batch_read(batch, file_at(scratch_path("in")), NULL);
  g_assert_cmpuint(batch->specs->len, ==, 1);
  g_assert_cmpstr(((const TachoSpec *)batch->specs->pdata[0])->product, ==, "Later");
  assert_contains(join_lines(batch->warnings), "d.JSON: ");
  g_assert_cmpuint(batch->refusals->len, ==, 1);
  assert_contains(join_lines(batch->refusals), "schema.json: product_configuration: ");
  tacho_spec_batch_read(batch, file_at(scratch_path("in/notes")), NULL);
  assert_contains(join_lines(batch->refusals), "notes: The folder has no .json files");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/store/revision-choice", test_revision_choice);
  g_test_add_func("/store/restart", test_restart);
  g_test_add_func("/store/system-folder", test_system_folder);
  g_test_add_func("/store/subfolder", test_subfolder);
  g_test_add_func("/store/copied-in", test_copied_in);
  g_test_add_func("/store/unreadable-file", test_unreadable_file);
  g_test_add_func("/store/newer-file", test_newer_file);
  g_test_add_func("/store/unwritable-folder", test_unwritable_folder);
  g_test_add_func("/store/folder", test_folder);
  return g_test_run();
}
