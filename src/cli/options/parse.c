#include "cli/options/parse.h"

#include "base/quantity.h"
#include "cli/inputs.h"
#include "cli/messages.h"

#include <glib/gi18n.h>

GOptionEntry *
tacho_cli_join_options(const GOptionEntry *own, const GOptionEntry *shared, guint shared_count)
{
  GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
  for (; own->long_name != NULL; own++)
    g_array_append_vals(entries, own, 1);
  g_array_append_vals(entries, shared, shared_count);
  return (GOptionEntry *)(void *)g_array_free(entries, FALSE);
}

static bool
takes_one_value(const GOptionEntry *entry)
{
  return entry->arg == G_OPTION_ARG_STRING || entry->arg == G_OPTION_ARG_FILENAME;
}

static bool
take_only_value(const GOptionEntry *entry, GStrv values)
{
  for (guint i = 1; values[i] != NULL; i++) {
    if (strcmp(values[0], values[i]) != 0) {
      tacho_cli_misused(_("--%s takes one value, but was given “%s” and “%s”"), entry->long_name, values[0],
                        values[i]);
      return false;
    }
  }
  *(char **)entry->arg_data = g_strdup(values[0]);
  return true;
}

bool
tacho_cli_parse(const char *parameters, const char *summary, const GOptionEntry *entries, int *argc,
                char ***argv)
{
  guint count = 0;
  while (entries[count].long_name != NULL)
    count++;
  /* GLib would keep the last value of a repeated option, so it is told that each takes a list. */
  g_autofree GOptionEntry *listing = g_memdup2(entries, (count + 1) * sizeof *entries);
  g_autofree GStrv *values = g_new0(GStrv, count + 1);
  for (guint i = 0; i < count; i++) {
    if (!takes_one_value(&entries[i]))
      continue;
    listing[i].arg =
        entries[i].arg == G_OPTION_ARG_STRING ? G_OPTION_ARG_STRING_ARRAY : G_OPTION_ARG_FILENAME_ARRAY;
    listing[i].arg_data = &values[i];
  }

  g_autoptr(GOptionContext) context = g_option_context_new(parameters);
  g_autoptr(GError) error = NULL;
  g_option_context_set_summary(context, summary);
  g_option_context_add_main_entries(context, listing, GETTEXT_PACKAGE);
  bool is_parsed = g_option_context_parse(context, argc, argv, &error);
  if (!is_parsed)
    tacho_cli_misused(_("%s; see “%s --help”"), error->message, g_get_prgname());
  for (guint i = 0; i < count; i++) {
    g_auto(GStrv) given = values[i];
    is_parsed = is_parsed && (given == NULL || take_only_value(&entries[i], given));
  }
  return is_parsed;
}

const char *
tacho_cli_parse_with_trace(const char *summary, const GOptionEntry *entries, int argc, char **argv)
{
  if (!tacho_cli_parse(_("TRACE"), summary, entries, &argc, &argv))
    return NULL;
  /* GLib leaves the separator in when an argument after it begins with a dash. */
  if (argc == 2 || (argc == 3 && strcmp(argv[1], "--") == 0))
    return tacho_cli_check_input(tacho_cli_trace_path(argv[argc - 1]), NULL) ? argv[argc - 1] : NULL;
  tacho_cli_misused(_("Name one trace; see “%s --help”"), g_get_prgname());
  return NULL;
}

static bool
parse_quantity(const char *option, const char *text, TachoQuantity quantity, uint64_t *value)
{
  g_autoptr(GError) error = NULL;
  if (tacho_quantity_parse(&quantity, text, value, &error))
    return true;
  tacho_cli_misused("%s: %s", option, error->message);
  return false;
}

bool
tacho_cli_parse_duration(const char *option, const char *text, int64_t *ns)
{
  uint64_t value;
  if (!parse_quantity(option, text, (TachoQuantity){ TACHO_QUANTITY_NANOSECONDS, 0, TACHO_LONGEST_TYPED_NS },
                      &value))
    return false;
  *ns = (int64_t)value;
  return true;
}

bool
tacho_cli_parse_period(const char *option, const char *text, int64_t *ns)
{
  if (text == NULL)
    return true;
  if (!tacho_cli_parse_duration(option, text, ns))
    return false;
  if (*ns == 0)
    tacho_cli_misused(_("%s must be longer than zero"), option);
  return *ns > 0;
}

/* GLib's own integer options read "010" as eight. */
bool
tacho_cli_parse_number(const char *option, const char *text, int least, int most, int *number)
{
  uint64_t value;
  if (text == NULL)
    return true;
  if (!parse_quantity(option, text, (TachoQuantity){ TACHO_QUANTITY_COUNT, (uint64_t)least, (uint64_t)most },
                      &value))
    return false;
  *number = (int)value;
  return true;
}

bool
tacho_cli_parse_word(const char *option, const char *text, const char *const *words, guint *position)
{
  g_autofree char *word = text != NULL ? g_strstrip(g_strdup(text)) : NULL;
  for (guint i = 0; word != NULL && words[i] != NULL; i++) {
    if (g_ascii_strcasecmp(words[i], word) == 0) {
      *position = i;
      return true;
    }
  }
  g_autofree char *list = g_strjoinv(", ", (char **)words);
  if (text != NULL)
    tacho_cli_misused(_("%s: “%s” is not one of %s"), option, text, list);
  return text == NULL;
}

bool
tacho_cli_parse_format(const char *text, TachoTableFormat *format)
{
  static const char *const names[] = { [TACHO_TABLE_FORMAT_ALIGNED] = "table",
                                       [TACHO_TABLE_FORMAT_CSV] = "csv",
                                       [TACHO_TABLE_FORMAT_JSON] = "json" };
  if (text == NULL)
    return true;
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    if (g_ascii_strcasecmp(names[i], text) == 0) {
      *format = (TachoTableFormat)i;
      return true;
    }
  }
  tacho_cli_misused(_("--format: “%s” is not one of table, csv and json"), text);
  return false;
}
