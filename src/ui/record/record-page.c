#include "ui/record/record-page.h"

#include "target/live/session.h"
#include "ui/compat/file-dialogs.h"
#include "ui/record/recording-view.h"
#include "ui/setup/config-window.h"
#include "ui/setup/follow.h"
#include "ui/setup/setup-pane.h"
#include "ui/start-page.h"
#include "ui/widgets/focus.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/widget-utils.h"

#include <glib/gi18n.h>
#include <unistd.h>

struct _TachoRecordPage {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkWidget *options;
  TachoSetupPane *pane;
  GtkScrolledWindow *outlook;
  GtkLabel *summary;
  GtkLabel *errors;
  GtkLabel *warnings;
  GtkLabel *notes;
  GtkWidget *start_button;
  GtkWindow *config_window; /* weak */

  TachoRecordingView *running;

  AdwStatusPage *refused;
  GtkLabel *fallback_label;
  GtkWidget *fallback_group;
  GtkWidget *fallback_command;
  GtkWidget *fallback_button;

  GListModel *documents;
  TachoSetupSession *session;
  bool has_shown_setup;
  TachoRecording *recording;
  TachoRecordingScope scope; /* of the last recording */
  bool starts_when_probed;
  bool is_watching;
  char *failure; /* of the last recording, shown until the setup changes */
};

G_DEFINE_FINAL_TYPE(TachoRecordPage, tacho_record_page, ADW_TYPE_BIN)

static guint recorded_signal;

static GFile *
new_output_file(void)
{
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  return tacho_recording_default_output(now);
}

static void
show(TachoRecordPage *self, GtkWidget *child)
{
  gtk_stack_set_visible_child(self->stack, child);
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

/* The window's own toasts, as from another tab, would cover the summary. */
static void
lift_toasts(TachoRecordPage *self, GtkWidget *options)
{
  GtkWidget *overlay = gtk_widget_get_ancestor(GTK_WIDGET(self), ADW_TYPE_TOAST_OVERLAY);
  if (overlay != NULL)
    tacho_widget_set_class(overlay, "above-record-bar", gtk_widget_get_mapped(options));
}

static void
show_remarks(GtkLabel *label, const GString *lines)
{
  gtk_label_set_text(label, lines->str);
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), lines->str);
  gtk_widget_set_visible(GTK_WIDGET(label), lines->len > 0);
}

static void start(TachoRecordPage *self, TachoRecordingScope scope);

static void
append_findings(GString *text, const GArray *findings, TachoSeverity severity)
{
  for (guint i = 0; i < findings->len; i++) {
    const TachoFinding *finding = &g_array_index(findings, TachoFinding, i);
    g_autofree char *line = tacho_findings_dup_line(findings, i);
    if (finding->severity == severity && line != NULL)
      g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", line);
  }
}

/* What blocks recording, what will be left out, and what is worth knowing; if all is well, where it goes. */
static void
show_outlook(TachoRecordPage *self, const TachoFit *fit)
{
  const char *obstacle = self->failure != NULL
                             ? self->failure
                             : tacho_targets_get_obstacle(tacho_setup_session_get_targets(self->session));
  g_autoptr(GString) errors = g_string_new(obstacle);
  g_autoptr(GString) warnings = g_string_new(NULL);
  g_autoptr(GString) notes = g_string_new(NULL);
  if (fit != NULL && obstacle == NULL) {
    append_findings(errors, fit->findings, TACHO_FINDING_BLOCKS);
    append_findings(warnings, fit->findings, TACHO_FINDING_BLOCKS_ANDROID);
    append_findings(warnings, fit->findings, TACHO_FINDING_WARNING);
    append_findings(notes, fit->findings, TACHO_FINDING_NOTE);
  }

  g_autoptr(GFile) output = new_output_file();
  g_autofree char *folder = tacho_file_dup_folder(output);
  if (errors->len == 0 && warnings->len == 0) {
    g_string_append(notes, notes->len > 0 ? "\n" : "");
    g_string_append_printf(notes,
                           tacho_targets_get_serial(tacho_setup_session_get_targets(self->session)) != NULL ||
                                   geteuid() == 0
                               ? _("Saved in %s.")
                               : _("Saved in %s. You may be asked for a password."),
                           folder);
  }
  if (strcmp(errors->str, gtk_label_get_text(self->errors)) != 0)
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->outlook), 0);
  show_remarks(self->errors, errors);
  show_remarks(self->warnings, warnings);
  show_remarks(self->notes, notes);
}

