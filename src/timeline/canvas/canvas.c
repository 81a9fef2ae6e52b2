#include "timeline/canvas/canvas.h"

enum {
  HATCH_SPACING = 8,
  LABEL_PADDING = 4,
  SCALE_CORNER_LINES = 4,
  FOUR_PIXELS = 4,
  WORTH_COPYING = 64, /* pixels of a row */
};

void
tacho_cairo_set_color(cairo_t *cr, TachoColor color, double alpha)
{
  cairo_set_source_rgba(cr, tacho_color_channel(color, 0), tacho_color_channel(color, 1),
                        tacho_color_channel(color, 2), alpha);
}

static bool
is_image_around(cairo_surface_t *surface, TachoBox box, int scale)
{
  return cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE &&
         cairo_image_surface_get_data(surface) != NULL && box.x >= 0 && box.y >= 0 &&
         (box.x + box.width) * scale <= cairo_image_surface_get_width(surface) &&
         (box.y + box.height) * scale <= cairo_image_surface_get_height(surface);
}

void
tacho_canvas_begin(TachoCanvas *canvas, cairo_t *cr, TachoBox box, int scale, TachoTextCache *text_cache)
{
  *canvas = (TachoCanvas){ .cr = cr,
                           .text_cache = text_cache,
                           .scale = scale,
                           .width = box.width * scale,
                           .height = box.height * scale };
  cairo_surface_t *surface = cairo_get_target(cr);
  if (is_image_around(surface, box, scale)) {
    cairo_surface_flush(surface);
    canvas->stride = (size_t)cairo_image_surface_get_stride(surface) / sizeof(uint32_t);
    canvas->pixels =
        (uint32_t *)(void *)cairo_image_surface_get_data(surface) + (box.y * canvas->stride + box.x) * scale;
  }
  cairo_save(cr);
  cairo_translate(cr, box.x, box.y);
  cairo_rectangle(cr, 0, 0, box.width, box.height);
  cairo_clip(cr);
}

void
tacho_canvas_begin_below(TachoCanvas *canvas, const TachoCanvas *whole, int top)
{
  *canvas = *whole;
  canvas->height -= top * canvas->scale;
  if (canvas->pixels != NULL)
    canvas->pixels += (size_t)top * (size_t)canvas->scale * canvas->stride;
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, 0, top);
  cairo_rectangle(canvas->cr, 0, 0, (double)canvas->width / canvas->scale,
                  (double)canvas->height / canvas->scale);
  cairo_clip(canvas->cr);
}

void
tacho_canvas_end(TachoCanvas *canvas)
{
  cairo_restore(canvas->cr);
  /* An image surface keeps no copy of its pixels, so telling it once is enough. */
  if (canvas->pixels != NULL)
    cairo_surface_mark_dirty(cairo_get_target(canvas->cr));
}

void
tacho_canvas_fill(TachoCanvas *canvas, int left, int top, int right, int bottom, TachoColor color)
{
  left = MAX(left, 0);
  top = MAX(top, 0);
  right = MIN(right, canvas->width);
  bottom = MIN(bottom, canvas->height);
  if (left >= right || top >= bottom)
    return;

  if (canvas->pixels == NULL) {
    const double scale = canvas->scale;
    tacho_cairo_set_color(canvas->cr, color, 1);
    cairo_rectangle(canvas->cr, left / scale, top / scale, (right - left) / scale, (bottom - top) / scale);
    cairo_fill(canvas->cr);
    return;
  }

  const uint32_t pixel = 0xff000000 | color;
  const size_t stride = canvas->stride, width = (size_t)(right - left);
  uint32_t *const first = canvas->pixels + top * stride + left;
  uint32_t *const end = first + (bottom - top) * stride;
  if (width <= 2) {
    for (uint32_t *row = first; row != end; row += stride)
      row[0] = row[width - 1] = pixel;
    return;
  }
  if (width < FOUR_PIXELS) {
    for (uint32_t *row = first; row != end; row += stride)
      row[0] = row[1] = row[2] = pixel;
    return;
  }
  /* The last four may overlap those before them. */
  const uint32_t four[FOUR_PIXELS] = { pixel, pixel, pixel, pixel };
  for (uint32_t *row = first; row != end; row += stride) {
    if (row != first && width >= WORTH_COPYING) {
      memcpy(row, first, width * sizeof *row);
      continue;
    }
    for (size_t x = 0; x < width - FOUR_PIXELS; x += FOUR_PIXELS)
      memcpy(row + x, four, sizeof four);
    memcpy(row + width - FOUR_PIXELS, four, sizeof four);
  }
}

void
tacho_canvas_fill_columns(TachoCanvas *canvas, const TachoColor *colors)
{
  if (canvas->pixels == NULL) {
    for (int left = 0, right = 0; left < canvas->width; left = right) {
      while (right < canvas->width && colors[right] == colors[left])
        right++;
      tacho_canvas_fill(canvas, left, 0, right, canvas->height, colors[left]);
    }
    return;
  }
  uint32_t *const first = canvas->pixels;
  const size_t width = (size_t)canvas->width;
  for (size_t x = 0; x < width && canvas->height > 0; x++)
    first[x] = 0xff000000 | colors[x];
  for (int y = 1; y < canvas->height; y++)
    memcpy(first + y * canvas->stride, first, width * sizeof *first);
}

