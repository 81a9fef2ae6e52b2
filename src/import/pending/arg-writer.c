#include "import/pending/arg-writer.h"

#include "base/text-scan.h"
#include "import/pending/intern.h"

void
tacho_arg_writer_init(TachoArgWriter *writer, TachoTrace *trace)
{
  *writer = (TachoArgWriter){ .trace = trace,
                              .key = g_string_new(NULL),
                              .plain_extras = g_hash_table_new(NULL, NULL),
                              .first_arg = trace->args->len };
}

void
tacho_arg_writer_clear(TachoArgWriter *writer)
{
  g_string_free(writer->key, TRUE);
  g_hash_table_unref(writer->plain_extras);
}

size_t
tacho_arg_writer_enter(TachoArgWriter *writer, TachoByteSpan name)
{
  const size_t mark = writer->key->len;
  if (mark > 0)
    g_string_append_c(writer->key, '.');
  if (!tacho_span_is_empty(name))
    g_string_append_len(writer->key, (const char *)name.at,
                        (gssize)MIN(tacho_span_size(name), TACHO_MAX_STRING_LENGTH + 1));
  return mark;
}

size_t
tacho_arg_writer_enter_item(TachoArgWriter *writer, uint32_t index)
{
  const size_t mark = writer->key->len;
  char text[sizeof "[4294967295]"], *end = text + sizeof text, *at = end;
  *--at = ']';
  do
    *--at = (char)('0' + index % 10);
  while ((index /= 10) > 0);
  *--at = '[';
  g_string_append_len(writer->key, at, end - at);
  return mark;
}

void
tacho_arg_writer_leave(TachoArgWriter *writer, size_t mark)
{
  g_string_truncate(writer->key, mark);
}

void
tacho_arg_writer_add(TachoArgWriter *writer, TachoArg value)
{
  value.key = tacho_string_pool_add(writer->trace->strings, writer->key->str, writer->key->len);
  g_array_append_val(writer->trace->args, value);
}

void
tacho_arg_writer_add_text(TachoArgWriter *writer, TachoByteSpan text)
{
  tacho_arg_writer_add(
      writer, (TachoArg){ .type = TACHO_VALUE_TEXT, .text = tacho_intern(writer->trace->strings, text) });
}

TachoArg
tacho_arg_parse_number(TachoByteSpan text)
{
  TachoByteSpan digits = text;
  const bool is_negative = tacho_text_take(&digits, "-");
  uint64_t size;
  if (tacho_text_take_digits(&digits, 10, &size) && tacho_span_is_empty(digits) &&
      (!is_negative || size <= INT64_MAX))
    return (TachoArg){ .type = size <= INT64_MAX ? TACHO_VALUE_INTEGER : TACHO_VALUE_UNSIGNED,
                       .integer = (int64_t)(is_negative ? -size : size) };
  const double real = tacho_field_get_number(&(TachoField){ .type = TACHO_VALUE_TEXT, .text = text });
  return (TachoArg){ .type = isnan(real) ? TACHO_VALUE_NULL : TACHO_VALUE_REAL, .real = real };
}

void
tacho_arg_writer_add_json(TachoArgWriter *writer, const TachoJsonToken *value)
{
  TachoArg arg = { .type = TACHO_VALUE_NULL };
  uint32_t index = 0;
  if (value->type >= TACHO_JSON_ARRAY) {
    for (const TachoJsonToken *member = value + 1; member < value + value->size; member += member->size) {
      const size_t mark = value->type == TACHO_JSON_OBJECT
                              ? tacho_arg_writer_enter(writer, tacho_json_key(member))
                              : tacho_arg_writer_enter_item(writer, index++);
      tacho_arg_writer_add_json(writer, member);
      tacho_arg_writer_leave(writer, mark);
    }
    return;
  }
  if (value->type == TACHO_JSON_NUMBER)
    arg = tacho_arg_parse_number(tacho_json_text(value));
  else if (value->type == TACHO_JSON_TRUE || value->type == TACHO_JSON_FALSE)
    arg = (TachoArg){ .type = TACHO_VALUE_BOOLEAN, .integer = value->type == TACHO_JSON_TRUE };
  if (arg.type == TACHO_VALUE_NULL && value->type != TACHO_JSON_NULL)
    tacho_arg_writer_add_text(writer, tacho_json_text(value));
  else
    tacho_arg_writer_add(writer, arg);
}

TachoExtraId
tacho_arg_writer_finish(TachoArgWriter *writer, TachoSliceExtra like)
{
  GArray *extras = writer->trace->slice_extras;
  like.first_arg = writer->first_arg;
  like.arg_count = writer->trace->args->len - writer->first_arg;
  writer->first_arg = writer->trace->args->len;
  if (like.arg_count == 0 && like.thread_start == TACHO_NO_THREAD_TIME &&
      like.thread_duration == TACHO_NO_THREAD_TIME) {
    gpointer category = GUINT_TO_POINTER(like.category);
    const TachoExtraId known = GPOINTER_TO_UINT(g_hash_table_lookup(writer->plain_extras, category));
    if (known != TACHO_NO_EXTRA || like.category == TACHO_NO_STRING)
      return known;
    g_hash_table_insert(writer->plain_extras, category, GUINT_TO_POINTER(extras->len));
  }
  return g_array_append_val(extras, like)->len - 1;
}
