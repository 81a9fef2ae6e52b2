/* The check items of the timeline's menu: "tall" and "fit" for the focused frequency track, and
 * "all-tall" and "all-fit" for every one. */
#pragma once

#include "ui/timeline-view.h"

/* With the states as they are now. The view must outlive the group's use. */
GSimpleActionGroup *tacho_track_actions_new(TachoTimelineView *view);
