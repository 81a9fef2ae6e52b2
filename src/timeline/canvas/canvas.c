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
is_image_around(cairo_surface_t *surface, TachoBox device)
{
  return cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE &&
         cairo_image_surface_get_data(surface) != NULL && device.x >= 0 && device.y >= 0 &&
         device.x + device.width <= cairo_image_surface_get_width(surface) &&
         device.y + device.height <= cairo_image_surface_get_height(surface);
}

static void
add_device_rectangle(const TachoCanvas *canvas, TachoBox device)
{
  const double scale = canvas->scale;
  cairo_rectangle(canvas->cr, device.x / scale, device.y / scale, device.width / scale,
                  device.height / scale);
}

static void
enter(TachoCanvas *canvas, int device_x, int device_y)
{
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, device_x / canvas->scale, device_y / canvas->scale);
  add_device_rectangle(canvas, (TachoBox){ 0, 0, canvas->width, canvas->height });
  cairo_clip(canvas->cr);
}

void
tacho_canvas_begin_on(TachoCanvas *canvas, cairo_t *cr, TachoBox box, TachoBox device, double scale,
                      TachoTextCache *text_cache)
{
  *canvas = (TachoCanvas){ .cr = cr,
                           .text_cache = text_cache,
                           .scale = scale,
                           .hairline = tacho_hairline(scale),
                           .area = { 0, 0, box.width, box.height },
                           .width = device.width,
                           .height = device.height };
  cairo_surface_t *surface = cairo_get_target(cr);
  if (is_image_around(surface, device)) {
    cairo_surface_flush(surface);
    canvas->stride = (size_t)cairo_image_surface_get_stride(surface) / sizeof(uint32_t);
    canvas->pixels =
        (uint32_t *)(void *)cairo_image_surface_get_data(surface) + device.y * canvas->stride + device.x;
  }
  enter(canvas, device.x, device.y);
}

void
tacho_canvas_begin(TachoCanvas *canvas, cairo_t *cr, TachoBox box, double scale, TachoTextCache *text_cache)
{
  tacho_canvas_begin_on(canvas, cr, box, tacho_box_to_device(box, scale), scale, text_cache);
}

void
tacho_canvas_begin_below(TachoCanvas *canvas, const TachoCanvas *whole, int top)
{
  const int device_top = tacho_to_device(top, whole->scale);
  *canvas = *whole;
  canvas->area.height -= top;
  canvas->height -= device_top;
  if (canvas->pixels != NULL)
    canvas->pixels += (size_t)device_top * canvas->stride;
  enter(canvas, 0, device_top);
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
    tacho_cairo_set_color(canvas->cr, color, 1);
    add_device_rectangle(canvas, (TachoBox){ left, top, right - left, bottom - top });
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
tacho_canvas_fill_box(TachoCanvas *canvas, TachoBox box, TachoColor color)
{
  const TachoBox device = tacho_box_to_device(box, canvas->scale);
  tacho_canvas_fill(canvas, device.x, device.y, device.x + device.width, device.y + device.height, color);
}

void
tacho_canvas_hatch(TachoCanvas *canvas, int left, int right, TachoColor color)
{
  if (canvas->pixels != NULL) {
    hatch_pixels(canvas, left, right, color);
    return;
  }
  cairo_t *cr = canvas->cr;
  const int height = canvas->area.height;
  cairo_save(cr);
  add_device_rectangle(canvas, (TachoBox){ left, 0, right - left, canvas->height });
  cairo_clip(cr);
  for (int x = tacho_to_logical(left, canvas->scale) - height; x <= tacho_to_logical(right, canvas->scale);
       x += HATCH_SPACING) {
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
  const double scale = canvas->scale;
  if (canvas->pixels != NULL) {
    const int step = tacho_to_device(spacing, scale);
    for (int x = 0; x < canvas->width; x += step)
      tacho_canvas_fill(canvas, x, y, x + canvas->hairline, y + canvas->hairline, color);
    return;
  }
  /* One stroke keeps a document small. */
  cairo_t *cr = canvas->cr;
  cairo_save(cr);
  cairo_set_dash(cr, (const double[]){ 1, spacing - 1 }, 2, 0);
  cairo_set_line_width(cr, 1);
  cairo_move_to(cr, 0, y / scale + 0.5);
  cairo_rel_line_to(cr, canvas->area.width, 0);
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
  /* Cairo blurs letters whose baseline lies between two device pixels. */
  const int baseline = pango_layout_get_baseline(layout);
  const double scale = canvas->scale;
  cairo_move_to(canvas->cr, tacho_to_device(aligned_x(box, width, flags), scale) / scale,
                tacho_to_device(y + PANGO_PIXELS(baseline), scale) / scale - pango_units_to_double(baseline));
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
  add_device_rectangle(canvas, tacho_box_to_device(patch, canvas->scale));
  cairo_fill(canvas->cr);
  tacho_canvas_text(canvas, patch, text, color, TACHO_TEXT_CENTER | (flags & TACHO_TEXT_BOLD));
}

TachoBox
tacho_canvas_label_room(const TachoCanvas *canvas, int left, int right)
{
  const int x = MAX(tacho_to_logical(left, canvas->scale),
                    SCALE_CORNER_LINES * tacho_text_cache_line_height(canvas->text_cache));
  return (TachoBox){ x, 0, tacho_to_logical(right, canvas->scale) - x, canvas->area.height };
}

void
tacho_canvas_show_status(TachoCanvas *canvas, const TachoTheme *theme, const char *text)
{
  tacho_canvas_hatch(canvas, 0, canvas->width, theme->border);
  tacho_canvas_label(canvas, canvas->area, text, theme->dim_text, theme->background, TACHO_TEXT_CENTER);
}
