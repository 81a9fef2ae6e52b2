/* TachoRecording, on the real kernel. */
#include "rig.h"

#include "setup/config.h"
#include "target/recording.h"
#include "target/recording/output-file.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

/* An earlier trace: two packets, each with a timestamp and a sequence id. */
#define OLD_CONTENTS "\n\x04@\x01P\x01\n\x04@\x02P\x01"

static const int64_t ms = INT64_C(1000) * 1000;
static const char *const endless_command[] = { "sh", "-c", "while :; do sleep 0.02; done", NULL };

typedef struct {
  RigFolder *folder;
  /* The output, which exists beforehand. */
  char *path;
  char *real_recorder;
  TachoRecordingRequest request;
  TachoRecording *recording;
  GCancellable *cancellable;
  GAsyncResult *result;
  GError *error;
} Fixture;

static void
set_up(Fixture *f, gconstpointer scope)
{
  f->folder = rig_folder_new();
  f->path = rig_write_program(f->folder, "out.pftrace", OLD_CONTENTS, -1);
  f->real_recorder = g_strdup(rig_program("TACHO_RECORDER"));
  f->request.configs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_ptr_array_add(f->request.configs, rig_cpu_config());
  f->request.output = g_file_new_for_path(f->path);
  f->request.scope = *(const TachoRecordingScope *)scope;
  f->request.command = f->request.scope == TACHO_RECORDING_SCOPE_COMMAND ? endless_command : NULL;
  f->cancellable = g_cancellable_new();
}

static void
tear_down(Fixture *f, gconstpointer scope)
{
  g_setenv("TACHO_RECORDER", f->real_recorder, TRUE);
  g_free(f->real_recorder);
  g_clear_error(&f->error);
  g_clear_object(&f->result);
  g_clear_object(&f->recording);
  g_object_unref(f->cancellable);
  g_object_unref(f->request.output);
  g_ptr_array_unref(f->request.configs);
  g_free(f->path);
  rig_folder_free(f->folder);
}

/* This also keeps a test from ever asking for a password. */
static bool
skip_without_rights(const Fixture *f)
{
  return f->request.scope == TACHO_RECORDING_SCOPE_COMMAND ? rig_skip_without_command_rights()
                                                           : rig_skip_without_system_rights();
}

static void
on_finished(GObject *source, GAsyncResult *result, gpointer data)
{
  ((Fixture *)data)->result = g_object_ref(result);
}

static void
start(Fixture *f)
{
  g_clear_object(&f->recording);
  g_clear_object(&f->result);
  g_clear_error(&f->error);
  f->recording = tacho_recording_new(&f->request);
  tacho_recording_run_async(f->recording, f->cancellable, on_finished, f);
}

/* Until events have reached the file. */
static void
await_growth(Fixture *f)
{
  uint64_t size_when_ready = 0;
  while (size_when_ready == 0 || tacho_recording_get_bytes_written(f->recording) == size_when_ready) {
    g_main_context_iteration(NULL, TRUE);
    g_assert_null(f->result);
    if (size_when_ready == 0 && tacho_recording_get_elapsed_ns(f->recording) > 0)
      size_when_ready = tacho_recording_get_bytes_written(f->recording);
  }
  g_assert_cmpint(tacho_recording_get_state(f->recording), ==, TACHO_RECORDING_STATE_RECORDING);
}

static void
await_end(Fixture *f)
{
  while (f->result == NULL)
    g_main_context_iteration(NULL, TRUE);
  const gboolean saved = tacho_recording_run_finish(f->recording, f->result, &f->error);
  g_assert_cmpint(saved, ==, f->error == NULL);
  g_assert_cmpint(tacho_recording_get_state(f->recording), ==, TACHO_RECORDING_STATE_DONE);
}

static TachoTrace *
await_any_trace(Fixture *f)
{
  await_end(f);
  g_assert_no_error(f->error);
  GStatBuf status;
  g_assert_no_errno(g_stat(f->path, &status));
  g_assert_cmpuint(status.st_size, ==, tacho_recording_get_bytes_written(f->recording));

  TachoTrace *trace = rig_import(f->path);
  g_assert_true(trace->has_sched);
  g_assert_cmpint(trace->command_only, ==, f->request.scope == TACHO_RECORDING_SCOPE_COMMAND);
  g_assert_false(rig_has_problem(trace, "cut_off"));
  return trace;
}

static TachoTrace *
await_trace(Fixture *f)
{
  TachoTrace *trace = await_any_trace(f);
  g_assert_false(rig_has_problem(trace, "unfinished"));
  return trace;
}

