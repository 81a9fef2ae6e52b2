/* Works out which thread a tid means, and which process it is in, from changes applied in time order. */
#pragma once

#include "import/pending/namespaces.h"
#include "import/pending/task-log.h"
#include "trace/trace.h"

/* A name replaces one of the same or a lower rank. */
typedef enum {
  TACHO_NAME_REMEMBERED, /* by the kernel, when the trace was read out */
  TACHO_NAME_FROM_KERNEL,
  TACHO_NAME_FROM_PROCESS_TREE,
  TACHO_NAME_FROM_DESCRIPTOR,
} TachoNameRank;

/* A task of a log, ready for use: each tid has a slot, and the name is in the trace's pool. */
typedef struct {
  uint32_t slot;
  TachoStringId name;
} TachoTaskRef;

typedef struct {
  int32_t tid;
  TachoThreadId current; /* TACHO_NO_THREAD while the tid is unused */
} TachoTidSlot;

typedef struct {
  TachoThreadId older;   /* a living thread that had the tid before */
  TachoThreadId sibling; /* a ring of the threads known to share a process, named or not */
  uint32_t slot;
  TachoStringId kernel_name; /* apart from the thread's other name, until the end */
  uint8_t name_rank;         /* a TachoNameRank, of that other */
  bool is_placed_by_system;  /* its process is not merely what a program claims */

  /* For the replay's use. */
  bool ran;
  bool running;
  bool runnable;
  uint16_t last_cpu; /* TACHO_MAX_CPUS before it has left any */
  uint16_t ready_cpu;
  uint32_t ready_row;
} TachoThreadStatus;

#define TACHO_RECENT_TIDS 8192

typedef struct {
  TachoTrace *trace;
  const TachoNamespaces *namespaces;
  int64_t now;
  GArray *slots;       /* TachoTidSlot */
  GHashTable *slot_of; /* by tid */
  GArray *status;      /* TachoThreadStatus, beside the trace's threads */
  GArray *process_status;
  GHashTable *process_of;                   /* the living process, by pid */
  uint32_t recent_slots[TACHO_RECENT_TIDS]; /* a cache of `slot_of` */
} TachoThreadTracker;

void tacho_thread_tracker_init(TachoThreadTracker *threads, TachoTrace *trace,
                               const TachoNamespaces *namespaces);
/* Completes the trace's threads and processes, and frees the rest. */
void tacho_thread_tracker_finish(TachoThreadTracker *threads);

/* A new array with a reference for each task id of the log. */
TachoTaskRef *tacho_thread_tracker_adopt(TachoThreadTracker *threads, const TachoTaskLog *log);

void tacho_thread_tracker_apply(TachoThreadTracker *threads, int64_t ts, TachoTaskChange change,
                                TachoTaskRef task, int64_t value);

/* Who has that id now; one is made if nobody has. The pid 0 gives TACHO_NO_PROCESS. */
TachoThreadId tacho_thread_tracker_find(TachoThreadTracker *threads, int32_t tid);
TachoProcessId tacho_thread_tracker_find_process(TachoThreadTracker *threads, int32_t pid);
/* The same for a thread that says that it is in that process, unless the pid is 0. */
TachoThreadId tacho_thread_tracker_find_in_process(TachoThreadTracker *threads, int32_t tid, int32_t pid);

/* For the pid in a marker, which in a container is not the kernel's. The first finds the writer, who says
 * that it is in that process; the second the process, which may be another than the writer's. */
TachoThreadId tacho_thread_tracker_find_writer(TachoThreadTracker *threads, int32_t writer,
                                               int32_t claimed_pid);
TachoProcessId tacho_thread_tracker_find_claimed(TachoThreadTracker *threads, int32_t writer,
                                                 int32_t claimed_pid);

TachoThreadId tacho_thread_tracker_start(TachoThreadTracker *threads, uint32_t slot);

static inline TachoThreadStatus *
tacho_thread_tracker_status(const TachoThreadTracker *threads, TachoThreadId thread)
{
  return &g_array_index(threads->status, TachoThreadStatus, thread);
}

/* The thread that has the task's tid now, which also takes the task's name as the kernel's. */
static inline TachoThreadId
tacho_thread_tracker_resolve(TachoThreadTracker *threads, TachoTaskRef task)
{
  TachoThreadId thread = g_array_index(threads->slots, TachoTidSlot, task.slot).current;
  if (G_UNLIKELY(thread == TACHO_NO_THREAD))
    thread = tacho_thread_tracker_start(threads, task.slot);
  /* No branch on whether the event has a name, which is as good as random. */
  TachoStringId *name = &tacho_thread_tracker_status(threads, thread)->kernel_name;
  *name = task.name | (*name & -(TachoStringId)(task.name == TACHO_NO_STRING));
  return thread;
}
