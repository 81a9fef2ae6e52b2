/* Writes a table as aligned text, CSV or JSON. Numbers look the same in every locale. */
#pragma once

#include "analysis/table.h"

#include <gio/gio.h>
#include <stdbool.h>

typedef enum {
  TACHO_FORMAT_ALIGNED,
  TACHO_FORMAT_CSV,
  TACHO_FORMAT_JSON,
} TachoTableFormat;

/* Control characters are spelt out, except in CSV that is not `for_terminal`. */
gboolean tacho_table_write(const TachoTable *table, TachoTableFormat format, bool for_terminal,
                           GOutputStream *stream, GCancellable *cancellable, GError **error);

/* How many terminal columns valid UTF-8 takes. */
size_t tacho_text_width(const char *text);
