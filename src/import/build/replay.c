#include "import/build/replay.h"

#include "base/pipeline.h"
#include "import/build/builder-private.h"
#include "import/build/merge.h"

enum {
  EVENTS_IN_BATCH = 1 << 14,
  BATCHES = 6,
  COMMON_STATES = 4097,
  /* What two stages write must not share a cache line, nor the pair of lines that is fetched together. */
  APART = 128,
};

/* On equal timestamps, in this order: a thread exists before it is woken, and is woken before it runs. */
typedef enum {
  STREAM_TASKS,
  STREAM_WAKEUPS,
  STREAM_SWITCHES,
  STREAM_PENDING,
  STREAM_REFERRER,
} StreamKind;

typedef struct {
  TachoTaskLog *log;
  TachoTaskRef *tasks;
  TachoStringId *names; /* of the pending events */
  TachoCpu *cpu;        /* NULL for the process log */
  TachoThreadId current;
  uint32_t current_slot;
  uint32_t switches_kept;
  uint32_t wakeups_kept;
} Source;

typedef struct {
  StreamKind kind;
  Source *source;
  const TachoRows *rows;
  uint32_t next;
  uint32_t *ids; /* of a referrer */
} Stream;

/* The merge's stage reads the pending events, since the replay's is the busiest. */
typedef struct {
  const TachoPendingEvents *pending; /* NULL for a stream of another kind */
  const TachoStringId *names;
  uint32_t cpu;
  uint32_t next;
  uint32_t given_back;
} PendingReader;

/* Looked up, since a branch on it would be guessed wrong for every other switch. */
typedef struct {
  TachoTaskState flags;
  bool is_runnable;
} EndState;

typedef struct {
  _Alignas(APART) TachoThreadTracker threads;
  TachoOwnerResolver resolver;
  TachoStateNumbering numbering;
  EndState common_states[COMMON_STATES]; /* by the kernel's value */
  int64_t data_start;
  int64_t first_ts;
  bool has_waking;
  bool out_of_memory;
} Replay;

static EndState
decode_state(uint16_t value, TachoStateNumbering numbering)
{
  const TachoTaskState flags = tacho_task_state_from_kernel(value, numbering);
  return (EndState){ flags, tacho_task_state_is_runnable(flags) };
}

static inline TachoThreadId
resolve(Replay *replay, TachoTaskRef task)
{
  return tacho_thread_tracker_resolve(&replay->threads, task);
}

static inline bool
is_in_data(Replay *replay, int64_t ts)
{
  replay->first_ts = MIN(replay->first_ts, ts);
  return ts >= replay->data_start;
}

static inline void
switch_out(Replay *replay, const Source *source, TachoThreadId thread, EndState state, uint32_t row)
{
  TachoThreadStatus *pending = tacho_thread_tracker_status(&replay->threads, thread);
  pending->running = false;
  pending->last_cpu = (uint16_t)source->cpu->number;
  /* Perfetto lets a wakeup restart the wait of a preempted thread, but not of one that yielded. */
  pending->runnable = state.flags == 0;
  pending->ready_row = row | !state.is_runnable * TACHO_NO_ROW;
  pending->ready_cpu = (uint16_t)(source->cpu->number | TACHO_READY_BY_SWITCH);
}