static void
await_unfinished_trace(Fixture *f)
{
  g_autoptr(TachoTrace) trace = await_any_trace(f);
  g_assert_true(rig_has_problem(trace, "unfinished"));
}

static void
await_failure(Fixture *f, GQuark domain, int code, const char *cause)
{
  await_end(f);
  g_assert_error(f->error, domain, code);
  if (strstr(f->error->message, cause) == NULL)
    g_error("“%s” does not mention “%s”", f->error->message, cause);

  g_autofree char *contents = NULL;
  g_assert_true(g_file_get_contents(f->path, &contents, NULL, NULL));
  g_assert_cmpstr(contents, ==, OLD_CONTENTS);
}

static bool
warns_of(Fixture *f, const char *words)
{
  g_autofree char *warnings = g_strjoinv("\n", (char **)tacho_recording_get_warnings(f->recording));
  return strstr(warnings, words) != NULL;
}

static void
test_cpu_time(Fixture *f, gconstpointer scope)
{
  rig_allow_on_host();
  if (skip_without_rights(f))
    return;
  g_autofree char *report = g_build_filename(f->folder, "report", NULL);
  f->request.command =
      (const char *[]){ "sh",   "-c", "exec \"$0\" threads > \"$1\"", rig_program("TACHO_WORKLOAD"),
                        report, NULL };
  const int64_t stolen = rig_stolen_time();
  start(f);

  g_autoptr(TachoTrace) trace = await_trace(f);
  g_autofree char *printed = NULL;
  g_assert_true(g_file_get_contents(report, &printed, NULL, NULL));
  rig_assert_workers(trace, printed, stolen);
  g_assert_true(trace->has_wakeups || trace->command_only);
  g_assert_false(warns_of(f, "lost"));
  rig_assert_perfetto_accepts(f->path);
}

static void
test_duration(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f))
    return;
  g_autofree char *folder = g_build_filename(f->folder, "new", NULL);
  g_free(f->path);
  f->path = g_build_filename(folder, "out.pftrace", NULL);
  g_object_unref(f->request.output);
  f->request.output = g_file_new_for_path(f->path);
  f->request.duration_ns = 300 * ms;

  const int64_t started_us = g_get_monotonic_time();
  start(f);
  tacho_trace_unref(await_trace(f));
  g_assert_cmpint((g_get_monotonic_time() - started_us) * 1000, >=, f->request.duration_ns);
  g_assert_cmpint(warns_of(f, "“sh” was still running"), ==, f->request.command != NULL);
  g_assert_no_errno(g_remove(f->path));
  g_assert_cmpuint(rig_count_files(folder), ==, 0);
}

static void
note_state(TachoRecording *recording, GParamSpec *pspec, GString *states)
{
  const GEnumValue *state =
      g_enum_get_value(g_type_class_peek(TACHO_TYPE_RECORDING_STATE), tacho_recording_get_state(recording));
  g_string_append_printf(states, "%s ", state->value_nick);
}

/* Keeps the main loop from running until the trace has replaced the earlier one. */
static void
block_until_saved(Fixture *f)
{
  GStatBuf status;
  do {
    g_usleep(G_USEC_PER_SEC / 100);
    g_assert_no_errno(g_stat(f->path, &status));
  } while (status.st_size == strlen(OLD_CONTENTS));
}

/* Even a busy main thread hears of every state. */
static void
test_stop(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f))
    return;
  g_autoptr(GString) states = g_string_new(NULL);
  f->request.duration_ns = 600000 * ms;
  start(f);
  g_signal_connect(f->recording, "notify::state", G_CALLBACK(note_state), states);
  await_growth(f);
  tacho_recording_stop(f->recording);
  block_until_saved(f);

  tacho_trace_unref(await_trace(f));
  g_assert_cmpstr(states->str, ==,
                  f->request.scope == TACHO_RECORDING_SCOPE_SYSTEM ? "recording finishing checking done "
                                                                   : "recording finishing done ");
  g_assert_cmpuint(rig_count_files(f->folder), ==, 1);
  g_assert_false(warns_of(f, "still running"));
  rig_assert_perfetto_accepts(f->path);
}

static void
test_cancel(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f))
    return;
  start(f);
  await_growth(f);
  g_cancellable_cancel(f->cancellable);
  await_failure(f, G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled");
  g_assert_cmpuint(rig_count_files(f->folder), ==, 1);
}

