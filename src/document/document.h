/* An open trace file: loads it off the main thread, and keeps its metrics in step with the session's specs.
 *
 * Signal "state-changed": if there is no trace now, whoever shows the old one lets go of it.
 * Signal "bindings-changed": other specs are in use.
 * Signal "file-lost" (GError): a refresh could not reach the file. The trace stays. */
#pragma once

#include "document/view-store.h"
#include "target/setup-session.h"
#include "timeline/timeline.h"

typedef enum {
  TACHO_DOCUMENT_CLOSED,
  TACHO_DOCUMENT_FAILED,
  TACHO_DOCUMENT_LOADING,
  TACHO_DOCUMENT_PREVIEW, /* of a large trace whose slices are still loading */
  /* These have a trace. */
  TACHO_DOCUMENT_NOTHING_TO_DRAW,
  TACHO_DOCUMENT_INDEXING,
  TACHO_DOCUMENT_READY,
} TachoDocumentState;

#define TACHO_TYPE_DOCUMENT (tacho_document_get_type())
G_DECLARE_FINAL_TYPE(TachoDocument, tacho_document, TACHO, DOCUMENT, GObject)

/* Starts to load. `warnings`, if any, are from the recording that made the file, and join the trace's own. */
TachoDocument *tacho_document_new(TachoSetupSession *session, GFile *file, const char *const *warnings);

/* Loads the file again if it has changed, or could not be loaded before. A load under way ends first. */
void tacho_document_refresh(TachoDocument *self);

/* Cancels its work, which holds a reference and so cannot wait for disposal, and lets go of the trace. */
void tacho_document_close(TachoDocument *self);

GFile *tacho_document_get_file(TachoDocument *self);
TachoDocumentState tacho_document_get_state(TachoDocument *self);
/* While it is loading: from 0 to 1, or negative when that is unknown. */
double tacho_document_get_progress(TachoDocument *self);
/* NULL unless it has failed. */
const GError *tacho_document_get_error(TachoDocument *self);
TachoTrace *tacho_document_get_trace(TachoDocument *self);
/* Once for the preview, and once while it is indexing: a new timeline, which the caller then owns. A large
 * one takes too long to build on the main thread. */
TachoTimeline *tacho_document_steal_timeline(TachoDocument *self);

/* While it has a trace or a preview: what was saved for that when it was loaded. */
const TachoStoredView *tacho_document_get_stored_view(TachoDocument *self);

/* Once it is ready: the timeline that shows it and has its range and marks. The document gives that the CPUs'
 * load, and forgets it with the trace. */
void tacho_document_set_timeline(TachoDocument *self, TachoTimeline *timeline);
/* NULL until then. */
const TachoTimeline *tacho_document_get_timeline(TachoDocument *self);

/* NULL unless it is ready. */
TachoSpecBindings *tacho_document_get_bindings(TachoDocument *self);
void tacho_document_set_bindings(TachoDocument *self, TachoSpecBindings *bindings);
