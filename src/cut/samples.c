#include "cut/samples.h"

#include "cut/owners.h"
#include "proto/interned-fields.h"
#include "proto/sample-fields.h"

/* Field numbers, each after its message. */
enum {
  PERF_TIMEBASE = 1,
  PERF_FOLLOWER = 4,
  TIMEBASE_PERIOD = 1,
  TIMEBASE_FREQUENCY = 2,
  TIMEBASE_TRACEPOINT = 3,
  TIMEBASE_COUNTER = 4,
  TIMEBASE_NAME = 10,
  FOLLOWER_COUNTER = 1,
  FOLLOWER_NAME = 4,
  TRACEPOINT_NAME = 1,
  PRODUCER_GROUP_STATUS = 9001,
  STATUS_ENABLED = 1,
  STATUS_RUNNING = 2,
};

/* The values of those fields. Readers go by a counter's name, and take from this only whether it is hardware.
 */
enum {
  SOFTWARE_COUNTER = 1,
  HARDWARE_COUNTER = 10,
  MODE_USER = 2,
};

typedef struct {
  TachoCutter *cutter;
  uint32_t sequence;
  /* Flags by id. Each iid is the id plus one. */
  bool *has_module;
  bool *has_frame;
  bool *has_stack;
  GArray *path; /* the frames of a stack */
} Writer;

static void
open_entry(Writer *writer, uint32_t field, uint32_t id)
{
  TachoPacketWriter *output = &writer->cutter->output;
  tacho_packet_writer_open_packet(output, writer->sequence);
  tacho_packet_writer_open(output, TACHO_PACKET_INTERNED_DATA);
  tacho_packet_writer_open(output, field);
  tacho_packet_writer_number(output, TACHO_INTERNED_ENTRY_IID, (uint64_t)id + 1);
}

static void
write_build_id(TachoCutter *cutter, uint32_t field, const TachoModule *module)
{
  /* Perfetto has no mark for offsets, and a reader with the build id would take them for addresses. */
  const char *hex =
      module->has_offsets ? "" : tacho_string_pool_get(cutter->trace->strings, module->build_id);
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  for (; hex[0] != '\0' && hex[1] != '\0'; hex += 2)
    g_byte_array_append(
        bytes, &(uint8_t){ (uint8_t)(g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1])) }, 1);
  tacho_packet_writer_bytes(&cutter->output, field, tacho_span_of_array(bytes));
}

static void
ensure_module(Writer *writer, uint32_t id)
{
  TachoCutter *cutter = writer->cutter;
  TachoPacketWriter *output = &cutter->output;
  const TachoModule *module = tacho_stacks_module(&cutter->trace->stacks, id);
  const char *path = tacho_cut_names_string(cutter->names, module->path);
  if (writer->has_module[id])
    return;
  writer->has_module[id] = true;
  open_entry(writer, TACHO_INTERNED_DATA_MAPPING_PATHS, id);
  /* Readers put a slash before each part. */
  tacho_packet_writer_text(output, TACHO_INTERNED_ENTRY_TEXT, path != NULL ? path + (*path == '/') : "");
  tacho_packet_writer_close_packet(output);
  open_entry(writer, TACHO_INTERNED_DATA_BUILD_IDS, id);
  write_build_id(cutter, TACHO_INTERNED_ENTRY_TEXT, module);
  tacho_packet_writer_close_packet(output);
  open_entry(writer, TACHO_INTERNED_DATA_MAPPINGS, id);
  tacho_packet_writer_number(output, TACHO_MAPPING_BUILD_ID, (uint64_t)id + 1);
  tacho_packet_writer_nonzero(output, TACHO_MAPPING_PATH_PARTS, path != NULL ? (uint64_t)id + 1 : 0);
  tacho_packet_writer_close_packet(output);
}

static void
write_symbol(Writer *writer, const TachoStackFrame *frame)
{
  TachoCutter *cutter = writer->cutter;
  TachoPacketWriter *output = &cutter->output;
  const TachoModule *module = tacho_stacks_module(&cutter->trace->stacks, frame->module);
  uint32_t count;
  const TachoStringId *names = tacho_stacks_find_symbol(&cutter->trace->stacks, frame, &count);
  const TachoSourceLine line = tacho_stacks_find_line(&cutter->trace->stacks, frame);
  if (names == NULL)
    return;
  tacho_packet_writer_open_packet(output, TACHO_CUT_SYSTEM_SEQUENCE);
  tacho_packet_writer_open(output, TACHO_PACKET_MODULE_SYMBOLS);
  tacho_packet_writer_text(output, TACHO_MODULE_SYMBOLS_PATH,
                           tacho_cut_names_string(cutter->names, module->path));
  write_build_id(cutter, TACHO_MODULE_SYMBOLS_BUILD_ID, module);
  tacho_packet_writer_open(output, TACHO_MODULE_SYMBOLS_ADDRESSES);
  tacho_packet_writer_number(output, TACHO_ADDRESS_SYMBOLS_ADDRESS, frame->address);
  for (uint32_t i = 0; i < count; i++) {
    tacho_packet_writer_open(output, TACHO_ADDRESS_SYMBOLS_LINES);
    tacho_packet_writer_text(output, TACHO_SYMBOL_LINE_FUNCTION,
                             tacho_cut_names_string(cutter->names, names[i]));
    if (i == 0 && line.file != TACHO_NO_STRING) {
      tacho_packet_writer_text(output, TACHO_SYMBOL_LINE_FILE,
                               tacho_cut_names_string(cutter->names, line.file));
      tacho_packet_writer_number(output, TACHO_SYMBOL_LINE_NUMBER, line.number);
    }
    tacho_packet_writer_close(output);
  }
  tacho_packet_writer_close_packet(output);
}

