#include "import/trackers/thread-steps.h"

#include "base/parallel.h"

enum {
  STEPS_IN_CHUNK = 19, /* which so fills four cache lines */
  CHUNKS_IN_BLOCK = 1024,
  OF_BINDER = 0x80,
};

typedef struct __attribute__((packed)) {
  int64_t ts;
  uint32_t subject; /* a marker's name, or what the binder tracker has made of its event */
  uint8_t kind;     /* a marker's TachoPendingEventKind, or OF_BINDER with a TachoBinderStep */
} Step;

/* Not an array for each thread: processors that free each other's small allocations wait for malloc's lock.
 */
typedef struct Chunk {
  struct Chunk *next;
  Step steps[STEPS_IN_CHUNK];
} Chunk;

typedef struct {
  Chunk *first;
  Chunk *last; /* that is in use; those after it are spare */
  uint32_t in_last;
  uint32_t full_chunks;
  TachoBinderThread thread;
} Queue;

struct TachoThreadSteps {
  TachoSliceTracker *slices;
  TachoBinderTracker *binder;
  GArray *queues;    /* Queue, by thread */
  GPtrArray *blocks; /* of chunks */
  uint32_t chunks_left;
  bool out_of_memory;
};

TachoThreadSteps *
tacho_thread_steps_new(TachoSliceTracker *slices, TachoBinderTracker *binder)
{
  TachoThreadSteps *steps = g_new(TachoThreadSteps, 1);
  *steps = (TachoThreadSteps){ slices, binder, g_array_new(FALSE, TRUE, sizeof(Queue)),
                               g_ptr_array_new_with_free_func(g_free) };
  return steps;
}

void
tacho_thread_steps_free(TachoThreadSteps *steps)
{
  g_array_unref(steps->queues);
  g_ptr_array_unref(steps->blocks);
  g_free(steps);
}

static Queue *
queue_at(const TachoThreadSteps *steps, uint32_t position)
{
  return &g_array_index(steps->queues, Queue, position);
}

/* NULL when memory runs out. */
static Chunk *
take_chunk(TachoThreadSteps *steps)
{
  if (steps->chunks_left == 0) {
    Chunk *block = g_try_new(Chunk, CHUNKS_IN_BLOCK);
    if (block == NULL)
      return NULL;
    g_ptr_array_add(steps->blocks, block);
    steps->chunks_left = CHUNKS_IN_BLOCK;
  }
  Chunk *chunk =
      (Chunk *)steps->blocks->pdata[steps->blocks->len - 1] + CHUNKS_IN_BLOCK - steps->chunks_left--;
  chunk->next = NULL;
  return chunk;
}

G_GNUC_NO_INLINE static bool
make_room(TachoThreadSteps *steps, TachoThreadId thread)
{
  g_array_set_size(steps->queues, MAX(steps->queues->len, thread + 1));
  Queue *queue = queue_at(steps, thread);
  Chunk **link = queue->last != NULL ? &queue->last->next : &queue->first;
  if (*link == NULL)
    *link = take_chunk(steps);
  if (*link == NULL)
    return false;
  if (queue->last == NULL) {
    queue->thread.track = tacho_slice_tracker_of_thread(steps->slices, thread);
    queue->thread.track->is_from_kernel = true;
  }
  queue->full_chunks += queue->last != NULL;
  queue->last = *link;
  queue->in_last = 0;
  return true;
}

static inline void
add(TachoThreadSteps *steps, TachoThreadId thread, int64_t ts, uint32_t subject, uint32_t kind)
{
  const bool has_room = thread < steps->queues->len && queue_at(steps, thread)->last != NULL &&
                        queue_at(steps, thread)->in_last < STEPS_IN_CHUNK;
  if (G_UNLIKELY(!has_room) && !make_room(steps, thread)) {
    steps->out_of_memory = true;
    return;
  }
  Queue *queue = queue_at(steps, thread);
  queue->last->steps[queue->in_last++] = (Step){ ts, subject, (uint8_t)kind };
}

