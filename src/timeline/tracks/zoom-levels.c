#include "timeline/tracks/zoom-levels.h"

enum {
  FEWEST_BUCKETS = 512,
  /* A wide item comes a few places before the narrow ones that overlap it, or after. */
  DISORDER = 8,
};

TachoLevels *
tacho_levels_build(const TachoTrace *trace, const TachoTrack *track, TachoListFunc list,
                   uint64_t most_buckets, GCancellable *cancellable)
{
  const int64_t length = trace->end - trace->start;
  g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(TachoExtent));
  for (int64_t width = 1; length / width >= FEWEST_BUCKETS; width *= 2) {
    const bool is_worth_it = (uint64_t)(length / width) <= most_buckets;
    g_ptr_array_add(levels, is_worth_it
                                ? list(trace, track, &(TachoBuckets){ { trace->start, trace->end }, width })
                                : g_array_ref(none));
    if (g_cancellable_is_cancelled(cancellable))
      return NULL;
  }
  return g_steal_pointer(&levels);
}

GArray *
tacho_levels_find(const TachoLevels *levels_or_null, int64_t width)
{
  const guint number = (guint)__builtin_ctzll((uint64_t)width);
  GArray *level =
      levels_or_null != NULL && number < levels_or_null->len ? levels_or_null->pdata[number] : NULL;
  return level != NULL && level->len > 0 ? level : NULL;
}

static TachoExtent *
extent_at(GArray *items, size_t item_size, guint index)
{
  return (TachoExtent *)(void *)(items->data + index * item_size);
}

static guint
count_before(GArray *items, int64_t time)
{
  const size_t item_size = g_array_get_element_size(items);
  guint low = 0;
  for (guint high = items->len; low < high;) {
    const guint middle = low + (high - low) / 2;
    if (extent_at(items, item_size, middle)->span.start < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static GArray *
copy_around(GArray *level, TachoSpan span)
{
  const guint item_size = g_array_get_element_size(level);
  const guint first = MAX(count_before(level, span.start), DISORDER) - DISORDER;
  const guint end = MIN(count_before(level, span.end) + DISORDER, level->len);
  return g_array_append_vals(g_array_sized_new(FALSE, FALSE, item_size, end - first),
                             extent_at(level, item_size, first), end - first);
}

GArray *
tacho_levels_lay_out(const TachoTrace *trace, const TachoTrack *track, TachoListFunc list,
                     const TachoViewport *view)
{
  const TachoBuckets buckets = { tacho_viewport_span(view), tacho_viewport_bucket_width(view) };
  GArray *level = tacho_levels_find(track->levels, buckets.width);
  GArray *items = level != NULL ? copy_around(level, buckets.span) : list(trace, track, &buckets);

  const size_t item_size = g_array_get_element_size(items);
  const int last_column = tacho_viewport_count_columns(view) - 1;
  guint kept = 0;
  for (guint i = 0; i < items->len; i++) {
    TachoExtent *extent = extent_at(items, item_size, i);
    if (extent->span.end <= buckets.span.start || extent->span.start >= buckets.span.end)
      continue;
    extent->left = MIN(tacho_viewport_column(view, extent->span.start), last_column);
    extent->right = MAX(tacho_viewport_column(view, extent->span.end), extent->left + 1);
    if (kept++ != i)
      memcpy(extent_at(items, item_size, kept - 1), extent, item_size);
  }
  return g_array_set_size(items, kept);
}
