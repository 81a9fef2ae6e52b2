#include "support/answers.h"

#include "support/trace-writer.h"
#include "trace/derived/thread-states.h"

TachoScope
whole_of(const TachoTrace *trace)
{
  return tacho_scope_new_whole(trace);
}

TachoScope
range_of(const TachoTrace *trace, int64_t from, int64_t to)
{
  return tacho_scope_new(trace, T0 + from, T0 + to);
}

const TachoReport *
keep_report(TachoReport *report)
{
  g_assert_nonnull(report);
  g_test_queue_destroy((GDestroyNotify)tacho_report_unref, report);
  return report;
}

const TachoCell *
report_cell(const TachoReport *report, uint32_t row, const char *column)
{
  g_assert_cmpuint(row, <, tacho_report_count_rows(report));
  return &tacho_report_cells(report, row)[tacho_report_column(report, column)];
}

int64_t
report_sum(const TachoReport *report, const char *column)
{
  int64_t sum = 0;
  for (uint32_t row = 0; row < tacho_report_count_rows(report); row++)
    sum += report_cell(report, row, column)->integer;
  return sum;
}

const char *
report_text(const TachoReport *report, const char *columns)
{
  g_auto(GStrv) names = g_strsplit(columns, " ", 0);
  GString *text = g_string_new(NULL);
  for (uint32_t row = 0; row < tacho_report_count_rows(report); row++) {
    for (char **name = names; *name != NULL; name++) {
      g_autofree char *cell = tacho_report_dup_text(report, row, tacho_report_column(report, *name));
      g_string_append_printf(text, "%s%c", cell, name[1] != NULL ? ',' : '\n');
    }
  }
  char *kept = g_string_free(text, FALSE);
  g_test_queue_free(kept);
  return kept;
}

void
build_all_states(const TachoTrace *trace)
{
  g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(TachoThreadId));
  for (TachoThreadId thread = TACHO_IDLE_THREAD + 1; thread < trace->threads->len; thread++)
    g_array_append_val(threads, thread);
  tacho_trace_build_states(trace, threads, NULL);
}

TachoThreadId
thread_with_tid(const TachoTrace *trace, int64_t tid)
{
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    if (tacho_trace_thread(trace, thread)->tid == tid)
      return thread;
  g_error("The trace has no thread %" G_GINT64_FORMAT, tid);
}
