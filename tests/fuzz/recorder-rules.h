/* What the privileged recorder relies on once it has accepted a request, stated a second time. */
#pragma once

#include "proto/recorder.pb-c.h"

/* Only parses: it opens no event and no file. */
void check_start_request(const Tacho__RecorderRequest__Start *start);
/* As --background takes it. */
void check_packed_config(const uint8_t *data, size_t size);
