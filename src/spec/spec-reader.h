/* Fills in a spec from its JSON. For this folder only. */
#pragma once

#include "base/json.h"
#include "spec/spec.h"

bool tacho_spec_read(TachoSpec *spec, GError **error);

/* In methodology.c. The metrics are read already. */
void tacho_spec_read_methodology(TachoSpec *spec, JsonNode *root);

void tacho_spec_warn(TachoSpec *spec, const char *format, ...) G_GNUC_PRINTF(2, 3);
TachoNames tacho_spec_read_names(TachoSpec *spec, const char *name, JsonNode *entry);
