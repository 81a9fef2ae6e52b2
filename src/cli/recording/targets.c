/* tacho-cli targets */
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/output.h"
#include "target/adb/adb.h"
#include "target/description.h"
#include "target/probe.h"
#include "target/ssh/address.h"
#include "target/ssh/connections.h"
#include "target/ssh/hosts.h"

#include <glib/gi18n.h>

typedef struct {
  const char *target;
  const TachoTargetFact *fact;
} Row;

static void
read_row(const void *source, const void *record, TachoCell *cells)
{
  const Row *row = record;
  cells[0] = tacho_cell_text(row->target);
  cells[1] = tacho_cell_text(row->fact->key);
  cells[2] = row->fact->is_number && row->fact->value != NULL
                 ? tacho_cell_integer(g_ascii_strtoll(row->fact->value, NULL, 10))
                 : tacho_cell_text(row->fact->value);
}

static char *
dup_obstacle(const TachoDevice *device)
{
  if (!tacho_ssh_is_meant(device->serial) || device->state == TACHO_DEVICE_READY)
    return tacho_device_dup_obstacle(device->name, device->state);
  return g_strdup_printf(_("Not asked. “tacho-cli targets --connect %s” logs in."), device->serial);
}

/* The first fact is the name, and the second the state. */
static GArray *
describe(const TachoDevice *device_or_null)
{
  const char *serial = device_or_null != NULL ? device_or_null->serial : NULL;
  const char *listed_name = device_or_null != NULL ? device_or_null->name : NULL;
  TachoDeviceState state = device_or_null != NULL ? device_or_null->state : TACHO_DEVICE_READY;
  g_autofree char *obstacle = device_or_null != NULL ? dup_obstacle(device_or_null) : NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(TachoTargetInfo) info = obstacle == NULL ? tacho_target_probe(serial, NULL, NULL, &error) : NULL;
  state = error != NULL ? TACHO_DEVICE_OFFLINE : state;

  GArray *facts = tacho_target_facts_new();
  tacho_target_facts_add(facts, "name", "", info != NULL ? info->name : listed_name, NULL);
  tacho_target_facts_add(facts, "state", "", tacho_device_state_key(state), NULL);
  if (info != NULL)
    tacho_target_describe(info, facts);
  else
    tacho_target_facts_add(facts, "obstacle", _("Cannot record"), error != NULL ? error->message : obstacle,
                           NULL);
  return facts;
}

static void
append_for_people(GString *out, const GArray *facts)
{
  size_t width = 0;
  for (guint i = 0; i < facts->len; i++)
    width = MAX(width, tacho_text_width(g_array_index(facts, TachoTargetFact, i).label));
  g_string_append_printf(out, "%s%s\n", out->len > 0 ? "\n" : "",
                         g_array_index(facts, TachoTargetFact, 0).text);
  for (guint i = 0; i < facts->len; i++) {
    const TachoTargetFact *fact = &g_array_index(facts, TachoTargetFact, i);
    if (*fact->label != '\0')
      g_string_append_printf(out, "  %s%*s  %s\n", fact->label, (int)(width - tacho_text_width(fact->label)),
                             "", fact->text);
  }
}

static TachoExit
print_targets(const GPtrArray *devices, TachoTableFormat format)
{
  static const TachoTableShape shape = { { "target", "key", "value" }, sizeof(Row), read_row };
  g_autoptr(TachoTable) table = tacho_table_new(&shape, NULL);
  g_autoptr(GPtrArray) descriptions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i <= devices->len; i++) {
    const TachoDevice *device = i > 0 ? g_ptr_array_index(devices, i - 1) : NULL;
    GArray *facts = describe(device);
    g_ptr_array_add(descriptions, facts);
    append_for_people(text, facts);
    for (guint j = 0; j < facts->len; j++) {
      const Row row = { device != NULL ? device->serial : "local",
                        &g_array_index(facts, TachoTargetFact, j) };
      g_array_append_val(table->records, row);
    }
  }
  return format == TACHO_TABLE_FORMAT_ALIGNED ? tacho_cli_print(text->str)
                                              : tacho_cli_print_table(table, format);
}