static void
show_setup(gpointer widget)
{
  TachoRecordPage *self = widget;
  const TachoSetup *setup = tacho_setup_session_get_setup(self->session);
  const TachoFit *fit = tacho_setup_session_get_fit(self->session);
  const bool is_probing = tacho_targets_is_probing(tacho_setup_session_get_targets(self->session));
  const bool can_record = fit != NULL && fit->configs->len > 0;
  g_autofree char *summary = tacho_setup_dup_summary(can_record ? fit->setup : setup);
  gtk_label_set_text(self->summary, summary);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->summary), summary);
  show_outlook(self, fit);

  const bool was_waiting = !gtk_widget_get_sensitive(self->start_button) && !self->has_shown_setup;
  self->has_shown_setup = tacho_workspace_is_loaded(tacho_setup_session_get_workspace(self->session));
  gtk_widget_set_sensitive(self->start_button, (can_record || is_probing) && self->has_shown_setup);
  if (was_waiting)
    gtk_widget_grab_focus(self->start_button);
  tacho_editable_show(self->fallback_command, setup->command);
  gtk_widget_set_sensitive(self->fallback_button, *setup->command != '\0');
  if (self->starts_when_probed && !is_probing)
    start(self, self->scope);
}

static void
show_options(TachoRecordPage *self, const char *failure_or_null)
{
  tacho_set_text(&self->failure, failure_or_null);
  show(self, self->options);
  show_setup(self);
}

static void
on_setup_changed(TachoRecordPage *self)
{
  g_clear_pointer(&self->failure, g_free);
}

static void
on_target_chosen(TachoRecordPage *self)
{
  tacho_settings_set_device(tacho_targets_get_serial(tacho_setup_session_get_targets(self->session)));
  on_setup_changed(self);
}

static void
show_refusal(TachoRecordPage *self, const char *reason)
{
  g_autoptr(GError) obstacle = NULL;
  const gboolean has_fallback = tacho_local_can_record_command_only(&obstacle);
  g_autofree char *markup = g_markup_escape_text(reason, -1);
  adw_status_page_set_description(self->refused, markup);
  gtk_label_set_text(
      self->fallback_label,
      has_fallback
          ? _("Without these rights, Tacho can still record when and where the threads of one command run.")
          : obstacle->message);
  gtk_widget_set_visible(self->fallback_group, has_fallback);
  show(self, GTK_WIDGET(self->refused));
}

static void
on_finished(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoRecordPage) self = user_data;
  g_autoptr(TachoRecording) recording = g_steal_pointer(&self->recording);
  g_autoptr(GError) error = NULL;

  const bool is_saved = tacho_recording_run_finish(recording, result, &error);
  const bool is_left = g_error_matches(error, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_LEFT_ON_DEVICE);
  if (is_saved) {
    show_options(self, NULL);
    /* Also when the window has been closed, so that the next start offers it. */
    tacho_remember_trace(tacho_recording_get_output(recording));
    g_signal_emit(self, recorded_signal, 0, tacho_recording_get_output(recording),
                  tacho_recording_get_warnings(recording));
  } else if (g_error_matches(error, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_RIGHTS_REFUSED)) {
    show_refusal(self, error->message);
  } else {
    const bool was_wanted = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
                            (is_left && tacho_recording_view_was_put_off(self->running));
    show_options(self, was_wanted ? NULL : error->message);
    /* Only the form lists what waits on a device. */
    if (is_left)
      gtk_widget_activate_action(GTK_WIDGET(self->pane), "setup.show", "s", "form");
  }
  /* One that has just been left must not start again at once. */
  tacho_targets_find_pending(tacho_setup_session_get_targets(self->session), !is_left);
  g_application_release(g_application_get_default());
}

/* A plain command is started directly, so that a misspelt program is found out before recording. */
static gboolean
parse_command(const char *line, char ***argv, GError **error)
{
  if (!g_shell_parse_argv(line, NULL, argv, error))
    return FALSE;
  if (strpbrk(line, "|&;<>()$`*?[~") != NULL || strchr((*argv)[0], '=') != NULL) {
    g_strfreev(*argv);
    *argv = g_strdupv((char **)(const char *[]){ "sh", "-c", line, NULL });
  }
  return TRUE;
}

static void
run(TachoRecordPage *self, const TachoRecordingRequest *request, bool discards)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  if (discards)
    g_cancellable_cancel(cancellable);
  self->recording = tacho_recording_new(request);
  tacho_recording_view_follow(self->running, self->recording, request, cancellable);
  show(self, GTK_WIDGET(self->running));
  g_application_hold(g_application_get_default());
  tacho_recording_run_async(self->recording, cancellable, on_finished, g_object_ref(self));
}

