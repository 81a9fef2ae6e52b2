/* How an import tells how far it is. */
#pragma once

#include "trace/trace.h"

/* Called on the importing thread. `fraction` is negative when the file's size is unknown. */
typedef void (*TachoProgressFunc)(double fraction, gpointer user_data);

/* Called on the importing thread, at most once, when all but the slices is complete and those will take a
 * while. The import waits for it. See tacho_trace_new_preview(). */
typedef void (*TachoPreviewFunc)(TachoTrace *preview, gpointer user_data);