static void
ensure_frame(Writer *writer, uint32_t id)
{
  TachoCutter *cutter = writer->cutter;
  TachoPacketWriter *output = &cutter->output;
  const TachoStackFrame *frame = tacho_stacks_frame(&cutter->trace->stacks, id);
  if (writer->has_frame[id])
    return;
  writer->has_frame[id] = true;
  ensure_module(writer, frame->module);
  open_entry(writer, TACHO_INTERNED_DATA_FUNCTION_NAMES, id);
  tacho_packet_writer_text(output, TACHO_INTERNED_ENTRY_TEXT,
                           tacho_cut_names_string(cutter->names, frame->name));
  tacho_packet_writer_close_packet(output);
  open_entry(writer, TACHO_INTERNED_DATA_FRAMES, id);
  tacho_packet_writer_number(output, TACHO_STACK_FRAME_NAME, (uint64_t)id + 1);
  tacho_packet_writer_number(output, TACHO_STACK_FRAME_MAPPING, (uint64_t)frame->module + 1);
  tacho_packet_writer_number(output, TACHO_STACK_FRAME_ADDRESS, frame->address);
  tacho_packet_writer_close_packet(output);
  write_symbol(writer, frame);
}

static void
ensure_stack(Writer *writer, TachoStackId id)
{
  const TachoStacks *stacks = &writer->cutter->trace->stacks;
  if (writer->has_stack[id])
    return;
  writer->has_stack[id] = true;
  g_array_set_size(writer->path, 0);
  for (TachoStackId call = id; call != TACHO_NO_STACK; call = tacho_stacks_call(stacks, call)->caller) {
    ensure_frame(writer, tacho_stacks_call(stacks, call)->frame);
    g_array_append_vals(writer->path, &tacho_stacks_call(stacks, call)->frame, 1);
  }
  open_entry(writer, TACHO_INTERNED_DATA_CALLSTACKS, id);
  for (guint i = writer->path->len; i-- > 0;)
    tacho_packet_writer_number(&writer->cutter->output, TACHO_CALLSTACK_FRAMES,
                               (uint64_t)g_array_index(writer->path, uint32_t, i) + 1);
  tacho_packet_writer_close_packet(&writer->cutter->output);
}

static void
write_defaults(Writer *writer, const TachoPerfGroup *group)
{
  TachoPacketWriter *output = &writer->cutter->output;
  tacho_packet_writer_open_packet(output, writer->sequence);
  tacho_packet_writer_number(output, TACHO_PACKET_SEQUENCE_FLAGS, TACHO_SEQUENCE_STATE_CLEARED);
  tacho_packet_writer_open(output, TACHO_PACKET_DEFAULTS);
  tacho_packet_writer_open(output, TACHO_PACKET_DEFAULTS_PERF_SAMPLE);
  for (uint32_t i = 0; i < group->counters->len; i++) {
    const TachoPerfEvent *event = tacho_perf_group_event(group, i);
    tacho_packet_writer_open(output, i == 0 ? PERF_TIMEBASE : PERF_FOLLOWER);
    tacho_packet_writer_text(output, i == 0 ? TIMEBASE_NAME : FOLLOWER_NAME,
                             tacho_trace_string(writer->cutter->trace, event->name));
    tacho_packet_writer_nonzero(output, TIMEBASE_FREQUENCY, i == 0 ? group->frequency : 0);
    tacho_packet_writer_nonzero(output, TIMEBASE_PERIOD, i == 0 ? group->period : 0);
    if (i == 0 && group->is_read_at_switch) {
      tacho_packet_writer_open(output, TIMEBASE_TRACEPOINT);
      tacho_packet_writer_text(output, TRACEPOINT_NAME, "sched:sched_switch");
      tacho_packet_writer_close(output);
    } else {
      tacho_packet_writer_number(output, i == 0 ? TIMEBASE_COUNTER : FOLLOWER_COUNTER,
                                 event->is_hardware ? HARDWARE_COUNTER : SOFTWARE_COUNTER);
    }
    tacho_packet_writer_close(output);
  }
  tacho_packet_writer_close_packet(output);
}

