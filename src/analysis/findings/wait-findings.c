/* Threads that waited long for a CPU, at once or in all. */
#include "analysis/findings/findings-private.h"

#include "analysis/describe/subject.h"
#include "analysis/sched/waits.h"
#include "analysis/task-names.h"
#include "trace/derived/sched-window.h"
#include "trace/derived/thread-states.h"

#include <glib/gi18n.h>

#define LONG_WAIT (20 * MS)
#define LONG_WAIT_BESIDE_IDLE (10 * MS)
#define LEAST_STARVATION (200 * MS)

enum {
  NORMAL_PRIORITY = 120,
  KTHREADD_PID = 2,
  SUBJECT_WEIGHT = 4,
};

/* Without the process tree they are known by such names as "kworker/3:1" and "sugov:0". */
static bool
is_of_kernel(const TachoTrace *trace, TachoThreadId thread, const char *name)
{
  const TachoProcess *process = tacho_trace_process_of(trace, thread);
  const char *slash = strchr(name, '/');
  return (process != NULL && process->parent != TACHO_NO_PROCESS &&
          tacho_trace_process(trace, process->parent)->pid == KTHREADD_PID) ||
         (slash != NULL && g_ascii_isdigit(slash[1])) || g_str_has_prefix(name, "sugov:");
}

bool
tacho_thread_wants_speed(const TachoTrace *trace, TachoThreadId thread, int priority)
{
  static const char *const recorders[] = { "traced",         "traced_probes", "traced_perf", "perfetto",
                                           "tacho-recorder", "systing",       "trace-cmd",   NULL };
  const TachoProcessId process = tacho_trace_thread(trace, thread)->process;
  g_autofree char *program = process != TACHO_NO_PROCESS ? tacho_process_dup_program(trace, process) : NULL;
  const char *name = tacho_string_pool_get(trace->strings, tacho_trace_thread(trace, thread)->name);
  return thread != TACHO_IDLE_THREAD && priority <= NORMAL_PRIORITY && !is_of_kernel(trace, thread, name) &&
         !g_strv_contains(recorders, program != NULL ? program : name);
}

typedef struct {
  TachoThreadId thread;
  int64_t start;
  int64_t end;
  int64_t gravity;
  uint32_t idle_cpu;
  int64_t idle;
} Candidate;

/* One thread's waits at a priority that wants speed. */
typedef struct {
  int64_t total;
  int64_t first_start;
  int64_t last_end;
} ThreadWaits;

typedef struct {
  const TachoScope *scope;
  TachoProcessId subject;
  ThreadWaits *by_thread;
  uint64_t long_waits;
  Candidate worst;
} Waits;

static void
consider(Waits *waits, Candidate candidate)
{
  const TachoProcessId process = tacho_trace_thread(waits->scope->trace, candidate.thread)->process;
  candidate.gravity *= process != TACHO_NO_PROCESS && process == waits->subject ? SUBJECT_WEIGHT : 1;
  if (candidate.gravity > waits->worst.gravity)
    waits->worst = candidate;
}

static void
weigh_wait(Waits *waits, TachoThreadId thread, int priority, uint32_t cpu, int64_t start, int64_t end)
{
  const TachoTrace *trace = waits->scope->trace;
  ThreadWaits *sums = &waits->by_thread[thread];
  start = MAX(start, waits->scope->start);
  if (priority > NORMAL_PRIORITY || start >= end)
    return;
  *sums = (ThreadWaits){ sums->total + end - start, sums->total > 0 ? MIN(sums->first_start, start) : start,
                         MAX(sums->last_end, end) };
  if (end - start < LONG_WAIT_BESIDE_IDLE || !tacho_thread_wants_speed(trace, thread, priority))
    return;
  const TachoWaitContext context = tacho_wait_find_idle_cpu(trace, cpu, start, end);
  const int64_t idle = context.idle >= LONG_WAIT_BESIDE_IDLE ? context.idle : 0;
  if (end - start < LONG_WAIT && idle == 0)
    return;
  waits->long_waits++;
  consider(waits, (Candidate){ thread, start, end, end - start + idle, context.idle_cpu, idle });
}

static void
weigh_ended_wait(TachoThreadId thread, TachoWait wait, void *data)
{
  Waits *waits = data;
  const TachoSwitches *switches = &tacho_trace_cpu(waits->scope->trace, wait.slice.cpu)->sched.switches;
  const int64_t end = switches->rows.ts[wait.slice.row];
  weigh_wait(waits, thread, switches->priority[wait.slice.row], wait.slice.cpu, end - wait.length, end);
}

