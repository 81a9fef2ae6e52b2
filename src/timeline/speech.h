/* What a screen reader says about the timeline. */
#pragma once

#include "timeline/timeline.h"

/* All that the speech follows from, which is cheap to compare with every move of the pointer. */
typedef struct {
  const TachoTrack *focus;
  bool is_ready;
  bool is_collapsed;
  bool is_pinned;
  TachoPlace selected;
  TachoSpan range;
  int64_t read_time; /* INT64_MIN while none is read */
} TachoSpeechInputs;

TachoSpeechInputs tacho_timeline_get_speech_inputs(const TachoTimeline *timeline);
bool tacho_speech_inputs_equal(const TachoSpeechInputs *a, const TachoSpeechInputs *b);

/* The selected slice or the value being read, the focused track, and the range, one to a line. What has
 * changed should come first, since the next key cuts the speech short. */
char *tacho_timeline_dup_speech(const TachoTimeline *timeline, bool starts_with_range);
