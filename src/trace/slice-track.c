#include "trace/slice-track.h"

void
tacho_slice_track_free(TachoSliceTrack *track)
{
  for (guint i = 0; i < track->lanes->len; i++) {
    tacho_rows_clear(&tacho_slice_track_lane(track, i)->rows);
    g_free(tacho_slice_track_lane(track, i));
  }
  g_ptr_array_unref(track->lanes);
  g_free(track);
}

TachoLane *
tacho_slice_track_add_lane(TachoSliceTrack *track)
{
  static const TachoColumn columns[] = {
    TACHO_COLUMN(TachoLane, frame), TACHO_COLUMN(TachoLane, duration), TACHO_COLUMN(TachoLane, name), { 0 }
  };
  TachoLane *lane = g_new0(TachoLane, 1);
  lane->rows.columns = tacho_slice_track_has_frames(track) ? columns : columns + 1;
  g_ptr_array_add(track->lanes, lane);
  return lane;
}
