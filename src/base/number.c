#include "base/number.h"

#include <glib.h>

char *
tacho_dup_trimmed(const char *text)
{
  char *plain = g_utf8_make_valid(text, -1);
  char *start = plain, *end = plain + strlen(plain);
  while (g_unichar_isspace(g_utf8_get_char(start)))
    start = g_utf8_next_char(start);
  while (end > start && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
    end = g_utf8_prev_char(end);
  *end = '\0';
  return memmove(plain, start, (size_t)(end - start) + 1);
}

bool
tacho_whole_number_parse(const char *text, uint64_t *number)
{
  g_autofree char *trimmed = tacho_dup_trimmed(text);
  char *mark = strpbrk(trimmed, ".,");
  if (mark != NULL && (strcmp(mark + 1, "0") == 0 || strcmp(mark + 1, "00") == 0))
    *mark = '\0';
  guint64 value;
  if (!g_ascii_string_to_unsigned(trimmed + (*trimmed == '+'), 10, 0, G_MAXUINT64, &value, NULL))
    return false;
  *number = value;
  return true;
}
