/* What workspace.c, which has the jobs and the setup, shares with workspace-specs.c, which has the registry.
 */
#pragma once

#include "setup/store/workspace-job.h"
#include "setup/store/workspace.h"

struct _TachoWorkspace {
  GObject parent_instance;

  TachoRegistry *registry;
  GFileMonitor *monitor;
  bool reread_is_queued;
  GPtrArray *told_refusals;

  TachoSetup *setup;
  bool is_loaded;
  GQueue jobs; /* the first one is running */
  bool save_is_queued;
  TachoWorkspaceJob *undo;
  char *known_setup; /* see setup-store.h */
};

/* Takes the job. */
void tacho_workspace_queue(TachoWorkspace *self, TachoWorkspaceJob *job);
/* Takes the text and the job. */
void tacho_workspace_announce(TachoWorkspace *self, char *text, TachoWorkspaceJob *undo_or_null);

/* Takes the registry that the job has read. */
void tacho_workspace_adopt_registry(TachoWorkspace *self, TachoWorkspaceJob *job);
void tacho_workspace_watch_specs(TachoWorkspace *self);
