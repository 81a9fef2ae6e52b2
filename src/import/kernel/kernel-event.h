/* A kernel event, from a file of any format, with the numbers that Perfetto gives it. */
#pragma once

#include "base/span.h"
#include "proto/ftrace-fields.h"

#define TACHO_EVENT_FIELDS 8
#define TACHO_LONGEST_COMM 15

/* Of an event that was logged in a hard or a soft interrupt. */
#define TACHO_INTERRUPT_FLAGS (0x08 | 0x10)

typedef struct {
  int64_t ts;
  int32_t pid;
  uint64_t flags;
  /* The event's own fields by number. Absent ones are 0 and empty. */
  uint64_t number[TACHO_EVENT_FIELDS];
  TachoByteSpan text[TACHO_EVENT_FIELDS];
} TachoKernelEvent;

/* What a field is when it is absent. A priority or a CPU of 0 is one like any other. */
static inline uint64_t
tacho_kernel_event_absent_value(uint32_t type, uint32_t field)
{
  const bool is_wakeup = type == TACHO_EVENT_SCHED_WAKING || type == TACHO_EVENT_SCHED_WAKEUP;
  return field == TACHO_SWITCH_NEXT_PRIO ||
                 (is_wakeup && (field == TACHO_WAKEUP_PRIO || field == TACHO_WAKEUP_TARGET_CPU))
             ? (uint16_t)INT16_MIN
             : 0;
}

static inline void
tacho_kernel_event_clear_fields(TachoKernelEvent *event, uint32_t type)
{
  for (uint32_t field = 0; field < TACHO_EVENT_FIELDS; field++) {
    event->number[field] = tacho_kernel_event_absent_value(type, field);
    event->text[field] = (TachoByteSpan){ NULL, NULL };
  }
}
