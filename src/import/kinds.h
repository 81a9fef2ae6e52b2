/* The kinds of data that import counts. */
#pragma once

#include "trace/trace.h"

typedef enum {
  TACHO_KIND_SWITCH,
  TACHO_KIND_WAKEUP,
  TACHO_KIND_FREQUENCY,
  TACHO_KIND_FREQUENCY_LIMIT,
  TACHO_KIND_IDLE,
  TACHO_KIND_SUSPEND,
  TACHO_KIND_TASK,
  TACHO_KIND_ATRACE,
  TACHO_KIND_BLOCKED_REASON,
  TACHO_KIND_MEMORY,
  TACHO_KIND_OTHER_KERNEL,
  TACHO_KIND_TRACK_EVENT,
  TACHO_KIND_PERF_SAMPLE,
  TACHO_KIND_FRAME,
  TACHO_KIND_SYSTEM_STATS,
  TACHO_KIND_OTHER_STATS,
  TACHO_KIND_PROCESS_STATS,
  TACHO_KIND_POWER,
  TACHO_KIND_LOG,
  TACHO_KIND_OTHER,
  /* What could not be used. These are problems, not counts. */
  TACHO_KIND_UNKNOWN,
  TACHO_KIND_MALFORMED,
  TACHO_KIND_CPU_PAST_LIMIT,
  TACHO_KIND_OTHER_MACHINE,
  TACHO_KIND_NO_CLOCK,
  TACHO_KIND_NO_STATE,
  TACHO_KIND_COUNT,
} TachoKind;

typedef struct {
  uint64_t of[TACHO_KIND_COUNT];
} TachoTally;

/* Adds the trace's counts and the problems among them. */
void tacho_tally_report(const TachoTally *tally, TachoTrace *trace);
