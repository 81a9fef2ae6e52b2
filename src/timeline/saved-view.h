/* A timeline's marks, arrangement and viewport as members of a JSON object, which
 * docs/contributing/file-formats.md describes. What the object says of tracks that the timeline lacks is left
 * alone: metrics come later. */
#pragma once

#include "timeline/timeline.h"

#include <json-glib/json-glib.h>

/* The others do this as they need it. Ahead of them and on another thread, it saves the main thread time. */
void tacho_timeline_ensure_keys(TachoTimeline *timeline);

void tacho_timeline_save(TachoTimeline *timeline, JsonObject *view);

/* Both skip what makes no sense for the trace. The second is for when the specs have made new tracks. */
void tacho_timeline_restore(TachoTimeline *timeline, JsonNode *view);
void tacho_timeline_restore_metrics(TachoTimeline *timeline, JsonNode *view);
