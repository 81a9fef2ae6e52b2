/* The track of a thread: its states, and under them its slices. */
#include "analysis/sched/sched-slice.h"
#include "analysis/table/labels.h"
#include "analysis/task-names.h"
#include "timeline/tracks/bands.h"
#include "timeline/tracks/kinds/slices-track.h"
#include "timeline/tracks/kinds/state-band.h"
#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"
#include "trace/derived/thread-states.h"

#include <glib/gi18n.h>

static void
paint(const TachoTimeline *timeline, const TachoTrack *track, TachoCanvas *canvas)
{
  if (track->has_states)
    tacho_state_band_paint(timeline, track, canvas);
  if (track->slices != NULL)
    tacho_slices_track_paint(timeline, track, canvas);
}

static void
add_tracks(TachoTrackTree *tree, const TachoTrace *trace)
{
  for (TachoThreadId thread = TACHO_IDLE_THREAD + 1; thread < trace->threads->len; thread++)
    if (tacho_trace_thread(trace, thread)->ran)
      tacho_track_tree_ensure_thread(tree, thread);
}

static bool
is_main(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoProcess *process = tacho_trace_process_of(trace, track->id);
  return process != NULL && process->pid == tacho_trace_thread(trace, track->id)->tid;
}

static int
rank(const TachoTrace *trace, const TachoTrack *track)
{
  return is_main(trace, track) ? TACHO_RANK_MAIN_THREAD : TACHO_RANK_THREAD;
}

static TachoThreadId
get_thread(const TachoTrack *track)
{
  return track->id;
}

static TachoProcessId
get_process(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_trace_thread(trace, track->id)->process;
}

static char *
dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  char *name = tacho_thread_dup_whole_name(trace, track->id);
  return name != NULL ? name : g_strdup(_("Unnamed thread"));
}

static char *
dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  const int64_t tid = tacho_trace_thread(trace, track->id)->tid;
  if (!is_main(trace, track))
    return g_strdup_printf("%" G_GINT64_FORMAT, tid);
  /* Translators: %d is the id of a process's main thread. */
  return g_strdup_printf(_("%d · main"), (int32_t)tid);
}

static char *
dup_description(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoProcessId process = get_process(trace, track);
  g_autofree char *label = tacho_thread_dup_label(trace, track->id);
  g_autofree char *more =
      process != TACHO_NO_PROCESS ? tacho_process_id_dup_label(trace, process) : dup_subtitle(trace, track);
  return g_strjoin("\n", label, more, NULL);
}

static bool
matches(const TachoTrace *trace, const TachoTrack *track, const char *folded_text)
{
  g_autofree char *tid = g_strdup_printf("%" G_GINT64_FORMAT, tacho_trace_thread(trace, track->id)->tid);
  return strcmp(tid, folded_text) == 0;
}

static bool
is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return !track->has_states || tacho_trace_states(trace, track->id) != NULL;
}

static void
build(const TachoTrace *trace, const GArray *ids, GCancellable *cancellable)
{
  tacho_trace_build_states(trace, ids, cancellable);
}

static uint64_t
count_rows(const TachoTrace *trace, const TachoTrack *track)
{
  return track->has_states ? tacho_trace_states(trace, track->id)->rows.count : 0;
}

const TachoTrackClass tacho_thread_track_class = {
  .name = "thread",
  .shows_search = true,
  .add_tracks = add_tracks,
  .rank = rank,
  .compare = tacho_track_tree_compare_busyness,
  .get_thread = get_thread,
  .get_process = get_process,
  .holds = tacho_bands_holds,
  .dup_title = dup_title,
  .dup_subtitle = dup_subtitle,
  .dup_description = dup_description,
  .matches = matches,
  .least_height = tacho_bands_least_height,
  .count_bands = tacho_bands_count_bands,
  .can_collapse = tacho_bands_can_collapse,
  .is_ready = is_ready,
  .count_rows_to_build = tacho_track_count_all_switches,
  .build = build,
  .count_rows = count_rows,
  .list = tacho_state_band_list,
  .paint = paint,
  .hit_test = tacho_bands_hit_test,
  .dup_tooltip = tacho_bands_dup_tooltip,
  .step = tacho_bands_step,
  .find_in_band = tacho_bands_find_in_band,
};
