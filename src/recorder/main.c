/* tacho-recorder: a TraceConfig in, a trace out. The one part of Tacho that runs with rights. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"
#include "recorder/background.h"
#include "recorder/kernel/tracefs.h"
#include "recorder/pass.h"
#include "recorder/perf/counter-probe.h"

enum {
  EXIT_USAGE = 2,
  TAP_FD = 3,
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

static TachoRequestEvent
run_request(TachoRequestReader *control, TachoOutput *output, bool is_first, TachoFailure *failure)
{
  Tacho__RecorderRequest *request = tacho_request_reader_take_request(control);
  TachoSettings settings;
  TachoRequestEvent event = TACHO_CONTROL_INVALID;
  if (tacho_settings_parse(&settings, request->start, failure))
    event = tacho_pass_run(&settings, is_first, control, output, failure);
  tacho_settings_clear(&settings);
  tacho__recorder_request__free_unpacked(request, NULL);
  return event;
}

static void
report_counters(TachoOutput *output)
{
  char *text = NULL;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  if (stream != NULL) {
    tacho_counter_probe_print(stream);
    fclose(stream);
  }
  tacho_output_report(output, TACHO_REPORT(COUNTERS), 0, text);
  free(text);
}

static bool
check_output(const TachoOutput *output, TachoFailure *failure)
{
  return output->error == 0 || tacho_fail(failure, "cannot write the trace: %s", strerror(output->error));
}

static bool
serve(TachoRequestReader *control, TachoOutput *output, TachoFailure *failure)
{
  if (!tacho_request_reader_init(control, STDIN_FILENO, failure))
    return false;

  for (bool is_first = true;;) {
    /* A stop between passes is no error: it may have crossed with the end of the duration. */
    TachoRequestEvent event = tacho_request_reader_next(control, true, failure);
    if (event == TACHO_CONTROL_START) {
      event = run_request(control, output, is_first, failure);
      output->sequence_id = tacho_output_new_sequence(output);
      is_first = false;
    } else if (event == TACHO_CONTROL_PROBE_COUNTERS) {
      report_counters(output);
    }

    if (event == TACHO_CONTROL_INVALID || !check_output(output, failure))
      return false;
    if (event == TACHO_CONTROL_QUIT)
      return true;
  }
}

static bool
detach(TachoRequestReader *control, TachoFailure *failure)
{
  int parent_fd = tacho_background_detach(failure);
  bool is_detached = parent_fd >= 0 && tacho_request_reader_init(control, -1, failure);
  control->parent_fd = parent_fd;
  return is_detached;
}

/* The shell made the file. Never under pkexec, where the caller could hand in anybody's. */
static void
make_output_private(void)
{
  struct stat status;
  if (fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode))
    fchmod(STDOUT_FILENO, S_IRUSR | S_IWUSR);
}

static bool
is_set(const char *variable)
{
  const char *value = getenv(variable);
  return value != NULL && strcmp(value, "1") == 0;
}

static bool
record_in_background(TachoRequestReader *control, TachoOutput *output, TachoFailure *failure)
{
  /* Its caller could neither stop it nor end it by going away. */
  if (getenv("PKEXEC_UID") != NULL)
    return tacho_fail(failure, "--background is refused under pkexec");

  Tacho__RecorderRequest__Start start = TACHO__RECORDER_REQUEST__START__INIT;
  start.all_arguments = is_set("TACHO_ALL_ARGUMENTS");
  make_output_private();
  output->is_in_background = true;
  if (is_set("TACHO_TAP"))
    tacho_tap_open(&output->tap, TAP_FD);
  TachoSettings settings = { 0 };
  bool succeeded = tacho_background_read_config(&start.config, failure) &&
                   tacho_settings_parse(&settings, &start, failure) && detach(control, failure);
  if (succeeded && settings.last_ns != 0)
    output->ring = tacho_flight_ring_new(settings.last_ns, (size_t)TACHO_FLIGHT_RING_MAX_MIB << 20);
  succeeded = succeeded &&
              tacho_pass_run(&settings, true, control, output, failure) != TACHO_CONTROL_INVALID &&
              check_output(output, failure);
  tacho_settings_clear(&settings);
  free(start.config.data);
  return succeeded;
}

static int
print_events(void)
{
  TachoFailure failure;
  const int tracefs = tacho_tracefs_open(&failure);
  char *list = tracefs >= 0 ? tacho_tracefs_list_events(tracefs) : NULL;
  if (list == NULL) {
    fprintf(stderr, "tacho-recorder: %s\n", tracefs < 0 ? failure.message : strerror(errno));
    return EXIT_FAILURE;
  }
  printf("%s" TACHO_MARKER_EVENT "\n", list);
  free(list);
  return EXIT_SUCCESS;
}

int
main(int argc, char **argv)
{
  if (argc == 2 && strcmp(argv[1], "--version") == 0) {
    puts("tacho-recorder " TACHO_VERSION);
    return EXIT_SUCCESS;
  }
  if (argc == 2 && strcmp(argv[1], "--counters") == 0) {
    tacho_counter_probe_print(stdout);
    return EXIT_SUCCESS;
  }
  if (argc == 2 && strcmp(argv[1], "--events") == 0)
    return print_events();
  bool in_background = argc == 2 && strcmp(argv[1], "--background") == 0;
  bool in_foreground = argc == 1 || (argc == 2 && strcmp(argv[1], "--record") == 0);
  if ((!in_foreground && !in_background) || isatty(STDOUT_FILENO)) {
    fputs("tacho-recorder takes requests on standard input and writes a trace to standard output.\n"
          "To record, use: tacho-cli record -o FILE\n",
          stderr);
    return in_background ? EXIT_FAILURE : EXIT_USAGE;
  }

  allow_many_descriptors();
  TachoOutput output;
  tacho_output_init(&output, STDOUT_FILENO);
  TachoRequestReader control = { .input_fd = -1, .parent_fd = -1, .signal_fd = -1 };
  TachoFailure failure = { 0 };

  bool succeeded =
      in_background ? record_in_background(&control, &output, &failure) : serve(&control, &output, &failure);
  if (!succeeded) {
    fprintf(stderr, "tacho-recorder: %s\n", failure.message);
    tacho_output_report(&output, failure.lacks_rights ? TACHO_REPORT(NO_RIGHTS) : TACHO_REPORT(FAILED), 0,
                        failure.message);
    tacho_background_announce(&control.parent_fd, &failure);
  }

  tacho_request_reader_clear(&control);
  tacho_output_clear(&output);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
