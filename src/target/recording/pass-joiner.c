#include "target/recording/pass-joiner.h"

#include "import/perfetto/clocks.h"
#include "import/perfetto/packets/track-events.h"
#include "proto/fields.h"
#include "proto/trace.pb-c.h"

enum {
  FLUSH_BYTES = 1024 * 1024
};

#define SET(field, value) .has_##field = true, .field = (value)

/* The last switch on a CPU; `ts` is 0 without one. */
typedef struct {
  uint64_t ts;
  int32_t tid;
  char name[16];
} Running;

struct TachoJoiner {
  TachoOutputFile *file;
  GByteArray *gathered;
  guint pass, n_passes; /* the first is 0 */
  uint32_t highest_sequence;
  bool filters_arguments;
  char *shell_mark;

  /* Of the current pass. */
  GHashTable *sequences; /* their new ids */
  GArray *running;       /* Running, by CPU */
  uint64_t started, first_snapshot, disabled, last_event;
};

TachoJoiner *
tacho_joiner_new(TachoOutputFile *file, guint n_passes)
{
  TachoJoiner *joiner = g_new(TachoJoiner, 1);
  *joiner = (TachoJoiner){ .file = file,
                           .gathered = g_byte_array_new(),
                           .n_passes = n_passes,
                           .sequences = g_hash_table_new(NULL, NULL),
                           .running = g_array_new(FALSE, TRUE, sizeof(Running)) };
  return joiner;
}

void
tacho_joiner_set_passes(TachoJoiner *joiner, guint n_passes)
{
  joiner->n_passes = n_passes;
}

void
tacho_joiner_free(TachoJoiner *joiner)
{
  g_byte_array_unref(joiner->gathered);
  g_hash_table_unref(joiner->sequences);
  g_array_unref(joiner->running);
  g_free(joiner->shell_mark);
  g_free(joiner);
}

static bool
is_last_pass(const TachoJoiner *joiner)
{
  return joiner->pass + 1 >= joiner->n_passes;
}

/* Returns the room for the packet's bytes. */
static uint8_t *
begin_packet(TachoJoiner *joiner, size_t size)
{
  uint8_t header[11] = { TACHO_TRACE_PACKET_TAG };
  guint length = 1;
  size_t rest = size;
  for (; rest >= 0x80; rest >>= 7)
    header[length++] = (uint8_t)(rest | 0x80);
  header[length++] = (uint8_t)rest;
  g_byte_array_append(joiner->gathered, header, length);
  g_byte_array_set_size(joiner->gathered, joiner->gathered->len + (guint)size);
  return joiner->gathered->data + joiner->gathered->len - size;
}

static void
gather(TachoJoiner *joiner, const Pftrace__TracePacket *packet)
{
  pftrace__trace_packet__pack(packet, begin_packet(joiner, pftrace__trace_packet__get_packed_size(packet)));
}

static void
note_switch(Running *running, uint64_t ts, int32_t tid, const char *name_or_null)
{
  if (ts < running->ts)
    return;
  *running = (Running){ ts, tid };
  g_strlcpy(running->name, name_or_null != NULL ? name_or_null : "", sizeof running->name);
}

static void
note_bundle(TachoJoiner *joiner, const Pftrace__FtraceEventBundle *bundle)
{
  if (bundle->cpu >= TACHO_MAX_CPUS || bundle->ftrace_clock != 0)
    return;
  g_array_set_size(joiner->running, MAX(joiner->running->len, bundle->cpu + 1));
  Running *running = &g_array_index(joiner->running, Running, bundle->cpu);
  for (size_t i = 0; i < bundle->n_event; i++) {
    const Pftrace__FtraceEvent *event = bundle->event[i];
    joiner->last_event = MAX(joiner->last_event, event->timestamp);
    if (event->sched_switch != NULL)
      note_switch(running, event->timestamp, event->sched_switch->next_pid, event->sched_switch->next_comm);
  }

  const Pftrace__FtraceEventBundle__CompactSched *compact = bundle->compact_sched;
  const size_t count = compact != NULL ? compact->n_switch_timestamp : 0;
  if (count == 0 || compact->n_switch_next_pid != count || compact->n_switch_next_comm_index != count)
    return;
  uint64_t ts = 0;
  for (size_t i = 0; i < count; i++)
    ts += compact->switch_timestamp[i];
  const uint32_t name = compact->switch_next_comm_index[count - 1];
  note_switch(running, ts, compact->switch_next_pid[count - 1],
              name < compact->n_intern_table ? compact->intern_table[name] : NULL);
  joiner->last_event = MAX(joiner->last_event, ts);
}

static void
note_packet(TachoJoiner *joiner, const Pftrace__TracePacket *packet)
{
  if (packet->ftrace_events != NULL)
    note_bundle(joiner, packet->ftrace_events);
  if (packet->service_event != NULL && packet->service_event->tracing_started)
    joiner->started = packet->timestamp;
  if (packet->service_event != NULL && packet->service_event->tracing_disabled)
    joiner->disabled = packet->timestamp;
  for (size_t i = 0; packet->clock_snapshot != NULL && i < packet->clock_snapshot->n_clocks; i++)
    if (packet->clock_snapshot->clocks[i]->clock_id == TACHO_CLOCK_BOOTTIME && joiner->first_snapshot == 0)
      joiner->first_snapshot = packet->clock_snapshot->clocks[i]->timestamp;
}

