/* Folds a CPU's frequency and idle states into what each pixel shows. */
#pragma once

#include "timeline/timeline.h"
#include "timeline/tracks/value-axis.h"
#include "timeline/tracks/zoom-levels.h"

/* One bucket, or several in which nothing changes. */
typedef struct {
  TachoExtent at;
  uint32_t khz;        /* at its end; 0 when unknown or offline */
  TachoKhzRange range; /* of the stroke at its left edge, the level before included */
  float active_share;
} TachoFrequencyStep;

/* Each gives a GArray of TachoFrequencyStep that covers the buckets. */
GArray *tacho_frequency_list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets);
GArray *tacho_frequency_list_without_idle(const TachoTrace *trace, const TachoTrack *track,
                                          const TachoBuckets *buckets);
GArray *tacho_frequency_list_lower_limit(const TachoTrace *trace, const TachoTrack *track,
                                         const TachoBuckets *buckets);
GArray *tacho_frequency_list_upper_limit(const TachoTrace *trace, const TachoTrack *track,
                                         const TachoBuckets *buckets);

/* The next 0.5 GHz above the frequency, or below 1 GHz the next 100 MHz. 0 stays 0. */
uint64_t tacho_frequency_step_up(uint32_t khz);
/* The frequency rounded up to a quarter of the next power of ten. */
uint64_t tacho_frequency_round_up(uint32_t khz);

/* What the bottom and the top of a track stand for. The top is 0 when the trace has no frequency. */
typedef struct {
  double bottom;
  double top;
} TachoFrequencyScale;

TachoFrequencyScale tacho_frequency_scale(const TachoTrace *trace, const TachoTrack *track);

/* "2.5 GHz", or NULL for a CPU without a frequency. */
char *tacho_frequency_dup_scale_label(const TachoTrace *trace, const TachoTrack *track);

static inline int
tacho_frequency_y(TachoFrequencyScale scale, TachoValueAxis axis, uint32_t khz)
{
  return tacho_value_axis_y(axis, (khz - scale.bottom) / (scale.top - scale.bottom));
}
