#include "target/local/local.h"

#include <glib/gi18n-lib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "proto/flight-ring.h"
#include "target/live/session.h"
#include "target/local/recorder-process.h"
#include "target/local/rights.h"
#include "target/local/sample-unwinder.h"
#include "target/local/terminal-agent.h"
#include "target/process/command.h"
#include "target/process/flatpak-host.h"
#include "target/recording/pass-joiner.h"
#include "target/recording/refit.h"

#define REPORT(kind) TACHO__RECORDER_REPORT__KIND__##kind

/* One run of the recorder. */
typedef struct {
  TachoJob *job;
  TachoOutputFile *file;
  TachoJoiner *joiner;
  TachoSampleUnwinder *unwinder;
  TachoFlightRing *ring; /* NULL unless it is a flight recording */
  const TachoUser *invoker;
  GPtrArray *configs;
  TachoCommand **command; /* of the current pass; NULL inside without one */
  TachoRecorderProcess *process;
  gboolean through_pkexec;

  TachoRecordingState state;
  gboolean is_ready, lacks_rights;
  /* Of the current pass. */
  gboolean is_running, is_ending, is_finished, duration_is_over;
  /* The command exited before anyone asked to stop. */
  gboolean command_ended_it;
  /* The recorder's own account of why it gave up. */
  char *failure;
  /* Its answer on the number of counters, and the configs that follow from it. */
  char *counts;
  GPtrArray *refitted;
  /* What ended the run on this side. */
  GError *error;

  uint64_t n_lost, n_lost_in_pass;
  gboolean cpu_joined_late;
} Run;

