/* What painters draw on: one box of a cairo surface.
 *
 * A frame has tens of thousands of pixel-aligned rectangles, too many for a cairo call each, so on an
 * image they are stored straight into its pixels. Text, and all of SVG and PDF, go through cairo. */
#pragma once

#include "timeline/canvas/pixels.h"
#include "timeline/canvas/text-cache.h"
#include "timeline/canvas/theme.h"

typedef struct {
  cairo_t *cr;
  TachoTextCache *text_cache;
  double scale;
  int hairline;  /* see tacho_hairline() */
  TachoBox area; /* all of the box, in its own logical pixels */
  int width;     /* of the box, in device pixels */
  int height;
  uint32_t *pixels; /* the box's corner, or NULL unless the surface is an image that holds the whole box */
  size_t stride;    /* in pixels */
} TachoCanvas;

typedef enum {
  TACHO_TEXT_START = 0,
  TACHO_TEXT_CENTER = 1 << 0,
  TACHO_TEXT_END = 1 << 1,
  TACHO_TEXT_BOLD = 1 << 2,
  TACHO_TEXT_WHOLE = 1 << 3,    /* left out, not shortened, when it does not fit */
  TACHO_TEXT_KEEP_END = 1 << 4, /* shortened in the middle */
} TachoTextFlags;

/* `cr` is in logical pixels and not translated; an image surface is at `scale`. */
void tacho_canvas_begin(TachoCanvas *canvas, cairo_t *cr, TachoBox box, double scale,
                        TachoTextCache *text_cache);
/* The same, where the caller says which device pixels the box has. */
void tacho_canvas_begin_on(TachoCanvas *canvas, cairo_t *cr, TachoBox box, TachoBox device, double scale,
                           TachoTextCache *text_cache);
/* The part of `whole` from `top`, in logical pixels, down. End it before drawing on `whole` again. */
void tacho_canvas_begin_below(TachoCanvas *canvas, const TachoCanvas *whole, int top);
void tacho_canvas_end(TachoCanvas *canvas);

/* These two take edges in device pixels of the box. */
void tacho_canvas_fill(TachoCanvas *canvas, int left, int top, int right, int bottom, TachoColor color);
void tacho_canvas_hatch(TachoCanvas *canvas, int left, int right, TachoColor color);

void tacho_canvas_fill_box(TachoCanvas *canvas, TachoBox box, TachoColor color);

/* Across the canvas, at the device pixel `y`. The spacing is in logical pixels. */
void tacho_canvas_dot_line(TachoCanvas *canvas, int y, int spacing, TachoColor color);

/* All of the canvas, with a colour for each column of device pixels. */
void tacho_canvas_fill_columns(TachoCanvas *canvas, const TachoColor *colors);

/* One line, centred vertically in `box`. Returns its width. */
int tacho_canvas_text(TachoCanvas *canvas, TachoBox box, const char *text, TachoColor color,
                      TachoTextFlags flags);

/* The same on a patch of `backdrop`, to stand out from what is drawn there. */
void tacho_canvas_label(TachoCanvas *canvas, TachoBox box, const char *text, TachoColor color,
                        TachoColor backdrop, TachoTextFlags flags);

/* Where a label for these device pixels may go: clear of the corner in which a track has its scale. */
TachoBox tacho_canvas_label_room(const TachoCanvas *canvas, int left, int right);

/* The whole canvas, hatched, saying why it shows nothing. */
void tacho_canvas_show_status(TachoCanvas *canvas, const TachoTheme *theme, const char *text);

void tacho_cairo_set_color(cairo_t *cr, TachoColor color, double alpha);
