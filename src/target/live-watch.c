#include "target/live-watch.h"

#include "analysis/thread-match.h"

typedef struct {
  TachoObserverId switches;
  TachoObserverId idle;
  bool has_ended;
} Thread;

struct TachoLiveWatch {
  TachoWatchOrder order;
  TachoThreadId tid; /* 0 unless the order gives one */
  TachoWatcher *watcher;
  const TachoLiveNames *names;
  TachoWatchRowFunc add_row;
  void *data;

  GHashTable *threads; /* Thread, by TID */
  GHashTable *busy;    /* the TIDs of those that are not known to be idle */
  TachoObserverId usage;
  bool has_found_thread;
  bool has_reported;
  bool asks_to_stop;
};

static TachoThreadName
name_thread(TachoThreadId tid, void *data)
{
  const TachoLiveWatch *watch = data;
  const char *name = tacho_live_names_get(watch->names, tid);
  const bool is_meant =
      watch->order.thread == NULL || watch->tid != 0 || tacho_thread_name_matches(name, watch->order.thread);
  return (TachoThreadName){ (int32_t)tid, name, !is_meant };
}

static void
pass_row_on(TachoPlace place, const TachoCell *cells, void *data)
{
  TachoLiveWatch *watch = data;
  watch->has_reported = true;
  if (watch->add_row != NULL)
    watch->add_row(TACHO_NOWHERE, cells, watch->data);
}

static Thread *
find_thread(const TachoLiveWatch *watch, TachoThreadId tid)
{
  return g_hash_table_lookup(watch->threads, GUINT_TO_POINTER(tid));
}

static void
drop_thread(TachoLiveWatch *watch, TachoThreadId tid)
{
  const Thread *thread = find_thread(watch, tid);
  if (thread == NULL)
    return;
  tacho_watcher_cancel(watch->watcher, thread->switches);
  tacho_watcher_cancel(watch->watcher, thread->idle);
  g_hash_table_remove(watch->threads, GUINT_TO_POINTER(tid));
  g_hash_table_remove(watch->busy, GUINT_TO_POINTER(tid));
}

static void
on_event(const TachoWatchEvent *event, void *data)
{
  TachoLiveWatch *watch = data;
  if (watch->asks_to_stop)
    return;
  tacho_watch_add_rows(event, &(TachoWatchSink){ name_thread, pass_row_on, watch });
  const bool is_idle = event->watch->kind == TACHO_WATCH_IDLE;
  if (is_idle) {
    g_hash_table_remove(watch->busy, GUINT_TO_POINTER(event->watch->thread));
    if (find_thread(watch, event->watch->thread)->has_ended)
      drop_thread(watch, event->watch->thread);
  }
  watch->asks_to_stop = watch->order.stop == TACHO_STOP_AT_FIRST_REPORT
                            ? watch->has_reported
                            : watch->order.stop == TACHO_STOP_WHEN_ALL_ARE_IDLE && is_idle &&
                                  g_hash_table_size(watch->busy) == 0;
}

static TachoObserverId
observe(TachoLiveWatch *watch, TachoWatchKind kind, TachoThreadId tid, int64_t period)
{
  return tacho_watcher_observe(watch->watcher,
                               &(TachoWatch){ kind, tid, 0, TACHO_TIME_MAX, period, watch->order.once },
                               on_event, watch);
}

static void
add_thread(TachoLiveWatch *watch, TachoThreadId tid)
{
  const TachoWatchOrder *order = &watch->order;
  Thread *thread = g_new0(Thread, 1);
  if (order->switches)
    thread->switches = observe(watch, TACHO_WATCH_SWITCHES, tid, 0);
  if (order->idle_ns > 0)
    thread->idle = observe(watch, TACHO_WATCH_IDLE, tid, order->idle_ns);
  if (order->every_ns > 0 && watch->usage == 0)
    watch->usage =
        observe(watch, TACHO_WATCH_USAGE, watch->tid != 0 ? tid : TACHO_NO_THREAD, order->every_ns);
  g_hash_table_insert(watch->threads, GUINT_TO_POINTER(tid), thread);
  g_hash_table_add(watch->busy, GUINT_TO_POINTER(tid));
}

