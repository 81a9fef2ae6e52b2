#include "setup/store/tab-json.h"

#include <glib/gi18n.h>

enum {
  MAX_TABS = 256
};

static void
write_events(JsonObject *object, const char *key, const TachoSpec *spec, const guint8 *events)
{
  JsonArray *names = tacho_write_array(object, key);
  for (uint32_t event = 0; event < spec->events->len; event++)
    if (events[event])
      json_array_add_string_element(names, tacho_spec_event(spec, event)->names.name);
}

static void
write_choices(const TachoCounterTab *tab, JsonObject *object)
{
  const TachoSpec *spec = tab->spec;
  g_autofree char *revision = tacho_revision_dup_text(spec->revision);
  json_object_set_string_member(object, "cpuSelected", spec->id);
  if (!tacho_spec_is_built_in(spec))
    json_object_set_string_member(object, "specRevision", revision);
  write_events(object, "pmusSelected", spec, tab->selected);
  write_events(object, "eventsChosen", spec, tab->single_events);
  JsonArray *metrics = tacho_write_array(object, "metricsChosen");
  for (uint32_t metric = 0; metric < spec->metrics->len; metric++)
    if (tab->chosen_metrics[metric])
      json_array_add_string_element(metrics, tacho_spec_metric(spec, metric)->names.name);
  if (tab->selected_count > 0)
    json_object_set_string_member(object, "cpuLeader",
                                  tacho_spec_event(spec, tacho_tab_leader(tab, tab->selected))->names.name);
}

void
tacho_tabs_write(const TachoSetup *setup, JsonObject *pmu)
{
  if (setup->tabs->len > 0)
    json_object_set_string_member(pmu, "currentTabKey", tacho_setup_current_tab(setup)->key);
  JsonArray *tabs = tacho_write_array(pmu, "tabs");
  for (guint i = 0; i < setup->tabs->len; i++) {
    const TachoCounterTab *tab = tacho_setup_tab(setup, i);
    JsonObject *entry = json_object_new();
    json_array_add_object_element(tabs, entry);
    json_object_set_string_member(entry, "key", tab->key);

    JsonObject *object = tacho_write_object(entry, "configuration");
    if (tab->spec != NULL)
      write_choices(tab, object);
    json_object_set_boolean_member(object, "cpuLeaderUserSelected", tab->own_leader != TACHO_NOT_FOUND);
    json_object_set_string_member(object, "targetCpus", tab->target_cpus);
    json_object_set_string_member(object, "cpuPerfType", tab->perf_type);
    json_object_set_boolean_member(object, "sampleByFrequency", tab->by_frequency);
    json_object_set_int_member(object, "frequency", (gint64)tab->frequency);
    json_object_set_int_member(object, "period", (gint64)tab->period);
    json_object_set_boolean_member(object, "captureCallstack", tab->call_stacks);
    json_object_set_boolean_member(object, "readAtEverySwitch", tab->read_at_switch);
    json_object_set_int_member(object, "counters", (gint64)tab->counters);
  }
}

static void
read_spec(TachoCounterTab *tab, const TachoJsonReader *reader, const TachoRegistry *registry)
{
  g_autofree char *id = NULL;
  g_autofree char *revision_text = NULL;
  uint32_t revision = TACHO_NEWEST_REVISION;
  tacho_read_text(reader, "cpuSelected", &id);
  tacho_read_text(reader, "specRevision", &revision_text);
  if (id == NULL || *g_strstrip(id) == '\0')
    return;
  if (revision_text != NULL && !tacho_revision_parse(g_strstrip(revision_text), &revision))
    tacho_read_drop(reader, "specRevision", _("“%s” is not a revision such as r0p3, so the newest is used"),
                    revision_text);

  tacho_tab_set_spec(tab, tacho_registry_find(registry, id, revision));
  if (tab->spec == NULL)
    tacho_read_drop(reader, "cpuSelected",
                    _("No specification for “%s” is loaded, so the tab has no CPU and no events"), id);
  else if (revision != TACHO_NEWEST_REVISION && revision != tab->spec->revision &&
           !tacho_spec_is_built_in(tab->spec))
    tacho_read_drop(reader, "specRevision", _("%s is not loaded, so %s is used"), revision_text,
                    tab->spec->label);
}

/* Flags by event, or NULL when the list is missing. */
static guint8 *
read_events(const TachoSpec *spec, const TachoJsonReader *reader, const char *key, bool reports_unknown)
{
  g_auto(GStrv) names = tacho_read_words(reader, key);
  guint8 *events = names != NULL ? g_new0(guint8, spec->events->len) : NULL;
  for (char **name = names; name != NULL && *name != NULL; name++) {
    const uint32_t event = tacho_spec_find_event(spec, *name);
    if (event != TACHO_NOT_FOUND)
      events[event] = true;
    else if (reports_unknown)
      tacho_read_drop(reader, key, _("%s has no event “%s”, so it is dropped"), spec->label, *name);
  }
  return events;
}

static bool
has_all_events(const TachoMetric *metric, const guint8 *events)
{
  for (guint i = 0; i < metric->events->len; i++)
    if (!events[tacho_metric_event(metric, i)])
      return false;
  return true;
}

