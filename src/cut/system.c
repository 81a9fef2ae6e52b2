#include "cut/system.h"

#include "analysis/describe/subject.h"
#include "analysis/sched/residency.h"
#include "import/perfetto/clocks.h"
#include "import/perfetto/packets/stored-warnings.h"
#include "proto/config-fields.h"

/* Field numbers, each after its message. */
enum {
  SNAPSHOT_CLOCK = 1,
  SNAPSHOT_PRIMARY = 2,
  CLOCK_ID = 1,
  CLOCK_TIMESTAMP = 2,
  SYSTEM_UTSNAME = 1,
  SYSTEM_ANDROID_BUILD = 2,
  SYSTEM_RECORDER = 4,
  SYSTEM_ANDROID_API = 5,
  SYSTEM_CPU_COUNT = 8,
  SYSTEM_SOC = 9,
  SYSTEM_MANUFACTURER = 14,
  SYSTEM_MEMORY = 16,
  UTSNAME_NAME = 1,
  UTSNAME_RELEASE = 3,
  UTSNAME_MACHINE = 4,
  CPUS_CPU = 1,
  CPU_MODEL = 1,
  CPU_FREQUENCY = 2,
  CPU_CAPACITY = 3,
  CPU_ARM = 4,
  ARM_IMPLEMENTER = 1,
  ARM_VARIANT = 3,
  ARM_PART = 4,
  ARM_REVISION = 5,
};

static void
write_clock(TachoPacketWriter *output, uint32_t clock, uint64_t ns)
{
  tacho_packet_writer_open(output, SNAPSHOT_CLOCK);
  tacho_packet_writer_number(output, CLOCK_ID, clock);
  tacho_packet_writer_number(output, CLOCK_TIMESTAMP, ns);
  tacho_packet_writer_close(output);
}

/* Whichever clock the trace had becomes the boot clock, which Perfetto takes for kernel events. */
static void
write_clocks(TachoCutter *cutter)
{
  TachoPacketWriter *output = &cutter->output;
  const int64_t ts = cutter->start, lead = cutter->trace->system.wall_clock_lead;
  tacho_packet_writer_open_payload(output, TACHO_CUT_SYSTEM_SEQUENCE, ts, TACHO_PACKET_CLOCK_SNAPSHOT);
  write_clock(output, TACHO_CLOCK_BOOTTIME, (uint64_t)ts);
  if (lead != 0 || cutter->trace->log.rows.count > 0)
    write_clock(output, TACHO_CLOCK_REALTIME, (uint64_t)ts + (uint64_t)lead);
  tacho_packet_writer_number(output, SNAPSHOT_PRIMARY, TACHO_CLOCK_BOOTTIME);
  tacho_packet_writer_close_packet(output);
}

static void
write_system_info(TachoPacketWriter *output, const TachoTrace *trace)
{
  const TachoSystemInfo *system = &trace->system;
  tacho_packet_writer_open_packet(output, TACHO_CUT_SYSTEM_SEQUENCE);
  tacho_packet_writer_open(output, TACHO_PACKET_SYSTEM_INFO);
  if (system->kernel_name != TACHO_NO_STRING || system->architecture != TACHO_NO_STRING) {
    tacho_packet_writer_open(output, SYSTEM_UTSNAME);
    tacho_packet_writer_text(output, UTSNAME_NAME, tacho_trace_string(trace, system->kernel_name));
    tacho_packet_writer_text(output, UTSNAME_RELEASE, tacho_trace_string(trace, system->kernel_release));
    tacho_packet_writer_text(output, UTSNAME_MACHINE, tacho_trace_string(trace, system->architecture));
    tacho_packet_writer_close(output);
  }
  tacho_packet_writer_text(output, SYSTEM_ANDROID_BUILD, tacho_trace_string(trace, system->android_build));
  tacho_packet_writer_text(output, SYSTEM_RECORDER, tacho_trace_string(trace, system->recorder));
  tacho_packet_writer_text(output, SYSTEM_SOC, tacho_trace_string(trace, system->soc));
  tacho_packet_writer_text(output, SYSTEM_MANUFACTURER, tacho_trace_string(trace, system->manufacturer));
  tacho_packet_writer_nonzero(output, SYSTEM_ANDROID_API, system->android_api);
  tacho_packet_writer_nonzero(output, SYSTEM_CPU_COUNT, system->cpu_count);
  tacho_packet_writer_nonzero(output, SYSTEM_MEMORY, system->memory_bytes);
  tacho_packet_writer_close_packet(output);
}

static void
write_cpu_info(TachoPacketWriter *output, const TachoTrace *trace)
{
  uint32_t count = trace->cpus->len;
  while (count > 0 &&
         memcmp(&tacho_trace_cpu(trace, count - 1)->info, &(TachoCpuInfo){ 0 }, sizeof(TachoCpuInfo)) == 0)
    count--;
  if (count == 0)
    return;
  tacho_packet_writer_open_packet(output, TACHO_CUT_SYSTEM_SEQUENCE);
  tacho_packet_writer_open(output, TACHO_PACKET_CPU_INFO);
  for (uint32_t number = 0; number < count; number++) {
    const TachoCpuInfo *info = &tacho_trace_cpu(trace, number)->info;
    tacho_packet_writer_open(output, CPUS_CPU);
    tacho_packet_writer_text(output, CPU_MODEL, tacho_trace_string(trace, info->model));
    tacho_packet_writer_nonzero(output, CPU_FREQUENCY, info->max_khz);
    tacho_packet_writer_nonzero(output, CPU_CAPACITY, info->capacity);
    if (info->arm_id != 0) {
      tacho_packet_writer_open(output, CPU_ARM);
      tacho_packet_writer_number(output, ARM_IMPLEMENTER, info->arm_id >> 12);
      tacho_packet_writer_number(output, ARM_VARIANT, info->arm_variant);
      tacho_packet_writer_number(output, ARM_PART, info->arm_id & 0xfff);
      tacho_packet_writer_number(output, ARM_REVISION, info->arm_revision);
      tacho_packet_writer_close(output);
    }
    tacho_packet_writer_close(output);
  }
  tacho_packet_writer_close_packet(output);
}

