/* Finds the thread that a slice's text means by its tid or name, among those that lived at the time. */
#pragma once

#include "trace/trace.h"

typedef struct TachoThreadFinder TachoThreadFinder;

TachoThreadFinder *tacho_thread_finder_new(const TachoTrace *trace);
void tacho_thread_finder_free(TachoThreadFinder *finder);

/* The one thread of that process that then had this tid, unless it is 0, and this name, unless it is NULL.
 * The runtime calls a process's first thread "main". TACHO_NO_THREAD when there is none, or several. */
TachoThreadId tacho_thread_finder_find(TachoThreadFinder *finder, TachoProcessId process, int64_t time,
                                       int64_t tid, const char *name);
