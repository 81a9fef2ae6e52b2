/* What the tracks draw, and what hovering them says. */
#include "timeline/arrangement.h"
#include "timeline/paint/overlay.h"
#include "timeline/paint/ruler.h"
#include "timeline/paint/tile-cache.h"
#include "timeline/scene.h"
#include "timeline/selection.h"
#include "timeline/stepping.h"
#include "timeline/tracks/gap-marks.h"
#include "timeline/tracks/kinds/frequency-layout.h"
#include "timeline/tracks/kinds/heat-levels.h"
#include "timeline/tracks/kinds/sched-track.h"
#include "timeline/tracks/track-data.h"

#include <math.h>

#define FREQUENCY TACHO_TRACK_FREQUENCY
#define SCHED TACHO_TRACK_SCHED
#define BACKGROUND (tacho_theme_get(false, false)->background)

static bool
images_equal(cairo_surface_t *a, cairo_surface_t *b)
{
  return memcmp(cairo_image_surface_get_data(a), cairo_image_surface_get_data(b),
                (size_t)cairo_image_surface_get_stride(a) * cairo_image_surface_get_height(a)) == 0;
}

static GArray *
lay_out(const TachoTimeline *timeline, const TachoTrackClass *kind, uint32_t cpu)
{
  return tacho_levels_lay_out(timeline->trace, tacho_timeline_find_track(timeline, kind, cpu),
                              kind == SCHED ? tacho_sched_track_list : tacho_frequency_list, &timeline->view);
}

static void
assert_scale_label(const TachoTimeline *timeline, uint32_t cpu, const char *expected)
{
  g_autofree char *label =
      tacho_frequency_dup_scale_label(timeline->trace, tacho_timeline_find_track(timeline, FREQUENCY, cpu));
  g_assert_cmpstr(label, ==, expected);
}

static void
test_frequency_without_idle(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_frequency(bytes, 0, 0, 600000);
  put_frequency(bytes, 0, 20 * MS, 1804800);
  put_switch(bytes, 0, 100 * MS, 7, SLEEPING, 0);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  const TachoCpu *cpu = tacho_trace_cpu(timeline->trace, 0);

  g_autoptr(GArray) steps = lay_out(timeline, FREQUENCY, cpu->number);
  for (guint i = 0; i < steps->len; i++)
    g_assert_cmpfloat(g_array_index(steps, TachoFrequencyStep, i).active_share, ==, 1);
  g_assert_cmpint(g_array_index(steps, TachoFrequencyStep, steps->len - 1).at.right, ==, SCENE_WIDTH);
  g_assert_cmphex(scene_color(timeline, FREQUENCY, 0, 99 * MS), !=, BACKGROUND);
  assert_scale_label(timeline, 0, "2 GHz");
  scene_assert_tooltip(timeline, FREQUENCY, 0, 5 * MS, "600,000 kHz\nLasts 20 ms");
  scene_assert_tooltip(timeline, FREQUENCY, 0, 55 * MS,
                       "1,804,800 kHz\nLasts 80 ms, to the end of the trace");
}

static void
test_idle_without_frequency(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_idle(bytes, 0, 0, 0);
  put_idle(bytes, 0, 5 * MS, TACHO_NOT_IDLE);
  put_idle(bytes, 0, 9 * MS, 2);
  put_idle(bytes, 0, 30 * MS, TACHO_NOT_IDLE);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  g_assert_cmphex(scene_color(timeline, FREQUENCY, 0, 2 * MS + 1), ==, BACKGROUND);
  g_assert_cmphex(scene_color(timeline, FREQUENCY, 0, 7 * MS), !=, BACKGROUND);
  assert_scale_label(timeline, 0, NULL);
  scene_assert_tooltip(timeline, FREQUENCY, 0, 2 * MS, "Frequency unknown (Idle: 1)");
  scene_assert_tooltip(timeline, FREQUENCY, 0, 7 * MS, "Frequency unknown");
  scene_assert_tooltip(timeline, FREQUENCY, 0, 20 * MS, "Frequency unknown (Idle: 3)");
}

