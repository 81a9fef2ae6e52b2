/* The inside of a builder. Only this folder includes it. */
#pragma once

#include "import/build/builder.h"
#include "import/trackers/counter-tracker.h"

struct TachoBuilder {
  TachoTrace *trace;
  TachoCoverage coverage;
  TachoTally tally;
  TachoTaskLog *tasks;
  TachoNamespaces *namespaces;
  GPtrArray *cpus;   /* TachoCpuEvents by CPU number, or NULL */
  GPtrArray *tracks; /* TachoDescribedTrack */
  TachoSignals polled;
  TachoCounterTracker *counters;
  GByteArray *saved_range; /* its message, if the file has exactly one */
  uint32_t saved_range_count;
  TachoPreviewFunc preview; /* or NULL */
  gpointer preview_data;

  int64_t first_ts; /* of the data that no CPU logged; INT64_MAX without any */
  int64_t last_ts;
  int64_t first_event; /* and of the kernel events, once they are in order */
  int64_t latest_event;
  bool has_lost_any_cpus; /* data is missing that may be of CPUs not yet seen */
  bool has_decoded_states;
  bool out_of_memory;
  uint64_t work_bytes;
};
