/* polkit's password prompt in the terminal, for a session that has no authentication agent. pkexec has one of
 * its own, but in polkit 122 that rejects even the right password. */
#pragma once

#include <gio/gio.h>

typedef struct TachoTerminalAgent TachoTerminalAgent;

/* Blocks until the agent answers for this process, or has given up. NULL if pkttyagent cannot be run. */
TachoTerminalAgent *tacho_terminal_agent_new(GCancellable *cancellable);
/* On the same thread. */
void tacho_terminal_agent_free(TachoTerminalAgent *agent);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoTerminalAgent, tacho_terminal_agent_free)
