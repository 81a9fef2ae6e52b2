#include "import/perfetto/packets/track-descriptors.h"

#include "import/build/saved-range.h"
#include "import/pending/intern.h"
#include "proto/saved-range.h"
#include "proto/track-fields.h"
#include "trace/storage/record-set.h"

enum {
  MAX_ANCESTORS = 32
};

typedef struct {
  int64_t ts;
  TachoEventTrack *track;
  int32_t writer;
  int32_t pid;
  int64_t tid; /* 0 for a process */
  TachoStringId name;
} Owner;

static guint
hash_uuid(gconstpointer key)
{
  const uint64_t uuid = *(const uint64_t *)key;
  return (guint)(uuid >> 32) * 131 + (guint)uuid;
}

void
tacho_track_descriptors_init(TachoTrackDescriptors *tracks, TachoBuilder *builder)
{
  *tracks = (TachoTrackDescriptors){ .builder = builder,
                                     .strings = tacho_builder_get_trace(builder)->strings,
                                     .all = g_ptr_array_new(),
                                     .by_uuid = g_hash_table_new(hash_uuid, g_int64_equal),
                                     .owners = g_array_new(FALSE, FALSE, sizeof(Owner)) };
}

void
tacho_track_descriptors_clear(TachoTrackDescriptors *tracks)
{
  g_array_unref(tracks->owners);
  g_hash_table_unref(tracks->by_uuid);
  g_ptr_array_unref(tracks->all);
}

TachoEventTrack *
tacho_track_descriptors_ensure(TachoTrackDescriptors *tracks, uint64_t uuid)
{
  TachoEventTrack *track = g_hash_table_lookup(tracks->by_uuid, &uuid);
  if (track != NULL)
    return track;
  track =
      g_memdup2(&(TachoEventTrack){ .uuid = uuid, .first_ts = INT64_MAX, .latest_ts = -1, .multiplier = 1 },
                sizeof *track);
  track->number = tacho_builder_add_track(tracks->builder, &track->described);
  g_hash_table_insert(tracks->by_uuid, &track->uuid, track);
  g_ptr_array_add(tracks->all, track);
  return track;
}

static void
describe_counter(TachoTrackDescriptors *tracks, TachoEventTrack *track, TachoByteSpan counter)
{
  static const TachoUnit units[] = {
    [TACHO_COUNTER_UNIT_NS] = TACHO_UNIT_NS, [TACHO_COUNTER_UNIT_BYTES] = TACHO_UNIT_BYTES
  };
  const uint64_t unit = tacho_wire_number(counter, TACHO_COUNTER_DESCRIPTOR_UNIT),
                 type = tacho_wire_number(counter, TACHO_COUNTER_DESCRIPTOR_TYPE);
  const int64_t multiplier = (int64_t)tacho_wire_number(counter, TACHO_COUNTER_DESCRIPTOR_MULTIPLIER);
  track->described.unit = unit < G_N_ELEMENTS(units) ? units[unit] : TACHO_UNIT_NONE;
  track->described.unit_name =
      tacho_intern_field(tracks->strings, counter, TACHO_COUNTER_DESCRIPTOR_UNIT_NAME);
  track->multiplier = multiplier != 0 ? multiplier : 1;
  track->is_incremental = tacho_wire_number(counter, TACHO_COUNTER_DESCRIPTOR_IS_INCREMENTAL) != 0;
  track->is_thread_time = type == TACHO_COUNTER_TYPE_THREAD_TIME;
  if (type == TACHO_COUNTER_TYPE_THREAD_INSTRUCTIONS)
    track->first_name = tacho_string_pool_add_string(tracks->strings, "thread_instruction_count");
}

static void
add_owner(TachoTrackDescriptors *tracks, Owner owner, const TachoWireField *descriptor)
{
  const bool is_thread = descriptor->number == TACHO_TRACK_DESCRIPTOR_THREAD;
  owner.track->is_owner = true;
  owner.pid = (int32_t)tacho_wire_number(descriptor->body, TACHO_OWNER_DESCRIPTOR_PID);
  owner.tid = is_thread ? (int64_t)tacho_wire_number(descriptor->body, TACHO_THREAD_DESCRIPTOR_TID) : 0;
  if (!is_thread || owner.tid != 0)
    owner.name = tacho_intern_field(tracks->strings, descriptor->body,
                                    is_thread ? TACHO_THREAD_DESCRIPTOR_NAME : TACHO_PROCESS_DESCRIPTOR_NAME);
  g_array_append_val(tracks->owners, owner);
}

bool
tacho_track_descriptors_add(TachoTrackDescriptors *tracks, const TachoSequenceState *state, int64_t ts,
                            TachoByteSpan track_descriptor)
{
  TachoEventTrack *track = tacho_track_descriptors_ensure(
      tracks, tacho_wire_number(track_descriptor, TACHO_TRACK_DESCRIPTOR_UUID));
  for (TachoWireField field; tacho_wire_next(&track_descriptor, &field);) {
    switch (field.number) {
    case TACHO_TRACK_DESCRIPTOR_NAME:
    case TACHO_TRACK_DESCRIPTOR_STATIC_NAME:
    case TACHO_TRACK_DESCRIPTOR_ATRACE_NAME:
      track->described.name = tacho_intern(tracks->strings, field.body);
      break;
    case TACHO_TRACK_DESCRIPTOR_PARENT:
      track->parent_uuid = field.value;
      break;
    case TACHO_TRACK_DESCRIPTOR_COUNTER:
      describe_counter(tracks, track, field.body);
      break;
    case TACHO_TRACK_DESCRIPTOR_PROCESS:
    case TACHO_TRACK_DESCRIPTOR_THREAD:
      add_owner(tracks, (Owner){ .ts = ts, .track = track, .writer = state->writer }, &field);
      break;
    case TACHO_TRACK_DESCRIPTOR_CHILD_ORDERING:
      track->child_ordering = field.value;
      break;
    case TACHO_TRACK_DESCRIPTOR_RANK:
      track->rank = (int32_t)field.value;
      break;
    case TACHO_TRACK_DESCRIPTOR_MERGING:
      track->merging = field.value;
      break;
    case TACHO_TRACK_DESCRIPTOR_MERGE_KEY:
    case TACHO_TRACK_DESCRIPTOR_MERGE_NUMBER:
      track->merge_key = field.number == TACHO_TRACK_DESCRIPTOR_MERGE_KEY
                             ? ~(uint64_t)tacho_intern(tracks->strings, field.body)
                             : field.value;
      break;
    case TACHO_SAVED_FIELD:
      if (!tacho_saved_range_read_track(tracks->builder, track->number, ts, field.body))
        return false;
      break;
    default:
      break;
    }
  }
  return tacho_span_is_empty(track_descriptor);
}

