#include "import/sequence.h"

TachoSequenceState *
tacho_sequence_state_new(uint32_t id)
{
  TachoSequenceState *state = g_rc_box_new0(TachoSequenceState);
  state->id = id;
  return state;
}

TachoSequenceState *
tacho_sequence_state_ref(TachoSequenceState *state)
{
  return g_rc_box_acquire(state);
}

void
tacho_sequence_state_unref(TachoSequenceState *state)
{
  g_rc_box_release(state);
}
