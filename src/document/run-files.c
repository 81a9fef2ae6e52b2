#include "document/run-files.h"

#include "base/files.h"
#include "import/import.h"
#include "trace/problems.h"

#include <glib/gi18n.h>

typedef struct {
  GPtrArray *files; /* those before, then those after */
  guint count_before;
  GPtrArray *specs; /* or NULL */
  GStrv processes;  /* NULL for all */
  TachoRunFilesProgress progress;
  gpointer user_data;
  gint position; /* atomic */

  /* Of the runs that are compared. */
  char *first_warning;
  guint warning_count;
} Job;

static void
free_job(gpointer data)
{
  Job *job = data;
  g_ptr_array_unref(job->files);
  g_clear_pointer(&job->specs, g_ptr_array_unref);
  g_strfreev(job->processes);
  g_free(job->first_warning);
  g_free(job);
}

static gboolean
tell_progress(gpointer task)
{
  Job *job = g_task_get_task_data(task);
  if (!g_task_get_completed(task) && !g_cancellable_is_cancelled(g_task_get_cancellable(task)))
    job->progress((guint)g_atomic_int_get(&job->position), job->files->len, job->user_data);
  return G_SOURCE_REMOVE;
}

static bool
add_run(Job *job, guint position, TachoRuns *runs, GString *remarks, GCancellable *cancellable,
        GError **error)
{
  GFile *file = g_ptr_array_index(job->files, position);
  g_autofree char *name = tacho_file_dup_name(file);
  g_autoptr(TachoTrace) trace = tacho_import(file, NULL, NULL, cancellable, error);
  if (trace == NULL || !tacho_trace_build_indexes(trace, cancellable, error)) {
    g_prefix_error(error, "%s: ", name);
    return false;
  }
  const TachoScope scope = tacho_scope_new_whole(trace);
  g_autoptr(TachoSpecBindings) bindings =
      tacho_spec_bindings_new(trace, job->specs != NULL ? &(TachoRegistry){ job->specs } : NULL, NULL);
  if (!tacho_runs_add(runs, position < job->count_before ? TACHO_SIDE_BEFORE : TACHO_SIDE_AFTER, &scope,
                      bindings, cancellable)) {
    g_string_append(remarks, remarks->len > 0 ? " · " : "");
    g_string_append_printf(remarks, _("%s: This run is left out, because too much of it is missing"), name);
  } else {
    const char *warning = tacho_trace_find_chief_warning(trace, &job->warning_count);
    if (warning != NULL && job->first_warning == NULL)
      job->first_warning = g_strdup_printf("%s: %s", name, warning);
  }
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static void
compare_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr(TachoRuns) runs = tacho_runs_new(TACHO_COMPARE_ALL, (const char *const *)job->processes);
  g_autoptr(GString) remarks = g_string_new(NULL);
  for (guint i = 0; i < job->files->len; i++) {
    g_autoptr(GSource) idle = g_idle_source_new();
    GError *error = NULL;
    g_atomic_int_set(&job->position, (gint)i);
    g_task_attach_source(task, idle, tell_progress);
    if (!add_run(job, i, runs, remarks, cancellable, &error)) {
      g_task_return_error(task, error);
      return;
    }
  }
  const uint32_t fewest =
      MIN(tacho_runs_count(runs, TACHO_SIDE_BEFORE), tacho_runs_count(runs, TACHO_SIDE_AFTER));
  if (fewest == 0) {
    g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_FAILED, "%s\n%s",
                            _("Too few runs are left to compare"), remarks->str);
    return;
  }
  if (tacho_runs_find_absent_process(runs) != NULL) {
    g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("No run has a process “%s”"),
                            tacho_runs_find_absent_process(runs));
    return;
  }
  g_autofree char *warnings = tacho_warnings_dup_summary(job->first_warning, job->warning_count);
  GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_report_unref);
  for (TachoComparison kind = TACHO_COMPARE_CPU_TIME; kind <= TACHO_COMPARE_METRICS; kind <<= 1) {
    uint32_t above_limit;
    TachoReport *report = tacho_runs_report(runs, kind, INFINITY, &above_limit);
    if (warnings != NULL)
      tacho_report_add_remark(report, warnings);
    if (fewest == 1)
      tacho_report_add_remark(report, _("A verdict needs more than one run on each side"));
    if (remarks->len > 0)
      tacho_report_add_remark(report, remarks->str);
    g_ptr_array_add(reports, report);
  }
  g_task_return_pointer(task, reports, (GDestroyNotify)g_ptr_array_unref);
}

void
tacho_run_files_compare_async(GListModel *const files[2], const char *process,
                              const TachoSpecBindings *bindings_or_null, TachoRunFilesProgress progress,
                              GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  Job *job = g_new(Job, 1);
  *job = (Job){ .files = g_ptr_array_new_with_free_func(g_object_unref),
                .count_before = g_list_model_get_n_items(files[TACHO_SIDE_BEFORE]),
                .specs = bindings_or_null != NULL ? g_ptr_array_ref(bindings_or_null->specs) : NULL,
                .progress = progress,
                .user_data = user_data };
  if (*process != '\0')
    job->processes = g_strdupv((char *[]){ (char *)process, NULL });
  for (TachoSide side = TACHO_SIDE_BEFORE; side <= TACHO_SIDE_AFTER; side++)
    for (guint i = 0; i < g_list_model_get_n_items(files[side]); i++)
      g_ptr_array_add(job->files, g_list_model_get_item(files[side], i));
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, job, free_job);
  g_task_run_in_thread(task, compare_in_thread);
}

GPtrArray *
tacho_run_files_compare_finish(GAsyncResult *result, GError **error)
{
  g_return_val_if_fail(g_task_is_valid(result, NULL), NULL);
  return g_task_propagate_pointer(G_TASK(result), error);
}
