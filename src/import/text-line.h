/* The columns that begin each line of ftrace's text: "NAME-TID (TGID) [CPU] FLAGS SECONDS: EVENT: …". */
#pragma once

#include "import/wire.h"

typedef struct {
  TachoWire name; /* empty when it is not known in full */
  int32_t tid;
  int32_t pid; /* 0 when unknown */
  uint64_t cpu;
  bool has_flags; /* without them, the next is unknown */
  bool is_in_interrupt;
  int64_t ts;
  bool is_in_seconds; /* and not in the ticks of some counter */
  TachoWire event;    /* empty for the function tracer's lines */
  TachoWire arguments;
} TachoTextLine;

bool tacho_text_line_parse(TachoWire text, TachoTextLine *line);

/* Scanning. Each advances `text` past what it takes. */
TachoWire tacho_text_take_until(TachoWire *text, uint8_t separator);
bool tacho_text_take(TachoWire *text, const char *expected);
bool tacho_text_take_digits(TachoWire *text, unsigned base, uint64_t *number);
TachoWire tacho_text_trim(TachoWire text);
/* After any blanks. */
TachoWire tacho_text_take_word(TachoWire *text);
const uint8_t *tacho_text_find(TachoWire text, const char *wanted);
