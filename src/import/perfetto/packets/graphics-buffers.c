#include "import/perfetto/packets/graphics-buffers.h"

#include "import/pending/intern.h"
#include "trace/storage/record-set.h"

/* Field numbers, each after its message. */
enum {
  FRAME_BUFFER_EVENT = 1,
  EVENT_FRAME = 1,
  EVENT_TYPE = 2,
  EVENT_LAYER = 3,
  EVENT_DURATION = 4,
  EVENT_BUFFER = 5,
};

typedef enum {
  STEP_DEQUEUE = 1,
  STEP_QUEUE = 2,
  STEP_ACQUIRE = 4,
  STEP_LATCH = 5,
  STEP_PRESENT = 8,
} Step;

typedef struct {
  uint32_t buffer;
  TachoStringId layer; /* several may use one buffer */
} Key;

typedef struct {
  int64_t ts;
  int64_t duration;
  Key key;
  uint32_t frame;
  uint32_t step;
} Event;

typedef struct {
  const char *phase; /* that it is in, or NULL */
  uint32_t row;      /* of the pending event that began the phase */
  bool is_acquired;  /* since it was dequeued */
} Buffer;

typedef struct {
  TachoPendingEvents *pending;
  TachoArgWriter *args;
  const Event *event;
  Buffer *buffer;
} Walk;

/* The names of tracks and slices are Perfetto's. */
static const char in_app[] = "APP_", on_gpu[] = "GPU_", in_compositor[] = "SF_", on_display[] = "Display_",
                  of_events[] = "Buffer: ";

GArray *
tacho_graphics_buffers_new(void)
{
  return g_array_new(FALSE, FALSE, sizeof(Event));
}

bool
tacho_graphics_buffers_add(GArray *events, TachoTrace *trace, int64_t ts, TachoByteSpan graphics_frame_event)
{
  TachoWireField own, buffer;
  if (!tacho_wire_find(graphics_frame_event, FRAME_BUFFER_EVENT, &own) ||
      !tacho_wire_find(own.body, EVENT_BUFFER, &buffer))
    return false;
  const uint64_t duration = tacho_wire_number(own.body, EVENT_DURATION);
  const Event event = { .ts = ts,
                        .duration = duration < (uint64_t)(TACHO_TIME_MAX - ts) ? (int64_t)duration : 0,
                        .key = { (uint32_t)buffer.value,
                                 tacho_intern_field(trace->strings, own.body, EVENT_LAYER) },
                        .frame = (uint32_t)tacho_wire_number(own.body, EVENT_FRAME),
                        .step = (uint32_t)tacho_wire_number(own.body, EVENT_TYPE) };
  g_array_append_val(events, event);
  return true;
}

static TachoStringId
name_track(const Walk *walk, const char *phase)
{
  const Key key = walk->event->key;
  const char *layer = tacho_string_pool_get(walk->pending->names, key.layer);
  g_autofree char *name = phase == on_display ? g_strconcat(phase, layer, NULL)
                                              : g_strdup_printf("%s%u %s", phase, key.buffer, layer);
  return tacho_string_pool_add_string(walk->pending->names, name);
}

static TachoStringId
name_frame(const Walk *walk)
{
  g_autofree char *name = g_strdup_printf("%u", walk->event->frame);
  return tacho_string_pool_add_string(walk->pending->names, name);
}

static void
add_slice(const Walk *walk, const char *phase, TachoStringId name, int64_t duration)
{
  tacho_arg_writer_enter(walk->args, tacho_span_of_string("layer_name"));
  tacho_arg_writer_add(walk->args, (TachoArg){ .type = TACHO_VALUE_TEXT, .text = walk->event->key.layer });
  tacho_arg_writer_leave(walk->args, 0);
  tacho_arg_writer_enter(walk->args, tacho_span_of_string("frame_number"));
  if (walk->event->frame != 0)
    tacho_arg_writer_add(walk->args,
                         (TachoArg){ .type = TACHO_VALUE_INTEGER, .integer = walk->event->frame });
  tacho_arg_writer_leave(walk->args, 0);
  tacho_pending_events_add(
      walk->pending, walk->event->ts,
      (TachoPendingEvent){ .kind = TACHO_PENDING_SLICE_BEGIN,
                           .name = name,
                           .detail = name_track(walk, phase),
                           .value = duration,
                           .extra = tacho_arg_writer_finish(walk->args, TACHO_EMPTY_EXTRA),
                           .origin = TACHO_ORIGIN_GRAPHICS_BUFFER });
}

