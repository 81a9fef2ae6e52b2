/* tacho-cli record, as its users run it. As root, the tests of an ordinary user become "nobody". */
#include "rig.h"

#include <glib/gstdio.h>
#include <grp.h>
#include <pty.h>
#include <signal.h>
#include <unistd.h>
#include <utmp.h>

enum {
  NOBODY = 65534
};

typedef struct {
  /* Holds copies of the programs, since "nobody" may not be able to reach the build. */
  RigFolder *folder;
  char *cli, *workload, *path;
  GSubprocessLauncher *launcher;
  char *printed, *complaints;
} Fixture;

static char *
copy_program(Fixture *f, const char *variable, const char *name)
{
  g_autofree char *contents = NULL;
  gsize size;
  g_assert_true(g_file_get_contents(rig_program(variable), &contents, &size, NULL));
  return rig_write_program(f->folder, name, contents, (gssize)size);
}

static void
set_up(Fixture *f, gconstpointer data)
{
  f->folder = rig_folder_new();
  f->cli = copy_program(f, "TACHO_CLI", "tacho-cli");
  f->workload = copy_program(f, "TACHO_WORKLOAD", "workload");
  f->path = g_build_filename(f->folder, "out.pftrace", NULL);
  g_autofree char *recorder = copy_program(f, "TACHO_RECORDER", "tacho-recorder");

  f->launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_subprocess_launcher_set_cwd(f->launcher, f->folder);
  g_subprocess_launcher_setenv(f->launcher, "TACHO_RECORDER", recorder, TRUE);
  /* The real pkexec must never be found. */
  g_subprocess_launcher_setenv(f->launcher, "PATH", f->folder, TRUE);
  g_subprocess_launcher_unsetenv(f->launcher, "SUDO_UID");
}

static void
tear_down(Fixture *f, gconstpointer data)
{
  g_object_unref(f->launcher);
  g_free(f->printed);
  g_free(f->complaints);
  g_free(f->cli);
  g_free(f->workload);
  g_free(f->path);
  rig_folder_free(f->folder);
}

static void
become_ordinary(gpointer data)
{
  if (getuid() == 0 && (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0))
    _exit(EXIT_FAILURE);
}

static GSubprocess *
spawn(Fixture *f, const char *arguments)
{
  g_autofree char *line = g_strconcat("tacho-cli record ", arguments, NULL);
  g_auto(GStrv) argv = NULL;
  g_assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
  g_free(argv[0]);
  argv[0] = g_strdup(f->cli);
  GSubprocess *process = g_subprocess_launcher_spawnv(f->launcher, (const char *const *)argv, NULL);
  g_assert_nonnull(process);
  return process;
}

static int
await_exit(Fixture *f, GSubprocess *process)
{
  g_clear_pointer(&f->printed, g_free);
  g_clear_pointer(&f->complaints, g_free);
  g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &f->printed, &f->complaints, NULL));
  g_test_message("%s", f->complaints);
  /* That is true of most virtual machines, and no concern of these tests. */
  GString *rest = g_string_new(f->complaints);
  g_string_replace(
      rest,
      "tacho-cli: warning: The target has no CPU frequency driver, so the trace will have no frequencies\n",
      "", 1);
  g_free(f->complaints);
  f->complaints = g_string_free(rest, FALSE);
  g_assert_true(g_subprocess_get_if_exited(process));
  return g_subprocess_get_exit_status(process);
}

static int
record(Fixture *f, const char *arguments)
{
  g_autoptr(GSubprocess) process = spawn(f, arguments);
  return await_exit(f, process);
}

static void
assert_one_complaint(Fixture *f, const char *words)
{
  g_assert_nonnull(strstr(f->complaints, words));
  g_assert_cmpstr(strchr(f->complaints, '\n'), ==, "\n");
  g_assert_false(g_file_test(f->path, G_FILE_TEST_EXISTS));
}

