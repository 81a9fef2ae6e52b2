#include "trace/problems.h"

#include <glib/gi18n.h>

bool
tacho_trace_has_problem(const TachoTrace *trace, const char *key)
{
  for (guint i = 0; i < trace->problems->len; i++)
    if (strcmp(g_array_index(trace->problems, TachoProblem, i).key, key) == 0)
      return true;
  return false;
}

const char *
tacho_trace_find_chief_warning(const TachoTrace *trace, guint *count)
{
  static const char *const losses[] = { "cut_off",     "unfinished",         "damaged",
                                        "events_lost", "kernel_buffer_full", "overwritten",
                                        "discarded",   "packets_lost",       "samples_lost",
                                        NULL };
  const TachoProblem *chief = NULL;
  for (guint i = 0; i < trace->problems->len; i++) {
    const TachoProblem *problem = &g_array_index(trace->problems, TachoProblem, i);
    *count += problem->is_warning;
    if (problem->is_warning &&
        (chief == NULL || (g_strv_contains(losses, problem->key) && !g_strv_contains(losses, chief->key))))
      chief = problem;
  }
  return chief != NULL ? chief->message : NULL;
}

char *
tacho_warnings_dup_summary(const char *chief, guint count)
{
  if (count <= 1)
    return g_strdup(chief);
  return g_strdup_printf(ngettext("%s (and %u more warning)", "%s (and %u more warnings)", count - 1), chief,
                         count - 1);
}
