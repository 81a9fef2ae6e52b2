#include "symbols.h"

#include <gio/gio.h>

typedef struct {
  uint64_t address, size;
  const char *name;
} Function;

struct Symbols {
  GStringChunk *strings;
  const char *build_id;
  GArray *functions;
};

static void
add_line(Symbols *symbols, const char *line)
{
  enum {
    ADDRESS = 1,
    SIZE = 2,
    TYPE = 3,
    NAME = 7
  };
  static const char id_label[] = "Build ID: ";
  const char *id = strstr(line, id_label);
  if (id != NULL)
    symbols->build_id = g_string_chunk_insert(symbols->strings, id + strlen(id_label));

  g_auto(GStrv) words = g_regex_split_simple(" +", line + strspn(line, " "), 0, 0);
  if (g_strv_length(words) > NAME && g_str_equal(words[TYPE], "FUNC")) {
    const Function function = { g_ascii_strtoull(words[ADDRESS], NULL, 16),
                                g_ascii_strtoull(words[SIZE], NULL, 0),
                                g_string_chunk_insert(symbols->strings, words[NAME]) };
    g_array_append_val(symbols->functions, function);
  }
}

Symbols *
symbols_new(const char *program)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocess) readelf = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error, "readelf",
                                                    "--wide", "--notes", "--syms", program, NULL);
  g_assert_no_error(error);
  g_autofree char *text = NULL;
  g_assert_true(g_subprocess_communicate_utf8(readelf, NULL, NULL, &text, NULL, NULL));

  Symbols *symbols = g_new0(Symbols, 1);
  symbols->strings = g_string_chunk_new(1024);
  symbols->functions = g_array_new(FALSE, FALSE, sizeof(Function));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    add_line(symbols, *line);
  g_assert_nonnull(symbols->build_id);
  return symbols;
}

void
symbols_free(Symbols *symbols)
{
  g_array_unref(symbols->functions);
  g_string_chunk_free(symbols->strings);
  g_free(symbols);
}

static const char *
name_of(const Symbols *symbols, const RecordedFrame *frame)
{
  if (g_strcmp0(frame->build_id, symbols->build_id) != 0)
    return "?";

  /* Perfetto's definition leads back to an address within the mapping. */
  const Pftrace__Mapping *mapping = frame->mapping;
  g_assert_cmpuint(frame->rel_pc - mapping->load_bias + mapping->start_offset - mapping->exact_offset, <,
                   mapping->end - mapping->start);
  for (guint i = 0; i < symbols->functions->len; i++) {
    const Function *function = &g_array_index(symbols->functions, Function, i);
    if (frame->rel_pc - function->address < function->size)
      return function->name;
  }
  return "?";
}

unsigned
symbols_count_stacks(const Symbols *symbols, const RecordedGroup *group, uint32_t pid, const char *functions)
{
  unsigned count = 0;
  for (guint i = 0; i < group->samples->len; i++) {
    const RecordedSample *sample = &g_array_index(group->samples, RecordedSample, i);
    if (sample->frames == NULL || (pid != 0 && sample->message->pid != pid))
      continue;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint depth = 0; depth < sample->frames->len; depth++)
      g_string_append_printf(text, "%s < ", name_of(symbols, g_ptr_array_index(sample->frames, depth)));
    count += g_str_has_prefix(text->str, functions);
  }
  return count;
}
