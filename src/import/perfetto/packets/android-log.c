#include "import/perfetto/packets/android-log.h"

#include "import/pending/intern.h"
#include "proto/log-fields.h"

/* Field numbers, each after its message. */
enum {
  ARG_NAME = 1,
  ARG_INTEGER = 2,
  ARG_REAL = 3,
  ARG_TEXT = 4,
};

enum {
  PRIORITY_INFO = 4
};

static void
append_body(GString *text, const TachoWireField *field)
{
  g_string_append_len(text, (const char *)field->body.at, (gssize)tacho_span_size(field->body));
}

/* Entries of the binary log have arguments in place of a message. */
static void
append_arg(GString *text, TachoByteSpan arg)
{
  TachoWireField field;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (!tacho_wire_find(arg, ARG_NAME, &field))
    return;
  append_body(g_string_append(text, text->len > 0 ? " " : ""), &field);
  g_string_append_c(text, '=');
  if (tacho_wire_find(arg, ARG_TEXT, &field)) {
    append_body(g_string_append_c(text, '"'), &field);
    g_string_append_c(text, '"');
  } else if (tacho_wire_find(arg, ARG_INTEGER, &field)) {
    g_string_append_printf(text, "%" G_GINT64_FORMAT, (int64_t)field.value);
  } else if (tacho_wire_find(arg, ARG_REAL, &field)) {
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%f", tacho_field_real(&field)));
  }
}

static TachoStringId
read_message(TachoStringPool *strings, TachoByteSpan entry)
{
  g_autoptr(GString) text = g_string_new(NULL);
  TachoWireField field;
  if (tacho_wire_find(entry, TACHO_LOG_EVENT_MESSAGE, &field))
    append_body(text, &field);
  while (tacho_wire_next(&entry, &field))
    if (field.number == TACHO_LOG_EVENT_ARG)
      append_arg(text, field.body);
  return tacho_string_pool_add(strings, text->str, text->len);
}

typedef struct {
  int64_t ts;
  uint8_t priority;
  TachoStringId tag;
  TachoStringId message;
} Line;

static bool
add_line(TachoBuilder *builder, const Line *line, int32_t tid, int32_t pid)
{
  TachoTaskLog *tasks = tacho_builder_get_task_log(builder);
  TachoLog *log = &tacho_builder_get_trace(builder)->log;
  if (!tacho_rows_reserve(&log->rows, 1))
    return false;
  const uint32_t row = log->rows.count++;
  log->rows.ts[row] = line->ts;
  log->thread[row] = tid != 0 ? tacho_task_log_intern_tid(tasks, tid) : TACHO_NO_TASK;
  log->priority[row] = line->priority != 0 ? line->priority : PRIORITY_INFO;
  log->tag[row] = line->tag;
  log->message[row] = line->message;
  return tid == 0 || tacho_task_log_append(tasks, line->ts, TACHO_TASK_IN_PROCESS, log->thread[row], pid);
}

static bool
add_entry(TachoBuilder *builder, int64_t ts, TachoByteSpan entry)
{
  TachoStringPool *strings = tacho_builder_get_trace(builder)->strings;
  const Line line = { .ts = ts,
                      .priority = (uint8_t)tacho_wire_number(entry, TACHO_LOG_EVENT_PRIORITY),
                      .tag = tacho_intern_field(strings, entry, TACHO_LOG_EVENT_TAG),
                      .message = read_message(strings, entry) };
  return add_line(builder, &line, (int32_t)tacho_wire_number(entry, TACHO_LOG_EVENT_TID),
                  (int32_t)tacho_wire_number(entry, TACHO_LOG_EVENT_PID));
}

bool
tacho_android_log_add(TachoBuilder *builder, TachoClocks *clocks, TachoByteSpan android_log)
{
  TachoClockPath path;
  const bool has_path = tacho_clocks_find_path(clocks, TACHO_CLOCK_REALTIME, &path);
  tacho_builder_count(builder, has_path ? TACHO_TALLY_LOG : TACHO_TALLY_NO_CLOCK);
  for (TachoWireField field; tacho_wire_next(&android_log, &field);) {
    int64_t ts;
    if (field.number != TACHO_ANDROID_LOG_EVENT || !has_path)
      continue;
    if (tacho_clock_path_convert(&path, tacho_wire_number(field.body, TACHO_LOG_EVENT_TIMESTAMP), &ts))
      tacho_builder_require_memory(builder, add_entry(builder, ts, field.body));
    else
      tacho_builder_count(builder, TACHO_TALLY_MALFORMED);
  }
  return tacho_span_is_empty(android_log);
}

typedef struct {
  Line line;
  const TachoDescribedTrack *writer;
} Message;

GArray *
tacho_log_messages_new(void)
{
  return g_array_new(FALSE, FALSE, sizeof(Message));
}

/* As in Perfetto, its place in the source is its tag. */
void
tacho_log_messages_add(GArray *messages, TachoStringPool *strings, const TachoSequenceState *state,
                       const TachoDescribedTrack *writer, int64_t ts, TachoByteSpan log_message)
{
  const uint64_t source = tacho_wire_number(log_message, TACHO_LOG_MESSAGE_SOURCE_IID);
  const TachoStringId file = tacho_sequence_find(state, TACHO_INTERNED_SOURCE_FILE, source);
  g_autofree char *place = g_strdup_printf("%s:%u", tacho_string_pool_get(strings, file),
                                           tacho_sequence_find(state, TACHO_INTERNED_SOURCE_LINE, source));
  const Line line = { .ts = ts,
                      .priority = (uint8_t)tacho_wire_number(log_message, TACHO_LOG_MESSAGE_PRIORITY),
                      .tag = file != TACHO_NO_STRING ? tacho_string_pool_add_string(strings, place) : file,
                      .message =
                          tacho_sequence_find(state, TACHO_INTERNED_LOG_MESSAGE,
                                              tacho_wire_number(log_message, TACHO_LOG_MESSAGE_BODY_IID)) };
  g_array_append_vals(messages, &(Message){ line, writer }, 1);
}

void
tacho_log_messages_finish(const GArray *messages, TachoBuilder *builder)
{
  for (guint i = 0; i < messages->len; i++) {
    const Message *message = &g_array_index(messages, Message, i);
    tacho_builder_require_memory(
        builder, add_line(builder, &message->line, message->writer->tid, message->writer->pid));
  }
}
