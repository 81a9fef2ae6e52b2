#include "target/live/decoder.h"

#include "import/perfetto/ftrace-bundle.h"
#include "import/perfetto/packets/process-tree.h"
#include "proto/fields.h"

#include <sys/utsname.h>

typedef struct {
  bool knows_running;
  int32_t running;
  int64_t last_switch;
  int64_t last_event;
} Cpu;

struct TachoLiveEvents {
  GArray *queue; /* TachoLiveEvent */
  GArray *cpus;  /* Cpu */
  TachoStateNumbering numbering;
  bool has_waking;

  /* Every bundle is decoded into these, whatever its CPU. They grow, so each release replaces them. */
  TachoTrace *scratch;
  TachoCpuEvents *decoded;
  GArray *named_in; /* by task, the last packet that queued its name */
  uint32_t packet;
};

static void
clear_event(gpointer event)
{
  g_free(((TachoLiveEvent *)event)->name);
}

static void
drop_scratch(TachoLiveEvents *events)
{
  g_clear_pointer(&events->decoded, tacho_cpu_events_free);
  g_clear_pointer(&events->scratch, tacho_trace_unref);
  g_array_set_size(events->named_in, 0);
  events->packet = 0;
}

TachoLiveEvents *
tacho_live_events_new(void)
{
  TachoLiveEvents *events = g_new0(TachoLiveEvents, 1);
  events->queue = g_array_new(FALSE, FALSE, sizeof(TachoLiveEvent));
  g_array_set_clear_func(events->queue, clear_event);
  events->cpus = g_array_new(FALSE, TRUE, sizeof(Cpu));
  events->named_in = g_array_new(FALSE, TRUE, sizeof(uint32_t));
  struct utsname system;
  events->numbering = tacho_state_numbering_for_kernel(uname(&system) == 0 ? system.release : NULL);
  return events;
}

void
tacho_live_events_free(TachoLiveEvents *events)
{
  drop_scratch(events);
  g_array_unref(events->queue);
  g_array_unref(events->cpus);
  g_array_unref(events->named_in);
  g_free(events);
}

static void
queue(TachoLiveEvents *events, TachoLiveEvent event)
{
  g_array_append_val(events->queue, event);
}

static const TachoTask *
task_of(const TachoLiveEvents *events, TachoTaskId id)
{
  return &g_array_index(events->decoded->tasks->tasks, TachoTask, id);
}

static void
queue_name(TachoLiveEvents *events, int64_t ts, TachoTaskId id)
{
  const TachoTask *task = task_of(events, id);
  if (task->tid > 0 && task->name != TACHO_NO_STRING)
    queue(events, (TachoLiveEvent){
                      ts, TACHO_LIVE_NAME, .tid = task->tid,
                      .name = g_strdup(tacho_string_pool_get(events->decoded->tasks->names, task->name)) });
}

/* Each switch has names, which need not be repeated. */
static int32_t
introduce(TachoLiveEvents *events, int64_t ts, TachoTaskId id)
{
  if (id >= events->named_in->len)
    g_array_set_size(events->named_in, id + 1);
  uint32_t *packet = &g_array_index(events->named_in, uint32_t, id);
  if (*packet != events->packet)
    queue_name(events, ts, id);
  *packet = events->packet;
  return task_of(events, id)->tid;
}

static void
queue_task_changes(TachoLiveEvents *events)
{
  TachoTaskLog *log = events->decoded->tasks;
  for (uint32_t row = 0; row < log->rows.count; row++)
    if (log->change[row] == TACHO_TASK_FREED)
      queue(events, (TachoLiveEvent){ log->rows.ts[row], TACHO_LIVE_FREED,
                                      .tid = task_of(events, log->task[row])->tid });
    else if (log->change[row] < TACHO_PROCESS_LISTED)
      queue_name(events, log->rows.ts[row], log->task[row]);
  log->rows.count = 0;
}

static void
queue_switches(TachoLiveEvents *events, uint16_t number, Cpu *cpu)
{
  TachoSwitches *switches = &events->decoded->cpu->sched.switches;
  for (uint32_t row = 0; row < switches->rows.count; row++) {
    const int64_t ts = switches->rows.ts[row];
    const TachoTaskId prev_task = switches->ready_row[row];
    int32_t prev = -1;
    if (prev_task != TACHO_NO_TASK)
      prev = introduce(events, ts, prev_task);
    else if (cpu->knows_running)
      prev = cpu->running;
    if (cpu->knows_running && prev != cpu->running)
      queue(events, (TachoLiveEvent){ cpu->last_switch, TACHO_LIVE_MISSING_SWITCH, number });
    cpu->running = introduce(events, ts, switches->thread[row]);
    cpu->knows_running = true;
    cpu->last_switch = ts;
    queue(events, (TachoLiveEvent){ .ts = ts,
                                    .kind = TACHO_LIVE_SWITCH,
                                    .cpu = number,
                                    .prev_state = tacho_task_state_from_kernel(switches->prev_state[row],
                                                                               events->numbering),
                                    .prev = prev,
                                    .tid = cpu->running });
  }
  switches->rows.count = 0;
}

