/* Writes to standard output, and reports a failure to do so. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/table/table-writer.h"
#include "cli/messages.h"

TachoExit tacho_cli_write(const void *data, size_t size);
TachoExit tacho_cli_print(const char *text);
TachoExit tacho_cli_print_table(const TachoTable *table, TachoTableFormat format);
/* Its remark is a warning. */
TachoExit tacho_cli_print_report(const TachoReport *report, TachoTableFormat format);
