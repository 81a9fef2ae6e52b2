#include "import/perfetto/packets/annotations.h"

#include "proto/interned-fields.h"
#include "proto/log-fields.h"
#include "proto/saved-range.h"
#include "proto/track-fields.h"

/* Field numbers, each after its message. */
enum {
  TASK_POSTED_FROM_IID = 1,
  NESTED_KEY = 2,
  NESTED_MEMBER = 3,
  NESTED_ITEM = 4,
  NESTED_INTEGER = 5,
  NESTED_REAL = 6,
  NESTED_BOOLEAN = 7,
  NESTED_TEXT = 8,
};

typedef struct {
  TachoArgWriter *args;
  TachoJsonParser *json;
  const TachoSequenceState *state;
} Reader;

static void
add_number(const Reader *reader, TachoValueType type, const TachoWireField *field)
{
  TachoArg arg = { .type = type, .integer = (int64_t)field->value };
  if (type == TACHO_VALUE_REAL)
    arg.real = tacho_field_real(field);
  tacho_arg_writer_add(reader->args, arg);
}

static void
add_interned(const Reader *reader, TachoInterned kind, uint64_t iid)
{
  tacho_arg_writer_add(reader->args, (TachoArg){ .type = TACHO_VALUE_TEXT,
                                                 .text = tacho_sequence_find(reader->state, kind, iid) });
}

/* The older form of dictionaries and arrays. */
static void
read_nested(const Reader *reader, TachoByteSpan value, int depth)
{
  TachoByteSpan keys = value;
  uint32_t index = 0;
  for (TachoWireField field; depth < TACHO_MAX_ARG_DEPTH && tacho_wire_next(&value, &field);) {
    TachoWireField key = { .number = 0 };
    while (field.number == NESTED_MEMBER && key.number != NESTED_KEY && tacho_wire_next(&keys, &key))
      continue;
    if (key.number == NESTED_KEY || field.number == NESTED_ITEM) {
      const size_t mark = key.number == NESTED_KEY ? tacho_arg_writer_enter(reader->args, key.body)
                                                   : tacho_arg_writer_enter_item(reader->args, index++);
      read_nested(reader, field.body, depth + 1);
      tacho_arg_writer_leave(reader->args, mark);
    } else if (field.number == NESTED_INTEGER || field.number == NESTED_BOOLEAN) {
      add_number(reader, field.number == NESTED_INTEGER ? TACHO_VALUE_INTEGER : TACHO_VALUE_BOOLEAN, &field);
    } else if (field.number == NESTED_REAL) {
      add_number(reader, TACHO_VALUE_REAL, &field);
    } else if (field.number == NESTED_TEXT) {
      tacho_arg_writer_add_text(reader->args, field.body);
    }
  }
}

/* As in Perfetto, the signs that give a key its structure become "_" within a name. */
static size_t
enter_named(const Reader *reader, TachoByteSpan annotation)
{
  TachoWireField name;
  if (!tacho_wire_find(annotation, TACHO_ANNOTATION_NAME, &name))
    name.body = tacho_span_of_string(
        tacho_string_pool_get(reader->args->trace->strings,
                              tacho_sequence_find(reader->state, TACHO_INTERNED_ANNOTATION_NAME,
                                                  tacho_wire_number(annotation, TACHO_ANNOTATION_NAME_IID))));
  const size_t mark = tacho_arg_writer_enter(reader->args, name.body);
  g_strdelimit(reader->args->key->str + mark + (mark > 0), ".[]", '_');
  return mark;
}

static void
read_json(const Reader *reader, TachoByteSpan text)
{
  const TachoJsonToken *value = tacho_json_parser_parse(reader->json, text.at, tacho_span_size(text));
  if (value != NULL)
    tacho_arg_writer_add_json(reader->args, value);
  else
    tacho_arg_writer_add_text(reader->args, text);
}

