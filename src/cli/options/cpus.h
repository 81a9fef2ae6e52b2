/* The option --cpu. */
#pragma once

#include "analysis/scope.h"

#define TACHO_CLI_CPU_OPTION(lists)                                                                          \
  {                                                                                                          \
    "cpu", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(lists), N_("Only these CPUs (0,4-7); may be repeated"),      \
        N_("LIST")                                                                                           \
  }

/* Prints its own error. */
bool tacho_cli_choose_cpus(GStrv lists, TachoScope *scope);
