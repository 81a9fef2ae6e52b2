#include "import/payloads.h"

#include "import/perf.h"
#include "import/system.h"

/* TracePacket's field numbers. */
enum {
  PROCESS_TREE = 2,
  CHROME_EVENTS = 5,
  SYS_STATS = 7,
  PROCESS_STATS = 9,
  TRACK_EVENT = 11,
  TRACE_CONFIG = 33,
  FTRACE_STATS = 34,
  TRACE_STATS = 35,
  SYNC_MARKER = 36,
  BATTERY = 38,
  ANDROID_LOG = 39,
  POWER_RAILS = 40,
  SYSTEM_INFO = 45,
  PACKAGES_LIST = 47,
  CHROME_METADATA = 51,
  TRACK_DESCRIPTOR = 60,
  PERF_SAMPLE = 66,
  CPU_INFO = 67,
  SERVICE_EVENT = 69,
  EXTENSION_DESCRIPTOR = 72,
  FRAME_TIMELINE = 76,
  UI_STATE = 78,
  TRACE_UUID = 89,
  TRACE_PROVENANCE = 124,
  LAST_KNOWN_PAYLOAD = 135, /* as of Perfetto v58 */
};

enum {
  SYS_STATS_CPUFREQ_KHZ = 11,
  SERVICE_SOURCES_STARTED = 1,
  SERVICE_TRACING_STARTED = 2,
  SERVICE_TRACING_DISABLED = 5,
  RAILS_ENERGY_DATA = 2,
  ENERGY_TIMESTAMP_MS = 2,
  TRACK_EVENT_TYPE = 9,
  TRACK_EVENT_TRACK = 11,
  SLICE_BEGIN = 1,
  NS_PER_MS = 1000000,
};

bool
tacho_payload_is_decoded(uint32_t number)
{
  return number == PROCESS_TREE || number == SYS_STATS || number == PROCESS_STATS || number == POWER_RAILS ||
         number == TRACK_DESCRIPTOR || number == PERF_SAMPLE || number == SERVICE_EVENT ||
         number == TRACK_EVENT;
}

bool
tacho_payload_is_timed(uint32_t number)
{
  return tacho_payload_is_decoded(number) || number == BATTERY || number == FRAME_TIMELINE;
}

static void
add_polled_frequency(TachoBuilder *builder, int64_t ts, uint32_t cpu, uint64_t khz)
{
  if (cpu >= TACHO_MAX_CPUS)
    return;
  builder->out_of_memory |=
      !tacho_signals_append(&builder->polled, ts, TACHO_SIGNAL_FREQUENCY, cpu, (uint32_t)khz);
  builder->tally.of[TACHO_KIND_FREQUENCY]++;
}

static bool
import_sys_stats(TachoBuilder *builder, int64_t ts, TachoWire stats)
{
  uint32_t cpu = 0;
  bool has_other_stats = false;
  for (TachoField field; tacho_wire_next(&stats, &field);) {
    if (field.number != SYS_STATS_CPUFREQ_KHZ)
      has_other_stats |= field.type == TACHO_WIRE_BYTES;
    else if (field.type == TACHO_WIRE_VARINT)
      add_polled_frequency(builder, ts, cpu++, field.value);
    else
      for (uint64_t khz; tacho_wire_varint(&field.body, &khz);)
        add_polled_frequency(builder, ts, cpu++, khz);
  }
  builder->tally.of[TACHO_KIND_SYSTEM_STATS] += has_other_stats;
  tacho_builder_cover(builder, ts);
  return tacho_wire_done(stats);
}

/* Rails carry their own times, in milliseconds since boot. */
static void
cover_power_rails(TachoBuilder *builder, TachoClocks *clocks, int64_t packet_ts, TachoWire rails)
{
  TachoClockPath path;
  const bool has_path = tacho_clocks_find_path(clocks, TACHO_CLOCK_BOOTTIME, &path);
  for (TachoField reading, ms; tacho_wire_next(&rails, &reading);) {
    int64_t ts = packet_ts;
    if (reading.number == RAILS_ENERGY_DATA &&
        (!tacho_wire_find(reading.body, ENERGY_TIMESTAMP_MS, &ms) ||
         (has_path && tacho_clock_path_convert(&path, ms.value * NS_PER_MS, &ts))))
      tacho_builder_cover(builder, ts);
  }
}

static bool
has_flag(TachoWire event, uint32_t number)
{
  TachoField flag;
  return tacho_wire_find(event, number, &flag) && flag.value;
}

