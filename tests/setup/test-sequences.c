/* Random sequences of a user's operations, against a model of the rules that has sets as bits. */
#include "setup/choices.h"

enum {
  TABS = 2,
  EVENTS = 6,
  METRICS = 4,
  REVISIONS = 2,
  CYCLES = 2,
  NONE = -1
};

/* The sample's a_rate, hit, miss and wide. */
static const guint needs[METRICS] = { 0x05, 0x0a, 0x0a, 0x31 };

typedef struct {
  int revision;
  guint metrics;
  guint singles;
  int leader;
} Tab;

typedef struct {
  bool loaded[REVISIONS];
  Tab tabs[TABS];
} Model;

static Tab
empty_tab(int revision)
{
  return (Tab){ revision, 0, 0, NONE };
}

static guint
selection(const Tab *tab)
{
  guint events = tab->singles;
  for (int metric = 0; metric < METRICS; metric++)
    events |= tab->metrics >> metric & 1 ? needs[metric] : 0;
  return events;
}

static void
assert_tab(const TachoCounterTab *real, const Tab *tab)
{
  g_assert_cmpint(real->spec != NULL ? (int)real->spec->revision : NONE, ==, tab->revision);
  const guint events = selection(tab);
  g_assert_cmpuint(real->selected_count, ==, __builtin_popcount(events));
  for (int event = 0; real->spec != NULL && event < EVENTS; event++)
    g_assert_cmpuint(real->selected[event], ==, events >> event & 1);
  for (int metric = 0; real->spec != NULL && metric < METRICS; metric++) {
    const TachoMetricState state = tab->metrics >> metric & 1       ? TACHO_METRIC_CHOSEN
                                   : (needs[metric] & ~events) == 0 ? TACHO_METRIC_INCLUDED
                                                                    : TACHO_METRIC_UNCHECKED;
    g_assert_cmpint(tacho_tab_metric_state(real, metric), ==, state);
  }
  const int leader = tab->leader != NONE    ? tab->leader
                     : events >> CYCLES & 1 ? CYCLES
                                            : g_bit_nth_lsf(events, -1);
  g_assert_cmpuint(tacho_tab_leader(real, real->selected), ==, (uint32_t)leader);
}

/* Unchecking the chosen metrics leaves only single events, and unchecking those leaves nothing. */
static void
assert_can_be_emptied(const TachoCounterTab *real)
{
  g_autoptr(TachoCounterTab) copy = tacho_tab_copy(real, "copy");
  for (int metric = 0; copy->spec != NULL && metric < METRICS; metric++)
    if (tacho_tab_metric_state(copy, metric) != TACHO_METRIC_UNCHECKED)
      tacho_tab_check_metric(copy, metric, false);
  g_assert_cmpstr(metrics_of(copy), ==, "");
  for (int event = 0; copy->spec != NULL && event < EVENTS; event++)
    if (copy->selected[event])
      tacho_tab_check_event(copy, event, false);
  g_assert_cmpuint(copy->selected_count, ==, 0);
}

static void
check_metric(TachoCounterTab *real, Tab *tab, uint32_t metric, bool checked)
{
  tacho_tab_check_metric(real, metric, checked);
  tab->metrics = checked ? tab->metrics | 1u << metric : tab->metrics & ~(1u << metric);
  tab->singles &= checked ? ~0u : ~needs[metric];
}

static void
check_event(TachoCounterTab *real, Tab *tab, int event, bool checked)
{
  tacho_tab_check_event(real, event, checked);
  for (int metric = 0; !checked && metric < METRICS; metric++) {
    if (tab->metrics >> metric & needs[metric] >> event & 1) {
      tab->metrics ^= 1u << metric;
      tab->singles |= needs[metric];
    }
  }
  tab->singles = checked ? tab->singles | 1u << event : tab->singles & ~(1u << event);
}

static uint32_t
pick_in_tree(const GPtrArray *nodes)
{
  const TachoNode *node = nodes->pdata[g_test_rand_int_range(0, (int)nodes->len)];
  return node->metric == TACHO_NOT_FOUND || (node->children->len > 0 && g_test_rand_bit())
             ? pick_in_tree(node->children)
             : node->metric;
}

