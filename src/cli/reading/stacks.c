/* tacho-cli stacks */
#include "analysis/profile/call-diff.h"
#include "analysis/profile/debuginfod.h"
#include "analysis/profile/elf-symbols.h"
#include "analysis/profile/remarks.h"
#include "analysis/profile/top-functions.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/range.h"
#include "cli/options/threads.h"
#include "cli/output.h"

#include <glib/gi18n.h>

enum {
  BYTES_PER_WRITE = 64 * 1024
};

typedef struct {
  char *weight, *format, *baseline;
  GStrv threads, folders;
  gboolean is_inverted, wants_table, wants_lines, asks_debuginfod;
  TachoCliRange range, baseline_range;
} Options;

static void
clear_options(Options *options)
{
  g_free(options->weight);
  g_strfreev(options->threads);
  g_free(options->format);
  g_strfreev(options->folders);
  g_free(options->baseline);
  tacho_cli_range_clear(&options->range);
  tacho_cli_range_clear(&options->baseline_range);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static bool
has_baseline_range(const Options *options)
{
  return options->baseline_range.from_text != NULL || options->baseline_range.to_text != NULL;
}

static const char *
parse_arguments(int argc, char **argv, Options *options, TachoTableFormat *format)
{
  const GOptionEntry entries[] = {
    { "weight", 0, 0, G_OPTION_ARG_FILENAME, &options->weight,
      N_("What a sample counts for: samples (the default), off-cpu, wall, or a recorded counter"),
      N_("NAME") },
    TACHO_CLI_THREAD_OPTION(options->threads),
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->folders,
      N_("Also look for symbols in this folder; may be repeated"), N_("DIR") },
    { "debuginfod", 0, 0, G_OPTION_ARG_NONE, &options->asks_debuginfod,
      N_("Download missing symbols from the servers in DEBUGINFOD_URLS") },
    { "inverted", 0, 0, G_OPTION_ARG_NONE, &options->is_inverted,
      N_("Begin each stack with the sampled function") },
    { "top", 0, 0, G_OPTION_ARG_NONE, &options->wants_table,
      N_("Print a table of the top functions instead") },
    { "lines", 0, 0, G_OPTION_ARG_NONE, &options->wants_lines,
      N_("As --top, with a row for each source line") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &options->format,
      N_("With --top: table (the default), csv or json"), N_("FORMAT") },
    TACHO_CLI_RANGE_OPTIONS(options->range),
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME, &options->baseline,
      N_("Give each stack two weights: in this earlier trace, and in TRACE"), N_("BEFORE") },
    { "baseline-from", 0, 0, G_OPTION_ARG_FILENAME, &options->baseline_range.from_text,
      N_("In BEFORE, start here instead"), N_("TIME") },
    { "baseline-to", 0, 0, G_OPTION_ARG_FILENAME, &options->baseline_range.to_text,
      N_("In BEFORE, end here instead"), N_("TIME") },
    G_OPTION_ENTRY_NULL,
  };
  const char *path = tacho_cli_parse_with_trace(
      _("Print the sampled call stacks, folded for flame graph tools, or their top functions."), entries,
      argc, argv);
  if (path == NULL || !tacho_cli_range_resolve(&options->range, NULL) ||
      !tacho_cli_range_resolve(&options->baseline_range, NULL) ||
      !tacho_cli_parse_format(options->format, format))
    return NULL;
  options->wants_table |= options->wants_lines;
  if (options->format != NULL && !options->wants_table)
    tacho_cli_misused(_("--format needs --top; folded stacks have one format"));
  else if (options->is_inverted && options->wants_table)
    tacho_cli_misused(_("--inverted does not apply to --top"));
  else if (options->baseline != NULL && options->wants_table)
    tacho_cli_misused(_("--baseline does not apply to --top"));
  else if (options->baseline == NULL && has_baseline_range(options))
    tacho_cli_misused(_("--baseline-from and --baseline-to need --baseline"));
  else if (options->baseline == NULL || tacho_cli_check_input(tacho_cli_trace_path(options->baseline), NULL))
    return path;
  return NULL;
}

