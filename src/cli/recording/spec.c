#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/options/parse.h"
#include "cli/options/setup-options.h"
#include "cli/output.h"

#include <glib/gi18n.h>

static void
read_spec_row(const void *source, const void *record, TachoCell *cells)
{
  const TachoSpec *spec = *(TachoSpec *const *)record;
  g_autofree char *revision = tacho_revision_dup_text(spec->revision);
  cells[0] = tacho_cell_text(spec->id);
  cells[1] = tacho_cell_text(tacho_spec_is_built_in(spec) ? NULL : g_intern_string(revision));
  cells[2] = tacho_cell_text(spec->product);
  cells[3] = tacho_cell_integer(spec->events->len);
  cells[4] = tacho_cell_integer(spec->metrics->len);
}

static TachoExit
print_specs(const GPtrArray *specs, TachoTableFormat format)
{
  static const TachoTableShape shape = { { "id", "revision", "product", "events", "metrics" },
                                         sizeof(TachoSpec *),
                                         read_spec_row };
  g_autoptr(TachoTable) table = tacho_table_new(&shape, NULL);
  g_array_append_vals(table->records, specs->pdata, specs->len);
  return tacho_cli_print_table(table, format);
}

/* Events and then metrics are numbered together. */
static void
read_entry_row(const void *source, const void *record, TachoCell *cells)
{
  const TachoSpec *spec = source;
  const uint32_t number = *(const uint32_t *)record;
  const TachoMetric *metric =
      number >= spec->events->len ? tacho_spec_metric(spec, number - spec->events->len) : NULL;
  const TachoNames *names = metric != NULL ? &metric->names : &tacho_spec_event(spec, number)->names;
  g_autofree char *detail =
      metric != NULL ? tacho_metric_dup_event_names(spec, metric)
                     : g_strdup_printf("0x%04" G_GINT64_MODIFIER "x", tacho_spec_event(spec, number)->code);
  cells[0] = tacho_cell_text(metric != NULL ? "metric" : "event");
  cells[1] = tacho_cell_text(names->name);
  cells[metric != NULL ? 6 : 2] = tacho_cell_text(g_intern_string(detail));
  cells[3] = tacho_cell_text(names->title);
  cells[4] = tacho_cell_text(metric != NULL ? metric->formula_text : NULL);
  cells[5] = tacho_cell_text(metric != NULL ? metric->units : NULL);
  cells[7] = tacho_cell_text(names->description);
}

static TachoExit
print_for_people(const TachoSpec *spec)
{
  g_autoptr(GString) out = g_string_new(NULL);
  g_string_printf(out, "%s (%s): ", spec->label, spec->id);
  g_string_append_printf(out, ngettext("%u event", "%u events", spec->events->len), spec->events->len);
  g_string_append(out, ", ");
  g_string_append_printf(out, ngettext("%u metric", "%u metrics", spec->metrics->len), spec->metrics->len);
  g_string_append_printf(out, "\n\n%s\n", _("Events"));
  for (uint32_t i = 0; i < spec->events->len; i++) {
    const TachoEvent *event = tacho_spec_event(spec, i);
    g_string_append_printf(out, "  0x%04" G_GINT64_MODIFIER "x  %s: %s\n          %s\n", event->code,
                           event->names.name, event->names.title, event->names.description);
  }
  g_string_append(out, _("\nMetrics\n"));
  for (uint32_t i = 0; i < spec->metrics->len; i++) {
    const TachoMetric *metric = tacho_spec_metric(spec, i);
    g_string_append_printf(out, "  %s: %s (%s)\n    = %s\n    %s\n", metric->names.name, metric->names.title,
                           metric->units, metric->formula_text, metric->names.description);
  }
  return tacho_cli_print(out->str);
}

static TachoExit
print_entries(const TachoSpec *spec, TachoTableFormat format)
{
  static const TachoTableShape shape = { { "kind", "name", "code", "title", "formula", "units", "events",
                                           "description" },
                                         sizeof(uint32_t),
                                         read_entry_row };
  if (format == TACHO_TABLE_FORMAT_ALIGNED)
    return print_for_people(spec);
  g_autoptr(TachoTable) table = tacho_table_new(&shape, spec);
  for (uint32_t number = 0; number < spec->events->len + spec->metrics->len; number++)
    g_array_append_val(table->records, number);
  return tacho_cli_print_table(table, format);
}

/* By id or product name, with or without a revision: "0x41d49", "0x41d49:r0p3", "neoverse-n2 r0p3". */
static bool
is_named(const TachoSpec *spec, const char *name)
{
  g_autofree char *revision = tacho_revision_dup_text(spec->revision);
  g_autofree char *id = g_strjoin(" ", spec->id, revision, NULL);
  g_autofree char *wanted = g_strdelimit(g_strdup(name), "-_:@", ' ');
  const char *const forms[] = { spec->id, id, spec->product, spec->label };
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *form = g_strdelimit(g_strdup(forms[i]), "-_:@", ' ');
    if (g_ascii_strcasecmp(form, wanted) == 0 ||
        (g_str_has_prefix(form, "0x") && g_ascii_strcasecmp(form + 2, wanted) == 0))
      return true;
  }
  return false;
}

/* Fills an empty array, oldest revision first. */
static bool
find_named(const TachoRegistry *registry, const char *name, GPtrArray *found)
{
  for (guint i = 0; i < registry->specs->len; i++)
    if (is_named(g_ptr_array_index(registry->specs, i), name))
      g_ptr_array_add(found, tacho_spec_ref(g_ptr_array_index(registry->specs, i)));
  if (found->len == 0)
    tacho_cli_fail(_("%s: There is no such file or specification; see “tacho-cli spec list”"), name);
  return found->len > 0;
}

