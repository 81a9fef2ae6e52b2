/* The thread that a switch takes off its CPU, and the state in which it leaves. */
#pragma once

#include "trace/cpu-sched.h"

/* Its thread is TACHO_NO_THREAD if that row has none. */
TachoStray tacho_sched_find_stray(const TachoSched *sched, uint32_t row);

static inline TachoStray
tacho_sched_find_leaver(const TachoSched *sched, uint32_t row)
{
  const TachoSwitches *switches = &sched->switches;
  if (G_LIKELY(row > 0 && switches->prev_state[row] != TACHO_STATE_NOT_RECORDED))
    return (TachoStray){ row, switches->thread[row - 1], switches->prev_state[row] };
  return tacho_sched_find_stray(sched, row);
}
