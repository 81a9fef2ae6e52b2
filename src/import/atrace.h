/* Reads the lines that Android's programs write into the kernel's trace, such as "B|1234|draw". */
#pragma once

#include "import/notes.h"
#include "import/wire.h"

typedef struct {
  bool is_atrace;
  int32_t pid; /* that the line names, or 0 */
  bool writer_is_in_it;
} TachoAtraceLine;

TachoAtraceLine tacho_atrace_read(TachoNotes *notes, int64_t ts, int32_t writer, TachoWire line);
