/* Numbers as users type them. They read the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A copy without the spaces around it, no-break ones included. */
char *tacho_dup_trimmed(const char *text);

/* Decimal even after a leading zero. Takes "+12" and "12.0", but not "12.000" or "12,000", which are twelve
 * in some countries and twelve thousand in others. */
bool tacho_whole_number_parse(const char *text, uint64_t *number);