static inline void
replay_switch(Replay *replay, Source *source, uint32_t row)
{
  TachoSwitches *switches = &source->cpu->sched.switches;
  TACHO_PREFETCH(switches->rows.ts, row);
  TACHO_PREFETCH(switches->thread, row);
  TACHO_PREFETCH(switches->prev_state, row);
  TACHO_PREFETCH(switches->priority, row);
  TACHO_PREFETCH(switches->ready_row, row);
  TACHO_PREFETCH(switches->ready_cpu, row);
  const int64_t ts = switches->rows.ts[row];
  const TachoTaskId prev_task = switches->ready_row[row];
  const bool is_compact = prev_task == TACHO_NO_TASK;
  if (!is_compact && ts < replay->data_start)
    return;

  const TachoTaskRef next_task = source->tasks[switches->thread[row]];
  const TachoThreadId next = resolve(replay, next_task);
  const TachoThreadId prev = is_compact ? source->current : resolve(replay, source->tasks[prev_task]);
  /* Exec changes a thread's tid, and a tid may be freed before its thread has left the CPU. */
  const bool ends_open_slice =
      prev == source->current || source->tasks[prev_task].slot == source->current_slot;
  source->current = next;
  source->current_slot = next_task.slot;
  /* Like Perfetto, take a CPU's first compact switch only as the previous thread of the second. */
  if (prev == TACHO_NO_THREAD || !is_in_data(replay, ts))
    return;

  const uint32_t kept = source->switches_kept++;
  const uint16_t value = switches->prev_state[row];
  const EndState state =
      value < COMMON_STATES ? replay->common_states[value] : decode_state(value, replay->numbering);
  switch_out(replay, source, prev, state, kept);
  if (G_UNLIKELY(kept == 0 || !ends_open_slice))
    g_array_append_vals(source->cpu->sched.strays, &(TachoStray){ kept, prev, state.flags }, 1);

  TachoThreadStatus *pending = tacho_thread_tracker_status(&replay->threads, next);
  switches->rows.ts[kept] = ts;
  switches->thread[kept] = next;
  switches->prev_state[kept] = ends_open_slice ? state.flags : TACHO_STATE_NOT_RECORDED;
  switches->priority[kept] = switches->priority[row];
  switches->ready_row[kept] = pending->ready_row;
  const unsigned has_moved = (next != TACHO_IDLE_THREAD) & (pending->last_cpu != TACHO_MAX_CPUS) &
                             (pending->last_cpu != source->cpu->number);
  switches->ready_cpu[kept] = (uint16_t)(pending->ready_cpu | has_moved * TACHO_MIGRATED);
  pending->running = true;
  pending->ready_row = TACHO_NO_ROW;
  pending->ran = true;
}

static inline void
set_wakeup(TachoWakeups *to, uint32_t place, const TachoWakeups *from, uint32_t row, TachoThreadId thread,
           TachoThreadId waker)
{
  to->rows.ts[place] = from->rows.ts[row];
  to->thread[place] = thread;
  to->waker[place] = waker;
  to->kind[place] = from->kind[row];
  to->target[place] = from->target[row];
}

/* Only the wakeups that made a thread runnable stay where they are. */
static inline void
replay_wakeup(Replay *replay, Source *source, uint32_t row)
{
  TachoWakeups *wakeups = &source->cpu->sched.wakeups, *spare = &source->cpu->sched.spare_wakeups;
  TACHO_PREFETCH(wakeups->rows.ts, row);
  TACHO_PREFETCH(wakeups->thread, row);
  TACHO_PREFETCH(wakeups->waker, row);
  TACHO_PREFETCH(wakeups->kind, row);
  TACHO_PREFETCH(wakeups->target, row);
  const TachoTaskId waker_task = wakeups->waker[row];
  const TachoThreadId waker =
      waker_task == TACHO_NO_TASK ? source->current : resolve(replay, source->tasks[waker_task]);
  if (waker == TACHO_NO_THREAD || !is_in_data(replay, wakeups->rows.ts[row]))
    return;
  const TachoThreadId thread = resolve(replay, source->tasks[wakeups->thread[row]]);
  TachoThreadStatus *pending = tacho_thread_tracker_status(&replay->threads, thread);
  if (pending->running || pending->runnable ||
      (wakeups->kind[row] == TACHO_WAKEUP_WAKEUP && replay->has_waking)) {
    replay->out_of_memory |= !tacho_rows_reserve(&spare->rows, 1);
    if (!replay->out_of_memory && wakeups->kind[row] != TACHO_WAKEUP_NEW_TASK)
      set_wakeup(spare, spare->rows.count++, wakeups, row, thread, waker);
    return;
  }

  const uint32_t kept = source->wakeups_kept++;
  set_wakeup(wakeups, kept, wakeups, row, thread, waker);
  pending->runnable = true;
  pending->ready_row = kept;
  pending->ready_cpu = (uint16_t)source->cpu->number;
}

typedef struct {
  uint32_t count;
  uint32_t streams[EVENTS_IN_BATCH];
  uint32_t owned_count;
  uint32_t pending_streams[EVENTS_IN_BATCH];
  TachoOwnedEvent owned[EVENTS_IN_BATCH];
} Batch;

