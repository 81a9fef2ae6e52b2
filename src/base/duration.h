/* Lengths of time as users type them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A number and a unit, as in "1.5s", "1,5s" or "20 ms"; or "0". The same in every locale. It is below 2^62
 * ns. */
bool tacho_duration_parse(const char *text, int64_t *ns);

/* Text that parses to exactly `ns`. */
char *tacho_duration_dup_text(int64_t ns);
