#include "ui/widgets/destination.h"

#include "document/same-file.h"
#include "ui/compat/file-dialogs.h"
#include "ui/widgets/toasts.h"

#include <glib/gi18n.h>

static void
on_checked(GObject *destination, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(GTask) task = user_data;
  g_autoptr(GFile) open_trace = tacho_documents_find_file_finish(result);
  g_autofree char *name = tacho_file_dup_name(G_FILE(destination));
  if (open_trace == NULL)
    g_task_return_pointer(task, g_object_ref(destination), g_object_unref);
  else
    g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_BUSY, _("Could not save “%s”: %s"), name,
                            _("It is a trace that is open here"));
  g_application_release(g_application_get_default());
}

static void
on_chosen(GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(GTask) task = user_data;
  g_autoptr(GListModel) files = tacho_choose_finish(result);
  g_autoptr(GFile) destination = files != NULL ? g_list_model_get_item(files, 0) : NULL;
  if (destination == NULL) {
    g_task_return_pointer(task, NULL, NULL);
    return;
  }
  GListModel *documents = g_task_get_task_data(task);
  g_application_hold(g_application_get_default());
  tacho_documents_find_file_async(documents, destination, on_checked, g_steal_pointer(&task));
}

void
tacho_choose_destination_async(gpointer widget, GListModel *documents, const char *title, const char *name,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail(GTK_IS_WIDGET(widget));
  g_return_if_fail(G_IS_LIST_MODEL(documents));
  GTask *task = g_task_new(widget, NULL, callback, user_data);
  g_task_set_task_data(task, g_object_ref(documents), g_object_unref);
  tacho_choose_to_save_async(GTK_WINDOW(gtk_widget_get_root(widget)), title, name, on_chosen, task);
}

GFile *
tacho_choose_destination_finish_quietly(GAsyncResult *result, GError **error)
{
  g_return_val_if_fail(G_IS_TASK(result), NULL);
  return g_task_propagate_pointer(G_TASK(result), error);
}

GFile *
tacho_choose_destination_finish(GAsyncResult *result)
{
  g_autoptr(GError) error = NULL;
  GFile *destination = tacho_choose_destination_finish_quietly(result, &error);
  GtkWidget *widget = g_task_get_source_object(G_TASK(result));
  if (error != NULL && gtk_widget_get_root(widget) != NULL)
    tacho_toast_outcome(widget, error->message, TRUE);
  return destination;
}
