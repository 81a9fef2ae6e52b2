#include "timeline/tracks/kinds/frequency-layout.h"

#include "base/format.h"

#include <glib/gi18n.h>

typedef struct {
  int64_t time;
  uint32_t frequencies; /* rows before `time` */
  uint32_t idle_changes;
  int64_t idle_time;
} Cursor;

static Cursor
advance(const TachoSeries *frequency, const TachoSeries *idle, const Cursor *from, int64_t time)
{
  const uint32_t idle_changes = tacho_rows_count_before(&idle->rows, time, from->idle_changes);
  return (Cursor){ time, tacho_rows_count_before(&frequency->rows, time, from->frequencies), idle_changes,
                   tacho_series_idle_until(idle, idle_changes, time) };
}

static GArray *
list_steps(const TachoTrace *trace, const TachoSeries *frequency, const TachoSeries *idle,
           const TachoBuckets *buckets)
{
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(TachoFrequencyStep));
  Cursor from =
      advance(frequency, idle, &(Cursor){ 0 }, tacho_buckets_align(trace, buckets, buckets->span.start));
  for (Cursor to; from.time < buckets->span.end; from = to) {
    const int64_t next_change = MIN(tacho_series_next_change(frequency, from.frequencies),
                                    tacho_series_next_change(idle, from.idle_changes));
    const int64_t steady_until = tacho_buckets_align(trace, buckets, MIN(next_change, trace->end));
    to = advance(frequency, idle, &from, MIN(MAX(from.time + buckets->width, steady_until), trace->end));

    TachoFrequencyStep step = {
      .at.span = { from.time, to.time },
      .khz = to.frequencies > 0 ? frequency->value[to.frequencies - 1] : 0,
      .active_share = (float)((double)(to.time - from.time - (to.idle_time - from.idle_time)) /
                              (double)(to.time - from.time)),
    };

    step.range =
        to.frequencies == from.frequencies
            ? (TachoKhzRange){ step.khz, step.khz }
            : tacho_series_khz_range(frequency, from.frequencies - (from.frequencies > 0), to.frequencies);
    g_array_append_val(steps, step);
  }
  return steps;
}

GArray *
tacho_frequency_list(const TachoTrace *trace, const TachoTrack *track, const TachoBuckets *buckets)
{
  return list_steps(trace, &track->cpu->frequency, &track->cpu->idle, buckets);
}

GArray *
tacho_frequency_list_without_idle(const TachoTrace *trace, const TachoTrack *track,
                                  const TachoBuckets *buckets)
{
  return list_steps(trace, &track->cpu->frequency, &(TachoSeries){ 0 }, buckets);
}

GArray *
tacho_frequency_list_lower_limit(const TachoTrace *trace, const TachoTrack *track,
                                 const TachoBuckets *buckets)
{
  return list_steps(trace, &track->cpu->policy->min_limit, &(TachoSeries){ 0 }, buckets);
}

GArray *
tacho_frequency_list_upper_limit(const TachoTrace *trace, const TachoTrack *track,
                                 const TachoBuckets *buckets)
{
  return list_steps(trace, &track->cpu->policy->max_limit, &(TachoSeries){ 0 }, buckets);
}

uint64_t
tacho_frequency_step_up(uint32_t khz)
{
  enum {
    MHZ = 1000
  };
  const uint64_t step = khz < 1000 * MHZ ? 100 * MHZ : 500 * MHZ;
  return khz > 0 ? (khz / step + 1) * step : 0;
}

uint64_t
tacho_frequency_round_up(uint32_t khz)
{
  uint64_t power = 100;
  while (power < khz)
    power *= 10;
  const uint64_t quarter = power / 4;
  return (khz + quarter - 1) / quarter * quarter;
}

static uint64_t
shared_top(const TachoTrace *trace, const TachoTrack *track)
{
  return track->has_round_scale ? tacho_frequency_round_up(trace->highest_khz)
                                : tacho_frequency_step_up(trace->highest_khz);
}

static TachoKhzRange
own_range(const TachoTrack *track)
{
  return tacho_series_khz_range(&track->cpu->frequency, 0, track->cpu->frequency.rows.count);
}

TachoFrequencyScale
tacho_frequency_scale(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoKhzRange own = own_range(track);
  if (!track->fits_own_range || own.highest == 0)
    return (TachoFrequencyScale){ 0, (double)shared_top(trace, track) };
  /* Some room under the lowest level, or its idle shading would have none. */
  const double spread = own.highest > own.lowest ? own.highest - own.lowest : own.highest;
  return (TachoFrequencyScale){ own.lowest - spread / 5, own.highest };
}

char *
tacho_frequency_dup_scale_label(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoKhzRange own = own_range(track);
  if (own.highest == 0)
    return NULL;
  if (!track->fits_own_range)
    return g_strdup(tacho_format_frequency(shared_top(trace, track)).text);
  if (own.lowest == own.highest)
    return g_strdup(tacho_format_frequency(own.highest).text);
  /* Translators: a range of frequencies. */
  return g_strdup_printf(_("%s to %s"), tacho_format_frequency(own.lowest).text,
                         tacho_format_frequency(own.highest).text);
}
