/* Turns notes into slices and counters. They come in time order, while the replay knows who is who. */
#pragma once

#include "import/counters.h"
#include "import/slice-tracks.h"
#include "import/threads.h"
#include "import/track-events.h"

typedef struct {
  TachoThreads *threads;
  TachoCounterSet *counters;
  const TachoTrackEvents *described;
  TachoSliceTracks *slices;
  GHashTable *memory_owners; /* threads, by the kernel's id for their memory */
  bool out_of_memory;
} TachoNoteReader;

void tacho_note_reader_init(TachoNoteReader *reader, TachoThreads *threads, TachoCounterSet *counters,
                            const TachoTrackEvents *described);
/* False if memory ran out. */
bool tacho_note_reader_finish(TachoNoteReader *reader);

/* A new array with the trace's id for each of the notes' names. */
TachoStringId *tacho_note_reader_adopt(TachoNoteReader *reader, const TachoNotes *notes);
void tacho_note_reader_apply(TachoNoteReader *reader, const TachoNotes *notes, const TachoStringId *names,
                             uint32_t row);
