/* The part of a setup that this machine's recorder can do. */
#pragma once

#include "setup/setup.h"

/* A packed TraceConfig. `ignored` gets what is left out: the titles of probes, or for a text config the
 * names of its fields. Fails when the setup is invalid, or nothing of it is left. */
GBytes *tacho_local_config_new(const TachoSetup *setup, GPtrArray *ignored, uint32_t *duration_ms,
                               GError **error);

/* "This machine will not record: …", or NULL when `ignored` is empty. */
char *tacho_local_dup_ignored_text(const TachoSetup *setup, const GPtrArray *ignored);

/* One line on what this machine will record. */
char *tacho_local_dup_summary(const TachoSetup *setup);
