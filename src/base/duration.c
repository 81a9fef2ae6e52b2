#include "base/duration.h"

#include "base/number.h"

#include <glib.h>

#define NS_PER_S INT64_C(1000000000)
#define TOO_LONG (INT64_C(1) << 62)

static int64_t
time_unit(const char *symbol)
{
  static const struct {
    const char *symbols[6];
    int64_t ns;
  } units[] = {
    { { "ns", "nsec", "nanosecond", "nanoseconds" }, 1 },
    { { "us", "µs", "μs", "usec", "microsecond", "microseconds" }, 1000 },
    { { "ms", "msec", "millisecond", "milliseconds" }, 1000000 },
    { { "s", "sec", "secs", "second", "seconds" }, NS_PER_S },
    { { "m", "min", "mins", "minute", "minutes" }, 60 * NS_PER_S },
    { { "h", "hr", "hrs", "hour", "hours" }, 3600 * NS_PER_S },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
    for (size_t k = 0; k < G_N_ELEMENTS(units[i].symbols) && units[i].symbols[k] != NULL; k++)
      if (g_ascii_strcasecmp(units[i].symbols[k], symbol) == 0)
        return units[i].ns;
  return 0;
}

/* Text copied from a document may have a no-break space. */
static const char *
skip_spaces(const char *text)
{
  while (g_unichar_isspace(g_utf8_get_char_validated(text, -1)))
    text = g_utf8_next_char(text);
  return text;
}

/* In whole numbers, so that a time days into a trace is still exact. */
static bool
read_duration(const char *text, int64_t *ns)
{
  static const char digits[] = "0123456789";
  const size_t whole_digits = strspn(text, digits);
  const char mark = text[whole_digits];
  const char *decimals = text + whole_digits + (mark == '.' || mark == ',');
  const size_t decimal_digits = strspn(decimals, digits);
  const char *symbol = skip_spaces(decimals + decimal_digits);
  const guint64 whole = whole_digits > 0 ? g_ascii_strtoull(text, NULL, 10) : 0;
  const int64_t unit = strcmp(text, "0") == 0 ? 1 : time_unit(symbol);
  /* In "1,500 ms" the comma may as well group thousands. */
  const bool is_ambiguous = mark == ',' && decimal_digits == 3 && whole > 0 && whole_digits <= 3;
  if (whole_digits + decimal_digits == 0 || is_ambiguous || unit == 0 || whole >= (guint64)(TOO_LONG / unit))
    return false;

  int64_t fraction = 0;
  for (size_t i = decimal_digits; i-- > 0;)
    fraction = (fraction + (decimals[i] - '0') * unit) / 10;
  *ns = (int64_t)whole * unit + fraction;
  return true;
}

bool
tacho_duration_parse(const char *text, int64_t *ns)
{
  g_autofree char *trimmed = tacho_dup_trimmed(text);
  return read_duration(trimmed + (*trimmed == '+'), ns);
}

char *
tacho_duration_dup_text(int64_t ns)
{
  static const char *const symbols[] = { "ns", "µs", "ms", "s" };
  size_t unit = 0;
  for (; unit + 1 < G_N_ELEMENTS(symbols) && ns % 1000 == 0; unit++)
    ns /= 1000;
  return g_strdup_printf("%" G_GINT64_FORMAT " %s", ns, symbols[unit]);
}
