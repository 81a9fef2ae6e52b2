#include "trace/trace.h"

#include "base/parallel.h"

#include <glib/gi18n.h>

enum {
  CHARGING_PARTS = 4
};

static void
free_cpu(gpointer data)
{
  TachoCpu *cpu = data;
  tacho_sched_clear(&cpu->sched);
  tacho_series_clear(&cpu->frequency);
  tacho_series_clear(&cpu->min_limit);
  tacho_series_clear(&cpu->max_limit);
  tacho_series_clear(&cpu->idle);
  tacho_gaps_clear(&cpu->frequency_gaps);
  tacho_gaps_clear(&cpu->offline);
  tacho_packed_events_clear(&cpu->events);
  tacho_counter_free(cpu->waiting);
  tacho_rows_clear(&cpu->migrations);
  g_free(cpu);
}

static void
clear_problem(gpointer data)
{
  g_free(((TachoProblem *)data)->message);
}

static void
clear_trace(gpointer data)
{
  TachoTrace *trace = data;
  for (guint i = 0; trace->states != NULL && i < trace->threads->len; i++)
    tacho_states_free(trace->states[i]);
  for (guint i = 0; trace->process_loads != NULL && i < tacho_trace_count_thread_groups(trace); i++)
    tacho_process_load_free(trace->process_loads[i]);
  g_free(trace->states);
  g_free(trace->process_loads);
  g_ptr_array_unref(trace->slice_tracks);
  g_array_unref(trace->slice_extras);
  g_array_unref(trace->flows);
  g_array_unref(trace->counts);
  g_array_unref(trace->problems);
  if (trace->whole != NULL) {
    tacho_trace_unref(trace->whole);
    return;
  }
  g_array_unref(trace->frames);
  g_array_unref(trace->args);
  g_ptr_array_unref(trace->event_layouts);
  tacho_rows_clear(&trace->log.rows);
  g_ptr_array_unref(trace->counters);
  tacho_rows_clear(&trace->blocked_reasons.rows);
  tacho_string_pool_free(trace->strings);
  g_array_unref(trace->threads);
  g_array_unref(trace->processes);
  g_ptr_array_unref(trace->cpus);
  tacho_gaps_clear(&trace->pauses);
  tacho_gaps_clear(&trace->blind_spots);
  tacho_gaps_clear(&trace->lost_events);
  g_array_unref(trace->passes);
  g_ptr_array_unref(trace->perf_groups);
  g_ptr_array_unref(trace->joint_groups);
  tacho_stacks_clear(&trace->stacks);
}

/* What a preview does not share. */
static void
init_late_parts(TachoTrace *trace)
{
  trace->slice_tracks = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_slice_track_free);
  trace->slice_extras =
      g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(TachoSliceExtra)), &TACHO_EMPTY_EXTRA, 1);
  trace->flows = g_array_new(FALSE, FALSE, sizeof(TachoFlow));
  trace->counts = g_array_new(FALSE, FALSE, sizeof(TachoCount));
  trace->problems = g_array_new(FALSE, FALSE, sizeof(TachoProblem));
  g_array_set_clear_func(trace->problems, clear_problem);
}

static void
init_derived_parts(TachoTrace *trace)
{
  trace->states = g_new0(TachoStates *, trace->threads->len);
  trace->process_loads = g_new0(TachoProcessLoad *, tacho_trace_count_thread_groups(trace));
}

