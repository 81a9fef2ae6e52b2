#include "setup/adb-command.h"

#include "proto/config.pb-c.h"
#include "setup/config.h"
#include "setup/text-format.h"

#include <glib/gi18n.h>

enum {
  FIRST_API_WITH_TEXT = 29
};

/* The only folder that SELinux lets perfetto write to. */
#define DEVICE_FOLDER "/data/misc/perfetto-traces/"

static bool
has_duration(const TachoSetup *setup)
{
  if (setup->text_config == NULL)
    return setup->numbers[TACHO_NUMBER_DURATION_MS] > 0;
  g_autoptr(GPtrArray) unknown = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(ProtobufCMessage) config = tacho_config_parse_text(setup->text_config, unknown, NULL);
  return config != NULL && ((Pftrace__TraceConfig *)config)->duration_ms > 0;
}

static void
append_with_text(GString *command, const char *perfetto, const char *text)
{
  /* A quoted delimiter keeps the shell out of the text, as long as the text does not hold it. */
  g_autoptr(GString) delimiter = g_string_new("END_OF_CONFIG");
  while (strstr(text, delimiter->str) != NULL)
    g_string_append_c(delimiter, '_');
  g_string_append_printf(command, "%s --txt <<'%s'\n%s%s%s\n", perfetto, delimiter->str, text,
                         g_str_has_suffix(text, "\n") ? "" : "\n", delimiter->str);
}

static void
append_with_binary(GString *command, const char *perfetto, const TachoSetup *setup, guint pass)
{
  g_autoptr(ProtobufCMessage) config = tacho_config_new(setup, pass);
  g_autoptr(GBytes) packed = tacho_message_pack(config);
  g_autofree char *base64 = g_base64_encode(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
  g_string_append_printf(command, "echo %s | base64 -d | %s\n", base64, perfetto);
}

char *
tacho_setup_dup_adb_command(const TachoSetup *setup, guint pass)
{
  const uint32_t api = setup->numbers[TACHO_NUMBER_ANDROID_API];
  /* Android 9 takes only a binary config, and does not let adb pull the trace. */
  const bool is_early = api != 0 && api < FIRST_API_WITH_TEXT && setup->text_config == NULL;
  const bool ends_itself = has_duration(setup);
  g_autofree char *name =
      pass == TACHO_ALL_EVENTS ? g_strdup("tacho.pftrace") : g_strdup_printf("tacho-pass-%u.pftrace", pass);
  g_autofree char *perfetto = g_strdup_printf("adb shell perfetto%s -o " DEVICE_FOLDER "%s -c -",
                                              ends_itself ? "" : " --background", name);
  g_autofree char *written = tacho_config_dup_text(setup, pass);
  g_autofree char *text = tacho_text_format_dup_plain(&pftrace__trace_config__descriptor, written);

  /* In braces the shell reads all of a paste before adb can take any of it as input. */
  GString *command = g_string_new(ends_itself ? "{\n" : "{\npid=$(");
  if (is_early)
    append_with_binary(command, perfetto, setup, pass);
  else
    append_with_text(command, perfetto, text);
  if (!ends_itself) {
    /* Ctrl+C does not reach the device. Android 9 prints no process id, and stops only on SIGINT. */
    g_autofree char *prompt = g_shell_quote(_("Recording. Press Enter to stop."));
    g_string_append_printf(command, ")\n%secho %s; read -r answer\n",
                           is_early ? "pid=$(adb shell pidof -s perfetto)\n" : "", prompt);
    g_string_append(command,
                    "adb shell \"kill -INT $pid; while test -d /proc/${pid:-0}; do sleep 1; done\"\n");
  }
  if (is_early)
    g_string_append_printf(command, "adb exec-out cat " DEVICE_FOLDER "%s > %s\n}\n", name, name);
  else
    g_string_append_printf(command, "adb pull " DEVICE_FOLDER "%s\n}\n", name);
  return g_string_free(command, FALSE);
}