static void
clear_run(Run *run)
{
  g_clear_pointer(&run->process, tacho_recorder_process_free);
  g_clear_pointer(&run->unwinder, tacho_sample_unwinder_free);
  g_clear_pointer(&run->ring, tacho_flight_ring_free);
  g_clear_pointer(&run->failure, g_free);
  g_clear_pointer(&run->counts, g_free);
  g_clear_pointer(&run->refitted, g_ptr_array_unref);
  g_clear_error(&run->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, clear_run)

#define WARN(run, ...) tacho_job_warn((run)->job, __VA_ARGS__)

static void
set_state(Run *run, TachoRecordingState state)
{
  run->state = state;
  run->job->progress.bytes =
      run->ring != NULL ? tacho_flight_ring_size(run->ring) : tacho_output_file_get_size(run->file);
  tacho_job_set_state(run->job, state);
}

static void
handle_ready(Run *run)
{
  /* Nothing has been recorded yet, so there is no point in starting the command. */
  if (tacho_job_is_ended(run->job))
    return;
  if (*run->command != NULL && !tacho_command_release(*run->command, &run->error))
    return;
  run->is_ready = run->is_running = TRUE;
  run->job->progress.pass++;
  set_state(run, TACHO_RECORDING_STATE_RECORDING);
}

static void
handle_report(Run *run, const Tacho__RecorderReport *report)
{
  g_autofree char *detail = g_utf8_make_valid(report->detail != NULL ? report->detail : "", -1);
  switch (report->kind) {
  case REPORT(READY):
    handle_ready(run);
    break;
  case REPORT(FINISHED):
    run->is_finished = TRUE;
    run->duration_is_over = report->value != 0;
    break;
  case REPORT(CHECKPOINT):
    if (run->ring != NULL)
      tacho_flight_ring_begin_segment(run->ring, report->value);
    tacho_sample_unwinder_forget_mappings(run->unwinder);
    break;
  case REPORT(COUNTERS):
    tacho_set_text(&run->counts, detail);
    break;
  case REPORT(FAILED):
  case REPORT(NO_RIGHTS):
    run->lacks_rights = report->kind == REPORT(NO_RIGHTS);
    g_free(run->failure);
    run->failure = g_steal_pointer(&detail);
    break;
  case REPORT(EVENTS_LOST):
    run->n_lost += report->value - run->n_lost_in_pass;
    run->n_lost_in_pass = report->value;
    break;
  case REPORT(EVENT_MISSING):
    WARN(run, _("The event %s cannot be recorded on this machine."), detail);
    break;
  case REPORT(SOURCE_UNSUPPORTED):
    if (report->value != 0)
      WARN(run, _("A command-only recording has no counters, and no call stacks at switches; record the "
                  "whole system to get them."));
    else
      WARN(run, _("The data source %s cannot be recorded on this machine."), detail);
    break;
  case REPORT(PID_NAMESPACE):
    run->job->command_pid = 0;
    WARN(
        run,
        _("Tacho runs in a container: the trace has the host’s thread ids and no command lines, and does not "
          "group older threads into processes."));
    break;
  case REPORT(KERNEL_NOT_SAMPLED):
    WARN(run, _("The command’s time in the kernel is not sampled; record the whole system to get it."));
    break;
  case REPORT(CPU_JOINED_LATE):
    run->cpu_joined_late = TRUE;
    break;
  default:
    break;
  }
}

static void
keep_packet(Run *run, const TachoRecorderFrame *frame)
{
  if (run->ring != NULL)
    tacho_flight_ring_add(run->ring, frame);
  else if (frame->kind == TACHO__RECORDER_FRAME__PACKET)
    tacho_joiner_add(run->joiner, (TachoByteSpan){ frame->message, frame->message + frame->message_size });
}

static void
handle_frames(Run *run)
{
  TachoRecorderFrame frame;
  while (run->error == NULL && tacho_recorder_process_next_frame(run->process, &frame)) {
    if (frame.kind == TACHO__RECORDER_FRAME__STACK_COPY &&
        !tacho_sample_unwinder_convert(run->unwinder, &frame))
      continue;
    if (run->job->request->live != NULL && frame.kind != TACHO__RECORDER_FRAME__RESTATEMENT &&
        tacho_live_add_frame(run->job->request->live, &frame))
      g_cancellable_cancel(run->job->stop);
    if (frame.kind != TACHO__RECORDER_FRAME__REPORT) {
      keep_packet(run, &frame);
      continue;
    }
    /* So that a full disk is known before the command starts. */
    if (!tacho_joiner_flush(run->joiner, &run->error))
      break;
    Tacho__RecorderReport *report = tacho__recorder_report__unpack(NULL, frame.message_size, frame.message);
    if (report != NULL) {
      handle_report(run, report);
      tacho__recorder_report__free_unpacked(report, NULL);
    }
  }
  if (run->error == NULL)
    tacho_joiner_flush(run->joiner, &run->error);
  set_state(run, run->state);
}

static gboolean
is_abandoned(const Run *run)
{
  return g_cancellable_is_cancelled(run->job->cancel) ||
         (!run->is_ready && g_cancellable_is_cancelled(run->job->stop));
}

static void
follow_pass(Run *run, gboolean is_last)
{
  while (!run->is_finished && run->failure == NULL && run->error == NULL && !is_abandoned(run)) {
    GCancellable *exited = run->is_running && !run->is_ending && *run->command != NULL
                               ? tacho_command_get_exited(*run->command)
                               : NULL;
    GCancellable *stop = !run->is_ending ? run->job->stop : NULL;
    if (g_cancellable_is_cancelled(stop) || g_cancellable_is_cancelled(exited)) {
      run->is_ending = TRUE;
      run->command_ended_it = !g_cancellable_is_cancelled(stop);
      tacho_recorder_process_end_pass(run->process);
      if (is_last || !run->command_ended_it)
        set_state(run, TACHO_RECORDING_STATE_FINISHING);
      continue;
    }

    GCancellable *interrupts[] = { run->job->cancel, stop, exited };
    if (!tacho_recorder_process_read(run->process, interrupts, G_N_ELEMENTS(interrupts)))
      return;
    handle_frames(run);
  }
}

static void
warn_of_command(Run *run)
{
  if (*run->command == NULL || !run->is_running)
    return;
  g_autofree char *name = g_filename_display_name(run->job->request->command[0]);
  g_autofree char *failure = tacho_command_describe_failure(*run->command);
  g_autofree char *line = failure != NULL ? tacho_command_dup_last_line(*run->command) : NULL;
  if (run->duration_is_over && !g_cancellable_is_cancelled(tacho_command_get_exited(*run->command)))
    WARN(run, _("“%s” was still running at the end of the duration, and was told to quit."), name);
  else if (failure != NULL)
    tacho_job_warn_of_command(run->job, failure, line);
  run->job->has_command_failed |= failure != NULL;
}

static TachoCommand *
new_command(const TachoRecordingRequest *request, const TachoUser *invoker, GError **error)
{
  TachoCommand *command = tacho_command_new(request->command, invoker, request->use_terminal, error);
  if (command != NULL && request->reserves_stdout)
    tacho_command_divert_output(command);
  return command;
}

static void
prepare_next_pass(Run *run)
{
  const TachoRecordingRequest *request = run->job->request;
  warn_of_command(run);
  tacho_joiner_end_pass(run->joiner);
  run->is_running = run->is_ending = run->is_finished = run->duration_is_over = run->command_ended_it = FALSE;
  run->n_lost_in_pass = 0;
  g_clear_pointer(run->command, tacho_command_free);
  if (request->command != NULL)
    *run->command = new_command(request, run->invoker, &run->error);
}

/* The recorder must know the command's process before that runs. Returns its id, or 0 without one. */
static GPid
hold_command(Run *run)
{
  return *run->command != NULL ? tacho_command_hold(*run->command, &run->error) : 0;
}

static void
start_pass(Run *run, guint pass)
{
  const TachoRecordingRequest *request = run->job->request;
  const GPid pid = hold_command(run);
  if (run->error != NULL)
    return;
  if (pass == 0)
    run->job->command_pid = pid;
  tacho_recorder_process_choose_arguments(run->process, request->all_arguments, pid,
                                          pid != 0 ? tacho_command_get_keeper(*run->command) : 0);
  tacho_recorder_process_start(run->process, g_ptr_array_index(run->configs, pass),
                               request->scope == TACHO_RECORDING_SCOPE_COMMAND ? pid : 0,
                               request->duration_ns);
}

static void
refit(Run *run)
{
  GCancellable *interrupts[] = { run->job->cancel, run->job->stop };
  tacho_recorder_process_probe_counters(run->process);
  while (run->counts == NULL && run->error == NULL && !is_abandoned(run) &&
         tacho_recorder_process_read(run->process, interrupts, G_N_ELEMENTS(interrupts)))
    handle_frames(run);
  if (run->error != NULL)
    return;
  run->refitted = tacho_job_refit(run->job, run->counts != NULL ? run->counts : "", &run->error);
  if (run->refitted == NULL)
    return;
  run->configs = run->refitted;
  tacho_joiner_set_passes(run->joiner, run->configs->len);
}

static void
run_recorder(Run *run, const char *const *argv)
{
  const TachoRecordingRequest *request = run->job->request;
  run->unwinder = tacho_sample_unwinder_new();
  if (request->last_ns > 0)
    run->ring = tacho_flight_ring_new((uint64_t)request->last_ns, (size_t)TACHO_FLIGHT_RING_MAX_MIB << 20);
  if (hold_command(run) >= 0)
    run->process = tacho_recorder_process_new(argv, &run->error);
  if (run->error == NULL && request->setup_to_refit != NULL && request->scope == TACHO_RECORDING_SCOPE_SYSTEM)
    refit(run);

  for (guint pass = 0; run->error == NULL; pass++) {
    const gboolean is_last = pass + 1 == run->configs->len;
    start_pass(run, pass);
    follow_pass(run, is_last);
    if (is_last || !run->is_finished || tacho_job_is_ended(run->job))
      return;
    prepare_next_pass(run);
  }
}

static void
run_through_pkexec(Run *run, const char *recorder)
{
  clear_run(run);
  run->lacks_rights = FALSE;
  g_autofree char *pkexec = tacho_rights_find_pkexec(TACHO_RIGHTS_TO_RECORD, &run->error);
  if (pkexec == NULL)
    return;

  run->through_pkexec = TRUE;
  set_state(run, TACHO_RECORDING_STATE_AUTHORISING);
  g_autoptr(TachoTerminalAgent) agent =
      run->job->request->use_terminal ? tacho_terminal_agent_new(run->job->cancel) : NULL;
  /* The option picks the polkit action, and so the prompt. */
  const char *in_terminal[] = { pkexec, recorder, "--record", NULL };
  const char *in_window[] = { pkexec, "--disable-internal-agent", recorder, "--record", NULL };
  run_recorder(run, run->job->request->use_terminal ? in_terminal : in_window);
}

/* Why the recorder did not get to its end. */
static void
explain_early_end(Run *run, GError **error)
{
  if (run->lacks_rights) {
    tacho_rights_explain_kernel(run->failure, error);
    return;
  }
  if (run->failure != NULL) {
    tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED, _("The recorder failed: %s."), run->failure);
    return;
  }

  int status = tacho_recorder_process_wait(run->process, run->job->cancel);
  g_autofree char *messages = tacho_recorder_process_dup_messages(run->process);
  if (run->through_pkexec && !run->is_ready &&
      tacho_rights_explain_pkexec(TACHO_RIGHTS_TO_RECORD, status, messages, error))
    return;

  if (WIFSIGNALED(status))
    tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED, _("The recorder was ended by a signal: %s."),
                         g_strsignal(WTERMSIG(status)));
  else if (*messages != '\0')
    tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED, _("The recorder ended early: %s"), messages);
  else
    tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED,
                         _("The recorder ended early, with exit status %d."), WEXITSTATUS(status));
}