/* "pmusSelected" has the last word, since the web UI and people edit only that. */
static void
read_choices(TachoCounterTab *tab, const TachoJsonReader *reader)
{
  const TachoSpec *spec = tab->spec;
  g_autofree guint8 *selected = read_events(spec, reader, "pmusSelected", true);
  g_autofree guint8 *singles = read_events(spec, reader, "eventsChosen", selected == NULL);
  g_auto(GStrv) metrics = tacho_read_words(reader, "metricsChosen");
  for (char **name = metrics; name != NULL && *name != NULL; name++) {
    const uint32_t metric = tacho_spec_find_metric(spec, *name);
    if (metric == TACHO_NOT_FOUND)
      tacho_read_drop(reader, "metricsChosen", _("%s has no metric “%s”, so it is dropped"), spec->label,
                      *name);
    else if (selected != NULL && !has_all_events(tacho_spec_metric(spec, metric), selected))
      tacho_read_drop(reader, "metricsChosen", _("Not all events of “%s” are selected, so it is dropped"),
                      *name);
    else
      tacho_tab_check_metric(tab, metric, true);
  }
  for (uint32_t event = 0; event < spec->events->len; event++) {
    const bool is_single = singles != NULL && singles[event];
    if (selected != NULL ? selected[event] && (is_single || !tab->selected[event]) : is_single)
      tacho_tab_check_event(tab, event, true);
  }

  bool has_own_leader = false;
  g_autofree char *leader = NULL;
  tacho_read_bool(reader, "cpuLeaderUserSelected", &has_own_leader);
  tacho_read_text(reader, "cpuLeader", &leader);
  if (!has_own_leader || leader == NULL)
    return;
  tacho_tab_set_leader(tab, tacho_spec_find_event(spec, g_strstrip(leader)));
  if (tab->own_leader == TACHO_NOT_FOUND)
    tacho_read_drop(reader, "cpuLeader", _("“%s” is not selected, so it cannot lead"), leader);
}

/* They mean nothing without a spec, but their keys are known. */
static void
skip_choices(const TachoJsonReader *reader)
{
  static const char *const keys[] = { "pmusSelected", "eventsChosen", "metricsChosen",
                                      "cpuLeaderUserSelected", "cpuLeader" };
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
    JsonNode *node = tacho_read_take(reader, keys[i]);
    g_clear_pointer(&node, json_node_unref);
  }
}

static void
read_tab(TachoCounterTab *tab, const TachoJsonReader *reader, const TachoRegistry *registry)
{
  read_spec(tab, reader, registry);
  if (tab->spec != NULL)
    read_choices(tab, reader);
  else
    skip_choices(reader);
  tacho_read_text(reader, "targetCpus", &tab->target_cpus);
  tacho_read_text(reader, "cpuPerfType", &tab->perf_type);
  tacho_read_bool(reader, "sampleByFrequency", &tab->by_frequency);
  tacho_read_number(reader, "frequency", 1, TACHO_MAX_SAMPLE_RATE, &tab->frequency);
  tacho_read_number(reader, "period", 1, TACHO_MAX_SAMPLE_RATE, &tab->period);
  tacho_read_bool(reader, "captureCallstack", &tab->call_stacks);
  tacho_read_bool(reader, "readAtEverySwitch", &tab->read_at_switch);
  tacho_read_number(reader, "counters", 1, TACHO_MAX_COUNTERS, &tab->counters);
  tacho_read_drop_unknown(reader);
}

static void
read_entry(TachoSetup *setup, const TachoJsonReader *entry, const TachoRegistry *registry)
{
  g_autoptr(JsonNode) key = tacho_read_take(entry, "key");
  g_autoptr(JsonNode) configuration = tacho_read_object(entry, "configuration");
  g_autofree char *path = g_strconcat(entry->path, "configuration.", NULL);
  read_tab(tacho_setup_add_tab(setup, tacho_json_string(key)),
           &(TachoJsonReader){ configuration, path, entry->dropped }, registry);
  tacho_read_drop_unknown(entry);
}

void
tacho_tabs_read(TachoSetup *setup, const TachoJsonReader *pmu, const TachoRegistry *registry)
{
  g_autoptr(JsonNode) list = tacho_read_take(pmu, "tabs");
  JsonArray *tabs = tacho_json_array(list);
  if (tabs == NULL && list != NULL)
    tacho_read_drop(pmu, "tabs", _("This is not a list, so there are no tabs"));
  if (tabs != NULL && json_array_get_length(tabs) > MAX_TABS)
    tacho_read_drop(pmu, "tabs", _("Only the first %d tabs are read"), MAX_TABS);

  for (guint i = 0; tabs != NULL && i < MIN(json_array_get_length(tabs), MAX_TABS); i++) {
    JsonNode *entry = json_array_get_element(tabs, i);
    g_autofree char *path = g_strdup_printf("%stabs[%u].", pmu->path, i);
    if (JSON_NODE_HOLDS_OBJECT(entry))
      read_entry(setup, &(TachoJsonReader){ entry, path, pmu->dropped }, registry);
    else
      tacho_read_drop(pmu, "tabs", _("Entry %u is not a tab, and is dropped"), i + 1);
  }
  g_autoptr(JsonNode) current_key = tacho_read_take(pmu, "currentTabKey");
  const guint current = tacho_setup_find_tab(setup, tacho_json_string(current_key));
  setup->current_tab = current != TACHO_NOT_FOUND ? current : 0;
  tacho_read_drop_unknown(pmu);
}
