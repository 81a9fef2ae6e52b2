#include "import/perfetto/generic-event.h"

#include "import/kernel/event-types.h"
#include "import/kernel/sched-events.h"
#include "proto/generic-fields.h"

typedef struct {
  TachoByteSpan name;
  TachoWireField value;
} Field;

static TachoByteSpan
read_name(TachoByteSpan generic)
{
  TachoWireField name = { .number = 0 };
  tacho_wire_find(generic, TACHO_GENERIC_NAME, &name);
  return name.body;
}

/* The next that has both a name and a value. */
static bool
next_field(TachoByteSpan *generic, Field *field)
{
  for (TachoWireField outer, part; tacho_wire_next(generic, &outer);) {
    *field = (Field){ { NULL, NULL } };
    while (outer.number == TACHO_GENERIC_FIELD && tacho_wire_next(&outer.body, &part)) {
      if (part.number == TACHO_GENERIC_FIELD_NAME)
        field->name = part.body;
      else if (part.number >= TACHO_GENERIC_FIELD_TEXT && part.number <= TACHO_GENERIC_FIELD_UNSIGNED)
        field->value = part;
    }
    if (field->name.at != NULL && field->value.number != 0)
      return true;
  }
  return false;
}

const TachoEventKind *
tacho_generic_event_rewrite(TachoEventKinds *kinds, TachoByteSpan generic, GByteArray *message)
{
  TachoEventKind *kind = tacho_event_kinds_by_name(kinds, read_name(generic));
  TachoEventWriter writer = tacho_event_writer_begin(kinds, kind, message);
  for (Field field; kind != NULL && next_field(&generic, &field);) {
    if (field.value.number == TACHO_GENERIC_FIELD_TEXT)
      tacho_event_writer_add_text(&writer, field.name, field.value.body);
    else
      tacho_event_writer_add_number(&writer, field.name, field.value.value,
                                    field.value.number == TACHO_GENERIC_FIELD_SIGNED);
  }
  return kind;
}

static bool
find_number(TachoByteSpan generic, const char *name, uint64_t *number)
{
  for (Field field; next_field(&generic, &field);) {
    *number = field.value.value;
    if (field.value.number != TACHO_GENERIC_FIELD_TEXT && tacho_span_equals(field.name, name))
      return true;
  }
  return false;
}

void
tacho_generic_event_apply(TachoCpuEvents *events, TachoKernelEvent *event, TachoByteSpan generic)
{
  const TachoByteSpan name = read_name(generic);
  if (!tacho_span_equals(name, "cpuhp_enter"))
    return;
  const TachoEventType *type = tacho_event_type_find(name);
  for (size_t number = 0; number < TACHO_EVENT_FIELDS; number++) {
    const char *wanted = type->arguments[number].name;
    event->number[number] = 0;
    if (wanted != NULL && !find_number(generic, wanted, &event->number[number]))
      return;
  }
  tacho_kernel_event_apply(events, type->id, event);
}
