#include "analysis/android/locks.h"

#include "analysis/analyses.h"
#include "analysis/android/thread-finder.h"
#include "analysis/slices/duration-totals.h"
#include "analysis/slices/thread-slices.h"
#include "analysis/table/cells.h"

#include <glib/gi18n.h>

#define MONITOR_PREFIX "monitor contention with owner "
#define RUNTIME_PREFIX "Lock contention on "

enum {
  BY_WAIT,
  BY_LOCK,
};

typedef struct {
  const TachoTrace *trace;
  GRegex *monitor;
  GRegex *runtime;
  TachoThreadFinder *threads;
} Reader;

static bool
is_runtime_wait(const char *slice_name)
{
  return g_str_has_prefix(slice_name, RUNTIME_PREFIX);
}

bool
tacho_is_lock_wait(const char *slice_name)
{
  return is_runtime_wait(slice_name) || g_str_has_prefix(slice_name, MONITOR_PREFIX);
}

static Reader
reader_new(const TachoTrace *trace)
{
  return (Reader){
    .trace = trace,
    /* atrace cuts long names, so all that follows the owner may be missing. */
    .monitor = g_regex_new("^" MONITOR_PREFIX "(?<owner>.*?) \\((?<id>\\d+)\\)(?: at (?<holding>.*?))?"
                           "(?: waiters=(?<waiters>\\d+)(?: blocking from (?<waiting>.*))?.*)?$",
                           G_REGEX_OPTIMIZE, 0, NULL),
    .runtime = g_regex_new("^" RUNTIME_PREFIX "(?<lock>.*?)(?: \\(owner tid: (?<id>-?\\d+)\\))?$",
                           G_REGEX_OPTIMIZE, 0, NULL),
    .threads = tacho_thread_finder_new(trace),
  };
}

