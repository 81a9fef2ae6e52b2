/* tacho-cli compare */
#include "analysis/compare-runs.h"
#include "base/format.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/specs.h"
#include "cli/output.h"

#include <glib/gi18n.h>

enum {
  FEWEST_RUNS_TO_JUDGE = 3
};

typedef struct {
  char *format_name, *kind_name, *limit_text;
  GStrv processes;
  TachoCliRange range, after_range;
  TachoCliSpecs specs;
  GPtrArray *paths[2]; /* by TachoSide; they borrow the arguments */

  TachoTableFormat format;
  TachoComparison kinds;
  double limit; /* INFINITY without one */
} Options;

static void
clear_options(Options *options)
{
  g_free(options->format_name);
  g_free(options->kind_name);
  g_free(options->limit_text);
  g_strfreev(options->processes);
  tacho_cli_range_clear(&options->range);
  tacho_cli_range_clear(&options->after_range);
  tacho_cli_specs_clear(&options->specs);
  g_ptr_array_unref(options->paths[TACHO_SIDE_BEFORE]);
  g_ptr_array_unref(options->paths[TACHO_SIDE_AFTER]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* A shell's pattern gives --before several values, and GLib gives an option only one. */
static void
take_runs(Options *options, int *argc, char **argv)
{
  static const char *const names[] = { [TACHO_SIDE_BEFORE] = "--before", [TACHO_SIDE_AFTER] = "--after" };
  GPtrArray *paths = NULL;
  int kept = 1;
  for (int i = 1; i < *argc; i++) {
    const bool is_option = argv[i][0] == '-' && argv[i][1] != '\0';
    const char *value = is_option ? NULL : argv[i];
    paths = is_option ? NULL : paths;
    for (size_t side = 0; is_option && side < G_N_ELEMENTS(names); side++) {
      const char *rest = g_str_has_prefix(argv[i], names[side]) ? argv[i] + strlen(names[side]) : "x";
      if (*rest == '\0' || *rest == '=') {
        paths = options->paths[side];
        value = *rest == '=' ? rest + 1 : NULL;
      }
    }
    if (paths == NULL)
      argv[kept++] = argv[i];
    else if (value != NULL)
      g_ptr_array_add(paths, (gpointer)value);
  }
  *argc = kept;
}

static bool
parse_limit(Options *options)
{
  options->limit = INFINITY;
  if (options->limit_text == NULL)
    return true;
  char *end;
  const char *text = g_strstrip(options->limit_text);
  options->limit = g_ascii_strtod(text, &end);
  if (end > text && isfinite(options->limit) && options->limit >= 0 && strspn(end, " %") == strlen(end))
    return true;
  tacho_cli_misused(_("--fail-above: “%s” is not a percentage, such as 5 or 2.5"), text);
  return false;
}

/* Without --before and --after, puts the two traces in their place. */
static bool
parse_arguments(int argc, char **argv, Options *options, bool *has_runs)
{
  static const char *const kinds[] = { "all", "cpu", "waits", "residency", "metrics", NULL };
  g_auto(GStrv) taken = NULL; /* those two are here for the help */
  const GOptionEntry entries[] = {
    { "kind", 0, 0, G_OPTION_ARG_STRING, &options->kind_name,
      N_("all (the default), cpu, waits, residency or metrics"), N_("KIND") },
    { "before", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &taken, N_("Several runs in place of BEFORE"),
      N_("TRACE…") },
    { "after", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &taken, N_("Several runs in place of AFTER"),
      N_("TRACE…") },
    { "process", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->processes,
      N_("Only this program; may be repeated"), N_("NAME") },
    { "fail-above", 0, 0, G_OPTION_ARG_STRING, &options->limit_text,
      N_("Exit with 3 if a time rose by more than this, beyond the noise"), N_("PERCENT") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &options->format_name, N_("table (the default), csv or json"),
      N_("FORMAT") },
    TACHO_CLI_SPEC_OPTIONS(options->specs),
    TACHO_CLI_RANGE_OPTIONS(options->range),
    { "after-from", 0, 0, G_OPTION_ARG_FILENAME, &options->after_range.from_text,
      N_("In AFTER, start here instead"), N_("TIME") },
    { "after-to", 0, 0, G_OPTION_ARG_FILENAME, &options->after_range.to_text,
      N_("In AFTER, end here instead"), N_("TIME") },
    G_OPTION_ENTRY_NULL,
  };
  GPtrArray *before = options->paths[TACHO_SIDE_BEFORE], *after = options->paths[TACHO_SIDE_AFTER];
  guint kind = 0;
  take_runs(options, &argc, argv);
  if (!tacho_cli_parse(_("BEFORE AFTER"),
                       _("Print the differences between two traces, or two ranges, the largest first."),
                       entries, &argc, &argv) ||
      !tacho_cli_parse_format(options->format_name, &options->format) ||
      !tacho_cli_parse_word("--kind", options->kind_name, kinds, &kind) ||
      !tacho_cli_range_resolve(&options->range, NULL) ||
      !tacho_cli_range_resolve(&options->after_range, NULL) || !parse_limit(options))
    return false;
  options->kinds = kind == 0 ? TACHO_COMPARE_ALL : 1U << (kind - 1);
  const bool has_lists = before->len + after->len > 0;
  *has_runs = has_lists || options->processes != NULL;
  if (!has_lists && (argc == 3 || (argc == 4 && strcmp(argv[1], "--") == 0))) {
    g_ptr_array_add(before, argv[argc - 2]);
    g_ptr_array_add(after, argv[argc - 1]);
  }
  if (has_lists && (before->len == 0 || after->len == 0 || argc > 1))
    tacho_cli_misused(_("Name runs after both --before and --after, and nowhere else"));
  else if (before->len == 0)
    tacho_cli_misused(_("Name two traces; see “%s --help”"), g_get_prgname());
  else if (options->limit_text != NULL && MIN(before->len, after->len) < FEWEST_RUNS_TO_JUDGE)
    tacho_cli_misused(
        _("--fail-above needs at least %d runs after --before and after --after, to tell the noise"),
        FEWEST_RUNS_TO_JUDGE);
  else if (options->limit_text != NULL && !(options->kinds & TACHO_COMPARE_CPU_TIME))
    tacho_cli_misused(_("--fail-above judges CPU time, which this --kind leaves out"));
  else
    return true;
  return false;
}

static bool
find_scope(Options *options, TachoSide side, const char *path, const TachoTrace *trace, TachoScope *scope)
{
  const bool has_own_range = options->after_range.from_text != NULL || options->after_range.to_text != NULL;
  return tacho_cli_range_to_scope(side == TACHO_SIDE_AFTER && has_own_range ? &options->after_range
                                                                            : &options->range,
                                  path, trace, scope);
}

static TachoExit
compare_two(Options *options)
{
  const char *before_path = options->paths[TACHO_SIDE_BEFORE]->pdata[0],
             *after_path = options->paths[TACHO_SIDE_AFTER]->pdata[0];
  g_autoptr(TachoTrace) before = tacho_cli_load(before_path);
  if (before == NULL)
    return TACHO_EXIT_FAILED;
  g_autoptr(TachoTrace) after =
      strcmp(before_path, after_path) == 0 ? tacho_trace_ref(before) : tacho_cli_load(after_path);
  if (after == NULL)
    return TACHO_EXIT_FAILED;
  TachoScope before_scope, after_scope;
  if (!find_scope(options, TACHO_SIDE_BEFORE, before_path, before, &before_scope) ||
      !find_scope(options, TACHO_SIDE_AFTER, after_path, after, &after_scope))
    return TACHO_EXIT_USAGE;
  g_autoptr(TachoSpecBindings) before_bindings = tacho_cli_specs_new_bindings(&options->specs, before);
  g_autoptr(TachoSpecBindings) after_bindings = tacho_cli_specs_new_bindings(&options->specs, after);
  g_autoptr(TachoReport) report = tacho_compare_report(&before_scope, before_bindings, &after_scope,
                                                       after_bindings, options->kinds, NULL);
  return tacho_cli_print_report(report, options->format);
}

static TachoExit
add_runs(Options *options, TachoSide side, TachoRuns *runs)
{
  for (guint i = 0; i < options->paths[side]->len; i++) {
    const char *path = g_ptr_array_index(options->paths[side], i);
    g_autoptr(TachoTrace) trace = tacho_cli_load(path);
    TachoScope scope;
    if (trace == NULL)
      return TACHO_EXIT_FAILED;
    if (!find_scope(options, side, path, trace, &scope))
      return TACHO_EXIT_USAGE;
    g_autoptr(TachoSpecBindings) bindings = tacho_cli_specs_new_bindings(&options->specs, trace);
    if (!tacho_runs_add(runs, side, &scope, bindings, NULL))
      tacho_cli_warn(_("%s: This run is left out, because too much of it is missing"), path);
  }
  return tacho_runs_count(runs, side) >= (options->limit_text != NULL ? FEWEST_RUNS_TO_JUDGE : 1)
             ? TACHO_EXIT_DONE
             : tacho_cli_fail(_("Too few runs are left to compare"));
}

static TachoExit
compare_runs(Options *options)
{
  g_autoptr(TachoRuns) runs = tacho_runs_new(options->kinds, (const char *const *)options->processes);
  TachoExit status = add_runs(options, TACHO_SIDE_BEFORE, runs);
  if (status != TACHO_EXIT_DONE || (status = add_runs(options, TACHO_SIDE_AFTER, runs)) != TACHO_EXIT_DONE)
    return status;
  if (!tacho_runs_have_cpu_time(runs) &&
      (options->limit_text != NULL || (options->processes != NULL && options->kinds == TACHO_COMPARE_ALL)))
    return tacho_cli_fail(
        _("The runs have no CPU times; record the scheduling, with perf by --switch-events --sample-cpu"));
  if (tacho_runs_find_absent_process(runs) != NULL)
    return tacho_cli_fail(_("No run has a process “%s”"), tacho_runs_find_absent_process(runs));
  uint32_t above_limit;
  g_autoptr(TachoReport) report = tacho_runs_report(runs, TACHO_COMPARE_ALL, options->limit, &above_limit);
  status = tacho_cli_print_report(report, options->format);
  if (status != TACHO_EXIT_DONE || above_limit == 0)
    return status;
  tacho_cli_fail(ngettext("%u time rose by more than %s, beyond the noise",
                          "%u times rose by more than %s, beyond the noise", above_limit),
                 above_limit, tacho_format_percent(options->limit).text);
  return TACHO_EXIT_ABOVE_LIMIT;
}

TachoExit
tacho_cli_compare(int argc, char **argv)
{
  g_auto(Options) options = { .after_range.owner = TACHO_RANGE_OF_AFTER,
                              .paths = { g_ptr_array_new(), g_ptr_array_new() },
                              .format = TACHO_TABLE_FORMAT_ALIGNED };
  bool has_runs;
  if (!parse_arguments(argc, argv, &options, &has_runs))
    return TACHO_EXIT_USAGE;
  const TachoExit status = tacho_cli_specs_load(&options.specs);
  if (status != TACHO_EXIT_DONE)
    return status;
  for (size_t side = 0; side < G_N_ELEMENTS(options.paths); side++)
    for (guint i = 0; i < options.paths[side]->len; i++)
      if (!tacho_cli_check_input(tacho_cli_trace_path(g_ptr_array_index(options.paths[side], i)), NULL))
        return TACHO_EXIT_USAGE;
  return has_runs ? compare_runs(&options) : compare_two(&options);
}
