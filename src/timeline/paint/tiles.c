#include "timeline/paint/tiles.h"

#include "timeline/paint/groups.h"
#include "timeline/paint/gutter.h"
#include "timeline/paint/overview.h"
#include "timeline/paint/ruler.h"
#include "timeline/paint/watch-flags.h"
#include "timeline/tracks/gap-marks.h"

#include <glib/gi18n.h>

static void
add_with_gutter(GArray *parts, TachoTileKind kind, const TachoTrack *track, TachoBox box)
{
  const TachoTile both[] = {
    { kind, true, track, { 0, box.y, box.x, box.height } },
    { kind, false, track, box },
  };
  g_array_append_vals(parts, both, G_N_ELEMENTS(both));
}

static void
add_heat_row(GArray *parts, const TachoTimeline *timeline, const TachoTrack *track, bool begins_run)
{
  const TachoTile row = { .kind = TACHO_TILE_TRACK,
                          .track = track,
                          .box = tacho_timeline_track_box(timeline, track) };
  g_array_append_val(parts, row);
  if (!begins_run)
    return;
  const TachoTrack *first = tacho_heat_run_find_first(timeline, track);
  const TachoBox box = tacho_timeline_track_box(timeline, first);
  const TachoTile labels = { .kind = TACHO_TILE_HEAT_LABELS,
                             .is_gutter = true,
                             .track = first,
                             .box = { 0, box.y, box.x, tacho_heat_run_measure(timeline, first) } };
  g_array_append_val(parts, labels);
}

GArray *
tacho_tiles_list(const TachoTimeline *timeline)
{
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(TachoTile));
  g_autoptr(GPtrArray) tracks = tacho_timeline_list_in_view(timeline, 0);
  for (guint i = 0; i < tracks->len; i++) {
    const TachoTrack *track = g_ptr_array_index(tracks, i);
    const TachoBox box = tacho_timeline_track_box(timeline, track);
    const TachoTile heading = { .kind = TACHO_TILE_HEADING,
                                .track = track,
                                .box = { 0, box.y, box.x + box.width, box.height } };
    if (tacho_track_is_heading(track))
      g_array_append_val(parts, heading);
    else if (track->is_heat_row)
      add_heat_row(parts, timeline, track, i == 0 || !((TachoTrack *)tracks->pdata[i - 1])->is_heat_row);
    else
      add_with_gutter(parts, TACHO_TILE_TRACK, track, box);
  }
  add_with_gutter(parts, TACHO_TILE_OVERVIEW, NULL, tacho_timeline_overview_box(timeline));
  add_with_gutter(parts, TACHO_TILE_RULER, NULL, tacho_timeline_ruler_box(timeline));
  return parts;
}

static void
paint_gutter(const TachoTimeline *timeline, const TachoTile *part, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  tacho_canvas_fill(canvas, canvas->width - canvas->hairline, 0, canvas->width, canvas->height,
                    theme->border);
  if (part->kind == TACHO_TILE_OVERVIEW)
    tacho_canvas_text(canvas, tacho_gutter_text_box(canvas), _("CPU load"), theme->text, TACHO_TEXT_START);
  else if (part->kind == TACHO_TILE_RULER)
    tacho_ruler_paint_gutter(timeline, tacho_gutter_text_box(canvas), canvas);
  else if (part->kind == TACHO_TILE_HEAT_LABELS)
    tacho_heat_run_paint_labels(timeline, part->track, canvas);
  else
    tacho_gutter_paint(timeline, part->track, canvas);
}

static void
paint_track(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  if (track->is_heat_row) {
    if (tacho_track_is_ready(timeline->trace, track))
      track->klass->paint_heat(timeline, track, canvas);
    else
      tacho_canvas_fill(canvas, 0, 0, canvas->width, canvas->height, timeline->style.theme->heading);
    return;
  }
  if (!tacho_track_is_ready(timeline->trace, track)) {
    tacho_canvas_show_status(canvas, timeline->style.theme,
                             track->lacks_memory ? _("Not enough memory to show this track") : _("Loading…"));
    return;
  }
  tacho_ruler_paint_grid(timeline, canvas);
  track->klass->paint(timeline, track, canvas);
  if (!track->klass->is_per_cpu)
    tacho_gap_marks_paint(&timeline->view, &timeline->trace->pauses, timeline->style.theme, canvas);
}

