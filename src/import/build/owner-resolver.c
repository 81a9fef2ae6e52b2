#include "import/build/owner-resolver.h"

#include "import/trackers/syscall-names.h"

void
tacho_owner_resolver_init(TachoOwnerResolver *resolver, TachoThreadTracker *threads,
                          const GPtrArray *described)
{
  *resolver = (TachoOwnerResolver){ .threads = threads,
                                    .described = described,
                                    .memory_owners = g_hash_table_new(NULL, NULL),
                                    .syscall_names = tacho_syscall_names_new(tacho_trace_string(
                                        threads->trace, threads->trace->system.architecture)),
                                    .syscalls = g_hash_table_new(NULL, NULL) };
}

void
tacho_owner_resolver_clear(TachoOwnerResolver *resolver)
{
  g_hash_table_unref(resolver->memory_owners);
  g_strfreev(resolver->syscall_names);
  g_hash_table_unref(resolver->syscalls);
}

TachoStringId *
tacho_owner_resolver_adopt(TachoOwnerResolver *resolver, const TachoPendingEvents *pending)
{
  TachoStringPool *pool = resolver->threads->trace->strings;
  const uint32_t count = pending->rows.count > 0 ? tacho_string_pool_count(pending->names) : 0;
  TachoStringId *names = g_new(TachoStringId, count);
  for (TachoStringId id = 0; id < count; id++)
    names[id] = pending->names == pool
                    ? id
                    : tacho_string_pool_add_string(pool, tacho_string_pool_get(pending->names, id));
  return names;
}

static TachoProcessId
find_memory_owner(TachoOwnerResolver *resolver, const TachoPendingEvent *item)
{
  gpointer memory = GUINT_TO_POINTER(item->detail);
  if (item->id != 0)
    g_hash_table_insert(resolver->memory_owners, memory,
                        GUINT_TO_POINTER(tacho_thread_tracker_find(resolver->threads, item->id)));
  return tacho_trace_thread(resolver->threads->trace,
                            GPOINTER_TO_UINT(g_hash_table_lookup(resolver->memory_owners, memory)))
      ->process;
}

static TachoStringId
name_victim(TachoThreadTracker *threads, const TachoPendingEvent *item)
{
  TachoTrace *trace = threads->trace;
  const TachoProcessId process = tacho_thread_tracker_find_process(threads, item->id);
  const TachoStringId known =
      process != TACHO_NO_PROCESS ? tacho_trace_process(trace, process)->name : TACHO_NO_STRING;
  g_autofree char *victim = g_strdup_printf(
      "%s [%d]", tacho_string_pool_get(trace->strings, known != TACHO_NO_STRING ? known : item->name),
      item->id);
  return tacho_string_pool_add_string(trace->strings, g_strchug(victim));
}

static TachoStringId
name_syscall(TachoOwnerResolver *resolver, int32_t number)
{
  TachoStringId id = GPOINTER_TO_UINT(g_hash_table_lookup(resolver->syscalls, GINT_TO_POINTER(number)));
  if (id != TACHO_NO_STRING)
    return id;
  const char *known =
      (uint32_t)number < g_strv_length(resolver->syscall_names) ? resolver->syscall_names[number] : "-";
  g_autofree char *name =
      *known != '-' ? g_strconcat("sys_", known, NULL) : g_strdup_printf("sys_%d", number);
  id = tacho_string_pool_add_string(resolver->threads->trace->strings, name);
  g_hash_table_insert(resolver->syscalls, GINT_TO_POINTER(number), GUINT_TO_POINTER(id));
  return id;
}

static const TachoDescribedTrack *
described_track(const TachoOwnerResolver *resolver, uint32_t number)
{
  return g_ptr_array_index(resolver->described, number);
}

