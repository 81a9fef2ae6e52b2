#include "ui/timeline/tile-nodes.h"

static graphene_rect_t
bounds_of(cairo_surface_t *image)
{
  return GRAPHENE_RECT_INIT(0, 0, (float)cairo_image_surface_get_width(image),
                            (float)cairo_image_surface_get_height(image));
}

/* A GPU renderer would rasterise a cairo node again for each frame, but keeps a texture. */
static gpointer
new_texture_node(cairo_surface_t *image)
{
  const int height = cairo_image_surface_get_height(image), stride = cairo_image_surface_get_stride(image);
  g_autoptr(GBytes) pixels =
      g_bytes_new_with_free_func(cairo_image_surface_get_data(image), (gsize)height * stride,
                                 (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(image));
  g_autoptr(GdkTexture) texture = gdk_memory_texture_new(cairo_image_surface_get_width(image), height,
                                                         GDK_MEMORY_DEFAULT, pixels, (gsize)stride);
  const graphene_rect_t bounds = bounds_of(image);
  return gsk_texture_node_new(texture, &bounds);
}

/* The software renderer converts each pixel of a texture for each frame, which takes longer than painting. */
static gpointer
new_cairo_node(cairo_surface_t *image)
{
  const graphene_rect_t bounds = bounds_of(image);
  GskRenderNode *node = gsk_cairo_node_new(&bounds);
  cairo_t *cr = gsk_cairo_node_get_draw_context(node);
  cairo_set_source_surface(cr, image, 0, 0);
  cairo_paint(cr);
  cairo_destroy(cr);
  return node;
}

TachoTileCache *
tacho_tile_nodes_new_cache(GtkWidget *widget)
{
  GtkNative *native = gtk_widget_get_native(widget);
  const bool is_software = native != NULL && GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(native));
  return tacho_tile_cache_new(is_software ? new_cairo_node : new_texture_node,
                              (GDestroyNotify)gsk_render_node_unref);
}

void
tacho_tile_nodes_append(const TachoPlacedTile *placed, GtkSnapshot *snapshot)
{
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT((float)placed->box.x, (float)placed->box.y));
  gtk_snapshot_append_node(snapshot, placed->picture);
  gtk_snapshot_restore(snapshot);
}
