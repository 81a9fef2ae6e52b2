/* Decodes bundles of kernel events. */
#pragma once

#include "import/clocks.h"
#include "import/cpu-events.h"
#include "import/sequence.h"

typedef enum {
  TACHO_FTRACE_BOOT = 0,
  TACHO_FTRACE_MONOTONIC_RAW = 4,
} TachoFtraceClock;

/* What a bundle says about itself. */
typedef struct {
  TachoWire body;
  uint32_t cpu;
  bool follows_loss;

  uint32_t clock;
  bool has_snapshot;
  uint64_t snapshot_ns;
  uint64_t snapshot_boot_ns;

  bool has_previous_end;
  uint64_t previous_end_ns;

  /* For the caller to fill in. The state may be NULL. */
  TachoClockPath path;
  TachoSequenceState *state;
} TachoBundle;

#define TACHO_EVENT_FIELDS 8

typedef struct {
  int64_t ts;
  int32_t pid;
  uint64_t flags;
  /* The event's own fields by number. Absent ones are 0 and empty. */
  uint64_t number[TACHO_EVENT_FIELDS];
  TachoWire text[TACHO_EVENT_FIELDS];
} TachoKernelEvent;

/* False when the bundle names no CPU that Tacho can hold. */
bool tacho_bundle_read_header(TachoWire body, TachoBundle *bundle);

/* Events before `tracing_start` do not widen the trace. Touches nothing but `events` and its CPU. */
void tacho_bundle_decode(const TachoBundle *bundle, TachoCpuEvents *events, int64_t tracing_start);
