/* Commands to paste into a POSIX shell, which record the setup on an Android device and fetch the trace. */
#pragma once

#include "setup/setup.h"

char *tacho_setup_dup_adb_command(const TachoSetup *setup, guint pass);
