/* A formula, whose value may depend only on the events that it says it uses. */
#include "fuzz/harness.h"
#include "spec/formula.h"

#include <math.h>

static const char *const names[] = { "A", "B", "CPU_CYCLES", "l1.miss", "ZERO" };

void
add_formula_seeds(GPtrArray *seeds)
{
  /* The most operands that can wait at once. */
  GString *deep = g_string_new("A");
  for (int depth = 1; depth < 64; depth++)
    g_string_append_c(g_string_prepend(deep, "1<<2+3*("), ')');
  g_ptr_array_add(seeds, g_string_free_to_bytes(deep));
}

void
fuzz_formula(const uint8_t *data, size_t size)
{
  g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    g_hash_table_insert(events, (gpointer)names[i], GUINT_TO_POINTER(i + 1));
  g_autofree char *text = input_dup_text(data, size);
  g_autoptr(GError) error = NULL;
  g_autoptr(TachoFormula) formula = tacho_formula_parse(text, events, &error);
  check_outcome(formula, error);
  if (formula == NULL)
    return;

  double counts[G_N_ELEMENTS(names)] = { 3, 1000, 0x1p64, 0.5, 0 };
  const double value = tacho_formula_evaluate(formula, counts);
  guint8 used[G_N_ELEMENTS(names)] = { 0 };
  tacho_formula_mark_events(formula, used);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_assert_true(!used[i] || strstr(text, names[i]) != NULL);
    counts[i] = used[i] ? counts[i] : NAN;
  }
  const double again = tacho_formula_evaluate(formula, counts);
  g_assert_true(again == value || (isnan(again) && isnan(value)));
}
