#include "setup/store/workspace.h"

#include "base/files.h"
#include "setup/check.h"
#include "setup/config.h"
#include "setup/store/setup-json.h"
#include "setup/store/setup-store.h"
#include "setup/store/workspace-private.h"
#include "spec/spec-store.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(TachoWorkspace, tacho_workspace, G_TYPE_OBJECT)

enum {
  CHANGED,
  REPORTED,
  ANNOUNCED,
  SIGNAL_COUNT,
};

static guint signals[SIGNAL_COUNT];

static void run_first_job(TachoWorkspace *self);

static void
work_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TachoWorkspaceJob *job = data;
  if (job->work != NULL)
    job->work(job);
  g_task_return_boolean(task, TRUE);
}

static void
on_job_done(GObject *source, GAsyncResult *result, gpointer data)
{
  TachoWorkspace *self = TACHO_WORKSPACE(source);
  TachoWorkspaceJob *job = data;
  self->known_setup = g_steal_pointer(&job->known_setup);
  if (job->error == NULL && job->finish != NULL)
    job->finish(self, job);
  if (job->error != NULL && !g_error_matches(job->error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_autofree char *name =
        job->files->len == 1 ? tacho_file_dup_name(g_ptr_array_index(job->files, 0)) : NULL;
    g_ptr_array_add(job->messages, name != NULL ? g_strdup_printf("%s: %s", name, job->error->message)
                                                : g_strdup(job->error->message));
  }
  if (job->messages->len > 0) {
    g_autofree char *lines = g_strjoinv("\n", (char **)job->messages->pdata);
    g_signal_emit(self, signals[REPORTED], 0, lines);
  }
  /* A finished save changes nothing that is shown. */
  const bool was_save = job->finish == NULL;
  tacho_workspace_job_free(g_queue_pop_head(&self->jobs));
  run_first_job(self);
  if (!was_save || tacho_workspace_is_reading_specs(self))
    g_signal_emit(self, signals[CHANGED], 0);
}

static void
run_first_job(TachoWorkspace *self)
{
  TachoWorkspaceJob *job = g_queue_peek_head(&self->jobs);
  if (job == NULL)
    return;
  if (job->start != NULL)
    job->start(self, job);
  job->known_setup = g_steal_pointer(&self->known_setup);
  g_autoptr(GTask) task = g_task_new(self, NULL, on_job_done, job);
  g_task_set_task_data(task, job, NULL);
  g_task_run_in_thread(task, work_in_thread);
}

void
tacho_workspace_queue(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  g_queue_push_tail(&self->jobs, job);
  if (self->jobs.length == 1)
    run_first_job(self);
  g_signal_emit(self, signals[CHANGED], 0);
}

void
tacho_workspace_announce(TachoWorkspace *self, char *text, TachoWorkspaceJob *undo_or_null)
{
  g_clear_pointer(&self->undo, tacho_workspace_job_free);
  self->undo = undo_or_null;
  g_signal_emit(self, signals[ANNOUNCED], 0, text, undo_or_null != NULL);
  g_free(text);
}

/* The current setup. */

static void
write_current_setup(TachoWorkspaceJob *job)
{
  tacho_setup_store_save(job->text, &job->known_setup, job->messages, &job->error);
}

/* The edits made while an earlier save ran are all in this one. */
static void
take_snapshot(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  self->save_is_queued = false;
  job->text = tacho_setup_to_json(self->setup);
}

void
tacho_workspace_edited(TachoWorkspace *self)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  if (self->save_is_queued) {
    g_signal_emit(self, signals[CHANGED], 0);
    return;
  }
  TachoWorkspaceJob *job = tacho_workspace_job_new(write_current_setup, NULL, NULL);
  job->start = take_snapshot;
  self->save_is_queued = true;
  tacho_workspace_queue(self, job);
}

static void
read_everything(TachoWorkspaceJob *job)
{
  job->registry = tacho_spec_store_load(job->refusals);
  job->setup = tacho_setup_store_load(job->registry, &job->known_setup, job->messages);
}

static void
swap_setup(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  TachoSetup *before = self->setup;
  self->setup = job->setup;
  job->setup = before;
}

static void
finish_loading(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  tacho_workspace_adopt_registry(self, job);
  if (job->setup != NULL)
    swap_setup(self, job);
  self->is_loaded = true;
}

/* Other setups. */

static void
restore_setup(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  swap_setup(self, job);
  tacho_workspace_edited(self);
}

/* Takes the setup and the announcement. */
static void
replace_setup(TachoWorkspace *self, TachoSetup *setup, char *announcement)
{
  TachoWorkspaceJob *undo = tacho_workspace_job_new(NULL, restore_setup, NULL);
  undo->setup = setup;
  restore_setup(self, undo);
  tacho_workspace_announce(self, announcement, undo);
}

void
tacho_workspace_offer_undo(TachoWorkspace *self, const char *announcement)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  TachoWorkspaceJob *undo = tacho_workspace_job_new(NULL, restore_setup, NULL);
  undo->setup = tacho_setup_copy(self->setup);
  tacho_workspace_announce(self, g_strdup(announcement), undo);
}

static void
read_text(TachoWorkspaceJob *job)
{
  job->text = tacho_file_load_text(g_ptr_array_index(job->files, 0), NULL, &job->error);
}

