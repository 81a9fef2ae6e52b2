#include "import/trace-cmd/events.h"

#include "base/text-scan.h"
#include "import/pending/intern.h"
#include "import/trace-cmd/bytes.h"
#include "import/trace-cmd/printk.h"

/* Every record begins with these. */
enum {
  TYPE_OFFSET = 0,
  FLAGS_OFFSET = 2,
  PID_OFFSET = 4,
  COMMON_SIZE = 8,
};

typedef struct {
  TachoByteSpan name;
  uint32_t offset;
  uint32_t size;      /* 0 for an array that runs to the record's end */
  uint32_t item_size; /* 0 unless it is an array */
  bool is_present;
  bool is_signed;
  bool is_text;
  bool is_symbol;   /* the address of a function or of a string */
  bool is_dynamic;  /* it holds an array's offset and length, */
  bool is_relative; /* counted from its own end */
} Field;

/* A file describes thousands of events, and has few of them. So all but the text is filled in at the first.
 */
typedef struct {
  GBytes *format;
  TachoByteSpan name;
  GArray *all_fields; /* Field */
  const TachoEventType *type;
  Field fields[TACHO_EVENT_FIELDS]; /* those of the type */
  uint32_t buffer_plus_one;
} Layout;

struct TachoDatEvents {
  TachoEventSink *sink;
  bool is_big_endian;
  bool distrusts_switches;
  GHashTable *layouts; /* by the record's type */
  GHashTable *names;   /* TachoStringId by tid */
  TachoStringPool *texts;
  TachoDatSymbols *symbols;
  GString *printed;
};

static void
free_layout(gpointer data)
{
  Layout *layout = data;
  g_bytes_unref(layout->format);
  g_clear_pointer(&layout->all_fields, g_array_unref);
  g_free(layout);
}

TachoDatEvents *
tacho_dat_events_new(TachoEventSink *sink, bool is_big_endian)
{
  TachoDatEvents *events = g_new(TachoDatEvents, 1);
  *events = (TachoDatEvents){ .sink = sink,
                              .is_big_endian = is_big_endian,
                              .layouts = g_hash_table_new_full(NULL, NULL, NULL, free_layout),
                              .names = g_hash_table_new(NULL, NULL),
                              .texts = tacho_string_pool_new(),
                              .symbols = tacho_dat_symbols_new(),
                              .printed = g_string_new(NULL) };
  return events;
}

void
tacho_dat_events_free(TachoDatEvents *events)
{
  g_hash_table_unref(events->layouts);
  g_hash_table_unref(events->names);
  tacho_string_pool_free(events->texts);
  tacho_dat_symbols_free(events->symbols);
  g_string_free(events->printed, TRUE);
  g_free(events);
}

static bool
find_number(TachoByteSpan text, const char *key, uint32_t *number)
{
  uint64_t value;
  text.at = tacho_text_find(text, key);
  if (text.at == NULL || !tacho_text_take(&text, key) || !tacho_text_take_digits(&text, 10, &value))
    return false;
  *number = (uint32_t)MIN(value, UINT32_MAX);
  return true;
}

static bool
is_function_field(TachoByteSpan name)
{
  static const char *const names[] = { "ip",  "parent_ip", "func",      "function",
                                       "fun", "caller",    "call_site", "shrink" };
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (tacho_span_equals(name, names[i]))
      return true;
  return false;
}

/* Where the format gives no count. */
static uint32_t
guess_item_size(TachoByteSpan type)
{
  if (tacho_text_find(type, "char") != NULL || tacho_text_find(type, "8") != NULL)
    return 1;
  if (tacho_text_find(type, "short") != NULL || tacho_text_find(type, "16") != NULL)
    return 2;
  return tacho_text_find(type, "long") != NULL || tacho_text_find(type, "64") != NULL ? 8 : 4;
}

