/* What tracks, slices, frames and values are called, translated and fit to show. */
#pragma once

#include "base/format.h"
#include "trace/place.h"

/* The name may be TACHO_NO_STRING. */
char *tacho_name_dup_label(const TachoTrace *trace, TachoStringId name, const char *otherwise);
char *tacho_slice_track_dup_title(const TachoTrace *trace, const TachoSliceTrack *track);
char *tacho_lane_slice_dup_name(const TachoTrace *trace, TachoPlace slice);
char *tacho_lane_slice_dup_duration(const TachoTrace *trace, TachoPlace slice);

typedef enum {
  TACHO_VERDICT_UNKNOWN,
  TACHO_VERDICT_SMOOTH,
  TACHO_VERDICT_DELAYED, /* steadily a frame behind */
  TACHO_VERDICT_JANK_ELSEWHERE,
  TACHO_VERDICT_JANK_HERE,
  TACHO_VERDICT_DROPPED,
} TachoFrameVerdict;

static inline bool
tacho_verdict_is_jank(TachoFrameVerdict verdict)
{
  return verdict >= TACHO_VERDICT_JANK_ELSEWHERE;
}

/* NULL unless the slice is an actual frame. */
const TachoFrame *tacho_place_frame(const TachoTrace *trace, TachoPlace slice);
TachoFrameVerdict tacho_frame_verdict(const TachoFrame *frame);
const char *tacho_frame_describe_presentation(const TachoFrame *frame);
/* Each cause of its jank, in words. */
char *tacho_frame_dup_causes(const TachoFrame *frame);
/* The same in English, for scripts. */
char *tacho_frame_dup_plain_causes(const TachoFrame *frame);

char *tacho_counter_dup_title(const TachoTrace *trace, const TachoCounter *counter);
TachoText tacho_format_value(double value, TachoUnit unit);

/* How a table gives a counter's unit. The texts are NULL for none. */
typedef struct {
  const char *word;   /* stable */
  const char *symbol; /* translated, of the unit that people get */
  double per_symbol;  /* how many of the first make one of the second */
} TachoUnitLabel;

TachoUnitLabel tacho_unit_get_label(TachoUnit unit);
