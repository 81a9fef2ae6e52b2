#include "import/perfetto/reader.h"

#include "base/parallel.h"
#include "import/input/foreign.h"
#include "import/input/head.h"
#include "import/perfetto/stream.h"
#include "proto/splitter.h"

enum {
  /* Large enough to share out among threads, and small enough to stay in the processor's cache. */
  PIECE_SIZE = 4 * 1024 * 1024,
  HEAD_SIZE = 4096,
  USUAL_LEFT_OVER = 512 * 1024,
  /* A file with no packet this early is not a damaged trace, but something else. */
  FIRST_PACKET_WITHIN = 512 * 1024 * 1024,
};

/* A piece is read behind room for what the piece before it leaves over: an incomplete packet. */
typedef struct {
  uint8_t *memory;
  size_t room;
  size_t size;
  TachoBundleHeaders headers;
} Piece;

static Piece
new_piece(void)
{
  Piece piece = { 0 };
  tacho_bundle_headers_init(&piece.headers);
  return piece;
}

static void
clear_piece(Piece *piece)
{
  tacho_bundle_headers_clear(&piece->headers);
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
  /* They point into the bytes. */
  g_array_set_size(piece->headers.bundles, 0);
  piece->memory = larger;
  piece->room = 2 * room;
  return true;
}

/* One piece is decoded while the next is read, and perhaps decompressed. */
typedef struct {
  TachoByteSource *source;
  TachoPacketStream *stream;
  TachoByteSpan bytes;
  bool at_end;
  Piece *current; /* which holds them, unless they are the head */
  Piece *next;
  size_t used;
  GError *error;
} Step;

static void
feed_or_read(uint32_t item, void *data)
{
  Step *step = data;
  if (item == 0) {
    tacho_packet_stream_feed(step->stream, step->bytes, &step->current->headers, step->at_end, &step->used,
                             &step->error);
    return;
  }
  Piece *next = step->next;
  uint8_t *start = next->memory + next->room;
  next->size = tacho_byte_source_read(step->source, start, PIECE_SIZE);
  tacho_bundle_headers_read(&next->headers, (TachoByteSpan){ start, start + next->size }, step->bytes,
                            &step->current->headers);
}

static gboolean
read_packets(const TachoImportContext *context, TachoByteSpan head, TachoPacketStream *stream, GError **error)
{
  g_auto(Piece) first = new_piece();
  g_auto(Piece) second = new_piece();
  Step step = { context->source, stream, head, tacho_span_size(head) < HEAD_SIZE, &second, &first };
  bool has_memory = make_room(&first, USUAL_LEFT_OVER) && make_room(&second, USUAL_LEFT_OVER);
  for (uint64_t total = 0; has_memory;) {
    tacho_packet_stream_allow_expansion(stream, tacho_byte_source_get_allowance(context->source));
    tacho_parallel_for(step.at_end ? 1 : 2, feed_or_read, &step);
    if (step.error != NULL)
      g_propagate_error(error, step.error);
    if (step.error != NULL || !tacho_import_context_go_on(context, error))
      return FALSE;
    total += step.used;
    if (step.at_end || tacho_packet_stream_is_over_allowance(stream) ||
        (total > FIRST_PACKET_WITHIN && !tacho_packet_stream_has_packets(stream)))
      return TRUE;

    const size_t left_over = tacho_span_size(step.bytes) - step.used;
    has_memory = make_room(step.next, left_over);
    if (has_memory) {
      uint8_t *start = step.next->memory + step.next->room;
      memcpy(start - left_over, step.bytes.at + step.used, left_over);
      step.bytes = (TachoByteSpan){ start - left_over, start + step.next->size };
      step.at_end = step.next->size < PIECE_SIZE;
      Piece *done = step.current;
      step.current = step.next;
      step.next = done;
    }
  }
  tacho_set_out_of_memory_error(error);
  return FALSE;
}

static TachoTrace *
read_file(TachoImportContext *context, GError **error)
{
  uint8_t head_bytes[HEAD_SIZE];
  const TachoByteSpan head = { head_bytes,
                               head_bytes + tacho_byte_source_read(context->source, head_bytes, HEAD_SIZE) };
  g_autoptr(TachoPacketStream) stream = tacho_packet_stream_new(context->preview, context->user_data);
  if (!read_packets(context, head, stream, error))
    return NULL;
  if (tacho_packet_stream_is_over_allowance(stream)) {
    g_autofree char *message = tacho_expansion_dup_message();
    tacho_byte_source_set_fault(context->source, message);
  }
  if (!tacho_packet_stream_has_packets(stream)) {
    g_autofree char *reason = tacho_foreign_describe(head);
    return tacho_import_context_refuse(context, reason, error);
  }
  return tacho_packet_stream_finish(stream, tacho_byte_source_get_fault(context->source),
                                    context->cancellable, error);
}

static TachoLikelihood
sniff(TachoByteSpan head)
{
  if (tacho_head_is_text(head) || !tacho_head_has_at(head, 0, "\n"))
    return TACHO_NO_TRACE;
  return tacho_packets_start_plausibly(head) ? TACHO_A_TRACE : TACHO_PERHAPS_A_TRACE;
}

const TachoFormat tacho_perfetto_format = { .sniff = sniff, .read = read_file };
