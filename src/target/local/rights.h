/* Says, in words, why recording was refused. Each sets TACHO_RECORDING_ERROR_RIGHTS_REFUSED. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  TACHO_RIGHTS_TO_RECORD,
  TACHO_RIGHTS_TO_LIST_EVENTS,
} TachoRightsPurpose;

/* pkexec's path; NULL if it is not installed. */
char *tacho_rights_find_pkexec(TachoRightsPurpose purpose, GError **error);
/* Returns FALSE, with no error, if that is not how pkexec ends when it refuses. */
gboolean tacho_rights_explain_pkexec(TachoRightsPurpose purpose, int wait_status, const char *messages,
                                     GError **error);
/* The kernel refused a recorder that had all the rights to be had. */
void tacho_rights_explain_kernel(const char *detail, GError **error);

/* Whether this kernel lets this user record with TACHO_RECORDING_SCOPE_COMMAND. If not, the error
 * says why. Quick enough for the main loop. */
gboolean tacho_local_can_record_command_only(GError **error);

G_END_DECLS
