#include "recorded.h"

#include "proto/clock-ids.h"
#include "recorder/kernel/clock.h"
#include "rig.h"

#include <gio/gio.h>
#include <inttypes.h>

enum {
  SEQUENCE_STATE_CLEARED = 1,
  REPORT_FIELD = TACHO__RECORDER_FRAME__REPORT >> 3,
};

static void
free_frame(gpointer data)
{
  RecordedFrame *frame = data;
  g_free(frame->path);
  g_free(frame->function);
  g_free(frame->build_id);
  g_free(frame);
}

static void
clear_sample(gpointer data)
{
  g_clear_pointer(&((RecordedSample *)data)->frames, g_ptr_array_unref);
}

static void
free_group(gpointer data)
{
  RecordedGroup *group = data;
  g_array_unref(group->samples);
  g_hash_table_unref(group->last_samples);
  g_hash_table_unref(group->statuses);
  g_hash_table_unref(group->interned);
  g_free(group);
}

static RecordedGroup *
ensure_group(Recorded *recorded, uint32_t sequence_id)
{
  for (guint i = 0; i < recorded->groups->len; i++)
    if (recorded_group(recorded, i)->sequence_id == sequence_id)
      return g_ptr_array_index(recorded->groups, i);

  RecordedGroup *group = g_new0(RecordedGroup, 1);
  group->sequence_id = sequence_id;
  group->samples = g_array_new(FALSE, FALSE, sizeof(RecordedSample));
  g_array_set_clear_func(group->samples, clear_sample);
  group->last_samples = g_hash_table_new(NULL, NULL);
  group->statuses = g_hash_table_new(NULL, NULL);
  group->interned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_ptr_array_add(recorded->groups, group);
  return group;
}

static char *
make_key(const char *kind, uint64_t iid)
{
  return g_strdup_printf("%s %" PRIu64, kind, iid);
}

