#include "support/trace-writer.h"

#include "analysis/table/export.h"
#include "import/import.h"

#include <math.h>
#include <zstd.h>

enum {
  MOST_COUNTERS = TACHO_MAX_GROUP_COUNTERS + 1
};

GByteArray *
trace_begin(const char *kernel_release)
{
  GByteArray *trace = g_byte_array_new();
  Pftrace__Utsname name = { MESSAGE(utsname), .sysname = "Linux", .release = (char *)kernel_release };
  Pftrace__SystemInfo info = { MESSAGE(system_info), .utsname = &name };
  if (kernel_release != NULL)
    put_packet(trace, (Pftrace__TracePacket){ .system_info = &info });
  return trace;
}

void
put_packet(GByteArray *trace, Pftrace__TracePacket packet)
{
  packet.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pftrace__trace_packet__descriptor);
  packet.has_trusted_packet_sequence_id = 1;
  packet.trusted_packet_sequence_id = MAX(packet.trusted_packet_sequence_id, 1);
  Pftrace__TracePacket *packets[] = { &packet };
  const Pftrace__Trace message = { MESSAGE(trace), .n_packet = 1, .packet = packets };
  const guint start = trace->len;
  g_byte_array_set_size(trace, start + pftrace__trace__get_packed_size(&message));
  pftrace__trace__pack(&message, trace->data + start);
}

void
put_bundle(GByteArray *trace, uint32_t cpu, Pftrace__FtraceEventBundle bundle)
{
  bundle.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pftrace__ftrace_event_bundle__descriptor);
  bundle.has_cpu = 1;
  bundle.cpu = cpu;
  put_packet(trace, (Pftrace__TracePacket){ .ftrace_events = &bundle, .trusted_packet_sequence_id = 2 });
}

void
put_event(GByteArray *trace, uint32_t cpu, int64_t at, int32_t tid, Pftrace__FtraceEvent event)
{
  event.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pftrace__ftrace_event__descriptor);
  event.has_timestamp = event.has_pid = 1;
  event.timestamp = T0 + at;
  event.pid = tid;
  Pftrace__FtraceEvent *events[] = { &event };
  put_bundle(trace, cpu, (Pftrace__FtraceEventBundle){ .n_event = 1, .event = events });
}

void
put_switch(GByteArray *trace, uint32_t cpu, int64_t at, int32_t prev, int64_t state, int32_t next)
{
  g_autofree char *prev_name = g_strdup_printf("worker-%d", prev);
  g_autofree char *next_name = g_strdup_printf("worker-%d", next);
  Pftrace__SchedSwitch change = { MESSAGE(sched_switch),  .prev_comm = prev_name, SET(prev_pid, prev),
                                  SET(prev_state, state), .next_comm = next_name, SET(next_pid, next),
                                  SET(next_prio, 120) };
  put_event(trace, cpu, at, prev, (Pftrace__FtraceEvent){ .sched_switch = &change });
}

void
put_slice(GByteArray *trace, uint32_t cpu, int64_t at, int64_t length, int32_t tid)
{
  put_switch(trace, cpu, at, 0, RUNNABLE, tid);
  put_switch(trace, cpu, at + length, tid, SLEEPING, 0);
}

void
put_waking(GByteArray *trace, uint32_t cpu, int64_t at, int32_t waker, int32_t tid)
{
  Pftrace__SchedWakeup waking = { MESSAGE(sched_wakeup), SET(pid, tid) };
  put_event(trace, cpu, at, waker, (Pftrace__FtraceEvent){ .sched_waking = &waking });
}

void
put_new_task(GByteArray *trace, int64_t at, int32_t creator, int32_t tid, const char *name, bool is_thread)
{
  Pftrace__TaskNewtask task = { MESSAGE(task_newtask), SET(pid, tid), .comm = (char *)name,
                                SET(clone_flags, is_thread ? 0x10000 : 0) };
  put_event(trace, 0, at, creator, (Pftrace__FtraceEvent){ .task_newtask = &task });
}

