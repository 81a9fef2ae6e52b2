#include "trace/events/kernel-events.h"

#include "trace/leaver.h"

/* The layouts' names follow these. */
typedef enum {
  NAME_SWITCH,
  NAME_WAKING,
  NAME_WAKEUP,
  NAME_IDLE,
  COMMON_NAMES,
} CommonName;

static const TachoWakeups *
wakeups_of(const TachoCpu *cpu, TachoEventStore store)
{
  return store == TACHO_STORE_WAKEUPS ? &cpu->sched.wakeups : &cpu->sched.spare_wakeups;
}

const TachoRows *
tacho_event_store_get_rows(const TachoTrace *trace, uint32_t cpu, TachoEventStore store)
{
  const TachoCpu *owner = tacho_trace_cpu(trace, cpu);
  switch (store) {
  case TACHO_STORE_PACKED:
    return &owner->events.rows;
  case TACHO_STORE_IDLE:
    return &owner->idle.rows;
  case TACHO_STORE_SWITCHES:
    return &owner->sched.switches.rows;
  default:
    return &wakeups_of(owner, store)->rows;
  }
}

uint32_t
tacho_event_names_count(const TachoTrace *trace)
{
  return COMMON_NAMES + trace->event_layouts->len;
}

const char *
tacho_event_names_get(const TachoTrace *trace, uint32_t number)
{
  static const char *const names[] = { [NAME_SWITCH] = "sched_switch",
                                       [NAME_WAKING] = "sched_waking",
                                       [NAME_WAKEUP] = "sched_wakeup",
                                       [NAME_IDLE] = "cpu_idle" };
  if (number < COMMON_NAMES)
    return names[number];
  return ((const TachoEventLayout *)g_ptr_array_index(trace->event_layouts, number - COMMON_NAMES))->name;
}

static uint32_t
read_part(const TachoTrace *trace, TachoEventRef event, TachoEventPart part)
{
  uint32_t number;
  tacho_event_part_read(trace, part, &(TachoEventBatch){ event.cpu, event.store, 1, &event.row }, &number);
  return number;
}

uint32_t
tacho_event_get_name_number(const TachoTrace *trace, TachoEventRef event)
{
  return read_part(trace, event, TACHO_PART_NAME);
}

const char *
tacho_event_get_name(const TachoTrace *trace, TachoEventRef event)
{
  return tacho_event_names_get(trace, tacho_event_get_name_number(trace, event));
}

TachoThreadId
tacho_event_get_thread(const TachoTrace *trace, TachoEventRef event)
{
  return read_part(trace, event, TACHO_PART_THREAD);
}

void
tacho_event_store_get_parts(TachoEventStore store, TachoEventPart *first, TachoEventPart *end)
{
  static const TachoEventPart bounds[TACHO_STORE_COUNT][2] = {
    [TACHO_STORE_WAKEUPS] = { TACHO_PART_WOKEN_THREAD, TACHO_PART_IDLE_STATE },
    [TACHO_STORE_SPARE_WAKEUPS] = { TACHO_PART_WOKEN_THREAD, TACHO_PART_IDLE_STATE },
    [TACHO_STORE_IDLE] = { TACHO_PART_IDLE_STATE, TACHO_PART_PREVIOUS_THREAD },
    [TACHO_STORE_SWITCHES] = { TACHO_PART_PREVIOUS_THREAD, TACHO_PART_COUNT },
  };
  *first = bounds[store][0];
  *end = bounds[store][1];
}

/* A loop for each column, so that nothing is decided for each row. */
#define READ_EACH(expression)                                                                                \
  for (uint32_t i = 0, count = batch->count; i < count; i++) {                                               \
    G_GNUC_UNUSED const uint32_t row = batch->rows[i];                                                       \
    numbers[i] = (uint32_t)(expression);                                                                     \
  }

