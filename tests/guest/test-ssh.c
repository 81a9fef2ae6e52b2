/* tacho-cli with the real ssh, and the guest's real sshd and sudo. */
#include "guest/ssh.h"
#include "rig.h"
#include "target/passes.h"

#include <fcntl.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#define OUTPUT scratch_path("trace")
#define RECORD(host, ...) "record", "--device", host, "-o", OUTPUT, __VA_ARGS__
#define INSTALLED "/usr/bin/tacho-recorder"
#define AWAY "The device is away"
#define LOGIN_PROMPT "password: "
#define SUDO_PROMPT "[sudo] password on"

/* It goes on only once the test lets it. */
static const char gated_loop[] = "echo begun; until [ -e /tmp/gate ]; do sleep 0.1; done; known-loop 5000000";
static const char *real_cli;

typedef struct {
  int fd;
  GString *shown;
  size_t answered; /* how much of that has been answered */
} Terminal;

static void
free_terminal(gpointer data)
{
  Terminal *terminal = data;
  close(terminal->fd);
  g_string_free(terminal->shown, TRUE);
  g_free(terminal);
}

/* From now on tacho-cli has that terminal, or none, whatever this program has. */
static void
set_terminal(const char *path_or_null)
{
  g_autofree char *script =
      g_strdup_printf("#!/bin/sh\nexec setsid %s '%s' \"$@\" <%s\n", path_or_null != NULL ? "--ctty" : "",
                      real_cli, path_or_null != NULL ? path_or_null : "/dev/null");
  g_autofree char *path = rig_write_program(scratch_path(""), "cli", script, -1);
  g_setenv("TACHO_CLI", path, TRUE);
}

static Terminal *
open_terminal(void)
{
  Terminal *terminal = g_new(Terminal, 1);
  *terminal = (Terminal){ posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK), g_string_new(NULL) };
  g_assert_no_errno(unlockpt(terminal->fd));
  set_terminal(ptsname(terminal->fd));
  g_test_queue_destroy(free_terminal, terminal);
  return terminal;
}

static const char *
read_unanswered(Terminal *terminal)
{
  char bytes[256];
  for (ssize_t size; (size = read(terminal->fd, bytes, sizeof bytes)) > 0;)
    g_string_append_len(terminal->shown, bytes, size);
  return terminal->shown->str + terminal->answered;
}

static void
answer(Terminal *terminal, const char *prompt, const char *keys)
{
  poll_until(strstr(read_unanswered(terminal), prompt) != NULL);
  terminal->answered = terminal->shown->len;
  g_assert_cmpint(write(terminal->fd, keys, strlen(keys)), ==, (ssize_t)strlen(keys));
}

static const TachoTrace *
import_result(CliRun run)
{
  if (run.status != 0)
    g_error("tacho-cli gave status %d:\n%s", run.status, run.err);
  assert_host_is_clean();
  TachoTrace *trace = rig_import(OUTPUT);
  g_test_queue_destroy((GDestroyNotify)tacho_trace_unref, trace);
  g_assert_cmpint(time_of(trace, "known-loop"), >, 0);
  return trace;
}

static const char *
write_counting_setup(const char *events)
{
  g_autofree char *json = g_strdup_printf(
      "{'version': 1, 'durationMs': 0, 'probes': {'frequency': false}, 'pmu': {'tabs': [{'configuration': "
      "{'cpuSelected': 'armv8', 'targetCpus': '2-3', 'pmusSelected': [%s], 'readAtEverySwitch': true}}]}}",
      events);
  return scratch_write("setup.json", g_strdelimit(json, "'", '"'), strlen(json));
}

