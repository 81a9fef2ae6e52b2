#include "setup/store/json-fields.h"

#include "base/format.h"

#include <glib/gi18n.h>

void
tacho_read_drop(const TachoJsonReader *reader, const char *key, const char *format, ...)
{
  if (!tacho_json_may_warn(reader->dropped))
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *message = g_strdup_printf("%s%s: %s", reader->path, key, reason);
  g_ptr_array_add(reader->dropped, tacho_printable(message));
}

JsonNode *
tacho_read_take(const TachoJsonReader *reader, const char *key)
{
  JsonNode *node = tacho_json_member(reader->object, key);
  if (node == NULL)
    return NULL;
  json_node_ref(node);
  json_object_remove_member(json_node_get_object(reader->object), key);
  return node;
}

static void
drop_unknown(JsonObject *object, const char *key, JsonNode *node, gpointer reader)
{
  if (!JSON_NODE_HOLDS_NULL(node))
    tacho_read_drop(reader, key, _("This key is unknown, so it is ignored"));
}

void
tacho_read_drop_unknown(const TachoJsonReader *reader)
{
  if (reader->object != NULL)
    json_object_foreach_member(json_node_get_object(reader->object), drop_unknown, (gpointer)reader);
}

static void
drop_invalid(const TachoJsonReader *reader, const char *key, const JsonNode *node)
{
  if (node != NULL)
    tacho_read_drop(reader, key, _("The value is not valid, so the default is used"));
}

void
tacho_read_bool(const TachoJsonReader *reader, const char *key, bool *value)
{
  g_autoptr(JsonNode) node = tacho_read_take(reader, key);
  if (!tacho_json_boolean(node, value))
    drop_invalid(reader, key, node);
}

void
tacho_read_number(const TachoJsonReader *reader, const char *key, uint64_t least, uint64_t most,
                  uint64_t *value)
{
  g_autoptr(JsonNode) node = tacho_read_take(reader, key);
  uint64_t number;
  if (tacho_json_number(node, 10, &number) && number >= least && number <= most)
    *value = number;
  else
    drop_invalid(reader, key, node);
}

void
tacho_read_text(const TachoJsonReader *reader, const char *key, char **value)
{
  g_autoptr(JsonNode) node = tacho_read_take(reader, key);
  const char *text = tacho_json_string(node);
  uint64_t number = 0;
  if (text == NULL && !tacho_json_number(node, 10, &number)) {
    drop_invalid(reader, key, node);
    return;
  }
  g_free(*value);
  *value = text != NULL ? g_strdup(text) : g_strdup_printf("%" G_GUINT64_FORMAT, number);
}

GStrv
tacho_read_words(const TachoJsonReader *reader, const char *key)
{
  g_autoptr(JsonNode) node = tacho_read_take(reader, key);
  JsonArray *list = tacho_json_array(node);
  if (list == NULL) {
    drop_invalid(reader, key, node);
    return NULL;
  }
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < json_array_get_length(list); i++) {
    const char *text = tacho_json_string(json_array_get_element(list, i));
    g_autofree char *word = g_strstrip(g_strdup(text != NULL ? text : ""));
    if (*word == '\0')
      tacho_read_drop(reader, key, _("Entry %u is not a name, and is dropped"), i + 1);
    else if (!g_hash_table_add(seen, g_strdup(word)))
      tacho_read_drop(reader, key, _("“%s” is repeated, and counts once"), word);
    else
      g_strv_builder_add(words, word);
  }
  return g_strv_builder_end(words);
}

JsonNode *
tacho_read_object(const TachoJsonReader *reader, const char *key)
{
  g_autoptr(JsonNode) node = tacho_read_take(reader, key);
  if (node == NULL || JSON_NODE_HOLDS_OBJECT(node))
    return g_steal_pointer(&node);
  tacho_read_drop(reader, key, _("This is not an object, so the defaults are used"));
  return NULL;
}

JsonObject *
tacho_write_object(JsonObject *object, const char *key)
{
  JsonObject *member = json_object_new();
  json_object_set_object_member(object, key, member);
  return member;
}

JsonArray *
tacho_write_array(JsonObject *object, const char *key)
{
  JsonArray *member = json_array_new();
  json_object_set_array_member(object, key, member);
  return member;
}
