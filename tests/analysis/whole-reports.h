/* Reports on the whole of a trace. */
#pragma once

#include "analysis/sched/residency.h"
#include "analysis/sched/usage.h"
#include "analysis/sched/waits.h"
#include "analysis/slices/slice-times.h"
#include "support/answers.h"

static inline TachoReport *
usage(const TachoTrace *trace, TachoGrouping grouping)
{
  const TachoScope scope = whole_of(trace);
  return tacho_usage_report(&scope, grouping, 0, NULL);
}

static inline TachoReport *
residency(const TachoTrace *trace)
{
  const TachoScope scope = whole_of(trace);
  return tacho_residency_report(&scope, false, NULL);
}

static inline TachoReport *
waits(const TachoTrace *trace)
{
  const TachoScope scope = whole_of(trace);
  return tacho_waits_report_longest(&scope, 10, NULL);
}

static inline TachoReport *
slices(const TachoTrace *trace)
{
  const TachoScope scope = whole_of(trace);
  return tacho_slice_times_report(&scope, TACHO_SLICES_BY_NAME, NULL);
}
