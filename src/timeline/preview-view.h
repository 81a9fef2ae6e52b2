/* Carries what the user does with the timeline of a preview over to that of the whole trace. */
#pragma once

#include "timeline/timeline.h"

#include <json-glib/json-glib.h>

typedef struct TachoPreviewView TachoPreviewView;

/* Arranges the preview's timeline as the whole trace's will be. See saved-view.h for the JSON. */
TachoPreviewView *tacho_preview_view_new(TachoTimeline *preview, JsonNode *stored_or_null);
void tacho_preview_view_free(TachoPreviewView *view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoPreviewView, tacho_preview_view_free)

void tacho_preview_view_note_changes(TachoPreviewView *view, TachoTimeline *preview);
/* Whatever the user has left alone stays as `whole` has it, which may know more tracks. */
void tacho_preview_view_carry_over(const TachoPreviewView *view, TachoTimeline *whole);
