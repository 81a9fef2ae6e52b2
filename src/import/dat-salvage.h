/* Finds the pages of a version 7 trace-cmd file that has lost its end, which says where each CPU's are. */
#pragma once

#include "import/dat-header.h"

/* What the kernel said of one CPU's buffer. The file has that before the pages. */
typedef struct {
  uint32_t cpu;
  uint64_t unread_events;
  uint64_t read_events;
} TachoDatCpuStatistics;

/* Adds a stretch for each run of pages between two offsets. Its events may tell its CPU. Otherwise
 * `statistics`, which may be empty, do: trace-cmd writes the CPUs in order, and leaves out those without
 * events. */
void tacho_dat_salvage(TachoDatHeader *header, const GArray *statistics, uint64_t start, uint64_t end,
                       bool is_compressed);