/* Stacks at switches are of another kind, which nobody takes for part of the default. */
static void
mention_other_events(const TachoTrace *trace, const GArray *weights)
{
  g_autoptr(GString) others = g_string_new(NULL);
  for (guint i = 1; i < weights->len; i++) {
    g_autofree char *name = tacho_weight_dup_name(trace, weights, i);
    if (g_array_index(weights, TachoWeight, i).counts_samples && !g_str_has_suffix(name, "sched_switch"))
      g_string_append_printf(others, "%s%s", others->len > 0 ? ", " : "", name);
  }
  g_autofree char *shown = others->len > 0 ? tacho_weight_dup_name(trace, weights, 0) : NULL;
  if (shown != NULL)
    tacho_cli_warn(_("This has only %s; --weight also takes %s"), shown, others->str);
}

static bool
find_weight(const TachoTrace *trace, const char *path, const char *name_or_null, TachoWeight *weight)
{
  g_autoptr(GArray) weights = tacho_weights_list(trace);
  g_autoptr(GString) names = g_string_new(NULL);
  if (name_or_null == NULL)
    mention_other_events(trace, weights);
  for (guint i = 0; i < weights->len; i++) {
    g_autofree char *name = tacho_weight_dup_name(trace, weights, i);
    *weight = g_array_index(weights, TachoWeight, i);
    if (name_or_null == NULL || g_ascii_strcasecmp(name, name_or_null) == 0)
      return true;
    g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", name);
  }
  if (weights->len == 0)
    tacho_cli_fail(_("%s: The trace has no call stacks; record with --stacks"), path);
  else
    tacho_cli_fail(_("%s: The call stacks have no weight “%s”; there are %s"), path, name_or_null,
                   names->str);
  return false;
}

/* A trace, and what is wanted of it. */
typedef struct {
  const char *path;
  TachoTrace *trace;
  TachoProfile *profile;
  TachoSymbols *symbols;
} Side;

static void
clear_side(Side *side)
{
  g_clear_pointer(&side->symbols, tacho_symbols_unref);
  g_clear_pointer(&side->profile, tacho_profile_free);
  g_clear_pointer(&side->trace, tacho_trace_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, clear_side)

static TachoExit
add_up(const Options *options, TachoCliRange *range, TachoWeight weight, Side *side)
{
  TachoScope scope;
  if (!tacho_cli_range_to_scope(range, side->path, side->trace, &scope))
    return TACHO_EXIT_USAGE;
  g_autofree bool *threads =
      options->threads != NULL ? tacho_cli_find_threads(side->trace, options->threads) : NULL;
  if (options->threads != NULL && threads == NULL)
    return TACHO_EXIT_FAILED;
  scope.threads = threads;
  side->profile = tacho_profile_new(&scope, weight, NULL);
  return TACHO_EXIT_DONE;
}

static TachoExit
read_baseline(Options *options, const Side *after, Side *before)
{
  before->trace =
      strcmp(before->path, after->path) == 0 ? tacho_trace_ref(after->trace) : tacho_cli_load(before->path);
  TachoWeight weight;
  if (before->trace == NULL)
    return TACHO_EXIT_FAILED;
  if (!tacho_weight_find_in(after->trace, after->profile->weight, before->trace, &weight))
    return tacho_cli_fail("%s: %s", before->path, _("“Before” has no call stacks with this weight"));
  return add_up(options, has_baseline_range(options) ? &options->baseline_range : &options->range, weight,
                before);
}

static TachoExit
download_symbols(Options *options, const TachoTrace *trace, const TachoTrace *other_or_null)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TachoDownloads) downloads =
      tacho_debuginfod_fetch((const TachoTrace *[]){ trace, other_or_null, NULL },
                             (const char *const *)options->folders, NULL, &error);
  if (downloads == NULL)
    return tacho_cli_fail("%s", error->message);
  g_autofree char *outcome = tacho_downloads_dup_outcome(downloads);
  if (downloads->folders->len < downloads->wanted)
    tacho_cli_warn("%s", outcome);
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  if (options->folders != NULL)
    g_strv_builder_addv(folders, (const char **)options->folders);
  for (guint i = 0; i < downloads->folders->len; i++)
    g_strv_builder_add(folders, g_ptr_array_index(downloads->folders, i));
  g_strfreev(options->folders);
  options->folders = g_strv_builder_end(folders);
  return TACHO_EXIT_DONE;
}

static bool
print_if_full(GString *text)
{
  if (text->len < BYTES_PER_WRITE)
    return true;
  const TachoExit status = tacho_cli_print(text->str);
  g_string_truncate(text, 0);
  return status == TACHO_EXIT_DONE;
}

