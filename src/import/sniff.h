/* Tells what a file is by its first bytes. */
#pragma once

#include "import/inflate.h"

TachoCompression tacho_sniff_compression(TachoWire head);

/* A translated sentence that names the format, if the bytes are surely not a Perfetto trace; else NULL. */
char *tacho_sniff_other_format(TachoWire head);

/* The same for bytes in which no packet was found; never NULL. */
char *tacho_sniff_describe_unreadable(TachoWire head);
