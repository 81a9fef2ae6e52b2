#include "import/perfetto/packets/stored-warnings.h"

#include "base/format.h"
#include "import/pending/intern.h"
#include "proto/fields.h"
#include "proto/trace.pb-c.h"

#include <glib/gi18n.h>

#define COMMAND_KEY "tacho.command_pid"
#define APP_KEY "tacho.launched_app"

enum {
  /* The text is whatever a file holds, and is shown each time that the file is opened. */
  MAX_MESSAGES = 50,
  MAX_CHARACTERS = 1000,
};

typedef struct {
  const char *prefix; /* of the attributes' keys, which need a number each: Perfetto keeps one value a key */
  const char *problem;
  bool is_warning;
} Kind;

static const Kind warning_kind = { "tacho.warning.", "recording", true };
static const Kind note_kind = { "tacho.note.", "recording_note", false };

static void
free_attribute(gpointer data)
{
  Pftrace__TraceAttributes__Attribute *attribute = data;
  g_free(attribute->key);
  g_free(attribute);
}

static void
add_attributes(GPtrArray *attributes, const Kind *kind, const char *const *texts)
{
  for (guint i = 0; texts[i] != NULL; i++) {
    Pftrace__TraceAttributes__Attribute *attribute = g_new(Pftrace__TraceAttributes__Attribute, 1);
    pftrace__trace_attributes__attribute__init(attribute);
    attribute->key = g_strdup_printf("%s%u", kind->prefix, i + 1);
    attribute->string_value = (char *)texts[i];
    g_ptr_array_add(attributes, attribute);
  }
}

static GBytes *
pack(const GPtrArray *list)
{
  Pftrace__TraceAttributes attributes = PFTRACE__TRACE_ATTRIBUTES__INIT;
  attributes.n_attribute = list->len;
  attributes.attribute = (Pftrace__TraceAttributes__Attribute **)list->pdata;
  Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
  packet.has_trusted_packet_sequence_id = true;
  packet.trusted_packet_sequence_id = TACHO_SERVICE_SEQUENCE;
  packet.trace_attributes = &attributes;
  const Pftrace__Trace trace = { PROTOBUF_C_MESSAGE_INIT(&pftrace__trace__descriptor), 1,
                                 (Pftrace__TracePacket *[]){ &packet } };
  uint8_t *bytes = g_malloc(pftrace__trace__get_packed_size(&trace));
  return g_bytes_new_take(bytes, pftrace__trace__pack(&trace, bytes));
}

GBytes *
tacho_stored_warnings_pack(const char *const *warnings, const char *const *pending)
{
  g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(free_attribute);
  add_attributes(list, &warning_kind, warnings);
  add_attributes(list, &note_kind, pending);
  return pack(list);
}

GBytes *
tacho_stored_launch_pack(int32_t command_pid, const char *app)
{
  g_autofree char *digits = g_strdup_printf("%d", command_pid);
  Pftrace__TraceAttributes__Attribute attribute = PFTRACE__TRACE_ATTRIBUTES__ATTRIBUTE__INIT;
  attribute.key = (char *)(command_pid != 0 ? COMMAND_KEY : APP_KEY);
  attribute.string_value = command_pid != 0 ? digits : (char *)app;
  g_autoptr(GPtrArray) list = g_ptr_array_new();
  g_ptr_array_add(list, &attribute);
  return pack(list);
}

static char *
dup_message(const char *text)
{
  g_autofree char *line = tacho_printable(text);
  const bool is_long = g_utf8_strlen(line, -1) > MAX_CHARACTERS;
  if (is_long)
    *g_utf8_offset_to_pointer(line, MAX_CHARACTERS) = '\0';
  g_autofree char *shown = g_strconcat(line, is_long ? "…" : "", NULL);
  /* Translators: %s is a warning that was given when the trace was recorded. */
  return g_strdup_printf(_("From the recording: %s"), shown);
}

static void
add(TachoTrace *trace, const Kind *kind, const char *text)
{
  g_autofree char *message = dup_message(text);
  guint count = 0;
  for (guint i = 0; i < trace->problems->len; i++) {
    const TachoProblem *problem = &g_array_index(trace->problems, TachoProblem, i);
    if (strcmp(problem->message, message) == 0)
      return;
    count += strcmp(problem->key, kind->problem) == 0;
  }
  if (count <= MAX_MESSAGES)
    tacho_trace_add_problem(trace, kind->problem, kind->is_warning, "%s",
                            count < MAX_MESSAGES ? message
                                                 : _("The recording left more messages than are shown"));
}

bool
tacho_stored_warnings_import(TachoTrace *trace, TachoByteSpan attributes)
{
  Pftrace__TraceAttributes *message =
      pftrace__trace_attributes__unpack(NULL, tacho_span_size(attributes), attributes.at);
  if (message == NULL)
    return false;
  for (size_t i = 0; i < message->n_attribute; i++) {
    const Pftrace__TraceAttributes__Attribute *attribute = message->attribute[i];
    gint64 pid;
    if (attribute->key == NULL || attribute->string_value == NULL)
      continue;
    if (g_str_has_prefix(attribute->key, warning_kind.prefix))
      add(trace, &warning_kind, attribute->string_value);
    else if (g_str_has_prefix(attribute->key, note_kind.prefix))
      add(trace, &note_kind, attribute->string_value);
    else if (strcmp(attribute->key, APP_KEY) == 0)
      trace->launched_app = tacho_intern(trace->strings, tacho_span_of_string(attribute->string_value));
    else if (strcmp(attribute->key, COMMAND_KEY) == 0 &&
             g_ascii_string_to_signed(attribute->string_value, 10, 1, INT32_MAX, &pid, NULL))
      trace->command_pid = (int32_t)pid;
  }
  pftrace__trace_attributes__free_unpacked(message, NULL);
  return true;
}

void
tacho_stored_warnings_add(TachoTrace *trace, const char *warning)
{
  /* It may go on, with words that were not to be stored. */
  g_autofree char *message = dup_message(warning);
  for (guint i = 0; i < trace->problems->len; i++) {
    TachoProblem *problem = &g_array_index(trace->problems, TachoProblem, i);
    if (g_str_has_prefix(message, problem->message)) {
      g_free(problem->message);
      problem->message = g_steal_pointer(&message);
      return;
    }
  }
  add(trace, &warning_kind, warning);
}
