#include "setup/next-step.h"

#include "base/format.h"
#include "setup/cpu-list.h"

static bool
is_for(const TachoCounterTab *tab, const TachoSpec *spec, const GArray *cpus)
{
  g_autoptr(GArray) targets = tacho_cpu_list_parse(tab->target_cpus, NULL);
  if (targets == NULL || targets->len == 0)
    return targets != NULL && tab->spec != NULL && strcmp(tab->spec->id, spec->id) == 0;
  tacho_cpus_sort(targets);
  return targets->len == cpus->len && memcmp(targets->data, cpus->data, cpus->len * sizeof(uint32_t)) == 0;
}

/* An existing tab keeps its PMU type, its budget and its rate. */
static TachoCounterTab *
empty_tab_for(TachoSetup *setup, TachoSpec *spec, const GArray *cpus)
{
  guint index = 0;
  while (index < setup->tabs->len && !is_for(tacho_setup_tab(setup, index), spec, cpus))
    index++;
  if (index == setup->tabs->len) {
    g_autofree char *list = tacho_cpus_dup_list(cpus);
    tacho_set_text(&tacho_setup_add_tab(setup, NULL)->target_cpus, list);
  }
  setup->current_tab = index;
  /* It would be used in place of the tabs. */
  g_clear_pointer(&setup->text_config, g_free);
  g_clear_pointer(&setup->text_config_name, g_free);

  TachoCounterTab *tab = tacho_setup_tab(setup, index);
  tacho_tab_set_spec(tab, spec);
  tacho_tab_clear(tab);
  if (*tab->perf_type == '\0')
    tacho_set_text(&tab->perf_type, G_STRINGIFY(TACHO_ANY_PMU_TYPE));
  return tab;
}

void
tacho_setup_count_metrics(TachoSetup *setup, TachoSpec *spec, const GArray *cpus, const GArray *metrics)
{
  TachoCounterTab *tab = empty_tab_for(setup, spec, cpus);
  for (guint i = 0; i < metrics->len; i++)
    tacho_tab_check_metric(tab, g_array_index(metrics, uint32_t, i), true);
  tacho_tab_set_leader(tab, TACHO_NOT_FOUND);
}

void
tacho_setup_locate_metric(TachoSetup *setup, TachoSpec *spec, const GArray *cpus, const TachoMetric *metric)
{
  TachoCounterTab *tab = empty_tab_for(setup, spec, cpus);
  for (guint i = 0; i < metric->sample_events->len; i++)
    tacho_tab_check_event(tab, g_array_index(metric->sample_events, uint32_t, i), true);
  tacho_tab_set_leader(tab, g_array_index(metric->sample_events, uint32_t, 0));
  tab->call_stacks = tab->by_frequency = true;
  tab->read_at_switch = false;
}