void
tacho_thread_steps_add_marker(TachoThreadSteps *steps, int64_t ts, const TachoPendingEvent *marker)
{
  add(steps, (TachoThreadId)marker->id, ts, marker->name, marker->kind);
}

void
tacho_thread_steps_add_binder(TachoThreadSteps *steps, int64_t ts, const TachoPendingEvent *event)
{
  add(steps, (TachoThreadId)event->id, ts, tacho_binder_tracker_pair(steps->binder, event),
      OF_BINDER | event->origin);
}

static inline void
take_step(const TachoThreadSteps *steps, TachoBinderThread *thread, const Step *step)
{
  if (step->kind & OF_BINDER) {
    tacho_binder_tracker_take_step(steps->binder, thread, step->ts, step->kind & ~OF_BINDER, step->subject);
    return;
  }
  if (thread->may_be_calling)
    tacho_binder_tracker_abandon_call(steps->binder, thread, step->ts);
  if (step->kind == TACHO_PENDING_END)
    tacho_slice_track_pop_lane(thread->track, step->ts, TACHO_NO_STRING);
  else
    tacho_slice_tracker_push_lane(steps->slices, thread->track, step->ts,
                                  step->kind == TACHO_PENDING_BEGIN ? TACHO_UNFINISHED : 0, step->subject);
}

static void
nest(const TachoThreadSteps *steps, Queue *queue)
{
  for (const Chunk *chunk = queue->first; chunk != queue->last; chunk = chunk->next) {
    for (uint32_t i = 0; i < STEPS_IN_CHUNK; i++) {
      __builtin_prefetch(&chunk->next->steps[i]);
      take_step(steps, &queue->thread, &chunk->steps[i]);
    }
  }
  for (uint32_t i = 0; i < queue->in_last; i++)
    take_step(steps, &queue->thread, &queue->last->steps[i]);
  queue->last = queue->first;
  queue->in_last = queue->full_chunks = 0;
}

void
tacho_thread_steps_catch_up(TachoThreadSteps *steps, const TachoSliceTrack *track)
{
  if (track->kind == TACHO_SLICES_OF_THREAD && track->thread < steps->queues->len)
    nest(steps, queue_at(steps, track->thread));
}

typedef struct {
  const TachoThreadSteps *steps;
  GCancellable *cancellable;
} Nesting;

static void
nest_thread(uint32_t position, void *data)
{
  const Nesting *nesting = data;
  Queue queue = *queue_at(nesting->steps, position);
  if (!g_cancellable_is_cancelled(nesting->cancellable))
    nest(nesting->steps, &queue);
}

/* So that the processors finish together. */
static int
longer_queue_first(gconstpointer a, gconstpointer b)
{
  const uint32_t first = ((const Queue *)a)->full_chunks, second = ((const Queue *)b)->full_chunks;
  return (first < second) - (first > second);
}

bool
tacho_thread_steps_nest(TachoThreadSteps *steps, GCancellable *cancellable)
{
  for (guint thread = steps->queues->len; thread-- > 0;)
    if (queue_at(steps, thread)->last == NULL)
      g_array_remove_index_fast(steps->queues, thread);
  g_array_sort(steps->queues, longer_queue_first);
  tacho_parallel_for(steps->queues->len, nest_thread, &(Nesting){ steps, cancellable });
  g_array_set_size(steps->queues, 0);
  g_ptr_array_set_size(steps->blocks, 0);
  steps->chunks_left = 0;
  return !steps->out_of_memory;
}

TachoStepBacklog
tacho_thread_steps_get_backlog(const TachoThreadSteps *steps)
{
  TachoStepBacklog backlog = { 0 };
  for (guint thread = 0; thread < steps->queues->len; thread++) {
    const Queue *queue = queue_at(steps, thread);
    const uint64_t count = (uint64_t)queue->full_chunks * STEPS_IN_CHUNK + queue->in_last;
    backlog.steps += count;
    backlog.most_lanes += (int64_t)MIN(count, TACHO_MAX_LANES);
  }
  return backlog;
}
