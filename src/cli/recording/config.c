#include "setup/config.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/setup-options.h"
#include "cli/output.h"
#include "setup/adb-command.h"
#include "setup/check.h"
#include "setup/event-choices.h"
#include "setup/pmu/stack-tabs.h"

#include <glib/gi18n.h>
#include <unistd.h>

static TachoExit
report_findings(const TachoSetup *setup, const char *path_or_null, const char *pass_text, int *pass)
{
  g_autoptr(GArray) findings = tacho_setup_check(setup);
  const TachoFinding *obstacle = tacho_findings_worst(findings, TACHO_FINDING_BLOCKS_ANDROID);
  if (obstacle != NULL) {
    g_autofree char *text = tacho_finding_dup_text(obstacle);
    return path_or_null != NULL ? tacho_cli_fail("%s: %s", path_or_null, text) : tacho_cli_fail("%s", text);
  }
  const guint passes = tacho_config_count_passes(setup);
  if (!tacho_cli_parse_number("--pass", pass_text, 1, (int)passes, pass))
    return TACHO_EXIT_USAGE;

  for (guint i = 0; i < findings->len; i++) {
    g_autofree char *text = tacho_finding_dup_text(&g_array_index(findings, TachoFinding, i));
    tacho_cli_warn("%s", text);
  }
  const bool knows_groups =
      !tacho_perfetto_is_before(tacho_setup_perfetto_version(setup), TACHO_PERFETTO_WITH_EVENT_GROUPS);
  for (char **pattern = setup->kernel_events; *pattern != NULL; pattern++)
    if (knows_groups ? !tacho_perfetto_takes_event_pattern(*pattern) : strpbrk(*pattern, "*?") != NULL)
      tacho_cli_warn(_("Perfetto will not understand the pattern %s; name its events"), *pattern);
  if (passes > 1 && *pass == TACHO_ALL_EVENTS)
    tacho_cli_warn(_("The kernel will refuse all these events at once; make a config for each pass with "
                     "--pass 1 to --pass %u"),
                   passes);
  return TACHO_EXIT_DONE;
}

/* A user's own text may hold anything. */
static void
disarm_for_terminal(char *text)
{
  char *end = text;
  for (; *text != '\0'; text++) {
    /* U+0080 to U+009F take two bytes, and the second is a control even by itself. */
    const bool is_wide_control = text[0] == '\xc2' && (guchar)text[1] >= 0x80 && (guchar)text[1] < 0xa0;
    text += is_wide_control;
    *end++ = (char)(is_wide_control || (g_ascii_iscntrl(*text) && !g_ascii_isspace(*text)) ? '?' : *text);
  }
  *end = '\0';
}

static GBytes *
make_output(const TachoSetup *setup, guint pass, bool as_text, bool as_command, bool for_terminal,
            GError **error)
{
  if (!as_text && !as_command) {
    g_autoptr(ProtobufCMessage) config = tacho_config_new(setup, pass);
    return tacho_message_pack(config);
  }
  char *text =
      as_command ? tacho_setup_dup_adb_command(setup, pass, error) : tacho_config_dup_text(setup, pass);
  if (text == NULL)
    return NULL;
  if (for_terminal)
    disarm_for_terminal(text);
  return g_bytes_new_take(text, strlen(text));
}

TachoExit
tacho_cli_config(int argc, char **argv)
{
  g_auto(TachoSetupOptions) options = { 0 };
  g_autofree char *output = NULL;
  gboolean as_text = FALSE, as_command = FALSE;
  g_autofree char *pass_text = NULL;
  int pass = TACHO_ALL_EVENTS;
  const GOptionEntry own[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write it here, and not to standard output"),
      N_("FILE") },
    { "text", 0, 0, G_OPTION_ARG_NONE, &as_text, N_("As text, for perfetto --txt"), NULL },
    { "adb", 0, 0, G_OPTION_ARG_NONE, &as_command, N_("As shell commands that record it through adb"), NULL },
    { "pass", 0, 0, G_OPTION_ARG_FILENAME, &pass_text, N_("Only this pass of a selection that needs several"),
      "N" },
    G_OPTION_ENTRY_NULL,
  };
  g_autofree GOptionEntry *entries = tacho_setup_options_join(&options, own);
  if (!tacho_cli_parse(NULL, _("Make the Perfetto TraceConfig for a preset or a saved setup."), entries,
                       &argc, &argv))
    return TACHO_EXIT_USAGE;
  if (argc > 1)
    return tacho_cli_misused(_("“%s” is not an option; name a saved setup with --setup"), argv[1]);
  if (!tacho_cli_check_setup_inputs(&options, output))
    return TACHO_EXIT_USAGE;

  g_autoptr(TachoSetup) setup = NULL;
  TachoExit status = tacho_cli_load_setup(&options, &setup);
  if (status == TACHO_EXIT_DONE)
    tacho_setup_add_stack_tabs(setup, true, false);
  if (status != TACHO_EXIT_DONE ||
      (status = report_findings(setup, options.setup_path, pass_text, &pass)) != TACHO_EXIT_DONE)
    return status;
  const bool is_binary = !as_text && !as_command, for_terminal = output == NULL && isatty(STDOUT_FILENO);
  if (setup->text_config != NULL && (is_binary || options.duration != NULL))
    return tacho_cli_misused(is_binary
                                 ? _("A text config is passed on as it is; add --text or --adb")
                                 : _("A text config is passed on as it is, so --duration cannot change it"));
  if (is_binary && for_terminal)
    return tacho_cli_misused(_("A binary config is not written to a terminal; add --text, or -o FILE"));

  g_autoptr(GError) refusal = NULL;
  g_autoptr(GBytes) bytes = make_output(setup, (guint)pass, as_text, as_command, for_terminal, &refusal);
  if (refusal != NULL)
    return tacho_cli_fail("%s", refusal->message);
  if (output == NULL)
    return tacho_cli_write(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  g_autoptr(GFile) file = g_file_new_for_path(output);
  g_autoptr(GError) error = NULL;
  if (!tacho_file_save(file, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &error))
    return tacho_cli_fail("%s: %s", output, error->message);
  return TACHO_EXIT_DONE;
}