static void
use_recorder_script(Fixture *f, const char *script)
{
  g_autofree char *path = rig_write_program(f->folder, "recorder", script, -1);
  g_setenv("TACHO_RECORDER", path, TRUE);
}

static void
test_killed_recorder(Fixture *f, gconstpointer scope)
{
  if (rig_skip_on_host() || skip_without_rights(f))
    return;
  g_autofree char *quoted = g_shell_quote(f->real_recorder);
  g_autofree char *script = g_strdup_printf("#!/bin/sh\necho $$ > \"$0.pid\"\nexec %s\n", quoted);
  use_recorder_script(f, script);
  start(f);
  await_growth(f);

  g_autofree char *pid_path = g_build_filename(f->folder, "recorder.pid", NULL);
  g_autofree char *pid = NULL;
  g_assert_true(g_file_get_contents(pid_path, &pid, NULL, NULL));
  g_assert_cmpint(g_ascii_strtoll(pid, NULL, 10), >, 1);
  g_assert_no_errno(kill((pid_t)g_ascii_strtoll(pid, NULL, 10), SIGKILL));

  await_unfinished_trace(f);
  g_assert_true(warns_of(f, "ended by a signal: Killed"));
  g_assert_false(warns_of(f, "until then"));
}

/* A limit on the size of files fills up as a disk does, and takes no rights to set. */
static void
run_with_space(Fixture *f, uint64_t bytes)
{
  struct rlimit usual;
  g_assert_no_errno(getrlimit(RLIMIT_FSIZE, &usual));
  g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ bytes, usual.rlim_max }));
  start(f);
  while (f->result == NULL)
    g_main_context_iteration(NULL, TRUE);
  g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &usual));
}

static void
test_full_disk(Fixture *f, gconstpointer scope)
{
  if (rig_skip_on_host() || skip_without_rights(f))
    return;
  run_with_space(f, 100);
  await_failure(f, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_OUTPUT, "File too large");
  g_assert_cmpuint(rig_count_files(f->folder), ==, 1);

  f->request.command = (const char *[]){ "true", NULL };
  start(f);
  tacho_trace_unref(await_trace(f));
  const uint64_t space = 2 * tacho_recording_get_bytes_written(f->recording) + UINT64_C(512) * 1024;

  f->request.command = (const char *[]){ rig_program("TACHO_WORKLOAD"), "storm", "1000000000", NULL };
  f->request.use_terminal = TRUE;
  run_with_space(f, space);
  await_unfinished_trace(f);
  g_assert_true(warns_of(f, "File too large. The trace holds"));
}

static void
test_failing_command(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f))
    return;
  f->request.command = (const char *[]){ "sh", "-c", "exit 3", NULL };
  start(f);
  tacho_trace_unref(await_trace(f));
  g_assert_true(warns_of(f, "“sh” failed with exit status 3"));
}

/* Runs a shell script in the folder. */
static void
start_script(Fixture *f, const char *script)
{
  g_autofree char *line = g_strconcat("cd \"$0\"; ", script, NULL);
  f->request.command = (const char *[]){ "sh", "-c", line, f->folder, NULL };
  start(f);
  f->request.command = NULL;
}

static void
test_last_error_line(Fixture *f, gconstpointer scope)
{
  static const struct {
    const char *script, *ending;
  } cases[] = {
    { "seq 200000 >&2; printf '50%%\\r\\033[1;31mno\\033[0m\\t<luck> \\377\\n \\n' >&2; exit 2",
      "status 2. Its last message was: no <luck> \uFFFD" },
    { "printf '\\033]8;;file:x\\033\\\\link\\033]8;;\\a' >&2; kill -9 $$",
      "Killed. Its last message was: link" },
    { "printf %0100000d 0 >&2; exit 1", "000…" },
    { "echo >&2; exit 1", "status 1." },
  };
  if (skip_without_rights(f))
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_file_delete(f->request.output, NULL, NULL);
    start_script(f, cases[i].script);
    g_autoptr(TachoTrace) trace = await_trace(f);
    for (guint problem = 0; problem < trace->problems->len; problem++)
      g_assert_null(strstr(g_array_index(trace->problems, TachoProblem, problem).message, "last message"));
    g_autofree char *warnings = g_strjoinv("\n", (char **)tacho_recording_get_warnings(f->recording));
    if (!g_str_has_suffix(warnings, cases[i].ending))
      g_error("“%s” does not end in “%s”", warnings, cases[i].ending);
  }
}

