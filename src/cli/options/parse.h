/* Reads a command's arguments, and the values of its options. */
#pragma once

#include "analysis/table/table-writer.h"

/* A new list of a command's own entries, up to their terminator, and then the shared ones. */
GOptionEntry *tacho_cli_join_options(const GOptionEntry *own, const GOptionEntry *shared, guint shared_count);

/* The functions below print their own error when they return false or NULL. */

/* Leaves the arguments that are not options after `(*argv)[0]`. Exits after --help. An option that takes
 * one value may be repeated only with the same. */
bool tacho_cli_parse(const char *parameters, const char *summary, const GOptionEntry *entries, int *argc,
                     char ***argv);

/* The same for a command that takes one trace. Returns its path. */
const char *tacho_cli_parse_with_trace(const char *summary, const GOptionEntry *entries, int argc,
                                       char **argv);

/* "1.5s", "200ms" and so on, as the value of `option`. */
bool tacho_cli_parse_duration(const char *option, const char *text, int64_t *ns);

/* The same, and longer than zero. Leaves `*ns` as it is when `text` is NULL. */
bool tacho_cli_parse_period(const char *option, const char *text, int64_t *ns);
/* A whole number from `least` to `most`. Leaves `*number` as it is when `text` is NULL. */
bool tacho_cli_parse_number(const char *option, const char *text, int least, int most, int *number);

/* Gives the position of `text` among the words, or leaves it as it is when `text` is NULL. */
bool tacho_cli_parse_word(const char *option, const char *text, const char *const *words, guint *position);

/* Leaves `*format` as it is when `text` is NULL. */
bool tacho_cli_parse_format(const char *text, TachoTableFormat *format);
