/* Loads the trace that a command reads. */
#pragma once

#include "cli/messages.h"
#include "cli/options/range.h"

/* Imports and indexes, with progress on a terminal, and prints the trace's warnings, or else the error. */
TachoTrace *tacho_cli_load(const char *path);
/* The same, with the scope of `range` in it. The caller owns `*trace`, also if the range is wrong. */
TachoExit tacho_cli_load_scope(const char *path, TachoCliRange *range, TachoTrace **trace, TachoScope *scope);
