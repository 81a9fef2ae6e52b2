/* Merges many sets of rows, each in time order, into one order. */
#pragma once

#include "trace/storage/rows.h"

typedef struct TachoMerge TachoMerge;

/* Of rows with equal times, those of the earlier set come first. */
TachoMerge *tacho_merge_new(const TachoRows *const *sets, uint32_t count, uint32_t room);
void tacho_merge_free(TachoMerge *merge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoMerge, tacho_merge_free)

/* Gives the set of each of the next rows, at most `room` of them, and returns how many: 0 only at the end. It
 * never reads the time of such a row again, so another thread may then overwrite it. */
uint32_t tacho_merge_next(TachoMerge *merge, uint32_t *sets);
