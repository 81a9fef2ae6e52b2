/* Takes a Perfetto stream piece by piece, and routes each packet to its decoder. */
#pragma once

#include "import/perfetto/bundle-headers.h"
#include "import/progress.h"

typedef struct TachoPacketStream TachoPacketStream;

TachoPacketStream *tacho_packet_stream_new(TachoPreviewFunc preview_or_null, gpointer user_data);
void tacho_packet_stream_free(TachoPacketStream *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoPacketStream, tacho_packet_stream_free)

/* Sets `*used` to the bytes that it is done with; the caller presents the rest again, with more after
 * it. Fails only when memory runs out. */
gboolean tacho_packet_stream_feed(TachoPacketStream *stream, TachoByteSpan bytes, TachoBundleHeaders *headers,
                                  bool at_end, size_t *used, GError **error);

/* Once compressed packets have expanded to more than this in all, the rest are left out. */
void tacho_packet_stream_allow_expansion(TachoPacketStream *stream, uint64_t bytes);
bool tacho_packet_stream_is_over_allowance(const TachoPacketStream *stream);

/* Whether anything so far was recognisably a Perfetto packet. */
bool tacho_packet_stream_has_packets(const TachoPacketStream *stream);

/* The trace, without its indexes. `fault` is why the stream ended early, if it did. */
TachoTrace *tacho_packet_stream_finish(TachoPacketStream *stream, const GError *fault,
                                       GCancellable *cancellable, GError **error);
