#include "target/recording/job.h"

#include "base/time-units.h"
#include "import/import.h"
#include "import/perfetto/packets/stored-warnings.h"
#include "proto/text-format.h"
#include "setup/check.h"
#include "target/recording/last-stretch.h"
#include "target/recording/pending.h"
#include "target/recording/stored-names.h"

#include <glib/gi18n-lib.h>

void
tacho_job_set_state(TachoJob *job, TachoRecordingState state)
{
  const int64_t now = g_get_monotonic_time();
  if (job->last_seen_recording != 0 && state != TACHO_RECORDING_STATE_WAITING)
    job->recorded_ns += (now - job->last_seen_recording) * TACHO_NS_PER_US;
  job->last_seen_recording = state == TACHO_RECORDING_STATE_RECORDING ? now : 0;
  job->progress.state = state;
  job->report(&job->progress, job->user_data);
}

void
tacho_job_warn(TachoJob *job, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  tacho_add_once(job->warnings, message);
  tacho_add_once(job->warnings_to_store, message);
}

void
tacho_job_warn_of_command(TachoJob *job, const char *failure, const char *last_line_or_null)
{
  if (last_line_or_null == NULL) {
    tacho_job_warn(job, "%s", failure);
    return;
  }
  /* Translators: the first part is a sentence such as ““ls” failed with exit status 2.” */
  g_autofree char *message = g_strdup_printf(_("%s Its last message was: %s"), failure, last_line_or_null);
  tacho_add_once(job->warnings, message);
  tacho_add_once(job->warnings_to_store, failure);
}

bool
tacho_job_is_local(const TachoJob *job)
{
  const TachoRecordingRequest *request = job->request;
  return request->pending == NULL && (request->target == NULL || request->target->transport->is_local);
}

bool
tacho_job_is_ended(const TachoJob *job)
{
  return g_cancellable_is_cancelled(job->stop) || g_cancellable_is_cancelled(job->cancel);
}

static GStrv
end_with_findings(GStrvBuilder *texts, const TachoJob *job, TachoSeverity severity)
{
  const GArray *findings = job->request->findings;
  for (guint i = 0; i < findings->len; i++)
    if (g_array_index(findings, TachoFinding, i).severity == severity)
      g_strv_builder_add(texts, g_array_index(findings, TachoFinding, i).message);
  return g_strv_builder_end(texts);
}

GStrv
tacho_job_dup_warnings(const TachoJob *job)
{
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  for (guint i = 0; i < job->warnings_to_store->len; i++)
    g_strv_builder_add(texts, g_ptr_array_index(job->warnings_to_store, i));
  return end_with_findings(texts, job, TACHO_FINDING_WARNING);
}

GStrv
tacho_job_dup_notes(const TachoJob *job)
{
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  if (job->request->pending != NULL && job->request->pending->notes != NULL)
    g_strv_builder_addv(texts, (const char **)job->request->pending->notes);
  return end_with_findings(texts, job, TACHO_FINDING_NOTE);
}

/* Only the window's first screen depends on it, so a failure is not worth a warning. */
static void
store_launch(const TachoJob *job, TachoOutputFile *file)
{
  if (job->command_pid == 0 && job->request->launch == NULL)
    return;
  g_autoptr(GBytes) packet = tacho_stored_launch_pack(job->command_pid, job->request->launch);
  tacho_output_file_append(file, g_bytes_get_data(packet, NULL), g_bytes_get_size(packet), NULL);
}

static void
store_warnings(TachoJob *job, TachoOutputFile *file)
{
  g_auto(GStrv) warnings = tacho_job_dup_warnings(job);
  g_auto(GStrv) notes = tacho_job_dup_notes(job);
  if (warnings[0] == NULL && notes[0] == NULL)
    return;
  g_autoptr(GBytes) packet =
      tacho_stored_warnings_pack((const char *const *)warnings, (const char *const *)notes);
  if (!tacho_output_file_append(file, g_bytes_get_data(packet, NULL), g_bytes_get_size(packet), NULL))
    tacho_job_warn(job, _("The warnings could not be stored in the trace."));
}

/* What is no trace may be the command's input, under a name that no look at its arguments can find. */
static gboolean
spare_old_file(TachoJob *job, TachoOutputFile *file, GError **error)
{
  const bool is_trace = tacho_output_file_replaces_trace(file);
  if (is_trace && !job->has_command_failed)
    return TRUE;
  g_autofree char *aside = NULL;
  g_autofree char *further_aside = NULL;
  if (!tacho_output_file_spare_old(file, &aside, &further_aside, error))
    return FALSE;
  if (aside != NULL)
    tacho_job_warn(job,
                   is_trace ? _("The earlier file is kept as “%s”.")
                            : _("The earlier file does not look like a trace, and is kept as “%s”."),
                   aside);
  if (further_aside != NULL)
    tacho_job_warn(job, _("The file that was “%s” is now “%s”."), aside, further_aside);
  return TRUE;
}

