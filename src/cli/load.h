/* Loads the trace that a command reads. */
#pragma once

#include "trace/trace.h"

/* Imports and indexes, with progress on a terminal, and prints the trace's warnings, or else the error. */
TachoTrace *tacho_cli_load(const char *path);
