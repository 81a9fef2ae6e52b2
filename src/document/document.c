#include "document/document.h"

#include "import/import.h"
#include "import/perfetto/packets/stored-warnings.h"
#include "timeline/saved-view.h"

#include <malloc.h>

/* The time alone misses a file that was replaced by a copy which kept it. */
#define VERSION_ATTRIBUTES                                                                                   \
  G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_SIZE "," G_FILE_ATTRIBUTE_ID_FILE             \
                                 "," G_FILE_ATTRIBUTE_ETAG_VALUE

typedef struct {
  TachoTrace *trace;
  TachoTimeline *timeline; /* NULL if there is nothing to draw */
  char *version;
} Import;

typedef struct {
  TachoTrace *trace;
  TachoLoad *load;
  GTask *import;
} Preview;

struct _TachoDocument {
  GObject parent_instance;

  TachoSetupSession *session;
  GFile *file;
  char *version; /* of the file when the trace was loaded */
  GStrv warnings;
  TachoDocumentState state;
  GError *error;

  GCancellable *work;      /* NULL when none is in flight */
  _Atomic double progress; /* written by the importing thread */
  bool is_refresh_due;     /* asked for during the load */

  Import *import;               /* while it waits for the stored view */
  TachoStoredView *stored_view; /* NULL while it is being read */
  TachoTrace *preview;
  TachoTrace *trace;
  TachoLoad *load; /* until the timeline takes it */
  TachoSpecBindings *bindings;
  TachoTimeline *new_timeline; /* until it is stolen */
  TachoTimeline *timeline;     /* not owned */
  TachoWorkspace *workspace;   /* only for a trace with samples, since it is read from disk */
};

G_DEFINE_FINAL_TYPE(TachoDocument, tacho_document, G_TYPE_OBJECT)

static guint state_changed_signal;
static guint bindings_changed_signal;
static guint file_lost_signal;

/* NULL for anything but a regular file. */
static char *
dup_version(GFileInfo *info_or_null)
{
  if (info_or_null == NULL || g_file_info_get_file_type(info_or_null) != G_FILE_TYPE_REGULAR)
    return NULL;
  const char *id = g_file_info_get_attribute_string(info_or_null, G_FILE_ATTRIBUTE_ID_FILE);
  const char *etag = g_file_info_get_attribute_string(info_or_null, G_FILE_ATTRIBUTE_ETAG_VALUE);
  return g_strdup_printf("%" G_GUINT64_FORMAT " %s %s",
                         g_file_info_get_attribute_uint64(info_or_null, G_FILE_ATTRIBUTE_STANDARD_SIZE),
                         id != NULL ? id : "", etag != NULL ? etag : "");
}

static void
free_import(Import *import)
{
  g_clear_pointer(&import->timeline, tacho_timeline_free);
  g_clear_pointer(&import->trace, tacho_trace_unref);
  g_free(import->version);
  g_free(import);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Import, free_import)

static void
set_state(TachoDocument *self, TachoDocumentState state)
{
  self->state = state;
  g_signal_emit(self, state_changed_signal, 0);
}

static void
release_in_thread(GTask *task, gpointer source, gpointer trace, GCancellable *cancellable)
{
  tacho_trace_unref(trace);
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  g_task_return_boolean(task, TRUE);
}

/* Giving gigabytes back takes long enough to drop frames, so a thread gets the last reference. */
static void
release(TachoTrace *trace_or_null)
{
  if (trace_or_null == NULL)
    return;
  g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
  g_task_set_task_data(task, trace_or_null, NULL);
  g_task_run_in_thread(task, release_in_thread);
}

static void
drop_trace(TachoDocument *self, TachoDocumentState state)
{
  TachoTrace *trace = g_steal_pointer(&self->trace), *preview = g_steal_pointer(&self->preview);
  if (self->workspace != NULL)
    g_signal_handlers_disconnect_by_data(self->workspace, self);
  g_clear_object(&self->workspace);
  g_clear_pointer(&self->load, g_free);
  g_clear_pointer(&self->bindings, tacho_spec_bindings_unref);
  g_clear_pointer(&self->new_timeline, tacho_timeline_free);
  self->timeline = NULL;
  set_state(self, state);
  release(trace);
  release(preview);
}

