#include "ui/setup/setup-form.h"

#include "setup/atrace-categories.h"
#include "setup/preset.h"
#include "setup/typed-numbers.h"
#include "ui/setup/category-list.h"
#include "ui/setup/follow.h"
#include "ui/setup/target-group.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/steady-bin.h"
#include "ui/widgets/widget-utils.h"

#include <glib/gi18n.h>

enum {
  FIRST_DURATION_MS = 10 * 1000, /* offered to a setup that has none */
  NUMBER_CHARS = 9,
  WIDEST_NUMBER_CHARS = 12, /* as in "10 min 30 s" */
};

struct _TachoSetupForm {
  AdwBin parent_instance;

  GtkWidget *text_config_group;
  AdwPreferencesRow *text_config_row;
  AdwComboRow *preset;
  GtkWidget *duration_row;
  GtkCheckButton *until_stopped;
  TachoNumberEntry *duration;
  GtkLabel *duration_finding;
  GtkSwitch *flight;
  TachoNumberEntry *last;
  GtkLabel *last_finding;
  GtkEditable *command;
  GtkSwitch *all_arguments;
  GtkWidget *details_group;
  AdwExpanderRow *probes;
  AdwExpanderRow *android;
  GtkEditable *apps;
  GtkLabel *apps_finding;
  GtkWidget *categories;
  GtkLabel *categories_finding;
  GtkSwitch *rooted;
  AdwExpanderRow *buffers;
  GtkSwitch *discard;
  GtkSwitch *write_while_recording;
  GtkWidget *counters_group;
  AdwActionRow *counters_row;
  AdwActionRow *specs_row;
  AdwActionRow *events_row;

  TachoSetupSession *session;
  GtkSwitch *probe_switches[TACHO_PROBE_COUNT];
  TachoNumberEntry *numbers[TACHO_NUMBER_COUNT]; /* these two from the API level on */
  GtkLabel *number_findings[TACHO_NUMBER_COUNT];
};

G_DEFINE_FINAL_TYPE(TachoSetupForm, tacho_setup_form, ADW_TYPE_BIN)

static const char *const number_subtitles[TACHO_NUMBER_COUNT] = {
  [TACHO_NUMBER_ANDROID_API] = N_("For checking the choices; 0 if unknown"),
  [TACHO_NUMBER_MAIN_BUFFER_KB] = N_("In MiB"),
  [TACHO_NUMBER_STATS_BUFFER_KB] = N_("In MiB; 0 shares the main buffer"),
  [TACHO_NUMBER_COUNTER_BUFFER_KB] = N_("In MiB"),
  [TACHO_NUMBER_PROCESS_POLL_MS] = N_("In milliseconds, or as in 1 s"),
  [TACHO_NUMBER_MEMORY_POLL_MS] = N_("In milliseconds, or as in 1 s"),
  [TACHO_NUMBER_POWER_POLL_MS] = N_("In milliseconds, or as in 1 s"),
};

static bool
entry_holds(GtkEditable *entry, GStrv words)
{
  g_auto(GStrv) typed = tacho_split_words(gtk_editable_get_text(entry));
  return g_strv_equal((const char *const *)typed, (const char *const *)words);
}

static void
show_words(GtkEditable *entry, GStrv words)
{
  g_autofree char *text = g_strjoinv(" ", words);
  if (!entry_holds(entry, words))
    gtk_editable_set_text(entry, text);
}

