#include "timeline/paint/overlay.h"

#include "analysis/sched/sched-slice.h"
#include "timeline/hover.h"
#include "timeline/marks.h"
#include "timeline/paint/overview.h"
#include "timeline/paint/ruler.h"
#include "timeline/scope.h"
#include "timeline/selection.h"
#include "timeline/tracks/track-classes.h"
#include "trace/events/slice-extras.h"

#include <math.h>

enum {
  OFF_SCREEN = 100, /* how far outside the view positions are kept */
  DOT_RADIUS = 4,
  ARROWHEAD = 8,
  TAG_PADDING = 6,
  OUTLINE = 2,
  INSTANT_MARGIN = 6,
  CHOSEN_BAR = 3,
  MOST_ARROWS = 32,
  LONGEST_TAG = 32,       /* in characters */
  ARROW_ABOVE_BOTTOM = 5, /* under the names of the slices that it passes */
};

typedef struct {
  const TachoTimeline *timeline;
  const TachoTheme *theme;
  TachoTextCache *text_cache;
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

static bool
is_under_tag(const Layout *layout, TachoBox box)
{
  for (guint i = 0; i < layout->shapes->len; i++) {
    const TachoShape *shape = &g_array_index(layout->shapes, TachoShape, i);
    if (shape->kind == TACHO_SHAPE_TAG && shape->box.x < box.x + box.width + OUTLINE &&
        box.x - OUTLINE < shape->box.x + shape->box.width && shape->box.y < box.y + box.height &&
        box.y < shape->box.y + shape->box.height)
      return true;
  }
  return false;
}

/* Centred between `left` and `right` where it fits there, and else to their left or right. It gives way
 * to earlier tags, since half of a number would read as another. */
static void
add_tag(Layout *layout, int left, int right, int middle_y, TachoText text, TachoColor color)
{
  const int clip_left = layout->clip.x, clip_right = layout->clip.x + layout->clip.width;
  if (right < clip_left || left > clip_right)
    return;
  left = MAX(left, clip_left);
  right = MIN(right, clip_right);
  const int width = tacho_text_cache_measure(layout->text_cache, text.text, true) + 2 * TAG_PADDING;
  const int height = layout->timeline->style.line_height + 3;
  const int beside =
      left - TAG_PADDING - width >= clip_left ? left - TAG_PADDING - width : right + TAG_PADDING;
  const int x = width + 3 * ARROWHEAD <= right - left ? (left + right - width) / 2 : beside;
  const TachoBox box = { x, middle_y - height / 2, width, height };
  if (!is_under_tag(layout, box))
    add(layout, TACHO_SHAPE_TAG, box, color, 1)->text = text;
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

static TachoText
shorten(const char *note)
{
  TachoText text;
  g_autofree char *line = tacho_printable(note);
  const char *end = line;
  for (int count = 0; *end != '\0' && count < LONGEST_TAG && end - line < (ptrdiff_t)sizeof text.text - 8;
       count++)
    end = g_utf8_next_char(end);
  g_snprintf(text.text, sizeof text.text, "%.*s%s", (int)(end - line), line, *end != '\0' ? "…" : "");
  return text;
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
}

static void
add_span_tag(Layout *layout, TachoSpan span, const char *note, TachoColor color)
{
  const TachoBox ruler = tacho_timeline_ruler_box(layout->timeline);
  const int left = x_of(layout, span.start), right = x_of(layout, span.end);
  const TachoText text = span.end > span.start
                             ? tacho_format_duration(span.end - span.start)
                             : tacho_format_instant(span.start - layout->timeline->trace->start);
  add_tag(layout, left, right, ruler.y + ruler.height / 2, note != NULL ? shorten(note) : text, color);
}

/* The tags come last, so that no line crosses one. */
static void
add_spans(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  const bool has_range = timeline->range.start < timeline->range.end;
  const TachoMark *on_range = tacho_timeline_find_mark(timeline, timeline->range);
  for (guint i = 0; i < timeline->marks->len; i++)
    add_span(layout, g_array_index(timeline->marks, TachoMark, i).span, layout->theme->warning);
  if (has_range)
    add_span(layout, timeline->range, layout->theme->accent);
  if (has_range && on_range == NULL)
    add_span_tag(layout, timeline->range, NULL, layout->theme->accent);
  for (guint i = 0; i < timeline->marks->len; i++) {
    const TachoMark *mark = &g_array_index(timeline->marks, TachoMark, i);
    add_span_tag(layout, mark->span, mark->text, layout->theme->warning);
  }
}

/* What a span's tag left of one would read as another time. */
static void
hide_tagged_labels(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  const TachoTicks ticks = tacho_ruler_lay_out(&timeline->view, timeline->style.line_height);
  for (int64_t tick = ticks.first; tick <= ticks.end; tick += ticks.step) {
    const TachoShape cover = { .kind = TACHO_SHAPE_RECTANGLE,
                               .box = tacho_ruler_label_box(timeline, layout->text_cache, &ticks, tick),
                               .clip = tacho_timeline_ruler_box(timeline),
                               .color = layout->theme->gutter,
                               .alpha = 1 };
    if (is_under_tag(layout, cover.box))
      g_array_prepend_val(layout->shapes, cover);
  }
}

/* To where the track can show: one that scrolls goes under the pinned ones. */
static void
clip_for(Layout *layout, const TachoTrack *track)
{
  const TachoTimeline *timeline = layout->timeline;
  const int stuck_height = timeline->stuck != NULL && timeline->stuck != track ? timeline->stuck->height : 0;
  const int covered = track->y < timeline->fixed_height ? 0 : timeline->fixed_height + stuck_height;
  layout->clip = tacho_timeline_tracks_box(layout->timeline);
  layout->clip.y += covered;
  layout->clip.height -= covered;
}

static void
add_hovered_step(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  const TachoTrack *track = timeline->hover.track;
  TachoSpan step;
  double value;
  if (track == NULL || track->klass->get_value_y == NULL || track->is_heat_row ||
      !tacho_timeline_hovered_step(timeline, &step, &value))
    return;
  const TachoBox box = tacho_timeline_track_box(timeline, track);
  const int height = box.height - TACHO_TRACK_BORDER;
  const TachoColor color = track->klass->get_color(timeline, track);
  const int y = box.y + track->klass->get_value_y(timeline, track, height, value);
  clip_for(layout, track);
  const int left = x_of(layout, step.start);
  add_rectangle(
      layout,
      (TachoBox){ left, y - 1, MAX(x_of(layout, step.end) - left, 1), 3 + layout->theme->high_contrast },
      color, 1);
  add_dot(layout, left, y, color);
}

/* From where and when the thread became runnable, to its CPU, and along the wait to the slice. */
static void
add_wait_arrow(Layout *layout, const TachoSchedSlice *slice, int slice_x, int slice_y)
{
  const TachoColor color = layout->theme->text;
  const TachoTrack *cause = tacho_timeline_find_track(layout->timeline, TACHO_TRACK_SCHED, slice->cause_cpu);
  const int x = x_of(layout, slice->ready_at);
  const int y = cause != NULL && cause->row != TACHO_NO_ROW
                    ? tacho_timeline_track_box(layout->timeline, cause).y + cause->height / 2
                    : slice_y;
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

/* The middle of the slice's band; or, if that is hidden, of the nearest row that holds it. */
static int
y_of_slice(const TachoTimeline *timeline, TachoPlace slice, int otherwise)
{
  const TachoTrack *own = tacho_timeline_track_of(timeline, slice), *track = own;
  while (track != NULL && track->row == TACHO_NO_ROW)
    track = track->parent;
  if (track == NULL)
    return otherwise;
  const uint32_t band = track->has_states + slice.lane;
  const int y = tacho_timeline_track_box(timeline, track).y;
  if (track != own || band >= tacho_track_count_bands(track))
    return y + track->height / 2;
  return y + (tacho_track_band_top(track, band) + tacho_track_band_top(track, band + 1)) / 2;
}

/* Down or up from within the cause, and then along to the start of the effect. */
static void
add_flow_arrow(Layout *layout, TachoPlace from, TachoPlace to, int selected_y)
{
  const TachoTimeline *timeline = layout->timeline;
  const TachoColor color = layout->theme->text;
  TachoSpan cause, effect;
  tacho_place_get_span(timeline->trace, from, &cause.start, &cause.end);
  tacho_place_get_span(timeline->trace, to, &effect.start, &effect.end);
  const int to_x = x_of(layout, effect.start), to_y = y_of_slice(timeline, to, selected_y);
  const int x = CLAMP(to_x - 2 * ARROWHEAD, x_of(layout, cause.start), x_of(layout, cause.end)),
            y = y_of_slice(timeline, from, selected_y);
  add_rectangle(layout, (TachoBox){ x - 1, MIN(y, to_y) - 1, OUTLINE, ABS(y - to_y) + OUTLINE }, color, 1);
  add_rectangle(layout, (TachoBox){ MIN(x, to_x), to_y - 1, ABS(to_x - x) - ARROWHEAD / 2, OUTLINE }, color,
                1);
  add(layout, TACHO_SHAPE_ARROWHEAD,
      (TachoBox){ MAX(to_x - ARROWHEAD, MIN(x, to_x)), to_y - ARROWHEAD / 2 - 1, ARROWHEAD, ARROWHEAD + 2 },
      color, 1);
  add_dot(layout, x, y, color);
}

static const TachoKnownFlows *
find_flows(const TachoTimeline *timeline, TachoPlace place)
{
  TachoKnownFlows *known = timeline->known_flows;
  if (known->causes != NULL && tacho_place_equal(known->place, place))
    return known;
  g_clear_pointer(&known->causes, g_array_unref);
  g_clear_pointer(&known->effects, g_array_unref);
  *known =
      (TachoKnownFlows){ place, tacho_place_list_flows(timeline->trace, place, TACHO_FLOWS_IN, MOST_ARROWS),
                         tacho_place_list_flows(timeline->trace, place, TACHO_FLOWS_OUT, MOST_ARROWS) };
  return known;
}

static void
add_flows(Layout *layout, TachoPlace selected, int y)
{
  const TachoKnownFlows *flows = find_flows(layout->timeline, selected);
  const GArray *causes = flows->causes, *effects = flows->effects;
  layout->clip = tacho_timeline_tracks_box(layout->timeline);
  for (guint i = 0; i < causes->len; i++)
    add_flow_arrow(layout, g_array_index(causes, TachoPlace, i), selected, y);
  for (guint i = 0; i < effects->len; i++)
    add_flow_arrow(layout, selected, g_array_index(effects, TachoPlace, i), y);
}

static void
add_selected(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  const TachoPlace place = timeline->selected;
  uint32_t band;
  TachoSpan span;
  const TachoTrack *track = tacho_timeline_locate_selected(timeline, &band);
  if (track == NULL || !tacho_track_is_ready(timeline->trace, track) ||
      !tacho_timeline_get_selection(timeline, &span))
    return;
  const int y = tacho_timeline_track_box(timeline, track).y;
  const int top = y + tacho_track_band_top(track, band), bottom = y + tacho_track_band_top(track, band + 1);
  const int margin = span.start == span.end ? INSTANT_MARGIN : OUTLINE;
  const int left = x_of(layout, span.start), right = MAX(x_of(layout, span.end), left + 1);
  clip_for(layout, track);
  const int around = track->is_heat_row ? OUTLINE + TACHO_TRACK_BORDER : 0;
  const TachoBox box = { left - margin, top - around, right - left + 2 * margin, bottom - top + 2 * around };
  /* A busy heat map is nearly of the outline's colour. */
  if (track->is_heat_row)
    add_outline(
        layout,
        (TachoBox){ box.x - OUTLINE, box.y - OUTLINE, box.width + 2 * OUTLINE, box.height + 2 * OUTLINE },
        OUTLINE, layout->theme->background);
  add_outline(layout, box, OUTLINE, layout->theme->text);
  if (place.kind == TACHO_PLACE_LANE_SLICE)
    add_flows(layout, place, (top + bottom) / 2);
  if (place.kind != TACHO_PLACE_CPU_SLICE)
    return;
  const TachoSchedSlice slice =
      tacho_sched_slice_read(timeline->trace, (TachoSchedSliceRef){ place.id, place.row });
  if (tacho_sched_slice_has_cause(&slice))
    add_wait_arrow(layout, &slice, left - OUTLINE, y + MAX(track->height - ARROW_ABOVE_BOTTOM, 1));
}

static void
add_picked(Layout *layout)
{
  const TachoTrack *track = layout->timeline->picked.track;
  TachoSpan span;
  if (!tacho_timeline_get_picked(layout->timeline, &span) || track->row == TACHO_NO_ROW)
    return;
  const TachoBox box = tacho_timeline_track_box(layout->timeline, track);
  const int left = x_of(layout, span.start) - OUTLINE, right = x_of(layout, span.end) + OUTLINE;
  clip_for(layout, track);
  add_outline(layout,
              (TachoBox){ left, box.y, MAX(right - left, 3 * OUTLINE),
                          MAX(box.height - TACHO_TRACK_BORDER, 2 * OUTLINE) },
              OUTLINE, layout->theme->text);
}

static TachoBox
clip_to_gutter(Layout *layout, const TachoTrack *track)
{
  const TachoBox box = tacho_timeline_track_box(layout->timeline, track);
  clip_for(layout, track);
  layout->clip.x = 0;
  layout->clip.width = box.x;
  return (TachoBox){ 0, box.y, box.x - 1, box.height - (track->is_heat_row ? 0 : TACHO_TRACK_BORDER) };
}

static void
add_gutter_marks(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  g_autoptr(GPtrArray) tracks = tacho_timeline_list_in_view(timeline, 0);
  for (guint i = 0; i < tracks->len; i++) {
    const TachoTrack *track = g_ptr_array_index(tracks, i);
    TachoBox box = clip_to_gutter(layout, track);
    if (tacho_timeline_is_chosen(timeline, track)) {
      add_rectangle(layout, box, layout->theme->accent, 0.12F);
      add_rectangle(layout, (TachoBox){ 0, box.y, CHOSEN_BAR, box.height }, layout->theme->accent, 1);
    }
    if (track != timeline->focus || !(timeline->show_focus || timeline->was_led_to_focus))
      continue;
    /* A heading's text runs on past the gutter. */
    if (tacho_track_is_heading(track))
      layout->clip.width = box.width = timeline->width;
    add_outline(layout, box, OUTLINE, layout->theme->accent);
  }
}

static void
add_line_under_pinned(Layout *layout)
{
  const TachoTimeline *timeline = layout->timeline;
  const TachoTrack *last = tacho_timeline_row(timeline, timeline->pinned_rows - 1);
  const TachoBox box = tacho_timeline_track_box(timeline, last);
  clip_for(layout, last);
  layout->clip.x = 0;
  layout->clip.width = timeline->width;
  add_rectangle(layout, (TachoBox){ 0, box.y + box.height - 1, timeline->width, OUTLINE },
                layout->theme->dim_text, 0.7F);
}

GArray *
tacho_overlay_lay_out(const TachoTimeline *timeline, TachoTextCache *text_cache)
{
  Layout layout = { timeline, timeline->style.theme, text_cache,
                    g_array_new(FALSE, FALSE, sizeof(TachoShape)) };
  add_overview_window(&layout);
  add_spans(&layout);

  hide_tagged_labels(&layout);
  add_hovered_step(&layout);
  add_selected(&layout);
  add_picked(&layout);
  add_gutter_marks(&layout);
  if (timeline->pinned->len > 0)
    add_line_under_pinned(&layout);
  return layout.shapes;
}

TachoBox
tacho_shape_get_device_box(const TachoShape *shape, double scale)
{
  TachoBox box = tacho_box_to_device(shape->box, scale);
  /* Or the line would flicker between two thicknesses as it moves. */
  if (shape->box.width == 1)
    box.width = tacho_hairline(scale);
  const TachoBox clip = tacho_box_to_device(shape->clip, scale);
  const int x = MAX(box.x, clip.x), y = MAX(box.y, clip.y);
  return (TachoBox){ x, y, MIN(box.x + box.width, clip.x + clip.width) - x,
                     MIN(box.y + box.height, clip.y + clip.height) - y };
}

static void
trace_outline(const TachoShape *shape, double scale, cairo_t *cr)
{
  const TachoBox box = tacho_box_to_device(shape->box, scale);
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
tacho_shape_paint(const TachoShape *shape, const TachoStyle *style, TachoTextCache *text_cache, cairo_t *cr)
{
  cairo_save(cr);
  cairo_scale(cr, 1 / style->scale, 1 / style->scale);
  const TachoBox clip = tacho_box_to_device(shape->clip, style->scale);
  cairo_rectangle(cr, clip.x, clip.y, clip.width, clip.height);
  cairo_clip(cr);
  trace_outline(shape, style->scale, cr);
  cairo_scale(cr, style->scale, style->scale);
  tacho_cairo_set_color(cr, shape->color, shape->alpha);
  cairo_fill(cr);
  if (shape->kind == TACHO_SHAPE_TAG) {
    TachoCanvas text_only = { .cr = cr, .text_cache = text_cache, .scale = style->scale };
    tacho_canvas_text(&text_only, shape->box, shape->text.text, style->theme->background,
                      TACHO_TEXT_CENTER | TACHO_TEXT_BOLD);
  }
  cairo_restore(cr);
}
