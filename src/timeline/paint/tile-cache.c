#include "timeline/paint/tile-cache.h"

#include "timeline/hover.h"

/* All that a tile's picture depends on. What it does not depend on stays 0. */
typedef struct {
  const TachoTheme *theme;
  double scale;
  int height;
  int device_width;
  int device_height;
  TachoViewport view;
  bool is_ready;
  bool lacks_memory;
  bool fits_own_range;
  bool has_round_scale;
  bool is_collapsed;
  bool is_pinned;
  TachoThreadId highlight;
  uint32_t search_serial;
  uint32_t flags_serial;
  uint32_t rows_serial;
} Inputs;

typedef struct {
  Inputs inputs;
  gpointer picture;
  GDestroyNotify free_picture;
  bool in_view;
} Entry;

struct TachoTileCache {
  TachoTileFunc make_picture;
  GDestroyNotify free_picture;
  GHashTable *entries;
};

static void
free_entry(gpointer data)
{
  Entry *entry = data;
  entry->free_picture(entry->picture);
  g_free(entry);
}

TachoTileCache *
tacho_tile_cache_new(TachoTileFunc make_picture, GDestroyNotify free_picture)
{
  TachoTileCache *cache = g_new(TachoTileCache, 1);
  *cache = (TachoTileCache){ .make_picture = make_picture,
                             .free_picture = free_picture,
                             .entries = g_hash_table_new_full(NULL, NULL, NULL, free_entry) };
  return cache;
}

void
tacho_tile_cache_free(TachoTileCache *cache)
{
  g_hash_table_unref(cache->entries);
  g_free(cache);
}

static Inputs
inputs_of(const TachoTimeline *timeline, const TachoTile *part)
{
  const TachoBox device = tacho_tile_get_device_box(timeline, part);
  Inputs inputs = { timeline->style.theme, timeline->style.scale, part->box.height, device.width,
                    device.height };
  if (part->kind == TACHO_TILE_OVERVIEW)
    inputs.is_ready = timeline->load != NULL;
  if (part->kind == TACHO_TILE_RULER)
    inputs.view = timeline->view;
  if (tacho_tile_has_flags(timeline, part))
    inputs.flags_serial = timeline->flags_serial;
  const TachoTrack *track = part->track;
  if (track == NULL)
    return inputs;
  inputs.is_collapsed = track->is_collapsed;
  inputs.is_pinned = track->is_pinned && part->is_gutter;
  if (part->kind == TACHO_TILE_HEADING || part->kind == TACHO_TILE_HEAT_LABELS)
    inputs.rows_serial = timeline->rows_serial;
  if (part->kind == TACHO_TILE_HEADING && track->is_collapsed) {
    inputs.view = timeline->view;
    inputs.is_ready = timeline->load != NULL;
  }
  if (part->kind != TACHO_TILE_TRACK || part->is_gutter)
    return inputs;

  inputs.view = timeline->view;
  inputs.is_ready = tacho_track_is_ready(timeline->trace, track);
  inputs.lacks_memory = track->lacks_memory;
  inputs.fits_own_range = track->fits_own_range;
  inputs.has_round_scale = track->has_round_scale;
  if (track->klass->is_recolored != NULL && !track->is_heat_row)
    inputs.highlight = tacho_timeline_hovered_thread(timeline);
  if (track->klass->shows_search)
    inputs.search_serial = timeline->search_serial;
  return inputs;
}

static bool
equal_but_for_highlight(const Inputs *a, const Inputs *b)
{
  return a->theme == b->theme && a->scale == b->scale && a->device_width == b->device_width &&
         a->height == b->height && a->device_height == b->device_height &&
         tacho_viewport_equal(&a->view, &b->view) && a->is_ready == b->is_ready &&
         a->lacks_memory == b->lacks_memory && a->fits_own_range == b->fits_own_range &&
         a->has_round_scale == b->has_round_scale && a->is_collapsed == b->is_collapsed &&
         a->is_pinned == b->is_pinned && a->search_serial == b->search_serial &&
         a->flags_serial == b->flags_serial && a->rows_serial == b->rows_serial;
}

static bool
is_stale(const Entry *entry, const Inputs *now, const TachoTimeline *timeline, const TachoTile *part)
{
  if (!equal_but_for_highlight(&entry->inputs, now))
    return true;
  if (entry->inputs.highlight == now->highlight || !now->is_ready)
    return false;
  return part->track->klass->is_recolored(timeline, part->track, entry->inputs.highlight);
}

/* Not cleared, since a tile paints every pixel. */
static cairo_surface_t *
new_image(int width, int height)
{
  static const cairo_user_data_key_t key;
  const int stride = cairo_format_stride_for_width(CAIRO_FORMAT_ARGB32, width);
  unsigned char *pixels = g_malloc((gsize)MAX(stride, 0) * (gsize)height + 1);
  cairo_surface_t *image =
      cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, width, height, stride);
  if (cairo_surface_set_user_data(image, &key, pixels, g_free) != CAIRO_STATUS_SUCCESS)
    g_free(pixels);
  return image;
}

static gpointer
paint(const TachoTileCache *cache, const TachoTimeline *timeline, const TachoTile *part,
      TachoTextCache *text_cache)
{
  const double scale = timeline->style.scale;
  const TachoBox device = tacho_tile_get_device_box(timeline, part);
  cairo_surface_t *image = new_image(device.width, device.height);
  cairo_surface_set_device_scale(image, scale, scale);
  cairo_t *cr = cairo_create(image);
  tacho_tile_paint(timeline, part, text_cache, cr, 0, 0);
  cairo_destroy(cr);
  cairo_surface_set_device_scale(image, 1, 1);
  cairo_surface_flush(image);
  gpointer picture = cache->make_picture(image);
  cairo_surface_destroy(image);
  return picture;
}

static gboolean
has_left_view(gpointer key, gpointer value, gpointer user_data)
{
  Entry *entry = value;
  const bool was_in_view = entry->in_view;
  entry->in_view = false;
  return !was_in_view;
}

GArray *
tacho_tile_cache_update(TachoTileCache *cache, const TachoTimeline *timeline, TachoTextCache *text_cache)
{
  g_autoptr(GArray) parts = tacho_tiles_list(timeline);
  GArray *placed = g_array_sized_new(FALSE, FALSE, sizeof(TachoPlacedTile), parts->len);
  for (guint i = 0; i < parts->len; i++) {
    const TachoTile *part = &g_array_index(parts, TachoTile, i);
    gpointer key = GUINT_TO_POINTER((part->track != NULL ? part->track->serial : 0) << 4 | part->kind << 1 |
                                    part->is_gutter);
    const Inputs inputs = inputs_of(timeline, part);
    Entry *entry = g_hash_table_lookup(cache->entries, key);
    if (entry == NULL || is_stale(entry, &inputs, timeline, part)) {
      entry = g_new(Entry, 1);
      *entry = (Entry){ .inputs = inputs,
                        .picture = paint(cache, timeline, part, text_cache),
                        .free_picture = cache->free_picture };
      g_hash_table_replace(cache->entries, key, entry);
    }
    entry->inputs = inputs;
    entry->in_view = true;
    const TachoPlacedTile picture = { tacho_tile_get_device_box(timeline, part), entry->picture };
    g_array_append_val(placed, picture);
  }
  g_hash_table_foreach_remove(cache->entries, has_left_view, NULL);
  return placed;
}
