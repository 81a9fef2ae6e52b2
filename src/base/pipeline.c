#include "base/pipeline.h"

#include "base/parallel.h"

#include <glib.h>
#include <stdbool.h>

#define NO_STAGE UINT32_MAX

typedef struct {
  uint32_t stages;
  uint32_t slots;
  TachoStageFunc func;
  void *data;

  GMutex mutex;
  GCond changed;
  uint64_t done[TACHO_MAX_STAGES];
  bool is_busy[TACHO_MAX_STAGES];
  bool has_all_batches;
  bool has_given_up;
} Pipeline;

static uint64_t
count_under_way(const Pipeline *pipeline)
{
  return pipeline->done[0] - pipeline->done[pipeline->stages - 1];
}

static bool
is_ready(const Pipeline *pipeline, uint32_t stage)
{
  return !pipeline->is_busy[stage] &&
         (stage > 0 ? pipeline->done[stage] < pipeline->done[stage - 1]
                    : !pipeline->has_all_batches && count_under_way(pipeline) < pipeline->slots);
}

/* A thread keeps to its own stage while it can, for the sake of its cache. */
static uint32_t
choose_stage(const Pipeline *pipeline, uint32_t own)
{
  for (uint32_t i = 0; i < pipeline->stages; i++)
    if (is_ready(pipeline, (own + i) % pipeline->stages))
      return (own + i) % pipeline->stages;
  return NO_STAGE;
}

static void
work(uint32_t own_stage, void *data)
{
  Pipeline *pipeline = data;
  g_mutex_lock(&pipeline->mutex);
  while (!pipeline->has_given_up && (!pipeline->has_all_batches || count_under_way(pipeline) > 0)) {
    const uint32_t stage = choose_stage(pipeline, own_stage);
    if (stage == NO_STAGE) {
      g_cond_wait(&pipeline->changed, &pipeline->mutex);
      continue;
    }
    const uint32_t slot = (uint32_t)(pipeline->done[stage] % pipeline->slots);
    pipeline->is_busy[stage] = true;
    g_mutex_unlock(&pipeline->mutex);
    const TachoStageOutcome outcome = pipeline->func(stage, slot, pipeline->data);
    g_mutex_lock(&pipeline->mutex);
    pipeline->is_busy[stage] = false;
    pipeline->done[stage]++;
    pipeline->has_all_batches |= outcome == TACHO_STAGE_LAST_BATCH;
    pipeline->has_given_up |= outcome == TACHO_STAGE_GIVE_UP;
    g_cond_broadcast(&pipeline->changed);
  }
  g_mutex_unlock(&pipeline->mutex);
}

void
tacho_pipeline_run(uint32_t stages, uint32_t slots, TachoStageFunc func, void *data)
{
  g_return_if_fail(stages > 0 && stages <= TACHO_MAX_STAGES && slots > 0);
  Pipeline pipeline = { .stages = stages, .slots = slots, .func = func, .data = data };
  g_mutex_init(&pipeline.mutex);
  g_cond_init(&pipeline.changed);
  tacho_parallel_for(stages, work, &pipeline);
  g_cond_clear(&pipeline.changed);
  g_mutex_clear(&pipeline.mutex);
}
