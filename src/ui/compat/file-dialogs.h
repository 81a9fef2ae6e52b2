/* File choosers, in the form that the version of GTK has. */
#pragma once

#include "base/files.h"

#include <gtk/gtk.h>

#define TACHO_TRACE_MIME_TYPE "application/x-perfetto-trace"

typedef enum {
  TACHO_CHOOSE_TRACES,
  TACHO_CHOOSE_RUNS_BEFORE,
  TACHO_CHOOSE_RUNS_AFTER,
  TACHO_CHOOSE_SPECS,
  TACHO_CHOOSE_SPEC_FOLDER,
  TACHO_CHOOSE_SYMBOL_FOLDER,
  TACHO_CHOOSE_SETUP,
  TACHO_CHOOSE_TEXT_CONFIG,
  TACHO_CHOOSE_TRACEBOX,
} TachoChoice;

void tacho_choose_async(GtkWindow *parent, TachoChoice choice, GAsyncReadyCallback callback,
                        gpointer user_data);
/* The same, beginning in the folder of that file. */
void tacho_choose_beside_async(GtkWindow *parent, TachoChoice choice, GFile *file_or_null,
                               GAsyncReadyCallback callback, gpointer user_data);
/* Checks nothing; see destination.h. */
void tacho_choose_to_save_async(GtkWindow *parent, const char *title, const char *name,
                                GAsyncReadyCallback callback, gpointer user_data);

/* A list of GFile, or NULL when the user chose none. */
GListModel *tacho_choose_finish(GAsyncResult *result);
