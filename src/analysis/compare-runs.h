/* The differences between two sets of runs, told apart from their noise. Only one trace is needed at a time.
 */
#pragma once

#include "analysis/compare.h"

typedef struct TachoRuns TachoRuns;

typedef enum {
  TACHO_SIDE_BEFORE,
  TACHO_SIDE_AFTER,
} TachoSide;

/* With `processes`, which ends with NULL and must outlive it, only what is of those programs is kept. */
TachoRuns *tacho_runs_new(TachoComparison kinds, const char *const *processes);
void tacho_runs_free(TachoRuns *runs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoRuns, tacho_runs_free)

/* False when cancelled, or when the trace lacks its end or too much of its scheduling to be compared; it is
 * then left out. */
bool tacho_runs_add(TachoRuns *runs, TachoSide side, const TachoScope *scope,
                    const TachoSpecBindings *bindings, GCancellable *cancellable);
uint32_t tacho_runs_count(const TachoRuns *runs, TachoSide side);
/* Whether both sides have a run with CPU times. */
bool tacho_runs_have_cpu_time(const TachoRuns *runs);
/* One of the `processes` that is in no run, or NULL. */
const char *tacho_runs_find_absent_process(const TachoRuns *runs);

/* Counts the times, of the whole, a process or a thread, that rose by more than the percentage and beyond the
 * noise. Each side has a run. Which kinds are `shown` changes neither that count nor a verdict. */
TachoReport *tacho_runs_report(const TachoRuns *runs, TachoComparison shown, double limit,
                               uint32_t *above_limit);
