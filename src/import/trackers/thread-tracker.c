#include "import/trackers/thread-tracker.h"

enum {
  IDLE_SLOT = 0
};

typedef struct {
  TachoThreadId member;  /* any one, which leads to the ring */
  TachoThreadId creator; /* whose process may become known only later */
  bool named_by_system;
  int32_t inner_pid; /* what its markers call it, or 0 */
} ProcessStatus;

static TachoThread *
thread_at(const TachoThreadTracker *threads, TachoThreadId thread)
{
  return &g_array_index(threads->trace->threads, TachoThread, thread);
}

static TachoProcess *
process_at(const TachoThreadTracker *threads, TachoProcessId process)
{
  return &g_array_index(threads->trace->processes, TachoProcess, process);
}

static ProcessStatus *
process_status(const TachoThreadTracker *threads, TachoProcessId process)
{
  return &g_array_index(threads->process_status, ProcessStatus, process);
}

static TachoTidSlot *
slot_at(const TachoThreadTracker *threads, uint32_t slot)
{
  return &g_array_index(threads->slots, TachoTidSlot, slot);
}

static uint32_t
look_up_slot(TachoThreadTracker *threads, int32_t tid)
{
  gpointer known;
  if (g_hash_table_lookup_extended(threads->slot_of, GINT_TO_POINTER(tid), NULL, &known))
    return GPOINTER_TO_UINT(known);
  const TachoTidSlot slot = { tid, TACHO_NO_THREAD };
  g_hash_table_insert(threads->slot_of, GINT_TO_POINTER(tid), GUINT_TO_POINTER(threads->slots->len));
  g_array_append_val(threads->slots, slot);
  return threads->slots->len - 1;
}

static inline uint32_t
slot_of(TachoThreadTracker *threads, int32_t tid)
{
  uint32_t *recent = &threads->recent_slots[(uint32_t)tid % TACHO_RECENT_TIDS];
  if (G_UNLIKELY(slot_at(threads, *recent)->tid != tid))
    *recent = look_up_slot(threads, tid);
  return *recent;
}

void
tacho_thread_tracker_init(TachoThreadTracker *threads, TachoTrace *trace, const TachoNamespaces *namespaces)
{
  *threads = (TachoThreadTracker){
    .trace = trace,
    .namespaces = namespaces,
    .slots = g_array_new(FALSE, FALSE, sizeof(TachoTidSlot)),
    .slot_of = g_hash_table_new(NULL, NULL),
    .status = g_array_new(FALSE, TRUE, sizeof(TachoThreadStatus)),
    .process_status = g_array_new(FALSE, FALSE, sizeof(ProcessStatus)),
    .process_of = g_hash_table_new(NULL, NULL),
  };
  slot_at(threads, look_up_slot(threads, 0))->current = TACHO_IDLE_THREAD;
  g_array_set_size(threads->status, 1);
}

void
tacho_thread_tracker_finish(TachoThreadTracker *threads)
{
  for (TachoThreadId id = 0; id < threads->status->len; id++) {
    const TachoThreadStatus *status = tacho_thread_tracker_status(threads, id);
    thread_at(threads, id)->ran = status->ran;
    if (status->kernel_name != TACHO_NO_STRING && status->name_rank <= TACHO_NAME_FROM_KERNEL)
      thread_at(threads, id)->name = status->kernel_name;
  }
  for (TachoProcessId id = 0; id < threads->process_status->len; id++) {
    const TachoThreadId creator = process_status(threads, id)->creator;
    if (creator != TACHO_NO_THREAD && thread_at(threads, creator)->process != TACHO_NO_PROCESS)
      process_at(threads, id)->parent = thread_at(threads, creator)->process;
  }
  g_array_unref(threads->slots);
  g_hash_table_unref(threads->slot_of);
  g_array_unref(threads->status);
  g_array_unref(threads->process_status);
  g_hash_table_unref(threads->process_of);
}

