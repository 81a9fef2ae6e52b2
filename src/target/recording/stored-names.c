#include "target/recording/stored-names.h"

#include "analysis/profile/symbols.h"
#include "proto/fields.h"
#include "proto/trace.pb-c.h"

#define SET(field, value) .has_##field = true, .field = (value)
#define MESSAGE(name) .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__##name##__descriptor)

enum {
  ADDRESSES_PER_PACKET = 4096
};

static void
free_address(gpointer data)
{
  Pftrace__ModuleSymbols__AddressSymbols *address = data;
  for (size_t i = 0; i < address->n_lines; i++) {
    g_free(address->lines[i]->source_file_name);
    g_free(address->lines[i]);
  }
  g_free(address->lines);
  g_free(address);
}

static Pftrace__ModuleSymbols__AddressSymbols *
describe_frame(const TachoTrace *trace, const TachoSymbols *symbols, uint32_t frame)
{
  uint32_t count;
  const char *place;
  const TachoFunctionId *functions = tacho_symbols_get_frame(symbols, frame, &count, &place);
  Pftrace__ModuleSymbols__AddressSymbols *address = g_new(Pftrace__ModuleSymbols__AddressSymbols, 1);
  *address = (Pftrace__ModuleSymbols__AddressSymbols){
    MESSAGE(module_symbols__address_symbols),
    SET(address, tacho_stacks_frame(&trace->stacks, frame)->address), .n_lines = count,
    .lines = g_new(Pftrace__ModuleSymbols__Line *, count)
  };
  for (uint32_t i = 0; i < count; i++) {
    Pftrace__ModuleSymbols__Line line = { MESSAGE(module_symbols__line),
                                          .function_name =
                                              (char *)tacho_symbols_get(symbols, functions[i])->symbol };
    const char *colon = i == 0 && place != NULL ? strrchr(place, ':') : NULL;
    if (colon != NULL) {
      line.source_file_name = g_strndup(place, (gsize)(colon - place));
      line.has_line_number = true;
      line.line_number = (uint32_t)g_ascii_strtoull(colon + 1, NULL, 10);
    }
    address->lines[i] = g_memdup2(&line, sizeof line);
  }
  return address;
}

static void
flush_module(GByteArray *bytes, const TachoTrace *trace, uint32_t id, GPtrArray *addresses)
{
  const TachoModule *module = tacho_stacks_module(&trace->stacks, id);
  g_autoptr(GByteArray) build_id = g_byte_array_new();
  for (const char *hex = tacho_trace_string(trace, module->build_id);
       hex != NULL && hex[0] != '\0' && hex[1] != '\0'; hex += 2)
    g_byte_array_append(
        build_id, &(uint8_t){ (uint8_t)(16 * g_ascii_xdigit_value(hex[0]) + g_ascii_xdigit_value(hex[1])) },
        1);
  Pftrace__ModuleSymbols symbols = { MESSAGE(module_symbols),
                                     .path = (char *)tacho_trace_string(trace, module->path),
                                     .has_build_id = build_id->len > 0,
                                     .build_id = { build_id->len, build_id->data },
                                     .n_address_symbols = addresses->len,
                                     .address_symbols = (void *)addresses->pdata };
  Pftrace__TracePacket packet = { MESSAGE(trace_packet),
                                  SET(trusted_packet_sequence_id, TACHO_SERVICE_SEQUENCE),
                                  .module_symbols = &symbols };
  const Pftrace__Trace whole = { MESSAGE(trace), .n_packet = 1,
                                 .packet = (Pftrace__TracePacket *[]){ &packet } };
  const guint used = bytes->len;
  g_byte_array_set_size(bytes, used + (guint)pftrace__trace__get_packed_size(&whole));
  pftrace__trace__pack(&whole, bytes->data + used);
  g_ptr_array_set_size(addresses, 0);
}

GBytes *
tacho_stored_names_pack(const TachoTrace *trace, const char *copies_or_null, GCancellable *cancellable)
{
  const TachoStacks *stacks = &trace->stacks;
  g_autoptr(TachoSymbols) symbols =
      tacho_record_set_count(&stacks->frames) > 1
          ? tacho_symbols_resolve(trace, (const char *[]){ copies_or_null, NULL }, cancellable)
          : NULL;
  if (symbols == NULL)
    return NULL;
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autoptr(GPtrArray) by_module = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  while (by_module->len < tacho_record_set_count(&stacks->modules))
    g_ptr_array_add(by_module, g_ptr_array_new_with_free_func(free_address));
  for (uint32_t id = 0; id < tacho_record_set_count(&stacks->frames); id++) {
    const TachoStackFrame *frame = tacho_stacks_frame(stacks, id);
    GPtrArray *addresses = g_ptr_array_index(by_module, frame->module);
    /* Without a build id, a file here only happens to have the path of the one there. */
    const bool is_same_file =
        copies_or_null == NULL || tacho_stacks_module(stacks, frame->module)->build_id != TACHO_NO_STRING;
    if (is_same_file && tacho_symbols_is_from_file(symbols, id))
      g_ptr_array_add(addresses, describe_frame(trace, symbols, id));
    if (addresses->len == ADDRESSES_PER_PACKET)
      flush_module(bytes, trace, frame->module, addresses);
  }
  for (uint32_t module = 0; module < by_module->len; module++)
    if (((GPtrArray *)g_ptr_array_index(by_module, module))->len > 0)
      flush_module(bytes, trace, module, g_ptr_array_index(by_module, module));
  return bytes->len > 0 ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}
