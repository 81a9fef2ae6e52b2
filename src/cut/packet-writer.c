#include "cut/packet-writer.h"

#include "import/kernel/event-kinds.h"
#include "proto/fields.h"

#include <zlib.h>

enum {
  /* Perfetto keeps its own compressed packets below 512 KiB. */
  BATCH_BYTES = 400 * 1024,
  LONGEST_SIZE = 5,
};

void
tacho_packet_writer_init(TachoPacketWriter *output)
{
  *output = (TachoPacketWriter){ .file = g_string_new(NULL), .packets = g_byte_array_new() };
}

void
tacho_packet_writer_clear(TachoPacketWriter *output)
{
  g_string_free(output->file, TRUE);
  g_byte_array_unref(output->packets);
}

void
tacho_packet_writer_number(TachoPacketWriter *output, uint32_t field, uint64_t value)
{
  tacho_message_append(output->packets, &(TachoWireField){ field, TACHO_WIRE_VARINT, value });
}

void
tacho_packet_writer_bytes(TachoPacketWriter *output, uint32_t field, TachoByteSpan bytes)
{
  tacho_message_append(output->packets, &(TachoWireField){ field, TACHO_WIRE_BYTES, .body = bytes });
}

void
tacho_packet_writer_fixed(TachoPacketWriter *output, uint32_t field, uint64_t bits)
{
  const uint64_t stored = GUINT64_TO_LE(bits);
  const uint8_t *bytes = (const uint8_t *)&stored;
  tacho_message_append(output->packets, &(TachoWireField){ field, TACHO_WIRE_FIXED64,
                                                           .body = { bytes, bytes + sizeof stored } });
}

void
tacho_packet_writer_real(TachoPacketWriter *output, uint32_t field, double value)
{
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  tacho_packet_writer_fixed(output, field, bits);
}

/* It leaves one byte for the size, which is enough for most. */
void
tacho_packet_writer_open(TachoPacketWriter *output, uint32_t field)
{
  g_assert(output->depth < TACHO_PACKET_MAX_DEPTH);
  tacho_packet_writer_text(output, field, "");
  output->open[output->depth++] = output->packets->len;
}

void
tacho_packet_writer_close(TachoPacketWriter *output)
{
  GByteArray *packets = output->packets;
  const guint body = output->open[--output->depth], size = packets->len - body;
  uint8_t digits[LONGEST_SIZE];
  guint more = 0, rest = size;
  for (; rest >= 0x80; rest >>= 7)
    digits[more++] = (uint8_t)(rest | 0x80);
  digits[more] = (uint8_t)rest;
  if (more > 0) {
    g_byte_array_set_size(packets, packets->len + more);
    memmove(packets->data + body + more, packets->data + body, size);
  }
  memcpy(packets->data + body - 1, digits, more + 1);
}

void
tacho_packet_writer_open_packet(TachoPacketWriter *output, uint32_t sequence)
{
  tacho_packet_writer_open(output, TACHO_TRACE_PACKET);
  tacho_packet_writer_number(output, TACHO_PACKET_SEQUENCE_ID, sequence);
}

void
tacho_packet_writer_open_payload(TachoPacketWriter *output, uint32_t sequence, int64_t ts, uint32_t field)
{
  tacho_packet_writer_open_packet(output, sequence);
  tacho_packet_writer_signed(output, TACHO_PACKET_TIMESTAMP, ts);
  tacho_packet_writer_open(output, field);
}

void
tacho_packet_writer_close_packet(TachoPacketWriter *output)
{
  while (output->depth > 0)
    tacho_packet_writer_close(output);
  if (output->packets->len >= BATCH_BYTES)
    tacho_packet_writer_flush(output);
}

void
tacho_packet_writer_flush(TachoPacketWriter *output)
{
  GByteArray *packets = output->packets;
  if (packets->len == 0)
    return;
  uLongf size = compressBound(packets->len);
  g_autofree uint8_t *compressed = g_malloc(size);
  output->has_failed |= compress(compressed, &size, packets->data, packets->len) != Z_OK;
  g_byte_array_set_size(packets, 0);
  tacho_packet_writer_open(output, TACHO_TRACE_PACKET);
  tacho_packet_writer_bytes(output, TACHO_PACKET_DEFLATE_PACKETS,
                            (TachoByteSpan){ compressed, compressed + size });
  tacho_packet_writer_close(output);
  g_string_append_len(output->file, (const char *)packets->data, packets->len);
  g_byte_array_set_size(packets, 0);
}
