#include "recorder/counters.h"

#include <stdlib.h>

#include "recorder/group.h"

struct TachoCounters {
  TachoGroup *groups[TACHO_MAX_GROUPS];
  size_t n_groups;
};

TachoCounters *
tacho_counters_open(TachoSourceContext *context, TachoFailure *failure)
{
  const TachoSettings *settings = context->settings;
  TachoCounters *counters = tacho_allocate(1, sizeof *counters);
  for (size_t i = 0; i < settings->n_groups; i++) {
    TachoGroup *group = tacho_group_open(context, &settings->groups[i], failure);
    if (group == NULL) {
      tacho_counters_free(counters);
      return NULL;
    }
    counters->groups[counters->n_groups++] = group;
  }
  return counters;
}

void
tacho_counters_free(TachoCounters *counters)
{
  if (counters == NULL)
    return;
  for (size_t i = 0; i < counters->n_groups; i++)
    tacho_group_free(counters->groups[i]);
  free(counters);
}

size_t
tacho_counters_list_rings(TachoCounters *counters, TachoRings *list[TACHO_MAX_COUNTER_RINGS])
{
  size_t count = 0;
  for (size_t i = 0; i < counters->n_groups; i++)
    list[count++] = tacho_group_rings(counters->groups[i]);
  return count;
}

void
tacho_counters_start(TachoCounters *counters)
{
  for (size_t i = 0; i < counters->n_groups; i++)
    tacho_group_start(counters->groups[i]);
}

void
tacho_counters_drain(TachoCounters *counters, uint64_t until)
{
  for (size_t i = 0; i < counters->n_groups; i++)
    tacho_group_drain(counters->groups[i], until);
}

void
tacho_counters_stop(TachoCounters *counters)
{
  for (size_t i = 0; i < counters->n_groups; i++)
    tacho_group_stop(counters->groups[i]);
}

void
tacho_counters_finish(TachoCounters *counters)
{
  for (size_t i = 0; i < counters->n_groups; i++)
    tacho_group_finish(counters->groups[i]);
}
