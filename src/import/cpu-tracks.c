#include "import/cpu-tracks.h"

#include "trace/parallel.h"

typedef struct {
  TachoTrace *trace;
  const GPtrArray *cpus;
  int64_t kernel_start;
  atomic_uint_fast64_t lost_ranges;
  atomic_bool out_of_memory;
} Completion;

static bool
deliver_signals(TachoTrace *trace, TachoSignals *signals, TachoSeries *suspend_steps)
{
  bool ok = true;
  for (uint32_t row = 0; row < signals->rows.count; row++) {
    TachoSeries *series =
        signals->signal[row] == TACHO_SIGNAL_SUSPEND
            ? suspend_steps
            : tacho_cpu_series(tacho_trace_add_cpu(trace, signals->cpu[row]), signals->signal[row]);
    ok &= tacho_series_append(series, signals->rows.ts[row], signals->value[row]);
  }
  tacho_rows_clear(&signals->rows);
  return ok;
}

/* A step whose end is missing is not known to have slept, so it makes no gap. */
static bool
find_suspends(TachoTrace *trace, TachoSeries *steps)
{
  bool ok = tacho_rows_sort(&steps->rows);
  for (uint32_t row = 1; row < steps->rows.count; row++)
    if (steps->value[row - 1] && !steps->value[row])
      ok &= tacho_gaps_append(&trace->pauses, steps->rows.ts[row - 1], steps->rows.ts[row],
                              TACHO_GAP_SUSPENDED);
  return ok;
}

/* A loss lies between the CPU's last event before it and the first one after. */
static bool
find_lost_ranges(const TachoTrace *trace, const TachoCpuEvents *events, TachoGaps *lost)
{
  const TachoBundleSpans *spans = &events->spans;
  int64_t known_until = trace->start;
  bool ok = true;
  for (uint32_t row = 0; row < spans->rows.count; row++) {
    if (spans->follows_loss[row])
      ok &= tacho_gaps_append(lost, known_until, spans->rows.ts[row], TACHO_GAP_LOST);
    known_until = MAX(known_until, spans->last[row]);
  }
  return ok && (!events->loss_pending || tacho_gaps_append(lost, known_until, trace->end, TACHO_GAP_LOST));
}

static bool
find_breaks(TachoTrace *trace)
{
  TachoGaps breaks;
  tacho_gaps_init(&breaks);
  bool ok = true;
  for (guint i = 1; i < trace->passes->len; i++)
    ok &= tacho_gaps_append(&breaks, g_array_index(trace->passes, TachoPass, i - 1).end,
                            g_array_index(trace->passes, TachoPass, i).start, TACHO_GAP_BETWEEN_PASSES);
  ok = ok && tacho_gaps_overlay(&trace->pauses, &breaks);
  tacho_rows_clear(&breaks.rows);
  return ok;
}

/* Each pass begins as a trace does, with no word on who runs. */
static bool
overlay_pass_starts(const TachoTrace *trace, TachoSched *sched)
{
  const TachoRows *rows = &sched->switches.rows;
  TachoGaps starts;
  tacho_gaps_init(&starts);
  bool ok = true;
  for (guint i = 1; i < trace->passes->len; i++) {
    const int64_t start = g_array_index(trace->passes, TachoPass, i).start;
    const uint32_t first = tacho_rows_count_before(rows, start, 0);
    ok &= tacho_gaps_append(&starts, start, first < rows->count ? rows->ts[first] : trace->end,
                            TACHO_GAP_UNKNOWN);
  }
  ok = ok && tacho_gaps_overlay(&sched->gaps, &starts);
  tacho_rows_clear(&starts.rows);
  return ok;
}

static bool
find_sched_gaps(const TachoTrace *trace, TachoSched *sched, const TachoGaps *lost)
{
  const TachoRows *rows = &sched->switches.rows;
  bool ok = tacho_gaps_append(&sched->gaps, trace->start, rows->count > 0 ? rows->ts[0] : trace->end,
                              TACHO_GAP_UNKNOWN);
  for (uint32_t row = 1; row < rows->count; row++)
    if (sched->switches.prev_state[row] == TACHO_STATE_NOT_RECORDED)
      ok &= tacho_gaps_append(&sched->gaps, rows->ts[row - 1], rows->ts[row], TACHO_GAP_UNKNOWN);

  /* After a loss, who runs is unknown until the next switch. */
  TachoGaps until_switch;
  tacho_gaps_init(&until_switch);
  for (uint32_t gap = 0; gap < lost->rows.count; gap++) {
    const uint32_t next = tacho_rows_count_before(rows, lost->end[gap], 0);
    ok &= tacho_gaps_append(&until_switch, lost->rows.ts[gap],
                            next < rows->count ? rows->ts[next] : trace->end, TACHO_GAP_LOST);
  }
  ok = ok && tacho_gaps_overlay(&sched->gaps, &until_switch) && overlay_pass_starts(trace, sched) &&
       tacho_gaps_overlay(&sched->gaps, &trace->pauses);
  tacho_rows_clear(&until_switch.rows);
  return ok;
}

