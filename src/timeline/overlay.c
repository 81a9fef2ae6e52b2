#include "timeline/overlay.h"

#include "timeline/frequency-layout.h"
#include "timeline/hover.h"
#include "timeline/overview.h"

#include <math.h>

enum {
  OFF_SCREEN = 100, /* how far outside the view positions are kept */
  DOT_RADIUS = 4,
  ARROWHEAD = 8,
  TAG_PADDING = 6,
  OUTLINE = 2,
  ARROW_ABOVE_BOTTOM = 5, /* under the names of the slices that it passes */
};

typedef struct {
  const TachoTimeline *timeline;
  const TachoTheme *theme;
  TachoTypesetter *typesetter;
  GArray *shapes;
  TachoBox clip;
} Layout;

static TachoShape *
add(Layout *layout, TachoShapeKind kind, TachoBox box, TachoColor color, float alpha)
{
  const TachoShape shape = { kind, box, layout->clip, color, alpha };
  g_array_append_val(layout->shapes, shape);
  return &g_array_index(layout->shapes, TachoShape, layout->shapes->len - 1);
}

static void
add_rectangle(Layout *layout, TachoBox box, TachoColor color, float alpha)
{
  if (box.width > 0 && box.height > 0)
    add(layout, TACHO_SHAPE_RECTANGLE, box, color, alpha);
}

/* Inside the box. */
static void
add_outline(Layout *layout, TachoBox box, int thickness, TachoColor color)
{
  add_rectangle(layout, (TachoBox){ box.x, box.y, box.width, thickness }, color, 1);
  add_rectangle(layout, (TachoBox){ box.x, box.y + box.height - thickness, box.width, thickness }, color, 1);
  add_rectangle(layout, (TachoBox){ box.x, box.y, thickness, box.height }, color, 1);
  add_rectangle(layout, (TachoBox){ box.x + box.width - thickness, box.y, thickness, box.height }, color, 1);
}

static void
add_dot(Layout *layout, int x, int y, TachoColor color)
{
  add(layout, TACHO_SHAPE_DOT, (TachoBox){ x - DOT_RADIUS, y - DOT_RADIUS, 2 * DOT_RADIUS, 2 * DOT_RADIUS },
      color, 1);
}

/* Centred between `left` and `right` where it fits there, and else to their left or right. */
static void
add_tag(Layout *layout, int left, int right, int middle_y, TachoText text, TachoColor color)
{
  const int clip_left = layout->clip.x, clip_right = layout->clip.x + layout->clip.width;
  if (right < clip_left || left > clip_right)
    return;
  left = MAX(left, clip_left);
  right = MIN(right, clip_right);
  const int width = tacho_typesetter_measure(layout->typesetter, text.text, true) + 2 * TAG_PADDING;
  const int height = layout->timeline->style.line_height + 3;
  const int beside =
      left - TAG_PADDING - width >= clip_left ? left - TAG_PADDING - width : right + TAG_PADDING;
  const int x = width + 3 * ARROWHEAD <= right - left ? (left + right - width) / 2 : beside;
  add(layout, TACHO_SHAPE_TAG, (TachoBox){ x, middle_y - height / 2, width, height }, color, 1)->text = text;
}

static int
x_of(const Layout *layout, int64_t time)
{
  const TachoViewport *view = &layout->timeline->view;
  const double x = tacho_viewport_x(view, time);
  return tacho_timeline_tracks_box(layout->timeline).x +
         (int)lround(CLAMP(x, -OFF_SCREEN, view->width + OFF_SCREEN));
}

static void
add_overview_window(Layout *layout)
{
  const TachoBox strip = layout->clip = tacho_timeline_overview_box(layout->timeline);
  const TachoBox window = tacho_overview_window(layout->timeline);
  const int right = window.x + window.width;
  if (window.width >= strip.width)
    return;
  add_rectangle(layout, (TachoBox){ strip.x, 0, window.x - strip.x, strip.height - 1 },
                layout->theme->heading, 0.65F);
  add_rectangle(layout, (TachoBox){ right, 0, strip.x + strip.width - right, strip.height - 1 },
                layout->theme->heading, 0.65F);
  add_outline(layout, window, OUTLINE, layout->theme->accent);
}

/* Across the ruler and all tracks. */
static void
add_span(Layout *layout, TachoSpan span, TachoColor color)
{
  const TachoBox ruler = tacho_timeline_ruler_box(layout->timeline);
  const int height = layout->timeline->height - ruler.y;
  const int left = x_of(layout, span.start), right = x_of(layout, span.end);
  layout->clip = (TachoBox){ ruler.x, ruler.y, ruler.width, height };
  add_rectangle(layout, (TachoBox){ left, ruler.y, right - left, height }, color, 0.12F);
  add_rectangle(layout, (TachoBox){ left, ruler.y, 1, height }, color, 1);
  add_rectangle(layout, (TachoBox){ MAX(right - 1, left), ruler.y, 1, height }, color, 1);
  const TachoText text = span.end > span.start
                             ? tacho_format_duration(span.end - span.start)
                             : tacho_format_instant(span.start - layout->timeline->trace->start);
  add_tag(layout, left, right, ruler.y + ruler.height / 2, text, color);
}

