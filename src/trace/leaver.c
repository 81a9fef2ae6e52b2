#include "trace/leaver.h"

#include <stdlib.h>

static int
compare_stray(const void *row, const void *stray)
{
  const uint32_t wanted = *(const uint32_t *)row, own = ((const TachoStray *)stray)->row;
  return (wanted > own) - (wanted < own);
}

TachoStray
tacho_sched_find_stray(const TachoSched *sched, uint32_t row)
{
  const TachoStray *stray = sched->strays->len > 0 ? bsearch(&row, sched->strays->data, sched->strays->len,
                                                             sizeof *stray, compare_stray)
                                                   : NULL;
  return stray != NULL ? *stray : (TachoStray){ row, TACHO_NO_THREAD, TACHO_STATE_NOT_RECORDED };
}
