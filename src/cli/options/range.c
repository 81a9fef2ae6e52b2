#include "cli/options/range.h"

#include "base/format.h"
#include "cli/messages.h"
#include "cli/options/parse.h"

#include <glib/gi18n.h>

static bool
parse_time(const char *option, const char *text, int64_t trace_start, int64_t *time)
{
  if (text == NULL)
    return true;
  if (*text != '@') {
    int64_t offset;
    if (!tacho_cli_parse_duration(option, text, &offset))
      return false;
    *time = MIN(trace_start + offset, TACHO_TIME_MAX);
    return true;
  }
  gint64 timestamp;
  if (!g_ascii_string_to_signed(text + 1, 10, 0, TACHO_TIME_MAX, &timestamp, NULL)) {
    tacho_cli_misused(_("%s: “%s” is not a timestamp; give @ and whole nanoseconds"), option, text);
    return false;
  }
  *time = timestamp;
  return true;
}

bool
tacho_cli_range_resolve(TachoCliRange *range, const TachoTrace *trace)
{
  static const char *const options[][2] = {
    [TACHO_RANGE_OF_TRACE] = { "--from", "--to" },
    [TACHO_RANGE_OF_AFTER] = { "--after-from", "--after-to" },
    [TACHO_RANGE_OF_BASELINE] = { "--baseline-from", "--baseline-to" },
  };
  const int64_t start = trace != NULL ? trace->start : 0;
  const char *from = options[range->owner][0];
  const char *to = options[range->owner][1];
  range->from = 0;
  range->to = TACHO_TIME_MAX;
  if (!parse_time(from, range->from_text, start, &range->from) ||
      !parse_time(to, range->to_text, start, &range->to))
    return false;
  if (trace == NULL || range->from <= range->to)
    return true;
  /* Translators: an option and its time, and another such pair. */
  tacho_cli_misused(_("%s %s is after %s %s"), from, range->from_text, to, range->to_text);
  return false;
}

bool
tacho_cli_range_to_scope(TachoCliRange *range, const char *path, const TachoTrace *trace, TachoScope *scope)
{
  if (!tacho_cli_range_resolve(range, trace))
    return false;
  const bool is_given = range->from_text != NULL || range->to_text != NULL;
  *scope = is_given ? tacho_scope_new(trace, range->from, range->to) : tacho_scope_new_whole(trace);
  if (range->from > trace->end || range->to < trace->start)
    tacho_cli_warn(_("%s: --from and --to cover none of the trace, which lasts %s"), path,
                   tacho_format_duration(trace->end - trace->start).text);
  return true;
}

void
tacho_cli_range_clear(TachoCliRange *range)
{
  g_clear_pointer(&range->from_text, g_free);
  g_clear_pointer(&range->to_text, g_free);
}
