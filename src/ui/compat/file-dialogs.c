#include "ui/compat/file-dialogs.h"

#include "ui/compat/dialogs.h"

#include <glib/gi18n.h>

typedef enum {
  OPEN_ONE,
  OPEN_SEVERAL,
  OPEN_FOLDER,
  SAVE,
} Purpose;

typedef struct {
  Purpose purpose;
  const char *title;
  const char *name;    /* to save under, or NULL */
  GListModel *filters; /* or NULL */
  GFile *folder;       /* to begin in, or NULL */
} Request;

/* Takes the files. */
static void
return_files(GTask *task, GListModel *files_or_null)
{
  if (files_or_null != NULL && g_list_model_get_n_items(files_or_null) == 0)
    g_clear_object(&files_or_null);
  g_task_return_pointer(task, files_or_null, files_or_null != NULL ? g_object_unref : NULL);
}

#if GTK_CHECK_VERSION(4, 10, 0)

static GListModel *
finish_dialog(GtkFileDialog *dialog, Purpose purpose, GAsyncResult *result, GError **error)
{
  if (purpose == OPEN_SEVERAL)
    return gtk_file_dialog_open_multiple_finish(dialog, result, error);
  g_autoptr(GFile) file = NULL;
  if (purpose == SAVE)
    file = gtk_file_dialog_save_finish(dialog, result, error);
  else if (purpose == OPEN_FOLDER)
    file = gtk_file_dialog_select_folder_finish(dialog, result, error);
  else
    file = gtk_file_dialog_open_finish(dialog, result, error);
  GListStore *files = g_list_store_new(G_TYPE_FILE);
  if (file != NULL)
    g_list_store_append(files, file);
  return G_LIST_MODEL(files);
}

static void
on_chosen(GObject *dialog, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(GTask) task = user_data;
  g_autoptr(GError) error = NULL;
  GListModel *files =
      finish_dialog(GTK_FILE_DIALOG(dialog), GPOINTER_TO_INT(g_task_get_task_data(task)), result, &error);
  if (error != NULL && !g_error_matches(error, GTK_DIALOG_ERROR, GTK_DIALOG_ERROR_DISMISSED) &&
      !g_error_matches(error, GTK_DIALOG_ERROR, GTK_DIALOG_ERROR_CANCELLED))
    tacho_show_alert(g_task_get_source_object(task), _("Could Not Choose a File"), error->message);
  return_files(task, files);
}

static void
show_chooser(const Request *request, GtkWindow *parent, GTask *task)
{
  static void (*const starts[])(GtkFileDialog *, GtkWindow *, GCancellable *, GAsyncReadyCallback,
                                gpointer) = {
    [OPEN_ONE] = gtk_file_dialog_open,
    [OPEN_SEVERAL] = gtk_file_dialog_open_multiple,
    [OPEN_FOLDER] = gtk_file_dialog_select_folder,
    [SAVE] = gtk_file_dialog_save,
  };
  g_autoptr(GtkFileDialog) dialog = gtk_file_dialog_new();
  gtk_file_dialog_set_title(dialog, request->title);
  gtk_file_dialog_set_initial_name(dialog, request->name);
  if (request->folder != NULL)
    gtk_file_dialog_set_initial_folder(dialog, request->folder);
  gtk_file_dialog_set_filters(dialog, request->filters);
  g_task_set_task_data(task, GINT_TO_POINTER(request->purpose), NULL);
  starts[request->purpose](dialog, parent, NULL, on_chosen, task);
}

#else

static void
on_response(GtkFileChooser *chooser, int response, gpointer user_data)
{
  g_autoptr(GTask) task = user_data;
  return_files(task, response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL);
  g_object_unref(chooser);
}

static void
show_chooser(const Request *request, GtkWindow *parent, GTask *task)
{
  GtkFileChooserAction action = GTK_FILE_CHOOSER_ACTION_OPEN;
  if (request->purpose == SAVE)
    action = GTK_FILE_CHOOSER_ACTION_SAVE;
  else if (request->purpose == OPEN_FOLDER)
    action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER;
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(
      request->title, parent, action, request->purpose == SAVE ? _("_Save") : _("_Open"), _("_Cancel")));
  gtk_file_chooser_set_select_multiple(chooser, request->purpose == OPEN_SEVERAL);
  if (request->name != NULL)
    gtk_file_chooser_set_current_name(chooser, request->name);
  if (request->folder != NULL)
    gtk_file_chooser_set_current_folder(chooser, request->folder, NULL);
  for (guint i = 0; request->filters != NULL && i < g_list_model_get_n_items(request->filters); i++) {
    g_autoptr(GtkFileFilter) filter = g_list_model_get_item(request->filters, i);
    gtk_file_chooser_add_filter(chooser, filter);
  }
  g_signal_connect(chooser, "response", G_CALLBACK(on_response), task);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

