/* Busy threads that got a slow CPU. */
#include "analysis/findings/findings-private.h"

#include "analysis/sched/residency.h"
#include "analysis/sched/sched-slice.h"

#include <glib/gi18n.h>

#define BUSY_RUN (16 * MS)
#define LEAST_SLOW_TIME (100 * MS)

/* One thread's busy runs on a slow CPU. */
typedef struct {
  int64_t time;
  int64_t longest;
  uint32_t cpu;
  TachoRun run;
  uint32_t khz;
} SlowRuns;

static void
add_slow_time(SlowRuns *runs, int64_t time, uint32_t cpu, const TachoRun *run, uint32_t khz)
{
  if (time > runs->longest)
    *runs = (SlowRuns){ runs->time, time, cpu, *run, khz };
  runs->time += time;
}

static bool
has_idle_bigger_core(const TachoTrace *trace, const TachoCpu *cpu, const TachoRun *run)
{
  for (uint32_t number = 0; trace->clusters_from_cpu_info && cpu->cluster == 0 && number < trace->cpus->len;
       number++) {
    const TachoCpu *other = tacho_trace_cpu(trace, number);
    if (other->present && other->cluster != 0 && other->cluster != TACHO_NO_CLUSTER &&
        tacho_sched_idle_time(&other->sched, run->start, run->end) -
                tacho_cpu_offline_time(other, run->start, run->end) >
            (run->end - run->start) / 2)
      return true;
  }
  return false;
}

/* At half of its highest frequency or less. */
static void
add_low_frequency_time(SlowRuns *runs, const TachoCpu *cpu, uint32_t top_khz, const TachoRun *run)
{
  const TachoSeries *frequency = &cpu->frequency;
  if (tacho_gaps_find_in(&cpu->frequency_gaps, run->start, run->end) != TACHO_NO_ROW)
    return;
  for (uint32_t row = tacho_rows_find(&frequency->rows, run->start);
       row < frequency->rows.count && frequency->rows.ts[row] < run->end; row++)
    if (frequency->value[row] != TACHO_OFFLINE_KHZ && frequency->value[row] <= top_khz / 2)
      add_slow_time(runs,
                    MIN(tacho_series_next_change(frequency, row + 1), run->end) -
                        MAX(frequency->rows.ts[row], run->start),
                    cpu->number, run, frequency->value[row]);
}

static uint32_t
find_top_khz(const TachoCpu *cpu)
{
  return MAX(tacho_residency_top_khz(cpu),
             tacho_series_khz_range(&cpu->frequency, 0, cpu->frequency.rows.count).highest);
}

/* Without its texts. */
static TachoTraceFinding
find_slowest(const TachoTrace *trace, TachoTraceFindingKind kind, const SlowRuns *by_thread)
{
  TachoThreadId slowest = TACHO_IDLE_THREAD;
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    slowest = by_thread[thread].time > by_thread[slowest].time ? thread : slowest;
  const SlowRuns *runs = &by_thread[slowest];
  return (
      TachoTraceFinding){ .kind = kind,
                          .start = runs->run.start,
                          .end = runs->run.end,
                          .thread = slowest,
                          .place = { .kind = TACHO_PLACE_CPU_SLICE, .id = runs->cpu, .row = runs->run.row },
                          .gravity = runs->time / 2 };
}

static void
add_slow_findings(const TachoFindingSearch *search, const SlowRuns *on_small_core,
                  const SlowRuns *at_low_frequency)
{
  const TachoTrace *trace = search->trace;
  TachoTraceFinding small = find_slowest(trace, TACHO_FINDING_OF_SMALL_CORE, on_small_core);
  TachoTraceFinding low = find_slowest(trace, TACHO_FINDING_OF_LOW_FREQUENCY, at_low_frequency);
  if (on_small_core[small.thread].time >= LEAST_SLOW_TIME) {
    const SlowRuns *runs = &on_small_core[small.thread];
    g_autofree char *name = tacho_thread_dup_label(trace, small.thread);
    small.summary = g_strdup_printf(_("%s was busy on a small core for %s while a bigger one was idle"), name,
                                    tacho_format_rough_duration(runs->time).text);
    small.evidence = g_strdup_printf(_("The longest stretch: %s on CPU %u"),
                                     tacho_format_rough_duration(runs->longest).text, runs->cpu);
    tacho_findings_add(search, small);
  }
  if (at_low_frequency[low.thread].time >= LEAST_SLOW_TIME) {
    const SlowRuns *runs = &at_low_frequency[low.thread];
    g_autofree char *name = tacho_thread_dup_label(trace, low.thread);
    low.summary = g_strdup_printf(_("%s was busy for %s at half of its CPU’s highest frequency or less"),
                                  name, tacho_format_rough_duration(runs->time).text);
    low.evidence = g_strdup_printf(
        _("The longest stretch: %s on CPU %u at %s of %s"), tacho_format_rough_duration(runs->longest).text,
        runs->cpu, tacho_format_frequency(runs->khz).text,
        tacho_format_frequency(find_top_khz(tacho_trace_cpu(trace, runs->cpu))).text);
    tacho_findings_add(search, low);
  }
}

void
tacho_find_slow_cpus(const TachoFindingSearch *search)
{
  const TachoTrace *trace = search->trace;
  g_autofree SlowRuns *on_small_core = g_new0(SlowRuns, trace->threads->len + 1);
  g_autofree SlowRuns *at_low_frequency = g_new0(SlowRuns, trace->threads->len + 1);
  for (uint32_t number = 0; number < trace->cpus->len && !g_cancellable_is_cancelled(search->cancellable);
       number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    const TachoSwitches *switches = &cpu->sched.switches;
    const uint32_t top_khz = switches->rows.count > 0 ? find_top_khz(cpu) : 0;
    for (TachoRun run = tacho_sched_runs_from(&cpu->sched, search->scope->start);
         tacho_sched_next_run(&cpu->sched, search->scope->end, &run);) {
      if (run.end - run.start < BUSY_RUN ||
          !tacho_thread_wants_speed(trace, switches->thread[run.row], switches->priority[run.row]))
        continue;
      if (has_idle_bigger_core(trace, cpu, &run))
        add_slow_time(&on_small_core[switches->thread[run.row]], run.end - run.start, number, &run, 0);
      add_low_frequency_time(&at_low_frequency[switches->thread[run.row]], cpu, top_khz, &run);
    }
  }
  add_slow_findings(search, on_small_core, at_low_frequency);
}