TachoTrace *
tacho_trace_new(void)
{
  static const TachoColumn reason_columns[] = { TACHO_COLUMN(TachoBlockedReasons, thread),
                                                TACHO_COLUMN(TachoBlockedReasons, function),
                                                TACHO_COLUMN(TachoBlockedReasons, waits_for_io),
                                                { 0 } };
  static const TachoColumn log_columns[] = { TACHO_COLUMN(TachoLog, thread),
                                             TACHO_COLUMN(TachoLog, priority),
                                             TACHO_COLUMN(TachoLog, tag),
                                             TACHO_COLUMN(TachoLog, message),
                                             { 0 } };
  TachoTrace *trace = g_atomic_rc_box_new0(TachoTrace);
  trace->log.rows.columns = log_columns;
  init_late_parts(trace);
  trace->args = g_array_new(FALSE, FALSE, sizeof(TachoArg));
  trace->event_layouts = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_event_layout_free);
  trace->blocked_reasons.rows.columns = reason_columns;
  trace->frames = g_array_new(FALSE, FALSE, sizeof(TachoFrame));
  trace->counters = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_counter_free);
  trace->strings = tacho_string_pool_new();
  trace->threads = g_array_new(FALSE, FALSE, sizeof(TachoThread));
  trace->processes = g_array_new(FALSE, FALSE, sizeof(TachoProcess));
  trace->cpus = g_ptr_array_new_with_free_func(free_cpu);
  tacho_gaps_init(&trace->pauses);
  tacho_gaps_init(&trace->blind_spots);
  tacho_gaps_init(&trace->lost_events);
  trace->passes = g_array_new(FALSE, FALSE, sizeof(TachoPass));
  trace->perf_groups = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_perf_group_free);
  trace->joint_groups = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_perf_group_free);
  tacho_stacks_init(&trace->stacks);

  const TachoThread idle = { .process = TACHO_NO_PROCESS };
  g_array_append_val(trace->threads, idle);
  return trace;
}

TachoTrace *
tacho_trace_new_preview(TachoTrace *whole)
{
  TachoTrace *preview = g_atomic_rc_box_dup(sizeof *whole, whole);
  preview->whole = tacho_trace_ref(whole);
  init_late_parts(preview);
  init_derived_parts(preview);
  return preview;
}

TachoTrace *
tacho_trace_ref(TachoTrace *trace)
{
  return g_atomic_rc_box_acquire(trace);
}

void
tacho_trace_unref(TachoTrace *trace)
{
  g_atomic_rc_box_release_full(trace, clear_trace);
}

TachoCpu *
tacho_trace_add_cpu(TachoTrace *trace, uint32_t number)
{
  g_assert(number < TACHO_MAX_CPUS);
  while (trace->cpus->len <= number) {
    TachoCpu *cpu = g_new0(TachoCpu, 1);
    cpu->number = trace->cpus->len;
    cpu->cluster = TACHO_NO_CLUSTER;
    cpu->policy = cpu;
    tacho_sched_init(&cpu->sched);
    tacho_series_init(&cpu->frequency);
    tacho_series_init(&cpu->min_limit);
    tacho_series_init(&cpu->max_limit);
    tacho_series_init(&cpu->idle);
    tacho_gaps_init(&cpu->frequency_gaps);
    tacho_gaps_init(&cpu->offline);
    tacho_packed_events_init(&cpu->events);
    cpu->waiting = tacho_counter_new(TACHO_NO_STRING, TACHO_UNIT_NONE, TACHO_TOPIC_SCHEDULER);
    g_ptr_array_add(trace->cpus, cpu);
  }
  TachoCpu *cpu = g_ptr_array_index(trace->cpus, number);
  cpu->present = true;
  return cpu;
}

void
tacho_trace_add_problem(TachoTrace *trace, const char *key, bool is_warning, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  const TachoProblem problem = { key, g_strdup_vprintf(format, arguments), is_warning };
  va_end(arguments);
  g_array_append_val(trace->problems, problem);
}

/* A stretch without gaps. */
static void
charge(int64_t *cpu_times, const TachoSched *sched, int64_t start, int64_t end)
{
  const TachoRows *rows = &sched->switches.rows;
  const uint32_t first = tacho_rows_find(rows, start), last = tacho_rows_find(rows, end);
  if (first == TACHO_NO_ROW || start >= end)
    return;
  for (uint32_t row = first; row < last; start = rows->ts[++row])
    cpu_times[sched->switches.thread[row]] += rows->ts[row + 1] - start;
  cpu_times[sched->switches.thread[last]] += end - start;
}