TachoTaskRef *
tacho_thread_tracker_adopt(TachoThreadTracker *threads, const TachoTaskLog *log)
{
  TachoTaskRef *refs = g_new(TachoTaskRef, log->tasks->len);
  for (guint id = 0; id < log->tasks->len; id++) {
    const TachoTask *task = &g_array_index(log->tasks, TachoTask, id);
    refs[id].slot = slot_of(threads, task->tid);
    refs[id].name =
        tacho_string_pool_add_string(threads->trace->strings, tacho_string_pool_get(log->names, task->name));
  }
  return refs;
}

TachoThreadId
tacho_thread_tracker_start(TachoThreadTracker *threads, uint32_t slot)
{
  TachoTidSlot *owner = slot_at(threads, slot);
  const TachoThreadId id = threads->trace->threads->len;
  const TachoThread thread = { .tid = tacho_namespaces_shown_tid(threads->namespaces, owner->tid),
                               .process = TACHO_NO_PROCESS };
  const TachoThreadStatus status = { .older = owner->current,
                                     .sibling = id,
                                     .slot = slot,
                                     .last_cpu = TACHO_MAX_CPUS,
                                     .ready_row = TACHO_NO_ROW };
  g_array_append_val(threads->trace->threads, thread);
  g_array_append_val(threads->status, status);
  owner->current = id;
  return id;
}

/* Takes the thread off the list of living threads with its tid, if it is there. */
static void
release_tid(TachoThreadTracker *threads, TachoThreadId thread)
{
  TachoThreadId *link = &slot_at(threads, tacho_thread_tracker_status(threads, thread)->slot)->current;
  while (*link != TACHO_NO_THREAD && *link != thread)
    link = &tacho_thread_tracker_status(threads, *link)->older;
  if (*link == thread)
    *link = tacho_thread_tracker_status(threads, thread)->older;
}

static void
end_process(TachoThreadTracker *threads, int32_t pid)
{
  gpointer living;
  if (!g_hash_table_steal_extended(threads->process_of, GINT_TO_POINTER(pid), NULL, &living))
    return;
  const TachoThreadId first = process_status(threads, GPOINTER_TO_UINT(living))->member;
  TachoThreadId member = first;
  do {
    release_tid(threads, member);
    member = tacho_thread_tracker_status(threads, member)->sibling;
  } while (member != first);
}

static void
merge_rings(TachoThreadTracker *threads, TachoThreadId a, TachoThreadId b)
{
  const TachoThreadId after_a = tacho_thread_tracker_status(threads, a)->sibling;
  tacho_thread_tracker_status(threads, a)->sibling = tacho_thread_tracker_status(threads, b)->sibling;
  tacho_thread_tracker_status(threads, b)->sibling = after_a;
}

/* Makes the thread with this tid a member. One that is known to be in another process is another thread. */
static void
add_member(TachoThreadTracker *threads, uint32_t slot, TachoProcessId process)
{
  TachoThreadId thread = slot_at(threads, slot)->current;
  while (thread != TACHO_NO_THREAD && thread_at(threads, thread)->process != TACHO_NO_PROCESS &&
         thread_at(threads, thread)->process != process)
    thread = tacho_thread_tracker_status(threads, thread)->older;

  if (thread == TACHO_NO_THREAD) {
    thread = tacho_thread_tracker_start(threads, slot);
  } else if (thread != slot_at(threads, slot)->current) {
    release_tid(threads, thread);
    tacho_thread_tracker_status(threads, thread)->older = slot_at(threads, slot)->current;
    slot_at(threads, slot)->current = thread;
  }
  if (thread_at(threads, thread)->process == process)
    return;

  for (TachoThreadId member = thread; thread_at(threads, member)->process != process;
       member = tacho_thread_tracker_status(threads, member)->sibling)
    thread_at(threads, member)->process = process;
  ProcessStatus *status = process_status(threads, process);
  if (status->member == TACHO_NO_THREAD)
    status->member = thread;
  else
    merge_rings(threads, status->member, thread);
}

