#include "timeline/timeline.h"

#include "timeline/tracks/track-classes.h"
#include "timeline/tracks/track-tree.h"

enum {
  DEFAULT_LINE_HEIGHT = 15
};

/* Whether every CPU is in a gap, or offline, at `time`. That answer holds at least up to `until`. */
static bool
is_unscheduled(const TachoTrace *trace, int64_t time, int64_t *until, TachoGapKind *kind)
{
  *until = trace->end;
  *kind = TACHO_GAP_UNKNOWN;
  for (uint32_t number = 0; number < trace->cpus->len; number++) {
    const TachoCpu *cpu = tacho_trace_cpu(trace, number);
    if (!cpu->present)
      continue;
    const TachoGaps *gaps = &cpu->sched.gaps, *offline = &cpu->offline;
    const uint32_t gap = tacho_gaps_next(gaps, time, 0), off = tacho_gaps_next(offline, time, 0);
    const int64_t gap_start = gap < gaps->rows.count ? gaps->rows.ts[gap] : trace->end;
    const int64_t off_start = off < offline->rows.count ? offline->rows.ts[off] : trace->end;
    if (gap_start <= time) {
      *until = MIN(*until, gaps->end[gap]);
      *kind = MAX(*kind, (TachoGapKind)gaps->kind[gap]);
    } else if (off_start <= time) {
      *until = MIN(*until, MIN(offline->end[off], gap_start));
    } else {
      *until = MIN(gap_start, off_start);
      return false;
    }
  }
  return true;
}

static void
find_unscheduled(const TachoTrace *trace, TachoGaps *gaps)
{
  tacho_gaps_init(gaps);
  TachoGapKind kind;
  for (int64_t time = trace->start, until; trace->has_sched && time < trace->end; time = until)
    if (is_unscheduled(trace, time, &until, &kind) && !tacho_gaps_append(gaps, time, until, kind))
      return;
}

static void
clear_mark(gpointer mark)
{
  g_free(((TachoMark *)mark)->text);
}

/* Takes the root. */
static TachoTimeline *
new_timeline(TachoTrace *trace, TachoTrack *root)
{
  static const TachoColumn only_times[] = { { 0 } };
  TachoTimeline *timeline = g_new(TachoTimeline, 1);
  *timeline = (TachoTimeline){
    .trace = tacho_trace_ref(trace),
    .root = root,
    .pinned = g_ptr_array_new(),
    .rows = g_ptr_array_new(),
    .style = { tacho_theme_get(false, false), 1, DEFAULT_LINE_HEIGHT },
    .hover.row = TACHO_NO_ROW,
    .known_flows = g_new0(TachoKnownFlows, 1),
    .marks = g_array_new(FALSE, FALSE, sizeof(TachoMark)),
    .lanes_span = { trace->start, trace->end },
    .flags.columns = only_times,
    .series_scales = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
  };
  g_array_set_clear_func(timeline->marks, clear_mark);
  find_unscheduled(trace, &timeline->unscheduled);
  tacho_viewport_init(&timeline->view, (TachoSpan){ trace->start, trace->end });
  return timeline;
}

static void
index_slice_tracks(TachoTimeline *timeline)
{
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  timeline->by_slice_track = g_new0(TachoTrack *, timeline->trace->slice_tracks->len);
  for (guint i = 0; i < tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(tracks, i);
    if (track->slices != NULL)
      timeline->by_slice_track[track->slices->id] = track;
  }
}

TachoTimeline *
tacho_timeline_new(TachoTrace *trace)
{
  uint32_t next_serial;
  g_autoptr(TachoSpecBindings) bindings = tacho_spec_bindings_new(trace, NULL, NULL);
  TachoTimeline *timeline = new_timeline(trace, tacho_track_tree_new(trace, &next_serial));
  timeline->next_serial = next_serial;
  index_slice_tracks(timeline);
  tacho_timeline_set_bindings(timeline, bindings);
  return timeline;
}