static TachoExit
print_folded(const Side *side, bool is_inverted)
{
  g_autoptr(TachoCallTree) tree = tacho_call_tree_new(side->profile, side->symbols, is_inverted, NULL);
  g_autofree char *remarks = tacho_profile_dup_remarks(side->profile, side->symbols);
  g_autoptr(GString) text = g_string_new(NULL);
  if (remarks != NULL)
    tacho_cli_warn("%s", remarks);
  for (uint32_t node = 0; node < tree->count; node++) {
    tacho_call_tree_fold(tree, node, text);
    if (!print_if_full(text))
      return TACHO_EXIT_FAILED;
  }
  return tacho_cli_print(text->str);
}

static bool
take_line(const char *line, gpointer text)
{
  return print_if_full(g_string_append(text, line));
}

static TachoCallTree *
new_tree_of_two(const Side *side, bool is_inverted)
{
  g_autofree char *remarks = tacho_profile_dup_remarks(side->profile, side->symbols);
  if (remarks != NULL)
    tacho_cli_warn("%s: %s", side->path, remarks);
  return tacho_call_tree_new(side->profile, side->symbols, is_inverted, NULL);
}

static TachoExit
print_differences(const Side *before, const Side *after, bool is_inverted)
{
  g_autoptr(TachoCallTree) of_before = new_tree_of_two(before, is_inverted);
  g_autoptr(TachoCallTree) of_after = new_tree_of_two(after, is_inverted);
  g_autoptr(GString) text = g_string_new(NULL);
  return tacho_call_trees_fold(of_before, of_after, take_line, text) ? tacho_cli_print(text->str)
                                                                     : TACHO_EXIT_FAILED;
}

static TachoExit
print_stacks(const Options *options, Side *before, Side *after, TachoTableFormat format)
{
  const char *const *folders = (const char *const *)options->folders;
  after->symbols = tacho_symbols_resolve(after->trace, folders, NULL);
  if (before->trace != NULL) {
    before->symbols = before->trace == after->trace ? tacho_symbols_ref(after->symbols)
                                                    : tacho_symbols_resolve(before->trace, folders, NULL);
    return print_differences(before, after, options->is_inverted);
  }
  if (!options->wants_table)
    return print_folded(after, options->is_inverted);
  g_autoptr(TachoReport) report =
      (options->wants_lines ? tacho_top_lines_report : tacho_top_functions_report)(after->profile,
                                                                                   after->symbols, NULL);
  return tacho_cli_print_report(report, format);
}

/* Symbols are found by their build id, so any file that has one may be read. */
static bool
prints_into_symbols(void)
{
  g_autofree char *build_id =
      g_file_test("/dev/stdout", G_FILE_TEST_IS_REGULAR) ? tacho_elf_dup_build_id("/dev/stdout") : NULL;
  return build_id != NULL;
}

TachoExit
tacho_cli_stacks(int argc, char **argv)
{
  g_auto(Options) options = { .baseline_range.owner = TACHO_RANGE_OF_BASELINE };
  TachoTableFormat format = TACHO_TABLE_FORMAT_ALIGNED;
  const char *path = parse_arguments(argc, argv, &options, &format);
  if (path == NULL)
    return TACHO_EXIT_USAGE;
  if (prints_into_symbols())
    return tacho_cli_misused(_("Standard output goes to a program or library, which symbols are read from"));
  for (char **folder = options.folders; folder != NULL && *folder != NULL; folder++)
    if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
      return tacho_cli_fail(_("--symbols: “%s” is not a folder"), *folder);
  g_autoptr(GError) error = NULL;
  if (options.asks_debuginfod && !tacho_debuginfod_check_servers(&error))
    return tacho_cli_fail("%s", error->message);

  g_auto(Side) before = { options.baseline };
  g_auto(Side) after = { path, tacho_cli_load(path) };
  TachoWeight weight;
  if (after.trace == NULL || !find_weight(after.trace, path, options.weight, &weight))
    return TACHO_EXIT_FAILED;
  TachoExit status = add_up(&options, &options.range, weight, &after);
  if (status == TACHO_EXIT_DONE && before.path != NULL)
    status = read_baseline(&options, &after, &before);
  if (status == TACHO_EXIT_DONE && options.asks_debuginfod)
    status = download_symbols(&options, after.trace, before.trace);
  return status == TACHO_EXIT_DONE ? print_stacks(&options, &before, &after, format) : status;
}
