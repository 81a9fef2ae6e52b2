#include "import/event-types.h"

#define COMM(name, next)                                                                                     \
  {                                                                                                          \
    name, TACHO_ARGUMENT_TEXT, .printed_before = " " next "="                                                \
  }

static const TachoEventType types[] = {
  { "sched_switch",
    TACHO_EVENT_SCHED_SWITCH,
    { [1] = COMM("prev_comm", "prev_pid"),
      [2] = { "prev_pid" },
      [4] = { "prev_state", TACHO_ARGUMENT_STATE },
      [5] = COMM("next_comm", "next_pid"),
      [6] = { "next_pid" },
      [7] = { "next_prio" } } },
  { "cpu_idle", TACHO_EVENT_CPU_IDLE, { [1] = { "state" }, [2] = { "cpu_id" } } },
  { "sched_waking", TACHO_EVENT_SCHED_WAKING, { [1] = COMM("comm", "pid"), [2] = { "pid" } } },
  { "sched_wakeup", TACHO_EVENT_SCHED_WAKEUP, { [1] = COMM("comm", "pid"), [2] = { "pid" } } },
  { "tracing_mark_write", TACHO_EVENT_PRINT, { [2] = { "buf", TACHO_ARGUMENT_TEXT } } },
  { "print", TACHO_EVENT_PRINT, { [2] = { "buf", TACHO_ARGUMENT_TEXT } } },
  /* The marker, where the kernel hides its symbols. */
  { "0", TACHO_EVENT_PRINT, { [2] = { "buf", TACHO_ARGUMENT_TEXT } } },
  { "cpu_frequency", TACHO_EVENT_CPU_FREQUENCY, { [1] = { "state" }, [2] = { "cpu_id" } } },
  { "cpu_frequency_limits",
    TACHO_EVENT_CPU_FREQUENCY_LIMITS,
    { [1] = { "min_freq", .other_name = "min" },
      [2] = { "max_freq", .other_name = "max" },
      [3] = { "cpu_id" } } },
  { "sched_blocked_reason",
    TACHO_EVENT_SCHED_BLOCKED_REASON,
    { [1] = { "pid" },
      [2] = { "caller", TACHO_ARGUMENT_ADDRESS },
      [3] = { "io_wait", .other_name = "iowait" } } },
  { "sched_wakeup_new", TACHO_EVENT_SCHED_WAKEUP_NEW, { [1] = COMM("comm", "pid"), [2] = { "pid" } } },
  { "sched_process_exit", TACHO_EVENT_SCHED_PROCESS_EXIT, { [1] = COMM("comm", "pid"), [2] = { "pid" } } },
  { "sched_process_free", TACHO_EVENT_SCHED_PROCESS_FREE, { [1] = COMM("comm", "pid"), [2] = { "pid" } } },
  { "task_newtask",
    TACHO_EVENT_TASK_NEWTASK,
    { [1] = { "pid" }, [2] = COMM("comm", "clone_flags"), [3] = { "clone_flags", TACHO_ARGUMENT_FLAGS } } },
  { "task_rename",
    TACHO_EVENT_TASK_RENAME,
    { [1] = { "pid", .is_optional = true },
      [2] = COMM("oldcomm", "newcomm"),
      [3] = COMM("newcomm", "oom_score_adj") } },
  { "suspend_resume",
    TACHO_EVENT_SUSPEND_RESUME,
    { [1] = { "action", TACHO_ARGUMENT_ADDRESS }, [3] = { "start" } } },
  { "rss_stat",
    TACHO_EVENT_RSS_STAT,
    { [1] = { "member", .other_name = "type" },
      [2] = { "size" },
      [3] = { "curr", .is_optional = true },
      [4] = { "mm_id", .is_optional = true } } },
  { "oom_score_adj_update",
    TACHO_EVENT_OOM_SCORE_ADJ_UPDATE,
    { [1] = COMM("comm", "oom_score_adj"), [2] = { "oom_score_adj" }, [3] = { "pid" } } },
};

const TachoEventType *
tacho_event_type_find(TachoWire name)
{
  for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
    if (tacho_wire_equals(name, types[i].name))
      return &types[i];
  return NULL;
}
