/* What a trace opens on, heat maps, collapsed groups, and the heights of tracks. */
#include "import/perfetto/packets/stored-warnings.h"
#include "timeline/arrangement.h"
#include "timeline/paint/tiles.h"
#include "timeline/scene.h"
#include "timeline/selection.h"
#include "timeline/tracks/kinds/heat-rows.h"

static GByteArray *
app_and_daemon(void)
{
  GByteArray *bytes = trace_new();
  put_thread(bytes, 0, 10, "main", 10, "org.app");
  put_thread(bytes, 0, 20, "logd", 20, "daemon");
  put_marker(bytes, 0, 20, "C|20|early|1");
  put_slice(bytes, 0, 40 * MS, 60 * MS, 20);
  put_slice(bytes, 1, 50 * MS, 10 * MS, 10);
  return bytes;
}

static void
assert_opens_on(GByteArray *bytes, int32_t pid)
{
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  g_byte_array_unref(bytes);
  tacho_timeline_show_subject(timeline);
  g_assert_cmpint(tacho_viewport_span(&timeline->view).start, ==, T0 + 40 * MS);
  g_assert_cmpuint(timeline->pinned->len, ==, pid != 0);
  if (pid == 0)
    return;
  const TachoTrack *process = tacho_timeline_row(timeline, 0);
  g_assert_cmpint(tacho_trace_process(timeline->trace, process->id)->pid, ==, pid);
  g_assert_true(tacho_timeline_row(timeline, 1)->parent == process);
  g_assert_cmpuint(timeline->pinned_rows, ==, 1 + process->children->len);
}

static GByteArray *
with_launch(int32_t command_pid, const char *app)
{
  GByteArray *bytes = app_and_daemon();
  g_autoptr(GBytes) packet = tacho_stored_launch_pack(command_pid, app);
  return g_byte_array_append(bytes, g_bytes_get_data(packet, NULL), (guint)g_bytes_get_size(packet));
}

static void
test_what_was_launched_is_pinned_and_open(void)
{
  assert_opens_on(app_and_daemon(), 0);
  assert_opens_on(with_launch(10, NULL), 10);
  assert_opens_on(with_launch(0, "org.app"), 10);
  assert_opens_on(with_launch(0, "org.absent"), 0);
  GByteArray *bytes = app_and_daemon();
  put_marker(bytes, 45 * MS, 20, "S|20|launching: org.app|0");
  assert_opens_on(bytes, 10);

  /* A shell stands for the program that it runs. */
  bytes = with_launch(10, NULL);
  put_new_task(bytes, 61 * MS, 10, 30, "gzip", false);
  put_slice(bytes, 1, 62 * MS, 30 * MS, 30);
  assert_opens_on(bytes, 30);
}

static TachoTimeline *
many_cpus(uint32_t count)
{
  g_autoptr(GByteArray) bytes = trace_new();
  for (uint32_t cpu = 0; cpu < count; cpu++) {
    put_frequency(bytes, cpu, 0, cpu == 1 ? 500000 : 1000000);
    put_slice(bytes, cpu, 0, cpu == 0 ? 100 * MS : 40 * MS, 100 + (int32_t)cpu);
  }
  return scene_new(bytes);
}

/* Of the tile's bottom line, `at` after T0. */
static TachoColor
color_of_tile(const TachoTimeline *timeline, const TachoTrack *track, int64_t at)
{
  g_autoptr(GArray) tiles = tacho_tiles_list(timeline);
  const TachoTile *tile = (const TachoTile *)tiles->data;
  while (tile->track != track || tile->is_gutter)
    tile++;
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, tile->box.width, tile->box.height);
  cairo_t *cr = cairo_create(image);
  tacho_tile_paint(timeline, tile, scene_text_cache(), cr, 0, 0);
  cairo_surface_flush(image);
  const int x =
      tacho_timeline_tracks_box(timeline).x - tile->box.x + (int)tacho_viewport_x(&timeline->view, T0 + at);
  const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
  const TachoColor color = pixels[(tile->box.height - 2) * tile->box.width + x] & 0xffffff;
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return color;
}

static void
test_many_cpus_are_heat_maps(void)
{
  g_autoptr(TachoTimeline) few = many_cpus(31);
  g_assert_false(tacho_timeline_find_track(few, TACHO_TRACK_SCHED, 0)->is_heat_row);

  g_autoptr(TachoTimeline) timeline = many_cpus(32);
  const TachoTheme *theme = timeline->style.theme;
  TachoTrack *sched = tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, 1);
  const TachoTrack *frequency = tacho_timeline_find_track(timeline, TACHO_TRACK_FREQUENCY, 1);
  g_assert_cmphex(color_of_tile(timeline, sched, 20 * MS), ==, tacho_heat_color(theme, 1));
  g_assert_cmphex(color_of_tile(timeline, sched, 70 * MS), ==, theme->background);
  g_assert_cmphex(color_of_tile(timeline, frequency, 20 * MS), ==, tacho_heat_color(theme, 0.5));
  scene_assert_tooltip(timeline, TACHO_TRACK_SCHED, 1, 20 * MS, "CPU 1\nworker-101 [101]\n40 ms");
  scene_assert_tooltip(timeline, TACHO_TRACK_SCHED, 1, 75 * MS, "CPU 1\nIdle");

  tacho_timeline_set_pinned(timeline, sched, true);
  g_assert_cmpint(sched->height, >, timeline->style.line_height);
}

