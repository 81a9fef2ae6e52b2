/* A seeded trace of the common kernel events, whose bytes can be laid out in several ways. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
  LAYOUT_PLAIN = 0,
  LAYOUT_PADDED = 1 << 0,   /* four bytes for a message's size, as Perfetto writes it */
  LAYOUT_SHUFFLED = 1 << 1, /* some events have their fields in another order */
  LAYOUT_EXTRA = 1 << 2,    /* some events have fields that no version defines */
} Layout;

/* Plain and compact scheduling, frequencies, idle states, threads that start and end, and atrace slices,
 * counters and kills. Many times are equal, and some bundles are late. The events depend on `seed` alone. */
GByteArray *random_events(uint32_t seed, uint32_t bundles, Layout layout);

/* A line with the count and the checksum of the rows of each table that can be exported, the same for the
 * wakeups, and a line for each problem. */
char *digest_file(const char *path);
