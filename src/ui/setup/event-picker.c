#include "ui/setup/event-picker.h"

#include "proto/config.pb-c.h"
#include "proto/event-patterns.h"
#include "setup/atrace-categories.h"
#include "setup/config.h"
#include "setup/event-choices.h"
#include "target/local/event-list.h"
#include "ui/setup/follow.h"
#include "ui/widgets/focus.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _TachoEventPicker {
  AdwBin parent_instance;

  GtkEditable *search;
  GtkWidget *add_button;
  GtkToggleButton *only_checked;
  GtkWidget *notice;
  GtkLabel *notice_label;
  GtkWidget *list_button;
  GtkWidget *list;
  GtkStringList *rows;

  TachoSetupSession *session;
  GStrv shown;
  GStrv probe_events;
  GStrv local_events; /* once root has listed them */
  GCancellable *listing;
  char *complaint; /* about the last thing tried, or NULL */
};

G_DEFINE_FINAL_TYPE(TachoEventPicker, tacho_event_picker, ADW_TYPE_BIN)

static bool
is_local(TachoEventPicker *self)
{
  return tacho_targets_get_serial(tacho_setup_session_get_targets(self->session)) == NULL;
}

/* NULL where they are hidden. */
static char *const *
events_of_target(TachoEventPicker *self)
{
  const TachoTargetInfo *info = tacho_setup_session_get_info(self->session);
  if (info != NULL && info->kernel_events != NULL)
    return info->kernel_events;
  return is_local(self) ? self->local_events : NULL;
}

/* From the config, which has the last word on what the probes record on this target. */
static GStrv
dup_probe_events(TachoEventPicker *self)
{
  const TachoFit *fit = tacho_setup_session_get_fit(self->session);
  g_autoptr(ProtobufCMessage) message =
      tacho_config_new(fit != NULL ? fit->setup : tacho_setup_session_get_setup(self->session), 0);
  const Pftrace__TraceConfig *config = (Pftrace__TraceConfig *)message;
  g_autoptr(GStrvBuilder) events = g_strv_builder_new();
  for (size_t i = 0; i < config->n_data_sources; i++) {
    const Pftrace__FtraceConfig *ftrace = config->data_sources[i]->config->ftrace_config;
    for (size_t k = 0; ftrace != NULL && k < ftrace->n_ftrace_events; k++)
      g_strv_builder_add(events, ftrace->ftrace_events[k]);
  }
  return g_strv_builder_end(events);
}

/* Why an event is recorded without a tick of its own, or NULL. */
static char *
dup_reason(TachoEventPicker *self, const char *event)
{
  const char *pattern = tacho_setup_find_event_pattern(tacho_setup_session_get_setup(self->session), event);
  if (pattern != NULL)
    /* Translators: %s is a pattern such as irq/ with a star. */
    return g_strdup_printf(_("Recorded through %s"), pattern);
  return g_strv_contains((const char *const *)self->probe_events, event) ? g_strdup(_("Recorded by a probe"))
                                                                         : NULL;
}