static TachoProcessId
ensure_process(TachoThreadTracker *threads, int32_t pid)
{
  gpointer living;
  if (g_hash_table_lookup_extended(threads->process_of, GINT_TO_POINTER(pid), NULL, &living))
    return GPOINTER_TO_UINT(living);

  const TachoProcessId id = threads->trace->processes->len;
  const TachoProcess process = {
    .pid = pid, .since = threads->now, .parent = TACHO_NO_PROCESS, .uid = TACHO_NO_UID
  };
  const ProcessStatus status = { .member = TACHO_NO_THREAD, .creator = TACHO_NO_THREAD };
  g_array_append_val(threads->trace->processes, process);
  g_array_append_val(threads->process_status, status);
  g_hash_table_insert(threads->process_of, GINT_TO_POINTER(pid), GUINT_TO_POINTER(id));
  add_member(threads, slot_of(threads, pid), id);
  return id;
}

/* What a program says about itself ranks below what the system says. */
static void
name_process(TachoThreadTracker *threads, TachoProcessId process, TachoStringId name, bool by_system)
{
  ProcessStatus *status = process_status(threads, process);
  if (name == TACHO_NO_STRING || (status->named_by_system && !by_system))
    return;
  process_at(threads, process)->name = name;
  status->named_by_system = by_system;
}

static bool
is_main_thread(const TachoThreadTracker *threads, TachoThreadId thread)
{
  const TachoProcess *process = tacho_trace_process_of(threads->trace, thread);
  return process != NULL && process->pid == thread_at(threads, thread)->tid;
}

static void
fork_process(TachoThreadTracker *threads, TachoTaskRef task, int32_t creator_tid)
{
  const int32_t pid = slot_at(threads, task.slot)->tid;
  end_process(threads, pid);
  slot_at(threads, task.slot)->current = TACHO_NO_THREAD;
  const TachoThreadId thread = tacho_thread_tracker_resolve(threads, task);
  tacho_thread_tracker_status(threads, thread)->is_placed_by_system = true;
  const TachoProcessId process = ensure_process(threads, pid);
  name_process(threads, process, task.name, true);
  process_status(threads, process)->creator = tacho_thread_tracker_find(threads, creator_tid);
  process_at(threads, process)->start = thread_at(threads, thread)->start = threads->now;
}

static void
clone_thread(TachoThreadTracker *threads, TachoTaskRef task, int32_t creator_tid)
{
  const TachoTaskRef creator_task = { .slot = slot_of(threads, creator_tid) };
  const TachoThreadId creator = tacho_thread_tracker_resolve(threads, creator_task);
  tacho_thread_tracker_start(threads, task.slot);
  const TachoThreadId thread = tacho_thread_tracker_resolve(threads, task);
  thread_at(threads, thread)->start = threads->now;
  if (creator == TACHO_IDLE_THREAD)
    return;
  thread_at(threads, thread)->process = thread_at(threads, creator)->process;
  tacho_thread_tracker_status(threads, thread)->is_placed_by_system =
      tacho_thread_tracker_status(threads, creator)->is_placed_by_system;
  merge_rings(threads, creator, thread);
}

static void
free_thread(TachoThreadTracker *threads, uint32_t slot)
{
  const TachoThreadId thread = slot_at(threads, slot)->current;
  if (thread == TACHO_NO_THREAD)
    return;
  release_tid(threads, thread);
  thread_at(threads, thread)->end = threads->now;
  if (!is_main_thread(threads, thread))
    return;
  process_at(threads, thread_at(threads, thread)->process)->end = threads->now;
  end_process(threads, slot_at(threads, slot)->tid);
}

static void
rename_thread(TachoThreadTracker *threads, TachoTaskRef task)
{
  const TachoThreadId thread = tacho_thread_tracker_resolve(threads, task);
  if (is_main_thread(threads, thread))
    name_process(threads, thread_at(threads, thread)->process, task.name, true);
}

/* Exec ends the other threads, gives the one that is left its leader's id, and names it and the process anew.
 */
static void
exec_thread(TachoThreadTracker *threads, TachoTaskRef task, int32_t old_tid)
{
  const int32_t pid = slot_at(threads, task.slot)->tid;
  const TachoProcessId process = ensure_process(threads, pid);
  const uint32_t old_slot = slot_of(threads, old_tid);
  add_member(threads, old_slot, process);
  const TachoThreadId thread = slot_at(threads, old_slot)->current;
  TachoThreadStatus *status = tacho_thread_tracker_status(threads, thread);
  release_tid(threads, thread);
  status->slot = task.slot;
  status->older = TACHO_NO_THREAD;
  if (status->name_rank > TACHO_NAME_FROM_KERNEL)
    status->kernel_name = TACHO_NO_STRING;
  status->name_rank = TACHO_NAME_FROM_KERNEL;
  slot_at(threads, task.slot)->current = thread;
  thread_at(threads, thread)->tid = pid;
  tacho_thread_tracker_resolve(threads, task);
  name_process(threads, process, task.name, true);
}