static uint32_t
find_owner(TachoOwnerResolver *resolver, const TachoPendingEvent *item)
{
  TachoThreadTracker *threads = resolver->threads;
  /* Apart from the switch, whose jump would be guessed wrong for every other marker. */
  if (item->kind <= TACHO_PENDING_INSTANT)
    return tacho_thread_tracker_find_writer(threads, item->id, (int32_t)item->detail);
  switch (item->kind) {
  case TACHO_PENDING_WRITER:
    resolver->writer = item->id;
    return TACHO_NO_PROCESS;
  case TACHO_PENDING_ASYNC_BEGIN:
  case TACHO_PENDING_ASYNC_END:
  case TACHO_PENDING_ASYNC_INSTANT: {
    const int32_t writer = resolver->writer != 0 ? resolver->writer : item->id;
    resolver->writer = 0;
    return tacho_thread_tracker_find_claimed(threads, writer, item->id);
  }
  case TACHO_PENDING_COUNTER:
  case TACHO_PENDING_REAL_COUNTER:
    return tacho_thread_tracker_find_claimed(threads, (int32_t)item->detail, item->id);
  case TACHO_PENDING_BLOCKED:
  case TACHO_PENDING_SLICE_BEGIN:
  case TACHO_PENDING_SLICE_END:
  case TACHO_PENDING_BINDER:
    return tacho_thread_tracker_find(threads, item->id);
  case TACHO_PENDING_PROCESS_VALUE:
    /* This names a process, which need not have been seen yet. Its last value, 0, may come after its end. */
    if (item->origin == TACHO_COUNTS_PROCESS_GPU_MEMORY && item->value != 0)
      return tacho_thread_tracker_find_process(threads, item->id);
    return tacho_trace_thread(threads->trace, tacho_thread_tracker_find(threads, item->id))->process;
  case TACHO_PENDING_RSS:
    return find_memory_owner(resolver, item);
  case TACHO_PENDING_KERNEL_LOSS:
  case TACHO_PENDING_SYSTEM_VALUE:
  case TACHO_PENDING_FENCE:
  case TACHO_PENDING_FLOW_OF_SLICE:
  case TACHO_PENDING_FRAME_END:
  case TACHO_PENDING_KILL:
    return TACHO_NO_PROCESS;
  case TACHO_PENDING_TRACK_BEGIN:
  case TACHO_PENDING_TRACK_END:
  case TACHO_PENDING_FLOW_OF_TRACK:
  case TACHO_PENDING_TRACK_LOSS: {
    const TachoDescribedTrack *track = described_track(resolver, item->detail);
    return track->tid != 0 ? tacho_thread_tracker_find_in_process(threads, track->tid, track->pid)
                           : tacho_thread_tracker_find_process(threads, track->pid);
  }
  case TACHO_PENDING_TRACK_VALUE:
  case TACHO_PENDING_TRACK_REAL_VALUE:
    return tacho_thread_tracker_find_process(threads, described_track(resolver, item->detail)->pid);
  case TACHO_PENDING_SCOPED_BEGIN:
  case TACHO_PENDING_SCOPED_END:
  case TACHO_PENDING_SCOPED_INSTANT:
    return tacho_thread_tracker_find_process(threads, described_track(resolver, (uint32_t)item->id)->pid);
  default:
    return tacho_thread_tracker_find_process(threads, item->id);
  }
}

void
tacho_owner_resolver_resolve(TachoOwnerResolver *resolver, TachoOwnedEvent *event)
{
  TachoPendingEvent *item = &event->item;
  resolver->threads->now = event->ts;
  if (item->kind == TACHO_PENDING_SYSCALL)
    *item = (TachoPendingEvent){ .kind = TACHO_PENDING_SLICE_BEGIN,
                                 .id = item->id,
                                 .name = name_syscall(resolver, (int32_t)item->value),
                                 .value = TACHO_UNFINISHED,
                                 .extra = item->extra,
                                 .origin = TACHO_ORIGIN_SYSCALL };
  else if (item->kind == TACHO_PENDING_KILL)
    item->name = name_victim(resolver->threads, item);
  item->id = (int32_t)find_owner(resolver, item);
}
