/* Rows of timed events, stored as one array per column. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TACHO_NO_ROW UINT32_MAX

/* Later timestamps are refused on import, so that the sum or difference of two cannot overflow. */
#define TACHO_TIME_MAX (INT64_C(1) << 62)

/* Where a column's pointer lies in the struct that begins with TachoRows. A width of 0 ends a list. */
typedef struct {
  size_t offset;
  size_t width;
} TachoColumn;

#define TACHO_COLUMN(Type, member)                                                                           \
  {                                                                                                          \
    offsetof(Type, member), sizeof(*((Type *)NULL)->member)                                                  \
  }

/* The first member of a struct whose other members point to its columns. */
typedef struct {
  int64_t *ts;
  uint32_t count;
  uint32_t ready; /* rows that can be written without tacho_rows_grow() */
  const TachoColumn *columns;
  uint32_t capacity;
} TachoRows;

/* These return false, with no row lost, when memory runs out. The sort is stable. */
bool tacho_rows_grow(TachoRows *rows, size_t extra);
bool tacho_rows_sort(TachoRows *rows);

/* The rows from `first` up to, not including, `end`. */
void tacho_rows_remove(TachoRows *rows, uint32_t first, uint32_t end);
/* The rows before `row` will not be read again, so their memory can go. `*done` starts at 0 and tracks how
 * far. */
void tacho_rows_give_back(const TachoRows *rows, uint32_t *done, uint32_t row);
void tacho_rows_trim(TachoRows *rows);
void tacho_rows_clear(TachoRows *rows);

G_ALWAYS_INLINE static inline bool
tacho_rows_reserve(TachoRows *rows, size_t extra)
{
  return G_LIKELY(extra <= rows->ready - rows->count) || tacho_rows_grow(rows, extra);
}

/* A processor follows only a few arrays ahead by itself, and a merge reads hundreds. A prefetch never faults.
 */
#define TACHO_PREFETCH(column, row) __builtin_prefetch((const char *)&(column)[row] + 128)

/* How many rows lie before `time`. The caller knows that `at_least` do; a close bound is faster. */
static inline uint32_t
tacho_rows_count_before(const TachoRows *rows, int64_t time, uint32_t at_least)
{
  size_t low = at_least;
  size_t step = 1;
  while (low + step <= rows->count && rows->ts[low + step - 1] < time) {
    low += step;
    step *= 4;
  }
  size_t size = MIN(step - 1, rows->count - low);
  while (size > 0) {
    const size_t half = size / 2;
    const bool before = rows->ts[low + half] < time;
    low += before ? size - half : 0;
    size = half;
  }
  return (uint32_t)low;
}

/* The row in force at `time`: the last one that starts at or before it. */
static inline uint32_t
tacho_rows_find(const TachoRows *rows, int64_t time)
{
  const uint32_t started = tacho_rows_count_before(rows, time + 1, 0);
  return started > 0 ? started - 1 : TACHO_NO_ROW;
}