static void
add_final_warnings(Run *run)
{
  /* The window opens the trace, which says by itself that it is unfinished, but not why. */
  if (run->error != NULL && !run->job->request->use_terminal)
    WARN(run, "%s", run->error->message);
  else if (run->error != NULL)
    /* Translators: the first part is a sentence such as “Cannot write “a.pftrace”: No space left.” */
    WARN(run, _("%s The trace holds what was recorded until then."), run->error->message);

  /* What a flight recording lost may be long gone. If not, its trace tells. */
  if (run->n_lost > 0 && run->job->request->last_ns == 0) {
    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT, run->n_lost);
    WARN(run,
         g_dngettext(GETTEXT_PACKAGE,
                     "%s event was lost, because events came faster than they could be saved.",
                     "%s events were lost, because they came faster than they could be saved.", run->n_lost),
         count);
  }
  g_auto(GStrv) of_stacks = tacho_sample_unwinder_dup_warnings(run->unwinder);
  for (char **warning = of_stacks; *warning != NULL; warning++)
    WARN(run, "%s", *warning);
  if (run->cpu_joined_late)
    WARN(run, _("A CPU came online during the recording, and its first moments are missing."));
  warn_of_command(run);
}

static gboolean
keep(Run *run, GError **error)
{
  const TachoTargetInfo *target = run->job->request->target;
  /* It is known beforehand that such a trace holds little of the config. */
  if (run->job->request->scope == TACHO_RECORDING_SCOPE_COMMAND)
    return tacho_job_keep_as_it_is(run->job, run->file, error);
  g_autoptr(GArray) unknown_cpus = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  const TachoExpectation expected = { .configs = run->configs,
                                      .online_cpus = target != NULL ? target->online_cpus : unknown_cpus,
                                      .has_frequency = target != NULL && target->has_frequency };
  return tacho_job_keep(run->job, run->file, expected, error);
}

