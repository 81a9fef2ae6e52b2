#include "analysis/program-names.h"

#include "analysis/thread-match.h"

struct TachoProgramNames {
  GHashTable *by_names;
};

static char *
dup_key(const char *process, const char *thread_or_null)
{
  return g_strjoin("\n", process, thread_or_null, NULL);
}

static const char *
last_part(const char *name)
{
  return strrchr(name, '/') != NULL ? strrchr(name, '/') + 1 : name;
}

/* By process; NULL where it is unknown, or shared by several programs, as "main" is on Android. */
static const char **
list_main_threads(const TachoTrace *trace)
{
  const char **of_main = g_new0(const char *, trace->processes->len);
  g_autoptr(GHashTable) programs = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
  for (TachoThreadId id = 0; id < trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(trace, id);
    const TachoProcess *process = tacho_trace_process_of(trace, id);
    if (process == NULL || thread->tid != process->pid || thread->name == TACHO_NO_STRING)
      continue;
    const char *name = of_main[thread->process] = tacho_trace_string(trace, thread->name);
    if (process->name == TACHO_NO_STRING || process->name == thread->name)
      continue;
    const char *program = last_part(tacho_trace_string(trace, process->name)),
               *other = g_hash_table_lookup(programs, name);
    if (other != NULL && strcmp(other, program) != 0)
      g_hash_table_add(shared, (gpointer)name);
    g_hash_table_insert(programs, (gpointer)name, (gpointer)program);
  }
  for (guint i = 0; i < trace->processes->len; i++)
    if (of_main[i] != NULL && g_hash_table_contains(shared, of_main[i]))
      of_main[i] = NULL;
  return of_main;
}

TachoProgramNames *
tacho_program_names_new(const TachoTrace *trace)
{
  g_autofree const char **of_main = list_main_threads(trace);
  TachoProgramNames *names = g_new(TachoProgramNames, 1);
  names->by_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (TachoThreadId id = 0; id < trace->threads->len; id++) {
    const TachoThread *thread = tacho_trace_thread(trace, id);
    const TachoProcess *process = tacho_trace_process_of(trace, id);
    if (process != NULL && process->name != TACHO_NO_STRING && of_main[thread->process] != NULL)
      g_hash_table_insert(
          names->by_names,
          dup_key(tacho_trace_string(trace, process->name), tacho_trace_string(trace, thread->name)),
          (gpointer)of_main[thread->process]);
  }
  return names;
}

void
tacho_program_names_free(TachoProgramNames *names)
{
  g_hash_table_unref(names->by_names);
  g_free(names);
}

const char *
tacho_program_names_find(const TachoProgramNames *names, const char *process, const char *thread_or_null)
{
  g_autofree char *key = dup_key(process, thread_or_null);
  const char *found = g_hash_table_lookup(names->by_names, key);
  return found != NULL ? found : process;
}

bool
tacho_program_is_called(const char *name, const char *by_kernel)
{
  const char *program = last_part(name);
  /* Linux keeps a long name's start, and Android its end. */
  return strcmp(program, by_kernel) == 0 ||
         (strlen(by_kernel) == TACHO_KERNEL_NAME_LENGTH &&
          (g_str_has_prefix(program, by_kernel) || g_str_has_suffix(program, by_kernel)));
}
