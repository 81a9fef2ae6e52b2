#include "ui/record-page.h"

#include "target/local-config.h"
#include "target/recording.h"
#include "ui/config-window.h"
#include "ui/editing.h"
#include "ui/file-dialogs.h"
#include "ui/setup-pane.h"
#include "ui/start-page.h"

#include <glib/gi18n.h>

#define NS_PER_S INT64_C(1000000000)

struct _TachoRecordPage {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkWidget *options;
  TachoSetupPane *pane;
  GtkLabel *summary;
  GtkLabel *remark;
  GtkWidget *start_button;
  GtkWindow *config_window; /* weak */

  GtkWidget *running;
  GtkLabel *state_label;
  GtkLabel *clock;
  GtkProgressBar *progress;
  GtkLabel *size_label;
  GtkWidget *stop_button;

  AdwStatusPage *refused;
  GtkLabel *fallback_label;
  GtkWidget *fallback_group;
  GtkWidget *fallback_command;
  GtkWidget *fallback_button;

  bool has_shown_setup;
  TachoRecording *recording;
  GCancellable *cancellable;
  int64_t duration_ns;
  TachoRecordingState shown_state;
  int64_t shown_seconds;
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

static void
show_remark(TachoRecordPage *self, const char *text, const char *css_class)
{
  gtk_label_set_text(self->remark, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->remark), text);
  gtk_widget_set_css_classes(GTK_WIDGET(self->remark), (const char *[]){ css_class, NULL });
}

/* What blocks recording, else what will be left out, else what is worth knowing, else where it goes. */
static void
show_setup(gpointer widget)
{
  TachoRecordPage *self = widget;
  const TachoSetup *setup = tacho_current_setup();
  g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) error = NULL;
  uint32_t duration_ms;
  g_autoptr(GBytes) config = tacho_local_config_new(setup, ignored, &duration_ms, &error);
  g_autofree char *summary = error == NULL ? tacho_local_dup_summary(setup) : tacho_setup_dup_summary(setup);
  gtk_label_set_text(self->summary, summary);
  const bool was_waiting = !gtk_widget_get_sensitive(self->start_button) && !self->has_shown_setup;
  self->has_shown_setup = tacho_workspace_is_loaded(tacho_workspace());
  gtk_widget_set_sensitive(self->start_button, config != NULL && self->has_shown_setup);
  if (was_waiting)
    gtk_widget_grab_focus(self->start_button);
  tacho_editable_show(self->fallback_command, setup->command);
  gtk_widget_set_sensitive(self->fallback_button, *setup->command != '\0');

  g_autoptr(GArray) findings = tacho_setup_check(setup);
  const TachoFinding *note = tacho_findings_worst(findings, TACHO_FINDING_NOTE);
  g_autoptr(GFile) output = new_output_file();
  g_autofree char *folder = tacho_file_dup_folder(output);
  g_autofree char *left_out = tacho_local_dup_ignored_text(setup, ignored);
  g_autofree char *other = note != NULL
                               ? tacho_finding_dup_text(note)
                               : g_strdup_printf(_("Saved in %s. You may be asked for a password."), folder);
  g_autofree char *both = left_out != NULL && note != NULL ? g_strjoin("\n", left_out, other, NULL) : NULL;
  show_remark(self,
              error != NULL      ? error->message
              : both != NULL     ? both
              : left_out != NULL ? left_out
                                 : other,
              error != NULL      ? "error"
              : left_out != NULL ? "warning"
                                 : "secondary");
}

static void
show_options(TachoRecordPage *self, const char *error_or_null)
{
  show(self, self->options);
  show_setup(self);
  if (error_or_null != NULL)
    show_remark(self, error_or_null, "error");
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
      has_fallback ? _("Without it, Tacho can still record when and where the threads of one command run.")
                   : obstacle->message);
  gtk_widget_set_visible(self->fallback_group, has_fallback);
  show(self, GTK_WIDGET(self->refused));
}

static const char *
describe_state(TachoRecordingState state)
{
  switch (state) {
  case TACHO_RECORDING_STATE_STARTING:
    return _("Starting…");
  case TACHO_RECORDING_STATE_AUTHORISING:
    return _("Waiting for Permission…");
  case TACHO_RECORDING_STATE_RECORDING:
    return _("Recording");
  default:
    return _("Saving…");
  }
}

static void
show_progress(TachoRecordPage *self)
{
  const TachoRecordingState state = tacho_recording_get_state(self->recording);
  const int64_t seconds = tacho_recording_get_elapsed_ns(self->recording) / NS_PER_S;
  /* Once a second is enough: every redraw is in the trace. */
  if (state == self->shown_state && seconds == self->shown_seconds)
    return;
  self->shown_state = state;
  self->shown_seconds = seconds;
  g_autofree char *clock = g_strdup_printf("%d:%02d", (int)(seconds / 60), (int)(seconds % 60));
  g_autofree char *size = g_format_size(tacho_recording_get_bytes_written(self->recording));
  gtk_label_set_text(self->state_label, describe_state(state));
  gtk_label_set_text(self->clock, clock);
  gtk_label_set_text(self->size_label, size);
  gtk_widget_set_visible(GTK_WIDGET(self->progress), self->duration_ns > 0);
  gtk_progress_bar_set_fraction(
      self->progress, self->duration_ns > 0 ? (double)(seconds * NS_PER_S) / (double)self->duration_ns : 0);
}