static void
test_descendants(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f))
    return;
  g_autoptr(GSubprocess) bystander = g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "sleep", "60", NULL);
  static const char *const names[] = { "child", "orphan", "daemon" };
  for (int cancels = 0; cancels <= 1; cancels++) {
    start_script(f, "sleep 60 & echo $! > child; (sleep 60 & echo $! > orphan);"
                    "(setsid env -i sleep 60 & echo $! > daemon); wait");
    pid_t pids[G_N_ELEMENTS(names)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
      pids[i] = rig_take_pid(f->folder, names[i]);
    if (cancels)
      g_cancellable_cancel(f->cancellable);
    else
      tacho_recording_stop(f->recording);
    await_end(f);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
      rig_await_exit(pids[i]);
  }

  g_subprocess_force_exit(bystander);
  g_assert_true(g_subprocess_wait(bystander, NULL, NULL));
  g_assert_cmpint(g_subprocess_get_term_sig(bystander), ==, SIGKILL);
}

static void
test_background_is_left(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f))
    return;
  start_script(f, "(for i in $(seq 1000); do [ -e go ] && break; sleep 0.02; done;"
                  " head -c 1000000 /dev/zero >&2 && echo $$ > survived) > /dev/null &");
  tacho_trace_unref(await_trace(f));
  g_free(rig_write_program(f->folder, "go", "", -1));
  rig_take_pid(f->folder, "survived");
}

/* The first scan lists it as a shell. When the recorder reads of its new name, /proc has forgotten it. */
static void
test_renamed_and_gone(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f) || rig_skip_in_pid_namespace())
    return;
  g_autofree char *fifo = g_build_filename(f->folder, "fifo", NULL);
  g_assert_no_errno(mkfifo(fifo, 0600));
  g_autoptr(GSubprocess) shell = g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "sh", "-c",
                                                  "read x < \"$0\"; exec sleep 0", fifo, NULL);
  const int32_t tid = (int32_t)g_ascii_strtoll(g_subprocess_get_identifier(shell), NULL, 10);
  g_autofree char *script = g_strdup_printf("echo > fifo; while [ -e /proc/%d ]; do sleep 0.01; done", tid);
  start_script(f, script);

  g_autoptr(TachoTrace) trace = await_trace(f);
  const TachoThreadId thread = rig_find_tid(trace, tid);
  g_assert_cmpuint(thread, !=, TACHO_NO_THREAD);
  g_assert_cmpstr(tacho_trace_string(trace, tacho_trace_thread(trace, thread)->name), ==, "sleep");
}

static void
test_bad_config(Fixture *f, gconstpointer scope)
{
  g_autofree char *evidence = g_build_filename(f->folder, "ran", NULL);
  f->request.command = (const char *[]){ "touch", evidence, NULL };
  g_ptr_array_set_size(f->request.configs, 0);
  g_ptr_array_add(f->request.configs, g_bytes_new_static("\xff", 1));
  start(f);
  await_failure(f, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_FAILED, "not a TraceConfig");
  g_assert_cmpuint(rig_count_files(f->folder), ==, 1);
}

/* Like a pipe, a device cannot be read back. */
static void
test_pipe_is_checked(Fixture *f, gconstpointer scope)
{
  if (skip_without_rights(f))
    return;
  g_object_unref(f->request.output);
  f->request.output = g_file_new_for_path("/dev/null");
  f->request.duration_ns = 200 * ms;
  start(f);
  await_end(f);
  g_assert_no_error(f->error);

  g_autoptr(GPtrArray) unknown = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(ProtobufCMessage) config =
      tacho_config_parse_text("data_sources { config { name: 'linux.system_info' } }", unknown, NULL);
  g_ptr_array_set_size(f->request.configs, 0);
  g_ptr_array_add(f->request.configs, tacho_message_pack(config));
  start(f);
  await_failure(f, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_EMPTY, "came back empty");
}

