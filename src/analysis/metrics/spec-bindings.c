#include "analysis/metrics/spec-bindings.h"

#include "trace/clusters.h"

#include <glib/gi18n.h>

/* Perfetto calls a raw event without a name "raw.0xTYPE.0xCODE.0x0.0x0". */
static uint32_t
find_raw_event(const TachoSpec *spec, const char *name)
{
  g_auto(GStrv) parts = g_strsplit(name, ".", -1);
  if (spec->kind == TACHO_SPEC_GENERIC || g_strv_length(parts) != 5 || strcmp(parts[0], "raw") != 0)
    return TACHO_NOT_FOUND;
  /* Below this are the kernel's own types, whose codes are not Arm's. */
  static const guint64 raw_type = 4;
  for (uint32_t event = 0; g_ascii_strtoull(parts[1], NULL, 16) >= raw_type && event < spec->events->len;
       event++)
    if (tacho_spec_event(spec, event)->code == g_ascii_strtoull(parts[2], NULL, 16))
      return event;
  return TACHO_NOT_FOUND;
}

static uint32_t
find_event(const TachoSpec *spec, const char *name)
{
  /* The kernel's names for events, and what specs call them. */
  static const char *const aliases[][2] = {
    { "CYCLES", "CPU_CYCLES" },
    { "INSTRUCTIONS", "INST_RETIRED" },
    { "STALLED_CYCLES_FRONTEND", "STALL_FRONTEND" },
    { "STALLED_CYCLES_BACKEND", "STALL_BACKEND" },
    { "REF_CYCLES", "REF_CPU_CYCLES" },
    { "MINOR_FAULTS", "PAGE_FAULTS_MIN" },
    { "MAJOR_FAULTS", "PAGE_FAULTS_MAJ" },
  };
  g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
  uint32_t event = MIN(tacho_spec_find_event(spec, name), find_raw_event(spec, name));
  if (event == TACHO_NOT_FOUND)
    event = tacho_spec_find_event(spec, upper);
  for (size_t i = 0; i < G_N_ELEMENTS(aliases) && event == TACHO_NOT_FOUND; i++)
    if (strcmp(aliases[i][0], upper) == 0)
      event = tacho_spec_find_event(spec, aliases[i][1]);
  return event;
}

/* Returns how many it found. A count of user mode alone (":u") does not go with one of all modes, so the
 * first event decides. */
static uint32_t
find_columns(const TachoTrace *trace, const TachoPerfGroup *group, TachoSpecBinding *binding)
{
  const char *modes = NULL;
  uint32_t found = 0;
  binding->columns = g_new(uint32_t, binding->spec->events->len);
  for (uint32_t event = 0; event < binding->spec->events->len; event++)
    binding->columns[event] = TACHO_NOT_FOUND;
  for (uint32_t column = 0; column < group->counters->len; column++) {
    const char *full_name =
        tacho_string_pool_get(trace->strings, tacho_perf_group_event(group, column)->name);
    const char *own_modes = full_name + strcspn(full_name, ":");
    g_autofree char *name = g_strndup(full_name, (gsize)(own_modes - full_name));
    const uint32_t event = find_event(binding->spec, name);
    if (event == TACHO_NOT_FOUND || binding->columns[event] != TACHO_NOT_FOUND ||
        !binding->samples->has_counter[column] || (modes != NULL && strcmp(modes, own_modes) != 0))
      continue;
    modes = own_modes;
    binding->columns[event] = column;
    found++;
  }
  return found;
}

/* Returns whether it has any that are not among the `taken` names, and adds its own to those. */
static bool
find_metrics(TachoSpecBinding *binding, GHashTable *taken)
{
  bool has_any = false;
  binding->gives = g_new0(bool, binding->spec->metrics->len + 1);
  for (uint32_t index = 0; index < binding->spec->metrics->len; index++) {
    const TachoMetric *metric = tacho_spec_metric(binding->spec, index);
    bool has_all = true;
    for (guint i = 0; i < metric->events->len; i++)
      has_all &= binding->columns[tacho_metric_event(metric, i)] != TACHO_NOT_FOUND;
    binding->gives[index] = has_all && g_hash_table_add(taken, (gpointer)metric->names.name);
    has_any |= binding->gives[index];
  }
  return has_any;
}

