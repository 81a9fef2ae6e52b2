#include "timeline/saved-view.h"

#include "base/json.h"
#include "timeline/arrangement.h"
#include "timeline/marks.h"
#include "timeline/tracks/track-keys.h"

enum {
  MOST_PIXELS = 1 << 30,
  MOST_MARKS = 10000,
};

#define LEAST_EXTRA_HEIGHT (-0.9)
#define MOST_EXTRA_HEIGHT 100.0

static JsonObject *
span_to_json(TachoSpan span)
{
  JsonObject *object = json_object_new();
  json_object_set_int_member(object, "start", span.start);
  json_object_set_int_member(object, "end", span.end);
  return object;
}

static JsonArray *
marks_to_json(const GArray *marks)
{
  JsonArray *array = json_array_new();
  for (guint i = 0; i < marks->len; i++) {
    const TachoMark *mark = &g_array_index(marks, TachoMark, i);
    JsonObject *object = span_to_json(mark->span);
    if (mark->text != NULL)
      json_object_set_string_member(object, "text", mark->text);
    json_array_add_object_element(array, object);
  }
  return array;
}

static JsonArray *
keys_to_json(const GPtrArray *tracks)
{
  JsonArray *array = json_array_new();
  for (guint i = 0; i < tracks->len; i++) {
    const TachoTrack *track = g_ptr_array_index(tracks, i);
    if (track->key != NULL)
      json_array_add_string_element(array, track->key);
  }
  return array;
}

/* Most of a trace's thousands of tracks are as they began, and get no entry. */
static bool
is_plain(const TachoTrack *track, bool is_collapsed)
{
  return !tacho_track_is_heading(track) && is_collapsed == tacho_track_is_summary(track) &&
         !track->is_pinned && !track->fits_own_range && !track->has_round_scale && !track->is_reordered &&
         track->extra_height == 0;
}

static void
save_track(const TachoTimeline *timeline, const TachoTrack *track, JsonObject *entries)
{
  const bool is_collapsed = track->is_collapsed || track->was_opened_by_filter;
  if (is_plain(track, is_collapsed)) {
    /* Removing searches all members, also for one that is not there. */
    if (json_object_has_member(entries, track->key))
      json_object_remove_member(entries, track->key);
    return;
  }
  JsonObject *entry = json_object_new();
  guint pin;
  json_object_set_boolean_member(entry, "collapsed", is_collapsed);
  if (g_ptr_array_find(timeline->pinned, track, &pin))
    json_object_set_int_member(entry, "pin", pin);
  if (track->fits_own_range)
    json_object_set_boolean_member(entry, "fit", TRUE);
  if (track->has_round_scale)
    json_object_set_boolean_member(entry, "round_scale", TRUE);
  if (track->extra_height != 0)
    json_object_set_double_member(entry, "extra_height", track->extra_height);
  if (track->is_reordered)
    json_object_set_array_member(entry, "order", keys_to_json(track->children));
  if (tacho_track_is_heading(track) && tacho_track_child(track, 0)->klass->paint_heat != NULL)
    json_object_set_boolean_member(entry, "heat_map", tacho_track_child(track, 0)->is_compact);
  json_object_set_object_member(entries, track->key, entry);
}

void
tacho_timeline_ensure_keys(TachoTimeline *timeline)
{
  if (timeline->keyed_serial != timeline->next_serial)
    tacho_tracks_ensure_keys(timeline->trace, timeline->root);
  timeline->keyed_serial = timeline->next_serial;
}

void
tacho_timeline_save(TachoTimeline *timeline, JsonObject *view)
{
  tacho_timeline_ensure_keys(timeline);
  json_object_set_object_member(view, "viewport", span_to_json(tacho_viewport_span(&timeline->view)));
  json_object_set_object_member(view, "range", span_to_json(timeline->range));
  json_object_set_int_member(view, "name_width", timeline->gutter_width);
  if (!timeline->is_filtered)
    json_object_set_int_member(view, "scroll", timeline->scroll);
  json_object_set_array_member(view, "marks", marks_to_json(timeline->marks));
  if (timeline->root->is_reordered)
    json_object_set_array_member(view, "order", keys_to_json(timeline->root->children));

  JsonNode *before = json_object_get_member(view, "tracks");
  if (before == NULL || !JSON_NODE_HOLDS_OBJECT(before))
    json_object_set_object_member(view, "tracks", json_object_new());
  JsonObject *entries = json_object_get_object_member(view, "tracks");
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  for (guint i = 0; i < tracks->len; i++)
    if (((TachoTrack *)tracks->pdata[i])->key != NULL)
      save_track(timeline, tracks->pdata[i], entries);
}

static bool
read_number(JsonNode *object, const char *name, uint64_t most, uint64_t *number)
{
  return tacho_json_number(tacho_json_member(object, name), 10, number) && *number <= most;
}

static bool
read_span(const TachoTimeline *timeline, JsonNode *object, TachoSpan *span)
{
  const TachoSpan bounds = timeline->view.bounds;
  uint64_t start, end;
  if (!read_number(object, "start", INT64_MAX, &start) || !read_number(object, "end", INT64_MAX, &end) ||
      start > end)
    return false;
  *span = (TachoSpan){ CLAMP((int64_t)start, bounds.start, bounds.end),
                       CLAMP((int64_t)end, bounds.start, bounds.end) };
  return true;
}

