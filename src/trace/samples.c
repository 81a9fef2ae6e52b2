#include "trace/samples.h"

static void
free_samples(gpointer data)
{
  if (data != NULL)
    tacho_rows_clear(&((TachoSamples *)data)->rows);
  g_free(data);
}

TachoCounterGroup *
tacho_counter_group_new(GArray *counters)
{
  TachoCounterGroup *group = g_new0(TachoCounterGroup, 1);
  group->counters = counters;
  group->cpus = g_ptr_array_new_with_free_func(free_samples);
  return group;
}

void
tacho_counter_group_free(TachoCounterGroup *group)
{
  g_array_unref(group->counters);
  g_ptr_array_unref(group->cpus);
  g_free(group);
}

TachoSamples *
tacho_counter_group_add_cpu(TachoCounterGroup *group, uint32_t cpu)
{
  if (cpu >= group->cpus->len)
    g_ptr_array_set_size(group->cpus, (gint)cpu + 1);
  if (g_ptr_array_index(group->cpus, cpu) != NULL)
    return g_ptr_array_index(group->cpus, cpu);

  TachoSamples *samples = g_new(TachoSamples, 1);
  *samples = (TachoSamples){
    .rows.columns = samples->columns,
    .columns = { { offsetof(TachoSamples, counts), group->counters->len * sizeof *samples->counts },
                 TACHO_COLUMN(TachoSamples, thread),
                 TACHO_COLUMN(TachoSamples, stack) },
    .width = group->counters->len,
    .cpu = cpu,
  };
  group->cpus->pdata[cpu] = samples;
  return samples;
}
