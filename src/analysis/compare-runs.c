#include "analysis/compare-runs.h"

#include "analysis/program-names.h"
#include "analysis/sched/coverage.h"
#include "base/statistics.h"
#include "trace/problems.h"

#include <glib/gi18n.h>

/* How often sides that are alike may get a verdict in one direction, in any of the rows that are judged
 * together. */
#define FALSE_ALARMS 0.01
/* A time below this share of its kind's is too small to judge: there are many, and they would drown the
 * others. */
#define LEAST_SHARE 0.01
#define MOST_MISSING_PERCENT 10.0

typedef enum {
  KIND_DURATION,
  KIND_PROCESS,
  KIND_CPU,
  KIND_WAITS,
  KIND_RESIDENCY,
  KIND_METRICS,
  KIND_COUNT,
} Kind;

static const struct {
  const char *word;
  TachoComparison part_of;
} row_kinds[KIND_COUNT] = {
  { NC_("table cell", "duration"), TACHO_COMPARE_CPU_TIME },
  { NC_("table cell", "process"), TACHO_COMPARE_CPU_TIME },
  { NC_("table cell", "cpu"), TACHO_COMPARE_CPU_TIME },
  { "waits", TACHO_COMPARE_WAITS },
  { "residency", TACHO_COMPARE_RESIDENCY },
  { "metrics", TACHO_COMPARE_METRICS },
};

typedef struct {
  Kind kind;
  char *group; /* either may be NULL */
  char *name;
  GArray *values[2]; /* double, for each run of a side that has it */
  uint32_t last_run; /* counted over both sides, from 1 */
} Row;

struct TachoRuns {
  TachoComparison kinds;
  const char *const *processes;
  GHashTable *seen_processes;
  GPtrArray *rows;
  GHashTable *by_key;
  uint32_t count[2];
  uint32_t count_with[2][KIND_COUNT]; /* the runs that have any row of a kind */
};

static void
free_row(gpointer data)
{
  Row *row = data;
  g_free(row->group);
  g_free(row->name);
  g_array_unref(row->values[TACHO_SIDE_BEFORE]);
  g_array_unref(row->values[TACHO_SIDE_AFTER]);
  g_free(row);
}

