/* Saved views on disk, one file for each trace's content. One thread does all of this in the order asked, so
 * a trace that is closed and opened again finds its last view. */
#pragma once

#include <gio/gio.h>
#include <json-glib/json-glib.h>

#define TACHO_VIEW_VERSION 1

typedef struct {
  GFile *file;    /* where to save; NULL if that must not be done */
  JsonNode *view; /* an object, or NULL if none was saved */
  char *problem;  /* to tell at once, or NULL */
} TachoStoredView;

void tacho_stored_view_free(TachoStoredView *stored);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoStoredView, tacho_stored_view_free)

/* It fails only when it is cancelled. */
void tacho_view_store_load_async(GFile *trace, GCancellable *cancellable, GAsyncReadyCallback callback,
                                 gpointer user_data);
TachoStoredView *tacho_view_store_load_finish(GAsyncResult *result, GError **error);

/* Both texts are JSON: what to save, and what the caller loaded or saved last, or NULL. Marks and queries
 * that another tab or process has added since then are kept. */
void tacho_view_store_save_async(GFile *file, const char *text, const char *text_before,
                                 GAsyncReadyCallback callback, gpointer user_data);
gboolean tacho_view_store_save_finish(GAsyncResult *result, GError **error);

/* Before the program ends. */
void tacho_view_store_wait(void);
