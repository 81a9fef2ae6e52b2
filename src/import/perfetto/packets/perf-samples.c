#include "import/perfetto/packets/perf-samples.h"

#include "proto/sample-fields.h"
#include "proto/trace.pb-c.h"

#include <inttypes.h>

enum {
  PERF_TYPE_SOFTWARE = 1,
  PERF_TYPE_TRACEPOINT = 2,
};

static Pftrace__FollowerEvent
as_follower(const Pftrace__PerfEvents__Timebase *timebase)
{
  if (timebase == NULL)
    return (Pftrace__FollowerEvent){ 0 };
  return (Pftrace__FollowerEvent){
    .counter = timebase->counter,
    .has_counter = timebase->has_counter,
    .tracepoint = timebase->tracepoint,
    .raw_event = timebase->raw_event,
    .name = timebase->name,
    .n_modifiers = timebase->n_modifiers,
    .modifiers = timebase->modifiers,
  };
}

static const char *
alias_of(const Pftrace__FollowerEvent *event)
{
  static const char *const aliases[] = {
    "unknown",
    "cpu-clock",
    "page-faults",
    "task-clock",
    "context-switches",
    "cpu-migrations",
    "minor-faults",
    "major-faults",
    "alignment-faults",
    "emulation-faults",
    "cpu-cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branch-instructions",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
    "ref-cycles",
    "dummy",
  };
  const uint32_t counter = event->has_counter ? event->counter : PFTRACE__PERF_EVENTS__COUNTER__SW_CPU_CLOCK;
  return aliases[counter < G_N_ELEMENTS(aliases) ? counter : 0];
}

char *
tacho_perf_dup_follower_name(const Pftrace__FollowerEvent *follower)
{
  const Pftrace__PerfEvents__RawEvent *raw = follower->raw_event;
  if (follower->name != NULL && *follower->name != '\0')
    return g_strdup(follower->name);

  GString *name = g_string_new(NULL);
  if (follower->tracepoint != NULL && follower->tracepoint->name != NULL)
    g_string_append(name, follower->tracepoint->name);
  else if (raw != NULL)
    g_string_printf(name, "raw.0x%" PRIx32 ".0x%" PRIx64 ".0x%" PRIx64 ".0x%" PRIx64, raw->type, raw->config,
                    raw->config1, raw->config2);
  else
    g_string_append(name, alias_of(follower));
  for (size_t i = 0; i < follower->n_modifiers; i++) {
    static const char letters[] = "?ukh";
    const uint32_t modifier = follower->modifiers[i];
    g_string_append_printf(name, "%s%c", i == 0 ? ":" : "",
                           letters[modifier < strlen(letters) ? modifier : 0]);
  }
  return g_string_free(name, FALSE);
}

char *
tacho_perf_dup_timebase_name(const Pftrace__PerfEvents__Timebase *timebase)
{
  const Pftrace__FollowerEvent event = as_follower(timebase);
  return tacho_perf_dup_follower_name(&event);
}

static void
add_counter(TachoTrace *trace, GArray *counters, const Pftrace__FollowerEvent *event)
{
  g_autofree char *name = tacho_perf_dup_follower_name(event);
  const Pftrace__PerfEvents__RawEvent *raw = event->raw_event;
  TachoPerfEvent counter = { tacho_string_pool_add_string(trace->strings, name) };
  counter.is_hardware = raw != NULL ? raw->type != PERF_TYPE_SOFTWARE && raw->type != PERF_TYPE_TRACEPOINT
                                    : event->has_counter &&
                                          event->counter >= PFTRACE__PERF_EVENTS__COUNTER__HW_CPU_CYCLES &&
                                          event->counter <= PFTRACE__PERF_EVENTS__COUNTER__HW_REF_CPU_CYCLES;
  g_array_append_val(counters, counter);
}

static bool
has_counters(const TachoPerfGroup *group, const GArray *counters)
{
  bool is_same = group != NULL && group->counters->len == counters->len;
  for (guint i = 0; is_same && i < counters->len; i++)
    is_same = tacho_perf_group_event(group, i)->name == g_array_index(counters, TachoPerfEvent, i).name;
  return is_same;
}

static void
use_defaults(TachoTrace *trace, TachoSequenceState *state, const Pftrace__PerfSampleDefaults *defaults)
{
  g_autoptr(GArray) counters = g_array_new(FALSE, FALSE, sizeof(TachoPerfEvent));
  const Pftrace__FollowerEvent leader = as_follower(defaults->timebase);
  add_counter(trace, counters, &leader);
  for (size_t i = 0; i < MIN(defaults->n_followers, TACHO_MAX_GROUP_COUNTERS - 1); i++)
    add_counter(trace, counters, defaults->followers[i]);
  if (has_counters(state->group, counters))
    return;

  state->group = tacho_perf_group_new(g_steal_pointer(&counters));
  state->group->has_more_counters = defaults->n_followers >= TACHO_MAX_GROUP_COUNTERS;
  state->group->is_read_at_switch = leader.tracepoint != NULL && leader.tracepoint->name != NULL &&
                                    g_str_has_suffix(leader.tracepoint->name, "sched_switch") &&
                                    defaults->timebase->period == 1;
  if (defaults->timebase != NULL) {
    state->group->frequency = defaults->timebase->frequency;
    state->group->period = defaults->timebase->period;
  }
  g_ptr_array_add(trace->perf_groups, state->group);
}

