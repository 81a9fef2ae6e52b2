#include "recorder/perf/group.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "proto/clock-ids.h"
#include "proto/fields.h"
#include "recorder/kernel/cpus.h"
#include "recorder/perf/group-events.h"
#include "recorder/perf/stack-copier.h"
#include "recorder/sched/tracepoint.h"

enum {
  STATUS_PERIOD_NS = TACHO_NS_PER_SECOND,
  KNOWN_THREADS = 4096,
};

/* How the kernel lays out a reading. Each event then has its count, and from Linux 6.0 its lost samples. */
enum {
  WORD_N_EVENTS,
  WORD_ENABLED_NS,
  WORD_RUNNING_NS,
  N_HEADER_WORDS,
  MAX_READING_WORDS = N_HEADER_WORDS + 2 * TACHO_MAX_GROUP_SIZE,
};

typedef struct {
  uint64_t enabled_ns, running_ns, lost;
  uint64_t counts[TACHO_MAX_GROUP_SIZE];
} Totals;

typedef struct {
  bool was_opened;
  /* The kernel counts from 0 each time the CPU comes online; `earlier` is what went before. */
  Totals totals, earlier;
  uint64_t written_loss, times_throttled;
  /* Throttling stops the leader alone, so a ratio across the pause would be wrong. The sample that sets it
   * off follows the kernel's notice, and is still good. */
  bool is_throttled, leader_was_paused;
  uint64_t stop_time;
} Cpu;

typedef struct {
  int32_t tgid, tid;
} Thread;

struct TachoGroup {
  TachoEventSourceContext *context;
  const TachoPerfSettings *settings;
  TachoRings rings;
  Cpu *cpus;
  /* NULL if it samples none. */
  TachoCallStacks *callstacks;
  const TachoMappingMonitor *mappings;
  uint32_t sequence_id, times_cleared;
  bool is_counting;
  uint64_t next_status;
  /* Without task events, only the samples tell of new processes. */
  bool announces_processes;
  /* By tid, modulo the size. */
  Thread threads[KNOWN_THREADS];
};

TachoGroup *
tacho_group_open(TachoEventSourceContext *context, const TachoPerfSettings *settings, TachoFailure *failure)
{
  TachoGroup *group = tacho_allocate(1, sizeof *group);
  group->context = context;
  group->settings = settings;
  group->cpus = tacho_allocate(context->n_cpus, sizeof *group->cpus);
  group->sequence_id = tacho_output_new_sequence(context->output);
  group->announces_processes = !tacho_settings_has_event(context->settings, "task/task_newtask");
  if (tacho_group_events_open(&group->rings, settings, context->n_cpus, failure))
    return group;
  tacho_group_free(group);
  return NULL;
}

void
tacho_group_free(TachoGroup *group)
{
  tacho_rings_close(&group->rings);
  tacho_call_stacks_free(group->callstacks);
  free(group->cpus);
  free(group);
}

TachoRings *
tacho_group_rings(TachoGroup *group)
{
  return &group->rings;
}

/* Begins the sequence afresh, with nothing interned. */
static void
write_defaults(TachoGroup *group, uint64_t time, bool is_first)
{
  Pftrace__PerfEvents__Timebase timebase = group->settings->timebase;
  Pftrace__PerfSampleDefaults samples = PFTRACE__PERF_SAMPLE_DEFAULTS__INIT;
  samples.timebase = &timebase;
  samples.n_followers = group->settings->config->n_followers;
  samples.followers = group->settings->config->followers;
  Pftrace__TracePacketDefaults defaults = PFTRACE__TRACE_PACKET_DEFAULTS__INIT;
  defaults.perf_sample_defaults = &samples;
  TACHO_SET(defaults, timestamp_clock_id, TACHO_CLOCK_MONOTONIC);

  Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
  packet.trace_packet_defaults = &defaults;
  packet.has_first_packet_on_sequence = packet.first_packet_on_sequence = is_first;
  TACHO_SET(packet, trusted_packet_sequence_id, group->sequence_id);
  TACHO_SET(packet, sequence_flags, TACHO_SEQUENCE_STATE_CLEARED);
  TACHO_SET(packet, timestamp_clock_id, TACHO_CLOCK_MONOTONIC);
  tacho_output_packet_at(group->context->output, &packet, time);
}