static void
import_service_event(TachoBuilder *builder, int64_t ts, TachoWire event)
{
  const bool started = has_flag(event, SERVICE_TRACING_STARTED);
  if (started && builder->tracing_start == 0)
    builder->tracing_start = ts;
  /* The recorder's later passes announce only their sources. */
  if (started || has_flag(event, SERVICE_SOURCES_STARTED))
    builder->is_tracing = true;
  if (has_flag(event, SERVICE_TRACING_DISABLED))
    builder->is_tracing = false;
}

static void
count_timed(TachoBuilder *builder, TachoKind kind, int64_t ts)
{
  builder->tally.of[kind]++;
  tacho_builder_cover(builder, ts);
}

static void
import_track_event(TachoBuilder *builder, int64_t ts, TachoWire event)
{
  GArray *passes = builder->trace->passes;
  TachoField track, type;
  if (!tacho_wire_find(event, TRACK_EVENT_TRACK, &track) || track.value != TACHO_PASS_TRACK ||
      !tacho_wire_find(event, TRACK_EVENT_TYPE, &type)) {
    count_timed(builder, TACHO_KIND_TRACK_EVENT, ts);
    return;
  }
  TachoPass *last = passes->len > 0 ? &g_array_index(passes, TachoPass, passes->len - 1) : NULL;
  const TachoPass pass = { ts, ts };
  tacho_builder_cover(builder, ts);
  if (type.value == SLICE_BEGIN && (last == NULL || ts >= last->end))
    g_array_append_val(passes, pass);
  else if (last != NULL)
    last->end = MAX(last->end, ts);
}

static bool
import_payload(TachoBuilder *builder, TachoClocks *clocks, TachoSequenceState *state, uint32_t number,
               TachoWire body, int64_t ts)
{
  switch (number) {
  case SYSTEM_INFO:
    return tacho_import_system_info(builder->trace, body);
  case CPU_INFO:
    return tacho_import_cpu_info(builder->trace, body);
  case TRACE_CONFIG:
    return tacho_import_trace_config(builder->trace, body);
  case FTRACE_STATS:
    return tacho_loss_add_ftrace_stats(builder->loss, body);
  case TRACE_STATS:
    return tacho_loss_add_trace_stats(builder->loss, state->id, body);
  case PROCESS_TREE:
    return tacho_process_info_add_tree(&builder->processes, ts, body);
  case TRACK_DESCRIPTOR:
    return tacho_process_info_add_descriptor(&builder->processes, ts, body);
  case SYS_STATS:
    return import_sys_stats(builder, ts, body);
  case PROCESS_STATS:
    count_timed(builder, TACHO_KIND_PROCESS_STATS, ts);
    return tacho_process_info_add_stats(&builder->processes, ts, body);
  case PERF_SAMPLE:
    return tacho_perf_add_sample(builder, state, ts, body);
  case SERVICE_EVENT:
    import_service_event(builder, ts, body);
    return true;
  case TRACK_EVENT:
    import_track_event(builder, ts, body);
    return true;
  case FRAME_TIMELINE:
    count_timed(builder, TACHO_KIND_FRAME, ts);
    return true;
  case BATTERY:
    count_timed(builder, TACHO_KIND_POWER, ts);
    return true;
  case POWER_RAILS:
    builder->tally.of[TACHO_KIND_POWER]++;
    cover_power_rails(builder, clocks, ts, body);
    return true;
  case ANDROID_LOG:
    builder->tally.of[TACHO_KIND_LOG]++;
    return true;
  /* About the recording, not data. */
  case CHROME_EVENTS:
  case SYNC_MARKER:
  case PACKAGES_LIST:
  case CHROME_METADATA:
  case EXTENSION_DESCRIPTOR:
  case UI_STATE:
  case TRACE_UUID:
  case TRACE_PROVENANCE:
    return true;
  default:
    builder->tally.of[number <= LAST_KNOWN_PAYLOAD ? TACHO_KIND_OTHER : TACHO_KIND_UNKNOWN]++;
    return true;
  }
}

void
tacho_payload_import(TachoBuilder *builder, TachoClocks *clocks, TachoSequenceState *state,
                     const TachoField *payload, int64_t ts)
{
  if (!import_payload(builder, clocks, state, payload->number, payload->body, ts))
    builder->tally.of[TACHO_KIND_MALFORMED]++;
}