static void
show_subtitles(TachoSetupForm *self, const TachoSetup *setup)
{
  guint probes = 0;
  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    probes += setup->probes[probe];
  g_autofree char *probes_text = g_strdup_printf(_("%u of %u on"), probes, TACHO_PROBE_COUNT);
  g_autofree char *atrace_text =
      g_strdup_printf(_("Apps: %u, categories: %u"), g_strv_length(setup->atrace_apps),
                      g_strv_length(setup->atrace_categories));
  adw_expander_row_set_subtitle(self->probes, probes_text);
  adw_expander_row_set_subtitle(self->android, setup->probes[TACHO_PROBE_ATRACE] ? atrace_text : _("Off"));

  g_autoptr(GString) tabs = g_string_new(NULL);
  for (guint i = 0; i < setup->tabs->len; i++) {
    g_autofree char *title = tacho_tab_dup_title(tacho_setup_tab(setup, i));
    g_string_append_printf(tabs, "%s%s", i > 0 ? "; " : "", title);
  }
  g_autofree char *tabs_markup =
      g_markup_escape_text(tabs->len > 0 ? tabs->str : C_("hardware counters", "None"), -1);
  g_autoptr(GPtrArray) loaded = tacho_registry_dup_loaded(tacho_setup_session_get_registry(self->session));
  g_autofree char *specs_text = g_strdup_printf(ngettext("%u loaded", "%u loaded", loaded->len), loaded->len);
  g_autofree char *events = g_strjoinv(", ", setup->kernel_events);
  adw_action_row_set_subtitle(self->events_row, *events != '\0' ? events : _("Only those of the probes"));
  adw_action_row_set_subtitle(self->counters_row, tabs_markup);
  adw_action_row_set_subtitle(self->specs_row, loaded->len > 0 ? specs_text : _("Only the built-in ones"));
}

static const char *
title_of(TachoPreset preset)
{
  return g_dpgettext2(NULL, "preset", tacho_presets[preset].title);
}

/* "Custom" is in the list only while it is true. */
static void
show_preset(TachoSetupForm *self, TachoPreset preset)
{
  GtkStringList *names = GTK_STRING_LIST(adw_combo_row_get_model(self->preset));
  const bool has_custom = g_list_model_get_n_items(G_LIST_MODEL(names)) > TACHO_PRESET_CUSTOM;
  if (preset == TACHO_PRESET_CUSTOM && !has_custom)
    gtk_string_list_append(names, title_of(preset));
  adw_combo_row_set_selected(self->preset, preset);
  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->preset), _(tacho_presets[preset].description));
  if (preset != TACHO_PRESET_CUSTOM && has_custom)
    gtk_string_list_remove(names, TACHO_PRESET_CUSTOM);
}

static AdwActionRow *
row_of(gpointer control)
{
  return ADW_ACTION_ROW(gtk_widget_get_ancestor(control, ADW_TYPE_ACTION_ROW));
}

/* What the target cannot do is insensitive, with the reason. */
static void
show_limits(TachoSetupForm *self)
{
  const TachoTargetInfo *info = tacho_setup_session_get_info(self->session);
  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++) {
    const char *reason = info != NULL ? tacho_target_explain_probe(info, probe) : NULL;
    /* Translators: %s is a reason such as “needs Android”. */
    g_autofree char *text = reason != NULL ? g_markup_printf_escaped(_("Not available: %s"), reason) : NULL;
    adw_action_row_set_subtitle(row_of(self->probe_switches[probe]),
                                text != NULL ? text : _(tacho_probes[probe].description));
    gtk_widget_set_sensitive(GTK_WIDGET(self->probe_switches[probe]), reason == NULL);
  }

  g_autofree char *obstacle = info != NULL ? tacho_target_dup_counter_obstacle(info) : NULL;
  g_autofree char *markup = obstacle != NULL ? g_markup_escape_text(obstacle, -1) : NULL;
  adw_action_row_set_subtitle_lines(self->counters_row, markup != NULL ? 0 : 1);
  if (markup != NULL)
    adw_action_row_set_subtitle(self->counters_row, markup);
  /* A device tells these two itself. */
  const bool is_device = tacho_targets_get_serial(tacho_setup_session_get_targets(self->session)) != NULL;
  gtk_widget_set_visible(GTK_WIDGET(row_of(self->rooted)), !is_device);
  gtk_widget_set_visible(
      GTK_WIDGET(row_of(self->numbers[TACHO_NUMBER_ANDROID_API])),
      !is_device || tacho_setup_session_get_setup(self->session)->mistyped[TACHO_NUMBER_ANDROID_API] != NULL);
}

