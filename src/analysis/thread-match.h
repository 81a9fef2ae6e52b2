/* Which thread a user's text means. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* 0 unless the text is a TID. */
int32_t tacho_thread_parse_tid(const char *text);

/* The kernel keeps 15 bytes of a name, so the whole name matches those too. */
bool tacho_thread_name_matches(const char *name_or_null, const char *text);
