/* What a sequence's earlier packets have told its later ones. Clearing the sequence starts a new state, so a
 * packet that has to wait keeps the one of its own place in the file. */
#pragma once

#include "import/wire.h"
#include "trace/samples.h"

typedef struct {
  uint32_t id;
  uint32_t default_clock;
  TachoCounterGroup *group; /* the trace's; NULL until defaults or a sample make one */
} TachoSequenceState;

TachoSequenceState *tacho_sequence_state_new(uint32_t id);
TachoSequenceState *tacho_sequence_state_ref(TachoSequenceState *state);
void tacho_sequence_state_unref(TachoSequenceState *state);
