#include "import/sniff.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

enum {
  HEAD_SIZE = 4096,
  TAR_MAGIC_OFFSET = 257,
};

static bool
has_at(TachoWire head, size_t offset, const char *magic)
{
  return tacho_wire_size(head) >= offset + strlen(magic) &&
         memcmp(head.at + offset, magic, strlen(magic)) == 0;
}

static bool
contains(TachoWire head, const char *text)
{
  return memmem(head.at, MIN(tacho_wire_size(head), HEAD_SIZE), text, strlen(text)) != NULL;
}

/* Every packet has control bytes among its first tags, so text can start with 0x0A and still be told. */
static bool
is_text(TachoWire head)
{
  for (size_t i = 0; i < MIN(tacho_wire_size(head), HEAD_SIZE); i++)
    if (head.at[i] < ' ' && !g_ascii_isspace(head.at[i]))
      return false;
  return true;
}

static bool
is_json(TachoWire head)
{
  if (has_at(head, 0, "\xef\xbb\xbf"))
    head.at += 3;
  while (!tacho_wire_done(head) && g_ascii_isspace(*head.at))
    head.at++;
  return has_at(head, 0, "{") || has_at(head, 0, "[");
}

TachoCompression
tacho_sniff_compression(TachoWire head)
{
  if (has_at(head, 0, "\x1f\x8b"))
    return TACHO_DEFLATE;
  /* pzstd begins with a skippable frame. */
  const bool is_zstd =
      has_at(head, 0, "\x28\xb5\x2f\xfd") || (has_at(head, 1, "\x2a\x4d\x18") && head.at[0] >> 4 == 5);
  return is_zstd ? TACHO_ZSTD : TACHO_UNCOMPRESSED;
}

static const char *
describe_text(TachoWire head)
{
  if (is_json(head))
    return contains(head, "\"traceEvents\"") || contains(head, "\"ph\"")
               ? _("This is a Chrome JSON trace, not a Perfetto trace")
               : _("This is a JSON file, not a Perfetto trace");
  if (contains(head, "<html") || contains(head, "<!DOCTYPE html"))
    return _("This is an HTML page, such as a systrace report, not a Perfetto trace");
  if (contains(head, "# tracer") || contains(head, ": sched_switch:") || has_at(head, 0, "cpus=") ||
      has_at(head, 0, "version = "))
    return _("This is an ftrace text trace, not a Perfetto trace");
  if (contains(head, "data_sources"))
    return _("This is a Perfetto recording config, not a trace");
  return _("This is a text file, not a Perfetto trace");
}

char *
tacho_sniff_other_format(TachoWire head)
{
  if (has_at(head, 0, "PK\x03\x04"))
    return g_strdup(_("This is a zip archive; unpack it and open the trace inside"));
  if (has_at(head, TAR_MAGIC_OFFSET, "ustar"))
    return g_strdup(_("This is a tar archive; unpack it and open the trace inside"));
  if (tacho_sniff_compression(head) != TACHO_UNCOMPRESSED)
    return g_strdup(_("This file is compressed twice; unpack it once and open the result"));
  if (has_at(head, 0, "PERFILE2"))
    return g_strdup(_("This is a perf.data profile, not a Perfetto trace"));
  if (has_at(head, 0, "SIMPLEPERF"))
    return g_strdup(_("This is a simpleperf profile, not a Perfetto trace"));
  if (has_at(head, 0, "\x17\x08\x44tracing"))
    return g_strdup(_("This is a trace-cmd data file, not a Perfetto trace"));
  if (!has_at(head, 0, "\n") && contains(head, "TRACE:"))
    return g_strdup(_("This is atrace output, not a Perfetto trace"));
  return is_text(head) ? g_strdup(describe_text(head)) : NULL;
}

char *
tacho_sniff_describe_unreadable(TachoWire head)
{
  gboolean uncertain;
  g_autofree char *type =
      g_content_type_guess(NULL, head.at, MIN(tacho_wire_size(head), HEAD_SIZE), &uncertain);
  if (!uncertain && !g_content_type_is_unknown(type)) {
    g_autofree char *description = g_content_type_get_description(type);
    /* Translators: %s is a kind of file, such as "PNG image". */
    return g_strdup_printf(_("This is not a Perfetto trace; its type is “%s”"), description);
  }
  return g_strdup(has_at(head, 0, "\n")
                      ? _("This file is cut off or damaged before its first complete packet")
                      : _("This is not a Perfetto trace, nor any format that Tacho knows"));
}
