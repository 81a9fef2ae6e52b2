/* Finds the slices of the threads and processes with a given name or id. */
#pragma once

#include "analysis/slice.h"

typedef struct {
  TachoRows rows; /* the hits, in time order */
  TachoSliceRef *slice;
  bool *matches; /* by thread */
} TachoSearch;

/* A name matches when it contains `text`, in any case; a tid or pid when it equals it. */
TachoSearch *tacho_search_run(const TachoTrace *trace, const char *text, GCancellable *cancellable,
                              GError **error);
void tacho_search_run_async(TachoTrace *trace, const char *text, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data);
TachoSearch *tacho_search_run_finish(GAsyncResult *result, GError **error);
void tacho_search_free(TachoSearch *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoSearch, tacho_search_free)
