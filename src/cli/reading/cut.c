#include "cut/cut.h"
#include "analysis/thread-match.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"

#include <glib/gi18n.h>

static const char *
name_of(const TachoTrace *trace, TachoProcessId id)
{
  return tacho_trace_string(trace, tacho_trace_process(trace, id)->name);
}

/* By its whole name, or that of its program without the folder. */
static bool
has_name(const char *name_or_null, const char *text)
{
  return tacho_thread_name_matches(name_or_null, text) ||
         (name_or_null != NULL && *name_or_null == '/' && strcmp(strrchr(name_or_null, '/') + 1, text) == 0);
}

static void
refuse_process(const TachoTrace *trace, const char *text)
{
  g_autofree char *wanted = tacho_fold(text);
  for (TachoProcessId id = 0; *wanted != '\0' && id < trace->processes->len; id++) {
    g_autofree char *name = name_of(trace, id) != NULL ? tacho_fold(name_of(trace, id)) : NULL;
    if (name != NULL && strstr(name, wanted) != NULL) {
      tacho_cli_fail(_("The trace has no process “%s”; did you mean “%s”?"), text, name_of(trace, id));
      return;
    }
  }
  tacho_cli_fail(_("The trace has no process “%s”; “tacho-cli export --table threads” lists them"), text);
}

static bool
choose_processes(const TachoTrace *trace, char *const *texts, bool *chosen)
{
  for (; *texts != NULL; texts++) {
    g_autofree char *text = g_strstrip(g_utf8_make_valid(*texts, -1));
    const int32_t pid = tacho_thread_parse_tid(text);
    bool is_found = false;
    for (TachoProcessId id = 0; id < trace->processes->len; id++)
      if ((pid != 0 && tacho_trace_process(trace, id)->pid == pid) || has_name(name_of(trace, id), text) ||
          has_name(name_of(trace, id), *texts))
        is_found = chosen[id] = true;
    if (!is_found) {
      refuse_process(trace, text);
      return false;
    }
  }
  return true;
}

static TachoExit
save(const TachoTrace *trace, const TachoCutOptions *options, const char *output)
{
  g_autoptr(GFile) file = g_file_new_for_path(output);
  g_autoptr(GError) error = NULL;
  g_autoptr(TachoCutResult) result = tacho_cut_save(trace, options, file, NULL, NULL, &error);
  if (result == NULL)
    return tacho_cli_fail("%s: %s", output, error->message);
  g_autofree char *size = g_format_size(result->size);
  /* Translators: a duration, a file's name, and its size. */
  tacho_cli_inform(_("Saved %s to %s (%s)"), tacho_format_duration(options->end - options->start).text,
                   output, size);
  for (guint i = 0; i < result->left_out->len; i++)
    tacho_cli_inform(_("Left out: %s"), (const char *)result->left_out->pdata[i]);
  return TACHO_EXIT_DONE;
}

TachoExit
tacho_cli_cut(int argc, char **argv)
{
  g_autofree char *output = NULL;
  g_auto(GStrv) processes = NULL;
  gboolean is_anonymous = FALSE;
  g_auto(TachoCliRange) range = { 0 };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The trace to write"), N_("FILE") },
    TACHO_CLI_RANGE_OPTIONS(range),
    { "process", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &processes,
      N_("Keep this process, and only the scheduling of the others; may be repeated"), N_("PID|NAME") },
    { "anonymous", 0, 0, G_OPTION_ARG_NONE, &is_anonymous,
      N_("Drop command lines and logs; processes that --process does not name keep only their scheduling, "
         "under an alias"),
      NULL },
    G_OPTION_ENTRY_NULL,
  };
  const char *path = tacho_cli_parse_with_trace(_("Save a range of a trace as a small Perfetto trace."),
                                                entries, argc, argv);
  if (path == NULL || !tacho_cli_range_resolve(&range, NULL))
    return TACHO_EXIT_USAGE;
  if (output == NULL || *output == '\0' || strcmp(output, "-") == 0)
    return tacho_cli_misused(_("Name the trace to write with -o FILE"));
  if (!tacho_cli_check_input(tacho_cli_trace_path(path), output))
    return TACHO_EXIT_USAGE;

  g_autoptr(TachoTrace) trace = tacho_cli_load(path);
  if (trace == NULL)
    return TACHO_EXIT_FAILED;
  if (!tacho_cli_range_resolve(&range, trace))
    return TACHO_EXIT_USAGE;
  const TachoScope scope = tacho_scope_new(trace, range.from, range.to);
  if (trace->start == trace->end)
    return tacho_cli_fail(_("%s: The trace covers no time, so it has no range to save"), path);
  if (scope.start == scope.end)
    return tacho_cli_fail(_("%s: --from and --to cover none of the trace, which lasts %s"), path,
                          tacho_format_duration(trace->end - trace->start).text);
  g_autofree bool *chosen = processes != NULL ? g_new0(bool, trace->processes->len + 1) : NULL;
  if (processes != NULL && !choose_processes(trace, processes, chosen))
    return TACHO_EXIT_FAILED;
  return save(trace, &(TachoCutOptions){ scope.start, scope.end, chosen, is_anonymous }, output);
}