static void
reader_clear(Reader *reader)
{
  g_regex_unref(reader->monitor);
  g_regex_unref(reader->runtime);
  tacho_thread_finder_free(reader->threads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* NULL when it is missing or empty. */
static char *
dup_part(const GMatchInfo *match, const char *name)
{
  g_autofree char *part = g_match_info_matches(match) ? g_match_info_fetch_named(match, name) : NULL;
  return part != NULL && *part != '\0' ? g_steal_pointer(&part) : NULL;
}

static int64_t
read_number(const GMatchInfo *match, const char *name, int64_t otherwise)
{
  g_autofree char *part = dup_part(match, name);
  gint64 number;
  return part != NULL && g_ascii_string_to_signed(part, 10, 0, G_MAXINT32, &number, NULL) ? number
                                                                                          : otherwise;
}

static TachoProcessId
process_of(const TachoTrace *trace, TachoPlace slice)
{
  return tacho_trace_thread(trace, tacho_place_thread(trace, slice))->process;
}

/* A thread of the waiter's process; or one whose process is unknown, which must then have the name too. */
static TachoThreadId
find_owner(const Reader *reader, TachoPlace wait, int64_t tid, const char *name_or_null)
{
  const TachoProcessId process = process_of(reader->trace, wait);
  const int64_t time = tacho_slice_start(reader->trace, wait);
  const TachoThreadId own = tid != 0 && process != TACHO_NO_PROCESS
                                ? tacho_thread_finder_find(reader->threads, process, time, tid, NULL)
                                : TACHO_NO_THREAD;
  return own != TACHO_NO_THREAD || tid == 0
             ? own
             : tacho_thread_finder_find(reader->threads, TACHO_NO_PROCESS, time, tid, name_or_null);
}

static TachoLockWait
read_runtime_wait(const Reader *reader, TachoPlace slice)
{
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match(reader->runtime, tacho_slice_name(reader->trace, slice), 0, &match);
  const int64_t tid = read_number(match, "id", 0);
  return (TachoLockWait){ .slice = slice,
                          .owner_tid = tid,
                          .owner = find_owner(reader, slice, tid, NULL),
                          .waiters = -1,
                          .lock = dup_part(match, "lock") };
}

/* "Looper.loop" from "void android.os.Looper.loop(int)(Looper.java:12)". */
static char *
dup_short_method(const char *code)
{
  const char *end = code != NULL ? strchr(code, '(') : NULL;
  if (end == NULL)
    return NULL;
  const char *start = end;
  for (int dots = 0; start > code && start[-1] != ' ' && (dots += start[-1] == '.') < 2;)
    start--;
  return start < end ? g_strndup(start, (gsize)(end - start)) : NULL;
}

/* Some versions of Android print the owner's tid, and others a number of the runtime's own. Those then have
 * the tid in a slice within this one, unless the lock came free at once. */
static TachoLockWait
read_monitor_wait(const Reader *reader, TachoPlace slice)
{
  const TachoTrace *trace = reader->trace;
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match(reader->monitor, tacho_slice_name(trace, slice), 0, &match);
  g_autofree char *owner_name = dup_part(match, "owner");
  TachoLockWait wait = { .slice = slice,
                         .is_monitor = true,
                         .owner = find_owner(reader, slice, read_number(match, "id", 0), owner_name),
                         .waiters = read_number(match, "waiters", -1),
                         .owner_code = dup_part(match, "holding"),
                         .waiter_code = dup_part(match, "waiting") };
  wait.lock = dup_short_method(wait.owner_code);
  const TachoPlace inner = tacho_slice_find_child(trace, slice, is_runtime_wait);
  if (wait.owner == TACHO_NO_THREAD && inner.kind != TACHO_PLACE_NONE) {
    const TachoLockWait within = read_runtime_wait(reader, inner);
    wait.owner = within.owner;
    wait.owner_tid = within.owner_tid;
    g_free(within.lock);
  }
  if (wait.owner == TACHO_NO_THREAD && wait.owner_tid == 0 && owner_name != NULL)
    wait.owner = tacho_thread_finder_find(reader->threads, process_of(trace, slice),
                                          tacho_slice_start(trace, slice), 0, owner_name);
  wait.owner_name = g_steal_pointer(&owner_name);
  if (wait.owner != TACHO_NO_THREAD)
    wait.owner_tid = tacho_trace_thread(trace, wait.owner)->tid;
  return wait;
}

static TachoLockWait
read_wait(const Reader *reader, TachoPlace slice)
{
  return is_runtime_wait(tacho_slice_name(reader->trace, slice)) ? read_runtime_wait(reader, slice)
                                                                 : read_monitor_wait(reader, slice);
}

TachoLockWait
tacho_lock_wait_read(const TachoTrace *trace, TachoPlace slice)
{
  g_auto(Reader) reader = reader_new(trace);
  return read_wait(&reader, slice);
}

void
tacho_lock_wait_clear(TachoLockWait *wait)
{
  g_free(wait->lock);
  g_free(wait->owner_name);
  g_free(wait->owner_code);
  g_free(wait->waiter_code);
}

GArray *
tacho_locks_list_waits(const TachoScope *scope, GCancellable *cancellable)
{
  const TachoTrace *trace = scope->trace;
  g_autofree bool *is_wait = tacho_strings_dup_matches(trace, tacho_is_lock_wait);
  g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(TachoPlace));
  for (uint32_t id = 0; id < trace->slice_tracks->len && !g_cancellable_is_cancelled(cancellable); id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    if (track->thread != TACHO_NO_THREAD && tacho_scope_has_thread(scope, track->thread))
      tacho_slice_track_list_matches(trace, track, is_wait, scope->start, scope->end, slices);
  }
  g_auto(Reader) reader = reader_new(trace);
  g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(TachoLockWait));
  g_array_set_clear_func(waits, (GDestroyNotify)tacho_lock_wait_clear);
  for (guint i = 0; i < slices->len && !g_cancellable_is_cancelled(cancellable); i++) {
    const TachoPlace slice = g_array_index(slices, TachoPlace, i), parent = tacho_slice_parent(trace, slice);
    if (parent.kind != TACHO_PLACE_NONE && tacho_is_lock_wait(tacho_slice_name(trace, parent)))
      continue;
    const TachoLockWait wait = read_wait(&reader, slice);
    g_array_append_val(waits, wait);
  }
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&waits);
}

GArray *
tacho_locks_sum(const TachoTrace *trace, const GArray *waits)
{
  g_autoptr(TachoStringPool) names = tacho_string_pool_new();
  g_auto(TachoRecordSet) locks = tacho_record_set_new(2 * sizeof(uint32_t));
  GArray *sums = g_array_new(FALSE, TRUE, sizeof(TachoDurationTotals));
  for (guint i = 0; i < waits->len; i++) {
    const TachoLockWait *wait = &g_array_index(waits, TachoLockWait, i);
    const uint32_t key[] = { tacho_string_pool_add_string(names, wait->lock),
                             process_of(trace, wait->slice) };
    tacho_duration_totals_add(tacho_duration_totals_at(sums, tacho_record_set_add(&locks, key)),
                              tacho_slice_duration(trace, wait->slice), i);
  }
  return sums;
}

static TachoCell
kind_cell(const TachoLockWait *wait)
{
  return tacho_cell_text(wait->is_monitor ? NC_("table cell", "monitor") : NC_("table cell", "runtime"));
}

