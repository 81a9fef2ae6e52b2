#include "trace/range-index.h"

bool
tacho_time_index_build(TachoTimeIndex *index, const TachoRows *rows, TachoRowTest test)
{
  index->before_block = g_try_new(int64_t, rows->count / TACHO_INDEX_BLOCK + 1);
  if (index->before_block == NULL)
    return false;

  int64_t sum = 0;
  for (uint32_t row = 0; row < rows->count; row++) {
    if (row > 0)
      sum += (rows->ts[row] - rows->ts[row - 1]) * test(rows, row - 1);
    if (row % TACHO_INDEX_BLOCK == 0)
      index->before_block[row / TACHO_INDEX_BLOCK] = sum;
  }
  return true;
}

void
tacho_time_index_clear(TachoTimeIndex *index)
{
  g_clear_pointer(&index->before_block, g_free);
}

/* Only whole blocks get a node, since a query never asks about a partial one. */
bool
tacho_peak_index_build(TachoPeakIndex *index, const TachoRows *rows, TachoRowKey key)
{
  uint32_t nodes = rows->count / TACHO_INDEX_BLOCK;
  for (uint32_t level = 0; nodes > 0; level++, nodes /= TACHO_PEAK_FANOUT) {
    index->levels[level] = g_try_new(TachoPeak, nodes);
    if (index->levels[level] == NULL)
      return false;

    const uint32_t children = level == 0 ? TACHO_INDEX_BLOCK : TACHO_PEAK_FANOUT;
    for (uint32_t node = 0; node < nodes; node++) {
      TachoPeak peak = { TACHO_NO_KEY, TACHO_NO_ROW };
      for (uint32_t child = node * children; child < (node + 1) * children; child++)
        peak = tacho_peak_max(peak, level == 0 ? (TachoPeak){ key(rows, child), child }
                                               : index->levels[level - 1][child]);
      index->levels[level][node] = peak;
    }
  }
  return true;
}

void
tacho_peak_index_clear(TachoPeakIndex *index)
{
  for (uint32_t level = 0; level < TACHO_PEAK_LEVELS; level++)
    g_clear_pointer(&index->levels[level], g_free);
}
