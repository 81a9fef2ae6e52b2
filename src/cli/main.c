#include "config.h"

#include "cli/cli.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>

static const struct {
  const char *name;
  TachoExit (*run)(int argc, char **argv);
  const char *summary;
} commands[] = {
  { "targets", tacho_cli_targets, N_("List what can be recorded: this machine and adb devices") },
  { "record", tacho_cli_record, N_("Record this machine or a device") },
  { "fetch", tacho_cli_fetch, N_("Fetch a recording that was left on a device") },
  { "info", tacho_cli_info, N_("Describe a trace: device, duration, counts and problems") },
  { "usage", tacho_cli_usage, N_("Who used the CPUs") },
  { "states", tacho_cli_states, N_("How long threads ran, waited and slept") },
  { "waits", tacho_cli_waits, N_("The longest waits for a CPU, and their causes") },
  { "residency", tacho_cli_residency, N_("Time at each frequency and in each idle state") },
  { "slices", tacho_cli_slices, N_("Time in atrace and track-event slices, by name") },
  { "frames", tacho_cli_frames, N_("Android’s frames, and why they were late") },
  { "metrics", tacho_cli_metrics, N_("Metrics from the hardware counters") },
  { "stacks", tacho_cli_stacks, N_("Sampled call stacks, folded or as the top functions") },
  { "compare", tacho_cli_compare, N_("The differences between two traces or ranges") },
  { "export", tacho_cli_export, N_("Print one table of a trace") },
  { "watch", tacho_cli_watch, N_("Report a thread’s switches and idle stretches, or usage by period") },
  { "render", tacho_cli_render, N_("Draw the timeline into a PNG, SVG or PDF file") },
  { "config", tacho_cli_config, N_("Make a Perfetto config from a preset or a saved setup") },
  { "spec", tacho_cli_spec, N_("Add, list, show and remove CPU specifications") },
};

static TachoExit
print_help(void)
{
  g_autoptr(GString) help = g_string_new(_("Usage: tacho-cli COMMAND [OPTION…]\n\nCommands:\n"));
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    g_string_append_printf(help, "  %-9s  %s\n", commands[i].name, _(commands[i].summary));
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
  if (argc < 2)
    return tacho_cli_misused(_("Name a command; see “tacho-cli --help”"));
  if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0)
    return print_help();
  if (strcmp(argv[1], "--version") == 0)
    return tacho_cli_print("tacho-cli " TACHO_VERSION "\n");

  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    if (strcmp(commands[i].name, argv[1]) == 0) {
      g_autofree char *name = g_strconcat("tacho-cli ", argv[1], NULL);
      g_set_prgname(name);
      return commands[i].run(argc - 1, argv + 1);
    }
  }
  return tacho_cli_misused(_("There is no command “%s”; see “tacho-cli --help”"), argv[1]);
}
