#include "import/perfetto/packets/call-stacks.h"

#include "import/pending/intern.h"
#include "proto/interned-fields.h"
#include "proto/sample-fields.h"

enum {
  MAX_BUILD_ID_BYTES = 64,
  MAX_INLINED = 64,
};

/* Reads a repeated number, packed or not. */
typedef struct {
  TachoByteSpan message;
  uint32_t number;
  TachoByteSpan packed;
} Numbers;

static bool
next_number(Numbers *numbers, uint64_t *value)
{
  for (TachoWireField field; !tacho_wire_varint(&numbers->packed, value);) {
    if (!tacho_wire_next(&numbers->message, &field))
      return false;
    if (field.number == numbers->number && field.type == TACHO_WIRE_VARINT) {
      *value = field.value;
      break;
    }
    if (field.number == numbers->number && field.type == TACHO_WIRE_BYTES)
      numbers->packed = field.body;
  }
  return true;
}

static TachoStringId
add_hex(TachoTrace *trace, TachoByteSpan message, uint32_t number)
{
  static const char digits[] = "0123456789abcdef";
  char hex[2 * MAX_BUILD_ID_BYTES];
  TachoWireField bytes = { 0 };
  tacho_wire_find(message, number, &bytes);
  const size_t size = MIN(tacho_span_size(bytes.body), MAX_BUILD_ID_BYTES);
  for (size_t i = 0; i < size; i++) {
    hex[2 * i] = digits[bytes.body.at[i] >> 4];
    hex[2 * i + 1] = digits[bytes.body.at[i] & 15];
  }
  return tacho_string_pool_add(trace->strings, hex, 2 * size);
}

static uint32_t
read_text(const TachoSequenceState *state, TachoTrace *trace, TachoByteSpan entry)
{
  return tacho_intern_field(trace->strings, entry, TACHO_INTERNED_ENTRY_TEXT);
}

static uint32_t
read_build_id(const TachoSequenceState *state, TachoTrace *trace, TachoByteSpan entry)
{
  return add_hex(trace, entry, TACHO_INTERNED_ENTRY_TEXT);
}

static uint32_t
read_mapping(const TachoSequenceState *state, TachoTrace *trace, TachoByteSpan entry)
{
  g_autoptr(GString) path = g_string_new(NULL);
  Numbers parts = { entry, TACHO_MAPPING_PATH_PARTS };
  for (uint64_t iid; path->len <= TACHO_MAX_STRING_LENGTH && next_number(&parts, &iid);) {
    const char *part = tacho_trace_string(trace, tacho_sequence_find(state, TACHO_INTERNED_PATH_PART, iid));
    if (part != NULL)
      g_string_append_printf(path, "%s%s", *part == '/' ? "" : "/", part);
  }
  const TachoModule module = {
    tacho_string_pool_add(trace->strings, path->str, path->len),
    tacho_sequence_find(state, TACHO_INTERNED_BUILD_ID, tacho_wire_number(entry, TACHO_MAPPING_BUILD_ID)),
  };
  return tacho_record_set_add(&trace->stacks.modules, &module);
}

static uint32_t
read_frame(const TachoSequenceState *state, TachoTrace *trace, TachoByteSpan entry)
{
  const TachoStackFrame frame = {
    tacho_wire_number(entry, TACHO_STACK_FRAME_ADDRESS),
    tacho_sequence_find(state, TACHO_INTERNED_MAPPING, tacho_wire_number(entry, TACHO_STACK_FRAME_MAPPING)),
    tacho_sequence_find(state, TACHO_INTERNED_FUNCTION_NAME,
                        tacho_wire_number(entry, TACHO_STACK_FRAME_NAME)),
  };
  return tacho_record_set_add(&trace->stacks.frames, &frame);
}

/* A frame that is missing becomes the unknown one, so that its caller does not seem to call its callee. */
static uint32_t
read_callstack(const TachoSequenceState *state, TachoTrace *trace, TachoByteSpan entry)
{
  TachoStackId stack = TACHO_NO_STACK;
  Numbers frames = { entry, TACHO_CALLSTACK_FRAMES };
  for (uint64_t iid; next_number(&frames, &iid);) {
    const TachoCall call = { stack, tacho_sequence_find(state, TACHO_INTERNED_FRAME, iid) };
    stack = tacho_record_set_add(&trace->stacks.calls, &call);
  }
  return stack;
}

