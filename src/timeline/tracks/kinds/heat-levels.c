#include "timeline/tracks/kinds/heat-levels.h"

enum {
  /* With more switches in a bucket, asking the index is quicker than reading them. */
  MOST_ROWS_READ = 8,
};

typedef struct {
  const TachoSched *sched;
  int64_t start;
  int64_t end; /* within the last bucket, if the trace ends there */
  unsigned width_bits;
  guint count;
} Stretch;

static void
add_up_runs(const Stretch *stretch, int64_t *busy)
{
  const TachoSched *sched = stretch->sched;
  for (TachoRun run = tacho_sched_runs_from(sched, stretch->start);
       tacho_sched_next_run(sched, stretch->end, &run);) {
    if (sched->switches.thread[run.row] == TACHO_IDLE_THREAD)
      continue;
    for (int64_t from = run.start - stretch->start, to; from < run.end - stretch->start; from = to) {
      const int64_t bucket = from >> stretch->width_bits;
      to = MIN((bucket + 1) << stretch->width_bits, run.end - stretch->start);
      busy[bucket] += to - from;
    }
  }
}

static void
ask_index(const Stretch *stretch, int64_t *busy)
{
  TachoSchedCursor from = tacho_sched_advance(stretch->sched, &(TachoSchedCursor){ 0 }, stretch->start);
  for (int64_t bucket = 0; bucket < stretch->count; bucket++) {
    const TachoSchedCursor to = tacho_sched_advance(
        stretch->sched, &from, MIN(stretch->start + ((bucket + 1) << stretch->width_bits), stretch->end));
    busy[bucket] = to.busy - from.busy;
    from = to;
  }
}

static TachoHeat
heat_of(int64_t busy, double heat_per_ns)
{
  return (TachoHeat)MAX((int)((double)busy * heat_per_ns + 0.5), busy > 0);
}

static GArray *
measure(const Stretch *stretch)
{
  const TachoRows *rows = &stretch->sched->switches.rows;
  const uint32_t first = tacho_rows_count_before(rows, stretch->start, 0);
  g_autofree int64_t *busy = g_new0(int64_t, stretch->count);
  if ((tacho_rows_count_before(rows, stretch->end, first) - first) / MOST_ROWS_READ <= stretch->count)
    add_up_runs(stretch, busy);
  else
    ask_index(stretch, busy);

  GArray *list = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(TachoHeat)), stretch->count);
  TachoHeat *heats = (TachoHeat *)list->data;
  const double heat_per_ns = TACHO_FULL_HEAT / (double)(INT64_C(1) << stretch->width_bits);
  const int64_t last = stretch->count - 1;
  for (int64_t bucket = 0; bucket < last; bucket++)
    heats[bucket] = heat_of(busy[bucket], heat_per_ns);
  heats[last] = heat_of(
      busy[last], TACHO_FULL_HEAT / (double)(stretch->end - stretch->start - (last << stretch->width_bits)));
  return list;
}

static Stretch
stretch_of(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets)
{
  const unsigned width_bits = (unsigned)__builtin_ctzll((uint64_t)buckets->width);
  const int64_t start = tacho_buckets_align(trace, buckets, buckets->span.start);
  const int64_t end = tacho_buckets_align(trace, buckets, buckets->span.end - 1) + buckets->width;
  return (Stretch){ &track->cpu->sched, start, MIN(end, trace->end), width_bits,
                    (guint)((end - start) >> width_bits) };
}

GArray *
tacho_heat_list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets)
{
  const Stretch stretch = stretch_of(trace, track, buckets);
  const GArray *level = tacho_levels_find(track->heat_levels, buckets->width);
  if (level == NULL)
    return measure(&stretch);
  return g_array_append_vals(g_array_sized_new(FALSE, FALSE, sizeof(TachoHeat), stretch.count),
                             level->data + ((stretch.start - trace->start) >> stretch.width_bits),
                             stretch.count);
}

TachoLevels *
tacho_heat_levels_build(const TachoTrace *trace, const TachoTrack *track, GCancellable *cancellable)
{
  return tacho_levels_build(trace, track, tacho_heat_list, track->cpu->sched.switches.rows.count,
                            cancellable);
}
