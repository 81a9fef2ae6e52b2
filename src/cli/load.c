#include "cli/load.h"

#include "cli/inputs.h"
#include "import/import.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

static void
show_progress(double fraction, gpointer user_data)
{
  if (fraction >= 0) {
    fputc('\r', stderr);
    fprintf(stderr, _("Loading… %d%%"), (int)(fraction * 100));
  }
}

TachoTrace *
tacho_cli_load(const char *path)
{
  /* The last trace goes with the process, which is far quicker than freeing its lanes one by one. */
  static TachoTrace *latest;
  g_clear_pointer(&latest, tacho_trace_unref);

  const bool on_terminal = isatty(STDERR_FILENO);
  g_autoptr(GFile) file = g_file_new_for_path(tacho_cli_trace_path(path));
  g_autoptr(GError) error = NULL;
  g_autoptr(TachoTrace) trace = tacho_import(file, on_terminal ? show_progress : NULL, NULL, NULL, &error);
  const bool loaded = trace != NULL && tacho_trace_build_indexes(trace, NULL, &error);
  if (on_terminal)
    fputs("\r\033[K", stderr);
  if (!loaded) {
    tacho_cli_fail("%s: %s", path, error->message);
    return NULL;
  }

  for (guint i = 0; i < trace->problems->len; i++) {
    const TachoProblem *problem = &g_array_index(trace->problems, TachoProblem, i);
    if (problem->is_warning)
      tacho_cli_warn("%s: %s", path, problem->message);
  }
  latest = tacho_trace_ref(trace);
  return g_steal_pointer(&trace);
}

TachoExit
tacho_cli_load_scope(const char *path, TachoCliRange *range, TachoTrace **trace, TachoScope *scope)
{
  *trace = tacho_cli_load(path);
  if (*trace == NULL)
    return TACHO_EXIT_FAILED;
  return tacho_cli_range_to_scope(range, path, *trace, scope) ? TACHO_EXIT_DONE : TACHO_EXIT_USAGE;
}