static void
test_frequency_set_by_another_cpu(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_frequency(bytes, 1, 20 * MS, 300000);
  put_frequency(bytes, 2, 30 * MS, 2841600);
  put_frequency(bytes, 2, 60 * MS, 710400);
  put_slice(bytes, 3, 0, 100 * MS, 7);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  assert_scale_label(timeline, 1, "3 GHz");
  tacho_timeline_find_track(timeline, FREQUENCY, 1)->has_round_scale = true;
  assert_scale_label(timeline, 1, "5 GHz");
  assert_scale_label(timeline, 3, NULL);
  scene_assert_tooltip(timeline, FREQUENCY, 2, 10 * MS, "Frequency unknown");
  scene_assert_tooltip(timeline, FREQUENCY, 2, 40 * MS, "2,841,600 kHz\nLasts 30 ms");
  scene_assert_tooltip(timeline, FREQUENCY, 3, 40 * MS, "Frequency unknown");
  g_assert_cmphex(scene_color(timeline, FREQUENCY, 3, 15 * MS), ==, BACKGROUND);

  tacho_timeline_find_track(timeline, FREQUENCY, 2)->fits_own_range = true;
  assert_scale_label(timeline, 2, "710.4 MHz to 2.842 GHz");
}

static void
test_scale_rounds_up(void)
{
  g_assert_cmpuint(tacho_frequency_step_up(1804800), ==, 2000000);
  g_assert_cmpuint(tacho_frequency_step_up(2000000), ==, 2500000);
  g_assert_cmpuint(tacho_frequency_step_up(614400), ==, 700000);
  g_assert_cmpuint(tacho_frequency_step_up(999999), ==, 1000000);
  g_assert_cmpuint(tacho_frequency_step_up(UINT32_MAX), ==, 4295000000);
  g_assert_cmpuint(tacho_frequency_round_up(1804800), ==, 2500000);
  g_assert_cmpuint(tacho_frequency_round_up(2841600), ==, 5000000);
  g_assert_cmpuint(tacho_frequency_round_up(600000), ==, 750000);
  g_assert_cmpuint(tacho_frequency_round_up(1000000), ==, 1000000);
}

static void
test_polled_steps_and_offline(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_polled(bytes, 0, 600000, 1200000);
  put_polled(bytes, 50 * MS, 600000, 0);
  put_polled(bytes, 100 * MS, 700000, 2400000);
  put_polled(bytes, 150 * MS, 700000, 2400000);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  scene_assert_tooltip(timeline, FREQUENCY, 0, 70 * MS, "600,000 kHz\nLasts 100 ms");
  scene_assert_tooltip(timeline, FREQUENCY, 1, 70 * MS, "Offline\nLasts 50 ms");

  g_autoptr(GArray) marks =
      tacho_gap_marks_lay_out(&timeline->view, &tacho_trace_cpu(timeline->trace, 1)->frequency_gaps);
  g_assert_cmpuint(marks->len, ==, 1);
  g_assert_cmpint(g_array_index(marks, TachoGapMark, 0).left, ==, 333);
  g_assert_cmpint(g_array_index(marks, TachoGapMark, 0).right, ==, 667);
}

static void
test_limits_are_drawn_and_told(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_frequency(bytes, 0, 0, 600000);
  put_frequency(bytes, 0, 100 * MS, 2000000);
  put_frequency(bytes, 0, 120 * MS, 2000000);
  g_autoptr(TachoTimeline) without = scene_new(bytes);
  Pftrace__CpuFrequencyLimits limits = { MESSAGE(cpu_frequency_limits), SET(min_freq, 300000),
                                         SET(max_freq, 1500000), SET(cpu_id, 0) };
  put_event(bytes, 0, 50 * MS, 0, (Pftrace__FtraceEvent){ .cpu_frequency_limits = &limits });
  g_autoptr(TachoTimeline) with = scene_new(bytes);
  g_assert_false(images_equal(scene_paint(without, FREQUENCY, 0), scene_paint(with, FREQUENCY, 0)));
  scene_assert_tooltip(with, FREQUENCY, 0, 70 * MS, "600,000 kHz\nLasts 100 ms\nLimits: 300 MHz to 1.5 GHz");
}

static TachoTimeline *
an_hour(int64_t spike_at)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_frequency(bytes, 0, 0, 300000);
  put_frequency(bytes, 1, 0, 2400000);
  put_switch(bytes, 0, 0, 7, SLEEPING, 0);
  put_frequency(bytes, 0, 3600 * SECOND, 300000);
  if (spike_at > 0) {
    put_frequency(bytes, 0, spike_at, 2400000);
    put_frequency(bytes, 0, spike_at + US, 300000);
    put_slice(bytes, 0, spike_at, US, 7);
  }
  return scene_new(bytes);
}

