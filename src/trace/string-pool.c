#include "trace/string-pool.h"

#include <string.h>

struct TachoStringPool {
  GStringChunk *storage;
  GPtrArray *by_id;
  GHashTable *ids;
};

TachoStringPool *
tacho_string_pool_new(void)
{
  TachoStringPool *pool = g_new(TachoStringPool, 1);
  pool->storage = g_string_chunk_new(4096);
  pool->by_id = g_ptr_array_new();
  pool->ids = g_hash_table_new(g_str_hash, g_str_equal);
  tacho_string_pool_add(pool, "", 0);
  return pool;
}

void
tacho_string_pool_free(TachoStringPool *pool)
{
  g_hash_table_unref(pool->ids);
  g_ptr_array_unref(pool->by_id);
  g_string_chunk_free(pool->storage);
  g_free(pool);
}

TachoStringId
tacho_string_pool_add(TachoStringPool *pool, const char *text, size_t length)
{
  char terminated[TACHO_MAX_STRING_LENGTH + 1];
  length = MIN(length, TACHO_MAX_STRING_LENGTH);
  if (length > 0)
    memcpy(terminated, text, length);
  terminated[length] = '\0';

  g_autofree char *repaired =
      g_utf8_validate(terminated, -1, NULL) ? NULL : g_utf8_make_valid(terminated, -1);
  const char *key = repaired != NULL ? repaired : terminated;
  gpointer known;
  if (g_hash_table_lookup_extended(pool->ids, key, NULL, &known))
    return GPOINTER_TO_UINT(known);

  const TachoStringId id = pool->by_id->len;
  char *stored = g_string_chunk_insert(pool->storage, key);
  g_ptr_array_add(pool->by_id, stored);
  g_hash_table_insert(pool->ids, stored, GUINT_TO_POINTER(id));
  return id;
}

TachoStringId
tacho_string_pool_add_string(TachoStringPool *pool, const char *text_or_null)
{
  return text_or_null != NULL ? tacho_string_pool_add(pool, text_or_null, strlen(text_or_null))
                              : TACHO_NO_STRING;
}

const char *
tacho_string_pool_get(const TachoStringPool *pool, TachoStringId id)
{
  return g_ptr_array_index(pool->by_id, id);
}
