/* The timeline of a trace's preview, which has only the CPUs' tracks, grows into that of the whole trace. It
 * stays the same object with the same tracks, so whatever the user is doing goes on. */
#pragma once

#include "timeline/timeline.h"

#include <json-glib/json-glib.h>

/* As the whole trace's will be. See saved-view.h for the JSON. */
void tacho_timeline_arrange_preview(TachoTimeline *preview, JsonNode *stored_or_null);

/* Takes the trace and the other tracks from `whole`, as they are arranged there, and frees it. */
void tacho_timeline_complete_preview(TachoTimeline *preview, TachoTimeline *whole);
