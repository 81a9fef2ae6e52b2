#include "timeline/paint/watch-flags.h"

enum {
  FLAG_SIZE = 5
};

void
tacho_timeline_set_flags(TachoTimeline *timeline, const TachoReport *report, TachoThreadId thread)
{
  const uint32_t count = report != NULL ? tacho_report_count_rows(report) : 0;
  TachoRows *flags = &timeline->flags;
  if (count == 0 && flags->count == 0)
    return;
  flags->count = 0;
  for (uint32_t row = 0; row < count && tacho_rows_reserve(flags, 1); row++)
    flags->ts[flags->count++] = tacho_report_cells(report, row)[0].integer;
  timeline->flagged_thread = thread;
  timeline->flags_serial++;
}

void
tacho_timeline_flag_span(TachoTimeline *timeline, TachoSpan span)
{
  TachoRows *flags = &timeline->flags;
  flags->count = 0;
  if (tacho_rows_reserve(flags, 2)) {
    flags->ts[flags->count++] = span.start;
    flags->ts[flags->count++] = span.end;
  }
  timeline->flagged_thread = TACHO_NO_THREAD;
  timeline->flags_serial++;
  const int64_t margin = MIN(span.end - span.start, timeline->trace->end - timeline->trace->start);
  if (margin > 0)
    tacho_viewport_show(&timeline->view,
                        (TachoSpan){ span.start - margin, MIN(span.end, timeline->trace->end) + margin });
}

void
tacho_flags_paint(const TachoTimeline *timeline, TachoCanvas *canvas)
{
  const TachoViewport *view = &timeline->view;
  const TachoRows *flags = &timeline->flags;
  const TachoSpan visible = tacho_viewport_span(view);
  const int64_t width = tacho_viewport_bucket_width(view);
  const int size = tacho_to_device(FLAG_SIZE, canvas->scale);
  for (uint32_t row = tacho_rows_count_before(flags, visible.start, 0);
       row < flags->count && flags->ts[row] <= visible.end;
       row = tacho_rows_count_before(flags, tacho_viewport_bucket_start(view, width, flags->ts[row]) + width,
                                     row + 1)) {
    const int x = tacho_viewport_column(view, flags->ts[row]);
    for (int step = 0; step < size; step++)
      tacho_canvas_fill(canvas, x - step, 0, x + step + 1, size - step + 1, timeline->style.theme->warning);
  }
}
