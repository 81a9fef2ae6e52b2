#include "cut/kernel.h"

#include "cut/edges.h"
#include "cut/owners.h"
#include "cut/packed-events.h"
#include "import/kernel/kernel-event.h"
#include "proto/ftrace-fields.h"
#include "proto/interned-fields.h"

enum {
  EVENTS_IN_BUNDLE = 1024,
  CLONE_THREAD_FLAG = 0x10000,
  HARD_INTERRUPT_FLAG = 0x08,
  /* Every state that any kernel has lies below it. */
  KERNEL_STATES = 0x2000,
};

struct TachoCutKernel {
  TachoCutter *cutter;
  TachoCutEdges edges;
  uint16_t kernel_states[UINT16_MAX + 1]; /* by TachoTaskState */
  bool has_waking;                        /* in the range; without one, readers go by sched_wakeup */

  const TachoCpu *cpu;
  char idle_name[TACHO_LONGEST_COMM + 1];
  uint32_t events; /* in the open bundle */
  uint32_t next_gap;
  GPtrArray *symbols;
};

/* The numbers are those of the kernel that the file names, since both readers go by that. */
static void
invert_states(const TachoTrace *trace, uint16_t *kernel_states)
{
  const bool is_linux = g_strcmp0(tacho_trace_string(trace, trace->system.kernel_name), "Linux") == 0;
  const TachoStateNumbering numbering = tacho_state_numbering_for_kernel(
      is_linux ? tacho_trace_string(trace, trace->system.kernel_release) : NULL);
  for (uint32_t state = 0; state <= UINT16_MAX; state++)
    kernel_states[state] = (uint16_t)(state & (TACHO_STATE_PARKED - 1));
  for (uint16_t value = KERNEL_STATES; value-- > 0;)
    kernel_states[tacho_task_state_from_kernel(value, numbering)] = value;
}

static bool
has_waking(const TachoCutter *cutter, const TachoWakeups *wakeups)
{
  const TachoRowRange rows = tacho_cutter_rows(cutter, &wakeups->rows);
  for (uint32_t row = rows.first; row < rows.end; row++)
    if (wakeups->kind[row] == TACHO_WAKEUP_WAKING || wakeups->kind[row] == TACHO_WAKEUP_INTERRUPT)
      return true;
  return false;
}

TachoCutKernel *
tacho_cut_kernel_new(TachoCutter *cutter)
{
  TachoCutKernel *kernel = g_new0(TachoCutKernel, 1);
  kernel->cutter = cutter;
  kernel->edges = tacho_cut_edges_find(cutter);
  kernel->symbols = g_ptr_array_new_with_free_func(g_free);
  invert_states(cutter->trace, kernel->kernel_states);
  for (uint32_t cpu = 0; cpu < cutter->trace->cpus->len; cpu++)
    kernel->has_waking |= has_waking(cutter, &tacho_trace_cpu(cutter->trace, cpu)->sched.wakeups);
  return kernel;
}

void
tacho_cut_kernel_free(TachoCutKernel *kernel)
{
  tacho_cut_edges_clear(&kernel->edges);
  g_ptr_array_unref(kernel->symbols);
  g_free(kernel);
}

/* Each bundle brings its own symbols. */
static void
close_bundle(TachoCutKernel *kernel)
{
  TachoPacketWriter *output = &kernel->cutter->output;
  if (kernel->events == 0)
    return;
  tacho_packet_writer_close(output);
  tacho_packet_writer_number(output, TACHO_PACKET_SEQUENCE_FLAGS, TACHO_SEQUENCE_STATE_CLEARED);
  tacho_packet_writer_open(output, TACHO_PACKET_INTERNED_DATA);
  for (guint i = 0; i < kernel->symbols->len; i++) {
    tacho_packet_writer_open(output, TACHO_INTERNED_DATA_KERNEL_SYMBOLS);
    tacho_packet_writer_number(output, TACHO_INTERNED_ENTRY_IID, i + 1);
    tacho_packet_writer_text(output, TACHO_INTERNED_ENTRY_TEXT, kernel->symbols->pdata[i]);
    tacho_packet_writer_close(output);
  }
  tacho_packet_writer_close_packet(output);
  g_ptr_array_set_size(kernel->symbols, 0);
  kernel->events = 0;
}

