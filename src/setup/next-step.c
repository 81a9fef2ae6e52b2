#include "setup/next-step.h"

#include "base/format.h"
#include "setup/cpu-list.h"

static bool
is_for(const TachoCounterTab *tab, const TachoSpec *spec, const GArray *cpus)
{
  g_autoptr(GArray) targets = tacho_cpu_list_parse(tab->target_cpus, NULL);
  if (targets == NULL || targets->len == 0)
    return targets != NULL && tab->spec != NULL && strcmp(tab->spec->id, spec->id) == 0;
  guint shared = 0;
  for (guint i = 0; i < targets->len; i++)
    for (guint j = 0; j < cpus->len; j++)
      shared += g_array_index(targets, uint32_t, i) == g_array_index(cpus, uint32_t, j);
  return shared == targets->len;
}

/* One type of core may have a tab for each of its clusters. They keep their PMU types, budgets and rates. */
static GPtrArray *
empty_tabs_for(TachoSetup *setup, TachoSpec *spec, const GArray *cpus)
{
  GPtrArray *tabs = g_ptr_array_new();
  for (guint i = 0; i < setup->tabs->len; i++)
    if (is_for(tacho_setup_tab(setup, i), spec, cpus))
      g_ptr_array_add(tabs, tacho_setup_tab(setup, i));
  if (tabs->len == 0) {
    g_autofree char *list = tacho_cpus_dup_list(cpus);
    TachoCounterTab *tab = tacho_setup_add_tab(setup, NULL);
    tacho_set_text(&tab->target_cpus, list);
    g_ptr_array_add(tabs, tab);
  }
  g_ptr_array_find(setup->tabs, g_ptr_array_index(tabs, 0), &setup->current_tab);
  /* It would be used in place of the tabs. */
  g_clear_pointer(&setup->text_config, g_free);
  g_clear_pointer(&setup->text_config_name, g_free);

  for (guint i = 0; i < tabs->len; i++) {
    TachoCounterTab *tab = g_ptr_array_index(tabs, i);
    tacho_tab_set_spec(tab, spec);
    tacho_tab_clear(tab);
    if (*tab->perf_type == '\0')
      tacho_set_text(&tab->perf_type, G_STRINGIFY(TACHO_ANY_PMU_TYPE));
  }
  return tabs;
}

void
tacho_setup_count_metrics(TachoSetup *setup, TachoSpec *spec, const GArray *cpus, const GArray *metrics)
{
  g_autoptr(GPtrArray) tabs = empty_tabs_for(setup, spec, cpus);
  for (guint i = 0; i < tabs->len; i++) {
    TachoCounterTab *tab = g_ptr_array_index(tabs, i);
    for (guint j = 0; j < metrics->len; j++)
      tacho_tab_check_metric(tab, g_array_index(metrics, uint32_t, j), true);
    tacho_tab_set_leader(tab, TACHO_NOT_FOUND);
  }
}

void
tacho_setup_locate_metric(TachoSetup *setup, TachoSpec *spec, const GArray *cpus, const TachoMetric *metric)
{
  g_autoptr(GPtrArray) tabs = empty_tabs_for(setup, spec, cpus);
  for (guint i = 0; i < tabs->len; i++) {
    TachoCounterTab *tab = g_ptr_array_index(tabs, i);
    for (guint j = 0; j < metric->sample_events->len; j++)
      tacho_tab_check_event(tab, g_array_index(metric->sample_events, uint32_t, j), true);
    tacho_tab_set_leader(tab, g_array_index(metric->sample_events, uint32_t, 0));
    tab->call_stacks = tab->by_frequency = true;
    tab->read_at_switch = false;
  }
}
