/* The threads that a TID or a name on the command line means. */
#pragma once

#include "trace/trace.h"

/* Flags by TachoThreadId, to free. Prints the error and returns NULL if there are none. */
bool *tacho_cli_find_threads(const TachoTrace *trace, const char *typed);