static void
read_wakeups(const TachoWakeups *wakeups, TachoEventPart part, const TachoEventBatch *batch,
             uint32_t *numbers)
{
  static const uint32_t names[] = { [TACHO_WAKEUP_WAKING] = NAME_WAKING,
                                    [TACHO_WAKEUP_WAKEUP] = NAME_WAKEUP,
                                    [TACHO_WAKEUP_INTERRUPT] = NAME_WAKING,
                                    [TACHO_WAKEUP_NEW_TASK] = TACHO_NO_ROW };
  if (part == TACHO_PART_NAME) {
    READ_EACH(names[wakeups->kind[row]]);
  } else if (part == TACHO_PART_THREAD) {
    READ_EACH(wakeups->waker[row]);
  } else if (part == TACHO_PART_WOKEN_THREAD) {
    READ_EACH(wakeups->thread[row]);
  } else if (part == TACHO_PART_WOKEN_PRIORITY) {
    READ_EACH((uint16_t)wakeups->target[row].priority);
  } else {
    READ_EACH(wakeups->target[row].cpu);
  }
}

static void
read_switches(const TachoSched *sched, TachoEventPart part, const TachoEventBatch *batch, uint32_t *numbers)
{
  if (part == TACHO_PART_NAME) {
    READ_EACH(NAME_SWITCH);
  } else if (part == TACHO_PART_THREAD || part == TACHO_PART_PREVIOUS_THREAD) {
    READ_EACH(tacho_sched_find_leaver(sched, row).thread);
  } else if (part == TACHO_PART_PREVIOUS_STATE) {
    READ_EACH(tacho_sched_find_leaver(sched, row).state);
  } else if (part == TACHO_PART_NEXT_THREAD) {
    READ_EACH(sched->switches.thread[row]);
  } else {
    READ_EACH((uint16_t)sched->switches.priority[row]);
  }
}

void
tacho_event_part_read(const TachoTrace *trace, TachoEventPart part, const TachoEventBatch *batch,
                      uint32_t *numbers)
{
  const TachoCpu *cpu = tacho_trace_cpu(trace, batch->cpu);
  if (batch->store == TACHO_STORE_SWITCHES) {
    read_switches(&cpu->sched, part, batch, numbers);
  } else if (batch->store == TACHO_STORE_PACKED && part == TACHO_PART_NAME) {
    READ_EACH(COMMON_NAMES + cpu->events.layout[row]);
  } else if (batch->store == TACHO_STORE_PACKED) {
    READ_EACH(cpu->events.thread[row]);
  } else if (batch->store != TACHO_STORE_IDLE) {
    read_wakeups(wakeups_of(cpu, batch->store), part, batch, numbers);
  } else if (part == TACHO_PART_IDLE_STATE) {
    READ_EACH(cpu->idle.value[row]);
  } else {
    const uint32_t of_all[] = { [TACHO_PART_NAME] = NAME_IDLE,
                                [TACHO_PART_THREAD] = TACHO_IDLE_THREAD,
                                [TACHO_PART_IDLE_CPU] = batch->cpu };
    READ_EACH(of_all[part]);
  }
}

/* A thread has two. */
static const char *const field_names[TACHO_PART_COUNT][2] = {
  [TACHO_PART_WOKEN_THREAD] = { "comm", "pid" },  [TACHO_PART_WOKEN_PRIORITY] = { "prio" },
  [TACHO_PART_TARGET_CPU] = { "target_cpu" },     [TACHO_PART_IDLE_STATE] = { "state" },
  [TACHO_PART_IDLE_CPU] = { "cpu_id" },           [TACHO_PART_PREVIOUS_THREAD] = { "prev_comm", "prev_pid" },
  [TACHO_PART_PREVIOUS_STATE] = { "prev_state" }, [TACHO_PART_NEXT_THREAD] = { "next_comm", "next_pid" },
  [TACHO_PART_NEXT_PRIORITY] = { "next_prio" },
};

