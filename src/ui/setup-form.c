#include "ui/setup-form.h"

#include "setup/atrace.h"
#include "setup/preset.h"
#include "ui/editing.h"
#include "ui/target-group.h"

#include <glib/gi18n.h>

enum {
  MS_PER_SECOND = 1000
};

struct _TachoSetupForm {
  AdwBin parent_instance;

  GtkWidget *text_config_group;
  AdwPreferencesRow *text_config_row;
  AdwComboRow *preset;
  GtkWidget *duration_row;
  GtkCheckButton *until_stopped;
  GtkSpinButton *duration;
  GtkEditable *command;
  GtkWidget *details_group;
  AdwExpanderRow *probes;
  AdwExpanderRow *android;
  GtkEditable *apps;
  GtkLabel *apps_finding;
  GtkEditable *categories;
  GtkLabel *categories_finding;
  GtkSwitch *rooted;
  AdwExpanderRow *buffers;
  GtkSwitch *discard;
  GtkSwitch *write_while_recording;
  GtkWidget *counters_group;
  AdwActionRow *counters_row;
  AdwActionRow *specs_row;

  GtkSwitch *probe_switches[TACHO_PROBE_COUNT];
  GtkSpinButton *numbers[TACHO_NUMBER_COUNT]; /* all but the duration */
};

G_DEFINE_FINAL_TYPE(TachoSetupForm, tacho_setup_form, ADW_TYPE_BIN)

static const struct {
  const char *title;
  const char *subtitle;
  double step;
} number_rows[TACHO_NUMBER_COUNT] = {
  [TACHO_NUMBER_ANDROID_API] = { N_("The device’s API level"), N_("For checking the choices; 0 if unknown"),
                                 1 },
  [TACHO_NUMBER_MAIN_BUFFER_KB] = { N_("Main buffer"), N_("In KiB"), 4096 },
  [TACHO_NUMBER_STATS_BUFFER_KB] = { N_("Statistics buffer"), N_("In KiB; 0 shares the main buffer"), 1024 },
  [TACHO_NUMBER_COUNTER_BUFFER_KB] = { N_("Counter buffer"), N_("In KiB"), 4096 },
  [TACHO_NUMBER_PROCESS_POLL_MS] = { N_("Process statistics period"), N_("In milliseconds"), 100 },
  [TACHO_NUMBER_MEMORY_POLL_MS] = { N_("Memory period"), N_("In milliseconds"), 100 },
  [TACHO_NUMBER_POWER_POLL_MS] = { N_("Power period"), N_("In milliseconds"), 50 },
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
  g_autoptr(GPtrArray) loaded = tacho_registry_dup_loaded(tacho_workspace_get_registry(tacho_workspace()));
  g_autofree char *specs_text = g_strdup_printf(ngettext("%u loaded", "%u loaded", loaded->len), loaded->len);
  adw_action_row_set_subtitle(self->counters_row, tabs_markup);
  adw_action_row_set_subtitle(self->specs_row, loaded->len > 0 ? specs_text : _("Only the built-in ones"));
}

/* "Custom" is in the list only while it is true. */
static void
show_preset(TachoSetupForm *self, TachoPreset preset)
{
  GtkStringList *names = GTK_STRING_LIST(adw_combo_row_get_model(self->preset));
  const bool has_custom = g_list_model_get_n_items(G_LIST_MODEL(names)) > TACHO_PRESET_CUSTOM;
  if (preset == TACHO_PRESET_CUSTOM && !has_custom)
    gtk_string_list_append(names, C_("preset", "Custom"));
  adw_combo_row_set_selected(self->preset, preset);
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
  const TachoTargetInfo *info = tacho_targets_get_info(tacho_targets());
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
  const bool is_device = tacho_targets_get_serial(tacho_targets()) != NULL;
  gtk_widget_set_visible(GTK_WIDGET(row_of(self->rooted)), !is_device);
  gtk_widget_set_visible(GTK_WIDGET(row_of(self->numbers[TACHO_NUMBER_ANDROID_API])), !is_device);
}

static void
show_setup(gpointer widget)
{
  TachoSetupForm *self = widget;
  const TachoSetup *setup = tacho_current_setup();
  const bool has_text = setup->text_config != NULL;
  GtkWidget *const replaced[] = { GTK_WIDGET(self->preset), self->duration_row, self->details_group,
                                  self->counters_group };
  for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++)
    gtk_widget_set_sensitive(replaced[i], !has_text);
  g_autofree char *name = g_markup_escape_text(has_text ? setup->text_config_name : "", -1);
  adw_preferences_row_set_title(self->text_config_row, name);
  gtk_widget_set_visible(self->text_config_group, has_text);

  const uint32_t duration_ms = setup->numbers[TACHO_NUMBER_DURATION_MS];
  show_preset(self, tacho_preset_of(setup));
  gtk_check_button_set_active(self->until_stopped, duration_ms == 0);
  gtk_spin_button_set_digits(self->duration, duration_ms % MS_PER_SECOND != 0 ? 3 : 0);
  if (duration_ms > 0)
    gtk_spin_button_set_value(self->duration, (double)duration_ms / MS_PER_SECOND);
  tacho_editable_show(self->command, setup->command);

  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    tacho_switch_show(self->probe_switches[probe], setup->probes[probe]);
  for (TachoNumber number = TACHO_NUMBER_ANDROID_API; number < TACHO_NUMBER_COUNT; number++)
    if (gtk_spin_button_get_value(self->numbers[number]) != setup->numbers[number])
      gtk_spin_button_set_value(self->numbers[number], setup->numbers[number]);
  show_words(self->apps, setup->atrace_apps);
  show_words(self->categories, setup->atrace_categories);
  tacho_switch_show(self->rooted, setup->android_is_rooted);
  tacho_switch_show(self->discard, setup->discard_when_full);
  tacho_switch_show(self->write_while_recording, setup->write_while_recording);
  show_subtitles(self, setup);
  show_limits(self);

  g_autoptr(GArray) findings = tacho_current_findings();
  tacho_finding_show(tacho_findings_about(findings, NULL, TACHO_CONTROL_APPS), self->apps_finding,
                     self->apps);
  tacho_finding_show(tacho_findings_about(findings, NULL, TACHO_CONTROL_CATEGORIES), self->categories_finding,
                     self->categories);
}