static void
test_a_microsecond_shows_at_every_zoom(void)
{
  static const int64_t places[] = { 1800 * SECOND, 1234567890123, 3600 * SECOND - 2 * US };
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
    g_autoptr(TachoTimeline) flat = an_hour(0);
    g_autoptr(TachoTimeline) spiked = an_hour(places[i]);
    for (int scale = 1; scale <= 2; scale++) {
      for (int64_t reach = 3600 * SECOND; reach > US; reach /= 11) {
        tacho_timeline_set_style(flat, (TachoStyle){ flat->style.theme, scale, flat->style.line_height });
        tacho_timeline_set_style(spiked, flat->style);
        tacho_viewport_show(&flat->view, (TachoSpan){ T0 + places[i] - reach, T0 + places[i] + reach });
        spiked->view = flat->view;
        g_assert_false(images_equal(scene_paint(flat, FREQUENCY, 0), scene_paint(spiked, FREQUENCY, 0)));
        g_assert_false(images_equal(scene_paint(flat, SCHED, 0), scene_paint(spiked, SCHED, 0)));
        scene_assert_tooltip(spiked, SCHED, 0, places[i] + US / 2, "worker-7 [7]\n1 µs");
      }
    }
  }
}

static void
test_a_gap_never_hides_its_neighbour(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_frequency(bytes, 0, 0, 300000);
  put_frequency(bytes, 0, 3600 * SECOND, 300000);
  put_slice(bytes, 0, 1800 * SECOND, US, 7);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  const TachoColor color = tacho_theme_thread_color(timeline->style.theme, timeline->trace, 1);
  for (int width = 600; width < 2000; width += 41) {
    tacho_timeline_set_size(timeline, width, 700);
    bool is_drawn = false;
    for (int64_t at = 1780 * SECOND; at < 1820 * SECOND && !is_drawn; at += SECOND)
      is_drawn = scene_color(timeline, SCHED, 0, at) == color;
    g_assert_true(is_drawn);
    scene_assert_tooltip(timeline, SCHED, 0, 1798 * SECOND, "worker-7 [7]\n1 µs");
  }
}

static bool
bars_cover(const GArray *bars, int left, int right)
{
  for (guint i = 0; i < bars->len; i++)
    if (g_array_index(bars, TachoSliceBar, i).at.right >= left &&
        g_array_index(bars, TachoSliceBar, i).at.left <= right)
      return true;
  return false;
}

/* At random zooms: the list is no longer than the view is wide, and still leaves nothing out. */
static void
test_draw_lists_hold_everything(void)
{
  g_autoptr(GByteArray) bytes = trace_random(1, 6000);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  const TachoCpu *cpu = tacho_trace_cpu(timeline->trace, 0);
  TachoViewport *view = &timeline->view;
  for (int round = 0; round < 60; round++) {
    tacho_viewport_show(view, view->bounds);
    tacho_viewport_zoom(view, exp(round / 5.0), g_test_rand_double_range(0, SCENE_WIDTH));
    const TachoSpan visible = tacho_viewport_span(view);
    g_autoptr(GArray) bars = lay_out(timeline, SCHED, cpu->number);
    g_autoptr(GArray) steps = lay_out(timeline, FREQUENCY, cpu->number);
    g_assert_cmpuint(MAX(bars->len, steps->len), <=, SCENE_WIDTH + 2);

    for (uint32_t row = 0; row < cpu->sched.switches.rows.count; row++) {
      const int64_t start = MAX(cpu->sched.switches.rows.ts[row], visible.start),
                    end = MIN(tacho_sched_slice_end(&cpu->sched, row), visible.end);
      if (start < end && tacho_sched_busy_time(&cpu->sched, start, end) > 0)
        g_assert_true(bars_cover(bars, tacho_viewport_column(view, start), tacho_viewport_column(view, end)));
    }
    for (uint32_t row = tacho_rows_count_before(&cpu->frequency.rows, visible.start, 0);
         tacho_series_next_change(&cpu->frequency, row) < visible.end; row++) {
      const int x = tacho_viewport_column(view, cpu->frequency.rows.ts[row]);
      bool is_drawn = false;
      for (const TachoFrequencyStep *step = (TachoFrequencyStep *)steps->data;
           step < (TachoFrequencyStep *)steps->data + steps->len; step++)
        is_drawn |= step->at.left <= x && x <= step->at.right &&
                    step->range.lowest <= cpu->frequency.value[row] &&
                    cpu->frequency.value[row] <= step->range.highest;
      g_assert_true(is_drawn);
    }
  }
}

