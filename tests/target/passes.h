/* Checks on recordings with counters and passes. Perfetto is asked too where TRACE_PROCESSOR names it. */
#pragma once

#include "trace/trace.h"

/* Over all groups. */
uint64_t count_readings(const TachoTrace *trace, const char *counter, uint32_t cpu);
/* What it counted before each sample of a thread with that name. */
uint64_t count_for_threads(const TachoTrace *trace, const char *counter, uint32_t cpu, const char *name);

/* Threads run in each pass, and the time between passes is charged to nobody. */
void assert_passes_are_apart(const char *path, const TachoTrace *trace, guint passes);
/* Perfetto finds no error, and as many readings with the same sum. */
void assert_perfetto_has_the_samples(const char *path, const TachoTrace *trace);
