#include "config.h"

#include "ui/application.h"

#include "document/view-store.h"
#include "tacho-resources.h"
#include "target/ssh/connections.h"
#include "ui/compat/dialogs.h"
#include "ui/compat/shortcuts.h"
#include "ui/fd-paths.h"
#include "ui/help.h"
#include "ui/setup/ssh-prompt.h"
#include "ui/widgets/closed-popups.h"
#include "ui/widgets/settings.h"
#include "ui/window.h"

#include <glib/gi18n.h>

struct _TachoApplication {
  AdwApplication parent_instance;

  TachoSetupSession *session;
};

G_DEFINE_FINAL_TYPE(TachoApplication, tacho_application, ADW_TYPE_APPLICATION)

static const struct {
  const char *action;
  const char *accelerators[4];
} shortcuts[] = {
  { "app.quit", { "<Control>q" } },
  { "app.help", { "F1" } },
  { "app.shortcuts", { "<Control>question" } },
  { "win.open", { "<Control>o" } },
  { "win.record", { "<Control>r" } },
  { "win.record-again", { "F5" } },
  { "win.close-tab", { "<Control>w" } },
  { "win.palette", { "<Control><Shift>p" } },
  { "win.toggle-inspector", { "<Alt>Return" } },
  { "win.find", { "<Control>f" } },
  { "win.filter-tracks", { "<Control><Shift>f" } },
  { "win.show-info", { "<Control>i" } },
  { "win.export('png')", { "<Control>e" } },
  { "win.zoom-in", { "<Control>plus", "<Control>equal", "<Control>KP_Add" } },
  { "win.zoom-out", { "<Control>minus", "<Control>KP_Subtract" } },
  { "win.zoom-all", { "<Control>0", "<Control>KP_0" } },
};

static TachoWindow *
present_window(GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window(GTK_APPLICATION(application));
  if (window == NULL)
    window = g_object_new(TACHO_TYPE_WINDOW, "application", application, "session",
                          TACHO_APPLICATION(application)->session, NULL);
  gtk_window_present(window);
  return TACHO_WINDOW(window);
}

static void
tacho_application_activate(GApplication *application)
{
  present_window(application);
}

static void
tacho_application_open(GApplication *application, GFile **files, int count, const char *hint)
{
  TachoWindow *window = present_window(application);
  for (int i = 0; i < count; i++)
    tacho_window_open(window, files[i]);
}

/* A Tacho that already runs cannot read this process's pipes, so they get a window of their own. */
static gboolean
tacho_application_local_command_line(GApplication *application, char ***arguments, int *exit_status)
{
  for (char **argument = *arguments + 1; **arguments != NULL && *argument != NULL; argument++) {
    if (strcmp(*argument, "-") == 0) {
      g_free(*argument);
      *argument = g_strdup("/dev/stdin");
    }
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(*argument);
    if (tacho_file_is_descriptor(file))
      g_application_set_flags(application, g_application_get_flags(application) | G_APPLICATION_NON_UNIQUE);
  }
  return G_APPLICATION_CLASS(tacho_application_parent_class)
      ->local_command_line(application, arguments, exit_status);
}

static int
tacho_application_handle_local_options(GApplication *application, GVariantDict *options)
{
  if (g_variant_dict_contains(options, "version")) {
    g_print("tacho %s\n", TACHO_VERSION);
    return EXIT_SUCCESS;
  }
  /* If registering fails, it is tried again after this, and the error is printed then. */
  if (g_variant_dict_contains(options, "record") && g_application_register(application, NULL, NULL))
    g_action_group_activate_action(G_ACTION_GROUP(application), "record", NULL);
  return -1;
}

/* Closing the windows, unlike g_application_quit(), lets a recording finish its file. */
static void
on_quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
  for (const GList *window = windows; window != NULL; window = window->next)
    gtk_window_close(window->data);
}

static void
on_record(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_action_group_activate_action(G_ACTION_GROUP(present_window(application)), "record", NULL);
}

