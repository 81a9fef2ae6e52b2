/* Perfetto's generic kernel event, which brings its own name and those of its fields. */
#pragma once

#include "import/kernel/event-kinds.h"
#include "import/kernel/kernel-event.h"
#include "import/pending/cpu-events.h"

/* Writes it into `message` by its kind's layout. NULL past the limit on kinds. */
const TachoEventKind *tacho_generic_event_rewrite(TachoEventKinds *kinds, TachoByteSpan generic,
                                                  GByteArray *message);

/* Tacho's recorder writes a hotplug step as a generic event, since Perfetto's cannot name the step's
 * function. Other generic events must change no state: a saved range lists them beside the state that they
 * led to. */
void tacho_generic_event_apply(TachoCpuEvents *events, TachoKernelEvent *event, TachoByteSpan generic);
