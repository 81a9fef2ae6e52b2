#include "import/perfetto/sequence.h"

#include "import/pending/intern.h"
#include "proto/interned-fields.h"

TachoSequenceState *
tacho_sequence_state_new(uint32_t id)
{
  TachoSequenceState *state = g_rc_box_new0(TachoSequenceState);
  state->id = id;
  return state;
}

TachoSequenceState *
tacho_sequence_state_ref(TachoSequenceState *state)
{
  return g_rc_box_acquire(state);
}

static void
clear_state(gpointer data)
{
  g_clear_pointer(&((TachoSequenceState *)data)->totals, g_hash_table_unref);
  g_clear_pointer(&((TachoSequenceState *)data)->event_defaults, g_bytes_unref);
  for (TachoInterned kind = 0; kind < TACHO_INTERNED_COUNT; kind++)
    g_clear_pointer(&((TachoSequenceState *)data)->interned[kind], g_hash_table_unref);
}

void
tacho_sequence_state_unref(TachoSequenceState *state)
{
  g_rc_box_release_full(state, clear_state);
}

void
tacho_sequence_remember(TachoSequenceState *state, TachoInterned kind, TachoByteSpan entry, uint32_t id)
{
  if (state->interned[kind] == NULL)
    state->interned[kind] = g_hash_table_new(NULL, NULL);
  g_hash_table_insert(state->interned[kind],
                      GSIZE_TO_POINTER(tacho_wire_number(entry, TACHO_INTERNED_ENTRY_IID)),
                      GUINT_TO_POINTER(id));
}

uint32_t
tacho_sequence_find(const TachoSequenceState *state, TachoInterned kind, uint64_t iid)
{
  return state != NULL && state->interned[kind] != NULL
             ? GPOINTER_TO_UINT(g_hash_table_lookup(state->interned[kind], GSIZE_TO_POINTER(iid)))
             : 0;
}

void
tacho_sequence_read_interned(TachoSequenceState *state, TachoTrace *trace, TachoByteSpan interned_data)
{
  static const struct {
    uint32_t number;
    TachoInterned kind;
    uint32_t text;
  } texts[] = {
    { TACHO_INTERNED_DATA_EVENT_NAMES, TACHO_INTERNED_EVENT_NAME, TACHO_INTERNED_ENTRY_TEXT },
    { TACHO_INTERNED_DATA_CATEGORIES, TACHO_INTERNED_CATEGORY, TACHO_INTERNED_ENTRY_TEXT },
    { TACHO_INTERNED_DATA_KERNEL_SYMBOLS, TACHO_INTERNED_KERNEL_SYMBOL, TACHO_INTERNED_ENTRY_TEXT },
    { TACHO_INTERNED_DATA_ANNOTATION_NAMES, TACHO_INTERNED_ANNOTATION_NAME, TACHO_INTERNED_ENTRY_TEXT },
    { TACHO_INTERNED_DATA_ANNOTATION_TEXTS, TACHO_INTERNED_ANNOTATION_TEXT, TACHO_INTERNED_ENTRY_TEXT },
    { TACHO_INTERNED_DATA_LOG_MESSAGES, TACHO_INTERNED_LOG_MESSAGE, TACHO_INTERNED_ENTRY_TEXT },
    { TACHO_INTERNED_DATA_SOURCE_LOCATIONS, TACHO_INTERNED_SOURCE_FILE, TACHO_INTERNED_ENTRY_TEXT },
    { TACHO_INTERNED_DATA_SOURCE_LOCATIONS, TACHO_INTERNED_SOURCE_FUNCTION, TACHO_SOURCE_LOCATION_FUNCTION },
  };
  for (TachoWireField field; tacho_wire_next(&interned_data, &field);) {
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
      if (texts[i].number == field.number)
        tacho_sequence_remember(state, texts[i].kind, field.body,
                                tacho_intern_field(trace->strings, field.body, texts[i].text));
    if (field.number == TACHO_INTERNED_DATA_SOURCE_LOCATIONS)
      tacho_sequence_remember(state, TACHO_INTERNED_SOURCE_LINE, field.body,
                              (uint32_t)tacho_wire_number(field.body, TACHO_SOURCE_LOCATION_LINE));
  }
}