static void
restore_marks(TachoTimeline *timeline, JsonArray *marks)
{
  for (guint i = 0; marks != NULL && i < MIN(json_array_get_length(marks), MOST_MARKS); i++) {
    JsonNode *mark = json_array_get_element(marks, i);
    TachoSpan span;
    if (!read_span(timeline, mark, &span))
      continue;
    /* Two tabs may each have written a note on it. */
    const TachoMark *other = tacho_timeline_find_mark(timeline, span);
    const char *text = tacho_json_string(tacho_json_member(mark, "text"));
    g_autofree char *both =
        other != NULL && other->text != NULL ? g_strjoin(" · ", other->text, text, NULL) : NULL;
    tacho_timeline_set_mark(timeline, span, both != NULL ? both : text);
  }
}

/* Tracks that it does not list come last. */
static int
compare_by_position(gconstpointer a, gconstpointer b, gpointer positions)
{
  const TachoTrack *one = *(TachoTrack *const *)a, *other = *(TachoTrack *const *)b;
  const guint first = one->key != NULL ? GPOINTER_TO_UINT(g_hash_table_lookup(positions, one->key)) - 1 : 0;
  const guint second =
      other->key != NULL ? GPOINTER_TO_UINT(g_hash_table_lookup(positions, other->key)) - 1 : 0;
  return (first > second) - (first < second);
}

static void
restore_order(TachoTrack *group, JsonArray *keys)
{
  if (keys == NULL || group->children == NULL)
    return;
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < json_array_get_length(keys); i++) {
    const char *key = tacho_json_string(json_array_get_element(keys, i));
    if (key != NULL)
      g_hash_table_insert(positions, (char *)key, GUINT_TO_POINTER(i + 1));
  }
  g_ptr_array_sort_with_data(group->children, compare_by_position, positions);
  group->is_reordered = true;
}

static void
restore_track(TachoTrack *track, JsonNode *entry)
{
  if (entry == NULL && !tacho_track_is_heading(track))
    track->is_collapsed = tacho_track_is_summary(track);
  if (tacho_track_can_collapse(track))
    tacho_json_boolean(tacho_json_member(entry, "collapsed"), &track->is_collapsed);
  tacho_json_boolean(tacho_json_member(entry, "fit"), &track->fits_own_range);
  tacho_json_boolean(tacho_json_member(entry, "round_scale"), &track->has_round_scale);
  JsonNode *extra = tacho_json_member(entry, "extra_height");
  if (extra != NULL && JSON_NODE_HOLDS_VALUE(extra) && !tacho_track_is_heading(track))
    track->extra_height = CLAMP(json_node_get_double(extra), LEAST_EXTRA_HEIGHT, MOST_EXTRA_HEIGHT);
  restore_order(track, tacho_json_array(tacho_json_member(entry, "order")));
  bool is_heat_map;
  if (!tacho_track_is_heading(track) ||
      !tacho_json_boolean(tacho_json_member(entry, "heat_map"), &is_heat_map))
    return;
  for (guint i = 0; i < track->children->len; i++)
    tacho_track_child(track, i)->is_compact =
        is_heat_map && tacho_track_child(track, i)->klass->paint_heat != NULL;
}

static uint64_t
pin_of(const TachoTrack *track, JsonNode *entries)
{
  uint64_t pin;
  return track->key != NULL && read_number(tacho_json_member(entries, track->key), "pin", UINT32_MAX, &pin)
             ? pin
             : UINT64_MAX;
}

static int
compare_pins(gconstpointer a, gconstpointer b, gpointer entries)
{
  const uint64_t first = pin_of(*(TachoTrack *const *)a, entries),
                 second = pin_of(*(TachoTrack *const *)b, entries);
  return (first > second) - (first < second);
}

static void
restore_tracks(TachoTimeline *timeline, JsonNode *view, bool only_metrics)
{
  JsonNode *entries = tacho_json_member(view, "tracks");
  tacho_timeline_ensure_keys(timeline);
  g_autoptr(GPtrArray) tracks = tacho_track_list_below(timeline->root);
  for (guint i = 0; i < tracks->len; i++) {
    TachoTrack *track = g_ptr_array_index(tracks, i);
    if (track->key == NULL || (only_metrics && !tacho_track_or_first_below(track)->klass->is_from_specs))
      continue;
    restore_track(track, tacho_json_member(entries, track->key));
    if (track->is_pinned)
      g_ptr_array_remove(timeline->pinned, track);
    track->is_pinned = !tacho_track_is_heading(track) && pin_of(track, entries) != UINT64_MAX;
    if (track->is_pinned)
      g_ptr_array_add(timeline->pinned, track);
  }
  g_ptr_array_sort_with_data(timeline->pinned, compare_pins, entries);
  restore_order(timeline->root, tacho_json_array(tacho_json_member(view, "order")));
  tacho_timeline_arrange(timeline);
  if (timeline->focus->row == TACHO_NO_ROW && timeline->rows->len > 0)
    timeline->focus = tacho_timeline_row(timeline, 0);
}

void
tacho_timeline_restore(TachoTimeline *timeline, JsonNode *view)
{
  TachoSpan span;
  uint64_t pixels;
  if (read_span(timeline, tacho_json_member(view, "viewport"), &span) && span.start < span.end)
    tacho_viewport_show(&timeline->view, span);
  if (read_span(timeline, tacho_json_member(view, "range"), &span) && span.start < span.end)
    timeline->range = span;
  timeline->lanes_span = tacho_viewport_span(&timeline->view);
  restore_marks(timeline, tacho_json_array(tacho_json_member(view, "marks")));
  restore_tracks(timeline, view, false);
  if (read_number(view, "name_width", MOST_PIXELS, &pixels) && pixels > 0)
    tacho_timeline_set_gutter_width(timeline, (int)pixels);
  if (read_number(view, "scroll", MOST_PIXELS, &pixels))
    tacho_timeline_set_scroll(timeline, (int)pixels);
}

void
tacho_timeline_restore_metrics(TachoTimeline *timeline, JsonNode *view)
{
  restore_tracks(timeline, view, true);
}
