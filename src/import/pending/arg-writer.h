/* Gathers the nested arguments of a slice as a flat list, with keys such as "debug.sizes[0].width". */
#pragma once

#include "import/input/json-tokens.h"
#include "trace/trace.h"

/* What lies deeper is left out. */
#define TACHO_MAX_ARG_DEPTH 64

typedef struct {
  TachoTrace *trace;
  GString *key;
  GHashTable *plain_extras; /* those with nothing but a category, by that */
  uint32_t first_arg;
} TachoArgWriter;

static inline TachoByteSpan
tacho_json_text(const TachoJsonToken *token)
{
  return (TachoByteSpan){ token->text, token->text + token->text_length };
}

/* Of an object's member. */
static inline TachoByteSpan
tacho_json_key(const TachoJsonToken *token)
{
  return (TachoByteSpan){ token->key, token->key + token->key_length };
}

void tacho_arg_writer_init(TachoArgWriter *writer, TachoTrace *trace);
void tacho_arg_writer_clear(TachoArgWriter *writer);

/* These two make the key longer, and return what tacho_arg_writer_leave() takes to undo that. */
size_t tacho_arg_writer_enter(TachoArgWriter *writer, TachoByteSpan name);
size_t tacho_arg_writer_enter_item(TachoArgWriter *writer, uint32_t index);
void tacho_arg_writer_leave(TachoArgWriter *writer, size_t mark);

/* Under the present key. */
void tacho_arg_writer_add(TachoArgWriter *writer, TachoArg value);
void tacho_arg_writer_add_text(TachoArgWriter *writer, TachoByteSpan text);
void tacho_arg_writer_add_json(TachoArgWriter *writer, const TachoJsonToken *value);

/* A whole or a real number; TACHO_VALUE_NULL for other text. */
TachoArg tacho_arg_parse_number(TachoByteSpan text);

/* Ends the list, and makes an extra of it, with the category and thread times of `like`. */
TachoExtraId tacho_arg_writer_finish(TachoArgWriter *writer, TachoSliceExtra like);