/* Logged by CPU 0, as the kernel often logs one CPU's frequency on another. */
void
put_frequency(GByteArray *trace, uint32_t cpu, int64_t at, uint32_t khz)
{
  Pftrace__CpuState state = { MESSAGE(cpu_state), SET(state, khz), SET(cpu_id, cpu) };
  put_event(trace, 0, at, 0, (Pftrace__FtraceEvent){ .cpu_frequency = &state });
}

void
put_idle(GByteArray *trace, uint32_t cpu, int64_t at, uint32_t state)
{
  Pftrace__CpuState idle = { MESSAGE(cpu_state), SET(state, state), SET(cpu_id, cpu) };
  put_event(trace, cpu, at, 0, (Pftrace__FtraceEvent){ .cpu_idle = &idle });
}

void
put_suspend(GByteArray *trace, int64_t from, int64_t to)
{
  Pftrace__SuspendResume step = { MESSAGE(suspend_resume), .action = "timekeeping_freeze", SET(start, 1) };
  put_event(trace, 0, from, 0, (Pftrace__FtraceEvent){ .suspend_resume = &step });
  step.start = 0;
  put_event(trace, 0, to, 0, (Pftrace__FtraceEvent){ .suspend_resume = &step });
}

void
put_loss(GByteArray *trace, uint32_t cpu)
{
  put_bundle(trace, cpu, (Pftrace__FtraceEventBundle){ SET(lost_events, 1) });
}

void
put_marker(GByteArray *trace, int64_t at, int32_t tid, const char *text)
{
  Pftrace__Print print = { MESSAGE(print), .buf = (char *)text };
  put_event(trace, 0, at, tid, (Pftrace__FtraceEvent){ .print = &print });
}

void
put_many_slices(GByteArray *trace, int64_t at, int32_t tid)
{
  enum {
    IN_BUNDLE = 500
  };
  Pftrace__Print prints[] = { { MESSAGE(print), .buf = (char *)"B|0|work" },
                              { MESSAGE(print), .buf = (char *)"E" } };
  Pftrace__FtraceEvent events[IN_BUNDLE], *pointers[IN_BUNDLE];
  for (int64_t first = 0; first < INT64_C(2) * MANY_SLICES; first += IN_BUNDLE) {
    for (int i = 0; i < IN_BUNDLE; i++) {
      events[i] = (Pftrace__FtraceEvent){ MESSAGE(ftrace_event), SET(timestamp, T0 + at + first + i),
                                          SET(pid, tid), .print = &prints[i % 2] };
      pointers[i] = &events[i];
    }
    put_bundle(trace, 0, (Pftrace__FtraceEventBundle){ .n_event = IN_BUNDLE, .event = pointers });
  }
}

void
put_polled(GByteArray *trace, int64_t at, uint32_t cpu0_khz, uint32_t cpu1_khz)
{
  Pftrace__SysStats stats = { MESSAGE(sys_stats), .n_cpufreq_khz = 2,
                              .cpufreq_khz = (uint32_t[]){ cpu0_khz, cpu1_khz } };
  put_packet(trace, (Pftrace__TracePacket){ SET(timestamp, T0 + at), .sys_stats = &stats });
}

void
put_thread(GByteArray *trace, int64_t at, int32_t tid, const char *name, int32_t pid, const char *process)
{
  Pftrace__ProcessTree__Process owner = { MESSAGE(process_tree__process), SET(pid, pid), SET(ppid, 2),
                                          .n_cmdline = 1, .cmdline = (char **)&process };
  Pftrace__ProcessTree__Thread thread = { MESSAGE(process_tree__thread), SET(tid, tid), SET(tgid, pid),
                                          .name = (char *)name };
  Pftrace__ProcessTree tree = { MESSAGE(process_tree), .n_processes = 1,
                                .processes = (Pftrace__ProcessTree__Process *[]){ &owner }, .n_threads = 1,
                                .threads = (Pftrace__ProcessTree__Thread *[]){ &thread } };
  put_packet(trace, (Pftrace__TracePacket){ SET(timestamp, T0 + at), .process_tree = &tree });
}

