#include "recorder/background.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "recorder/control.h"

/* Small enough to cross a pipe in one piece. */
typedef struct {
  bool is_recording;
  TachoFailure failure;
} Outcome;

bool
tacho_background_read_config(ProtobufCBinaryData *config, TachoFailure *failure)
{
  config->data = tacho_allocate(TACHO_MAX_REQUEST_SIZE + 1, 1);
  config->len = fread(config->data, 1, TACHO_MAX_REQUEST_SIZE + 1, stdin);
  if (ferror(stdin))
    return tacho_fail_errno(failure, errno, "cannot read the config");
  return config->len <= TACHO_MAX_REQUEST_SIZE ||
         tacho_fail(failure, "invalid config: it is longer than 1 MiB");
}

static int
await_outcome(int fd, pid_t child)
{
  Outcome outcome;
  if (TEMP_FAILURE_RETRY(read(fd, &outcome, sizeof outcome)) != sizeof outcome)
    outcome.is_recording = tacho_fail(&outcome.failure, "it died before the recording began");
  if (outcome.is_recording) {
    fprintf(stderr, "%d\n", (int)child);
    return EXIT_SUCCESS;
  }
  /* So that the file is complete when the caller looks. */
  waitpid(child, NULL, 0);
  fprintf(stderr, "tacho-recorder: %s\n", outcome.failure.message);
  return EXIT_FAILURE;
}

int
tacho_background_detach(TachoFailure *failure)
{
  /* Before the fork, or a hangup could catch the child before it has left the session. */
  signal(SIGHUP, SIG_IGN);
  int ends[2];
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  pid_t child = nothing >= 0 && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) {
    tacho_fail_errno(failure, errno, "cannot go into the background");
    return -1;
  }
  if (child > 0) {
    close(ends[1]);
    _exit(await_outcome(ends[0], child));
  }

  setsid();
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDERR_FILENO);
  close(nothing);
  close(ends[0]);
  return ends[1];
}

void
tacho_background_announce(int *parent_fd, const TachoFailure *failure_or_null)
{
  if (*parent_fd < 0)
    return;
  Outcome outcome = { .is_recording = failure_or_null == NULL };
  if (failure_or_null != NULL)
    outcome.failure = *failure_or_null;
  /* It fails only if the parent is gone, which is no reason to stop. */
  TEMP_FAILURE_RETRY(write(*parent_fd, &outcome, sizeof outcome));
  close(*parent_fd);
  *parent_fd = -1;
}