static bool
pass_losses(TachoCutKernel *kernel, int64_t ts)
{
  const TachoGaps *gaps = &kernel->cpu->frequency_gaps;
  bool has_passed = false;
  for (; kernel->next_gap < gaps->rows.count &&
         MAX(gaps->rows.ts[kernel->next_gap], kernel->cutter->start - 1) < MIN(ts, kernel->cutter->end);
       kernel->next_gap++)
    has_passed |= gaps->kind[kernel->next_gap] == TACHO_GAP_LOST;
  return has_passed;
}

static void
open_event(TachoCutKernel *kernel, int64_t ts, TachoThreadId thread)
{
  TachoPacketWriter *output = &kernel->cutter->output;
  const bool follows_loss = pass_losses(kernel, ts);
  if (follows_loss || kernel->events == EVENTS_IN_BUNDLE)
    close_bundle(kernel);
  if (kernel->events++ == 0) {
    tacho_packet_writer_open_packet(output, TACHO_CUT_KERNEL_SEQUENCE);
    tacho_packet_writer_open(output, TACHO_PACKET_FTRACE_EVENTS);
    tacho_packet_writer_number(output, TACHO_BUNDLE_CPU, kernel->cpu->number);
    tacho_packet_writer_nonzero(output, TACHO_BUNDLE_LOST_EVENTS, follows_loss);
  }
  tacho_packet_writer_open(output, TACHO_BUNDLE_EVENT);
  tacho_packet_writer_signed(output, TACHO_FTRACE_EVENT_TIMESTAMP, ts);
  tacho_packet_writer_signed(output, TACHO_FTRACE_EVENT_PID,
                             tacho_cut_mention_thread(kernel->cutter, thread, ts));
}

/* With the message inside it. */
static void
close_event(TachoCutKernel *kernel)
{
  tacho_packet_writer_close(&kernel->cutter->output);
  tacho_packet_writer_close(&kernel->cutter->output);
}

typedef struct {
  TachoThreadId thread;
  int16_t priority;
  TachoTaskState state; /* in which it leaves */
} Task;

#define IDLE_TASK ((Task){ TACHO_IDLE_THREAD, TACHO_NO_PRIORITY })

/* Its name, id and priority are three fields in a row. */
static void
write_task(TachoCutKernel *kernel, uint32_t first_field, int64_t ts, Task task)
{
  TachoCutter *cutter = kernel->cutter;
  const char *name = task.thread != TACHO_IDLE_THREAD ? tacho_cut_names_of_thread(cutter->names, task.thread)
                                                      : kernel->idle_name;
  tacho_packet_writer_text(&cutter->output, first_field, name);
  tacho_packet_writer_signed(&cutter->output, first_field + 1,
                             tacho_cut_mention_thread(cutter, task.thread, ts));
  if (task.priority != TACHO_NO_PRIORITY)
    tacho_packet_writer_signed(&cutter->output, first_field + 2, task.priority);
}

static void
write_switch(TachoCutKernel *kernel, int64_t ts, Task prev, Task next)
{
  TachoCutter *cutter = kernel->cutter;
  open_event(kernel, ts, prev.thread);
  tacho_packet_writer_open(&cutter->output, TACHO_EVENT_SCHED_SWITCH);
  write_task(kernel, TACHO_SWITCH_PREV_COMM, ts, prev);
  tacho_packet_writer_number(&cutter->output, TACHO_SWITCH_PREV_STATE, kernel->kernel_states[prev.state]);
  write_task(kernel, TACHO_SWITCH_NEXT_COMM, ts, next);
  close_event(kernel);
}

static Task
entering_task(const TachoCpu *cpu, uint32_t row)
{
  return (Task){ cpu->sched.switches.thread[row], cpu->sched.switches.priority[row] };
}

static Task
leaving_task(const TachoCpu *cpu, uint32_t row)
{
  const TachoStep step = tacho_cut_find_leaver(cpu, row);
  Task task = { step.thread, TACHO_NO_PRIORITY, step.state };
  if (row > 0 && cpu->sched.switches.thread[row - 1] == step.thread)
    task.priority = cpu->sched.switches.priority[row - 1];
  return task;
}

