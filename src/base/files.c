#include "base/files.h"

#include <glib/gi18n.h>

gboolean
tacho_file_save(GFile *file, const char *data, size_t size, GError **error)
{
  /* GIO replaces a file atomically, keeping its mode and links, but writes a new one in place. */
  const char *path = g_file_peek_path(file);
  if (path == NULL || g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
    return g_file_replace_contents(file, data, size, NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL, error);

  g_autoptr(GError) cause = NULL;
  if (g_file_set_contents(path, data, (gssize)size, &cause))
    return TRUE;
  /* GLib's own message names its temporary file. */
  const char *reason = cause->code == G_FILE_ERROR_NOENT   ? _("Its folder does not exist")
                       : cause->code == G_FILE_ERROR_ACCES ? _("You do not have permission to write there")
                       : cause->code == G_FILE_ERROR_NOSPC ? _("The disk is full")
                                                           : cause->message;
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_file_error(cause->code), reason);
  return FALSE;
}
