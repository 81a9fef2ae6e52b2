/* Opens traces in a window that the driver runs. */
#pragma once

#include "timeline/tracks/track-classes.h"
#include "ui/timeline/timeline-view.h"

void open_path(GtkWindow *window, const char *path);
/* Of the current tab, once all of it is ready. */
TachoTimelineView *wait_for_timeline(GtkWindow *window);
/* The same for a file of the shared folder. If it is not there, skips the test and is NULL. */
TachoTimelineView *open_shared(GtkWindow *window, const char *name);

/* Moves the pointer to the middle of a track's height, `at` after T0. */
void point_at(TachoTimelineView *view, const TachoTrackClass *kind, uint32_t cpu, int64_t at);

/* Two CPUs for 100 ms. The second has frequencies, and a slice at 45 ms that the first woke. */
GByteArray *two_threads(void);
TachoTimelineView *open_two_threads(GtkWindow *window);

/* Has debuginfod find with-lines.so under this build id, and keep it in the scratch folder "cache". */
#define SERVED_BUILD "\xab\xcd\xef\x01"
void serve_symbols(void);
