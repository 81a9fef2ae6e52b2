#include "import/kernel/event-kinds.h"

#include "base/text-scan.h"
#include "proto/perfetto-layouts.h"
#include "proto/wire-writer.h"

/* Field numbers and types of DescriptorProto and FieldDescriptorProto. */
enum {
  DESCRIPTOR_NAME = 1,
  DESCRIPTOR_FIELD = 2,
  FIELD_NUMBER = 3,
  FIELD_TYPE = 5,
  TYPE_DOUBLE = 1,
  TYPE_FLOAT = 2,
  TYPE_INT64 = 3,
  TYPE_INT32 = 5,
};

enum {
  USUAL_NUMBERS = 1024,
  LONGEST_NAME = 255,
  LONGEST_VARINT = 10,
};

struct TachoEventKinds {
  TachoTrace *trace;
  GMutex lock;
  GPtrArray *all;
  GHashTable *by_name;
  GHashTable *by_number;
  _Atomic(const TachoEventKind *) usual[USUAL_NUMBERS]; /* which need no lock */
};

TachoEventKinds *
tacho_event_kinds_new(TachoTrace *trace)
{
  TachoEventKinds *kinds = g_new0(TachoEventKinds, 1);
  kinds->trace = trace;
  g_mutex_init(&kinds->lock);
  kinds->all = g_ptr_array_new_with_free_func(g_free);
  kinds->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  kinds->by_number = g_hash_table_new(NULL, NULL);
  return kinds;
}

void
tacho_event_kinds_free(TachoEventKinds *kinds)
{
  g_hash_table_unref(kinds->by_name);
  g_hash_table_unref(kinds->by_number);
  g_ptr_array_unref(kinds->all);
  g_mutex_clear(&kinds->lock);
  g_free(kinds);
}

static char *
dup_name(TachoByteSpan name)
{
  return g_utf8_make_valid(!tacho_span_is_empty(name) ? (const char *)name.at : "",
                           (gssize)MIN(tacho_span_size(name), LONGEST_NAME));
}

static TachoEventKind *
add_kind(TachoEventKinds *kinds, TachoByteSpan name)
{
  GPtrArray *layouts = kinds->trace->event_layouts;
  if (layouts->len == TACHO_MAX_EVENT_LAYOUTS)
    return NULL;
  TachoEventKind *kind = g_new0(TachoEventKind, 1);
  kind->layout = g_new0(TachoEventLayout, 1);
  kind->layout->id = (uint16_t)layouts->len;
  kind->layout->name = dup_name(name);
  /* A saved range brings the slices and counters that were made of its events. */
  kind->meaning = kinds->trace->is_saved_range ? NULL : tacho_event_meaning_find(kind->layout->name);
  g_ptr_array_add(layouts, kind->layout);
  g_ptr_array_add(kinds->all, kind);
  return kind;
}

static void
set_field(TachoEventKind *kind, uint32_t number, TachoByteSpan name, TachoPackedType type)
{
  TachoFieldLayout *field = &kind->layout->fields[number];
  g_free(field->name);
  *field = (TachoFieldLayout){ dup_name(name), type };
  for (uint8_t slot = 0; kind->meaning != NULL && slot < TACHO_MEANING_SLOTS; slot++)
    if (g_strcmp0(kind->meaning->fields[slot], field->name) == 0)
      kind->slot_plus_one[number] = slot + 1;
}

static TachoEventKind *
add_typed(TachoEventKinds *kinds, const char *description)
{
  TachoByteSpan words = tacho_span_of_string(description);
  TachoEventKind *kind = add_kind(kinds, tacho_text_take_word(&words));
  for (uint32_t number = 1; kind != NULL && !tacho_span_is_empty(words); number++) {
    TachoByteSpan suffix = tacho_text_take_word(&words);
    const TachoByteSpan name = tacho_text_take_until(&suffix, ':');
    TachoPackedType type = TACHO_PACKED_UNSIGNED;
    if (tacho_span_equals(suffix, "i"))
      type = TACHO_PACKED_INT32;
    else if (tacho_span_equals(suffix, "l"))
      type = TACHO_PACKED_INT64;
    else if (tacho_span_equals(suffix, "d"))
      type = TACHO_PACKED_REAL;
    else if (tacho_span_equals(suffix, "f"))
      kind->symbol_field = number;
    if (!tacho_span_equals(name, "-"))
      set_field(kind, number, name, type);
  }
  return kind;
}

