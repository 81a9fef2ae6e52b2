/* For test programs that run under with-guest. They share one guest, so each leaves it as it found it. */
#pragma once

#include "support/run-cli.h"
#include "support/scratch.h"

/* Like test_init() and test_init_for_gtk(). Without a guest they skip the whole program, and say why. */
void guest_test_init(int *argc, char ***argv);
void guest_test_init_for_gtk(int *argc, char ***argv);

const char *guest_serial(void);

/* Runs adb with the guest's serial, whatever comes of it. */
CliRun guest_adb_with(const char *const *arguments);

#define guest_adb(...) guest_adb_with((const char *const[]){ __VA_ARGS__, NULL })

/* These must succeed. The command's output lasts until the test ends. */
const char *guest_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
void guest_push(const char *path, const char *guest_path);
void guest_pull(const char *guest_path, const char *path);