static void
start(TachoRecordPage *self, TachoRecordingScope scope)
{
  const TachoFit *fit = tacho_setup_session_get_fit(self->session);
  g_autofree char *line = g_strstrip(g_strdup(tacho_setup_session_get_setup(self->session)->command));
  g_auto(GStrv) argv = NULL;
  g_autoptr(GError) error = NULL;
  self->scope = scope;
  self->starts_when_probed =
      self->recording == NULL && tacho_targets_is_probing(tacho_setup_session_get_targets(self->session));
  if (self->recording != NULL || fit == NULL || fit->configs->len == 0 ||
      (scope == TACHO_RECORDING_SCOPE_COMMAND && *line == '\0'))
    return;
  if (*line != '\0' && !parse_command(line, &argv, &error)) {
    g_autofree char *message = g_strdup_printf(_("The command cannot be read: %s"), error->message);
    show_options(self, message);
    return;
  }

  g_autoptr(GFile) output = new_output_file();
  TachoRecordingRequest request = { .output = output, .command = (const char *const *)argv, .scope = scope };
  tacho_fit_fill_request(fit, tacho_setup_session_get_info(self->session), &request);
  g_autoptr(TachoLive) live = tacho_recording_new_live(&request, TACHO_LIVE_KEEPS_OVERVIEW);
  request.live = live;
  run(self, &request, false);
}

void
tacho_record_page_repeat(TachoRecordPage *self)
{
  g_return_if_fail(TACHO_IS_RECORD_PAGE(self));
  start(self, tacho_targets_get_serial(tacho_setup_session_get_targets(self->session)) == NULL
                  ? self->scope
                  : TACHO_RECORDING_SCOPE_SYSTEM);
}

static void
take_pending(TachoRecordPage *self, bool discards)
{
  TachoPendingRecording *pending =
      self->recording == NULL ? tacho_targets_take_pending(tacho_setup_session_get_targets(self->session))
                              : NULL;
  if (pending != NULL)
    run(self, &(TachoRecordingRequest){ .pending = pending, .output = pending->output }, discards);
}

void
tacho_record_page_resume(TachoRecordPage *self)
{
  g_return_if_fail(TACHO_IS_RECORD_PAGE(self));
  take_pending(self, false);
}

static void
on_pending_action(GtkWidget *widget, const char *action, GVariant *parameter)
{
  take_pending(TACHO_RECORD_PAGE(widget), strcmp(action, "record.discard-pending") == 0);
}

/* The button does not use the action: GTK 4.8 would leave it insensitive once the tab has been reopened. */
static void
on_start_clicked(TachoRecordPage *self)
{
  start(self, TACHO_RECORDING_SCOPE_SYSTEM);
}

static void
on_start(GtkWidget *widget, const char *action, GVariant *parameter)
{
  on_start_clicked(TACHO_RECORD_PAGE(widget));
}

static void
on_start_command_only(TachoRecordPage *self)
{
  start(self, TACHO_RECORDING_SCOPE_COMMAND);
}

static void
on_back(TachoRecordPage *self)
{
  show_options(self, NULL);
}

static void
on_fallback_changed(TachoRecordPage *self)
{
  if (tacho_is_showing_setup(self->session))
    return;
  tacho_setup_set_command(tacho_setup_session_get_setup(self->session),
                          gtk_editable_get_text(GTK_EDITABLE(self->fallback_command)));
  tacho_setup_session_edited(self->session);
}

static void
on_show_config(TachoRecordPage *self)
{
  if (self->config_window == NULL)
    g_set_weak_pointer(&self->config_window,
                       g_object_new(TACHO_TYPE_CONFIG_WINDOW, "session", self->session, "transient-for",
                                    gtk_widget_get_root(GTK_WIDGET(self)), NULL));
  gtk_window_present(self->config_window);
}

static gboolean
tacho_record_page_grab_focus(GtkWidget *widget)
{
  TachoRecordPage *self = TACHO_RECORD_PAGE(widget);
  GtkWidget *child = gtk_stack_get_visible_child(self->stack);
  if (child == GTK_WIDGET(self->refused))
    return gtk_widget_get_visible(self->fallback_group) ? gtk_widget_grab_focus(self->fallback_command)
                                                        : gtk_widget_child_focus(child, GTK_DIR_TAB_FORWARD);
  return gtk_widget_grab_focus(child == GTK_WIDGET(self->running) ? child : self->start_button);
}

