/* One row of a spec's lists: an event, a metric or a group, with a check that edits the current tab. */
#pragma once

#include "setup/counter-tab.h"

#include <gtk/gtk.h>

/* An item of those lists. */
#define TACHO_TYPE_ENTRY (tacho_entry_get_type())
G_DECLARE_FINAL_TYPE(TachoEntry, tacho_entry, TACHO, ENTRY, GObject)

struct _TachoEntry {
  GObject parent_instance;

  TachoSpec *spec;
  uint32_t event; /* a group has neither */
  uint32_t metric;
  const TachoNode *node; /* in the tree only */
  bool is_unfolded;      /* its row shows all of its text */
};

TachoEntry *tacho_entry_new(TachoSpec *spec, uint32_t event, uint32_t metric, const TachoNode *node_or_null);
const TachoNames *tacho_entry_names(const TachoEntry *entry);

/* A group is checked when all its metrics are. Both do nothing with a tab on another spec. */
bool tacho_entry_is_checked(const TachoEntry *entry, const TachoCounterTab *tab_or_null);
void tacho_entry_check(const TachoEntry *entry, TachoCounterTab *tab_or_null, bool checked);

/* Signal "toggled": the user has changed the current tab through this row. */
#define TACHO_TYPE_CHOICE_ROW (tacho_choice_row_get_type())
G_DECLARE_FINAL_TYPE(TachoChoiceRow, tacho_choice_row, TACHO, CHOICE_ROW, GtkBox)

/* Without `is_choosing` it has no check. */
void tacho_choice_row_set_entry(TachoChoiceRow *self, TachoEntry *entry, bool is_choosing);
void tacho_choice_row_show_state(TachoChoiceRow *self);

/* Toggles its check, or without one, whether it is unfolded. */
void tacho_choice_row_activate(TachoChoiceRow *self);
