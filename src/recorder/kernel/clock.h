/* Kernel time to trace time.
 *
 * Events are stamped with CLOCK_MONOTONIC ("kernel time"), which the kernel can read anywhere, even
 * halfway into a suspend. The trace counts CLOCK_BOOTTIME, which also runs during one. */
#pragma once

#include "recorder/output.h"

typedef struct {
  /* What a time namespace adds to this process's CLOCK_MONOTONIC, but not to the events'. */
  int64_t namespace_offset;
  /* Kernel times after `resumed` take `offset`, the others `earlier_offset`. */
  uint64_t resumed;
  int64_t offset, earlier_offset;
} TachoClock;

void tacho_clock_init(TachoClock *clock);
uint64_t tacho_clock_now(const TachoClock *clock);

/* Whether the machine has been suspended since the last call. If so, the caller says when. */
bool tacho_clock_notice_suspend(TachoClock *clock);
void tacho_clock_set_resumed(TachoClock *clock, uint64_t kernel_time);

static inline uint64_t
tacho_clock_to_trace(const TachoClock *clock, uint64_t kernel_time)
{
  return kernel_time + (uint64_t)(kernel_time > clock->resumed ? clock->offset : clock->earlier_offset);
}

/* The clocks as of a recent kernel time. With it a reader converts counter samples, which stay in kernel
 * time, exactly as tacho_clock_to_trace() does. */
void tacho_clock_write_snapshot(const TachoClock *clock, TachoOutput *output, uint64_t kernel_time);
