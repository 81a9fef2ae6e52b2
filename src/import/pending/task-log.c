#include "import/pending/task-log.h"

static guint
hash_task(gconstpointer key)
{
  const TachoTask *task = key;
  return (guint)task->tid * 31 + task->name;
}

static gboolean
tasks_equal(gconstpointer a, gconstpointer b)
{
  return memcmp(a, b, sizeof(TachoTask)) == 0;
}

TachoTaskLog *
tacho_task_log_new(void)
{
  static const TachoColumn columns[] = {
    TACHO_COLUMN(TachoTaskLog, change),
    TACHO_COLUMN(TachoTaskLog, task),
    TACHO_COLUMN(TachoTaskLog, other),
    { 0 },
  };
  TachoTaskLog *log = g_new0(TachoTaskLog, 1);
  log->rows.columns = columns;
  log->tasks = g_array_new(FALSE, FALSE, sizeof(TachoTask));
  log->referrers = g_array_new(FALSE, FALSE, sizeof(TachoTaskColumn));
  log->names = tacho_string_pool_new();
  tacho_pending_events_init(&log->pending, log->names);
  log->ids = g_hash_table_new_full(hash_task, tasks_equal, g_free, NULL);
  return log;
}

void
tacho_task_log_free(TachoTaskLog *log)
{
  tacho_rows_clear(&log->rows);
  tacho_pending_events_clear(&log->pending);
  g_array_unref(log->tasks);
  g_array_unref(log->referrers);
  tacho_string_pool_free(log->names);
  g_hash_table_unref(log->ids);
  g_free(log);
}

bool
tacho_task_log_append(TachoTaskLog *log, int64_t ts, TachoTaskChange change, TachoTaskId task, int64_t other)
{
  if (!tacho_rows_reserve(&log->rows, 1))
    return false;
  const uint32_t row = log->rows.count++;
  log->rows.ts[row] = ts;
  log->change[row] = (uint8_t)change;
  log->task[row] = task;
  log->other[row] = other;
  return true;
}

void
tacho_task_log_refer(TachoTaskLog *log, const TachoRows *rows, uint32_t *ids)
{
  TachoTaskColumn column = { .rows = rows };
  column.ids = ids;
  g_array_append_val(log->referrers, column);
}

TachoTaskId
tacho_task_log_lookup(TachoTaskLog *log, int32_t tid, const char *name, size_t length)
{
  const TachoTask task = { tid,
                           length > 0 ? tacho_string_pool_add(log->names, name, length) : TACHO_NO_STRING };
  gpointer known;
  if (g_hash_table_lookup_extended(log->ids, &task, NULL, &known))
    return GPOINTER_TO_UINT(known);

  const TachoTaskId id = log->tasks->len;
  g_array_append_val(log->tasks, task);
  g_hash_table_insert(log->ids, g_memdup2(&task, sizeof task), GUINT_TO_POINTER(id));
  return id;
}

void
tacho_task_log_describe(TachoTaskLog *log, int64_t ts, TachoTaskIds ids, const char *name)
{
  const bool is_thread = ids.tid != 0;
  const TachoTaskId task = tacho_task_log_lookup(log, is_thread ? ids.tid : ids.pid, name, strlen(name));
  log->pending.out_of_memory |= !tacho_task_log_append(
      log, ts, is_thread ? TACHO_TASK_DESCRIBED : TACHO_PROCESS_DESCRIBED, task, is_thread ? ids.pid : 0);
}