/* Stores the warnings in the file, and keeps it. */
static gboolean
keep_unchecked(TachoJob *job, TachoOutputFile *file, GError **error)
{
  store_launch(job, file);
  store_warnings(job, file);
  job->progress.bytes = tacho_output_file_get_size(file);
  tacho_job_set_state(job, job->progress.state);
  return spare_old_file(job, file, error) && tacho_output_file_keep(file, error);
}

/* This machine has the files now. Another may never have them. */
static void
store_names(TachoJob *job, TachoOutputFile *file, const TachoTrace *trace)
{
  g_autoptr(GBytes) packets =
      tacho_job_is_local(job) ? tacho_stored_names_pack(trace, NULL, job->cancel) : NULL;
  if (job->pack_names != NULL)
    packets = job->pack_names(trace, job->pack_names_data);
  if (packets != NULL &&
      !tacho_output_file_append(file, g_bytes_get_data(packets, NULL), g_bytes_get_size(packets), NULL))
    tacho_job_warn(job, _("The names of the functions could not be stored in the trace."));
}

gboolean
tacho_job_keep_as_it_is(TachoJob *job, TachoOutputFile *file, GError **error)
{
  const char *path = tacho_output_file_get_readable_path(file);
  g_autoptr(GFile) partial = path != NULL ? g_file_new_for_path(path) : NULL;
  g_autoptr(TachoTrace) trace = partial != NULL ? tacho_import(partial, NULL, NULL, job->cancel, NULL) : NULL;
  if (trace != NULL)
    store_names(job, file, trace);
  return !g_cancellable_set_error_if_cancelled(job->cancel, error) && keep_unchecked(job, file, error);
}

/* The window opens the trace, and so shows its warnings anyway. */
static void
pass_on_problems(TachoJob *job, const TachoTrace *trace)
{
  static const char *const told_by_local_recorder[] = { "unfinished", "events_lost", "kernel_buffer_full",
                                                        "events_unavailable", NULL };
  const TachoRecordingRequest *request = job->request;
  const bool is_local = tacho_job_is_local(job);
  for (guint i = 0; i < trace->problems->len; i++) {
    const TachoProblem *problem = &g_array_index(trace->problems, TachoProblem, i);
    const bool is_told = is_local && g_strv_contains(told_by_local_recorder, problem->key) &&
                         (request->last_ns == 0 || strcmp(problem->key, "events_lost") != 0);
    if (request->use_terminal && !is_told)
      tacho_job_warn(job, "%s", problem->message);
  }
}

gboolean
tacho_job_keep(TachoJob *job, TachoOutputFile *file, TachoExpectation expected, GError **error)
{
  const char *path = tacho_output_file_get_readable_path(file);
  if (path == NULL) {
    tacho_job_warn(job, _("The trace could not be checked: it went into a pipe, and no copy could be kept."));
    return keep_unchecked(job, file, error);
  }

  tacho_job_set_state(job, TACHO_RECORDING_STATE_CHECKING);
  g_autoptr(GFile) partial = g_file_new_for_path(path);
  g_autoptr(GError) cause = NULL;
  g_autoptr(TachoTrace) trace = tacho_import(partial, NULL, NULL, job->cancel, &cause);
  if (g_cancellable_set_error_if_cancelled(job->cancel, error))
    return FALSE;
  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    return tacho_recording_fail(error, TACHO_RECORDING_ERROR_EMPTY, _("The recorder wrote no trace: %s."),
                                cause->message);
  if (trace == NULL) {
    tacho_job_warn(job, _("The trace could not be checked: %s."), cause->message);
    return keep_unchecked(job, file, error);
  }

  if (!tacho_job_is_ended(job) && job->request->command == NULL && job->request->last_ns == 0)
    expected.duration_ns = job->request->duration_ns;
  g_autoptr(GPtrArray) missing = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  if (!tacho_audit(trace, &expected, missing)) {
    for (guint i = 0; i < trace->problems->len; i++)
      g_ptr_array_add(missing,
                      g_strconcat(g_array_index(trace->problems, TachoProblem, i).message, ".", NULL));
    g_ptr_array_insert(missing, 0, g_strdup(_("The trace came back empty.")));
    g_autofree char *text = g_strjoinv(" ", (char **)missing->pdata);
    return tacho_recording_fail(error, TACHO_RECORDING_ERROR_EMPTY, "%s", text);
  }
  tacho_keep_last_stretch(file, trace, g_ptr_array_index(expected.configs, 0), job->recorded_ns, job->cancel,
                          missing);
  for (guint i = 0; i < missing->len; i++)
    tacho_job_warn(job, "%s", (const char *)g_ptr_array_index(missing, i));
  store_names(job, file, trace);
  if (g_cancellable_set_error_if_cancelled(job->cancel, error))
    return FALSE;
  const gboolean kept = keep_unchecked(job, file, error);
  /* Only now, since the trace tells these by itself. */
  pass_on_problems(job, trace);
  return kept;
}