static void
test_panning_only_shifts_the_picture(void)
{
  g_autoptr(GByteArray) bytes = trace_random(1, 6000);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  tacho_viewport_zoom(&timeline->view, 3.3, 400);
  g_autoptr(GArray) before = lay_out(timeline, SCHED, 0);
  tacho_viewport_pan(&timeline->view, 17.3);
  g_autoptr(GArray) after = lay_out(timeline, SCHED, 0);

  int compared = 0;
  for (const TachoSliceBar *bar = (TachoSliceBar *)before->data;
       bar < (TachoSliceBar *)before->data + before->len; bar++) {
    if (bar->at.left < 30 || bar->at.right > SCENE_WIDTH - 10)
      continue;
    bool is_shifted = false;
    for (const TachoSliceBar *moved = (TachoSliceBar *)after->data;
         moved < (TachoSliceBar *)after->data + after->len; moved++)
      is_shifted |= moved->at.left == bar->at.left - 17 && moved->at.right == bar->at.right - 17 &&
                    moved->row == bar->row && moved->busy_share == bar->busy_share;
    g_assert_true(is_shifted);
    compared++;
  }
  g_assert_cmpint(compared, >, 100);
}

static TachoTimeline *
three_threads(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  put_thread(bytes, 0, 11, "<b>a&b</b>", 10, "%s%n");
  put_thread(bytes, 0, 12, "渲染\n线程", 10, "%s%n");
  put_frequency(bytes, 0, 0, 2000000);
  put_slice(bytes, 0, 0, 30 * MS, 11);
  put_waking(bytes, 0, 20 * MS, 11, 12);
  put_slice(bytes, 1, 30 * MS, 30 * MS, 12);
  put_slice(bytes, 1, 70 * MS, 30 * MS, 11);
  put_slice(bytes, 0, 70 * MS, 30 * MS, 20);
  return scene_new(bytes);
}

static void
test_names_show_literally(void)
{
  g_autoptr(TachoTimeline) timeline = three_threads();
  scene_assert_tooltip(timeline, SCHED, 0, 15 * MS, "<b>a&b</b> [11]\n%s%n [10]\n30 ms");
  scene_assert_tooltip(timeline, SCHED, 1, 45 * MS, "渲染\\x0a线程 [12]\n%s%n [10]\n30 ms");
  scene_assert_tooltip(timeline, SCHED, 0, 45 * MS, NULL);
  g_assert_cmpstr(pango_layout_get_text(tacho_text_cache_shape(scene_text_cache(), "<b>a&b</b>", false, 500,
                                                               PANGO_ELLIPSIZE_END)),
                  ==, "<b>a&b</b>");
}

static void
test_hover_highlights_the_thread(void)
{
  g_autoptr(TachoTimeline) timeline = three_threads();
  const TachoColor muted = timeline->style.theme->muted;
  const TachoColor thread = scene_color(timeline, SCHED, 1, 95 * MS),
                   sibling = scene_color(timeline, SCHED, 1, 55 * MS);
  const TachoColor frequency = scene_color(timeline, FREQUENCY, 0, 55 * MS);
  g_assert_cmphex(thread, !=, sibling);

  scene_hover(timeline, SCHED, 0, 15 * MS);
  g_assert_cmphex(scene_color(timeline, SCHED, 1, 95 * MS), ==, thread);
  g_assert_cmphex(scene_color(timeline, SCHED, 1, 55 * MS), !=, sibling);
  g_assert_cmphex(scene_color(timeline, SCHED, 1, 55 * MS), !=, muted);
  g_assert_cmphex(scene_color(timeline, SCHED, 0, 95 * MS), ==, muted);
  const TachoColor grey = scene_color(timeline, FREQUENCY, 0, 55 * MS);
  g_assert_cmphex(grey, ==, (grey & 0xff) * UINT64_C(0x010101));

  tacho_timeline_clear_hover(timeline);
  g_assert_cmphex(scene_color(timeline, FREQUENCY, 0, 55 * MS), ==, frequency);
}

