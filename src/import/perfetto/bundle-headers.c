#include "import/perfetto/bundle-headers.h"

#include "proto/fields.h"

#define UNKNOWN SIZE_MAX

enum {
  /* Shorter ones are read as soon as they are looked up, and so a piece has a limited number. */
  SHORTEST_BUNDLE = 128,
  BUNDLES_AHEAD = 8,
  HALF_CACHE_LINE = 32,
};

void
tacho_bundle_headers_init(TachoBundleHeaders *headers)
{
  *headers = (TachoBundleHeaders){ g_array_new(FALSE, FALSE, sizeof(TachoBundle)), .overhang = UNKNOWN };
}

void
tacho_bundle_headers_clear(TachoBundleHeaders *headers)
{
  g_array_unref(headers->bundles);
}

/* Of the packet that `rest` begins with, beyond it. */
static size_t
measure_overhang(TachoByteSpan rest)
{
  uint64_t size;
  if (tacho_span_is_empty(rest))
    return 0;
  return tacho_wire_take_tag(&rest, TACHO_TRACE_PACKET, TACHO_WIRE_BYTES) && tacho_wire_varint(&rest, &size)
             ? size - tacho_span_size(rest)
             : UNKNOWN;
}

static TachoByteSpan
skip_whole_packets(TachoByteSpan bytes)
{
  for (TachoWireField packet; tacho_wire_next(&bytes, &packet);)
    continue;
  return bytes;
}

void
tacho_bundle_headers_read(TachoBundleHeaders *headers, TachoByteSpan piece, TachoByteSpan before,
                          const TachoBundleHeaders *of_before)
{
  const size_t start =
      of_before->overhang != UNKNOWN ? of_before->overhang : measure_overhang(skip_whole_packets(before));
  *headers = (TachoBundleHeaders){ g_array_set_size(headers->bundles, 0), .overhang = UNKNOWN };
  if (start > tacho_span_size(piece))
    return;
  piece.at += start;
  for (TachoWireField packet, events; tacho_wire_next(&piece, &packet);) {
    TachoBundle bundle;
    if (tacho_span_size(packet.body) >= SHORTEST_BUNDLE &&
        tacho_wire_find(packet.body, TACHO_PACKET_FTRACE_EVENTS, &events) &&
        tacho_bundle_read_header(events.body, &bundle))
      g_array_append_val(headers->bundles, bundle);
  }
  headers->overhang = measure_overhang(piece);
}

bool
tacho_bundle_headers_take(TachoBundleHeaders *headers, TachoByteSpan body, TachoBundle *bundle)
{
  /* The caller will look at both ends of each packet, which another processor has just read. */
  if (headers->next + BUNDLES_AHEAD < headers->bundles->len) {
    const TachoBundle *later = &g_array_index(headers->bundles, TachoBundle, headers->next + BUNDLES_AHEAD);
    __builtin_prefetch(later->body.at);
    __builtin_prefetch(later->body.end - HALF_CACHE_LINE);
    __builtin_prefetch(later->body.end + HALF_CACHE_LINE);
  }
  for (; headers->next < headers->bundles->len; headers->next++) {
    const TachoBundle *known = &g_array_index(headers->bundles, TachoBundle, headers->next);
    if (known->body.at > body.at)
      break;
    if (known->body.at == body.at && known->body.end == body.end) {
      *bundle = *known;
      return true;
    }
  }
  return tacho_bundle_read_header(body, bundle);
}
