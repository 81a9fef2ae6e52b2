#include "recorder/poll/processes.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recorder/kernel/procfs.h"
#include "recorder/poll/process-table.h"

enum {
  PATH_SIZE = 64,
  PROCESSES_PER_STEP = 64,
  MAX_ARGUMENTS = 256,
  MAX_COMMAND_LINE = 4096,
  KTHREADD_PID = 2,
  MAX_GENERATIONS = 1000,
  KNOWN_TASKS = 4096,
};

/* The kernel's PROC_PID_INIT_INO. */
static const ino_t root_pid_namespace = 0xeffffffc;

typedef struct {
  uint64_t time;
  int32_t tid, tgid;
  bool renamed;
  char comm[TACHO_COMM_SIZE];
} Note;

typedef struct {
  int32_t tid, tgid;
} KnownTask;

typedef struct {
  Pftrace__ProcessTree__Thread message;
  char name[TACHO_COMM_SIZE];
  bool has_name;
} Thread;

struct TachoProcesses {
  TachoOutput *output;
  bool name_threads;
  TachoArgumentScope arguments;
  bool has_command_started;
  DIR *scan;
  /* NULL unless it is a flight recording. */
  TachoProcessTable *table;
  /* By tid, modulo the size. /proc cannot tell of those that have exited by the time they are looked up. */
  KnownTask known[KNOWN_TASKS];
  Note *notes;
  size_t n_notes, notes_capacity;
  /* Of the packet being built. */
  Thread *threads;
  size_t n_threads, threads_capacity;
};

TachoProcesses *
tacho_processes_new(TachoOutput *output, const TachoSettings *settings)
{
  TachoProcesses *processes = tacho_allocate(1, sizeof *processes);
  processes->output = output;
  processes->name_threads = settings->name_threads;
  processes->arguments = settings->arguments;
  processes->table = settings->last_ns != 0 ? tacho_process_table_new() : NULL;
  return processes;
}

void
tacho_processes_free(TachoProcesses *processes)
{
  if (processes == NULL)
    return;
  if (processes->scan != NULL)
    closedir(processes->scan);
  tacho_process_table_free(processes->table);
  free(processes->notes);
  free(processes->threads);
  free(processes);
}

bool
tacho_processes_have_kernel_ids(void)
{
  struct stat status;
  return stat("/proc/self/ns/pid", &status) != 0 || status.st_ino == root_pid_namespace;
}

static bool
read_comm(int32_t tid, char comm[TACHO_COMM_SIZE])
{
  size_t length = 0;
  char *text = tacho_procfs_read(tid, "comm", &length);
  bool found = text != NULL && length > 0;
  if (found)
    tacho_copy_comm(comm, text, length - 1);
  free(text);
  return found;
}

static KnownTask *
slot_of(TachoProcesses *processes, int32_t tid)
{
  return &processes->known[(uint32_t)tid % KNOWN_TASKS];
}

static void
add_thread(TachoProcesses *processes, int32_t tid, int32_t tgid, const char *name)
{
  processes->threads =
      tacho_grow(processes->threads, &processes->threads_capacity, processes->n_threads + 1, sizeof(Thread));
  Thread *thread = &processes->threads[processes->n_threads++];
  pftrace__process_tree__thread__init(&thread->message);
  TACHO_SET(thread->message, tid, tid);
  TACHO_SET(thread->message, tgid, tgid);
  *slot_of(processes, tid) = (KnownTask){ tid, tgid };
  thread->has_name = name != NULL;
  if (name != NULL)
    tacho_copy_comm(thread->name, name, TACHO_COMM_SIZE);
}

/* Writes the threads added so far, and the process if there is one. */
static void
write_tree(TachoProcesses *processes, uint64_t time, Pftrace__ProcessTree__Process *process)
{
  Pftrace__ProcessTree tree = PFTRACE__PROCESS_TREE__INIT;
  tree.n_processes = process != NULL;
  tree.processes = &process;
  tree.n_threads = processes->n_threads;
  tree.threads = tacho_allocate(tree.n_threads, sizeof(Pftrace__ProcessTree__Thread *));
  for (size_t i = 0; i < tree.n_threads; i++) {
    Thread *thread = &processes->threads[i];
    thread->message.name = thread->has_name ? thread->name : NULL;
    tree.threads[i] = &thread->message;
  }

  Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
  packet.process_tree = &tree;
  if (tree.n_processes + tree.n_threads > 0)
    tacho_output_packet_at(processes->output, &packet, time);
  if (processes->table != NULL)
    tacho_process_table_add(processes->table, time, &tree);
  free(tree.threads);
  processes->n_threads = 0;
}

