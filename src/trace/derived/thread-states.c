#include "trace/derived/thread-states.h"

#include <glib/gi18n.h>

enum {
  /* Newer Android kernels give the reason just before the thread leaves its CPU, not when it is woken. */
  REASON_LEAD_NS = 100 * 1000,
  /* Older ones give it when the thread is queued, for which its CPU may have to wake first. */
  REASON_LAG_NS = 10 * 1000 * 1000,
};

#define NO_SPELL INT64_MIN

typedef struct {
  const TachoTrace *trace;
  const TachoSpellScan *scan;
  TachoSpell *open; /* by thread */
} Scanner;

static void
report_part(const TachoSpellScan *scan, const TachoSpell *spell, int64_t start, int64_t end, bool is_known)
{
  if (start >= end)
    return;
  TachoSpell part = *spell;
  part.start = start;
  part.end = end;
  part.flags |= TACHO_SPELL_CLIPPED;
  if (!is_known) {
    part.state = TACHO_STATE_NOT_RECORDED;
    part.flags = 0;
  }
  scan->func(&part, scan->data);
}

/* A running thread is lost sight of in its own CPU's gaps, and any other in those of all CPUs. */
static inline const TachoGaps *
find_blindness(const TachoTrace *trace, const TachoSpell *spell, int64_t *seen_until)
{
  *seen_until = spell->end;
  if (spell->state != TACHO_STATE_RUNNING)
    return &trace->blind_spots;
  const TachoSched *sched = &tacho_trace_cpu(trace, spell->cpu)->sched;
  /* It may have left the CPU unseen. */
  *seen_until = MIN(spell->end, tacho_sched_slice_end(sched, spell->row));
  return &sched->gaps;
}

static inline TachoSpell
begin_spell(const TachoTrace *trace, const TachoStep *step)
{
  TachoSpell spell = {
    .start = step->ts, .end = trace->end, .thread = step->thread, .row = step->row, .cpu = (uint16_t)step->cpu
  };
  if (step->kind == TACHO_STEP_WAKEUP)
    spell.flags = TACHO_SPELL_FROM_WAKEUP;
  else
    spell.state = step->kind == TACHO_STEP_SWITCH_IN ? TACHO_STATE_RUNNING : step->state;
  return spell;
}

static inline void
end_spell(TachoSpell *spell, const TachoStep *step)
{
  spell->end = step->ts;
  if (step->kind == TACHO_STEP_SWITCH_OUT && spell->state != TACHO_STATE_RUNNING)
    spell->flags |= TACHO_SPELL_BROKEN;
}

static void
report(const Scanner *scanner, const TachoSpell *spell)
{
  const TachoSpellScan *scan = scanner->scan;
  int64_t seen_until;
  const TachoGaps *gaps = find_blindness(scanner->trace, spell, &seen_until);
  uint32_t gap = tacho_gaps_find_in(gaps, spell->start, seen_until);
  if (G_LIKELY(gap == TACHO_NO_ROW && seen_until == spell->end) || scan->as_perfetto ||
      tacho_doing(spell->state, spell->flags) >= TACHO_DOING_UNKNOWN) {
    scan->func(spell, scan->data);
    return;
  }

  int64_t time = spell->start;
  for (; gap < gaps->rows.count && gaps->rows.ts[gap] < seen_until; gap++) {
    const int64_t blind = MAX(gaps->rows.ts[gap], time);
    report_part(scan, spell, time, blind, true);
    time = MIN(gaps->end[gap], seen_until);
    report_part(scan, spell, blind, time, false);
  }
  report_part(scan, spell, time, seen_until, true);
  report_part(scan, spell, seen_until, spell->end, false);
}

static bool
take_step(const TachoStep *step, void *data)
{
  const Scanner *scanner = data;
  const TachoSpellScan *scan = scanner->scan;
  const bool is_wakeup = step->kind == TACHO_STEP_WAKEUP;
  if (step->ts > scan->until)
    return false;
  if (step->thread == TACHO_IDLE_THREAD ||
      (is_wakeup && scan->as_perfetto &&
       tacho_trace_cpu(scanner->trace, step->cpu)->sched.wakeups.kind[step->row] == TACHO_WAKEUP_WAKEUP))
    return true;

  TachoSpell *spell = &scanner->open[step->thread];
  if (spell->start != NO_SPELL) {
    end_spell(spell, step);
    report(scanner, spell);
  }
  *spell = begin_spell(scanner->trace, step);
  return true;
}

bool
tacho_spells_scan(const TachoTrace *trace, const TachoSpellScan *scan, GCancellable *cancellable)
{
  g_autofree TachoSpell *open = g_new(TachoSpell, trace->threads->len);
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    open[thread].start = NO_SPELL;
  Scanner scanner = { trace, scan, open };
  if (!tacho_trace_walk(trace, INT64_MIN, scan->wanted, take_step, &scanner, cancellable))
    return false;
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++) {
    if (open[thread].start != NO_SPELL) {
      open[thread].flags |= TACHO_SPELL_LAST;
      report(&scanner, &open[thread]);
    }
  }
  return true;
}

