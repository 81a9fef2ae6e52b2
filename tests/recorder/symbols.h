/* Symbolises recorded frames as a user would later: from a local copy of the program, here with readelf. */
#pragma once

#include "recorded.h"

typedef struct Symbols Symbols;

Symbols *symbols_new(const char *program);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* How many samples of that process, or of any for 0, have a stack that begins with these functions of the
 * program, given as "innermost < caller < its caller". Frames are matched to the program by build id. */
unsigned symbols_count_stacks(const Symbols *symbols, const RecordedGroup *group, uint32_t pid,
                              const char *functions);
