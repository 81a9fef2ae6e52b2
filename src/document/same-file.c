#include "document/same-file.h"

#include "base/files.h"

static void
find_in_thread(GTask *task, gpointer file, gpointer task_data, GCancellable *cancellable)
{
  GPtrArray *files = task_data;
  guint index;
  const bool is_open = g_ptr_array_find_with_equal_func(files, file, (GEqualFunc)tacho_file_is_same, &index);
  g_task_return_pointer(task, is_open ? g_object_ref(g_ptr_array_index(files, index)) : NULL,
                        is_open ? g_object_unref : NULL);
}

void
tacho_documents_find_file_async(GListModel *documents, GFile *file, GAsyncReadyCallback callback,
                                gpointer user_data)
{
  GPtrArray *files = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < g_list_model_get_n_items(documents); i++) {
    g_autoptr(TachoDocument) document = g_list_model_get_item(documents, i);
    g_ptr_array_add(files, g_object_ref(tacho_document_get_file(document)));
  }
  g_autoptr(GTask) task = g_task_new(file, NULL, callback, user_data);
  g_task_set_task_data(task, files, (GDestroyNotify)g_ptr_array_unref);
  g_task_run_in_thread(task, find_in_thread);
}

GFile *
tacho_documents_find_file_finish(GAsyncResult *result)
{
  return g_task_propagate_pointer(G_TASK(result), NULL);
}
