#include "import/perfetto/packets/system-info.h"

#include "proto/config-fields.h"
#include "proto/trace.pb-c.h"

/* A trace can have several of these packets, each with some of the fields. */
static void
set_text(TachoTrace *trace, TachoStringId *member, const char *text_or_null)
{
  if (text_or_null != NULL && *text_or_null != '\0')
    *member = tacho_string_pool_add_string(trace->strings, text_or_null);
}

bool
tacho_import_system_info(TachoTrace *trace, TachoByteSpan system_info)
{
  Pftrace__SystemInfo *message =
      pftrace__system_info__unpack(NULL, tacho_span_size(system_info), system_info.at);
  if (message == NULL)
    return false;

  TachoSystemInfo *system = &trace->system;
  if (message->utsname != NULL) {
    set_text(trace, &system->kernel_name, message->utsname->sysname);
    set_text(trace, &system->kernel_release, message->utsname->release);
    set_text(trace, &system->architecture, message->utsname->machine);
  }
  set_text(trace, &system->android_build, message->android_build_fingerprint);
  set_text(trace, &system->manufacturer, message->android_device_manufacturer);
  set_text(trace, &system->soc, message->android_soc_model);
  set_text(trace, &system->recorder, message->tracing_service_version);
  if (message->has_android_sdk_version)
    system->android_api = message->android_sdk_version;
  if (message->has_system_ram_bytes)
    system->memory_bytes = message->system_ram_bytes;
  if (message->has_num_cpus)
    system->cpu_count = message->num_cpus;
  pftrace__system_info__free_unpacked(message, NULL);
  return true;
}

bool
tacho_import_cpu_info(TachoTrace *trace, TachoByteSpan cpu_info)
{
  Pftrace__CpuInfo *message = pftrace__cpu_info__unpack(NULL, tacho_span_size(cpu_info), cpu_info.at);
  if (message == NULL)
    return false;

  for (uint32_t number = 0; number < MIN(message->n_cpus, TACHO_MAX_CPUS); number++) {
    const Pftrace__CpuInfo__Cpu *cpu = message->cpus[number];
    TachoCpuInfo *info = &tacho_trace_add_cpu(trace, number)->info;
    set_text(trace, &info->model, cpu->processor);
    info->capacity = cpu->capacity;
    for (size_t i = 0; i < cpu->n_frequencies; i++)
      info->max_khz = MAX(info->max_khz, cpu->frequencies[i]);
    if (cpu->arm_identifier != NULL) {
      info->arm_id = cpu->arm_identifier->implementer << 12 | cpu->arm_identifier->part;
      info->arm_variant = cpu->arm_identifier->variant;
      info->arm_revision = cpu->arm_identifier->revision;
    }
  }
  pftrace__cpu_info__free_unpacked(message, NULL);
  return true;
}

bool
tacho_import_trace_config(TachoTrace *trace, TachoByteSpan trace_config)
{
  TachoWireField name;
  if (tacho_wire_find(trace_config, TACHO_TRACE_CONFIG_SESSION_NAME, &name))
    trace->command_only = tacho_span_equals(name.body, "tacho-command-only");
  trace->is_flight_recording = tacho_wire_number(trace_config, TACHO_TRACE_CONFIG_LAST_MS) != 0;
  return true;
}