static TachoShape
only_shape(const TachoTimeline *timeline, TachoShapeKind kind)
{
  g_autoptr(GArray) shapes = tacho_overlay_lay_out(timeline, scene_text_cache());
  TachoShape found = { 0 };
  int count = 0;
  for (guint i = 0; i < shapes->len; i++) {
    if (g_array_index(shapes, TachoShape, i).kind == kind) {
      found = g_array_index(shapes, TachoShape, i);
      count++;
    }
  }
  g_assert_cmpint(count, ==, 1);
  return found;
}

static void
test_tag_hides_whole_labels(void)
{
  g_autoptr(TachoTimeline) timeline = three_threads();
  const TachoTicks ticks = tacho_ruler_lay_out(&timeline->view, timeline->style.line_height);
  const int64_t tick = ticks.first + 3 * ticks.step;
  timeline->range = (TachoSpan){ tick - 2 * ticks.step, tick + 2 * ticks.step };
  const TachoBox label = tacho_ruler_label_box(timeline, scene_text_cache(), &ticks, tick);
  g_autoptr(GArray) shapes = tacho_overlay_lay_out(timeline, scene_text_cache());
  const TachoShape *first = &g_array_index(shapes, TachoShape, 0);
  g_assert_cmpmem(&first->box, sizeof label, &label, sizeof label);
  g_assert_cmphex(first[0].color, ==, timeline->style.theme->gutter);
  g_assert_cmphex(first[1].color, !=, timeline->style.theme->gutter);
}

static void
test_overlay_shows_the_step_and_the_waker(void)
{
  g_autoptr(TachoTimeline) timeline = three_threads();
  const TachoBox waker_track =
      tacho_timeline_track_box(timeline, tacho_timeline_find_track(timeline, SCHED, 0));
  scene_hover(timeline, FREQUENCY, 0, 50 * MS);
  TachoBox dot = only_shape(timeline, TACHO_SHAPE_DOT).box;
  g_assert_cmpint(dot.x + dot.width / 2, ==, waker_track.x);

  scene_hover(timeline, SCHED, 1, 45 * MS);
  tacho_timeline_select(timeline, timeline->hover.place);
  dot = only_shape(timeline, TACHO_SHAPE_DOT).box;
  g_assert_cmpint(dot.x + dot.width / 2, ==, waker_track.x + 200);
  g_assert_cmpint(dot.y + dot.height / 2, ==, waker_track.y + waker_track.height / 2);
  g_assert_cmpint(only_shape(timeline, TACHO_SHAPE_ARROWHEAD).box.y, >, waker_track.y + waker_track.height);
  g_assert_cmpstr(only_shape(timeline, TACHO_SHAPE_TAG).text.text, ==, "10 ms");
}

static void
test_a_track_without_its_index_waits(void)
{
  g_autoptr(TachoTimeline) timeline = three_threads();
  cairo_surface_t *ready = scene_paint(timeline, SCHED, 0);
  atomic_store(&((TachoCpu *)tacho_trace_cpu(timeline->trace, 0))->sched_indexed, false);
  g_assert_false(images_equal(ready, scene_paint(timeline, SCHED, 0)));
  scene_assert_tooltip(timeline, SCHED, 0, 15 * MS, NULL);
  scene_assert_tooltip(timeline, SCHED, 1, 85 * MS, "<b>a&b</b> [11]\n%s%n [10]\n30 ms");
}

static int pictures_painted;

static gpointer
count_picture(cairo_surface_t *image)
{
  pictures_painted++;
  return NULL;
}

static int
paint_frame(TachoTileCache *cache, const TachoTimeline *timeline)
{
  pictures_painted = 0;
  g_array_unref(tacho_tile_cache_update(cache, timeline, scene_text_cache()));
  return pictures_painted;
}