/* Typing an app or a category asks for atrace. */
static void
read_words(GtkEditable *entry, TachoSetup *setup, GStrv *words)
{
  if (entry_holds(entry, *words))
    return;
  g_strfreev(*words);
  *words = tacho_split_words(gtk_editable_get_text(entry));
  setup->probes[TACHO_PROBE_ATRACE] |= (*words)[0] != NULL;
}

static void
on_edited(TachoSetupForm *self)
{
  if (tacho_is_showing_setup())
    return;
  TachoSetup *setup = tacho_current_setup();
  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++)
    setup->probes[probe] = gtk_switch_get_active(self->probe_switches[probe]);
  for (TachoNumber number = TACHO_NUMBER_MAIN_BUFFER_KB; number < TACHO_NUMBER_COUNT; number++)
    setup->numbers[number] = (uint32_t)gtk_spin_button_get_value(self->numbers[number]);
  read_words(self->apps, setup, &setup->atrace_apps);
  read_words(self->categories, setup, &setup->atrace_categories);
  setup->android_is_rooted = gtk_switch_get_active(self->rooted);
  setup->discard_when_full = gtk_switch_get_active(self->discard);
  setup->write_while_recording = gtk_switch_get_active(self->write_while_recording);
  tacho_setup_set_android_api(setup,
                              (uint32_t)gtk_spin_button_get_value(self->numbers[TACHO_NUMBER_ANDROID_API]));
  tacho_workspace_edited(tacho_workspace());
}

static void
on_preset(TachoSetupForm *self)
{
  if (tacho_is_showing_setup() || adw_combo_row_get_selected(self->preset) >= TACHO_PRESET_CUSTOM)
    return;
  tacho_preset_apply(adw_combo_row_get_selected(self->preset), tacho_current_setup());
  tacho_workspace_edited(tacho_workspace());
}

static void
on_duration(TachoSetupForm *self)
{
  if (tacho_is_showing_setup())
    return;
  const double seconds =
      gtk_check_button_get_active(self->until_stopped) ? 0 : gtk_spin_button_get_value(self->duration);
  tacho_current_setup()->numbers[TACHO_NUMBER_DURATION_MS] = (uint32_t)(seconds * MS_PER_SECOND);
  tacho_workspace_edited(tacho_workspace());
}

static void
on_command(TachoSetupForm *self)
{
  if (tacho_is_showing_setup())
    return;
  tacho_setup_set_command(tacho_current_setup(), gtk_editable_get_text(self->command));
  tacho_workspace_edited(tacho_workspace());
}

static void
on_command_activated(TachoSetupForm *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "record.start", NULL);
}

static void
on_drop_text_config(TachoSetupForm *self)
{
  tacho_set_text(&tacho_current_setup()->text_config, NULL);
  tacho_workspace_edited(tacho_workspace());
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
tacho_setup_form_class_init(TachoSetupFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  g_type_ensure(TACHO_TYPE_TARGET_GROUP);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/setup-form.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, text_config_group);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, text_config_row);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, preset);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, duration_row);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, until_stopped);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, duration);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupForm, command);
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
  gtk_widget_class_bind_template_callback(widget_class, on_preset);
  gtk_widget_class_bind_template_callback(widget_class, on_duration);
  gtk_widget_class_bind_template_callback(widget_class, on_command);
  gtk_widget_class_bind_template_callback(widget_class, on_command_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_drop_text_config);
}

static void
tacho_setup_form_init(TachoSetupForm *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  g_autoptr(GtkStringList) presets = gtk_string_list_new(
      (const char *const[]){ C_("preset", "CPU"), C_("preset", "Android benchmark"), NULL });
  g_signal_handlers_block_by_func(self->preset, on_preset, self);
  adw_combo_row_set_model(self->preset, G_LIST_MODEL(presets));
  g_signal_handlers_unblock_by_func(self->preset, on_preset, self);

  for (TachoProbe probe = 0; probe < TACHO_PROBE_COUNT; probe++) {
    self->probe_switches[probe] = GTK_SWITCH(gtk_switch_new());
    add_row(self->probes, _(tacho_probes[probe].title), _(tacho_probes[probe].description),
            GTK_WIDGET(self->probe_switches[probe]));
    g_signal_connect_swapped(self->probe_switches[probe], "notify::active", G_CALLBACK(on_edited), self);
  }
  for (TachoNumber number = TACHO_NUMBER_ANDROID_API; number < TACHO_NUMBER_COUNT; number++) {
    GtkWidget *spin = gtk_spin_button_new_with_range(tacho_numbers[number].least, tacho_numbers[number].most,
                                                     number_rows[number].step);
    self->numbers[number] = GTK_SPIN_BUTTON(spin);
    add_row(number == TACHO_NUMBER_ANDROID_API ? self->android : self->buffers, _(number_rows[number].title),
            _(number_rows[number].subtitle), spin);
    g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(on_edited), self);
  }
  tacho_follow_workspace(self, show_setup);
}
