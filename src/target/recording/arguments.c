#include "target/recording/arguments.h"

#include "import/input/inflate.h"
#include "proto/fields.h"
#include "proto/ftrace-fields.h"
#include "proto/trace.pb-c.h"
#include "proto/track-fields.h"
#include "target/recording/lineage.h"

#include <stdlib.h>

enum {
  EXPANSION_STEP = 1024 * 1024
};

struct TachoArgumentFilter {
  const char *shell_mark;
  TachoLineage *lineage;
  uint64_t latest_ts;
  GHashTable *listed_own; /* the pids whose latest listing kept its arguments */
  guint listings;         /* filtered so far */
  bool is_expanding;

  TachoPacketFunc emit;
  void *data;
};

static bool
is_well_formed(TachoByteSpan packet)
{
  for (TachoWireField field; tacho_wire_next(&packet, &field);)
    continue;
  return tacho_span_is_empty(packet);
}

/* The field that may hold or explain a command line; its number is 0 without one. */
static TachoWireField
find_payload(TachoByteSpan packet)
{
  TachoWireField payload = { 0 };
  for (TachoWireField field; tacho_wire_next(&packet, &field);)
    if (field.number == TACHO_PACKET_PROCESS_TREE || field.number == TACHO_PACKET_TRACK_DESCRIPTOR ||
        field.number == TACHO_PACKET_FTRACE_EVENTS || field.number == TACHO_PACKET_DEFLATE_PACKETS ||
        field.number == TACHO_PACKET_ZSTD_PACKETS)
      payload = field;
  return payload;
}

static bool
is_compressed(const TachoWireField *payload)
{
  return payload->number == TACHO_PACKET_DEFLATE_PACKETS || payload->number == TACHO_PACKET_ZSTD_PACKETS;
}

static bool
has_command_lines(const TachoWireField *payload)
{
  TachoWireField process, cmdline;
  return payload->number == TACHO_PACKET_PROCESS_TREE ||
         (payload->number == TACHO_PACKET_TRACK_DESCRIPTOR &&
          tacho_wire_find(payload->body, TACHO_TRACK_DESCRIPTOR_PROCESS, &process) &&
          tacho_wire_find(process.body, TACHO_PROCESS_DESCRIPTOR_CMDLINE, &cmdline));
}

/* As much as can be expanded, which is also all that a reader gets. */
static GByteArray *
expand(const TachoWireField *payload)
{
  g_autoptr(TachoInflater) inflater =
      tacho_inflater_new(payload->number == TACHO_PACKET_ZSTD_PACKETS ? TACHO_ZSTD : TACHO_DEFLATE);
  if (inflater == NULL)
    g_error("Out of memory");
  GByteArray *output = g_byte_array_new();
  TachoByteSpan input = payload->body;
  for (bool has_more = true; has_more && output->len < TACHO_MAX_PACKET_SIZE;) {
    const guint used = output->len;
    size_t written;
    g_byte_array_set_size(output, used + EXPANSION_STEP);
    has_more = tacho_inflater_run(inflater, &input, output->data + used, EXPANSION_STEP, &written) &&
               written == EXPANSION_STEP;
    g_byte_array_set_size(output, used + (guint)written);
  }
  return output;
}

/* Compressed packets hold no compressed packets, so this goes only one level down. */
static void
visit_expanded(TachoArgumentFilter *filter, const GByteArray *packets, TachoPacketFunc func, void *data)
{
  filter->is_expanding = true;
  tacho_splitter_run(&(TachoSplitter){ func, data },
                     (TachoByteSpan){ packets->data, packets->data + packets->len }, true);
  filter->is_expanding = false;
}

static void
survey_forks(TachoArgumentFilter *filter, TachoByteSpan bundle)
{
  for (TachoWireField event, fork; tacho_wire_next(&bundle, &event);) {
    if (event.number != TACHO_BUNDLE_EVENT || !tacho_wire_find(event.body, TACHO_EVENT_TASK_NEWTASK, &fork))
      continue;
    const uint64_t ts = tacho_wire_number(event.body, TACHO_FTRACE_EVENT_TIMESTAMP);
    filter->latest_ts = MAX(filter->latest_ts, ts);
    tacho_lineage_add_fork(filter->lineage, ts,
                           (int32_t)tacho_wire_number(event.body, TACHO_FTRACE_EVENT_PID),
                           (int32_t)tacho_wire_number(fork.body, TACHO_NEW_TASK_PID));
  }
}

static void
survey_tree(TachoArgumentFilter *filter, TachoByteSpan packet)
{
  Pftrace__TracePacket *message = pftrace__trace_packet__unpack(NULL, tacho_span_size(packet), packet.at);
  if (message == NULL)
    return;
  for (size_t i = 0; i < message->process_tree->n_processes; i++) {
    const Pftrace__ProcessTree__Process *process = message->process_tree->processes[i];
    bool is_shell = false;
    for (size_t word = 0; word < process->n_cmdline; word++)
      is_shell |= strstr(process->cmdline[word], filter->shell_mark) != NULL;
    /* Early versions of Perfetto give the tree no time. */
    tacho_lineage_add_listing(filter->lineage,
                              message->has_timestamp ? message->timestamp : filter->latest_ts, process->pid,
                              process->ppid, is_shell);
  }
  pftrace__trace_packet__free_unpacked(message, NULL);
}

