/* Ready-made answers to "what should be recorded". */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The CPU preset as a packed TraceConfig: scheduling with wakeups, frequency and its limits, idle
 * states, suspend, process and thread names, and system information. */
GBytes *tacho_preset_cpu_config(void);

G_END_DECLS