void
put_counter_names(GByteArray *trace, uint32_t sequence, const char *names)
{
  g_auto(GStrv) words = g_strsplit(names, " ", MOST_COUNTERS);
  Pftrace__PerfEvents__RawEvent raw = { MESSAGE(perf_events__raw_event), SET(type, 4) };
  Pftrace__PerfEvents__Timebase leader = { MESSAGE(perf_events__timebase), .raw_event = &raw,
                                           .name = words[0] };
  Pftrace__FollowerEvent followers[MOST_COUNTERS], *list[MOST_COUNTERS];
  Pftrace__PerfSampleDefaults group = { MESSAGE(perf_sample_defaults), .timebase = &leader,
                                        .followers = list };
  for (size_t i = 0; words[i + 1] != NULL; i++) {
    followers[i] =
        (Pftrace__FollowerEvent){ MESSAGE(follower_event), .raw_event = &raw, .name = words[i + 1] };
    list[group.n_followers++] = &followers[i];
  }
  Pftrace__TracePacketDefaults defaults = { MESSAGE(trace_packet_defaults), .perf_sample_defaults = &group };
  put_packet(trace, (Pftrace__TracePacket){ .trusted_packet_sequence_id = sequence,
                                            SET(sequence_flags, 1),
                                            .trace_packet_defaults = &defaults });
}

void
put_counts(GByteArray *trace, uint32_t sequence, uint32_t cpu, int64_t at, const char *counts)
{
  g_auto(GStrv) words = g_strsplit(counts, " ", MOST_COUNTERS);
  uint64_t values[MOST_COUNTERS] = { 0 };
  for (size_t i = 0; words[i] != NULL; i++)
    values[i] = g_ascii_strtoull(words[i], NULL, 10);
  Pftrace__PerfSample sample = { MESSAGE(perf_sample), SET(cpu, cpu), SET(timebase_count, values[0]),
                                 .n_follower_counts = g_strv_length(words) - 1,
                                 .follower_counts = values + 1 };
  put_packet(trace, (Pftrace__TracePacket){ .trusted_packet_sequence_id = sequence,
                                            SET(timestamp, T0 + at),
                                            .perf_sample = &sample });
}

void
put_group_status(GByteArray *trace, uint32_t sequence, uint32_t cpu, uint64_t running_ns,
                 uint64_t times_throttled)
{
  Pftrace__PerfSample__GroupStatus status = { MESSAGE(perf_sample__group_status), SET(enabled_ns, 1000),
                                              SET(running_ns, running_ns),
                                              SET(times_throttled, times_throttled) };
  Pftrace__PerfSample__ProducerEvent event = { MESSAGE(perf_sample__producer_event),
                                               .tacho_group_status = &status };
  Pftrace__PerfSample sample = { MESSAGE(perf_sample), SET(cpu, cpu), .producer_event = &event };
  put_packet(trace, (Pftrace__TracePacket){ .trusted_packet_sequence_id = sequence,
                                            SET(timestamp, T0 + 50),
                                            .perf_sample = &sample });
}

