/* Decodes bundles of kernel events. */
#pragma once

#include "import/kernel/event-kinds.h"
#include "import/kernel/kernel-event.h"
#include "import/pending/cpu-events.h"
#include "import/perfetto/clocks.h"
#include "import/perfetto/sequence.h"

/* What a bundle says about itself. */
typedef struct {
  TachoByteSpan body;
  bool has_cpu;
  uint32_t cpu;
  bool follows_loss;
  bool has_descriptions; /* of events that Perfetto has no layout for */

  uint32_t clock;
  bool has_snapshot;
  uint64_t snapshot_ns;
  uint64_t snapshot_boot_ns;

  bool has_previous_end;
  uint64_t previous_end_ns;

  /* For the caller to fill in. The state may be NULL. */
  TachoClockPath path;
  TachoSequenceState *state;
  uint32_t round;
  TachoEventKinds *kinds; /* without them, only the events of sched-events.h are read */
  const TachoStringPool *strings;
} TachoBundle;

/* False when the bundle names no CPU that Tacho can hold. */
bool tacho_bundle_read_header(TachoByteSpan body, TachoBundle *bundle);

void tacho_bundle_read_descriptions(const TachoBundle *bundle);

/* Events before `tracing_start` do not widen the trace. Touches nothing but `events` and its CPU. */
void tacho_bundles_decode(const TachoBundle *bundles, uint32_t count, TachoCpuEvents *events,
                          int64_t tracing_start);
