#include "analysis/profile/debuginfod.h"

#include "analysis/profile/symbol-files.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"

typedef struct Client Client;

/* From elfutils/debuginfod.h. The library is loaded on request, as libdw and perf do it: linking would load
 * curl and its TLS into every run. */
typedef struct {
  Client *(*begin)(void);
  int (*find_debuginfo)(Client *client, const char *build_id, int length, char **path);
  void (*set_progressfn)(Client *client, int (*is_cancelled)(Client *client, long done, long total));
  void (*end)(Client *client);
} Library;

static bool
find_function(void *handle, const char *name, void *function)
{
  void *address = dlsym(handle, name);
  memcpy(function, (const void *)&address, sizeof address);
  return address != NULL;
}

/* It stays loaded, since curl cannot be unloaded safely. */
static bool
load_library(Library *library, GError **error)
{
  void *handle = dlopen(LIBRARY, RTLD_NOW);
  if (handle != NULL && find_function(handle, "debuginfod_begin", (void *)&library->begin) &&
      find_function(handle, "debuginfod_find_debuginfo", (void *)&library->find_debuginfo) &&
      find_function(handle, "debuginfod_set_progressfn", (void *)&library->set_progressfn) &&
      find_function(handle, "debuginfod_end", (void *)&library->end))
    return true;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
              _("debuginfod needs elfutils’ %s, which is not installed"), LIBRARY);
  return false;
}

void
tacho_downloads_free(TachoDownloads *downloads)
{
  g_ptr_array_unref(downloads->folders);
  g_free(downloads->failure);
  g_free(downloads);
}

char *
tacho_downloads_dup_outcome(const TachoDownloads *downloads)
{
  if (downloads->wanted == 0)
    return g_strdup(_("No module with a build id lacks symbols, so debuginfod was not asked"));
  g_autofree char *found =
      g_strdup_printf(ngettext("debuginfod gave the symbols of %u of %u module",
                               "debuginfod gave the symbols of %u of %u modules", downloads->wanted),
                      downloads->folders->len, downloads->wanted);
  return g_strjoin(": ", found, downloads->failure, NULL);
}

bool
tacho_debuginfod_check_servers(GError **error)
{
  const char *urls = g_getenv("DEBUGINFOD_URLS");
  if (urls != NULL && urls[strspn(urls, " ")] != '\0')
    return true;
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                      _("No debuginfod server is known; set DEBUGINFOD_URLS to its address"));
  return false;
}

/* A stored name alone may be only "gzip+0x4330", or that of an exported function nearby. */
static bool
could_file_add_to(const TachoStacks *stacks, const TachoStackFrame *frame)
{
  uint32_t count = 0;
  tacho_stacks_find_symbol(stacks, frame, &count);
  return frame->name == TACHO_NO_STRING && count <= 1 &&
         tacho_stacks_find_line(stacks, frame).file == TACHO_NO_STRING;
}

/* Flags by module. */
static bool *
find_unnamed_modules(const TachoStacks *stacks)
{
  bool *is_unnamed = g_new0(bool, tacho_record_set_count(&stacks->modules));
  for (uint32_t id = 0; id < tacho_record_set_count(&stacks->frames); id++) {
    const TachoStackFrame *frame = tacho_stacks_frame(stacks, id);
    is_unnamed[frame->module] |= could_file_add_to(stacks, frame);
  }
  return is_unnamed;
}

static void
list_wanted(const TachoTrace *trace, const TachoSymbolFiles *files, GHashTable *build_ids,
            GCancellable *cancellable)
{
  g_autofree bool *is_unnamed = find_unnamed_modules(&trace->stacks);
  for (uint32_t id = 0;
       id < tacho_record_set_count(&trace->stacks.modules) && !g_cancellable_is_cancelled(cancellable);
       id++) {
    const TachoModule *module = tacho_stacks_module(&trace->stacks, id);
    const char *path = tacho_trace_string(trace, module->path),
               *build_id = tacho_trace_string(trace, module->build_id);
    /* The kernel's file is huge, and its addresses are not those of the samples. */
    if (!is_unnamed[id] || build_id == NULL || *build_id == '\0' || g_strcmp0(path, "/kernel") == 0)
      continue;
    g_autoptr(GPtrArray) found = tacho_symbol_files_load(files, path, build_id);
    if (found->len == 0 || tacho_elf_symbols_are_stripped(g_ptr_array_index(found, found->len - 1)))
      g_hash_table_add(build_ids, (gpointer)build_id);
  }
}

