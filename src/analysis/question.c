#include "analysis/question.h"

#include "analysis/compare.h"
#include "analysis/metrics.h"
#include "analysis/residency.h"
#include "analysis/slice-times.h"
#include "analysis/state-times.h"
#include "analysis/usage.h"
#include "analysis/waits.h"
#include "analysis/watch.h"

#include <glib/gi18n.h>

enum {
  LONGEST_WAITS = 1000
};

const TachoTopicInfo *
tacho_topic_info(TachoTopic topic)
{
  static const TachoTopicInfo topics[TACHO_TOPIC_COUNT] = {
    [TACHO_TOPIC_USAGE] = { "usage",
                            { N_("By Thread"), N_("By Process"), N_("By CPU"), N_("By Cluster") },
                            N_("No thread was seen to run here") },
    [TACHO_TOPIC_STATES] = { "states", { NULL }, N_("No thread’s states are known here") },
    [TACHO_TOPIC_WAITS] = { "waits",
                            { N_("Longest Waits"), N_("By Thread") },
                            N_("No wait for a CPU ends here") },
    [TACHO_TOPIC_RESIDENCY] = { "residency",
                                { N_("By Cluster"), N_("By CPU") },
                                N_("The trace has no frequencies or idle states") },
    [TACHO_TOPIC_SLICES] = { "slices", { NULL }, N_("No atrace or track-event slices here") },
    [TACHO_TOPIC_METRICS] = { "metrics",
                              { N_("By Type of Core"), N_("By Cluster"), N_("By CPU"), N_("By Process"),
                                N_("By Thread") },
                              N_("No counter samples here") },
    [TACHO_TOPIC_WATCH] = { "watches", { NULL }, N_("This watch has nothing to report here") },
    [TACHO_TOPIC_COMPARE] = { "compare",
                              { N_("CPU Time"), N_("Waits"), N_("Residency"), N_("Metrics") },
                              N_("Neither side has anything to compare") },
  };
  return &topics[topic];
}

bool
tacho_question_heeds_threads(const TachoQuestion *question)
{
  if (question->topic == TACHO_TOPIC_METRICS)
    return question->variant != TACHO_SUBJECT_CLUSTER && question->variant != TACHO_SUBJECT_CPU;
  return question->topic == TACHO_TOPIC_USAGE
             ? question->variant <= TACHO_BY_PROCESS
             : question->topic == TACHO_TOPIC_STATES || question->topic == TACHO_TOPIC_WAITS ||
                   question->topic == TACHO_TOPIC_SLICES;
}

static TachoReport *
answer(const TachoQuestion *question, GCancellable *cancellable)
{
  const TachoScope *scope = &question->scope;
  TachoWatch watch = question->watch;
  switch (question->topic) {
  case TACHO_TOPIC_USAGE:
    return tacho_usage_report(scope, question->variant, 0, cancellable);
  case TACHO_TOPIC_STATES:
    return tacho_state_times_report(scope, cancellable);
  case TACHO_TOPIC_WAITS:
    return question->variant == 0 ? tacho_waits_report_longest(scope, LONGEST_WAITS, cancellable)
                                  : tacho_waits_report_by_thread(scope, cancellable);
  case TACHO_TOPIC_RESIDENCY:
    return tacho_residency_report(scope, question->variant == 0, cancellable);
  case TACHO_TOPIC_SLICES:
    return tacho_slice_times_report(scope, cancellable);
  case TACHO_TOPIC_METRICS:
    return tacho_metrics_report(question->meters, scope, question->variant, true, cancellable);
  case TACHO_TOPIC_WATCH:
    watch.start = scope->start;
    watch.end = scope->end;
    return tacho_watch_report(scope->trace, &watch, cancellable);
  default:
    return tacho_compare_report_with_metrics(&question->before, question->before_meters, scope,
                                             question->meters, 1U << question->variant, cancellable);
  }
}

static void
answer_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TachoQuestion *question = data;
  TachoReport *report = answer(question, cancellable);
  /* Here, in case its trace was closed meanwhile: giving gigabytes back would drop frames. */
  g_clear_pointer(&question->before_meters, tacho_meters_unref);
  tacho_meters_unref(question->meters);
  g_free((bool *)question->scope.threads);
  g_task_return_pointer(task, report, report != NULL ? (GDestroyNotify)tacho_report_unref : NULL);
}

void
tacho_question_ask_async(const TachoQuestion *question, GCancellable *cancellable,
                         GAsyncReadyCallback callback, gpointer user_data)
{
  TachoQuestion *kept = g_memdup2(question, sizeof *question);
  /* The meters keep their traces. */
  tacho_meters_ref(kept->meters);
  if (kept->before_meters != NULL)
    tacho_meters_ref(kept->before_meters);
  kept->scope.threads = tacho_question_heeds_threads(question)
                            ? g_memdup2(question->scope.threads, question->scope.trace->threads->len)
                            : NULL;
  kept->before.threads = NULL;
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  g_task_set_task_data(task, kept, g_free);
  g_task_run_in_thread(task, answer_in_thread);
}

TachoReport *
tacho_question_ask_finish(GAsyncResult *result)
{
  return g_task_propagate_pointer(G_TASK(result), NULL);
}