/* 0 for a process that is gone. */
static int32_t
read_id(int32_t tid, const char *key)
{
  char *status = tacho_procfs_read(tid, "status", NULL);
  uint64_t id = 0;
  if (status != NULL)
    tacho_find_number(status, key, &id);
  free(status);
  return (int32_t)id;
}

static void
read_ancestry(Pftrace__ProcessTree__Process *process)
{
  char *status = tacho_procfs_read(process->pid, "status", NULL);
  uint64_t value;
  if (status != NULL && tacho_find_number(status, "PPid", &value))
    TACHO_SET(*process, ppid, (int32_t)value);
  if (status != NULL && tacho_find_number(status, "Uid", &value))
    TACHO_SET(*process, uid, (int32_t)value);
  free(status);
}

static bool
descends_from_command(const TachoArgumentScope *scope, int32_t pid)
{
  int32_t ancestor = pid;
  for (int i = 0; ancestor > 0 && i < MAX_GENERATIONS; i++) {
    if (ancestor == scope->pid || (ancestor == scope->subreaper_pid && ancestor != pid))
      return true;
    ancestor = read_id(ancestor, "PPid");
  }
  return false;
}

static bool
keeps_arguments(const TachoProcesses *processes, int32_t pid)
{
  const TachoArgumentScope *scope = &processes->arguments;
  /* An ancestor that exits during the walk breaks it; by then its children have their new parent. */
  for (int tries = 0; tries < 2 && processes->has_command_started && scope->pid > 0; tries++)
    if (descends_from_command(scope, pid))
      return true;
  return scope->is_everyone;
}

static bool
is_executable_of(int32_t pid, const char *name)
{
  char path[PATH_SIZE], executable[PATH_MAX];
  snprintf(path, sizeof path, "/proc/%" PRId32 "/exe", pid);
  const ssize_t length = readlink(path, executable, sizeof executable);
  return length == (ssize_t)strlen(name) && memcmp(executable, name, (size_t)length) == 0;
}

/* A process that rewrites its title has its arguments in the first string. */
static void
keep_only_program(Pftrace__ProcessTree__Process *process)
{
  char *program = process->cmdline[0];
  char *blank = strpbrk(program, " \t\n\v\f\r");
  process->n_cmdline = 1;
  if (blank != NULL && is_executable_of(process->pid, program))
    /* Readers end a lone string at its first space. */
    process->cmdline[process->n_cmdline++] = (char *)"";
  else if (blank != NULL)
    *blank = '\0';
}

/* `comm` names a process that has no command line: a kernel thread, or one that has exited. */
static void
write_process(TachoProcesses *processes, uint64_t time, int32_t pid, const char *comm)
{
  char *arguments[MAX_ARGUMENTS];
  Pftrace__ProcessTree__Process process = PFTRACE__PROCESS_TREE__PROCESS__INIT;
  TACHO_SET(process, pid, pid);
  process.cmdline = arguments;

  size_t length = 0;
  char *command_line = tacho_procfs_read(pid, "cmdline", &length);
  if (command_line != NULL && length > MAX_COMMAND_LINE) {
    length = MAX_COMMAND_LINE;
    command_line[length] = '\0';
  }
  /* A process that rewrites its title leaves a run of zeros behind it. */
  while (command_line != NULL && length > 0 && command_line[length - 1] == '\0')
    length--;
  for (size_t at = 0; command_line != NULL && at < length && process.n_cmdline < MAX_ARGUMENTS;
       at += strlen(command_line + at) + 1)
    arguments[process.n_cmdline++] = command_line + at;
  if (process.n_cmdline > 0 && !keeps_arguments(processes, pid))
    keep_only_program(&process);

  if (command_line != NULL)
    read_ancestry(&process);
  if (process.n_cmdline == 0 && comm != NULL) {
    arguments[process.n_cmdline++] = (char *)comm;
    TACHO_SET(process, cmdline_is_comm, true);
    if (pid == KTHREADD_PID || process.ppid == KTHREADD_PID)
      TACHO_SET(process, is_kthread, true);
  }

  write_tree(processes, time, process.n_cmdline > 0 ? &process : NULL);
  free(command_line);
}

