#include "import/import.h"

#include "import/importer.h"
#include "import/sniff.h"
#include "import/source.h"
#include "trace/parallel.h"

#include <glib/gi18n.h>

enum {
  /* Large enough to share out among threads, and small enough to stay in the processor's cache. */
  PIECE_SIZE = 4 * 1024 * 1024,
  HEAD_SIZE = 4096,
  USUAL_LEFT_OVER = 512 * 1024,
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

/* A piece is read behind room for what the piece before it leaves over: an incomplete packet. */
typedef struct {
  uint8_t *memory;
  size_t room;
  size_t size;
} Piece;

static void
clear_piece(Piece *piece)
{
  g_free(piece->memory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Piece, clear_piece)

static bool
make_room(Piece *piece, size_t room)
{
  if (room <= piece->room)
    return true;
  uint8_t *larger = g_try_realloc(piece->memory, 2 * room + PIECE_SIZE);
  if (larger == NULL)
    return false;
  memmove(larger + 2 * room, larger + piece->room, piece->size);
  piece->memory = larger;
  piece->room = 2 * room;
  return true;
}

/* One piece is decoded while the next is read, and perhaps decompressed. */
typedef struct {
  TachoSource *source;
  TachoImporter *importer;
  GCancellable *cancellable;
  TachoWire bytes;
  bool at_end;
  Piece *next;
  size_t used;
  GError *error;
} Step;

static void
feed_or_read(uint32_t item, void *data)
{
  Step *step = data;
  if (item == 0)
    tacho_importer_feed(step->importer, step->bytes, step->at_end, &step->used, &step->error);
  else
    step->next->size =
        tacho_source_read(step->source, step->next->memory + step->next->room, PIECE_SIZE, step->cancellable);
}

static gboolean
read_packets(const Request *request, TachoSource *source, TachoWire head, TachoImporter *importer,
             GCancellable *cancellable, GError **error)
{
  g_auto(Piece) first = { 0 };
  g_auto(Piece) second = { 0 };
  Step step = { source, importer, cancellable, head, tacho_wire_size(head) < HEAD_SIZE, &first };
  bool has_memory = make_room(&first, USUAL_LEFT_OVER) && make_room(&second, USUAL_LEFT_OVER);
  for (uint64_t total = 0; has_memory; step.next = step.next == &first ? &second : &first) {
    tacho_parallel_for(step.at_end ? 1 : 2, feed_or_read, &step);
    if (step.error != NULL)
      g_propagate_error(error, step.error);
    if (step.error != NULL || g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    report_progress(request, source);
    total += step.used;
    if (step.at_end || (total > FIRST_PACKET_WITHIN && !tacho_importer_has_packets(importer)))
      return TRUE;

    const size_t left_over = tacho_wire_size(step.bytes) - step.used;
    has_memory = make_room(step.next, left_over);
    if (has_memory) {
      uint8_t *start = step.next->memory + step.next->room;
      memcpy(start - left_over, step.bytes.at + step.used, left_over);
      step.bytes = (TachoWire){ start - left_over, start + step.next->size };
      step.at_end = step.next->size < PIECE_SIZE;
    }
  }
  tacho_set_out_of_memory_error(error);
  return FALSE;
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
