#include "cut/owners.h"

#include "proto/track-fields.h"

/* Field numbers, each after its message. */
enum {
  TREE_PROCESS = 1,
  TREE_THREAD = 2,
  PROCESS_PID = 1,
  PROCESS_PPID = 2,
  PROCESS_CMDLINE = 3,
  PROCESS_UID = 5,
  PROCESS_START = 7,
  THREAD_TID = 1,
  THREAD_NAME = 2,
  THREAD_TGID = 3,
};

typedef struct {
  bool is_mentioned;
  int64_t first;
  int64_t last;
  uint64_t uuid; /* of a process */
} Owner;

struct TachoCutOwners {
  Owner *threads;
  Owner *processes;
};

TachoCutOwners *
tacho_cut_owners_new(const TachoTrace *trace)
{
  TachoCutOwners *owners = g_new(TachoCutOwners, 1);
  *owners = (TachoCutOwners){ g_new0(Owner, trace->threads->len), g_new0(Owner, trace->processes->len) };
  return owners;
}

void
tacho_cut_owners_free(TachoCutOwners *owners)
{
  g_free(owners->threads);
  g_free(owners->processes);
  g_free(owners);
}

static void
mention(Owner *owner, int64_t ts)
{
  owner->first = owner->is_mentioned ? MIN(owner->first, ts) : ts;
  owner->last = MAX(owner->last, ts);
  owner->is_mentioned = true;
}

int32_t
tacho_cut_mention_process(TachoCutter *cutter, TachoProcessId process, int64_t ts)
{
  if (process == TACHO_NO_PROCESS)
    return 0;
  mention(&cutter->owners->processes[process], ts);
  return tacho_trace_process(cutter->trace, process)->pid;
}

int64_t
tacho_cut_mention_thread(TachoCutter *cutter, TachoThreadId id, int64_t ts)
{
  if (id == TACHO_NO_THREAD || id == TACHO_IDLE_THREAD)
    return 0;
  const TachoThread *thread = tacho_trace_thread(cutter->trace, id);
  mention(&cutter->owners->threads[id], ts);
  tacho_cut_mention_process(cutter, thread->process, ts);
  return thread->tid;
}

/* Ids are used again, so a packet is about whoever has the id at its time. It comes before a kernel event of
 * the same time. */
static int64_t
while_alive(const TachoCutter *cutter, int64_t ts, int64_t start, int64_t end)
{
  ts = MIN(ts, cutter->limit);
  if (start >= cutter->start && start < cutter->limit && start != 0)
    ts = MAX(ts, start + 1);
  return end >= cutter->start && end != 0 ? MIN(ts, end) : ts;
}

uint64_t
tacho_cut_ensure_process_track(TachoCutter *cutter, TachoProcessId id, int64_t ts)
{
  if (id == TACHO_NO_PROCESS)
    return 0;
  const TachoProcess *process = tacho_trace_process(cutter->trace, id);
  Owner *owner = &cutter->owners->processes[id];
  TachoPacketWriter *output = &cutter->output;
  mention(owner, ts);
  if (owner->uuid != 0)
    return owner->uuid;
  tacho_packet_writer_open_payload(output, TACHO_CUT_TRACK_SEQUENCE,
                                   while_alive(cutter, ts, process->start, process->end),
                                   TACHO_PACKET_TRACK_DESCRIPTOR);
  tacho_packet_writer_number(output, TACHO_TRACK_DESCRIPTOR_UUID, owner->uuid = ++cutter->last_uuid);
  tacho_packet_writer_open(output, TACHO_TRACK_DESCRIPTOR_PROCESS);
  tacho_packet_writer_signed(output, TACHO_OWNER_DESCRIPTOR_PID, process->pid);
  tacho_packet_writer_text(output, TACHO_PROCESS_DESCRIPTOR_NAME,
                           tacho_cut_names_of_process(cutter->names, id));
  tacho_packet_writer_close_packet(output);
  return owner->uuid;
}

uint64_t
tacho_cut_open_thread_track(TachoCutter *cutter, TachoThreadId id, int64_t ts)
{
  const TachoThread *thread = tacho_trace_thread(cutter->trace, id);
  TachoPacketWriter *output = &cutter->output;
  tacho_cut_ensure_process_track(cutter, thread->process, ts);
  tacho_packet_writer_open_payload(output, TACHO_CUT_TRACK_SEQUENCE,
                                   while_alive(cutter, ts, thread->start, thread->end),
                                   TACHO_PACKET_TRACK_DESCRIPTOR);
  tacho_packet_writer_number(output, TACHO_TRACK_DESCRIPTOR_UUID, ++cutter->last_uuid);
  tacho_packet_writer_open(output, TACHO_TRACK_DESCRIPTOR_THREAD);
  tacho_packet_writer_signed(output, TACHO_OWNER_DESCRIPTOR_PID,
                             tacho_cut_mention_process(cutter, thread->process, ts));
  tacho_packet_writer_signed(output, TACHO_THREAD_DESCRIPTOR_TID, thread->tid);
  tacho_packet_writer_text(output, TACHO_THREAD_DESCRIPTOR_NAME,
                           tacho_cut_names_of_thread(cutter->names, id));
  tacho_packet_writer_close(output);
  return cutter->last_uuid;
}

