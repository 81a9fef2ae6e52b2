#include "timeline/parts.h"

#include "timeline/frequency-track.h"
#include "timeline/overview.h"
#include "timeline/ruler.h"
#include "timeline/sched-track.h"

#include <glib/gi18n.h>

enum {
  TEXT_MARGIN = 12,
  TEXT_GAP = 8,
  SWATCH_WIDTH = 3,
};

static void
add_with_gutter(GArray *parts, TachoPartKind kind, uint32_t track, TachoBox box)
{
  const TachoPart both[] = {
    { kind, true, track, { 0, box.y, box.x, box.height } },
    { kind, false, track, box },
  };
  g_array_append_vals(parts, both, G_N_ELEMENTS(both));
}

GArray *
tacho_parts_list(const TachoTimeline *timeline)
{
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(TachoPart));
  for (uint32_t track = tacho_timeline_track_at(timeline, tacho_timeline_tracks_box(timeline).y);
       track < timeline->tracks->len; track++) {
    const TachoBox box = tacho_timeline_track_box(timeline, track);
    if (box.y >= timeline->height)
      break;
    const TachoPart heading = {
      TACHO_PART_HEADING, false, track, { 0, box.y, box.x + box.width, box.height }
    };
    if (tacho_timeline_track(timeline, track)->kind == TACHO_TRACK_HEADING)
      g_array_append_val(parts, heading);
    else
      add_with_gutter(parts, TACHO_PART_TRACK, track, box);
  }
  add_with_gutter(parts, TACHO_PART_OVERVIEW, 0, tacho_timeline_overview_box(timeline));
  add_with_gutter(parts, TACHO_PART_RULER, 0, tacho_timeline_ruler_box(timeline));
  return parts;
}

static void
paint_titles(const TachoTrack *track, const TachoTheme *theme, TachoBox box, TachoCanvas *canvas)
{
  const bool is_heading = track->kind == TACHO_TRACK_HEADING;
  const int used = tacho_canvas_text(canvas, box, track->title, theme->text,
                                     is_heading ? TACHO_TEXT_BOLD : TACHO_TEXT_START) +
                   TEXT_GAP;
  box.x += used;
  box.width -= used;
  if (track->subtitle != NULL && box.width > 0)
    tacho_canvas_text(canvas, box, track->subtitle, theme->dim_text,
                      is_heading ? TACHO_TEXT_START : TACHO_TEXT_END);
}

static void
paint_gutter(const TachoTimeline *timeline, const TachoPart *part, TachoBox text_box, TachoCanvas *canvas)
{
  const TachoTheme *theme = timeline->style.theme;
  tacho_canvas_fill(canvas, canvas->width - canvas->scale, 0, canvas->width, canvas->height, theme->border);
  if (part->kind == TACHO_PART_OVERVIEW) {
    tacho_canvas_text(canvas, text_box, _("CPU load"), theme->text, TACHO_TEXT_START);
  } else if (part->kind == TACHO_PART_RULER) {
    tacho_ruler_paint_gutter(timeline, text_box, canvas);
  } else {
    const TachoTrack *track = tacho_timeline_track(timeline, part->track);
    paint_titles(track, theme, text_box, canvas);
    if (track->kind == TACHO_TRACK_FREQUENCY)
      tacho_canvas_fill(canvas, 0, 0, SWATCH_WIDTH * canvas->scale, canvas->height,
                        tacho_theme_cpu_color(theme, track->cpu->number));
  }
}

static void
paint_track(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  if (!tacho_track_is_ready(track)) {
    tacho_canvas_show_loading(canvas, timeline->style.theme);
    return;
  }
  tacho_ruler_paint_grid(timeline, canvas);
  if (track->kind == TACHO_TRACK_SCHED)
    tacho_sched_track_paint(timeline, track, canvas);
  else
    tacho_frequency_track_paint(timeline, track, canvas);
}

void
tacho_part_paint(const TachoTimeline *timeline, const TachoPart *part, TachoTypesetter *typesetter,
                 cairo_t *cr, int x, int y)
{
  const TachoTheme *theme = timeline->style.theme;
  const int scale = timeline->style.scale, width = part->box.width,
            height = part->box.height - TACHO_TRACK_BORDER;
  const TachoBox text_box = { TEXT_MARGIN, 0, width - TEXT_MARGIN - TEXT_GAP, height };
  const TachoColor backdrop = part->kind == TACHO_PART_HEADING                    ? theme->heading
                              : part->is_gutter || part->kind == TACHO_PART_RULER ? theme->gutter
                                                                                  : theme->background;

  TachoCanvas canvas;
  tacho_canvas_begin(&canvas, cr, (TachoBox){ x, y + height, width, TACHO_TRACK_BORDER }, scale, typesetter);
  tacho_canvas_fill(&canvas, 0, 0, canvas.width, canvas.height, theme->border);
  tacho_canvas_end(&canvas);

  tacho_canvas_begin(&canvas, cr, (TachoBox){ x, y, width, height }, scale, typesetter);
  tacho_canvas_fill(&canvas, 0, 0, canvas.width, canvas.height, backdrop);
  if (part->is_gutter)
    paint_gutter(timeline, part, text_box, &canvas);
  else if (part->kind == TACHO_PART_OVERVIEW)
    tacho_overview_paint(timeline, &canvas);
  else if (part->kind == TACHO_PART_RULER)
    tacho_ruler_paint(timeline, &canvas);
  else if (part->kind == TACHO_PART_HEADING)
    paint_titles(tacho_timeline_track(timeline, part->track), theme, text_box, &canvas);
  else
    paint_track(timeline, tacho_timeline_track(timeline, part->track), &canvas);
  tacho_canvas_end(&canvas);
}
