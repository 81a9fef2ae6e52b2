/* --background: a recording that outlives the shell that started it. */
#pragma once

#include "recorder/output.h"

/* Reads a packed TraceConfig from standard input, to its end. The data is for free(). */
bool tacho_background_read_config(ProtobufCBinaryData *config, TachoFailure *failure);

/* Returns only in a detached child, with the descriptor on which the parent waits for the outcome. The
 * parent prints that and exits. Returns -1 if there is no child. */
int tacho_background_detach(TachoFailure *failure);

/* Tells the parent that recording runs, or else the cause, and sets the descriptor to -1. */
void tacho_background_announce(int *parent_fd, const TachoFailure *failure_or_null);
