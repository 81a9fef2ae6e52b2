#include "setup/store/setup-json.h"

#include "setup/config.h"
#include "setup/event-choices.h"
#include "setup/preset.h"
#include "setup/store/tab-json.h"

#include <glib/gi18n.h>

enum {
  MAX_STRING_KIB = 8192 /* holds the largest text config, with its escapes */
};

static void
write_words(JsonObject *object, const char *key, char *const *words)
{
  JsonArray *list = tacho_write_array(object, key);
  for (; *words != NULL; words++)
    json_array_add_string_element(list, *words);
}

char *
tacho_setup_to_json(const TachoSetup *setup)
{
  g_autoptr(JsonObject) root = json_object_new();
  json_object_set_int_member(root, "version", TACHO_SETUP_VERSION);
  json_object_set_string_member(root, "preset", tacho_presets[tacho_preset_of(setup)].name);
  JsonObject *probes = tacho_write_object(root, "probes");
  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    json_object_set_boolean_member(probes, tacho_probes[probe].key, setup->probes[probe]);
  for (TachoNumber number = 0; number < TACHO_NUMBER_COUNT; number++)
    json_object_set_int_member(root, tacho_numbers[number].key, setup->numbers[number]);
  json_object_set_boolean_member(root, "discardWhenFull", setup->discard_when_full);
  json_object_set_boolean_member(root, "writeWhileRecording", setup->write_while_recording);
  json_object_set_boolean_member(root, "androidIsRooted", setup->android_is_rooted);
  write_words(root, "kernelEvents", setup->kernel_events);
  write_words(root, "atraceCategories", setup->atrace_categories);
  write_words(root, "atraceApps", setup->atrace_apps);
  json_object_set_string_member(root, "command", setup->command);
  json_object_set_string_member(root, "app", setup->app);
  json_object_set_boolean_member(root, "coldStart", setup->cold_start);
  json_object_set_boolean_member(root, "allArguments", setup->all_arguments);
  if (setup->text_config != NULL) {
    json_object_set_string_member(root, "textConfigName", setup->text_config_name);
    json_object_set_string_member(root, "textConfig", setup->text_config);
  }
  tacho_tabs_write(setup, tacho_write_object(root, "pmu"));

  g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), root);
  g_autofree char *json = json_to_string(node, TRUE);
  return g_strconcat(json, "\n", NULL);
}

static bool
check_version(JsonNode *root, GError **error)
{
  uint64_t version;
  if (!tacho_json_number(tacho_json_member(root, "version"), 10, &version) || version <= TACHO_SETUP_VERSION)
    return true;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
              _("This setup has format version %u, from a newer Tacho; this one reads up to version %d"),
              (guint)MIN(version, G_MAXUINT), TACHO_SETUP_VERSION);
  return false;
}

bool
tacho_setup_check_not_newer(const char *json, GError **error)
{
  g_autoptr(JsonNode) root = tacho_json_parse(json, MAX_STRING_KIB, NULL);
  return check_version(root, error);
}

static bool
is_setup(JsonNode *root, GError **error)
{
  static const char *const telling_keys[] = { "version", "pmu", "preset", "probes", "durationMs" };
  bool is_told = JSON_NODE_HOLDS_OBJECT(root) && json_object_get_size(json_node_get_object(root)) == 0;
  for (size_t i = 0; i < G_N_ELEMENTS(telling_keys); i++)
    is_told |= tacho_json_member(root, telling_keys[i]) != NULL;
  if (!is_told)
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                        _("This is not a setup: it has neither “version” nor “pmu”"));
  return is_told;
}

static void
read_numbers(TachoSetup *setup, const TachoJsonReader *reader, TachoNumber first, TachoNumber end)
{
  for (TachoNumber number = first; number < end; number++) {
    uint64_t value = setup->numbers[number];
    tacho_read_number(reader, tacho_numbers[number].key, tacho_numbers[number].least,
                      tacho_numbers[number].most, &value);
    setup->numbers[number] = (uint32_t)value;
  }
}

