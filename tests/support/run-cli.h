/* Runs the tacho-cli that TACHO_CLI names. */
#pragma once

#include <glib.h>

/* The text lasts until the test ends. */
typedef struct {
  int status;
  const char *out;
  const char *err;
} CliRun;

/* `variable` is "NAME=value" for its environment, or NULL. */
CliRun run_cli_with(const char *variable, const char *const *arguments);

#define run_cli(...) run_cli_with(NULL, (const char *const[]){ __VA_ARGS__, NULL })

/* That status, nothing on standard output, and one line on standard error that holds `reason`. */
void assert_cli_refuses(CliRun run, int status, const char *reason);