/* For a number that is off at 0. Returns whether it is on. */
static bool
show_length(const TachoSetup *setup, TachoNumber number, TachoNumberEntry *entry, GtkLabel *finding)
{
  const bool is_on = setup->numbers[number] > 0 || setup->mistyped[number] != NULL;
  uint64_t offered_ms = FIRST_DURATION_MS;
  tacho_number_entry_read(entry, &offered_ms, NULL);
  tacho_number_entry_show(entry, is_on ? setup->numbers[number] : offered_ms, setup->mistyped[number]);
  tacho_number_error_show(entry, finding);
  return is_on;
}

static void
show_numbers(TachoSetupForm *self, const TachoSetup *setup)
{
  gtk_check_button_set_active(self->until_stopped, !show_length(setup, TACHO_NUMBER_DURATION_MS,
                                                                self->duration, self->duration_finding));
  tacho_switch_show(self->flight, show_length(setup, TACHO_NUMBER_LAST_MS, self->last, self->last_finding));
  for (TachoNumber number = TACHO_NUMBER_ANDROID_API; number < TACHO_NUMBER_COUNT; number++) {
    tacho_number_entry_show(self->numbers[number], setup->numbers[number], setup->mistyped[number]);
    tacho_number_error_show(self->numbers[number], self->number_findings[number]);
  }
}

static void
show_setup(gpointer widget)
{
  TachoSetupForm *self = widget;
  const TachoSetup *setup = tacho_setup_session_get_setup(self->session);
  const bool has_text = setup->text_config != NULL;
  GtkWidget *const replaced[] = { GTK_WIDGET(self->preset), self->duration_row, self->details_group,
                                  self->counters_group };
  for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++)
    gtk_widget_set_sensitive(replaced[i], !has_text);
  g_autofree char *name = g_markup_escape_text(has_text ? setup->text_config_name : "", -1);
  adw_preferences_row_set_title(self->text_config_row, name);
  gtk_widget_set_visible(self->text_config_group, has_text);

  show_preset(self, tacho_preset_of(setup));
  show_numbers(self, setup);
  tacho_editable_show(self->command, setup->command);

  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    tacho_switch_show(self->probe_switches[probe], setup->probes[probe]);
  show_words(self->apps, setup->atrace_apps);
  tacho_switch_show(self->all_arguments, setup->all_arguments);
  tacho_switch_show(self->rooted, setup->android_is_rooted);
  tacho_switch_show(self->discard, setup->discard_when_full);
  tacho_switch_show(self->write_while_recording, setup->write_while_recording);
  show_subtitles(self, setup);
  show_limits(self);

  g_autoptr(GArray) findings = tacho_setup_session_dup_findings(self->session);
  tacho_finding_show(tacho_findings_about(findings, NULL, TACHO_CONTROL_APPS), self->apps_finding,
                     self->apps);
  tacho_finding_show(tacho_findings_about(findings, NULL, TACHO_CONTROL_CATEGORIES), self->categories_finding,
                     self->categories);
}

/* Typing an app asks for atrace. */
static void
read_apps(GtkEditable *entry, TachoSetup *setup)
{
  if (entry_holds(entry, setup->atrace_apps))
    return;
  g_strfreev(setup->atrace_apps);
  setup->atrace_apps = tacho_split_words(gtk_editable_get_text(entry));
  setup->probes[TACHO_PROBE_ATRACE] |= setup->atrace_apps[0] != NULL;
}

