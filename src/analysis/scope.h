/* The part of a trace that a question is about, and the cells that many answers have. */
#pragma once

#include "analysis/report.h"

/* The trace has its indexes, and the range lies within it. */
typedef struct {
  const TachoTrace *trace;
  int64_t start;
  int64_t end;
  const bool *threads; /* by thread, or NULL for all */
} TachoScope;

static inline TachoScope
tacho_scope_new(const TachoTrace *trace, int64_t from, int64_t to)
{
  const int64_t start = CLAMP(from, trace->start, trace->end);
  return (TachoScope){ trace, start, CLAMP(to, start, trace->end) };
}

static inline bool
tacho_scope_has_thread(const TachoScope *scope, TachoThreadId thread)
{
  return thread != TACHO_IDLE_THREAD && (scope->threads == NULL || scope->threads[thread]);
}

/* What begins at the range's end belongs to the next range, unless the trace ends there too. */
static inline bool
tacho_scope_is_before_end(const TachoScope *scope, int64_t time)
{
  const bool takes_last_instant =
      scope->end == scope->trace->end && (scope->start < scope->end || scope->start == scope->trace->start);
  return time < scope->end + takes_last_instant;
}

/* Fills `blind` with the gaps that reach into the range and in which a thread may have changed its state
 * unseen: a CPU lost events, or the system paused. */
void tacho_find_blind_spots(const TachoTrace *trace, int64_t start, int64_t end, TachoGaps *blind);

/* "Whole trace · 2 s", or "1.25 s to 1.5 s · 250 ms". */
char *tacho_range_dup_label(const TachoTrace *trace, int64_t start, int64_t end);

static inline TachoCell
tacho_cell_percent(int64_t part, int64_t whole)
{
  return whole > 0 ? tacho_cell_real(100.0 * (double)part / (double)whole) : TACHO_UNKNOWN_CELL;
}

/* Each is unknown for TACHO_NO_THREAD or TACHO_NO_PROCESS. */
TachoCell tacho_cell_tid(const TachoTrace *trace, TachoThreadId thread);
TachoCell tacho_cell_thread(const TachoTrace *trace, TachoThreadId thread);
TachoCell tacho_cell_pid(const TachoTrace *trace, TachoProcessId process);
TachoCell tacho_cell_process(const TachoTrace *trace, TachoProcessId process);
