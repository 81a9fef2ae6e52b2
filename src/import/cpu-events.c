#include "import/cpu-events.h"

TachoCpuEvents *
tacho_cpu_events_new(TachoCpu *cpu)
{
  static const TachoColumn span_columns[] = {
    TACHO_COLUMN(TachoBundleSpans, last),
    TACHO_COLUMN(TachoBundleSpans, follows_loss),
    { 0 },
  };
  TachoCpuEvents *events = g_new0(TachoCpuEvents, 1);
  events->cpu = cpu;
  events->tasks = tacho_task_log_new();
  tacho_signals_init(&events->signals);
  events->spans.rows.columns = span_columns;
  events->first_plain_ts = INT64_MAX;
  return events;
}

void
tacho_cpu_events_free(TachoCpuEvents *events)
{
  if (events == NULL)
    return;
  tacho_task_log_free(events->tasks);
  tacho_rows_clear(&events->signals.rows);
  tacho_rows_clear(&events->spans.rows);
  g_free(events);
}

void
tacho_cpu_events_add_span(TachoCpuEvents *events, int64_t first, int64_t last)
{
  TachoBundleSpans *spans = &events->spans;
  events->last_ts = MAX(events->last_ts, last);
  if (!tacho_rows_reserve(&spans->rows, 1)) {
    events->out_of_memory = true;
    return;
  }
  const uint32_t row = spans->rows.count++;
  spans->rows.ts[row] = first;
  spans->last[row] = last;
  spans->follows_loss[row] = events->loss_pending;
  events->loss_pending = false;
}

void
tacho_cpu_events_cover(TachoCpuEvents *events, int64_t ts)
{
  TachoBundleSpans *spans = &events->spans;
  events->first_plain_ts = MIN(events->first_plain_ts, ts);
  if (spans->rows.count == 0 || events->loss_pending) {
    tacho_cpu_events_add_span(events, ts, ts);
    return;
  }
  spans->last[spans->rows.count - 1] = MAX(spans->last[spans->rows.count - 1], ts);
  events->last_ts = MAX(events->last_ts, ts);
}

static void
order_rows(TachoCpuEvents *events, TachoRows *rows, int64_t start)
{
  if (tacho_rows_sort(rows))
    tacho_rows_drop_first(rows, tacho_rows_count_before(rows, start, 0));
  else
    events->out_of_memory = true;
}

void
tacho_cpu_events_order(TachoCpuEvents *events, int64_t tracing_start, int64_t data_start)
{
  TachoCpu *cpu = events->cpu;
  /* Before the data starts these make no slices, but compact ones tell who is running when it does. */
  order_rows(events, &cpu->sched.switches.rows, tracing_start);
  order_rows(events, &cpu->sched.wakeups.rows, tracing_start);
  order_rows(events, &events->tasks->rows, data_start);
  order_rows(events, &events->tasks->notes.rows, data_start);
  order_rows(events, &events->signals.rows, data_start);
  order_rows(events, &events->spans.rows, 0);
  for (TachoSignal signal = TACHO_SIGNAL_FREQUENCY; signal <= TACHO_SIGNAL_IDLE; signal++)
    order_rows(events, &tacho_cpu_series(cpu, signal)->rows, data_start);
}

void
tacho_signals_init(TachoSignals *signals)
{
  static const TachoColumn columns[] = {
    TACHO_COLUMN(TachoSignals, value),
    TACHO_COLUMN(TachoSignals, cpu),
    TACHO_COLUMN(TachoSignals, signal),
    { 0 },
  };
  *signals = (TachoSignals){ .rows.columns = columns };
}

bool
tacho_signals_append(TachoSignals *signals, int64_t ts, TachoSignal signal, uint32_t cpu, uint32_t value)
{
  if (!tacho_rows_reserve(&signals->rows, 1))
    return false;
  const uint32_t row = signals->rows.count++;
  signals->rows.ts[row] = ts;
  signals->value[row] = value;
  signals->cpu[row] = (uint16_t)cpu;
  signals->signal[row] = (uint8_t)signal;
  return true;
}
