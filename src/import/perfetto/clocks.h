/* Converts timestamps to the trace's clock, through the snapshots that read several clocks at once. */
#pragma once

#include "proto/clock-ids.h"
#include "proto/wire.h"
#include "trace/storage/rows.h"

/* Perfetto's clock id; for one that is private to a sequence, with the sequence id in the upper half. */
typedef uint64_t TachoClockId;

#define TACHO_MAX_CLOCK_HOPS 4

typedef struct TachoClocks TachoClocks;
typedef struct TachoClockLink TachoClockLink;

/* The way from one clock to the trace's. Several threads may use it while no snapshot is added. */
typedef struct {
  const TachoClockLink *links[TACHO_MAX_CLOCK_HOPS];
  uint32_t count;
} TachoClockPath;

TachoClocks *tacho_clocks_new(void);
void tacho_clocks_free(TachoClocks *clocks);

TachoClockId tacho_clock_id(uint32_t clock, uint32_t sequence);

/* Takes a ClockSnapshot; false if it is malformed. */
bool tacho_clocks_add_snapshot(TachoClocks *clocks, TachoByteSpan snapshot, uint32_t sequence);
void tacho_clocks_add_pair(TachoClocks *clocks, TachoClockId a, uint64_t a_ns, TachoClockId b, uint64_t b_ns);

/* A packet's timestamp in nanoseconds of its own clock. Call it in file order: a clock can be incremental. */
uint64_t tacho_clocks_unpack(TachoClocks *clocks, TachoClockId clock, uint64_t timestamp);

/* False while the snapshots do not connect `clock` with the trace's. */
bool tacho_clocks_find_path(TachoClocks *clocks, TachoClockId clock, TachoClockPath *path);

uint64_t tacho_clock_path_follow(const TachoClockPath *path, uint64_t ns);

/* False when the result is negative or beyond TACHO_TIME_MAX. */
G_ALWAYS_INLINE static inline bool
tacho_clock_path_convert(const TachoClockPath *path, uint64_t ns, int64_t *trace_time)
{
  if (G_UNLIKELY(path->count > 0))
    ns = tacho_clock_path_follow(path, ns);
  *trace_time = (int64_t)ns;
  return ns < (uint64_t)TACHO_TIME_MAX;
}
