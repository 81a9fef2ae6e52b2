/* Runs the tacho-cli that TACHO_CLI names. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* The text lasts until the test ends. */
typedef struct {
  int status;
  const char *out;
  const char *err;
} CliRun;

/* Any program, which must not be killed. */
CliRun run_program(char **argv);

/* `variable` is "NAME=value" for its environment, or NULL. */
CliRun run_cli_with(const char *variable, const char *const *arguments);

#define run_cli(...) run_cli_with(NULL, (const char *const[]){ __VA_ARGS__, NULL })

/* The same in the background, one at a time. After a signal that it did not handle, the status is -1. */
GSubprocess *start_cli_with(const char *const *arguments);
bool cli_has_said(const char *words);
CliRun finish_cli(GSubprocess *process);

#define start_cli(...) start_cli_with((const char *const[]){ __VA_ARGS__, NULL })

/* Fails unless its status is 0. */
CliRun cli_succeed(CliRun run);
/* Status 0, just that output, and nothing on standard error. */
void assert_cli_prints(CliRun run, const char *expected);
/* That status, nothing on standard output, and one line on standard error that holds `reason`. */
void assert_cli_refuses(CliRun run, int status, const char *reason);