TachoThreadId
tacho_thread_tracker_find(TachoThreadTracker *threads, int32_t tid)
{
  return tacho_thread_tracker_resolve(threads, (TachoTaskRef){ slot_of(threads, tid) });
}

/* Whether whoever has the tid now is known to be in the process that has the pid now. */
static inline bool
is_known_member(const TachoThreadTracker *threads, uint32_t slot, int32_t pid)
{
  const TachoThreadId thread = slot_at(threads, slot)->current;
  const TachoProcess *process =
      thread != TACHO_NO_THREAD ? tacho_trace_process_of(threads->trace, thread) : NULL;
  return process != NULL && process->pid == pid;
}

TachoProcessId
tacho_thread_tracker_find_process(TachoThreadTracker *threads, int32_t pid)
{
  if (pid == 0)
    return TACHO_NO_PROCESS;
  const uint32_t slot = slot_of(threads, pid);
  return is_known_member(threads, slot, pid) ? thread_at(threads, slot_at(threads, slot)->current)->process
                                             : ensure_process(threads, pid);
}

TachoThreadId
tacho_thread_tracker_find_in_process(TachoThreadTracker *threads, int32_t tid, int32_t pid)
{
  const uint32_t slot = slot_of(threads, tid);
  if (pid != 0 && slot != IDLE_SLOT && !is_known_member(threads, slot, pid))
    add_member(threads, slot, ensure_process(threads, pid));
  return tacho_thread_tracker_resolve(threads, (TachoTaskRef){ slot });
}

/* The system's word on a thread's process outranks the thread's own, unless the tid can have been reused: by
 * a process that the system told of later. */
static bool
is_false_claim(const TachoThreadTracker *threads, TachoThreadId thread, int32_t claimed_pid)
{
  if (thread == TACHO_NO_THREAD || !tacho_thread_tracker_status(threads, thread)->is_placed_by_system)
    return false;
  const TachoProcessId own = thread_at(threads, thread)->process;
  gpointer claimed;
  if (process_status(threads, own)->inner_pid == claimed_pid ||
      !g_hash_table_lookup_extended(threads->process_of, GINT_TO_POINTER(claimed_pid), NULL, &claimed))
    return true;
  return !process_status(threads, GPOINTER_TO_UINT(claimed))->named_by_system ||
         process_at(threads, GPOINTER_TO_UINT(claimed))->since <= process_at(threads, own)->since;
}

TachoThreadId
tacho_thread_tracker_find_writer(TachoThreadTracker *threads, int32_t writer, int32_t claimed_pid)
{
  const int32_t pid = tacho_namespaces_find_pid(threads->namespaces, writer, claimed_pid);
  const uint32_t slot = slot_of(threads, writer);
  const TachoThreadId thread = slot_at(threads, slot)->current;
  if (G_LIKELY(is_known_member(threads, slot, pid)))
    return thread;
  if (pid == 0 || !is_false_claim(threads, thread, pid))
    return tacho_thread_tracker_find_in_process(threads, writer, pid);
  process_status(threads, thread_at(threads, thread)->process)->inner_pid = pid;
  return thread;
}

TachoProcessId
tacho_thread_tracker_find_claimed(TachoThreadTracker *threads, int32_t writer, int32_t claimed_pid)
{
  const TachoThreadId thread = slot_at(threads, slot_of(threads, writer))->current;
  const TachoProcessId own =
      thread != TACHO_NO_THREAD ? thread_at(threads, thread)->process : TACHO_NO_PROCESS;
  if (own != TACHO_NO_PROCESS && claimed_pid != 0 && process_status(threads, own)->inner_pid == claimed_pid)
    return own;
  return tacho_thread_tracker_find_process(
      threads, tacho_namespaces_find_pid(threads->namespaces, writer, claimed_pid));
}