/* A newer Perfetto, or a vendor's, may have more events and more fields. */
static void
name_other_fields(TachoEventKind *kind)
{
  enum {
    MOST_FIELDS = 32
  };
  for (uint32_t number = 1; number <= MOST_FIELDS; number++)
    if (kind->layout->fields[number].name == NULL)
      kind->layout->fields[number] =
          (TachoFieldLayout){ g_strdup_printf("field_%u", number), TACHO_PACKED_INT64 };
}

const TachoEventKind *
tacho_event_kinds_by_number(TachoEventKinds *kinds, uint32_t number)
{
  const TachoEventKind *usual =
      number < USUAL_NUMBERS ? atomic_load_explicit(&kinds->usual[number], memory_order_acquire) : NULL;
  if (G_LIKELY(usual != NULL))
    return usual;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kinds->lock);
  TachoEventKind *kind = g_hash_table_lookup(kinds->by_number, GUINT_TO_POINTER(number));
  if (kind != NULL)
    return kind;
  g_autofree char *unknown = g_strdup_printf("event_%u", number);
  kind = add_typed(kinds,
                   tacho_perfetto_layout_find(number) != NULL ? tacho_perfetto_layout_find(number) : unknown);
  if (kind == NULL)
    return NULL;
  kind->is_typed = true;
  name_other_fields(kind);
  g_hash_table_insert(kinds->by_number, GUINT_TO_POINTER(number), kind);
  if (number < USUAL_NUMBERS)
    atomic_store_explicit(&kinds->usual[number], kind, memory_order_release);
  return kind;
}

TachoEventKind *
tacho_event_kinds_by_name(TachoEventKinds *kinds, TachoByteSpan name)
{
  char key[LONGEST_NAME + 1];
  const size_t length = MIN(tacho_span_size(name), LONGEST_NAME);
  memcpy(key, length > 0 ? name.at : (const uint8_t *)"", length);
  key[length] = '\0';
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kinds->lock);
  TachoEventKind *kind = g_hash_table_lookup(kinds->by_name, key);
  if (kind == NULL && (kind = add_kind(kinds, tacho_span_of_string(key))) != NULL)
    g_hash_table_insert(kinds->by_name, g_strdup(key), kind);
  return kind;
}

static TachoPackedType
type_of_described(uint64_t type)
{
  if (type == TYPE_DOUBLE || type == TYPE_FLOAT)
    return TACHO_PACKED_REAL;
  if (type == TYPE_INT32)
    return TACHO_PACKED_INT32;
  return type == TYPE_INT64 ? TACHO_PACKED_INT64 : TACHO_PACKED_UNSIGNED;
}

void
tacho_event_kinds_describe(TachoEventKinds *kinds, uint32_t number, TachoByteSpan descriptor)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kinds->lock);
  TachoWireField name;
  if (number < USUAL_NUMBERS || g_hash_table_contains(kinds->by_number, GUINT_TO_POINTER(number)) ||
      !tacho_wire_find(descriptor, DESCRIPTOR_NAME, &name))
    return;
  TachoEventKind *kind = add_kind(kinds, name.body);
  for (TachoWireField field; kind != NULL && tacho_wire_next(&descriptor, &field);) {
    const uint64_t own = field.number == DESCRIPTOR_FIELD ? tacho_wire_number(field.body, FIELD_NUMBER) : 0;
    if (own >= 1 && own <= TACHO_MAX_EVENT_FIELDS && tacho_wire_find(field.body, DESCRIPTOR_NAME, &name))
      set_field(kind, (uint32_t)own, name.body, type_of_described(tacho_wire_number(field.body, FIELD_TYPE)));
  }
  if (kind != NULL)
    g_hash_table_insert(kinds->by_number, GUINT_TO_POINTER(number), kind);
}

void
tacho_message_append(GByteArray *message, const TachoWireField *field)
{
  uint8_t head[2 * LONGEST_VARINT];
  size_t size = tacho_wire_encode_varint(head, (uint64_t)field->number << 3 | field->type);
  if (field->type == TACHO_WIRE_VARINT || field->type == TACHO_WIRE_BYTES)
    size += tacho_wire_encode_varint(
        head + size, field->type == TACHO_WIRE_VARINT ? field->value : tacho_span_size(field->body));
  g_byte_array_append(message, head, (guint)size);
  if (field->type != TACHO_WIRE_VARINT)
    g_byte_array_append(message, field->body.at, (guint)tacho_span_size(field->body));
}

