#include "import/kernel/event-sink.h"

#include "base/format.h"
#include "base/text-scan.h"
#include "import/build/finish.h"
#include "import/input/damage.h"
#include "import/kernel/sched-events.h"
#include "import/pending/intern.h"

#include <glib/gi18n.h>

enum {
  /* The kernel's 0x40 is one or the other, by its version. */
  PARKED_OR_DEAD = TACHO_STATE_PARKED | TACHO_STATE_DEAD,
  HAS_NAME = 1 << 0,
  HAS_PROCESS = 1 << 1,
};

void
tacho_event_sink_init(TachoEventSink *sink)
{
  *sink = (TachoEventSink){ .builder = tacho_builder_new(true), .introduced = g_hash_table_new(NULL, NULL) };
  sink->trace = tacho_builder_get_trace(sink->builder);
  sink->kinds = tacho_event_kinds_new(sink->trace);
  sink->message = g_byte_array_new();
}

void
tacho_event_sink_clear(TachoEventSink *sink)
{
  tacho_event_kinds_free(sink->kinds);
  g_byte_array_unref(sink->message);
  tacho_builder_free(sink->builder);
  g_hash_table_unref(sink->introduced);
}

/* But for 0x40, no value that a kernel really logs means two things. */
TachoTaskState
tacho_event_sink_read_state(TachoEventSink *sink, uint64_t number)
{
  switch (number) {
  case 0x40:
    return PARKED_OR_DEAD;
  case 0x10:
  case 0x20:
  case 0x80:
  case 0x100:
    sink->has_current_states = true;
    return tacho_task_state_from_kernel((uint16_t)number, TACHO_STATES_CURRENT);
  case 0x400:
  case 0x800:
  case 0x1000:
    return TACHO_STATE_PREEMPTED;
  default:
    return number < 0x1000 ? tacho_task_state_from_kernel((uint16_t)number, TACHO_STATES_BEFORE_4_8)
                           : TACHO_STATE_INVALID;
  }
}

static void
settle_states(const TachoEventSink *sink)
{
  const TachoTaskState meant = sink->has_current_states ? TACHO_STATE_PARKED : TACHO_STATE_DEAD;
  const GPtrArray *cpus = sink->trace->cpus;
  for (guint cpu = 0; cpu < cpus->len; cpu++) {
    const TachoSwitches *switches = &((TachoCpu *)g_ptr_array_index(cpus, cpu))->sched.switches;
    for (uint32_t row = 0; row < switches->rows.count; row++)
      if (switches->prev_state[row] == PARKED_OR_DEAD)
        switches->prev_state[row] = meant;
  }
}

static void
introduce(TachoEventSink *sink, TachoCpuEvents *events, const TachoKernelEvent *event, TachoByteSpan name,
          int32_t pid)
{
  gpointer key = GINT_TO_POINTER(event->pid);
  const guint told = (tacho_span_is_empty(name) ? 0 : HAS_NAME) | (pid > 0 ? HAS_PROCESS : 0);
  const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(sink->introduced, key));
  if (event->pid == 0 || (told & ~known) == 0)
    return;
  g_hash_table_insert(sink->introduced, key, GUINT_TO_POINTER(told | known));
  const TachoTaskId task = tacho_task_log_intern(events->tasks, event->pid, name);
  events->out_of_memory |=
      !tacho_task_log_append(events->tasks, event->ts, TACHO_TASK_REMEMBERED, task, MAX(pid, 0));
}

/* Here the function comes as text, such as "msleep+0x18/0x24", and not as an interned symbol. */
static TachoTallyKind
add_blocked_reason(TachoEventSink *sink, TachoCpuEvents *events, const TachoKernelEvent *event)
{
  TachoByteSpan caller = event->text[TACHO_BLOCKED_REASON_CALLER];
  return tacho_blocked_reason_apply(events, event,
                                    tacho_intern(sink->trace->strings, tacho_text_take_until(&caller, '+')));
}

static TachoTallyKind
keep_packed(TachoEventSink *sink, TachoCpuEvents *events, const TachoSinkEvent *item)
{
  const bool is_marker = item->type != NULL && item->type->id == TACHO_EVENT_PRINT;
  TachoEventKind *kind =
      tacho_event_kinds_by_name(sink->kinds, is_marker ? tacho_span_of_string("print") : item->name);
  TachoEventWriter writer = tacho_event_writer_begin(sink->kinds, kind, sink->message);
  if (kind != NULL && is_marker)
    tacho_event_writer_add_text(&writer, tacho_span_of_string("buf"), item->event.text[TACHO_PRINT_TEXT]);
  else if (kind != NULL)
    item->write_fields(&writer, item->source);
  return tacho_event_kind_keep(kind, events, item->event.ts, &item->event.pid,
                               tacho_span_of_array(sink->message));
}

