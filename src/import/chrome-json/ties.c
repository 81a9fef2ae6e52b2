#include "import/chrome-json/ties.h"

typedef struct {
  int64_t rank;
  TachoPendingEvent item;
} Tied;

static int
compare_ranks(gconstpointer a, gconstpointer b)
{
  const int64_t first = ((const Tied *)a)->rank, second = ((const Tied *)b)->rank;
  return (first > second) - (first < second);
}

/* `begun` is when each track last had a slice begin that waits for its end. */
static int64_t
rank_of(const TachoPendingEvent *item, int64_t ts, int64_t *begun)
{
  if (item->kind == TACHO_PENDING_TRACK_END && begun[item->detail] != ts)
    return INT64_MIN;
  if (item->kind != TACHO_PENDING_TRACK_BEGIN)
    return 0;
  if (item->value == TACHO_UNFINISHED)
    begun[item->detail] = ts;
  /* Where the file has opened a slice first, it has the order right. */
  return begun[item->detail] == ts ? 0 : -item->value;
}

static void
order_run(TachoPendingEvents *pending, uint32_t first, uint32_t end, GArray *run, int64_t *begun)
{
  const int64_t ts = pending->rows.ts[first];
  const uint32_t count = pending->rows.count;
  Tied tied = { .rank = 0 };
  g_array_set_size(run, 0);
  for (uint32_t row = first; row < end; row++) {
    tacho_pending_events_get(pending, row, &tied.item);
    /* A slice's flows stay with it. */
    if (tied.item.kind != TACHO_PENDING_FLOW_OF_SLICE)
      tied.rank = rank_of(&tied.item, ts, begun);
    g_array_append_val(run, tied);
  }
  g_array_sort(run, compare_ranks);
  pending->rows.count = first;
  for (guint i = 0; i < run->len; i++)
    tacho_pending_events_add(pending, ts, g_array_index(run, Tied, i).item);
  pending->rows.count = count;
}

bool
tacho_json_ties_break(TachoPendingEvents *pending, uint32_t track_count)
{
  if (!tacho_rows_sort(&pending->rows))
    return false;
  g_autoptr(GArray) run = g_array_new(FALSE, FALSE, sizeof(Tied));
  g_autofree int64_t *begun = g_new(int64_t, track_count + 1);
  for (uint32_t track = 0; track < track_count; track++)
    begun[track] = -1;
  for (uint32_t first = 0, end; first < pending->rows.count; first = end) {
    end = tacho_rows_count_before(&pending->rows, pending->rows.ts[first] + 1, first + 1);
    if (end > first + 1)
      order_run(pending, first, end, run, begun);
  }
  return true;
}
