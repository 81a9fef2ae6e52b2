/* The options --from and --to. */
#pragma once

#include "analysis/scope.h"

/* Which options give it. */
typedef enum {
  TACHO_RANGE_OF_TRACE,
  TACHO_RANGE_OF_AFTER,
  TACHO_RANGE_OF_BASELINE,
} TachoCliRangeOwner;

typedef struct {
  char *from_text;
  char *to_text;
  TachoCliRangeOwner owner;
  int64_t from;
  int64_t to;
} TachoCliRange;

#define TACHO_CLI_RANGE_OPTIONS(range)                                                                       \
  { "from",                                                                                                  \
    0,                                                                                                       \
    0,                                                                                                       \
    G_OPTION_ARG_FILENAME,                                                                                   \
    &(range).from_text,                                                                                      \
    N_("Start at this time into the trace (1.5s), or at @TIMESTAMP"),                                        \
    N_("TIME") },                                                                                            \
  {                                                                                                          \
    "to", 0, 0, G_OPTION_ARG_FILENAME, &(range).to_text, N_("End at this time, given likewise"), N_("TIME")  \
  }

/* Prints its own error. With a NULL trace it only checks the spelling, which saves loading one first. */
bool tacho_cli_range_resolve(TachoCliRange *range, const TachoTrace *trace);
/* The same, and warns when it misses the trace. */
bool tacho_cli_range_to_scope(TachoCliRange *range, const char *path, const TachoTrace *trace,
                              TachoScope *scope);
void tacho_cli_range_clear(TachoCliRange *range);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TachoCliRange, tacho_cli_range_clear)