void
tacho_group_begin_afresh(TachoGroup *group, uint64_t time)
{
  if (group->callstacks != NULL)
    tacho_call_stacks_forget(group->callstacks);
  write_defaults(group, time, false);
  group->times_cleared++;
}

static Pftrace__TracePacket
make_packet(const TachoGroup *group, uint64_t time, Pftrace__PerfSample *sample_or_null,
            Pftrace__InternedData *interned_or_null)
{
  Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
  packet.perf_sample = sample_or_null;
  packet.interned_data = interned_or_null;
  TACHO_SET(packet, trusted_packet_sequence_id, group->sequence_id);
  TACHO_SET(packet, sequence_flags, TACHO_SEQUENCE_NEEDS_STATE);
  TACHO_SET(packet, timestamp, time);
  return packet;
}

static void
write_packet(TachoGroup *group, uint32_t cpu, uint64_t time, Pftrace__PerfSample *sample,
             Pftrace__InternedData *interned_or_null)
{
  TACHO_SET(*sample, cpu, cpu);
  Pftrace__TracePacket packet = make_packet(group, time, sample, interned_or_null);
  tacho_output_packet(group->context->output, &packet);
}

static Pftrace__PerfSample
sample_with_counts(const TachoGroup *group, Totals *totals)
{
  Pftrace__PerfSample sample = PFTRACE__PERF_SAMPLE__INIT;
  TACHO_SET(sample, timebase_count, totals->counts[0]);
  sample.n_follower_counts = group->settings->n_events - 1;
  sample.follower_counts = totals->counts + 1;
  return sample;
}

/* Readers that do not know the mark at least get no ratio across the pause. */
static void
mark_pause(Pftrace__PerfSample *sample)
{
  TACHO_SET(*sample, tacho_follows_pause, true);
  sample->n_follower_counts = 0;
}

static void
write_reading(TachoGroup *group, uint32_t cpu, uint64_t time)
{
  Cpu *state = &group->cpus[cpu];
  Pftrace__PerfSample sample = sample_with_counts(group, &state->totals);
  if (state->is_throttled || state->leader_was_paused) {
    Pftrace__PerfSample marked = sample;
    mark_pause(&marked);
    /* The pause gets a reading of its own, so that the followers keep their totals. */
    if (sample.n_follower_counts > 0)
      write_packet(group, cpu, time, &marked, NULL);
    else
      sample = marked;
  }
  state->is_throttled = state->leader_was_paused = false;
  write_packet(group, cpu, time, &sample, NULL);
}

static void
write_loss(TachoGroup *group, uint32_t cpu, uint64_t time, uint64_t count)
{
  Pftrace__PerfSample sample = PFTRACE__PERF_SAMPLE__INIT;
  TACHO_SET(sample, kernel_records_lost, count);
  write_packet(group, cpu, time, &sample, NULL);
  group->cpus[cpu].written_loss += count;
  /* The notices of a pause may be among what was lost. */
  group->cpus[cpu].leader_was_paused |= group->cpus[cpu].times_throttled > 0;
}

static void
write_status(TachoGroup *group, uint32_t cpu, uint64_t time, const Totals *totals)
{
  /* A command's times are not read. */
  if (group->settings->command_pid != 0)
    return;
  Pftrace__PerfSample__GroupStatus status = PFTRACE__PERF_SAMPLE__GROUP_STATUS__INIT;
  TACHO_SET(status, enabled_ns, totals->enabled_ns);
  TACHO_SET(status, running_ns, totals->running_ns);
  TACHO_SET(status, times_throttled, group->cpus[cpu].times_throttled);
  Pftrace__PerfSample__ProducerEvent event = PFTRACE__PERF_SAMPLE__PRODUCER_EVENT__INIT;
  event.tacho_group_status = &status;
  Pftrace__PerfSample sample = PFTRACE__PERF_SAMPLE__INIT;
  sample.producer_event = &event;
  write_packet(group, cpu, time, &sample, NULL);
}

static size_t
words_per_event(const TachoGroup *group)
{
  return group->rings.events[0].read_format & PERF_FORMAT_LOST ? 2 : 1;
}

