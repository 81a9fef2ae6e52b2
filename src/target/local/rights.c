#include "target/local/rights.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "target/error.h"
#include "target/process/flatpak-host.h"

enum {
  PKEXEC_DISMISSED = 126,
  PKEXEC_REFUSED = 127,
  /* The highest perf_event_paranoid at which users may watch their own processes. */
  PARANOID_OWN_PROCESSES = 2,
};

#define REFUSE(error, ...)                                                                                   \
  g_set_error(error, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_RIGHTS_REFUSED, __VA_ARGS__)

static void
refuse_for(TachoRightsPurpose purpose, const char *reason, GError **error)
{
  REFUSE(error, "%s %s",
         purpose == TACHO_RIGHTS_TO_RECORD ? _("Recording the whole system needs administrator rights.")
                                           : _("Listing this machine’s events needs administrator rights."),
         reason);
}

char *
tacho_rights_find_pkexec(TachoRightsPurpose purpose, GError **error)
{
  char *path;
  if (tacho_host_find_program((const char *[]){ "pkexec", NULL }, &path, error) && path == NULL)
    refuse_for(purpose, _("The program pkexec, which asks for them, is not installed."), error);
  return path;
}

/* pkexec has one status for all of these, and does not translate its messages. */
static char *
dup_reason(const char *messages)
{
  if (strstr(messages, "authentication agent") != NULL)
    return g_strdup(_("This session has no polkit authentication agent to ask for a password."));
  if (strstr(messages, "No session for cookie") != NULL)
    return g_strdup(_("The password prompt of this pkexec does not work in a terminal; use sudo."));
  if (strstr(messages, "Not authorized") != NULL)
    return g_strdup(_("The password was wrong, or you are not allowed to have them."));
  if (strstr(messages, "Error getting authority") != NULL)
    return g_strdup(_("The polkit service, which grants them, is not running."));
  return g_strdup_printf(_("The program pkexec failed with “%s”."), messages);
}

gboolean
tacho_rights_explain_pkexec(TachoRightsPurpose purpose, int wait_status, const char *messages, GError **error)
{
  int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0;
  if (status != PKEXEC_DISMISSED && status != PKEXEC_REFUSED)
    return FALSE;

  g_autofree char *reason =
      status == PKEXEC_DISMISSED ? g_strdup(_("The password prompt was dismissed.")) : dup_reason(messages);
  refuse_for(purpose, reason, error);
  return TRUE;
}

void
tacho_rights_explain_kernel(const char *detail, GError **error)
{
  REFUSE(error,
         _("The kernel refused to be recorded (%s). A container, a security policy or kernel lockdown can be "
           "the "
           "cause."),
         detail);
}

static int
read_paranoid(void)
{
  g_autofree char *text = NULL;
  return g_file_get_contents("/proc/sys/kernel/perf_event_paranoid", &text, NULL, NULL)
             ? (int)g_ascii_strtoll(text, NULL, 10)
             : PARANOID_OWN_PROCESSES;
}

/* Returns 0 or an errno. Asking the kernel covers every rule at once. */
static int
try_own_event(void)
{
  /* A sandbox refuses the call, which says nothing of the host. */
  if (tacho_is_sandboxed())
    return read_paranoid() > PARANOID_OWN_PROCESSES && geteuid() != 0 ? EACCES : 0;

  struct perf_event_attr event = {
    .size = sizeof event,
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_DUMMY,
    .disabled = TRUE,
    .exclude_kernel = TRUE,
    .exclude_hv = TRUE,
  };
  int fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (fd < 0)
    return errno;
  close(fd);
  return 0;
}

gboolean
tacho_local_can_record_command_only(GError **error)
{
  const int code = try_own_event();
  if (code == 0)
    return TRUE;

  const int paranoid = read_paranoid();
  if (code == EACCES && paranoid > PARANOID_OWN_PROCESSES)
    REFUSE(error,
           _("Recording a single command without rights needs the setting kernel.perf_event_paranoid at 2 or "
             "lower, and it is %d."),
           paranoid);
  else
    REFUSE(error,
           _("Recording a single command needs the kernel’s perf events, which are not available: %s."),
           g_strerror(code));
  return FALSE;
}
