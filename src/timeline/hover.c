#include "timeline/hover.h"

#include "base/format.h"

#include <glib/gi18n.h>

/* The slice at that very time if it is wide enough to point at. Otherwise the one that gives the bucket
 * its colour, so that a slice far narrower than a pixel can be reached too. */
static uint32_t
find_slice(const TachoViewport *view, const TachoSched *sched, int64_t time)
{
  const int64_t width = tacho_viewport_bucket_width(view);
  const uint32_t exact = tacho_rows_find(&sched->switches.rows, time);
  if (exact != TACHO_NO_ROW && tacho_gaps_find(&sched->gaps, time) == TACHO_NO_ROW &&
      sched->switches.thread[exact] != TACHO_IDLE_THREAD &&
      tacho_sched_slice_end(sched, exact) - sched->switches.rows.ts[exact] >= width)
    return exact;

  /* A bar one pixel wide is hard to hit, so the buckets beside the pointer's count too. */
  const int64_t start = tacho_viewport_bucket_start(view, width, time);
  for (int64_t reach = 0; reach <= (width > 1 ? 2 * width * view->scale : 0); reach += width) {
    const TachoSchedCursor from = tacho_sched_advance(sched, &(TachoSchedCursor){ 0 }, start - reach);
    const TachoSchedCursor to = tacho_sched_advance(sched, &from, start + width + reach);
    if (to.busy > from.busy)
      return tacho_sched_longest(sched, &from, &to);
  }
  return TACHO_NO_ROW;
}

static uint32_t
find_frequency(const TachoCpu *cpu, int64_t time)
{
  const uint32_t row = tacho_rows_find(&cpu->frequency.rows, time);
  const bool is_known = row != TACHO_NO_ROW && cpu->frequency.value[row] != TACHO_OFFLINE_KHZ &&
                        tacho_gaps_find(&cpu->frequency_gaps, time) == TACHO_NO_ROW;
  return is_known ? row : TACHO_NO_ROW;
}

void
tacho_timeline_clear_hover(TachoTimeline *timeline)
{
  timeline->hover = (TachoHover){ .track = TACHO_NO_TRACK, .row = TACHO_NO_ROW };
}

void
tacho_timeline_hover_at(TachoTimeline *timeline, double x, double y)
{
  tacho_timeline_clear_hover(timeline);
  const uint32_t index = tacho_timeline_track_at(timeline, y);
  x -= tacho_timeline_tracks_box(timeline).x;
  if (index == TACHO_NO_TRACK || x < 0 || x >= timeline->view.width)
    return;
  const TachoTrack *track = tacho_timeline_track(timeline, index);
  if (track->kind == TACHO_TRACK_HEADING || !tacho_track_is_ready(track))
    return;

  const int64_t time = tacho_viewport_time(&timeline->view, x);
  const uint32_t row = track->kind == TACHO_TRACK_SCHED
                           ? find_slice(&timeline->view, &track->cpu->sched, time)
                           : find_frequency(track->cpu, time);
  timeline->hover = (TachoHover){ index, time, row };
}

static const TachoCpu *
hovered_cpu(const TachoTimeline *timeline, TachoTrackKind kind)
{
  if (timeline->hover.track == TACHO_NO_TRACK)
    return NULL;
  const TachoTrack *track = tacho_timeline_track(timeline, timeline->hover.track);
  return track->kind == kind ? track->cpu : NULL;
}

TachoSliceRef
tacho_timeline_hovered_slice(const TachoTimeline *timeline)
{
  const TachoCpu *cpu = hovered_cpu(timeline, TACHO_TRACK_SCHED);
  return cpu != NULL ? (TachoSliceRef){ cpu->number, timeline->hover.row } : TACHO_NO_SLICE;
}

TachoThreadId
tacho_timeline_hovered_thread(const TachoTimeline *timeline)
{
  const TachoSliceRef slice = tacho_timeline_hovered_slice(timeline);
  return slice.row != TACHO_NO_ROW
             ? tacho_trace_cpu(timeline->trace, slice.cpu)->sched.switches.thread[slice.row]
             : TACHO_NO_THREAD;
}