static void
test_wrong_usage(Fixture *f, gconstpointer data)
{
  static const struct {
    const char *arguments, *words;
  } cases[] = {
    { "", "-o FILE" },
    { "-o out.pftrace --preset gpu", "no preset “gpu”" },
    { "-o out.pftrace --duration soon", "not a time" },
    { "-o out.pftrace --duration 0s", "longer than zero" },
    { "-o out.pftrace --command-only", "needs a command" },
    { "-o out.pftrace workload", "after “--”" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_cmpint(record(f, cases[i].arguments), ==, 2);
    assert_one_complaint(f, cases[i].words);
  }
}

static void
test_command_only_without_rights(Fixture *f, gconstpointer data)
{
  g_subprocess_launcher_set_child_setup(f->launcher, become_ordinary, NULL, NULL);
  const int64_t stolen = rig_stolen_time();
  if (record(f, "--command-only -o out.pftrace -- workload threads") != 0) {
    assert_one_complaint(f, "Recording a single command");
    g_test_skip(g_strchomp(f->complaints));
    return;
  }

  g_assert_cmpstr(f->complaints, ==, "");
  g_autoptr(TachoTrace) trace = rig_import(f->path);
  g_assert_true(trace->command_only);
  rig_assert_workers(trace, f->printed, stolen);
  rig_assert_perfetto_accepts(f->path);
}

static void
test_refusals(Fixture *f, gconstpointer data)
{
  /* What pkexec 122 prints. */
  static const struct {
    int status;
    const char *message, *words;
  } cases[] = {
    { 126, "Error executing command as another user: Request dismissed", "prompt was dismissed" },
    { 127, "Error executing command as another user: Not authorized", "password was wrong" },
    { 127, "Error executing command as another user: No authentication agent found.",
      "no polkit authentication" },
    { 127, "Error getting authority: Error initializing authority: Could not connect", "is not running" },
    { 127, "PolicyKit1.Error.Failed: No session for cookie\nNot authorized", "use sudo" },
    { 127, "pkexec must be setuid root", "pkexec must be setuid root" },
  };

  g_subprocess_launcher_set_child_setup(f->launcher, become_ordinary, NULL, NULL);
  if (record(f, "-o out.pftrace -- workload threads") == 0) {
    g_test_skip("this machine lets ordinary users record the whole system");
    return;
  }
  assert_one_complaint(f, "pkexec, which asks for them, is not installed");
  g_assert_true(strstr(f->complaints, "--command-only") != NULL ||
                strstr(f->complaints, "single command") != NULL);

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\necho '%s' >&2\nexit %d\n", cases[i].message, cases[i].status);
    g_free(rig_write_program(f->folder, "pkexec", script, -1));
    g_assert_cmpint(record(f, "-o out.pftrace -- workload threads"), ==, 1);
    assert_one_complaint(f, cases[i].words);
    g_assert_cmpstr(f->printed, ==, "");
  }
}

static void
test_terminal_agent(Fixture *f, gconstpointer data)
{
  /* The agent must be there for pkexec's parent before pkexec asks, and leave a desktop's agent in charge. */
  g_free(rig_write_program(f->folder, "pkttyagent",
                           "#!/bin/sh\necho $$ \"$*\" >agent\nexec /bin/sleep 600 >&-\n", -1));
  g_free(rig_write_program(f->folder, "pkexec",
                           "#!/bin/sh\nread -r pid options <agent\n"
                           "[ \"$options\" = \"--process=$PPID --fallback --notify-fd=1\" ] && kill -0 $pid "
                           "&& [ \"$2\" = --record ] && exit 126\nexit 127\n",
                           -1));
  g_subprocess_launcher_set_child_setup(f->launcher, become_ordinary, NULL, NULL);
  if (record(f, "-o out.pftrace -- workload threads") == 0) {
    g_test_skip("this machine lets ordinary users record the whole system");
    return;
  }
  assert_one_complaint(f, "prompt was dismissed");

  g_autofree char *path = g_build_filename(f->folder, "agent", NULL), *agent = NULL;
  g_assert_true(g_file_get_contents(path, &agent, NULL, NULL));
  g_assert_cmpint(kill((pid_t)g_ascii_strtoll(agent, NULL, 10), 0), ==, -1);
}