static void
read_value(const Reader *reader, TachoByteSpan annotation, int depth)
{
  static const TachoValueType numbers[] = { [TACHO_ANNOTATION_BOOLEAN] = TACHO_VALUE_BOOLEAN,
                                            [TACHO_ANNOTATION_UNSIGNED] = TACHO_VALUE_UNSIGNED,
                                            [TACHO_ANNOTATION_INTEGER] = TACHO_VALUE_INTEGER,
                                            [TACHO_ANNOTATION_REAL] = TACHO_VALUE_REAL,
                                            [TACHO_ANNOTATION_POINTER] = TACHO_VALUE_POINTER };
  uint32_t index = 0;
  for (TachoWireField field; depth < TACHO_MAX_ARG_DEPTH && tacho_wire_next(&annotation, &field);) {
    if (field.number < G_N_ELEMENTS(numbers) && numbers[field.number] != TACHO_VALUE_NULL) {
      add_number(reader, numbers[field.number], &field);
    } else if (field.number == TACHO_ANNOTATION_TEXT) {
      tacho_arg_writer_add_text(reader->args, field.body);
    } else if (field.number == TACHO_ANNOTATION_TEXT_IID) {
      add_interned(reader, TACHO_INTERNED_ANNOTATION_TEXT, field.value);
    } else if (field.number == TACHO_ANNOTATION_NESTED) {
      read_nested(reader, field.body, depth);
    } else if (field.number == TACHO_ANNOTATION_JSON) {
      read_json(reader, field.body);
    } else if (field.number == TACHO_ANNOTATION_MEMBER || field.number == TACHO_ANNOTATION_ITEM) {
      const size_t mark = field.number == TACHO_ANNOTATION_MEMBER
                              ? enter_named(reader, field.body)
                              : tacho_arg_writer_enter_item(reader->args, index++);
      read_value(reader, field.body, depth + 1);
      tacho_arg_writer_leave(reader->args, mark);
    }
  }
}

/* A place that is spelt out has `own`, and an interned one an iid. */
static void
read_source(const Reader *reader, const char *key, TachoByteSpan own, uint64_t iid)
{
  static const struct {
    const char *key;
    uint32_t number;
    TachoInterned kind;
  } parts[] = { { "file_name", TACHO_SOURCE_LOCATION_FILE, TACHO_INTERNED_SOURCE_FILE },
                { "function_name", TACHO_SOURCE_LOCATION_FUNCTION, TACHO_INTERNED_SOURCE_FUNCTION },
                { "line_number", TACHO_SOURCE_LOCATION_LINE, TACHO_INTERNED_SOURCE_LINE } };
  tacho_arg_writer_enter(reader->args, tacho_span_of_string(key));
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    TachoWireField field = { .value = tacho_sequence_find(reader->state, parts[i].kind, iid) };
    const bool is_own = tacho_wire_find(own, parts[i].number, &field);
    if (!is_own && field.value == 0)
      continue;
    const size_t mark = tacho_arg_writer_enter(reader->args, tacho_span_of_string(parts[i].key));
    if (parts[i].number == TACHO_SOURCE_LOCATION_LINE)
      add_number(reader, TACHO_VALUE_UNSIGNED, &field);
    else if (is_own)
      tacho_arg_writer_add_text(reader->args, field.body);
    else
      add_interned(reader, parts[i].kind, iid);
    tacho_arg_writer_leave(reader->args, mark);
  }
}

void
tacho_annotations_read(TachoArgWriter *args, TachoJsonParser *json, const TachoSequenceState *state,
                       TachoByteSpan track_event)
{
  const Reader reader = { args, json, state };
  for (TachoWireField field; tacho_wire_next(&track_event, &field);) {
    if (field.number == TACHO_TRACK_EVENT_ANNOTATION) {
      if (!args->trace->is_saved_range || tacho_wire_number(field.body, TACHO_SAVED_FIELD) == 0)
        tacho_arg_writer_enter(args, tacho_span_of_string("debug"));
      enter_named(&reader, field.body);
      read_value(&reader, field.body, 0);
    } else if (field.number == TACHO_TRACK_EVENT_SOURCE || field.number == TACHO_TRACK_EVENT_SOURCE_IID) {
      read_source(&reader, "source", field.body, field.value);
    } else if (field.number == TACHO_TRACK_EVENT_TASK) {
      read_source(&reader, "task.posted_from", (TachoByteSpan){ NULL, NULL },
                  tacho_wire_number(field.body, TASK_POSTED_FROM_IID));
    } else if (field.number == TACHO_TRACK_EVENT_LOG_MESSAGE) {
      tacho_arg_writer_enter(args, tacho_span_of_string("track_event.log_message.message"));
      add_interned(&reader, TACHO_INTERNED_LOG_MESSAGE,
                   tacho_wire_number(field.body, TACHO_LOG_MESSAGE_BODY_IID));
    }
    tacho_arg_writer_leave(args, 0);
  }
}
