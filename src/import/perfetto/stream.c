#include "import/perfetto/stream.h"

#include "import/build/finish.h"
#include "import/input/damage.h"
#include "import/input/inflate.h"
#include "import/input/repeats.h"
#include "import/perfetto/packets/call-stacks.h"
#include "import/perfetto/packets/perf-samples.h"
#include "import/perfetto/router.h"
#include "proto/fields.h"
#include "proto/splitter.h"

enum {
  DEFAULT_TRACK = 11,
  FIRST_FTRACE_CLOCK = 96, /* among a sequence's private ids */
  FTRACE_CLOCKS = 32,
  FIRST_EXPANSION_SIZE = 1024 * 1024,
  MAX_HELD_BYTES = 4 * 1024 * 1024,
};

typedef struct {
  TachoWireField payload;
  TachoWireField defaults;
  TachoByteSpan interned;
  uint64_t timestamp;
  bool has_timestamp;
  uint32_t clock;
  uint32_t sequence;
  uint64_t flags;
  int32_t writer;
  bool follows_loss;
  bool is_first;
  bool from_other_machine;
} Packet;

typedef struct {
  TachoSequenceState *state;
  bool state_is_valid;
  bool has_bundles;
  uint64_t losses;
} Sequence;

/* A packet whose clock the snapshots so far cannot convert. It is tried again at the end. */
typedef struct {
  uint32_t number;
  GBytes *body;
  TachoSequenceState *state;
  TachoClockId clock;
  uint64_t ns;
} Deferred;

struct TachoPacketStream {
  TachoBuilder *builder;
  TachoRouter router;
  TachoSplitter splitter;
  TachoBundleHeaders *headers; /* of the piece that is being fed */
  TachoPacketRepeats repeats;
  GHashTable *sequences;
  GArray *deferred;
  int64_t latest_ts;
  bool has_packets;
  uint64_t damage_marked;

  /* Expanded packets, held while the queued bundles point into them. */
  GPtrArray *held;
  size_t held_bytes;
  bool inside_compressed;
  uint64_t expanded;
  uint64_t allowance;
};

static bool take_packet(TachoByteSpan bytes, void *data);

static void
clear_deferred(gpointer data)
{
  g_bytes_unref(((Deferred *)data)->body);
  tacho_sequence_state_unref(((Deferred *)data)->state);
}

static void
free_sequence(gpointer data)
{
  tacho_sequence_state_unref(((Sequence *)data)->state);
  g_free(data);
}

TachoPacketStream *
tacho_packet_stream_new(TachoPreviewFunc preview_or_null, gpointer user_data)
{
  TachoPacketStream *stream = g_new0(TachoPacketStream, 1);
  stream->builder = tacho_builder_new(false);
  tacho_builder_ask_for_preview(stream->builder, preview_or_null, user_data);
  tacho_router_init(&stream->router, stream->builder);
  stream->splitter = (TachoSplitter){ .func = take_packet, .data = stream };
  tacho_packet_repeats_init(&stream->repeats);
  stream->sequences = g_hash_table_new_full(NULL, NULL, NULL, free_sequence);
  stream->deferred = g_array_new(FALSE, FALSE, sizeof(Deferred));
  g_array_set_clear_func(stream->deferred, clear_deferred);
  stream->held = g_ptr_array_new_with_free_func(g_free);
  return stream;
}

void
tacho_packet_stream_free(TachoPacketStream *stream)
{
  g_ptr_array_unref(stream->held);
  g_array_unref(stream->deferred);
  g_hash_table_unref(stream->sequences);
  tacho_packet_repeats_clear(&stream->repeats);
  tacho_router_clear(&stream->router);
  tacho_builder_free(stream->builder);
  g_free(stream);
}

static void
count(TachoPacketStream *stream, TachoTallyKind kind)
{
  tacho_builder_count(stream->builder, kind);
}

