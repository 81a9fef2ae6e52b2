#include "analysis/android/startups.h"

#include "analysis/slices/thread-slices.h"
#include "analysis/thread-match.h"
#include "base/format.h"

#include <glib/gi18n.h>

#define ACTIVITY_PREFIX "launchingActivity#"
#define LAUNCH_PREFIX "launching: "
#define INTENT_STARTED "MetricsLogger:launchObserverNotifyIntentStarted"
#define LAUNCH_FINISHED "MetricsLogger:launchObserverNotifyActivityLaunchFinished"

/* An app may draw or report long after its launch, but a later time is hardly the start-up's. */
#define REACH (30 * G_TIME_SPAN_SECOND * 1000)

static bool
is_launch(const char *name)
{
  return g_str_has_prefix(name, ACTIVITY_PREFIX) || g_str_has_prefix(name, LAUNCH_PREFIX);
}

static bool
is_marker(const char *name)
{
  return is_launch(name) || strcmp(name, INTENT_STARTED) == 0 || strcmp(name, LAUNCH_FINISHED) == 0;
}

bool
tacho_slice_is_launch(const TachoTrace *trace, TachoPlace place)
{
  return place.kind == TACHO_PLACE_LANE_SLICE && is_launch(tacho_slice_name(trace, place));
}

/* In time order. Only the process that has the tracks of launches writes any. */
static GArray *
list_markers(const TachoTrace *trace)
{
  GArray *markers = g_array_new(FALSE, FALSE, sizeof(TachoPlace));
  g_autoptr(GHashTable) launchers = g_hash_table_new(NULL, NULL);
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    if (is_launch(tacho_string_pool_get(trace->strings, track->name)))
      g_hash_table_add(launchers, GUINT_TO_POINTER(tacho_slice_track_process(trace, track)));
  }
  if (g_hash_table_size(launchers) == 0)
    return markers;
  g_autofree bool *matches = tacho_strings_dup_matches(trace, is_marker);
  for (uint32_t id = 0; id < trace->slice_tracks->len; id++) {
    const TachoSliceTrack *track = tacho_trace_slice_track(trace, id);
    if (g_hash_table_contains(launchers, GUINT_TO_POINTER(tacho_slice_track_process(trace, track))))
      tacho_slice_track_list_matches(trace, track, matches, trace->start, trace->end, markers);
  }
  tacho_slices_sort_by_start(trace, markers);
  return markers;
}

static void
add(GArray *startups, const TachoTrace *trace, TachoPlace slice, int64_t start, const char *package,
    TachoStartupType type)
{
  if (tacho_place_lane(trace, slice)->duration[slice.row] > 0)
    g_array_append_vals(startups,
                        &(TachoStartup){ .start = start,
                                         .end = tacho_slice_end(trace, slice),
                                         .package = package,
                                         .type = type,
                                         .slice = slice },
                        1);
}

const char *
tacho_startup_type_get_word(TachoStartupType type)
{
  static const char *const words[] = { [TACHO_STARTUP_COLD] = NC_("table cell", "cold"),
                                       [TACHO_STARTUP_WARM] = NC_("table cell", "warm"),
                                       [TACHO_STARTUP_HOT] = NC_("table cell", "hot") };
  return words[type];
}

/* Android 13 and later end "launchingActivity#ID" with the instant "…#ID:completed-TYPE:PACKAGE". */
static void
find_by_completion(const TachoTrace *trace, const GArray *markers, GArray *startups)
{
  g_autoptr(GHashTable) begun = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < markers->len; i++) {
    const TachoPlace *marker = &g_array_index(markers, TachoPlace, i);
    const char *name = tacho_slice_name(trace, *marker);
    if (!g_str_has_prefix(name, ACTIVITY_PREFIX))
      continue;
    g_auto(GStrv) parts = g_strsplit(name, ":", 3);
    if (parts[1] == NULL) {
      g_hash_table_insert(begun, (gpointer)name, (gpointer)marker);
      continue;
    }
    const TachoPlace *slice = g_hash_table_lookup(begun, parts[0]);
    /* One activity that opens another in its own process is no start-up. */
    if (slice == NULL || parts[2] == NULL || !g_str_has_prefix(parts[1], "completed") ||
        strcmp(parts[1], "completed-same-process") == 0)
      continue;
    TachoStartupType type = TACHO_STARTUP_HOT;
    while (type != TACHO_STARTUP_UNKNOWN && !g_str_has_suffix(parts[1], tacho_startup_type_get_word(type)))
      type--;
    add(startups, trace, *slice, tacho_slice_start(trace, *slice), name + strlen(name) - strlen(parts[2]),
        type);
    g_hash_table_remove(begun, parts[0]);
  }
}