static void
test_errors_come_before_the_recorder(Fixture *f, gconstpointer scope)
{
  use_recorder_script(f, "#!/bin/sh\ntouch \"$0.ran\"\n");
  g_autofree char *script = rig_write_program(f->folder, "script", "#!/no/such/shell\n", -1);
  const struct {
    const char *program, *cause;
  } commands[] = {
    { "no-such-program-anywhere", "in PATH" },
    { "/no/such/program", "No such file" },
    { f->folder, "Is a directory" },
    { script, "/no/such/shell" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    f->request.command = (const char *[]){ commands[i].program, NULL };
    start(f);
    await_failure(f, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_COMMAND, commands[i].cause);
  }

  f->request.command = NULL;
  g_object_unref(f->request.output);
  f->request.output = g_file_new_for_path(f->folder);
  start(f);
  await_failure(f, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_OUTPUT, "Is a directory");
  g_assert_cmpuint(rig_count_files(f->folder), ==, 3);
}

static void
test_broken_recorder(Fixture *f, gconstpointer scope)
{
  use_recorder_script(f, "#!/bin/sh\necho 'no library' >&2\necho 'not a trace'\nexit 127\n");
  start(f);
  await_failure(f, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_FAILED, "no library");

  g_setenv("TACHO_RECORDER", "/no/such/recorder", TRUE);
  start(f);
  await_failure(f, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_FAILED, "/no/such/recorder");
}

static void
test_stop_before_ready(Fixture *f, gconstpointer scope)
{
  use_recorder_script(f, "#!/bin/sh\nexec sleep 600\n");
  start(f);
  g_main_context_iteration(NULL, TRUE);
  tacho_recording_stop(f->recording);
  await_failure(f, G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled");
}

static void
test_default_output(void)
{
  g_autoptr(GDateTime) time = g_date_time_new_local(2025, 3, 9, 14, 15, 3);
  g_autoptr(GFile) file = tacho_recording_default_output(time);
  g_assert_true(g_str_has_suffix(g_file_peek_path(file), "/Traces/trace-2025-03-09-141503.pftrace"));
}

static void
test_links_are_kept(void)
{
  g_autoptr(RigFolder) folder = rig_folder_new();
  g_autoptr(GFile) link = g_file_new_build_filename(folder, "link", NULL);
  g_assert_true(g_file_make_symbolic_link(link, "out.pftrace", NULL, NULL));
  g_autoptr(GError) error = NULL;
  g_assert_null(tacho_output_file_new(link, NULL, &error));
  g_assert_error(error, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_OUTPUT);
  g_assert_nonnull(strstr(error->message, "a link to a file that does not exist"));

  g_autofree char *path = rig_write_program(folder, "out.pftrace", OLD_CONTENTS, -1);
  g_autoptr(TachoOutputFile) file = tacho_output_file_new(link, NULL, NULL);
  g_assert_true(tacho_output_file_keep(file, NULL));
  g_assert_true(g_file_test(g_file_peek_path(link), G_FILE_TEST_IS_SYMLINK));
  struct stat status;
  g_assert_no_errno(stat(path, &status));
  g_assert_cmpint(status.st_size, ==, 0);
}

int
main(int argc, char **argv)
{
  static const TachoRecordingScope system = TACHO_RECORDING_SCOPE_SYSTEM;
  static const TachoRecordingScope command = TACHO_RECORDING_SCOPE_COMMAND;
  static const struct {
    const char *name;
    void (*run)(Fixture *f, gconstpointer scope);
    bool in_both_scopes;
  } tests[] = {
    { "cpu-time", test_cpu_time, true },
    { "duration", test_duration, true },
    { "stop", test_stop, true },
    { "cancel", test_cancel, true },
    { "killed-recorder", test_killed_recorder, true },
    { "full-disk", test_full_disk, true },
    { "failing-command", test_failing_command, true },
    { "last-error-line", test_last_error_line, true },
    { "descendants", test_descendants, true },
    { "background-is-left", test_background_is_left, true },
    { "renamed-and-gone", test_renamed_and_gone },
    { "bad-config", test_bad_config },
    { "pipe-is-checked", test_pipe_is_checked },
    { "errors-come-before-the-recorder", test_errors_come_before_the_recorder },
    { "broken-recorder", test_broken_recorder },
    { "stop-before-ready", test_stop_before_ready },
  };

  g_test_init(&argc, &argv, NULL);
  signal(SIGXFSZ, SIG_IGN);
  /* Under sudo, commands would run as a user who may not be able to reach the build. */
  g_unsetenv("SUDO_UID");

  for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
    g_autofree char *system_path = g_strconcat("/recording/system/", tests[i].name, NULL);
    g_autofree char *command_path = g_strconcat("/recording/command/", tests[i].name, NULL);
    g_test_add(system_path, Fixture, &system, set_up, tests[i].run, tear_down);
    if (tests[i].in_both_scopes)
      g_test_add(command_path, Fixture, &command, set_up, tests[i].run, tear_down);
  }
  g_test_add_func("/recording/default-output", test_default_output);
  g_test_add_func("/recording/links-are-kept", test_links_are_kept);
  return rig_test_run();
}
