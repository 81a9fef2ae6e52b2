#include "target/local/terminal-agent.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "target/process/sandbox.h"

struct TachoTerminalAgent {
  GSubprocess *subprocess;
};

static void
end_with_parent(gpointer unused)
{
  prctl(PR_SET_PDEATHSIG, SIGTERM);
}

TachoTerminalAgent *
tacho_terminal_agent_new(GCancellable *cancellable)
{
  /* There pkexec is the child of a process on the host, which polkit asks about in our place. */
  if (tacho_is_sandboxed())
    return NULL;

  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
  g_autofree char *process = g_strdup_printf("--process=%d", getpid());
  GSubprocess *subprocess =
      g_subprocess_launcher_spawn(launcher, NULL, "pkttyagent", process, "--fallback", "--notify-fd=1", NULL);
  if (subprocess == NULL)
    return NULL;

  /* It prints to the terminal itself, and closes this pipe once it is registered. */
  g_input_stream_skip(g_subprocess_get_stdout_pipe(subprocess), 1, cancellable, NULL);
  TachoTerminalAgent *agent = g_new(TachoTerminalAgent, 1);
  agent->subprocess = subprocess;
  return agent;
}

void
tacho_terminal_agent_free(TachoTerminalAgent *agent)
{
  /* It turns the terminal's echo on again as it ends. */
  g_subprocess_send_signal(agent->subprocess, SIGTERM);
  g_subprocess_wait(agent->subprocess, NULL, NULL);
  g_object_unref(agent->subprocess);
  g_free(agent);
}
