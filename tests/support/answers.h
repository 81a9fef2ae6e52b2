/* Prepares questions for src/analysis, and reads its reports. */
#pragma once

#include "analysis/scope.h"

TachoScope whole_of(const TachoTrace *trace);
/* The times count from T0. */
TachoScope range_of(const TachoTrace *trace, int64_t from, int64_t to);

/* The first one, which must exist. */
TachoThreadId thread_with_tid(const TachoTrace *trace, int64_t tid);
void build_all_states(const TachoTrace *trace);

/* Makes the report last until the test ends. */
const TachoReport *keep_report(TachoReport *report);

const TachoCell *report_cell(const TachoReport *report, uint32_t row, const char *column);
int64_t report_sum(const TachoReport *report, const char *column);

/* The `columns`, which have spaces between, as the window shows them: with commas between, and a line for
 * each row. Valid until the test ends. */
const char *report_text(const TachoReport *report, const char *columns);

/* Takes the report. */
#define assert_report(report, columns, expected)                                                             \
  g_assert_cmpstr(report_text(keep_report(report), (columns)), ==, (expected))