void
tacho_call_stacks_read_interned(TachoSequenceState *state, TachoTrace *trace, TachoByteSpan interned_data)
{
  /* Each refers to those before it, whatever their order in the message. */
  static const struct {
    uint32_t number;
    TachoInterned kind;
    uint32_t (*read)(const TachoSequenceState *state, TachoTrace *trace, TachoByteSpan entry);
  } parts[] = {
    { TACHO_INTERNED_DATA_FUNCTION_NAMES, TACHO_INTERNED_FUNCTION_NAME, read_text },
    { TACHO_INTERNED_DATA_MAPPING_PATHS, TACHO_INTERNED_PATH_PART, read_text },
    { TACHO_INTERNED_DATA_BUILD_IDS, TACHO_INTERNED_BUILD_ID, read_build_id },
    { TACHO_INTERNED_DATA_MAPPINGS, TACHO_INTERNED_MAPPING, read_mapping },
    { TACHO_INTERNED_DATA_FRAMES, TACHO_INTERNED_FRAME, read_frame },
    { TACHO_INTERNED_DATA_CALLSTACKS, TACHO_INTERNED_CALLSTACK, read_callstack },
  };
  for (size_t i = 0; !tacho_span_is_empty(interned_data) && i < G_N_ELEMENTS(parts); i++) {
    TachoByteSpan rest = interned_data;
    for (TachoWireField field; tacho_wire_next(&rest, &field);)
      if (field.number == parts[i].number && field.type == TACHO_WIRE_BYTES)
        tacho_sequence_remember(state, parts[i].kind, field.body, parts[i].read(state, trace, field.body));
  }
}

static bool
add_address(TachoTrace *trace, uint32_t module, TachoByteSpan message)
{
  const uint64_t address = tacho_wire_number(message, TACHO_ADDRESS_SYMBOLS_ADDRESS);
  TachoStringId names[MAX_INLINED];
  uint32_t count = 0;
  TachoSourceLine line = { TACHO_NO_STRING };
  for (TachoWireField field; tacho_wire_next(&message, &field);) {
    const TachoStringId name =
        field.number == TACHO_ADDRESS_SYMBOLS_LINES
            ? tacho_intern_field(trace->strings, field.body, TACHO_SYMBOL_LINE_FUNCTION)
            : TACHO_NO_STRING;
    /* A symbolizer gives line 0 where it knows none. */
    if (name != TACHO_NO_STRING && count == 0 &&
        (line.number = (uint32_t)tacho_wire_number(field.body, TACHO_SYMBOL_LINE_NUMBER)) > 0)
      line.file = tacho_intern_field(trace->strings, field.body, TACHO_SYMBOL_LINE_FILE);
    /* The last is the function that was really called, so it always gets a place. */
    if (name != TACHO_NO_STRING)
      names[count < MAX_INLINED ? count++ : count - 1] = name;
  }
  if (count > 0) {
    tacho_stacks_add_symbol(&trace->stacks, module, address, names, count);
    tacho_stacks_set_line(&trace->stacks, module, address, line);
  }
  return tacho_span_is_empty(message);
}

bool
tacho_call_stacks_add_symbols(TachoTrace *trace, TachoByteSpan module_symbols)
{
  const TachoModule key = { tacho_intern_field(trace->strings, module_symbols, TACHO_MODULE_SYMBOLS_PATH),
                            add_hex(trace, module_symbols, TACHO_MODULE_SYMBOLS_BUILD_ID) };
  const uint32_t module = tacho_record_set_add(&trace->stacks.modules, &key);
  bool is_sound = true;
  for (TachoWireField field; tacho_wire_next(&module_symbols, &field);)
    if (field.number == TACHO_MODULE_SYMBOLS_ADDRESSES)
      is_sound &= add_address(trace, module, field.body);
  return is_sound && tacho_span_is_empty(module_symbols);
}
