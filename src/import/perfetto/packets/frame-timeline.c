#include "import/perfetto/packets/frame-timeline.h"

#include "import/pending/intern.h"
#include "proto/frame-fields.h"

#include <inttypes.h>

/* By FrameTimelineEvent's field: where that message has its own fields; 0 where it has none. */
static const struct {
  TachoPendingEventKind kind;
  uint32_t pid, layer, display_token, presentation;
} starts[TACHO_FRAME_TIMELINE_END] = {
  [TACHO_FRAME_TIMELINE_EXPECTED_DISPLAY] = { TACHO_PENDING_EXPECTED_FRAME, .pid = TACHO_DISPLAY_FRAME_PID,
                                              .display_token = TACHO_FRAME_TOKEN },
  [TACHO_FRAME_TIMELINE_ACTUAL_DISPLAY] = { TACHO_PENDING_ACTUAL_FRAME, .pid = TACHO_DISPLAY_FRAME_PID,
                                            .display_token = TACHO_FRAME_TOKEN,
                                            .presentation = TACHO_DISPLAY_FRAME_OUTCOME },
  [TACHO_FRAME_TIMELINE_EXPECTED_SURFACE] = { TACHO_PENDING_EXPECTED_FRAME, .pid = TACHO_SURFACE_FRAME_PID,
                                              .layer = TACHO_SURFACE_FRAME_LAYER,
                                              .display_token = TACHO_SURFACE_FRAME_DISPLAY_TOKEN },
  [TACHO_FRAME_TIMELINE_ACTUAL_SURFACE] = { TACHO_PENDING_ACTUAL_FRAME, .pid = TACHO_SURFACE_FRAME_PID,
                                            .layer = TACHO_SURFACE_FRAME_LAYER,
                                            .display_token = TACHO_SURFACE_FRAME_DISPLAY_TOKEN,
                                            .presentation = TACHO_SURFACE_FRAME_OUTCOME },
};

/* In both kinds of actual frame these follow the presentation, whose field is `first`. */
static void
read_outcome(TachoByteSpan start, uint32_t first, TachoFrame *frame)
{
  const uint64_t presentation = tacho_wire_number(start, first);
  if (presentation == TACHO_PRESENT_TYPE_UNSPECIFIED)
    frame->presentation = TACHO_PRESENT_NOT_TOLD;
  else if (presentation <= TACHO_PRESENT_DROPPED)
    frame->presentation = (TachoPresentation)presentation;
  frame->is_finished_on_time = tacho_wire_number(start, first + 1) != 0;
  frame->is_composed_by_gpu = tacho_wire_number(start, first + 2) != 0;
  frame->jank = (uint32_t)tacho_wire_number(start, first + 3);
  frame->prediction = (uint8_t)tacho_wire_number(start, first + 4);
}

static void
add_start(TachoTrace *trace, TachoPendingEvents *pending, int64_t ts, uint32_t type, TachoByteSpan start)
{
  TachoFrame frame = { .layer = tacho_intern_field(trace->strings, start, starts[type].layer),
                       .is_of_display = starts[type].layer == 0,
                       .token = (int64_t)tacho_wire_number(start, TACHO_FRAME_TOKEN),
                       .display_token = (int64_t)tacho_wire_number(start, starts[type].display_token) };
  if (starts[type].presentation != 0)
    read_outcome(start, starts[type].presentation, &frame);
  char token[24];
  g_snprintf(token, sizeof token, "%" PRId64, frame.token);
  tacho_pending_events_add(
      pending, ts,
      (TachoPendingEvent){ starts[type].kind, (int32_t)tacho_wire_number(start, starts[type].pid),
                           tacho_string_pool_add_string(trace->strings, token), trace->frames->len,
                           (int64_t)tacho_wire_number(start, TACHO_FRAME_COOKIE) });
  g_array_append_val(trace->frames, frame);
}

bool
tacho_frames_add(TachoTrace *trace, TachoPendingEvents *pending, int64_t ts,
                 TachoByteSpan frame_timeline_event)
{
  for (TachoWireField field; tacho_wire_next(&frame_timeline_event, &field);) {
    if (field.number == TACHO_FRAME_TIMELINE_END)
      tacho_pending_events_add(
          pending, ts,
          (TachoPendingEvent){ TACHO_PENDING_FRAME_END,
                               .value = (int64_t)tacho_wire_number(field.body, TACHO_FRAME_COOKIE) });
    else if (field.number < TACHO_FRAME_TIMELINE_END)
      add_start(trace, pending, ts, field.number, field.body);
  }
  return tacho_span_is_empty(frame_timeline_event);
}
