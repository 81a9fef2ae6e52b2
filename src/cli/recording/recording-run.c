#include "cli/recording/recording-run.h"
#include "base/format.h"
#include "cli/messages.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static const double ns_per_second = 1e9;

bool
tacho_cli_is_standard_output(const char *path)
{
  struct stat file, out;
  return stat(path, &file) == 0 && fstat(STDOUT_FILENO, &out) == 0 && !S_ISCHR(out.st_mode) &&
         file.st_dev == out.st_dev && file.st_ino == out.st_ino;
}

static void
show_progress(TachoRecording *recording, GParamSpec *property, const TachoRecordingRequest *request)
{
  const TachoRecordingProgress progress = tacho_recording_get_progress(recording);
  const guint passes = tacho_recording_count_passes(recording);
  const double seconds = (double)tacho_recording_get_elapsed_ns(recording) / ns_per_second;
  g_autofree char *size = g_format_size(progress.bytes);
  g_autofree char *total = g_format_size(progress.total_bytes);
  if (progress.state == TACHO_RECORDING_STATE_FETCHING && progress.total_bytes > 0) {
    fputs(CLEAR_LINE, stderr);
    fprintf(stderr, _("Fetching: %s of %s."), size, total);
  }
  if (progress.state != TACHO_RECORDING_STATE_RECORDING)
    return;
  fputs(CLEAR_LINE, stderr);
  if (request->last_ns > 0)
    fprintf(stderr, _("Recording: %.1f s. Press Enter to save the last %s."), seconds,
            tacho_format_duration(request->last_ns).text);
  else if (passes > 1)
    fprintf(stderr, _("Recording pass %u of %u: %.1f s. Press Ctrl+C to stop."), progress.pass, passes,
            seconds);
  else if (progress.bytes == 0)
    fprintf(stderr, _("Recording: %.1f s. Press Ctrl+C to stop."), seconds);
  else
    fprintf(stderr, _("Recording: %.1f s, %s. Press Ctrl+C to stop."), seconds, size);
}

static void
announce_waiting(TachoRecording *recording)
{
  if (tacho_recording_get_state(recording) != TACHO_RECORDING_STATE_WAITING)
    return;
  if (isatty(STDERR_FILENO))
    fputs(CLEAR_LINE, stderr);
  tacho_cli_warn(
      _("The device is away, and goes on recording. Waiting for it; Ctrl+C leaves the recording there."));
}

static void
show_saved(TachoRecording *recording)
{
  g_autofree char *size = g_format_size(tacho_recording_get_bytes_written(recording));
  fprintf(stderr, _("Recorded %.1f s, %s.\n"),
          (double)tacho_recording_get_elapsed_ns(recording) / ns_per_second, size);
}

static bool was_interrupted;

bool
tacho_cli_was_interrupted(void)
{
  return was_interrupted;
}

static gboolean
on_signal(gpointer recording)
{
  was_interrupted = true;
  tacho_recording_stop(recording);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_line_typed(int fd, GIOCondition condition, gpointer recording)
{
  tcflush(fd, TCIFLUSH);
  tacho_recording_stop(recording);
  return condition == G_IO_IN;
}

/* Only while it records, since ssh and pkexec may ask for a password before that. */
static void
listen_while_recording(TachoRecording *recording, GParamSpec *property, GSource **keys)
{
  if (*keys != NULL)
    g_source_destroy(*keys);
  g_clear_pointer(keys, g_source_unref);
  if (tacho_recording_get_state(recording) != TACHO_RECORDING_STATE_RECORDING)
    return;
  tcflush(STDIN_FILENO, TCIFLUSH);
  *keys = g_unix_fd_source_new(STDIN_FILENO, G_IO_IN);
  g_source_set_callback(*keys, G_SOURCE_FUNC(on_line_typed), recording, NULL);
  g_source_attach(*keys, NULL);
}

static void
on_finished(GObject *source, GAsyncResult *result, gpointer user_data)
{
  *(GAsyncResult **)user_data = g_object_ref(result);
}

static bool
run(TachoRecording *recording, const TachoRecordingRequest *request, GError **error)
{
  static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGUSR1 };
  guint handlers[G_N_ELEMENTS(stop_signals)] = { 0 };
  for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
    /* nohup means that a hangup is to change nothing. */
    struct sigaction action;
    sigaction(stop_signals[i], NULL, &action);
    if (stop_signals[i] != SIGHUP || action.sa_handler != SIG_IGN)
      handlers[i] = g_unix_signal_add(stop_signals[i], on_signal, recording);
  }

  GSource *keys = NULL;
  if (request->last_ns > 0 && request->command == NULL && tcgetpgrp(STDIN_FILENO) == getpgrp())
    g_signal_connect(recording, "notify::state", G_CALLBACK(listen_while_recording), &keys);

  g_autoptr(GAsyncResult) result = NULL;
  tacho_recording_run_async(recording, NULL, on_finished, &result);
  while (result == NULL)
    g_main_context_iteration(NULL, TRUE);

  g_signal_handlers_disconnect_by_data(recording, &keys);
  for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
    g_clear_handle_id(&handlers[i], g_source_remove);
  return tacho_recording_run_finish(recording, result, error);
}

static bool
terminal_echoes(struct termios *settings)
{
  return tcgetattr(STDIN_FILENO, settings) == 0 && (settings->c_lflag & ECHO);
}

static TachoExit
explain_failure(const GError *error, const TachoRecordingRequest *request)
{
  if (g_error_matches(error, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_LEFT_ON_DEVICE))
    return tacho_cli_fail("%s %s", error->message, _("Get it with “tacho-cli fetch”."));
  if (request->scope == TACHO_RECORDING_SCOPE_COMMAND ||
      !g_error_matches(error, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_RIGHTS_REFUSED))
    return tacho_cli_fail("%s", error->message);

  g_autoptr(GError) obstacle = NULL;
  const char *alternative =
      tacho_local_can_record_command_only(&obstacle)
          ? _("One command can be recorded without them: add “--command-only -- COMMAND”.")
          : obstacle->message;
  return tacho_cli_fail("%s %s", error->message, alternative);
}

TachoExit
tacho_cli_run_recording(const TachoRecordingRequest *request, bool stops_at_once)
{
  g_autoptr(TachoRecording) recording = tacho_recording_new(request);
  if (stops_at_once)
    tacho_recording_stop(recording);
  g_signal_connect(recording, "notify::state", G_CALLBACK(announce_waiting), NULL);

  /* A command has the terminal to itself. */
  const bool on_terminal = isatty(STDERR_FILENO);
  const bool shows_progress = on_terminal && request->command == NULL;
  if (shows_progress)
    g_signal_connect(recording, "notify", G_CALLBACK(show_progress), (gpointer)request);

  struct termios before;
  struct termios after;
  const bool echoed = terminal_echoes(&before);
  g_autoptr(GError) error = NULL;
  const bool saved = run(recording, request, &error);
  /* Ctrl+C at pkexec's password prompt leaves the echo off. */
  if (!saved && echoed && !terminal_echoes(&after) && tcgetpgrp(STDIN_FILENO) == getpgrp()) {
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &before);
    fputc('\n', stderr);
  }
  if (shows_progress)
    fputs(CLEAR_LINE, stderr);
  if (!saved)
    return explain_failure(error, request);

  for (const char *const *warning = tacho_recording_get_warnings(recording); *warning != NULL; warning++)
    tacho_cli_warn("%s", *warning);
  if (on_terminal)
    show_saved(recording);
  return tacho_recording_has_command_failed(recording) ? TACHO_EXIT_COMMAND_FAILED : TACHO_EXIT_DONE;
}
