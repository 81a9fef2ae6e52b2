/* The workspace's registry: adding and removing specs, Undo for both, and other programs' changes. */
#include "setup/store/workspace-private.h"

#include "spec/spec-store.h"

#include <glib/gi18n.h>

static void
tell_new_refusals(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  for (guint i = 0; i < job->refusals->len; i++) {
    const char *refusal = g_ptr_array_index(job->refusals, i);
    if (!g_ptr_array_find_with_equal_func(self->told_refusals, refusal, g_str_equal, NULL))
      g_ptr_array_add(job->messages, g_strdup(refusal));
  }
  g_ptr_array_unref(self->told_refusals);
  self->told_refusals = g_ptr_array_ref(job->refusals);
}

void
tacho_workspace_adopt_registry(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  tell_new_refusals(self, job);
  tacho_registry_free(self->registry);
  self->registry = g_steal_pointer(&job->registry);
}

static void
change_store(TachoWorkspaceJob *job)
{
  tacho_spec_store_change(job->remove, job->put, job->messages, &job->error);
}

static void undo_registry_change(TachoWorkspace *self, TachoWorkspaceJob *job);

/* Does in memory what the job did on disk, and returns the job that undoes both. */
static TachoWorkspaceJob *
follow_store(TachoWorkspace *self, const TachoWorkspaceJob *job)
{
  TachoRegistry *registry = self->registry;
  TachoWorkspaceJob *undo = tacho_workspace_job_new(change_store, undo_registry_change, NULL);
  for (guint i = 0; i < job->remove->len + job->put->len; i++) {
    const bool is_put = i >= job->remove->len;
    TachoSpec *spec =
        is_put ? g_ptr_array_index(job->put, i - job->remove->len) : g_ptr_array_index(job->remove, i);
    TachoSpec *before = tacho_registry_find_same(registry, spec);
    if (before != NULL || is_put)
      g_ptr_array_add(before != NULL ? undo->put : undo->remove,
                      tacho_spec_ref(before != NULL ? before : spec));
    tacho_setup_swap_spec(tacho_workspace_get_setup(self), spec, is_put ? spec : NULL, undo->tabs);
    if (is_put)
      tacho_registry_put(registry, spec);
    else
      tacho_registry_remove(registry, spec);
  }
  return undo;
}

static TachoWorkspaceJob *
change_registry(TachoWorkspace *self, const TachoWorkspaceJob *job)
{
  TachoWorkspaceJob *undo = follow_store(self, job);
  if (undo->tabs->len > 0)
    tacho_workspace_edited(self);
  return undo;
}

static void
undo_registry_change(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  tacho_workspace_job_free(change_registry(self, job));
  const TachoSetup *setup = tacho_workspace_get_setup(self);
  for (guint i = 0; i < job->tabs->len; i++) {
    const TachoCounterTab *before = g_ptr_array_index(job->tabs, i);
    const guint index = tacho_setup_find_tab(setup, before->key);
    TachoCounterTab *tab = index != TACHO_NOT_FOUND ? tacho_setup_tab(setup, index) : NULL;
    /* A tab that has been given another CPU since then keeps it. */
    if (tab != NULL && (tab->spec == NULL || tacho_spec_same_cpu_and_revision(tab->spec, before->spec)))
      tacho_tab_restore_choices(tab, before);
  }
  if (job->tabs->len > 0)
    tacho_workspace_edited(self);
}

static void
read_and_store_specs(TachoWorkspaceJob *job)
{
  g_autoptr(TachoSpecBatch) batch = tacho_spec_batch_new();
  for (guint i = 0; i < job->files->len; i++)
    tacho_spec_batch_read(batch, g_ptr_array_index(job->files, i), job->cancellable);
  if (g_cancellable_set_error_if_cancelled(job->cancellable, &job->error))
    return;
  for (guint i = 0; i < batch->refusals->len; i++)
    g_ptr_array_add(job->messages, g_strdup(g_ptr_array_index(batch->refusals, i)));
  for (guint i = 0; i < batch->warnings->len; i++)
    g_ptr_array_add(job->messages, g_strdup(g_ptr_array_index(batch->warnings, i)));
  for (guint i = 0; i < batch->specs->len; i++)
    g_ptr_array_add(job->put, tacho_spec_ref(g_ptr_array_index(batch->specs, i)));
  change_store(job);
}

static bool
is_loaded_already(TachoWorkspace *self, const TachoSpec *spec)
{
  const TachoSpec *loaded = tacho_registry_find_same(tacho_workspace_get_registry(self), spec);
  return loaded != NULL && strcmp(loaded->source, spec->source) == 0;
}