static uint32_t
renumber(TachoJoiner *joiner, uint32_t sequence)
{
  gpointer key = GUINT_TO_POINTER(sequence);
  if (joiner->pass == 0 || sequence == 0) {
    joiner->highest_sequence = MAX(joiner->highest_sequence, sequence);
    return sequence;
  }
  if (!g_hash_table_contains(joiner->sequences, key))
    g_hash_table_insert(joiner->sequences, key, GUINT_TO_POINTER(++joiner->highest_sequence));
  return GPOINTER_TO_UINT(g_hash_table_lookup(joiner->sequences, key));
}

void
tacho_joiner_add(TachoJoiner *joiner, TachoByteSpan packet)
{
  const size_t size = tacho_span_size(packet);
  Pftrace__TracePacket *message =
      joiner->n_passes > 1 ? pftrace__trace_packet__unpack(NULL, size, packet.at) : NULL;
  if (message == NULL) {
    memcpy(begin_packet(joiner, size), packet.at, size);
    return;
  }

  note_packet(joiner, message);
  message->trusted_packet_sequence_id = renumber(joiner, message->trusted_packet_sequence_id);
  /* Each of these would have a reader drop the passes before it. */
  if (joiner->pass > 0 && message->ftrace_events != NULL)
    message->ftrace_events->has_previous_bundle_end_timestamp =
        message->ftrace_events->has_last_read_event_timestamp = false;
  if (joiner->pass == 0 || message->service_event == NULL || !message->service_event->tracing_started)
    gather(joiner, message);
  pftrace__trace_packet__free_unpacked(message, NULL);
}

/* Perfetto would charge the time until the next pass to whoever ran last. */
static void
end_slices(TachoJoiner *joiner, uint32_t sequence, uint64_t end)
{
  for (uint32_t cpu = 0; cpu < joiner->running->len; cpu++) {
    Running *running = &g_array_index(joiner->running, Running, cpu);
    if (running->tid == 0)
      continue;
    Pftrace__SchedSwitch to_idle = { .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__sched_switch__descriptor),
                                     .prev_comm = *running->name != '\0' ? running->name : NULL,
                                     SET(prev_pid, running->tid),
                                     SET(prev_state, 0),
                                     SET(next_pid, 0) };
    Pftrace__FtraceEvent event = { .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__ftrace_event__descriptor),
                                   SET(timestamp, end),
                                   SET(pid, (uint32_t)running->tid),
                                   .sched_switch = &to_idle };
    Pftrace__FtraceEventBundle bundle = { .base = PROTOBUF_C_MESSAGE_INIT(
                                              &pftrace__ftrace_event_bundle__descriptor),
                                          SET(cpu, cpu),
                                          .n_event = 1,
                                          .event = (Pftrace__FtraceEvent *[]){ &event } };
    gather(joiner,
           &(Pftrace__TracePacket){ .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__trace_packet__descriptor),
                                    SET(trusted_packet_sequence_id, sequence),
                                    .ftrace_events = &bundle });
  }
}

/* The names are part of the file, and so not translated. */
static void
mark_pass(TachoJoiner *joiner, uint32_t sequence, uint64_t start, uint64_t end)
{
  g_autofree char *name = g_strdup_printf("Pass %u of %u", joiner->pass + 1, joiner->n_passes);
  Pftrace__TrackDescriptor track = { .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__track_descriptor__descriptor),
                                     SET(uuid, TACHO_PASS_TRACK),
                                     .name = (char *)"Recording passes" };
  Pftrace__TrackEvent event = { .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__track_event__descriptor),
                                SET(type, PFTRACE__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN),
                                SET(track_uuid, TACHO_PASS_TRACK),
                                .name = name };
  Pftrace__TracePacket packet = { .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__trace_packet__descriptor),
                                  SET(trusted_packet_sequence_id, sequence),
                                  SET(sequence_flags, TACHO_SEQUENCE_STATE_CLEARED),
                                  SET(timestamp, start),
                                  .track_descriptor = &track };
  gather(joiner, &packet);

  packet.has_sequence_flags = false;
  packet.track_descriptor = NULL;
  packet.track_event = &event;
  gather(joiner, &packet);

  packet.timestamp = end;
  event.type = PFTRACE__TRACK_EVENT__TYPE__TYPE_SLICE_END;
  event.name = NULL;
  gather(joiner, &packet);
}

