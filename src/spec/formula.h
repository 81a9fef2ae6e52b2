/* A metric's arithmetic: + - * / << >>, unary minus, parentheses, event names and numbers. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct TachoFormula TachoFormula;

/* `events` maps a name to its index plus one. */
TachoFormula *tacho_formula_parse(const char *text, GHashTable *events, GError **error);
void tacho_formula_free(TachoFormula *formula);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoFormula, tacho_formula_free)

/* Sets `used[i]` for each event that it names. */
void tacho_formula_mark_events(const TachoFormula *formula, guint8 *used);

/* `counts` is by event index. NaN after a division by zero. */
double tacho_formula_evaluate(const TachoFormula *formula, const double *counts);