static void
place_by_system(TachoThreadTracker *threads, uint32_t slot, TachoProcessId process)
{
  const TachoThreadId thread = slot_at(threads, slot)->current;
  if (thread != TACHO_NO_THREAD && thread_at(threads, thread)->process == process)
    tacho_thread_tracker_status(threads, thread)->is_placed_by_system = true;
}

static void
describe_process(TachoThreadTracker *threads, TachoTaskChange change, TachoTaskRef task, int64_t value)
{
  const TachoProcessId id = ensure_process(threads, slot_at(threads, task.slot)->tid);
  const TachoProcessId parent = change == TACHO_PROCESS_COMMAND
                                    ? tacho_thread_tracker_find_process(threads, (int32_t)value)
                                    : TACHO_NO_PROCESS;
  TachoProcess *process = process_at(threads, id);
  if (change == TACHO_PROCESS_COMMAND)
    process->command_line = task.name;
  else if (change == TACHO_PROCESS_UID)
    process->uid = value;
  else if (process->start == 0)
    process->start = value;
  /* An orphan is listed with whoever adopted it. */
  if (process->parent == TACHO_NO_PROCESS)
    process->parent = parent;
}

static TachoNameRank
rank_of_listing(TachoTaskChange change)
{
  if (change == TACHO_TASK_DESCRIBED)
    return TACHO_NAME_FROM_DESCRIPTOR;
  return change == TACHO_TASK_REMEMBERED ? TACHO_NAME_REMEMBERED : TACHO_NAME_FROM_PROCESS_TREE;
}

static void
name_thread(TachoThreadTracker *threads, TachoTaskRef task, TachoNameRank rank)
{
  const TachoThreadId thread = tacho_thread_tracker_resolve(threads, (TachoTaskRef){ task.slot });
  TachoThreadStatus *status = tacho_thread_tracker_status(threads, thread);
  if (task.name == TACHO_NO_STRING || rank < status->name_rank)
    return;
  thread_at(threads, thread)->name = task.name;
  status->name_rank = (uint8_t)rank;
}

void
tacho_thread_tracker_apply(TachoThreadTracker *threads, int64_t ts, TachoTaskChange change, TachoTaskRef task,
                           int64_t value)
{
  const int32_t other = (int32_t)value;
  threads->now = ts;
  /* Tid 0 stays the idle task, whatever the trace says. */
  if (task.slot == IDLE_SLOT)
    return;

  switch (change) {
  case TACHO_TASK_FORKED:
    fork_process(threads, task, other);
    break;
  case TACHO_TASK_CLONED:
    clone_thread(threads, task, other);
    break;
  case TACHO_TASK_RENAMED:
    rename_thread(threads, task);
    break;
  case TACHO_TASK_EXECUTED:
    if (other > 0)
      exec_thread(threads, task, other);
    break;
  case TACHO_TASK_FREED:
    free_thread(threads, task.slot);
    break;
  case TACHO_TASK_IN_PROCESS:
  case TACHO_TASK_LISTED:
  case TACHO_TASK_DESCRIBED:
  case TACHO_TASK_REMEMBERED:
    if (other != 0) {
      const TachoProcessId process = ensure_process(threads, other);
      add_member(threads, task.slot, process);
      if (change != TACHO_TASK_DESCRIBED)
        place_by_system(threads, task.slot, process);
    }
    name_thread(threads, task, rank_of_listing(change));
    break;
  case TACHO_PROCESS_LISTED:
  case TACHO_PROCESS_DESCRIBED: {
    const TachoProcessId process = ensure_process(threads, slot_at(threads, task.slot)->tid);
    name_process(threads, process, task.name, change == TACHO_PROCESS_LISTED);
    if (change == TACHO_PROCESS_LISTED)
      place_by_system(threads, task.slot, process);
    break;
  }
  case TACHO_PROCESS_COMMAND:
  case TACHO_PROCESS_UID:
  case TACHO_PROCESS_START:
    describe_process(threads, change, task, value);
    break;
  }
}