static void
test_sudo(Fixture *f, gconstpointer data)
{
  if (getuid() != 0) {
    g_test_skip("only root can stand in for sudo");
    return;
  }
  if (rig_skip_without_system_rights())
    return;
  g_subprocess_launcher_setenv(f->launcher, "SUDO_UID", "65534", TRUE);
  g_assert_cmpint(record(f, "-o out.pftrace -- /bin/sh -c '/usr/bin/id -u; /usr/bin/id -G'"), ==, 0);
  g_assert_cmpstr(f->printed, ==, "65534\n65534\n");

  GStatBuf status;
  g_assert_no_errno(g_stat(f->path, &status));
  g_assert_cmpuint(status.st_uid, ==, NOBODY);
}

static void
lead_process_group(gpointer data)
{
  setpgid(0, 0);
  signal(SIGINT, SIG_DFL);
}

/* A terminal sends it to the recorder and the command as well. */
static void
test_ctrl_c(Fixture *f, gconstpointer data)
{
  if (rig_skip_without_command_rights())
    return;
  g_subprocess_launcher_set_child_setup(f->launcher, lead_process_group, NULL, NULL);
  g_autoptr(GSubprocess) process =
      spawn(f, "--command-only -o out.pftrace -- /bin/sh -c 'echo; exec /bin/sleep 600'");
  char newline;
  g_assert_cmpint(g_input_stream_read(g_subprocess_get_stdout_pipe(process), &newline, 1, NULL, NULL), ==, 1);

  const pid_t group = (pid_t)g_ascii_strtoll(g_subprocess_get_identifier(process), NULL, 10);
  g_assert_no_errno(killpg(group, SIGINT));
  g_assert_cmpint(await_exit(f, process), ==, 0);
  g_assert_cmpstr(f->complaints, ==, "");
  g_autoptr(TachoTrace) trace = rig_import(f->path);
  g_assert_true(trace->has_sched);
  g_assert_false(rig_has_problem(trace, "unfinished"));
}

static void
take_terminal(gpointer terminal)
{
  signal(SIGINT, SIG_DFL);
  if (login_tty(dup(GPOINTER_TO_INT(terminal))) != 0)
    _exit(EXIT_FAILURE);
}

static void
test_terminal(Fixture *f, gconstpointer data)
{
  if (rig_skip_without_command_rights())
    return;
  int keyboard;
  int terminal;
  g_assert_no_errno(openpty(&keyboard, &terminal, NULL, NULL, NULL));
  g_subprocess_launcher_set_child_setup(f->launcher, take_terminal, GINT_TO_POINTER(terminal), NULL);
  /* The job ignores the hangup at the end of the session, as well as Ctrl+C. */
  g_autoptr(GSubprocess) process =
      spawn(f, "--command-only -o out.pftrace -- /bin/sh -c "
               "'trap \"\" HUP; read name; (trap \"\" INT; /bin/sleep 60 & echo $! > $name); read name'");
  g_assert_cmpint(write(keyboard, "job\n", 4), ==, 4);
  const pid_t job = rig_take_pid(f->folder, "job");
  g_assert_cmpint(write(keyboard, "\003", 1), ==, 1);
  g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
  rig_await_exit(job);
  close(terminal);
  close(keyboard);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add("/record/wrong-usage", Fixture, NULL, set_up, test_wrong_usage, tear_down);
  g_test_add("/record/command-only-without-rights", Fixture, NULL, set_up, test_command_only_without_rights,
             tear_down);
  g_test_add("/record/refusals", Fixture, NULL, set_up, test_refusals, tear_down);
  g_test_add("/record/terminal-agent", Fixture, NULL, set_up, test_terminal_agent, tear_down);
  g_test_add("/record/sudo", Fixture, NULL, set_up, test_sudo, tear_down);
  g_test_add("/record/ctrl-c", Fixture, NULL, set_up, test_ctrl_c, tear_down);
  g_test_add("/record/terminal", Fixture, NULL, set_up, test_terminal, tear_down);
  return rig_test_run();
}
