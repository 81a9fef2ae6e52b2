/* Slices, counters and the like as they are read, before it is known which thread or process an id means. The
 * replay hands them to build/owner-resolver.h in time order. */
#pragma once

#include "trace/slice-track.h"

/* Each with what its members hold, besides the name. */
typedef enum {
  TACHO_PENDING_BEGIN, /* id: the tid; detail: its pid, or 0; as in the next two */
  TACHO_PENDING_END,
  TACHO_PENDING_INSTANT,
  TACHO_PENDING_WRITER, /* id: the tid that wrote the next pending event, which is one of the following three
                         */
  TACHO_PENDING_ASYNC_BEGIN, /* id: the pid; detail: the track's name; value: the cookie */
  TACHO_PENDING_ASYNC_END,
  TACHO_PENDING_ASYNC_INSTANT,
  TACHO_PENDING_COUNTER,       /* id: the pid; detail: the tid that wrote it; value: the number */
  TACHO_PENDING_REAL_COUNTER,  /* the same with the bits of a double */
  TACHO_PENDING_KERNEL_LOSS,   /* ends here */
  TACHO_PENDING_SYSTEM_VALUE,  /* origin: a TachoCounterOrigin, as in the next; detail: which of several alike
                                */
  TACHO_PENDING_PROCESS_VALUE, /* id: the tid of any of its threads */
  TACHO_PENDING_RSS,           /* id: the tid, or 0 if the memory is another's; detail: the memory's id */
  TACHO_PENDING_KILL,          /* id: the pid */
  TACHO_PENDING_BLOCKED, /* id: the tid; detail: whether for I/O; value: the function, in the trace's pool */
  TACHO_PENDING_EXPECTED_FRAME, /* id: the pid; detail: the frame; value: the cookie */
  TACHO_PENDING_ACTUAL_FRAME,
  TACHO_PENDING_FRAME_END,
  TACHO_PENDING_TRACK_BEGIN, /* detail: the described track; value: the duration, or TACHO_UNFINISHED */
  TACHO_PENDING_TRACK_END,
  TACHO_PENDING_TRACK_LOSS, /* value: when its packets go on */
  TACHO_PENDING_TRACK_VALUE,
  TACHO_PENDING_TRACK_REAL_VALUE,
  /* Chrome's older async events, which nest by their id. id: the described track of who wrote it; detail: the
   * id's scope; value: the id. */
  TACHO_PENDING_SCOPED_BEGIN,
  TACHO_PENDING_SCOPED_END,
  TACHO_PENDING_SCOPED_INSTANT,
  /* name: the id's scope; value: the id; origin: a TachoFlowStep. The first is about the slice of the pending
   * event before it. In the second, detail is the described track. */
  TACHO_PENDING_FLOW_OF_SLICE,
  TACHO_PENDING_FLOW_OF_TRACK,
  /* origin: a TachoSliceOrigin, which says who owns the slice; id: the tid; detail: the track's name; value:
   * the cookie of an async slice, and else the duration or TACHO_UNFINISHED. An end with a name ends no
   * other. */
  TACHO_PENDING_SLICE_BEGIN,
  TACHO_PENDING_SLICE_END,
  TACHO_PENDING_SYSCALL, /* id: the tid; value: the call's number. It becomes a TACHO_PENDING_SLICE_BEGIN. */
  TACHO_PENDING_BINDER,  /* origin: a TachoBinderStep; id: the tid; value: the transaction */
  TACHO_PENDING_FENCE, /* origin: a TachoFenceStep; name: its track's; detail: its context; value: its number
                        */
} TachoPendingEventKind;

typedef enum {
  TACHO_FLOW_BEGIN,
  TACHO_FLOW_STEP,
  TACHO_FLOW_BEGIN_OR_STEP,
  TACHO_FLOW_END,         /* the id can still lead to more slices */
  TACHO_FLOW_END_AT_NEXT, /* the same, for the track's next slice */
  TACHO_FLOW_CLOSE,
} TachoFlowStep;