/* A thread that never gets a CPU again has waited longest of all. */
static void
weigh_unended_waits(Waits *waits, GCancellable *cancellable)
{
  const TachoTrace *trace = waits->scope->trace;
  const int64_t end = waits->scope->end;
  g_autoptr(TachoSchedWindow) window = tacho_sched_window_new(trace, end + 1, 1);
  for (TachoThreadId thread = TACHO_IDLE_THREAD + 1;
       thread < trace->threads->len && !g_cancellable_is_cancelled(cancellable); thread++) {
    const TachoStepPair around = tacho_sched_window_find(window, thread, end);
    const TachoStep *last = &around.last;
    if (last->thread == TACHO_NO_THREAD)
      continue;
    const TachoSched *sched = &tacho_trace_cpu(trace, last->cpu)->sched;
    const TachoSpell spell =
        tacho_spell_at(trace, last, around.next.thread != TACHO_NO_THREAD ? &around.next : NULL, last->ts);
    const TachoDoing doing = tacho_doing(spell.state, spell.flags);
    if (doing == TACHO_DOING_RUNNABLE)
      weigh_wait(waits, thread, sched->wakeups.target[last->row].priority, last->cpu, last->ts,
                 MIN(spell.end, end));
    else if (doing == TACHO_DOING_PREEMPTED && last->row > 0)
      weigh_wait(waits, thread, sched->switches.priority[last->row - 1], last->cpu, last->ts,
                 MIN(spell.end, end));
  }
}

static void
weigh_starvation(Waits *waits)
{
  const TachoScope *scope = waits->scope;
  for (TachoThreadId thread = 0; thread < scope->trace->threads->len; thread++) {
    const ThreadWaits *sums = &waits->by_thread[thread];
    if (sums->total >= MAX(LEAST_STARVATION, (scope->end - scope->start) / 2) &&
        tacho_thread_wants_speed(scope->trace, thread, NORMAL_PRIORITY))
      consider(waits, (Candidate){ .thread = thread,
                                   .start = sums->first_start,
                                   .end = sums->last_end,
                                   .gravity = sums->total });
  }
}

static char *
dup_evidence(const Waits *waits)
{
  const TachoTrace *trace = waits->scope->trace;
  const Candidate *worst = &waits->worst;
  g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  g_autofree char *process = tacho_process_dup_label(trace, worst->thread);
  if (process != NULL && !tacho_trace_is_main_thread(trace, worst->thread))
    g_ptr_array_add(parts, g_strdup_printf(_("A thread of %s"), process));
  if (worst->idle > 0)
    g_ptr_array_add(parts, g_strdup_printf(_("CPU %u was idle for %s of it"), worst->idle_cpu,
                                           tacho_format_rough_duration(worst->idle).text));
  if (waits->long_waits > 1)
    /* Translators: a number above 1. */
    g_ptr_array_add(parts, g_strdup_printf(_("All threads together had %s long waits"),
                                           tacho_format_count(waits->long_waits).text));
  return parts->len > 0 ? g_strjoinv(" · ", (char **)parts->pdata) : NULL;
}

/* In the words of its explanation. */
static char *
dup_summary(const TachoFindingSearch *search, const Candidate *worst)
{
  g_autoptr(TachoPath) path = tacho_path_new(search->trace, worst->thread, worst->start, worst->end,
                                             (TachoPathOptions){ 0 }, search->cancellable);
  g_autoptr(GArray) sums = path != NULL ? tacho_path_sum_causes(path) : NULL;
  for (guint i = 0; sums != NULL && i < sums->len; i++) {
    const TachoCauseSum *sum = &g_array_index(sums, TachoCauseSum, i);
    if (sum->example->thread == worst->thread && sum->example->cause == TACHO_CAUSE_CPU_WAIT)
      return tacho_cause_sum_dup_sentence(path, sum);
  }
  return NULL;
}

void
tacho_find_cpu_waits(const TachoFindingSearch *search)
{
  g_autofree ThreadWaits *by_thread = g_new0(ThreadWaits, search->trace->threads->len);
  Waits waits = { .scope = search->scope,
                  .subject = tacho_trace_find_subject(search->trace),
                  .by_thread = by_thread };
  tacho_waits_for_each(search->scope, weigh_ended_wait, &waits, search->cancellable);
  weigh_unended_waits(&waits, search->cancellable);
  weigh_starvation(&waits);
  const Candidate *worst = &waits.worst;
  char *summary = worst->gravity > 0 ? dup_summary(search, worst) : NULL;
  if (summary == NULL)
    return;
  const TachoTraceFinding finding = { .kind = TACHO_FINDING_OF_CPU_WAIT,
                                      .summary = summary,
                                      .evidence = dup_evidence(&waits),
                                      .start = worst->start,
                                      .end = worst->end,
                                      .thread = worst->thread,
                                      .place = { .kind = TACHO_PLACE_THREAD, .id = worst->thread },
                                      .has_explanation = true,
                                      .gravity =
                                          MIN(worst->gravity, by_thread[worst->thread].total + worst->idle) };
  tacho_findings_add(search, finding);
}
