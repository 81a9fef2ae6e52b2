#include "cut/slices.h"

#include "base/time-units.h"
#include "cut/args.h"
#include "cut/tracks.h"
#include "proto/track-fields.h"
#include "trace/events/slice-extras.h"

struct TachoCutSlices {
  TachoCutter *cutter;
  TachoCutTracks *tracks;
  GHashTable *flows; /* from the address of a slice's time to a GArray of uint64_t */

  /* The stack of lanes that is being written. */
  TachoSliceTrack track;
  uint64_t uuid;
  bool keeps_text;                     /* in arguments */
  TachoRowRange rows[TACHO_MAX_LANES]; /* by lane: those that are left */
};

static bool
keeps_owner(const TachoCutter *cutter, const TachoSliceTrack *track)
{
  return track->thread != TACHO_NO_THREAD ? tacho_cutter_keeps_thread(cutter, track->thread)
                                          : tacho_cutter_keeps_process(cutter, track->process);
}

/* Programs name wake locks, fences and graphics buffers, and kills are named after them. */
static bool
is_named_by_kernel(TachoSliceOrigin origin)
{
  return origin == TACHO_ORIGIN_IRQ || origin == TACHO_ORIGIN_SOFTIRQ ||
         origin == TACHO_ORIGIN_IDLE_FUNCTION_GRAPH || origin == TACHO_ORIGIN_BLOCK_IO ||
         origin == TACHO_ORIGIN_SUSPEND || origin == TACHO_ORIGIN_DMA_BUFFER;
}

static bool
keeps_track(const TachoCutter *cutter, const TachoSliceTrack *track)
{
  return keeps_owner(cutter, track) ||
         (track->thread == TACHO_NO_THREAD && track->process == TACHO_NO_PROCESS &&
          (is_named_by_kernel(track->origin) || track->origin == TACHO_ORIGIN_NOTE));
}

/* The address of its time, or NULL if the slice is not written. */
static const int64_t *
find_kept(const TachoCutter *cutter, TachoSliceRef slice)
{
  const TachoSliceTrack *track = tacho_trace_slice_track(cutter->trace, slice.track);
  const TachoLane *lane = tacho_slice_track_lane(track, slice.lane);
  const int64_t *ts = &lane->rows.ts[slice.row];
  return *ts < cutter->limit && keeps_track(cutter, track) &&
                 (*ts >= cutter->start || tacho_lane_end(lane, slice.row, cutter->trace->end) > cutter->start)
             ? ts
             : NULL;
}

static void
add_flow_end(GHashTable *flows, const int64_t *slice, uint64_t id)
{
  GArray *ids = g_hash_table_lookup(flows, slice);
  if (ids == NULL)
    g_hash_table_insert(flows, (gpointer)slice, ids = g_array_new(FALSE, FALSE, sizeof id));
  g_array_append_val(ids, id);
}

/* Readers take a flow's direction from its slices' starts, which two that are cut at the start have lost.
 * They make the flows between frames themselves. */
static void
find_flows(TachoCutSlices *slices)
{
  TachoCutter *cutter = slices->cutter;
  for (guint i = 0; i < cutter->trace->flows->len; i++) {
    const TachoFlow *flow = &g_array_index(cutter->trace->flows, TachoFlow, i);
    const int64_t *from = find_kept(cutter, flow->from), *to = find_kept(cutter, flow->to);
    if (from == to || tacho_slice_track_has_frames(tacho_trace_slice_track(cutter->trace, flow->from.track)))
      continue;
    if (from == NULL || to == NULL || MAX(*from, *to) < cutter->start) {
      cutter->omitted[TACHO_OMITTED_FLOWS]++;
      continue;
    }
    add_flow_end(slices->flows, from, i + 1);
    add_flow_end(slices->flows, to, i + 1);
  }
}

TachoCutSlices *
tacho_cut_slices_new(TachoCutter *cutter)
{
  TachoCutSlices *slices = g_new0(TachoCutSlices, 1);
  slices->cutter = cutter;
  slices->tracks = tacho_cut_tracks_new(cutter);
  slices->flows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  find_flows(slices);
  return slices;
}

void
tacho_cut_slices_free(TachoCutSlices *slices)
{
  tacho_cut_tracks_free(slices->tracks);
  g_hash_table_unref(slices->flows);
  g_free(slices);
}

static void
open_event(TachoPacketWriter *output, uint64_t uuid, int64_t ts, uint32_t type, const char *name)
{
  tacho_packet_writer_open_payload(output, TACHO_CUT_TRACK_SEQUENCE, ts, TACHO_PACKET_TRACK_EVENT);
  tacho_packet_writer_number(output, TACHO_TRACK_EVENT_TYPE, type);
  tacho_packet_writer_number(output, TACHO_TRACK_EVENT_TRACK, uuid);
  tacho_packet_writer_text(output, TACHO_TRACK_EVENT_NAME, name);
}

