#include "import/import.h"

#include "import/importer.h"
#include "import/sniff.h"
#include "import/source.h"

#include <glib/gi18n.h>

enum {
  /* Large enough to share out among threads, and small enough to stay in the processor's cache. */
  PIECE_SIZE = 4 * 1024 * 1024,
  HEAD_SIZE = 4096,
  /* A file with no packet this early is not a damaged trace, but something else. */
  FIRST_PACKET_WITHIN = 512 * 1024 * 1024,
};

/* Of the time to import, roughly. The rest is ordering. */
#define READING_SHARE 0.8

typedef struct {
  GFile *file;
  TachoProgressFunc progress;
  gpointer progress_data;
} Request;

static void
refuse(GError **error, char *reason)
{
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, reason);
  g_free(reason);
}

static void
report_progress(const Request *request, const TachoSource *source)
{
  const double size = (double)tacho_source_get_size(source);
  if (request->progress != NULL)
    request->progress(size > 0 ? READING_SHARE * MIN((double)tacho_source_get_position(source) / size, 1)
                               : -1,
                      request->progress_data);
}

static gboolean
read_packets(const Request *request, TachoSource *source, TachoWire head, TachoImporter *importer,
             GCancellable *cancellable, GError **error)
{
  size_t filled = tacho_wire_size(head), capacity = filled;
  g_autofree uint8_t *buffer = g_memdup2(head.at, filled);
  bool at_end = filled < HEAD_SIZE;
  for (uint64_t total = 0;;) {
    if (!at_end) {
      /* What is left over is an incomplete packet, which may be larger than a piece. */
      if (capacity < filled + PIECE_SIZE) {
        capacity = filled + (size_t)2 * PIECE_SIZE;
        uint8_t *larger = g_try_realloc(buffer, capacity);
        if (larger == NULL) {
          tacho_set_out_of_memory_error(error);
          return FALSE;
        }
        buffer = larger;
      }
      const size_t size = tacho_source_read(source, buffer + filled, PIECE_SIZE, cancellable);
      filled += size;
      total += size;
      at_end = size < PIECE_SIZE;
    }

    size_t used;
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !tacho_importer_feed(importer, (TachoWire){ buffer, buffer + filled }, at_end, &used, error))
      return FALSE;
    report_progress(request, source);
    if (at_end || (total > FIRST_PACKET_WITHIN && !tacho_importer_has_packets(importer)))
      return TRUE;
    filled -= used;
    memmove(buffer, buffer + used, filled);
  }
}

TachoTrace *
tacho_import(GFile *file, TachoProgressFunc progress, gpointer progress_data, GCancellable *cancellable,
             GError **error)
{
  const Request request = { file, progress, progress_data };
  g_autoptr(TachoSource) source = tacho_source_open(file, cancellable, error);
  if (source == NULL)
    return NULL;

  uint8_t head_bytes[HEAD_SIZE];
  const TachoWire head = { head_bytes,
                           head_bytes + tacho_source_read(source, head_bytes, HEAD_SIZE, cancellable) };
  if (tacho_wire_done(head)) {
    if (tacho_source_get_fault(source) != NULL)
      g_propagate_error(error, g_error_copy(tacho_source_get_fault(source)));
    else
      refuse(error, g_strdup(_("The file is empty")));
    return NULL;
  }
  char *other_format = tacho_sniff_other_format(head);
  if (other_format != NULL) {
    refuse(error, other_format);
    return NULL;
  }

  g_autoptr(TachoImporter) importer = tacho_importer_new();
  if (!read_packets(&request, source, head, importer, cancellable, error))
    return NULL;
  if (!tacho_importer_has_packets(importer)) {
    refuse(error, tacho_sniff_describe_unreadable(head));
    return NULL;
  }
  TachoTrace *trace = tacho_importer_finish(importer, tacho_source_get_fault(source), cancellable, error);
  if (trace != NULL)
    trace->file_size = MAX(tacho_source_get_size(source), tacho_source_get_position(source));
  return trace;
}

static void
free_request(gpointer data)
{
  Request *request = data;
  g_object_unref(request->file);
  g_free(request);
}

static void
import_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  TachoTrace *trace =
      tacho_import(request->file, request->progress, request->progress_data, cancellable, &error);
  if (trace != NULL)
    g_task_return_pointer(task, trace, (GDestroyNotify)tacho_trace_unref);
  else
    g_task_return_error(task, error);
}

void
tacho_import_async(GFile *file, TachoProgressFunc progress, gpointer progress_data, GCancellable *cancellable,
                   GAsyncReadyCallback callback, gpointer user_data)
{
  Request *request = g_new(Request, 1);
  *request = (Request){ g_object_ref(file), progress, progress_data };
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, request, free_request);
  g_task_run_in_thread(task, import_in_thread);
}

TachoTrace *
tacho_import_finish(GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer(G_TASK(result), error);
}
