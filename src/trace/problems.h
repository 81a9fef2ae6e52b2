/* Questions about a trace's problems. */
#pragma once

#include "trace/trace.h"

bool tacho_trace_has_problem(const TachoTrace *trace, const char *key);

/* The first that tells of lost data, or else the first; NULL without warnings. Adds their number to `*count`.
 */
const char *tacho_trace_find_chief_warning(const TachoTrace *trace, guint *count);
/* One warning that stands for `count` of them, itself included. */
char *tacho_warnings_dup_summary(const char *chief, guint count);