static gboolean
connect_to(const char *address, GStrvBuilder *hosts, GError **error)
{
  const bool is_host = tacho_ssh_is_meant(address);
  g_autofree char *serial =
      is_host ? tacho_ssh_dup_serial(address, error) : tacho_adb_connect(address, NULL, error);
  if (serial == NULL || !is_host)
    return serial != NULL;
  if (!tacho_ssh_connect(serial, 0, NULL, error))
    return FALSE;
  g_autoptr(GError) cause = NULL;
  if (!tacho_ssh_hosts_remember(serial, &cause)) {
    tacho_cli_warn("%s", cause->message);
    g_strv_builder_add(hosts, serial);
  }
  return TRUE;
}

static gboolean
forget(const char *address, GError **error)
{
  g_autofree char *serial = tacho_ssh_dup_serial(address, error);
  g_auto(GStrv) hosts = tacho_ssh_hosts_load();
  if (serial != NULL && !g_strv_contains((const char *const *)hosts, serial))
    return tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED,
                                _("%s is not among the remembered hosts."), serial);
  return serial != NULL && tacho_ssh_hosts_forget(serial, error);
}

/* Only a host that was named is logged in to: each may ask for a password, or take long to fail. */
static void
add_hosts(GPtrArray *devices, GStrv serials)
{
  for (char **serial = serials; *serial != NULL; serial++) {
    const TachoDevice host = { .serial = g_strdup(*serial),
                               .name = tacho_ssh_dup_name(*serial),
                               .state = tacho_ssh_is_connected(*serial) ? TACHO_DEVICE_READY
                                                                        : TACHO_DEVICE_ABSENT };
    g_ptr_array_add(devices, g_memdup2(&host, sizeof host));
  }
}

TachoExit
tacho_cli_targets(int argc, char **argv)
{
  g_autofree char *format_name = NULL;
  g_autofree char *address = NULL;
  g_autofree char *to_forget = NULL;
  const GOptionEntry entries[] = {
    { "connect", 0, 0, G_OPTION_ARG_STRING, &address,
      N_("First connect adb to HOST[:PORT], or log in to ssh://[USER@]HOST[:PORT] and remember it"),
      N_("ADDRESS") },
    { "forget", 0, 0, G_OPTION_ARG_STRING, &to_forget, N_("First forget this ssh host"), N_("ADDRESS") },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_("table (the default), csv or json"),
      N_("FORMAT") },
    G_OPTION_ENTRY_NULL,
  };
  TachoTableFormat format = TACHO_TABLE_FORMAT_ALIGNED;
  if (!tacho_cli_parse(
          NULL,
          _("List this machine, adb devices and ssh hosts, with what each can record and why not more."),
          entries, &argc, &argv) ||
      !tacho_cli_parse_format(format_name, &format))
    return TACHO_EXIT_USAGE;
  if (argc > 1)
    return tacho_cli_misused(_("“%s” is not an option; see “%s --help”"), argv[1], g_get_prgname());

  g_autoptr(GError) error = NULL;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if ((to_forget != NULL && !forget(to_forget, &error)) ||
      (address != NULL && !connect_to(address, builder, &error)))
    return tacho_cli_fail("%s", error->message);
  g_autoptr(GPtrArray) devices = tacho_adb_list_devices(NULL, &error);
  if (devices == NULL) {
    /* Whoever asks about a host need not have adb. */
    if (error->code != TACHO_RECORDING_ERROR_NO_ADB || (!tacho_ssh_is_meant(address) && to_forget == NULL))
      tacho_cli_warn("%s", error->message);
    devices = tacho_devices_parse("");
  }
  g_auto(GStrv) remembered = tacho_ssh_hosts_load();
  g_strv_builder_addv(builder, (const char **)remembered);
  g_auto(GStrv) hosts = g_strv_builder_end(builder);
  add_hosts(devices, hosts);
  return print_targets(devices, format);
}