static bool
change_store(const GPtrArray *remove, const GPtrArray *put)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
  const bool is_changed = tacho_spec_store_change(remove, put, notes, &error);
  tacho_cli_warn_each(notes);
  if (!is_changed)
    tacho_cli_fail("%s", error->message);
  return is_changed;
}

static TachoExit
remove_specs(const GPtrArray *specs, TachoTableFormat format)
{
  if (!change_store(specs, NULL))
    return TACHO_EXIT_FAILED;
  if (format == TACHO_TABLE_FORMAT_ALIGNED)
    tacho_cli_print(_("Removed:\n"));
  return print_specs(specs, format);
}

static TachoExit
add(const char *const *paths, TachoTableFormat format)
{
  g_autoptr(TachoSpecBatch) batch = tacho_spec_batch_new();
  if (!tacho_cli_read_specs(paths, batch))
    return TACHO_EXIT_FAILED;
  g_autoptr(TachoRegistry) registry = tacho_cli_load_registry();
  if (!change_store(NULL, batch->specs))
    return TACHO_EXIT_FAILED;
  for (guint i = 0; i < batch->specs->len; i++) {
    TachoSpec *spec = g_ptr_array_index(batch->specs, i);
    const TachoSpec *before = tacho_registry_find_same(registry, spec);
    if (before != NULL && strcmp(before->source, spec->source) != 0)
      tacho_cli_warn(_("Replaced %s"), spec->label);
    tacho_registry_put(registry, spec);
  }
  return print_specs(batch->specs, format);
}

static TachoExit
list(const char *const *none, TachoTableFormat format)
{
  g_autoptr(TachoRegistry) registry = tacho_cli_load_registry();
  return print_specs(registry->specs, format);
}

static TachoExit
show(const char *const *names, TachoTableFormat format)
{
  g_autoptr(TachoSpecBatch) batch = tacho_spec_batch_new();
  const bool is_file =
      g_file_test(names[0], G_FILE_TEST_EXISTS) && !g_file_test(names[0], G_FILE_TEST_IS_DIR);
  g_autoptr(TachoRegistry) registry = is_file ? NULL : tacho_cli_load_registry();
  if (is_file ? !tacho_cli_read_specs(names, batch) : !find_named(registry, names[0], batch->specs))
    return TACHO_EXIT_FAILED;
  return print_entries(g_ptr_array_index(batch->specs, batch->specs->len - 1), format);
}

static TachoExit
remove_named(const char *const *names, TachoTableFormat format)
{
  g_autoptr(TachoRegistry) registry = tacho_cli_load_registry();
  g_autoptr(GPtrArray) specs = tacho_spec_array_new();
  for (; *names != NULL; names++) {
    g_autoptr(GPtrArray) named = tacho_spec_array_new();
    if (!find_named(registry, *names, named))
      return TACHO_EXIT_FAILED;
    if (tacho_spec_is_built_in(g_ptr_array_index(named, named->len - 1)))
      return tacho_cli_fail(_("%s: A built-in specification cannot be removed"), *names);
    for (guint i = 0; i < named->len; i++)
      if (!g_ptr_array_find(specs, g_ptr_array_index(named, i), NULL))
        g_ptr_array_add(specs, tacho_spec_ref(g_ptr_array_index(named, i)));
  }
  return remove_specs(specs, format);
}

static TachoExit
clear(const char *const *none, TachoTableFormat format)
{
  g_autoptr(TachoRegistry) registry = tacho_cli_load_registry();
  g_autoptr(GPtrArray) loaded = tacho_registry_dup_loaded(registry);
  return remove_specs(loaded, format);
}

TachoExit
tacho_cli_spec(int argc, char **argv)
{
  static const struct {
    const char *name;
    guint least;
    guint most;
    TachoExit (*run)(const char *const *arguments, TachoTableFormat format);
  } verbs[] = {
    { "add", 1, G_MAXUINT, add }, { "list", 0, 0, list },
    { "show", 1, 1, show },       { "remove", 1, G_MAXUINT, remove_named },
    { "clear", 0, 0, clear },
  };
  const char *usage = _("add PATH… | list | show NAME|FILE | remove NAME… | clear");
  g_autofree char *format_name = NULL;
  g_auto(GStrv) words = NULL;
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_("table (the default), csv or json"),
      N_("FORMAT") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words, NULL, NULL },
    G_OPTION_ENTRY_NULL,
  };
  TachoTableFormat format = TACHO_TABLE_FORMAT_ALIGNED;
  if (!tacho_cli_parse(usage,
                       _("Keep the registry of CPU specifications. A NAME is an id or a product, as in "
                         "0x41d49 or “Neoverse N2”;\n"
                         "add “:r0p3” for one revision."),
                       entries, &argc, &argv) ||
      !tacho_cli_parse_format(format_name, &format) ||
      !tacho_cli_check_spec_inputs(words != NULL ? (const char *const *)words + 1 : NULL, NULL))
    return TACHO_EXIT_USAGE;

  for (size_t i = 0; words != NULL && i < G_N_ELEMENTS(verbs); i++)
    if (strcmp(verbs[i].name, words[0]) == 0 && g_strv_length(words + 1) >= verbs[i].least &&
        g_strv_length(words + 1) <= verbs[i].most)
      return verbs[i].run((const char *const *)words + 1, format);
  return tacho_cli_misused(_("Usage: tacho-cli spec %s"), usage);
}