static bool
read_packet(TachoByteSpan bytes, Packet *packet)
{
  *packet = (Packet){ 0 };
  for (TachoWireField field; tacho_wire_next(&bytes, &field);) {
    switch (field.number) {
    case TACHO_PACKET_TIMESTAMP:
      packet->timestamp = field.value;
      packet->has_timestamp = true;
      break;
    case TACHO_PACKET_CLOCK_ID:
      packet->clock = (uint32_t)field.value;
      break;
    case TACHO_PACKET_SEQUENCE_ID:
      packet->sequence = (uint32_t)field.value;
      break;
    case TACHO_PACKET_SEQUENCE_FLAGS:
      packet->flags |= field.value;
      break;
    case TACHO_PACKET_STATE_CLEARED:
      packet->flags |= field.value ? TACHO_SEQUENCE_STATE_CLEARED : 0;
      break;
    case TACHO_PACKET_PREVIOUS_DROPPED:
      packet->follows_loss = field.value != 0;
      break;
    case TACHO_PACKET_FIRST_ON_SEQUENCE:
      packet->is_first = field.value != 0;
      break;
    case TACHO_PACKET_TRUSTED_PID:
      packet->writer = (int32_t)field.value;
      break;
    case TACHO_PACKET_MACHINE_ID:
      packet->from_other_machine = field.value != 0;
      break;
    case TACHO_PACKET_INTERNED_DATA:
      packet->interned = field.body;
      break;
    case TACHO_PACKET_DEFAULTS:
      packet->defaults = field;
      break;
    default:
      if (field.type == TACHO_WIRE_BYTES)
        packet->payload = field;
    }
  }
  return tacho_span_is_empty(bytes);
}

static void
take_defaults(TachoPacketStream *stream, TachoSequenceState *state, TachoByteSpan defaults)
{
  TachoWireField field;
  state->default_clock =
      tacho_wire_find(defaults, TACHO_PACKET_CLOCK_ID, &field) ? (uint32_t)field.value : TACHO_CLOCK_TRACE;
  state->default_track = 0;
  g_clear_pointer(&state->event_defaults, g_bytes_unref);
  if (tacho_wire_find(defaults, TACHO_PACKET_DEFAULTS_TRACK_EVENT, &field)) {
    state->default_track = tacho_wire_number(field.body, DEFAULT_TRACK);
    state->event_defaults = g_bytes_new(field.body.at, tacho_span_size(field.body));
  }
  if (tacho_wire_find(defaults, TACHO_PACKET_DEFAULTS_PERF_SAMPLE, &field) &&
      !tacho_perf_read_defaults(stream->router.trace, state, field.body))
    count(stream, TACHO_TALLY_MALFORMED);
}

static Sequence *
update_sequence(TachoPacketStream *stream, const Packet *packet)
{
  Sequence *sequence = g_hash_table_lookup(stream->sequences, GUINT_TO_POINTER(packet->sequence));
  if (sequence == NULL) {
    sequence = g_new0(Sequence, 1);
    sequence->state = tacho_sequence_state_new(packet->sequence);
    g_hash_table_insert(stream->sequences, GUINT_TO_POINTER(packet->sequence), sequence);
  } else if (packet->follows_loss && !packet->is_first && !sequence->has_bundles) {
    sequence->losses++;
    stream->router.coverage->loss.has_dropped_packets = true;
  }
  if (packet->flags & TACHO_SEQUENCE_STATE_CLEARED) {
    sequence->state_is_valid = true;
    /* The counts run on, so the group does. */
    TachoPerfGroup *group = sequence->state->group;
    tacho_sequence_state_unref(sequence->state);
    sequence->state = tacho_sequence_state_new(packet->sequence);
    sequence->state->group = group;
  } else if (packet->follows_loss) {
    sequence->state_is_valid = false;
  }
  sequence->state->writer = packet->writer;
  sequence->state->losses = sequence->losses + stream->splitter.damaged_places;
  if (packet->defaults.number != 0)
    take_defaults(stream, sequence->state, packet->defaults.body);
  if (sequence->state_is_valid) {
    tacho_call_stacks_read_interned(sequence->state, stream->router.trace, packet->interned);
    tacho_sequence_read_interned(sequence->state, stream->router.trace, packet->interned);
  }
  return sequence;
}