/* Cairo takes a millisecond to stroke a track's width of them. */
static void
hatch_pixels(TachoCanvas *canvas, int left, int right, TachoColor color)
{
  const double scale = canvas->scale;
  const int period = (int)(HATCH_SPACING * scale + 0.5);
  const double reach = scale * G_SQRT2 / 2 + 0.5; /* from a line's middle, along a row */
  for (int aside = -(int)reach; aside <= (int)reach; aside++) {
    const double cover = MIN(reach - ABS(aside), 1);
    for (int y = 0; y < canvas->height; y++) {
      uint32_t *row = canvas->pixels + y * canvas->stride;
      for (int x = left + (period - 1 + aside + y * (period - 1)) % period; x < MIN(right, canvas->width);
           x += period)
        if (x >= 0)
          row[x] = 0xff000000 | tacho_color_mix(row[x], color, cover);
    }
  }
}

void
tacho_canvas_hatch(TachoCanvas *canvas, int left, int right, TachoColor color)
{
  if (canvas->pixels != NULL) {
    hatch_pixels(canvas, left, right, color);
    return;
  }
  cairo_t *cr = canvas->cr;
  const int height = canvas->height / canvas->scale;
  cairo_save(cr);
  cairo_rectangle(cr, (double)left / canvas->scale, 0, (double)(right - left) / canvas->scale, height);
  cairo_clip(cr);
  for (int x = left / canvas->scale - height; x <= right / canvas->scale; x += HATCH_SPACING) {
    cairo_move_to(cr, x, height);
    cairo_rel_line_to(cr, height, -height);
  }
  tacho_cairo_set_color(cr, color, 1);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
  cairo_restore(cr);
}

void
tacho_canvas_dot_line(TachoCanvas *canvas, int y, int spacing, TachoColor color)
{
  const int scale = canvas->scale;
  if (canvas->pixels != NULL) {
    for (int x = 0; x < canvas->width; x += spacing * scale)
      tacho_canvas_fill(canvas, x, y, x + scale, y + scale, color);
    return;
  }
  /* One stroke keeps a document small. */
  cairo_t *cr = canvas->cr;
  cairo_save(cr);
  cairo_set_dash(cr, (const double[]){ 1, spacing - 1 }, 2, 0);
  cairo_set_line_width(cr, 1);
  cairo_move_to(cr, 0, (double)y / scale + 0.5);
  cairo_rel_line_to(cr, (double)canvas->width / scale, 0);
  tacho_cairo_set_color(cr, color, 1);
  cairo_stroke(cr);
  cairo_restore(cr);
}

static int
aligned_x(TachoBox box, int width, TachoTextFlags flags)
{
  const int spare = box.width - width;
  if (flags & TACHO_TEXT_CENTER)
    return box.x + spare / 2;
  return flags & TACHO_TEXT_END ? box.x + spare : box.x;
}

int
tacho_canvas_text(TachoCanvas *canvas, TachoBox box, const char *text, TachoColor color, TachoTextFlags flags)
{
  const bool bold = flags & TACHO_TEXT_BOLD;
  if (flags & TACHO_TEXT_WHOLE && tacho_text_cache_measure(canvas->text_cache, text, bold) > box.width)
    return 0;
  PangoLayout *layout =
      tacho_text_cache_shape(canvas->text_cache, text, bold, box.width,
                             flags & TACHO_TEXT_KEEP_END ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
  int width, height;
  pango_layout_get_pixel_size(layout, &width, &height);
  const int y = box.y + (box.height - height) / 2;
  tacho_cairo_set_color(canvas->cr, color, 1);
  cairo_move_to(canvas->cr, aligned_x(box, width, flags), y);
  pango_cairo_show_layout(canvas->cr, layout);
  cairo_new_path(canvas->cr);
  return width;
}

void
tacho_canvas_label(TachoCanvas *canvas, TachoBox box, const char *text, TachoColor color, TachoColor backdrop,
                   TachoTextFlags flags)
{
  const int width =
      tacho_text_cache_measure(canvas->text_cache, text, flags & TACHO_TEXT_BOLD) + 2 * LABEL_PADDING;
  const int height = tacho_text_cache_line_height(canvas->text_cache);
  if (width > box.width)
    return;
  const TachoBox patch = { aligned_x(box, width, flags), box.y + (box.height - height) / 2, width, height };
  tacho_cairo_set_color(canvas->cr, backdrop, 0.8);
  cairo_rectangle(canvas->cr, patch.x, patch.y, patch.width, patch.height);
  cairo_fill(canvas->cr);
  tacho_canvas_text(canvas, patch, text, color, TACHO_TEXT_CENTER | (flags & TACHO_TEXT_BOLD));
}

TachoBox
tacho_canvas_label_room(const TachoCanvas *canvas, int left, int right)
{
  const int x =
      MAX(left / canvas->scale, SCALE_CORNER_LINES * tacho_text_cache_line_height(canvas->text_cache));
  return (TachoBox){ x, 0, right / canvas->scale - x, canvas->height / canvas->scale };
}

void
tacho_canvas_show_status(TachoCanvas *canvas, const TachoTheme *theme, const char *text)
{
  const TachoBox all = { 0, 0, canvas->width / canvas->scale, canvas->height / canvas->scale };
  tacho_canvas_hatch(canvas, 0, canvas->width, theme->border);
  tacho_canvas_label(canvas, all, text, theme->dim_text, theme->background, TACHO_TEXT_CENTER);
}
