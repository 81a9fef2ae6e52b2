/* measure-frames TRACE: the cost of painting a 1920×1080 timeline over a scripted zoom and pan. */
#include "import/import.h"
#include "timeline/picture-cache.h"
#include "timeline/track-data.h"

#include <stdio.h>

enum {
  WIDTH = 1920,
  HEIGHT = 1080,
  PANS_PER_ZOOM = 5,
  PAN_PIXELS = 37,
};

#define ZOOM_STEP 1.25
#define NARROWEST_VIEW_NS 1e5

static gpointer
keep_image(cairo_surface_t *image)
{
  return cairo_surface_reference(image);
}

static int
compare_costs(gconstpointer a, gconstpointer b)
{
  const double difference = *(const double *)a - *(const double *)b;
  return (difference > 0) - (difference < 0);
}

int
main(int argc, char **argv)
{
  if (argc != 2) {
    fputs("Usage: measure-frames TRACE\n", stderr);
    return 2;
  }
  g_autoptr(GFile) file = g_file_new_for_path(argv[1]);
  g_autoptr(GError) error = NULL;
  g_autoptr(TachoTrace) trace = tacho_import(file, NULL, NULL, NULL, &error);
  if (trace == NULL || !tacho_trace_build_indexes(trace, NULL, &error)) {
    fprintf(stderr, "%s: %s\n", argv[1], error->message);
    return 1;
  }

  g_autoptr(TachoTimeline) timeline = tacho_timeline_new(trace);
  g_autoptr(TachoTypesetter) typesetter = tacho_typesetter_new(NULL, 96);
  g_autoptr(TachoPictureCache) cache =
      tacho_picture_cache_new(keep_image, (GDestroyNotify)cairo_surface_destroy);
  g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(double));
  tacho_timeline_set_size(timeline, WIDTH, HEIGHT);
  tacho_timeline_take_load(timeline, tacho_load_measure(trace));
  tacho_timeline_build_tracks(timeline, NULL);
  do {
    tacho_viewport_zoom(&timeline->view, ZOOM_STEP, WIDTH / 2.0);
    for (int pan = 0; pan < PANS_PER_ZOOM; pan++) {
      tacho_viewport_pan(&timeline->view, PAN_PIXELS);
      const gint64 start_us = g_get_monotonic_time();
      g_array_unref(tacho_picture_cache_update(cache, timeline, typesetter));
      const double ms = (double)(g_get_monotonic_time() - start_us) / 1000;
      g_array_append_val(costs, ms);
    }
  } while (timeline->view.duration > NARROWEST_VIEW_NS);

  g_array_sort(costs, compare_costs);
  printf("%u frames: median %.1f ms, 95th percentile %.1f ms, worst %.1f ms\n", costs->len,
         g_array_index(costs, double, costs->len / 2), g_array_index(costs, double, costs->len * 95 / 100),
         g_array_index(costs, double, costs->len - 1));
  return 0;
}
