/* Reads and writes the single values of a saved setup. A reader leaves the value alone when the key is
 * missing, and also when it is invalid, which it reports. It takes the key out of the object, so those that
 * remain are unknown. */
#pragma once

#include "base/json.h"

typedef struct {
  JsonNode *object; /* NULL counts as an empty one */
  const char *path; /* of the object, with a dot at its end unless it is the root */
  GPtrArray *dropped;
} TachoJsonReader;

void tacho_read_drop(const TachoJsonReader *reader, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* NULL when the key is missing. */
JsonNode *tacho_read_take(const TachoJsonReader *reader, const char *key);
/* To be called when all of the object has been read. */
void tacho_read_drop_unknown(const TachoJsonReader *reader);

void tacho_read_bool(const TachoJsonReader *reader, const char *key, bool *value);
void tacho_read_number(const TachoJsonReader *reader, const char *key, uint64_t least, uint64_t most,
                       uint64_t *value);
/* A number counts as its digits. */
void tacho_read_text(const TachoJsonReader *reader, const char *key, char **value);
/* Without repeats. NULL when the key is missing or no list. */
GStrv tacho_read_words(const TachoJsonReader *reader, const char *key);
/* NULL when the key is missing or no object. */
JsonNode *tacho_read_object(const TachoJsonReader *reader, const char *key);

/* Adds a member to `object`, and returns it. */
JsonObject *tacho_write_object(JsonObject *object, const char *key);
JsonArray *tacho_write_array(JsonObject *object, const char *key);
