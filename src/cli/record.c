/* tacho-cli record */
#include "cli/setup-options.h"

#include "target/local-config.h"
#include "target/recording.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static const double ns_per_second = 1e9;

typedef struct {
  TachoSetupOptions setup;
  char *output;
  gboolean command_only;
} Options;

static void
clear_options(Options *options)
{
  tacho_setup_options_clear(&options->setup);
  g_free(options->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Leaves the request's config and output to the caller. Everything after "--" is the command. */
static bool
parse_arguments(int argc, char **argv, Options *options, TachoRecordingRequest *request)
{
  const GOptionEntry own[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, N_("Save the trace here"), N_("FILE") },
    { "command-only", 0, 0, G_OPTION_ARG_NONE, &options->command_only,
      N_("Record only the command, which needs no administrator rights"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_autofree GOptionEntry *entries = tacho_setup_options_join(&options->setup, own);
  int n_own = 1;
  while (n_own < argc && strcmp(argv[n_own], "--") != 0)
    n_own++;
  request->command = n_own + 1 < argc ? (const char *const *)argv + n_own + 1 : NULL;
  if (!tacho_cli_parse(_("-o FILE [-- COMMAND…]"),
                       _("Records this machine until the duration ends, the command exits, or Ctrl+C."),
                       entries, &n_own, &argv))
    return false;
  request->scope = options->command_only ? TACHO_RECORDING_SCOPE_COMMAND : TACHO_RECORDING_SCOPE_SYSTEM;

  if (n_own > 1)
    tacho_cli_misused(_("“%s” is not an option; put a command after “--”"), argv[1]);
  else if (options->output == NULL || *options->output == '\0')
    tacho_cli_misused(_("Name the file to save with -o FILE"));
  else if (options->command_only && request->command == NULL)
    tacho_cli_misused(_("--command-only needs a command after “--”"));
  else
    return true;
  return false;
}

static void
show_progress(TachoRecording *recording)
{
  if (tacho_recording_get_state(recording) != TACHO_RECORDING_STATE_RECORDING)
    return;
  g_autofree char *size = g_format_size(tacho_recording_get_bytes_written(recording));
  fputs(CLEAR_LINE, stderr);
  fprintf(stderr, _("Recording: %.1f s, %s. Press Ctrl+C to stop."),
          (double)tacho_recording_get_elapsed_ns(recording) / ns_per_second, size);
}

static void
show_saved(TachoRecording *recording)
{
  g_autofree char *size = g_format_size(tacho_recording_get_bytes_written(recording));
  fprintf(stderr, _("Recorded %.1f s, %s.\n"),
          (double)tacho_recording_get_elapsed_ns(recording) / ns_per_second, size);
}

static gboolean
on_signal(gpointer recording)
{
  tacho_recording_stop(recording);
  return G_SOURCE_CONTINUE;
}

static void
on_finished(GObject *source, GAsyncResult *result, gpointer user_data)
{
  *(GAsyncResult **)user_data = g_object_ref(result);
}

static bool
run(TachoRecording *recording, GError **error)
{
  static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };
  guint handlers[G_N_ELEMENTS(stop_signals)] = { 0 };
  for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
    /* nohup means that a hangup is to change nothing. */
    struct sigaction action;
    sigaction(stop_signals[i], NULL, &action);
    if (stop_signals[i] != SIGHUP || action.sa_handler != SIG_IGN)
      handlers[i] = g_unix_signal_add(stop_signals[i], on_signal, recording);
  }

  g_autoptr(GAsyncResult) result = NULL;
  tacho_recording_run_async(recording, NULL, on_finished, &result);
  while (result == NULL)
    g_main_context_iteration(NULL, TRUE);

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

static TachoExit
make_config(TachoSetupOptions *options, TachoRecordingRequest *request, GBytes **config)
{
  g_autoptr(TachoSetup) setup = NULL;
  const TachoExit status = tacho_cli_load_setup(options, &setup);
  if (status != TACHO_EXIT_DONE)
    return status;
  if (options->duration != NULL && options->duration_ns == 0)
    return tacho_cli_misused(_("--duration must be longer than zero"));
  /* Only a saved setup brings a duration of its own. */
  if (options->setup_path == NULL && options->duration == NULL)
    setup->numbers[TACHO_NUMBER_DURATION_MS] = 0;

  g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) error = NULL;
  const char *path = options->config_path != NULL ? options->config_path : options->setup_path;
  uint32_t duration_ms;
  *config = tacho_local_config_new(setup, ignored, &duration_ms, &error);
  g_autofree char *left_out = tacho_local_dup_ignored_text(setup, ignored);
  if (left_out != NULL)
    tacho_cli_warn("%s", left_out);
  if (*config == NULL)
    return path != NULL ? tacho_cli_fail("%s: %s", path, error->message)
                        : tacho_cli_fail("%s", error->message);
  if (*setup->command != '\0' && request->command == NULL)
    tacho_cli_warn(_("The setup’s command is not run; give one after “--”"));
  request->duration_ns = options->duration != NULL ? options->duration_ns
                                                   : (int64_t)duration_ms * G_TIME_SPAN_MILLISECOND * 1000;
  return TACHO_EXIT_DONE;
}

TachoExit
tacho_cli_record(int argc, char **argv)
{
  g_auto(Options) options = { 0 };
  TachoRecordingRequest request = { .use_terminal = TRUE };
  if (!parse_arguments(argc, argv, &options, &request))
    return TACHO_EXIT_USAGE;

  g_autoptr(GBytes) config = NULL;
  const TachoExit status = make_config(&options.setup, &request, &config);
  if (status != TACHO_EXIT_DONE)
    return status;
  g_autoptr(GFile) output = g_file_new_for_path(options.output);
  request.config = config;
  request.output = output;
  g_autoptr(TachoRecording) recording = tacho_recording_new(&request);

  /* A command has the terminal to itself. */
  const bool on_terminal = isatty(STDERR_FILENO);
  const bool shows_progress = on_terminal && request.command == NULL;
  if (shows_progress)
    g_signal_connect(recording, "notify::elapsed-ns", G_CALLBACK(show_progress), NULL);

  struct termios before;
  struct termios after;
  const bool echoed = terminal_echoes(&before);
  g_autoptr(GError) error = NULL;
  const bool saved = run(recording, &error);
  /* Ctrl+C at pkexec's password prompt leaves the echo off. */
  if (!saved && echoed && !terminal_echoes(&after) && tcgetpgrp(STDIN_FILENO) == getpgrp()) {
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &before);
    fputc('\n', stderr);
  }
  if (shows_progress)
    fputs(CLEAR_LINE, stderr);
  if (!saved)
    return explain_failure(error, &request);

  for (const char *const *warning = tacho_recording_get_warnings(recording); *warning != NULL; warning++)
    tacho_cli_warn("%s", *warning);
  if (on_terminal)
    show_saved(recording);
  return TACHO_EXIT_DONE;
}
