#include "import/perfetto/router.h"

#include "import/build/saved-range.h"
#include "import/perfetto/packets/android-log.h"
#include "import/perfetto/packets/call-stacks.h"
#include "import/perfetto/packets/frame-timeline.h"
#include "import/perfetto/packets/gpu-counters.h"
#include "import/perfetto/packets/graphics-buffers.h"
#include "import/perfetto/packets/perf-samples.h"
#include "import/perfetto/packets/process-tree.h"
#include "import/perfetto/packets/stored-warnings.h"
#include "import/perfetto/packets/system-info.h"
#include "import/perfetto/packets/system-stats.h"
#include "proto/fields.h"
#include "proto/saved-range.h"
#include "proto/track-fields.h"

enum {
  SERVICE_SOURCES_STARTED = 1,
  SERVICE_TRACING_STARTED = 2,
  SERVICE_TRACING_DISABLED = 5,
  FTRACE_STATS_PHASE = 1,
  PHASE_END = 2,
};

void
tacho_router_init(TachoRouter *router, TachoBuilder *builder)
{
  TachoCoverage *coverage = tacho_builder_get_coverage(builder);
  *router = (TachoRouter){ .builder = builder,
                           .trace = tacho_builder_get_trace(builder),
                           .coverage = coverage,
                           .clocks = tacho_clocks_new(),
                           .loss_stats = tacho_loss_stats_new(&coverage->loss),
                           .stats = tacho_stats_new(),
                           .vmstat_names = tacho_vmstat_names_new(),
                           .gpu_counters = tacho_gpu_counters_new(),
                           .graphics_buffers = tacho_graphics_buffers_new() };
  tacho_bundle_queues_init(&router->bundles, builder);
  tacho_track_events_init(&router->track_events, builder);
}

void
tacho_router_clear(TachoRouter *router)
{
  tacho_track_events_clear(&router->track_events);
  tacho_stats_free(router->stats);
  g_strfreev(router->vmstat_names);
  g_hash_table_unref(router->gpu_counters);
  g_array_unref(router->graphics_buffers);
  tacho_loss_stats_free(router->loss_stats);
  tacho_bundle_queues_clear(&router->bundles);
  tacho_clocks_free(router->clocks);
}

bool
tacho_payload_is_timed(uint32_t number)
{
  return number == TACHO_PACKET_PROCESS_TREE || number == TACHO_PACKET_SYS_STATS ||
         number == TACHO_PACKET_PROCESS_STATS || number == TACHO_PACKET_POWER_RAILS ||
         number == TACHO_PACKET_BATTERY || number == TACHO_PACKET_TRACK_DESCRIPTOR ||
         number == TACHO_PACKET_TRACK_EVENT || number == TACHO_PACKET_FRAME_TIMELINE ||
         number == TACHO_PACKET_PERF_SAMPLE || number == TACHO_PACKET_SERVICE_EVENT ||
         number == TACHO_PACKET_GPU_COUNTERS || number == TACHO_PACKET_GPU_MEMORY ||
         number == TACHO_PACKET_GRAPHICS_FRAME;
}

static void
import_service_event(TachoRouter *router, int64_t ts, TachoByteSpan event)
{
  const bool started = tacho_wire_number(event, SERVICE_TRACING_STARTED);
  if (started && router->coverage->tracing_start == 0)
    router->coverage->tracing_start = ts;
  else if (started)
    tacho_bundle_queues_mark_loss(
        &router->bundles); /* the time since another recording, to which this one was joined */
  /* The recorder's later passes announce only their sources. */
  if (started || tacho_wire_number(event, SERVICE_SOURCES_STARTED))
    router->coverage->ending.is_tracing = true;
  if (tacho_wire_number(event, SERVICE_TRACING_DISABLED)) {
    router->coverage->ending.is_tracing = false;
    router->coverage->ending.lacks_closing = false;
    router->coverage->ending.tracing_end = MAX(router->coverage->ending.tracing_end, ts);
  }
}

static void
count_timed(TachoRouter *router, TachoTallyKind kind, int64_t ts)
{
  tacho_builder_count(router->builder, kind);
  tacho_builder_cover(router->builder, ts);
}