#define ADD_INTERNED(group, data, kind)                                                                      \
  for (size_t i = 0; i < (data)->n_##kind; i++)                                                              \
  g_assert_true(                                                                                             \
      g_hash_table_insert((group)->interned, make_key(#kind, (data)->kind[i]->iid), (data)->kind[i]))

static void
add_interned(RecordedGroup *group, const Pftrace__InternedData *data)
{
  ADD_INTERNED(group, data, function_names);
  ADD_INTERNED(group, data, build_ids);
  ADD_INTERNED(group, data, mapping_paths);
  ADD_INTERNED(group, data, mappings);
  ADD_INTERNED(group, data, frames);
  ADD_INTERNED(group, data, callstacks);
}

static const void *
look_up(const RecordedGroup *group, const char *kind, uint64_t iid)
{
  g_autofree char *key = make_key(kind, iid);
  const void *message = g_hash_table_lookup(group->interned, key);
  g_assert_nonnull(message);
  return message;
}

static ProtobufCBinaryData
look_up_string(const RecordedGroup *group, const char *kind, uint64_t iid)
{
  return ((const Pftrace__InternedString *)look_up(group, kind, iid))->str;
}

static RecordedFrame *
resolve_frame(const RecordedGroup *group, uint64_t iid)
{
  const Pftrace__Frame *message = look_up(group, "frames", iid);
  RecordedFrame *frame = g_new0(RecordedFrame, 1);
  frame->rel_pc = message->rel_pc;
  frame->mapping = look_up(group, "mappings", message->mapping_id);
  if (message->function_name_id != 0) {
    const ProtobufCBinaryData name = look_up_string(group, "function_names", message->function_name_id);
    frame->function = g_strndup((const char *)name.data, name.len);
  }

  GString *path = g_string_new(NULL);
  for (size_t i = 0; i < frame->mapping->n_path_string_ids; i++) {
    const ProtobufCBinaryData part =
        look_up_string(group, "mapping_paths", frame->mapping->path_string_ids[i]);
    g_string_append_printf(path, "/%.*s", (int)part.len, (const char *)part.data);
  }
  frame->path = g_string_free(path, FALSE);

  if (frame->mapping->build_id != 0) {
    const ProtobufCBinaryData id = look_up_string(group, "build_ids", frame->mapping->build_id);
    GString *hex = g_string_new(NULL);
    for (size_t i = 0; i < id.len; i++)
      g_string_append_printf(hex, "%02x", id.data[i]);
    frame->build_id = g_string_free(hex, FALSE);
  }
  return frame;
}

static uint64_t
count_of(const Pftrace__PerfSample *sample, size_t event)
{
  g_assert_cmpuint(event, <=, sample->n_follower_counts);
  return event == 0 ? sample->timebase_count : sample->follower_counts[event - 1];
}

/* Only a sample may lack its followers, or a reading that is at once repeated with them. */
static void
assert_completes_last_reading(const RecordedGroup *group, const Pftrace__PerfSample *message, uint64_t time)
{
  if (group->samples->len == 0)
    return;
  const RecordedSample *last = &g_array_index(group->samples, RecordedSample, group->samples->len - 1);
  if (last->message->has_cpu_mode || last->message->n_follower_counts == group->defaults->n_followers)
    return;
  g_assert_false(message->has_cpu_mode);
  g_assert_cmpuint(message->cpu, ==, last->message->cpu);
  g_assert_cmpuint(time, ==, last->time);
  g_assert_cmpuint(message->timebase_count, ==, last->message->timebase_count);
  g_assert_cmpuint(message->n_follower_counts, ==, group->defaults->n_followers);
}

static void
add_sample(RecordedGroup *group, Pftrace__PerfSample *message, uint64_t time)
{
  g_assert_nonnull(group->defaults);
  g_assert_true(message->has_cpu);
  assert_completes_last_reading(group, message, time);
  gpointer cpu = GUINT_TO_POINTER(message->cpu);
  group->n_lost += message->kernel_records_lost;
  if (message->producer_event != NULL)
    g_hash_table_insert(group->statuses, cpu, message->producer_event->tacho_group_status);
  if (message->has_kernel_records_lost || message->producer_event != NULL)
    return;

  RecordedSample sample = { message, time, NULL, g_hash_table_lookup(group->last_samples, cpu) };
  for (size_t event = 0; sample.previous != NULL && event <= message->n_follower_counts; event++)
    g_assert_cmpuint(count_of(message, event), >=, count_of(sample.previous, event));
  if (message->n_follower_counts == group->defaults->n_followers)
    g_hash_table_insert(group->last_samples, cpu, message);
  else
    g_assert_cmpuint(message->n_follower_counts, ==, 0);

  if (message->has_callstack_iid) {
    const Pftrace__Callstack *stack = look_up(group, "callstacks", message->callstack_iid);
    sample.frames = g_ptr_array_new_with_free_func(free_frame);
    for (size_t i = stack->n_frame_ids; i-- > 0;)
      g_ptr_array_add(sample.frames, resolve_frame(group, stack->frame_ids[i]));
  }
  g_array_append_val(group->samples, sample);
}

static uint64_t
clock_of(const Pftrace__ClockSnapshot *snapshot, uint32_t id)
{
  for (size_t i = 0; i < snapshot->n_clocks; i++)
    if (snapshot->clocks[i]->clock_id == id)
      return snapshot->clocks[i]->timestamp;
  g_assert_not_reached();
}

Recorded *
recorded_new(GBytes *bytes)
{
  Recorded *recorded = g_new0(Recorded, 1);
  recorded->bytes = g_bytes_ref(bytes);
  recorded->groups = g_ptr_array_new_with_free_func(free_group);
  recorded->trace = pftrace__trace__unpack(NULL, g_bytes_get_size(bytes), g_bytes_get_data(bytes, NULL));
  g_assert_nonnull(recorded->trace);

  uint64_t offset = 0;
  for (size_t i = 0; i < recorded->trace->n_packet; i++) {
    const Pftrace__TracePacket *packet = recorded->trace->packet[i];
    if (packet->clock_snapshot != NULL)
      offset = clock_of(packet->clock_snapshot, TACHO_CLOCK_BOOTTIME) -
               clock_of(packet->clock_snapshot, TACHO_CLOCK_MONOTONIC);
    if (packet->trace_packet_defaults == NULL && packet->perf_sample == NULL)
      continue;

    RecordedGroup *group = ensure_group(recorded, packet->trusted_packet_sequence_id);
    if (packet->sequence_flags & SEQUENCE_STATE_CLEARED)
      g_hash_table_remove_all(group->interned);
    if (packet->trace_packet_defaults != NULL) {
      g_assert_cmpuint(packet->trace_packet_defaults->timestamp_clock_id, ==, TACHO_CLOCK_MONOTONIC);
      group->defaults = packet->trace_packet_defaults->perf_sample_defaults;
    }
    if (packet->interned_data != NULL)
      add_interned(group, packet->interned_data);
    if (packet->perf_sample != NULL)
      add_sample(group, packet->perf_sample, packet->timestamp + offset);
  }
  return recorded;
}

void
recorded_free(Recorded *recorded)
{
  g_ptr_array_unref(recorded->groups);
  pftrace__trace__free_unpacked(recorded->trace, NULL);
  g_bytes_unref(recorded->bytes);
  g_free(recorded);
}

const RecordedGroup *
recorded_group(const Recorded *recorded, guint index)
{
  g_assert_cmpuint(index, <, recorded->groups->len);
  return g_ptr_array_index(recorded->groups, index);
}

unsigned
recorded_count_reports(const Recorded *recorded, Tacho__RecorderReport__Kind kind)
{
  unsigned count = 0;
  for (unsigned i = 0; i < recorded->trace->base.n_unknown_fields; i++) {
    const ProtobufCMessageUnknownField *field = &recorded->trace->base.unknown_fields[i];
    g_assert_cmpuint(field->tag, ==, REPORT_FIELD);
    /* The data begins with the varint of its length. */
    size_t start = 0;
    while (field->data[start++] & 0x80)
      continue;
    Tacho__RecorderReport *report =
        tacho__recorder_report__unpack(NULL, field->len - start, field->data + start);
    count += report->kind == kind;
    tacho__recorder_report__free_unpacked(report, NULL);
  }
  return count;
}

uint64_t
recorded_total(const RecordedGroup *group, uint32_t cpu, size_t event)
{
  const Pftrace__PerfSample *last = g_hash_table_lookup(group->last_samples, GUINT_TO_POINTER(cpu));
  g_assert_nonnull(last);
  g_assert_false(last->has_pid || last->has_tid);
  return count_of(last, event);
}

const Pftrace__PerfSample__GroupStatus *
recorded_status(const RecordedGroup *group, uint32_t cpu)
{
  const Pftrace__PerfSample__GroupStatus *status =
      g_hash_table_lookup(group->statuses, GUINT_TO_POINTER(cpu));
  g_assert_nonnull(status);
  return status;
}

uint64_t
recorded_thread_total(const RecordedGroup *group, uint32_t tid, size_t event)
{
  uint64_t total = 0;
  for (guint i = 0; i < group->samples->len; i++) {
    const RecordedSample *sample = &g_array_index(group->samples, RecordedSample, i);
    if (sample->message->has_tid && sample->message->tid == tid)
      total += count_of(sample->message, event) - count_of(sample->previous, event);
  }
  return total;
}

static char *
summarise(const Recorded *recorded)
{
  uint64_t n_samples = 0, n_stacks = 0, sum = 0;
  for (guint i = 0; i < recorded->groups->len; i++) {
    const GArray *samples = recorded_group(recorded, i)->samples;
    n_samples += samples->len;
    for (guint j = 0; j < samples->len; j++) {
      const Pftrace__PerfSample *message = g_array_index(samples, RecordedSample, j).message;
      n_stacks += message->has_callstack_iid != 0;
      for (size_t event = 0; event <= message->n_follower_counts; event++)
        sum += count_of(message, event);
    }
  }
  return g_strdup_printf("\"line\"\n\"%" PRIu64 " %" PRIu64 " %" PRIu64 "\"", n_samples, n_stacks, sum);
}

void
recorded_assert_perfetto_agrees(const Recorded *recorded)
{
  g_autoptr(RigFolder) folder = rig_folder_new();
  g_autofree char *path = g_build_filename(folder, "trace", NULL);
  g_assert_true(g_file_set_contents(path, g_bytes_get_data(recorded->bytes, NULL),
                                    (gssize)g_bytes_get_size(recorded->bytes), NULL));
  g_autofree char *rows = rig_ask_perfetto(
      path, "select name as line from stats where severity in ('error', 'data_loss') and value > 0 "
            "union all select count(*) || ' ' || count(callsite_id) || ' ' || "
            "(select ifnull(sum(cast(value as int)), 0) from counter "
            "where track_id in (select id from perf_counter_track)) from perf_sample");
  g_autofree char *expected = summarise(recorded);
  if (rows != NULL)
    g_assert_cmpstr(rows, ==, expected);
}
