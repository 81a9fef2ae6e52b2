/* Which tracks a trace has, in which groups and order. */
#pragma once

#include "timeline/track.h"

/* The root is a group that is never shown. */
TachoTrack *tacho_track_tree_new(const TachoTrace *trace);