TachoSpell
tacho_spell_at(const TachoTrace *trace, const TachoStep *from, const TachoStep *to, int64_t time)
{
  TachoSpell spell = begin_spell(trace, from);
  if (to != NULL)
    end_spell(&spell, to);
  spell.start = time;
  if (tacho_doing(spell.state, spell.flags) >= TACHO_DOING_UNKNOWN)
    return spell;
  int64_t seen_until;
  const TachoGaps *gaps = find_blindness(trace, &spell, &seen_until);
  const uint32_t gap = time < seen_until ? tacho_gaps_find_in(gaps, time, seen_until) : TACHO_NO_ROW;
  if (time < seen_until && (gap == TACHO_NO_ROW || gaps->rows.ts[gap] > time)) {
    spell.end = gap != TACHO_NO_ROW ? gaps->rows.ts[gap] : seen_until;
    return spell;
  }
  if (gap != TACHO_NO_ROW)
    spell.end = MIN(gaps->end[gap], seen_until);
  spell.state = TACHO_STATE_NOT_RECORDED;
  spell.flags = 0;
  return spell;
}

static uint32_t
find_reason_in(const TachoBlockedReasons *reasons, TachoThreadId thread, int64_t first, int64_t last)
{
  for (uint32_t row = tacho_rows_count_before(&reasons->rows, first, 0);
       row < reasons->rows.count && reasons->rows.ts[row] <= last; row++)
    if (reasons->thread[row] == thread)
      return row;
  return TACHO_NO_ROW;
}

uint32_t
tacho_trace_find_blocked_reason(const TachoTrace *trace, const TachoStep *from, int64_t end)
{
  const TachoRows *switches = &tacho_trace_cpu(trace, from->cpu)->sched.switches.rows;
  const int64_t ran_since = from->row > 0 ? switches->ts[from->row - 1] : INT64_MIN;
  const uint32_t leading = find_reason_in(&trace->blocked_reasons, from->thread,
                                          MAX(ran_since, from->ts - REASON_LEAD_NS + 1), from->ts);
  return leading != TACHO_NO_ROW ? leading
                                 : find_reason_in(&trace->blocked_reasons, from->thread,
                                                  MAX(from->ts, end - REASON_LEAD_NS), end + REASON_LAG_NS);
}

TachoDoing
tacho_doing(TachoTaskState state, uint8_t flags)
{
  if (flags & TACHO_SPELL_BROKEN || state & (TACHO_STATE_INVALID | TACHO_STATE_NOT_RECORDED))
    return TACHO_DOING_UNKNOWN;
  if (state == TACHO_STATE_RUNNING)
    return TACHO_DOING_RUNNING;
  if (tacho_task_state_is_runnable(state))
    return flags & TACHO_SPELL_FROM_WAKEUP ? TACHO_DOING_RUNNABLE : TACHO_DOING_PREEMPTED;
  if (state & (TACHO_STATE_EXITED | TACHO_STATE_ZOMBIE | TACHO_STATE_DEAD))
    return TACHO_DOING_EXITED;
  if (state & TACHO_STATE_SLEEPING || tacho_task_state_is_idle(state))
    return TACHO_DOING_SLEEPING;
  return state & TACHO_STATE_UNINTERRUPTIBLE ? TACHO_DOING_UNINTERRUPTIBLE : TACHO_DOING_OTHER;
}

const char *
tacho_spell_describe(const TachoSpell *spell)
{
  return spell->flags & TACHO_SPELL_FROM_WAKEUP ? C_("thread state", "Runnable")
                                                : tacho_task_state_describe(spell->state);
}

static inline TachoDoing
doing_in(const TachoRows *rows, uint32_t row)
{
  return tacho_doing(((const TachoStates *)rows)->state[row], ((const TachoStates *)rows)->flags[row]);
}

static inline bool
is_running(const TachoRows *rows, uint32_t row)
{
  return doing_in(rows, row) == TACHO_DOING_RUNNING;
}

static inline bool
is_runnable(const TachoRows *rows, uint32_t row)
{
  return doing_in(rows, row) == TACHO_DOING_RUNNABLE || doing_in(rows, row) == TACHO_DOING_PREEMPTED;
}

static inline bool
is_blocked(const TachoRows *rows, uint32_t row)
{
  return doing_in(rows, row) == TACHO_DOING_UNINTERRUPTIBLE;
}

typedef struct {
  TachoStates **by_thread;
  bool out_of_memory;
} Builder;

static void
keep_spell(const TachoSpell *spell, void *data)
{
  Builder *builder = data;
  TachoStates *states = builder->by_thread[spell->thread];
  if (!tacho_rows_reserve(&states->rows, 1)) {
    builder->out_of_memory = true;
    return;
  }
  const uint32_t row = states->rows.count++;
  states->rows.ts[row] = spell->start;
  states->state[row] = spell->state;
  states->flags[row] = spell->flags;
  states->cpu[row] = spell->cpu;
  states->row[row] = spell->row;
  states->function[row] = TACHO_NO_STRING;
}

static bool
is_asleep(const TachoStates *states, uint32_t row)
{
  return states->state[row] != TACHO_STATE_RUNNING && !tacho_task_state_is_runnable(states->state[row]);
}