static void
end_work(TachoDocument *self)
{
  g_cancellable_cancel(self->work);
  g_clear_pointer(&self->import, free_import);
  g_clear_object(&self->work);
}

/* Whether the step ended in an error. After a cancel the document is closed already. */
static bool
has_failed(TachoDocument *self, const GError *error)
{
  if (error == NULL || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return error != NULL;
  self->error = g_error_copy(error);
  end_work(self);
  drop_trace(self, TACHO_DOCUMENT_FAILED);
  return true;
}

/* Not for a pipe, which has just given all that it had. */
static void
refresh_if_due(TachoDocument *self)
{
  if (self->is_refresh_due && self->trace != NULL && self->version != NULL)
    tacho_document_refresh(self);
}

static void
become_ready(TachoDocument *self)
{
  end_work(self);
  self->bindings = tacho_spec_bindings_new(self->trace, NULL, NULL);
  set_state(self, TACHO_DOCUMENT_READY);
  refresh_if_due(self);
}

static void
on_load_measured(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoDocument) self = user_data;
  g_autoptr(GError) error = NULL;
  TachoLoad *load = tacho_load_measure_finish(result, &error);
  if (has_failed(self, error))
    return;
  self->load = load;
  become_ready(self);
}

static void
on_indexed(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoDocument) self = user_data;
  g_autoptr(GError) error = NULL;
  tacho_trace_build_indexes_finish(result, &error);
  if (!has_failed(self, error))
    tacho_load_measure_async(self->trace, self->work, on_load_measured, g_object_ref(self));
}

static void
show_preview_once_read(TachoDocument *self)
{
  if (self->preview == NULL || self->stored_view == NULL || self->state != TACHO_DOCUMENT_LOADING)
    return;
  self->new_timeline = tacho_timeline_new(self->preview);
  tacho_timeline_take_load(self->new_timeline, g_memdup2(self->load, sizeof *self->load));
  set_state(self, TACHO_DOCUMENT_PREVIEW);
}

static void
show_once_all_is_read(TachoDocument *self)
{
  if (self->import == NULL || self->stored_view == NULL)
    return;
  g_autoptr(Import) import = g_steal_pointer(&self->import);
  self->trace = g_steal_pointer(&import->trace);
  g_clear_pointer(&self->new_timeline, tacho_timeline_free);
  self->new_timeline = g_steal_pointer(&import->timeline);
  g_free(self->version);
  self->version = g_steal_pointer(&import->version);
  for (char **warning = self->warnings; warning != NULL && *warning != NULL; warning++)
    tacho_stored_warnings_add(self->trace, *warning);
  g_clear_pointer(&self->warnings, g_strfreev);
  if (self->new_timeline == NULL) {
    end_work(self);
    set_state(self, TACHO_DOCUMENT_NOTHING_TO_DRAW);
    refresh_if_due(self);
    return;
  }
  /* With a preview, the indexes and the load are there already. */
  g_autoptr(TachoTrace) preview = g_steal_pointer(&self->preview);
  if (preview == NULL)
    tacho_trace_build_indexes_async(self->trace, self->work, on_indexed, g_object_ref(self));
  set_state(self, TACHO_DOCUMENT_INDEXING);
  if (preview != NULL && self->state == TACHO_DOCUMENT_INDEXING)
    become_ready(self);
}

static void
on_imported(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoDocument) self = user_data;
  g_autoptr(GError) error = NULL;
  Import *import = g_task_propagate_pointer(G_TASK(result), &error);
  if (has_failed(self, error))
    return;
  self->import = import;
  show_once_all_is_read(self);
}

static void
on_view_loaded(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoDocument) self = user_data;
  TachoStoredView *stored = tacho_view_store_load_finish(result, NULL);
  if (stored == NULL)
    return;
  self->stored_view = stored;
  show_preview_once_read(self);
  show_once_all_is_read(self);
}

static void
store_progress(double fraction, gpointer import)
{
  atomic_store(&((TachoDocument *)g_task_get_task_data(import))->progress, fraction);
}

static void
free_preview(gpointer data)
{
  Preview *preview = data;
  release(preview->trace);
  g_free(preview->load);
  g_object_unref(preview->import);
  g_free(preview);
}

