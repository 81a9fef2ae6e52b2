/* A loaded trace. Import fills it in; after that only the indexes are added, and any thread may read it. */
#pragma once

#include "trace/cpu-sched.h"
#include "trace/samples.h"
#include "trace/series.h"
#include "trace/string-pool.h"

#include <gio/gio.h>
#include <stdatomic.h>

#define TACHO_MAX_CPUS 4096

/* A position in TachoTrace's processes. */
typedef uint32_t TachoProcessId;

#define TACHO_NO_PROCESS UINT32_MAX
#define TACHO_NO_CLUSTER UINT32_MAX

typedef struct {
  int32_t tid;
  TachoStringId name;
  TachoProcessId process;
  bool ran;
} TachoThread;

typedef struct {
  int32_t pid;
  TachoStringId name;
} TachoProcess;

/* What the trace says about the hardware; 0 is unknown. */
typedef struct {
  TachoStringId model;
  uint32_t capacity;
  uint32_t max_khz;
  uint32_t arm_id; /* implementer and part, as in 0x41d0c */
  uint32_t arm_variant;
  uint32_t arm_revision;
} TachoCpuInfo;

typedef struct TachoCpu {
  uint32_t number;
  bool present; /* the trace mentions it */
  TachoCpuInfo info;
  uint32_t cluster;
  const struct TachoCpu
      *policy; /* whose frequency limits apply: the kernel reports them for one CPU of a policy */

  TachoSched sched;
  TachoSeries frequency;
  TachoSeries min_limit;
  TachoSeries max_limit;
  TachoSeries idle;
  TachoGaps frequency_gaps;

  atomic_bool sched_indexed;
  atomic_bool frequency_indexed;
} TachoCpu;

/* One of the recordings that Tacho made in turn, each with other counters. */
typedef struct {
  int64_t start;
  int64_t end;
} TachoPass;

/* A kind of data in the trace, whether Tacho shows it or not. */
typedef struct {
  const char *key;   /* static, and stable for scripts */
  const char *label; /* static, and translated */
  uint64_t count;
  bool shown;
} TachoCount;

/* Something lost, skipped or cut off. A warning means that the timeline misses data. */
typedef struct {
  const char *key; /* static, and stable for scripts */
  char *message;
  bool is_warning;
} TachoProblem;

typedef struct {
  TachoStringId kernel_name;
  TachoStringId kernel_release;
  TachoStringId architecture;
  TachoStringId android_build;
  TachoStringId manufacturer;
  TachoStringId soc;
  TachoStringId recorder;
  uint64_t android_api;
  uint64_t memory_bytes;
  uint32_t cpu_count;
} TachoSystemInfo;

typedef struct {
  int64_t start;
  int64_t end;
  uint64_t file_size;

  TachoStringPool *strings;
  GArray *threads;   /* TachoThread */
  GArray *processes; /* TachoProcess */
  GPtrArray *cpus;   /* TachoCpu, by number */
  TachoGaps suspends;
  GArray *passes;            /* TachoPass; empty unless the recording had several */
  GPtrArray *counter_groups; /* TachoCounterGroup */

  bool has_sched;
  bool has_wakeups;
  bool has_frequency; /* or idle states */
  bool command_only;  /* only one command's threads were recorded */
  uint32_t highest_khz;

  uint32_t cluster_count;
  bool clusters_from_cpu_info; /* and so numbered from the smallest cores up */

  TachoSystemInfo system;
  GArray *counts;   /* TachoCount */
  GArray *problems; /* TachoProblem */
} TachoTrace;

TachoTrace *tacho_trace_new(void);
TachoTrace *tacho_trace_ref(TachoTrace *trace);
void tacho_trace_unref(TachoTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoTrace, tacho_trace_unref)

/* For import. `number` is below TACHO_MAX_CPUS. */
TachoCpu *tacho_trace_add_cpu(TachoTrace *trace, uint32_t number);
void tacho_trace_add_problem(TachoTrace *trace, const char *key, bool is_warning, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void tacho_set_out_of_memory_error(GError **error);

/* Each track can be used as soon as its `…_indexed` flag is set. */
gboolean tacho_trace_build_indexes(TachoTrace *trace, GCancellable *cancellable, GError **error);
void tacho_trace_build_indexes_async(TachoTrace *trace, GCancellable *cancellable,
                                     GAsyncReadyCallback callback, gpointer user_data);
gboolean tacho_trace_build_indexes_finish(GAsyncResult *result, GError **error);

static inline const TachoCpu *
tacho_trace_cpu(const TachoTrace *trace, uint32_t number)
{
  return g_ptr_array_index(trace->cpus, number);
}

static inline const TachoThread *
tacho_trace_thread(const TachoTrace *trace, TachoThreadId id)
{
  return &g_array_index(trace->threads, TachoThread, id);
}

/* NULL when the trace does not say which process the thread belongs to. */
static inline const TachoProcess *
tacho_trace_process_of(const TachoTrace *trace, TachoThreadId id)
{
  const TachoProcessId process = tacho_trace_thread(trace, id)->process;
  return process != TACHO_NO_PROCESS ? &g_array_index(trace->processes, TachoProcess, process) : NULL;
}

/* NULL when unknown. */
static inline const char *
tacho_trace_string(const TachoTrace *trace, TachoStringId id)
{
  return id != TACHO_NO_STRING ? tacho_string_pool_get(trace->strings, id) : NULL;
}
