/* Runs a recording with watches, and prints their reports as they come. */
#pragma once

#include "cli/messages.h"
#include "cli/options/watch-options.h"
#include "target/recording.h"

/* What the options must be for `record`. Prints its own error. */
bool tacho_cli_check_live_watch(TachoCliWatches *options, bool is_for_device, const char *output);

TachoExit tacho_cli_run_watched_recording(TachoRecordingRequest *request, const TachoCliWatches *options);