static void
add_reason(TachoStates *states, const TachoBlockedReasons *reasons, uint32_t reason, bool as_perfetto)
{
  const int64_t ts = reasons->rows.ts[reason];
  uint32_t row = tacho_rows_find(&states->rows, ts);
  if (row == TACHO_NO_ROW)
    return;
  if (states->state[row] == TACHO_STATE_RUNNING && row + 1 < states->rows.count &&
      states->rows.ts[row + 1] - ts < REASON_LEAD_NS && is_blocked(&states->rows, row + 1))
    row++;
  while (row > 0 && !is_asleep(states, row) && !(as_perfetto && states->state[row] == TACHO_STATE_RUNNING))
    row--;
  if (!is_asleep(states, row))
    return;
  states->function[row] = reasons->function[reason];
  states->flags[row] |=
      TACHO_SPELL_HAS_REASON | (reasons->waits_for_io[reason] ? TACHO_SPELL_WAITS_FOR_IO : 0);
}

static bool
index_states(TachoStates *states)
{
  tacho_rows_trim(&states->rows);
  return tacho_time_index_build(&states->running, &states->rows, is_running) &&
         tacho_time_index_build(&states->runnable, &states->rows, is_runnable) &&
         tacho_time_index_build(&states->blocked, &states->rows, is_blocked);
}

const TachoStates *
tacho_trace_states(const TachoTrace *trace, TachoThreadId thread)
{
  return g_atomic_pointer_get(&trace->states[thread]);
}

static TachoStates *
new_states(const TachoTrace *trace, TachoThreadId thread)
{
  static const TachoColumn columns[] = {
    TACHO_COLUMN(TachoStates, state), TACHO_COLUMN(TachoStates, flags),    TACHO_COLUMN(TachoStates, cpu),
    TACHO_COLUMN(TachoStates, row),   TACHO_COLUMN(TachoStates, function), { 0 }
  };
  return g_memdup2(&(TachoStates){ .rows.columns = columns, .thread = thread, .end = trace->end },
                   sizeof(TachoStates));
}

/* Of the threads that have an entry. False when cancelled or out of memory. */
static bool
fill_states(const TachoTrace *trace, TachoStates **by_thread, const bool *wanted, bool as_perfetto,
            GCancellable *cancellable)
{
  Builder builder = { .by_thread = by_thread };
  const TachoSpellScan scan = {
    .wanted = wanted, .until = trace->end, .as_perfetto = as_perfetto, .func = keep_spell, .data = &builder
  };
  if (!tacho_spells_scan(trace, &scan, cancellable) || builder.out_of_memory)
    return false;
  const TachoBlockedReasons *reasons = &trace->blocked_reasons;
  for (uint32_t row = 0; row < reasons->rows.count; row++)
    if (by_thread[reasons->thread[row]] != NULL)
      add_reason(by_thread[reasons->thread[row]], reasons, row, as_perfetto);
  return true;
}

void
tacho_trace_build_states(const TachoTrace *trace, const GArray *threads, GCancellable *cancellable)
{
  g_autofree TachoStates **by_thread = g_new0(TachoStates *, trace->threads->len);
  g_autofree bool *wanted = g_new0(bool, trace->threads->len);
  bool wants_any = false;
  for (guint i = 0; i < threads->len; i++) {
    const TachoThreadId thread = g_array_index(threads, TachoThreadId, i);
    if (wanted[thread] || tacho_trace_states(trace, thread) != NULL)
      continue;
    wanted[thread] = wants_any = true;
    by_thread[thread] = new_states(trace, thread);
  }
  const bool is_whole = wants_any && fill_states(trace, by_thread, wanted, false, cancellable);
  /* Another thread may have been quicker. */
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    if (wanted[thread] &&
        !(is_whole && index_states(by_thread[thread]) &&
          g_atomic_pointer_compare_and_exchange(&trace->states[thread], NULL, by_thread[thread])))
      tacho_states_free(by_thread[thread]);
}

GPtrArray *
tacho_trace_dup_perfetto_states(const TachoTrace *trace, GCancellable *cancellable)
{
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_states_free);
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    g_ptr_array_add(all, new_states(trace, thread));
  return fill_states(trace, (TachoStates **)all->pdata, NULL, true, cancellable) ? g_steal_pointer(&all)
                                                                                 : NULL;
}

TachoSpell
tacho_states_spell(const TachoStates *states, uint32_t row)
{
  return (TachoSpell){
    states->rows.ts[row], row + 1 < states->rows.count ? states->rows.ts[row + 1] : states->end,
    states->thread,       states->row[row],
    states->state[row],   states->cpu[row],
    states->flags[row]
  };
}

TachoStateSums
tacho_states_sum(const TachoStates *states, uint32_t passed, int64_t time)
{
  return (TachoStateSums){ tacho_time_index_sum(&states->running, &states->rows, is_running, passed, time),
                           tacho_time_index_sum(&states->runnable, &states->rows, is_runnable, passed, time),
                           tacho_time_index_sum(&states->blocked, &states->rows, is_blocked, passed, time) };
}