/* Fails for a group that the kernel has broken up because its CPU went offline. */
static bool
decode_reading(const TachoGroup *group, uint32_t cpu, const uint64_t *words, Totals *totals)
{
  if (words[WORD_N_EVENTS] != group->settings->n_events)
    return false;

  const Totals *earlier = &group->cpus[cpu].earlier;
  const uint64_t *values = words + N_HEADER_WORDS;
  size_t step = words_per_event(group);
  totals->enabled_ns = earlier->enabled_ns + words[WORD_ENABLED_NS];
  totals->running_ns = earlier->running_ns + words[WORD_RUNNING_NS];
  totals->lost = earlier->lost + (step > 1 ? values[1] : 0);
  for (size_t i = 0; i < group->settings->n_events; i++)
    totals->counts[i] = earlier->counts[i] + values[i * step];
  return true;
}

/* Leaves the totals as they are if the CPU has no group. */
static bool
read_totals(const TachoGroup *group, uint32_t cpu, Totals *totals)
{
  uint64_t words[MAX_READING_WORDS];
  int leader = group->rings.cpus[cpu].fds[0];
  if (group->settings->command_pid != 0) {
    *totals = group->cpus[cpu].totals;
    return leader >= 0;
  }
  return leader >= 0 && read(leader, words, sizeof words) > 0 && decode_reading(group, cpu, words, totals);
}

/* Perf has no ids for a thread that has been reaped, as many are before their last switch. A
 * tracepoint's payload still has the tid. */
static void
recover_ids(const TachoGroup *group, Thread *thread, const uint64_t *raw)
{
  TachoPayloadHeader header;
  memcpy(&header, (const uint8_t *)raw + sizeof(uint32_t), sizeof header);
  thread->tid = header.tid;
  const Thread *known = &group->threads[(uint32_t)header.tid % KNOWN_THREADS];
  if (thread->tgid < 0)
    thread->tgid = known->tid == header.tid ? known->tgid : header.tid;
}

static void
set_thread(TachoGroup *group, Pftrace__PerfSample *sample, TachoRecordStamp stamp,
           const uint64_t *raw_or_null)
{
  TachoEventSourceContext *context = group->context;
  Thread thread = { stamp.tgid, stamp.tid };
  if (thread.tid < 0 && raw_or_null != NULL && context->has_kernel_ids)
    recover_ids(group, &thread, raw_or_null);
  /* In a pid namespace, 0 stands for every thread outside it. */
  int32_t lowest = context->has_kernel_ids ? 0 : 1;
  if (!context->uses_proc_ids || thread.tid < lowest || thread.tgid < lowest)
    return;
  TACHO_SET(*sample, pid, (uint32_t)thread.tgid);
  TACHO_SET(*sample, tid, (uint32_t)thread.tid);

  Thread *known = &group->threads[thread.tid % KNOWN_THREADS];
  if (thread.tid == 0 || (known->tid == thread.tid && known->tgid == thread.tgid))
    return;
  *known = thread;
  if (group->announces_processes)
    tacho_processes_note_fork(context->processes, tacho_clock_to_trace(&context->clock, stamp.time),
                              thread.tgid);
}

/* Returns what follows the counts, or NULL. */
static const uint64_t *
take_counts(TachoGroup *group, uint32_t cpu, const uint64_t *words)
{
  const struct perf_event_attr *leader = &group->rings.events[0];
  Totals *totals = &group->cpus[cpu].totals;
  if (leader->sample_type & PERF_SAMPLE_READ)
    return decode_reading(group, cpu, words, totals)
               ? words + N_HEADER_WORDS + group->settings->n_events * words_per_event(group)
               : NULL;
  totals->counts[0] += leader->freq ? *words++ : leader->sample_period;
  return words;
}

