#include "proto/splitter.h"

#include "proto/fields.h"
#include "proto/recorder.pb-c.h"

enum {
  REPORT_FIELD = TACHO__RECORDER_FRAME__REPORT >> 3,
  REPORT_KIND_FIELD = 1,
  REPORT_VALUE_FIELD = 2,
  LONGEST_HEADER = 20,
  FIRST_PACKETS = 8,
  /* Perfetto's packets stay under 512 KiB, so this is room to check two in a row. */
  SEARCH_LOOKAHEAD = 1024 * 1024,
};

/* Perfetto gives every packet a sequence id, and few other byte strings have one where it would be. */
static bool
take_plausible_packet(TachoByteSpan *bytes)
{
  TachoWireField packet;
  if (tacho_span_is_empty(*bytes) || *bytes->at != TACHO_TRACE_PACKET_TAG || !tacho_wire_next(bytes, &packet))
    return false;
  bool has_sequence = false;
  for (TachoWireField field; tacho_wire_next(&packet.body, &field);)
    if (field.number == TACHO_PACKET_SEQUENCE_ID)
      has_sequence = field.type == TACHO_WIRE_VARINT && field.value <= UINT32_MAX;
  return has_sequence && tacho_span_is_empty(packet.body);
}

bool
tacho_packets_start_plausibly(TachoByteSpan bytes)
{
  for (int i = 0; i < FIRST_PACKETS && !tacho_span_is_empty(bytes) && *bytes.at == TACHO_TRACE_PACKET_TAG;
       i++) {
    const uint8_t *start = bytes.at;
    if (take_plausible_packet(&bytes))
      return true;
    if (bytes.at == start)
      break;
  }
  return false;
}

/* It ends a packet. Old traces have these, but no sequence ids. */
static bool
follows_sync_marker(const uint8_t *start, const uint8_t *at)
{
  static const uint8_t marker[] = { 0x82, 0x47, 0x7a, 0x76, 0xb2, 0x8d, 0x42, 0xba,
                                    0x81, 0xdc, 0x33, 0x32, 0x6d, 0x57, 0xa0, 0x79 };
  return (size_t)(at - start) >= sizeof marker && memcmp(at - sizeof marker, marker, sizeof marker) == 0;
}

/* Sync markers are rare, so any two plausible packets in a row serve as one too. */
static bool
is_resume_point(TachoByteSpan bytes, bool at_end)
{
  return take_plausible_packet(&bytes) &&
         ((at_end && tacho_span_is_empty(bytes)) || take_plausible_packet(&bytes));
}

/* Moves to the next resume point, or as far as can be told to hold none. */
static bool
search(TachoByteSpan *bytes, bool at_end)
{
  const uint8_t *limit = bytes->end - (at_end ? 0 : MIN(tacho_span_size(*bytes), SEARCH_LOOKAHEAD));
  for (const uint8_t *at = bytes->at; (at = memchr(at, TACHO_TRACE_PACKET_TAG, (size_t)(limit - at))) != NULL;
       at++) {
    if (follows_sync_marker(bytes->at, at) || is_resume_point((TachoByteSpan){ at, bytes->end }, at_end)) {
      bytes->at = at;
      return true;
    }
  }
  bytes->at = limit;
  return false;
}

/* Whether more bytes could complete the field that `bytes` begins with. */
static bool
is_incomplete(TachoByteSpan bytes)
{
  const bool header_may_be_cut = tacho_span_size(bytes) < LONGEST_HEADER;
  uint64_t tag, size;
  if (!tacho_wire_varint(&bytes, &tag))
    return header_may_be_cut;
  if (tag < 8)
    return false;
  if (!tacho_wire_varint(&bytes, &size))
    return header_may_be_cut;
  return (tag & 7) == TACHO_WIRE_BYTES && size <= TACHO_MAX_PACKET_SIZE && size > tacho_span_size(bytes);
}

static bool
take_number(TachoByteSpan *message, uint32_t number)
{
  TachoWireField field;
  return tacho_wire_next(message, &field) && field.number == number && field.type == TACHO_WIRE_VARINT;
}

/* tacho-recorder writes these between its packets, also several in a row. */
static bool
is_report(TachoWireField field)
{
  return field.number == REPORT_FIELD && field.type == TACHO_WIRE_BYTES &&
         take_number(&field.body, REPORT_KIND_FIELD) && take_number(&field.body, REPORT_VALUE_FIELD);
}

static bool
take_field(TachoSplitter *splitter, TachoByteSpan *bytes)
{
  TachoByteSpan rest = *bytes;
  TachoWireField field;
  if (!tacho_wire_next(&rest, &field))
    return false;
  /* Other fields are allowed between packets. Junk often parses as one, but seldom ends at a packet. */
  const bool taken =
      *bytes->at == TACHO_TRACE_PACKET_TAG
          ? splitter->func(field.body, splitter->data)
          : field.number != TACHO_TRACE_PACKET &&
                (tacho_span_is_empty(rest) || *rest.at == TACHO_TRACE_PACKET_TAG || is_report(field));
  if (taken)
    *bytes = rest;
  return taken;
}

size_t
tacho_splitter_run(TachoSplitter *splitter, TachoByteSpan bytes, bool at_end)
{
  const uint8_t *const start = bytes.at;
  while (!tacho_span_is_empty(bytes)) {
    if (splitter->searching) {
      const uint8_t *from = bytes.at;
      splitter->searching = !search(&bytes, at_end);
      splitter->skipped_bytes += (size_t)(bytes.at - from);
      if (splitter->searching)
        break;
    }
    if (take_field(splitter, &bytes))
      continue;

    if (is_incomplete(bytes)) {
      if (!at_end)
        break;
      /* A damaged length looks like a cut, except that packets follow it. */
      TachoByteSpan inside = { bytes.at + 1, bytes.end };
      if (*bytes.at == TACHO_TRACE_PACKET_TAG && !search(&inside, true)) {
        splitter->cut_off_bytes += tacho_span_size(bytes);
        bytes.at = bytes.end;
        break;
      }
    }
    splitter->damaged_places++;
    splitter->skipped_bytes++;
    splitter->searching = true;
    bytes.at++;
  }
  return (size_t)(bytes.at - start);
}
