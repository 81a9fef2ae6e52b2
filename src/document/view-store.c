#include "document/view-store.h"

#include "base/files.h"
#include "base/json.h"

#include <glib/gi18n.h>

enum {
  /* Part of the format: with other values no saved view would be found. */
  SAMPLE_SIZE = 64 * 1024,
  SAMPLE_COUNT = 64,

  LONGEST_STRING_KIB = 32 * 1024,
};

typedef struct {
  GTaskThreadFunc run;
  GFile *file;
  char *text;
  char *text_before;
} Job;

static GThreadPool *worker;

void
tacho_stored_view_free(TachoStoredView *stored)
{
  g_clear_object(&stored->file);
  g_clear_pointer(&stored->view, json_node_unref);
  g_free(stored->problem);
  g_free(stored);
}

/* Reading all of a large trace would take longer than opening it, so this takes samples from end to end. NULL
 * for what can be read only once, such as a pipe. */
static char *
dup_fingerprint(GFile *trace, GCancellable *cancellable)
{
  g_autoptr(GFileInfo) info =
      g_file_query_info(trace, G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_SIZE,
                        G_FILE_QUERY_INFO_NONE, cancellable, NULL);
  if (info == NULL || g_file_info_get_file_type(info) != G_FILE_TYPE_REGULAR)
    return NULL;
  g_autoptr(GFileInputStream) stream = g_file_read(trace, cancellable, NULL);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autofree guchar *sample = g_malloc(SAMPLE_SIZE);
  const goffset size = g_file_info_get_size(info);
  g_autofree char *digits = g_strdup_printf("%" G_GOFFSET_FORMAT "\n", size);
  g_checksum_update(checksum, (const guchar *)digits, -1);
  for (goffset i = 0; i < SAMPLE_COUNT && i * SAMPLE_SIZE < size; i++) {
    const goffset offset = MAX(i * SAMPLE_SIZE, (size - SAMPLE_SIZE) * i / (SAMPLE_COUNT - 1));
    gsize length;
    if (stream == NULL || !g_seekable_seek(G_SEEKABLE(stream), offset, G_SEEK_SET, cancellable, NULL) ||
        !g_input_stream_read_all(G_INPUT_STREAM(stream), sample, SAMPLE_SIZE, &length, cancellable, NULL))
      return NULL;
    g_checksum_update(checksum, sample, (gssize)length);
  }
  return g_strdup(g_checksum_get_string(checksum));
}

static JsonNode *
read_view(GFile *file, GError **error)
{
  g_autofree char *text = tacho_file_load_text(file, NULL, error);
  g_autoptr(JsonNode) view = text != NULL ? tacho_json_parse(text, LONGEST_STRING_KIB, error) : NULL;
  uint64_t version;
  if (view == NULL)
    return NULL;
  if (!tacho_json_number(tacho_json_member(view, "tacho_view"), 10, &version)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _("It has no version"));
    return NULL;
  }
  if (version > TACHO_VIEW_VERSION) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _("A newer Tacho saved it"));
    return NULL;
  }
  return g_steal_pointer(&view);
}

static void
load_from(TachoStoredView *stored)
{
  g_autoptr(GError) error = NULL;
  if (!g_file_query_exists(stored->file, NULL))
    return;
  stored->view = read_view(stored->file, &error);
  if (stored->view != NULL)
    return;
  const bool must_stay = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED) ||
                         g_error_matches(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED);
  g_autofree char *aside = must_stay ? NULL : tacho_file_set_aside(stored->file, NULL);
  if (aside != NULL) {
    /* Translators: a reason, and a path. */
    stored->problem =
        g_strdup_printf(_("The saved view cannot be read: %s. It is kept as %s."), error->message, aside);
  } else {
    stored->problem =
        g_strdup_printf(_("The saved view cannot be read, and no changes will be saved: %s"), error->message);
    g_clear_object(&stored->file);
  }
}

static void
load(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TachoStoredView *stored = g_new0(TachoStoredView, 1);
  g_autofree char *fingerprint = dup_fingerprint(((Job *)data)->file, cancellable);
  if (fingerprint != NULL) {
    g_autofree char *name = g_strconcat(fingerprint, ".json", NULL);
    stored->file = g_file_new_build_filename(g_get_user_state_dir(), "tacho", "views", name, NULL);
    load_from(stored);
  }
  g_task_return_pointer(task, stored, (GDestroyNotify)tacho_stored_view_free);
}

static void
add_elements(GHashTable *set, JsonArray *array)
{
  for (guint i = 0; array != NULL && i < json_array_get_length(array); i++)
    g_hash_table_add(set, json_to_string(json_array_get_element(array, i), FALSE));
}

static void
keep_others(JsonNode *own, JsonNode *before, JsonNode *on_disk, const char *name)
{
  JsonArray *found = tacho_json_array(tacho_json_member(on_disk, name));
  if (found == NULL)
    return;
  if (tacho_json_array(tacho_json_member(own, name)) == NULL)
    json_object_set_array_member(json_node_get_object(own), name, json_array_new());
  JsonArray *kept = tacho_json_array(tacho_json_member(own, name));
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  add_elements(known, kept);
  add_elements(known, tacho_json_array(tacho_json_member(before, name)));
  for (guint i = 0; i < json_array_get_length(found); i++)
    if (g_hash_table_add(known, json_to_string(json_array_get_element(found, i), FALSE)))
      json_array_add_element(kept, json_array_dup_element(found, i));
}

static void
save(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  g_autoptr(JsonNode) own = json_from_string(job->text, NULL);
  g_autoptr(JsonNode) before = job->text_before != NULL ? json_from_string(job->text_before, NULL) : NULL;
  g_autoptr(JsonNode) on_disk = read_view(job->file, NULL);
  keep_others(own, before, on_disk, "marks");
  keep_others(own, before, on_disk, "queries");
  g_autofree char *text = json_to_string(own, TRUE);
  GError *error = NULL;
  if (tacho_file_make_parents(job->file, &error) &&
      tacho_file_save_private(job->file, text, strlen(text), &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
free_job(gpointer data)
{
  Job *job = data;
  g_object_unref(job->file);
  g_free(job->text);
  g_free(job->text_before);
  g_free(job);
}

static void
run_job(gpointer data, gpointer unused)
{
  g_autoptr(GTask) task = data;
  Job *job = g_task_get_task_data(task);
  job->run(task, NULL, job, g_task_get_cancellable(task));
}

static void
start(Job job, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, g_memdup2(&job, sizeof job), free_job);
  if (worker == NULL)
    worker = g_thread_pool_new(run_job, NULL, 1, FALSE, NULL);
  g_thread_pool_push(worker, task, NULL);
}

void
tacho_view_store_load_async(GFile *trace, GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_return_if_fail(G_IS_FILE(trace));
  start((Job){ .run = load, .file = g_object_ref(trace) }, cancellable, callback, user_data);
}

TachoStoredView *
tacho_view_store_load_finish(GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer(G_TASK(result), error);
}

void
tacho_view_store_save_async(GFile *file, const char *text, const char *text_before,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail(G_IS_FILE(file) && text != NULL);
  start((Job){ save, g_object_ref(file), g_strdup(text), g_strdup(text_before) }, NULL, callback, user_data);
}

gboolean
tacho_view_store_save_finish(GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean(G_TASK(result), error);
}

void
tacho_view_store_wait(void)
{
  if (worker != NULL)
    g_thread_pool_free(g_steal_pointer(&worker), FALSE, TRUE);
}
