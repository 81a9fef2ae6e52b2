#include "recorder/clock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  TRACE_CLOCK_REALTIME = 1,
  TRACE_CLOCK_MONOTONIC = 3,
  TRACE_CLOCK_MONOTONIC_RAW = 5,
  TRACE_CLOCK_BOOTTIME = 6,
};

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
tacho_clock_write_snapshot(TachoOutput *output)
{
  static const struct {
    clockid_t system_id;
    uint32_t trace_id;
  } ids[] = {
    { CLOCK_BOOTTIME, TRACE_CLOCK_BOOTTIME },
    { CLOCK_MONOTONIC, TRACE_CLOCK_MONOTONIC },
    { CLOCK_MONOTONIC_RAW, TRACE_CLOCK_MONOTONIC_RAW },
    { CLOCK_REALTIME, TRACE_CLOCK_REALTIME },
  };

  Pftrace__ClockSnapshot__Clock clocks[TACHO_N_ELEMENTS(ids)];
  Pftrace__ClockSnapshot__Clock *list[TACHO_N_ELEMENTS(ids)];
  for (size_t i = 0; i < TACHO_N_ELEMENTS(ids); i++) {
    pftrace__clock_snapshot__clock__init(&clocks[i]);
    TACHO_SET(clocks[i], clock_id, ids[i].trace_id);
    TACHO_SET(clocks[i], timestamp, (uint64_t)read_clock(ids[i].system_id));
    list[i] = &clocks[i];
  }

  Pftrace__ClockSnapshot snapshot = PFTRACE__CLOCK_SNAPSHOT__INIT;
  snapshot.n_clocks = TACHO_N_ELEMENTS(list);
  snapshot.clocks = list;
  TACHO_SET(snapshot, primary_trace_clock, TRACE_CLOCK_BOOTTIME);

  Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
  packet.clock_snapshot = &snapshot;
  tacho_output_packet(output, &packet);
}
