/* Runs a recording in a terminal: progress, Ctrl+C, and what to say in the end. */
#pragma once

#include "cli/messages.h"
#include "target/recording.h"

/* Whether what goes there would be mixed with standard output. */
bool tacho_cli_is_standard_output(const char *path);

static inline bool
tacho_cli_has_saved(TachoExit status)
{
  return status == TACHO_EXIT_DONE || status == TACHO_EXIT_COMMAND_FAILED;
}

/* Takes the request's `pending`. With `stops_at_once` it only fetches what has been recorded. */
TachoExit tacho_cli_run_recording(const TachoRecordingRequest *request, bool stops_at_once);
/* Whether a signal has stopped one. */
bool tacho_cli_was_interrupted(void);