typedef struct {
  TachoOutputFile *file;
  GError *error;
} Saving;

static bool
write_piece(const uint8_t *piece, size_t size, void *data)
{
  Saving *saving = data;
  return tacho_output_file_append(saving->file, piece, size, &saving->error);
}

/* Fails if nothing could be written. */
static gboolean
save_ring(Run *run, GError **error)
{
  Saving saving = { run->file };
  const bool is_whole = tacho_flight_ring_save(run->ring, write_piece, &saving);
  g_clear_pointer(&run->ring, tacho_flight_ring_free);
  if (is_whole)
    return TRUE;
  if (tacho_output_file_get_size(run->file) == 0) {
    g_propagate_error(error, saving.error);
    return FALSE;
  }
  /* Translators: the first part is a sentence such as “Cannot write “a.pftrace”: No space left.” */
  WARN(run, _("%s The trace lacks the end of the recording."), saving.error->message);
  g_error_free(saving.error);
  /* It is not the ring that was too small. */
  run->job->recorded_ns = 0;
  return TRUE;
}

static gboolean
conclude(Run *run, GError **error)
{
  if (run->is_ready)
    set_state(run, TACHO_RECORDING_STATE_FINISHING);
  if (!run->is_finished && run->error == NULL && !is_abandoned(run))
    explain_early_end(run, &run->error);

  if (is_abandoned(run)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("The recording was cancelled."));
    return FALSE;
  }
  if (!run->is_ready) {
    if (run->error == NULL)
      explain_early_end(run, &run->error);
    g_propagate_error(error, g_steal_pointer(&run->error));
    return FALSE;
  }

  if (run->ring != NULL && !save_ring(run, error))
    return FALSE;
  if (run->error == NULL) {
    tacho_joiner_end_pass(run->joiner);
    tacho_joiner_flush(run->joiner, &run->error);
  }
  add_final_warnings(run);
  g_clear_pointer(run->command, tacho_command_free);
  g_clear_pointer(&run->process, tacho_recorder_process_free);
  return keep(run, error);
}

