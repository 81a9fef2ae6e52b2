#include "import/trackers/counter-tracker.h"

#include "base/parallel.h"

enum {
  RECENT_COUNTERS = 1024
};

typedef struct {
  int32_t pid;
  TachoCounter *counter;
} ForPid;

struct TachoCounterTracker {
  TachoTrace *trace;
  GHashTable *known;                     /* a set of the trace's counters */
  GArray *for_pids;                      /* ForPid */
  TachoCounter *recent[RECENT_COUNTERS]; /* a cache of `known` */
  atomic_bool out_of_memory;
};

static guint
hash_counter(gconstpointer key)
{
  const TachoCounter *counter = key;
  return (counter->process * 7919 + counter->name) * 31 + counter->serial;
}

static gboolean
counters_equal(gconstpointer a, gconstpointer b)
{
  const TachoCounter *first = a, *second = b;
  return first->process == second->process && first->name == second->name &&
         first->serial == second->serial && first->topic == second->topic;
}

static void
clear_for_pid(gpointer data)
{
  tacho_counter_free(((ForPid *)data)->counter);
}

TachoCounterTracker *
tacho_counter_tracker_new(TachoTrace *trace)
{
  TachoCounterTracker *set = g_new(TachoCounterTracker, 1);
  *set = (TachoCounterTracker){ trace, g_hash_table_new(hash_counter, counters_equal),
                                g_array_new(FALSE, FALSE, sizeof(ForPid)) };
  g_array_set_clear_func(set->for_pids, clear_for_pid);
  return set;
}

void
tacho_counter_tracker_free(TachoCounterTracker *set)
{
  g_hash_table_unref(set->known);
  g_array_unref(set->for_pids);
  g_free(set);
}

TachoCounter *
tacho_counter_tracker_get(TachoCounterTracker *set, TachoProcessId process, TachoStringId name,
                          TachoUnit unit, TachoTopic topic)
{
  return tacho_counter_tracker_get_numbered(set, process, name, 0, unit, topic);
}

TachoCounter *
tacho_counter_tracker_get_numbered(TachoCounterTracker *set, TachoProcessId process, TachoStringId name,
                                   uint32_t serial, TachoUnit unit, TachoTopic topic)
{
  TachoCounter key;
  key.serial = serial;
  key.process = process;
  key.name = name;
  key.topic = topic;
  TachoCounter **recent = &set->recent[hash_counter(&key) % RECENT_COUNTERS];
  if (G_LIKELY(*recent != NULL && counters_equal(*recent, &key)))
    return *recent;
  TachoCounter *counter = g_hash_table_lookup(set->known, &key);
  if (counter == NULL) {
    counter = tacho_counter_new(name, unit, topic);
    counter->process = process;
    counter->serial = serial;
    g_hash_table_add(set->known, counter);
    g_ptr_array_add(set->trace->counters, counter);
  }
  *recent = counter;
  return counter;
}

TachoCounter *
tacho_counter_tracker_get_of_origin(TachoCounterTracker *set, TachoCounterOrigin origin,
                                    TachoProcessId process, uint32_t serial, TachoStringId name)
{
  const TachoCounterOriginInfo *info = tacho_counter_origin_get_info(origin);
  TachoCounter *counter =
      tacho_counter_tracker_get_numbered(set, process, name, serial, info->unit, info->topic);
  counter->origin = info;
  counter->cpu = origin == TACHO_COUNTS_CPU_TIME ? serial : TACHO_NO_CPU;
  return counter;
}

TachoCounter *
tacho_counter_tracker_add_for_pid(TachoCounterTracker *set, int32_t pid, TachoStringId name, TachoUnit unit)
{
  const ForPid entry = { pid, tacho_counter_new(name, unit, TACHO_TOPIC_MEMORY) };
  g_array_append_val(set->for_pids, entry);
  return entry.counter;
}

/* Moves the rows from `first` on. */
static bool
move_rows(TachoCounter *from, uint32_t first, TachoCounter *to)
{
  if (first == 0 && to->rows.count == 0) {
    const TachoRows rows = to->rows;
    double *const values = to->value;
    int16_t *const excess = to->excess;
    to->rows = from->rows;
    to->value = from->value;
    to->excess = from->excess;
    from->excess = excess;
    from->rows = rows;
    from->value = values;
    return true;
  }
  bool ok = true;
  for (uint32_t row = first; row < from->rows.count && ok; row++)
    ok = tacho_counter_append(to, from->rows.ts[row], from->value[row]);
  from->rows.count = first;
  return ok;
}

