#include "cut/edges.h"

#include "trace/derived/thread-states.h"
#include "trace/leaver.h"

/* The time of a step that there is not. */
#define NO_STEP INT64_MIN

TachoStep
tacho_cut_find_leaver(const TachoCpu *cpu, uint32_t row)
{
  const TachoStray leaver = tacho_sched_find_leaver(&cpu->sched, row);
  return (TachoStep){ TACHO_STEP_SWITCH_OUT,   cpu->sched.switches.rows.ts[row],
                      .thread = leaver.thread, .state = leaver.state,
                      .cpu = cpu->number,      .row = row };
}

/* In the order of tacho_trace_walk(). */
static bool
comes_before(const TachoStep *a, const TachoStep *b)
{
  if (a->ts != b->ts)
    return a->ts < b->ts;
  if (a->cpu == b->cpu && a->row != b->row && a->kind != TACHO_STEP_WAKEUP && b->kind != TACHO_STEP_WAKEUP)
    return a->row < b->row;
  return a->kind != b->kind ? a->kind < b->kind : a->cpu < b->cpu;
}

/* By thread, in some stretch of time. */
typedef struct {
  TachoStep first;
  TachoStep last_out;
  TachoStep last;
} Steps;

static inline void
note(Steps *threads, TachoStep step)
{
  Steps *steps = &threads[step.thread];
  if (steps->first.ts == NO_STEP || comes_before(&step, &steps->first))
    steps->first = step;
  if (step.kind == TACHO_STEP_SWITCH_OUT && comes_before(&steps->last_out, &step))
    steps->last_out = step;
  if (comes_before(&steps->last, &step))
    steps->last = step;
}

/* One CPU after another, which is several times as fast as a walk in time order. */
static Steps *
scan(const TachoCutter *cutter, int64_t start, int64_t end)
{
  const TachoTrace *trace = cutter->trace;
  const TachoStep none = { .ts = NO_STEP };
  Steps *threads = g_new(Steps, trace->threads->len);
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    threads[thread] = (Steps){ none, none, none };
  for (uint32_t number = 0; number < trace->cpus->len && !tacho_cutter_is_cancelled(cutter); number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    const TachoSwitches *switches = &cpu->sched.switches;
    const TachoWakeups *wakeups = &cpu->sched.wakeups;
    for (uint32_t row = tacho_rows_count_before(&switches->rows, start, 0);
         row < switches->rows.count && switches->rows.ts[row] < end; row++) {
      note(threads, tacho_cut_find_leaver(cpu, row));
      note(threads,
           (TachoStep){ TACHO_STEP_SWITCH_IN, switches->rows.ts[row], switches->thread[row], number, row });
    }
    for (uint32_t row = tacho_rows_count_before(&wakeups->rows, start, 0);
         row < wakeups->rows.count && wakeups->rows.ts[row] < end; row++)
      note(threads,
           (TachoStep){ TACHO_STEP_WAKEUP, wakeups->rows.ts[row], wakeups->thread[row], number, row });
  }
  return threads;
}

static bool
has_exited(const TachoStep *step)
{
  return step->kind == TACHO_STEP_SWITCH_OUT && tacho_doing(step->state, 0) == TACHO_DOING_EXITED;
}

static int
compare_steps(gconstpointer a, gconstpointer b)
{
  return comes_before(b, a) - comes_before(a, b);
}

/* Where switches are missing, a CPU's thread may since have been seen on another. */
static void
add_running(const TachoCutter *cutter, const Steps *before, GArray *earlier)
{
  for (uint32_t cpu = 0; cpu < cutter->trace->cpus->len; cpu++) {
    const TachoSwitches *switches = &tacho_trace_cpu(cutter->trace, cpu)->sched.switches;
    const uint32_t row = tacho_rows_find(&switches->rows, cutter->start - 1);
    if (row == TACHO_NO_ROW)
      continue;
    const TachoStep step = { TACHO_STEP_SWITCH_IN, switches->rows.ts[row], switches->thread[row], cpu, row };
    if (step.thread == TACHO_IDLE_THREAD || comes_before(&step, &before[step.thread].last))
      g_array_append_val(earlier, step);
  }
}

/* The wakeups that are written again name them, even if they have exited since. */
static bool *
find_wakers(const TachoTrace *trace, const Steps *before)
{
  bool *is_waker = g_new0(bool, trace->threads->len);
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++) {
    const TachoStep *last = &before[thread].last;
    if (last->ts != NO_STEP && last->kind == TACHO_STEP_WAKEUP)
      is_waker[tacho_trace_cpu(trace, last->cpu)->sched.wakeups.waker[last->row]] = true;
  }
  return is_waker;
}

/* `tids` are those of the threads that have been added. Two with one tid are told apart by the
 * end of the first, or the birth of the second. */
static void
add_thread(const TachoCutter *cutter, const Steps *before, GHashTable *tids, GArray *earlier)
{
  const TachoStep *first = &before->first, *last = &before->last;
  const TachoThread *thread = tacho_trace_thread(cutter->trace, last->thread);
  const bool is_born =
      first->kind == TACHO_STEP_WAKEUP &&
      tacho_trace_cpu(cutter->trace, first->cpu)->sched.wakeups.kind[first->row] == TACHO_WAKEUP_NEW_TASK;
  if (!g_hash_table_add(tids, (gpointer)&thread->tid) && is_born && comes_before(first, last))
    g_array_append_vals(earlier, first, 1);
  /* The CPU that it left tells whether its next slice is a migration. */
  if (before->last_out.ts != NO_STEP)
    g_array_append_vals(earlier, &before->last_out, 1);
  if (last->kind != TACHO_STEP_SWITCH_OUT)
    g_array_append_vals(earlier, last, 1);
  if (thread->end != 0 && thread->end < cutter->start)
    g_array_append_vals(
        earlier, &(TachoStep){ TACHO_STEP_WAKEUP, thread->end, last->thread, last->cpu, TACHO_NO_ROW }, 1);
}

TachoCutEdges
tacho_cut_edges_find(const TachoCutter *cutter)
{
  g_autofree Steps *before = scan(cutter, 0, cutter->start);
  g_autofree Steps *within = scan(cutter, cutter->start, cutter->limit);
  g_autofree Steps *after = scan(cutter, cutter->limit, INT64_MAX);
  const TachoCutEdges edges = { g_array_new(FALSE, FALSE, sizeof(TachoStep)),
                                g_array_new(FALSE, FALSE, sizeof(TachoStep)) };
  g_autofree bool *is_waker = find_wakers(cutter->trace, before);
  g_autoptr(GHashTable) tids = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (TachoThreadId thread = TACHO_IDLE_THREAD + 1; thread < cutter->trace->threads->len; thread++) {
    const bool is_active = within[thread].last.ts != NO_STEP;
    const TachoStep *last = is_active ? &within[thread].last : &before[thread].last,
                    *next = &after[thread].first;
    if (last->ts != NO_STEP && last->kind != TACHO_STEP_SWITCH_IN && next->ts != NO_STEP &&
        next->kind == TACHO_STEP_SWITCH_OUT)
      g_array_append_vals(edges.strays, next, 1);
    else if (!is_active && !is_waker[thread] && has_exited(last))
      continue;
    if (before[thread].last.ts != NO_STEP)
      add_thread(cutter, &before[thread], tids, edges.earlier);
  }
  add_running(cutter, before, edges.earlier);
  g_array_sort(edges.earlier, compare_steps);
  return edges;
}

void
tacho_cut_edges_clear(TachoCutEdges *edges)
{
  g_array_unref(edges->earlier);
  g_array_unref(edges->strays);
}