static int
is_cancelled(Client *client, long done, long total)
{
  return g_cancellable_is_cancelled(g_cancellable_get_current());
}

static void
download(const Library *library, Client *client, const char *build_id, TachoDownloads *downloads)
{
  char *path = NULL;
  const int outcome = library->find_debuginfo(client, build_id, 0, &path);
  if (outcome >= 0) {
    close(outcome);
    g_ptr_array_add(downloads->folders, g_path_get_dirname(path));
  } else if (outcome != -ENOENT && downloads->failure == NULL) {
    downloads->failure = g_strdup(g_strerror(-outcome));
  }
  free(path);
}

TachoDownloads *
tacho_debuginfod_fetch(const TachoTrace *const *traces, const char *const *folders, GCancellable *cancellable,
                       GError **error)
{
  Library library;
  if (!tacho_debuginfod_check_servers(error) || !load_library(&library, error))
    return NULL;
  Client *client = library.begin();
  if (client == NULL) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "debuginfod: %s", g_strerror(ENOMEM));
    return NULL;
  }
  g_autoptr(TachoSymbolFiles) files = tacho_symbol_files_new(folders, cancellable);
  g_autoptr(GHashTable) build_ids = g_hash_table_new(g_str_hash, g_str_equal);
  for (; *traces != NULL; traces++)
    list_wanted(*traces, files, build_ids, cancellable);

  g_autoptr(TachoDownloads) downloads = g_new(TachoDownloads, 1);
  *downloads = (TachoDownloads){ g_ptr_array_new_with_free_func(g_free), g_hash_table_size(build_ids) };
  g_autoptr(GCancellable) current = cancellable != NULL ? g_object_ref(cancellable) : g_cancellable_new();
  g_cancellable_push_current(current);
  library.set_progressfn(client, is_cancelled);
  GHashTableIter each;
  gpointer build_id;
  for (g_hash_table_iter_init(&each, build_ids);
       !g_cancellable_is_cancelled(current) && g_hash_table_iter_next(&each, &build_id, NULL);)
    download(&library, client, build_id, downloads);
  g_cancellable_pop_current(current);
  library.end(client);
  return g_cancellable_set_error_if_cancelled(current, error) ? NULL : g_steal_pointer(&downloads);
}

typedef struct {
  GPtrArray *traces;
  GStrv folders;
} Request;

static void
fetch_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  TachoDownloads *downloads =
      tacho_debuginfod_fetch((const TachoTrace *const *)request->traces->pdata,
                             (const char *const *)request->folders, cancellable, &error);
  g_ptr_array_unref(request->traces);
  g_strfreev(request->folders);
  if (downloads != NULL)
    g_task_return_pointer(task, downloads, (GDestroyNotify)tacho_downloads_free);
  else
    g_task_return_error(task, error);
}

void
tacho_debuginfod_fetch_async(const TachoTrace *const *traces, const char *const *folders,
                             GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail(traces[0] != NULL);
  const Request request = { g_ptr_array_new_null_terminated(2, (GDestroyNotify)tacho_trace_unref, TRUE),
                            g_strdupv((GStrv)folders) };
  for (; *traces != NULL; traces++)
    g_ptr_array_add(request.traces, tacho_trace_ref((TachoTrace *)*traces));
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, g_memdup2(&request, sizeof request), g_free);
  /* elfutils 0.192 does not call is_cancelled() until a server has answered. */
  g_task_set_return_on_cancel(task, TRUE);
  g_task_run_in_thread(task, fetch_in_thread);
}

TachoDownloads *
tacho_debuginfod_fetch_finish(GAsyncResult *result, GError **error)
{
  g_return_val_if_fail(g_task_is_valid(result, NULL), NULL);
  return g_task_propagate_pointer(G_TASK(result), error);
}