static void
add_hovered_step(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  TachoSpan step;
  uint32_t khz;
  if (!tacho_timeline_hovered_step(timeline, &step, &khz))
    return;
  const TachoTrack *track = tacho_timeline_track(timeline, timeline->hover.track);
  const TachoBox box = tacho_timeline_track_box(timeline, timeline->hover.track);
  const TachoColor color = tacho_theme_cpu_color(layout->theme, track->cpu->number);
  const int y = box.y + tacho_frequency_y(tacho_frequency_scale(timeline->trace, track),
                                          box.height - TACHO_TRACK_BORDER, khz);
  const int left = x_of(layout, step.start);
  add_rectangle(
      layout,
      (TachoBox){ left, y - 1, MAX(x_of(layout, step.end) - left, 1), 3 + layout->theme->high_contrast },
      color, 1);
  add_dot(layout, left, y, color);
}

static TachoBox
sched_box(const TachoTimeline *timeline, uint32_t cpu)
{
  return tacho_timeline_track_box(timeline, tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, cpu));
}

/* From where and when the thread became runnable, to its CPU, and along the wait to the slice. */
static void
add_wait_arrow(Layout *layout, const TachoSlice *slice, int slice_x, int slice_y)
{
  const TachoColor color = layout->theme->text;
  const TachoBox cause = sched_box(layout->timeline, slice->cause_cpu);
  const int x = x_of(layout, slice->ready_at), y = cause.y + cause.height / 2;
  add_rectangle(layout, (TachoBox){ x - 1, MIN(y, slice_y) - 1, OUTLINE, ABS(y - slice_y) + OUTLINE }, color,
                1);
  add_rectangle(layout, (TachoBox){ x, slice_y - 1, slice_x - x - ARROWHEAD / 2, OUTLINE }, color, 1);
  add(layout, TACHO_SHAPE_ARROWHEAD,
      (TachoBox){ slice_x - ARROWHEAD, slice_y - ARROWHEAD / 2 - 1, ARROWHEAD, ARROWHEAD + 2 }, color, 1);
  add_dot(layout, x, y, color);
  if (!slice->wait_has_gap)
    add_tag(layout, MIN(x, slice_x - ARROWHEAD), slice_x, slice_y,
            tacho_format_duration(slice->start - slice->ready_at), color);
}

static void
add_selected_slice(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  const TachoSlice slice = tacho_slice_read(timeline->trace, timeline->slice);
  const TachoBox track = sched_box(timeline, timeline->slice.cpu);
  const int left = x_of(layout, slice.start), right = MAX(x_of(layout, slice.end), left + 1);
  add_outline(
      layout,
      (TachoBox){ left - OUTLINE, track.y, right - left + 2 * OUTLINE, track.height - TACHO_TRACK_BORDER },
      OUTLINE, layout->theme->text);
  if (tacho_slice_has_cause(&slice))
    add_wait_arrow(layout, &slice, left - OUTLINE, track.y + track.height - ARROW_ABOVE_BOTTOM);
}

static void
add_focus_ring(Layout *layout)
{
  const TachoBox track = tacho_timeline_track_box(layout->timeline, layout->timeline->focus);
  const TachoBox area = tacho_timeline_tracks_box(layout->timeline);
  layout->clip = (TachoBox){ 0, area.y, area.x, area.height };
  add_outline(layout, (TachoBox){ 0, track.y, track.x - 1, track.height - TACHO_TRACK_BORDER }, OUTLINE,
              layout->theme->accent);
}

GArray *
tacho_overlay_lay_out(const TachoTimeline *timeline, TachoTypesetter *typesetter)
{
  Layout layout = { timeline, timeline->style.theme, typesetter,
                    g_array_new(FALSE, FALSE, sizeof(TachoShape)) };
  add_overview_window(&layout);
  for (guint i = 0; i < timeline->marks->len; i++)
    add_span(&layout, g_array_index(timeline->marks, TachoSpan, i), layout.theme->warning);
  if (timeline->range.start < timeline->range.end)
    add_span(&layout, timeline->range, layout.theme->accent);

  layout.clip = tacho_timeline_tracks_box(timeline);
  add_hovered_step(&layout);
  if (timeline->slice.row != TACHO_NO_ROW)
    add_selected_slice(&layout);
  if (timeline->show_focus)
    add_focus_ring(&layout);
  return layout.shapes;
}

static void
trace_outline(const TachoShape *shape, cairo_t *cr)
{
  const TachoBox box = shape->box;
  const double radius = box.height / 2.0;
  if (shape->kind == TACHO_SHAPE_RECTANGLE) {
    cairo_rectangle(cr, box.x, box.y, box.width, box.height);
  } else if (shape->kind == TACHO_SHAPE_ARROWHEAD) {
    cairo_move_to(cr, box.x, box.y);
    cairo_line_to(cr, box.x + box.width, box.y + radius);
    cairo_line_to(cr, box.x, box.y + box.height);
  } else {
    cairo_arc(cr, box.x + radius, box.y + radius, radius, G_PI_2, 3 * G_PI_2);
    cairo_arc(cr, box.x + box.width - radius, box.y + radius, radius, -G_PI_2, G_PI_2);
  }
}

void
tacho_shape_paint(const TachoShape *shape, const TachoTheme *theme, TachoTypesetter *typesetter, cairo_t *cr)
{
  cairo_save(cr);
  cairo_rectangle(cr, shape->clip.x, shape->clip.y, shape->clip.width, shape->clip.height);
  cairo_clip(cr);
  trace_outline(shape, cr);
  tacho_cairo_set_color(cr, shape->color, shape->alpha);
  cairo_fill(cr);
  if (shape->kind == TACHO_SHAPE_TAG) {
    TachoCanvas text_only = { .cr = cr, .typesetter = typesetter };
    tacho_canvas_text(&text_only, shape->box, shape->text.text, theme->background,
                      TACHO_TEXT_CENTER | TACHO_TEXT_BOLD);
  }
  cairo_restore(cr);
}
