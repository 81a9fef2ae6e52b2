#include "target/local/event-list.h"

#include "target/local/recorder-process.h"
#include "target/local/rights.h"
#include "target/probe-report.h"

#include <glib/gi18n-lib.h>
#include <sys/wait.h>
#include <unistd.h>

static GStrv
list_events(GCancellable *cancellable, GError **error)
{
  const bool is_root = geteuid() == 0;
  g_autofree char *recorder = tacho_recorder_find(error);
  g_autofree char *pkexec =
      recorder != NULL && !is_root ? tacho_rights_find_pkexec(TACHO_RIGHTS_TO_LIST_EVENTS, error) : NULL;
  if (*error != NULL)
    return NULL;
  const char *const argv[] = { pkexec, "--disable-internal-agent", recorder, "--events", NULL };
  int status;
  g_autofree char *output = tacho_program_run(
      is_root ? argv + 2 : argv, &(TachoProgramOptions){ .cancellable = cancellable }, &status, error);
  if (output == NULL || status == 0)
    return output != NULL ? tacho_probe_report_dup_events(output) : NULL;
  g_autofree char *line = tacho_output_dup_last_line(output);
  if (is_root ||
      !tacho_rights_explain_pkexec(TACHO_RIGHTS_TO_LIST_EVENTS, W_EXITCODE(MAX(status, 0), 0), output, error))
    tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED, _("The kernel’s events cannot be listed: %s"),
                         line);
  return NULL;
}

static void
list_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  GStrv events = list_events(cancellable, &error);
  if (events != NULL)
    g_task_return_pointer(task, events, (GDestroyNotify)g_strfreev);
  else
    g_task_return_error(task, error);
}

void
tacho_local_list_events_async(GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_run_in_thread(task, list_in_thread);
}

GStrv
tacho_local_list_events_finish(GAsyncResult *result, GError **error)
{
  g_return_val_if_fail(g_task_is_valid(result, NULL), NULL);
  return g_task_propagate_pointer(G_TASK(result), error);
}