/* The recorder interns only the kernel's part of the chain. */
static void
write_copy(TachoGroup *group, TachoRecordStamp stamp, Pftrace__PerfSample *sample, const uint64_t *chain,
           size_t length, Tacho__StackCopy copy)
{
  size_t in_kernel = 0;
  while (in_kernel < length && chain[in_kernel] != (uint64_t)PERF_CONTEXT_USER)
    in_kernel++;
  Pftrace__InternedData *interned;
  tacho_call_stacks_intern(group->callstacks, stamp, chain, in_kernel, &interned);
  Pftrace__TracePacket packet = make_packet(group, stamp.time, NULL, interned);
  if (interned != NULL)
    tacho_output_packet(group->context->output, &packet);

  packet = make_packet(group, stamp.time, sample, NULL);
  copy.packet = &packet;
  TACHO_SET(copy, times_cleared, group->times_cleared);
  copy.kernel_frame_ids = tacho_call_stacks_get_frames(group->callstacks, &copy.n_kernel_frame_ids);
  copy.n_chain = in_kernel < length ? length - in_kernel - 1 : 0;
  copy.chain = (uint64_t *)chain + length - copy.n_chain;
  tacho_stack_copier_write(group->mappings, stamp, copy, group->context->output);
}

static void
write_sample(TachoGroup *group, uint32_t cpu, const struct perf_event_header *record)
{
  const TachoRecordStamp stamp = tacho_record_stamp(record);
  const uint64_t parts = group->rings.events[0].sample_type;
  const uint64_t *next =
      take_counts(group, cpu, (const void *)((const uint8_t *)(record + 1) + sizeof stamp));
  if (next == NULL)
    return;
  const size_t length = group->callstacks != NULL ? (size_t)*next++ : 0;
  const uint64_t *chain = next, *raw = parts & PERF_SAMPLE_RAW ? chain + length : NULL;
  uint32_t raw_size = 0;
  if (raw != NULL)
    memcpy(&raw_size, raw, sizeof raw_size);
  next += length + (raw != NULL ? (sizeof raw_size + raw_size) / sizeof *next : 0);

  Pftrace__PerfSample sample = sample_with_counts(group, &group->cpus[cpu].totals);
  if (group->cpus[cpu].leader_was_paused)
    mark_pause(&sample);
  group->cpus[cpu].leader_was_paused = false;
  TACHO_SET(sample, cpu, cpu);
  /* Perfetto numbers the modes as the kernel does. */
  TACHO_SET(sample, cpu_mode, record->misc & PERF_RECORD_MISC_CPUMODE_MASK);
  set_thread(group, &sample, stamp, raw);
  if (group->callstacks != NULL && tacho_call_stacks_are_full(group->callstacks))
    tacho_group_begin_afresh(group, stamp.time);

  Tacho__StackCopy copy = TACHO__STACK_COPY__INIT;
  if (parts & PERF_SAMPLE_STACK_USER && tacho_stack_copier_read(group->mappings, stamp, next, &copy)) {
    write_copy(group, stamp, &sample, chain, length, copy);
    return;
  }
  Pftrace__InternedData *interned = NULL;
  if (group->callstacks != NULL)
    sample.callstack_iid = tacho_call_stacks_intern(group->callstacks, stamp, chain, length, &interned);
  sample.has_callstack_iid = sample.callstack_iid != 0;
  write_packet(group, cpu, stamp.time, &sample, interned);
}

static void
note_throttling(Cpu *state, bool begins)
{
  state->is_throttled = begins;
  state->times_throttled += begins;
  state->leader_was_paused |= !begins;
}

/* Returns whether there was anything to read. */
static bool
drain_cpu(TachoGroup *group, uint32_t cpu, uint64_t until)
{
  TachoRing *ring = &group->rings.cpus[cpu];
  uint64_t first_position = ring->tail;
  for (const struct perf_event_header *record; (record = tacho_rings_next(&group->rings, ring, until));) {
    if (record->type == PERF_RECORD_SAMPLE)
      write_sample(group, cpu, record);
    else if (record->type == PERF_RECORD_LOST)
      write_loss(group, cpu, tacho_record_stamp(record).time, tacho_record_lost_count(record));
    else if (record->type == PERF_RECORD_THROTTLE || record->type == PERF_RECORD_UNTHROTTLE)
      note_throttling(&group->cpus[cpu], record->type == PERF_RECORD_THROTTLE);
  }
  tacho_ring_release(ring);
  return ring->tail != first_position;
}

