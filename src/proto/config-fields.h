/* The field numbers of Perfetto's TraceConfig, for the code that does without protobuf-c. */
#pragma once

enum {
  TACHO_TRACE_CONFIG_SESSION_NAME = 22,
  TACHO_TRACE_CONFIG_LAST_MS = 9001, /* Tacho's own */
};
