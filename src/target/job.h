/* The blocking side of a recording, which a target runs in a thread of its own. */
#pragma once

#include "target/recording.h"

G_BEGIN_DECLS

typedef struct {
  const TachoRecordingRequest *request;
  /* Cancelled to discard the recording, and to end it and keep it. */
  GCancellable *cancel, *stop;
  /* Called in the job's thread. */
  void (*progress)(TachoRecordingState state, uint64_t bytes_written, gpointer user_data);
  gpointer user_data;
  /* Owns its strings. */
  GPtrArray *warnings;
} TachoJob;

/* Records on this machine. The result is that of tacho_recording_run_finish(). */
gboolean tacho_local_record(TachoJob *job, GError **error);

G_END_DECLS
