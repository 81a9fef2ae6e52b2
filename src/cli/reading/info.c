#include "analysis/describe/summary.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/options/parse.h"
#include "cli/output.h"

#include <glib/gi18n.h>

static TachoExit
print_for_people(const GArray *facts)
{
  size_t label_width = 0;
  for (guint i = 0; i < facts->len; i++)
    label_width = MAX(label_width, tacho_text_width(g_array_index(facts, TachoFact, i).label));

  g_autoptr(GString) out = g_string_new(NULL);
  TachoSection section = TACHO_SECTION_COUNT;
  for (guint i = 0; i < facts->len; i++) {
    const TachoFact *fact = &g_array_index(facts, TachoFact, i);
    if (fact->section != section)
      g_string_append_printf(out, "%s%s\n", i > 0 ? "\n" : "", tacho_section_title(fact->section));
    section = fact->section;
    g_string_append_printf(out, "  %s%*s  %s\n", fact->label,
                           (int)(label_width - tacho_text_width(fact->label)), "", fact->text);
  }
  return tacho_cli_print(out->str);
}

TachoExit
tacho_cli_info(int argc, char **argv)
{
  g_autofree char *format_name = NULL;
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_("table (the default), csv or json"),
      N_("FORMAT") },
    G_OPTION_ENTRY_NULL,
  };
  const char *path = tacho_cli_parse_with_trace(
      _("Load and index a trace as the window does, and describe it."), entries, argc, argv);
  TachoTableFormat format = TACHO_TABLE_FORMAT_ALIGNED;
  if (path == NULL || !tacho_cli_parse_format(format_name, &format))
    return TACHO_EXIT_USAGE;

  g_autoptr(TachoTrace) trace = tacho_cli_load(path);
  if (trace == NULL)
    return TACHO_EXIT_FAILED;
  g_autoptr(TachoTable) summary = tacho_summary_new(trace);
  return format == TACHO_TABLE_FORMAT_ALIGNED ? print_for_people(summary->records)
                                              : tacho_cli_print_table(summary, format);
}