static void
paint_heading(const TachoTimeline *timeline, const TachoTrack *heading, TachoCanvas *canvas)
{
  tacho_group_paint_heading(timeline, heading, canvas);
  tacho_gutter_paint(timeline, heading, canvas);
}

bool
tacho_tile_has_flags(const TachoTimeline *timeline, const TachoTile *part)
{
  if (part->is_gutter || part->kind != TACHO_TILE_TRACK)
    return !part->is_gutter && part->kind == TACHO_TILE_RULER;
  const TachoThreadId thread = tacho_track_get_thread(part->track);
  return thread != TACHO_NO_THREAD && thread == timeline->flagged_thread;
}

static TachoColor
backdrop_of(const TachoTheme *theme, const TachoTile *part)
{
  const bool is_process = part->track != NULL && tacho_track_is_summary(part->track);
  if (part->kind == TACHO_TILE_HEADING || (is_process && !part->track->is_collapsed))
    return theme->heading;
  return part->is_gutter || part->kind == TACHO_TILE_RULER ? theme->gutter : theme->background;
}

TachoBox
tacho_tile_get_device_box(const TachoTimeline *timeline, const TachoTile *part)
{
  const double scale = timeline->style.scale;
  TachoBox device = tacho_box_to_device(part->box, scale);
  /* The tracks have as many columns as the viewport, wherever they begin. */
  if (!part->is_gutter)
    device.width = tacho_to_device(part->box.x + part->box.width - timeline->view.width, scale) +
                   tacho_viewport_count_columns(&timeline->view) - device.x;
  return device;
}

void
tacho_tile_paint(const TachoTimeline *timeline, const TachoTile *part, TachoTextCache *text_cache,
                 cairo_t *cr, int x, int y)
{
  const TachoTheme *theme = timeline->style.theme;
  const bool has_border =
      part->kind == TACHO_TILE_OVERVIEW || part->kind == TACHO_TILE_RULER || !part->track->is_heat_row;
  const double scale = timeline->style.scale;
  TachoBox box = part->box, device = tacho_tile_get_device_box(timeline, part);
  device.x = tacho_to_device(x, scale);
  device.y = tacho_to_device(y, scale);

  TachoCanvas canvas;
  if (has_border) {
    const int thickness = TACHO_TRACK_BORDER * tacho_hairline(scale);
    tacho_canvas_begin_on(&canvas, cr, box, device, scale, text_cache);
    tacho_canvas_fill(&canvas, 0, canvas.height - thickness, canvas.width, canvas.height, theme->border);
    tacho_canvas_end(&canvas);
    box.height -= TACHO_TRACK_BORDER;
    device.height -= thickness;
  }

  tacho_canvas_begin_on(&canvas, cr, box, device, scale, text_cache);
  tacho_canvas_fill(&canvas, 0, 0, canvas.width, canvas.height, backdrop_of(theme, part));
  if (part->is_gutter)
    paint_gutter(timeline, part, &canvas);
  else if (part->kind == TACHO_TILE_OVERVIEW)
    tacho_overview_paint(timeline, &canvas);
  else if (part->kind == TACHO_TILE_RULER)
    tacho_ruler_paint(timeline, &canvas);
  else if (part->kind == TACHO_TILE_HEADING)
    paint_heading(timeline, part->track, &canvas);
  else
    paint_track(timeline, part->track, &canvas);
  if (tacho_tile_has_flags(timeline, part))
    tacho_flags_paint(timeline, &canvas);
  tacho_canvas_end(&canvas);
}
