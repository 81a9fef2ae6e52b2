#include "import/perfetto/packets/gpu-counters.h"

#include "import/pending/intern.h"

/* Field numbers, each after its message. */
enum {
  EVENT_DESCRIPTOR = 1,
  EVENT_VALUE = 2,
  EVENT_GPU = 3,
  DESCRIPTOR_SPEC = 1,
  COUNTER_ID = 1,
  SPEC_NAME = 2,
  SPEC_NUMERATORS = 7,
  SPEC_DENOMINATORS = 8,
  SPEC_DIRECTION = 11,
  VALUE_INTEGER = 2,
  VALUE_REAL = 3,
  MEMORY_GPU = 1,
  MEMORY_PID = 2,
  MEMORY_SIZE = 3,
};

enum {
  DIRECTION_FORWARDS = 2,
  MOST_UNITS = 8,
};

typedef struct {
  uint64_t key; /* the GPU and the counter's id */
  TachoCounter *counter;
  bool looks_forwards; /* else a value is of the time since the one before */
} Known;

GHashTable *
tacho_gpu_counters_new(void)
{
  return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static void
append_units(GString *text, TachoByteSpan spec, uint32_t number, const char *separator)
{
  static const char *const units[] = {
    NULL, "bit", "kbit", "Mbit",     "Gbit",   "Tbit",       "Pbit",      "B",           "kB", "MB", "GB",
    "TB", "PB",  "Hz",   "kHz",      "MHz",    "GHz",        "THz",       "PHz",         "ns", "µs", "ms",
    "s",  "min", "h",    "vertices", "pixels", "triangles",  "mW",        "W",           "kW", "J",  "V",
    "A",  "°C",  "°F",   "K",        "%",      "primitives", "fragments", "instructions"
  };
  TachoWireList list = { .message = spec, .number = number };
  uint64_t unit;
  for (int count = 0; count < MOST_UNITS && tacho_wire_list_next(&list, &unit); count++)
    if (unit > 0 && unit < G_N_ELEMENTS(units))
      g_string_append_printf(text, "%s%s", text->len > 0 || *separator == '/' ? separator : "", units[unit]);
}

/* `spec` describes the counter, or has nothing but its id. */
static Known *
ensure_counter(GHashTable *known, TachoBuilder *builder, uint32_t gpu, TachoByteSpan spec, bool is_described)
{
  const uint32_t id = (uint32_t)tacho_wire_number(spec, COUNTER_ID);
  Known wanted = { .key = (uint64_t)gpu << 32 | id };
  Known *found = g_hash_table_lookup(known, &wanted);
  if (found != NULL)
    return found;
  TachoStringPool *strings = tacho_builder_get_trace(builder)->strings;
  g_autoptr(GString) name = g_string_new(tacho_string_pool_get(
      strings, is_described ? tacho_intern_field(strings, spec, SPEC_NAME) : TACHO_NO_STRING));
  g_autoptr(GString) unit = g_string_new(NULL);
  if (name->len == 0)
    g_string_printf(name, "gpu_counter(%u)", id);
  if (gpu != 0)
    g_string_append_printf(name, " (GPU %u)", gpu);
  wanted.counter = tacho_builder_ensure_kernel_counter(builder, TACHO_COUNTS_GPU_COUNTER, 0, name->str);
  /* Drivers give several counters one name. */
  if (wanted.counter->lineage.order != 0) {
    g_string_append_printf(name, " (%u)", id);
    wanted.counter = tacho_builder_ensure_kernel_counter(builder, TACHO_COUNTS_GPU_COUNTER, 0, name->str);
  }
  wanted.counter->lineage.order = g_hash_table_size(known) + 1;
  append_units(unit, spec, SPEC_NUMERATORS, "·");
  append_units(unit, spec, SPEC_DENOMINATORS, "/");
  wanted.counter->unit_name = tacho_string_pool_add_string(strings, unit->str);
  wanted.looks_forwards = tacho_wire_number(spec, SPEC_DIRECTION) == DIRECTION_FORWARDS;
  found = g_memdup2(&wanted, sizeof wanted);
  g_hash_table_add(known, found);
  return found;
}

static void
add_value(const Known *known, TachoBuilder *builder, int64_t ts, TachoByteSpan message)
{
  TachoCounter *counter = known->counter;
  TachoWireField field;
  double value = NAN;
  if (tacho_wire_find(message, VALUE_INTEGER, &field))
    value = (double)(int64_t)field.value;
  else if (tacho_wire_find(message, VALUE_REAL, &field) && isfinite(tacho_field_real(&field)))
    value = tacho_field_real(&field);
  if (!known->looks_forwards && counter->rows.count > 0)
    counter->value[counter->rows.count - 1] = value;
  tacho_builder_add_counter_value(builder, counter, ts, known->looks_forwards ? value : NAN);
}

bool
tacho_gpu_counters_add(GHashTable *known, TachoBuilder *builder, int64_t ts, TachoByteSpan gpu_counter_event)
{
  const uint32_t gpu = (uint32_t)tacho_wire_number(gpu_counter_event, EVENT_GPU);
  TachoWireField field, spec;
  if (tacho_wire_find(gpu_counter_event, EVENT_DESCRIPTOR, &field))
    while (tacho_wire_next(&field.body, &spec))
      if (spec.number == DESCRIPTOR_SPEC)
        ensure_counter(known, builder, gpu, spec.body, true);
  while (tacho_wire_next(&gpu_counter_event, &field)) {
    if (field.number == EVENT_VALUE) {
      add_value(ensure_counter(known, builder, gpu, field.body, false), builder, ts, field.body);
      tacho_builder_cover(builder, ts);
    }
  }
  return tacho_span_is_empty(gpu_counter_event);
}

bool
tacho_gpu_memory_add(TachoBuilder *builder, int64_t ts, TachoByteSpan gpu_mem_total_event)
{
  TachoPendingEvents *pending = &tacho_builder_get_task_log(builder)->pending;
  const int32_t pid = (int32_t)tacho_wire_number(gpu_mem_total_event, MEMORY_PID);
  TachoWireField size;
  if (!tacho_wire_find(gpu_mem_total_event, MEMORY_SIZE, &size))
    return false;
  tacho_pending_events_add(
      pending, ts,
      (TachoPendingEvent){ .kind = pid != 0 ? TACHO_PENDING_PROCESS_VALUE : TACHO_PENDING_SYSTEM_VALUE,
                           .id = pid,
                           .name = tacho_string_pool_add_string(pending->names, "GPU Memory"),
                           .value = (int64_t)size.value,
                           .detail = (uint32_t)tacho_wire_number(gpu_mem_total_event, MEMORY_GPU),
                           .origin = pid != 0 ? TACHO_COUNTS_PROCESS_GPU_MEMORY : TACHO_COUNTS_GPU_MEMORY });
  return true;
}