/* "TYPE NAME[COUNT]; offset:8; size:16; signed:1;". libtraceevent is not safe with damaged ones. */
static Field
parse_field(TachoByteSpan line)
{
  TachoByteSpan declaration = tacho_text_trim(tacho_text_take_until(&line, ';')), count_text = declaration;
  Field field = { .is_signed = tacho_text_find(line, "signed:1") != NULL };
  field.is_present = find_number(line, "offset:", &field.offset) && find_number(line, "size:", &field.size);
  field.is_relative = tacho_text_take(&declaration, "__rel_loc ");
  field.is_dynamic = field.is_relative || tacho_text_take(&declaration, "__data_loc ");

  /* A count may be an expression, with spaces. */
  const bool has_count = !tacho_span_is_empty(declaration) && declaration.end[-1] == ']';
  if (has_count)
    declaration = tacho_text_take_until(&count_text, '[');
  field.name = (TachoByteSpan){ declaration.end, declaration.end };
  while (field.name.at > declaration.at && (g_ascii_isalnum(field.name.at[-1]) || field.name.at[-1] == '_'))
    field.name.at--;

  const TachoByteSpan type = { declaration.at, field.name.at };
  const bool is_of_characters =
      tacho_text_find(type, "char") != NULL && tacho_text_find(type, "unsigned") == NULL;
  const bool is_pointer = tacho_text_find(type, "*") != NULL;
  uint64_t count;
  if (has_count && tacho_text_take_digits(&count_text, 10, &count) && count > 0 && field.size >= count)
    field.item_size = (uint32_t)(field.size / count);
  else if (has_count || field.is_dynamic || field.size == 0 || field.size > sizeof(uint64_t))
    field.item_size = guess_item_size(type);
  field.is_text = field.item_size == 1 && is_of_characters;
  field.is_symbol =
      field.item_size == 0 && ((is_of_characters && is_pointer) || is_function_field(field.name));
  return field;
}

static Field
find_field(const Layout *layout, const char *name_or_null)
{
  for (guint i = 0; name_or_null != NULL && i < layout->all_fields->len; i++)
    if (tacho_span_equals(g_array_index(layout->all_fields, Field, i).name, name_or_null))
      return g_array_index(layout->all_fields, Field, i);
  return (Field){ .is_present = false };
}

/* An event that lacks a field is of no type, whatever its name: vendors have markers of their own. */
static void
find_type(Layout *layout)
{
  const TachoEventType *type = tacho_event_type_find(layout->name);
  for (size_t number = 1; type != NULL && number < TACHO_EVENT_FIELDS; number++) {
    const TachoArgument *argument = &type->arguments[number];
    Field *field = &layout->fields[number];
    *field = find_field(layout, argument->name);
    if (!field->is_present)
      *field = find_field(layout, argument->other_name);
    if (!field->is_present && argument->name != NULL && !argument->is_optional)
      return;
  }
  layout->type = type;
}

/* NULL if the file does not describe the record's type. */
static Layout *
find_layout(TachoDatEvents *events, TachoByteSpan record)
{
  const uint64_t type = tacho_dat_number_at(record.at + TYPE_OFFSET, 2, events->is_big_endian);
  Layout *layout = g_hash_table_lookup(events->layouts, GUINT_TO_POINTER(type));
  if (layout == NULL || layout->all_fields != NULL)
    return layout;
  gsize size;
  const uint8_t *bytes = g_bytes_get_data(layout->format, &size);
  TachoByteSpan format = { bytes + strlen("name: "), bytes + size };
  layout->name = tacho_text_take_until(&format, '\n');
  layout->all_fields = g_array_new(FALSE, FALSE, sizeof(Field));
  while (!tacho_span_is_empty(format) && layout->all_fields->len < TACHO_MAX_EVENT_FIELDS) {
    TachoByteSpan line = tacho_text_trim(tacho_text_take_until(&format, '\n'));
    const Field field = tacho_text_take(&line, "field:") ? parse_field(line) : (Field){ .is_present = false };
    if (field.is_present && field.offset >= COMMON_SIZE)
      g_array_append_val(layout->all_fields, field);
  }
  if (!events->distrusts_switches || !tacho_span_equals(layout->name, "sched_switch"))
    find_type(layout);
  return layout;
}

void
tacho_dat_events_add_format(TachoDatEvents *events, TachoByteSpan text)
{
  TachoByteSpan rest = text;
  const uint8_t *print_format = tacho_text_find(text, "\nprint fmt:");
  uint32_t id;
  if (!tacho_text_take(&rest, "name: ") || print_format == NULL || !find_number(text, "\nID: ", &id))
    return;
  const Layout layout = { .format = g_bytes_new(text.at, (gsize)(print_format - text.at)) };
  g_hash_table_insert(events->layouts, GUINT_TO_POINTER(id), g_memdup2(&layout, sizeof layout));
  if (tacho_text_take(&rest, "sched_switch\n"))
    events->sink->has_current_states = tacho_text_find(text, "\"I\"") != NULL;
}

void
tacho_dat_events_add_symbols(TachoDatEvents *events, TachoByteSpan text)
{
  tacho_dat_symbols_add_functions(events->symbols, text);
}

void
tacho_dat_events_add_strings(TachoDatEvents *events, TachoByteSpan text)
{
  tacho_dat_symbols_add_strings(events->symbols, text);
}

void
tacho_dat_events_distrust_switches(TachoDatEvents *events)
{
  events->distrusts_switches = true;
}