static gboolean
on_preview(gpointer data)
{
  Preview *preview = data;
  /* The end of the work cancels it, and then the document may be gone. */
  if (g_cancellable_is_cancelled(g_task_get_cancellable(preview->import)))
    return G_SOURCE_REMOVE;
  TachoDocument *self = g_task_get_task_data(preview->import);
  self->preview = g_steal_pointer(&preview->trace);
  self->load = g_steal_pointer(&preview->load);
  show_preview_once_read(self);
  return G_SOURCE_REMOVE;
}

/* The indexes come before the slices, so that they have all processors. */
static void
take_preview(TachoTrace *trace, gpointer import)
{
  if (!tacho_trace_build_indexes(trace, g_task_get_cancellable(import), NULL))
    return;
  Preview *preview = g_new(Preview, 1);
  *preview = (Preview){ tacho_trace_ref(trace), tacho_load_measure(trace), g_object_ref(import) };
  /* At the priority of the import's result, and so before it. */
  g_idle_add_full(G_PRIORITY_DEFAULT, on_preview, preview, free_preview);
}

static void
import_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TachoDocument *self = data;
  /* First, so that a change during the import counts as one. */
  g_autoptr(GFileInfo) info =
      g_file_query_info(self->file, VERSION_ATTRIBUTES, G_FILE_QUERY_INFO_NONE, cancellable, NULL);
  GError *error = NULL;
  TachoTrace *trace =
      tacho_import_with_preview(self->file, store_progress, take_preview, task, cancellable, &error);
  if (trace == NULL) {
    g_task_return_error(task, error);
    return;
  }
  Import *import = g_new(Import, 1);
  *import =
      (Import){ trace, tacho_trace_has_tracks(trace) ? tacho_timeline_new(trace) : NULL, dup_version(info) };
  if (import->timeline != NULL)
    tacho_timeline_ensure_keys(import->timeline);
  g_task_return_pointer(task, import, (GDestroyNotify)free_import);
}

/* Both start at once, since the main loop is busy with the new tab's widgets for a while. */
static void
start_loading(TachoDocument *self)
{
  g_clear_error(&self->error);
  self->is_refresh_due = false;
  atomic_store(&self->progress, 0);
  drop_trace(self, TACHO_DOCUMENT_LOADING);
  if (self->work == NULL)
    return;
  g_clear_pointer(&self->stored_view, tacho_stored_view_free);
  tacho_view_store_load_async(self->file, self->work, on_view_loaded, g_object_ref(self));
  g_autoptr(GTask) task = g_task_new(NULL, self->work, on_imported, g_object_ref(self));
  g_task_set_task_data(task, self, NULL);
  g_task_run_in_thread(task, import_in_thread);
}

static void
on_file_checked(GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoDocument) self = user_data;
  g_autoptr(GError) error = NULL;
  g_autoptr(GFileInfo) info = g_file_query_info_finish(G_FILE(file), result, &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (info == NULL) {
    end_work(self);
    g_signal_emit(self, file_lost_signal, 0, error);
    return;
  }
  g_autofree char *version = dup_version(info);
  if (version != NULL && g_strcmp0(version, self->version) == 0)
    end_work(self);
  else
    start_loading(self);
}

void
tacho_document_refresh(TachoDocument *self)
{
  g_return_if_fail(TACHO_IS_DOCUMENT(self));
  self->is_refresh_due = self->work != NULL;
  if (self->is_refresh_due)
    return;
  self->work = g_cancellable_new();
  if (self->trace == NULL)
    start_loading(self);
  else
    g_file_query_info_async(self->file, VERSION_ATTRIBUTES, G_FILE_QUERY_INFO_NONE, G_PRIORITY_DEFAULT,
                            self->work, on_file_checked, g_object_ref(self));
}

void
tacho_document_close(TachoDocument *self)
{
  g_return_if_fail(TACHO_IS_DOCUMENT(self));
  end_work(self);
  g_clear_error(&self->error);
  drop_trace(self, TACHO_DOCUMENT_CLOSED);
}

void
tacho_document_set_bindings(TachoDocument *self, TachoSpecBindings *bindings)
{
  g_return_if_fail(TACHO_IS_DOCUMENT(self));
  g_return_if_fail(self->state == TACHO_DOCUMENT_READY && bindings->trace == self->trace);
  TachoSpecBindings *old = self->bindings;
  self->bindings = tacho_spec_bindings_ref(bindings);
  tacho_spec_bindings_unref(old);
  g_signal_emit(self, bindings_changed_signal, 0);
}

