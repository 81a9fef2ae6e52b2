/* The options with which `config` and `record` say what to record, and the registry that they use. */
#pragma once

#include "cli/messages.h"
#include "setup/setup.h"
#include "spec/spec-store.h"

typedef struct {
  char *preset;
  char *setup_path;
  char *config_path;
  char *duration;
  char *last;
  char *api;
  char *rate;
  gboolean stacks;
  GStrv spec_paths;
  GStrv apps;
  GStrv events;
  int rate_hz; /* 0 without one; this and the next are set by tacho_cli_load_setup() */
  int64_t duration_ns;
} TachoSetupOptions;

void tacho_setup_options_clear(TachoSetupOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TachoSetupOptions, tacho_setup_options_clear)

/* A new list of the command's own entries and then these. */
GOptionEntry *tacho_setup_options_join(TachoSetupOptions *options, const GOptionEntry *own);

/* These print their own warnings and errors. */
bool tacho_cli_check_setup_inputs(const TachoSetupOptions *options, const char *output_or_null);
TachoExit tacho_cli_load_setup(TachoSetupOptions *options, TachoSetup **setup);
TachoRegistry *tacho_cli_load_registry(void);

/* A file that is named and refused is a failure. One in a folder is a warning, unless all there are refused.
 */
bool tacho_cli_read_specs(const char *const *paths, TachoSpecBatch *batch);