void
tacho_event_sink_add(TachoEventSink *sink, const TachoSinkEvent *item)
{
  const TachoKernelEvent *event = &item->event;
  const uint64_t cpu = item->cpu;
  TachoBuilder *builder = sink->builder;
  sink->events++;
  if (cpu >= TACHO_MAX_CPUS || event->ts < 0 || event->ts >= TACHO_TIME_MAX) {
    tacho_builder_count(builder, cpu >= TACHO_MAX_CPUS ? TACHO_TALLY_CPU_PAST_LIMIT : TACHO_TALLY_MALFORMED);
    return;
  }
  TachoCpuEvents *events = tacho_builder_ensure_cpu(builder, (uint32_t)cpu);
  const TachoEventId id = item->type != NULL ? item->type->id : TACHO_EVENT_OTHER;
  introduce(sink, events, event, item->thread_name, item->pid);
  if (id == TACHO_EVENT_TASK_NEWTASK)
    g_hash_table_remove(sink->introduced, GINT_TO_POINTER((int32_t)event->number[TACHO_NEW_TASK_PID]));

  TachoTallyKind kind = id == TACHO_EVENT_SCHED_BLOCKED_REASON ? add_blocked_reason(sink, events, event)
                                                               : tacho_kernel_event_apply(events, id, event);
  if (!tacho_kernel_event_is_absorbed(id, kind) &&
      keep_packed(sink, events, item) == TACHO_TALLY_NAME_PAST_LIMIT)
    kind = TACHO_TALLY_NAME_PAST_LIMIT;
  events->tally.of[kind]++;
  tacho_cpu_events_cover(events, event->ts);
  tacho_builder_require_memory(builder, !events->out_of_memory && !events->tasks->pending.out_of_memory);
}

void
tacho_event_sink_lose(TachoEventSink *sink, uint64_t cpu)
{
  if (cpu < TACHO_MAX_CPUS)
    tacho_builder_ensure_cpu(sink->builder, (uint32_t)cpu)->loss_pending = true;
}

void
tacho_event_sink_overwrite(TachoEventSink *sink, uint64_t cpu)
{
  if (cpu < TACHO_MAX_CPUS)
    tacho_builder_ensure_cpu(sink->builder, (uint32_t)cpu)->was_overwritten = true;
}

void
tacho_event_sink_list(TachoEventSink *sink, TachoTaskChange change, int32_t tid, TachoByteSpan name,
                      int32_t pid)
{
  TachoTaskLog *tasks = tacho_builder_get_task_log(sink->builder);
  tacho_builder_require_memory(
      sink->builder,
      tacho_task_log_append(tasks, TACHO_TIME_MAX - 1, change, tacho_task_log_intern(tasks, tid, name), pid));
}

bool
tacho_event_sink_go_on(TachoEventSink *sink, const TachoImportContext *context, size_t bytes, GError **error)
{
  tacho_builder_check_memory(sink->builder, bytes);
  return tacho_builder_go_on(sink->builder, error) && tacho_import_context_go_on(context, error);
}

/* These formats seldom list command lines. */
static void
name_processes_after_threads(TachoTrace *trace)
{
  for (TachoThreadId id = 0; id < trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(trace, id);
    if (thread->process == TACHO_NO_PROCESS)
      continue;
    TachoProcess *process = &g_array_index(trace->processes, TachoProcess, thread->process);
    if (process->pid == thread->tid && process->name == TACHO_NO_STRING)
      process->name = thread->name;
  }
}

TachoTrace *
tacho_event_sink_finish(TachoEventSink *sink, const TachoImportContext *context, GError **error)
{
  TachoTrace *trace = sink->trace;
  const GError *fault = tacho_byte_source_get_fault(context->source);
  if (fault == NULL && sink->is_cut_off)
    tacho_trace_add_problem(trace, "cut_off", true,
                            _("The file is cut off; everything before that is shown"));
  tacho_damage_report(&(TachoDamage){ fault, 0, sink->damaged_places, sink->damaged_bytes }, trace);
  if (sink->overwritten > 0)
    tacho_trace_add_problem(trace, "overwritten", true,
                            ngettext("The kernel’s buffer was full, so its oldest %s event was overwritten",
                                     "The kernel’s buffer was full, so its oldest %s events were overwritten",
                                     sink->overwritten),
                            tacho_format_count(sink->overwritten).text);
  settle_states(sink);
  trace = tacho_builder_finish(sink->builder, context->cancellable, error);
  if (trace != NULL)
    name_processes_after_threads(trace);
  return trace;
}
