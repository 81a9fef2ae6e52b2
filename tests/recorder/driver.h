/* Runs tacho-recorder and speaks its protocol. */
#pragma once

#include "recorded.h"
#include "recorder/output.h"

#include <gio/gio.h>

/* For recorder_config(). */
#define SOURCE(name, fields) "data_sources { config { name: '" name "' " fields " } } "
#define PERF_SOURCE(fields) SOURCE("linux.perf", "perf_event_config { " fields " }")
#define FTRACE_SOURCE(events) SOURCE("linux.ftrace", "ftrace_config { ftrace_events: [" events "] }")
#define AT_EVERY_SWITCH "timebase { period: 1 tracepoint { name: 'sched/sched_switch' } } "

typedef struct {
  GSubprocess *process;
  /* All of its output so far, reports included. */
  GByteArray *output;
  Tacho__RecorderReport *report;
} Recorder;

void recorder_clear(Recorder *recorder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recorder, recorder_clear)

/* Packs a TraceConfig in the text format. */
GBytes *recorder_config(const char *format, ...) G_GNUC_PRINTF(1, 2);

Recorder recorder_launch(void);
Recorder recorder_launch_for(const char *pkexec_uid);
/* Launches one, and returns once it records the whole system. */
Recorder recorder_start(GBytes *config);
/* Ends the pass and the recorder. */
Recorded *recorder_finish(Recorder *recorder);

void recorder_send_bytes(Recorder *recorder, const void *data, size_t size);
void recorder_send_start(Recorder *recorder, GBytes *config, int32_t command_pid);
void recorder_send_stop(Recorder *recorder);
void recorder_end_input(Recorder *recorder);

/* Reads up to the next report of that kind, which no failure may precede. */
const Tacho__RecorderReport *recorder_await(Recorder *recorder, Tacho__RecorderReport__Kind kind);
void recorder_assert_exit_status(Recorder *recorder, int status);
void recorder_assert_fails(Recorder *recorder, const char *cause);