static void
finish_adding_specs(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  const guint read = job->put->len;
  /* The very same file again replaces nothing, and so empties no tab. */
  for (guint i = read; i-- > 0;)
    if (is_loaded_already(self, g_ptr_array_index(job->put, i)))
      g_ptr_array_remove_index(job->put, i);
  if (job->put->len == 0) {
    if (read > 0)
      tacho_workspace_announce(self,
                               g_strdup(ngettext("That specification is loaded already",
                                                 "Those specifications are loaded already", read)),
                               NULL);
    return;
  }

  TachoWorkspaceJob *undo = change_registry(self, job);
  const guint count = job->put->len, replaced = undo->put->len;
  const char *label = ((const TachoSpec *)g_ptr_array_index(job->put, 0))->label;
  char *text;
  if (count == 1)
    text = g_strdup_printf(replaced > 0 ? _("Replaced %s") : _("Added %s"), label);
  else if (replaced > 0)
    text = g_strdup_printf(_("Specifications added: %u, replaced: %u"), count - replaced, replaced);
  else
    text = g_strdup_printf(ngettext("Added %u specification", "Added %u specifications", count), count);
  tacho_workspace_announce(self, text, undo);
}

void
tacho_workspace_add_specs(TachoWorkspace *self, GListModel *files)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  g_return_if_fail(G_IS_LIST_MODEL(files));
  TachoWorkspaceJob *job = tacho_workspace_job_new(read_and_store_specs, finish_adding_specs, NULL);
  job->cancellable = g_cancellable_new();
  for (guint i = 0; i < g_list_model_get_n_items(files); i++)
    g_ptr_array_add(job->files, g_list_model_get_item(files, i));
  tacho_workspace_queue(self, job);
}

static void
finish_removing_specs(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  const guint count = job->remove->len;
  tacho_workspace_announce(
      self,
      count == 1
          ? g_strdup_printf(_("Removed %s"), ((const TachoSpec *)g_ptr_array_index(job->remove, 0))->label)
          : g_strdup_printf(ngettext("Removed %u specification", "Removed %u specifications", count), count),
      change_registry(self, job));
}

void
tacho_workspace_remove_spec(TachoWorkspace *self, TachoSpec *spec_or_null)
{
  g_return_if_fail(TACHO_IS_WORKSPACE(self));
  TachoWorkspaceJob *job = tacho_workspace_job_new(change_store, finish_removing_specs, NULL);
  if (spec_or_null != NULL)
    g_ptr_array_add(job->remove, tacho_spec_ref(spec_or_null));
  else
    g_ptr_array_extend_and_steal(job->remove, tacho_registry_dup_loaded(tacho_workspace_get_registry(self)));
  tacho_workspace_queue(self, job);
}

/* Changes that other programs make to the registry. */

static void
read_registry(TachoWorkspaceJob *job)
{
  job->registry = tacho_spec_store_load(job->refusals);
}

static void
start_rereading(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  self->reread_is_queued = false;
}

static void
finish_rereading(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  tell_new_refusals(self, job);
  g_autoptr(GPtrArray) before = tacho_registry_dup_loaded(tacho_workspace_get_registry(self));
  g_autoptr(GPtrArray) now = tacho_registry_dup_loaded(job->registry);
  for (guint i = 0; i < before->len; i++)
    if (tacho_registry_find_same(job->registry, g_ptr_array_index(before, i)) == NULL)
      g_ptr_array_add(job->remove, tacho_spec_ref(g_ptr_array_index(before, i)));
  for (guint i = 0; i < now->len; i++)
    if (!is_loaded_already(self, g_ptr_array_index(now, i)))
      g_ptr_array_add(job->put, tacho_spec_ref(g_ptr_array_index(now, i)));

  /* The user has edited nothing, so the saved setup keeps its choices for now. */
  TachoWorkspaceJob *undo = follow_store(self, job);
  /* Undo brings back what the tabs lost, and leaves what the other program added. */
  g_ptr_array_set_size(undo->remove, 0);
  if (undo->tabs->len > 0)
    tacho_workspace_announce(self, g_strdup(_("Another program replaced or removed a specification in use")),
                             undo);
  else
    tacho_workspace_job_free(undo);
}

static void
on_specs_folder_changed(TachoWorkspace *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  g_autofree char *name = g_file_get_basename(file);
  const bool is_complete =
      event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT || event == G_FILE_MONITOR_EVENT_DELETED;
  if (!is_complete || *name == '.' || self->reread_is_queued)
    return;
  TachoWorkspaceJob *job = tacho_workspace_job_new(read_registry, finish_rereading, NULL);
  job->start = start_rereading;
  self->reread_is_queued = true;
  tacho_workspace_queue(self, job);
}

static void
make_specs_folder(TachoWorkspaceJob *job)
{
  g_ptr_array_add(job->files, tacho_spec_store_make_folder());
}

static void
watch_specs_folder(TachoWorkspace *self, TachoWorkspaceJob *job)
{
  self->monitor =
      g_file_monitor_directory(g_ptr_array_index(job->files, 0), G_FILE_MONITOR_NONE, NULL, &job->error);
  if (self->monitor != NULL)
    g_signal_connect_object(self->monitor, "changed", G_CALLBACK(on_specs_folder_changed), self,
                            G_CONNECT_SWAPPED);
}

void
tacho_workspace_watch_specs(TachoWorkspace *self)
{
  tacho_workspace_queue(self, tacho_workspace_job_new(make_specs_folder, watch_specs_folder, NULL));
}