static void
follow_registry(TachoDocument *self)
{
  const TachoRegistry *registry = tacho_workspace_get_registry(self->workspace);
  if (!tacho_workspace_is_loaded(self->workspace) ||
      tacho_spec_bindings_are_current(self->bindings, registry))
    return;
  g_autoptr(TachoSpecBindings) bindings =
      tacho_spec_bindings_new(self->trace, registry, self->bindings->picked);
  tacho_document_set_bindings(self, bindings);
}

void
tacho_document_set_timeline(TachoDocument *self, TachoTimeline *timeline)
{
  g_return_if_fail(TACHO_IS_DOCUMENT(self));
  g_return_if_fail(self->state == TACHO_DOCUMENT_READY && self->timeline == NULL);
  self->timeline = timeline;
  tacho_timeline_take_load(timeline, g_steal_pointer(&self->load));
  if (!tacho_trace_has_samples(self->trace))
    return;
  self->workspace = g_object_ref(tacho_setup_session_get_workspace(self->session));
  g_signal_connect_swapped(self->workspace, "changed", G_CALLBACK(follow_registry), self);
  follow_registry(self);
}

GFile *
tacho_document_get_file(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), NULL);
  return self->file;
}

TachoDocumentState
tacho_document_get_state(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), TACHO_DOCUMENT_CLOSED);
  return self->state;
}

double
tacho_document_get_progress(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), 0);
  return atomic_load(&self->progress);
}

const GError *
tacho_document_get_error(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), NULL);
  return self->error;
}

TachoTrace *
tacho_document_get_trace(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), NULL);
  return self->trace;
}

TachoTimeline *
tacho_document_steal_timeline(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), NULL);
  return g_steal_pointer(&self->new_timeline);
}

const TachoStoredView *
tacho_document_get_stored_view(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), NULL);
  return self->stored_view;
}

const TachoTimeline *
tacho_document_get_timeline(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), NULL);
  return self->timeline;
}

TachoSpecBindings *
tacho_document_get_bindings(TachoDocument *self)
{
  g_return_val_if_fail(TACHO_IS_DOCUMENT(self), NULL);
  return self->bindings;
}

static void
tacho_document_dispose(GObject *object)
{
  if (TACHO_DOCUMENT(object)->state != TACHO_DOCUMENT_CLOSED)
    tacho_document_close(TACHO_DOCUMENT(object));
  G_OBJECT_CLASS(tacho_document_parent_class)->dispose(object);
}

static void
tacho_document_finalize(GObject *object)
{
  TachoDocument *self = TACHO_DOCUMENT(object);
  g_object_unref(self->session);
  g_object_unref(self->file);
  g_free(self->version);
  g_strfreev(self->warnings);
  g_clear_pointer(&self->stored_view, tacho_stored_view_free);
  G_OBJECT_CLASS(tacho_document_parent_class)->finalize(object);
}

static void
tacho_document_class_init(TachoDocumentClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tacho_document_dispose;
  G_OBJECT_CLASS(klass)->finalize = tacho_document_finalize;
  state_changed_signal = g_signal_new("state-changed", TACHO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                      NULL, G_TYPE_NONE, 0);
  bindings_changed_signal = g_signal_new("bindings-changed", TACHO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL,
                                         NULL, NULL, G_TYPE_NONE, 0);
  file_lost_signal = g_signal_new("file-lost", TACHO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
tacho_document_init(TachoDocument *self)
{
  self->state = TACHO_DOCUMENT_LOADING;
}

TachoDocument *
tacho_document_new(TachoSetupSession *session, GFile *file, const char *const *warnings)
{
  g_return_val_if_fail(TACHO_IS_SETUP_SESSION(session), NULL);
  g_return_val_if_fail(G_IS_FILE(file), NULL);
  TachoDocument *self = g_object_new(TACHO_TYPE_DOCUMENT, NULL);
  self->session = g_object_ref(session);
  self->file = g_object_ref(file);
  self->warnings = g_strdupv((char **)warnings);
  tacho_document_refresh(self);
  return self;
}
