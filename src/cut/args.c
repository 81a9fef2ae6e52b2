#include "cut/args.h"

#include "proto/track-fields.h"

#define DEBUG_PREFIX "debug."

static void
write_value(TachoCutter *cutter, const TachoField *field)
{
  static const uint32_t numbers[] = { [TACHO_VALUE_INTEGER] = TACHO_ANNOTATION_INTEGER,
                                      [TACHO_VALUE_UNSIGNED] = TACHO_ANNOTATION_UNSIGNED,
                                      [TACHO_VALUE_POINTER] = TACHO_ANNOTATION_POINTER,
                                      [TACHO_VALUE_BOOLEAN] = TACHO_ANNOTATION_BOOLEAN };
  TachoPacketWriter *output = &cutter->output;
  if (field->type == TACHO_VALUE_TEXT)
    tacho_packet_writer_bytes(output, TACHO_ANNOTATION_TEXT, tacho_cut_names_field(cutter->names, field));
  else if (field->type == TACHO_VALUE_REAL)
    tacho_packet_writer_real(output, TACHO_ANNOTATION_REAL, field->real);
  else if (field->type == TACHO_VALUE_NULL)
    tacho_packet_writer_text(output, TACHO_ANNOTATION_JSON, "null");
  else
    tacho_packet_writer_signed(output, numbers[field->type], field->integer);
}

static bool
is_below(const char *key, const char *path, size_t length)
{
  return strncmp(key, path, length) == 0 && (key[length] == '.' || key[length] == '[');
}

/* The part of a flat key such as "sizes[0].width" that begins at `from`, and all that follows below it.
 * Returns the next field. */
static guint
write_node(TachoCutter *cutter, guint index, size_t from)
{
  const GArray *fields = cutter->fields;
  TachoPacketWriter *output = &cutter->output;
  const char *key = g_array_index(fields, TachoField, index).name;
  const char *name = key + from + (key[from] == '.' || key[from] == '[');
  const bool is_deepest = output->depth + 1 == TACHO_PACKET_MAX_DEPTH;
  const size_t length = (size_t)(name - key) + (is_deepest ? strlen(name) : strcspn(name, ".["));
  const bool is_outermost =
      from == 0 || (g_str_has_prefix(key, DEBUG_PREFIX) && from + 1 == strlen(DEBUG_PREFIX));
  const bool is_item = !is_outermost && key[from] == '[';
  if (is_outermost)
    tacho_packet_writer_open(output, TACHO_TRACK_EVENT_ANNOTATION);
  else
    tacho_packet_writer_open(output, is_item ? TACHO_ANNOTATION_ITEM : TACHO_ANNOTATION_MEMBER);
  if (!is_item)
    tacho_packet_writer_bytes(
        output, TACHO_ANNOTATION_NAME,
        tacho_cut_names_text(cutter->names,
                             (TachoByteSpan){ (const uint8_t *)name, (const uint8_t *)key + length }));
  tacho_packet_writer_nonzero(output, TACHO_SAVED_FIELD, from == 0);

  if (key[length] == '\0')
    write_value(cutter, &g_array_index(fields, TachoField, index++));
  else
    while (index < fields->len && is_below(g_array_index(fields, TachoField, index).name, key, length))
      index = write_node(cutter, index, length);
  tacho_packet_writer_close(output);
  return index;
}

void
tacho_cut_write_args(TachoCutter *cutter)
{
  for (guint index = 0; index < cutter->fields->len;) {
    const char *key = g_array_index(cutter->fields, TachoField, index).name;
    if (cutter->is_anonymous && g_str_has_prefix(key, "track_event.log_message.")) {
      cutter->omitted[TACHO_OMITTED_LOG]++;
      index++;
    } else {
      index = write_node(cutter, index, g_str_has_prefix(key, DEBUG_PREFIX) ? strlen(DEBUG_PREFIX) - 1 : 0);
    }
  }
}
