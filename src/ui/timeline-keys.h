/* The timeline's "timeline." actions and its keyboard. */
#pragma once

#include "ui/timeline-view.h"

void tacho_timeline_keys_install(GtkWidgetClass *view_class);
void tacho_timeline_keys_attach(TachoTimelineView *view);