static bool
hand_to_processes(TachoCounterTracker *set)
{
  const GArray *processes = set->trace->processes;
  g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
  /* Both hold ids plus one. */
  g_autofree uint32_t *earlier = g_new(uint32_t, processes->len + 1);
  for (TachoProcessId id = 0; id < processes->len; id++) {
    gpointer pid = GINT_TO_POINTER(g_array_index(processes, TachoProcess, id).pid);
    earlier[id] = GPOINTER_TO_UINT(g_hash_table_lookup(latest, pid));
    g_hash_table_insert(latest, pid, GUINT_TO_POINTER(id + 1));
  }

  bool ok = true;
  for (guint i = 0; i < set->for_pids->len && ok; i++) {
    const ForPid *entry = &g_array_index(set->for_pids, ForPid, i);
    TachoCounter *values = entry->counter;
    ok = tacho_rows_sort(&values->rows);
    for (uint32_t owner = GPOINTER_TO_UINT(g_hash_table_lookup(latest, GINT_TO_POINTER(entry->pid)));
         owner != 0 && ok; owner = earlier[owner - 1]) {
      const int64_t since =
          earlier[owner - 1] != 0 ? g_array_index(processes, TachoProcess, owner - 1).since : 0;
      const uint32_t first = tacho_rows_count_before(&values->rows, since, 0);
      if (first < values->rows.count)
        ok = move_rows(values, first,
                       tacho_counter_tracker_get(set, owner - 1, values->name, values->unit, values->topic));
    }
  }
  g_array_set_size(set->for_pids, 0);
  return ok;
}

/* A rail counts energy in µJ. The power between two readings holds from the first. */
static void
differentiate(TachoCounter *rail)
{
  static const double milliwatts_per_uj_per_ns = 1e6;
  uint32_t kept = 0;
  for (uint32_t row = 0; row < rail->rows.count; row++) {
    kept -= kept > 0 && rail->rows.ts[kept - 1] == rail->rows.ts[row];
    rail->rows.ts[kept] = rail->rows.ts[row];
    rail->value[kept++] = rail->value[row];
  }
  rail->rows.count = kept;
  for (uint32_t row = 0; row < kept; row++) {
    const double energy = row + 1 < kept ? rail->value[row + 1] - rail->value[row] : -1;
    rail->value[row] = energy >= 0 ? energy / (double)(rail->rows.ts[row + 1] - rail->rows.ts[row]) *
                                         milliwatts_per_uj_per_ns
                                   : NAN;
  }
}

static bool
is_told_apart_by_id(const TachoCounter *counter)
{
  return counter->origin != NULL && counter->origin->is_told_apart_by_id;
}

static void
drop_needless_ids(const GPtrArray *counters)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < counters->len; i++) {
    const TachoCounter *counter = g_ptr_array_index(counters, i);
    if (is_told_apart_by_id(counter) && !g_hash_table_add(seen, GUINT_TO_POINTER(counter->name)))
      g_hash_table_add(shared, GUINT_TO_POINTER(counter->name));
  }
  for (guint i = 0; i < counters->len; i++) {
    TachoCounter *counter = g_ptr_array_index(counters, i);
    if (is_told_apart_by_id(counter) && !g_hash_table_contains(shared, GUINT_TO_POINTER(counter->name)))
      counter->serial = 0;
  }
}

/* No device runs at 20 GHz, so a value that high is not in kHz. */
static bool
can_only_be_hz(const TachoCounter *counter)
{
  for (uint32_t row = 0; row < counter->rows.count; row++)
    if (counter->value[row] >= 20e6)
      return true;
  return false;
}

static void
finish_counter(uint32_t id, void *data)
{
  TachoCounterTracker *set = data;
  TachoCounter *counter = g_ptr_array_index(set->trace->counters, id);
  bool ok = tacho_rows_sort(&counter->rows);
  if (counter->unit == TACHO_UNIT_MILLIWATTS)
    differentiate(counter);
  if (counter->origin != NULL && counter->origin->should_be_hz && can_only_be_hz(counter))
    counter->unit = TACHO_UNIT_HZ;
  if (counter->origin != NULL && counter->origin->is_running_total)
    ok = ok && tacho_counter_derive_rate(counter);
  tacho_rows_trim(&counter->rows);
  if (!ok)
    atomic_store(&set->out_of_memory, true);
}

bool
tacho_counter_tracker_finish(TachoCounterTracker *set)
{
  if (!hand_to_processes(set))
    return false;
  drop_needless_ids(set->trace->counters);
  tacho_parallel_for(set->trace->counters->len, finish_counter, set);
  return !atomic_load(&set->out_of_memory);
}