static void
defer(TachoPacketStream *stream, TachoSequenceState *state, const TachoWireField *payload, TachoClockId clock,
      uint64_t ns)
{

  const Deferred deferred = { payload->number, g_bytes_new(payload->body.at, tacho_span_size(payload->body)),
                              tacho_sequence_state_ref(state), clock, ns };
  g_array_append_val(stream->deferred, deferred);
}

static TachoClockId
bundle_clock(const TachoBundle *bundle, uint32_t sequence)
{
  if (bundle->clock == TACHO_FTRACE_BOOT)
    return TACHO_CLOCK_BOOTTIME;
  if (bundle->clock == TACHO_FTRACE_MONOTONIC_RAW)
    return TACHO_CLOCK_MONOTONIC_RAW;
  return tacho_clock_id(FIRST_FTRACE_CLOCK + bundle->clock % FTRACE_CLOCKS, sequence);
}

static void
take_bundle(TachoPacketStream *stream, const Packet *packet, TachoSequenceState *state)
{
  TachoBundle bundle;
  const TachoByteSpan body = packet->payload.body;
  if (!(stream->inside_compressed ? tacho_bundle_read_header(body, &bundle)
                                  : tacho_bundle_headers_take(stream->headers, body, &bundle))) {
    count(stream, bundle.has_cpu ? TACHO_TALLY_CPU_PAST_LIMIT : TACHO_TALLY_MALFORMED);
    return;
  }
  bundle.state = state;
  const TachoClockId clock = bundle_clock(&bundle, packet->sequence);
  if (bundle.has_snapshot)
    tacho_clocks_add_pair(stream->router.clocks, clock, bundle.snapshot_ns, TACHO_CLOCK_BOOTTIME,
                          bundle.snapshot_boot_ns);
  if (tacho_clocks_find_path(stream->router.clocks, clock, &bundle.path))
    tacho_bundle_queues_add(&stream->router.bundles, &bundle);
  else
    defer(stream, state, &packet->payload, clock, 0);
}

static void
import_at(TachoPacketStream *stream, TachoSequenceState *state, const TachoWireField *payload,
          const TachoClockPath *path, uint64_t ns)
{
  int64_t ts;
  if (!tacho_clock_path_convert(path, ns, &ts)) {
    count(stream, TACHO_TALLY_MALFORMED);
    return;
  }
  stream->latest_ts = MAX(stream->latest_ts, ts);
  tacho_router_take(&stream->router, state, payload, ts);
}

static int64_t
find_latest_time(TachoPacketStream *stream)
{
  tacho_bundle_queues_flush(&stream->router.bundles);
  return MAX(stream->latest_ts, stream->router.bundles.latest_event);
}

static void
take_payload(TachoPacketStream *stream, const Packet *packet, TachoSequenceState *state)
{
  const TachoClockId clock =
      tacho_clock_id(packet->clock != 0 ? packet->clock : state->default_clock, packet->sequence);
  /* Even a packet that is not read moves an incremental clock on. */
  const uint64_t ns =
      packet->has_timestamp ? tacho_clocks_unpack(stream->router.clocks, clock, packet->timestamp) : 0;
  const TachoWireField *payload = &packet->payload;
  TachoClockPath path = { 0 };

  if (payload->number == 0)
    return;
  /* The log's entries have times of their own, by the wall clock. */
  if (payload->number == TACHO_PACKET_ANDROID_LOG &&
      !tacho_clocks_find_path(stream->router.clocks, TACHO_CLOCK_REALTIME, &path))
    defer(stream, state, payload, TACHO_CLOCK_TRACE, 0);
  else if (!tacho_payload_is_timed(payload->number))
    tacho_router_take(&stream->router, state, payload, 0);
  else if (!packet->has_timestamp)
    import_at(stream, state, payload, &path, find_latest_time(stream));
  else if (tacho_clocks_find_path(stream->router.clocks, clock, &path))
    import_at(stream, state, payload, &path, ns);
  else
    defer(stream, state, payload, clock, ns);
}

static void
flush(TachoPacketStream *stream)
{
  tacho_bundle_queues_flush(&stream->router.bundles);
  g_ptr_array_set_size(stream->held, 0);
  stream->held_bytes = 0;
}