static void
finish_opening_setup(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  g_autofree char *name = tacho_file_dup_name(g_ptr_array_index(job->files, 0));
  TachoSetup *setup = tacho_setup_from_json(job->text, self->registry, job->messages, &job->error);
  if (setup != NULL)
    replace_setup(self, setup, g_strdup_printf(_("Opened “%s”"), name));
}

void
tacho_workspace_open_setup(TachoWorkspace *self, GFile *file)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  g_return_if_fail(G_IS_FILE(file));
  tacho_workspace_queue(self, tacho_workspace_job_new(read_text, finish_opening_setup, file));
}

static void
write_setup(TachoWorkspaceJob *job)
{
  if (job->error == NULL)
    tacho_setup_save_as(g_ptr_array_index(job->files, 0), job->text, &job->error);
}

static void
finish_saving_setup(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  g_autofree char *name = tacho_file_dup_name(g_ptr_array_index(job->files, 0));
  tacho_workspace_announce(self, g_strdup_printf(_("Saved “%s”"), name), NULL);
}

void
tacho_workspace_save_setup(TachoWorkspace *self, GFile *file)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  g_return_if_fail(G_IS_FILE(file));
  TachoWorkspaceJob *job = tacho_workspace_job_new(write_setup, finish_saving_setup, file);
  /* The file would hold another number than the one on screen. */
  g_autoptr(GArray) findings = tacho_setup_check(self->setup);
  for (guint i = 0; i < findings->len && job->error == NULL; i++) {
    const TachoFinding *finding = &g_array_index(findings, TachoFinding, i);
    g_autofree char *text = tacho_finding_dup_text(finding);
    if (finding->control == TACHO_CONTROL_TYPED_NUMBER)
      g_set_error(&job->error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _("Not saved. %s"), text);
  }
  job->text = tacho_setup_to_json(self->setup);
  tacho_workspace_queue(self, job);
}

void
tacho_workspace_reset_setup(TachoWorkspace *self)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  replace_setup(self, tacho_setup_new(), g_strdup(_("The setup is back at its defaults")));
}

static void
finish_opening_text_config(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  g_autofree char *name = tacho_file_dup_name(g_ptr_array_index(job->files, 0));
  if (tacho_setup_use_text_config(self->setup, name, job->text, &job->error))
    tacho_workspace_edited(self);
}

void
tacho_workspace_open_text_config(TachoWorkspace *self, GFile *file)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  g_return_if_fail(G_IS_FILE(file));
  tacho_workspace_queue(self, tacho_workspace_job_new(read_text, finish_opening_text_config, file));
}

void
tacho_workspace_undo(TachoWorkspace *self)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  if (self->undo != NULL)
    tacho_workspace_queue(self, g_steal_pointer(&self->undo));
}

bool
tacho_workspace_is_loaded(TachoWorkspace *self)
{
  g_return_val_if_fail(TACHO_IS_WORKSPACE(self), false);
  return self->is_loaded;
}

bool
tacho_workspace_is_busy(TachoWorkspace *self)
{
  g_return_val_if_fail(TACHO_IS_WORKSPACE(self), false);
  return self->jobs.length > 0;
}

bool
tacho_workspace_is_reading_specs(TachoWorkspace *self)
{
  g_return_val_if_fail(TACHO_IS_WORKSPACE(self), false);
  const TachoWorkspaceJob *job = g_queue_peek_head(&self->jobs);
  return job != NULL && job->cancellable != NULL;
}

void
tacho_workspace_cancel_reading(TachoWorkspace *self)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  for (const GList *link = self->jobs.head; link != NULL; link = link->next)
    g_cancellable_cancel(((TachoWorkspaceJob *)link->data)->cancellable);
}

const TachoRegistry *
tacho_workspace_get_registry(TachoWorkspace *self)
{
  g_return_val_if_fail(TACHO_IS_WORKSPACE(self), NULL);
  return self->registry;
}

TachoSetup *
tacho_workspace_get_setup(TachoWorkspace *self)
{
  g_return_val_if_fail(TACHO_IS_WORKSPACE(self), NULL);
  return self->setup;
}

static void
tacho_workspace_finalize(GObject *object)
{
  TachoWorkspace *self = TACHO_WORKSPACE(object);
  g_clear_pointer(&self->undo, tacho_workspace_job_free);
  g_free(self->known_setup);
  tacho_setup_free(self->setup);
  g_clear_object(&self->monitor);
  g_ptr_array_unref(self->told_refusals);
  tacho_registry_free(self->registry);
  G_OBJECT_CLASS(tacho_workspace_parent_class)->finalize(object);
}

static void
tacho_workspace_class_init(TachoWorkspaceClass *klass)
{
  const GType type = TACHO_TYPE_WORKSPACE;
  G_OBJECT_CLASS(klass)->finalize = tacho_workspace_finalize;
  signals[CHANGED] = g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[REPORTED] =
      g_signal_new("reported", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[ANNOUNCED] = g_signal_new("announced", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                                    G_TYPE_STRING, G_TYPE_BOOLEAN);
}

static void
tacho_workspace_init(TachoWorkspace *self)
{
  self->registry = tacho_registry_new();
  self->told_refusals = g_ptr_array_new();
  self->setup = tacho_setup_new();
}

TachoWorkspace *
tacho_workspace_new(void)
{
  TachoWorkspace *self = g_object_new(TACHO_TYPE_WORKSPACE, NULL);
  /* In this order, so that no change falls between the two. */
  tacho_workspace_watch_specs(self);
  tacho_workspace_queue(self, tacho_workspace_job_new(read_everything, finish_loading, NULL));
  return self;
}
