/* Takes a setup as far as it goes without recording: its findings, its configs, and its fit to targets. */
#pragma once

#include "spec/registry.h"
#include "target/info.h"

/* The built-in specs, and the one in inputs/spec/core.json. */
const TachoRegistry *sample_registry(void);

void fit_setup(const TachoSetup *setup, const TachoTargetInfo *info);
/* With a board that has the recorder, and a phone that has Perfetto. */
void use_setup(const TachoSetup *setup);