void
tacho_joiner_end_pass(TachoJoiner *joiner)
{
  const uint64_t start = joiner->started != 0 ? joiner->started : joiner->first_snapshot;
  const uint64_t end = joiner->last_event != 0 ? joiner->last_event + 1 : joiner->disabled;
  if (start != 0) {
    const uint32_t sequence = ++joiner->highest_sequence;
    if (!is_last_pass(joiner))
      end_slices(joiner, sequence, end);
    mark_pass(joiner, sequence, start, MAX(start, end));
  }
  joiner->pass++;
  joiner->started = joiner->first_snapshot = joiner->disabled = joiner->last_event = 0;
  g_hash_table_remove_all(joiner->sequences);
  g_array_set_size(joiner->running, 0);
}

gboolean
tacho_joiner_flush(TachoJoiner *joiner, GError **error)
{
  const gboolean written =
      tacho_output_file_append(joiner->file, joiner->gathered->data, joiner->gathered->len, error);
  g_byte_array_set_size(joiner->gathered, 0);
  return written;
}

void
tacho_joiner_filter_arguments(TachoJoiner *joiner, const char *shell_mark)
{
  joiner->filters_arguments = true;
  joiner->shell_mark = g_strdup(shell_mark);
}

/* Of one pass's file. */
typedef struct {
  TachoJoiner *joiner;
  TachoArgumentFilter *filter; /* or NULL */
  TachoSplitter splitter;
  const uint8_t *read_end; /* of the last whole packet */
  uint64_t skipped_before; /* that packet */
  GError *error;
} Reading;

/* It stays so that a reader knows of the gap, but it may hold arguments. */
static void
append_unreadable(const Reading *reading, GByteArray *bytes, const uint8_t *start, uint64_t size)
{
  const guint used = bytes->len;
  g_byte_array_append(bytes, start, (guint)MIN(size, TACHO_MAX_PACKET_SIZE));
  if (reading->filter != NULL && size > 0)
    memset(bytes->data + used, 0, bytes->len - used);
}

static bool
add_packet(TachoByteSpan packet, void *data)
{
  Reading *reading = data;
  TachoJoiner *joiner = reading->joiner;
  const uint64_t skipped = reading->splitter.skipped_bytes;
  /* Perfetto stops at damage, which must not cost it the later passes. */
  if (reading->error != NULL || (skipped > 0 && !is_last_pass(joiner)))
    return true;
  append_unreadable(reading, joiner->gathered, reading->read_end, skipped - reading->skipped_before);
  reading->skipped_before = skipped;
  tacho_joiner_add(joiner, packet);
  if (joiner->gathered->len >= FLUSH_BYTES)
    tacho_joiner_flush(joiner, &reading->error);
  return true;
}

static bool
read_packet(TachoByteSpan packet, void *data)
{
  Reading *reading = data;
  if (reading->filter == NULL)
    add_packet(packet, reading);
  else if (!tacho_argument_filter_run(reading->filter, packet, add_packet, reading))
    return false;
  /* Unless the packet was dropped, and what was skipped before it is still to be written. */
  if (reading->skipped_before == reading->splitter.skipped_bytes)
    reading->read_end = packet.end;
  return true;
}

/* A packet that is cut off keeps its length, which tells a reader so. */
static gboolean
write_broken_end(const Reading *reading, TachoByteSpan whole, GError **error)
{
  g_autoptr(GByteArray) end = g_byte_array_new();
  const uint8_t *start = whole.end - reading->splitter.cut_off_bytes;
  TachoByteSpan body = { start, whole.end };
  uint64_t tag, size;
  if (!tacho_wire_varint(&body, &tag) || !tacho_wire_varint(&body, &size))
    body.at = body.end;
  append_unreadable(reading, end, reading->read_end,
                    reading->splitter.skipped_bytes - reading->skipped_before);
  g_byte_array_append(end, start, (guint)(body.at - start));
  append_unreadable(reading, end, body.at, tacho_span_size(body));
  return tacho_output_file_append_broken_end(reading->joiner->file, end, error);
}

gboolean
tacho_joiner_add_file(TachoJoiner *joiner, const char *path, GError **error)
{
  g_autoptr(GMappedFile) mapping = g_mapped_file_new(path, FALSE, error);
  if (mapping == NULL)
    return FALSE;
  const size_t size = g_mapped_file_get_length(mapping);
  const uint8_t *bytes = (const uint8_t *)(size > 0 ? g_mapped_file_get_contents(mapping) : "");
  const TachoByteSpan whole = { bytes, bytes + size };
  g_autoptr(TachoArgumentFilter) filter =
      joiner->filters_arguments ? tacho_argument_filter_new(whole, joiner->shell_mark) : NULL;
  Reading reading = {
    .joiner = joiner, .filter = filter, .splitter = { read_packet, &reading }, .read_end = bytes
  };
  tacho_splitter_run(&reading.splitter, whole, true);
  if (reading.error != NULL) {
    g_propagate_error(error, reading.error);
    return FALSE;
  }

  const bool is_last = is_last_pass(joiner);
  tacho_joiner_end_pass(joiner);
  /* Before another pass, a broken end would swallow that one's start. */
  return tacho_joiner_flush(joiner, error) && (!is_last || write_broken_end(&reading, whole, error));
}
