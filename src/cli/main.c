#include "analysis/analyses.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "config.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>

typedef struct {
  const char *name;
  TachoExit (*run)(int argc, char **argv);
  const char *summary;
  const TachoAnalysis *analysis; /* in place of `run` */
} Command;

static const Command own_commands[] = {
  { "targets", tacho_cli_targets, N_("List what can be recorded: this machine and adb devices") },
  { "record", tacho_cli_record, N_("Record this machine or a device") },
  { "fetch", tacho_cli_fetch, N_("Fetch a recording that was left on a device") },
  { "info", tacho_cli_info, N_("Describe a trace: device, duration, counts and problems") },
  { NULL }, /* here go the analyses that have no command of their own making */
  { "metrics", tacho_cli_metrics, N_("Metrics from the hardware counters") },
  { "stacks", tacho_cli_stacks, N_("Sampled call stacks, folded or as the top functions") },
  { "compare", tacho_cli_compare, N_("The differences between two traces or ranges") },
  { "events", tacho_cli_events, N_("The kernel’s events, with their fields") },
  { "query", tacho_cli_query, N_("Ask one trace, or many, in SQL") },
  { "export", tacho_cli_export, N_("Print one table of a trace, or save all as a database") },
  { "cut", tacho_cli_cut, N_("Save a range of a trace as a small Perfetto trace") },
  { "watch", tacho_cli_watch,
    N_("Report a thread’s switches, idle stretches and long waits, or usage by period") },
  { "render", tacho_cli_render, N_("Draw the timeline into a PNG, SVG or PDF file") },
  { "config", tacho_cli_config, N_("Make a Perfetto config from a preset or a saved setup") },
  { "spec", tacho_cli_spec, N_("Add, list, show and remove CPU specifications") },
};

static GArray *
list_commands(void)
{
  GArray *commands = g_array_new(FALSE, FALSE, sizeof(Command));
  for (size_t i = 0; i < G_N_ELEMENTS(own_commands); i++) {
    if (own_commands[i].name != NULL) {
      g_array_append_val(commands, own_commands[i]);
      continue;
    }
    for (const TachoAnalysis *const *analysis = tacho_analyses; *analysis != NULL; analysis++) {
      const Command command = { .name = (*analysis)->name,
                                .summary = (*analysis)->summary,
                                .analysis = *analysis };
      if (command.analysis->help != NULL)
        g_array_append_val(commands, command);
    }
  }
  return commands;
}

static TachoExit
print_help(const GArray *commands)
{
  g_autoptr(GString) help = g_string_new(_("Usage: tacho-cli COMMAND [OPTION…]\n\nCommands:\n"));
  for (guint i = 0; i < commands->len; i++) {
    const Command *command = &g_array_index(commands, Command, i);
    g_string_append_printf(help, "  %-9s  %s\n", command->name, _(command->summary));
  }
  g_string_append(help, _("\n“tacho-cli COMMAND --help” lists a command’s options.\n"));
  return tacho_cli_print(help->str);
}

static void
set_up_language(void)
{
  setlocale(LC_ALL, "");
  /* In the plain C locale, GLib would print its help with question marks. */
  if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
    setlocale(LC_CTYPE, "C.UTF-8");
  bindtextdomain(GETTEXT_PACKAGE, TACHO_LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}

/* A write past the limit on file sizes then fails with an error. Commands would inherit SIG_IGN. */
static void
do_nothing(int signal_number)
{
}

int
main(int argc, char **argv)
{
  set_up_language();
  signal(SIGXFSZ, do_nothing);
  g_autoptr(GArray) commands = list_commands();
  if (argc < 2)
    return tacho_cli_misused(_("Name a command; see “tacho-cli --help”"));
  if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0)
    return print_help(commands);
  if (strcmp(argv[1], "--version") == 0)
    return tacho_cli_print("tacho-cli " TACHO_VERSION "\n");

  for (guint i = 0; i < commands->len; i++) {
    const Command *command = &g_array_index(commands, Command, i);
    if (strcmp(command->name, argv[1]) == 0) {
      g_autofree char *name = g_strconcat("tacho-cli ", argv[1], NULL);
      g_set_prgname(name);
      if (command->analysis != NULL)
        return (int)tacho_cli_analysis(command->analysis, argc - 1, argv + 1);
      return (int)command->run(argc - 1, argv + 1);
    }
  }
  return tacho_cli_misused(_("There is no command “%s”; see “tacho-cli --help”"), argv[1]);
}
