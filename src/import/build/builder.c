#include "import/build/builder-private.h"

#include "base/free-memory.h"

enum {
  MEMORY_CHECK_BYTES = 4 * 1024 * 1024,
  /* For what comes before the next check, and for the rest of the program. */
  MEMORY_RESERVE_BYTES = 192 * 1024 * 1024,
};

TachoBuilder *
tacho_builder_new(bool has_decoded_states)
{
  TachoBuilder *builder = g_new0(TachoBuilder, 1);
  builder->trace = tacho_trace_new();
  builder->tasks = tacho_task_log_new();
  builder->namespaces = tacho_namespaces_new();
  /* Only this thread writes them, so their names can go straight to the trace. */
  builder->tasks->pending.names = builder->trace->strings;
  builder->cpus = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_cpu_events_free);
  builder->tracks = g_ptr_array_new_with_free_func(g_free);
  builder->counters = tacho_counter_tracker_new(builder->trace);
  tacho_signals_init(&builder->polled);
  builder->first_ts = builder->first_event = INT64_MAX;
  builder->has_decoded_states = has_decoded_states;
  return builder;
}

void
tacho_builder_free(TachoBuilder *builder)
{
  g_ptr_array_unref(builder->cpus);
  g_ptr_array_unref(builder->tracks);
  tacho_rows_clear(&builder->polled.rows);
  tacho_task_log_free(builder->tasks);
  tacho_namespaces_free(builder->namespaces);
  tacho_counter_tracker_free(builder->counters);
  g_clear_pointer(&builder->saved_range, g_byte_array_unref);
  tacho_loss_clear(&builder->coverage.loss);
  tacho_trace_unref(builder->trace);
  g_free(builder);
}

void
tacho_builder_ask_for_preview(TachoBuilder *builder, TachoPreviewFunc preview, gpointer user_data)
{
  builder->preview = preview;
  builder->preview_data = user_data;
}

TachoTrace *
tacho_builder_get_trace(TachoBuilder *builder)
{
  return builder->trace;
}

TachoCoverage *
tacho_builder_get_coverage(TachoBuilder *builder)
{
  return &builder->coverage;
}

TachoNamespaces *
tacho_builder_get_namespaces(TachoBuilder *builder)
{
  return builder->namespaces;
}

TachoTaskLog *
tacho_builder_get_task_log(TachoBuilder *builder)
{
  return builder->tasks;
}

TachoCpuEvents *
tacho_builder_ensure_cpu(TachoBuilder *builder, uint32_t cpu)
{
  if (cpu >= builder->cpus->len)
    g_ptr_array_set_size(builder->cpus, (gint)cpu + 1);
  if (g_ptr_array_index(builder->cpus, cpu) == NULL) {
    TachoCpuEvents *events = tacho_cpu_events_new(tacho_trace_add_cpu(builder->trace, cpu));
    events->loss_pending = builder->has_lost_any_cpus;
    builder->cpus->pdata[cpu] = events;
  }
  return g_ptr_array_index(builder->cpus, cpu);
}

TachoCpuEvents *
tacho_builder_find_cpu(const TachoBuilder *builder, uint64_t cpu)
{
  return cpu < builder->cpus->len ? g_ptr_array_index(builder->cpus, cpu) : NULL;
}

uint32_t
tacho_builder_count_cpus(const TachoBuilder *builder)
{
  return builder->cpus->len;
}

uint32_t
tacho_builder_add_track(TachoBuilder *builder, TachoDescribedTrack *track)
{
  g_ptr_array_add(builder->tracks, track);
  return builder->tracks->len - 1;
}

TachoCounter *
tacho_builder_ensure_system_counter(TachoBuilder *builder, const char *name, TachoUnit unit, TachoTopic topic)
{
  return tacho_counter_tracker_get(builder->counters, TACHO_NO_PROCESS,
                                   tacho_string_pool_add_string(builder->trace->strings, name), unit, topic);
}

