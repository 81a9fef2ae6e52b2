#include "trace/rows.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  /* A trace can have a hundred thousand lanes, most with a few slices. */
  FIRST_CAPACITY = 4,
  ROWS_WORTH_GIVING_BACK = 1 << 16,
};

static const TachoColumn time_column = TACHO_COLUMN(TachoRows, ts);

/* The time column, then the others. */
static const TachoColumn *
next_column(const TachoRows *rows, const TachoColumn *column)
{
  column = column == &time_column ? rows->columns : column + 1;
  return column != NULL && column->width > 0 ? column : NULL;
}

static uint8_t *
get_array(const TachoRows *rows, const TachoColumn *column)
{
  uint8_t *array;
  memcpy(&array, (const uint8_t *)rows + column->offset, sizeof array);
  return array;
}

static void
set_array(TachoRows *rows, const TachoColumn *column, uint8_t *array)
{
  memcpy((uint8_t *)rows + column->offset, &array, sizeof array);
}

static bool
resize(TachoRows *rows, uint32_t capacity)
{
  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column)) {
    uint8_t *array = g_try_realloc_n(get_array(rows, column), capacity, column->width);
    if (array == NULL && capacity > 0) {
      rows->capacity = MIN(rows->capacity, capacity);
      return false;
    }
    set_array(rows, column, array);
  }
  rows->capacity = capacity;
  return true;
}

bool
tacho_rows_grow(TachoRows *rows, size_t extra)
{
  const uint64_t needed = (uint64_t)rows->count + extra;
  if (needed >= TACHO_NO_ROW)
    return false;
  /* Doubling costs address space only: pages are not resident until they are written. */
  const uint64_t doubled = MAX((uint64_t)rows->capacity * 2, FIRST_CAPACITY);
  return resize(rows, (uint32_t)MIN(MAX(needed, doubled), TACHO_NO_ROW - 1));
}

void
tacho_rows_trim(TachoRows *rows)
{
  resize(rows, rows->count);
}

void
tacho_rows_clear(TachoRows *rows)
{
  rows->count = 0;
  resize(rows, 0);
}

void
tacho_rows_give_back(const TachoRows *rows, uint32_t *done, uint32_t row)
{
  if (row - *done < ROWS_WORTH_GIVING_BACK)
    return;
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column)) {
    uint8_t *start = get_array(rows, column) + *done * column->width;
    const size_t to_page = -(uintptr_t)start % page, size = (row - *done) * column->width;
    if (size > to_page)
      madvise(start + to_page, (size - to_page) / page * page, MADV_DONTNEED);
  }
  *done = row;
}

void
tacho_rows_drop_first(TachoRows *rows, uint32_t count)
{
  if (count == 0)
    return;
  rows->count -= count;
  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column)) {
    uint8_t *array = get_array(rows, column);
    memmove(array, array + count * column->width, rows->count * column->width);
  }
}

static uint32_t
end_of_run(const int64_t *ts, const uint32_t *order, uint32_t start, uint32_t count)
{
  uint32_t end = MIN(start + 1, count);
  while (end < count && ts[order[end - 1]] <= ts[order[end]])
    end++;
  return end;
}

/* Merges each pair of neighbouring ordered runs. Returns how many runs are left at most. */
static uint32_t
merge_runs(const int64_t *ts, const uint32_t *from, uint32_t *to, uint32_t count)
{
  uint32_t runs = 0;
  for (uint32_t out = 0; out < count; runs++) {
    const uint32_t middle = end_of_run(ts, from, out, count);
    const uint32_t end = end_of_run(ts, from, middle, count);
    for (uint32_t left = out, right = middle; out < end; out++) {
      const bool take_left = right == end || (left < middle && ts[from[left]] <= ts[from[right]]);
      to[out] = from[take_left ? left++ : right++];
    }
  }
  return runs;
}

static inline void
gather(uint8_t *to, const uint8_t *from, const uint32_t *order, uint32_t count, size_t width)
{
  for (size_t row = 0; row < count; row++)
    memcpy(to + row * width, from + order[row] * width, width);
}

static void
reorder_column(TachoRows *rows, const TachoColumn *column, const uint32_t *order, uint8_t *scratch)
{
  uint8_t *array = get_array(rows, column);
  /* A constant width turns each copy into one move. */
  if (column->width == sizeof(uint64_t))
    gather(scratch, array, order, rows->count, sizeof(uint64_t));
  else if (column->width == sizeof(uint32_t))
    gather(scratch, array, order, rows->count, sizeof(uint32_t));
  else
    gather(scratch, array, order, rows->count, column->width);
  memcpy(array, scratch, rows->count * column->width);
}

static bool
is_sorted(const TachoRows *rows)
{
  for (uint32_t row = 1; row < rows->count; row++)
    if (rows->ts[row - 1] > rows->ts[row])
      return false;
  return true;
}

/* A stable natural merge sort: traces hold long ordered runs, and ties must keep their file order. */
bool
tacho_rows_sort(TachoRows *rows)
{
  if (is_sorted(rows))
    return true;

  size_t widest = 0;
  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column))
    widest = MAX(widest, column->width);
  g_autofree uint32_t *order = g_try_new(uint32_t, rows->count);
  g_autofree void *scratch = g_try_malloc_n(rows->count, widest);
  if (order == NULL || scratch == NULL)
    return false;

  for (uint32_t row = 0; row < rows->count; row++)
    order[row] = row;
  uint32_t runs;
  do {
    merge_runs(rows->ts, order, scratch, rows->count);
    runs = merge_runs(rows->ts, scratch, order, rows->count);
  } while (runs > 1);

  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column))
    reorder_column(rows, column, order, scratch);
  return true;
}
