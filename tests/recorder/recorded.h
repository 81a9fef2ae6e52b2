/* The recorder's output, decoded without Tacho's importer. Decoding asserts what must always hold: defaults
 * come first, interned ids resolve, and counts never fall. */
#pragma once

#include "proto/recorder.pb-c.h"
#include "proto/trace.pb-c.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
  char *path;
  /* NULL if absent. The build id is in hex. */
  char *function, *build_id;
  uint64_t rel_pc;
  const Pftrace__Mapping *mapping;
} RecordedFrame;

typedef struct {
  const Pftrace__PerfSample *message;
  /* In trace time. */
  uint64_t time;
  /* RecordedFrame, the innermost first. NULL without a stack. */
  GPtrArray *frames;
  /* The one before it on its CPU, or NULL. */
  const Pftrace__PerfSample *previous;
} RecordedSample;

/* One linux.perf source of one pass. */
typedef struct {
  uint32_t sequence_id;
  const Pftrace__PerfSampleDefaults *defaults;
  GArray *samples; /* RecordedSample */
  uint64_t n_lost;
  /* By CPU, the last Pftrace__PerfSample with counts and the last Pftrace__PerfSample__GroupStatus. */
  GHashTable *last_samples, *statuses;
  GHashTable *interned;
} RecordedGroup;

typedef struct {
  GBytes *bytes;
  Pftrace__Trace *trace;
  GPtrArray *groups; /* RecordedGroup, in the order of the config and of the passes */
} Recorded;

Recorded *recorded_new(GBytes *bytes);
void recorded_free(Recorded *recorded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorded, recorded_free)

const RecordedGroup *recorded_group(const Recorded *recorded, guint index);
unsigned recorded_count_reports(const Recorded *recorded, Tacho__RecorderReport__Kind kind);

/* Event 0 is the leader. The CPU must have been recorded. */
uint64_t recorded_total(const RecordedGroup *group, uint32_t cpu, size_t event);
const Pftrace__PerfSample__GroupStatus *recorded_status(const RecordedGroup *group, uint32_t cpu);
/* What the event counted before each of that thread's samples. */
uint64_t recorded_thread_total(const RecordedGroup *group, uint32_t tid, size_t event);

/* Where TRACE_PROCESSOR names Perfetto's trace_processor, it must find no error, and the same samples,
 * stacks and counts. */
void recorded_assert_perfetto_agrees(const Recorded *recorded);
