/* What kernel events mean, in a file of any format. Inline, so that the events that come by the million get
 * straight code. */
#pragma once

#include "import/kernel/atrace-markers.h"
#include "import/kernel/kernel-event.h"
#include "import/pending/cpu-events.h"

/* Whether an event that counts as that is in columns of its own, or has become a slice or a value. The others
 * are also kept packed. */
static inline bool
tacho_kernel_event_is_absorbed(uint32_t type, TachoTallyKind kind)
{
  return kind == TACHO_TALLY_SWITCH || kind == TACHO_TALLY_IDLE || kind == TACHO_TALLY_ATRACE ||
         (kind == TACHO_TALLY_WAKEUP && type != TACHO_EVENT_SCHED_WAKEUP_NEW);
}

TachoTallyKind tacho_kernel_event_apply_rare(TachoCpuEvents *events, uint32_t type,
                                             const TachoKernelEvent *event);
/* False unless the marker tells a CPU's frequency. */
bool tacho_frequency_marker_apply(TachoCpuEvents *events, const TachoKernelEvent *event);

G_ALWAYS_INLINE static inline void
tacho_cpu_events_add_switch(TachoCpuEvents *events, int64_t ts, TachoTaskId prev, uint64_t prev_state,
                            TachoTaskId next, uint64_t priority)
{
  TachoSwitches *switches = &events->cpu->sched.switches;
  if (!tacho_rows_reserve(&switches->rows, 1)) {
    events->out_of_memory = true;
    return;
  }
  const uint32_t row = switches->rows.count++;
  switches->rows.ts[row] = ts;
  switches->thread[row] = next;
  switches->prev_state[row] = (uint16_t)prev_state;
  switches->priority[row] = (int16_t)priority;
  switches->ready_row[row] = prev;
}

static inline void
tacho_cpu_events_add_wakeup(TachoCpuEvents *events, int64_t ts, TachoWakeupKind kind, TachoTaskId task,
                            TachoTaskId waker, TachoWakeTarget target)
{
  TachoWakeups *wakeups = &events->cpu->sched.wakeups;
  if (!tacho_rows_reserve(&wakeups->rows, 1)) {
    events->out_of_memory = true;
    return;
  }
  const uint32_t row = wakeups->rows.count++;
  wakeups->rows.ts[row] = ts;
  wakeups->thread[row] = task;
  wakeups->waker[row] = waker;
  wakeups->kind[row] = (uint8_t)kind;
  wakeups->target[row] = target;
}

static inline TachoWakeTarget
tacho_wake_target_of(const TachoKernelEvent *event)
{
  return (TachoWakeTarget){ (int16_t)event->number[TACHO_WAKEUP_PRIO],
                            (uint16_t)event->number[TACHO_WAKEUP_TARGET_CPU] };
}

static inline void
tacho_cpu_events_add_waking(TachoCpuEvents *events, int64_t ts, uint64_t flags, TachoTaskId task,
                            TachoTaskId waker, TachoWakeTarget target)
{
  tacho_cpu_events_add_wakeup(events, ts,
                              flags & TACHO_INTERRUPT_FLAGS ? TACHO_WAKEUP_INTERRUPT : TACHO_WAKEUP_WAKING,
                              task, waker, target);
  events->has_waking = true;
}

G_ALWAYS_INLINE static inline void
tacho_cpu_events_add_signal(TachoCpuEvents *events, int64_t ts, TachoSignal signal, uint64_t cpu,
                            uint64_t value)
{
  if (cpu >= TACHO_MAX_CPUS)
    events->tally.of[TACHO_TALLY_CPU_PAST_LIMIT]++;
  else if (cpu == events->cpu->number && signal <= TACHO_SIGNAL_IDLE)
    events->out_of_memory |= !tacho_series_append(tacho_cpu_series(events->cpu, signal), ts, (uint32_t)value);
  else
    events->out_of_memory |=
        !tacho_signals_append(&events->signals, ts, signal, (uint32_t)cpu, (uint32_t)value);
}

