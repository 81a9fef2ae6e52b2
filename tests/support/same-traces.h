/* Compares what Tacho reads from one recording in different formats. */
#pragma once

#include "support/trace-writer.h"

/* It must load. Valid until the test ends. */
const TachoTrace *keep_import(const char *path);

/* Runs `sh -c script` in the test's folder, where `argument` is "$1". It must succeed. */
void run_script(const char *script, const char *argument);

/* Whether the program is installed; if not, skips the test. */
bool has_program(const char *name);

/* Of the scheduling, frequency, idle, slices and counters. Times may differ by `rounding_ns`, since text has
 * only microseconds. */
void assert_same_events(const TachoTrace *expected, const TachoTrace *actual, int64_t rounding_ns);

uint32_t count_rows(const TachoTrace *trace, const char *table);