static void
uninstall_recorder(gpointer own_recorder)
{
  g_setenv("TACHO_RECORDER", own_recorder, TRUE);
  g_free(own_recorder);
  g_assert_true(
      g_spawn_sync(NULL, (char *[]){ "adb", "-s", (char *)guest_serial(), "shell", "rm", INSTALLED, NULL },
                   NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
}

/* Until the test ends, Tacho has none to push. */
static void
install_recorder(const char *owner)
{
  guest_push(g_getenv("TACHO_RECORDER_ARM64"), INSTALLED);
  guest_shell("chown %s " INSTALLED " && chmod 755 " INSTALLED, owner);
  g_test_queue_destroy(uninstall_recorder, g_strdup(g_getenv("TACHO_RECORDER")));
  g_setenv("TACHO_RECORDER", "/nonexistent", TRUE);
}

static void
test_targets(void)
{
  static const char *const rows[] = { ",state,ready", ",architecture,aarch64", ",root,no",
                                      ",sudo,yes",    ",recorder,pushed",      " counters=6" };
  set_terminal(NULL);
  const CliRun run = run_cli("targets", "--connect", " SSH://trusted@behind/ ", "--format", "csv");
  g_assert_cmpstr(run.err, ==, "");
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    assert_contains(strstr(run.out, "ssh://trusted@behind"), rows[i]);
  assert_contains(run_cli("targets", "--format", "csv").out, "ssh://trusted@behind,state,absent");
  assert_host_is_clean();
}

static void
test_recorder_of_a_user(void)
{
  set_terminal(NULL);
  install_recorder("visitor");
  assert_cli_refuses(run_cli(RECORD("trusted@guest", "--duration", "1s")), 1,
                     "where only root can change it");
}

static void
test_root_with_stacks(void)
{
  set_terminal(NULL);
  const int logins = guest_ssh_count_logged("Accepted");
  /* As on a hardened server. */
  guest_shell("mkdir -p -m 755 /var /var/lib && mount -t tmpfs -o noexec tmpfs /tmp");
  const CliRun run =
      run_cli(RECORD("ssh://root@guest", "--stacks", "--rate", "200", "--", "known-loop", "100000000"));
  g_assert_cmpstr(guest_shell("ls /tmp; umount /tmp; find /var/lib -name 'tacho-*'"), ==, "");
  import_result(run);
  g_assert_cmpint(guest_ssh_count_logged("Accepted"), ==, logins + 1);
  /* This machine has no such file at that path. */
  assert_contains(run_cli("stacks", OUTPUT).out, "main;outer_call;inner_call;hot_loop");
}

static void
test_sudo_with_passes(void)
{
  set_terminal(NULL);
  const char *setup = write_counting_setup("'L1D_CACHE_REFILL', 'L1D_CACHE', 'L1D_TLB_REFILL', 'EXC_TAKEN', "
                                           "'BR_MIS_PRED', 'BR_PRED', 'MEM_ACCESS', 'INST_RETIRED'");
  static const char command[] = "id -un; stat -c '%U %a' /tmp/tacho-* /tmp/tacho-*/tacho-recorder; "
                                "printf '[%s]\\n' \"$1\"; taskset -c 3 known-loop 5000000";
  const CliRun run =
      run_cli(RECORD("trusted@guest", "--setup", setup, "--", "sh", "-c", command, "sh", "it's \\n `!`"));
  const TachoTrace *trace = import_result(run);
#define OF_ONE_PASS "trusted\nroot 711\nroot 700\n[it's \\n `!`]\n"
  g_assert_cmpstr(run.out, ==, OF_ONE_PASS OF_ONE_PASS);
  g_assert_cmpuint(count_for_threads(trace, "INST_RETIRED", 3, "known-loop"), >=, 10000000);
  assert_passes_are_apart(OUTPUT, trace, 2);
}

/* Each password is asked for until it is right, and sudo's never again. */
static void
test_passwords_and_lost_connection(void)
{
  install_recorder("root");
  Terminal *terminal = open_terminal();
  GSubprocess *cli = start_cli(RECORD("admin@by-password", "--setup", write_counting_setup("'INST_RETIRED'"),
                                      "--", "sh", "-c", gated_loop));
  answer(terminal, LOGIN_PROMPT, GUEST_PASSWORD "\n");
  answer(terminal, SUDO_PROMPT, "wrong\n");
  answer(terminal, SUDO_PROMPT, GUEST_PASSWORD "\n");
  poll_until(cli_has_said("begun"));
  g_assert_cmpstr(
      guest_shell(
          "grep -ls 'open [s]esame' /proc/[0-9]*/cmdline /proc/[0-9]*/environ /tmp/tacho-*/*.pftrace || :"),
      ==, "");

  guest_ssh_cut();
  poll_until(cli_has_said(AWAY));
  guest_shell("touch /tmp/gate");
  /* The command's end stops root's recorder with nobody connected. */
  poll_until(guest_adb("shell", "pidof tacho-recorder").status == 1);
  guest_shell("rm /tmp/gate");
  guest_ssh_mend();
  answer(terminal, LOGIN_PROMPT, GUEST_PASSWORD "\n");
  import_result(finish_cli(cli));
  g_assert_null(strstr(read_unanswered(terminal), "password"));
  assert_contains(terminal->shown->str, "That was not accepted");
  g_assert_null(strstr(terminal->shown->str, GUEST_PASSWORD));
}

static void
test_refused_reconnection_and_fetch(void)
{
  install_recorder("root");
  set_terminal(NULL);
  GSubprocess *cli = start_cli(RECORD("ssh://trusted@guest", "--setup",
                                      write_counting_setup("'INST_RETIRED'"), "--", "sh", "-c", gated_loop));
  poll_until(cli_has_said("begun"));
  guest_ssh_cut();
  poll_until(cli_has_said(AWAY));
  assert_cli_refuses(run_cli("fetch"), 1, "No recording waits");
  guest_ssh_set_key(GUEST_KEY_CHANGED);
  guest_ssh_mend();
  const CliRun left = finish_cli(cli);
  g_assert_cmpint(left.status, ==, 1);
  assert_contains(left.err, "has changed");
  assert_contains(left.err, "The recording is safe on the device");

  guest_ssh_set_key(GUEST_KEY_KNOWN);
  guest_shell("touch /tmp/gate");
  const CliRun run = run_cli("fetch", "--device", "trusted@guest");
  guest_shell("rm /tmp/gate");
  import_result(run);
  assert_contains(run.out, OUTPUT);
}

static void
test_host_keys(void)
{
  set_terminal(NULL);
  const int logins = guest_ssh_count_logged("Accepted");
  guest_ssh_set_key(GUEST_KEY_CHANGED);
  CliRun run = run_cli(RECORD("root@guest", "--duration", "1s"));
  assert_cli_refuses(run, 1, "The host key of guest has changed");
  assert_contains(run.err, guest_ssh_fingerprint());
  assert_contains(run.err, "known_hosts:1");

  guest_ssh_set_key(GUEST_KEY_UNKNOWN);
  run = run_cli(RECORD("root@guest", "--duration", "1s"));
  assert_cli_refuses(run, 1, "there is no terminal to ask on");
  assert_contains(run.err, guest_ssh_fingerprint());

  Terminal *terminal = open_terminal();
  GSubprocess *cli = start_cli("targets", "--connect", "root@guest");
  answer(terminal, "(yes/no", "no\n");
  assert_cli_refuses(finish_cli(cli), 1, "was not accepted");
  assert_contains(terminal->shown->str, guest_ssh_fingerprint());
  g_assert_cmpstr(guest_ssh_known_hosts(), ==, "");
  g_assert_cmpint(guest_ssh_count_logged("Accepted"), ==, logins);
  guest_ssh_set_key(GUEST_KEY_KNOWN);
}

static void
test_refusals(void)
{
  const int failures = guest_ssh_count_logged("Failed");
  set_terminal(NULL);
  assert_cli_refuses(run_cli(RECORD("admin@by-password", "--duration", "1s")), 1,
                     "Use a key that your ssh agent holds");

  Terminal *terminal = open_terminal();
  GSubprocess *cli = start_cli(RECORD("admin@by-password", "--duration", "1s"));
  answer(terminal, LOGIN_PROMPT, "\003");
  g_assert_cmpint(finish_cli(cli).status, ==, -1);
  struct termios settings;
  g_assert_no_errno(tcgetattr(terminal->fd, &settings));
  g_assert_true(settings.c_lflag & ECHO);

  cli = start_cli(RECORD("visitor@guest", "--stacks", "--duration", "1s"));
  answer(terminal, SUDO_PROMPT, GUEST_PASSWORD "\n");
  const CliRun run = finish_cli(cli);
  assert_cli_refuses(run, 1, "Log in as root, or as a user whom sudo lets run any command");
  assert_contains(run.err, "sudoers");
  /* No unanswered question became an empty password. */
  g_assert_cmpint(guest_ssh_count_logged("Failed"), ==, failures);
  assert_host_is_clean();
}

/* On their one CPU, a loop of the highest priority starves one of the lowest. */
static void
test_flight_until_a_wait(void)
{
  static const char script[] = "sleep 1.5; known-loop 100000000 & renice -n 19 -p $!; sudo renice -n -20 -p "
                               "$$; known-loop 100000000; sleep 20";
  set_terminal(NULL);
  const CliRun run = run_cli(RECORD("ssh://trusted@guest", "--last", "1s", "--waited", "100ms", "--stop",
                                    "--", "taskset", "1", "sh", "-c", script));
  g_assert_cmpstr(run.err, ==, "");
  assert_contains(run.out, "waited");
  g_assert_cmpint(run.status, ==, 0);
  assert_host_is_clean();
  assert_contains(run_cli("watch", OUTPUT, "--waited", "100ms").out, "waited");
}

int
main(int argc, char **argv)
{
  guest_test_init(&argc, &argv);
  guest_allow_ssh();
  real_cli = g_intern_string(g_getenv("TACHO_CLI"));
  g_test_add_func("/guest-ssh/targets", test_targets);
  g_test_add_func("/guest-ssh/recorder-of-a-user", test_recorder_of_a_user);
  g_test_add_func("/guest-ssh/root-with-stacks", test_root_with_stacks);
  g_test_add_func("/guest-ssh/sudo-with-passes", test_sudo_with_passes);
  g_test_add_func("/guest-ssh/passwords-and-lost-connection", test_passwords_and_lost_connection);
  g_test_add_func("/guest-ssh/refused-reconnection-and-fetch", test_refused_reconnection_and_fetch);
  g_test_add_func("/guest-ssh/host-keys", test_host_keys);
  g_test_add_func("/guest-ssh/refusals", test_refusals);
  g_test_add_func("/guest-ssh/flight-until-a-wait", test_flight_until_a_wait);
  return rig_test_run();
}
