#include "import/perfetto/bundle-queues.h"

#include "base/parallel.h"

enum {
  /* Less than this is decoded sooner than a thread starts. */
  WORTH_THREADS_BYTES = 64 * 1024,
};

static void
free_queue(gpointer queue)
{
  if (queue != NULL)
    g_array_unref(queue);
}

void
tacho_bundle_queues_init(TachoBundleQueues *queues, TachoBuilder *builder)
{
  *queues = (TachoBundleQueues){
    .builder = builder,
    .kinds = tacho_event_kinds_new(tacho_builder_get_trace(builder)),
    .by_cpu = g_ptr_array_new_with_free_func(free_queue),
    .busy_cpus = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
    .states = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_sequence_state_unref),
  };
}

void
tacho_bundle_queues_clear(TachoBundleQueues *queues)
{
  tacho_event_kinds_free(queues->kinds);
  g_ptr_array_unref(queues->by_cpu);
  g_array_unref(queues->busy_cpus);
  g_ptr_array_unref(queues->states);
}

static void
add_cpu(TachoBundleQueues *queues, const TachoBundle *first)
{
  TachoCoverage *coverage = tacho_builder_get_coverage(queues->builder);
  int64_t previous_end;
  if (first->has_previous_end &&
      tacho_clock_path_convert(&first->path, first->previous_end_ns, &previous_end))
    coverage->data_start = MAX(coverage->data_start, previous_end);
  tacho_builder_ensure_cpu(queues->builder, first->cpu);
  g_ptr_array_set_size(queues->by_cpu, (gint)tacho_builder_count_cpus(queues->builder));
  queues->by_cpu->pdata[first->cpu] = g_array_new(FALSE, FALSE, sizeof(TachoBundle));
}

void
tacho_bundle_queues_add(TachoBundleQueues *queues, const TachoBundle *bundle)
{
  if (bundle->cpu >= queues->by_cpu->len || g_ptr_array_index(queues->by_cpu, bundle->cpu) == NULL)
    add_cpu(queues, bundle);
  GArray *queue = g_ptr_array_index(queues->by_cpu, bundle->cpu);
  if (queue->len == 0)
    g_array_append_val(queues->busy_cpus, bundle->cpu);
  g_array_append_vals(queue, bundle, 1);
  TachoBundle *queued = &g_array_index(queue, TachoBundle, queue->len - 1);
  queued->kinds = queues->kinds;
  queued->strings = tacho_builder_get_trace(queues->builder)->strings;
  if (queued->has_descriptions)
    tacho_bundle_read_descriptions(queued);
  queued->round = tacho_ending_add_bundle(&tacho_builder_get_coverage(queues->builder)->ending, bundle->cpu);
  if (bundle->state != NULL &&
      (queues->states->len == 0 || queues->states->pdata[queues->states->len - 1] != bundle->state))
    g_ptr_array_add(queues->states, tacho_sequence_state_ref(bundle->state));
  queues->bytes += tacho_span_size(bundle->body);
}

static void
decode_queue(uint32_t item, void *data)
{
  const TachoBundleQueues *queues = data;
  const uint32_t cpu = g_array_index(queues->busy_cpus, uint32_t, item);
  const int64_t first_kept = tacho_coverage_first_kept(tacho_builder_get_coverage(queues->builder));
  GArray *queue = g_ptr_array_index(queues->by_cpu, cpu);
  tacho_bundles_decode((const TachoBundle *)(void *)queue->data, queue->len,
                       tacho_builder_find_cpu(queues->builder, cpu), first_kept);
  g_array_set_size(queue, 0);
}

/* So that the threads finish together. */
static int
longer_queue_first(gconstpointer a, gconstpointer b, gpointer data)
{
  const GPtrArray *by_cpu = data;
  const GArray *first = by_cpu->pdata[*(const uint32_t *)a], *second = by_cpu->pdata[*(const uint32_t *)b];
  return (first->len < second->len) - (first->len > second->len);
}

void
tacho_bundle_queues_flush(TachoBundleQueues *queues)
{
  if (queues->bytes >= WORTH_THREADS_BYTES) {
    g_array_sort_with_data(queues->busy_cpus, longer_queue_first, queues->by_cpu);
    tacho_parallel_for(queues->busy_cpus->len, decode_queue, queues);
  } else {
    for (uint32_t item = 0; item < queues->busy_cpus->len; item++)
      decode_queue(item, queues);
  }

  for (guint item = 0; item < queues->busy_cpus->len; item++) {
    const TachoCpuEvents *events =
        tacho_builder_find_cpu(queues->builder, g_array_index(queues->busy_cpus, uint32_t, item));
    tacho_builder_require_memory(queues->builder, !events->out_of_memory);
    queues->latest_event = MAX(queues->latest_event, events->last_ts);
  }
  g_ptr_array_set_size(queues->states, 0);
  g_array_set_size(queues->busy_cpus, 0);
  queues->bytes = 0;
}

void
tacho_bundle_queues_mark_loss(TachoBundleQueues *queues)
{
  tacho_bundle_queues_flush(queues);
  tacho_builder_mark_loss(queues->builder);
  queues->has_marked_loss = true;
}
