/* Brings back a trace's saved view, and saves it as it changes. */
#pragma once

#include "document/view-store.h"
#include "ui/trace/tables-panel.h"

typedef struct TachoViewKeeper TachoViewKeeper;

/* The new timeline gets the saved view, or else the first screen. The caller then gives it to `view`. */
TachoViewKeeper *tacho_view_keeper_new(const TachoStoredView *stored, TachoTimeline *timeline,
                                       TachoTimelineView *view, TachoTablesPanel *panel);
/* Before the timeline goes. It saves what has not been saved yet. */
void tacho_view_keeper_free(TachoViewKeeper *keeper);

/* These come later than the timeline. */
void tacho_view_keeper_restore_panel(TachoViewKeeper *keeper);
void tacho_view_keeper_restore_metrics(TachoViewKeeper *keeper);

/* It is cheap, and nothing need have changed. */
void tacho_view_keeper_note_change(TachoViewKeeper *keeper);
