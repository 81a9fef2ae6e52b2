#include "timeline/paint/image-export.h"

#include "base/files.h"
#include "base/format.h"
#include "timeline/paint/overlay.h"
#include "timeline/paint/tiles.h"
#include "timeline/tracks/track-data.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

#define DPI 96.0

enum {
  LARGEST_PNG = 32767,      /* cairo's limit on either side, which most viewers share */
  TALLEST_PDF_PAGE = 14400, /* by the PDF specification */
};

typedef struct {
  TachoTimeline *timeline;
  GFile *file;
  TachoImageFormat format;
  TachoImageExtent extent;
  char *remark;
} Request;

gboolean
tacho_image_format_for_name(const char *name, TachoImageFormat *format, GError **error)
{
  static const char *const endings[] = {
    [TACHO_IMAGE_PNG] = ".png", [TACHO_IMAGE_SVG] = ".svg", [TACHO_IMAGE_PDF] = ".pdf"
  };
  const char *ending = strrchr(name, '.');
  for (size_t i = 0; ending != NULL && i < G_N_ELEMENTS(endings); i++) {
    if (g_ascii_strcasecmp(ending, endings[i]) == 0) {
      *format = (TachoImageFormat)i;
      return TRUE;
    }
  }
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
                      _("The name must end in .png, .svg or .pdf"));
  return FALSE;
}

static cairo_status_t
append_bytes(void *bytes, const unsigned char *data, unsigned int size)
{
  g_string_append_len(bytes, (const char *)data, size);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface(const TachoTimeline *timeline, TachoImageFormat format, GString *bytes)
{
  if (format == TACHO_IMAGE_PDF)
    return cairo_pdf_surface_create_for_stream(append_bytes, bytes, timeline->width, timeline->height);
  if (format == TACHO_IMAGE_SVG) {
    cairo_surface_t *svg =
        cairo_svg_surface_create_for_stream(append_bytes, bytes, timeline->width, timeline->height);
    cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PX);
    return svg;
  }
  const int scale = (int)timeline->style.scale;
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, timeline->width * scale, timeline->height * scale);
  cairo_surface_set_device_scale(image, scale, scale);
  return image;
}

static void
paint_all(const TachoTimeline *timeline, TachoTextCache *text_cache, cairo_t *cr, GCancellable *cancellable)
{
  tacho_cairo_set_color(cr, timeline->style.theme->background, 1);
  cairo_paint(cr);
  g_autoptr(GArray) parts = tacho_tiles_list(timeline);
  for (guint i = 0; i < parts->len && !g_cancellable_is_cancelled(cancellable); i++) {
    const TachoTile *part = &g_array_index(parts, TachoTile, i);
    tacho_tile_paint(timeline, part, text_cache, cr, part->box.x, part->box.y);
  }
  g_autoptr(GArray) shapes = tacho_overlay_lay_out(timeline, text_cache);
  for (guint i = 0; i < shapes->len; i++)
    tacho_shape_paint(&g_array_index(shapes, TachoShape, i), &timeline->style, text_cache, cr);
}

/* Whether it is a track, or a group that shows one. */
static bool
is_worth_a_picture(const TachoTrack *track)
{
  if (track->children == NULL)
    return true;
  for (guint i = 0; i < track->children->len; i++) {
    const TachoTrack *child = tacho_track_child(track, i);
    if (child->row != TACHO_NO_ROW && !child->is_pinned && (child->children == NULL || !child->is_collapsed))
      return true;
  }
  return false;
}

static void
arrange_all_tracks(TachoTimeline *timeline)
{
  for (uint32_t row = 0; row < timeline->rows->len; row++)
    tacho_timeline_row(timeline, row)->is_filtered_out =
        !is_worth_a_picture(tacho_timeline_row(timeline, row));
  timeline->style.room = 0;
  tacho_timeline_arrange(timeline);
}

static int
tallest_page(const Request *request)
{
  if (request->format == TACHO_IMAGE_PNG)
    return LARGEST_PNG / (int)request->timeline->style.scale;
  return request->format == TACHO_IMAGE_PDF ? TALLEST_PDF_PAGE : G_MAXINT;
}

/* Brings as many rows into view as fit, from `first` on. Returns the row after them. */
static uint32_t
turn_to_page(const Request *request, uint32_t first)
{
  TachoTimeline *timeline = request->timeline;
  const int tallest = tallest_page(request);
  int height = tacho_timeline_tracks_box(timeline).y;
  uint32_t end = first;
  while (end < timeline->rows->len &&
         (end == first || height + tacho_timeline_row(timeline, end)->height <= tallest))
    height += tacho_timeline_row(timeline, end++)->height;
  timeline->height = MIN(height, tallest);
  timeline->scroll = end > first ? tacho_timeline_row(timeline, first)->y : 0;
  timeline->fixed_height = 0;
  timeline->stuck = NULL;
  return end;
}