typedef enum {
  TACHO_BINDER_CALL,
  TACHO_BINDER_ONE_WAY_CALL,
  TACHO_BINDER_REPLY,
  TACHO_BINDER_RECEIVE,
  TACHO_BINDER_BEGIN_REPLY, /* the server has asked the driver to send it */
  TACHO_BINDER_FAIL,
} TachoBinderStep;

/* The value of a TACHO_BINDER_FAIL. */
typedef enum {
  TACHO_BINDER_DEAD,
  TACHO_BINDER_FAILED,
  TACHO_BINDER_FROZEN,
} TachoBinderError;

typedef enum {
  TACHO_FENCE_INIT,
  TACHO_FENCE_EMIT,
  TACHO_FENCE_SIGNAL,
} TachoFenceStep;

/* Set in the `detail` of a scoped pending event whose id holds only within its process. */
#define TACHO_SCOPE_IS_LOCAL (UINT32_C(1) << 31)

typedef struct {
  TachoPendingEventKind kind;
  int32_t id;
  TachoStringId name;
  uint32_t detail;
  int64_t value;
  /* A TachoExtraId. For an event that a CPU logged, it is at first one more than the offset of a packed
   * event. */
  uint32_t extra;
  uint8_t origin;
} TachoPendingEvent;

static inline int64_t
tacho_pending_pack_double(double value)
{
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double
tacho_pending_unpack_double(int64_t bits)
{
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* A TachoPendingEvent in little room, since these are much of an import's peak memory. */
typedef struct __attribute__((packed)) {
  int32_t id;
  TachoStringId name;
  uint32_t detail;
  int32_t value; /* or, if it is wide, a position among the wide parts */
  uint8_t kind : 7;
  bool is_wide : 1;
  uint8_t origin;
} TachoPendingRow;

/* What markers seldom have: an extra, or a large value. */
typedef struct __attribute__((packed)) {
  int64_t value;
  uint32_t extra;
} TachoPendingWidePart;

typedef struct {
  TachoRows rows;
  TachoPendingRow *event;

  TachoPendingWidePart *wide_parts;
  uint32_t wide_count;
  uint32_t wide_capacity;
  TachoStringPool *names; /* borrowed */
  bool out_of_memory;
} TachoPendingEvents;

void tacho_pending_events_init(TachoPendingEvents *pending, TachoStringPool *names);
void tacho_pending_events_clear(TachoPendingEvents *pending);
/* Its position, or -1 when memory runs out. */
int32_t tacho_pending_events_add_wide_part(TachoPendingEvents *pending, int64_t value, uint32_t extra);

G_ALWAYS_INLINE static inline void
tacho_pending_events_add(TachoPendingEvents *pending, int64_t ts, TachoPendingEvent item)
{
  const bool is_wide = item.extra != TACHO_NO_EXTRA || item.value != (int32_t)item.value;
  const int32_t value =
      is_wide ? tacho_pending_events_add_wide_part(pending, item.value, item.extra) : (int32_t)item.value;
  if ((is_wide && value < 0) || !tacho_rows_reserve(&pending->rows, 1)) {
    pending->out_of_memory = true;
    return;
  }
  const uint32_t row = pending->rows.count++;
  pending->rows.ts[row] = ts;
  pending->event[row] =
      (TachoPendingRow){ item.id, item.name, item.detail, value, item.kind & 0x7f, is_wide, item.origin };
}

/* Member by member: a copy of a whole event that was just put together would stall the processor. */
G_ALWAYS_INLINE static inline void
tacho_pending_events_get(const TachoPendingEvents *pending, uint32_t row, TachoPendingEvent *item)
{
  const TachoPendingRow *event = &pending->event[row];
  item->kind = event->kind;
  item->id = event->id;
  item->name = event->name;
  item->detail = event->detail;
  item->value = event->is_wide ? pending->wide_parts[event->value].value : event->value;
  item->extra = event->is_wide ? pending->wide_parts[event->value].extra : TACHO_NO_EXTRA;
  item->origin = event->origin;
}
