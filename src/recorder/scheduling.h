/* Writes one CPU's switches and wakeups. The compact form leaves out who was running, so this keeps
 * track of that, and fills in the switches that the kernel does not deliver. Times are trace time. */
#pragma once

#include "recorder/bundle.h"

typedef struct {
  bool compact;
  /* Whether a reader of what was written knows who is running. */
  bool knows_running;
  TachoBundleThread running;
  /* When the thread that is really running got the CPU, where no sched_switch said so; else 0. */
  uint64_t running_since;
  /* A sched_switch away from the idle task has been seen. */
  bool reports_leaving_idle;
} TachoScheduling;

/* Every switch from this time on will be delivered. */
void tacho_scheduling_begin(TachoScheduling *scheduling, bool compact, uint64_t time);
/* No more are delivered: the CPU is going offline. */
void tacho_scheduling_end(TachoScheduling *scheduling, TachoBundle *bundle, uint64_t time);
void tacho_scheduling_note_loss(TachoScheduling *scheduling);
/* Perf's own record of a switch, which arrives even where tracepoints are silent in the idle task. */
void tacho_scheduling_note_switch_in(TachoScheduling *scheduling, uint64_t time, bool is_idle);

void tacho_scheduling_write_switch(TachoScheduling *scheduling, TachoBundle *bundle, uint64_t time,
                                   const TachoBundleThread *previous, int64_t previous_state,
                                   const TachoBundleThread *next);

/* Whether a reader would take a compact wakeup to come from this thread. */
static inline bool
tacho_scheduling_implies_waker(const TachoScheduling *scheduling, int32_t tid)
{
  return scheduling->compact && scheduling->knows_running && scheduling->running.tid == tid;
}

/* The time of a switch that is known of but cannot be written yet, or UINT64_MAX. */
uint64_t tacho_scheduling_pending_time(const TachoScheduling *scheduling);
