/* Decodes the packets that say which threads and processes exist. Each is false for a malformed packet. */
#pragma once

#include "import/task-log.h"

typedef struct {
  TachoTaskLog *log;
  bool out_of_memory;
} TachoProcessInfo;

bool tacho_process_info_add_tree(TachoProcessInfo *info, int64_t ts, TachoWire process_tree);
bool tacho_process_info_add_descriptor(TachoProcessInfo *info, int64_t ts, TachoWire track_descriptor);