static bool
survey_packet(TachoByteSpan packet, void *data)
{
  TachoArgumentFilter *filter = data;
  if (!is_well_formed(packet))
    return false;
  const TachoWireField payload = find_payload(packet);
  if (payload.number == TACHO_PACKET_FTRACE_EVENTS) {
    survey_forks(filter, payload.body);
  } else if (payload.number == TACHO_PACKET_PROCESS_TREE) {
    survey_tree(filter, packet);
  } else if (is_compressed(&payload) && !filter->is_expanding) {
    g_autoptr(GByteArray) packets = expand(&payload);
    visit_expanded(filter, packets, survey_packet, filter);
  }
  return true;
}

TachoArgumentFilter *
tacho_argument_filter_new(TachoByteSpan trace, const char *shell_mark)
{
  TachoArgumentFilter *filter = g_new(TachoArgumentFilter, 1);
  *filter = (TachoArgumentFilter){ .shell_mark = shell_mark,
                                   .lineage = tacho_lineage_new(),
                                   .listed_own = g_hash_table_new(NULL, NULL) };
  if (shell_mark != NULL)
    tacho_splitter_run(&(TachoSplitter){ survey_packet, filter }, trace, true);
  tacho_lineage_resolve(filter->lineage);
  return filter;
}

void
tacho_argument_filter_free(TachoArgumentFilter *filter)
{
  tacho_lineage_free(filter->lineage);
  g_hash_table_unref(filter->listed_own);
  g_free(filter);
}

/* A process that rewrites its title has its arguments in the first string. */
static void
cut_to_program(char *title)
{
  title[strcspn(title, " \t\n\v\f\r")] = '\0';
}

static void
keep_only_program(char **cmdline, size_t *count)
{
  if (*count > 0)
    cut_to_program(cmdline[0]);
  for (; *count > 1; --*count)
    free(cmdline[*count - 1]);
}

static void
filter_tree(TachoArgumentFilter *filter, const Pftrace__ProcessTree *tree)
{
  for (size_t i = 0; i < tree->n_processes; i++) {
    Pftrace__ProcessTree__Process *process = tree->processes[i];
    if (tacho_lineage_descends_from_shell(filter->lineage, filter->listings++)) {
      g_hash_table_add(filter->listed_own, GINT_TO_POINTER(process->pid));
      continue;
    }
    g_hash_table_remove(filter->listed_own, GINT_TO_POINTER(process->pid));
    if (!process->cmdline_is_comm)
      keep_only_program(process->cmdline, &process->n_cmdline);
  }
}

/* A program that uses Perfetto's SDK describes itself, and takes its name from its command line. */
static void
filter_descriptor(TachoArgumentFilter *filter, Pftrace__TrackDescriptor__Process *process)
{
  if (process->n_cmdline == 0 || g_hash_table_contains(filter->listed_own, GINT_TO_POINTER(process->pid)))
    return;
  if (g_strcmp0(process->process_name, process->cmdline[0]) == 0)
    cut_to_program(process->process_name);
  keep_only_program(process->cmdline, &process->n_cmdline);
}

/* What cannot be read is dropped, since it may hold arguments and no reader has use for it. */
static void
rewrite(TachoArgumentFilter *filter, TachoByteSpan packet, const TachoWireField *payload)
{
  Pftrace__TracePacket *message = pftrace__trace_packet__unpack(NULL, tacho_span_size(packet), packet.at);
  if (message == NULL)
    return;
  if (payload->number == TACHO_PACKET_PROCESS_TREE)
    filter_tree(filter, message->process_tree);
  else
    filter_descriptor(filter, message->track_descriptor->process);
  g_autofree uint8_t *bytes = g_malloc(pftrace__trace_packet__get_packed_size(message));
  filter->emit((TachoByteSpan){ bytes, bytes + pftrace__trace_packet__pack(message, bytes) }, filter->data);
  pftrace__trace_packet__free_unpacked(message, NULL);
}

static bool
look_for_command_lines(TachoByteSpan packet, void *found)
{
  const TachoWireField payload = find_payload(packet);
  *(bool *)found |= has_command_lines(&payload);
  return is_well_formed(packet);
}

static bool filter_packet(TachoByteSpan packet, void *data);

/* Only those with command lines lose their compression. */
static void
filter_compressed(TachoArgumentFilter *filter, TachoByteSpan packet, const TachoWireField *payload)
{
  g_autoptr(GByteArray) packets = expand(payload);
  bool found = false;
  visit_expanded(filter, packets, look_for_command_lines, &found);
  if (found)
    visit_expanded(filter, packets, filter_packet, filter);
  else
    filter->emit(packet, filter->data);
}

static bool
filter_packet(TachoByteSpan packet, void *data)
{
  TachoArgumentFilter *filter = data;
  if (!is_well_formed(packet))
    return false;
  const TachoWireField payload = find_payload(packet);
  if (has_command_lines(&payload))
    rewrite(filter, packet, &payload);
  else if (is_compressed(&payload) && !filter->is_expanding)
    filter_compressed(filter, packet, &payload);
  else
    filter->emit(packet, filter->data);
  return true;
}

bool
tacho_argument_filter_run(TachoArgumentFilter *filter, TachoByteSpan packet, TachoPacketFunc emit, void *data)
{
  filter->emit = emit;
  filter->data = data;
  return filter_packet(packet, filter);
}