static void
queue_wakeups(TachoLiveEvents *events)
{
  TachoWakeups *wakeups = &events->decoded->cpu->sched.wakeups;
  events->has_waking |= events->decoded->has_waking;
  for (uint32_t row = 0; row < wakeups->rows.count; row++) {
    TachoLiveEventKind kind = TACHO_LIVE_WAKEUP;
    if (wakeups->kind[row] == TACHO_WAKEUP_NEW_TASK)
      kind = TACHO_LIVE_NEW_TASK;
    else if (wakeups->kind[row] == TACHO_WAKEUP_WAKEUP && events->has_waking)
      kind = TACHO_LIVE_SECOND_WAKEUP;
    const int32_t tid = introduce(events, wakeups->rows.ts[row], wakeups->thread[row]);
    queue(events, (TachoLiveEvent){ wakeups->rows.ts[row], kind, .tid = tid });
  }
  wakeups->rows.count = 0;
}

static void
queue_suspends(TachoLiveEvents *events, uint16_t number)
{
  TachoSignals *signals = &events->decoded->signals;
  for (uint32_t row = 0; row < signals->rows.count; row++)
    if (signals->signal[row] == TACHO_SIGNAL_SUSPEND)
      queue(events, (TachoLiveEvent){ signals->rows.ts[row],
                                      signals->value[row] ? TACHO_LIVE_SUSPEND : TACHO_LIVE_RESUME, number });
  signals->rows.count = 0;
}

static void
queue_loss(TachoLiveEvents *events, uint16_t number, Cpu *cpu)
{
  queue(events, (TachoLiveEvent){ cpu->last_event, TACHO_LIVE_LOSS, number });
  cpu->knows_running = false;
}

static void
add_bundle(TachoLiveEvents *events, TachoByteSpan body)
{
  TachoBundle bundle;
  if (!tacho_bundle_read_header(body, &bundle))
    return;
  if (bundle.cpu >= events->cpus->len)
    g_array_set_size(events->cpus, bundle.cpu + 1);
  Cpu *cpu = &g_array_index(events->cpus, Cpu, bundle.cpu);
  if (bundle.follows_loss)
    queue_loss(events, (uint16_t)bundle.cpu, cpu);

  TachoCpuEvents *decoded = events->decoded;
  decoded->last_ts = 0;
  tacho_bundles_decode(&bundle, 1, decoded, 0);
  /* Compact and plain switches come apart. */
  if (!tacho_rows_sort(&decoded->cpu->sched.switches.rows) || decoded->out_of_memory) {
    queue_loss(events, (uint16_t)bundle.cpu, cpu);
    drop_scratch(events);
    return;
  }
  queue_task_changes(events);
  queue_switches(events, (uint16_t)bundle.cpu, cpu);
  queue_wakeups(events);
  queue_suspends(events, (uint16_t)bundle.cpu);
  cpu->last_event = MAX(cpu->last_event, decoded->last_ts);
}

static void
add_process_tree(TachoLiveEvents *events, TachoByteSpan packet, TachoByteSpan tree)
{
  TachoWireField time;
  if (!tacho_wire_find(packet, TACHO_PACKET_TIMESTAMP, &time) || time.value >= TACHO_TIME_MAX)
    return;
  tacho_process_tree_read(events->decoded->tasks, NULL, NULL, (int64_t)time.value, tree);
  queue_task_changes(events);
}

void
tacho_live_events_add_packet(TachoLiveEvents *events, TachoByteSpan packet)
{
  TachoByteSpan rest = packet;
  for (TachoWireField field; tacho_wire_next(&rest, &field);) {
    if (field.number != TACHO_PACKET_FTRACE_EVENTS && field.number != TACHO_PACKET_PROCESS_TREE)
      continue;
    if (events->decoded == NULL) {
      events->scratch = tacho_trace_new();
      events->decoded = tacho_cpu_events_new(tacho_trace_add_cpu(events->scratch, 0));
    }
    events->packet++;
    if (field.number == TACHO_PACKET_FTRACE_EVENTS)
      add_bundle(events, field.body);
    else
      add_process_tree(events, packet, field.body);
  }
}

guint
tacho_live_events_count(const TachoLiveEvents *events)
{
  return events->queue->len;
}

int64_t
tacho_live_events_first_time(const TachoLiveEvents *events)
{
  int64_t first = INT64_MAX;
  for (guint i = 0; i < events->queue->len; i++) {
    const TachoLiveEvent *event = &g_array_index(events->queue, TachoLiveEvent, i);
    /* A loss has the time of the event before it, which there may not be. */
    if (event->kind != TACHO_LIVE_LOSS)
      first = MIN(first, event->ts);
  }
  return first;
}

static bool
is_wakeup(const TachoLiveEvent *event)
{
  return event->kind == TACHO_LIVE_WAKEUP || event->kind == TACHO_LIVE_NEW_TASK;
}

/* As in the import, a thread is woken before it runs. */
static gint
compare_times(gconstpointer first, gconstpointer second)
{
  const TachoLiveEvent *a = first, *b = second;
  if (a->ts == b->ts)
    return is_wakeup(b) - is_wakeup(a);
  return a->ts < b->ts ? -1 : 1;
}

void
tacho_live_events_release(TachoLiveEvents *events, int64_t time, TachoLiveEventFunc func, void *data)
{
  g_array_sort(events->queue, compare_times);
  guint count = 0;
  for (; count < events->queue->len && g_array_index(events->queue, TachoLiveEvent, count).ts <= time;
       count++)
    func(&g_array_index(events->queue, TachoLiveEvent, count), data);
  if (count > 0)
    g_array_remove_range(events->queue, 0, count);
  drop_scratch(events);
}

void
tacho_live_events_end_pass(TachoLiveEvents *events)
{
  g_array_set_size(events->cpus, 0);
}
