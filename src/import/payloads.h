/* What each kind of packet payload means to the trace. */
#pragma once

#include "import/builder.h"
#include "import/sequence.h"

/* The track whose slices mark the passes of a recording. */
#define TACHO_PASS_TRACK UINT64_C(0x746163686f706173)

/* Whether the payload is placed in time. The others apply to the whole trace. */
bool tacho_payload_is_timed(uint32_t number);

/* Whether a timed payload's bytes are read, or only its time. */
bool tacho_payload_is_decoded(uint32_t number);

void tacho_payload_import(TachoBuilder *builder, TachoClocks *clocks, TachoSequenceState *state,
                          const TachoField *payload, int64_t ts);
