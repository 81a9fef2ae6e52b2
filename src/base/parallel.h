/* A loop whose turns run on several threads. */
#pragma once

#include <stdint.h>

typedef void (*TachoParallelFunc)(uint32_t item, void *data);

/* Calls `func` for each item below `count`, and returns when all calls have. The calling thread takes item 0,
 * and any that no other thread is free for; so no item may wait for one that has not begun. TACHO_THREADS in
 * the environment sets the number of threads. */
void tacho_parallel_for(uint32_t count, TachoParallelFunc func, void *data);
