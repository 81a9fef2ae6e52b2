/* A loaded trace. Import fills it in; after that only the indexes are added, and any thread may read it. */
#pragma once

#include "trace/counter.h"
#include "trace/cpu-series.h"
#include "trace/derived-rows.h"
#include "trace/events/packed-events.h"
#include "trace/perf-samples.h"
#include "trace/storage/string-pool.h"

#include <gio/gio.h>
#include <stdatomic.h>

#define TACHO_MAX_CPUS 4096

#define TACHO_NO_CLUSTER UINT32_MAX
#define TACHO_NO_UID (-1)

typedef struct {
  int64_t tid; /* other systems than Linux have long ones */
  TachoStringId name;
  TachoProcessId process;
  bool ran;
  int64_t cpu_time;
  int64_t start; /* these two are 0 unless the trace holds them */
  int64_t end;
} TachoThread;

typedef struct {
  int32_t pid;
  TachoStringId name;
  int64_t since; /* when the trace first tells of it */
  int64_t start; /* these two are 0 unless the trace holds them */
  int64_t end;
  TachoProcessId parent; /* or TACHO_NO_PROCESS */
  TachoStringId command_line;
  int64_t uid; /* or TACHO_NO_UID */
} TachoProcess;

/* Why threads were in uninterruptible sleep, as Android's kernels tell when they end it. */
typedef struct {
  TachoRows rows;
  TachoThreadId *thread;
  TachoStringId *function;
  bool *waits_for_io;
} TachoBlockedReasons;

/* The value of a slice's argument. Nested ones have keys such as "debug.sizes[0].width". */
typedef struct {
  TachoStringId key;
  TachoValueType type;
  union {
    int64_t integer;
    double real;
    TachoStringId text;
  };
} TachoArg;

#define TACHO_NO_THREAD_TIME (-1)

/* What a slice has besides its name and times. See events/slice-extras.h. */
typedef struct {
  TachoStringId category;
  TachoExtraId earlier; /* what its beginning brought, if this is its end's */
  uint32_t first_arg;
  uint32_t arg_count;
  /* The kernel event whose fields are its arguments. */
  uint32_t event_cpu; /* TACHO_NO_CPU without one */
  uint32_t event_offset;
  /* By its thread's CPU clock. */
  int64_t thread_start;
  int64_t thread_duration;
} TachoSliceExtra;

#define TACHO_EMPTY_EXTRA                                                                                    \
  ((TachoSliceExtra){ .event_cpu = TACHO_NO_CPU,                                                             \
                      .thread_start = TACHO_NO_THREAD_TIME,                                                  \
                      .thread_duration = TACHO_NO_THREAD_TIME })

/* Android's log. It may begin before the trace. */
typedef struct {
  TachoRows rows;
  TachoThreadId *thread;
  uint8_t *priority; /* from 2 for verbose to 7 for fatal */
  TachoStringId *tag;
  TachoStringId *message;
} TachoLog;

/* What the trace says about the hardware; 0 is unknown. */
typedef struct {
  TachoStringId model;
  TachoStringId pmu; /* only with hybrid cores, whose kinds it tells apart */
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
      *policy;            /* whose frequency limits apply: the kernel reports them for one CPU of a policy */
  uint32_t saved_top_khz; /* in a saved range, tacho_residency_top_khz() of the longer trace */

  TachoSched sched;
  TachoSeries frequency;
  TachoSeries min_limit;
  TachoSeries max_limit;
  TachoSeries idle;
  TachoGaps frequency_gaps;
  TachoGaps offline; /* to the scheduler's rows, a part of the idle task's time */

  TachoPackedEvents events;

  /* Filled in when they are asked for: see derived/run-queues.h and derived/migrations.h. */
  TachoCounter *waiting;
  TachoRows migrations;
  atomic_bool has_migrations;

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
  int64_t wall_clock_lead; /* what to add to a timestamp for the time since 1970; 0 when unknown */
} TachoSystemInfo;

typedef struct TachoTrace {
  int64_t start;
  int64_t end;
  uint64_t file_size;
  struct TachoTrace *whole; /* NULL unless this is its preview */

  TachoStringPool *strings;
  GArray *threads;         /* TachoThread */
  GArray *processes;       /* TachoProcess */
  GPtrArray *cpus;         /* TachoCpu, by number */
  TachoGaps pauses;        /* of the whole system: suspends, and the time between passes */
  TachoGaps blind_spots;   /* in which some CPU's gap hides events, so any thread may have run unseen */
  TachoGaps lost_events;   /* those of them that are no pauses */
  GArray *passes;          /* TachoPass; empty unless the recording had several */
  GPtrArray *perf_groups;  /* TachoPerfGroup */
  GPtrArray *joint_groups; /* TachoPerfGroup, for metrics only; see import/build/joint-groups.h */
  TachoCpuInfo every_cpu;  /* what holds for all CPUs, and so for samples that do not tell theirs */
  TachoStacks stacks;

  GPtrArray *slice_tracks; /* TachoSliceTrack */
  GArray *slice_extras;    /* TachoSliceExtra */
  GArray *args;            /* TachoArg */
  GArray *flows;           /* TachoFlow */
  GArray *frames;          /* TachoFrame */
  GPtrArray *counters;     /* TachoCounter */
  TachoBlockedReasons blocked_reasons;
  GPtrArray *event_layouts; /* TachoEventLayout */
  TachoLog log;

  /* Filled in when they are asked for: see derived/. */
  TachoStates **states;
  TachoProcessLoad **process_loads;
  atomic_uint highest_process_load; /* 0 until a process load is built */

  bool has_sched;
  bool has_wakeups;
  bool has_frequency; /* or idle states */
  bool has_idle;
  bool command_only;        /* only one command's threads were recorded */
  bool is_flight_recording; /* only its last stretch was kept */
  bool is_saved_range;      /* see proto/saved-range.h */
  bool is_excerpt;          /* a saved range that is not the whole of its source */
  uint32_t highest_khz;
  int32_t command_pid;        /* of what Tacho ran while it recorded, or 0 */
  TachoStringId launched_app; /* the package that it started */

  uint32_t cluster_count;
  bool clusters_from_cpu_info; /* and so numbered from the smallest cores up */

  TachoSystemInfo system;
  GArray *counts;   /* TachoCount */
  GArray *problems; /* TachoProblem */
} TachoTrace;

