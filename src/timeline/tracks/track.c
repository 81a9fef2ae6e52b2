#include "timeline/tracks/track.h"

#include "analysis/sched/sched-slice.h"
#include "analysis/table/labels.h"
#include "trace/clusters.h"

#include <glib/gi18n.h>

void
tacho_track_free(TachoTrack *track)
{
  g_clear_pointer(&track->children, g_ptr_array_unref);
  g_clear_pointer(&track->levels, g_ptr_array_unref);
  g_clear_pointer(&track->heat_levels, g_ptr_array_unref);
  g_clear_pointer(&track->plot, tacho_plot_unref);
  g_clear_pointer(&track->explanation, tacho_explanation_unref);
  g_clear_pointer(&track->startups, g_array_unref);
  g_free(track->title);
  g_free(track->subtitle);
  g_free(track->key);
  g_free(track);
}

static void
push_children(GPtrArray *stack, const TachoTrack *track)
{
  for (guint i = track->children != NULL ? track->children->len : 0; i-- > 0;)
    g_ptr_array_add(stack, tacho_track_child(track, i));
}

GPtrArray *
tacho_track_list_below(const TachoTrack *group)
{
  GPtrArray *tracks = g_ptr_array_new();
  g_autoptr(GPtrArray) to_visit = g_ptr_array_new();
  for (push_children(to_visit, group); to_visit->len > 0;) {
    TachoTrack *track = g_ptr_array_steal_index(to_visit, to_visit->len - 1);
    g_ptr_array_add(tracks, track);
    push_children(to_visit, track);
  }
  return tracks;
}

uint32_t
tacho_track_get_cpu(const TachoTrack *track)
{
  return track->klass->get_cpu != NULL ? track->klass->get_cpu(track) : TACHO_MAX_CPUS;
}

TachoThreadId
tacho_track_get_thread(const TachoTrack *track)
{
  return track->klass->get_thread != NULL ? track->klass->get_thread(track) : TACHO_NO_THREAD;
}

bool
tacho_track_can_collapse(const TachoTrack *track)
{
  if (track->klass->can_collapse != NULL)
    return track->klass->can_collapse(track);
  return track->klass->role != TACHO_ROLE_LEAF;
}

bool
tacho_track_is_ready(const TachoTrace *trace, const TachoTrack *track)
{
  return track->klass->is_ready == NULL || track->klass->is_ready(trace, track);
}

uint32_t
tacho_track_count_bands(const TachoTrack *track)
{
  return track->klass->count_bands != NULL ? track->klass->count_bands(track) : 1;
}

int
tacho_track_least_height(const TachoTrack *track, int line_height)
{
  if (track->klass->least_height != NULL)
    return track->klass->least_height(track, line_height);
  return 2 * line_height + 6;
}

char *
tacho_track_dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  g_return_val_if_fail(trace != NULL && track != NULL, NULL);
  return track->klass->dup_title(trace, track);
}

static char *
dup_process_label(const TachoTrace *trace, const TachoTrack *track)
{
  const TachoProcessId process =
      track->klass->get_process != NULL ? track->klass->get_process(trace, track) : TACHO_NO_PROCESS;
  return process != TACHO_NO_PROCESS ? tacho_process_id_dup_label(trace, process) : NULL;
}

char *
tacho_track_dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  g_return_val_if_fail(trace != NULL && track != NULL, NULL);
  if (track->klass->dup_subtitle != NULL)
    return track->klass->dup_subtitle(trace, track);
  /* A pinned track is away from its process. */
  return track->is_pinned ? dup_process_label(trace, track) : NULL;
}

char *
tacho_track_dup_description(const TachoTrace *trace, const TachoTrack *track)
{
  g_return_val_if_fail(trace != NULL && track != NULL, NULL);
  if (track->klass->dup_description != NULL)
    return track->klass->dup_description(trace, track);
  g_autofree char *title = tacho_track_dup_title(trace, track);
  g_autofree char *more = dup_process_label(trace, track);
  if (more == NULL)
    more = tacho_track_dup_subtitle(trace, track);
  return g_strjoin("\n", title, more, NULL);
}

uint64_t
tacho_track_count_all_switches(const TachoTrace *trace, const GArray *ids)
{
  uint64_t rows = 0;
  for (uint32_t cpu = 0; cpu < trace->cpus->len; cpu++)
    rows += tacho_trace_cpu(trace, cpu)->sched.switches.rows.count;
  return rows;
}

uint32_t
tacho_cpu_track_get_cpu(const TachoTrack *track)
{
  return track->id;
}

char *
tacho_cpu_track_dup_title(const TachoTrace *trace, const TachoTrack *track)
{
  return g_strdup_printf(_("CPU %u"), track->id);
}

char *
tacho_cpu_track_dup_subtitle(const TachoTrace *trace, const TachoTrack *track)
{
  return tacho_cluster_dup_name(trace, track->cpu->cluster);
}
