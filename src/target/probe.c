#include "target/probe.h"

#include "target/local/recorder-process.h"
#include "target/probe-report.h"
#include "target/script.h"
#include "target/ssh/address.h"
#include "target/transports.h"

#include <glib/gi18n-lib.h>

enum {
  PROBE_TIMEOUT_S = 60
};

char *
tacho_target_dup_unique_name(void)
{
  g_autofree char *uuid = g_uuid_string_random();
  return g_strdup_printf("tacho-%.8s", uuid);
}

/* Pushes a program, runs the script of that name with its path in $program, and removes it. */
static char *
ask_pushed(const TachoTargetInfo *info, const TachoTransportClass *transport, const char *local,
           const char *script_name, const TachoProgramOptions *options, GError **error)
{
  g_autofree char *name = tacho_target_dup_unique_name();
  g_autofree char *remote = g_strconcat(info->folder, "/", name, NULL);
  if (!transport->push(info->serial, local, remote, options->cancellable, error))
    return NULL;
  g_autoptr(GString) script = g_string_new(NULL);
  tacho_script_set(script, "program", remote);
  tacho_script_add(script, script_name);
  g_string_append(script, "rm -f \"$program\"");
  return transport->run_script(info->serial, script->str, options, NULL, error);
}

static gboolean
ask_tracebox(TachoTargetInfo *info, const char *tracebox, const TachoProgramOptions *options, GError **error)
{
  g_autofree char *name = g_filename_display_name(tracebox);
  if (!g_file_test(tracebox, G_FILE_TEST_IS_REGULAR))
    return tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED, _("The tracebox “%s” is not a file."),
                                name);
  g_autofree char *report = ask_pushed(info, info->transport, tracebox, "probe-perfetto.sh", options, error);
  g_autofree char *complaint = report != NULL ? tacho_probe_report_read_tracebox(info, report) : NULL;
  if (complaint != NULL)
    return tacho_recording_fail(
        error, TACHO_RECORDING_ERROR_FAILED,
        _("“%s” does not run as a tracebox on %s, which needs one for %s. It said: %s"), name, info->name,
        *info->architecture != '\0' ? info->architecture : "?", complaint);
  info->tracebox = g_canonicalize_filename(tracebox, NULL);
  return report != NULL;
}

static bool
knows_counters(const TachoTargetInfo *info)
{
  for (guint i = 0; i < info->pmus->len; i++)
    if (((const TachoPmu *)g_ptr_array_index(info->pmus, i))->counters == 0)
      return false;
  return true;
}

/* Only root can try the counters, and list the events. A password is not worth asking for until a recording.
 */
static char *
ask_for_counters(const TachoTargetInfo *info, const TachoProgramOptions *options)
{
  const TachoTransportClass *transport =
      info->sudo == TACHO_SUDO_FREE ? info->transport->through_sudo : info->transport;
  if (transport == NULL || (!info->is_root && info->sudo != TACHO_SUDO_FREE) || *info->folder == '\0')
    return NULL;
  if (info->recorder_to_push != NULL)
    return ask_pushed(info, transport, info->recorder_to_push, "probe-counters.sh", options, NULL);
  if (info->is_root || info->installed_recorder == NULL)
    return NULL;
  g_autoptr(GString) script = g_string_new(NULL);
  tacho_script_set(script, "program", info->installed_recorder);
  tacho_script_add(script, "probe-counters.sh");
  return transport->run_script(info->serial, script->str, options, NULL, NULL);
}

static void
find_recorder(TachoTargetInfo *info, const TachoProgramOptions *options)
{
  if (!info->has_recorder &&
      (strcmp(info->architecture, "aarch64") == 0 || strcmp(info->architecture, "arm64-v8a") == 0))
    info->recorder_to_push = tacho_recorder_find_arm64();
  if (!info->has_recorder && info->recorder_to_push == NULL && info->transport->is_host)
    info->recorder_to_push = tacho_recorder_find_portable(info->architecture);
  const bool lacks_events = info->transport->is_host && info->kernel_events == NULL;
  g_autofree char *report = knows_counters(info) && !lacks_events ? NULL : ask_for_counters(info, options);
  if (report == NULL)
    return;
  tacho_probe_report_read_counters(info, report);
  tacho_probe_report_read_events(info, report);
}