gboolean
tacho_local_record(TachoJob *job, GError **error)
{
  const TachoRecordingRequest *request = job->request;
  gboolean is_command_only = request->scope == TACHO_RECORDING_SCOPE_COMMAND;
  if (is_command_only && request->command == NULL)
    return tacho_recording_fail(error, TACHO_RECORDING_ERROR_COMMAND, _("There is no command to record."));

  if (!tacho_host_check_reach(error))
    return FALSE;
  g_autoptr(TachoUser) invoker = tacho_user_find_invoker();
  g_autoptr(TachoCommand) command = NULL;
  if (request->command != NULL) {
    command = new_command(request, invoker, error);
    if (command == NULL)
      return FALSE;
  }
  if (is_command_only && !tacho_local_can_record_command_only(error))
    return FALSE;
  g_autofree char *recorder = tacho_recorder_find(error);
  g_autoptr(TachoOutputFile) file =
      recorder != NULL ? tacho_output_file_new(request->output, invoker, error) : NULL;
  if (file == NULL)
    return FALSE;
  tacho_output_file_start_copy(file);

  /* Further passes are for counters, which a single command does not get. */
  g_autoptr(GPtrArray) configs = g_ptr_array_new();
  for (guint pass = 0; pass < (is_command_only ? 1 : request->configs->len); pass++)
    g_ptr_array_add(configs, g_ptr_array_index(request->configs, pass));
  g_autoptr(TachoJoiner) joiner = tacho_joiner_new(file, configs->len);

  /* Only the kernel knows all the ways of having the rights, so the recorder simply tries. */
  g_auto(Run) run = {
    .job = job, .file = file, .joiner = joiner, .invoker = invoker, .configs = configs, .command = &command
  };
  run_recorder(&run, (const char *[]){ recorder, NULL });
  if (run.lacks_rights && !run.is_ready && !is_command_only && geteuid() != 0 && !is_abandoned(&run))
    run_through_pkexec(&run, recorder);
  if (command != NULL && run.is_running && !run.command_ended_it && g_cancellable_is_cancelled(job->stop))
    tacho_command_note_interruption(command);
  return conclude(&run, error);
}
