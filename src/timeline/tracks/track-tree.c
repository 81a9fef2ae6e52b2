#include "timeline/tracks/track-tree.h"

#include "timeline/tracks/track-classes.h"
#include "trace/clusters.h"

#include <glib/gi18n.h>

enum {
  MOST_OPEN_METRIC_TRACKS = 48
};

struct TachoTrackTree {
  const TachoTrace *trace;
  TachoTrack *root;
  guint added_headings; /* by classes; they come before those that follow here */
  TachoTrack *by_topic[TACHO_TOPIC_COUNT];
  TachoTrack *processes;
  TachoTrack **by_thread_group;
  TachoTrack **by_thread;
  uint32_t count;
};

TachoTrack *
tacho_track_tree_add(TachoTrackTree *tree, TachoTrack *parent, const TachoTrackClass *klass, uint32_t id)
{
  TachoTrack *track = g_new(TachoTrack, 1);
  *track = (TachoTrack){
    .klass = klass, .id = id, .serial = tree->count++, .parent = parent, .row = TACHO_NO_ROW
  };
  if (klass->role != TACHO_ROLE_LEAF)
    track->children = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_track_free);
  if (parent != NULL) {
    track->is_in_process = tacho_track_is_summary(parent);
    g_ptr_array_add(parent->children, track);
  }
  return track;
}

static TachoTrack *
append_heading(TachoTrackTree *tree, const char *title, bool is_collapsed)
{
  TachoTrack *heading = tacho_track_tree_add(tree, tree->root, TACHO_TRACK_HEADING, 0);
  heading->title = g_strdup(title);
  heading->is_collapsed = is_collapsed;
  return heading;
}

static TachoTrack *
append_known_heading(TachoTrackTree *tree, const char *msgid, bool is_collapsed)
{
  TachoTrack *heading = append_heading(tree, _(msgid), is_collapsed);
  heading->key = g_strconcat("group ", msgid, NULL);
  return heading;
}

TachoTrack *
tacho_track_tree_add_heading(TachoTrackTree *tree, const char *title, bool is_collapsed)
{
  g_return_val_if_fail(title != NULL, NULL);
  GPtrArray *headings = tree->root->children;
  TachoTrack *heading = append_heading(tree, title, is_collapsed);
  g_ptr_array_insert(headings, (gint)tree->added_headings++,
                     g_ptr_array_steal_index(headings, headings->len - 1));
  return heading;
}

TachoTrack *
tacho_track_tree_get_topic(TachoTrackTree *tree, TachoTopic topic)
{
  g_return_val_if_fail(topic < G_N_ELEMENTS(tree->by_topic), tree->by_topic[0]);
  return tree->by_topic[topic];
}

static char *
dup_cluster_description(const TachoTrace *trace, uint32_t cluster)
{
  g_autofree char *name = tacho_cluster_dup_name(trace, cluster);
  g_autofree char *members = tacho_cluster_dup_members(trace, cluster);
  return name != NULL ? g_strjoin(" · ", name, members, NULL) : g_steal_pointer(&members);
}

static uint32_t
count_cpus(const TachoTrace *trace)
{
  uint32_t count = 0;
  for (uint32_t number = 0; number < trace->cpus->len; number++)
    count += tacho_trace_cpu(trace, number)->present;
  return count;
}

/* By number, since its rows have no room for the names of clusters. */
static void
add_heat_map(TachoTrackTree *tree, const TachoTrackClass *klass, const char *title)
{
  TachoTrack *heading = tacho_track_tree_add_heading(tree, title, false);
  const uint32_t count = count_cpus(tree->trace);
  heading->subtitle = g_strdup_printf(ngettext("%u CPU", "%u CPUs", count), count);
  for (uint32_t number = 0; number < tree->trace->cpus->len; number++) {
    if (!tacho_trace_cpu(tree->trace, number)->present)
      continue;
    TachoTrack *track = tacho_track_tree_add(tree, heading, klass, number);
    track->cpu = tacho_trace_cpu(tree->trace, number);
    track->is_compact = true;
  }
}

void
tacho_track_tree_add_cpus(TachoTrackTree *tree, const TachoTrackClass *klass, const char *title)
{
  if (klass->paint_heat != NULL && count_cpus(tree->trace) >= TACHO_MANY_CPUS) {
    add_heat_map(tree, klass, title);
    return;
  }
  TachoTrack *heading = klass->is_by_cluster ? NULL : tacho_track_tree_add_heading(tree, title, false);
  const TachoTrace *trace = tree->trace;
  for (uint32_t index = 0; index <= trace->cluster_count; index++) {
    const uint32_t cluster = index < trace->cluster_count ? index : TACHO_NO_CLUSTER;
    TachoTrack *group = heading;
    for (uint32_t number = 0; number < trace->cpus->len; number++) {
      const TachoCpu *cpu = tacho_trace_cpu(trace, number);
      if (!cpu->present || cpu->cluster != cluster)
        continue;
      if (group == NULL) {
        group = tacho_track_tree_add_heading(tree, title, false);
        group->subtitle = dup_cluster_description(trace, cluster);
      }
      tacho_track_tree_add(tree, group, klass, number)->cpu = cpu;
    }
  }
}