/* "TID name" */
void
tacho_dat_events_add_names(TachoDatEvents *events, TachoByteSpan text)
{
  while (!tacho_span_is_empty(text)) {
    TachoByteSpan line = tacho_text_take_until(&text, '\n');
    uint64_t tid;
    if (tacho_text_take_digits(&line, 10, &tid) && tacho_text_take(&line, " ") &&
        !tacho_span_equals(line, "<...>"))
      g_hash_table_insert(events->names, GINT_TO_POINTER((int32_t)tid),
                          GUINT_TO_POINTER(tacho_intern(events->texts, line)));
  }
}

static bool
read_number(const TachoDatEvents *events, const Field *field, TachoByteSpan record, uint64_t *number)
{
  if (field->size == 0 || field->size > sizeof *number ||
      (uint64_t)field->offset + field->size > tacho_span_size(record))
    return false;
  *number = tacho_dat_number_at(record.at + field->offset, field->size, events->is_big_endian);
  const uint64_t sign = UINT64_C(1) << (8 * field->size - 1);
  *number = field->is_signed ? (*number ^ sign) - sign : *number;
  return true;
}

static bool
read_bytes(const TachoDatEvents *events, const Field *field, TachoByteSpan record, TachoByteSpan *bytes)
{
  uint64_t offset = field->offset, size = field->size > 0 ? field->size : UINT32_MAX, place;
  if (field->is_dynamic) {
    if (!read_number(events, field, record, &place))
      return false;
    offset = (place & 0xffff) + (field->is_relative ? offset + size : 0);
    size = place >> 16 & 0xffff;
  }
  if (offset > tacho_span_size(record))
    return false;
  record.at += offset;
  record.end = record.at + MIN(size, tacho_span_size(record));
  *bytes = record;
  return true;
}

static bool
read_text(const TachoDatEvents *events, const Field *field, TachoByteSpan record, TachoByteSpan *text)
{
  if (!read_bytes(events, field, record, &record))
    return false;
  *text = tacho_text_take_until(&record, '\0');
  return true;
}

typedef struct {
  TachoDatEvents *events;
  const Layout *layout;
  TachoByteSpan bytes;
} Record;

/* The items of an array are fields of one name. */
static void
write_array(TachoEventWriter *writer, const Record *record, const Field *field)
{
  const Field item = { .size = field->item_size, .is_signed = field->is_signed };
  TachoByteSpan bytes;
  uint64_t number;
  if (!read_bytes(record->events, field, record->bytes, &bytes))
    return;
  for (; read_number(record->events, &item, bytes, &number); bytes.at += item.size)
    tacho_event_writer_add_number(writer, field->name, number, field->is_signed);
}

static void
write_fields(TachoEventWriter *writer, const void *source)
{
  const Record *record = source;
  const GArray *fields = record->layout != NULL ? record->layout->all_fields : NULL;
  for (guint i = 0; fields != NULL && i < fields->len; i++) {
    const Field *field = &g_array_index(fields, Field, i);
    TachoByteSpan text = { NULL, NULL };
    uint64_t number;
    if (field->is_text) {
      if (read_text(record->events, field, record->bytes, &text))
        tacho_event_writer_add_text(writer, field->name, text);
    } else if (field->item_size > 0) {
      write_array(writer, record, field);
    } else if (read_number(record->events, field, record->bytes, &number)) {
      if (field->is_symbol)
        text = tacho_dat_symbols_find(record->events->symbols, number);
      if (tacho_span_is_empty(text))
        tacho_event_writer_add_number(writer, field->name, number, field->is_signed);
      else
        tacho_event_writer_add_text(writer, field->name, text);
    }
  }
}

/* trace_printk() logs the address of its format, and for "bprint" the arguments. Empty for any other record.
 */
static TachoByteSpan
format_printk(const Record *record)
{
  TachoDatEvents *events = record->events;
  const bool has_arguments = tacho_span_equals(record->layout->name, "bprint");
  TachoByteSpan arguments = { NULL, NULL };
  uint64_t address;
  if (!has_arguments && !tacho_span_equals(record->layout->name, "bputs"))
    return arguments;
  const Field format = find_field(record->layout, has_arguments ? "fmt" : "str"),
              packed = find_field(record->layout, "buf");
  if (!read_number(events, &format, record->bytes, &address) || (format.size != 4 && format.size != 8))
    return arguments;
  const TachoByteSpan text = tacho_dat_symbols_find(events->symbols, address);
  if (!has_arguments || !packed.is_present || !read_bytes(events, &packed, record->bytes, &arguments))
    return text;
  const TachoPrintkKernel kernel = { .symbols = events->symbols,
                                     .long_size = format.size,
                                     .is_big_endian = events->is_big_endian };
  tacho_printk_format(&kernel, text, arguments, g_string_truncate(events->printed, 0));
  return tacho_span_of_string(events->printed->str);
}

