#include "import/source.h"

#include "base/files.h"
#include "import/sniff.h"
#include "trace/trace.h"

#include <glib/gi18n.h>

enum {
  INPUT_SIZE = 256 * 1024
};

struct TachoSource {
  GInputStream *stream;
  TachoInflater *inflater; /* NULL for a plain file */
  uint64_t size;
  uint64_t position;
  GError *fault;
  TachoWire unread; /* of `input` */
  uint8_t input[INPUT_SIZE];
};

static size_t
read_file(TachoSource *source, uint8_t *buffer, size_t capacity, GCancellable *cancellable)
{
  gsize size = 0;
  if (source->fault == NULL)
    g_input_stream_read_all(source->stream, buffer, capacity, &size, cancellable, &source->fault);
  source->position += size;
  return size;
}

static bool
refill(TachoSource *source, GCancellable *cancellable)
{
  const size_t size = read_file(source, source->input, sizeof source->input, cancellable);
  source->unread = (TachoWire){ source->input, source->input + size };
  return size > 0;
}

TachoSource *
tacho_source_open(GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) cause = NULL;
  GFileInputStream *stream = g_file_read(file, cancellable, &cause);
  if (stream == NULL) {
    tacho_file_reword_error(error, cause);
    return NULL;
  }

  g_autoptr(TachoSource) source = g_new0(TachoSource, 1);
  source->stream = G_INPUT_STREAM(stream);
  g_autoptr(GFileInfo) info =
      g_file_input_stream_query_info(stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, NULL);
  if (info != NULL)
    source->size = g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_STANDARD_SIZE);

  refill(source, cancellable);
  const TachoCompression compression = tacho_sniff_compression(source->unread);
  if (compression != TACHO_UNCOMPRESSED && (source->inflater = tacho_inflater_new(compression)) == NULL) {
    tacho_set_out_of_memory_error(error);
    return NULL;
  }
  return g_steal_pointer(&source);
}

void
tacho_source_free(TachoSource *source)
{
  g_clear_pointer(&source->inflater, tacho_inflater_free);
  g_clear_error(&source->fault);
  g_object_unref(source->stream);
  g_free(source);
}

static size_t
read_plain(TachoSource *source, uint8_t *buffer, size_t capacity, GCancellable *cancellable)
{
  const size_t sniffed = MIN(tacho_wire_size(source->unread), capacity);
  memcpy(buffer, source->unread.at, sniffed);
  source->unread.at += sniffed;
  return sniffed + read_file(source, buffer + sniffed, capacity - sniffed, cancellable);
}

static void
set_fault(TachoSource *source, const char *message)
{
  if (source->fault == NULL)
    g_set_error_literal(&source->fault, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, message);
}

static size_t
read_compressed(TachoSource *source, uint8_t *buffer, size_t capacity, GCancellable *cancellable)
{
  size_t filled = 0;
  for (;;) {
    size_t written;
    const bool sound =
        tacho_inflater_run(source->inflater, &source->unread, buffer + filled, capacity - filled, &written);
    filled += written;
    if (!sound)
      set_fault(source, _("The compressed data is damaged"));
    if (!sound || filled == capacity)
      return filled;
    if (!refill(source, cancellable)) {
      if (!tacho_inflater_is_complete(source->inflater))
        set_fault(source, _("The compressed file is cut off"));
      return filled;
    }
  }
}

size_t
tacho_source_read(TachoSource *source, uint8_t *buffer, size_t capacity, GCancellable *cancellable)
{
  return (source->inflater != NULL ? read_compressed : read_plain)(source, buffer, capacity, cancellable);
}

const GError *
tacho_source_get_fault(const TachoSource *source)
{
  return source->fault;
}

uint64_t
tacho_source_get_position(const TachoSource *source)
{
  return source->position;
}

uint64_t
tacho_source_get_size(const TachoSource *source)
{
  return source->size;
}
