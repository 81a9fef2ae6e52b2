/* Opens a file, and does what a user would with it. `trace` and `text-trace` differ only in their seeds. */
#include "analysis/analyses.h"
#include "analysis/android/frames.h"
#include "analysis/describe/summary.h"
#include "analysis/explain/sentences.h"
#include "analysis/metrics/metrics-report.h"
#include "analysis/profile/profile.h"
#include "analysis/sched/residency.h"
#include "analysis/sched/state-times.h"
#include "analysis/sched/usage.h"
#include "analysis/sched/waits.h"
#include "analysis/slices/slice-times.h"
#include "analysis/table/export.h"
#include "analysis/table/table-writer.h"
#include "analysis/watch/watch-report.h"
#include "fuzz/harness.h"
#include "import/import.h"
#include "timeline/hover.h"
#include "timeline/paint/tiles.h"
#include "timeline/tooltip.h"
#include "timeline/tracks/track-data.h"
#include "trace/events/kernel-events.h"
#include "trace/events/slice-extras.h"

enum {
  WIDTH = 400,
  HEIGHT = 400,
  HOVER_STEP = 20,
  MOST_WRITTEN_ROWS = 40,
};

/* Reads every row, writes the first few, and frees the table. */
static void
use_table(TachoTable *table, TachoTableFormat format)
{
  TachoCell cells[TACHO_TABLE_MAX_COLUMNS];
  for (uint32_t row = MOST_WRITTEN_ROWS; row < table->records->len; row++)
    tacho_table_read_row(table, row, cells);
  GArray *records = table->records;
  const guint count = records->len;
  records->len = MIN(count, MOST_WRITTEN_ROWS);
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_assert_true(tacho_table_write(table, format, true, stream, NULL, NULL));
  records->len = count;
  tacho_table_free(table);
}

static void
export_all(const TachoTrace *trace, TachoTableFormat format)
{
  g_autofree char *list = tacho_export_dup_names();
  g_auto(GStrv) names = g_strsplit(list, ", ", -1);
  for (char **name = names; *name != NULL; name++)
    use_table(tacho_export_find(*name)(trace, trace->start, trace->end), format);
  use_table(tacho_summary_new(trace), format);
}

/* Words its first row, and frees it. */
static void
use_report(TachoReport *report)
{
  for (uint32_t column = 0; tacho_report_count_rows(report) > 0 && report->headings[column].name != NULL;
       column++)
    g_free(tacho_report_dup_text(report, 0, column));
  tacho_report_unref(report);
}

static void
ask_all(const TachoTrace *trace, TachoSpecBindings *bindings, uint32_t variant)
{
  static const TachoAnalysis *const explaining[] = { &tacho_binder_analysis, &tacho_locks_analysis,
                                                     &tacho_startups_analysis, &tacho_findings_analysis };
  const int64_t third = (trace->end - trace->start) / 3;
  const TachoScope scope = tacho_scope_new(trace, trace->start + (variant % 2 == 0 ? 0 : third), trace->end);
  use_report(tacho_usage_report(&scope, variant, 0, NULL));
  use_report(tacho_state_times_report(&scope, NULL));
  use_report(tacho_waits_report_longest(&scope, 10, NULL));
  use_report(tacho_waits_report_by_thread(&scope, NULL));
  use_report(tacho_residency_report(&scope, variant < 2, NULL));
  use_report(tacho_slice_times_report(&scope, TACHO_SLICES_BY_NAME, NULL));
  use_report(tacho_frames_report(&scope, NULL));
  use_report(tacho_metrics_report(bindings, &scope, variant, true, NULL));
  const TachoWatch watch = { TACHO_WATCH_USAGE, TACHO_NO_THREAD, scope.start, scope.end, third + 1 };
  use_report(tacho_watch_report(trace, &watch, NULL));

  for (size_t i = 0; i < G_N_ELEMENTS(explaining); i++)
    use_report(explaining[i]->run(
        &(TachoAnalysisRequest){ .scope = scope,
                                 .bindings = bindings,
                                 .variant = explaining[i]->variants[1].name != NULL ? variant % 2 : 0 },
        NULL));

  /* Without symbols, for which the files that the trace names would be opened. */
  for (TachoThreadId thread = 1; thread < MIN(trace->threads->len, 4); thread++) {
    g_autoptr(TachoPath) path =
        tacho_path_new(trace, thread, scope.start, scope.end, (TachoPathOptions){ 0 }, NULL);
    g_autoptr(GArray) shares = tacho_path_list_shares(path);
    for (guint i = 0; i < shares->len; i++)
      g_free(tacho_share_dup_sentence(path, &g_array_index(shares, TachoShare, i)));
  }
  g_autoptr(GArray) weights = tacho_weights_list(trace);
  if (weights->len > 0)
    tacho_profile_free(tacho_profile_new(&scope, g_array_index(weights, TachoWeight, 0), NULL));
}

