#include "cut/packed-events.h"

#include "base/text-scan.h"
#include "import/kernel/event-types.h"
#include "proto/generic-fields.h"
#include "proto/perfetto-layouts.h"

static const char *
name_of(const TachoCutter *cutter, const TachoCpu *cpu, uint32_t row)
{
  return ((const TachoEventLayout *)cutter->trace->event_layouts->pdata[cpu->events.layout[row]])->name;
}

static const TachoEventType *
type_of(const TachoCutter *cutter, const TachoCpu *cpu, uint32_t row)
{
  return tacho_event_type_find(tacho_span_of_string(name_of(cutter, cpu, row)));
}

/* Only these get their own message. Readers would make slices and counters of many others, and the range has
 * those already, whole where they cross its edges. */
static bool
is_about_threads(TachoEventId id)
{
  return id == TACHO_EVENT_TASK_NEWTASK || id == TACHO_EVENT_TASK_RENAME ||
         id == TACHO_EVENT_SCHED_WAKEUP_NEW || id == TACHO_EVENT_SCHED_PROCESS_EXEC ||
         id == TACHO_EVENT_SCHED_PROCESS_EXIT || id == TACHO_EVENT_SCHED_PROCESS_FREE ||
         id == TACHO_EVENT_SCHED_BLOCKED_REASON;
}

bool
tacho_cut_wants_packed_event(TachoCutter *cutter, const TachoCpu *cpu, uint32_t row)
{
  const TachoEventType *type = type_of(cutter, cpu, row);
  const TachoEventId id = type != NULL ? type->id : TACHO_EVENT_OTHER;
  if (id == TACHO_EVENT_CPU_FREQUENCY || id == TACHO_EVENT_CPU_FREQUENCY_LIMITS)
    return false;
  if (is_about_threads(id))
    return true;
  const bool is_private =
      cutter->is_anonymous && (id == TACHO_EVENT_PRINT || strcmp(name_of(cutter, cpu, row), "console") == 0);
  const TachoThreadId thread = cpu->events.thread[row];
  const bool is_wanted = !is_private && (thread == TACHO_NO_THREAD || thread == TACHO_IDLE_THREAD ||
                                         tacho_cutter_keeps_thread(cutter, thread));
  cutter->omitted[is_private ? TACHO_OMITTED_LOG : TACHO_OMITTED_EVENTS] += !is_wanted;
  return is_wanted;
}

static void
write_generic(TachoCutter *cutter, const char *name)
{
  TachoPacketWriter *output = &cutter->output;
  tacho_packet_writer_open(output, TACHO_EVENT_GENERIC);
  tacho_packet_writer_text(output, TACHO_GENERIC_NAME, name);
  for (guint i = 0; i < cutter->fields->len; i++) {
    const TachoField *field = &g_array_index(cutter->fields, TachoField, i);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    tacho_packet_writer_open(output, TACHO_GENERIC_FIELD);
    tacho_packet_writer_text(output, TACHO_GENERIC_FIELD_NAME, field->name);
    if (field->type == TACHO_VALUE_TEXT)
      tacho_packet_writer_bytes(output, TACHO_GENERIC_FIELD_TEXT,
                                tacho_cut_names_field(cutter->names, field));
    else if (field->type == TACHO_VALUE_REAL)
      tacho_packet_writer_text(output, TACHO_GENERIC_FIELD_TEXT,
                               g_ascii_dtostr(digits, sizeof digits, field->real));
    else
      tacho_packet_writer_signed(output,
                                 field->type == TACHO_VALUE_INTEGER ? TACHO_GENERIC_FIELD_SIGNED
                                                                    : TACHO_GENERIC_FIELD_UNSIGNED,
                                 field->integer);
    tacho_packet_writer_close(output);
  }
  tacho_packet_writer_close(output);
}

/* Text has it as "msleep+0x18/0x24". */
static uint32_t
intern_symbol(GPtrArray *symbols, TachoByteSpan caller)
{
  const TachoByteSpan name = tacho_text_take_until(&caller, '+');
  for (guint i = 0; i < symbols->len; i++)
    if (tacho_span_equals(name, symbols->pdata[i]))
      return i + 1;
  g_ptr_array_add(symbols, g_strndup((const char *)name.at, tacho_span_size(name)));
  return symbols->len;
}

static void
write_argument(TachoCutter *cutter, uint32_t number, TachoArgumentKind kind, const TachoField *field,
               GPtrArray *symbols)
{
  TachoPacketWriter *output = &cutter->output;
  TachoByteSpan text = field->text;
  uint64_t flags;
  if (field->type != TACHO_VALUE_TEXT && kind == TACHO_ARGUMENT_TEXT) {
    /* A name that is all digits was read as a number. */
    g_autoptr(GString) digits = g_string_new(NULL);
    tacho_field_append_value(field, digits);
    tacho_packet_writer_bytes(output, number,
                              tacho_cut_names_comm(cutter->names, tacho_span_of_string(digits->str)));
  } else if (field->type != TACHO_VALUE_TEXT) {
    if (kind != TACHO_ARGUMENT_ADDRESS)
      tacho_packet_writer_signed(output, number, field->integer);
  } else if (kind == TACHO_ARGUMENT_TEXT) {
    tacho_packet_writer_bytes(output, number, tacho_cut_names_comm(cutter->names, text));
  } else if (kind == TACHO_ARGUMENT_ADDRESS && !tacho_span_is_empty(text)) {
    tacho_packet_writer_number(output, number, intern_symbol(symbols, text));
  } else if (kind == TACHO_ARGUMENT_FLAGS && tacho_text_take_digits(&text, 16, &flags)) {
    tacho_packet_writer_number(output, number, flags);
  }
}

void
tacho_cut_write_packed_event(TachoCutter *cutter, const TachoCpu *cpu, uint32_t row, GPtrArray *symbols)
{
  const TachoEventType *type = type_of(cutter, cpu, row);
  g_array_set_size(cutter->fields, 0);
  tacho_packed_events_read(&cpu->events, cutter->trace->event_layouts, cpu->events.offset[row],
                           cutter->fields);
  if (type == NULL || !is_about_threads(type->id)) {
    if (!tacho_cutter_keeps_thread(cutter, cpu->events.thread[row]))
      tacho_cutter_drop_text_fields(cutter);
    write_generic(cutter, name_of(cutter, cpu, row));
    return;
  }

  /* Perfetto's layout also has the numbers that Tacho does not act on, such as priorities. */
  g_auto(GStrv) layout = g_strsplit(tacho_perfetto_layout_find(type->id), " ", TACHO_EVENT_FIELDS);
  tacho_packet_writer_open(&cutter->output, type->id);
  for (uint32_t number = 1; layout[number] != NULL; number++) {
    const TachoArgument *argument = &type->arguments[number];
    const TachoField *field = tacho_fields_find(cutter->fields, g_strdelimit(layout[number], ":", '\0'));
    if (field == NULL && argument->other_name != NULL)
      field = tacho_fields_find(cutter->fields, argument->other_name);
    if (field != NULL)
      write_argument(cutter, number, argument->kind, field, symbols);
  }
  tacho_packet_writer_close(&cutter->output);
}