bool
tacho_perf_read_defaults(TachoTrace *trace, TachoSequenceState *state, TachoByteSpan perf_sample_defaults)
{
  Pftrace__PerfSampleDefaults *defaults = pftrace__perf_sample_defaults__unpack(
      NULL, tacho_span_size(perf_sample_defaults), perf_sample_defaults.at);
  if (defaults == NULL)
    return false;
  use_defaults(trace, state, defaults);
  pftrace__perf_sample_defaults__free_unpacked(defaults, NULL);
  return true;
}

typedef struct {
  uint64_t cpu;
  int32_t pid;
  int32_t tid;
  bool has_tid;
  bool has_mode;
  bool follows_pause;
  bool lacks_cpu;
  uint64_t stack_iid;
  uint64_t counts[TACHO_MAX_GROUP_COUNTERS];
  uint32_t n_counts;
  TachoWireField lost;
  TachoWireField producer_event;
} Sample;

static inline void
add_count(Sample *sample, uint64_t count)
{
  if (sample->n_counts < TACHO_MAX_GROUP_COUNTERS)
    sample->counts[sample->n_counts++] = count;
}

static bool
read_sample(TachoByteSpan message, Sample *sample)
{
  sample->cpu = sample->counts[0] = sample->stack_iid = 0;
  sample->pid = sample->tid = 0;
  sample->has_tid = sample->has_mode = sample->follows_pause = sample->lacks_cpu = false;
  sample->n_counts = 1;
  sample->lost = sample->producer_event = (TachoWireField){ 0 };
  for (TachoWireField field; tacho_wire_next(&message, &field);) {
    switch (field.number) {
    case TACHO_SAMPLE_CPU:
      sample->cpu = field.value;
      break;
    case TACHO_SAMPLE_PID:
      sample->pid = (int32_t)field.value;
      break;
    case TACHO_SAMPLE_TID:
      sample->tid = (int32_t)field.value;
      sample->has_tid = true;
      break;
    case TACHO_SAMPLE_CALLSTACK:
      sample->stack_iid = field.value;
      break;
    case TACHO_SAMPLE_CPU_MODE:
      sample->has_mode = field.value != 0;
      break;
    case TACHO_SAMPLE_TIMEBASE_COUNT:
      sample->counts[0] = field.value;
      break;
    case TACHO_SAMPLE_FOLLOWER_COUNTS:
      if (field.type == TACHO_WIRE_VARINT)
        add_count(sample, field.value);
      for (uint64_t packed; tacho_wire_varint(&field.body, &packed);)
        add_count(sample, packed);
      break;
    case TACHO_SAMPLE_RECORDS_LOST:
      sample->lost = field;
      break;
    case TACHO_SAMPLE_FOLLOWS_PAUSE:
      sample->follows_pause = field.value != 0;
      break;
    case TACHO_SAMPLE_LACKS_CPU:
      sample->lacks_cpu = field.value != 0;
      break;
    case TACHO_SAMPLE_PRODUCER_EVENT:
      sample->producer_event = field;
      break;
    default:
      break;
    }
  }
  return tacho_span_is_empty(message) && sample->cpu < TACHO_MAX_CPUS;
}

static bool
take_producer_event(TachoPerfGroup *group, uint32_t cpu, TachoByteSpan body)
{
  Pftrace__PerfSample__ProducerEvent *event = (Pftrace__PerfSample__ProducerEvent *)protobuf_c_message_unpack(
      &pftrace__perf_sample__producer_event__descriptor, NULL, tacho_span_size(body), body.at);
  if (event == NULL)
    return false;
  if (event->tacho_group_status != NULL) {
    TachoPerfSamples *samples = tacho_perf_group_add_cpu(group, cpu);
    samples->has_status = true;
    samples->enabled_ns = event->tacho_group_status->enabled_ns;
    samples->running_ns = event->tacho_group_status->running_ns;
    samples->times_throttled = event->tacho_group_status->times_throttled;
  }
  protobuf_c_message_free_unpacked(&event->base, NULL);
  return true;
}

static TachoStackId
find_stack(TachoTrace *trace, const TachoSequenceState *state, const Sample *sample)
{
  if (sample->stack_iid == 0)
    return sample->has_tid || sample->has_mode ? TACHO_NO_STACK : TACHO_NOT_SAMPLED;
  const TachoStackId stack = tacho_sequence_find(state, TACHO_INTERNED_CALLSTACK, sample->stack_iid);
  state->group->has_stacks = true;
  trace->stacks.missing += stack == TACHO_NO_STACK;
  return stack;
}

bool
tacho_perf_add_sample(TachoBuilder *builder, TachoSequenceState *state, int64_t ts, TachoByteSpan perf_sample)
{
  Sample sample;
  if (!read_sample(perf_sample, &sample))
    return false;
  if (state->group == NULL)
    use_defaults(tacho_builder_get_trace(builder), state, &(Pftrace__PerfSampleDefaults){ 0 });
  if (sample.producer_event.number != 0)
    return take_producer_event(state->group, (uint32_t)sample.cpu, sample.producer_event.body);

  TachoPerfSamples *samples =
      tacho_perf_group_add_cpu(state->group, sample.lacks_cpu ? TACHO_NO_CPU : (uint32_t)sample.cpu);
  if (sample.lost.number != 0) {
    samples->lost += sample.lost.value;
    return true;
  }
  tacho_builder_add_sample(
      builder, samples,
      &(TachoSample){ .ts = ts,
                      .has_tid = sample.has_tid,
                      .tid = sample.tid,
                      .pid = sample.pid,
                      .stack = find_stack(tacho_builder_get_trace(builder), state, &sample),
                      .follows_pause = sample.follows_pause,
                      .counts = sample.counts,
                      .n_counts = sample.n_counts });
  return true;
}
