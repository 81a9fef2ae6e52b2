/* Reading and writing small files. Errors give the cause, and leave naming the file to the caller. */
#pragma once

#include <gio/gio.h>

/* Atomically: a crash or a full disk leaves what was there before. The mode and symbolic links stay.
 * A crash can also leave .NAME.tacho-XXXXXX. */
gboolean tacho_file_save(GFile *file, const char *data, size_t size, GError **error);

#define TACHO_PRIVATE_MODE 0600

/* The same, but only its owner may read the file, whatever its mode was. */
gboolean tacho_file_save_private(GFile *file, const char *data, size_t size, GError **error);

/* The same for a library that wants to write the file by itself. `fill` gets the path of an empty one. */
typedef gboolean (*TachoFillFunc)(const char *path, gpointer data, GError **error);
gboolean tacho_file_save_by_path(GFile *file, TachoFillFunc fill, gpointer data, GError **error);

/* The first of PATH, PATH-2 and so on that does not exist. */
char *tacho_path_dup_unused(const char *path);

/* Makes the folders that a local file needs. */
gboolean tacho_file_make_parents(GFile *file, GError **error);

#define TACHO_SET_ASIDE_ENDING ".damaged"

/* Renames a local file to NAME.damaged, or NAME.damaged-2 and so on, and returns that path, fit to show. */
char *tacho_file_set_aside(GFile *file, GError **error);

/* As UTF-8, from UTF-8 or UTF-16, with or without a byte-order mark, or else from Latin-1. Lines end in LF.
 * Refuses files over 32 MiB. */
char *tacho_file_load_text(GFile *file, GCancellable *cancellable, GError **error);

/* Whether both are the same regular file, under any names. Never true of a pipe or a device. */
gboolean tacho_file_is_same(GFile *one, GFile *other);

/* Sets `*error`, if it is wanted, to a copy of `cause` in words that do not repeat the path. */
void tacho_file_reword_error(GError **error, const GError *cause);

/* Fit to show, and found without touching the disk. */
char *tacho_file_dup_name(GFile *file);
/* Empty for a file from the document portal, whose real folder is not told. */
char *tacho_file_dup_folder(GFile *file);