static void
test_a_list_of_cpus_filters(void)
{
  static const struct {
    const char *text;
    uint32_t cpus;
  } cases[] = { { "2-4,30", 4 }, { " CPUs 2–4, 30 ", 4 }, { "cpu 3", 1 },
                { "cpu3", 1 },   { "0-99", 40 },          { "3", 0 } };
  g_autoptr(TachoTimeline) timeline = many_cpus(40);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%s", cases[i].text);
    tacho_timeline_set_filter(timeline, cases[i].text);
    uint32_t cpus = 0;
    for (uint32_t row = 0; row < timeline->rows->len; row++)
      cpus += tacho_timeline_row(timeline, row)->klass == TACHO_TRACK_SCHED;
    /* A number alone is a part of a name, as in "CPU 13". */
    g_assert_cmpuint(cpus, ==, cases[i].cpus > 0 ? cases[i].cpus : 13);
    g_assert_cmpint(tacho_timeline_find_track(timeline, TACHO_TRACK_SCHED, 3)->is_heat_row, ==, cpus == 40);
  }
}

static void
test_a_collapsed_group_shows_its_load(void)
{
  g_autoptr(GByteArray) bytes = app_and_daemon();
  put_slice(bytes, 0, 200 * MS, MS, 20);
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  tacho_timeline_take_load(timeline, tacho_load_measure(timeline->trace));
  TachoTrack *heading = tacho_timeline_row(timeline, 0);
  g_assert_cmphex(color_of_tile(timeline, heading, 80 * MS), ==, timeline->style.theme->heading);
  tacho_timeline_set_collapsed(timeline, heading, true);
  g_assert_cmphex(color_of_tile(timeline, heading, 80 * MS), !=, timeline->style.theme->heading);
  g_assert_cmphex(color_of_tile(timeline, heading, 150 * MS), ==, timeline->style.theme->heading);
}

static void
test_a_thread_is_as_tall_as_its_slices_in_view(void)
{
  g_autoptr(GByteArray) bytes = app_and_daemon();
  put_marker(bytes, 50 * MS, 10, "B|10|outer");
  put_marker(bytes, 51 * MS, 10, "B|10|inner");
  put_marker(bytes, 52 * MS, 10, "E|10");
  put_marker(bytes, 100 * MS, 10, "E|10");
  g_autoptr(TachoTimeline) timeline = scene_new(bytes);
  const TachoPlace inner = { .kind = TACHO_PLACE_LANE_SLICE, .lane = 1 };
  tacho_timeline_go_to(timeline, inner);
  const TachoTrack *thread = timeline->focus;
  g_assert_cmpuint(tacho_track_count_bands(thread), ==, 3);

  tacho_viewport_show(&timeline->view, (TachoSpan){ T0 + 60 * MS, T0 + 70 * MS });
  tacho_timeline_arrange(timeline);
  g_assert_cmpuint(tacho_track_count_bands(thread), ==, 3);
  g_assert_true(tacho_timeline_fit_lanes(timeline, 0));
  g_assert_cmpuint(tacho_track_count_bands(thread), ==, 2);

  tacho_timeline_reveal_selection(timeline);
  g_assert_cmpuint(tacho_track_count_bands(thread), ==, 3);
  /* A slice of half the trace. */
  tacho_viewport_show(&timeline->view, timeline->view.bounds);
  tacho_timeline_select(timeline, (TachoPlace){ .kind = TACHO_PLACE_LANE_SLICE });
  tacho_timeline_zoom_to_selection(timeline);
  g_assert_cmpfloat(timeline->view.duration, <, 65.0 * MS);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/first-screen/what-was-launched-is-pinned-and-open",
                  test_what_was_launched_is_pinned_and_open);
  g_test_add_func("/first-screen/many-cpus-are-heat-maps", test_many_cpus_are_heat_maps);
  g_test_add_func("/first-screen/a-list-of-cpus-filters", test_a_list_of_cpus_filters);
  g_test_add_func("/first-screen/a-collapsed-group-shows-its-load", test_a_collapsed_group_shows_its_load);
  g_test_add_func("/first-screen/a-thread-is-as-tall-as-its-slices-in-view",
                  test_a_thread_is_as_tall_as_its_slices_in_view);
  return g_test_run();
}