static void
drop_bindings(TachoTimeline *timeline)
{
  g_hash_table_remove_all(timeline->series_scales);
  for (size_t i = 0; i < G_N_ELEMENTS(timeline->all_series); i++)
    g_clear_pointer(&timeline->all_series[i], g_ptr_array_unref);
  g_clear_pointer(&timeline->bindings, tacho_spec_bindings_unref);
}

static bool
is_from_specs(const TachoTrack *track)
{
  return tacho_track_or_first_below(track)->klass->is_from_specs;
}

static void
remove_series_tracks(TachoTimeline *timeline)
{
  tacho_timeline_forget_rows(timeline);
  timeline->hover = timeline->picked = (TachoHover){ .row = TACHO_NO_ROW };
  g_clear_pointer(&timeline->history, g_array_unref);
  if (timeline->focus != NULL && is_from_specs(timeline->focus))
    timeline->focus = NULL;
  for (guint i = timeline->pinned->len; i-- > 0;)
    if (is_from_specs(g_ptr_array_index(timeline->pinned, i)))
      g_ptr_array_remove_index(timeline->pinned, i);
  for (guint i = timeline->root->children->len; i-- > 0;)
    if (is_from_specs(tacho_track_child(timeline->root, i)))
      g_ptr_array_remove_index(timeline->root->children, i);
}

void
tacho_timeline_set_bindings(TachoTimeline *timeline, TachoSpecBindings *bindings)
{
  remove_series_tracks(timeline);
  drop_bindings(timeline);
  timeline->bindings = tacho_spec_bindings_ref(bindings);
  timeline->all_series[0] = tacho_metric_series_of_metrics(bindings);
  timeline->all_series[1] = tacho_metric_series_of_rates(bindings);
  tacho_track_tree_add_metric_tracks(timeline->root, timeline->all_series[0], timeline->all_series[1],
                                     &timeline->next_serial);
  tacho_timeline_arrange(timeline);
  /* After the first heading. */
  if (timeline->focus == NULL && timeline->rows->len > 0)
    timeline->focus = tacho_timeline_row(timeline, timeline->rows->len > 1);
}

/* Without its children. `copies` maps each track to its copy, and has the parent's. */
static TachoTrack *
copy_track(const TachoTrack *track, GHashTable *copies)
{
  TachoTrack *copy = g_memdup2(track, sizeof *track);
  copy->title = g_strdup(track->title);
  copy->subtitle = g_strdup(track->subtitle);
  copy->plot = track->plot != NULL ? tacho_plot_ref(track->plot) : NULL;
  copy->explanation = track->explanation != NULL ? tacho_explanation_ref(track->explanation) : NULL;
  copy->startups = track->startups != NULL ? g_array_ref(track->startups) : NULL;
  copy->key = NULL;
  copy->levels = track->levels != NULL ? g_ptr_array_ref(track->levels) : NULL;
  copy->heat_levels = track->heat_levels != NULL ? g_ptr_array_ref(track->heat_levels) : NULL;
  copy->parent = g_hash_table_lookup(copies, track->parent);
  if (copy->parent != NULL)
    g_ptr_array_add(copy->parent->children, copy);
  if (track->children != NULL)
    copy->children = g_ptr_array_new_with_free_func((GDestroyNotify)tacho_track_free);
  g_hash_table_insert(copies, (gpointer)track, copy);
  return copy;
}

