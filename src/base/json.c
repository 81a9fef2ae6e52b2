#include "base/json.h"

#include "base/number.h"

#include <glib/gi18n.h>

enum {
  MAX_DEPTH = 64,
  MAX_VALUES = 250000, /* each takes json-glib about 100 bytes */
  MAX_WARNINGS = 1000,
  UNIT_LENGTH = 6,
};

#define LARGEST_EXACT_DOUBLE 9007199254740992.0

static bool
fail_at(guint line, GError **error)
{
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _("This is not valid JSON (line %u)"), line);
  return false;
}

static bool
fail_leading_zero(guint line, GError **error)
{
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
              _("This is not valid JSON: a number begins with 0 (line %u)"), line);
  return false;
}

/* What "\uXXXX" spells, or -1. */
static int
read_unit(const char *text)
{
  if (text[0] != '\\' || text[1] != 'u')
    return -1;
  int unit = 0;
  for (int i = 2; i < UNIT_LENGTH; i++) {
    if (!g_ascii_isxdigit(text[i]))
      return -1;
    unit = unit * 16 + g_ascii_xdigit_value(text[i]);
  }
  return unit;
}

/* 0 for a broken \u or half a surrogate pair, at which json-glib leaks, or swallows the closing quote. */
static size_t
measure_escape(const char *text)
{
  if (text[1] != 'u')
    return text[1] != '\0' ? 2 : 0;
  const int unit = read_unit(text);
  if (unit < 0xd800 || unit > 0xdfff)
    return unit >= 0 ? UNIT_LENGTH : 0;
  const int low = read_unit(text + UNIT_LENGTH);
  return unit < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? 2 * UNIT_LENGTH : 0;
}

/* Returns the closing quote, or the last character; NULL at a bad escape. */
static const char *
skip_string(const char *text, guint *line)
{
  const char quote = *text;
  while (text[1] != '\0' && *++text != quote) {
    *line += *text == '\n';
    const size_t length = quote == '"' && *text == '\\' ? measure_escape(text) : 1;
    if (length == 0)
      return NULL;
    text += length - 1;
  }
  return text;
}

/* json-glib recurses without a limit. It also takes comments, where a quote would upset this count, and
 * reads 0100 as octal. Of several documents it keeps the last and leaks the rest, so there must be just one
 * object or array. */
static bool
check_text(const char *text, uint32_t longest_string_kib, GError **error)
{
  const char *const start = text;
  int depth = 0;
  uint32_t values = 1;
  for (guint line = 1; *text != '\0'; text++) {
    const char *const token = text;
    const bool opens = *text == '{' || *text == '[';
    if (depth == 0 && !g_ascii_isspace(*text) && (!opens || values > 1))
      return fail_at(line, error);
    line += *text == '\n';
    values += opens || *text == ',';
    depth = MAX(depth + opens - (*text == '}' || *text == ']'), 0);
    if (*text == '"' || *text == '\'')
      text = skip_string(text, &line);

    if (text == NULL || *token == '/')
      return fail_at(line, error);
    if (*token == '0' && g_ascii_isdigit(text[1]) && text > start && strchr(":,[ \t\r\n", text[-1]) != NULL)
      return fail_leading_zero(line, error);
    if (depth > MAX_DEPTH)
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                  _("The JSON is nested more than %d levels deep"), MAX_DEPTH);
    else if (values > MAX_VALUES)
      g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                          _("The JSON has more than 250,000 values"));
    else if (text - token - 1 > (int64_t)longest_string_kib * 1024)
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                  _("A string in the JSON is longer than %u KiB (line %u)"), longest_string_kib, line);
    else
      continue;
    return false;
  }
  return true;
}

static void
note_line(JsonParser *parser, gpointer error, gpointer line)
{
  *(guint *)line = json_parser_get_current_line(parser);
}

JsonNode *
tacho_json_parse(const char *text, uint32_t longest_string_kib, GError **error)
{
  if (!check_text(text, longest_string_kib, error))
    return NULL;
  g_autoptr(JsonParser) parser = json_parser_new();
  guint line = 1;
  g_signal_connect(parser, "error", G_CALLBACK(note_line), &line);
  if (json_parser_load_from_data(parser, text, -1, NULL) && json_parser_get_root(parser) != NULL)
    return json_node_ref(json_parser_get_root(parser));
  fail_at(line, error);
  return NULL;
}

bool
tacho_json_may_warn(GPtrArray *warnings)
{
  if (warnings->len == MAX_WARNINGS)
    g_ptr_array_add(warnings, g_strdup(_("There are more warnings, which are not listed")));
  return warnings->len < MAX_WARNINGS;
}

JsonNode *
tacho_json_member(JsonNode *object, const char *name)
{
  JsonNode *member = object != NULL && JSON_NODE_HOLDS_OBJECT(object)
                         ? json_object_get_member(json_node_get_object(object), name)
                         : NULL;
  return member != NULL && !JSON_NODE_HOLDS_NULL(member) ? member : NULL;
}

JsonArray *
tacho_json_array(JsonNode *node)
{
  return node != NULL && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
}

static GType
value_type(JsonNode *node)
{
  return node != NULL && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_value_type(node) : G_TYPE_NONE;
}

const char *
tacho_json_string(JsonNode *node)
{
  /* json-glib takes octal escapes, which can spell any byte. */
  const char *text = value_type(node) == G_TYPE_STRING ? json_node_get_string(node) : NULL;
  return text != NULL && g_utf8_validate(text, -1, NULL) ? text : NULL;
}

bool
tacho_json_number(JsonNode *node, unsigned base, uint64_t *number)
{
  if (value_type(node) == G_TYPE_INT64 || value_type(node) == G_TYPE_DOUBLE) {
    const double value = json_node_get_double(node);
    if (!(value >= 0 && value <= LARGEST_EXACT_DOUBLE) || (double)(uint64_t)value != value)
      return false;
    *number = (uint64_t)value;
    return true;
  }
  if (tacho_json_string(node) == NULL)
    return false;
  g_autofree char *text = tacho_dup_trimmed(tacho_json_string(node));
  const bool has_prefix = g_ascii_strncasecmp(text, "0x", 2) == 0;
  uint64_t decimal;
  const bool is_decimal = tacho_whole_number_parse(text, &decimal);
  if (is_decimal && (base == 10 || decimal < 10)) {
    *number = decimal;
    return true;
  }
  /* "17" may be the number 17 as text, or 0x17. "0017" and "1f" can only be hex. */
  if (!has_prefix && (base == 10 || (is_decimal && *text != '0')))
    return false;
  guint64 value;
  if (!g_ascii_string_to_unsigned(has_prefix ? text + 2 : text, 16, 0, G_MAXUINT64, &value, NULL))
    return false;
  *number = value;
  return true;
}

bool
tacho_json_boolean(JsonNode *node, bool *value)
{
  const char *text = tacho_json_string(node);
  if (value_type(node) == G_TYPE_BOOLEAN)
    *value = json_node_get_boolean(node);
  else if (text != NULL && (g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0))
    *value = g_ascii_tolower(*text) == 't';
  else
    return false;
  return true;
}