static void
begin_phase(const Walk *walk, const char *phase)
{
  if (phase != on_display)
    *walk->buffer = (Buffer){ .phase = phase, .row = walk->pending->rows.count };
  add_slice(walk, phase, name_frame(walk), TACHO_UNFINISHED);
}

static void
end_phase(const Walk *walk, const char *phase)
{
  if (phase != on_display && walk->buffer->phase != phase)
    return;
  walk->buffer->phase = phase != on_display ? NULL : walk->buffer->phase;
  tacho_pending_events_add(walk->pending, walk->event->ts,
                           (TachoPendingEvent){ .kind = TACHO_PENDING_SLICE_END,
                                                .detail = name_track(walk, phase),
                                                .origin = TACHO_ORIGIN_GRAPHICS_BUFFER });
}

/* Only now is the frame's number known. The GPU may be done already. */
static void
queue(const Walk *walk)
{
  const bool was_in_app = walk->buffer->phase == in_app;
  if (was_in_app && walk->buffer->row < walk->pending->rows.count)
    walk->pending->event[walk->buffer->row].name = name_frame(walk);
  end_phase(walk, in_app);
  if (!was_in_app || !walk->buffer->is_acquired)
    begin_phase(walk, on_gpu);
}

static void
take_step(const Walk *walk)
{
  static const char *const names[] = { "unspecified_event",
                                       "Dequeue",
                                       "Queue",
                                       "Post",
                                       "AcquireFenceSignaled",
                                       "Latch",
                                       "HWCCompositionQueued",
                                       "FallbackComposition",
                                       "PresentFenceSignaled",
                                       "ReleaseFenceSignaled",
                                       "Modify",
                                       "Detach",
                                       "Attach",
                                       "Cancel" };
  const uint32_t step = walk->event->step;
  add_slice(walk, of_events,
            tacho_string_pool_add_string(walk->pending->names,
                                         step < G_N_ELEMENTS(names) ? names[step] : "unknown_event"),
            walk->event->duration);
  if (step == STEP_DEQUEUE) {
    begin_phase(walk, in_app);
  } else if (step == STEP_QUEUE) {
    queue(walk);
  } else if (step == STEP_ACQUIRE) {
    end_phase(walk, on_gpu);
    walk->buffer->is_acquired = true;
  } else if (step == STEP_LATCH) {
    begin_phase(walk, in_compositor);
  } else if (step == STEP_PRESENT) {
    end_phase(walk, in_compositor);
    end_phase(walk, on_display);
    begin_phase(walk, on_display);
  }
}

static int
compare_times(gconstpointer a, gconstpointer b)
{
  const int64_t first = ((const Event *)a)->ts, second = ((const Event *)b)->ts;
  return (first > second) - (first < second);
}

void
tacho_graphics_buffers_finish(GArray *events, TachoPendingEvents *pending, TachoArgWriter *args)
{
  g_auto(TachoRecordSet) keys = tacho_record_set_new(sizeof(Key));
  g_autoptr(GArray) buffers = g_array_new(FALSE, TRUE, sizeof(Buffer));
  g_array_sort(events, compare_times);
  for (guint i = 0; i < events->len; i++) {
    const Event *event = &g_array_index(events, Event, i);
    const uint32_t number = tacho_record_set_add(&keys, &event->key);
    g_array_set_size(buffers, tacho_record_set_count(&keys));
    take_step(&(Walk){ pending, args, event, &g_array_index(buffers, Buffer, number) });
  }
}