void
tacho_live_watch_note_name(TachoLiveWatch *watch, TachoThreadId tid, const char *name)
{
  if (watch->order.thread == NULL || watch->tid != 0) {
    watch->has_found_thread |= tid == watch->tid;
    return;
  }
  /* A child has its parent's name until it takes its own, and a TID can be reused. */
  const bool is_meant = tacho_thread_name_matches(name, watch->order.thread);
  const Thread *thread = find_thread(watch, tid);
  if (thread != NULL && (!is_meant || thread->has_ended))
    drop_thread(watch, tid);
  if (is_meant && find_thread(watch, tid) == NULL)
    add_thread(watch, tid);
  watch->has_found_thread |= is_meant;
}

TachoLiveWatch *
tacho_live_watch_new(const TachoWatchOrder *order, TachoWatcher *watcher, const TachoLiveNames *names,
                     TachoWatchRowFunc add_row, void *data)
{
  TachoLiveWatch *watch = g_new(TachoLiveWatch, 1);
  *watch = (TachoLiveWatch){
    .order = *order,
    .tid = order->thread != NULL ? (TachoThreadId)tacho_thread_parse_tid(order->thread) : 0,
    .watcher = watcher,
    .names = names,
    .add_row = add_row,
    .data = data,
    .threads = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    .busy = g_hash_table_new(NULL, NULL),
    .has_found_thread = order->thread == NULL,
  };
  watch->order.thread = g_strdup(order->thread);
  if (order->thread == NULL)
    watch->usage = observe(watch, TACHO_WATCH_USAGE, TACHO_NO_THREAD, order->every_ns);
  else if (watch->tid != 0)
    add_thread(watch, watch->tid);

  GHashTableIter living;
  g_hash_table_iter_init(&living, names->of_living);
  for (gpointer tid, name; g_hash_table_iter_next(&living, &tid, &name);)
    tacho_live_watch_note_name(watch, GPOINTER_TO_UINT(tid), name);
  return watch;
}

void
tacho_live_watch_free(TachoLiveWatch *watch)
{
  g_autoptr(GList) tids = g_hash_table_get_keys(watch->threads);
  for (const GList *tid = tids; tid != NULL; tid = tid->next)
    drop_thread(watch, GPOINTER_TO_UINT(tid->data));
  tacho_watcher_cancel(watch->watcher, watch->usage);
  g_hash_table_unref(watch->threads);
  g_hash_table_unref(watch->busy);
  g_free((char *)watch->order.thread);
  g_free(watch);
}

void
tacho_live_watch_note_switch(TachoLiveWatch *watch, const TachoSwitch *change)
{
  if (find_thread(watch, change->next) != NULL)
    g_hash_table_add(watch->busy, GUINT_TO_POINTER(change->next));
  Thread *leaver =
      watch->tid == 0 && tacho_live_is_last_switch(change) ? find_thread(watch, change->prev) : NULL;
  if (leaver == NULL)
    return;
  /* Its last idle stretch is still to be reported. */
  leaver->has_ended = true;
  if (!tacho_watcher_has_observer(watch->watcher, leaver->idle))
    drop_thread(watch, change->prev);
}

void
tacho_live_watch_note_gap(TachoLiveWatch *watch)
{
  GHashTableIter threads;
  g_hash_table_iter_init(&threads, watch->threads);
  for (gpointer tid; g_hash_table_iter_next(&threads, &tid, NULL);)
    g_hash_table_add(watch->busy, tid);
}

bool
tacho_live_watch_asks_to_stop(const TachoLiveWatch *watch)
{
  return watch->asks_to_stop;
}

bool
tacho_live_watch_has_found_thread(const TachoLiveWatch *watch)
{
  return watch->has_found_thread;
}

guint
tacho_live_watch_count_threads(const TachoLiveWatch *watch)
{
  return g_hash_table_size(watch->threads);
}
