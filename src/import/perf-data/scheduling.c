#include "import/perf-data/scheduling.h"

#include "import/pending/intern.h"
#include "import/pending/runs-without-cpu.h"
#include "trace/task-state.h"

enum {
  UNKNOWN_TID = -1,
  /* A switch record does not tell which. */
  SLEEPING_OR_BLOCKED = TACHO_STATE_SLEEPING | TACHO_STATE_UNINTERRUPTIBLE,
};

struct TachoPerfScheduling {
  TachoPerfRecording *recording;
  TachoStringPool *texts;
  GHashTable *names; /* TachoStringId by tid */
  GHashTable *seen;  /* the tids that are known to have run */
  TachoRunsWithoutCpu runs;
  bool has_switch_records;
  /* These say more than the records do, which are then not used. */
  bool has_switch_tracepoint;
  bool has_new_task_tracepoint;
  int32_t running[TACHO_MAX_CPUS];
};

static bool
is_traced_whole(const TachoPerfRecording *recording, const TachoPerfAttribute *attribute, const char *name)
{
  const struct perf_event_attr *attr = &attribute->attr;
  return recording->has_formats && tacho_perf_attribute_is_named(attribute, name) && !attr->freq &&
         attr->sample_period == 1 && (attr->sample_type & PERF_SAMPLE_RAW);
}

TachoPerfScheduling *
tacho_perf_scheduling_new(TachoPerfRecording *recording)
{
  TachoPerfScheduling *scheduling = g_new0(TachoPerfScheduling, 1);
  scheduling->recording = recording;
  scheduling->texts = tacho_string_pool_new();
  scheduling->names = g_hash_table_new(NULL, NULL);
  scheduling->seen = g_hash_table_new(NULL, NULL);
  scheduling->runs = tacho_runs_without_cpu_new(tacho_builder_get_task_log(recording->sink.builder));
  for (uint32_t cpu = 0; cpu < TACHO_MAX_CPUS; cpu++)
    scheduling->running[cpu] = UNKNOWN_TID;
  for (guint i = 0; i < recording->attributes.all->len; i++) {
    const TachoPerfAttribute *attribute = tacho_perf_attributes_get(&recording->attributes, i);
    if (recording->scope == TACHO_PERF_SCOPE_UNKNOWN && attribute->attr.enable_on_exec)
      recording->scope = TACHO_PERF_SCOPE_TASKS;
    scheduling->has_switch_records |= attribute->attr.context_switch;
    scheduling->has_switch_tracepoint |= is_traced_whole(recording, attribute, "sched:sched_switch");
    scheduling->has_new_task_tracepoint |= is_traced_whole(recording, attribute, "task:task_newtask");
  }
  /* A thread's tracepoint tells when it leaves a CPU, but not when it came. */
  scheduling->has_switch_tracepoint &= recording->scope != TACHO_PERF_SCOPE_TASKS;
  if (!scheduling->has_switch_tracepoint)
    tacho_dat_events_distrust_switches(recording->tracepoints);
  return scheduling;
}

void
tacho_perf_scheduling_free(TachoPerfScheduling *scheduling)
{
  tacho_string_pool_free(scheduling->texts);
  g_hash_table_unref(scheduling->names);
  g_hash_table_unref(scheduling->seen);
  tacho_runs_without_cpu_clear(&scheduling->runs);
  g_free(scheduling);
}

static void
log_change(TachoPerfScheduling *scheduling, int64_t ts, TachoTaskChange change, int32_t tid, int32_t other)
{
  TachoBuilder *builder = scheduling->recording->sink.builder;
  TachoTaskLog *log = tacho_builder_get_task_log(builder);
  const char *name = tacho_string_pool_get(
      scheduling->texts, GPOINTER_TO_UINT(g_hash_table_lookup(scheduling->names, GINT_TO_POINTER(tid))));
  if (tid > 0)
    tacho_builder_require_memory(
        builder, tacho_task_log_append(log, ts, change, tacho_task_log_lookup(log, tid, name, strlen(name)),
                                       MAX(other, 0)));
}

void
tacho_perf_scheduling_name(TachoPerfScheduling *scheduling, int64_t ts, TachoPerfTask task,
                           TachoByteSpan name)
{
  g_hash_table_insert(scheduling->names, GINT_TO_POINTER(task.tid),
                      GUINT_TO_POINTER(tacho_intern(scheduling->texts, name)));
  log_change(scheduling, ts, TACHO_TASK_REMEMBERED, task.tid, task.pid);
  log_change(scheduling, ts, TACHO_TASK_RENAMED, task.tid, 0);
}

void
tacho_perf_scheduling_fork(TachoPerfScheduling *scheduling, int64_t ts, TachoPerfTask task, int32_t creator)
{
  g_hash_table_insert(scheduling->names, GINT_TO_POINTER(task.tid),
                      g_hash_table_lookup(scheduling->names, GINT_TO_POINTER(creator)));
  if (scheduling->has_new_task_tracepoint)
    return;
  log_change(scheduling, ts, task.pid == task.tid ? TACHO_TASK_FORKED : TACHO_TASK_CLONED, task.tid, creator);
  log_change(scheduling, ts, TACHO_TASK_REMEMBERED, task.tid, task.pid);
}

