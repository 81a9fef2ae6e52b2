/* Waits for a CPU: from when a thread became runnable until it ran. Those count that end in the range, and
 * during which no events were lost and the system did not sleep. */
#pragma once

#include "analysis/sched/sched-slice.h"
#include "analysis/scope.h"

typedef struct {
  int64_t length;
  TachoSchedSliceRef slice; /* that ended it */
} TachoWait;

typedef void (*TachoWaitFunc)(TachoThreadId thread, TachoWait wait, void *data);

/* Returns how many were left out because of gaps. */
uint64_t tacho_waits_for_each(const TachoScope *scope, TachoWaitFunc func, void *data,
                              GCancellable *cancellable);

/* What went on meanwhile. */
typedef struct {
  TachoThreadId holder; /* who had the CPU that the thread then got for longest; may be the idle task */
  int64_t held;
  uint32_t idle_cpu; /* the other CPU that was idle for longest, or TACHO_MAX_CPUS */
  int64_t idle;
} TachoWaitContext;

/* The holder is TACHO_NO_THREAD when the trace does not tell. */
TachoWaitContext tacho_wait_explain(const TachoTrace *trace, uint32_t cpu, int64_t start, int64_t end);
/* The same without the holder, which takes a look at each slice of the wait. */
TachoWaitContext tacho_wait_find_idle_cpu(const TachoTrace *trace, uint32_t cpu, int64_t start, int64_t end);

/* These are NULL when cancelled. */
TachoReport *tacho_waits_report_longest(const TachoScope *scope, uint32_t limit, GCancellable *cancellable);
TachoReport *tacho_waits_report_by_thread(const TachoScope *scope, GCancellable *cancellable);