/* In Android 10 to 12 an intent that leads to one launch, which is then reported as finished, is a start-up.
 */
static void
find_by_intent(const TachoTrace *trace, const GArray *markers, GArray *startups)
{
  int64_t intent = -1;
  TachoPlace launch = TACHO_NOWHERE;
  uint32_t launches = 0;
  for (guint i = 0; i < markers->len; i++) {
    const TachoPlace marker = g_array_index(markers, TachoPlace, i);
    const char *name = tacho_slice_name(trace, marker);
    if (strcmp(name, INTENT_STARTED) == 0) {
      intent = tacho_slice_start(trace, marker);
      launches = 0;
    } else if (g_str_has_prefix(name, LAUNCH_PREFIX)) {
      launch = marker;
      launches++;
    } else if (strcmp(name, LAUNCH_FINISHED) == 0 && intent >= 0 && launches == 1) {
      add(startups, trace, launch, intent, tacho_slice_name(trace, launch) + strlen(LAUNCH_PREFIX),
          TACHO_STARTUP_UNKNOWN);
      intent = -1;
    }
  }
}

static void
find_by_launch(const TachoTrace *trace, const GArray *markers, GArray *startups)
{
  for (guint i = 0; i < markers->len; i++) {
    const TachoPlace marker = g_array_index(markers, TachoPlace, i);
    if (g_str_has_prefix(tacho_slice_name(trace, marker), LAUNCH_PREFIX))
      add(startups, trace, marker, tacho_slice_start(trace, marker),
          tacho_slice_name(trace, marker) + strlen(LAUNCH_PREFIX), TACHO_STARTUP_UNKNOWN);
  }
}

/* By what the trace holds, since not every format tells the version of Android. */
static void
find_launches(const TachoTrace *trace, const GArray *markers, GArray *startups)
{
  bool has_completions = false, has_intents = false;
  for (guint i = 0; i < markers->len; i++) {
    const char *name = tacho_slice_name(trace, g_array_index(markers, TachoPlace, i));
    has_completions |= g_str_has_prefix(name, ACTIVITY_PREFIX) && strchr(name, ':') != NULL;
    has_intents |= !is_launch(name);
  }
  if (has_completions)
    find_by_completion(trace, markers, startups);
  else if (has_intents)
    find_by_intent(trace, markers, startups);
  else
    find_by_launch(trace, markers, startups);
}

/* A process that began while recording may have only its main thread's name, which is the package's end. */
static bool
is_of_package(const TachoTrace *trace, TachoThreadId thread, const char *package)
{
  const char *process = tacho_trace_string(trace, tacho_trace_process_of(trace, thread)->name);
  const char *name = tacho_trace_string(trace, tacho_trace_thread(trace, thread)->name);
  const size_t length = strlen(package);
  if (process != NULL && strncmp(process, package, length) == 0)
    return process[length] == '\0' || process[length] == ':';
  return name != NULL && strcmp(name, package + length - MIN(length, TACHO_KERNEL_NAME_LENGTH)) == 0;
}

static GArray *
list_main_threads(const TachoTrace *trace, const char *package)
{
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(TachoThreadId));
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    if (tacho_trace_is_main_thread(trace, thread) && is_of_package(trace, thread, package))
      g_array_append_val(threads, thread);
  return threads;
}

static bool
does(const TachoThreadSlices *slices, TachoThreadId thread, const char *name, const TachoStartup *startup)
{
  return tacho_thread_slices_find_named(slices, thread, name, startup->start, startup->end).kind !=
         TACHO_PLACE_NONE;
}

