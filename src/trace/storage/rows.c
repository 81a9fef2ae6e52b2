#include "trace/storage/rows.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  /* A trace can have a hundred thousand lanes, most with a few slices. */
  FIRST_CAPACITY = 4,
  ROWS_WORTH_GIVING_BACK = 1 << 16,
  ROWS_WORTH_TRIMMING = 1 << 9,
  ROWS_WORTH_POPULATING = 1 << 13,
  MOST_ROWS_POPULATED = 1 << 14,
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
      rows->ready = rows->capacity = MIN(rows->capacity, capacity);
      return false;
    }
    set_array(rows, column, array);
  }
  rows->ready = rows->capacity = capacity;
  return true;
}

/* For the whole pages of the rows from `first` up to, not including, `end`. */
static void
advise(const TachoRows *rows, uint32_t first, uint32_t end, int advice)
{
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column)) {
    uint8_t *start = get_array(rows, column) + first * column->width;
    const size_t to_page = -(uintptr_t)start % page, size = (end - first) * column->width;
    if (size >= to_page + page)
      madvise(start + to_page, (size - to_page) / page * page, advice);
  }
}

bool
tacho_rows_grow(TachoRows *rows, size_t extra)
{
  const uint64_t needed = (uint64_t)rows->count + extra;
  /* Doubling costs address space only: pages are not resident until they are written. */
  const uint64_t doubled = MAX((uint64_t)rows->capacity * 2, FIRST_CAPACITY);
  if (needed >= TACHO_NO_ROW ||
      (needed > rows->capacity && !resize(rows, (uint32_t)MIN(MAX(needed, doubled), TACHO_NO_ROW - 1))))
    return false;
  /* Pages come twice as fast when they are asked for together. Before Linux 5.14 they fault in singly. */
  if (needed > ROWS_WORTH_POPULATING) {
    rows->ready = (uint32_t)MIN(needed + MIN(needed / 8, MOST_ROWS_POPULATED), rows->capacity);
    advise(rows, rows->count, rows->ready, MADV_POPULATE_WRITE);
  }
  return true;
}

void
tacho_rows_trim(TachoRows *rows)
{
  if (rows->capacity - rows->count >= ROWS_WORTH_TRIMMING)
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
  advise(rows, *done, row, MADV_DONTNEED);
  *done = row;
}

void
tacho_rows_remove(TachoRows *rows, uint32_t first, uint32_t end)
{
  if (first == end)
    return;
  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column)) {
    uint8_t *array = get_array(rows, column);
    memmove(array + first * column->width, array + end * column->width, (rows->count - end) * column->width);
  }
  rows->count -= end - first;
}

typedef struct {
  const int64_t *ts;
  uint32_t *order;
  uint32_t *scratch;
  uint32_t count;
} Sorting;

/* Of two ordered stretches side by side. Only the rows where they overlap move. */
static void
merge(const Sorting *sorting, uint32_t start, uint32_t middle, uint32_t end)
{
  const int64_t *ts = sorting->ts;
  uint32_t *order = sorting->order, *left = sorting->scratch;
  for (uint32_t size = middle - start; size > 0; size /= 2)
    start += ts[order[start + size / 2]] <= ts[order[middle]] ? size - size / 2 : 0;
  const uint32_t *left_end = mempcpy(left, order + start, (middle - start) * sizeof *order);
  for (uint32_t right = middle, out = start; left < left_end; out++)
    order[out] = right == end || ts[*left] <= ts[order[right]] ? *left++ : order[right++];
}

/* Merges up to 2^level ordered runs, and returns where they end. */
static uint32_t
merge_runs(const Sorting *sorting, uint32_t start, unsigned level)
{
  uint32_t end = start + 1;
  while (end < sorting->count && sorting->ts[end - 1] <= sorting->ts[end])
    end++;
  for (unsigned below = 0; below < level && end < sorting->count; below++) {
    const uint32_t middle = end;
    end = merge_runs(sorting, middle, below);
    merge(sorting, start, middle, end);
  }
  return end;
}

static inline void
gather(uint8_t *to, const uint8_t *from, const uint32_t *order, uint32_t count, size_t width)
{
  for (size_t row = 0; row < count; row++)
    memcpy(to + row * width, from + order[row] * width, width);
}

static void
reorder(uint8_t *array, size_t width, const uint32_t *order, uint32_t count, uint8_t *scratch)
{
  /* A constant width turns each copy into one move. */
  if (width == sizeof(uint64_t))
    gather(scratch, array, order, count, sizeof(uint64_t));
  else if (width == sizeof(uint32_t))
    gather(scratch, array, order, count, sizeof(uint32_t));
  else if (width == sizeof(uint16_t))
    gather(scratch, array, order, count, sizeof(uint16_t));
  else if (width == sizeof(uint8_t))
    gather(scratch, array, order, count, sizeof(uint8_t));
  else
    gather(scratch, array, order, count, width);
  memcpy(array, scratch, count * width);
}

/* A stable natural merge sort: traces hold long ordered runs, and ties must keep their file order. */
static bool
sort_stretch(TachoRows *rows, uint32_t first, uint32_t count)
{
  size_t widest = 0;
  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column))
    widest = MAX(widest, column->width);
  g_autofree uint32_t *order = g_try_new(uint32_t, count);
  g_autofree void *scratch = g_try_malloc_n(count, widest);
  if (order == NULL || scratch == NULL)
    return false;

  for (uint32_t row = 0; row < count; row++)
    order[row] = row;
  merge_runs(&(Sorting){ rows->ts + first, order, scratch, count }, 0, 32);

  for (const TachoColumn *column = &time_column; column != NULL; column = next_column(rows, column))
    reorder(get_array(rows, column) + first * column->width, column->width, order, count, scratch);
  return true;
}

/* Mostly a few rows are out of place, so only the stretches around them are sorted; but all at once as soon
 * as that has cost as much. */
bool
tacho_rows_sort(TachoRows *rows)
{
  const int64_t *ts = rows->ts;
  const uint32_t count = rows->count;
  uint64_t sorted = 0;
  for (uint32_t row = 1; row < count; row++) {
    if (G_LIKELY(ts[row - 1] <= ts[row]))
      continue;
    const TachoRows before = { rows->ts, row };
    int64_t earliest = ts[row];
    for (const int64_t latest = ts[row - 1]; row + 1 < count && ts[row + 1] < latest; row++)
      earliest = MIN(earliest, ts[row + 1]);
    const uint32_t first = tacho_rows_count_before(&before, earliest + 1, 0);
    sorted += row + 1 - first;
    if (sorted > count / 2)
      return sort_stretch(rows, 0, count);
    if (!sort_stretch(rows, first, row + 1 - first))
      return false;
  }
  return true;
}
