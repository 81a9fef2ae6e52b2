/* The headers of a piece's bundles, read while the piece before it is decoded. A header's fields may follow
 * the events, so reading it is most of the work of cutting a piece into packets, and it needs no order. */
#pragma once

#include "import/perfetto/ftrace-bundle.h"

typedef struct {
  GArray *bundles; /* TachoBundle, in the piece's order */
  guint next;
  size_t overhang; /* of the piece's last packet into the next piece; SIZE_MAX when unknown */
} TachoBundleHeaders;

void tacho_bundle_headers_init(TachoBundleHeaders *headers);
void tacho_bundle_headers_clear(TachoBundleHeaders *headers);

/* `before` is what precedes the piece, from the start of a packet, and `of_before` has its headers. After
 * damage the rest of the piece is left unread. */
void tacho_bundle_headers_read(TachoBundleHeaders *headers, TachoByteSpan piece, TachoByteSpan before,
                               const TachoBundleHeaders *of_before);

/* As tacho_bundle_read_header(), for bodies in the piece's order. One that was not read ahead is read now. */
bool tacho_bundle_headers_take(TachoBundleHeaders *headers, TachoByteSpan body, TachoBundle *bundle);
