#include "import/build/merge.h"

enum {
  WIDEST_DIGIT = 11, /* bits; its counters stay in the first cache */
  FASTEST_WIDENING = 4,
};

typedef struct {
  TachoRows left;
  uint32_t set;
  uint32_t in_window;
} Cursor;

/* It takes the rows of one window of time from all sets, and sorts them by radix. That is three times as fast
 * as a tournament, whose comparisons wait for each other, and costs the same for any number of sets. */
struct TachoMerge {
  Cursor *cursors; /* of the sets that have rows left */
  uint32_t count;
  unsigned set_bits;
  int64_t widest;
  int64_t width; /* of the next window: a guess at what fills a batch */
  uint32_t room;
  uint64_t *keys; /* a time within the window, above a set's number */
  uint64_t *spare_keys;
};

TachoMerge *
tacho_merge_new(const TachoRows *const *sets, uint32_t count, uint32_t room)
{
  const unsigned set_bits = g_bit_storage(MAX(count, 2) - 1);
  const int64_t widest = TACHO_TIME_MAX >> set_bits;
  TachoMerge *merge = g_new(TachoMerge, 1);
  *merge = (TachoMerge){ .cursors = g_new(Cursor, count + 1),
                         .set_bits = set_bits,
                         .widest = widest,
                         .width = widest,
                         .room = room,
                         .keys = g_new(uint64_t, room),
                         .spare_keys = g_new(uint64_t, room) };
  for (uint32_t set = 0; set < count; set++)
    if (sets[set]->count > 0)
      merge->cursors[merge->count++] = (Cursor){ { sets[set]->ts, sets[set]->count }, set };
  return merge;
}

void
tacho_merge_free(TachoMerge *merge)
{
  g_free(merge->cursors);
  g_free(merge->keys);
  g_free(merge->spare_keys);
  g_free(merge);
}

/* Counts the window's rows, and sets `*used` to the part of its width that they reach over. */
static uint64_t
measure_window(TachoMerge *merge, int64_t start, int64_t *used)
{
  uint64_t total = 0;
  *used = 1;
  for (Cursor *cursor = merge->cursors; cursor < merge->cursors + merge->count; cursor++) {
    cursor->in_window = tacho_rows_count_before(&cursor->left, start + merge->width, 0);
    total += cursor->in_window;
    if (cursor->in_window > 0)
      *used = MAX(*used, cursor->left.ts[cursor->in_window - 1] - start + 1);
  }
  return total;
}

/* The width that would fill three quarters of the room, if `width` holds `rows`. */
static int64_t
fitting_width(const TachoMerge *merge, int64_t width, uint64_t rows)
{
  const double fitting = (double)width * MIN(0.75 * merge->room / (double)rows, FASTEST_WIDENING);
  return (int64_t)CLAMP(fitting + (rows < merge->room / 2), 1, (double)merge->widest);
}

/* In the order of the sets. Only rows of equal times can be more than there is room for. */
static uint32_t
take_keys(TachoMerge *merge, int64_t start)
{
  const unsigned set_bits = merge->set_bits;
  uint32_t count = 0, kept = 0;
  for (uint32_t i = 0; i < merge->count; i++) {
    Cursor cursor = merge->cursors[i];
    const uint32_t taken = MIN(cursor.in_window, merge->room - count);
    for (uint32_t row = 0; row < taken; row++)
      merge->keys[count++] = (uint64_t)(cursor.left.ts[row] - start) << set_bits | cursor.set;
    cursor.left.ts += taken;
    cursor.left.count -= taken;
    if (cursor.left.count > 0)
      merge->cursors[kept++] = cursor;
  }
  merge->count = kept;
  return count;
}

static void
sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, unsigned shift, unsigned bits)
{
  const uint32_t mask = (1U << bits) - 1;
  uint32_t places[1 << WIDEST_DIGIT];
  memset(places, 0, sizeof *places << bits);
  for (uint32_t i = 0; i < count; i++)
    places[from[i] >> shift & mask]++;
  for (uint32_t digit = 0, before = 0; digit <= mask; digit++) {
    const uint32_t with_digit = places[digit];
    places[digit] = before;
    before += with_digit;
  }
  for (uint32_t i = 0; i < count; i++)
    to[places[from[i] >> shift & mask]++] = from[i];
}

static const uint64_t *
sort_keys(const TachoMerge *merge, uint32_t count, unsigned time_bits)
{
  uint64_t *keys = merge->keys, *spare = merge->spare_keys;
  const unsigned widest_digit = MIN(g_bit_storage(count), WIDEST_DIGIT);
  const unsigned passes = (time_bits + widest_digit - 1) / widest_digit;
  const unsigned bits = (time_bits + passes - 1) / passes;
  for (unsigned shift = 0; shift < time_bits; shift += bits) {
    sort_by_digit(keys, spare, count, merge->set_bits + shift, bits);
    uint64_t *sorted = spare;
    spare = keys;
    keys = sorted;
  }
  return keys;
}

uint32_t
tacho_merge_next(TachoMerge *merge, uint32_t *sets)
{
  if (merge->count == 0)
    return 0;
  int64_t start = INT64_MAX, used;
  for (uint32_t i = 0; i < merge->count; i++)
    start = MIN(start, merge->cursors[i].left.ts[0]);
  uint64_t rows;
  while ((rows = measure_window(merge, start, &used)) > merge->room && used > 1)
    merge->width = fitting_width(merge, used, rows);
  merge->width = fitting_width(merge, merge->width, rows);

  const uint32_t count = take_keys(merge, start);
  const uint64_t *keys = sort_keys(merge, count, 64 - (unsigned)__builtin_clzll((uint64_t)used));
  const uint64_t set_mask = (UINT64_C(1) << merge->set_bits) - 1;
  for (uint32_t i = 0; i < count; i++)
    sets[i] = (uint32_t)(keys[i] & set_mask);
  return count;
}