/* As much as can be expanded. `*whole` tells whether that was all. */
static TachoByteSpan
expand(TachoPacketStream *stream, TachoByteSpan input, TachoCompression compression, bool *whole)
{
  g_autoptr(TachoInflater) inflater = tacho_inflater_new(compression);
  uint8_t *output = NULL;
  size_t size = 0;
  *whole = false;
  for (size_t capacity = FIRST_EXPANSION_SIZE, written; capacity <= TACHO_MAX_PACKET_SIZE; capacity *= 2) {
    uint8_t *larger = inflater != NULL ? g_try_realloc(output, capacity) : NULL;
    if (larger == NULL) {
      tacho_builder_require_memory(stream->builder, false);
      break;
    }
    output = larger;
    const bool sound = tacho_inflater_run(inflater, &input, output + size, capacity - size, &written);
    size += written;
    if (!sound || size < capacity) {
      *whole = sound && tacho_inflater_is_complete(inflater);
      break;
    }
  }
  output = g_realloc(output, size + 1);
  g_ptr_array_add(stream->held, output);
  stream->held_bytes += size;
  stream->expanded += size;
  tacho_builder_check_memory(stream->builder, size);
  return (TachoByteSpan){ output, output + size };
}

static void
take_compressed(TachoPacketStream *stream, const TachoWireField *payload)
{
  if (stream->inside_compressed) {
    count(stream, TACHO_TALLY_MALFORMED);
    return;
  }
  if (tacho_packet_stream_is_over_allowance(stream) || !tacho_builder_go_on(stream->builder, NULL))
    return;
  bool whole;
  const TachoByteSpan packets =
      expand(stream, payload->body, payload->number == TACHO_PACKET_ZSTD_PACKETS ? TACHO_ZSTD : TACHO_DEFLATE,
             &whole);
  TachoSplitter inner = { .func = take_packet, .data = stream };
  stream->inside_compressed = true;
  tacho_splitter_run(&inner, packets, true);
  stream->inside_compressed = false;

  if (!whole || inner.damaged_places > 0 || inner.cut_off_bytes > 0) {
    stream->splitter.damaged_places++;
    stream->splitter.skipped_bytes +=
        inner.skipped_bytes + inner.cut_off_bytes + (whole ? 0 : tacho_span_size(payload->body));
  }
  if (stream->held_bytes > MAX_HELD_BYTES)
    flush(stream);
}

static TachoPacketDating
dating_of(const Packet *packet)
{
  const uint32_t payload = packet->payload.number;
  if (payload == TACHO_PACKET_CLOCK_SNAPSHOT)
    return TACHO_DATING_CLOCKS;
  const bool holds_times = payload == TACHO_PACKET_FTRACE_EVENTS || payload == TACHO_PACKET_DEFLATE_PACKETS ||
                           payload == TACHO_PACKET_ZSTD_PACKETS;
  return holds_times || packet->has_timestamp ? TACHO_DATING_DATED : TACHO_DATING_UNDATED;
}

static bool
take_packet(TachoByteSpan bytes, void *data)
{
  TachoPacketStream *stream = data;
  Packet packet;
  if (!read_packet(bytes, &packet))
    return false;
  stream->has_packets |= packet.payload.number != 0;
  if (!stream->inside_compressed &&
      tacho_packet_is_repeat(&stream->repeats, bytes, dating_of(&packet), stream->splitter.damaged_places)) {
    count(stream, TACHO_TALLY_REPEATED);
    return true;
  }
  if (packet.from_other_machine) {
    count(stream, TACHO_TALLY_OTHER_MACHINE);
    return true;
  }

  Sequence *sequence = update_sequence(stream, &packet);
  /* Any CPU's bundles may have been in what was skipped or dropped. A sequence's first packet always
   * claims to follow a loss. */
  if (stream->splitter.damaged_places > stream->damage_marked ||
      (packet.follows_loss && sequence->has_bundles)) {
    stream->damage_marked = stream->splitter.damaged_places;
    tacho_bundle_queues_mark_loss(&stream->router.bundles);
  }
  if (packet.flags & TACHO_SEQUENCE_NEEDS_STATE && !sequence->state_is_valid &&
      packet.payload.number != TACHO_PACKET_FTRACE_EVENTS) {
    count(stream, TACHO_TALLY_NO_STATE);
    return true;
  }

  switch (packet.payload.number) {
  case TACHO_PACKET_FTRACE_EVENTS:
    sequence->has_bundles = true;
    take_bundle(stream, &packet, sequence->state);
    break;
  case TACHO_PACKET_CLOCK_SNAPSHOT:
    if (!tacho_clocks_add_snapshot(stream->router.clocks, packet.payload.body, packet.sequence))
      count(stream, TACHO_TALLY_MALFORMED);
    break;
  case TACHO_PACKET_DEFLATE_PACKETS:
  case TACHO_PACKET_ZSTD_PACKETS:
    take_compressed(stream, &packet.payload);
    break;
  default:
    take_payload(stream, &packet, sequence->state);
  }
  return true;
}