TachoRuns *
tacho_runs_new(TachoComparison kinds, const char *const *processes)
{
  TachoRuns *runs = g_new(TachoRuns, 1);
  *runs = (TachoRuns){ .kinds = kinds,
                       .processes = processes,
                       .seen_processes = g_hash_table_new(g_str_hash, g_str_equal),
                       .rows = g_ptr_array_new_with_free_func(free_row),
                       .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
  return runs;
}

void
tacho_runs_free(TachoRuns *runs)
{
  g_hash_table_unref(runs->seen_processes);
  g_hash_table_unref(runs->by_key);
  g_ptr_array_unref(runs->rows);
  g_free(runs);
}

/* A row's group in one run. */
typedef struct {
  char *key;
  char *shown;
  bool is_wanted;
} Group;

static void
clear_group(Group *group)
{
  g_free(group->key);
  g_free(group->shown);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Group, clear_group)

/* A metric's group is "process · thread · core". */
static Group
read_group(TachoRuns *runs, const TachoProgramNames *programs, const char *group, const char *name)
{
  if (group == NULL || *group == '\0')
    return (Group){ .is_wanted = runs->processes == NULL };
  g_auto(GStrv) parts = g_strsplit(group, " · ", 3);
  const char *process = parts[0], *rest = group + strlen(process);
  const char *by_kernel = tacho_program_names_find(programs, process, parts[1] != NULL ? parts[1] : name);
  Group result = { g_strconcat(by_kernel, rest, NULL), g_strdup(group), runs->processes == NULL };
  for (const char *const *wanted = runs->processes; wanted != NULL && *wanted != NULL; wanted++) {
    if (strcmp(*wanted, process) == 0 || tacho_program_is_called(process, *wanted) ||
        tacho_program_is_called(*wanted, by_kernel)) {
      g_hash_table_add(runs->seen_processes, (gpointer)*wanted);
      result.is_wanted = true;
    }
  }
  return result;
}

/* Values of one row in one run add up. */
static void
add_value(TachoRuns *runs, TachoSide side, Kind kind, const Group *group, const char *name, double value)
{
  const uint32_t run = runs->count[TACHO_SIDE_BEFORE] + runs->count[TACHO_SIDE_AFTER];
  g_autofree char *key =
      g_strdup_printf("%d\n%s\n%s", kind, group->key != NULL ? group->key : "", name != NULL ? name : "");
  Row *row = g_hash_table_lookup(runs->by_key, key);
  if (row == NULL) {
    row = g_new(Row, 1);
    *row = (Row){ kind,
                  g_strdup(group->shown),
                  g_strdup(name),
                  { g_array_new(FALSE, TRUE, sizeof(double)), g_array_new(FALSE, TRUE, sizeof(double)) } };
    g_ptr_array_add(runs->rows, row);
    g_hash_table_insert(runs->by_key, g_steal_pointer(&key), row);
  }
  if (group->shown != NULL && strlen(group->shown) > strlen(row->group)) {
    g_free(row->group);
    row->group = g_strdup(group->shown);
  }
  GArray *values = g_array_set_size(row->values[side], row->values[side]->len + (row->last_run != run));
  g_array_index(values, double, values->len - 1) += value;
  row->last_run = run;
}

/* What a file has lost at its end is no gap in the trace, which merely ends early. */
static bool
reaches_cut(const TachoScope *scope)
{
  const TachoTrace *trace = scope->trace;
  return scope->end >= trace->end &&
         (tacho_trace_has_problem(trace, "cut_off") || tacho_trace_has_problem(trace, "unfinished"));
}

bool
tacho_runs_add(TachoRuns *runs, TachoSide side, const TachoScope *scope, const TachoSpecBindings *bindings,
               GCancellable *cancellable)
{
  if (reaches_cut(scope))
    return false;
  if (scope->trace->has_sched &&
      tacho_coverage_measure(scope, TACHO_COVERAGE_OF_SCHEDULING).most_missing_of_basis >=
          MOST_MISSING_PERCENT)
    return false;
  /* So that rows are matched just as between two traces. */
  g_autoptr(TachoReport) report =
      tacho_compare_report(scope, bindings, scope, bindings, runs->kinds, cancellable);
  if (report == NULL)
    return false;
  g_autoptr(TachoProgramNames) programs = tacho_program_names_new(scope->trace);
  bool has_kind[KIND_COUNT] = { [KIND_DURATION] = true };
  runs->count[side]++;
  if (runs->kinds == TACHO_COMPARE_ALL && runs->processes == NULL)
    add_value(runs, side, KIND_DURATION, &(Group){ NULL }, NULL, (double)(scope->end - scope->start));
  for (uint32_t row = 0; row < tacho_report_count_rows(report); row++) {
    const TachoCell *cells = tacho_report_cells(report, row);
    const char *name = cells[tacho_report_column(report, "name")].text;
    g_auto(Group) group = read_group(runs, programs, cells[tacho_report_column(report, "group")].text, name);
    const double value = tacho_cell_number(&cells[tacho_report_column(report, "after")]);
    Kind kind = KIND_CPU;
    while (kind < KIND_METRICS &&
           strcmp(row_kinds[kind].word, cells[tacho_report_column(report, "kind")].text) != 0)
      kind++;
    has_kind[kind] = true;
    if (isnan(value) || !group.is_wanted)
      continue;
    add_value(runs, side, kind, &group, name, value);
    if (kind == KIND_CPU && group.key != NULL)
      add_value(runs, side, KIND_PROCESS, &group, NULL, value);
  }
  has_kind[KIND_PROCESS] = has_kind[KIND_CPU];
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    runs->count_with[side][kind] += has_kind[kind];
  return true;
}

uint32_t
tacho_runs_count(const TachoRuns *runs, TachoSide side)
{
  return runs->count[side];
}

bool
tacho_runs_have_cpu_time(const TachoRuns *runs)
{
  return runs->count_with[TACHO_SIDE_BEFORE][KIND_CPU] > 0 &&
         runs->count_with[TACHO_SIDE_AFTER][KIND_CPU] > 0;
}

const char *
tacho_runs_find_absent_process(const TachoRuns *runs)
{
  for (const char *const *name = runs->processes; name != NULL && *name != NULL; name++)
    if (!g_hash_table_contains(runs->seen_processes, *name))
      return *name;
  return NULL;
}

typedef struct {
  const Row *row;
  double medians[2]; /* these are NAN when unknown */
  double deviations[2];
  double chance;
  bool is_judged;
} Summary;

static Summary
summarize(const TachoRuns *runs, const Row *row)
{
  Summary summary = { row, { NAN, NAN }, { NAN, NAN } };
  GArray *values[2];
  for (TachoSide side = TACHO_SIDE_BEFORE; side <= TACHO_SIDE_AFTER; side++) {
    values[side] = g_array_new(FALSE, TRUE, sizeof(double));
    g_array_append_vals(values[side], row->values[side]->data, row->values[side]->len);
    /* What is absent from a run took no time in it. */
    if (row->kind != KIND_METRICS)
      g_array_set_size(values[side], runs->count_with[side][row->kind]);
    if (values[side]->len > 0) {
      summary.medians[side] = tacho_median(values[side]);
      summary.deviations[side] = tacho_deviation(values[side]);
    }
  }
  summary.chance = tacho_chance_of_difference(values[TACHO_SIDE_BEFORE], values[TACHO_SIDE_AFTER]);
  g_array_unref(values[TACHO_SIDE_BEFORE]);
  g_array_unref(values[TACHO_SIDE_AFTER]);
  return summary;
}

static double
change_of(const Summary *summary)
{
  return summary->medians[TACHO_SIDE_AFTER] - summary->medians[TACHO_SIDE_BEFORE];
}

static double
size_of(const Summary *summary)
{
  const double change = fabs(change_of(summary));
  const double size = summary->row->kind == KIND_METRICS && change > 0
                          ? change / fabs(summary->medians[TACHO_SIDE_BEFORE])
                          : change;
  return isnan(size) ? -1 : size;
}

static int
compare_summaries(gconstpointer a, gconstpointer b)
{
  const Summary *first = a, *second = b;
  if (first->row->kind != second->row->kind)
    return first->row->kind < second->row->kind ? -1 : 1;
  return (size_of(first) < size_of(second)) - (size_of(first) > size_of(second));
}

static bool
can_fail(Kind kind)
{
  return kind <= KIND_CPU;
}

/* Counts them in `judged`, for those that can fail and for the others. */
static void
choose_judged(GArray *summaries, guint judged[2])
{
  double totals[KIND_COUNT] = { 0 };
  for (guint i = 0; i < summaries->len; i++) {
    const Summary *summary = &g_array_index(summaries, Summary, i);
    totals[summary->row->kind] += fmax(fmax(summary->medians[0], summary->medians[1]), 0);
  }
  for (guint i = 0; i < summaries->len; i++) {
    Summary *summary = &g_array_index(summaries, Summary, i);
    const Kind kind = summary->row->kind;
    summary->is_judged = !isnan(summary->chance) &&
                         (kind == KIND_METRICS ||
                          fmax(summary->medians[0], summary->medians[1]) >= LEAST_SHARE * totals[kind]);
    judged[can_fail(kind)] += summary->is_judged;
  }
}

static TachoCell
value_cell(Kind kind, double value)
{
  return kind == KIND_METRICS || isnan(value) ? tacho_cell_real(value) : tacho_cell_integer(llround(value));
}

#define HEADINGS(kind, group, name, name_look, look, change_look)                                            \
  {                                                                                                          \
    { "kind", kind, TACHO_COLUMN_AS_WORD }, { "group", group }, { "name", name, name_look },                 \
        { "before", N_("Median Before"), look }, { "after", N_("Median After"), look },                      \
        { "change", N_("Change"), change_look },                                                             \
        { "change_percent", N_("Relative Change"), TACHO_COLUMN_AS_PERCENT_CHANGE },                         \
        { "before_spread", N_("Spread Before"), look }, { "after_spread", N_("Spread After"), look },        \
        { "verdict", N_("Verdict"), TACHO_COLUMN_AS_WORD, true }, { NULL },                                  \
  }

static TachoReport *
new_report(TachoComparison shown)
{
  static const TachoReportColumn of_cpu_time[] =
      HEADINGS(N_("Kind"), N_("Process"), N_("Thread"), TACHO_COLUMN_AS_TEXT, TACHO_COLUMN_AS_DURATION,
               TACHO_COLUMN_AS_DURATION_CHANGE);
  static const TachoReportColumn of_waits[] =
      HEADINGS(NULL, N_("Process"), N_("Thread"), TACHO_COLUMN_AS_TEXT, TACHO_COLUMN_AS_DURATION,
               TACHO_COLUMN_AS_DURATION_CHANGE);
  static const TachoReportColumn of_clusters[] =
      HEADINGS(NULL, N_("CPUs"), N_("State"), TACHO_COLUMN_AS_WORD, TACHO_COLUMN_AS_DURATION,
               TACHO_COLUMN_AS_DURATION_CHANGE);
  static const TachoReportColumn of_numbers[] =
      HEADINGS(NULL, N_("Core or Thread"), N_("Metric"), TACHO_COLUMN_AS_TEXT, TACHO_COLUMN_AS_NUMBER,
               TACHO_COLUMN_AS_NUMBER_CHANGE);
  /* A report needs a trace, and those of the runs are gone. */
  g_autoptr(TachoTrace) nothing = tacho_trace_new();
  tacho_trace_seal(nothing);
  switch (shown) {
  case TACHO_COMPARE_CPU_TIME:
    return tacho_report_new(nothing, of_cpu_time);
  case TACHO_COMPARE_WAITS:
    return tacho_report_new(nothing, of_waits);
  case TACHO_COMPARE_RESIDENCY:
    return tacho_report_new(nothing, of_clusters);
  default:
    return tacho_report_new(nothing, of_numbers);
  }
}

TachoReport *
tacho_runs_report(const TachoRuns *runs, TachoComparison shown, double limit, uint32_t *above_limit)
{
  g_autoptr(GArray) summaries = g_array_new(FALSE, FALSE, sizeof(Summary));
  guint judged[2] = { 0 };
  for (guint i = 0; i < runs->rows->len; i++)
    g_array_append_vals(summaries, (Summary[]){ summarize(runs, g_ptr_array_index(runs->rows, i)) }, 1);
  g_array_sort(summaries, compare_summaries);
  choose_judged(summaries, judged);

  TachoReport *report = new_report(shown);
  *above_limit = 0;
  for (guint i = 0; i < summaries->len; i++) {
    const Summary *summary = &g_array_index(summaries, Summary, i);
    const Kind kind = summary->row->kind;
    const double change = change_of(summary),
                 percent = 100 * change / fabs(summary->medians[TACHO_SIDE_BEFORE]);
    const bool is_real =
        summary->is_judged && change != 0 && summary->chance * judged[can_fail(kind)] <= FALSE_ALARMS;
    const char *direction = change > 0 ? NC_("table cell", "higher") : NC_("table cell", "lower");
    const char *verdict = is_real ? direction : NC_("table cell", "noise");
    *above_limit += is_real && can_fail(kind) && percent > limit;
    if (!(shown & row_kinds[kind].part_of))
      continue;
    tacho_report_add(
        report, TACHO_NOWHERE,
        (TachoCell[]){ tacho_cell_text(row_kinds[kind].word), tacho_cell_text(summary->row->group),
                       tacho_cell_text(summary->row->name), value_cell(kind, summary->medians[0]),
                       value_cell(kind, summary->medians[1]), value_cell(kind, change),
                       tacho_cell_real(isfinite(percent) ? percent : NAN),
                       value_cell(kind, summary->deviations[0]), value_cell(kind, summary->deviations[1]),
                       tacho_cell_text(summary->is_judged ? verdict : NULL) });
  }
  return report;
}