#endif

static void
add_filter(GListStore *filters, const char *name, const char *const *patterns)
{
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, name);
  for (; *patterns != NULL; patterns++)
    gtk_file_filter_add_pattern(filter, *patterns);
  g_list_store_append(filters, filter);
}

/* Traces go by many names, and are told by their content. The first covers .ctrace, .atrace, .systrace and
 * the kernel's own "trace". */
#define TRACE_PATTERNS                                                                                       \
  "*trace*", "*perfetto*", "*.pb", "*.pb.*", "*.proto", "*.txt", "*.html", "*.dat", "*.data", "perf.data*",  \
      "*.json", "*.zip", "*.gz", "*.zst", "*.xz", "*.bz2", "*.lz4", "*.tar", "*.tgz"

void
tacho_choose_beside_async(GtkWindow *parent, TachoChoice choice, GFile *file_or_null,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  static const struct {
    Purpose purpose;
    const char *title;
    const char *kind;
    const char *patterns[20];
  } choices[] = {
    [TACHO_CHOOSE_TRACES] = { OPEN_SEVERAL, N_("Open Trace"), N_("Traces"), { TRACE_PATTERNS } },
    [TACHO_CHOOSE_RUNS_BEFORE] = { OPEN_SEVERAL,
                                   N_("Choose the Runs Before"),
                                   N_("Traces"),
                                   { TRACE_PATTERNS } },
    [TACHO_CHOOSE_RUNS_AFTER] = { OPEN_SEVERAL,
                                  N_("Choose the Runs After"),
                                  N_("Traces"),
                                  { TRACE_PATTERNS } },
    [TACHO_CHOOSE_SPECS] = { OPEN_SEVERAL,
                             N_("Add Specifications"),
                             N_("JSON Files"),
                             { "*.json", "*.JSON" } },
    [TACHO_CHOOSE_SPEC_FOLDER] = { OPEN_FOLDER, N_("Add a Folder of Specifications") },
    [TACHO_CHOOSE_SYMBOL_FOLDER] = { OPEN_FOLDER, N_("Add a Folder of Symbols") },
    [TACHO_CHOOSE_TRACEBOX] = { OPEN_ONE, N_("Choose a tracebox for the Device") },
    [TACHO_CHOOSE_SETUP] = { OPEN_ONE, N_("Open Setup"), N_("JSON Files"), { "*.json", "*.JSON" } },
    [TACHO_CHOOSE_TEXT_CONFIG] = { OPEN_ONE,
                                   N_("Use a Text Config"),
                                   N_("Text Configs"),
                                   { "*.pbtx*", "*.txtpb", "*.textproto", "*.cfg", "*.txt" } },
  };
  g_autoptr(GListStore) filters = NULL;
  if (choices[choice].kind != NULL) {
    filters = g_list_store_new(GTK_TYPE_FILE_FILTER);
    add_filter(filters, _(choices[choice].kind), choices[choice].patterns);
    add_filter(filters, _("All Files"), (const char *const[]){ "*", NULL });
  }
  g_autoptr(GFile) folder = file_or_null != NULL ? g_file_get_parent(file_or_null) : NULL;
  const Request request = { choices[choice].purpose, _(choices[choice].title), NULL, G_LIST_MODEL(filters),
                            folder };
  show_chooser(&request, parent, g_task_new(parent, NULL, callback, user_data));
}

void
tacho_choose_async(GtkWindow *parent, TachoChoice choice, GAsyncReadyCallback callback, gpointer user_data)
{
  tacho_choose_beside_async(parent, choice, NULL, callback, user_data);
}

void
tacho_choose_to_save_async(GtkWindow *parent, const char *title, const char *name,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  show_chooser(&(Request){ SAVE, title, name }, parent, g_task_new(parent, NULL, callback, user_data));
}

GListModel *
tacho_choose_finish(GAsyncResult *result)
{
  return g_task_propagate_pointer(G_TASK(result), NULL);
}
