#include "ui/file-dialogs.h"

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
tacho_choose_async(GtkWindow *parent, TachoChoice choice, GAsyncReadyCallback callback, gpointer user_data)
{
  static const struct {
    const char *title;
    const char *kind;
    const char *patterns[10];
  } choices[] = {
    /* Traces go by many names, and are told by their content. The first covers .ctrace, .atrace, .systrace
     * and the kernel's own "trace". */
    [TACHO_CHOOSE_TRACES] = { N_("Open Trace"),
                              N_("Traces"),
                              { "*trace*", "*perfetto*", "*.pb", "*.pb.*", "*.proto", "*.txt", "*.html",
                                "*.dat", "*.zip" } },
    [TACHO_CHOOSE_SPECS] = { N_("Add Specifications"), N_("JSON Files"), { "*.json", "*.JSON" } },
    [TACHO_CHOOSE_SPEC_FOLDER] = { N_("Add a Folder of Specifications") },
    [TACHO_CHOOSE_SYMBOL_FOLDER] = { N_("Add a Folder of Symbols") },
    [TACHO_CHOOSE_TRACEBOX] = { N_("Choose a tracebox for the Device") },
    [TACHO_CHOOSE_SETUP] = { N_("Open Setup"), N_("JSON Files"), { "*.json", "*.JSON" } },
    [TACHO_CHOOSE_TEXT_CONFIG] = { N_("Use a Text Config"),
                                   N_("Text Configs"),
                                   { "*.pbtx*", "*.txtpb", "*.textproto", "*.cfg", "*.txt" } },
  };
  const GtkFileChooserAction action =
      choice == TACHO_CHOOSE_SPEC_FOLDER || choice == TACHO_CHOOSE_SYMBOL_FOLDER
          ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
          : GTK_FILE_CHOOSER_ACTION_OPEN;
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new(_(choices[choice].title), parent, action, _("_Open"), _("_Cancel"));
  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(chooser),
                                       choice == TACHO_CHOOSE_TRACES || choice == TACHO_CHOOSE_SPECS);
  if (choices[choice].kind != NULL) {
    add_filter(chooser, _(choices[choice].kind), choices[choice].patterns);
    add_filter(chooser, _("All Files"), (const char *const[]){ "*", NULL });
  }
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
