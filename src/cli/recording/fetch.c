/* tacho-cli fetch */
#include "base/format.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/output.h"
#include "cli/recording/recording-run.h"
#include "target/recording/pending.h"
#include "target/transports.h"

#include <glib/gi18n.h>

static TachoExit
fetch(TachoPendingRecording *taken, const char *output_or_null)
{
  g_autoptr(TachoPendingRecording) pending = taken;
  g_autoptr(GError) error = NULL;
  if (pending->transport->connect == NULL)
    pending->transport->reconnect(pending->serial, NULL);
  else if (!pending->transport->connect(pending->serial, NULL, &error))
    return tacho_cli_fail(_("%s The recording is safe on the device."), error->message);
  /* Unlike a recording that loses its device, this does not wait for one. */
  g_autofree char *answer = pending->transport->run_script(
      pending->serial, ":", &(TachoProgramOptions){ .timeout_s = 20 }, NULL, &error);
  if (answer == NULL)
    return tacho_cli_fail(_("%s The recording is safe on the device."), error->message);

  g_autoptr(GFile) output =
      output_or_null != NULL ? g_file_new_for_path(output_or_null) : g_object_ref(pending->output);
  const bool stops_at_once = !pending->ends_itself;
  const TachoRecordingRequest request = { .pending = g_steal_pointer(&pending),
                                          .output = output,
                                          .use_terminal = TRUE };
  const bool is_piped =
      g_file_peek_path(output) != NULL && tacho_cli_is_standard_output(g_file_peek_path(output));
  const TachoExit status = tacho_cli_run_recording(&request, stops_at_once);
  if (!tacho_cli_has_saved(status) || is_piped)
    return status;
  g_autofree char *name = g_file_get_parse_name(output);
  g_autofree char *printable = tacho_printable(name);
  g_autofree char *line = g_strconcat(printable, "\n", NULL);
  return tacho_cli_print(line) == TACHO_EXIT_DONE ? status : TACHO_EXIT_FAILED;
}

TachoExit
tacho_cli_fetch(int argc, char **argv)
{
  g_autofree char *output = NULL;
  g_autofree char *serial = NULL;
  gboolean forgets = FALSE;
  const GOptionEntry entries[] = {
    { "device", 's', 0, G_OPTION_ARG_STRING, &serial, N_("Only the recordings on this device"),
      N_("SERIAL") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Save one here, and not where it was meant to go"),
      N_("FILE") },
    { "forget", 0, 0, G_OPTION_ARG_NONE, &forgets, N_("Give them up, and leave their devices as they are"),
      NULL },
    G_OPTION_ENTRY_NULL,
  };
  if (!tacho_cli_parse(NULL, _("Fetch the recordings that were left on devices, and print where they went."),
                       entries, &argc, &argv))
    return TACHO_EXIT_USAGE;
  if (argc > 1)
    return tacho_cli_misused(_("“%s” is not an option; see “%s --help”"), argv[1], g_get_prgname());
  if (output != NULL && (forgets || *output == '\0'))
    return tacho_cli_misused(_("-o FILE needs a name, and does not go with --forget"));
  if (serial != NULL && strcmp(g_strstrip(serial), "any") == 0)
    g_clear_pointer(&serial, g_free);
  g_autoptr(GError) error = NULL;
  g_autofree char *typed = g_steal_pointer(&serial);
  serial = typed != NULL ? tacho_transport_dup_serial(typed, &error) : NULL;
  if (error != NULL)
    return tacho_cli_fail("%s", error->message);

  g_autoptr(GPtrArray) refusals = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) all = tacho_pending_recording_take_all(refusals);
  tacho_cli_warn_each(refusals);
  for (guint i = 0; i < all->len; i++) {
    g_autofree char *note = tacho_pending_recording_dup_path(g_ptr_array_index(all, i));
    if (!tacho_cli_check_input(note, output))
      return TACHO_EXIT_USAGE;
  }
  for (guint i = all->len; i-- > 0 && serial != NULL;)
    if (strcmp(((const TachoPendingRecording *)g_ptr_array_index(all, i))->serial, serial) != 0)
      g_ptr_array_remove_index(all, i);
  if (all->len == 0 && serial != NULL)
    return tacho_cli_fail(_("No recording waits on “%s”, or a running Tacho is fetching it"), serial);
  if (all->len == 0)
    return tacho_cli_fail(_("No recording waits on a device, or a running Tacho is fetching it"));
  if (output != NULL)
    g_ptr_array_set_size(all, 1);

  TachoExit status = TACHO_EXIT_DONE;
  for (guint i = 0; forgets && i < all->len; i++)
    tacho_pending_recording_forget(g_ptr_array_index(all, i));
  while (!forgets && all->len > 0) {
    const TachoExit fetched = fetch(g_ptr_array_steal_index(all, 0), output);
    if (fetched != TACHO_EXIT_DONE && status != TACHO_EXIT_FAILED)
      status = fetched;
  }
  return status;
}
