/* File choosers, the one place whose API differs between the supported versions of GTK; and file names. */
#pragma once

#include <gtk/gtk.h>

#define TACHO_TRACE_MIME_TYPE "application/x-perfetto-trace"

void tacho_choose_traces_async(GtkWindow *parent, GAsyncReadyCallback callback, gpointer user_data);
void tacho_choose_destination_async(GtkWindow *parent, const char *title, const char *name,
                                    GAsyncReadyCallback callback, gpointer user_data);

/* A list of GFile, or NULL when the user chose none. */
GListModel *tacho_choose_finish(GAsyncResult *result);

/* Fit to show, and found without touching the disk. */
char *tacho_file_dup_name(GFile *file);
char *tacho_file_dup_folder(GFile *file);
