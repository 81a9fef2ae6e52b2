#include "cut/frames.h"

#include "cut/owners.h"
#include "proto/frame-fields.h"

/* Five fields in a row. */
static void
write_outcome(TachoPacketWriter *output, uint32_t field, const TachoFrame *frame)
{
  uint64_t presentation =
      frame->presentation != TACHO_PRESENT_UNKNOWN ? frame->presentation : TACHO_PRESENT_TYPE_UNKNOWN;
  if (frame->presentation == TACHO_PRESENT_NOT_TOLD)
    presentation = TACHO_PRESENT_TYPE_UNSPECIFIED;
  const uint64_t values[] = { presentation, frame->is_finished_on_time, frame->is_composed_by_gpu,
                              frame->jank, frame->prediction };
  for (uint32_t i = 0; i < G_N_ELEMENTS(values); i++)
    tacho_packet_writer_number(output, field + i, values[i]);
}

static void
write_frame(TachoCutter *cutter, const TachoSliceTrack *track, const TachoLane *lane, uint32_t row)
{
  TachoPacketWriter *output = &cutter->output;
  const TachoFrame *frame = &g_array_index(cutter->trace->frames, TachoFrame, lane->frame[row]);
  const bool is_actual = track->kind == TACHO_SLICES_ACTUAL_FRAMES,
             is_finished = tacho_lane_is_finished(lane, row);
  const int64_t ts = is_finished ? lane->rows.ts[row] : MAX(lane->rows.ts[row], cutter->start);
  const uint64_t cookie = (uint64_t)lane->frame[row] + 1;
  tacho_packet_writer_open_payload(output, TACHO_CUT_SYSTEM_SEQUENCE, ts, TACHO_PACKET_FRAME_TIMELINE);
  tacho_packet_writer_open(output, (frame->is_of_display ? TACHO_FRAME_TIMELINE_EXPECTED_DISPLAY
                                                         : TACHO_FRAME_TIMELINE_EXPECTED_SURFACE) +
                                       (uint32_t)is_actual);
  tacho_packet_writer_number(output, TACHO_FRAME_COOKIE, cookie);
  tacho_packet_writer_signed(output, TACHO_FRAME_TOKEN, frame->token);
  tacho_packet_writer_signed(output, frame->is_of_display ? TACHO_DISPLAY_FRAME_PID : TACHO_SURFACE_FRAME_PID,
                             tacho_cut_mention_process(cutter, track->process, ts));
  if (!frame->is_of_display) {
    tacho_packet_writer_signed(output, TACHO_SURFACE_FRAME_DISPLAY_TOKEN, frame->display_token);
    tacho_packet_writer_text(output, TACHO_SURFACE_FRAME_LAYER,
                             tacho_cut_names_string(cutter->names, frame->layer));
  }
  if (is_actual)
    write_outcome(output, frame->is_of_display ? TACHO_DISPLAY_FRAME_OUTCOME : TACHO_SURFACE_FRAME_OUTCOME,
                  frame);
  tacho_packet_writer_close_packet(output);
  if (!is_finished)
    return;
  tacho_packet_writer_open_payload(output, TACHO_CUT_SYSTEM_SEQUENCE, ts + lane->duration[row],
                                   TACHO_PACKET_FRAME_TIMELINE);
  tacho_packet_writer_open(output, TACHO_FRAME_TIMELINE_END);
  tacho_packet_writer_number(output, TACHO_FRAME_COOKIE, cookie);
  tacho_packet_writer_close_packet(output);
}

/* A late frame's deadline may lie outside the range, so an expected frame also comes with its actual one. */
static void
write_lane(TachoCutter *cutter, const TachoSliceTrack *track, const TachoLane *lane, GHashTable *tokens)
{
  const TachoRowRange rows = tacho_cutter_slices(cutter, lane);
  const bool is_actual = track->kind == TACHO_SLICES_ACTUAL_FRAMES;
  if (!tacho_cutter_keeps_process(cutter, track->process)) {
    cutter->omitted[TACHO_OMITTED_SLICES] += rows.end - rows.first;
    return;
  }
  for (uint32_t row = 0; row < lane->rows.count; row++) {
    gpointer token = GUINT_TO_POINTER(lane->name[row]);
    if ((row < rows.first || row >= rows.end) &&
        (is_actual || !tacho_lane_is_finished(lane, row) || !g_hash_table_contains(tokens, token)))
      continue;
    write_frame(cutter, track, lane, row);
    if (is_actual && tacho_lane_is_finished(lane, row))
      g_hash_table_add(tokens, token);
  }
}

static void
write_kind(TachoCutter *cutter, TachoSliceTrackKind kind, GHashTable *tokens)
{
  for (uint32_t id = 0; id < cutter->trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(cutter->trace, id);
    for (uint32_t number = 0; track->kind == kind && number < track->lanes->len; number++)
      write_lane(cutter, track, tacho_slice_track_lane(track, number), tokens);
  }
}

void
tacho_cut_write_frames(TachoCutter *cutter)
{
  g_autoptr(GHashTable) tokens = g_hash_table_new(NULL, NULL);
  write_kind(cutter, TACHO_SLICES_ACTUAL_FRAMES, tokens);
  write_kind(cutter, TACHO_SLICES_EXPECTED_FRAMES, tokens);
}