static void
on_finished(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(TachoRecordPage) self = user_data;
  g_autoptr(TachoRecording) recording = g_steal_pointer(&self->recording);
  g_autoptr(GError) error = NULL;
  g_signal_handlers_disconnect_by_data(recording, self);
  g_clear_object(&self->cancellable);

  if (tacho_recording_run_finish(recording, result, &error)) {
    show_options(self, NULL);
    /* Also when the window has been closed, so that the next start offers it. */
    tacho_remember_trace(tacho_recording_get_output(recording));
    g_signal_emit(self, recorded_signal, 0, tacho_recording_get_output(recording),
                  tacho_recording_get_warnings(recording));
  } else if (g_error_matches(error, TACHO_RECORDING_ERROR, TACHO_RECORDING_ERROR_RIGHTS_REFUSED)) {
    show_refusal(self, error->message);
  } else {
    show_options(self, g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ? NULL : error->message);
  }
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
    *argv = g_strdupv((char **)(const char *[]){ "/bin/sh", "-c", line, NULL });
  }
  return TRUE;
}

static void
start(TachoRecordPage *self, TachoRecordingScope scope)
{
  const TachoSetup *setup = tacho_current_setup();
  g_autofree char *line = g_strstrip(g_strdup(setup->command));
  g_auto(GStrv) argv = NULL;
  g_autoptr(GError) error = NULL;
  if (self->recording != NULL || (scope == TACHO_RECORDING_SCOPE_COMMAND && *line == '\0'))
    return;
  if (*line != '\0' && !parse_command(line, &argv, &error)) {
    g_autofree char *message = g_strdup_printf(_("The command cannot be read: %s"), error->message);
    show_options(self, message);
    return;
  }

  g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
  uint32_t duration_ms;
  g_autoptr(GBytes) config = tacho_local_config_new(setup, ignored, &duration_ms, &error);
  if (config == NULL) {
    show_options(self, error->message);
    return;
  }
  show_remark(self, "", "secondary");

  self->duration_ns = duration_ms * (NS_PER_S / 1000);
  g_autoptr(GFile) output = new_output_file();
  const TachoRecordingRequest request = {
    .config = config,
    .output = output,
    .duration_ns = self->duration_ns,
    .command = (const char *const *)argv,
    .scope = scope,
  };
  self->recording = tacho_recording_new(&request);
  self->cancellable = g_cancellable_new();
  self->shown_seconds = -1;
  g_signal_connect_swapped(self->recording, "notify", G_CALLBACK(show_progress), self);
  show_progress(self);
  show(self, self->running);
  g_application_hold(g_application_get_default());
  tacho_recording_run_async(self->recording, self->cancellable, on_finished, g_object_ref(self));
}

/* The button does not use the action: GTK 4.8 would leave it insensitive once the tab has been reopened. */
static void
on_start_clicked(TachoRecordPage *self)
{
  /* A spin button takes what was typed in it when it loses the focus. */
  gtk_widget_grab_focus(GTK_WIDGET(self));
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
on_stop(TachoRecordPage *self)
{
  if (self->recording != NULL)
    tacho_recording_stop(self->recording);
}

static void
on_cancel(TachoRecordPage *self)
{
  g_cancellable_cancel(self->cancellable);
}

static void
on_back(TachoRecordPage *self)
{
  show_options(self, NULL);
}

static void
on_fallback_changed(TachoRecordPage *self)
{
  if (tacho_is_showing_setup())
    return;
  tacho_setup_set_command(tacho_current_setup(), gtk_editable_get_text(GTK_EDITABLE(self->fallback_command)));
  tacho_workspace_edited(tacho_workspace());
}

static void
on_show_config(TachoRecordPage *self)
{
  if (self->config_window == NULL)
    g_set_weak_pointer(&self->config_window, g_object_new(TACHO_TYPE_CONFIG_WINDOW, "transient-for",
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
  return gtk_widget_grab_focus(child == self->running ? self->stop_button : self->start_button);
}

void
tacho_record_page_close(TachoRecordPage *self)
{
  on_stop(self);
  GtkWindow *config_window = self->config_window;
  g_clear_weak_pointer(&self->config_window);
  g_clear_pointer(&config_window, gtk_window_destroy);
}

gboolean
tacho_record_page_take_files(TachoRecordPage *self, const GSList *files)
{
  return tacho_setup_pane_take_files(self->pane, files);
}

static void
tacho_record_page_class_init(TachoRecordPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  widget_class->grab_focus = tacho_record_page_grab_focus;
  gtk_widget_class_install_action(widget_class, "record.start", NULL, on_start);
  g_type_ensure(TACHO_TYPE_SETUP_PANE);
  recorded_signal = g_signal_new("recorded", TACHO_TYPE_RECORD_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 2, G_TYPE_FILE, G_TYPE_STRV);

  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/record-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, options);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, pane);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, summary);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, remark);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, start_button);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, running);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, state_label);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, clock);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, progress);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, size_label);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, stop_button);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, refused);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_label);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_group);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_command);
  gtk_widget_class_bind_template_child(widget_class, TachoRecordPage, fallback_button);
  gtk_widget_class_bind_template_callback(widget_class, on_start_command_only);
  gtk_widget_class_bind_template_callback(widget_class, on_start_clicked);
  gtk_widget_class_bind_template_callback(widget_class, on_stop);
  gtk_widget_class_bind_template_callback(widget_class, on_cancel);
  gtk_widget_class_bind_template_callback(widget_class, on_back);
  gtk_widget_class_bind_template_callback(widget_class, on_fallback_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_show_config);
}

static void
tacho_record_page_init(TachoRecordPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_follow_workspace(self, show_setup);
}
