/* Opens a trace file. */
#pragma once

#include "import/progress.h"
#include "trace/trace.h"

/* Gives all that can be read, with what could not among the trace's problems, and fails only when that
 * is nothing. The error does not name the file. The trace has no indexes yet: see trace.h. */
TachoTrace *tacho_import(GFile *file, TachoProgressFunc progress, gpointer progress_data,
                         GCancellable *cancellable, GError **error);
TachoTrace *tacho_import_with_preview(GFile *file, TachoProgressFunc progress, TachoPreviewFunc preview,
                                      gpointer user_data, GCancellable *cancellable, GError **error);
