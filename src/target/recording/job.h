/* The blocking side of a recording, which a target runs in a thread of its own. */
#pragma once

#include "target/recording/audit.h"
#include "target/recording/output-file.h"
#include "target/request.h"

G_BEGIN_DECLS

typedef struct {
  const TachoRecordingRequest *request;
  /* Cancelled to discard the recording; to end it and keep it; and to stop waiting for a device. */
  GCancellable *cancel, *stop, *leave;
  TachoRecordingProgress progress;
  /* Called in the job's thread. */
  void (*report)(const TachoRecordingProgress *progress, gpointer user_data);
  gpointer user_data;
  /* As the user is told them, and as the trace keeps them. Both own their strings. */
  GPtrArray *warnings, *warnings_to_store;
  /* As tacho_stored_names_pack(), for another machine whose files can be had; or NULL. */
  GBytes *(*pack_names)(const TachoTrace *trace, gpointer data);
  gpointer pack_names_data;
  bool has_command_failed;
  /* How long it has been seen to record, and when that was last, in monotonic µs; 0 while it does not. */
  int64_t recorded_ns, last_seen_recording;
  int32_t command_pid; /* in the first pass; 0 unless the trace knows it by that id */
} TachoJob;

/* Also reports the rest of the progress. */
void tacho_job_set_state(TachoJob *job, TachoRecordingState state);
/* Says it once, however many passes repeat it. */
void tacho_job_warn(TachoJob *job, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The command's last line of standard error may hold a secret, so it is told and never stored. */
void tacho_job_warn_of_command(TachoJob *job, const char *failure, const char *last_line_or_null);
/* Whether it records this machine. */
bool tacho_job_is_local(const TachoJob *job);
/* Whether the user has stopped or cancelled it. */
bool tacho_job_is_ended(const TachoJob *job);

/* What the trace is to keep: the warnings so far with the fit's, and the fit's notes. */
GStrv tacho_job_dup_warnings(const TachoJob *job);
GStrv tacho_job_dup_notes(const TachoJob *job);

/* Stores the names of its functions and the warnings in the file, and keeps it. */
gboolean tacho_job_keep_as_it_is(TachoJob *job, TachoOutputFile *file, GError **error);
/* Also reads the trace back and warns of what it lacks. Fails if that is everything. */
gboolean tacho_job_keep(TachoJob *job, TachoOutputFile *file, TachoExpectation expected, GError **error);

G_END_DECLS