static void
on_add_categories(TachoSetupForm *self, GtkEditable *entry)
{
  g_auto(GStrv) categories = tacho_split_words(gtk_editable_get_text(entry));
  for (char **category = categories; *category != NULL; category++)
    tacho_setup_check_category(tacho_setup_session_get_setup(self->session), *category, true);
  gtk_editable_set_text(entry, "");
  tacho_setup_session_edited(self->session);
}

static void
on_edited(TachoSetupForm *self)
{
  if (tacho_is_showing_setup(self->session))
    return;
  TachoSetup *setup = tacho_setup_session_get_setup(self->session);
  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    setup->probes[probe] = gtk_switch_get_active(self->probe_switches[probe]);
  read_apps(self->apps, setup);
  setup->all_arguments = gtk_switch_get_active(self->all_arguments);
  setup->android_is_rooted = gtk_switch_get_active(self->rooted);
  setup->discard_when_full = gtk_switch_get_active(self->discard);
  setup->write_while_recording = gtk_switch_get_active(self->write_while_recording);
  tacho_setup_session_edited(self->session);
}

static void
on_number_typed(TachoSetupForm *self, TachoNumberEntry *entry)
{
  if (tacho_is_showing_setup(self->session))
    return;
  TachoNumber number = TACHO_NUMBER_ANDROID_API;
  while (self->numbers[number] != entry)
    number++;
  tacho_setup_type_number(tacho_setup_session_get_setup(self->session), number,
                          gtk_editable_get_text(GTK_EDITABLE(entry)));
  tacho_setup_session_edited(self->session);
}

static void
on_preset(TachoSetupForm *self)
{
  if (tacho_is_showing_setup(self->session) ||
      adw_combo_row_get_selected(self->preset) >= TACHO_PRESET_CUSTOM)
    return;
  tacho_preset_apply(adw_combo_row_get_selected(self->preset), tacho_setup_session_get_setup(self->session));
  for (TachoNumber number = TACHO_NUMBER_MAIN_BUFFER_KB; number < TACHO_NUMBER_COUNT; number++)
    tacho_set_text(&tacho_setup_session_get_setup(self->session)->mistyped[number], NULL);
  tacho_setup_session_edited(self->session);
}

static void
read_length(TachoSetupForm *self, TachoNumber number, bool is_on, TachoNumberEntry *entry)
{
  if (tacho_is_showing_setup(self->session))
    return;
  TachoSetup *setup = tacho_setup_session_get_setup(self->session);
  if (is_on)
    tacho_setup_type_number(setup, number, gtk_editable_get_text(GTK_EDITABLE(entry)));
  else
    tacho_setup_set_number(setup, number, 0);
  tacho_setup_session_edited(self->session);
}

static void
on_duration(TachoSetupForm *self)
{
  read_length(self, TACHO_NUMBER_DURATION_MS, !gtk_check_button_get_active(self->until_stopped),
              self->duration);
}

static void
on_flight(TachoSetupForm *self)
{
  read_length(self, TACHO_NUMBER_LAST_MS, gtk_switch_get_active(self->flight), self->last);
}

static void
on_command(TachoSetupForm *self)
{
  if (tacho_is_showing_setup(self->session))
    return;
  tacho_setup_set_command(tacho_setup_session_get_setup(self->session), gtk_editable_get_text(self->command));
  tacho_setup_session_edited(self->session);
}

static void
on_command_activated(TachoSetupForm *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "record.start", NULL);
}

static void
on_drop_text_config(TachoSetupForm *self)
{
  tacho_set_text(&tacho_setup_session_get_setup(self->session)->text_config, NULL);
  tacho_setup_session_edited(self->session);
}

static void
add_row(AdwExpanderRow *parent, const char *title, const char *subtitle, GtkWidget *control)
{
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                "activatable-widget", control, NULL);
  gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
  gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), control);
  adw_expander_row_add_row(parent, row);
}