static void
show_row(TachoEventPicker *self, GtkWidget *row)
{
  const TachoSetup *setup = tacho_setup_session_get_setup(self->session);
  const char *name = gtk_check_button_get_label(GTK_CHECK_BUTTON(row));
  if (name == NULL)
    return;
  const bool is_chosen = g_strv_contains((const char *const *)setup->kernel_events, name);
  g_autofree char *reason = is_chosen ? NULL : dup_reason(self, name);
  g_signal_handlers_block_matched(row, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
  gtk_check_button_set_active(GTK_CHECK_BUTTON(row), is_chosen || reason != NULL);
  g_signal_handlers_unblock_matched(row, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
  gtk_widget_set_sensitive(row, reason == NULL);
  gtk_widget_set_tooltip_text(row, reason);
}

static bool
is_searched_for(const char *event, char *const *words)
{
  g_autofree char *lower = g_ascii_strdown(event, -1);
  for (char *const *word = words; *word != NULL; word++)
    if (strstr(lower, *word) == NULL && !tacho_event_matches(*word, lower))
      return false;
  return true;
}

/* First come the setup's own that the target does not list, such as patterns. */
static GStrv
dup_rows(TachoEventPicker *self)
{
  const TachoSetup *setup = tacho_setup_session_get_setup(self->session);
  char *const *events = events_of_target(self);
  g_autofree char *search = g_strdelimit(g_ascii_strdown(gtk_editable_get_text(self->search), -1), ":", '/');
  g_auto(GStrv) words = tacho_split_words(search);
  g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
  for (char **own = setup->kernel_events; *own != NULL; own++)
    if ((events == NULL || !g_strv_contains((const char *const *)events, *own)) &&
        is_searched_for(*own, words))
      g_strv_builder_add(rows, *own);
  for (char *const *event = events; event != NULL && *event != NULL; event++)
    if (is_searched_for(*event, words) && (!gtk_toggle_button_get_active(self->only_checked) ||
                                           tacho_setup_find_event_pattern(setup, *event) != NULL ||
                                           g_strv_contains((const char *const *)self->probe_events, *event)))
      g_strv_builder_add(rows, *event);
  return g_strv_builder_end(rows);
}

static const char *
choose_notice(TachoEventPicker *self)
{
  if (self->complaint != NULL)
    return self->complaint;
  if (self->listing != NULL)
    return _("Waiting for Permission…");
  if (events_of_target(self) != NULL)
    return self->shown[0] == NULL ? _("No event matches") : NULL;
  return is_local(self)
             ? _("Listing this machine’s events needs administrator rights. You can also type their names.")
             : _("The target does not show its events. Type their names to add them.");
}

static void
show_setup(gpointer widget)
{
  TachoEventPicker *self = widget;
  g_strfreev(self->probe_events);
  self->probe_events = dup_probe_events(self);
  g_auto(GStrv) rows = dup_rows(self);
  /* A tick must not move the list, nor take its focus. */
  if (self->shown == NULL || !g_strv_equal((const char *const *)rows, (const char *const *)self->shown))
    gtk_string_list_splice(self->rows, 0, g_list_model_get_n_items(G_LIST_MODEL(self->rows)),
                           (const char *const *)rows);
  g_strfreev(self->shown);
  self->shown = g_steal_pointer(&rows);
  for (GtkWidget *item = gtk_widget_get_first_child(self->list); item != NULL;
       item = gtk_widget_get_next_sibling(item))
    if (GTK_IS_CHECK_BUTTON(gtk_widget_get_first_child(item)))
      show_row(self, gtk_widget_get_first_child(item));

  const char *notice = choose_notice(self);
  gtk_label_set_text(self->notice_label, notice != NULL ? notice : "");
  gtk_widget_set_visible(self->notice, notice != NULL);
  gtk_widget_set_visible(self->list_button, is_local(self) && events_of_target(self) == NULL);
  gtk_widget_set_sensitive(self->list_button, self->listing == NULL);
  gtk_widget_set_sensitive(self->add_button, *gtk_editable_get_text(self->search) != '\0');
}

static void
on_search(TachoEventPicker *self)
{
  g_clear_pointer(&self->complaint, g_free);
  if (!tacho_is_showing_setup(self->session))
    show_setup(self);
}

static bool
add_event(TachoEventPicker *self, const char *text)
{
  g_autoptr(GError) error = NULL;
  const bool is_added = tacho_setup_add_event(tacho_setup_session_get_setup(self->session), text, &error);
  tacho_set_text(&self->complaint, is_added ? NULL : error->message);
  return is_added;
}

/* Also true where that cannot be told. */
static bool
means_an_event(const char *text, char *const *events)
{
  g_autoptr(TachoSetup) trial = tacho_setup_new();
  bool means = !tacho_setup_add_event(trial, text, NULL) || events == NULL;
  for (; !means && *events != NULL; events++)
    means = tacho_setup_find_event_pattern(trial, *events) != NULL;
  return means;
}

/* Text that only narrows the list down stands for its one row. */
static void
on_add(TachoEventPicker *self)
{
  g_auto(GStrv) words = tacho_split_words(gtk_editable_get_text(self->search));
  bool is_added = true;
  for (char **word = words; *word != NULL && is_added; word++) {
    if (means_an_event(*word, events_of_target(self))) {
      is_added = add_event(self, *word);
    } else if (g_strv_length(self->shown) == 1) {
      is_added = add_event(self, self->shown[0]);
    } else {
      tacho_set_text(&self->complaint, _("That names no event. Tick some, or use * as in irq/*."));
      is_added = false;
    }
  }
  tacho_setup_session_edited(self->session);
}

static void
on_toggled(TachoEventPicker *self, GtkCheckButton *row)
{
  tacho_setup_remove_event(tacho_setup_session_get_setup(self->session), gtk_check_button_get_label(row));
  if (gtk_check_button_get_active(row))
    add_event(self, gtk_check_button_get_label(row));
  tacho_setup_session_edited(self->session);
}

static void
on_setup_row(TachoEventPicker *self, GtkListItem *item)
{
  GtkWidget *row = g_object_new(GTK_TYPE_CHECK_BUTTON, "margin-start", 12, "margin-end", 12, NULL);
  g_signal_connect_swapped(row, "toggled", G_CALLBACK(on_toggled), self);
  gtk_list_item_set_activatable(item, FALSE);
  gtk_list_item_set_child(item, row);
}

static void
on_bind_row(TachoEventPicker *self, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child(item);
  gtk_check_button_set_label(GTK_CHECK_BUTTON(row),
                             gtk_string_object_get_string(gtk_list_item_get_item(item)));
  show_row(self, row);
}

static void
on_listed(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(GError) error = NULL;
  GStrv events = tacho_local_list_events_finish(result, &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  TachoEventPicker *self = user_data;
  g_clear_object(&self->listing);
  self->local_events = events;
  tacho_set_text(&self->complaint, error != NULL ? error->message : NULL);
  if (tacho_setup_session_get_targets(self->session) != NULL)
    show_setup(self);
}

static void
on_list(TachoEventPicker *self)
{
  /* The button is about to go, and the focus with it. */
  gtk_widget_grab_focus(GTK_WIDGET(self->search));
  self->listing = g_cancellable_new();
  tacho_local_list_events_async(self->listing, on_listed, self);
  on_search(self);
}

static gboolean
tacho_event_picker_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(TACHO_EVENT_PICKER(widget)->search));
}

static void
tacho_event_picker_dispose(GObject *object)
{
  TachoEventPicker *self = TACHO_EVENT_PICKER(object);
  g_cancellable_cancel(self->listing);
  g_clear_object(&self->listing);
  g_clear_pointer(&self->shown, g_strfreev);
  g_clear_pointer(&self->probe_events, g_strfreev);
  g_clear_pointer(&self->local_events, g_strfreev);
  g_clear_pointer(&self->complaint, g_free);
  G_OBJECT_CLASS(tacho_event_picker_parent_class)->dispose(object);
}

static void
tacho_event_picker_class_init(TachoEventPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = tacho_event_picker_dispose;
  widget_class->focus = tacho_bin_focus_in_order;
  widget_class->grab_focus = tacho_event_picker_grab_focus;
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoEventPicker, session));
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/setup/event-picker.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, search);
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, add_button);
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, only_checked);
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, notice);
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, notice_label);
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, list_button);
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, list);
  gtk_widget_class_bind_template_child(widget_class, TachoEventPicker, rows);
  gtk_widget_class_bind_template_callback(widget_class, on_search);
  gtk_widget_class_bind_template_callback(widget_class, on_add);
  gtk_widget_class_bind_template_callback(widget_class, on_list);
  gtk_widget_class_bind_template_callback(widget_class, on_setup_row);
  gtk_widget_class_bind_template_callback(widget_class, on_bind_row);
}

static void
tacho_event_picker_init(TachoEventPicker *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_search_entry_escape_to(self->search, "setup.back");
  tacho_follow_session(self, show_setup);
}