static char *
dup_cut_remark(const TachoTimeline *timeline, uint32_t rows_shown)
{
  uint32_t shown = 0, all = 0;
  for (uint32_t row = 0; row < timeline->rows->len; row++) {
    const bool counts = !tacho_track_is_heading(tacho_timeline_row(timeline, row));
    all += counts;
    shown += counts && row < rows_shown;
  }
  /* Translators: both %s are numbers. */
  return g_strdup_printf(_("Only %s of %s tracks fit into a PNG image; SVG and PDF hold all"),
                         tacho_format_count(shown).text, tacho_format_count(all).text);
}

/* Text that fills the lines for which the rows were laid out. */
static TachoTextCache *
new_text_cache(int line_height)
{
  g_autoptr(TachoTextCache) usual = tacho_text_cache_new(NULL, DPI);
  return tacho_text_cache_new(NULL, DPI * line_height / tacho_text_cache_line_height(usual));
}

static cairo_status_t
paint_pages(Request *request, GString *bytes, GCancellable *cancellable)
{
  TachoTimeline *timeline = request->timeline;
  g_autoptr(TachoTextCache) text_cache = new_text_cache(timeline->style.line_height);
  uint32_t next =
      request->extent == TACHO_IMAGE_OF_ALL_TRACKS ? turn_to_page(request, 0) : timeline->rows->len;
  cairo_surface_t *surface = create_surface(timeline, request->format, bytes);
  cairo_t *cr = cairo_create(surface);
  while (cairo_status(cr) == CAIRO_STATUS_SUCCESS && !g_cancellable_is_cancelled(cancellable)) {
    tacho_timeline_build_tracks(timeline, cancellable);
    paint_all(timeline, text_cache, cr, cancellable);
    if (next == timeline->rows->len || request->format != TACHO_IMAGE_PDF)
      break;
    cairo_show_page(cr);
    next = turn_to_page(request, next);
    cairo_pdf_surface_set_size(surface, timeline->width, timeline->height);
  }
  if (next < timeline->rows->len)
    request->remark = dup_cut_remark(timeline, next);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  if (status == CAIRO_STATUS_SUCCESS && request->format == TACHO_IMAGE_PNG)
    status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
  cairo_surface_destroy(surface);
  return status;
}

/* Rearranges the request's timeline. */
static gboolean
render(Request *request, GCancellable *cancellable, GError **error)
{
  TachoTimeline *timeline = request->timeline;
  TachoStyle style = timeline->style;
  style.scale = request->format == TACHO_IMAGE_PNG ? ceil(style.scale) : 1;
  tacho_timeline_set_style(timeline, style);
  const TachoBox tracks = tacho_timeline_tracks_box(timeline);
  timeline->width = tracks.x + tracks.width;
  timeline->height = tracks.y + MIN(tracks.height, tacho_timeline_content_height(timeline));
  if (request->extent == TACHO_IMAGE_OF_ALL_TRACKS)
    arrange_all_tracks(timeline);
  if (timeline->load == NULL)
    tacho_timeline_take_load(timeline, tacho_load_measure(timeline->trace));

  g_autoptr(GString) bytes = g_string_new(NULL);
  const cairo_status_t status = paint_pages(request, bytes, cancellable);
  if (status != CAIRO_STATUS_SUCCESS) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                        status == CAIRO_STATUS_INVALID_SIZE
                            ? _("The timeline is too large for a PNG image; save it as SVG or PDF")
                            : cairo_status_to_string(status));
    return FALSE;
  }
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  return tacho_file_save(request->file, bytes->str, bytes->len, error);
}

gboolean
tacho_timeline_render(const TachoTimeline *timeline, GFile *file, TachoImageFormat format,
                      TachoImageExtent extent, char **remark, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail(timeline != NULL, FALSE);
  g_return_val_if_fail(G_IS_FILE(file), FALSE);
  g_autoptr(TachoTimeline) copy = tacho_timeline_copy(timeline);
  Request request = { copy, file, format, extent };
  const gboolean is_saved = render(&request, cancellable, error);
  g_autofree char *said = request.remark;
  *remark = is_saved ? g_steal_pointer(&said) : NULL;
  return is_saved;
}

static void
free_request(gpointer data)
{
  Request *request = data;
  tacho_timeline_free(request->timeline);
  g_object_unref(request->file);
  g_free(request->remark);
  g_free(request);
}

static void
render_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  if (render(request, cancellable, &error))
    g_task_return_pointer(task, g_steal_pointer(&request->remark), g_free);
  else
    g_task_return_error(task, error);
}

void
tacho_timeline_render_async(const TachoTimeline *timeline, GFile *file, TachoImageFormat format,
                            TachoImageExtent extent, GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_return_if_fail(timeline != NULL);
  g_return_if_fail(G_IS_FILE(file));
  Request *request = g_new(Request, 1);
  *request = (Request){ tacho_timeline_copy(timeline), g_object_ref(file), format, extent };
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, request, free_request);
  g_task_run_in_thread(task, render_in_thread);
}

gboolean
tacho_timeline_render_finish(GAsyncResult *result, char **remark, GError **error)
{
  g_return_val_if_fail(g_task_is_valid(result, NULL), FALSE);
  const gboolean is_saved = !g_task_had_error(G_TASK(result));
  *remark = g_task_propagate_pointer(G_TASK(result), error);
  return is_saved;
}
