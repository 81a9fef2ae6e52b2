#include "trace/derived/sched-window.h"

#define NO_STEP ((TachoStep){ .thread = TACHO_NO_THREAD })
/* As a thread's earliest step ahead. */
#define NOT_SEEN INT64_MAX
#define NEVER (INT64_MAX - 1)

enum {
  SHORTEST_REACH_NS = 1000 * 1000
};

typedef struct {
  TachoStep step;
  uint32_t next; /* of the same thread, or TACHO_NO_ROW */
} Link;

/* One thread's place among the links. */
typedef struct {
  uint32_t passed;
  uint32_t coming;
  uint32_t last;
} Cursor;

struct TachoSchedWindow {
  const TachoTrace *trace;
  int64_t limit;
  uint32_t capacity;

  /* The stretch whose steps it holds. */
  int64_t start;
  int64_t end;
  GArray *links;
  Cursor *cursors; /* by thread, as are the times below */

  /* When each thread last took a step before the stretch, and first does after it, as far as it was looked.
   */
  int64_t *latest;
  int64_t looked_back_to;
  int64_t *earliest;
  int64_t looked_ahead_to;
};

TachoSchedWindow *
tacho_sched_window_new(const TachoTrace *trace, int64_t end, uint32_t capacity)
{
  g_return_val_if_fail(trace != NULL && capacity > 0, NULL);
  const guint threads = trace->threads->len;
  TachoSchedWindow *window = g_new(TachoSchedWindow, 1);
  *window = (TachoSchedWindow){ .trace = trace,
                                .limit = end,
                                .capacity = capacity,
                                .start = INT64_MIN,
                                .end = INT64_MIN,
                                .links = g_array_new(FALSE, FALSE, sizeof(Link)),
                                .cursors = g_new(Cursor, threads),
                                .latest = g_new(int64_t, threads),
                                .earliest = g_new(int64_t, threads) };
  for (TachoThreadId thread = 0; thread < threads; thread++) {
    window->latest[thread] = INT64_MIN;
    window->earliest[thread] = NOT_SEEN;
  }
  return window;
}

void
tacho_sched_window_free(TachoSchedWindow *window)
{
  g_array_unref(window->links);
  g_free(window->cursors);
  g_free(window->latest);
  g_free(window->earliest);
  g_free(window);
}

static Link *
link_at(const TachoSchedWindow *window, uint32_t index)
{
  return &g_array_index(window->links, Link, index);
}

static bool
hold_step(const TachoStep *step, void *data)
{
  TachoSchedWindow *window = data;
  const uint32_t index = window->links->len;
  if (step->ts >= window->end ||
      (index >= window->capacity && step->ts > link_at(window, index - 1)->step.ts)) {
    window->end = MIN(window->end, step->ts);
    return false;
  }
  if (step->thread == TACHO_IDLE_THREAD)
    return true;
  Cursor *cursor = &window->cursors[step->thread];
  g_array_append_vals(window->links, &(Link){ *step, TACHO_NO_ROW }, 1);
  if (cursor->last != TACHO_NO_ROW)
    link_at(window, cursor->last)->next = index;
  else
    cursor->coming = index;
  cursor->last = index;
  return true;
}

static void
move_to(TachoSchedWindow *window, int64_t time)
{
  if (window->start == INT64_MIN)
    window->looked_back_to = time;
  else
    tacho_trace_note_step_times(window->trace, window->start, time, TACHO_KEEP_LATEST, window->latest);
  for (TachoThreadId thread = 0; thread < window->trace->threads->len; thread++)
    window->cursors[thread] = (Cursor){ TACHO_NO_ROW, TACHO_NO_ROW, TACHO_NO_ROW };
  g_array_set_size(window->links, 0);
  window->start = time;
  window->end = window->limit;
  tacho_trace_walk(window->trace, time, NULL, hold_step, window, NULL);

  /* A step that is still ahead is kept, or a long wait would be searched to its end at every move. */
  for (TachoThreadId thread = 0; thread < window->trace->threads->len; thread++)
    if (window->earliest[thread] < window->end)
      window->earliest[thread] = NOT_SEEN;
  window->looked_ahead_to = window->end;
}

typedef struct {
  TachoThreadId thread;
  int64_t time;
  TachoTimeToKeep keep;
  TachoStep found;
} Search;

static bool
match_step(const TachoStep *step, void *data)
{
  Search *search = data;
  if (step->ts > search->time)
    return false;
  if (step->thread != search->thread)
    return true;
  search->found = *step;
  return search->keep == TACHO_KEEP_LATEST;
}

/* A thread may take several steps at one time, whose order only a walk knows. */
static TachoStep
read_step(const TachoTrace *trace, TachoThreadId thread, int64_t time, TachoTimeToKeep keep)
{
  Search search = { thread, time, keep, NO_STEP };
  tacho_trace_walk(trace, time, NULL, match_step, &search, NULL);
  return search.found;
}

/* These two look twice as far each time. */
static TachoStep
look_back(TachoSchedWindow *window, TachoThreadId thread)
{
  const TachoTrace *trace = window->trace;
  const int64_t first = MAX(trace->start, tacho_trace_thread(trace, thread)->start - SHORTEST_REACH_NS);
  while (window->latest[thread] == INT64_MIN && window->looked_back_to > first) {
    const int64_t end = window->looked_back_to;
    window->looked_back_to = MAX(end - MAX(window->start - end, SHORTEST_REACH_NS), trace->start);
    tacho_trace_note_step_times(trace, window->looked_back_to, end, TACHO_KEEP_LATEST, window->latest);
  }
  return window->latest[thread] != INT64_MIN
             ? read_step(trace, thread, window->latest[thread], TACHO_KEEP_LATEST)
             : NO_STEP;
}

static TachoStep
look_ahead(TachoSchedWindow *window, TachoThreadId thread)
{
  const TachoTrace *trace = window->trace;
  while (window->earliest[thread] == NOT_SEEN && window->looked_ahead_to <= trace->end) {
    const int64_t start = window->looked_ahead_to;
    window->looked_ahead_to += MIN(MAX(start - window->end, SHORTEST_REACH_NS), trace->end - start + 1);
    tacho_trace_note_step_times(trace, start, window->looked_ahead_to, TACHO_KEEP_EARLIEST, window->earliest);
  }
  if (window->earliest[thread] == NOT_SEEN)
    for (TachoThreadId other = 0; other < trace->threads->len; other++)
      window->earliest[other] = MIN(window->earliest[other], NEVER);
  return window->earliest[thread] != NEVER
             ? read_step(trace, thread, window->earliest[thread], TACHO_KEEP_EARLIEST)
             : NO_STEP;
}

TachoStepPair
tacho_sched_window_find(TachoSchedWindow *window, TachoThreadId thread, int64_t time)
{
  if (time >= window->end)
    move_to(window, time);
  Cursor *cursor = &window->cursors[thread];
  while (cursor->coming != TACHO_NO_ROW && link_at(window, cursor->coming)->step.ts <= time) {
    cursor->passed = cursor->coming;
    cursor->coming = link_at(window, cursor->coming)->next;
  }
  return (TachoStepPair){
    .last =
        cursor->passed != TACHO_NO_ROW ? link_at(window, cursor->passed)->step : look_back(window, thread),
    .next =
        cursor->coming != TACHO_NO_ROW ? link_at(window, cursor->coming)->step : look_ahead(window, thread),
  };
}
