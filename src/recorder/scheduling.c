#include "recorder/scheduling.h"

enum {
  STATE_RUNNABLE = 0,
  STATE_SLEEPING = 1,
};

void
tacho_scheduling_begin(TachoScheduling *scheduling, bool compact, uint64_t time)
{
  *scheduling = (TachoScheduling){ .compact = compact, .running_since = time };
}

void
tacho_scheduling_note_loss(TachoScheduling *scheduling)
{
  scheduling->knows_running = false;
  scheduling->running_since = 0;
}

void
tacho_scheduling_end(TachoScheduling *scheduling, TachoBundle *bundle, uint64_t time)
{
  /* The kernel's hotplug thread would otherwise seem to run for as long as the CPU is away. */
  if (scheduling->knows_running && scheduling->running.tid != 0)
    tacho_bundle_add_switch(bundle, time, &scheduling->running, STATE_SLEEPING, NULL);
  tacho_scheduling_note_loss(scheduling);
}

void
tacho_scheduling_note_switch_in(TachoScheduling *scheduling, uint64_t time, bool is_idle)
{
  if (!scheduling->knows_running || (scheduling->running.tid == 0 && !is_idle))
    scheduling->running_since = time;
}

static void
write_plain(TachoBundle *bundle, uint64_t time, const TachoBundleThread *previous, int64_t previous_state,
            const TachoBundleThread *next)
{
  Pftrace__SchedSwitch *message = tacho_bundle_add_switch(bundle, time, previous, previous_state, next);
  if (previous != NULL)
    TACHO_SET(*message, prev_prio, previous->priority);
  TACHO_SET(*message, next_prio, next->priority);
}

void
tacho_scheduling_write_switch(TachoScheduling *scheduling, TachoBundle *bundle, uint64_t time,
                              const TachoBundleThread *previous, int64_t previous_state,
                              const TachoBundleThread *next)
{
  bool follows_on = scheduling->knows_running && scheduling->running.tid == previous->tid;
  if (!follows_on && scheduling->running_since != 0 && scheduling->running_since < time) {
    write_plain(bundle, scheduling->running_since, NULL, STATE_RUNNABLE, previous);
    follows_on = true;
  }

  /* After a gap, the plain form keeps a reader from charging the gap to the wrong thread. */
  if (follows_on && scheduling->compact)
    tacho_bundle_add_compact_switch(bundle, time, previous_state, next);
  else
    write_plain(bundle, time, previous, previous_state, next);

  scheduling->knows_running = true;
  scheduling->running = *next;
  scheduling->running_since = 0;
  scheduling->reports_leaving_idle |= previous->tid == 0;
}

uint64_t
tacho_scheduling_pending_time(const TachoScheduling *scheduling)
{
  return scheduling->knows_running && scheduling->running_since != 0 ? scheduling->running_since : UINT64_MAX;
}
