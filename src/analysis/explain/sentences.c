#include "analysis/explain/sentences.h"

#include "analysis/android/locks.h"
#include "analysis/sched/sched-slice.h"
#include "analysis/task-names.h"

#include <glib/gi18n.h>

enum {
  /* A second clause must be worth this part of the whole. */
  LEAST_CLAUSE_PARTS = 10,
  LONGEST_DETAIL = 80,
};

TachoText
tacho_format_rough_duration(int64_t ns)
{
  int64_t unit = 1;
  while (ns / unit >= 1000)
    unit *= 10;
  return tacho_format_duration((MIN(ns, INT64_MAX - unit) + unit / 2) / unit * unit);
}

static char *
dup_detail(const TachoTrace *trace, const TachoPathStep *step)
{
  if (step->holder != TACHO_NO_THREAD)
    return tacho_thread_dup_label(trace, step->holder);
  g_autofree char *whole = step->detail != NULL ? tacho_printable(step->detail) : NULL;
  if (whole == NULL || g_utf8_strlen(whole, -1) <= LONGEST_DETAIL)
    return g_steal_pointer(&whole);
  return g_strdup_printf("%.*s…", (int)(g_utf8_offset_to_pointer(whole, LONGEST_DETAIL) - whole), whole);
}

/* What follows the cause, in brackets; or NULL. */
static char *
dup_aside(const TachoTrace *trace, const TachoCauseSum *sum)
{
  g_autofree char *detail = dup_detail(trace, sum->example);
  const bool is_all = sum->detail_time == sum->time;
  const TachoText time = tacho_format_rough_duration(sum->detail_time);
  if (detail == NULL)
    return NULL;
  if (sum->example->cause == TACHO_CAUSE_UNKNOWN)
    return is_all ? g_strdup(_("it had exited")) : g_strdup_printf(_("%s after it had exited"), time.text);
  if (sum->example->holder == TACHO_IDLE_THREAD)
    /* Translators: a CPU that was waited for; %s is a duration. */
    return is_all ? g_strdup(_("which was idle")) : g_strdup_printf(_("%s for one that was idle"), time.text);
  if (sum->example->holder != TACHO_NO_THREAD)
    /* Translators: the thread that had the CPU, and before it perhaps a duration. */
    return is_all ? g_strdup_printf(_("held by %s"), detail)
                  : g_strdup_printf(_("%s behind %s"), time.text, detail);
  /* Translators: a slice or function, and before it perhaps a duration. */
  return is_all ? g_strdup_printf(_("in %s"), detail) : g_strdup_printf(_("%s in %s"), time.text, detail);
}

static char *
add_aside(const char *text, const char *aside_or_null)
{
  return aside_or_null != NULL ? g_strdup_printf("%s (%s)", text, aside_or_null) : g_strdup(text);
}

static char *
dup_own_time(TachoCause cause, bool lacks_waker, const char *time)
{
  switch (cause) {
  case TACHO_CAUSE_RUNNING:
    return g_strdup_printf(_("%s running"), time);
  case TACHO_CAUSE_CPU_WAIT:
    return g_strdup_printf(_("%s waiting for a CPU"), time);
  case TACHO_CAUSE_IO:
    return g_strdup_printf(_("%s waiting for I/O"), time);
  case TACHO_CAUSE_BLOCKED:
    return g_strdup_printf(_("%s blocked in the kernel"), time);
  case TACHO_CAUSE_SLEEP:
    return lacks_waker ? g_strdup_printf(_("%s asleep, and the trace does not tell what woke it"), time)
                       : g_strdup_printf(_("%s asleep until a timer or an interrupt"), time);
  case TACHO_CAUSE_UNKNOWN:
  case TACHO_CAUSE_COUNT:
    break;
  }
  return g_strdup_printf(_("%s of which the trace tells nothing"), time);
}

