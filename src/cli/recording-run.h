/* Runs a recording in a terminal: progress, Ctrl+C, and what to say in the end. */
#pragma once

#include "cli/cli.h"
#include "target/recording.h"

/* Takes the request's `pending`. With `stops_at_once` it only fetches what has been recorded. */
TachoExit tacho_cli_run_recording(const TachoRecordingRequest *request, bool stops_at_once);
