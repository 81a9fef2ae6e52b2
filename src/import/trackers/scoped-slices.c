#include "import/trackers/scoped-slices.h"

#include "trace/storage/record-set.h"

/* Apart from those of described tracks, which are also TACHO_SLICES_NESTED. */
#define FIRST_SERIAL (UINT32_C(1) << 31)

typedef struct {
  int64_t id;
  uint32_t scope;
  TachoProcessId process; /* of a local id */
} Key;

typedef struct {
  TachoProcessId process;
  TachoStringId name;
} Title;

struct TachoScopedSlices {
  TachoSliceTracker *tracks;
  TachoRecordSet keys;
  GPtrArray *in_use; /* by key: its track, or NULL */
  TachoRecordSet titles;
  GPtrArray *unused; /* by title: an array of tracks */
  uint32_t next_serial;
};

TachoScopedSlices *
tacho_scoped_slices_new(TachoSliceTracker *tracks)
{
  TachoScopedSlices *scoped = g_new(TachoScopedSlices, 1);
  *scoped = (TachoScopedSlices){ .tracks = tracks,
                                 .keys = tacho_record_set_new(sizeof(Key)),
                                 .in_use = g_ptr_array_new(),
                                 .titles = tacho_record_set_new(sizeof(Title)),
                                 .unused = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                                 .next_serial = FIRST_SERIAL };
  return scoped;
}

void
tacho_scoped_slices_free(TachoScopedSlices *scoped)
{
  tacho_record_set_clear(&scoped->keys);
  g_ptr_array_unref(scoped->in_use);
  tacho_record_set_clear(&scoped->titles);
  g_ptr_array_unref(scoped->unused);
  g_free(scoped);
}

static GPtrArray *
unused_tracks(TachoScopedSlices *scoped, Title title)
{
  const uint32_t number = tacho_record_set_add(&scoped->titles, &title);
  if (number == scoped->unused->len)
    g_ptr_array_add(scoped->unused, g_ptr_array_new());
  return g_ptr_array_index(scoped->unused, number);
}

static TachoSliceTrack *
take_track(TachoScopedSlices *scoped, Title title)
{
  GPtrArray *unused = unused_tracks(scoped, title);
  if (unused->len > 0)
    return g_ptr_array_steal_index(unused, unused->len - 1);
  return tacho_slice_tracker_get(scoped->tracks, TACHO_SLICES_NESTED, title.process, title.name,
                                 scoped->next_serial++);
}

TachoSliceRef
tacho_scoped_slices_add(TachoScopedSlices *scoped, int64_t ts, const TachoPendingEvent *item)
{
  const TachoProcessId process = (TachoProcessId)item->id;
  const Key key = { item->value, item->detail,
                    item->detail & TACHO_SCOPE_IS_LOCAL ? process : TACHO_NO_PROCESS };
  const uint32_t number = tacho_record_set_add(&scoped->keys, &key);
  if (number == scoped->in_use->len)
    g_ptr_array_add(scoped->in_use, NULL);
  TachoSliceTrack *track = g_ptr_array_index(scoped->in_use, number);
  if (track == NULL && item->kind == TACHO_PENDING_SCOPED_END)
    return TACHO_NO_SLICE;
  if (track == NULL)
    track = take_track(scoped, (Title){ process, item->name });

  const int64_t duration = item->kind == TACHO_PENDING_SCOPED_BEGIN ? TACHO_UNFINISHED : 0;
  const TachoSliceRef slice = item->kind == TACHO_PENDING_SCOPED_END
                                  ? tacho_slice_track_pop(track, ts, item->name)
                                  : tacho_slice_tracker_push(scoped->tracks, track, ts, duration, item->name);

  const bool is_in_use = tacho_slice_track_find_open(track, TACHO_NO_STRING).track != TACHO_NO_TRACK;
  scoped->in_use->pdata[number] = is_in_use ? track : NULL;
  if (!is_in_use)
    g_ptr_array_add(unused_tracks(scoped, (Title){ track->process, track->name }), track);
  return slice;
}
