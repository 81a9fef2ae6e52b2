#include "import/build/cpu-tracks.h"

#include "base/parallel.h"
#include "import/build/builder-private.h"
#include "import/build/hotplug.h"

typedef struct {
  const TachoBuilder *builder;
  int64_t kernel_start;
  int64_t first_round_end;
  TachoSeries suspend_steps;
  TachoSeries *hotplug_steps;           /* by CPU */
  bool has_left_unseen[TACHO_MAX_CPUS]; /* its last thread, which later runs on another CPU */
  atomic_uint_fast64_t lost_ranges;
  atomic_bool out_of_memory;
} Completion;

/* Steps, which make gaps once the trace's bounds are known, stay among the signals. */
static bool
deliver_values(TachoTrace *trace, TachoSignals *signals)
{
  bool ok = true;
  uint32_t kept = 0;
  for (uint32_t row = 0; row < signals->rows.count; row++) {
    const TachoSignal signal = signals->signal[row];
    if (signal != TACHO_SIGNAL_SUSPEND && signal != TACHO_SIGNAL_ONLINE) {
      ok &= tacho_series_append(tacho_cpu_series(tacho_trace_add_cpu(trace, signals->cpu[row]), signal),
                                signals->rows.ts[row], signals->value[row]);
      continue;
    }
    signals->rows.ts[kept] = signals->rows.ts[row];
    signals->value[kept] = signals->value[row];
    signals->cpu[kept] = signals->cpu[row];
    signals->signal[kept++] = (uint8_t)signal;
  }
  signals->rows.count = kept;
  tacho_rows_trim(&signals->rows);
  return ok;
}

bool
tacho_cpu_tracks_deliver(TachoBuilder *builder)
{
  bool ok = deliver_values(builder->trace, &builder->polled);
  for (guint number = 0; number < builder->cpus->len; number++) {
    TachoCpuEvents *events = g_ptr_array_index(builder->cpus, number);
    ok = ok && (events == NULL || deliver_values(builder->trace, &events->signals));
  }
  return ok;
}

static bool
gather_steps(Completion *completion, const TachoSignals *signals)
{
  bool ok = true;
  for (uint32_t row = 0; row < signals->rows.count; row++) {
    TachoSeries *series = &completion->suspend_steps;
    if (signals->signal[row] == TACHO_SIGNAL_ONLINE)
      series =
          &completion
               ->hotplug_steps[tacho_trace_add_cpu(completion->builder->trace, signals->cpu[row])->number];
    ok &= tacho_series_append(series, signals->rows.ts[row], signals->value[row]);
  }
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
  return ok && (!events->loss_pending || tacho_gaps_append(lost, known_until, trace->end, TACHO_GAP_LOST)) &&
         tacho_gaps_overlay(lost, &events->stray_switches);
}

/* Perfetto's statistics without anything that it writes first mean that the head of the file is gone. */
static bool
lacks_oldest_bundles(const TachoBuilder *builder)
{
  const bool has_head =
      builder->coverage.tracing_start != 0 || builder->trace->system.kernel_name != TACHO_NO_STRING;
  return tacho_loss_has_overwritten(&builder->coverage.loss) ||
         (builder->coverage.ending.has_statistics && !has_head);
}

/* A full ring loses each CPU's oldest events, and so begins later for some than for others. */
static bool
find_overwritten(const Completion *completion, const TachoCpuEvents *events, TachoGaps *lost)
{
  const TachoBuilder *builder = completion->builder;
  const TachoRows *spans = &events->spans.rows;
  if (spans->count == 0 || events->spans.follows_loss[0])
    return true;
  if (events->was_overwritten)
    return tacho_gaps_overlay_one(lost, completion->kernel_start, spans->ts[0], TACHO_GAP_OVERWRITTEN);
  /* The recorder's ring is whole from its second round of bundles on. */
  if (!lacks_oldest_bundles(builder) || events->spans.round[0] == 0)
    return true;
  return tacho_gaps_overlay_one(lost, completion->kernel_start,
                                MIN(spans->ts[0], completion->first_round_end), TACHO_GAP_OVERWRITTEN);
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
find_sched_gaps(const TachoTrace *trace, TachoSched *sched, const TachoGaps *lost, bool has_left_unseen)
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
                            next < rows->count ? rows->ts[next] : MAX(lost->end[gap], sched->data_end),
                            lost->kind[gap]);
  }
  ok = ok &&
       (!has_left_unseen ||
        tacho_gaps_append(&sched->gaps, rows->ts[rows->count - 1], sched->data_end, TACHO_GAP_UNKNOWN)) &&
       overlay_pass_starts(trace, sched) &&
       tacho_gaps_overlay_one(&sched->gaps, sched->data_end, trace->end, TACHO_GAP_NOT_RECORDED) &&
       tacho_gaps_overlay(&sched->gaps, &until_switch) && tacho_gaps_overlay(&sched->gaps, &trace->pauses);
  tacho_rows_clear(&until_switch.rows);
  return ok;
}

