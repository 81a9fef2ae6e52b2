#include "import/build/samples.h"

#include "base/format.h"

#include <glib/gi18n.h>

/* Below this share of its time, a group is said to have taken turns with others. */
#define WHOLE_TIME 0.99

bool
tacho_samples_order(TachoTrace *trace, TachoTaskLog *tasks)
{
  const GPtrArray *groups = trace->perf_groups;
  for (guint i = 0; i < groups->len; i++) {
    const TachoPerfGroup *group = g_ptr_array_index(groups, i);
    for (uint32_t part = 0; part < tacho_perf_group_count_parts(group); part++) {
      TachoPerfSamples *samples = tacho_perf_group_part(group, part);
      if (samples == NULL)
        continue;
      if (!tacho_rows_sort(&samples->rows))
        return false;
      tacho_rows_trim(&samples->rows);
      tacho_perf_samples_seal(samples);
      tacho_task_log_refer(tasks, &samples->rows, samples->thread);
    }
  }
  return true;
}

static void
report_turns(TachoTrace *trace, const TachoPerfGroup *group)
{
  g_autoptr(GArray) never = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  g_autoptr(GArray) partly = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  double least_share = 1;
  for (uint32_t cpu = 0; cpu < group->cpus->len; cpu++) {
    const TachoPerfSamples *samples = tacho_perf_group_cpu(group, cpu);
    if (samples == NULL || !samples->has_status || samples->enabled_ns == 0)
      continue;
    const double share = (double)samples->running_ns / (double)samples->enabled_ns;
    if (samples->running_ns == 0) {
      g_array_append_val(never, cpu);
    } else if (share < WHOLE_TIME) {
      g_array_append_val(partly, cpu);
      least_share = MIN(least_share, share);
    }
  }

  g_autofree char *leader =
      tacho_printable(tacho_string_pool_get(trace->strings, tacho_perf_group_event(group, 0)->name));
  g_autofree char *never_cpus = tacho_cpus_dup_label(never);
  g_autofree char *partly_cpus = tacho_cpus_dup_label(partly);
  if (never->len > 0)
    tacho_trace_add_problem(
        trace, "counters_never_ran", true,
        /* Translators: an event's name, and for example “CPUs 4–7”. */
        _("The counters led by %s never ran on %s: they are too many, or another program holds "
          "the hardware"),
        leader, never_cpus);
  if (partly->len > 0)
    tacho_trace_add_problem(
        trace, "counters_multiplexed", true,
        _("The counters led by %s took turns with others on %s and ran as little as %d%% of "
          "the time, so their counts are too low"),
        leader, partly_cpus, (int)(least_share * 100));
}

void
tacho_samples_report(TachoTrace *trace)
{
  uint64_t lost = 0, throttled = 0, without_cpu = 0;
  bool has_more_counters = false;
  for (guint i = 0; i < trace->perf_groups->len; i++) {
    const TachoPerfGroup *group = g_ptr_array_index(trace->perf_groups, i);
    report_turns(trace, group);
    without_cpu += group->without_cpu != NULL ? group->without_cpu->rows.count : 0;
    has_more_counters |= group->has_more_counters;
    for (uint32_t part = 0; part < tacho_perf_group_count_parts(group); part++) {
      const TachoPerfSamples *samples = tacho_perf_group_part(group, part);
      lost += samples != NULL ? samples->lost : 0;
      throttled += samples != NULL ? samples->times_throttled : 0;
    }
  }
  if (has_more_counters)
    tacho_trace_add_problem(trace, "too_many_counters", true,
                            _("Only the first %d counters of a group are read"), TACHO_MAX_GROUP_COUNTERS);
  if (without_cpu > 0)
    tacho_trace_add_problem(trace, "samples_without_cpu", false,
                            ngettext("%s sample does not tell its CPU, so it counts for none; “perf "
                                     "record --sample-cpu” adds it",
                                     "%s samples do not tell their CPU, so they count for none; "
                                     "“perf record --sample-cpu” adds it",
                                     without_cpu),
                            tacho_format_count(without_cpu).text);
  if (lost > 0)
    tacho_trace_add_problem(trace, "samples_lost", true,
                            ngettext("%s counter sample was lost; sample less often",
                                     "%s counter samples were lost; sample less often", lost),
                            tacho_format_count(lost).text);
  if (trace->stacks.missing > 0)
    tacho_trace_add_problem(trace, "stacks_missing", false,
                            ngettext("%s sample names a call stack that is missing from the trace",
                                     "%s samples name call stacks that are missing from the trace",
                                     trace->stacks.missing),
                            tacho_format_count(trace->stacks.missing).text);
  if (throttled > 0)
    tacho_trace_add_problem(trace, "samples_throttled", true,
                            ngettext("The kernel paused the counters %s time, because samples came too fast",
                                     "The kernel paused the counters %s times, because samples came too fast",
                                     throttled),
                            tacho_format_count(throttled).text);
}