TachoTrack *
tacho_track_tree_ensure_process(TachoTrackTree *tree, TachoThreadGroupId thread_group)
{
  if (tree->by_thread_group[thread_group] == NULL) {
    tree->by_thread_group[thread_group] =
        tacho_track_tree_add(tree, tree->processes, TACHO_TRACK_PROCESS, thread_group);
    tree->by_thread_group[thread_group]->is_collapsed = true;
  }
  return tree->by_thread_group[thread_group];
}

TachoTrack *
tacho_track_tree_ensure_thread(TachoTrackTree *tree, TachoThreadId thread)
{
  if (tree->by_thread[thread] == NULL) {
    TachoTrack *process = tacho_track_tree_ensure_process(tree, tacho_thread_group_of(tree->trace, thread));
    TachoTrack *track = tree->by_thread[thread] =
        tacho_track_tree_add(tree, process, TACHO_TRACK_THREAD, thread);
    track->has_states = tree->trace->has_sched && thread != TACHO_IDLE_THREAD;
    /* The idle task has a track when drivers log markers in it. */
    track->cpu_time = thread != TACHO_IDLE_THREAD ? tacho_trace_thread(tree->trace, thread)->cpu_time : 0;
    process->cpu_time += track->cpu_time;
  }
  return tree->by_thread[thread];
}

static uint64_t
count_slices(const TachoTrack *track)
{
  uint64_t count = 0;
  for (uint32_t lane = 0; track->slices != NULL && lane < track->slices->lanes->len; lane++)
    count += tacho_slice_track_lane(track->slices, lane)->rows.count;
  return count;
}

/* In a trace without scheduling, the busiest is the one with the most slices. */
static uint64_t
weigh(const TachoTrace *trace, const TachoTrack *track)
{
  if (trace->has_sched)
    return (uint64_t)track->cpu_time;
  uint64_t count = count_slices(track);
  for (uint32_t i = 0; track->children != NULL && i < track->children->len; i++)
    count += count_slices(tacho_track_child(track, i));
  return count;
}

int
tacho_track_tree_compare_busyness(const TachoTrace *trace, const TachoTrack *a, const TachoTrack *b)
{
  const uint64_t weight_a = weigh(trace, a), weight_b = weigh(trace, b);
  return (weight_a < weight_b) - (weight_a > weight_b);
}

static int
rank(const TachoTrace *trace, const TachoTrack *track)
{
  return track->klass->rank != NULL ? track->klass->rank(trace, track) : TACHO_RANK_LAST;
}

static uint32_t
arranged_order(const TachoTrack *track)
{
  return (track->klass == &tacho_counter_track_class ? track->counter->lineage : track->slices->lineage)
      .order;
}

static int
compare_tracks(gconstpointer pointer_a, gconstpointer pointer_b, gpointer trace)
{
  const TachoTrack *a = *(TachoTrack *const *)pointer_a, *b = *(TachoTrack *const *)pointer_b;
  const int by_rank = rank(trace, a) - rank(trace, b);
  if (by_rank != 0)
    return by_rank;
  if (a->klass != b->klass && rank(trace, a) == TACHO_RANK_ARRANGED)
    return arranged_order(a) < arranged_order(b) ? -1 : 1;
  if (a->klass != b->klass)
    return strcmp(a->klass->name, b->klass->name);
  return a->klass->compare != NULL ? a->klass->compare(trace, a, b) : 0;
}

static void
sort_children(const TachoTrace *trace, TachoTrack *group)
{
  g_ptr_array_sort_with_data(group->children, compare_tracks, (gpointer)trace);
}

