/* The commands of tacho-cli. */
#pragma once

#include "analysis/analysis.h"
#include "cli/messages.h"

/* A command gets its own name and the arguments after it. */
TachoExit tacho_cli_analysis(const TachoAnalysis *analysis, int argc, char **argv);
TachoExit tacho_cli_compare(int argc, char **argv);
TachoExit tacho_cli_config(int argc, char **argv);
TachoExit tacho_cli_cut(int argc, char **argv);
TachoExit tacho_cli_events(int argc, char **argv);
TachoExit tacho_cli_export(int argc, char **argv);
TachoExit tacho_cli_fetch(int argc, char **argv);
TachoExit tacho_cli_info(int argc, char **argv);
TachoExit tacho_cli_metrics(int argc, char **argv);
TachoExit tacho_cli_query(int argc, char **argv);
TachoExit tacho_cli_record(int argc, char **argv);
TachoExit tacho_cli_render(int argc, char **argv);
TachoExit tacho_cli_spec(int argc, char **argv);
TachoExit tacho_cli_stacks(int argc, char **argv);
TachoExit tacho_cli_targets(int argc, char **argv);
TachoExit tacho_cli_watch(int argc, char **argv);