bool
tacho_event_part_has_field(TachoEventPart part, const char *name)
{
  return g_strcmp0(field_names[part][0], name) == 0 || g_strcmp0(field_names[part][1], name) == 0;
}

bool
tacho_event_part_has_text(TachoEventPart part)
{
  return field_names[part][1] != NULL || part == TACHO_PART_PREVIOUS_STATE;
}

static void
add_integer(GArray *fields, const char *name, int64_t value)
{
  g_array_append_vals(fields, &(TachoField){ .name = name, .type = TACHO_VALUE_INTEGER, .integer = value },
                      1);
}

static void
add_text(GArray *fields, const char *name, const char *text_or_null)
{
  if (text_or_null != NULL && *text_or_null != '\0')
    g_array_append_vals(
        fields,
        &(TachoField){ .name = name, .type = TACHO_VALUE_TEXT, .text = tacho_span_of_string(text_or_null) },
        1);
}

static void
add_thread(GArray *fields, const TachoTrace *trace, const char *comm, const char *pid, TachoThreadId id)
{
  if (id == TACHO_NO_THREAD)
    return;
  const TachoThread *thread = tacho_trace_thread(trace, id);
  add_text(fields, comm, id != TACHO_IDLE_THREAD ? tacho_trace_string(trace, thread->name) : "swapper");
  add_integer(fields, pid, thread->tid);
}

void
tacho_event_part_add_fields(const TachoTrace *trace, TachoEventPart part, uint32_t number, GArray *fields)
{
  g_return_if_fail(part < TACHO_PART_COUNT);
  const char *const *names = field_names[part];
  if (names[1] != NULL) {
    add_thread(fields, trace, names[0], names[1], number);
  } else if (part == TACHO_PART_PREVIOUS_STATE) {
    add_text(fields, names[0], tacho_task_state_letters((TachoTaskState)number));
  } else if (part == TACHO_PART_WOKEN_PRIORITY || part == TACHO_PART_NEXT_PRIORITY) {
    if ((int16_t)number != TACHO_NO_PRIORITY)
      add_integer(fields, names[0], (int16_t)number);
  } else if (part != TACHO_PART_TARGET_CPU || number < TACHO_MAX_CPUS) {
    add_integer(fields, names[0], number);
  }
}

const char *
tacho_softirq_get_name(uint64_t vector)
{
  static const char *const names[] = { "HI",           "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                       "BLOCK_IOPOLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };
  return vector < G_N_ELEMENTS(names) ? names[vector] : NULL;
}

/* Only the kernel's text has the name beside the number. */
static void
name_softirq(const char *event, GArray *fields)
{
  const TachoField *vector = fields->len == 1 ? tacho_fields_find(fields, "vec") : NULL;
  if (vector != NULL && vector->type != TACHO_VALUE_TEXT && g_str_has_prefix(event, "softirq_"))
    add_text(fields, "action", tacho_softirq_get_name((uint64_t)vector->integer));
}

bool
tacho_event_may_gain_field(const char *event, const char *field_or_null)
{
  return g_str_has_prefix(event, "softirq_") &&
         (field_or_null == NULL || strcmp(field_or_null, "action") == 0);
}

void
tacho_event_read_fields(const TachoTrace *trace, TachoEventRef event, GArray *fields)
{
  const TachoPackedEvents *packed = &tacho_trace_cpu(trace, event.cpu)->events;
  TachoEventPart part, end;
  g_array_set_size(fields, 0);
  if (event.store == TACHO_STORE_PACKED) {
    tacho_packed_events_read(packed, trace->event_layouts, packed->offset[event.row], fields);
    name_softirq(tacho_event_get_name(trace, event), fields);
  }
  for (tacho_event_store_get_parts(event.store, &part, &end); part < end; part++)
    tacho_event_part_add_fields(trace, part, read_part(trace, event, part), fields);
}