static void
add_number_rows(TachoSetupForm *self, AdwExpanderRow *parent, TachoNumber number)
{
  self->numbers[number] = g_object_new(TACHO_TYPE_NUMBER_ENTRY, "width-chars", NUMBER_CHARS,
                                       "max-width-chars", WIDEST_NUMBER_CHARS, "xalign", 1.0, NULL);
  tacho_number_entry_set_quantity(self->numbers[number], tacho_number_quantity(number));
  g_signal_connect_swapped(self->numbers[number], "changed", G_CALLBACK(on_number_typed), self);
  add_row(parent, tacho_number_title(number), _(number_subtitles[number]), GTK_WIDGET(self->numbers[number]));

  self->number_findings[number] =
      g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                   "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->number_findings[number]), "finding");
  adw_expander_row_add_row(parent,
                           g_object_new(ADW_TYPE_PREFERENCES_ROW, "activatable", FALSE, "focusable", FALSE,
                                        "visible", FALSE, "child", self->number_findings[number], NULL));
}

static void
tacho_setup_form_class_init(TachoSetupFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoSetupForm, session));
  g_type_ensure(TACHO_TYPE_CATEGORY_LIST);
  g_type_ensure(TACHO_TYPE_NUMBER_ENTRY);
  g_type_ensure(TACHO_TYPE_STEADY_BIN);
  g_type_ensure(TACHO_TYPE_TARGET_GROUP);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/setup/setup-form.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, text_config_group);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, text_config_row);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, preset);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, duration_row);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, until_stopped);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, duration);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, duration_finding);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, flight);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, last);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, last_finding);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, events_row);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, command);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, all_arguments);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, details_group);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, probes);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, android);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, apps);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, apps_finding);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, categories);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, categories_finding);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, rooted);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, buffers);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, discard);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, write_while_recording);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, counters_group);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, counters_row);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, specs_row);
  gtk_widget_class_bind_template_callback(widget_class, on_edited);
  gtk_widget_class_bind_template_callback(widget_class, on_add_categories);
  gtk_widget_class_bind_template_callback(widget_class, on_preset);
  gtk_widget_class_bind_template_callback(widget_class, on_duration);
  gtk_widget_class_bind_template_callback(widget_class, on_flight);
  gtk_widget_class_bind_template_callback(widget_class, on_command);
  gtk_widget_class_bind_template_callback(widget_class, on_command_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_drop_text_config);
}

static void
tacho_setup_form_init(TachoSetupForm *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_widget_leave_room_for_ellipses(self->text_config_row);
  tacho_widget_leave_room_for_ellipses(self->events_row);
  g_autoptr(GtkStringList) presets = gtk_string_list_new(NULL);
  for (TachoPreset preset = 0; preset < TACHO_PRESET_CUSTOM; preset++)
    gtk_string_list_append(presets, title_of(preset));
  g_signal_handlers_block_by_func(self->preset, on_preset, self);
  adw_combo_row_set_model(self->preset, G_LIST_MODEL(presets));
  g_signal_handlers_unblock_by_func(self->preset, on_preset, self);

  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++) {
    self->probe_switches[probe] = GTK_SWITCH(gtk_switch_new());
    add_row(self->probes, _(tacho_probes[probe].title), _(tacho_probes[probe].description),
            GTK_WIDGET(self->probe_switches[probe]));
    g_signal_connect_swapped(self->probe_switches[probe], "notify::active", G_CALLBACK(on_edited), self);
  }
  tacho_number_entry_set_quantity(self->duration, tacho_number_quantity(TACHO_NUMBER_DURATION_MS));
  tacho_number_entry_set_quantity(self->last, tacho_number_quantity(TACHO_NUMBER_LAST_MS));
  for (TachoNumber number = TACHO_NUMBER_ANDROID_API; number < TACHO_NUMBER_COUNT; number++)
    add_number_rows(self, number == TACHO_NUMBER_ANDROID_API ? self->android : self->buffers, number);
  tacho_follow_session(self, show_setup);
}