/* Idle events are on, and it has none: it is active for certain only while a thread is seen to run. */
static bool
find_unseen_idling(const TachoTrace *trace, TachoCpu *cpu)
{
  const TachoSched *sched = &cpu->sched;
  int64_t known_until = trace->start;
  bool ok = true;
  for (TachoRun run = tacho_sched_runs_from(sched, trace->start);
       tacho_sched_next_run(sched, trace->end, &run);) {
    if (sched->switches.thread[run.row] == TACHO_IDLE_THREAD)
      continue;
    ok &= tacho_gaps_append(&cpu->frequency_gaps, known_until, run.start, TACHO_GAP_UNKNOWN);
    known_until = run.end;
  }
  return ok && tacho_gaps_append(&cpu->frequency_gaps, known_until, trace->end, TACHO_GAP_UNKNOWN);
}

static bool
find_frequency_gaps(const TachoTrace *trace, int64_t kernel_start, TachoCpu *cpu, const TachoGaps *lost)
{
  const TachoSeries *frequency = &cpu->frequency;
  TachoGaps *gaps = &cpu->frequency_gaps;
  int64_t known_until = cpu->sched.data_end;
  bool ok = true;
  if (cpu->idle.rows.count > 0) {
    /* The first idle event tells the state before it, but only as far back as the kernel was logging. */
    const int64_t first_known = MIN(kernel_start, tacho_series_next_change(frequency, 0));
    ok = tacho_gaps_append(gaps, trace->start, first_known, TACHO_GAP_UNKNOWN);
  } else if (trace->has_idle) {
    ok = find_unseen_idling(trace, cpu);
  } else if (frequency->rows.count > 0) {
    /* Polling may outlast the kernel's events. */
    known_until = MAX(known_until, frequency->rows.ts[frequency->rows.count - 1]);
  }
  return ok && tacho_gaps_overlay(gaps, &cpu->offline) &&
         tacho_gaps_overlay_one(gaps, known_until, trace->end, TACHO_GAP_NOT_RECORDED) &&
         tacho_gaps_overlay(gaps, lost) && tacho_gaps_overlay(gaps, &trace->pauses);
}

static void
complete_cpu(uint32_t number, void *data)
{
  Completion *completion = data;
  const TachoTrace *trace = completion->builder->trace;
  const GPtrArray *cpus = completion->builder->cpus;
  TachoCpu *cpu = g_ptr_array_index(trace->cpus, number);
  const TachoCpuEvents *events = number < cpus->len ? g_ptr_array_index(cpus, number) : NULL;

  bool ok = true;
  for (TachoSignal signal = TACHO_SIGNAL_FREQUENCY; signal <= TACHO_SIGNAL_IDLE; signal++) {
    TachoRows *rows = &tacho_cpu_series(cpu, signal)->rows;
    ok &= tacho_rows_sort(rows);
    tacho_rows_trim(rows);
  }
  tacho_rows_trim(&cpu->sched.switches.rows);
  tacho_rows_trim(&cpu->sched.wakeups.rows);

  g_auto(TachoGaps) lost;
  tacho_gaps_init(&lost);
  ok = ok && (events == NULL || find_lost_ranges(trace, events, &lost));
  atomic_fetch_add(&completion->lost_ranges, lost.rows.count);
  ok = ok && (events == NULL || find_overwritten(completion, events, &lost)) &&
       find_sched_gaps(trace, &cpu->sched, &lost, completion->has_left_unseen[number]) &&
       tacho_hotplug_find_offline(cpu, &completion->hotplug_steps[number], completion->kernel_start) &&
       find_frequency_gaps(trace, completion->kernel_start, cpu, &lost);
  if (!ok)
    atomic_store(&completion->out_of_memory, true);
}

static bool
overlay_kinds(TachoGaps *all, const TachoGaps *gaps, TachoGapKind first, TachoGapKind last)
{
  g_auto(TachoGaps) chosen;
  tacho_gaps_init(&chosen);
  bool ok = true;
  for (uint32_t gap = 0; gap < gaps->rows.count; gap++)
    if (gaps->kind[gap] >= first && gaps->kind[gap] <= last)
      ok &= tacho_gaps_append(&chosen, gaps->rows.ts[gap], gaps->end[gap], gaps->kind[gap]);
  return ok && tacho_gaps_overlay(all, &chosen);
}