G_ALWAYS_INLINE static inline TachoTaskId
tacho_cpu_events_named_task(TachoCpuEvents *events, uint64_t tid, TachoByteSpan name)
{
  return tacho_task_log_intern(events->tasks, (int32_t)tid, name);
}

static inline TachoTaskId
tacho_cpu_events_unnamed_task(TachoCpuEvents *events, uint64_t tid)
{
  return tacho_task_log_intern_tid(events->tasks, (int32_t)tid);
}

/* The function is in the trace's pool. */
static inline TachoTallyKind
tacho_blocked_reason_apply(TachoCpuEvents *events, const TachoKernelEvent *event, TachoStringId function)
{
  tacho_pending_events_add(&events->tasks->pending, event->ts,
                           (TachoPendingEvent){ .kind = TACHO_PENDING_BLOCKED,
                                                .id = (int32_t)event->number[TACHO_BLOCKED_REASON_PID],
                                                .detail = event->number[TACHO_BLOCKED_REASON_IO_WAIT] != 0,
                                                .value = function });
  return TACHO_TALLY_BLOCKED_REASON;
}

/* Returns what it counts as. */
G_ALWAYS_INLINE static inline TachoTallyKind
tacho_kernel_event_apply(TachoCpuEvents *events, uint32_t type, const TachoKernelEvent *event)
{
  const uint64_t *number = event->number;
  TachoPendingEvents *pending = &events->tasks->pending;
  switch (type) {
  case TACHO_EVENT_SCHED_SWITCH: {
    const TachoTaskId prev = tacho_cpu_events_named_task(events, number[TACHO_SWITCH_PREV_PID],
                                                         event->text[TACHO_SWITCH_PREV_COMM]);
    tacho_cpu_events_add_switch(events, event->ts, prev, number[TACHO_SWITCH_PREV_STATE],
                                tacho_cpu_events_named_task(events, number[TACHO_SWITCH_NEXT_PID],
                                                            event->text[TACHO_SWITCH_NEXT_COMM]),
                                number[TACHO_SWITCH_NEXT_PRIO]);
    return TACHO_TALLY_SWITCH;
  }
  case TACHO_EVENT_SCHED_WAKING: {
    const TachoTaskId task =
        tacho_cpu_events_named_task(events, number[TACHO_WAKEUP_PID], event->text[TACHO_WAKEUP_COMM]);
    tacho_cpu_events_add_waking(events, event->ts, event->flags, task,
                                tacho_cpu_events_unnamed_task(events, event->pid),
                                tacho_wake_target_of(event));
    return TACHO_TALLY_WAKEUP;
  }
  case TACHO_EVENT_PRINT:
    if (G_LIKELY(tacho_atrace_read(pending, event->ts, event->pid, event->text[TACHO_PRINT_TEXT])))
      return TACHO_TALLY_ATRACE;
    return tacho_frequency_marker_apply(events, event) ? TACHO_TALLY_FREQUENCY : TACHO_TALLY_OTHER_KERNEL;
  case TACHO_EVENT_CPU_FREQUENCY:
    tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_FREQUENCY, number[TACHO_CPU_STATE_CPU],
                                number[TACHO_CPU_STATE_VALUE]);
    return TACHO_TALLY_FREQUENCY;
  case TACHO_EVENT_CPU_IDLE:
    tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_IDLE, number[TACHO_CPU_STATE_CPU],
                                number[TACHO_CPU_STATE_VALUE]);
    return TACHO_TALLY_IDLE;
  case TACHO_EVENT_SCHED_WAKEUP:
    tacho_cpu_events_add_wakeup(events, event->ts, TACHO_WAKEUP_WAKEUP,
                                tacho_cpu_events_unnamed_task(events, number[TACHO_WAKEUP_PID]),
                                tacho_cpu_events_unnamed_task(events, event->pid),
                                tacho_wake_target_of(event));
    return TACHO_TALLY_WAKEUP;
  default:
    return tacho_kernel_event_apply_rare(events, type, event);
  }
}
