/* Finds the thread or process that each pending event is about. Pending events come in time order, while the
 * replay knows who is who. */
#pragma once

#include "import/pending/described-track.h"
#include "import/trackers/thread-tracker.h"

/* A pending event whose `id` is a thread if it is about one, and else a process. Its names are in the trace's
 * pool. */
typedef struct {
  int64_t ts;
  TachoPendingEvent item;
  uint32_t cpu; /* that logged it, or TACHO_NO_CPU */
} TachoOwnedEvent;

typedef struct {
  TachoThreadTracker *threads;
  const GPtrArray *described; /* TachoDescribedTrack */
  GHashTable *memory_owners;  /* threads, by the kernel's id for their memory */
  GStrv syscall_names;
  GHashTable *syscalls; /* names in the trace's pool, by number */
  int32_t writer;       /* of the next pending event, or 0 */
} TachoOwnerResolver;

void tacho_owner_resolver_init(TachoOwnerResolver *resolver, TachoThreadTracker *threads,
                               const GPtrArray *described);
void tacho_owner_resolver_clear(TachoOwnerResolver *resolver);

/* A new array with the trace's id for each of the pending events' names. */
TachoStringId *tacho_owner_resolver_adopt(TachoOwnerResolver *resolver, const TachoPendingEvents *pending);

/* Needs no resolver, and so no order. The `id` is still the kernel's. */
static inline void
tacho_owned_event_load(TachoOwnedEvent *event, const TachoPendingEvents *pending, const TachoStringId *names,
                       uint32_t row, uint32_t cpu)
{
  TACHO_PREFETCH(pending->rows.ts, row);
  TACHO_PREFETCH(pending->event, row);
  TachoPendingEvent *item = &event->item;
  tacho_pending_events_get(pending, row, item);
  event->ts = pending->rows.ts[row];
  event->cpu = cpu;
  item->name = names[item->name];
  if ((item->kind >= TACHO_PENDING_ASYNC_BEGIN && item->kind <= TACHO_PENDING_ASYNC_INSTANT) ||
      item->kind == TACHO_PENDING_SLICE_BEGIN || item->kind == TACHO_PENDING_SLICE_END)
    item->detail = names[item->detail];
}

void tacho_owner_resolver_resolve(TachoOwnerResolver *resolver, TachoOwnedEvent *event);
