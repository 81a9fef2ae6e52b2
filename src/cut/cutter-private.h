/* What the writers of a saved range's parts share. */
#pragma once

#include "cut/names.h"
#include "cut/packet-writer.h"
#include "proto/fields.h"
#include "proto/saved-range.h"

/* Each group of hardware counters has a sequence of its own, from the last of these on. */
enum {
  TACHO_CUT_SYSTEM_SEQUENCE = 1,
  TACHO_CUT_KERNEL_SEQUENCE,
  TACHO_CUT_TRACK_SEQUENCE,
  TACHO_CUT_SAMPLE_SEQUENCE,
};

typedef enum {
  TACHO_OMITTED_SLICES,
  TACHO_OMITTED_VALUES,
  TACHO_OMITTED_EVENTS,
  TACHO_OMITTED_LOG,
  TACHO_OMITTED_STACKS,
  TACHO_OMITTED_FLOWS,
  TACHO_OMITTED_NOTES,
  TACHO_OMITTED_COUNT,
} TachoOmission;

typedef struct TachoCutOwners TachoCutOwners;

typedef struct {
  const TachoTrace *trace;
  int64_t start;
  int64_t end;
  int64_t limit; /* what begins before it is in the range */
  const bool *chosen;
  bool is_anonymous;
  GCancellable *cancellable;

  TachoPacketWriter output;
  TachoCutNames *names;
  TachoCutOwners *owners;
  GArray *fields; /* TachoField, for any use */
  uint64_t last_uuid;
  uint64_t omitted[TACHO_OMITTED_COUNT];
} TachoCutter;

static inline bool
tacho_cutter_is_cancelled(const TachoCutter *cutter)
{
  return g_cancellable_is_cancelled(cutter->cancellable);
}

static inline bool
tacho_cutter_keeps_all(const TachoCutter *cutter)
{
  return cutter->chosen == NULL && !cutter->is_anonymous;
}

static inline bool
tacho_cutter_is_chosen(const TachoCutter *cutter, TachoProcessId process)
{
  return cutter->chosen != NULL && process != TACHO_NO_PROCESS && cutter->chosen[process];
}

/* What belongs to no process is the system's. Any program may have worded it, so these two keep it only
 * where the range is not anonymous. */
static inline bool
tacho_cutter_keeps_process(const TachoCutter *cutter, TachoProcessId process)
{
  if (process == TACHO_NO_PROCESS)
    return !cutter->is_anonymous;
  return tacho_cutter_keeps_all(cutter) || tacho_cutter_is_chosen(cutter, process);
}

static inline bool
tacho_cutter_keeps_thread(const TachoCutter *cutter, TachoThreadId thread)
{
  if (thread == TACHO_NO_THREAD || thread == TACHO_IDLE_THREAD)
    return !cutter->is_anonymous;
  return tacho_cutter_keeps_all(cutter) ||
         tacho_cutter_is_chosen(cutter, tacho_trace_thread(cutter->trace, thread)->process);
}

static inline void
tacho_cutter_drop_text_fields(TachoCutter *cutter)
{
  for (guint i = cutter->fields->len; i-- > 0;)
    if (g_array_index(cutter->fields, TachoField, i).type == TACHO_VALUE_TEXT)
      g_array_remove_index(cutter->fields, i);
}

/* The rows from `first` up to, not including, `end`. */
typedef struct {
  uint32_t first;
  uint32_t end;
} TachoRowRange;

static inline TachoRowRange
tacho_cutter_rows(const TachoCutter *cutter, const TachoRows *rows)
{
  const uint32_t first = tacho_rows_count_before(rows, cutter->start, 0);
  return (TachoRowRange){ first, tacho_rows_count_before(rows, cutter->limit, first) };
}

/* The same for a lane's slices, with the one that reaches into the range. */
static inline TachoRowRange
tacho_cutter_slices(const TachoCutter *cutter, const TachoLane *lane)
{
  return (TachoRowRange){ tacho_lane_first_from(lane, cutter->start, cutter->trace->end),
                          tacho_rows_count_before(&lane->rows, cutter->limit, 0) };
}

static inline void
tacho_cutter_write_gap(TachoCutter *cutter, uint32_t field, int64_t start, int64_t end, TachoGapKind kind)
{
  tacho_packet_writer_open(&cutter->output, field);
  tacho_packet_writer_signed(&cutter->output, TACHO_SAVED_GAP_START, MAX(start, cutter->start));
  tacho_packet_writer_signed(&cutter->output, TACHO_SAVED_GAP_END, MIN(end, cutter->end));
  tacho_packet_writer_nonzero(&cutter->output, TACHO_SAVED_GAP_KIND, kind);
  tacho_packet_writer_close(&cutter->output);
}

static inline void
tacho_cutter_write_gaps(TachoCutter *cutter, uint32_t field, const TachoGaps *gaps)
{
  for (uint32_t gap = tacho_gaps_next(gaps, cutter->start, 0);
       gap < gaps->rows.count && gaps->rows.ts[gap] < cutter->end; gap++)
    tacho_cutter_write_gap(cutter, field, gaps->rows.ts[gap], gaps->end[gap], gaps->kind[gap]);
}