static void
edit_tab(TachoCounterTab *real, Tab *tab)
{
  const int kind = g_test_rand_int_range(0, 20), event = g_test_rand_int_range(0, EVENTS);
  const bool checked = g_test_rand_bit();
  if (kind < 7) {
    check_event(real, tab, event, checked);
  } else if (kind < 15) {
    check_metric(real, tab, kind < 11 ? (uint32_t)kind - 7 : pick_in_tree(real->spec->roots), checked);
  } else if (kind < 18) {
    tacho_tab_set_leader(real, event);
    tab->leader = event;
  } else if (kind == 18) {
    tacho_tab_check_first_level(real);
    tab->metrics |= 0x9;
  } else {
    tacho_tab_clear(real);
    *tab = empty_tab(tab->revision);
  }
  if (tab->leader != NONE && !(selection(tab) >> tab->leader & 1))
    tab->leader = NONE;
}

static TachoSpec *
find_spec(TachoWorkspace *workspace, int revision)
{
  return tacho_registry_find(tacho_workspace_get_registry(workspace), "0x41d0c", revision);
}

/* Adds, replaces, removes or clears, and now and then undoes it. */
static void
change_registry(TachoWorkspace *workspace, Model *model, int revision, int step)
{
  const Model before = *model;
  const bool puts = !model->loaded[revision] || g_test_rand_bit(), clears = !puts && g_test_rand_bit();
  if (puts)
    add_spec_file(workspace, sample_json(keep(g_strdup_printf("Core %d", step)), SAMPLE_PART, revision));
  else
    tacho_workspace_remove_spec(workspace, clears ? NULL : find_spec(workspace, revision));
  settle(workspace);
  for (int i = 0; i < REVISIONS; i++)
    if (clears || i == revision)
      model->loaded[i] = puts;
  for (int i = 0; i < TABS; i++)
    if (clears || model->tabs[i].revision == revision)
      model->tabs[i] = empty_tab(puts ? revision : NONE);
  if (g_test_rand_int_range(0, 3) == 0) {
    tacho_workspace_undo(workspace);
    settle(workspace);
    *model = before;
  }
}

static TachoWorkspace *
restart(TachoWorkspace *workspace)
{
  tacho_workspace_edited(workspace);
  settle(workspace);
  g_object_unref(workspace);
  workspace = tacho_workspace_new();
  settle(workspace);
  return workspace;
}

static void
test_against_model(void)
{
  g_autoptr(TachoWorkspace) workspace = tacho_workspace_new();
  settle(workspace);
  Model model = { 0 };
  for (int i = 0; i < TABS; i++) {
    tacho_setup_add_tab(tacho_workspace_get_setup(workspace), NULL);
    model.tabs[i] = empty_tab(NONE);
  }

  for (int step = 0; step < 3000; step++) {
    const int kind = g_test_rand_int_range(0, 50), index = g_test_rand_int_range(0, TABS),
              revision = g_test_rand_int_range(0, REVISIONS);
    TachoCounterTab *real = tacho_setup_tab(tacho_workspace_get_setup(workspace), index);
    Tab *tab = &model.tabs[index];
    if (kind == 0) {
      workspace = restart(workspace);
    } else if (kind == 1 || (tab->revision == NONE && !model.loaded[revision])) {
      change_registry(workspace, &model, revision, step);
    } else if ((kind == 2 || tab->revision == NONE) && model.loaded[revision]) {
      tacho_tab_set_spec(real, find_spec(workspace, revision));
      *tab = tab->revision == revision ? *tab : empty_tab(revision);
    } else {
      edit_tab(real, tab);
    }

    for (int i = 0; i < REVISIONS; i++)
      g_assert_cmpint(find_spec(workspace, i) != NULL && find_spec(workspace, i)->revision == (uint32_t)i, ==,
                      model.loaded[i]);
    for (int i = 0; i < TABS; i++) {
      real = tacho_setup_tab(tacho_workspace_get_setup(workspace), i);
      assert_tab(real, &model.tabs[i]);
      assert_can_be_emptied(real);
    }
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/sequences/against-model", test_against_model);
  return g_test_run();
}
