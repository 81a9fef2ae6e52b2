#include "analysis/search.h"

#include "base/format.h"

typedef struct {
  TachoTrace *trace;
  char *text;
} Request;

static bool
is_match(const char *name_or_null, int32_t id, const char *folded_text)
{
  char digits[16];
  g_snprintf(digits, sizeof digits, "%d", id);
  g_autofree char *name = name_or_null != NULL ? tacho_fold(name_or_null) : NULL;
  return strcmp(digits, folded_text) == 0 || (name != NULL && strstr(name, folded_text) != NULL);
}

static bool *
match_threads(const TachoTrace *trace, const char *text)
{
  g_autofree char *folded = tacho_fold(text);
  bool *matches = g_new0(bool, trace->threads->len);
  for (TachoThreadId id = TACHO_IDLE_THREAD + 1; id < trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(trace, id);
    const TachoProcess *process = tacho_trace_process_of(trace, id);
    matches[id] =
        thread->ran &&
        (is_match(tacho_trace_string(trace, thread->name), thread->tid, folded) ||
         (process != NULL && is_match(tacho_trace_string(trace, process->name), process->pid, folded)));
  }
  return matches;
}

static bool
add_hits(TachoSearch *search, const TachoCpu *cpu)
{
  const TachoSwitches *switches = &cpu->sched.switches;
  for (uint32_t row = 0; row < switches->rows.count; row++) {
    if (!search->matches[switches->thread[row]])
      continue;
    if (!tacho_rows_reserve(&search->rows, 1))
      return false;
    search->rows.ts[search->rows.count] = switches->rows.ts[row];
    search->slice[search->rows.count++] = (TachoSliceRef){ cpu->number, row };
  }
  return true;
}

TachoSearch *
tacho_search_run(const TachoTrace *trace, const char *text, GCancellable *cancellable, GError **error)
{
  static const TachoColumn columns[] = { TACHO_COLUMN(TachoSearch, slice), { 0 } };
  g_autoptr(TachoSearch) search = g_new0(TachoSearch, 1);
  search->rows.columns = columns;
  search->matches = match_threads(trace, text);

  bool enough_memory = true;
  for (uint32_t number = 0; number < trace->cpus->len && enough_memory; number++) {
    enough_memory = add_hits(search, tacho_trace_cpu(trace, number));
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
  }
  if (!enough_memory || !tacho_rows_sort(&search->rows)) {
    tacho_set_out_of_memory_error(error);
    return NULL;
  }
  return g_steal_pointer(&search);
}

void
tacho_search_free(TachoSearch *search)
{
  tacho_rows_clear(&search->rows);
  g_free(search->matches);
  g_free(search);
}

static void
free_request(gpointer data)
{
  Request *request = data;
  tacho_trace_unref(request->trace);
  g_free(request->text);
  g_free(request);
}

static void
search_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  TachoSearch *search = tacho_search_run(request->trace, request->text, cancellable, &error);
  if (search != NULL)
    g_task_return_pointer(task, search, (GDestroyNotify)tacho_search_free);
  else
    g_task_return_error(task, error);
}

void
tacho_search_run_async(TachoTrace *trace, const char *text, GCancellable *cancellable,
                       GAsyncReadyCallback callback, gpointer user_data)
{
  Request *request = g_new(Request, 1);
  *request = (Request){ tacho_trace_ref(trace), g_strdup(text) };
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, request, free_request);
  g_task_run_in_thread(task, search_in_thread);
}

TachoSearch *
tacho_search_run_finish(GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer(G_TASK(result), error);
}
