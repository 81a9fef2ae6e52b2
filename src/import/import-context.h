/* One import, as the reader of each format sees it. */
#pragma once

#include "import/input/source.h"
#include "import/progress.h"
#include "trace/trace.h"

typedef struct {
  TachoByteSource *source; /* owned; a reader may replace it */
  TachoProgressFunc progress;
  TachoPreviewFunc preview;
  gpointer user_data; /* for those two */
  GCancellable *cancellable;
} TachoImportContext;

/* Reports the progress. False when cancelled. */
bool tacho_import_context_go_on(const TachoImportContext *context, GError **error);

/* Sets the error, and returns NULL. An early end of the source goes before `reason`, as the likelier cause.
 */
TachoTrace *tacho_import_context_refuse(const TachoImportContext *context, const char *reason,
                                        GError **error);
