#include "analysis/sched/waits.h"

#include "analysis/analyses.h"
#include "analysis/sched/holders.h"
#include "analysis/table/cells.h"
#include "base/format.h"

#include <glib/gi18n.h>

static int64_t
idle_while_online(const TachoCpu *cpu, int64_t start, int64_t end)
{
  return tacho_sched_idle_time(&cpu->sched, start, end) - tacho_cpu_offline_time(cpu, start, end);
}

static TachoWaitContext
context_of(const TachoTrace *trace, const TachoHolding *wait)
{
  TachoWaitContext context = { .holder = wait->holder, .held = wait->held, .idle_cpu = TACHO_MAX_CPUS };
  /* In a trace of one command, a blank is any other program. */
  for (uint32_t number = 0; number < trace->cpus->len && !trace->command_only; number++) {
    const TachoCpu *other = tacho_trace_cpu(trace, number);
    const int64_t idle = number != wait->cpu && atomic_load(&other->sched_indexed)
                             ? idle_while_online(other, wait->start, wait->end)
                             : 0;
    if (idle > context.idle) {
      context.idle_cpu = number;
      context.idle = idle;
    }
  }
  return context;
}

TachoWaitContext
tacho_wait_find_idle_cpu(const TachoTrace *trace, uint32_t cpu, int64_t start, int64_t end)
{
  return context_of(trace, &(TachoHolding){ start, end, cpu, .holder = TACHO_NO_THREAD });
}

TachoWaitContext
tacho_wait_explain(const TachoTrace *trace, uint32_t cpu, int64_t start, int64_t end)
{
  TachoHolding holding = { start, end, cpu };
  tacho_holders_find(trace, &holding, 1, NULL);
  return context_of(trace, &holding);
}

uint64_t
tacho_waits_for_each(const TachoScope *scope, TachoWaitFunc func, void *data, GCancellable *cancellable)
{
  const TachoTrace *trace = scope->trace;
  /* One that ends where the range starts belongs to the range before. */
  const int64_t earliest_end = scope->start + (scope->start > trace->start);
  uint64_t left_out = 0;
  for (uint32_t cpu = 0; cpu < trace->cpus->len && !g_cancellable_is_cancelled(cancellable); cpu++) {
    const TachoSwitches *switches = &tacho_trace_cpu(trace, cpu)->sched.switches;
    for (uint32_t row = tacho_rows_count_before(&switches->rows, earliest_end, 0);
         row < switches->rows.count && switches->rows.ts[row] <= scope->end &&
         tacho_scope_has_cpu(scope, cpu);
         row++) {
      if (switches->ready_row[row] == TACHO_NO_ROW || !tacho_scope_has_thread(scope, switches->thread[row]))
        continue;
      const TachoSched *cause =
          &tacho_trace_cpu(trace, switches->ready_cpu[row] & TACHO_READY_CPU_MASK)->sched;
      const TachoRows *events =
          switches->ready_cpu[row] & TACHO_READY_BY_SWITCH ? &cause->switches.rows : &cause->wakeups.rows;
      const int64_t start = events->ts[switches->ready_row[row]], end = switches->rows.ts[row];
      if (tacho_gaps_find_in(&trace->blind_spots, start, end) != TACHO_NO_ROW)
        left_out++;
      else
        func(switches->thread[row], (TachoWait){ end - start, { cpu, row } }, data);
    }
  }
  return left_out;
}

static char *
dup_remark(const TachoTrace *trace, uint64_t left_out)
{
  if (!trace->has_sched)
    return g_strdup(_("The trace has no scheduling data"));
  if (!trace->has_wakeups)
    return g_strdup(_("Wakeups were not recorded, so these are only the waits after a preemption"));
  return left_out > 0
             ? g_strdup_printf(ngettext("%s wait is left out, because the trace misses some of its time",
                                        "%s waits are left out, because the trace misses some of their time",
                                        left_out),
                               tacho_format_count(left_out).text)
             : NULL;
}

typedef struct {
  GArray *waits;
  uint32_t limit;
  int64_t shortest_kept;
} Longest;

static gint
compare_waits(gconstpointer a, gconstpointer b)
{
  const int64_t first = ((const TachoWait *)a)->length, second = ((const TachoWait *)b)->length;
  return (first < second) - (first > second);
}

static void
drop_shorter(Longest *longest)
{
  g_array_sort(longest->waits, compare_waits);
  if (longest->waits->len < longest->limit)
    return;
  g_array_set_size(longest->waits, longest->limit);
  longest->shortest_kept = g_array_index(longest->waits, TachoWait, longest->limit - 1).length;
}

