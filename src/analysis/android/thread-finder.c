#include "analysis/android/thread-finder.h"

#include "analysis/thread-match.h"

#define MAIN_NAME "main"

/* Of the threads with one key that have started by `start`: the one that ends last, and the runner-up's end.
 */
typedef struct {
  int64_t start;
  TachoThreadId thread;
  int64_t end;
  int64_t second_end;
} Lives;

struct TachoThreadFinder {
  const TachoTrace *trace;
  /* By process, and last those of no known process: a GArray of its threads, until it is first asked for. */
  GArray **unindexed;
  GHashTable *lives; /* a GArray of Lives, in time order, for each key */
};

static TachoProcessId
slot_of(const TachoTrace *trace, TachoProcessId process)
{
  return MIN(process, trace->processes->len);
}

TachoThreadFinder *
tacho_thread_finder_new(const TachoTrace *trace)
{
  TachoThreadFinder *finder = g_new(TachoThreadFinder, 1);
  *finder = (TachoThreadFinder){ trace, g_new0(GArray *, trace->processes->len + 1),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)g_array_unref) };
  for (TachoThreadId thread = TACHO_IDLE_THREAD + 1; thread < trace->threads->len; thread++) {
    GArray **threads = &finder->unindexed[slot_of(trace, tacho_trace_thread(trace, thread)->process)];
    if (*threads == NULL)
      *threads = g_array_new(FALSE, FALSE, sizeof thread);
    g_array_append_val(*threads, thread);
  }
  return finder;
}

void
tacho_thread_finder_free(TachoThreadFinder *finder)
{
  for (TachoProcessId slot = 0; slot <= finder->trace->processes->len; slot++)
    g_clear_pointer(&finder->unindexed[slot], g_array_unref);
  g_free(finder->unindexed);
  g_hash_table_unref(finder->lives);
  g_free(finder);
}

static char *
dup_key(TachoProcessId process, int64_t tid, const char *name)
{
  return g_strdup_printf("%u %" G_GINT64_FORMAT "%s%.*s", process, tid, name != NULL ? " " : "",
                         TACHO_KERNEL_NAME_LENGTH, name != NULL ? name : "");
}

static void
add_life(TachoThreadFinder *finder, TachoThreadId id, int64_t tid, const char *name)
{
  const TachoThread *thread = tacho_trace_thread(finder->trace, id);
  g_autofree char *key = dup_key(thread->process, tid, name);
  GArray *all = g_hash_table_lookup(finder->lives, key);
  if (all == NULL) {
    all = g_array_new(FALSE, FALSE, sizeof(Lives));
    g_hash_table_insert(finder->lives, g_steal_pointer(&key), all);
  }
  const Lives before = all->len > 0 ? g_array_index(all, Lives, all->len - 1)
                                    : (Lives){ .end = INT64_MIN, .second_end = INT64_MIN };
  const int64_t end = thread->end != 0 ? thread->end : INT64_MAX;
  const Lives lives = { thread->start, end > before.end ? id : before.thread, MAX(end, before.end),
                        MAX(MIN(end, before.end), before.second_end) };
  g_array_append_val(all, lives);
}

static void
add_name(TachoThreadFinder *finder, TachoThreadId id, const char *name)
{
  add_life(finder, id, tacho_trace_thread(finder->trace, id)->tid, name);
  add_life(finder, id, 0, name);
}

static gint
compare_starts(gconstpointer a, gconstpointer b, gpointer trace)
{
  const int64_t first = tacho_trace_thread(trace, *(const TachoThreadId *)a)->start,
                second = tacho_trace_thread(trace, *(const TachoThreadId *)b)->start;
  return (first > second) - (first < second);
}

static void
index_process(TachoThreadFinder *finder, TachoProcessId process)
{
  const TachoTrace *trace = finder->trace;
  g_autoptr(GArray) threads = g_steal_pointer(&finder->unindexed[slot_of(trace, process)]);
  if (threads == NULL)
    return;
  g_array_sort_with_data(threads, compare_starts, (gpointer)trace);
  for (guint i = 0; i < threads->len; i++) {
    const TachoThreadId id = g_array_index(threads, TachoThreadId, i);
    const TachoThread *thread = tacho_trace_thread(trace, id);
    const char *name = tacho_trace_string(trace, thread->name);
    add_life(finder, id, thread->tid, NULL);
    if (name != NULL && strcmp(name, MAIN_NAME) != 0)
      add_name(finder, id, name);
    if (tacho_trace_is_main_thread(trace, id))
      add_name(finder, id, MAIN_NAME);
  }
}

TachoThreadId
tacho_thread_finder_find(TachoThreadFinder *finder, TachoProcessId process, int64_t time, int64_t tid,
                         const char *name)
{
  index_process(finder, process);
  g_autofree char *key = dup_key(process, tid, name);
  const GArray *all = g_hash_table_lookup(finder->lives, key);
  guint started = 0;
  for (guint size = all != NULL ? all->len : 0; size > 0; size /= 2)
    started += g_array_index(all, Lives, started + size / 2).start <= time ? size - size / 2 : 0;
  if (started == 0)
    return TACHO_NO_THREAD;
  const Lives *lives = &g_array_index(all, Lives, started - 1);
  return lives->end >= time && lives->second_end < time ? lives->thread : TACHO_NO_THREAD;
}
