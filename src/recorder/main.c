/* tacho-recorder: a TraceConfig in, a trace out. The one part of Tacho that runs with rights. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "config.h"
#include "recorder/pass.h"

enum {
  EXIT_USAGE = 2
};

/* Each event takes a descriptor on each CPU. */
static void
allow_many_descriptors(void)
{
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

static TachoControlEvent
run_request(TachoControl *control, TachoOutput *output, bool is_first, TachoFailure *failure)
{
  Tacho__RecorderRequest *request = tacho_control_take_request(control);
  TachoSettings settings;
  TachoControlEvent event = TACHO_CONTROL_INVALID;
  if (tacho_settings_parse(&settings, request->start, failure))
    event = tacho_pass_run(&settings, is_first, control, output, failure);
  tacho_settings_clear(&settings);
  tacho__recorder_request__free_unpacked(request, NULL);
  return event;
}

static bool
serve(TachoControl *control, TachoOutput *output, TachoFailure *failure)
{
  for (bool is_first = true;;) {
    /* A stop between passes is no error: it may have crossed with the end of the duration. */
    TachoControlEvent event = tacho_control_next(control, true, failure);
    if (event == TACHO_CONTROL_START) {
      event = run_request(control, output, is_first, failure);
      output->sequence_id++;
      is_first = false;
    }

    if (event == TACHO_CONTROL_INVALID)
      return false;
    if (output->error != 0)
      return tacho_fail(failure, "cannot write the trace: %s", strerror(output->error));
    if (event == TACHO_CONTROL_QUIT)
      return true;
  }
}

int
main(int argc, char **argv)
{
  if (argc == 2 && strcmp(argv[1], "--version") == 0) {
    puts("tacho-recorder " TACHO_VERSION);
    return EXIT_SUCCESS;
  }
  if (argc != 1 || isatty(STDOUT_FILENO)) {
    fputs("tacho-recorder takes requests on standard input and writes a trace to standard output.\n"
          "To record, use: tacho-cli record -o FILE\n",
          stderr);
    return EXIT_USAGE;
  }

  allow_many_descriptors();
  TachoOutput output;
  tacho_output_init(&output, STDOUT_FILENO);
  TachoControl control;
  TachoFailure failure = { 0 };

  bool succeeded = tacho_control_init(&control, STDIN_FILENO, &failure) && serve(&control, &output, &failure);
  if (!succeeded) {
    fprintf(stderr, "tacho-recorder: %s\n", failure.message);
    tacho_output_report(&output, failure.lacks_rights ? TACHO_REPORT(NO_RIGHTS) : TACHO_REPORT(FAILED), 0,
                        failure.message);
  }

  tacho_control_clear(&control);
  tacho_output_clear(&output);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