static void
on_help(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  tacho_show_help(GTK_WINDOW(present_window(application)));
}

static void
on_shortcuts(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  tacho_show_shortcuts(GTK_WINDOW(present_window(application)));
}

static void
on_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  tacho_show_about(GTK_WINDOW(present_window(application)));
}

/* After the first probe, so that two never run on the device at once. */
static void
recall_tracebox(TachoTargets *targets)
{
  const char *serial = tacho_targets_get_serial(targets);
  g_autofree char *path =
      serial != NULL && tacho_targets_get_info(targets) != NULL ? tacho_settings_dup_tracebox(serial) : NULL;
  if (path != NULL && tacho_targets_get_tracebox(targets) == NULL)
    tacho_targets_use_tracebox(targets, path);
}

static void
on_resumable(GtkApplication *application)
{
  for (const GList *window = gtk_application_get_windows(application); window != NULL;
       window = window->next) {
    if (TACHO_IS_WINDOW(window->data)) {
      tacho_window_resume_recording(window->data);
      return;
    }
  }
}

static void
on_undo(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  tacho_workspace_undo(tacho_setup_session_get_workspace(TACHO_APPLICATION(application)->session));
}

static void
tacho_application_shutdown(GApplication *application)
{
  TachoApplication *self = TACHO_APPLICATION(application);
  tacho_setup_session_close(self->session);
  g_clear_object(&self->session);
  tacho_view_store_wait();
  G_APPLICATION_CLASS(tacho_application_parent_class)->shutdown(application);
}

static void
tacho_application_startup(GApplication *application)
{
  static const GActionEntry actions[] = {
    { "record", on_record }, { "help", on_help }, { "shortcuts", on_shortcuts },
    { "about", on_about },   { "undo", on_undo }, { "quit", on_quit },
  };
  G_APPLICATION_CLASS(tacho_application_parent_class)->startup(application);
  gtk_window_set_default_icon_name(TACHO_APPLICATION_ID);
  tacho_closed_popups_ignore_motion();
  TachoApplication *self = TACHO_APPLICATION(application);
  tacho_ssh_set_asker(tacho_ssh_ask_in_window);
  self->session = tacho_setup_session_new();
  TachoTargets *targets = tacho_setup_session_get_targets(self->session);
  g_signal_connect_object(targets, "resumable", G_CALLBACK(on_resumable), application, G_CONNECT_SWAPPED);
  g_signal_connect(targets, "changed", G_CALLBACK(recall_tracebox), NULL);
  tacho_targets_find_pending(targets, true);
  g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
  for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(application), shortcuts[i].action,
                                          shortcuts[i].accelerators);
}

static void
tacho_application_class_init(TachoApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(klass);
  application_class->startup = tacho_application_startup;
  application_class->shutdown = tacho_application_shutdown;
  application_class->activate = tacho_application_activate;
  application_class->open = tacho_application_open;
  application_class->local_command_line = tacho_application_local_command_line;
  application_class->handle_local_options = tacho_application_handle_local_options;
  tacho_register_resource();
}

static void
tacho_application_init(TachoApplication *self)
{
  g_set_application_name("Tacho");
  g_application_add_main_option(G_APPLICATION(self), "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                _("Print the version"), NULL);
  g_application_add_main_option(G_APPLICATION(self), "record", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                _("Show the page for recording"), NULL);
  g_application_set_option_context_parameter_string(G_APPLICATION(self), _("[FILE…]"));
  g_application_set_option_context_summary(G_APPLICATION(self), _("A FILE of “-” is the standard input."));
}

TachoApplication *
tacho_application_new(void)
{
  return g_object_new(TACHO_TYPE_APPLICATION, "application-id", TACHO_APPLICATION_ID, "flags",
                      G_APPLICATION_HANDLES_OPEN, NULL);
}

TachoSetupSession *
tacho_application_get_session(TachoApplication *self)
{
  g_return_val_if_fail(TACHO_IS_APPLICATION(self), NULL);
  return self->session;
}
