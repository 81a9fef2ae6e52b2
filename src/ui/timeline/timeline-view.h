/* The widget that shows a TachoTimeline. Its input is in timeline-pointer.c and timeline-keys.c.
 *
 * Signal "selection-changed": another place is selected, or none, or more is known about it.
 * Signal "scope-changed": the range or the chosen threads have changed.
 * Signal "changed": anything may have, down to the pointer's position.
 * Signal "bindings-changed": other specs are in use. */
#pragma once

#include "timeline/timeline.h"

#include <gtk/gtk.h>

#define TACHO_TYPE_TIMELINE_VIEW (tacho_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(TachoTimelineView, tacho_timeline_view, TACHO, TIMELINE_VIEW, GtkWidget)

void tacho_timeline_view_take_timeline(TachoTimelineView *self, TachoTimeline *timeline_or_null);
/* See timeline/preview.h. */
void tacho_timeline_view_complete_preview(TachoTimelineView *self, TachoTimeline *whole);

/* NULL without a trace. Whoever changes the timeline then calls tacho_timeline_view_changed(). */
TachoTimeline *tacho_timeline_view_get_timeline(TachoTimelineView *self);
void tacho_timeline_view_changed(TachoTimelineView *self);

void tacho_timeline_view_set_bindings(TachoTimelineView *self, TachoSpecBindings *bindings);

/* Where the pointer is. While it is dragging it hovers nothing. */
void tacho_timeline_view_set_pointer(TachoTimelineView *self, double x, double y, bool hovers);
void tacho_timeline_view_unset_pointer(TachoTimelineView *self);

/* At the pointer if it is over the timeline, else at the selection if it is in view, else at the middle. */
void tacho_timeline_view_zoom(TachoTimelineView *self, double factor);

void tacho_timeline_view_go_to(TachoTimelineView *self, TachoPlace place);

/* Makes a mark if there is none with that span. */
void tacho_timeline_view_edit_note(TachoTimelineView *self, TachoSpan span);

GMenuModel *tacho_timeline_view_get_menu(TachoTimelineView *self);
/* Points the actions "track." at the focused track. */
GActionGroup *tacho_timeline_view_aim_track_actions(TachoTimelineView *self);
/* The menu is for the focused track. */
void tacho_timeline_view_show_menu(TachoTimelineView *self, double x, double y);
