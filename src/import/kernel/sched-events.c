#include "import/kernel/sched-events.h"

#include "base/text-scan.h"
#include "import/kernel/memory-events.h"

enum {
  CLONE_THREAD_FLAG = 0x10000
};

static void
add_task_change(TachoCpuEvents *events, const TachoKernelEvent *event, TachoTaskChange change,
                TachoTaskId task, int32_t other)
{
  events->out_of_memory |= !tacho_task_log_append(events->tasks, event->ts, change, task, other);
}

static void
decode_new_task(TachoCpuEvents *events, const TachoKernelEvent *event)
{
  /* A trace of the boot sees the idle tasks being made. */
  if (event->number[TACHO_NEW_TASK_PID] == 0)
    return;
  const TachoTaskId task = tacho_cpu_events_named_task(events, event->number[TACHO_NEW_TASK_PID],
                                                       event->text[TACHO_NEW_TASK_COMM]);
  add_task_change(events, event,
                  event->number[TACHO_NEW_TASK_FLAGS] & CLONE_THREAD_FLAG ? TACHO_TASK_CLONED
                                                                          : TACHO_TASK_FORKED,
                  task, event->pid);
  tacho_cpu_events_add_wakeup(events, event->ts, TACHO_WAKEUP_NEW_TASK, task,
                              tacho_cpu_events_unnamed_task(events, event->pid), TACHO_NO_WAKE_TARGET);
}

/* The kernel names the thread after the file. */
static void
decode_exec(TachoCpuEvents *events, const TachoKernelEvent *event)
{
  TachoByteSpan name = event->text[1];
  const uint8_t *slash = !tacho_span_is_empty(name) ? memrchr(name.at, '/', tacho_span_size(name)) : NULL;
  if (slash != NULL)
    name.at = slash + 1;
  if (tacho_span_size(name) > TACHO_LONGEST_COMM)
    name.end = name.at + TACHO_LONGEST_COMM;
  add_task_change(events, event, TACHO_TASK_EXECUTED,
                  tacho_cpu_events_named_task(events, event->number[2], name), (int32_t)event->number[3]);
}

/* Since Linux 4.6 a CPU goes down and up through numbered steps, of which 0 is "offline". */
static void
decode_hotplug(TachoCpuEvents *events, uint32_t type, const TachoKernelEvent *event)
{
  const uint64_t *number = event->number;
  bool goes_down, comes_up = false;
  if (type == TACHO_EVENT_SCHED_CPU_HOTPLUG) {
    const bool has_failed = number[TACHO_HOTPLUG_ERROR] != 0;
    goes_down = !has_failed && number[TACHO_HOTPLUG_STATUS] == 0;
    comes_up = !has_failed && number[TACHO_HOTPLUG_STATUS] != 0;
  } else if (type == TACHO_EVENT_CPUHP_EXIT) {
    const uint64_t result = number[3], state = number[4];
    goes_down = result == 0 && state == 0;
  } else {
    const uint64_t step = number[3], target = number[4];
    goes_down = target == 0;
    comes_up = target > step;
  }
  if (goes_down || comes_up)
    tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_ONLINE, number[TACHO_HOTPLUG_CPU], comes_up);
}

/* The kernel reports only changes, so LISA's devlib writes the first and last frequencies as markers. */
bool
tacho_frequency_marker_apply(TachoCpuEvents *events, const TachoKernelEvent *event)
{
  TachoByteSpan text = event->text[TACHO_PRINT_TEXT];
  if (!tacho_text_take(&text, "cpu_frequency_devlib:") && !tacho_text_take(&text, "cpu_frequency:"))
    return false;
  TachoByteSpan state = tacho_text_take_word(&text), cpu_id = tacho_text_take_word(&text);
  uint64_t khz, cpu;
  if (!tacho_text_take(&state, "state=") || !tacho_text_take_digits(&state, 10, &khz) ||
      !tacho_text_take(&cpu_id, "cpu_id=") || !tacho_text_take_digits(&cpu_id, 10, &cpu))
    return false;
  tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_FREQUENCY, cpu, khz);
  return true;
}

/* The steps in which the system sleeps. After suspend to RAM the boot clock catches up in the last. */
static bool
is_sleeping_step(TachoByteSpan action)
{
  return tacho_span_equals(action, "timekeeping_freeze") || tacho_span_equals(action, "machine_suspend") ||
         tacho_span_equals(action, "syscore_resume");
}

TachoTallyKind
tacho_kernel_event_apply_rare(TachoCpuEvents *events, uint32_t type, const TachoKernelEvent *event)
{
  const uint64_t *number = event->number;
  switch (type) {
  case TACHO_EVENT_CPU_FREQUENCY_LIMITS:
    tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_MIN_LIMIT, number[TACHO_LIMITS_CPU],
                                number[TACHO_LIMITS_MIN]);
    tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_MAX_LIMIT, number[TACHO_LIMITS_CPU],
                                number[TACHO_LIMITS_MAX]);
    return TACHO_TALLY_FREQUENCY_LIMIT;
  case TACHO_EVENT_SCHED_WAKEUP_NEW:
    return TACHO_TALLY_WAKEUP;
  case TACHO_EVENT_SUSPEND_RESUME:
    if (is_sleeping_step(event->text[TACHO_SUSPEND_RESUME_ACTION]))
      tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_SUSPEND, 0,
                                  number[TACHO_SUSPEND_RESUME_START] != 0);
    return TACHO_TALLY_SUSPEND;
  case TACHO_EVENT_SUSPEND_RESUME_MINIMAL:
    tacho_cpu_events_add_signal(events, event->ts, TACHO_SIGNAL_SUSPEND, 0, number[1] != 0);
    return TACHO_TALLY_SUSPEND;
  case TACHO_EVENT_SCHED_CPU_HOTPLUG:
  case TACHO_EVENT_CPUHP_ENTER:
  case TACHO_EVENT_CPUHP_MULTI_ENTER:
  case TACHO_EVENT_CPUHP_EXIT:
    decode_hotplug(events, type, event);
    return TACHO_TALLY_HOTPLUG;
  case TACHO_EVENT_SCHED_PROCESS_EXEC:
    decode_exec(events, event);
    return TACHO_TALLY_TASK;
  case TACHO_EVENT_TASK_NEWTASK:
    decode_new_task(events, event);
    return TACHO_TALLY_TASK;
  case TACHO_EVENT_TASK_RENAME:
    /* Some kernels leave the pid out; a thread nearly always renames itself. */
    add_task_change(events, event, TACHO_TASK_RENAMED,
                    tacho_cpu_events_named_task(events, number[1] != 0 ? number[1] : (uint64_t)event->pid,
                                                event->text[3]),
                    0);
    return TACHO_TALLY_TASK;
  case TACHO_EVENT_SCHED_PROCESS_FREE:
    add_task_change(events, event, TACHO_TASK_FREED,
                    tacho_cpu_events_unnamed_task(events, number[TACHO_PROCESS_FREE_PID]), 0);
    return TACHO_TALLY_TASK;
  case TACHO_EVENT_SCHED_PROCESS_EXIT:
    return TACHO_TALLY_TASK;
  default:
    return tacho_memory_event_read(&events->tasks->pending, type, event) ? TACHO_TALLY_MEMORY
                                                                         : TACHO_TALLY_OTHER_KERNEL;
  }
}