static void
adapt_to_host(TachoTargetInfo *info)
{
  g_free(info->name);
  info->name = tacho_ssh_dup_name(info->serial);
  /* A server may well have the package and not run it. */
  if (info->perfetto == TACHO_PERFETTO_SERVICE_OFF && tacho_target_can_run_recorder(info)) {
    info->perfetto = TACHO_PERFETTO_MISSING;
    info->perfetto_version = 0;
  }
}

static char *
dup_probe_script(const TachoTransportClass *transport)
{
  GString *script = g_string_new(NULL);
  tacho_script_add(script, "probe-hardware.sh");
  if (transport->is_local) {
    g_autofree char *recorder = tacho_recorder_find(NULL);
    tacho_script_set(script, "program", recorder != NULL ? recorder : "true");
  } else if (transport->is_host) {
    tacho_script_add(script, "owners.sh");
    tacho_script_add(script, "probe-host.sh");
    tacho_script_set(script, "program", "perfetto");
    tacho_script_add(script, "probe-perfetto.sh");
    g_string_append(script, "program=${recorder:-true}\n");
  } else {
    tacho_script_add(script, "probe-device.sh");
    tacho_script_set(script, "program", "perfetto");
    tacho_script_add(script, "probe-perfetto.sh");
    tacho_script_set(script, "program", "tacho-recorder");
  }
  tacho_script_add(script, "probe-counters.sh");
  return g_string_free(script, FALSE);
}

TachoTargetInfo *
tacho_target_probe(const char *serial_or_null, const char *tracebox, GCancellable *cancellable,
                   GError **error)
{
  const TachoTransportClass *transport = tacho_transport_for(serial_or_null);
  const TachoProgramOptions options = { .timeout_s = PROBE_TIMEOUT_S, .cancellable = cancellable };
  g_autofree char *serial = serial_or_null != NULL ? tacho_transport_dup_serial(serial_or_null, error) : NULL;
  if ((serial == NULL && serial_or_null != NULL) ||
      (transport->connect != NULL && !transport->connect(serial, cancellable, error)))
    return NULL;
  g_autofree char *script = dup_probe_script(transport);
  g_autofree char *report = transport->run_script(serial, script, &options, NULL, error);
  if (report == NULL)
    return NULL;
  g_autoptr(TachoTargetInfo) info = tacho_probe_report_read(transport, serial, report);
  if (transport->is_local)
    return g_steal_pointer(&info);

  find_recorder(info, &options);
  if (transport->is_host)
    adapt_to_host(info);
  if (tracebox != NULL && *info->folder != '\0' && !ask_tracebox(info, tracebox, &options, error))
    return NULL;
  return g_steal_pointer(&info);
}

gboolean
tacho_target_enable_tracing(const char *serial, GCancellable *cancellable, GError **error)
{
  const TachoTransportClass *transport = tacho_transport_for(serial);
  g_return_val_if_fail(!transport->is_local, FALSE);

  g_autoptr(GString) script = g_string_new(NULL);
  tacho_script_add(script, "enable-tracing.sh");
  const TachoProgramOptions options = { .timeout_s = PROBE_TIMEOUT_S, .cancellable = cancellable };
  int status;
  g_autofree char *output = transport->run_script(serial, script->str, &options, &status, error);
  if (output == NULL || status == 0)
    return output != NULL;
  g_autofree char *line = tacho_output_dup_last_line(output);
  return *line != '\0' ? tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED,
                                              _("The tracing service did not start: %s"), line)
                       : tacho_recording_fail(error, TACHO_RECORDING_ERROR_FAILED,
                                              _("The tracing service did not start."));
}