static void
scan_process(TachoProcesses *processes, uint64_t time, int32_t pid)
{
  char process_comm[TACHO_COMM_SIZE];
  if (!read_comm(pid, process_comm))
    return;

  char path[PATH_SIZE];
  snprintf(path, sizeof path, "/proc/%" PRId32 "/task", pid);
  DIR *tasks = opendir(path);
  for (int32_t tid; (tid = tacho_procfs_next_id(tasks)) != 0;) {
    char comm[TACHO_COMM_SIZE];
    add_thread(processes, tid, pid, processes->name_threads && read_comm(tid, comm) ? comm : NULL);
  }
  if (tasks != NULL)
    closedir(tasks);
  write_process(processes, time, pid, process_comm);
}

bool
tacho_processes_scan_step(TachoProcesses *processes, uint64_t time)
{
  if (processes->scan == NULL)
    processes->scan = opendir("/proc");
  for (int i = 0; i < PROCESSES_PER_STEP; i++) {
    int32_t pid = tacho_procfs_next_id(processes->scan);
    if (pid == 0)
      return false;
    scan_process(processes, time, pid);
  }
  return true;
}

static void
add_note(TachoProcesses *processes, const Note *note)
{
  if (processes == NULL)
    return;
  processes->notes =
      tacho_grow(processes->notes, &processes->notes_capacity, processes->n_notes + 1, sizeof *note);
  processes->notes[processes->n_notes++] = *note;
}

void
tacho_processes_note_command_start(TachoProcesses *processes)
{
  if (processes != NULL)
    processes->has_command_started = true;
}

void
tacho_processes_note_fork(TachoProcesses *processes, uint64_t time, int32_t pid)
{
  add_note(processes, &(Note){ .time = time, .tid = pid, .tgid = pid });
}

void
tacho_processes_note_rename(TachoProcesses *processes, uint64_t time, int32_t tid, int32_t tgid,
                            const char *comm)
{
  Note note = { .time = time, .tid = tid, .tgid = tgid, .renamed = true };
  tacho_copy_comm(note.comm, comm, TACHO_COMM_SIZE);
  add_note(processes, &note);
}

void
tacho_processes_note_new_task(TachoProcesses *processes, uint64_t time, int32_t tid, bool is_thread,
                              const char *comm)
{
  if (processes == NULL)
    return;
  /* The event does not tell a new thread's process, but an earlier task with its id no longer counts. */
  if (!is_thread || slot_of(processes, tid)->tid == tid)
    *slot_of(processes, tid) = (KnownTask){ tid, is_thread ? 0 : tid };
  if (processes->table != NULL)
    tacho_process_table_forget(processes->table, tid);
  if (!is_thread)
    tacho_processes_note_fork(processes, time, tid);
  /* A reader learns a thread's process from the event, which a flight recording may drop. */
  else if (processes->table != NULL)
    tacho_processes_note_rename(processes, time, tid, 0, comm);
}

static int32_t
find_tgid(TachoProcesses *processes, const Note *note)
{
  const int32_t tgid = note->tgid != 0 ? note->tgid : read_id(note->tid, "Tgid");
  const KnownTask *known = slot_of(processes, note->tid);
  return tgid == 0 && known->tid == note->tid ? known->tgid : tgid;
}

static void
write_note(TachoProcesses *processes, const Note *note)
{
  const int32_t tgid = find_tgid(processes, note);
  if (tgid == 0)
    return;

  /* A name from a process tree outranks those in events, so it must follow every rename. */
  if (note->renamed)
    add_thread(processes, note->tid, tgid, note->comm);

  /* Just after the event, so that a reader has met the task and has not yet seen it end. */
  uint64_t time = note->time + 1;
  if (note->tid == tgid)
    write_process(processes, time, tgid, note->renamed ? note->comm : NULL);
  else
    write_tree(processes, time, NULL);
}

void
tacho_processes_flush(TachoProcesses *processes)
{
  if (processes == NULL)
    return;
  for (size_t i = 0; i < processes->n_notes; i++)
    write_note(processes, &processes->notes[i]);
  processes->n_notes = 0;
}

void
tacho_processes_drop_exited(TachoProcesses *processes)
{
  if (processes != NULL)
    tacho_process_table_drop_exited(processes->table);
}

void
tacho_processes_restate(const TachoProcesses *processes, uint64_t time)
{
  if (processes != NULL)
    tacho_process_table_write(processes->table, processes->output, time);
}
