/* The loops and pipelines that share out an import's work. */
#include "base/parallel.h"
#include "base/pipeline.h"

#include "support/scratch.h"

enum {
  ITEMS = 37,
  BATCHES = 500,
  SLOTS = 3,
  STAGES = 3,
};

static const char *const thread_counts[] = { "1", "2", "8" };

static void
count_visit(uint32_t item, void *data)
{
  ((int *)data)[item]++;
}

static void
run_inner_loop(uint32_t item, void *data)
{
  tacho_parallel_for(item, count_visit, (int *)data + (size_t)item * ITEMS);
}

static void
test_nested_loops_visit_each_item_once(void)
{
  for (size_t i = 0; i < 20 * G_N_ELEMENTS(thread_counts); i++) {
    g_setenv("TACHO_THREADS", thread_counts[i % G_N_ELEMENTS(thread_counts)], TRUE);
    int visits[ITEMS * ITEMS] = { 0 };
    tacho_parallel_for(ITEMS, run_inner_loop, visits);
    for (int item = 0; item < ITEMS * ITEMS; item++)
      g_assert_cmpint(visits[item], ==, item % ITEMS < item / ITEMS);
  }
}

typedef struct {
  uint32_t slots[SLOTS]; /* a batch's number times STAGES, plus the stages that it has passed */
  uint32_t done[STAGES];
  uint32_t give_up_at;
} Line;

static TachoStageOutcome
run_stage(uint32_t stage, uint32_t slot, void *data)
{
  Line *line = data;
  const uint32_t batch = line->done[stage]++;
  if (stage == 0) {
    g_assert_cmpuint(line->slots[slot], ==, batch < SLOTS ? 0 : (batch - SLOTS + 1) * STAGES);
    line->slots[slot] = batch * STAGES;
  }
  g_assert_cmpuint(line->slots[slot]++, ==, batch * STAGES + stage);
  if (stage == STAGES - 1 && batch == line->give_up_at)
    return TACHO_STAGE_GIVE_UP;
  return stage == 0 && batch == BATCHES - 1 ? TACHO_STAGE_LAST_BATCH : TACHO_STAGE_GO_ON;
}

static void
test_pipeline_keeps_order(void)
{
  for (size_t i = 0; i < G_N_ELEMENTS(thread_counts); i++) {
    g_setenv("TACHO_THREADS", thread_counts[i], TRUE);
    Line whole = { .give_up_at = BATCHES };
    tacho_pipeline_run(STAGES, SLOTS, run_stage, &whole);
    for (int stage = 0; stage < STAGES; stage++)
      g_assert_cmpuint(whole.done[stage], ==, BATCHES);

    Line broken = { .give_up_at = g_test_rand_int_range(0, BATCHES) };
    tacho_pipeline_run(STAGES, SLOTS, run_stage, &broken);
    g_assert_cmpuint(broken.done[STAGES - 1], ==, broken.give_up_at + 1);
    g_assert_cmpuint(broken.done[0], <=, broken.give_up_at + SLOTS);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/parallel/nested-loops-visit-each-item-once", test_nested_loops_visit_each_item_once);
  g_test_add_func("/parallel/pipeline-keeps-order", test_pipeline_keeps_order);
  return g_test_run();
}
