/* The option at the end of a version 7 trace.dat that says where each CPU's pages are. */
#pragma once

#include "support/same-traces.h"

/* Its offset, in a file whose clock is "local". */
size_t find_dat_index(GBytes *file);

/* Cut off there, or overwritten from there on, the file still gives all its events. */
void assert_opens_without_index(const char *path, bool events_name_cpus);