/* Readers take the first word for the name. A lone one they split at its spaces. */
static void
write_command(TachoCutter *cutter, const char *name, const char *command_or_null)
{
  const bool has_arguments = command_or_null != NULL && g_str_has_prefix(command_or_null, name) &&
                             command_or_null[strlen(name)] == ' ';
  tacho_packet_writer_text(&cutter->output, PROCESS_CMDLINE, name);
  if (has_arguments || strchr(name, ' ') != NULL)
    tacho_packet_writer_text(&cutter->output, PROCESS_CMDLINE,
                             has_arguments ? command_or_null + strlen(name) + 1 : "");
}

static void
list_process(TachoCutter *cutter, TachoProcessId id, int64_t ts)
{
  const TachoTrace *trace = cutter->trace;
  const TachoProcess *process = tacho_trace_process(trace, id);
  const TachoProcess *parent =
      process->parent != TACHO_NO_PROCESS ? tacho_trace_process(trace, process->parent) : NULL;
  const bool has_details = !cutter->is_anonymous && tacho_cutter_keeps_process(cutter, id);
  TachoPacketWriter *output = &cutter->output;
  ts = while_alive(cutter, ts, process->start, process->end);
  tacho_packet_writer_open_payload(output, TACHO_CUT_SYSTEM_SEQUENCE, ts, TACHO_PACKET_PROCESS_TREE);
  tacho_packet_writer_open(output, TREE_PROCESS);
  tacho_packet_writer_signed(output, PROCESS_PID, process->pid);
  if (parent != NULL && (parent->end == 0 || parent->end >= ts))
    tacho_packet_writer_signed(output, PROCESS_PPID, parent->pid);
  write_command(cutter, tacho_cut_names_of_process(cutter->names, id),
                has_details ? tacho_trace_string(trace, process->command_line) : NULL);
  if (has_details && process->uid != TACHO_NO_UID)
    tacho_packet_writer_signed(output, PROCESS_UID, process->uid);
  if (process->start < cutter->start)
    tacho_packet_writer_nonzero(output, PROCESS_START, (uint64_t)process->start);
  tacho_packet_writer_close_packet(output);
}

static void
list_thread(TachoCutter *cutter, TachoThreadId id, int64_t ts)
{
  const TachoThread *thread = tacho_trace_thread(cutter->trace, id);
  TachoPacketWriter *output = &cutter->output;
  tacho_packet_writer_open_payload(output, TACHO_CUT_SYSTEM_SEQUENCE,
                                   while_alive(cutter, ts, thread->start, thread->end),
                                   TACHO_PACKET_PROCESS_TREE);
  tacho_packet_writer_open(output, TREE_THREAD);
  tacho_packet_writer_signed(output, THREAD_TID, thread->tid);
  tacho_packet_writer_text(output, THREAD_NAME, tacho_cut_names_of_thread(cutter->names, id));
  if (thread->process != TACHO_NO_PROCESS)
    tacho_packet_writer_signed(output, THREAD_TGID, tacho_trace_process(cutter->trace, thread->process)->pid);
  tacho_packet_writer_close_packet(output);
}

void
tacho_cut_write_owners(TachoCutter *cutter)
{
  const TachoTrace *trace = cutter->trace;
  for (TachoProcessId id = 0; id < trace->processes->len; id++) {
    const Owner *owner = &cutter->owners->processes[id];
    const TachoProcess *process = tacho_trace_process(trace, id);
    if (!owner->is_mentioned || process->name == TACHO_NO_STRING ||
        (owner->uuid != 0 && !trace->has_sched && process->command_line == TACHO_NO_STRING))
      continue;
    list_process(cutter, id, owner->first);
    /* The kernel's events may have renamed it in between. */
    if (owner->last >= cutter->start)
      list_process(cutter, id, owner->last + 1);
  }
  for (TachoThreadId id = 0; id < trace->threads->len; id++) {
    const Owner *owner = &cutter->owners->threads[id];
    if (!owner->is_mentioned || tacho_trace_thread(trace, id)->tid > INT32_MAX)
      continue;
    list_thread(cutter, id, owner->first);
    if (owner->last >= cutter->start)
      list_thread(cutter, id, owner->last + 1);
  }
}