static void
test_only_visible_changes_are_painted(void)
{
  g_autoptr(GByteArray) bytes = trace_random(176, 20);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  g_autoptr(TachoTileCache) cache = tacho_tile_cache_new(count_picture, g_free);
  tacho_timeline_set_compact(timeline, SCHED, false);
  tacho_timeline_set_compact(timeline, FREQUENCY, false);
  const int track_height = tacho_timeline_row(timeline, 1)->height;
  g_assert_cmpuint(timeline->rows->len, >, 352);
  g_assert_cmpint(paint_frame(cache, timeline), <=, 2L * (timeline->height / track_height + 2));
  g_assert_cmpint(paint_frame(cache, timeline), ==, 0);

  tacho_timeline_set_scroll(timeline, track_height);
  g_assert_cmpint(paint_frame(cache, timeline), ==, 2);
  g_assert_true(tacho_timeline_step(timeline, 1));
  paint_frame(cache, timeline);
  tacho_timeline_select_range(timeline, T0, T0 + US);
  g_assert_cmpint(paint_frame(cache, timeline), ==, 0);

  const TachoTrack *last = tacho_timeline_find_track(timeline, FREQUENCY, 175);
  tacho_timeline_reveal_track(timeline, last);
  paint_frame(cache, timeline);
  scene_hover(timeline, FREQUENCY, 175, 100 * MS);
  g_assert_true(timeline->hover.track == last);
  g_assert_cmpint(paint_frame(cache, timeline), ==, 0);
}

static TachoTileCache *
new_image_cache(void)
{
  return tacho_tile_cache_new((TachoTileFunc)cairo_surface_reference, (GDestroyNotify)cairo_surface_destroy);
}

static void
test_hovering_leaves_no_stale_picture(void)
{
  g_autoptr(GByteArray) bytes = trace_random(4, 12);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  TachoTextCache *text_cache = scene_text_cache();
  g_autoptr(TachoTileCache) cache = new_image_cache();
  for (int step = 0; step < 30; step++) {
    tacho_timeline_hover_at(timeline, g_test_rand_int_range(0, SCENE_WIDTH), g_test_rand_int_range(0, 300));
    g_autoptr(TachoTileCache) empty = new_image_cache();
    g_autoptr(GArray) kept = tacho_tile_cache_update(cache, timeline, text_cache);
    g_autoptr(GArray) fresh = tacho_tile_cache_update(empty, timeline, text_cache);
    for (guint i = 0; i < fresh->len; i++)
      g_assert_true(images_equal(g_array_index(kept, TachoPlacedTile, i).picture,
                                 g_array_index(fresh, TachoPlacedTile, i).picture));
  }
}

static TachoColor
color_in(cairo_surface_t *image, int x, int y)
{
  const unsigned char *row =
      cairo_image_surface_get_data(image) + (size_t)y * cairo_image_surface_get_stride(image);
  return ((const uint32_t *)row)[x] & 0xffffff;
}

static void
assert_tiles_fit_together(const TachoTimeline *timeline, TachoTileCache *cache)
{
  g_autoptr(GArray) parts = tacho_tiles_list(timeline);
  g_autoptr(GArray) tiles = tacho_tile_cache_update(cache, timeline, scene_text_cache());
  const TachoPlacedTile *above = NULL;
  for (guint i = 0; i < tiles->len; i++) {
    const TachoTile *part = &g_array_index(parts, TachoTile, i);
    const TachoPlacedTile *tile = &g_array_index(tiles, TachoPlacedTile, i);
    const TachoBox box = tile->box;
    g_assert_cmpint(cairo_image_surface_get_width(tile->picture), ==, box.width);
    g_assert_cmpint(cairo_image_surface_get_height(tile->picture), ==, box.height);
    if (part->is_gutter) {
      g_assert_cmpint(box.width, ==, tile[1].box.x);
      /* The border is one device pixel, wherever the track is. */
      g_assert_cmphex(color_in(tile->picture, 10, box.height - 1), ==, timeline->style.theme->border);
      g_assert_cmphex(color_in(tile->picture, 10, box.height - 2), !=, timeline->style.theme->border);
    } else if (part->kind == TACHO_TILE_TRACK) {
      g_assert_cmpint(box.width, ==, tacho_viewport_count_columns(&timeline->view));
    }
    if (part->is_gutter || part->track == NULL)
      continue;
    if (above != NULL)
      g_assert_cmpint(box.y, ==, above->box.y + above->box.height);
    above = tile;
  }
  g_assert_nonnull(above);
}