TachoTimeline *
tacho_timeline_copy(const TachoTimeline *timeline)
{
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  TachoTimeline *copy = new_timeline(timeline->trace, copy_track(timeline->root, copies));
  for (guint i = 0; i < tracks->len; i++)
    copy_track(g_ptr_array_index(tracks, i), copies);
  index_slice_tracks(copy);
  for (guint i = 0; i < timeline->pinned->len; i++)
    g_ptr_array_add(copy->pinned, g_hash_table_lookup(copies, g_ptr_array_index(timeline->pinned, i)));
  copy->bindings = tacho_spec_bindings_ref(timeline->bindings);
  for (size_t i = 0; i < G_N_ELEMENTS(copy->all_series); i++)
    copy->all_series[i] = g_ptr_array_ref(timeline->all_series[i]);
  copy->view = timeline->view;
  copy->style = timeline->style;
  copy->width = timeline->width;
  copy->gutter_width = timeline->gutter_width;
  copy->lanes_span = timeline->lanes_span;
  copy->height = timeline->height;
  copy->is_filtered = timeline->is_filtered;
  copy->scroll = timeline->scroll;
  copy->load = g_memdup2(timeline->load, sizeof *timeline->load);
  copy->selected = timeline->selected;
  copy->range = timeline->range;
  for (guint i = 0; i < timeline->marks->len; i++) {
    const TachoMark *mark = &g_array_index(timeline->marks, TachoMark, i);
    g_array_append_vals(copy->marks, &(TachoMark){ mark->span, g_strdup(mark->text) }, 1);
  }
  tacho_timeline_arrange(copy);
  return copy;
}

void
tacho_timeline_free(TachoTimeline *timeline)
{
  drop_bindings(timeline);
  g_hash_table_unref(timeline->series_scales);
  tacho_gaps_clear(&timeline->unscheduled);
  tacho_rows_clear(&timeline->flags);
  g_array_unref(timeline->marks);
  g_clear_pointer(&timeline->history, g_array_unref);
  g_clear_pointer(&timeline->known_flows->causes, g_array_unref);
  g_clear_pointer(&timeline->known_flows->effects, g_array_unref);
  g_free(timeline->known_flows);
  g_free(timeline->by_slice_track);
  g_free(timeline->chosen);
  g_free(timeline->chosen_counters);
  g_free(timeline->load);
  g_ptr_array_unref(timeline->rows);
  g_ptr_array_unref(timeline->pinned);
  tacho_track_free(timeline->root);
  tacho_trace_unref(timeline->trace);
  g_free(timeline);
}

void
tacho_timeline_take_load(TachoTimeline *timeline, TachoLoad *load)
{
  g_free(timeline->load);
  timeline->load = load;
}

void
tacho_timeline_set_search(TachoTimeline *timeline, const TachoSearch *search)
{
  timeline->search = search;
  timeline->search_serial++;
}

typedef bool (*TrackTest)(const TachoTrack *track, const void *wanted);

static TachoTrack *
find(const TachoTimeline *timeline, TrackTest test, const void *wanted)
{
  /* Each frame looks for the selection's track, which mostly has the focus, or else is a CPU's. */
  if (timeline->focus != NULL && test(timeline->focus, wanted))
    return timeline->focus;
  for (uint32_t row = 0; row < timeline->rows->len; row++)
    if (test(tacho_timeline_row(timeline, row), wanted))
      return tacho_timeline_row(timeline, row);
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  for (guint i = 0; i < tracks->len; i++)
    if (test(g_ptr_array_index(tracks, i), wanted))
      return g_ptr_array_index(tracks, i);
  return NULL;
}

static bool
is_like(const TachoTrack *track, const void *wanted)
{
  const TachoTrack *other = wanted;
  return track->klass == other->klass && track->id == other->id;
}

TachoTrack *
tacho_timeline_find_track(const TachoTimeline *timeline, const TachoTrackClass *klass, uint32_t id)
{
  g_return_val_if_fail(klass != NULL, NULL);
  return find(timeline, is_like, &(TachoTrack){ .klass = klass, .id = id });
}

static bool
holds(const TachoTrack *track, const void *place)
{
  return track->klass->holds != NULL && track->klass->holds(track, *(const TachoPlace *)place);
}

TachoTrack *
tacho_timeline_track_of(const TachoTimeline *timeline, TachoPlace place)
{
  if (place.kind == TACHO_PLACE_NONE || place.kind == TACHO_PLACE_TIME)
    return NULL;
  if (place.kind == TACHO_PLACE_LANE_SLICE)
    return timeline->by_slice_track[place.id];
  return find(timeline, holds, &place);
}