static uint32_t
highest_khz(const TachoCpu *cpu)
{
  uint32_t highest = 0;
  for (uint32_t row = 0; row < cpu->frequency.rows.count; row++)
    highest = MAX(highest, cpu->frequency.value[row]);
  return highest;
}

static bool
find_frequency_gaps(const TachoTrace *trace, int64_t kernel_start, TachoCpu *cpu, const TachoGaps *lost)
{
  const TachoSeries *frequency = &cpu->frequency;
  /* Polling also gives 0 without cpufreq. A CPU that was at work all the same was not offline. */
  const bool zero_means_offline =
      highest_khz(cpu) > 0 || (cpu->sched.switches.rows.count == 0 && cpu->idle.rows.count == 0);
  /* The first idle event tells the state before it, but only as far back as the kernel was logging. */
  const int64_t first_known = MIN(kernel_start, tacho_series_next_change(frequency, 0));
  bool ok = cpu->idle.rows.count == 0 ||
            tacho_gaps_append(&cpu->frequency_gaps, trace->start, first_known, TACHO_GAP_UNKNOWN);

  for (uint32_t row = 0; row < frequency->rows.count && zero_means_offline; row++)
    if (frequency->value[row] == TACHO_OFFLINE_KHZ)
      ok &=
          tacho_gaps_append(&cpu->frequency_gaps, frequency->rows.ts[row],
                            MIN(tacho_series_next_change(frequency, row + 1), trace->end), TACHO_GAP_OFFLINE);
  return ok && tacho_gaps_overlay(&cpu->frequency_gaps, lost) &&
         tacho_gaps_overlay(&cpu->frequency_gaps, &trace->pauses);
}

static void
complete_cpu(uint32_t number, void *data)
{
  Completion *completion = data;
  const TachoTrace *trace = completion->trace;
  TachoCpu *cpu = g_ptr_array_index(trace->cpus, number);
  const TachoCpuEvents *events =
      number < completion->cpus->len ? g_ptr_array_index(completion->cpus, number) : NULL;

  bool ok = true;
  for (TachoSignal signal = TACHO_SIGNAL_FREQUENCY; signal <= TACHO_SIGNAL_IDLE; signal++) {
    TachoRows *rows = &tacho_cpu_series(cpu, signal)->rows;
    ok &= tacho_rows_sort(rows);
    tacho_rows_trim(rows);
  }
  tacho_rows_trim(&cpu->sched.switches.rows);
  tacho_rows_trim(&cpu->sched.wakeups.rows);
  cpu->sched.end = trace->end;

  TachoGaps lost;
  tacho_gaps_init(&lost);
  ok = ok && (events == NULL || find_lost_ranges(trace, events, &lost)) &&
       find_sched_gaps(trace, &cpu->sched, &lost) &&
       find_frequency_gaps(trace, completion->kernel_start, cpu, &lost);
  atomic_fetch_add(&completion->lost_ranges, lost.rows.count);
  tacho_rows_clear(&lost.rows);
  if (!ok)
    atomic_store(&completion->out_of_memory, true);
}

static void
note_what_is_there(TachoTrace *trace)
{
  for (uint32_t number = 0; number < trace->cpus->len; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    trace->has_sched |= cpu->sched.switches.rows.count > 0;
    trace->has_frequency |=
        cpu->frequency.rows.count > 0 || cpu->idle.rows.count > 0 || cpu->max_limit.rows.count > 0;
    const uint32_t khz = highest_khz(cpu);
    trace->highest_khz = MAX(trace->highest_khz, khz);
  }
}

bool
tacho_cpu_tracks_complete(TachoTrace *trace, const GPtrArray *cpus, TachoSignals *polled,
                          int64_t kernel_start, uint64_t *lost_ranges)
{
  TachoSeries suspend_steps;
  tacho_series_init(&suspend_steps);
  bool ok = deliver_signals(trace, polled, &suspend_steps);
  for (guint number = 0; number < cpus->len; number++) {
    TachoCpuEvents *events = g_ptr_array_index(cpus, number);
    ok = ok && (events == NULL || deliver_signals(trace, &events->signals, &suspend_steps));
  }
  ok = ok && find_suspends(trace, &suspend_steps) && find_breaks(trace);
  tacho_series_clear(&suspend_steps);
  if (!ok)
    return false;

  Completion completion = { .trace = trace, .cpus = cpus, .kernel_start = kernel_start };
  tacho_parallel_for(trace->cpus->len, complete_cpu, &completion);
  note_what_is_there(trace);
  *lost_ranges = atomic_load(&completion.lost_ranges);
  return !atomic_load(&completion.out_of_memory);
}