gboolean
tacho_packet_stream_feed(TachoPacketStream *stream, TachoByteSpan bytes, TachoBundleHeaders *headers,
                         bool at_end, size_t *used, GError **error)
{
  stream->headers = headers;
  *used = tacho_splitter_run(&stream->splitter, bytes, at_end);
  /* First, since the other processors are still busy with the next piece. */
  tacho_builder_check_memory(stream->builder, *used);
  flush(stream);
  return tacho_builder_go_on(stream->builder, error);
}

void
tacho_packet_stream_allow_expansion(TachoPacketStream *stream, uint64_t bytes)
{
  stream->allowance = bytes;
}

bool
tacho_packet_stream_is_over_allowance(const TachoPacketStream *stream)
{
  return stream->expanded > stream->allowance;
}

bool
tacho_packet_stream_has_packets(const TachoPacketStream *stream)
{
  return stream->has_packets;
}

static void
retry(TachoPacketStream *stream, const Deferred *deferred)
{
  gsize size;
  const uint8_t *body = g_bytes_get_data(deferred->body, &size);
  const TachoWireField payload = {
    deferred->number, TACHO_WIRE_BYTES, 0, { body, size > 0 ? body + size : body }
  };
  TachoClockPath path;
  TachoBundle bundle;
  if (!tacho_clocks_find_path(stream->router.clocks, deferred->clock, &path)) {
    count(stream, TACHO_TALLY_NO_CLOCK);
  } else if (deferred->number != TACHO_PACKET_FTRACE_EVENTS) {
    import_at(stream, deferred->state, &payload, &path, deferred->ns);
  } else if (tacho_bundle_read_header(payload.body, &bundle)) {
    bundle.path = path;
    bundle.state = deferred->state;
    tacho_bundle_queues_add(&stream->router.bundles, &bundle);
  }
}

/* A recorder writes every CPU in each round. Other programs may write one CPU after another, so there damage
 * or a cut can take all of one. */
static void
add_vanished_cpus(TachoPacketStream *stream)
{
  TachoBuilder *builder = stream->builder;
  const TachoRouter *router = &stream->router;
  if (router->trace->system.recorder != TACHO_NO_STRING ||
      !(router->bundles.has_marked_loss || router->coverage->ending.is_cut_off))
    return;
  for (uint32_t cpu = 0; cpu < tacho_builder_count_cpus(builder); cpu++)
    tacho_builder_ensure_cpu(builder, cpu);
}

TachoTrace *
tacho_packet_stream_finish(TachoPacketStream *stream, const GError *fault, GCancellable *cancellable,
                           GError **error)
{
  for (guint i = 0; i < stream->deferred->len; i++)
    retry(stream, &g_array_index(stream->deferred, Deferred, i));
  const TachoSplitter *splitter = &stream->splitter;
  stream->router.coverage->ending.is_cut_off = fault != NULL || splitter->cut_off_bytes > 0;
  add_vanished_cpus(stream);
  tacho_damage_report(
      &(TachoDamage){ fault, splitter->cut_off_bytes, splitter->damaged_places, splitter->skipped_bytes },
      stream->router.trace);
  tacho_router_finish(&stream->router);
  return tacho_builder_finish(stream->builder, cancellable, error);
}
