/* multiply-cpus SOURCE CPUS OUTPUT: the trace of a larger machine, made by repeating a real trace's kernel
 * events and processes under other CPU numbers and ids. It is a source for make-large-trace, and renumbers
 * only the events that this keeps. */
#include "proto/trace.pb-c.h"

#include <glib.h>
#include <stdio.h>

enum {
  IDS_IN_COPY = 100000, /* above any id of a phone */
  MOST_CPUS = 4096,
};

typedef struct {
  uint32_t cpus;
  int32_t ids;
} Shift;

/* The idle task is 0 on every CPU. */
static void
shift_id(int32_t *id, Shift shift)
{
  *id += *id != 0 ? shift.ids : 0;
}

/* "B|PID|…" */
static void
shift_marker(Pftrace__Print *print, Shift shift)
{
  if (print->buf == NULL || print->buf[0] == '\0' || print->buf[1] != '|')
    return;
  char *rest;
  int32_t pid = (int32_t)strtol(print->buf + 2, &rest, 10);
  shift_id(&pid, shift);
  char *shifted = g_strdup_printf("%c|%d%s", print->buf[0], pid, rest);
  g_free(print->buf);
  print->buf = shifted;
}

static void
shift_event(Pftrace__FtraceEvent *event, Shift shift)
{
  shift_id((int32_t *)&event->pid, shift);
  if (event->print != NULL)
    shift_marker(event->print, shift);
  if (event->sched_switch != NULL) {
    shift_id(&event->sched_switch->prev_pid, shift);
    shift_id(&event->sched_switch->next_pid, shift);
  }
  if (event->sched_waking != NULL)
    shift_id(&event->sched_waking->pid, shift);
  if (event->task_newtask != NULL)
    shift_id(&event->task_newtask->pid, shift);
  if (event->task_rename != NULL)
    shift_id(&event->task_rename->pid, shift);
  if (event->sched_process_free != NULL)
    shift_id(&event->sched_process_free->pid, shift);
  if (event->cpu_frequency != NULL)
    event->cpu_frequency->cpu_id += shift.cpus;
  if (event->cpu_frequency_limits != NULL)
    event->cpu_frequency_limits->cpu_id += shift.cpus;
  if (event->cpu_idle != NULL)
    event->cpu_idle->cpu_id += shift.cpus;
}

static void
shift_bundle(Pftrace__FtraceEventBundle *bundle, Shift shift)
{
  bundle->cpu += shift.cpus;
  for (size_t i = 0; i < bundle->n_event; i++)
    shift_event(bundle->event[i], shift);
  Pftrace__FtraceEventBundle__CompactSched *compact = bundle->compact_sched;
  if (compact == NULL)
    return;
  for (size_t i = 0; i < compact->n_switch_next_pid; i++)
    shift_id(&compact->switch_next_pid[i], shift);
  for (size_t i = 0; i < compact->n_waking_pid; i++)
    shift_id(&compact->waking_pid[i], shift);
  for (size_t i = 0; i < compact->n_waking_target_cpu; i++)
    compact->waking_target_cpu[i] += (int32_t)shift.cpus;
}

static void
shift_processes(Pftrace__ProcessTree *tree, Shift shift)
{
  for (size_t i = 0; i < tree->n_processes; i++) {
    shift_id(&tree->processes[i]->pid, shift);
    shift_id(&tree->processes[i]->ppid, shift);
  }
  for (size_t i = 0; i < tree->n_threads; i++) {
    shift_id(&tree->threads[i]->tid, shift);
    shift_id(&tree->threads[i]->tgid, shift);
  }
}

/* Leaves only the packets that it shifted in the count, and the others behind them. */
static void
shift_trace(Pftrace__Trace *trace, Shift shift)
{
  size_t kept = 0;
  for (size_t i = 0; i < trace->n_packet; i++) {
    Pftrace__TracePacket *packet = trace->packet[i];
    if (packet->ftrace_events != NULL)
      shift_bundle(packet->ftrace_events, shift);
    else if (packet->process_tree != NULL)
      shift_processes(packet->process_tree, shift);
    else
      continue;
    trace->packet[i] = trace->packet[kept];
    trace->packet[kept++] = packet;
  }
  trace->n_packet = kept;
}

static uint32_t
count_cpus(const Pftrace__Trace *trace)
{
  uint32_t count = 0;
  for (size_t i = 0; i < trace->n_packet; i++)
    if (trace->packet[i]->ftrace_events != NULL)
      count = MAX(count, trace->packet[i]->ftrace_events->cpu + 1);
  return count;
}

/* NULL unless `cpus` is a multiple of the trace's own. */
static GByteArray *
multiply(Pftrace__Trace *trace, uint32_t cpus)
{
  const Shift shift = { count_cpus(trace), IDS_IN_COPY };
  if (shift.cpus == 0 || cpus % shift.cpus != 0)
    return NULL;
  const size_t packets = trace->n_packet;
  GByteArray *output = g_byte_array_new();
  for (uint32_t done = 0; done < cpus; done += shift.cpus) {
    const guint start = output->len;
    g_byte_array_set_size(output, start + pftrace__trace__get_packed_size(trace));
    pftrace__trace__pack(trace, output->data + start);
    shift_trace(trace, shift);
  }
  trace->n_packet = packets;
  return output;
}

static int
fail(const char *message)
{
  fprintf(stderr, "multiply-cpus: %s\n", message);
  return 1;
}

int
main(int argc, char **argv)
{
  guint64 cpus;
  if (argc != 4 || !g_ascii_string_to_unsigned(argv[2], 10, 1, MOST_CPUS, &cpus, NULL)) {
    fputs("Usage: multiply-cpus SOURCE CPUS OUTPUT\n", stderr);
    return 2;
  }
  g_autoptr(GError) error = NULL;
  g_autofree char *source = NULL;
  gsize size;
  if (!g_file_get_contents(argv[1], &source, &size, &error))
    return fail(error->message);
  Pftrace__Trace *trace = pftrace__trace__unpack(NULL, size, (const uint8_t *)source);
  if (trace == NULL)
    return fail("the source is not an uncompressed trace");
  g_autoptr(GByteArray) output = multiply(trace, (uint32_t)cpus);
  pftrace__trace__free_unpacked(trace, NULL);
  if (output == NULL)
    return fail("CPUS must be a multiple of the source's CPUs");
  return g_file_set_contents(argv[3], (const char *)output->data, output->len, &error) ? 0
                                                                                       : fail(error->message);
}