static void
test_tiles_fit_together_at_fractional_scales(void)
{
  g_autoptr(GByteArray) bytes = trace_random(4, 12);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  g_autoptr(TachoTileCache) cache = new_image_cache();
  TachoStyle style = timeline->style;
  for (int quarters = 5; quarters <= 7; quarters++) {
    style.scale = quarters / 4.0;
    tacho_timeline_set_style(timeline, style);
    for (int step = 0; step < 4; step++) {
      tacho_timeline_set_size(timeline, 601, 200);
      tacho_timeline_set_gutter_width(timeline, 200 + quarters);
      tacho_timeline_set_scroll(timeline, step);
      g_assert_cmpint(timeline->scroll, ==, step);
      assert_tiles_fit_together(timeline, cache);
    }
  }
}

static void
assert_tiles_are_painted(const TachoTimeline *timeline)
{
  g_autoptr(TachoTileCache) cache = new_image_cache();
  g_autoptr(GArray) tiles = tacho_tile_cache_update(cache, timeline, scene_text_cache());
  for (guint i = 0; i < tiles->len; i++)
    g_assert_cmpint(cairo_surface_status(g_array_index(tiles, TachoPlacedTile, i).picture), ==,
                    CAIRO_STATUS_SUCCESS);
}

static void
test_no_tile_is_too_tall(void)
{
  g_autoptr(GByteArray) deep = trace_new();
  for (int depth = 0; depth < TACHO_MAX_LANES; depth++)
    put_marker(deep, depth * US, 7, "B|7|deeper");
  g_autoptr(TachoTimeline) timeline = scene_new(deep);
  TachoTrack *track = tacho_timeline_find_track(timeline, TACHO_TRACK_THREAD, 1);
  tacho_timeline_unhide(timeline, track);
  tacho_timeline_set_collapsed(timeline, track, true);
  tacho_timeline_resize_track(timeline, track, 400);
  tacho_timeline_set_collapsed(timeline, track, false);
  g_assert_cmpint(track->height, >, 10000);
  assert_tiles_are_painted(timeline);

  g_autoptr(GByteArray) wide = trace_new();
  for (uint32_t cpu = 0; cpu < TACHO_MAX_CPUS; cpu++)
    put_slice(wide, cpu, 0, MS, 100 + (int32_t)cpu);
  g_autoptr(TachoTimeline) heat_map = scene_new(wide);
  assert_tiles_are_painted(heat_map);
}

static void
test_levels_paint_the_same(void)
{
  static const TachoTrackClass *const kinds[] = { SCHED, FREQUENCY };
  g_autoptr(GByteArray) bytes = trace_random(1, 60000);
  g_autoptr(TachoTimeline) plain = scene_new(bytes);
  g_autoptr(TachoTimeline) quick = scene_new(bytes);
  tacho_timeline_build_tracks(quick, NULL);
  for (int i = 0; i < 40; i++) {
    tacho_viewport_zoom(&plain->view, i % 10 == 9 ? 1e-3 : 1.3, g_test_rand_int_range(0, SCENE_WIDTH));
    quick->view = plain->view;
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
      g_assert_nonnull(tacho_timeline_find_track(quick, kinds[kind], 0)->levels);
      g_assert_true(images_equal(scene_paint(plain, kinds[kind], 0), scene_paint(quick, kinds[kind], 0)));
    }
  }
}

static void
test_a_threads_levels_paint_the_same(void)
{
  g_autoptr(GByteArray) bytes = trace_new();
  for (int64_t at = 0, count = 0; count < 8000; count++) {
    const int64_t unit = INT64_C(1) << g_test_rand_int_range(4, count % 500 == 0 ? 26 : 14);
    put_waking(bytes, 0, at, 0, 7);
    put_switch(bytes, 0, at += unit, 0, RUNNABLE, 7);
    put_switch(bytes, 0, at += g_test_rand_int_range(1, 4) * unit, 7, g_test_rand_int_range(0, 3), 0);
    at += g_test_rand_int_range(1, 9) * unit;
  }
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  TachoTrack *track = tacho_timeline_find_track(timeline, TACHO_TRACK_THREAD, 1);
  tacho_timeline_unhide(timeline, track);
  tacho_timeline_build_tracks(timeline, NULL);
  g_assert_nonnull(track->levels);
  g_autoptr(GPtrArray) levels = g_steal_pointer(&track->levels);
  for (int i = 0; i < 40; i++) {
    tacho_viewport_zoom(&timeline->view, i % 10 == 9 ? 1e-3 : 1.3, g_test_rand_int_range(0, SCENE_WIDTH));
    cairo_surface_t *plain = scene_paint(timeline, TACHO_TRACK_THREAD, 1);
    track->levels = levels;
    g_assert_true(images_equal(plain, scene_paint(timeline, TACHO_TRACK_THREAD, 1)));
    track->levels = NULL;
  }
}