static void
write_saved_cpu(TachoCutter *cutter, const TachoCpu *cpu)
{
  TachoPacketWriter *output = &cutter->output;
  tacho_packet_writer_open(output, TACHO_SAVED_CPU);
  tacho_packet_writer_number(output, TACHO_SAVED_CPU_NUMBER, cpu->number);
  tacho_packet_writer_signed(output, TACHO_SAVED_CPU_DATA_END, MIN(cpu->sched.data_end, cutter->end));
  tacho_packet_writer_nonzero(output, TACHO_SAVED_CPU_CLUSTER_PLUS_ONE, cpu->cluster + 1);
  tacho_packet_writer_number(output, TACHO_SAVED_CPU_POLICY, cpu->policy->number);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_CPU_TOP_KHZ, tacho_residency_top_khz(cpu));
  tacho_cutter_write_gaps(cutter, TACHO_SAVED_CPU_SCHED_GAP, &cpu->sched.gaps);
  tacho_cutter_write_gaps(cutter, TACHO_SAVED_CPU_FREQUENCY_GAP, &cpu->frequency_gaps);
  tacho_cutter_write_gaps(cutter, TACHO_SAVED_CPU_OFFLINE, &cpu->offline);
  tacho_packet_writer_close(output);
}

static void
write_saved_range(TachoCutter *cutter)
{
  const TachoTrace *trace = cutter->trace;
  TachoPacketWriter *output = &cutter->output;
  tacho_packet_writer_open_packet(output, TACHO_CUT_SYSTEM_SEQUENCE);
  tacho_packet_writer_open(output, TACHO_SAVED_FIELD);
  tacho_packet_writer_number(output, TACHO_SAVED_VERSION, TACHO_SAVED_RANGE_VERSION);
  tacho_packet_writer_signed(output, TACHO_SAVED_START, cutter->start);
  tacho_packet_writer_signed(output, TACHO_SAVED_END, cutter->end);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_IS_WHOLE_TRACE,
                              cutter->start == trace->start && cutter->end == trace->end &&
                                  !trace->is_excerpt);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_HAS_SCHED, trace->has_sched);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_HAS_WAKEUPS, trace->has_wakeups);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_HAS_FREQUENCY, trace->has_frequency);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_HAS_IDLE, trace->has_idle);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_CLUSTERS_FROM_CPU_INFO, trace->clusters_from_cpu_info);
  for (uint32_t number = 0; number < trace->cpus->len; number++)
    if (tacho_trace_cpu(trace, number)->present)
      write_saved_cpu(cutter, tacho_trace_cpu(trace, number));
  tacho_cutter_write_gaps(cutter, TACHO_SAVED_PAUSE, &trace->pauses);
  tacho_cutter_write_gaps(cutter, TACHO_SAVED_BLIND_SPOT, &trace->blind_spots);
  tacho_cutter_write_gaps(cutter, TACHO_SAVED_LOST_EVENTS, &trace->lost_events);
  for (guint i = 0; i < trace->passes->len; i++) {
    const TachoPass *pass = &g_array_index(trace->passes, TachoPass, i);
    if (pass->start < cutter->end && pass->end > cutter->start)
      tacho_cutter_write_gap(cutter, TACHO_SAVED_PASS, pass->start, pass->end, TACHO_GAP_UNKNOWN);
  }
  tacho_packet_writer_close_packet(output);
}

/* A command's other processes may not have been chosen, so its busiest then stands for it. */
static void
write_launch(TachoCutter *cutter)
{
  const TachoTrace *trace = cutter->trace;
  const TachoProcessId id = tacho_trace_find_subject(trace);
  if (id == TACHO_NO_PROCESS || !tacho_cutter_keeps_process(cutter, id))
    return;
  const TachoProcess *subject = tacho_trace_process(trace, id);
  const int32_t pid = trace->command_pid != 0 && cutter->chosen != NULL ? subject->pid : trace->command_pid;
  if (pid == 0 && trace->command_only)
    return;
  g_autoptr(GBytes) packet = tacho_stored_launch_pack(pid, tacho_trace_string(trace, subject->name));
  g_byte_array_append(cutter->output.packets, g_bytes_get_data(packet, NULL),
                      (guint)g_bytes_get_size(packet));
}

void
tacho_cut_write_system(TachoCutter *cutter)
{
  TachoPacketWriter *output = &cutter->output;
  write_clocks(cutter);
  write_system_info(output, cutter->trace);
  write_cpu_info(output, cutter->trace);
  if (cutter->trace->command_only) {
    tacho_packet_writer_open_packet(output, TACHO_CUT_SYSTEM_SEQUENCE);
    tacho_packet_writer_open(output, TACHO_PACKET_TRACE_CONFIG);
    tacho_packet_writer_text(output, TACHO_TRACE_CONFIG_SESSION_NAME, "tacho-command-only");
    tacho_packet_writer_close_packet(output);
  }
  write_saved_range(cutter);
  write_launch(cutter);
}