static void
read_pending_events(PendingReader *readers, uint32_t reader_count, Batch *batch)
{
  /* In two loops, so that neither branches on the kind of a stream. */
  uint32_t count = 0;
  for (uint32_t i = 0; i < batch->count; i++) {
    batch->pending_streams[count] = batch->streams[i];
    count += readers[batch->streams[i]].pending != NULL;
  }
  for (uint32_t i = 0; i < count; i++) {
    PendingReader *reader = &readers[batch->pending_streams[i]];
    tacho_owned_event_load(&batch->owned[i], reader->pending, reader->names, reader->next++, reader->cpu);
  }
  batch->owned_count = count;
  for (PendingReader *reader = readers; reader < readers + reader_count; reader++)
    if (reader->pending != NULL)
      tacho_rows_give_back(&reader->pending->rows, &reader->given_back, reader->next);
}

static void
replay_events(Replay *replay, Stream *streams, Batch *batch)
{
  uint32_t pending = 0;
  for (uint32_t i = 0; i < batch->count; i++) {
    Stream *stream = &streams[batch->streams[i]];
    Source *source = stream->source;
    const uint32_t row = stream->next++;
    if (stream->kind == STREAM_SWITCHES)
      replay_switch(replay, source, row);
    else if (stream->kind == STREAM_WAKEUPS)
      replay_wakeup(replay, source, row);
    else if (stream->kind == STREAM_PENDING)
      tacho_owner_resolver_resolve(&replay->resolver, &batch->owned[pending++]);
    else if (stream->kind == STREAM_TASKS)
      tacho_thread_tracker_apply(&replay->threads, stream->rows->ts[row], source->log->change[row],
                                 source->tasks[source->log->task[row]], source->log->other[row]);
    else if (stream->ids[row] != TACHO_NO_TASK)
      stream->ids[row] = resolve(replay, source->tasks[stream->ids[row]]);
  }
}

typedef enum {
  STAGE_MERGE,
  STAGE_REPLAY,
  STAGE_SLICES,
  STAGE_COUNT,
} Stage;

typedef struct {
  TachoBuilder *builder;
  Replay *replay;
  TachoEventDispatch *dispatch;
  TachoMerge *merge;
  Stream *streams;
  PendingReader *readers; /* beside them */
  uint32_t stream_count;
  GCancellable *cancellable;
  Batch *batches;
} Pipeline;

static TachoStageOutcome
run_stage(uint32_t stage, uint32_t slot, void *data)
{
  const Pipeline *pipeline = data;
  Batch *batch = &pipeline->batches[slot];
  if (stage == STAGE_MERGE) {
    batch->count = tacho_merge_next(pipeline->merge, batch->streams);
    read_pending_events(pipeline->readers, pipeline->stream_count, batch);
    return batch->count > 0 ? TACHO_STAGE_GO_ON : TACHO_STAGE_LAST_BATCH;
  }
  if (stage == STAGE_REPLAY) {
    replay_events(pipeline->replay, pipeline->streams, batch);
    return TACHO_STAGE_GO_ON;
  }
  tacho_event_dispatch_apply(pipeline->dispatch, batch->owned, batch->owned_count);
  tacho_builder_check_memory(pipeline->builder, batch->count * sizeof(TachoOwnedEvent));
  return pipeline->builder->out_of_memory || g_cancellable_is_cancelled(pipeline->cancellable)
             ? TACHO_STAGE_GIVE_UP
             : TACHO_STAGE_GO_ON;
}

static void
replay_streams(TachoBuilder *builder, Replay *replay, TachoEventDispatch *dispatch, Stream *streams,
               uint32_t count, GCancellable *cancellable)
{
  g_autofree const TachoRows **sets = g_new(const TachoRows *, count + 1);
  g_autofree PendingReader *readers = g_new0(PendingReader, count + 1);
  for (uint32_t i = 0; i < count; i++) {
    const Source *source = streams[i].source;
    sets[i] = streams[i].rows;
    if (streams[i].kind == STREAM_PENDING)
      readers[i] = (PendingReader){ &source->log->pending, source->names,
                                    source->cpu != NULL ? source->cpu->number : TACHO_NO_CPU };
  }
  g_autoptr(TachoMerge) merge = tacho_merge_new(sets, count, EVENTS_IN_BATCH);
  g_autofree Batch *batches = g_new(Batch, BATCHES);
  tacho_pipeline_run(
      STAGE_COUNT, BATCHES, run_stage,
      &(Pipeline){ builder, replay, dispatch, merge, streams, readers, count, cancellable, batches });
}