/* The fields are numbered as in Perfetto's sched_switch. */
static void
add_switch(TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp, int32_t previous,
           TachoTaskState state, int32_t next)
{
  TachoSinkEvent item = { .cpu = stamp->cpu,
                          .type = tacho_event_type_find(tacho_span_of_string("sched_switch")),
                          .event = { .ts = stamp->ts, .pid = previous } };
  tacho_kernel_event_clear_fields(&item.event, TACHO_EVENT_SCHED_SWITCH);
  item.event.number[TACHO_SWITCH_PREV_PID] = (uint64_t)previous;
  item.event.number[TACHO_SWITCH_PREV_STATE] = previous != 0 ? state : 0;
  item.event.number[TACHO_SWITCH_NEXT_PID] = (uint64_t)next;
  tacho_event_sink_add(&scheduling->recording->sink, &item);
  scheduling->running[stamp->cpu] = next;
}

/* Between the recorded threads, the CPU is shown as in a recording of one command. */
static void
enter(TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp)
{
  g_hash_table_add(scheduling->seen, GINT_TO_POINTER(stamp->tid));
  if (stamp->cpu == TACHO_NO_CPU) {
    tacho_runs_without_cpu_begin(&scheduling->runs, stamp->ts, stamp->tid);
  } else if (scheduling->running[stamp->cpu] != stamp->tid) {
    add_switch(scheduling, stamp, 0, 0, stamp->tid);
    scheduling->recording->sink.trace->command_only = true;
  }
}

static void
leave(TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp, TachoTaskState state)
{
  if (stamp->cpu == TACHO_NO_CPU) {
    tacho_runs_without_cpu_end(&scheduling->runs, stamp->ts, stamp->tid);
  } else {
    add_switch(scheduling, stamp, stamp->tid, state, 0);
    scheduling->recording->sink.trace->command_only = true;
  }
}

static bool
follows_threads(const TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp)
{
  return scheduling->has_switch_records && scheduling->recording->scope == TACHO_PERF_SCOPE_TASKS &&
         stamp->ts > 0 && stamp->tid > 0;
}

void
tacho_perf_scheduling_see(TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp)
{
  if (follows_threads(scheduling, stamp) &&
      !g_hash_table_contains(scheduling->seen, GINT_TO_POINTER(stamp->tid)))
    enter(scheduling, stamp);
}

/* A thread's events end before its last switch. */
void
tacho_perf_scheduling_exit(TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp)
{
  if (!follows_threads(scheduling, stamp))
    return;
  tacho_builder_cover(scheduling->recording->sink.builder, stamp->ts);
  if (stamp->cpu == TACHO_NO_CPU || scheduling->running[stamp->cpu] == stamp->tid)
    leave(scheduling, stamp, TACHO_STATE_EXITED);
}

/* Both threads tell of a switch, but the idle task's records may be missing, and one that has exited has no
 * tid any more. */
static void
switch_cpu(TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp, bool is_out, TachoTaskState state,
           int32_t other)
{
  const int32_t running = scheduling->running[stamp->cpu];
  const int32_t previous = is_out ? stamp->tid : other, next = is_out ? other : stamp->tid;
  if (next < 0 || next == running)
    return;
  if (previous >= 0)
    add_switch(scheduling, stamp, previous, is_out ? state : TACHO_STATE_INVALID, next);
  else if (running >= 0)
    add_switch(scheduling, stamp, running, TACHO_STATE_EXITED, next);
}

void
tacho_perf_scheduling_switch(TachoPerfScheduling *scheduling, const TachoPerfStamp *stamp,
                             const TachoPerfRecord *record)
{
  if (scheduling->has_switch_tracepoint || !stamp->has_tid || stamp->ts == 0)
    return;
  const bool is_out = (record->misc & PERF_RECORD_MISC_SWITCH_OUT) != 0;
  const TachoTaskState state =
      record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? TACHO_STATE_PREEMPTED : SLEEPING_OR_BLOCKED;
  tacho_builder_cover(scheduling->recording->sink.builder, stamp->ts);
  if (record->type == PERF_RECORD_SWITCH_CPU_WIDE && stamp->cpu != TACHO_NO_CPU)
    switch_cpu(scheduling, stamp, is_out, state, (int32_t)(tacho_perf_word_at(record->body.at) >> 32));
  else if (stamp->tid > 0 && is_out)
    leave(scheduling, stamp, state);
  else if (stamp->tid > 0)
    enter(scheduling, stamp);
}

void
tacho_perf_scheduling_lose(TachoPerfScheduling *scheduling, uint32_t cpu)
{
  TachoEventSink *sink = &scheduling->recording->sink;
  tacho_runs_without_cpu_forget(&scheduling->runs);
  if (cpu == TACHO_NO_CPU) {
    tacho_builder_mark_loss(sink->builder);
  } else if (scheduling->has_switch_records || scheduling->recording->has_formats) {
    scheduling->running[cpu] = UNKNOWN_TID;
    tacho_event_sink_lose(sink, cpu);
  }
}