static void
clear_binding(gpointer data)
{
  g_free(((TachoSpecBinding *)data)->columns);
  g_free(((TachoSpecBinding *)data)->gives);
}

static const TachoCpuInfo *
info_of(const TachoTrace *trace, uint32_t cpu)
{
  return cpu != TACHO_NO_CPU ? &tacho_trace_cpu(trace, cpu)->info : &trace->every_cpu;
}

static const char *
name_core(const TachoTrace *trace, uint32_t cpu, const TachoSpec *spec, bool translates)
{
  const TachoCpuInfo *info = info_of(trace, cpu);
  g_autofree char *id = g_strdup_printf("0x%x", info->arm_id);
  if (spec->kind == TACHO_SPEC_ARM_SHARED_UNIT || tacho_spec_describes(spec, info->arm_id) ||
      (info->arm_id == 0 && spec->kind == TACHO_SPEC_ARM_CORE))
    return g_intern_string(spec->product);
  g_autofree char *cluster = (translates ? tacho_cluster_dup_name : tacho_cluster_dup_plain_name)(
      trace, cpu != TACHO_NO_CPU ? tacho_trace_cpu(trace, cpu)->cluster : TACHO_NO_CLUSTER);
  const char *known = tacho_arm_core_name(info->arm_id);
  if (known != NULL)
    return g_intern_string(known);
  if (info->arm_id != 0)
    return g_intern_string(id);
  if (info->pmu != TACHO_NO_STRING)
    return g_intern_string(tacho_trace_string(trace, info->pmu));
  if (cluster != NULL)
    return g_intern_string(cluster);
  return g_intern_string(translates ? _("CPU") : "CPU");
}

static TachoSpecBinding
new_binding(const TachoTrace *trace, const TachoPerfGroup *group, uint32_t cpu, const TachoSpec *spec)
{
  return (TachoSpecBinding){ .group = group,
                             .samples = tacho_perf_group_cpu(group, cpu),

                             .spec = spec,
                             .core = name_core(trace, cpu, spec, true),
                             .plain_core = name_core(trace, cpu, spec, false) };
}

static uint32_t
count_events(const TachoTrace *trace, const TachoPerfGroup *group, uint32_t cpu, const TachoSpec *spec)
{
  TachoSpecBinding binding = new_binding(trace, group, cpu, spec);
  const uint32_t count = find_columns(trace, group, &binding);
  clear_binding(&binding);
  return count;
}

static void
note_missing(TachoSpecBindings *bindings, const TachoPerfGroup *group, const TachoCpuInfo *info)
{
  bool has_hardware = false;
  for (uint32_t column = 0; column < group->counters->len; column++)
    has_hardware |= tacho_perf_group_event(group, column)->is_hardware;
  const char *known = tacho_arm_core_name(info->arm_id);
  g_autofree char *revision = tacho_revision_dup_text(tacho_revision(info->arm_variant, info->arm_revision));
  g_autofree char *label = known != NULL ? g_strjoin(" ", known, revision, NULL)
                                         : g_strdup_printf("0x%x %s", info->arm_id, revision);
  if (has_hardware && !g_ptr_array_find_with_equal_func(bindings->missing, label, g_str_equal, NULL))
    g_ptr_array_add(bindings->missing, g_steal_pointer(&label));
}

/* Revisions of one core can differ in their formulas. */
static void
note_revision(TachoSpecBindings *bindings, const TachoSpec *spec, uint32_t revision)
{
  g_autofree char *own = tacho_revision_dup_text(revision);
  g_autofree char *other = tacho_revision_dup_text(spec->revision);
  /* Translators: a core's name and two revisions, such as “r0p3”. */
  g_autofree char *text = g_strdup_printf(
      _("%s %s is read with the specification of %s, whose formulas may differ"), spec->product, own, other);
  if (spec->revision != revision &&
      !g_ptr_array_find_with_equal_func(bindings->inexact, text, g_str_equal, NULL))
    g_ptr_array_add(bindings->inexact, g_steal_pointer(&text));
}

