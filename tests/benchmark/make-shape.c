/* make-shape SHAPE THREADS OUTPUT: writes a trace of one CPU with that many threads, or tracks.
 *
 *   herd   They have one name, are woken at once, and then each runs once.
 *   turns  They are always runnable, and take three turns each.
 *   reuse  They come and go one after another, with one TID.
 *   apps   Each is a process with a name, a slice, an async track and a counter of its own.
 *   names  One thread has that many of those. */
#include "support/trace-writer.h"

#include <stdio.h>

enum {
  FIRST_TID = 1000,
  TURNS = 3,
  ZOMBIE = 0x20,
};

typedef struct {
  GByteArray *bytes;
  int64_t now;
  int32_t running;
} Cpu;

/* Slices differ in length, so that the longest waits are spread over the trace. */
static void
switch_to(Cpu *cpu, int64_t state, int32_t next)
{
  Pftrace__SchedSwitch change = { MESSAGE(sched_switch),
                                  .prev_comm = (char *)(cpu->running != 0 ? "worker" : "swapper"),
                                  SET(prev_pid, cpu->running),
                                  SET(prev_state, state),
                                  .next_comm = (char *)(next != 0 ? "worker" : "swapper"),
                                  SET(next_pid, next) };
  cpu->now += 50 * US + cpu->now * 7 % (10 * US + 7);
  put_event(cpu->bytes, 0, cpu->now, cpu->running, (Pftrace__FtraceEvent){ .sched_switch = &change });
  cpu->running = next;
}

static void
write_herd(Cpu *cpu, int32_t threads)
{
  for (int32_t i = 0; i < threads; i++)
    put_new_task(cpu->bytes, ++cpu->now, 0, FIRST_TID + i, "worker", false);
  for (int32_t i = 0; i < threads; i++)
    switch_to(cpu, SLEEPING, FIRST_TID + i);
}

static void
write_turns(Cpu *cpu, int32_t threads)
{
  for (int32_t i = 0; i < TURNS * threads; i++)
    switch_to(cpu, PREEMPTED, FIRST_TID + i % threads);
}

static void
write_reuse(Cpu *cpu, int32_t threads)
{
  for (int32_t i = 0; i < threads; i++) {
    put_new_task(cpu->bytes, ++cpu->now, 0, FIRST_TID, "worker", false);
    switch_to(cpu, RUNNABLE, FIRST_TID);
    switch_to(cpu, ZOMBIE, 0);
  }
}

static void
put_markers(Cpu *cpu, int32_t number)
{
  static const char *const forms[][2] = {
    { "B", "slice" }, { "S", "job" }, { "C", "level" }, { "F", "job" }, { "E", "" }
  };
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *text = g_strdup_printf("%s|%d|%s %d|1", forms[i][0], cpu->running, forms[i][1], number);
    put_marker(cpu->bytes, cpu->now += US, cpu->running, text);
  }
}

static void
write_apps(Cpu *cpu, int32_t threads)
{
  for (int32_t i = 0; i < threads; i++) {
    g_autofree char *name = g_strdup_printf("app %d", i);
    put_thread(cpu->bytes, cpu->now, FIRST_TID + i, name, FIRST_TID + i, name);
    put_waking(cpu->bytes, 0, ++cpu->now, cpu->running, FIRST_TID + i);
    switch_to(cpu, SLEEPING, FIRST_TID + i);
    put_markers(cpu, i);
  }
}

static void
write_names(Cpu *cpu, int32_t names)
{
  for (int32_t i = 0; i < names; i++) {
    switch_to(cpu, RUNNABLE, FIRST_TID);
    put_markers(cpu, i);
    switch_to(cpu, SLEEPING, 0);
  }
}

int
main(int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*write)(Cpu *cpu, int32_t threads);
  } shapes[] = { { "herd", write_herd },
                 { "turns", write_turns },
                 { "reuse", write_reuse },
                 { "apps", write_apps },
                 { "names", write_names } };

  guint64 threads;
  for (size_t i = 0; argc == 4 && i < G_N_ELEMENTS(shapes); i++) {
    if (strcmp(argv[1], shapes[i].name) != 0 ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, 1 << 22, &threads, NULL))
      continue;
    g_autoptr(GByteArray) bytes = trace_new();
    g_autoptr(GError) error = NULL;
    shapes[i].write(&(Cpu){ bytes }, (int32_t)threads);
    if (g_file_set_contents(argv[3], (const char *)bytes->data, bytes->len, &error))
      return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
  }
  fputs("Usage: make-shape herd|turns|reuse|apps|names THREADS OUTPUT\n", stderr);
  return 2;
}