static char *
dup_own_clause(TachoCause cause, const char *time)
{
  switch (cause) {
  case TACHO_CAUSE_RUNNING:
    /* Translators: this and the next ones say what a thread did. %s is a duration. */
    return g_strdup_printf(_("ran %s"), time);
  case TACHO_CAUSE_CPU_WAIT:
    return g_strdup_printf(_("waited %s for a CPU"), time);
  case TACHO_CAUSE_IO:
    return g_strdup_printf(_("waited %s for I/O"), time);
  case TACHO_CAUSE_BLOCKED:
    return g_strdup_printf(_("was blocked in the kernel for %s"), time);
  case TACHO_CAUSE_SLEEP:
    return g_strdup_printf(_("slept %s"), time);
  case TACHO_CAUSE_UNKNOWN:
  case TACHO_CAUSE_COUNT:
    break;
  }
  return g_strdup_printf(_("is not seen in the trace for %s"), time);
}

/* A server's process and method, or else the thread. */
static char *
dup_other(const TachoTrace *trace, const TachoShare *share)
{
  const TachoProcessId process = tacho_trace_thread(trace, share->hop->waker)->process;
  /* Android's zygote calls its thread "main". */
  const bool names_process =
      share->hop->via == TACHO_VIA_BINDER ||
      (share->hop->via == TACHO_VIA_CREATION && tacho_trace_is_main_thread(trace, share->hop->waker));
  g_autofree char *server =
      names_process && process != TACHO_NO_PROCESS ? tacho_process_dup_program(trace, process) : NULL;
  g_autofree char *thread = tacho_thread_dup_label(trace, share->hop->waker);
  g_autofree char *name = tacho_binder_call_dup_name(trace, &share->call);
  g_autofree char *method = name != NULL ? tacho_printable(name) : NULL;
  const char *after_interface = method != NULL ? strstr(method, "::") : NULL;
  /* A method that has only a number says nothing without its interface. */
  return add_aside(server != NULL ? server : thread,
                   after_interface != NULL && after_interface[2] != '#' ? after_interface + 2 : method);
}

/* The thread that lets a lock go may itself have got it only from the owner that the wait began with. */
static bool
was_handed_on(const TachoTrace *trace, const TachoHop *hop)
{
  g_auto(TachoLockWait) wait = tacho_lock_wait_read(trace, hop->slice);
  return wait.owner_tid != 0 && wait.owner_tid != tacho_trace_thread(trace, hop->waker)->tid;
}

static char *
dup_wait_time(const TachoTrace *trace, const TachoShare *share, const char *time, const char *other)
{
  if (share->hop->via == TACHO_VIA_BINDER && share->count > 1)
    /* Translators: a duration, a number above 1, and a process. */
    return g_strdup_printf(
        ngettext("%s in %u binder call to %s", "%s in %u binder calls to %s", share->count), time,
        share->count, other);
  if (share->hop->via == TACHO_VIA_BINDER)
    return g_strdup_printf(_("%s in a binder call to %s"), time, other);
  if (share->hop->via == TACHO_VIA_LOCK)
    return was_handed_on(trace, share->hop)
               ? g_strdup_printf(_("%s waiting for a lock that was last held by %s"), time, other)
               : g_strdup_printf(_("%s waiting for a lock held by %s"), time, other);
  if (share->hop->via == TACHO_VIA_CREATION)
    return g_strdup_printf(_("%s before it was created by %s"), time, other);

  return g_strdup_printf(_("%s waiting for %s"), time, other);
}

static char *
dup_clause(const TachoTrace *trace, const TachoShare *part)
{
  const TachoText time = tacho_format_rough_duration(part->time);
  if (part->hop == NULL)
    return dup_own_clause(part->cause, time.text);
  g_autofree char *other = dup_other(trace, part);
  if (part->hop->via == TACHO_VIA_BINDER)
    return g_strdup_printf(_("waited %s for an answer from %s"), time.text, other);
  if (part->hop->via == TACHO_VIA_LOCK)
    return was_handed_on(trace, part->hop)
               ? g_strdup_printf(_("waited %s for a lock that was last held by %s"), time.text, other)
               : g_strdup_printf(_("waited %s for a lock held by %s"), time.text, other);
  if (part->hop->via == TACHO_VIA_CREATION)
    return g_strdup_printf(_("waited %s to be created by %s"), time.text, other);
  return g_strdup_printf(_("waited %s for %s"), time.text, other);
}

