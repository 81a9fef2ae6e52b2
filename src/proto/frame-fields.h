/* The field numbers of Perfetto's FrameTimelineEvent and of the messages in it, and the values of an enum. */
#pragma once

/* Each actual frame follows its expected one. */
enum {
  TACHO_FRAME_TIMELINE_EXPECTED_DISPLAY = 1,
  TACHO_FRAME_TIMELINE_ACTUAL_DISPLAY = 2,
  TACHO_FRAME_TIMELINE_EXPECTED_SURFACE = 3,
  TACHO_FRAME_TIMELINE_ACTUAL_SURFACE = 4,
  TACHO_FRAME_TIMELINE_END = 5,
};

/* All four kinds of start have both, and the end has the cookie. */
enum {
  TACHO_FRAME_COOKIE = 1,
  TACHO_FRAME_TOKEN = 2,
};

/* Only an actual frame has an outcome. It is five fields in a row: the PresentType, whether the frame
 * finished on time, whether the GPU composed it, its jank and its prediction. */
enum {
  TACHO_DISPLAY_FRAME_PID = 3,
  TACHO_DISPLAY_FRAME_OUTCOME = 4,
};

enum {
  TACHO_SURFACE_FRAME_DISPLAY_TOKEN = 3,
  TACHO_SURFACE_FRAME_PID = 4,
  TACHO_SURFACE_FRAME_LAYER = 5,
  TACHO_SURFACE_FRAME_OUTCOME = 6,
};

/* PresentType. The values between these are those of TachoPresentation. */
enum {
  TACHO_PRESENT_TYPE_UNSPECIFIED = 0,
  TACHO_PRESENT_TYPE_UNKNOWN = 5,
};
