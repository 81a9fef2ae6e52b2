#include "trace/storage/string-pool.h"

#include <string.h>

enum {
  FIRST_SLOTS = 256,
  MAX_CONTINUATION_BYTES = 3,
};

typedef struct {
  const char *text;
  uint32_t length;
  uint32_t hash;
} Entry;

/* Its own table, so that the millions of names in a trace are looked up where they lie, without a copy. */
struct TachoStringPool {
  GStringChunk *storage;
  GArray *entries;      /* Entry, by id */
  TachoStringId *slots; /* at most half full; TACHO_NO_STRING is free */
  size_t mask;
  uint32_t cut_count;
};

TachoStringPool *
tacho_string_pool_new(void)
{
  TachoStringPool *pool = g_new(TachoStringPool, 1);
  *pool = (TachoStringPool){ g_string_chunk_new(4096), g_array_new(FALSE, FALSE, sizeof(Entry)),
                             g_new0(TachoStringId, FIRST_SLOTS), FIRST_SLOTS - 1 };
  g_array_append_vals(pool->entries, &(Entry){ "" }, 1);
  return pool;
}

void
tacho_string_pool_free(TachoStringPool *pool)
{
  g_free(pool->slots);
  g_array_unref(pool->entries);
  g_string_chunk_free(pool->storage);
  g_free(pool);
}

/* Of one byte or more. */
G_ALWAYS_INLINE static inline uint32_t
hash_bytes(const char *text, size_t length)
{
  static const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
  uint64_t hash = length, word = 0;
  for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
    memcpy(&word, text + at, sizeof word);
    hash = (hash ^ word) * multiplier;
    hash ^= hash >> 29;
  }
  if (length >= sizeof word) {
    memcpy(&word, text + length - sizeof word, sizeof word);
  } else if (length >= sizeof(uint32_t)) {
    uint32_t start, end;
    memcpy(&start, text, sizeof start);
    memcpy(&end, text + length - sizeof end, sizeof end);
    word = (uint64_t)start << 32 | end;
  } else {
    word =
        (uint64_t)(uint8_t)text[0] << 24 | (uint8_t)text[length / 2] << 16 | (uint8_t)text[length - 1] << 8;
  }
  hash = (hash ^ word) * multiplier;
  return (uint32_t)((hash ^ hash >> 29) * multiplier >> 32);
}

/* The slot that holds it, or else the free one for it. */
G_ALWAYS_INLINE static inline TachoStringId *
find_slot(const TachoStringPool *pool, const Entry *wanted)
{
  for (size_t slot = wanted->hash & pool->mask;; slot = (slot + 1) & pool->mask) {
    const Entry *entry = &g_array_index(pool->entries, Entry, pool->slots[slot]);
    if (pool->slots[slot] == TACHO_NO_STRING ||
        (entry->hash == wanted->hash && entry->length == wanted->length &&
         memcmp(entry->text, wanted->text, wanted->length) == 0))
      return &pool->slots[slot];
  }
}

static TachoStringId
insert(TachoStringPool *pool, TachoStringId *slot, Entry entry)
{
  const TachoStringId id = *slot = pool->entries->len;
  entry.text = g_string_chunk_insert_len(pool->storage, entry.text, entry.length);
  g_array_append_val(pool->entries, entry);
  if (id <= pool->mask / 2)
    return id;

  pool->mask = pool->mask * 2 + 1;
  g_free(pool->slots);
  pool->slots = g_new0(TachoStringId, pool->mask + 1);
  for (TachoStringId known = 1; known <= id; known++)
    *find_slot(pool, &g_array_index(pool->entries, Entry, known)) = known;
  return id;
}

static TachoStringId
add_whole(TachoStringPool *pool, const char *text, size_t length)
{
  Entry entry = { text, (uint32_t)length, hash_bytes(text, length) };
  TachoStringId *slot = find_slot(pool, &entry);
  if (G_LIKELY(*slot != TACHO_NO_STRING))
    return *slot;

  g_autofree char *repaired =
      g_utf8_validate_len(text, length, NULL) ? NULL : g_utf8_make_valid(text, (gssize)length);
  if (repaired != NULL) {
    entry = (Entry){ repaired, (uint32_t)strlen(repaired), hash_bytes(repaired, strlen(repaired)) };
    slot = find_slot(pool, &entry);
  }
  return *slot != TACHO_NO_STRING ? *slot : insert(pool, slot, entry);
}

/* The result is still too long, so another pool that is given it counts it too, and cuts it alike. */
static TachoStringId
add_cut(TachoStringPool *pool, const char *text, size_t length)
{
  size_t kept = TACHO_MAX_STRING_LENGTH;
  while (kept < MIN(length, TACHO_MAX_STRING_LENGTH + MAX_CONTINUATION_BYTES) && (text[kept] & 0xc0) == 0x80)
    kept++;
  g_autoptr(GString) cut = g_string_append(g_string_new_len(text, (gssize)kept), "…");
  const uint32_t known = pool->entries->len;
  const TachoStringId id = add_whole(pool, cut->str, cut->len);
  pool->cut_count += id >= known;
  return id;
}

TachoStringId
tacho_string_pool_add(TachoStringPool *pool, const char *text, size_t length)
{
  /* What is there already needs no checks. */
  if (G_LIKELY(length - 1 < TACHO_MAX_STRING_LENGTH)) {
    const TachoStringId known =
        *find_slot(pool, &(Entry){ text, (uint32_t)length, hash_bytes(text, length) });
    if (G_LIKELY(known != TACHO_NO_STRING))
      return known;
  }
  const size_t used = length > 0 ? strnlen(text, MIN(length, TACHO_MAX_STRING_LENGTH + 1)) : 0;
  if (used == 0)
    return TACHO_NO_STRING;
  return used <= TACHO_MAX_STRING_LENGTH ? add_whole(pool, text, used) : add_cut(pool, text, length);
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
  return g_array_index(pool->entries, Entry, id).text;
}

uint32_t
tacho_string_pool_count(const TachoStringPool *pool)
{
  return pool->entries->len;
}

uint32_t
tacho_string_pool_count_cut(const TachoStringPool *pool)
{
  return pool->cut_count;
}