static TachoReport *
report_waits(const TachoTrace *trace, const GArray *waits)
{
  static const TachoReportColumn headings[] = {
    { "ts", N_("Start"), TACHO_COLUMN_AS_TIMESTAMP },
    { "dur", N_("Duration"), TACHO_COLUMN_AS_DURATION },
    { "tid", N_("TID"), TACHO_COLUMN_AS_ID },
    { "owner_tid", N_("Owner TID"), TACHO_COLUMN_AS_ID },
    { "name" },
    { "lock", N_("Lock"), .is_shown_first = true },
    { "thread", N_("Thread") },
    { "owner_thread", N_("Owner") },
    { "process", N_("Process") },
    { "kind", N_("Kind"), TACHO_COLUMN_AS_WORD },
    { "waiters", N_("Other Waiters"), TACHO_COLUMN_AS_COUNT },
    { "owner_code", N_("Held At") },
    { "waiter_code", N_("Wanted At") },
    { NULL },
  };
  TachoReport *report = tacho_report_new(trace, headings);
  for (guint i = 0; i < waits->len; i++) {
    const TachoLockWait *wait = &g_array_index(waits, TachoLockWait, i);
    const TachoThreadId thread = tacho_place_thread(trace, wait->slice);
    tacho_report_add(
        report, wait->slice,
        (TachoCell[]){ tacho_cell_integer(tacho_slice_start(trace, wait->slice)),
                       tacho_cell_duration(tacho_slice_duration(trace, wait->slice)),
                       tacho_cell_tid(trace, thread),
                       wait->owner_tid > 0 ? tacho_cell_integer(wait->owner_tid) : TACHO_UNKNOWN_CELL,
                       tacho_cell_text(tacho_slice_name(trace, wait->slice)), tacho_cell_text(wait->lock),
                       tacho_cell_thread(trace, thread),
                       wait->owner != TACHO_NO_THREAD ? tacho_cell_thread(trace, wait->owner)
                                                      : tacho_cell_text(wait->owner_name),
                       tacho_cell_process_of(trace, thread), kind_cell(wait),
                       wait->waiters >= 0 ? tacho_cell_integer(wait->waiters) : TACHO_UNKNOWN_CELL,
                       tacho_cell_text(wait->owner_code), tacho_cell_text(wait->waiter_code) });
  }
  tacho_report_sort(report, tacho_report_column(report, "ts"), false);
  tacho_report_sort(report, tacho_report_column(report, "dur"), true);
  return report;
}

static TachoReport *
report_locks(const TachoTrace *trace, const GArray *waits)
{
  static const TachoReportColumn headings[] = {
    { "lock", N_("Lock") },
    { "process", N_("Process") },
    { "kind", N_("Kind"), TACHO_COLUMN_AS_WORD },
    { "count", N_("Waits"), TACHO_COLUMN_AS_COUNT },
    { "total_ns", N_("Total"), TACHO_COLUMN_AS_DURATION },
    { "mean_ns", N_("Mean"), TACHO_COLUMN_AS_DURATION },
    { "max_ns", N_("Longest"), TACHO_COLUMN_AS_DURATION },
    { NULL },
  };
  g_autoptr(GArray) sums = tacho_locks_sum(trace, waits);
  TachoReport *report = tacho_report_new(trace, headings);
  for (uint32_t id = 0; id < sums->len; id++) {
    const TachoDurationTotals *totals = tacho_duration_totals_at(sums, id);
    const TachoLockWait *longest = &g_array_index(waits, TachoLockWait, totals->longest_index);
    tacho_report_add(report, longest->slice,
                     (TachoCell[]){ tacho_cell_text(longest->lock),
                                    tacho_cell_process_of(trace, tacho_place_thread(trace, longest->slice)),
                                    kind_cell(longest), tacho_cell_integer(totals->count),
                                    tacho_cell_duration(tacho_duration_totals_sum(totals)),
                                    tacho_cell_duration(tacho_duration_totals_mean(totals)),
                                    tacho_cell_duration(totals->longest) });
  }
  tacho_report_sort(report, tacho_report_column(report, "total_ns"), true);
  return report;
}

static TachoReport *
run(const TachoAnalysisRequest *request, GCancellable *cancellable)
{
  g_autoptr(GArray) waits = tacho_locks_list_waits(&request->scope, cancellable);
  if (waits == NULL)
    return NULL;
  return request->variant == BY_WAIT ? report_waits(request->scope.trace, waits)
                                     : report_locks(request->scope.trace, waits);
}

static bool
has_waits(const TachoTrace *trace)
{
  return tacho_trace_has_slice_named(trace, tacho_is_lock_wait);
}

const TachoAnalysis tacho_locks_analysis = {
  .name = "locks",
  .variants = {
    [BY_WAIT] = { "wait", N_("Waits"), TACHO_TAKES_THREADS },
    [BY_LOCK] = { "lock", N_("By Lock"), TACHO_TAKES_THREADS },
  },
  .run = run,
  .title = N_("Locks"),
  .tooltip = N_("Waits for locks in Android’s runtime, and who held them"),
  .when_empty = N_("No waits for locks here"),
  .applies = has_waits,
  .summary = N_("Waits for locks in Android’s runtime, and who held them"),
  .help = N_("Print the waits for locks in Android’s runtime, the longest first, or their totals by lock."),
};