/* A track that is too deep, or its own ancestor, has no parent. */
static void
find_parents(TachoTrackDescriptors *tracks)
{
  for (guint i = 0; i < tracks->all->len; i++) {
    TachoEventTrack *track = g_ptr_array_index(tracks->all, i);
    const TachoEventTrack *ancestor = track;
    uint32_t depth = 0;
    for (; depth <= MAX_ANCESTORS && ancestor->parent_uuid != 0 && !ancestor->is_owner; depth++)
      ancestor = tacho_track_descriptors_ensure(tracks, ancestor->parent_uuid);
    track->described.pid = ancestor->described.pid;
    if (track->described.name == TACHO_NO_STRING && !track->is_owner && track->uuid != 0)
      track->described.name = track->first_name;
    if (depth > 0 && depth <= MAX_ANCESTORS) {
      track->parent = tacho_track_descriptors_ensure(tracks, track->parent_uuid);
      track->depth = depth;
    }
  }
}

/* Depth first, and siblings as their parent asks. */
static int
compare_places(gconstpointer first, gconstpointer second, gpointer strings)
{
  const TachoEventTrack *a = *(TachoEventTrack *const *)first, *b = *(TachoEventTrack *const *)second;
  const int by_depth = (int)a->depth - (int)b->depth;
  while (a->depth > b->depth)
    a = a->parent;
  while (b->depth > a->depth)
    b = b->parent;
  if (a == b)
    return by_depth;
  for (; a->parent != b->parent; b = b->parent)
    a = a->parent;

  const uint64_t ordering = a->parent != NULL ? a->parent->child_ordering : 0;
  int order = 0;
  if (ordering == TACHO_CHILD_ORDERING_EXPLICIT)
    order = (a->rank > b->rank) - (a->rank < b->rank);
  else if (ordering == TACHO_CHILD_ORDERING_CHRONOLOGICAL)
    order = (a->first_ts > b->first_ts) - (a->first_ts < b->first_ts);
  if (order == 0)
    order = strcmp(tacho_string_pool_get(strings, a->described.name),
                   tacho_string_pool_get(strings, b->described.name));
  return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

typedef struct {
  uint64_t key;
  uint32_t merging;
  uint32_t parent_group;
} Likeness;

/* Its parent has its lineage already. */
static void
set_lineage(TachoTrackDescriptors *tracks, TachoEventTrack *track, uint32_t order, TachoRecordSet *groups)
{
  const TachoDescribedTrack *parent = track->parent != NULL ? &track->parent->described : NULL;
  Likeness likeness = { .key = track->described.name,
                        .parent_group = parent != NULL ? parent->lineage.merge_group : 0 };
  if (track->is_owner || track->merging == TACHO_MERGING_NONE)
    likeness = (Likeness){ .key = track->number, .merging = TACHO_MERGING_NONE };
  else if (track->merging == TACHO_MERGING_BY_KEY)
    likeness = (Likeness){ track->merge_key, TACHO_MERGING_BY_KEY, likeness.parent_group };
  track->described.lineage =
      (TachoLineage){ .order = order, .merge_group = tacho_record_set_add(groups, &likeness) + 1 };
  if (parent == NULL || track->parent->is_owner)
    return;
  const char *above = tacho_string_pool_get(tracks->strings, parent->lineage.path);
  const char *name = tacho_string_pool_get(tracks->strings, parent->name);
  g_autofree char *path = g_strconcat(above, *above != '\0' && *name != '\0' ? " › " : "", name, NULL);
  track->described.parent_plus_one = track->parent->number + 1;
  track->described.lineage.path = tacho_string_pool_add_string(tracks->strings, path);
}

void
tacho_track_descriptors_finish(TachoTrackDescriptors *tracks)
{
  for (guint i = 0; i < tracks->owners->len; i++) {
    const Owner *owner = &g_array_index(tracks->owners, Owner, i);
    const TachoTaskIds ids = tacho_namespaces_find_ids(tacho_builder_get_namespaces(tracks->builder),
                                                       owner->writer, owner->pid, owner->tid);
    owner->track->described.pid = ids.pid;
    owner->track->described.tid = ids.tid != 0 ? ids.tid : owner->track->described.tid;
    tacho_task_log_describe(tacho_builder_get_task_log(tracks->builder), owner->ts, ids,
                            tacho_string_pool_get(tracks->strings, owner->name));
  }
  find_parents(tracks);
  g_ptr_array_sort_with_data(tracks->all, compare_places, tracks->strings);
  g_auto(TachoRecordSet) groups = tacho_record_set_new(sizeof(Likeness));
  for (guint i = 0; i < tracks->all->len; i++)
    set_lineage(tracks, g_ptr_array_index(tracks->all, i), i + 1, &groups);
}
