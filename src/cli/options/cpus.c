#include "cli/options/cpus.h"

#include "base/cpu-list.h"
#include "cli/messages.h"

#include <glib/gi18n.h>

bool
tacho_cli_choose_cpus(GStrv lists, TachoScope *scope)
{
  g_autofree char *text = g_strjoinv(",", lists);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) cpus = tacho_cpu_list_parse(text, &error);
  if (cpus != NULL)
    scope->cpus = tacho_cpu_choice_new(scope->trace, cpus);
  g_autoptr(GArray) found = tacho_scope_dup_cpus(scope, TACHO_ANY_CLUSTER);
  if (cpus == NULL)
    tacho_cli_misused("--cpu: %s", error->message);
  else if (found->len == 0 || cpus->len == 0)
    tacho_cli_misused(_("--cpu: the trace has none of the CPUs “%s”"), text);
  return cpus != NULL && cpus->len > 0 && found->len > 0;
}