/* The counts of other processes' samples stay, since a rate is the step between two samples. */
static void
write_sample(Writer *writer, const TachoPerfSamples *samples, uint32_t row, bool is_first)
{
  TachoCutter *cutter = writer->cutter;
  TachoPacketWriter *output = &cutter->output;
  const int64_t ts = samples->rows.ts[row];
  const TachoThreadId thread = samples->thread[row];
  TachoStackId stack = samples->stack[row] != TACHO_NOT_SAMPLED ? samples->stack[row] : TACHO_NO_STACK;
  if (stack != TACHO_NO_STACK && !tacho_cutter_keeps_thread(cutter, thread)) {
    cutter->omitted[TACHO_OMITTED_STACKS]++;
    stack = TACHO_NO_STACK;
  }
  if (stack != TACHO_NO_STACK)
    ensure_stack(writer, stack);
  tacho_packet_writer_open_payload(output, writer->sequence, ts, TACHO_PACKET_PERF_SAMPLE);
  if (samples->cpu != TACHO_NO_CPU)
    tacho_packet_writer_number(output, TACHO_SAMPLE_CPU, samples->cpu);
  else
    tacho_packet_writer_number(output, TACHO_SAMPLE_LACKS_CPU, true);
  if (thread != TACHO_NO_THREAD) {
    const TachoProcess *process = tacho_trace_process_of(cutter->trace, thread);
    tacho_packet_writer_signed(output, TACHO_SAMPLE_PID, process != NULL ? process->pid : 0);
    tacho_packet_writer_signed(output, TACHO_SAMPLE_TID, tacho_cut_mention_thread(cutter, thread, ts));
  } else if (samples->stack[row] == TACHO_NO_STACK) {
    tacho_packet_writer_number(output, TACHO_SAMPLE_CPU_MODE, MODE_USER);
  }
  tacho_packet_writer_nonzero(output, TACHO_SAMPLE_CALLSTACK,
                              stack != TACHO_NO_STACK ? (uint64_t)stack + 1 : 0);
  for (uint32_t i = 0; i < samples->width && tacho_perf_samples_count(samples, row, i) != TACHO_NO_COUNT; i++)
    tacho_packet_writer_number(output, i == 0 ? TACHO_SAMPLE_TIMEBASE_COUNT : TACHO_SAMPLE_FOLLOWER_COUNTS,
                               tacho_perf_samples_count(samples, row, i));
  tacho_packet_writer_nonzero(output, TACHO_SAMPLE_FOLLOWS_PAUSE, samples->is_broken[row] && !is_first);
  tacho_packet_writer_close_packet(output);
}

/* Counts that are too low, because the group took turns with others, are so in any part of the trace. */
static void
write_status(Writer *writer, const TachoPerfSamples *samples)
{
  TachoPacketWriter *output = &writer->cutter->output;
  tacho_packet_writer_open_payload(output, writer->sequence, writer->cutter->end, TACHO_PACKET_PERF_SAMPLE);
  tacho_packet_writer_number(output, TACHO_SAMPLE_CPU, samples->cpu);
  tacho_packet_writer_open(output, TACHO_SAMPLE_PRODUCER_EVENT);
  tacho_packet_writer_open(output, PRODUCER_GROUP_STATUS);
  tacho_packet_writer_number(output, STATUS_ENABLED, samples->enabled_ns);
  tacho_packet_writer_number(output, STATUS_RUNNING, samples->running_ns);
  tacho_packet_writer_close_packet(output);
}

void
tacho_cut_write_samples(TachoCutter *cutter, uint32_t number)
{
  const TachoStacks *stacks = &cutter->trace->stacks;
  const TachoPerfGroup *group = g_ptr_array_index(cutter->trace->perf_groups, number);
  g_autofree bool *has_module = g_new0(bool, tacho_record_set_count(&stacks->modules));
  g_autofree bool *has_frame = g_new0(bool, tacho_record_set_count(&stacks->frames));
  g_autofree bool *has_stack = g_new0(bool, tacho_record_set_count(&stacks->calls));
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  Writer writer = { cutter, TACHO_CUT_SAMPLE_SEQUENCE + number, has_module, has_frame, has_stack, path };
  bool has_defaults = false;
  for (uint32_t part = 0; part < tacho_perf_group_count_parts(group); part++) {
    const TachoPerfSamples *samples = tacho_perf_group_part(group, part);
    const TachoRowRange rows =
        samples != NULL ? tacho_cutter_rows(cutter, &samples->rows) : (TachoRowRange){ 0 };
    if (rows.first == rows.end)
      continue;
    if (!has_defaults)
      write_defaults(&writer, group);
    has_defaults = true;
    for (uint32_t row = rows.first; row < rows.end && !tacho_cutter_is_cancelled(cutter); row++)
      write_sample(&writer, samples, row, row == rows.first);
    if (samples->has_status)
      write_status(&writer, samples);
  }
}
