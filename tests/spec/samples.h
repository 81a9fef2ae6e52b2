/* Small specs for tests, and the way to the real ones. JSON is written here with ' for ". */
#pragma once

#include "spec/registry.h"
#include "support/scratch.h"

#define SAMPLE_PART 0xd0c
#define SME2_PART 0xd8d

/* Each result is valid until the test ends. */
const char *keep(char *text);
const char *json(const char *format, ...) G_GNUC_PRINTF(1, 2);
GPtrArray *new_messages(void);
const char *join_lines(const GPtrArray *messages);
const char *read_text(const char *path);
GFile *file_at(const char *path);
/* Makes the folders on the way. */
GFile *write_text(const char *path, const char *text);

/* The events are A, B, CPU_CYCLES, C, D and E, with the codes 1, 2, 0x11, 0x13, 0x14 and 0x4005. The metrics
 * are a_rate (A, CPU_CYCLES), hit and miss (both B, C) and wide (A, D, E). */
const char *sample_json(const char *product, unsigned part, unsigned minor_revision);
TachoSpec *sample_spec(unsigned part, unsigned minor_revision);
TachoSpec *parse_spec(const char *text);
TachoSpec *load_spec(const char *path);

/* The labels of the specs that are not built in, with commas. */
const char *loaded_labels(const TachoRegistry *registry);

/* The paths in a folder of shared_path(), sorted; none if the test is skipped. */
GPtrArray *shared_files(const char *folder);