/* The one that starts an activity, or else the last that there was by then. */
static TachoThreadId
choose_main_thread(const TachoThreadSlices *slices, const GArray *candidates, const TachoStartup *startup)
{
  TachoThreadId latest = TACHO_NO_THREAD;
  for (guint i = 0; i < candidates->len; i++) {
    const TachoThreadId id = g_array_index(candidates, TachoThreadId, i);
    const TachoThread *thread = tacho_trace_thread(slices->trace, id);
    if (thread->start >= startup->end || (thread->end != 0 && thread->end < startup->start))
      continue;
    if (does(slices, id, "activityStart", startup) || does(slices, id, "activityResume", startup))
      return id;
    latest = id;
  }
  return latest;
}

static TachoPlace
find_first_drawing(const TachoThreadSlices *slices, const GArray *render_threads, const TachoStartup *startup,
                   int64_t from, int64_t until)
{
  const TachoTrace *trace = slices->trace;
  for (guint i = 0; i < render_threads->len; i++) {
    const TachoThreadId thread = g_array_index(render_threads, TachoThreadId, i);
    if (tacho_trace_thread(trace, thread)->process ==
        tacho_trace_thread(trace, startup->main_thread)->process)
      return tacho_thread_slices_find_named(slices, thread, "DrawFrame", from, until);
  }
  return TACHO_NOWHERE;
}

static void
add_phase(const TachoTrace *trace, TachoStartup *startup, TachoPlace slice)
{
  if (slice.kind == TACHO_PLACE_NONE)
    return;
  uint32_t at = startup->phase_count++;
  for (; at > 0 && tacho_slice_start(trace, startup->phases[at - 1]) > tacho_slice_start(trace, slice); at--)
    startup->phases[at] = startup->phases[at - 1];
  startup->phases[at] = slice;
}

/* The main thread's last frame to begin before the drawing does: earlier ones drew nothing. */
static TachoPlace
find_drawing_traversal(const TachoThreadSlices *slices, const TachoStartup *startup, TachoPlace drawing)
{
  const int64_t end = drawing.kind != TACHO_PLACE_NONE
                          ? MIN(tacho_slice_start(slices->trace, drawing), startup->end)
                          : startup->end;
  TachoPlace last = TACHO_NOWHERE;
  for (int64_t from = startup->start; from < end; from = tacho_slice_end(slices->trace, last) + 1) {
    const TachoPlace next =
        tacho_thread_slices_find_named(slices, startup->main_thread, "Choreographer#doFrame", from, end);
    if (next.kind == TACHO_PLACE_NONE)
      break;
    last = next;
  }
  return last;
}

static void
read_app(const TachoThreadSlices *slices, const GArray *render_threads, int64_t until, TachoStartup *startup)
{
  static const struct {
    const char *name;
    TachoStartupType shows;
  } phases[TACHO_MAX_PHASES - 2] = {
    { "PostFork" },
    { "ZygoteInit" },
    { "ActivityThreadMain" },
    { "bindApplication", TACHO_STARTUP_COLD },
    { "activityStart", TACHO_STARTUP_WARM },
    { "activityRestart" },
    { "activityResume", TACHO_STARTUP_HOT },

  };
  const TachoTrace *trace = slices->trace;
  for (size_t i = 0; i < G_N_ELEMENTS(phases); i++) {
    const TachoPlace slice = tacho_thread_slices_find_named(slices, startup->main_thread, phases[i].name,
                                                            startup->start, startup->end);
    if (slice.kind != TACHO_PLACE_NONE && startup->type == TACHO_STARTUP_UNKNOWN)
      startup->type = phases[i].shows;
    add_phase(trace, startup, slice);
  }
  const TachoPlace drawing = find_first_drawing(slices, render_threads, startup, startup->start, until);
  const TachoPlace report =
      tacho_thread_slices_find_named(slices, startup->main_thread, "reportFullyDrawn", startup->start, until);
  if (drawing.kind != TACHO_PLACE_NONE && tacho_slice_duration(trace, drawing) >= 0)
    startup->to_first_frame = tacho_slice_end(trace, drawing) - startup->start;
  if (drawing.kind != TACHO_PLACE_NONE && tacho_slice_start(trace, drawing) < startup->end)
    add_phase(trace, startup, drawing);
  add_phase(trace, startup, find_drawing_traversal(slices, startup, drawing));
  if (report.kind == TACHO_PLACE_NONE)
    return;
  const TachoPlace full =
      find_first_drawing(slices, render_threads, startup, tacho_slice_start(trace, report), until);
  startup->to_report = tacho_slice_start(trace, report) - startup->start;
  if (full.kind != TACHO_PLACE_NONE && tacho_slice_duration(trace, full) >= 0)
    startup->to_fully_drawn = tacho_slice_end(trace, full) - startup->start;
}