TachoEventWriter
tacho_event_writer_begin(TachoEventKinds *kinds, TachoEventKind *kind, GByteArray *message)
{
  return (TachoEventWriter){ .kinds = kinds, .kind = kind, .message = g_byte_array_set_size(message, 0) };
}

static void
add_named(TachoEventWriter *writer, TachoByteSpan name, TachoWireField field)
{
  TachoEventKind *kind = writer->kind;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->kinds->lock);
  for (uint32_t tried = 0; tried < kind->field_count && field.number == 0; tried++) {
    const uint32_t number = (writer->previous + tried) % kind->field_count + 1;
    if (!tacho_span_is_empty(name) && tacho_span_equals(name, kind->layout->fields[number].name))
      field.number = number;
  }
  if (field.number == 0 && kind->field_count == TACHO_MAX_EVENT_FIELDS) {
    writer->has_overflowed = true;
    return;
  }
  if (field.number == 0)
    set_field(kind, field.number = ++kind->field_count, name, TACHO_PACKED_INT64);
  writer->previous = field.number;
  tacho_message_append(writer->message, &field);
}

/* What is too large for a signed number goes as a fixed one, which has no sign. */
void
tacho_event_writer_add_number(TachoEventWriter *writer, TachoByteSpan name, uint64_t bits, bool is_signed)
{
  const uint64_t stored = GUINT64_TO_LE(bits);
  const uint8_t *bytes = (const uint8_t *)&stored;
  add_named(writer, name,
            (TachoWireField){ .type = is_signed || bits <= INT64_MAX ? TACHO_WIRE_VARINT : TACHO_WIRE_FIXED64,
                              .value = bits,
                              .body = { bytes, bytes + sizeof stored } });
}

void
tacho_event_writer_add_text(TachoEventWriter *writer, TachoByteSpan name, TachoByteSpan text)
{
  add_named(writer, name, (TachoWireField){ .type = TACHO_WIRE_BYTES, .body = text });
}

TachoTallyKind
tacho_event_kind_keep(const TachoEventKind *kind, TachoCpuEvents *events, int64_t ts, const int32_t *tid,
                      TachoByteSpan message)
{
  if (kind == NULL)
    return TACHO_TALLY_NAME_PAST_LIMIT;
  TachoPackedEvents *packed = &events->cpu->events;
  if (!tacho_packed_events_append(
          packed, ts, kind->layout,
          tid != NULL ? tacho_task_log_intern_tid(events->tasks, *tid) : TACHO_NO_TASK, message)) {
    events->out_of_memory = true;
    return TACHO_TALLY_OTHER_KERNEL;
  }
  if (kind->meaning == NULL || tid == NULL)
    return TACHO_TALLY_OTHER_KERNEL;

  TachoMeantEvent event = { .meaning = kind->meaning,
                            .name = kind->layout->name,
                            .pending = &events->tasks->pending,
                            .is_in_ipi = &events->is_in_ipi,
                            .ts = ts,
                            .tid = *tid,
                            .extra = packed->offset[packed->rows.count - 1] + 1,
                            .is_typed = kind->is_typed };
  for (TachoWireField field; tacho_wire_next(&message, &field);) {
    const uint32_t slot = field.number <= TACHO_MAX_EVENT_FIELDS ? kind->slot_plus_one[field.number] : 0;
    if (slot == 0)
      continue;
    if (field.type == TACHO_WIRE_BYTES) {
      event.text[slot - 1] = field.body;
      continue;
    }
    const bool is_narrow = kind->layout->fields[field.number].type == TACHO_PACKED_INT32;
    const uint64_t bits = field.type == TACHO_WIRE_VARINT ? field.value : tacho_field_fixed(&field);
    event.number[slot - 1] = is_narrow ? (int32_t)bits : (int64_t)bits;
    event.has_number[slot - 1] = true;
  }
  kind->meaning->apply(&event);
  return TACHO_TALLY_OTHER_KERNEL;
}
