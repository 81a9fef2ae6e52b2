/* Something in a trace that can be selected or gone to. */
#pragma once

#include "trace/trace.h"

typedef enum {
  TACHO_PLACE_NONE,
  TACHO_PLACE_CPU_SLICE,  /* `id` is the CPU, and `row` that of its switches */
  TACHO_PLACE_LANE_SLICE, /* `id` is the slice track, and `row` is in its `lane` */
  TACHO_PLACE_STATE,      /* the state of the thread `id` at `time` */
  TACHO_PLACE_THREAD,     /* these three are the track of `id` */
  TACHO_PLACE_PROCESS,
  TACHO_PLACE_CPU,
  TACHO_PLACE_TIME,
} TachoPlaceKind;

/* Members that its kind does not use are 0. */
typedef struct {
  TachoPlaceKind kind;
  uint32_t id;
  uint32_t row;
  uint32_t lane;
  int64_t time;
} TachoPlace;

#define TACHO_NOWHERE ((TachoPlace){ TACHO_PLACE_NONE })

static inline bool
tacho_place_equal(TachoPlace a, TachoPlace b)
{
  return a.kind == b.kind && a.id == b.id && a.row == b.row && a.lane == b.lane && a.time == b.time;
}
