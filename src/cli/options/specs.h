/* The options that say which specs to read a trace's counters with. */
#pragma once

#include "analysis/metrics/spec-bindings.h"
#include "analysis/scope.h"
#include "cli/messages.h"

typedef struct {
  GStrv paths;
  char *assumed;
  TachoRegistry *registry; /* these two are set by tacho_cli_specs_load() */
  TachoSpec *only_given;
} TachoCliSpecs;

#define TACHO_CLI_SPEC_OPTIONS(specs)                                                                        \
  { "spec",                                                                                                  \
    0,                                                                                                       \
    0,                                                                                                       \
    G_OPTION_ARG_FILENAME_ARRAY,                                                                             \
    &(specs).paths,                                                                                          \
    N_("Also use this specification, or folder of them"),                                                    \
    N_("PATH") },                                                                                            \
  {                                                                                                          \
    "assume", 0, 0, G_OPTION_ARG_STRING, &(specs).assumed,                                                   \
        N_("Use the specification with this id or name for every CPU"), N_("CPU")                            \
  }

void tacho_cli_specs_clear(TachoCliSpecs *specs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TachoCliSpecs, tacho_cli_specs_clear)

/* Prints its own warnings and errors. */
TachoExit tacho_cli_specs_load(TachoCliSpecs *specs);
TachoSpecBindings *tacho_cli_specs_new_bindings(const TachoCliSpecs *specs, TachoTrace *trace);