static void
add_arg(TachoCutter *cutter, const char *key, TachoValueType type, int64_t value)
{
  /* The slice may come from a saved range itself, which knew better. */
  if (tacho_fields_find(cutter->fields, key) == NULL)
    g_array_append_vals(cutter->fields, &(TachoField){ key, type, .integer = value }, 1);
}

/* Readers may then take the other's end for its own. */
static bool
outlasts_ancestor(const TachoTrace *trace, const TachoSliceTrack *track, uint32_t number, uint32_t row)
{
  const TachoLane *lane = tacho_slice_track_lane(track, number);
  const int64_t end = tacho_lane_end(lane, row, trace->end);
  while (lane->depth > 0) {
    row = lane->parent[row];
    lane = tacho_slice_track_lane(track, --number);
    if (tacho_lane_end(lane, row, trace->end) < end)
      return true;
  }
  return false;
}

/* A slice that crosses an edge is cut there, and keeps its real times as arguments. */
static void
write_args(TachoCutSlices *slices, uint32_t number, uint32_t row)
{
  TachoCutter *cutter = slices->cutter;
  const TachoSliceTrack *track = &slices->track;
  const TachoLane *lane = tacho_slice_track_lane(track, number);
  const int64_t start = lane->rows.ts[row], end = tacho_lane_end(lane, row, cutter->trace->end);
  const bool is_sure = tacho_slice_has_sure_end(cutter->trace, track, lane, row);
  const bool shows_doubt = tacho_lane_is_finished(lane, row) &&
                           tacho_slice_track_find_loss(cutter->trace, track, MAX(start, cutter->start),
                                                       MIN(end, cutter->end)) != INT64_MAX;
  tacho_slice_extra_read_args(cutter->trace, tacho_lane_get_extra(lane, row), cutter->fields);
  if (!slices->keeps_text)
    tacho_cutter_drop_text_fields(cutter);
  const guint count = cutter->fields->len;
  if (count > 0 &&
      strcmp(g_array_index(cutter->fields, TachoField, count - 1).name, TACHO_SAVED_UNFINISHED_KEY) == 0)
    g_array_set_size(cutter->fields, count - 1);
  if (start < cutter->start)
    add_arg(cutter, "debug.cut.real_start", TACHO_VALUE_INTEGER, start);
  if (end > cutter->end && is_sure)
    add_arg(cutter, "debug.cut.real_end", TACHO_VALUE_INTEGER, end);
  if (!is_sure && (!shows_doubt || outlasts_ancestor(cutter->trace, track, number, row)))
    add_arg(cutter, TACHO_SAVED_UNFINISHED_KEY, TACHO_VALUE_BOOLEAN, true);
  tacho_cut_write_args(cutter);
}

static void write_lane(TachoCutSlices *slices, uint32_t number, int64_t last_parent, bool is_in_open);

static void
write_children(TachoCutSlices *slices, uint32_t number, int64_t last_parent, bool is_in_open)
{
  if (tacho_slice_track_lane_below(&slices->track, number) != NULL)
    write_lane(slices, number + 1, last_parent, is_in_open);
}

static bool
has_children(const TachoCutSlices *slices, uint32_t number, uint32_t row)
{
  const TachoLane *below = tacho_slice_track_lane_below(&slices->track, number);
  return below != NULL && slices->rows[number + 1].first < slices->rows[number + 1].end &&
         below->parent[slices->rows[number + 1].first] == row;
}