static char *
dup_near_sentence(const TachoPath *path, const TachoShare *share)
{
  const TachoTrace *trace = path->trace;
  const TachoText time = tacho_format_rough_duration(share->time);
  if (share->hop == NULL) {
    const TachoCauseSum sum = { share->time, .detail_time = share->own.detail_time,
                                .example = share->own.example };
    g_autofree char *own =
        dup_own_time(share->cause, sum.example != NULL && sum.example->lacks_waker, time.text);
    g_autofree char *aside = sum.example != NULL ? dup_aside(trace, &sum) : NULL;
    return add_aside(own, aside);
  }
  g_autofree char *other = dup_other(trace, share);
  g_autofree char *wait = dup_wait_time(trace, share, time.text, other);
  g_autofree char *first = dup_clause(trace, &g_array_index(share->parts, TachoShare, 0));
  if (share->parts->len < 2 ||
      g_array_index(share->parts, TachoShare, 1).time < share->time / LEAST_CLAUSE_PARTS)
    /* Translators: "5 ms waiting for worker", and "ran 4 ms". */
    return g_strdup_printf(_("%s, which %s"), wait, first);
  g_autofree char *second = dup_clause(trace, &g_array_index(share->parts, TachoShare, 1));
  return g_strdup_printf(_("%s, which %s and %s"), wait, first, second);
}

char *
tacho_share_dup_sentence(const TachoPath *path, const TachoShare *share)
{
  g_autofree char *near = dup_near_sentence(path, share);
  if (share->farthest.time <= share->time / 2)
    return g_steal_pointer(&near);
  g_autofree char *far = tacho_cause_sum_dup_sentence(path, &share->farthest);
  /* Translators: a sentence about a chain of waiting threads, and "worker slept 40 ms". */
  return g_strdup_printf(_("%s. At the end of that chain, %s"), near, far);
}

char *
tacho_cause_sum_dup_sentence(const TachoPath *path, const TachoCauseSum *sum)
{
  g_autofree char *thread = tacho_thread_dup_label(path->trace, sum->example->thread);
  g_autofree char *clause = dup_own_clause(sum->example->cause, tacho_format_rough_duration(sum->time).text);
  /* Translators: a thread, and "ran 4 ms". */
  g_autofree char *sentence = g_strdup_printf(C_("thread and clause", "%s %s"), thread, clause);
  g_autofree char *aside = dup_aside(path->trace, sum);
  return add_aside(sentence, aside);
}

char *
tacho_path_step_dup_doing(const TachoPathStep *step)
{
  static const char *const titles[] = {
    [TACHO_CAUSE_RUNNING] = N_("Running"), [TACHO_CAUSE_CPU_WAIT] = N_("Waiting for a CPU"),
    [TACHO_CAUSE_IO] = N_("I/O"),          [TACHO_CAUSE_BLOCKED] = N_("Blocked in the kernel"),
    [TACHO_CAUSE_SLEEP] = N_("Sleeping"),  [TACHO_CAUSE_UNKNOWN] = N_("Unknown"),
  };
  return step->cause == TACHO_CAUSE_RUNNING && step->detail != NULL ? tacho_printable(step->detail)
                                                                    : g_strdup(_(titles[step->cause]));
}

char *
tacho_path_step_dup_text(const TachoPath *path, const TachoPathStep *step)
{
  const int64_t time = step->end - step->start;
  g_autofree char *own = dup_own_time(step->cause, step->lacks_waker, tacho_format_duration(time).text);
  g_autofree char *aside =
      dup_aside(path->trace, &(TachoCauseSum){ .time = time, .detail_time = time, .example = step });
  return add_aside(own, aside);
}

char *
tacho_path_step_dup_reason(const TachoPath *path, const TachoPathStep *step)
{
  const TachoHop *hop = tacho_path_hop(path, step->hop);
  if (hop == NULL)
    return NULL;

  g_autofree char *waiter = tacho_thread_dup_label(path->trace, hop->waiter);
  if (hop->via == TACHO_VIA_BINDER)
    return g_strdup_printf(_("Answers a binder call of %s"), waiter);
  if (hop->via == TACHO_VIA_LOCK)
    return g_strdup_printf(_("Holds a lock that %s waits for"), waiter);
  return hop->via == TACHO_VIA_CREATION ? g_strdup_printf(_("Goes on to create %s"), waiter)
                                        : g_strdup_printf(_("Goes on to wake %s"), waiter);
}