static void
follow_hotplug(TachoGroup *group, uint32_t cpu)
{
  TachoEventSourceContext *context = group->context;
  TachoRing *ring = &group->rings.cpus[cpu];
  uint64_t incarnation = tacho_cpu_incarnation(cpu);
  if (incarnation == ring->incarnation)
    return;
  if (ring->page == NULL && !tacho_group_events_want_cpu(group->settings, cpu)) {
    ring->incarnation = incarnation;
    return;
  }

  drain_cpu(group, cpu, UINT64_MAX);
  Cpu *state = &group->cpus[cpu];
  state->earlier = state->totals;
  uint64_t time = tacho_clock_now(&context->clock);
  if (!tacho_rings_reopen(&group->rings, cpu))
    return;

  state->was_opened = true;
  write_reading(group, cpu, time);
  /* Otherwise the source of kernel events reports it. */
  if (context->settings->n_events == 0)
    tacho_output_report(context->output, TACHO_REPORT(CPU_JOINED_LATE), cpu, NULL);
}

/* In case the recorder does not live to write the final ones. */
static void
write_statuses_so_far(TachoGroup *group, uint64_t time)
{
  for (uint32_t cpu = 0; cpu < group->rings.n_cpus; cpu++) {
    Totals totals;
    if (read_totals(group, cpu, &totals))
      write_status(group, cpu, time, &totals);
  }
  group->next_status = time + STATUS_PERIOD_NS;
}

void
tacho_group_start(TachoGroup *group, const TachoMappingMonitor *mappings, const TachoKernelSymbols *symbols)
{
  group->mappings = mappings;
  if (group->rings.events[0].sample_type & PERF_SAMPLE_CALLCHAIN)
    group->callstacks =
        tacho_call_stacks_new(mappings != NULL ? tacho_mapping_monitor_spaces(mappings) : NULL, symbols);
  if (group->rings.events[0].exclude_kernel && !group->settings->events[0].excludes_kernel)
    tacho_output_report(group->context->output, TACHO_REPORT(KERNEL_NOT_SAMPLED), 0, NULL);

  const TachoClock *clock = &group->context->clock;
  write_defaults(group, tacho_clock_now(clock), true);
  for (uint32_t cpu = 0; cpu < group->rings.n_cpus; cpu++) {
    group->cpus[cpu].was_opened = read_totals(group, cpu, &group->cpus[cpu].totals);
    if (!group->cpus[cpu].was_opened)
      continue;
    write_reading(group, cpu, tacho_clock_now(clock));
    tacho_rings_enable(&group->rings, cpu);
  }
  group->is_counting = true;
  group->next_status = tacho_clock_now(clock) + STATUS_PERIOD_NS;
}

void
tacho_group_drain(TachoGroup *group, uint64_t until)
{
  for (uint32_t cpu = 0; cpu < group->rings.n_cpus; cpu++)
    if (!drain_cpu(group, cpu, until) && group->is_counting && group->settings->command_pid == 0)
      follow_hotplug(group, cpu);
  if (group->is_counting && until >= group->next_status)
    write_statuses_so_far(group, until);
}

void
tacho_group_stop(TachoGroup *group)
{
  for (uint32_t cpu = 0; cpu < group->rings.n_cpus; cpu++) {
    if (group->rings.cpus[cpu].page != NULL)
      ioctl(group->rings.cpus[cpu].fds[0], PERF_EVENT_IOC_DISABLE, 0);
    group->cpus[cpu].stop_time = tacho_clock_now(&group->context->clock);
  }
  group->is_counting = false;
}

void
tacho_group_finish(TachoGroup *group)
{
  for (uint32_t cpu = 0; cpu < group->rings.n_cpus; cpu++) {
    Cpu *state = &group->cpus[cpu];
    if (!state->was_opened)
      continue;
    bool is_current = read_totals(group, cpu, &state->totals);
    /* A loss is announced by the next record that fits, and none will follow. */
    if (state->totals.lost > state->written_loss)
      write_loss(group, cpu, state->stop_time, state->totals.lost - state->written_loss);
    if (is_current)
      write_reading(group, cpu, state->stop_time);
    write_status(group, cpu, state->stop_time, &state->totals);
  }
}