/* An unfinished slice gets no end, unless the end of one around it would be taken for that. */
static void
write_slice(TachoCutSlices *slices, uint32_t number, uint32_t row, bool is_in_open)
{
  TachoCutter *cutter = slices->cutter;
  TachoPacketWriter *output = &cutter->output;
  const TachoSliceTrack *track = &slices->track;
  const TachoLane *lane = tacho_slice_track_lane(track, number);
  const int64_t start = MAX(lane->rows.ts[row], cutter->start),
                end = MIN(tacho_lane_end(lane, row, cutter->trace->end), cutter->end);
  const bool stays_open = is_in_open && !tacho_lane_is_finished(lane, row) && end == cutter->end &&
                          row + 1 == slices->rows[number].end;
  const bool is_instant = lane->duration[row] == 0 && !has_children(slices, number, row);
  const TachoSliceExtra *extra = tacho_trace_slice_extra(cutter->trace, tacho_lane_get_extra(lane, row));
  const bool has_thread_time = track->kind == TACHO_SLICES_OF_THREAD && track->thread != TACHO_IDLE_THREAD &&
                               end - start == lane->duration[row] &&
                               extra->thread_start != TACHO_NO_THREAD_TIME &&
                               extra->thread_duration != TACHO_NO_THREAD_TIME;
  const char *name = tacho_cut_names_string(cutter->names, lane->name[row]);
  const GArray *flows = g_hash_table_lookup(slices->flows, &lane->rows.ts[row]);

  open_event(output, slices->uuid, start,
             is_instant ? TACHO_TRACK_EVENT_TYPE_INSTANT : TACHO_TRACK_EVENT_TYPE_BEGIN, name);
  tacho_packet_writer_text(output, TACHO_TRACK_EVENT_CATEGORY,
                           tacho_cut_names_string(cutter->names, extra->category));
  if (has_thread_time)
    tacho_packet_writer_signed(output, TACHO_TRACK_EVENT_THREAD_TIME_US,
                               extra->thread_start / TACHO_NS_PER_US);
  for (guint i = 0; flows != NULL && i < flows->len; i++)
    tacho_packet_writer_fixed(output, TACHO_TRACK_EVENT_FLOWS, g_array_index(flows, uint64_t, i));
  write_args(slices, number, row);
  tacho_packet_writer_close_packet(output);

  write_children(slices, number, row, stays_open);
  if (is_instant || stays_open)
    return;
  /* With its name, in case a slice inside it outlasts it. */
  open_event(output, slices->uuid, end, TACHO_TRACK_EVENT_TYPE_END, name);
  if (has_thread_time)
    tacho_packet_writer_signed(output, TACHO_TRACK_EVENT_THREAD_TIME_US,
                               extra->thread_start / TACHO_NS_PER_US +
                                   extra->thread_duration / TACHO_NS_PER_US);
  tacho_packet_writer_close_packet(output);
}

/* The slices that are left in the lane, up to the children of that row above. */
static void
write_lane(TachoCutSlices *slices, uint32_t number, int64_t last_parent, bool is_in_open)
{
  const TachoLane *lane = tacho_slice_track_lane(&slices->track, number);
  TachoRowRange *rows = &slices->rows[number];
  /* A slice may reach into the range although its parent does not. */
  write_children(slices, number, (int64_t)rows->first - 1, false);
  for (; rows->first < rows->end && (lane->depth == 0 || lane->parent[rows->first] <= last_parent) &&
         !tacho_cutter_is_cancelled(slices->cutter);
       rows->first++)
    write_slice(slices, number, rows->first, is_in_open);
}

static void
write_track(TachoCutSlices *slices, const TachoSliceTrack *track, bool is_kept)
{
  TachoCutter *cutter = slices->cutter;
  slices->track = *track;
  for (uint32_t top = 0, number = 0; top < track->lanes->len; top = number) {
    int64_t first = INT64_MAX;
    do {
      const TachoLane *lane = tacho_slice_track_lane(track, number);
      const TachoRowRange rows = slices->rows[number] = tacho_cutter_slices(cutter, lane);
      if (rows.first < rows.end)
        first = MIN(first, MAX(lane->rows.ts[rows.first], cutter->start));
      cutter->omitted[TACHO_OMITTED_SLICES] += is_kept ? 0 : rows.end - rows.first;
    } while (tacho_slice_track_lane_below(track, number++) != NULL);
    if (!is_kept || first == INT64_MAX)
      continue;
    slices->uuid = tacho_cut_tracks_describe_stack(slices->tracks, track, first);
    write_lane(slices, top, 0, true);
  }
  if (is_kept && track->cpu != TACHO_NO_CPU)
    tacho_cut_tracks_ensure(slices->tracks, track, cutter->start);
}

void
tacho_cut_slices_write_track(TachoCutSlices *slices, const TachoSliceTrack *track)
{
  const TachoSliceTrack written = tacho_cut_track_as_written(slices->cutter, track);
  slices->keeps_text = keeps_owner(slices->cutter, track);
  write_track(slices, &written, keeps_track(slices->cutter, track));
}

/* Notes may overlap in any way, so each has a lane of its own. */
void
tacho_cut_write_notes(TachoCutter *cutter, const TachoNote *notes, guint count)
{
  for (const TachoNote *note = notes; count-- > 0; note++) {
    const int64_t start = MAX(note->start, cutter->start), end = MIN(note->end, cutter->end);
    if (!tacho_note_is_in(note, cutter->start, cutter->end)) {
      cutter->omitted[TACHO_OMITTED_NOTES]++;
      continue;
    }
    const uint64_t uuid = tacho_cut_describe_note(cutter, start);
    open_event(&cutter->output, uuid, start,
               start == end ? TACHO_TRACK_EVENT_TYPE_INSTANT : TACHO_TRACK_EVENT_TYPE_BEGIN,
               note->text != NULL && *note->text != '\0' ? note->text : "Mark");
    tacho_packet_writer_close_packet(&cutter->output);
    if (start < end) {
      open_event(&cutter->output, uuid, end, TACHO_TRACK_EVENT_TYPE_END, NULL);
      tacho_packet_writer_close_packet(&cutter->output);
    }
  }
}
