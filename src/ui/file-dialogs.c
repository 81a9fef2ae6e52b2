#include "ui/file-dialogs.h"

#include "base/format.h"

#include <glib/gi18n.h>

static void
on_response(GtkNativeDialog *dialog, int response, gpointer user_data)
{
  g_autoptr(GTask) task = user_data;
  GListModel *files =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog)) : NULL;
  if (files != NULL && g_list_model_get_n_items(files) == 0)
    g_clear_object(&files);
  g_task_return_pointer(task, files, files != NULL ? g_object_unref : NULL);
  g_object_unref(dialog);
}

static void
show_chooser(GtkFileChooserNative *chooser, GtkWindow *parent, GAsyncReadyCallback callback,
             gpointer user_data)
{
  g_signal_connect(chooser, "response", G_CALLBACK(on_response),
                   g_task_new(parent, NULL, callback, user_data));
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void
add_filter(GtkFileChooserNative *chooser, const char *name, const char *const *patterns)
{
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, name);
  for (; *patterns != NULL; patterns++)
    gtk_file_filter_add_pattern(filter, *patterns);
  gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(chooser), filter);
}

void
tacho_choose_traces_async(GtkWindow *parent, GAsyncReadyCallback callback, gpointer user_data)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
      _("Open Trace"), parent, GTK_FILE_CHOOSER_ACTION_OPEN, _("_Open"), _("_Cancel"));
  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser), TRUE);
  /* Traces go by many names, and are told by their content. */
  add_filter(chooser, _("Traces"),
             (const char *const[]){ "*trace*", "*perfetto*", "*.pb", "*.pb.*", "*.proto", NULL });
  add_filter(chooser, _("All Files"), (const char *const[]){ "*", NULL });
  show_chooser(chooser, parent, callback, user_data);
}

void
tacho_choose_destination_async(GtkWindow *parent, const char *title, const char *name,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new(title, parent, GTK_FILE_CHOOSER_ACTION_SAVE, _("_Save"), _("_Cancel"));
  gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
  show_chooser(chooser, parent, callback, user_data);
}

GListModel *
tacho_choose_finish(GAsyncResult *result)
{
  return g_task_propagate_pointer(G_TASK(result), NULL);
}

char *
tacho_file_dup_name(GFile *file)
{
  g_autofree char *basename = g_file_get_basename(file);
  g_autofree char *name = g_filename_display_name(basename != NULL ? basename : "");
  return tacho_printable(name);
}

char *
tacho_file_dup_folder(GFile *file)
{
  g_autoptr(GFile) parent = g_file_get_parent(file);
  g_autofree char *folder = parent != NULL ? g_file_get_parse_name(parent) : g_strdup("");
  const char *home = g_get_home_dir();
  const size_t length = strlen(home);
  const bool is_in_home =
      length > 1 && strncmp(folder, home, length) == 0 && (folder[length] == '/' || folder[length] == '\0');
  g_autofree char *shortened = is_in_home ? g_strconcat("~", folder + length, NULL) : NULL;
  return tacho_printable(is_in_home ? shortened : folder);
}
