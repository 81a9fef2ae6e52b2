#include "proto/flight-ring.h"

#include "proto/fields.h"
#include "proto/wire-writer.h"

#include <stdlib.h>

typedef struct Segment Segment;
struct Segment {
  Segment *next;
  uint64_t start;
  TachoWireWriter restatement, packets;
};

struct TachoFlightRing {
  uint64_t length_ns;
  size_t max_bytes;
  Segment *first, *last;
  /* Of all but the last. */
  size_t bytes;
};

static void *
allocate(size_t size)
{
  void *memory = calloc(1, size);
  if (memory == NULL)
    abort();
  return memory;
}

static size_t
size_of(const Segment *segment)
{
  return segment->restatement.used + segment->packets.used;
}

TachoFlightRing *
tacho_flight_ring_new(uint64_t length_ns, size_t max_bytes)
{
  TachoFlightRing *ring = allocate(sizeof *ring);
  Segment *segment = allocate(sizeof *segment);
  *ring =
      (TachoFlightRing){ .length_ns = length_ns, .max_bytes = max_bytes, .first = segment, .last = segment };
  return ring;
}

static void
drop_first(TachoFlightRing *ring)
{
  Segment *segment = ring->first;
  ring->first = segment->next;
  ring->bytes -= size_of(segment);
  free(segment->restatement.data);
  free(segment->packets.data);
  free(segment);
}

void
tacho_flight_ring_free(TachoFlightRing *ring)
{
  while (ring != NULL && ring->first != NULL)
    drop_first(ring);
  free(ring);
}

void
tacho_flight_ring_add(TachoFlightRing *ring, const TachoRecorderFrame *frame)
{
  Segment *segment = ring->last;
  tacho_wire_put_bytes(frame->kind == TACHO__RECORDER_FRAME__RESTATEMENT ? &segment->restatement
                                                                         : &segment->packets,
                       TACHO_TRACE_PACKET, frame->message, frame->message_size);
}

void
tacho_flight_ring_begin_segment(TachoFlightRing *ring, uint64_t time)
{
  ring->bytes += size_of(ring->last);
  ring->last = ring->last->next = allocate(sizeof *ring->last);
  ring->last->start = time;
  while (ring->first != ring->last &&
         (ring->first->next->start + ring->length_ns <= time || ring->bytes > ring->max_bytes))
    drop_first(ring);
}

size_t
tacho_flight_ring_size(const TachoFlightRing *ring)
{
  return ring->bytes + size_of(ring->last);
}

bool
tacho_flight_ring_save(const TachoFlightRing *ring, bool (*write)(const uint8_t *, size_t, void *),
                       void *data)
{
  const TachoWireWriter *restatement = &ring->first->restatement;
  bool is_written = restatement->used == 0 || write(restatement->data, restatement->used, data);
  for (const Segment *segment = ring->first; segment != NULL && is_written; segment = segment->next)
    is_written = segment->packets.used == 0 || write(segment->packets.data, segment->packets.used, data);
  return is_written;
}