static void
read_preset(TachoSetup *setup, const TachoJsonReader *reader)
{
  g_autofree char *name = g_strdup(tacho_presets[TACHO_PRESET_CUSTOM].name);
  tacho_read_text(reader, "preset", &name);
  const TachoPreset preset = tacho_preset_from_name(g_strstrip(name));
  if (preset != TACHO_PRESET_CUSTOM)
    tacho_preset_apply(preset, setup);
  else if (g_ascii_strcasecmp(name, tacho_presets[preset].name) != 0)
    tacho_read_drop(reader, "preset", _("There is no preset “%s”, so the default is used"), name);
}

static void
read_list(const TachoJsonReader *reader, const char *key, GStrv *list)
{
  GStrv words = tacho_read_words(reader, key);
  if (words != NULL) {
    g_strfreev(*list);
    *list = words;
  }
}

static void
read_kernel_events(TachoSetup *setup, const TachoJsonReader *reader)
{
  g_auto(GStrv) events = tacho_read_words(reader, "kernelEvents");
  for (char **event = events; event != NULL && *event != NULL; event++) {
    g_autoptr(GError) error = NULL;
    if (!tacho_setup_add_event(setup, *event, &error))
      tacho_read_drop(reader, "kernelEvents", _("%s, so it is dropped"), error->message);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE))
      return;
  }
}

static void
read_text_config(TachoSetup *setup, const TachoJsonReader *reader)
{
  g_autofree char *name = g_strdup("config");
  g_autofree char *text = NULL;
  g_autoptr(GError) error = NULL;
  tacho_read_text(reader, "textConfigName", &name);
  tacho_read_text(reader, "textConfig", &text);
  if (text != NULL && !tacho_setup_use_text_config(setup, name, text, &error))
    tacho_read_drop(reader, "textConfig", _("%s, so it is dropped"), error->message);
}

static void
read_probes(TachoSetup *setup, const TachoJsonReader *root)
{
  g_autoptr(JsonNode) object = tacho_read_object(root, "probes");
  const TachoJsonReader reader = { object, "probes.", root->dropped };
  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    tacho_read_bool(&reader, tacho_probes[probe].key, &setup->probes[probe]);
  tacho_read_drop_unknown(&reader);
}

TachoSetup *
tacho_setup_from_json(const char *json, const TachoRegistry *registry, GPtrArray *dropped, GError **error)
{
  g_autoptr(JsonNode) root = tacho_json_parse(json, MAX_STRING_KIB, error);
  if (root == NULL || !is_setup(root, error) || !check_version(root, error))
    return NULL;

  TachoSetup *setup = tacho_setup_new();
  const TachoJsonReader reader = { root, "", dropped };
  uint64_t version = TACHO_SETUP_VERSION;
  tacho_read_number(&reader, "version", 1, TACHO_SETUP_VERSION, &version);
  /* The preset depends on the API level, and gives the defaults of the rest. */
  read_numbers(setup, &reader, 0, TACHO_NUMBER_MAIN_BUFFER_KB);
  read_preset(setup, &reader);
  read_numbers(setup, &reader, TACHO_NUMBER_MAIN_BUFFER_KB, TACHO_NUMBER_COUNT);
  read_probes(setup, &reader);
  tacho_read_bool(&reader, "discardWhenFull", &setup->discard_when_full);
  tacho_read_bool(&reader, "writeWhileRecording", &setup->write_while_recording);
  tacho_read_bool(&reader, "androidIsRooted", &setup->android_is_rooted);
  read_kernel_events(setup, &reader);
  read_list(&reader, "atraceCategories", &setup->atrace_categories);
  read_list(&reader, "atraceApps", &setup->atrace_apps);
  tacho_read_text(&reader, "command", &setup->command);
  tacho_read_text(&reader, "app", &setup->app);
  tacho_read_bool(&reader, "coldStart", &setup->cold_start);
  tacho_read_bool(&reader, "allArguments", &setup->all_arguments);
  read_text_config(setup, &reader);
  g_autoptr(JsonNode) pmu = tacho_read_object(&reader, "pmu");
  tacho_tabs_read(setup, &(TachoJsonReader){ pmu, "pmu.", dropped }, registry);
  tacho_read_drop_unknown(&reader);
  return setup;
}