void
tacho_record_page_close(TachoRecordPage *self)
{
  g_return_if_fail(TACHO_IS_RECORD_PAGE(self));
  self->starts_when_probed = false;
  /* It opens again on the page that names the target. */
  gtk_widget_activate_action(GTK_WIDGET(self->pane), "setup.show", "s", "form");
  if (self->recording != NULL) {
    tacho_recording_stop(self->recording);
    tacho_recording_stop_waiting(self->recording);
  }
  GtkWindow *config_window = self->config_window;
  g_clear_weak_pointer(&self->config_window);
  g_clear_pointer(&config_window, gtk_window_destroy);
}

void
tacho_record_page_show_counters(TachoRecordPage *self)
{
  g_return_if_fail(TACHO_IS_RECORD_PAGE(self));
  gtk_widget_activate_action(GTK_WIDGET(self->pane), "setup.show", "s", "counters");
}

gboolean
tacho_record_page_take_files(TachoRecordPage *self, const GSList *files)
{
  g_return_val_if_fail(TACHO_IS_RECORD_PAGE(self), FALSE);
  return tacho_setup_pane_take_files(self->pane, files);
}

/* adb's server is started, and devices are followed, only while the user is here. */
static void
on_mapped_changed(TachoRecordPage *self)
{
  TachoTargets *targets = tacho_setup_session_get_targets(self->session);
  if (self->is_watching == gtk_widget_get_mapped(GTK_WIDGET(self)) || targets == NULL)
    return;
  self->is_watching = !self->is_watching;
  if (!self->is_watching) {
    tacho_device_monitor_release(tacho_targets_get_monitor(targets));
    return;
  }
  tacho_device_monitor_hold(tacho_targets_get_monitor(targets));
  /* Also while it is away: the setup's command was meant for that device, and must not run here. */
  g_autofree char *last_device = g_settings_get_string(tacho_settings(), "device");
  if (*last_device != '\0' && tacho_targets_get_serial(targets) == NULL)
    tacho_targets_choose(targets, last_device);
  else
    tacho_targets_ensure_probed(targets);
}

static void
on_session(TachoRecordPage *self)
{
  g_signal_connect_object(tacho_setup_session_get_workspace(self->session), "changed",
                          G_CALLBACK(on_setup_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(tacho_setup_session_get_targets(self->session), "chosen",
                          G_CALLBACK(on_target_chosen), self, G_CONNECT_SWAPPED);
}

static void
tacho_record_page_finalize(GObject *object)
{
  g_free(TACHO_RECORD_PAGE(object)->failure);
  G_OBJECT_CLASS(tacho_record_page_parent_class)->finalize(object);
}

static void
tacho_record_page_class_init(TachoRecordPageClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tacho_record_page_finalize;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "documents", G_TYPE_LIST_MODEL, offsetof(TachoRecordPage, documents));
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoRecordPage, session));
  widget_class->focus = tacho_bin_focus_in_order;
  widget_class->grab_focus = tacho_record_page_grab_focus;
  gtk_widget_class_install_action(widget_class, "record.start", NULL, on_start);
  gtk_widget_class_install_action(widget_class, "record.resume", NULL, on_pending_action);
  gtk_widget_class_install_action(widget_class, "record.discard-pending", NULL, on_pending_action);
  g_type_ensure(TACHO_TYPE_RECORDING_VIEW);
  g_type_ensure(TACHO_TYPE_SETUP_PANE);
  recorded_signal = g_signal_new("recorded", TACHO_TYPE_RECORD_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 2, G_TYPE_FILE, G_TYPE_STRV);

  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/record/record-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, options);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, pane);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, outlook);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, summary);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, errors);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, warnings);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, notes);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, start_button);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, running);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, refused);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_label);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_group);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_command);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_button);
  gtk_widget_class_bind_template_callback(widget_class, lift_toasts);
  gtk_widget_class_bind_template_callback(widget_class, on_start_command_only);
  gtk_widget_class_bind_template_callback(widget_class, on_start_clicked);
  gtk_widget_class_bind_template_callback(widget_class, on_back);
  gtk_widget_class_bind_template_callback(widget_class, on_fallback_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_show_config);
}

static void
tacho_record_page_init(TachoRecordPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect(self, "notify::session", G_CALLBACK(on_session), NULL);
  g_signal_connect_after(self, "map", G_CALLBACK(on_mapped_changed), NULL);
  g_signal_connect_after(self, "unmap", G_CALLBACK(on_mapped_changed), NULL);
  tacho_follow_session(self, show_setup);
}