static void
write_wakeup(TachoCutKernel *kernel, int64_t ts, const TachoWakeups *wakeups, uint32_t row)
{
  TachoPacketWriter *output = &kernel->cutter->output;
  const TachoWakeTarget target = wakeups->target[row];
  const TachoWakeupKind kind = wakeups->kind[row];
  open_event(kernel, ts, wakeups->waker[row]);
  tacho_packet_writer_nonzero(output, TACHO_FTRACE_EVENT_COMMON_FLAGS,
                              kind == TACHO_WAKEUP_INTERRUPT ? HARD_INTERRUPT_FLAG : 0);
  tacho_packet_writer_open(output,
                           kind != TACHO_WAKEUP_WAKEUP ? TACHO_EVENT_SCHED_WAKING : TACHO_EVENT_SCHED_WAKEUP);
  write_task(kernel, TACHO_WAKEUP_COMM, ts, (Task){ wakeups->thread[row], target.priority });
  if (target.cpu < TACHO_MAX_CPUS)
    tacho_packet_writer_number(output, TACHO_WAKEUP_TARGET_CPU, target.cpu);
  close_event(kernel);
}

/* The streams of a CPU. Events of the same time are written in this order. */
typedef enum {
  WAKEUPS,
  SPARE_WAKEUPS,
  PACKED,
  FREQUENCY,
  LIMITS,
  IDLE,
  SWITCHES,
  STREAM_COUNT,
} Stream;

static const TachoRows *
rows_of(const TachoCpu *cpu, Stream stream)
{
  return (const TachoRows *[]){ &cpu->sched.wakeups.rows, &cpu->sched.spare_wakeups.rows, &cpu->events.rows,
                                &cpu->frequency.rows,     &cpu->max_limit.rows,           &cpu->idle.rows,
                                &cpu->sched.switches.rows }[stream];
}

static void
write_value(TachoCutKernel *kernel, int64_t ts, Stream stream, uint32_t row)
{
  const TachoCpu *cpu = kernel->cpu;
  TachoPacketWriter *output = &kernel->cutter->output;
  open_event(kernel, ts, TACHO_IDLE_THREAD);
  if (stream == LIMITS) {
    tacho_packet_writer_open(output, TACHO_EVENT_CPU_FREQUENCY_LIMITS);
    tacho_packet_writer_number(output, TACHO_LIMITS_MIN, cpu->min_limit.value[row]);
    tacho_packet_writer_number(output, TACHO_LIMITS_MAX, cpu->max_limit.value[row]);
    tacho_packet_writer_number(output, TACHO_LIMITS_CPU, cpu->number);
  } else {
    tacho_packet_writer_open(output, stream == IDLE ? TACHO_EVENT_CPU_IDLE : TACHO_EVENT_CPU_FREQUENCY);
    tacho_packet_writer_number(output, TACHO_CPU_STATE_VALUE,
                               (stream == IDLE ? &cpu->idle : &cpu->frequency)->value[row]);
    tacho_packet_writer_number(output, TACHO_CPU_STATE_CPU, cpu->number);
  }
  close_event(kernel);
}

static void
write_row(TachoCutKernel *kernel, Stream stream, uint32_t row)
{
  const TachoCpu *cpu = kernel->cpu;
  const int64_t ts = rows_of(cpu, stream)->ts[row];
  if (stream == SWITCHES) {
    write_switch(kernel, ts, leaving_task(cpu, row), entering_task(cpu, row));
  } else if (stream == WAKEUPS) {
    /* That of a new thread is a part of its task_newtask. */
    if (cpu->sched.wakeups.kind[row] != TACHO_WAKEUP_NEW_TASK)
      write_wakeup(kernel, ts, &cpu->sched.wakeups, row);
    else
      tacho_cut_mention_thread(kernel->cutter, cpu->sched.wakeups.thread[row], ts);
  } else if (stream == SPARE_WAKEUPS) {
    if (kernel->has_waking || cpu->sched.spare_wakeups.kind[row] != TACHO_WAKEUP_WAKEUP)
      write_wakeup(kernel, ts, &cpu->sched.spare_wakeups, row);
  } else if (stream != PACKED) {
    write_value(kernel, ts, stream, row);
  } else if (tacho_cut_wants_packed_event(kernel->cutter, cpu, row)) {
    open_event(kernel, ts, cpu->events.thread[row]);
    tacho_cut_write_packed_event(kernel->cutter, cpu, row, kernel->symbols);
    tacho_packet_writer_close(&kernel->cutter->output);
  }
}

