#include "import/pending/pending-events.h"

enum {
  FIRST_WIDE_CAPACITY = 64
};

void
tacho_pending_events_init(TachoPendingEvents *pending, TachoStringPool *names)
{
  static const TachoColumn columns[] = { TACHO_COLUMN(TachoPendingEvents, event), { 0 } };
  *pending = (TachoPendingEvents){ .rows.columns = columns, .names = names };
}

void
tacho_pending_events_clear(TachoPendingEvents *pending)
{
  tacho_rows_clear(&pending->rows);
  g_clear_pointer(&pending->wide_parts, g_free);
  pending->wide_count = pending->wide_capacity = 0;
}

int32_t
tacho_pending_events_add_wide_part(TachoPendingEvents *pending, int64_t value, uint32_t extra)
{
  if (pending->wide_count == pending->wide_capacity) {
    const uint32_t capacity = MAX(2 * pending->wide_capacity, FIRST_WIDE_CAPACITY);
    TachoPendingWidePart *larger = pending->wide_count <= INT32_MAX
                                       ? g_try_renew(TachoPendingWidePart, pending->wide_parts, capacity)
                                       : NULL;
    if (larger == NULL)
      return -1;
    pending->wide_parts = larger;
    pending->wide_capacity = capacity;
  }
  pending->wide_parts[pending->wide_count] = (TachoPendingWidePart){ value, extra };
  return (int32_t)pending->wide_count++;
}