static GArray *
list_render_threads(const TachoTrace *trace)
{
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(TachoThreadId));
  for (TachoThreadId thread = 0; thread < trace->threads->len; thread++)
    if (g_strcmp0(tacho_trace_string(trace, tacho_trace_thread(trace, thread)->name), "RenderThread") == 0)
      g_array_append_val(threads, thread);
  return threads;
}

static int64_t
find_reach(const GArray *startups, guint index)
{
  const TachoStartup *startup = &g_array_index(startups, TachoStartup, index);
  for (guint i = index + 1; i < startups->len; i++)
    if (strcmp(g_array_index(startups, TachoStartup, i).package, startup->package) == 0)
      return MIN(g_array_index(startups, TachoStartup, i).start, startup->end + REACH);
  return startup->end + REACH;
}

static gint
compare_startups(gconstpointer a, gconstpointer b)
{
  const int64_t first = ((const TachoStartup *)a)->start, second = ((const TachoStartup *)b)->start;
  return (first > second) - (first < second);
}

GArray *
tacho_trace_list_startups(const TachoTrace *trace)
{
  g_return_val_if_fail(trace != NULL, NULL);
  GArray *startups = g_array_new(FALSE, FALSE, sizeof(TachoStartup));
  g_autoptr(GArray) markers = list_markers(trace);
  find_launches(trace, markers, startups);
  if (startups->len == 0)
    return startups;
  g_array_sort(startups, compare_startups);

  g_auto(TachoThreadSlices) slices = tacho_thread_slices_new(trace);
  g_autoptr(GArray) render_threads = list_render_threads(trace);
  g_autoptr(GHashTable) main_threads =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  for (guint i = 0; i < startups->len; i++) {
    TachoStartup *startup = &g_array_index(startups, TachoStartup, i);
    if (!g_hash_table_contains(main_threads, startup->package))
      g_hash_table_insert(main_threads, (gpointer)startup->package,
                          list_main_threads(trace, startup->package));
    startup->main_thread =
        choose_main_thread(&slices, g_hash_table_lookup(main_threads, startup->package), startup);
    startup->to_first_frame = startup->to_report = startup->to_fully_drawn = -1;
    if (startup->main_thread != TACHO_NO_THREAD)
      read_app(&slices, render_threads, find_reach(startups, i), startup);
  }
  return startups;
}

const TachoStartup *
tacho_startups_find(const TachoTrace *trace, const GArray *startups, TachoPlace slice)
{
  const TachoStartup *around = NULL;
  for (guint i = 0; i < startups->len; i++) {
    const TachoStartup *startup = &g_array_index(startups, TachoStartup, i);
    if (tacho_place_equal(startup->slice, slice))
      return startup;
    if (startup->start <= tacho_slice_start(trace, slice) && tacho_slice_start(trace, slice) < startup->end &&
        g_str_has_suffix(tacho_slice_name(trace, slice), startup->package))
      around = startup;
  }
  return around;
}

char *
tacho_startup_dup_title(const TachoStartup *startup)
{
  g_autofree char *package = tacho_printable(startup->package);
  switch (startup->type) {
  case TACHO_STARTUP_COLD:
    return g_strdup_printf(_("Cold start of %s"), package);
  case TACHO_STARTUP_WARM:
    return g_strdup_printf(_("Warm start of %s"), package);
  case TACHO_STARTUP_HOT:
    return g_strdup_printf(_("Hot start of %s"), package);
  case TACHO_STARTUP_UNKNOWN:
    break;
  }
  return g_strdup_printf(_("Start of %s"), package);
}