static void
keep_if_long(TachoThreadId thread, TachoWait wait, void *data)
{
  Longest *longest = data;
  if (wait.length <= longest->shortest_kept)
    return;
  g_array_append_val(longest->waits, wait);
  if (longest->waits->len / 2 > longest->limit)
    drop_shorter(longest);
}

static void
add_wait(TachoReport *report, const TachoWait *wait, const TachoHolding *holding)
{
  static const char *const causes[] = {
    [TACHO_READY_WOKEN] = NC_("table cell", "woken"),
    [TACHO_READY_WOKEN_BY_INTERRUPT] = NC_("table cell", "interrupt"),
    [TACHO_READY_CREATED] = NC_("table cell", "created"),
    [TACHO_READY_PREEMPTED] = NC_("table cell", "preempted"),
  };
  const TachoTrace *trace = report->trace;
  const TachoSchedSlice slice = tacho_sched_slice_read(trace, wait->slice);
  const TachoWaitContext context = context_of(trace, holding);
  const bool has_agent =
      slice.cause != TACHO_READY_WOKEN_BY_INTERRUPT && slice.cause_thread != TACHO_IDLE_THREAD;
  const TachoThreadId agent = has_agent ? slice.cause_thread : TACHO_NO_THREAD;
  tacho_report_add(
      report, (TachoPlace){ TACHO_PLACE_CPU_SLICE, wait->slice.cpu, wait->slice.row },
      (TachoCell[]){
          tacho_cell_integer(slice.ready_at), tacho_cell_integer(wait->length),
          tacho_cell_tid(trace, slice.thread), tacho_cell_thread(trace, slice.thread),
          tacho_cell_process(trace, tacho_trace_thread(trace, slice.thread)->process),
          tacho_cell_text(causes[slice.cause]), tacho_cell_tid(trace, agent), tacho_cell_thread(trace, agent),
          tacho_cell_integer(wait->slice.cpu), tacho_cell_tid(trace, context.holder),
          context.holder == TACHO_IDLE_THREAD ? tacho_cell_text("<idle>")
                                              : tacho_cell_thread(trace, context.holder),
          context.holder != TACHO_NO_THREAD ? tacho_cell_integer(context.held) : TACHO_UNKNOWN_CELL,
          context.idle > 0 ? tacho_cell_integer(context.idle_cpu) : TACHO_UNKNOWN_CELL,
          trace->command_only ? TACHO_UNKNOWN_CELL : tacho_cell_integer(context.idle) });
}

TachoReport *
tacho_waits_report_longest(const TachoScope *scope, uint32_t limit, GCancellable *cancellable)
{
  static const TachoReportColumn headings[] = {
    { "ts", N_("Start"), TACHO_COLUMN_AS_TIMESTAMP },
    /* Translators: a noun, the time spent waiting for a CPU. */
    { "wait_ns", N_("Wait"), TACHO_COLUMN_AS_DURATION },
    { "tid", N_("TID"), TACHO_COLUMN_AS_ID },
    { "thread", N_("Thread") },
    { "process" },
    { "cause", N_("Cause"), TACHO_COLUMN_AS_WORD },
    { "cause_tid" },
    /* Translators: the thread that woke or preempted it. */
    { "cause_thread", N_("By") },
    { "cpu", N_("CPU"), TACHO_COLUMN_AS_ID },
    { "holder_tid" },
    { "holder", N_("Held By") },
    { "held_ns", N_("Held For"), TACHO_COLUMN_AS_DURATION },
    { "idle_cpu", N_("Idle CPU"), TACHO_COLUMN_AS_ID },
    { "idle_ns", N_("Idle For"), TACHO_COLUMN_AS_DURATION },
    { NULL },
  };
  g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(TachoWait));
  Longest longest = { .waits = waits, .limit = limit, .shortest_kept = -1 };
  g_autoptr(TachoReport) report = tacho_report_new(scope->trace, headings);
  report->remark = dup_remark(scope->trace, tacho_waits_for_each(scope, keep_if_long, &longest, cancellable));
  drop_shorter(&longest);

  g_autofree TachoHolding *holdings = g_new(TachoHolding, waits->len + 1);
  for (guint i = 0; i < waits->len; i++) {
    const TachoWait *wait = &g_array_index(waits, TachoWait, i);
    const int64_t end =
        tacho_trace_cpu(scope->trace, wait->slice.cpu)->sched.switches.rows.ts[wait->slice.row];
    holdings[i] = (TachoHolding){ end - wait->length, end, wait->slice.cpu };
  }
  tacho_holders_find(scope->trace, holdings, waits->len, cancellable);
  for (guint i = 0; i < waits->len && !g_cancellable_is_cancelled(cancellable); i++)
    add_wait(report, &g_array_index(waits, TachoWait, i), &holdings[i]);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&report);
}

