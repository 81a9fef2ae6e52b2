/* The blocking side of a recording, which a target runs in a thread of its own. */
#pragma once

#include "target/audit.h"
#include "target/recording.h"
#include "target/trace-file.h"

G_BEGIN_DECLS

typedef struct {
  const TachoRecordingRequest *request;
  /* Cancelled to discard the recording; to end it and keep it; and to stop waiting for a device. */
  GCancellable *cancel, *stop, *leave;
  TachoRecordingProgress progress;
  /* Called in the job's thread. */
  void (*report)(const TachoRecordingProgress *progress, gpointer user_data);
  gpointer user_data;
  /* Owns its strings. */
  GPtrArray *warnings;
} TachoJob;

/* Also reports the rest of the progress. */
void tacho_job_set_state(TachoJob *job, TachoRecordingState state);
/* Says it once, however many passes repeat it. */
void tacho_job_warn(TachoJob *job, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Whether the user has stopped or cancelled it. */
bool tacho_job_is_ended(const TachoJob *job);

/* Reads the trace back and warns of what it lacks. Keeps the file unless that is everything. */
gboolean tacho_job_keep(TachoJob *job, TachoTraceFile *file, TachoExpectation expected, GError **error);

/* The two kinds of target. The result is that of tacho_recording_run_finish(). */
gboolean tacho_local_record(TachoJob *job, GError **error);
gboolean tacho_device_record(TachoJob *job, GError **error);

G_END_DECLS
