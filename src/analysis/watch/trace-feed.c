#include "analysis/watch/trace-feed.h"

#include "trace/derived/sched-walk.h"
#include "trace/leaver.h"

#define ALL_CPUS UINT32_MAX

typedef struct {
  int64_t ts;
  uint32_t cpu; /* or ALL_CPUS, for a blind spot */
  uint32_t gap; /* that begins here, or TACHO_NO_ROW */
} Edge;

typedef struct {
  TachoWatcher *watcher;
  const TachoTrace *trace;
  GArray *edges;
  guint next_edge;
  TachoStep *leavers; /* by CPU */
} Feed;

/* A thread that switched anywhere is not on a CPU that never switched. */
static bool
may_be_on_silent_cpu(const TachoTrace *trace, const bool *watched)
{
  for (TachoThreadId id = 0; watched != NULL && !trace->command_only && id < trace->threads->len; id++)
    if (watched[id] && !tacho_trace_thread(trace, id)->ran)
      return true;
  return false;
}

static bool
has_loss(const TachoGaps *gaps)
{
  return gaps->rows.count > 0 && memchr(gaps->kind, TACHO_GAP_LOST, gaps->rows.count) != NULL;
}

static gint
compare_edges(gconstpointer first, gconstpointer second)
{
  const Edge *a = first, *b = second;
  if (a->ts != b->ts)
    return a->ts < b->ts ? -1 : 1;
  /* Beginnings first, so that no moment seems to be free of gaps when it is not. */
  return (a->gap == TACHO_NO_ROW) - (b->gap == TACHO_NO_ROW);
}

static void
add_edges(GArray *edges, const TachoGaps *gaps, uint32_t cpu)
{
  for (uint32_t gap = 0; gap < gaps->rows.count; gap++) {
    g_array_append_vals(edges, &(Edge){ gaps->rows.ts[gap], cpu, gap }, 1);
    if (gap + 1 == gaps->rows.count || gaps->rows.ts[gap + 1] > gaps->end[gap])
      g_array_append_vals(edges, &(Edge){ gaps->end[gap], cpu, TACHO_NO_ROW }, 1);
  }
}

static GArray *
list_edges(const TachoTrace *trace, bool with_silent_cpus)
{
  GArray *edges = g_array_new(FALSE, FALSE, sizeof(Edge));
  for (uint32_t number = 0; number < trace->cpus->len; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    const TachoGaps *gaps = &cpu->sched.gaps;
    if (cpu->sched.switches.rows.count == 0 && !(cpu->present && with_silent_cpus) && !has_loss(gaps))
      continue;
    if (gaps->rows.count == 0 || gaps->rows.ts[0] > trace->start)
      g_array_append_vals(edges, &(Edge){ trace->start, number, TACHO_NO_ROW }, 1);
    add_edges(edges, gaps, number);
  }
  add_edges(edges, &trace->blind_spots, ALL_CPUS);
  g_array_sort(edges, compare_edges);
  return edges;
}

static bool
has_switched_in_pass(const TachoTrace *trace, const TachoRows *switches, uint32_t row, int64_t time)
{
  for (guint i = 1; row != TACHO_NO_ROW && i < trace->passes->len; i++) {
    const int64_t start = g_array_index(trace->passes, TachoPass, i).start;
    if (switches->ts[row] < start && start <= time)
      return false;
  }
  return row != TACHO_NO_ROW;
}

static TachoThreadId
find_leaver(const TachoSched *sched, uint32_t row)
{
  return row < sched->switches.rows.count ? tacho_sched_find_leaver(sched, row).thread : TACHO_NO_THREAD;
}

static void
feed_edge(const Feed *feed, const Edge *edge)
{
  if (edge->cpu == ALL_CPUS) {
    tacho_watcher_set_blind(feed->watcher, edge->ts, edge->gap != TACHO_NO_ROW);
    return;
  }
  const TachoSched *sched = &tacho_trace_cpu(feed->trace, edge->cpu)->sched;
  const uint32_t row = tacho_rows_find(&sched->switches.rows, edge->ts);
  if (edge->gap == TACHO_NO_ROW && row != TACHO_NO_ROW)
    tacho_watcher_see_cpu(feed->watcher, edge->ts, edge->cpu, sched->switches.thread[row]);
  else if (edge->gap != TACHO_NO_ROW && sched->gaps.kind[edge->gap] == TACHO_GAP_UNKNOWN &&
           !has_switched_in_pass(feed->trace, &sched->switches.rows, row, edge->ts))
    tacho_watcher_await_cpu(feed->watcher, edge->ts, edge->cpu,
                            find_leaver(sched, row != TACHO_NO_ROW ? row + 1 : 0));
  else
    tacho_watcher_lose_cpu(feed->watcher, edge->ts, edge->cpu);
}

static inline void
feed_edges_before(Feed *feed, int64_t time)
{
  for (; feed->next_edge < feed->edges->len && g_array_index(feed->edges, Edge, feed->next_edge).ts < time;
       feed->next_edge++)
    feed_edge(feed, &g_array_index(feed->edges, Edge, feed->next_edge));
}

static bool
feed_step(const TachoStep *step, void *data)
{
  Feed *feed = data;
  feed_edges_before(feed, step->ts);
  if (step->kind == TACHO_STEP_WAKEUP) {
    tacho_watcher_wakeup(feed->watcher, step->ts, step->thread);
  } else if (step->kind == TACHO_STEP_SWITCH_OUT) {
    feed->leavers[step->cpu] = *step;
  } else {
    const TachoStep *leaver = &feed->leavers[step->cpu];
    const bool is_unnamed = step->thread != TACHO_IDLE_THREAD &&
                            tacho_trace_thread(feed->trace, step->thread)->name == TACHO_NO_STRING;
    const TachoSwitches *switches = &tacho_trace_cpu(feed->trace, step->cpu)->sched.switches;
    const bool ends_slice = step->row > 0 && switches->thread[step->row - 1] == leaver->thread;
    tacho_watcher_switch(feed->watcher, &(TachoSwitch){ .ts = step->ts,
                                                        .cpu = step->cpu,
                                                        .prev = leaver->thread,
                                                        .prev_state = leaver->state,
                                                        .next = step->thread,
                                                        .next_is_unnamed = is_unnamed,
                                                        .row = step->row,
                                                        .ends_slice = ends_slice });
  }
  return tacho_watcher_is_observed(feed->watcher);
}

bool
tacho_watcher_feed_trace(TachoWatcher *watcher, const TachoTrace *trace, const bool *watched,
                         GCancellable *cancellable)
{
  g_autoptr(GArray) edges = list_edges(trace, may_be_on_silent_cpu(trace, watched));
  g_autofree TachoStep *leavers = g_new0(TachoStep, trace->cpus->len + 1);
  Feed feed = { .watcher = watcher, .trace = trace, .edges = edges, .leavers = leavers };
  if (!tacho_trace_walk(trace, INT64_MIN, NULL, feed_step, &feed, cancellable))
    return false;
  feed_edges_before(&feed, trace->end);
  tacho_watcher_finish(watcher, trace->end);
  return !g_cancellable_is_cancelled(cancellable);
}