GByteArray *
trace_random(uint32_t cpus, uint32_t switches_per_cpu)
{
  GByteArray *trace = trace_new();
  int64_t end = 0;
  for (uint32_t cpu = 0; cpu < cpus; cpu++) {
    int64_t at = 0;
    for (int32_t current = 0, i = 0; i < (int32_t)switches_per_cpu; i++) {
      /* Each CPU has its own residue, so that no two log at the same time. */
      at += cpus * (int64_t)exp(g_test_rand_double_range(0, 12));
      const int32_t next = g_test_rand_bit() ? 0 : (int32_t)(100 * (cpu + 1)) + g_test_rand_int_range(0, 9);
      const int luck = g_test_rand_int_range(0, 200);
      if (luck == 0 && cpu > 0)
        put_loss(trace, cpu);
      put_switch(trace, cpu, at + cpu, luck == 1 ? 99 : current, g_test_rand_bit() ? SLEEPING : PREEMPTED,
                 next);
      if ((current == 0) != (next == 0))
        put_idle(trace, cpu, at + cpu, next == 0 ? (uint32_t)g_test_rand_int_range(0, 3) : TACHO_NOT_IDLE);
      if (luck % 3 == 0)
        put_frequency(trace, cpu, at + cpu, 100000 * g_test_rand_int_range(3, 30));
      current = next;
    }
    end = MAX(end, at);
  }
  put_suspend(trace, end / 3, end / 3 + end / 50);
  return trace;
}

GByteArray *
compress_bytes(const uint8_t *data, size_t size, TachoCompression compression)
{
  GByteArray *packed = g_byte_array_set_size(g_byte_array_new(), ZSTD_compressBound(size) + 1024);
  gsize read, written;
  if (compression == TACHO_ZSTD) {
    written = ZSTD_compress(packed->data, packed->len, data, size, 1);
  } else {
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    g_assert_cmpint(g_converter_convert(G_CONVERTER(gzip), data, size, packed->data, packed->len,
                                        G_CONVERTER_INPUT_AT_END, &read, &written, NULL),
                    ==, G_CONVERTER_FINISHED);
  }
  return g_byte_array_set_size(packed, written);
}

const char *
trace_save(const GByteArray *trace)
{
  return scratch_write("trace.pftrace", trace->data, trace->len);
}

TachoTrace *
import_path(const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return tacho_import(file, NULL, NULL, NULL, error);
}

TachoTrace *
trace_load(const GByteArray *trace)
{
  g_autoptr(GError) error = NULL;
  TachoTrace *loaded = import_path(trace_save(trace), &error);
  g_assert_no_error(error);
  g_assert_true(tacho_trace_build_indexes(loaded, NULL, NULL));
  return loaded;
}

char *
dump_table(const TachoTrace *trace, const char *table)
{
  g_autoptr(TachoTable) rows = tacho_export_find(table)(trace, 0, TACHO_TIME_MAX);
  const bool is_timed = strcmp(rows->shape->columns[0], "ts") == 0;
  GString *text = g_string_new(NULL);
  for (uint32_t row = 0; row < rows->records->len; row++) {
    TachoCell cells[TACHO_TABLE_MAX_COLUMNS];
    tacho_table_read_row(rows, row, cells);
    for (uint32_t column = 0, columns = tacho_table_count_columns(rows); column < columns; column++) {
      if (cells[column].type == TACHO_CELL_INTEGER)
        g_string_append_printf(text, "%" G_GINT64_FORMAT,
                               cells[column].integer - (is_timed && column == 0 ? T0 : 0));
      else if (cells[column].type == TACHO_CELL_TEXT)
        g_string_append(text, cells[column].text);
      g_string_append_c(text, column + 1 < columns ? ',' : '\n');
    }
  }
  return g_string_free(text, FALSE);
}

char *
dump_all(const TachoTrace *trace)
{
  g_autofree char *sched = dump_table(trace, "sched");
  g_autofree char *frequency = dump_table(trace, "cpufreq");
  g_autofree char *idle = dump_table(trace, "cpuidle");
  g_autofree char *threads = dump_table(trace, "threads");
  return g_strconcat(sched, frequency, idle, threads, NULL);
}

const TachoProblem *
find_problem(const TachoTrace *trace, const char *key)
{
  for (guint i = 0; i < trace->problems->len; i++)
    if (strcmp(g_array_index(trace->problems, TachoProblem, i).key, key) == 0)
      return &g_array_index(trace->problems, TachoProblem, i);
  return NULL;
}
