/* The values of Perfetto's BuiltinClock. */
#pragma once

enum {
  TACHO_CLOCK_TRACE = 0, /* whichever clock the trace uses */
  TACHO_CLOCK_REALTIME = 1,
  TACHO_CLOCK_MONOTONIC = 3,
  TACHO_CLOCK_MONOTONIC_RAW = 5,
  TACHO_CLOCK_BOOTTIME = 6,
};