TachoTrace *tacho_trace_new(void);
/* The same trace without slices, counts and problems, for other threads to read while import adds those. The
 * rest is shared, and must not change any more. */
TachoTrace *tacho_trace_new_preview(TachoTrace *whole);
TachoTrace *tacho_trace_ref(TachoTrace *trace);
void tacho_trace_unref(TachoTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoTrace, tacho_trace_unref)

/* For import. `number` is below TACHO_MAX_CPUS. */
TachoCpu *tacho_trace_add_cpu(TachoTrace *trace, uint32_t number);
void tacho_trace_add_problem(TachoTrace *trace, const char *key, bool is_warning, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Once its threads and CPUs are complete. */
void tacho_trace_seal(TachoTrace *trace);
void tacho_set_out_of_memory_error(GError **error);

/* The part of its idle time in which the CPU was offline. Needs its scheduling index. */
int64_t tacho_cpu_offline_time(const TachoCpu *cpu, int64_t start, int64_t end);

/* When the track first lost data in the range, or INT64_MAX. */
int64_t tacho_slice_track_find_loss(const TachoTrace *trace, const TachoSliceTrack *track, int64_t start,
                                    int64_t end);
/* False without an end, and across a loss: an end names no slice, or an id that is used again. */
bool tacho_slice_has_sure_end(const TachoTrace *trace, const TachoSliceTrack *track, const TachoLane *lane,
                              uint32_t row);

bool tacho_trace_has_sched(const TachoTrace *trace);
bool tacho_trace_has_samples(const TachoTrace *trace);
bool tacho_trace_has_kernel_events(const TachoTrace *trace);
bool tacho_trace_has_log(const TachoTrace *trace);
/* Whether there is anything to put on a timeline. */
bool tacho_trace_has_tracks(const TachoTrace *trace);

/* Each track can be used as soon as its `…_indexed` flag is set. A preview's are the whole trace's too. */
gboolean tacho_trace_build_indexes(TachoTrace *trace, GCancellable *cancellable, GError **error);
void tacho_trace_build_indexes_async(TachoTrace *trace, GCancellable *cancellable,
                                     GAsyncReadyCallback callback, gpointer user_data);
gboolean tacho_trace_build_indexes_finish(GAsyncResult *result, GError **error);

static inline bool
tacho_trace_is_preview(const TachoTrace *trace)
{
  return trace->whole != NULL;
}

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

static inline const TachoProcess *
tacho_trace_process(const TachoTrace *trace, TachoProcessId id)
{
  return &g_array_index(trace->processes, TachoProcess, id);
}

static inline const TachoSliceTrack *
tacho_trace_slice_track(const TachoTrace *trace, uint32_t id)
{
  return g_ptr_array_index(trace->slice_tracks, id);
}

static inline TachoProcessId
tacho_slice_track_process(const TachoTrace *trace, const TachoSliceTrack *track)
{
  return track->thread != TACHO_NO_THREAD ? tacho_trace_thread(trace, track->thread)->process
                                          : track->process;
}

/* NULL when the trace does not say which process the thread belongs to. */
static inline const TachoProcess *
tacho_trace_process_of(const TachoTrace *trace, TachoThreadId id)
{
  const TachoProcessId process = tacho_trace_thread(trace, id)->process;
  return process != TACHO_NO_PROCESS ? &g_array_index(trace->processes, TachoProcess, process) : NULL;
}

static inline bool
tacho_trace_is_main_thread(const TachoTrace *trace, TachoThreadId id)
{
  const TachoProcess *process = tacho_trace_process_of(trace, id);
  return process != NULL && process->pid == tacho_trace_thread(trace, id)->tid;
}

/* Of those that had the process's id, the one that ran most; or TACHO_NO_THREAD. */
TachoThreadId tacho_trace_find_main_thread(const TachoTrace *trace, TachoProcessId process);

/* NULL when unknown. */
static inline const char *
tacho_trace_string(const TachoTrace *trace, TachoStringId id)
{
  return id != TACHO_NO_STRING ? tacho_string_pool_get(trace->strings, id) : NULL;
}

/* See derived/process-load.h. */
static inline uint32_t
tacho_trace_count_thread_groups(const TachoTrace *trace)
{
  return trace->processes->len + trace->threads->len;
}
