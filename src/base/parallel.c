#include "base/parallel.h"

#include <glib.h>
#include <stdatomic.h>

enum {
  MAX_THREADS = 16
};

/* Reference-counted, since a helper may come when the loop is long over. */
typedef struct {
  TachoParallelFunc func;
  void *data;
  uint32_t count;
  atomic_uint next;
  atomic_uint users;

  GMutex mutex;
  GCond finished;
  uint32_t done;
} Loop;

static void
leave(Loop *loop)
{
  if (atomic_fetch_sub(&loop->users, 1) > 1)
    return;
  g_cond_clear(&loop->finished);
  g_mutex_clear(&loop->mutex);
  g_free(loop);
}

static uint32_t
take_turns(Loop *loop)
{
  uint32_t taken = 0;
  for (uint32_t item = atomic_fetch_add(&loop->next, 1); item < loop->count;
       item = atomic_fetch_add(&loop->next, 1)) {
    loop->func(item, loop->data);
    taken++;
  }
  return taken;
}

static void
help(gpointer data, gpointer unused)
{
  Loop *loop = data;
  const uint32_t taken = take_turns(loop);
  g_mutex_lock(&loop->mutex);
  loop->done += taken;
  g_cond_signal(&loop->finished);
  g_mutex_unlock(&loop->mutex);
  leave(loop);
}

static gpointer
count_processors(gpointer unused)
{
  return GUINT_TO_POINTER(g_get_num_processors());
}

static uint32_t
thread_limit(void)
{
  static GOnce processors = G_ONCE_INIT;
  const char *setting = g_getenv("TACHO_THREADS");
  guint64 threads;
  if (setting == NULL || !g_ascii_string_to_unsigned(setting, 10, 1, G_MAXUINT, &threads, NULL))
    threads = GPOINTER_TO_UINT(g_once(&processors, count_processors, NULL));
  return (uint32_t)MIN(threads, MAX_THREADS);
}

/* All loops share the helpers, so one within another takes no more threads than there are processors. */
static void
call_helpers(Loop *loop, uint32_t helpers, uint32_t most)
{
  static GMutex lock;
  static GThreadPool *pool;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (pool == NULL)
    pool = g_thread_pool_new(help, NULL, (gint)most, FALSE, NULL);
  else if (g_thread_pool_get_max_threads(pool) != (gint)most)
    g_thread_pool_set_max_threads(pool, (gint)most, NULL);
  /* Where a thread cannot start, the call stays in the queue. */
  for (uint32_t i = 0; i < helpers; i++)
    g_thread_pool_push(pool, loop, NULL);
}

void
tacho_parallel_for(uint32_t count, TachoParallelFunc func, void *data)
{
  g_return_if_fail(func != NULL);
  const uint32_t limit = thread_limit(), threads = MIN(count, limit);
  if (threads <= 1) {
    for (uint32_t item = 0; item < count; item++)
      func(item, data);
    return;
  }

  Loop *loop = g_new(Loop, 1);
  *loop = (Loop){ .func = func, .data = data, .count = count, .users = threads };
  g_mutex_init(&loop->mutex);
  g_cond_init(&loop->finished);
  atomic_store(&loop->next, 1);
  call_helpers(loop, threads - 1, limit - 1);
  func(0, data);
  const uint32_t taken = 1 + take_turns(loop);

  g_mutex_lock(&loop->mutex);
  while (loop->done + taken < count)
    g_cond_wait(&loop->finished, &loop->mutex);
  g_mutex_unlock(&loop->mutex);
  leave(loop);
}