static bool
find_blind_spots(TachoTrace *trace, const TachoEnding *ending)
{
  bool ok = !tacho_ending_may_lack_cpus(ending, trace) ||
            tacho_gaps_append(&trace->lost_events, trace->start, trace->end, TACHO_GAP_NOT_RECORDED);
  for (uint32_t number = 0; number < trace->cpus->len && ok; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    ok = !cpu->present ||
         (overlay_kinds(&trace->blind_spots, &cpu->sched.gaps, TACHO_GAP_NOT_RECORDED,
                        TACHO_GAP_BETWEEN_PASSES) &&
          overlay_kinds(&trace->lost_events, &cpu->sched.gaps, TACHO_GAP_NOT_RECORDED,
                        TACHO_GAP_NOT_RECORDED) &&
          overlay_kinds(&trace->lost_events, &cpu->frequency_gaps, TACHO_GAP_OVERWRITTEN, TACHO_GAP_LOST));
  }
  return ok;
}

static void
note_what_is_there(TachoTrace *trace)
{
  for (uint32_t number = 0; number < trace->cpus->len; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    trace->has_sched |= cpu->sched.switches.rows.count > 0;
    trace->has_idle |= cpu->idle.rows.count > 0;
    trace->has_frequency |=
        cpu->frequency.rows.count > 0 || cpu->idle.rows.count > 0 || cpu->max_limit.rows.count > 0;
    for (uint32_t row = 0; row < cpu->frequency.rows.count; row++)
      trace->highest_khz = MAX(trace->highest_khz, cpu->frequency.value[row]);
  }
}

static void
find_unseen_leavers(const TachoTrace *trace, bool *has_left_unseen)
{
  g_autofree int64_t *latest_start = g_new0(int64_t, trace->threads->len);
  int64_t earliest = INT64_MAX;
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++) {
    const TachoSwitches *switches = &tacho_trace_cpu(trace, cpu)->sched.switches;
    if (switches->rows.count > 0 && switches->thread[switches->rows.count - 1] != TACHO_IDLE_THREAD)
      earliest = MIN(earliest, switches->rows.ts[switches->rows.count - 1]);
  }
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++) {
    const TachoSwitches *switches = &tacho_trace_cpu(trace, cpu)->sched.switches;
    for (uint32_t row = tacho_rows_count_before(&switches->rows, earliest, 0); row < switches->rows.count;
         row++)
      latest_start[switches->thread[row]] = MAX(latest_start[switches->thread[row]], switches->rows.ts[row]);
  }
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++) {
    const TachoSwitches *switches = &tacho_trace_cpu(trace, cpu)->sched.switches;
    const uint32_t last = switches->rows.count - 1;
    has_left_unseen[cpu] = switches->rows.count > 0 && switches->thread[last] != TACHO_IDLE_THREAD &&
                           latest_start[switches->thread[last]] > switches->rows.ts[last];
  }
}

static bool
complete(Completion *completion, TachoBuilder *builder)
{
  TachoTrace *trace = builder->trace;
  bool ok = true;
  for (guint number = 0; number < builder->cpus->len; number++) {
    const TachoCpuEvents *events = g_ptr_array_index(builder->cpus, number);
    ok = ok && (events == NULL || gather_steps(completion, &events->signals));
  }
  if (!ok || !find_suspends(trace, &completion->suspend_steps) || !find_breaks(trace))
    return false;

  note_what_is_there(trace);
  tacho_data_end_assign(trace, builder->cpus, &builder->coverage.ending,
                        tacho_loss_has_discarded(&builder->coverage.loss));
  find_unseen_leavers(trace, completion->has_left_unseen);
  tacho_parallel_for(trace->cpus->len, complete_cpu, completion);
  return !atomic_load(&completion->out_of_memory) && find_blind_spots(trace, &builder->coverage.ending);
}

bool
tacho_cpu_tracks_complete(TachoBuilder *builder, uint64_t *lost_ranges)
{
  g_autofree TachoSeries *hotplug_steps = g_new(TachoSeries, TACHO_MAX_CPUS);
  Completion completion = { .builder = builder,
                            .kernel_start = MAX(builder->first_event, builder->coverage.data_start),
                            .first_round_end = tacho_rounds_find_end(builder->cpus, 1),
                            .hotplug_steps = hotplug_steps };
  tacho_series_init(&completion.suspend_steps);
  for (uint32_t cpu = 0; cpu < TACHO_MAX_CPUS; cpu++)
    tacho_series_init(&hotplug_steps[cpu]);
  const bool ok = complete(&completion, builder);
  for (uint32_t cpu = 0; cpu < builder->trace->cpus->len; cpu++)
    tacho_series_clear(&hotplug_steps[cpu]);
  tacho_series_clear(&completion.suspend_steps);
  *lost_ranges = atomic_load(&completion.lost_ranges);
  return ok;
}