typedef struct {
  GArray *lengths; /* or NULL */
  int64_t total;
  TachoWait longest;
} ThreadWaits;

static void
keep_by_thread(TachoThreadId thread, TachoWait wait, void *data)
{
  ThreadWaits *waits = (ThreadWaits *)data + thread;
  if (waits->lengths == NULL || wait.length > waits->longest.length)
    waits->longest = wait;
  if (waits->lengths == NULL)
    waits->lengths = g_array_new(FALSE, FALSE, sizeof(int64_t));
  g_array_append_val(waits->lengths, wait.length);
  waits->total += wait.length;
}

TachoReport *
tacho_waits_report_by_thread(const TachoScope *scope, GCancellable *cancellable)
{
  static const TachoReportColumn headings[] = {
    { "tid", N_("TID"), TACHO_COLUMN_AS_ID },
    { "thread", N_("Thread") },
    { "pid" },
    { "process", N_("Process"), .is_shown_first = true },
    { "waits", N_("Waits"), TACHO_COLUMN_AS_COUNT },
    { "total_ns", N_("Total"), TACHO_COLUMN_AS_DURATION },
    { "median_ns", N_("Median"), TACHO_COLUMN_AS_DURATION },
    { "p99_ns", N_("99th Percentile"), TACHO_COLUMN_AS_DURATION },
    { "max_ns", N_("Longest"), TACHO_COLUMN_AS_DURATION },
    { NULL },
  };
  const TachoTrace *trace = scope->trace;
  g_autofree ThreadWaits *threads = g_new0(ThreadWaits, trace->threads->len);
  g_autoptr(TachoReport) report = tacho_report_new(trace, headings);
  report->remark = dup_remark(trace, tacho_waits_for_each(scope, keep_by_thread, threads, cancellable));
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++) {
    const ThreadWaits *waits = &threads[thread];
    g_autoptr(GArray) lengths = waits->lengths;
    const TachoProcessId process = tacho_trace_thread(trace, thread)->process;
    if (lengths == NULL || g_cancellable_is_cancelled(cancellable))
      continue;
    tacho_times_sort(lengths);
    tacho_report_add(
        report, (TachoPlace){ TACHO_PLACE_CPU_SLICE, waits->longest.slice.cpu, waits->longest.slice.row },
        (TachoCell[]){ tacho_cell_tid(trace, thread), tacho_cell_thread(trace, thread),
                       tacho_cell_pid(trace, process), tacho_cell_process(trace, process),
                       tacho_cell_integer(lengths->len), tacho_cell_integer(waits->total),
                       tacho_cell_percentile(lengths, 50), tacho_cell_percentile(lengths, 99),
                       tacho_cell_integer(waits->longest.length) });
  }
  tacho_report_sort(report, tacho_report_column(report, "total_ns"), true);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&report);
}

static TachoReport *
run(const TachoAnalysisRequest *request, GCancellable *cancellable)
{
  if (request->variant != 0)
    return tacho_waits_report_by_thread(&request->scope, cancellable);
  return tacho_waits_report_longest(&request->scope, request->limit > 0 ? request->limit : UINT32_MAX,
                                    cancellable);
}

static void
annotate(const TachoAnalysisRequest *request, TachoReport *report)
{
  if (request->variant != 0 || request->limit == 0 || tacho_report_count_rows(report) < request->limit)
    return;
  g_autofree char *remark =
      g_strdup_printf(_("Only the longest %s"), tacho_format_count(request->limit).text);
  tacho_report_add_remark(report, remark);
}

const TachoAnalysis tacho_waits_analysis = {
  .name = "waits",
  .variants = {
    { "wait", N_("Longest Waits"), TACHO_TAKES_THREADS | TACHO_TAKES_CPUS | TACHO_TAKES_LIMIT },
    { "thread", N_("By Thread"), TACHO_TAKES_THREADS | TACHO_TAKES_CPUS },
  },
  .run = run,
  .title = N_("_Waits"),
  .tooltip = N_("Who waited for a CPU, and why"),
  .when_empty = N_("No wait for a CPU ends here"),
  .applies = tacho_trace_has_sched,
  .annotate = annotate,
  .summary = N_("The longest waits for a CPU, and their causes"),
  .help = N_("Print the longest waits for a CPU with their causes, or each thread’s."),
};
