#include "timeline/scene.h"

#include "timeline/paint/tiles.h"

TachoTimeline *
scene_new(const GByteArray *bytes)
{
  g_autoptr(TachoTrace) trace = trace_load(bytes);
  TachoTimeline *timeline = tacho_timeline_new(trace);
  timeline->gutter_width = SCENE_WIDTH / 5;
  tacho_timeline_set_size(timeline, SCENE_WIDTH * 6 / 5, 700);
  return timeline;
}

TachoTextCache *
scene_text_cache(void)
{
  static TachoTextCache *text_cache;
  if (text_cache == NULL)
    text_cache = tacho_text_cache_new(NULL, 96);
  return text_cache;
}

void
scene_hover(TachoTimeline *timeline, const TachoTrackClass *kind, uint32_t cpu, int64_t at)
{
  const TachoBox box = tacho_timeline_track_box(timeline, tacho_timeline_find_track(timeline, kind, cpu));
  tacho_timeline_hover_at(timeline, box.x + tacho_viewport_x(&timeline->view, T0 + at), box.y + 5);
}

void
scene_assert_tooltip(TachoTimeline *timeline, const TachoTrackClass *kind, uint32_t cpu, int64_t at,
                     const char *expected)
{
  scene_hover(timeline, kind, cpu, at);
  g_autofree char *text = tacho_timeline_dup_tooltip(timeline);
  g_assert_cmpstr(text, ==, expected);
  tacho_timeline_clear_hover(timeline);
}

cairo_surface_t *
scene_paint(const TachoTimeline *timeline, const TachoTrackClass *kind, uint32_t cpu)
{
  const TachoTrack *track = tacho_timeline_find_track(timeline, kind, cpu);
  const TachoTile part = { TACHO_TILE_TRACK, false, track, tacho_timeline_track_box(timeline, track) };
  const double scale = timeline->style.scale;
  const TachoBox device = tacho_tile_get_device_box(timeline, &part);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, device.width, device.height);
  cairo_surface_set_device_scale(image, scale, scale);
  cairo_t *cr = cairo_create(image);
  tacho_tile_paint(timeline, &part, scene_text_cache(), cr, 0, 0);
  cairo_destroy(cr);
  g_test_queue_destroy((GDestroyNotify)cairo_surface_destroy, image);
  return image;
}

TachoColor
scene_color(const TachoTimeline *timeline, const TachoTrackClass *kind, uint32_t cpu, int64_t at)
{
  cairo_surface_t *image = scene_paint(timeline, kind, cpu);
  const size_t y = cairo_image_surface_get_height(image) - tacho_to_device(4, timeline->style.scale);
  const uint32_t *row =
      (const uint32_t *)(cairo_image_surface_get_data(image) + y * cairo_image_surface_get_stride(image));
  return row[tacho_viewport_column(&timeline->view, T0 + at)] & 0xffffff;
}
