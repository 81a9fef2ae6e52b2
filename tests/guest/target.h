/* The guest as a target of Tacho's. */
#pragma once

#include "guest/guest.h"
#include "trace/trace.h"

/* Lets Tacho use the real adb. Call it after guest_test_init(). */
void guest_allow_adb(void);

void guest_pull_cable(void);
/* Connecting again is left to Tacho. */
void guest_plug_cable(void);

/* Whether the kernel is being traced by Perfetto. */
bool guest_is_recording(void);
/* Of a recording, there is no file or process in the guest, and no note here. */
void assert_guest_is_clean(void);

/* The time that threads or processes of that name ran. Around an exec, Perfetto can leave either name stale.
 */
int64_t time_of(const TachoTrace *trace, const char *name);