TachoCounter *
tacho_builder_ensure_kernel_counter(TachoBuilder *builder, TachoCounterOrigin origin, uint32_t serial,
                                    const char *name)
{
  return tacho_counter_tracker_get_of_origin(builder->counters, origin, TACHO_NO_PROCESS, serial,
                                             tacho_string_pool_add_string(builder->trace->strings, name));
}

TachoCounter *
tacho_builder_add_process_counter(TachoBuilder *builder, int32_t pid, const char *name, TachoUnit unit)
{
  return tacho_counter_tracker_add_for_pid(builder->counters, pid,
                                           tacho_string_pool_add_string(builder->trace->strings, name), unit);
}

void
tacho_builder_add_counter_value(TachoBuilder *builder, TachoCounter *counter, int64_t ts, double value)
{
  builder->out_of_memory |= !tacho_counter_append(counter, ts, value);
}

void
tacho_builder_add_polled_frequency(TachoBuilder *builder, int64_t ts, uint32_t cpu, uint32_t khz)
{
  if (cpu >= TACHO_MAX_CPUS)
    return;
  builder->out_of_memory |= !tacho_signals_append(&builder->polled, ts, TACHO_SIGNAL_FREQUENCY, cpu, khz);
  builder->tally.of[TACHO_TALLY_FREQUENCY]++;
}

void
tacho_builder_add_sample(TachoBuilder *builder, TachoPerfSamples *samples, const TachoSample *sample)
{
  if (samples->cpu != TACHO_NO_CPU)
    tacho_trace_add_cpu(builder->trace, samples->cpu);
  tacho_builder_cover(builder, sample->ts);
  builder->tally.of[TACHO_TALLY_PERF_SAMPLE]++;
  const TachoTaskId task =
      sample->has_tid ? tacho_task_log_intern_tid(builder->tasks, sample->tid) : TACHO_NO_TASK;
  if (!tacho_rows_reserve(&samples->rows, 1)) {
    builder->out_of_memory = true;
    return;
  }
  const uint32_t row = samples->rows.count++;
  samples->rows.ts[row] = sample->ts;
  samples->thread[row] = task;
  samples->stack[row] = sample->stack;
  samples->is_broken[row] = sample->follows_pause;
  for (uint32_t i = 0; i < samples->width; i++)
    samples->counts[(size_t)row * samples->width + i] =
        i < sample->n_counts ? sample->counts[i] : TACHO_NO_COUNT;
  if (sample->pid != 0 && sample->tid != 0)
    builder->out_of_memory |=
        !tacho_task_log_append(builder->tasks, sample->ts, TACHO_TASK_IN_PROCESS, task, sample->pid);
}

void
tacho_builder_count(TachoBuilder *builder, TachoTallyKind kind)
{
  builder->tally.of[kind]++;
}

void
tacho_builder_cover(TachoBuilder *builder, int64_t ts)
{
  builder->first_ts = MIN(builder->first_ts, ts);
  builder->last_ts = MAX(builder->last_ts, ts);
}

void
tacho_builder_mark_loss(TachoBuilder *builder)
{
  builder->has_lost_any_cpus = true;
  for (guint number = 0; number < builder->cpus->len; number++) {
    TachoCpuEvents *events = g_ptr_array_index(builder->cpus, number);
    if (events != NULL)
      events->loss_pending = true;
  }
}

void
tacho_builder_require_memory(TachoBuilder *builder, bool has_enough)
{
  builder->out_of_memory |= !has_enough;
}

void
tacho_builder_check_memory(TachoBuilder *builder, uint64_t bytes)
{
  const uint64_t before = builder->work_bytes;
  builder->work_bytes += bytes;
  if (builder->work_bytes / MEMORY_CHECK_BYTES != before / MEMORY_CHECK_BYTES)
    builder->out_of_memory |= tacho_memory_room() < MIN(builder->work_bytes, MEMORY_RESERVE_BYTES);
}

gboolean
tacho_builder_go_on(const TachoBuilder *builder, GError **error)
{
  if (!builder->out_of_memory && !builder->tasks->pending.out_of_memory)
    return TRUE;
  tacho_set_out_of_memory_error(error);
  return FALSE;
}