typedef struct {
  const TachoTrace *trace;
  int64_t *cpu_times[CHARGING_PARTS]; /* by thread */
} Charging;

static void
charge_some_cpus(uint32_t part, void *data)
{
  Charging *charging = data;
  const TachoTrace *trace = charging->trace;
  int64_t *cpu_times = charging->cpu_times[part] = g_new0(int64_t, trace->threads->len);
  for (uint32_t cpu = part; cpu < trace->cpus->len; cpu += CHARGING_PARTS) {
    const TachoSched *sched = &tacho_trace_cpu(trace, cpu)->sched;
    const TachoGaps *gaps = &sched->gaps;
    for (uint32_t gap = 0; gap <= gaps->rows.count; gap++)
      charge(cpu_times, sched, gap > 0 ? gaps->end[gap - 1] : trace->start,
             gap < gaps->rows.count ? gaps->rows.ts[gap] : trace->end);
  }
}

void
tacho_trace_seal(TachoTrace *trace)
{
  Charging charging = { trace };
  init_derived_parts(trace);
  tacho_parallel_for(CHARGING_PARTS, charge_some_cpus, &charging);
  for (uint32_t part = 0; part < CHARGING_PARTS; part++) {
    g_autofree int64_t *cpu_times = charging.cpu_times[part];
    for (TachoThreadId id = 0; id < trace->threads->len; id++)
      g_array_index(trace->threads, TachoThread, id).cpu_time += cpu_times[id];
  }
}

int64_t
tacho_cpu_offline_time(const TachoCpu *cpu, int64_t start, int64_t end)
{
  const TachoGaps *offline = &cpu->offline;
  int64_t time = 0;
  for (uint32_t gap = tacho_gaps_next(offline, start, 0);
       gap < offline->rows.count && offline->rows.ts[gap] < end; gap++)
    time +=
        tacho_sched_idle_time(&cpu->sched, MAX(offline->rows.ts[gap], start), MIN(offline->end[gap], end));
  return time;
}

static int64_t
first_time_in_gaps(const TachoGaps *gaps, int64_t start, int64_t end)
{
  const uint32_t gap = tacho_gaps_find_in(gaps, start, end);
  return gap != TACHO_NO_ROW ? MAX(gaps->rows.ts[gap], start) : INT64_MAX;
}

int64_t
tacho_slice_track_find_loss(const TachoTrace *trace, const TachoSliceTrack *track, int64_t start, int64_t end)
{
  const int64_t own = first_time_in_gaps(&track->losses, start, end);
  const int64_t of_kernel =
      track->is_from_kernel ? first_time_in_gaps(&trace->lost_events, start, end) : INT64_MAX;
  return MIN(own, of_kernel);
}

bool
tacho_slice_has_sure_end(const TachoTrace *trace, const TachoSliceTrack *track, const TachoLane *lane,
                         uint32_t row)
{
  const int64_t start = lane->rows.ts[row];
  return tacho_lane_is_finished(lane, row) &&
         tacho_slice_track_find_loss(trace, track, start, start + lane->duration[row]) == INT64_MAX;
}

bool
tacho_trace_has_sched(const TachoTrace *trace)
{
  return trace->has_sched;
}

bool
tacho_trace_has_samples(const TachoTrace *trace)
{
  for (guint i = 0; i < trace->perf_groups->len; i++) {
    const TachoPerfGroup *group = g_ptr_array_index(trace->perf_groups, i);
    for (uint32_t part = 0; part < tacho_perf_group_count_parts(group); part++) {
      const TachoPerfSamples *samples = tacho_perf_group_part(group, part);
      if (samples != NULL && samples->rows.count > 0)
        return true;
    }
  }
  return false;
}