static void
test_heat_is_the_busy_share(void)
{
  g_autoptr(GByteArray) bytes = trace_random(1, 20000);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  const TachoTrace *trace = timeline->trace;
  TachoTrack *track = tacho_timeline_find_track(timeline, SCHED, 0);
  for (int i = 0; i < 80; i++) {
    if (i == 40)
      track->heat_levels = tacho_heat_levels_build(trace, track, NULL);
    tacho_viewport_zoom(&timeline->view, i % 10 == 9 ? 1e-6 : 2, g_test_rand_int_range(0, SCENE_WIDTH));
    const TachoBuckets buckets = { tacho_viewport_span(&timeline->view),
                                   tacho_viewport_bucket_width(&timeline->view) };
    g_autoptr(GArray) heats = tacho_heat_list(trace, track, &buckets);
    int64_t start = tacho_buckets_align(trace, &buckets, buckets.span.start);
    for (guint bucket = 0; bucket < heats->len; bucket++, start += buckets.width) {
      const int64_t end = MIN(start + buckets.width, trace->end);
      const int64_t busy = tacho_sched_busy_time(&track->cpu->sched, start, end);
      const TachoHeat heat = g_array_index(heats, TachoHeat, bucket);
      g_assert_cmpint(heat > 0, ==, busy > 0);
      g_assert_cmpfloat_with_epsilon(heat, TACHO_FULL_HEAT * (double)busy / (double)(end - start), 1);
    }
    g_assert_cmpint(start, >=, buckets.span.end);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/tracks/frequency-without-idle", test_frequency_without_idle);
  g_test_add_func("/tracks/idle-without-frequency", test_idle_without_frequency);
  g_test_add_func("/tracks/frequency-set-by-another-cpu", test_frequency_set_by_another_cpu);
  g_test_add_func("/tracks/scale-rounds-up", test_scale_rounds_up);
  g_test_add_func("/tracks/polled-steps-and-offline", test_polled_steps_and_offline);
  g_test_add_func("/tracks/limits-are-drawn-and-told", test_limits_are_drawn_and_told);
  g_test_add_func("/tracks/a-microsecond-shows-at-every-zoom", test_a_microsecond_shows_at_every_zoom);
  g_test_add_func("/tracks/a-gap-never-hides-its-neighbour", test_a_gap_never_hides_its_neighbour);
  g_test_add_func("/tracks/draw-lists-hold-everything", test_draw_lists_hold_everything);
  g_test_add_func("/tracks/panning-only-shifts-the-picture", test_panning_only_shifts_the_picture);
  g_test_add_func("/tracks/names-show-literally", test_names_show_literally);
  g_test_add_func("/tracks/hover-highlights-the-thread", test_hover_highlights_the_thread);
  g_test_add_func("/tracks/overlay-shows-the-step-and-the-waker", test_overlay_shows_the_step_and_the_waker);
  g_test_add_func("/tracks/a-track-without-its-index-waits", test_a_track_without_its_index_waits);
  g_test_add_func("/tracks/only-visible-changes-are-painted", test_only_visible_changes_are_painted);
  g_test_add_func("/tracks/hovering-leaves-no-stale-picture", test_hovering_leaves_no_stale_picture);
  g_test_add_func("/tracks/heat-is-the-busy-share", test_heat_is_the_busy_share);
  g_test_add_func("/tracks/tiles-fit-together-at-fractional-scales",
                  test_tiles_fit_together_at_fractional_scales);
  g_test_add_func("/tracks/no-tile-is-too-tall", test_no_tile_is_too_tall);
  g_test_add_func("/tracks/levels-paint-the-same", test_levels_paint_the_same);
  g_test_add_func("/tracks/a-threads-levels-paint-the-same", test_a_threads_levels_paint_the_same);
  g_test_add_func("/tracks/tag-hides-whole-labels", test_tag_hides_whole_labels);
  return g_test_run();
}
