/* What one stream of the trace says about threads, before their identity can be worked out.
 *
 * A tid can be reused, so the thread that it means is known only once all streams are in time order.
 * Until then events hold a task id: a small number for a tid together with the name that came with it. */
#pragma once

#include "import/pending/namespaces.h"
#include "import/pending/pending-events.h"
#include "proto/wire.h"

typedef uint32_t TachoTaskId;

#define TACHO_NO_TASK UINT32_MAX

typedef struct {
  int32_t tid;
  TachoStringId name; /* in the log's own pool */
} TachoTask;

typedef enum {
  TACHO_TASK_FORKED, /* in these two `other` is the creator's tid */
  TACHO_TASK_CLONED,
  TACHO_TASK_RENAMED,
  TACHO_TASK_EXECUTED, /* `other` is the tid that it had before */
  TACHO_TASK_FREED,
  TACHO_TASK_IN_PROCESS, /* `other` is the pid */
  TACHO_TASK_LISTED,     /* the same from the process tree, with a name */
  TACHO_TASK_DESCRIBED,  /* the same from a track descriptor */
  TACHO_TASK_REMEMBERED, /* the same from the first columns of ftrace's text */
  TACHO_PROCESS_LISTED,  /* the task is a pid, with or without a name */
  TACHO_PROCESS_DESCRIBED,
  /* In the rest the task is a pid too, and `other` the value. */
  TACHO_PROCESS_COMMAND, /* the task's name is the command line, and `other` the parent's pid */
  TACHO_PROCESS_UID,
  TACHO_PROCESS_START,
} TachoTaskChange;

/* The start and the end of a name of up to 16 bytes, which may overlap. With its length they tell it apart.
 */
typedef struct {
  uint64_t words[2];
} TachoComm;

typedef struct {
  TachoComm comm;
  uint32_t length;
  int32_t tid;
  uint32_t id_plus_one;
} TachoRecentTask;

typedef struct {
  int32_t tid;
  uint32_t id_plus_one;
} TachoRecentTid;

/* A column of task ids, in time order, which the replay turns into thread ids. */
typedef struct {
  const TachoRows *rows;
  uint32_t *ids;
} TachoTaskColumn;

#define TACHO_RECENT_TASKS 1024
#define TACHO_RECENT_UNNAMED 2048

typedef struct {
  TachoRows rows;
  uint8_t *change;
  TachoTaskId *task;
  int64_t *other;

  TachoPendingEvents pending;
  GArray *tasks;     /* TachoTask, by id */
  GArray *referrers; /* TachoTaskColumn */
  TachoStringPool *names;
  GHashTable *ids;
  TachoRecentTask recent[TACHO_RECENT_TASKS];
  TachoRecentTid recent_unnamed[TACHO_RECENT_UNNAMED];
} TachoTaskLog;

TachoTaskLog *tacho_task_log_new(void);
void tacho_task_log_free(TachoTaskLog *log);

/* False when memory runs out. */
bool tacho_task_log_append(TachoTaskLog *log, int64_t ts, TachoTaskChange change, TachoTaskId task,
                           int64_t other);

/* What a program calls itself, or one of its threads. The name may be empty. */
void tacho_task_log_describe(TachoTaskLog *log, int64_t ts, TachoTaskIds ids, const char *name);

/* The rows must not grow any more. TACHO_NO_TASK becomes TACHO_NO_THREAD. */
void tacho_task_log_refer(TachoTaskLog *log, const TachoRows *rows, uint32_t *ids);

TachoTaskId tacho_task_log_lookup(TachoTaskLog *log, int32_t tid, const char *name, size_t length);

G_ALWAYS_INLINE static inline TachoComm
tacho_comm_read(TachoByteSpan name)
{
  const size_t length = tacho_span_size(name);
  TachoComm comm = { { 0, 0 } };
  if (length >= sizeof comm.words[0]) {
    memcpy(&comm.words[0], name.at, sizeof comm.words[0]);
    memcpy(&comm.words[1], name.end - sizeof comm.words[1], sizeof comm.words[1]);
  } else {
    for (size_t i = 0; i < length; i++)
      comm.words[0] = comm.words[0] << 8 | name.at[i];
  }
  return comm;
}

/* The same behind a cache, for the events that come by the million. An empty name is none. */
G_ALWAYS_INLINE static inline TachoTaskId
tacho_task_log_intern(TachoTaskLog *log, int32_t tid, TachoByteSpan name)
{
  const size_t length = tacho_span_size(name);
  if (G_UNLIKELY(length > sizeof(TachoComm)))
    return tacho_task_log_lookup(log, tid, (const char *)name.at, length);

  const TachoComm comm = tacho_comm_read(name);
  TachoRecentTask *recent = &log->recent[(uint32_t)tid % TACHO_RECENT_TASKS];
  if (G_UNLIKELY(recent->id_plus_one == 0 || recent->tid != tid || recent->length != length ||
                 recent->comm.words[0] != comm.words[0] || recent->comm.words[1] != comm.words[1]))
    *recent = (TachoRecentTask){ comm, (uint32_t)length, tid,
                                 tacho_task_log_lookup(log, tid, (const char *)name.at, length) + 1 };
  return recent->id_plus_one - 1;
}

G_ALWAYS_INLINE static inline TachoTaskId
tacho_task_log_intern_tid(TachoTaskLog *log, int32_t tid)
{
  TachoRecentTid *recent = &log->recent_unnamed[(uint32_t)tid % TACHO_RECENT_UNNAMED];
  if (G_UNLIKELY(recent->id_plus_one == 0 || recent->tid != tid))
    *recent = (TachoRecentTid){ tid, tacho_task_log_lookup(log, tid, NULL, 0) + 1 };
  return recent->id_plus_one - 1;
}