static void
import_track_event(TachoRouter *router, TachoSequenceState *state, int64_t ts, TachoByteSpan event)
{
  GArray *passes = router->trace->passes;
  if (tacho_track_events_add(&router->track_events, state, ts, event) != TACHO_PASS_TRACK) {
    count_timed(router, TACHO_TALLY_TRACK_EVENT, ts);
    return;
  }
  TachoPass *last = passes->len > 0 ? &g_array_index(passes, TachoPass, passes->len - 1) : NULL;
  const TachoPass pass = { ts, ts };
  tacho_builder_cover(router->builder, ts);
  if (tacho_wire_number(event, TACHO_TRACK_EVENT_TYPE) == TACHO_TRACK_EVENT_TYPE_BEGIN &&
      (last == NULL || ts >= last->end))
    g_array_append_val(passes, pass);
  else if (last != NULL)
    last->end = MAX(last->end, ts);
}

static bool
import_process_tree(TachoRouter *router, int64_t ts, TachoByteSpan tree)
{
  TachoClockPath from_boot;
  const bool has_path = tacho_clocks_find_path(router->clocks, TACHO_CLOCK_BOOTTIME, &from_boot);
  return tacho_process_tree_read(tacho_builder_get_task_log(router->builder),
                                 tacho_builder_get_namespaces(router->builder), has_path ? &from_boot : NULL,
                                 ts, tree);
}

static bool
import_kernel_stats(TachoRouter *router, TachoByteSpan stats)
{
  const bool is_sound = tacho_loss_stats_add_kernel(router->loss_stats, stats);
  router->coverage->ending.has_statistics = true;
  router->coverage->ending.lacks_closing &= tacho_wire_number(stats, FTRACE_STATS_PHASE) != PHASE_END;
  router->coverage->keeps_earlier_events = tacho_loss_stats_keep_earlier_events(router->loss_stats);
  return is_sound;
}

static TachoTallyKind
name_unread(uint32_t number)
{
  /* TracePacket's fields, as of Perfetto v58. */
  static const struct {
    TachoTallyKind kind;
    uint8_t numbers[8];
  } unread[] = {
    { TACHO_TALLY_UNREAD_HEAP_PROFILES, { 37, 74, 75 } },
    { TACHO_TALLY_UNREAD_HEAP_GRAPHS, { 56 } },
    { TACHO_TALLY_UNREAD_MEMORY_SNAPSHOTS, { 68, 73 } },
    { TACHO_TALLY_UNREAD_STACK_SAMPLES, { 54, 55, 135 } },
    { TACHO_TALLY_UNREAD_GPU_STAGES, { 53 } },
    { TACHO_TALLY_UNREAD_GPU_DETAILS, { 62, 63, 65, 128, 129 } },
    { TACHO_TALLY_UNREAD_ENERGY, { 77, 91, 115, 116, 119 } },
    { TACHO_TALLY_UNREAD_WINDOWS, { 93, 94, 96, 97, 112, 121 } },
    { TACHO_TALLY_UNREAD_ANDROID_STATE, { 70, 83, 86, 123, 127, 131 } },
    { TACHO_TALLY_UNREAD_STATSD, { 84 } },
    { TACHO_TALLY_UNREAD_NETWORK, { 88, 92 } },
    { TACHO_TALLY_UNREAD_PERIPHERALS, { 80, 81, 110, 111, 114 } },
    { TACHO_TALLY_UNREAD_LOGS, { 104, 105, 132 } },
    { TACHO_TALLY_UNREAD_NAME_TABLES, { 4, 64, 82, 130 } },
    { TACHO_TALLY_UNREAD_TRIGGERS, { 46, 109, 113 } },
    { TACHO_TALLY_UNREAD_SERVICE, { 43, 44, 48, 49, 90, 107, 125, 134 } },
    { TACHO_TALLY_UNREAD_V8, { 99, 100, 101, 102, 103 } },
    { TACHO_TALLY_UNREAD_OTHER_KERNELS, { 95, 117, 118, 120, 122 } },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(unread) && number <= UINT8_MAX; i++)
    if (memchr(unread[i].numbers, (int)number, sizeof unread[i].numbers) != NULL)
      return unread[i].kind;
  return TACHO_TALLY_UNKNOWN;
}

