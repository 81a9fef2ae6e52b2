/* Writes messages that trace.proto leaves out, by Perfetto's field numbers.
 *
 * In the text, `1:-5` is a varint, `2:'name'` a string, `3:1.5f` a float, `4:1.5d` a double and `5{…}` a
 * message. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The fields of a TracePacket. `at` counts from T0. */
void put_fields(GByteArray *trace, int64_t at, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The fields of an FtraceEvent that thread `tid` logs on CPU 0, in a packet of the same sequence. */
void put_event_fields(GByteArray *trace, int64_t at, int32_t tid, const char *fields);