static void
use_fields(const GArray *fields)
{
  g_autoptr(GString) text = g_string_new(NULL);
  tacho_fields_append(fields, text);
  g_assert_true(g_utf8_validate(text->str, -1, NULL));
}

static void
read_events(const TachoTrace *trace, uint32_t cpu)
{
  g_autoptr(GArray) fields = tacho_fields_new();
  for (TachoEventStore store = 0; store < TACHO_STORE_COUNT; store++) {
    for (uint32_t row = 0; row < tacho_event_store_get_rows(trace, cpu, store)->count; row++) {
      const TachoEventRef event = { cpu, store, row };
      if (tacho_event_get_name_number(trace, event) == TACHO_NO_ROW)
        continue;
      const TachoThreadId thread = tacho_event_get_thread(trace, event);
      g_assert_true(thread == TACHO_NO_THREAD || thread < trace->threads->len);
      g_assert_true(g_utf8_validate(tacho_event_get_name(trace, event), -1, NULL));
      tacho_event_read_fields(trace, event, fields);
      use_fields(fields);
    }
  }
}

static void
read_args(const TachoTrace *trace, const TachoSliceTrack *track)
{
  g_autoptr(GArray) fields = tacho_fields_new();
  for (uint32_t number = 0; number < track->lanes->len; number++) {
    const TachoLane *lane = tacho_slice_track_lane(track, number);
    for (uint32_t row = 0; row < lane->rows.count; row++) {
      const char *category = tacho_slice_get_category(trace, track, tacho_lane_get_extra(lane, row));
      g_assert_true(category == NULL || g_utf8_validate(category, -1, NULL));
      tacho_slice_extra_read_args(trace, tacho_lane_get_extra(lane, row), fields);
      use_fields(fields);
    }
  }
}

static void
check_flow_end(const TachoTrace *trace, TachoSliceRef slice)
{
  g_assert_cmpuint(slice.track, <, trace->slice_tracks->len);
  const TachoSliceTrack *track = tacho_trace_slice_track(trace, slice.track);
  g_assert_cmpuint(slice.lane, <, track->lanes->len);
  g_assert_cmpuint(slice.row, <, tacho_slice_track_lane(track, slice.lane)->rows.count);
}

static void
read_details(const TachoTrace *trace)
{
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++)
    read_events(trace, cpu);
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++)
    read_args(trace, tacho_trace_slice_track(trace, id));
  for (guint i = 0; i < trace->flows->len; i++) {
    check_flow_end(trace, g_array_index(trace->flows, TachoFlow, i).from);
    check_flow_end(trace, g_array_index(trace->flows, TachoFlow, i).to);
  }
}

static void
paint(TachoTrace *trace, TachoSpecBindings *bindings)
{
  static TachoTextCache *text_cache;
  if (text_cache == NULL)
    text_cache = tacho_text_cache_new(NULL, 96);
  g_autoptr(TachoTimeline) timeline = tacho_timeline_new(trace);
  if (timeline->rows->len == 0) {
    /* The window shows such a timeline only if it has a row to focus. */
    g_assert_false(tacho_trace_has_tracks(trace));
    g_free(tacho_summary_dup_contents(trace));
    return;
  }
  tacho_timeline_set_bindings(timeline, bindings);
  tacho_timeline_set_size(timeline, WIDTH, HEIGHT);
  tacho_timeline_take_load(timeline, tacho_load_measure(trace));
  tacho_timeline_build_tracks(timeline, NULL);

  g_autoptr(GArray) parts = tacho_tiles_list(timeline);
  for (guint i = 0; i < parts->len; i++) {
    const TachoTile *part = &g_array_index(parts, TachoTile, i);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, part->box.width, part->box.height);
    cairo_t *cr = cairo_create(image);
    tacho_tile_paint(timeline, part, text_cache, cr, 0, 0);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(image);
  }

  for (int y = 0; y < HEIGHT; y += HOVER_STEP) {
    tacho_timeline_hover_at(timeline, WIDTH - HOVER_STEP, y);
    g_free(tacho_timeline_dup_tooltip(timeline));
  }
}

void
fuzz_trace(const uint8_t *data, size_t size)
{
  static TachoRegistry *registry;
  if (registry == NULL)
    registry = tacho_registry_new();

  g_autoptr(GError) error = NULL;
  g_autoptr(TachoTrace) trace = tacho_import(input_file(data, size), NULL, NULL, NULL, &error);
  check_outcome(trace, error);
  if (trace == NULL)
    return;
  g_assert_cmpint(trace->start, <=, trace->end);
  g_assert_true(tacho_trace_build_indexes(trace, NULL, NULL));
  read_details(trace);

  /* The size picks among the variants, which keeps a run short. Painting takes longest. */
  g_autoptr(TachoSpecBindings) bindings = tacho_spec_bindings_new(trace, registry, NULL);
  export_all(trace, (TachoTableFormat)(size % 3));
  ask_all(trace, bindings, size % 4);
  if (size % 5 == 0)
    paint(trace, bindings);
}