bool
tacho_timeline_hovered_step(const TachoTimeline *timeline, TachoSpan *step, uint32_t *khz)
{
  const TachoCpu *cpu = hovered_cpu(timeline, TACHO_TRACK_FREQUENCY);
  if (cpu == NULL || timeline->hover.row == TACHO_NO_ROW)
    return false;
  uint32_t first, end;
  tacho_series_find_step(&cpu->frequency, timeline->hover.row, &first, &end);
  *step = (TachoSpan){ cpu->frequency.rows.ts[first],
                       MIN(tacho_series_next_change(&cpu->frequency, end), timeline->trace->end) };
  *khz = cpu->frequency.value[first];
  return true;
}

static char *
describe_gap(const TachoGaps *gaps, int64_t time)
{
  const uint32_t gap = tacho_gaps_find(gaps, time);
  if (gap == TACHO_NO_ROW)
    return NULL;
  g_autofree char *length =
      g_strdup_printf(_("Lasts %s"), tacho_format_duration(gaps->end[gap] - gaps->rows.ts[gap]).text);
  return g_strjoin("\n", tacho_gap_kind_describe(gaps->kind[gap]), length, NULL);
}

static char *
describe_slice(const TachoTrace *trace, TachoSliceRef ref)
{
  const TachoSlice slice = tacho_slice_read(trace, ref);
  g_autofree char *thread = tacho_thread_dup_label(trace, slice.thread);
  g_autofree char *process = tacho_process_dup_label(trace, slice.thread);
  g_autofree char *duration = tacho_slice_dup_duration(&slice);
  return process != NULL ? g_strjoin("\n", thread, process, duration, NULL)
                         : g_strjoin("\n", thread, duration, NULL);
}

static void
append_idle_state(GString *text, const TachoSeries *idle, int64_t time)
{
  const uint32_t passed = tacho_rows_count_before(&idle->rows, time + 1, 0);
  if (!tacho_series_is_idle(idle, passed))
    return;
  g_string_append_c(text, ' ');
  /* Perfetto and systrace count idle states from 1. */
  if (passed > 0)
    g_string_append_printf(text, _("(Idle: %u)"), idle->value[passed - 1] + 1);
  else
    g_string_append(text, _("(Idle)"));
}

static char *
describe_frequency(const TachoTimeline *timeline, const TachoCpu *cpu)
{
  const int64_t time = timeline->hover.time;
  GString *text = g_string_new(NULL);
  TachoSpan step;
  uint32_t khz;
  const bool is_known = tacho_timeline_hovered_step(timeline, &step, &khz);
  if (is_known)
    g_string_printf(text, _("%s kHz"), tacho_format_count(khz).text);
  else
    g_string_append(text, _("Frequency unknown"));
  append_idle_state(text, &cpu->idle, time);

  if (is_known) {
    g_string_append_c(text, '\n');
    g_string_append_printf(
        text, step.end < timeline->trace->end ? _("Lasts %s") : _("Lasts %s, to the end of the trace"),
        tacho_format_duration(step.end - step.start).text);
  }
  const uint32_t low = tacho_rows_find(&cpu->policy->min_limit.rows, time),
                 high = tacho_rows_find(&cpu->policy->max_limit.rows, time);
  if (low != TACHO_NO_ROW && high != TACHO_NO_ROW) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("Limits: %s to %s"),
                           tacho_format_frequency(cpu->policy->min_limit.value[low]).text,
                           tacho_format_frequency(cpu->policy->max_limit.value[high]).text);
  }
  return g_string_free(text, FALSE);
}

char *
tacho_timeline_dup_tooltip(const TachoTimeline *timeline)
{
  const TachoCpu *cpu = hovered_cpu(timeline, TACHO_TRACK_SCHED);
  if (cpu != NULL)
    return timeline->hover.row != TACHO_NO_ROW
               ? describe_slice(timeline->trace, tacho_timeline_hovered_slice(timeline))
               : describe_gap(&cpu->sched.gaps, timeline->hover.time);

  cpu = hovered_cpu(timeline, TACHO_TRACK_FREQUENCY);
  if (cpu == NULL)
    return NULL;
  char *gap = describe_gap(&cpu->frequency_gaps, timeline->hover.time);
  return gap != NULL ? gap : describe_frequency(timeline, cpu);
}