static bool
import_payload(TachoRouter *router, TachoSequenceState *state, uint32_t number, TachoByteSpan body,
               int64_t ts)
{
  switch (number) {
  case TACHO_PACKET_SYSTEM_INFO:
    return tacho_import_system_info(router->trace, body);
  case TACHO_PACKET_CPU_INFO:
    return tacho_import_cpu_info(router->trace, body);
  case TACHO_PACKET_TRACE_CONFIG:
    return tacho_import_trace_config(router->trace, body);
  case TACHO_PACKET_TRACE_ATTRIBUTES:
    return tacho_stored_warnings_import(router->trace, body);
  case TACHO_SAVED_FIELD:
    return tacho_saved_range_read(router->builder, body);
  case TACHO_PACKET_FTRACE_STATS:
    return import_kernel_stats(router, body);
  case TACHO_PACKET_TRACE_STATS:
    return tacho_loss_stats_add_service(router->loss_stats, state->id, body);
  case TACHO_PACKET_PROCESS_TREE:
    return import_process_tree(router, ts, body);
  case TACHO_PACKET_TRACK_DESCRIPTOR:
    return tacho_track_descriptors_add(&router->track_events.tracks, state, ts, body);
  case TACHO_PACKET_SYS_STATS:
    return tacho_system_stats_add(router->builder, router->vmstat_names, ts, body);
  case TACHO_PACKET_PROCESS_STATS:
    count_timed(router, TACHO_TALLY_PROCESS_STATS, ts);
    return tacho_stats_add_processes(router->stats, router->builder, ts, body);
  case TACHO_PACKET_PERF_SAMPLE:
    return tacho_perf_add_sample(router->builder, state, ts, body);
  case TACHO_PACKET_MODULE_SYMBOLS:
    return tacho_call_stacks_add_symbols(router->trace, body);
  case TACHO_PACKET_SERVICE_EVENT:
    import_service_event(router, ts, body);
    return true;
  case TACHO_PACKET_TRACK_EVENT:
    import_track_event(router, state, ts, body);
    return true;
  case TACHO_PACKET_FRAME_TIMELINE:
    count_timed(router, TACHO_TALLY_FRAME, ts);
    return tacho_frames_add(router->trace, &tacho_builder_get_task_log(router->builder)->pending, ts, body);
  case TACHO_PACKET_BATTERY:
    count_timed(router, TACHO_TALLY_POWER, ts);
    return tacho_stats_add_battery(router->builder, ts, body);
  case TACHO_PACKET_POWER_RAILS:
    tacho_builder_count(router->builder, TACHO_TALLY_POWER);
    return tacho_stats_add_rails(router->stats, router->builder, router->clocks, ts, body);
  case TACHO_PACKET_ANDROID_LOG:
    return tacho_android_log_add(router->builder, router->clocks, body);
  case TACHO_PACKET_GPU_COUNTERS:
    tacho_builder_count(router->builder, TACHO_TALLY_GPU_COUNTER);
    return tacho_gpu_counters_add(router->gpu_counters, router->builder, ts, body);
  case TACHO_PACKET_GPU_MEMORY:
    count_timed(router, TACHO_TALLY_GPU_COUNTER, ts);
    return tacho_gpu_memory_add(router->builder, ts, body);
  case TACHO_PACKET_GRAPHICS_FRAME:
    count_timed(router, TACHO_TALLY_GRAPHICS_BUFFER, ts);
    return tacho_graphics_buffers_add(router->graphics_buffers, router->trace, ts, body);
  /* About the recording, not data. */
  case TACHO_PACKET_CHROME_EVENTS:
  case TACHO_PACKET_SYNC_MARKER:
  case TACHO_PACKET_PACKAGES_LIST:
  case TACHO_PACKET_CHROME_METADATA:
  case TACHO_PACKET_EXTENSION_DESCRIPTOR:
  case TACHO_PACKET_UI_STATE:
  case TACHO_PACKET_TRACE_UUID:
  case TACHO_PACKET_TRACE_PROVENANCE:
    return true;
  default:
    tacho_builder_count(router->builder, name_unread(number));
    return true;
  }
}

void
tacho_router_take(TachoRouter *router, TachoSequenceState *state, const TachoWireField *payload, int64_t ts)
{
  if (!import_payload(router, state, payload->number, payload->body, ts))
    tacho_builder_count(router->builder, TACHO_TALLY_MALFORMED);
}

/* By the latest snapshot, since no wall clock has yet shown a later time than this. */
static void
note_wall_clock(TachoRouter *router)
{
  const int64_t late = TACHO_TIME_MAX - 1;
  TachoClockPath path;
  if (tacho_clocks_find_path(router->clocks, TACHO_CLOCK_REALTIME, &path))
    router->trace->system.wall_clock_lead = (int64_t)(late - tacho_clock_path_follow(&path, late));
}

void
tacho_router_finish(TachoRouter *router)
{
  note_wall_clock(router);
  tacho_track_descriptors_finish(&router->track_events.tracks);
  tacho_log_messages_finish(router->track_events.log_messages, router->builder);
  tacho_graphics_buffers_finish(router->graphics_buffers, router->track_events.pending,
                                &router->track_events.args);
  tacho_bundle_queues_flush(&router->bundles);
  tacho_loss_stats_finish(router->loss_stats);
}
