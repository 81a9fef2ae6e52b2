#include "recorder/kernel/clock.h"

#include "proto/clock-ids.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  OFFSET_READINGS = 3,
  /* Far above the error of a reading, and far below any suspend. */
  SUSPEND_THRESHOLD_NS = TACHO_NS_PER_MS,
};

static int64_t
read_clock(clockid_t id)
{
  struct timespec time;
  clock_gettime(id, &time);
  return (int64_t)time.tv_sec * TACHO_NS_PER_SECOND + time.tv_nsec;
}

static int64_t
read_namespace_offset(void)
{
  static const char key[] = "monotonic";
  char *text = tacho_read_file(AT_FDCWD, "/proc/self/timens_offsets", NULL);
  char *next = text != NULL ? strstr(text, key) : NULL;
  int64_t offset = 0;
  if (next != NULL) {
    offset = strtoll(next + strlen(key), &next, 10) * TACHO_NS_PER_SECOND;
    offset += strtoll(next, NULL, 10);
  }
  free(text);
  return offset;
}

/* Being preempted between the two clocks only lowers a reading, so the highest is the best. */
static int64_t
measure_offset(const TachoClock *clock)
{
  int64_t best = INT64_MIN;
  for (int i = 0; i < OFFSET_READINGS; i++) {
    int64_t boot = read_clock(CLOCK_BOOTTIME);
    int64_t offset = boot - (int64_t)tacho_clock_now(clock);
    best = offset > best ? offset : best;
  }
  return best;
}

void
tacho_clock_init(TachoClock *clock)
{
  *clock = (TachoClock){ .namespace_offset = read_namespace_offset() };
  clock->offset = clock->earlier_offset = measure_offset(clock);
}

uint64_t
tacho_clock_now(const TachoClock *clock)
{
  return (uint64_t)(read_clock(CLOCK_MONOTONIC) - clock->namespace_offset);
}

bool
tacho_clock_notice_suspend(TachoClock *clock)
{
  int64_t offset = measure_offset(clock);
  if (offset - clock->offset < SUSPEND_THRESHOLD_NS)
    return false;
  clock->earlier_offset = clock->offset;
  clock->offset = offset;
  return true;
}

void
tacho_clock_set_resumed(TachoClock *clock, uint64_t kernel_time)
{
  clock->resumed = kernel_time;
}

void
tacho_clock_write_snapshot(const TachoClock *clock, TachoOutput *output, uint64_t kernel_time)
{
  uint64_t age = tacho_clock_now(clock) - kernel_time;
  const struct {
    uint32_t id;
    uint64_t time;
  } readings[] = {
    { TACHO_CLOCK_BOOTTIME, tacho_clock_to_trace(clock, kernel_time) },
    { TACHO_CLOCK_MONOTONIC, kernel_time },
    { TACHO_CLOCK_MONOTONIC_RAW, (uint64_t)read_clock(CLOCK_MONOTONIC_RAW) - age },
    { TACHO_CLOCK_REALTIME, (uint64_t)read_clock(CLOCK_REALTIME) - age },
  };

  Pftrace__ClockSnapshot__Clock clocks[TACHO_N_ELEMENTS(readings)];
  Pftrace__ClockSnapshot__Clock *list[TACHO_N_ELEMENTS(readings)];
  for (size_t i = 0; i < TACHO_N_ELEMENTS(readings); i++) {
    pftrace__clock_snapshot__clock__init(&clocks[i]);
    TACHO_SET(clocks[i], clock_id, readings[i].id);
    TACHO_SET(clocks[i], timestamp, readings[i].time);
    list[i] = &clocks[i];
  }

  Pftrace__ClockSnapshot snapshot = PFTRACE__CLOCK_SNAPSHOT__INIT;
  snapshot.n_clocks = TACHO_N_ELEMENTS(list);
  snapshot.clocks = list;
  TACHO_SET(snapshot, primary_trace_clock, TACHO_CLOCK_BOOTTIME);

  Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
  packet.clock_snapshot = &snapshot;
  tacho_output_packet(output, &packet);
}