static bool
read_arguments(TachoDatEvents *events, const Layout *layout, TachoByteSpan record, TachoKernelEvent *event)
{
  tacho_kernel_event_clear_fields(event, layout->type->id);
  for (size_t i = 1; i < TACHO_EVENT_FIELDS; i++) {
    const Field *field = &layout->fields[i];
    const TachoArgumentKind kind = layout->type->arguments[i].kind;
    if (!field->is_present)
      continue;
    if (kind == TACHO_ARGUMENT_TEXT ? !read_text(events, field, record, &event->text[i])
                                    : !read_number(events, field, record, &event->number[i]))
      return false;
    if (kind == TACHO_ARGUMENT_STATE)
      event->number[i] = tacho_event_sink_read_state(events->sink, event->number[i]);
    else if (kind == TACHO_ARGUMENT_ADDRESS)
      event->text[i] = tacho_dat_symbols_find(events->symbols, event->number[i]);
  }
  return true;
}

void
tacho_dat_events_read(TachoDatEvents *events, uint32_t buffer, uint32_t cpu, int64_t ts, TachoByteSpan record)
{
  if (tacho_span_size(record) < COMMON_SIZE) {
    tacho_builder_count(events->sink->builder, TACHO_TALLY_MALFORMED);
    return;
  }
  Layout *layout = find_layout(events, record);
  if (layout != NULL && layout->buffer_plus_one == 0)
    layout->buffer_plus_one = buffer + 1;
  if (layout != NULL && layout->buffer_plus_one != buffer + 1)
    return;

  const int32_t tid = (int32_t)tacho_dat_number_at(record.at + PID_OFFSET, 4, events->is_big_endian);
  const TachoStringId thread_name =
      GPOINTER_TO_UINT(g_hash_table_lookup(events->names, GINT_TO_POINTER(tid)));
  const Record source = { events, layout, record };
  TachoSinkEvent item = { .cpu = cpu,
                          .name = layout != NULL ? layout->name : tacho_span_of_string("unknown"),
                          .type = layout != NULL ? layout->type : NULL,
                          .event = { .ts = ts, .pid = tid, .flags = record.at[FLAGS_OFFSET] },
                          .thread_name =
                              tacho_span_of_string(tacho_string_pool_get(events->texts, thread_name)),
                          .write_fields = write_fields,
                          .source = &source };
  if (item.type != NULL && !read_arguments(events, layout, record, &item.event)) {
    tacho_builder_count(events->sink->builder, TACHO_TALLY_MALFORMED);
    return;
  }
  if (item.type == NULL && layout != NULL) {
    item.event.text[TACHO_PRINT_TEXT] = format_printk(&source);
    if (!tacho_span_is_empty(item.event.text[TACHO_PRINT_TEXT]))
      item.type = tacho_event_type_find(tacho_span_of_string("print"));
  }
  tacho_event_sink_add(events->sink, &item);
}

static bool
is_idle_thread(TachoByteSpan name, uint64_t tid, uint64_t *cpu)
{
  return tid == 0 && tacho_text_take(&name, "swapper/") && tacho_text_take_digits(&name, 10, cpu);
}

bool
tacho_dat_events_find_cpu(TachoDatEvents *events, TachoByteSpan record, uint32_t *cpu)
{
  if (tacho_span_size(record) < COMMON_SIZE)
    return false;
  const Layout *layout = find_layout(events, record);
  const TachoEventId id = layout != NULL && layout->type != NULL ? layout->type->id : TACHO_EVENT_OTHER;
  TachoKernelEvent event = { 0 };
  if ((id != TACHO_EVENT_CPU_IDLE && id != TACHO_EVENT_SCHED_SWITCH) ||
      !read_arguments(events, layout, record, &event))
    return false;
  uint64_t number = event.number[TACHO_CPU_STATE_CPU];
  if (id == TACHO_EVENT_SCHED_SWITCH &&
      !is_idle_thread(event.text[TACHO_SWITCH_PREV_COMM], event.number[TACHO_SWITCH_PREV_PID], &number) &&
      !is_idle_thread(event.text[TACHO_SWITCH_NEXT_COMM], event.number[TACHO_SWITCH_NEXT_PID], &number))
    return false;
  if (number < TACHO_MAX_CPUS)
    *cpu = (uint32_t)number;
  return number < TACHO_MAX_CPUS;
}