static const TachoSpec *
find_main_spec(TachoSpecBindings *bindings, const TachoRegistry *registry, const TachoPerfGroup *group,
               uint32_t cpu)
{
  const TachoTrace *trace = bindings->trace;
  const TachoCpuInfo *info = info_of(trace, cpu);
  const TachoSpec *picked = g_ptr_array_index(bindings->picked, tacho_spec_bindings_slot(bindings, cpu));
  const uint32_t revision = tacho_revision(info->arm_variant, info->arm_revision);
  const TachoSpec *own = tacho_registry_find_for_core(registry, info->arm_id, revision);
  if (picked != NULL)
    return picked;
  if (own != NULL) {
    note_revision(bindings, own, revision);
    return own;
  }
  if (info->arm_id != 0)
    note_missing(bindings, group, info);
  const TachoSpec *armv8 = tacho_registry_find(registry, "armv8", 0),
                  *generic = tacho_registry_find(registry, "generic", 0);
  return count_events(trace, group, cpu, armv8) > count_events(trace, group, cpu, generic) ? armv8 : generic;
}

/* Before version 50, Perfetto runs every group on every CPU. A metric is taken from the first that has it. */
static void
take_metrics_of_overlapping(const TachoSpecBindings *bindings, const TachoPerfSamples *samples,
                            GHashTable *taken)
{
  for (guint i = bindings->bindings->len;
       i-- > 0 && tacho_spec_bindings_get(bindings, i)->samples->cpu == samples->cpu;) {
    const TachoSpecBinding *other = tacho_spec_bindings_get(bindings, i);
    const guint count = tacho_perf_samples_overlap(other->samples, samples) ? other->spec->metrics->len : 0;
    for (uint32_t index = 0; index < count; index++)
      if (other->gives[index])
        g_hash_table_add(taken, (gpointer)tacho_spec_metric(other->spec, index)->names.name);
  }
}

static void
add_bindings(TachoSpecBindings *bindings, const TachoRegistry *registry, const TachoPerfGroup *group,
             uint32_t cpu)
{
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  TachoSpecBinding main =
      new_binding(bindings->trace, group, cpu, find_main_spec(bindings, registry, group, cpu));
  main.is_main = true;
  take_metrics_of_overlapping(bindings, main.samples, taken);
  find_columns(bindings->trace, group, &main);
  find_metrics(&main, taken);
  g_array_append_val(bindings->bindings, main);

  for (guint i = 0; i < registry->specs->len; i++) {
    const TachoSpec *spec = g_ptr_array_index(registry->specs, i);
    if (spec == main.spec || (spec->kind != TACHO_SPEC_ARM_SHARED_UNIT && spec->kind != TACHO_SPEC_GENERIC))
      continue;
    TachoSpecBinding other = new_binding(bindings->trace, group, cpu, spec);
    if (spec->kind == TACHO_SPEC_GENERIC) {
      other.core = main.core;
      other.plain_core = main.plain_core;
    }
    find_columns(bindings->trace, group, &other);
    if (find_metrics(&other, taken))
      g_array_append_val(bindings->bindings, other);
    else
      clear_binding(&other);
  }
}

static void
add_groups(TachoSpecBindings *bindings, const TachoRegistry *registry, const GPtrArray *groups, uint32_t cpu)
{
  for (guint i = 0; i < groups->len; i++) {
    const TachoPerfGroup *group = g_ptr_array_index(groups, i);
    const TachoPerfSamples *samples = tacho_perf_group_cpu(group, cpu);
    if (samples != NULL && samples->rows.count > 0 && !group->is_joined)
      add_bindings(bindings, registry, group, cpu);
  }
}