static void
restate_birth(TachoCutKernel *kernel, int64_t ts, TachoThreadId thread)
{
  TachoCutter *cutter = kernel->cutter;
  const TachoProcess *process = tacho_trace_process_of(cutter->trace, thread);
  const int64_t tid = tacho_cut_mention_thread(cutter, thread, ts + 1);
  open_event(kernel, ts, TACHO_IDLE_THREAD);
  tacho_packet_writer_open(&cutter->output, TACHO_EVENT_TASK_NEWTASK);
  tacho_packet_writer_signed(&cutter->output, TACHO_NEW_TASK_PID, tid);
  tacho_packet_writer_text(&cutter->output, TACHO_NEW_TASK_COMM,
                           tacho_cut_names_of_thread(cutter->names, thread));
  tacho_packet_writer_number(&cutter->output, TACHO_NEW_TASK_FLAGS,
                             process != NULL && process->pid == tid ? 0 : CLONE_THREAD_FLAG);
  close_event(kernel);
}

/* Only a switch can give a thread its state. So it runs for no time, and leaves the CPU as it last did. */
static void
restate_step(TachoCutKernel *kernel, int64_t ts, const TachoStep *step)
{
  const TachoCpu *cpu = kernel->cpu;
  if (step->row == TACHO_NO_ROW) {
    open_event(kernel, ts, TACHO_IDLE_THREAD);
    tacho_packet_writer_open(&kernel->cutter->output, TACHO_EVENT_SCHED_PROCESS_FREE);
    write_task(kernel, TACHO_PROCESS_FREE_COMM, ts, (Task){ step->thread, TACHO_NO_PRIORITY });
    close_event(kernel);
  } else if (step->kind == TACHO_STEP_WAKEUP && cpu->sched.wakeups.kind[step->row] == TACHO_WAKEUP_NEW_TASK) {
    restate_birth(kernel, ts, step->thread);
  } else if (step->kind == TACHO_STEP_WAKEUP) {
    write_wakeup(kernel, ts, &cpu->sched.wakeups, step->row);
  } else if (step->kind == TACHO_STEP_SWITCH_IN) {
    write_switch(kernel, ts, IDLE_TASK, entering_task(cpu, step->row));
  } else {
    write_switch(kernel, ts, IDLE_TASK, leaving_task(cpu, step->row));
    write_switch(kernel, ts, leaving_task(cpu, step->row), IDLE_TASK);
  }
}

static void
restate(TachoCutKernel *kernel, const TachoRowRange *rows)
{
  const GArray *steps = kernel->edges.earlier;
  const int64_t start = kernel->cutter->start;
  for (guint i = 0; i < steps->len; i++)
    if (g_array_index(steps, TachoStep, i).cpu == kernel->cpu->number)
      restate_step(kernel, MAX(start - (steps->len - i), 0), &g_array_index(steps, TachoStep, i));
  for (Stream stream = FREQUENCY; stream <= IDLE; stream++)
    if (rows[stream].first > 0)
      write_value(kernel, start - 1, stream, rows[stream].first - 1);
}

/* Some of what held in the range shows only in a later event. */
static void
write_hindsight(TachoCutKernel *kernel, const TachoRowRange *rows)
{
  const GArray *strays = kernel->edges.strays;
  const int64_t end = kernel->cutter->end;
  if (rows[IDLE].end == 0 && kernel->cpu->idle.rows.count > 0)
    write_value(kernel, end, IDLE, 0);
  for (guint i = 0; i < strays->len; i++)
    if (g_array_index(strays, TachoStep, i).cpu == kernel->cpu->number)
      write_switch(kernel, end, leaving_task(kernel->cpu, g_array_index(strays, TachoStep, i).row),
                   IDLE_TASK);
}

void
tacho_cut_kernel_write_cpu(TachoCutKernel *kernel, const TachoCpu *cpu)
{
  TachoRowRange rows[STREAM_COUNT];
  for (Stream stream = 0; stream < STREAM_COUNT; stream++)
    rows[stream] = tacho_cutter_rows(kernel->cutter, rows_of(cpu, stream));
  kernel->cpu = cpu;
  g_snprintf(kernel->idle_name, sizeof kernel->idle_name, "swapper/%u", cpu->number);
  kernel->next_gap = tacho_gaps_next(&cpu->frequency_gaps, kernel->cutter->start, 0);
  restate(kernel, rows);
  while (!tacho_cutter_is_cancelled(kernel->cutter)) {
    Stream next = STREAM_COUNT;
    int64_t earliest = INT64_MAX;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
      if (rows[stream].first < rows[stream].end && rows_of(cpu, stream)->ts[rows[stream].first] < earliest) {
        earliest = rows_of(cpu, stream)->ts[rows[stream].first];
        next = stream;
      }
    }
    if (next == STREAM_COUNT)
      break;
    write_row(kernel, next, rows[next].first++);
  }
  write_hindsight(kernel, rows);
  close_bundle(kernel);
}
