/* Reading and writing small files. Errors give the cause, and leave naming the file to the caller. */
#pragma once

#include <gio/gio.h>

/* Atomically: a crash or a full disk leaves what was there before. */
gboolean tacho_file_save(GFile *file, const char *data, size_t size, GError **error);