TachoSpecBindings *
tacho_spec_bindings_new(TachoTrace *trace, const TachoRegistry *registry, const GPtrArray *picked)
{
  TachoSpecBindings *bindings = g_atomic_rc_box_new(TachoSpecBindings);
  *bindings = (TachoSpecBindings){ .trace = tacho_trace_ref(trace),
                                   .bindings = g_array_new(FALSE, FALSE, sizeof(TachoSpecBinding)),
                                   .specs = tacho_spec_array_new(),
                                   .picked = g_ptr_array_new(),
                                   .missing = g_ptr_array_new_with_free_func(g_free),
                                   .inexact = g_ptr_array_new_with_free_func(g_free) };
  g_array_set_clear_func(bindings->bindings, clear_binding);
  g_ptr_array_set_size(bindings->picked, (gint)trace->cpus->len + 1);
  if (registry == NULL)
    return bindings;
  for (guint i = 0; i < registry->specs->len; i++)
    g_ptr_array_add(bindings->specs, tacho_spec_ref(g_ptr_array_index(registry->specs, i)));
  /* A pick ends when its spec is removed. */
  for (guint cpu = 0; picked != NULL && cpu < MIN(picked->len, bindings->picked->len); cpu++)
    if (picked->pdata[cpu] != NULL)
      bindings->picked->pdata[cpu] = tacho_registry_find_same(registry, picked->pdata[cpu]);

  for (uint32_t slot = 0; slot <= trace->cpus->len; slot++) {
    const uint32_t cpu = slot < trace->cpus->len ? slot : TACHO_NO_CPU;
    add_groups(bindings, registry, trace->perf_groups, cpu);
    add_groups(bindings, registry, trace->joint_groups, cpu);
  }
  if (trace->joint_groups->len > 0)
    g_ptr_array_add(bindings->inexact, g_strdup(_("The counts are estimated from each event’s own samples")));
  return bindings;
}

TachoSpecBindings *
tacho_spec_bindings_ref(TachoSpecBindings *bindings)
{
  return g_atomic_rc_box_acquire(bindings);
}

static void
clear_bindings(gpointer data)
{
  TachoSpecBindings *bindings = data;
  g_array_unref(bindings->bindings);
  g_ptr_array_unref(bindings->specs);
  g_ptr_array_unref(bindings->picked);
  g_ptr_array_unref(bindings->missing);
  g_ptr_array_unref(bindings->inexact);
  tacho_trace_unref(bindings->trace);
}

void
tacho_spec_bindings_unref(TachoSpecBindings *bindings)
{
  g_atomic_rc_box_release_full(bindings, clear_bindings);
}

bool
tacho_spec_bindings_are_current(const TachoSpecBindings *bindings, const TachoRegistry *registry)
{
  return bindings->specs->len == registry->specs->len &&
         memcmp((const void *)bindings->specs->pdata, (const void *)registry->specs->pdata,
                registry->specs->len * sizeof(gpointer)) == 0;
}

GArray *
tacho_spec_bindings_dup_cpus(const TachoSpecBindings *bindings, const TachoSpec *spec, const char *core)
{
  GArray *cpus = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (guint i = 0; i < bindings->bindings->len; i++) {
    const TachoSpecBinding *binding = tacho_spec_bindings_get(bindings, i);
    if (binding->spec == spec && binding->core == core &&
        (cpus->len == 0 || g_array_index(cpus, uint32_t, cpus->len - 1) != binding->samples->cpu))
      g_array_append_val(cpus, binding->samples->cpu);
  }
  return cpus;
}

char *
tacho_spec_bindings_dup_missing_text(const TachoSpecBindings *bindings)
{
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < bindings->missing->len; i++)
    g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", (const char *)bindings->missing->pdata[i]);
  GString *text = g_string_new(NULL);
  if (names->len > 0)
    g_string_printf(text, _("No specification is loaded for %s, so only basic metrics are given"),
                    names->str);
  for (guint i = 0; i < bindings->inexact->len; i++)
    g_string_append_printf(text, "%s%s", text->len > 0 ? " · " : "",
                           (const char *)bindings->inexact->pdata[i]);
  return g_string_free(text, text->len == 0);
}
