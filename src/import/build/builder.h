/* Collects what a file of any format says, in any order. finish.h makes a trace of it.
 *
 * When memory runs out the calls do nothing, and tacho_builder_go_on() fails. */
#pragma once

#include "import/pending/data-end.h"
#include "import/pending/described-track.h"
#include "import/pending/loss.h"
#include "import/pending/namespaces.h"
#include "import/progress.h"

typedef struct TachoBuilder TachoBuilder;

/* What a file tells about the extent of its kernel events. Zeroed, it stands for a whole one. */
typedef struct {
  int64_t tracing_start;     /* 0 when unknown */
  bool keeps_earlier_events; /* otherwise those before the start vanish */
  int64_t data_start;        /* from here on every CPU's events are there */
  TachoEnding ending;
  TachoLoss loss;
} TachoCoverage;

/* Kernel events before it vanish. */
static inline int64_t
tacho_coverage_first_kept(const TachoCoverage *coverage)
{
  return coverage->keeps_earlier_events ? 0 : coverage->tracing_start;
}

/* `has_decoded_states` is whether the switches will hold TachoTaskState, and not the kernel's numbers. */
TachoBuilder *tacho_builder_new(bool has_decoded_states);
void tacho_builder_free(TachoBuilder *builder);
/* Only for a reader that changes nothing in the finished trace, since the preview shares it. */
void tacho_builder_ask_for_preview(TachoBuilder *builder, TachoPreviewFunc preview, gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoBuilder, tacho_builder_free)

/* For what needs no time order: strings, stacks, facts about the system, and problems. */
TachoTrace *tacho_builder_get_trace(TachoBuilder *builder);
TachoCoverage *tacho_builder_get_coverage(TachoBuilder *builder);
TachoNamespaces *tacho_builder_get_namespaces(TachoBuilder *builder);
/* For the changes to threads, and the slices, that no CPU logged. Its slices' names are the trace's. */
TachoTaskLog *tacho_builder_get_task_log(TachoBuilder *builder);

/* For the events that a CPU logged. `cpu` is below TACHO_MAX_CPUS. */
TachoCpuEvents *tacho_builder_ensure_cpu(TachoBuilder *builder, uint32_t cpu);
/* NULL unless it has been ensured. All that have lie below the count. */
TachoCpuEvents *tacho_builder_find_cpu(const TachoBuilder *builder, uint64_t cpu);
uint32_t tacho_builder_count_cpus(const TachoBuilder *builder);

/* Takes the track, which is freed with g_free() and may change until the end. Returns its number. */
uint32_t tacho_builder_add_track(TachoBuilder *builder, TachoDescribedTrack *track);

/* Counters whose owner is known when they are read. */
TachoCounter *tacho_builder_ensure_system_counter(TachoBuilder *builder, const char *name, TachoUnit unit,
                                                  TachoTopic topic);
/* `serial` is that of a CPU or a GPU, or 0. */
TachoCounter *tacho_builder_ensure_kernel_counter(TachoBuilder *builder, TachoCounterOrigin origin,
                                                  uint32_t serial, const char *name);
TachoCounter *tacho_builder_add_process_counter(TachoBuilder *builder, int32_t pid, const char *name,
                                                TachoUnit unit);
void tacho_builder_add_counter_value(TachoBuilder *builder, TachoCounter *counter, int64_t ts, double value);
void tacho_builder_add_polled_frequency(TachoBuilder *builder, int64_t ts, uint32_t cpu, uint32_t khz);

typedef struct {
  int64_t ts;
  bool has_tid;
  int32_t tid;
  int32_t pid; /* or 0 */
  TachoStackId stack;
  bool follows_pause;
  const uint64_t *counts; /* the leader's first */
  uint32_t n_counts;
} TachoSample;

void tacho_builder_add_sample(TachoBuilder *builder, TachoPerfSamples *samples, const TachoSample *sample);

void tacho_builder_count(TachoBuilder *builder, TachoTallyKind kind);
/* The trace lasts at least until then, and begins no later. */
void tacho_builder_cover(TachoBuilder *builder, int64_t ts);
/* Some data of unknown CPUs is missing here. */
void tacho_builder_mark_loss(TachoBuilder *builder);

/* To call with the outcome of an allocation, and with the size of each piece of work. The second gives up
 * while there is still some memory left. */
void tacho_builder_require_memory(TachoBuilder *builder, bool has_enough);
void tacho_builder_check_memory(TachoBuilder *builder, uint64_t bytes);
gboolean tacho_builder_go_on(const TachoBuilder *builder, GError **error);
