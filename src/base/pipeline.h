/* Passes batches through stages, which run side by side on several threads. */
#pragma once

#include <stdint.h>

#define TACHO_MAX_STAGES 4

typedef enum {
  TACHO_STAGE_GO_ON,
  TACHO_STAGE_LAST_BATCH, /* from the first stage: the others still get this one */
  TACHO_STAGE_GIVE_UP,
} TachoStageOutcome;

/* `slot` is where the batch lies: it is the stage's alone during the call. */
typedef TachoStageOutcome (*TachoStageFunc)(uint32_t stage, uint32_t slot, void *data);

/* Each stage takes the batches in order, one at a time, but on any thread; so one thread alone gets through
 * too. The calling thread favours the first stage. At most `slots` batches are under way. */
void tacho_pipeline_run(uint32_t stages, uint32_t slots, TachoStageFunc func, void *data);
