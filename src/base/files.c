#include "base/files.h"

#include "base/format.h"

#include <glib/gi18n.h>
#include <stdbool.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
  MAX_TEXT_SIZE = 32 * 1024 * 1024
};

void
tacho_file_reword_error(GError **error, const GError *cause)
{
  const char *reason = cause->message;
  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY))
    reason = _("This is a folder, not a file");
  else if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    reason = _("The file does not exist");
  else if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    reason = _("You do not have permission to read this file");
  g_set_error_literal(error, cause->domain, cause->code, reason);
}

/* These files begin with ASCII, so a zero among the first two bytes means UTF-16 even without a mark. */
static const char *
find_encoding(const guint8 *data, size_t size)
{
  if (size >= 2 && ((data[0] == 0xff && data[1] == 0xfe) || (data[0] != 0 && data[1] == 0)))
    return "UTF-16LE";
  if (size >= 2 && ((data[0] == 0xfe && data[1] == 0xff) || (data[0] == 0 && data[1] != 0)))
    return "UTF-16BE";
  /* It is Latin-1, with the quotes and dashes that Windows adds. */
  return g_utf8_validate_len((const char *)data, size, NULL) ? "UTF-8" : "WINDOWS-1252";
}

static char *
dup_with_line_feeds(const char *text)
{
  char *result = g_malloc(strlen(text) + 1), *end = result;
  for (; *text != '\0'; text++)
    if (text[0] != '\r' || text[1] != '\n')
      *end++ = (char)(*text == '\r' ? '\n' : *text);
  *end = '\0';
  return result;
}

static const char *
explain_refusal(gsize size)
{
  if (size == 0)
    return _("The file is empty");
  if (size > MAX_TEXT_SIZE)
    return _("The file is larger than 32 MiB");
  return _("The file is not text in UTF-8, UTF-16 or Latin-1");
}

char *
tacho_file_load_text(GFile *file, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail(G_IS_FILE(file), NULL);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GFileInputStream) stream = g_file_read(file, cancellable, &cause);
  /* Only the pages that are read into become resident. */
  g_autofree guint8 *data = g_malloc(MAX_TEXT_SIZE + 1);
  gsize size = 0, length = 0;
  if (stream == NULL ||
      !g_input_stream_read_all(G_INPUT_STREAM(stream), data, MAX_TEXT_SIZE + 1, &size, cancellable, &cause)) {
    tacho_file_reword_error(error, cause);
    return NULL;
  }

  g_autofree char *text = size <= MAX_TEXT_SIZE ? g_convert((const char *)data, (gssize)size, "UTF-8",
                                                            find_encoding(data, size), NULL, &length, NULL)
                                                : NULL;
  if (size == 0 || text == NULL || !g_utf8_validate_len(text, length, NULL)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, explain_refusal(size));
    return NULL;
  }
  return dup_with_line_feeds(g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text);
}

/* NULL for anything but a regular file. */
static char *
dup_identity(GFile *file)
{
  g_autoptr(GFileInfo) info = g_file_query_info(
      file, G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
  if (info == NULL || g_file_info_get_file_type(info) != G_FILE_TYPE_REGULAR)
    return NULL;
  /* Not every remote file system has ids. */
  const char *id = g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ID_FILE);
  return id != NULL ? g_strdup(id) : g_file_get_uri(file);
}

gboolean
tacho_file_is_same(GFile *one, GFile *other)
{
  g_autofree char *first = dup_identity(one);
  g_autofree char *second = first != NULL ? dup_identity(other) : NULL;
  return second != NULL && strcmp(first, second) == 0;
}

char *
tacho_file_dup_name(GFile *file)
{
  g_autofree char *basename = g_file_get_basename(file);
  g_autofree char *name = g_filename_display_name(basename != NULL ? basename : "");
  return tacho_printable(name);
}

char *
tacho_file_dup_folder(GFile *file)
{
  g_autoptr(GFile) parent = g_file_get_parent(file);
  g_autoptr(GFile) portal = g_file_new_build_filename(g_get_user_runtime_dir(), "doc", NULL);
  if (parent == NULL || g_file_has_prefix(parent, portal))
    return g_strdup("");
  g_autofree char *folder = g_file_get_parse_name(parent);
  const char *home = g_get_home_dir();
  const size_t length = strlen(home);
  const bool is_in_home =
      length > 1 && strncmp(folder, home, length) == 0 && (folder[length] == '/' || folder[length] == '\0');
  g_autofree char *shortened = is_in_home ? g_strconcat("~", folder + length, NULL) : NULL;
  return tacho_printable(is_in_home ? shortened : folder);
}
