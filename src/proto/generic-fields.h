/* The field numbers of Perfetto's GenericFtraceEvent, and then those of its Field. */
#pragma once

enum {
  TACHO_GENERIC_NAME = 1,
  TACHO_GENERIC_FIELD = 2,
  TACHO_GENERIC_FIELD_NAME = 1,
  TACHO_GENERIC_FIELD_TEXT = 3,
  TACHO_GENERIC_FIELD_SIGNED = 4,
  TACHO_GENERIC_FIELD_UNSIGNED = 5,
};