static void
add_all_tracks(TachoTrackTree *tree)
{
  const TachoTrace *trace = tree->trace;
  static const char *const titles[TACHO_TOPIC_COUNT] = {
    [TACHO_TOPIC_SCHEDULER] = N_("Run Queues and Migrations"),
    [TACHO_TOPIC_INTERRUPTS] = N_("Interrupts"),
    [TACHO_TOPIC_CLOCKS] = N_("Clocks"),
    [TACHO_TOPIC_THERMAL] = N_("Temperatures"),
    [TACHO_TOPIC_GRAPHICS] = N_("Graphics"),
    [TACHO_TOPIC_STORAGE] = N_("Storage"),
    [TACHO_TOPIC_MEMORY] = N_("Memory"),
    /* Translators: electrical power. */
    [TACHO_TOPIC_POWER] = N_("Power"),
    [TACHO_TOPIC_STATISTICS] = N_("Kernel Statistics"),
    [TACHO_TOPIC_PROGRAM] = N_("System"),
  };
  for (TachoTopic topic = 0; topic < TACHO_TOPIC_COUNT; topic++)
    tree->by_topic[topic] = append_known_heading(tree, titles[topic], true);
  tree->processes = append_known_heading(tree, N_("Processes"), false);
  for (const TachoTrackClass *const *klass = tacho_track_classes; *klass != NULL; klass++)
    if ((*klass)->add_tracks != NULL && (!tacho_trace_is_preview(trace) || (*klass)->is_in_preview))
      (*klass)->add_tracks(tree, trace);

  for (size_t topic = 0; topic < G_N_ELEMENTS(tree->by_topic); topic++) {
    const guint count = tree->by_topic[topic]->children->len;
    sort_children(trace, tree->by_topic[topic]);
    tree->by_topic[topic]->subtitle = g_strdup_printf(ngettext("%u track", "%u tracks", count), count);
  }
  sort_children(trace, tree->processes);
  for (uint32_t i = 0; i < tree->processes->children->len; i++)
    sort_children(trace, tacho_track_child(tree->processes, i));
  tree->processes->subtitle = g_strdup(_("Busiest first"));
}

/* A trace without CPU tracks would else show nothing but closed groups. */
static void
open_first_group(const TachoTrackTree *tree)
{
  if (tree->processes != NULL && tree->trace->slice_tracks->len > 0)
    tacho_track_child(tree->processes, 0)->is_collapsed = false;
  else if (tree->root->children->len > 0)
    tacho_track_child(tree->root, 0)->is_collapsed = false;
}

TachoTrack *
tacho_track_tree_new(const TachoTrace *trace, uint32_t *next_serial)
{
  g_return_val_if_fail(trace != NULL && next_serial != NULL, NULL);
  g_autofree TachoTrack **by_thread_group = g_new0(TachoTrack *, tacho_trace_count_thread_groups(trace));
  g_autofree TachoTrack **by_thread = g_new0(TachoTrack *, trace->threads->len);
  TachoTrackTree tree = { .trace = trace, .by_thread_group = by_thread_group, .by_thread = by_thread };
  tree.root = tacho_track_tree_add(&tree, NULL, TACHO_TRACK_HEADING, 0);
  add_all_tracks(&tree);

  if (tree.processes->children->len == 0)
    tree.processes = NULL;
  for (guint i = tree.root->children->len; i-- > 0;)
    if (tacho_track_child(tree.root, i)->children->len == 0)
      g_ptr_array_remove_index(tree.root->children, i);
  if (!trace->has_sched && !trace->has_frequency)
    open_first_group(&tree);
  *next_serial = tree.count;
  return tree.root;
}

static void
add_all_series(TachoTrackTree *tree, const char *title, const GPtrArray *all_series, bool is_collapsed)
{
  if (all_series->len == 0)
    return;
  TachoTrack *heading =
      append_known_heading(tree, title, is_collapsed || all_series->len > MOST_OPEN_METRIC_TRACKS);
  heading->subtitle = g_strdup_printf(ngettext("%u track", "%u tracks", all_series->len), all_series->len);
  for (guint i = 0; i < all_series->len; i++)
    tacho_track_tree_add(tree, heading, TACHO_TRACK_METRIC, i)->series = g_ptr_array_index(all_series, i);

  GPtrArray *headings = tree->root->children;
  guint position = 0;
  for (guint i = 0; i + 1 < headings->len; i++) {
    const TachoTrack *first = tacho_track_child(tacho_track_child(tree->root, i), 0);
    if (tacho_track_get_cpu(first) != TACHO_MAX_CPUS)
      position = i + 1;
  }
  heading->is_collapsed &= position > 0;
  g_ptr_array_insert(headings, (gint)position, g_ptr_array_steal_index(headings, headings->len - 1));
}

void
tacho_track_tree_add_metric_tracks(TachoTrack *root, const GPtrArray *metrics, const GPtrArray *rates,
                                   uint32_t *next_serial)
{
  TachoTrackTree tree = { .root = root, .count = *next_serial };
  add_all_series(&tree, N_("Metrics"), metrics, false);
  add_all_series(&tree, N_("Counter Rates"), rates, true);
  *next_serial = tree.count;
}

TachoTrack *
tacho_track_tree_add_later(TachoTrack *parent, const TachoTrackClass *klass, uint32_t *next_serial)
{
  TachoTrackTree tree = { .count = (*next_serial)++ };
  return tacho_track_tree_add(&tree, parent, klass, UINT32_MAX - tree.count);
}
