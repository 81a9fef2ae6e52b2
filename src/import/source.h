/* A file's bytes, decompressed when its content says that it is compressed.
 *
 * It reads rather than maps: the file does not stay resident, and may shrink without a SIGBUS. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct TachoSource TachoSource;

TachoSource *tacho_source_open(GFile *file, GCancellable *cancellable, GError **error);
void tacho_source_free(TachoSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoSource, tacho_source_free)

/* Returns less than `capacity` only at the end. Damage and read errors are an early end. */
size_t tacho_source_read(TachoSource *source, uint8_t *buffer, size_t capacity, GCancellable *cancellable);

/* Why it ended early, or NULL. */
const GError *tacho_source_get_fault(const TachoSource *source);

/* In bytes of the file itself. The size is 0 when unknown, as for a pipe. */
uint64_t tacho_source_get_position(const TachoSource *source);
uint64_t tacho_source_get_size(const TachoSource *source);