static const TachoRows *
rows_of(const Source *source, StreamKind kind)
{
  if (kind == STREAM_TASKS)
    return &source->log->rows;
  if (kind == STREAM_PENDING)
    return &source->log->pending.rows;
  if (source->cpu == NULL)
    return NULL;
  return kind == STREAM_WAKEUPS ? &source->cpu->sched.wakeups.rows : &source->cpu->sched.switches.rows;
}

static GArray *
list_streams(Source *sources, uint32_t count)
{
  GArray *streams = g_array_new(FALSE, FALSE, sizeof(Stream));
  for (StreamKind kind = STREAM_TASKS; kind <= STREAM_PENDING; kind++) {
    for (Source *source = sources; source < sources + count; source++) {
      const Stream stream = { kind, source, rows_of(source, kind) };
      if (stream.rows != NULL && stream.rows->count > 0)
        g_array_append_val(streams, stream);
    }
  }
  for (Source *source = sources; source < sources + count; source++) {
    for (guint i = 0; i < source->log->referrers->len; i++) {
      const TachoTaskColumn *column = &g_array_index(source->log->referrers, TachoTaskColumn, i);
      const Stream stream = { STREAM_REFERRER, source, column->rows, .ids = column->ids };
      if (stream.rows->count > 0)
        g_array_append_val(streams, stream);
    }
  }
  return streams;
}

static TachoStateNumbering
state_numbering(const TachoBuilder *builder)
{
  const TachoTrace *trace = builder->trace;
  if (builder->has_decoded_states)
    return TACHO_STATES_DECODED;
  const bool is_linux = g_strcmp0(tacho_trace_string(trace, trace->system.kernel_name), "Linux") == 0;
  return tacho_state_numbering_for_kernel(is_linux ? tacho_trace_string(trace, trace->system.kernel_release)
                                                   : NULL);
}

int64_t
tacho_replay(TachoBuilder *builder, TachoEventDispatch *dispatch, GCancellable *cancellable)
{
  TachoTrace *trace = builder->trace;
  const GPtrArray *cpus = builder->cpus;
  Replay replay = { .numbering = state_numbering(builder),
                    .data_start = builder->coverage.data_start,
                    .first_ts = INT64_MAX };
  for (uint32_t value = 0; value < COMMON_STATES; value++)
    replay.common_states[value] = decode_state((uint16_t)value, replay.numbering);
  tacho_thread_tracker_init(&replay.threads, trace, builder->namespaces);
  tacho_owner_resolver_init(&replay.resolver, &replay.threads, builder->tracks);

  g_autofree Source *sources = g_new0(Source, cpus->len + 1);
  uint32_t source_count = 0;
  sources[source_count++].log = builder->tasks;
  for (guint number = 0; number < cpus->len; number++) {
    const TachoCpuEvents *events = g_ptr_array_index(cpus, number);
    if (events == NULL)
      continue;
    sources[source_count++] =
        (Source){ .log = events->tasks, .cpu = events->cpu, .current = TACHO_NO_THREAD };
    replay.has_waking |= events->has_waking;
  }
  for (uint32_t i = 0; i < source_count; i++) {
    sources[i].tasks = tacho_thread_tracker_adopt(&replay.threads, sources[i].log);
    sources[i].names = tacho_owner_resolver_adopt(&replay.resolver, &sources[i].log->pending);
  }

  g_autoptr(GArray) streams = list_streams(sources, source_count);
  replay_streams(builder, &replay, dispatch, (Stream *)(void *)streams->data, streams->len, cancellable);

  for (uint32_t i = 0; i < source_count; i++) {
    if (sources[i].cpu != NULL) {
      sources[i].cpu->sched.switches.rows.count = sources[i].switches_kept;
      sources[i].cpu->sched.wakeups.rows.count = sources[i].wakeups_kept;
    }
    g_free(sources[i].tasks);
    g_free(sources[i].names);
    tacho_pending_events_clear(&sources[i].log->pending);
  }
  builder->out_of_memory |= replay.out_of_memory;
  tacho_owner_resolver_clear(&replay.resolver);
  tacho_thread_tracker_finish(&replay.threads);
  return replay.first_ts;
}