bool
tacho_trace_has_kernel_events(const TachoTrace *trace)
{
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++)
    if (tacho_trace_cpu(trace, cpu)->events.rows.count > 0)
      return true;
  return trace->has_sched || trace->has_wakeups || trace->has_idle;
}

bool
tacho_trace_has_log(const TachoTrace *trace)
{
  return trace->log.rows.count > 0;
}

bool
tacho_trace_has_tracks(const TachoTrace *trace)
{
  bool has_any = trace->has_sched || trace->has_frequency || tacho_trace_has_samples(trace) ||
                 tacho_trace_has_log(trace);
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++)
    has_any |= tacho_trace_cpu(trace, cpu)->events.rows.count > 0;
  for (guint i = 0; i < trace->slice_tracks->len; i++)
    has_any |= tacho_trace_slice_track(trace, i)->lanes->len > 0;
  for (guint i = 0; i < trace->counters->len; i++)
    has_any |= ((const TachoCounter *)g_ptr_array_index(trace->counters, i))->rows.count > 0;
  return has_any;
}

void
tacho_set_out_of_memory_error(GError **error)
{
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                      _("There is not enough memory for a trace of this size"));
}

typedef struct {
  TachoTrace *trace;
  GCancellable *cancellable;
  atomic_bool out_of_memory;
} Indexing;

/* Scheduling tracks come first, as they do on the screen. */
static void
index_track(uint32_t track, void *data)
{
  Indexing *indexing = data;
  if (g_cancellable_is_cancelled(indexing->cancellable))
    return;

  const GPtrArray *cpus = indexing->trace->cpus;
  TachoCpu *cpu = g_ptr_array_index(cpus, track % cpus->len);
  const bool is_sched = track < cpus->len;
  atomic_bool *is_indexed = is_sched ? &cpu->sched_indexed : &cpu->frequency_indexed;
  if (atomic_load(is_indexed))
    return;
  const bool built = is_sched ? tacho_sched_build_index(&cpu->sched)
                              : tacho_series_index_frequency(&cpu->frequency) &&
                                    tacho_series_index_frequency(&cpu->min_limit) &&
                                    tacho_series_index_frequency(&cpu->max_limit) &&
                                    tacho_series_index_idle(&cpu->idle);
  if (built)
    atomic_store(is_indexed, true);
  else
    atomic_store(&indexing->out_of_memory, true);
}

gboolean
tacho_trace_build_indexes(TachoTrace *trace, GCancellable *cancellable, GError **error)
{
  Indexing indexing = { .trace = trace, .cancellable = cancellable };
  tacho_parallel_for(2 * trace->cpus->len, index_track, &indexing);
  if (atomic_load(&indexing.out_of_memory)) {
    tacho_set_out_of_memory_error(error);
    return FALSE;
  }
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static void
build_indexes_in_thread(GTask *task, gpointer source, gpointer trace, GCancellable *cancellable)
{
  GError *error = NULL;
  if (tacho_trace_build_indexes(trace, cancellable, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

void
tacho_trace_build_indexes_async(TachoTrace *trace, GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data)
{
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, tacho_trace_ref(trace), (GDestroyNotify)tacho_trace_unref);
  g_task_run_in_thread(task, build_indexes_in_thread);
}

gboolean
tacho_trace_build_indexes_finish(GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean(G_TASK(result), error);
}

TachoThreadId
tacho_trace_find_main_thread(const TachoTrace *trace, TachoProcessId process)
{
  TachoThreadId found = TACHO_NO_THREAD;
  for (TachoThreadId id = TACHO_IDLE_THREAD + 1; id < trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(trace, id);
    if (thread->process == process && tacho_trace_is_main_thread(trace, id) &&
        (found == TACHO_NO_THREAD || thread->cpu_time > tacho_trace_thread(trace, found)->cpu_time))
      found = id;
  }
  return found;
}
