/* The options with which `watch` and `record` say what to watch. */
#pragma once

#include "analysis/table/table-writer.h"
#include "target/live/watch.h"

typedef struct {
  GStrv threads;
  gboolean switches;
  char *idle;
  char *waited;
  char *every;
  gboolean once;
  gboolean counts;
  char *format_name;
  gboolean stop; /* only `record` offers it */

  /* Set by tacho_cli_watches_resolve(). */
  TachoWatchOrder order;
  TachoTableFormat format;
} TachoCliWatches;

void tacho_cli_watches_clear(TachoCliWatches *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TachoCliWatches, tacho_cli_watches_clear)

/* A new list of the command's own entries and then these. */
GOptionEntry *tacho_cli_watches_join(TachoCliWatches *options, const GOptionEntry *own);
bool tacho_cli_watches_are_given(const TachoCliWatches *options);
/* Prints its own error. */
bool tacho_cli_watches_resolve(TachoCliWatches *options);

/* On standard error, if the options ask for it. */
void tacho_cli_watches_print_counts(const TachoCliWatches *options, TachoWatchCounts counts);
