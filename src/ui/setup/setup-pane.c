#include "ui/setup/setup-pane.h"

#include "ui/compat/file-dialogs.h"
#include "ui/setup/counter-tabs.h"
#include "ui/setup/counters-view.h"
#include "ui/setup/event-picker.h"
#include "ui/setup/follow.h"
#include "ui/setup/setup-form.h"
#include "ui/setup/specs-view.h"
#include "ui/widgets/destination.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/toasts.h"

#include <glib/gi18n.h>

struct _TachoSetupPane {
  AdwBin parent_instance;

  GtkWidget *back_button;
  GtkLabel *title;
  GtkWidget *tabs;
  GtkSizeGroup *sides;
  GtkWidget *reading;
  GtkRevealer *notice;
  GtkLabel *notice_label;
  GtkStack *stack;
  GtkWidget *form;
  GtkWidget *counters;
  TachoSpecsView *specs;
  GtkWidget *events;

  GListModel *documents;
  TachoSetupSession *session;
  GtkWidget *before_specs; /* the page that Back leads to from the specifications */
  GtkWidget *opener;       /* weak: the form's row that led away from it */
  AdwToast *toast;         /* weak */
};

G_DEFINE_FINAL_TYPE(TachoSetupPane, tacho_setup_pane, ADW_TYPE_BIN)

static TachoWorkspace *
workspace_of(TachoSetupPane *self)
{
  return tacho_setup_session_get_workspace(self->session);
}

static const char *
title_of(TachoSetupPane *self, GtkWidget *page)
{
  if (page == self->form)
    return _("New Recording");
  if (page == self->counters)
    return _("Hardware Counters");
  if (page == self->events)
    return _("Kernel Events");
  const char *spec = tacho_specs_view_get_open_spec(self->specs);
  return spec != NULL ? spec : _("CPU Specifications");
}

static void
show_bar(gpointer widget)
{
  TachoSetupPane *self = widget;
  GtkWidget *page = gtk_stack_get_visible_child(self->stack);
  const bool has_tabs = page == self->counters && tacho_setup_session_get_tab(self->session) != NULL;
  const TachoTargetInfo *info = tacho_setup_session_get_info(self->session);
  gtk_widget_action_set_enabled(widget, "counters.detect", info != NULL && info->clusters->len > 0);
  gtk_widget_set_visible(self->tabs, has_tabs);
  gtk_widget_set_visible(GTK_WIDGET(self->title), !has_tabs);
  gtk_size_group_set_mode(self->sides, has_tabs ? GTK_SIZE_GROUP_NONE : GTK_SIZE_GROUP_HORIZONTAL);
  gtk_label_set_text(self->title, title_of(self, page));
  gtk_widget_set_visible(self->back_button, page != self->form);
  gtk_widget_set_visible(self->reading, tacho_workspace_is_reading_specs(workspace_of(self)));
  gtk_widget_set_sensitive(GTK_WIDGET(self), tacho_workspace_is_loaded(workspace_of(self)));
}

/* NULL if the focus is elsewhere. */
static GtkWidget *
find_focus_in(GtkWidget *page)
{
  GtkRoot *root = gtk_widget_get_root(page);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus(root) : NULL;
  return focus != NULL && gtk_widget_is_ancestor(focus, page) ? focus : NULL;
}

static void
show_page(TachoSetupPane *self, GtkWidget *page)
{
  GtkWidget *current = gtk_stack_get_visible_child(self->stack);
  if (current != GTK_WIDGET(self->specs))
    self->before_specs = current;
  if (current == self->form)
    g_set_weak_pointer(&self->opener, find_focus_in(current));
  gtk_stack_set_visible_child(self->stack, page);
  show_bar(self);
  if (page == current)
    return;
  if (page == self->events)
    gtk_widget_grab_focus(page);
  else if (page == self->form && self->opener != NULL)
    gtk_widget_grab_focus(self->opener);
  else if (find_focus_in(page) == NULL)
    gtk_widget_child_focus(page, GTK_DIR_TAB_FORWARD);
}

static void
on_show(GtkWidget *widget, const char *action, GVariant *name)
{
  TachoSetupPane *self = TACHO_SETUP_PANE(widget);
  const char *page = g_variant_get_string(name, NULL);
  if (strcmp(page, "counters") == 0)
    show_page(self, self->counters);
  else if (strcmp(page, "events") == 0)
    show_page(self, self->events);
  else if (strcmp(page, "specs") == 0)
    show_page(self, GTK_WIDGET(self->specs));
  else
    show_page(self, self->form);
}

static void
on_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TachoSetupPane *self = TACHO_SETUP_PANE(widget);
  GtkWidget *page = gtk_stack_get_visible_child(self->stack);
  if (page == GTK_WIDGET(self->specs) && tacho_specs_view_get_open_spec(self->specs) != NULL) {
    tacho_specs_view_close_spec(self->specs);
    show_bar(self);
  } else {
    show_page(self, page == GTK_WIDGET(self->specs) ? self->before_specs : self->form);
  }
}

static void
on_dismiss(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_revealer_set_reveal_child(TACHO_SETUP_PANE(widget)->notice, FALSE);
}

static void
on_reported(TachoSetupPane *self, const char *lines)
{
  gtk_label_set_text(self->notice_label, lines);
  gtk_revealer_set_reveal_child(self->notice, TRUE);
}

/* An older toast's Undo would undo the newer change. */
static void
on_announced(TachoSetupPane *self, const char *text, gboolean can_undo)
{
  if (self->toast != NULL)
    adw_toast_dismiss(self->toast);
  on_dismiss(GTK_WIDGET(self), NULL, NULL);
  if (gtk_widget_get_root(GTK_WIDGET(self)) != NULL)
    g_set_weak_pointer(&self->toast, tacho_toast(self->stack, text, can_undo ? "app.undo" : NULL));
}

typedef struct {
  const char *action;
  TachoChoice choice;
  void (*use)(TachoWorkspace *workspace, GFile *file); /* NULL for specifications */
} FileAction;

static const FileAction file_actions[] = {
  { "setup.open", TACHO_CHOOSE_SETUP, tacho_workspace_open_setup },
  { "setup.open-text-config", TACHO_CHOOSE_TEXT_CONFIG, tacho_workspace_open_text_config },
  { "setup.add-specs", TACHO_CHOOSE_SPECS, NULL },
  { "setup.add-spec-folder", TACHO_CHOOSE_SPEC_FOLDER, NULL },
};

typedef struct {
  TachoSetupSession *session;
  const FileAction *action;
} Choosing;

static void
on_file_chosen(GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autofree Choosing *choosing = user_data;
  g_autoptr(TachoSetupSession) session = choosing->session;
  g_autoptr(GListModel) files = tacho_choose_finish(result);
  g_autoptr(GFile) file = files != NULL ? g_list_model_get_item(files, 0) : NULL;
  if (file != NULL)
    choosing->action->use(tacho_setup_session_get_workspace(session), file);
}

static void
on_choose(GtkWidget *widget, const char *name, GVariant *parameter)
{
  TachoSetupPane *self = TACHO_SETUP_PANE(widget);
  const FileAction *action = file_actions;
  while (strcmp(action->action, name) != 0)
    action++;
  if (action->use == NULL) {
    tacho_choose_specs(self, self->session, action->choice);
    return;
  }
  Choosing *choosing = g_new(Choosing, 1);
  *choosing = (Choosing){ .session = g_object_ref(self->session), .action = action };
  tacho_choose_async(GTK_WINDOW(gtk_widget_get_root(widget)), action->choice, on_file_chosen, choosing);
}

static void
on_destination_chosen(GObject *source, GAsyncResult *result, gpointer unused)
{
  g_autoptr(GFile) file = tacho_choose_destination_finish(result);
  if (file != NULL)
    tacho_workspace_save_setup(workspace_of(TACHO_SETUP_PANE(source)), file);
}

static void
on_save(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tacho_choose_destination_async(widget, TACHO_SETUP_PANE(widget)->documents, _("Save Setup"), "setup.json",
                                 on_destination_chosen, NULL);
}

static void
on_reset(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tacho_workspace_reset_setup(workspace_of(TACHO_SETUP_PANE(widget)));
}

static void
on_clear_specs(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tacho_workspace_remove_spec(workspace_of(TACHO_SETUP_PANE(widget)), NULL);
}

static void
on_cancel_reading(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tacho_workspace_cancel_reading(workspace_of(TACHO_SETUP_PANE(widget)));
}

/* By name, since looking into the files would block. */
bool
tacho_setup_pane_take_files(TachoSetupPane *self, const GSList *files)
{
  g_return_val_if_fail(TACHO_IS_SETUP_PANE(self), false);
  static const char *const config_endings[] = { ".pbtx", ".pbtxt", ".txtpb", ".textproto",
                                                ".cfg",  ".txt",   NULL };
  g_autoptr(GListStore) specs = g_list_store_new(G_TYPE_FILE);
  for (const GSList *file = files; file != NULL; file = file->next) {
    g_autofree char *name = tacho_file_dup_name(file->data);
    g_autofree char *ending = g_ascii_strdown(strchr(name, '.') != NULL ? strrchr(name, '.') : "", -1);
    if (files->next == NULL && g_strv_contains(config_endings, ending)) {
      tacho_workspace_open_text_config(workspace_of(self), file->data);
      return true;
    }
    if (strcmp(ending, ".json") != 0 &&
        (strstr(name, "trace") != NULL || strcmp(ending, ".gz") == 0 || strcmp(ending, ".pb") == 0))
      return false;
    g_list_store_append(specs, file->data);
  }
  tacho_workspace_add_specs(workspace_of(self), G_LIST_MODEL(specs));
  return true;
}

static void
on_session(TachoSetupPane *self)
{
  g_signal_connect_object(workspace_of(self), "reported", G_CALLBACK(on_reported), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace_of(self), "announced", G_CALLBACK(on_announced), self, G_CONNECT_SWAPPED);
}

static void
tacho_setup_pane_finalize(GObject *object)
{
  g_clear_weak_pointer(&TACHO_SETUP_PANE(object)->opener);
  g_clear_weak_pointer(&TACHO_SETUP_PANE(object)->toast);
  G_OBJECT_CLASS(tacho_setup_pane_parent_class)->finalize(object);
}

static void
tacho_setup_pane_class_init(TachoSetupPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "documents", G_TYPE_LIST_MODEL, offsetof(TachoSetupPane, documents));
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoSetupPane, session));
  G_OBJECT_CLASS(klass)->finalize = tacho_setup_pane_finalize;
  for (size_t i = 0; i < G_N_ELEMENTS(file_actions); i++)
    gtk_widget_class_install_action(widget_class, file_actions[i].action, NULL, on_choose);
  gtk_widget_class_install_action(widget_class, "setup.save", NULL, on_save);
  gtk_widget_class_install_action(widget_class, "setup.reset", NULL, on_reset);
  gtk_widget_class_install_action(widget_class, "setup.clear-specs", NULL, on_clear_specs);
  gtk_widget_class_install_action(widget_class, "setup.cancel-reading", NULL, on_cancel_reading);
  gtk_widget_class_install_action(widget_class, "setup.show", "s", on_show);
  gtk_widget_class_install_action(widget_class, "setup.back", NULL, on_back);
  gtk_widget_class_install_action(widget_class, "setup.dismiss", NULL, on_dismiss);
  tacho_counter_tabs_install_actions(widget_class);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "setup.back", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Left, GDK_ALT_MASK, "setup.back", NULL);

  g_type_ensure(TACHO_TYPE_COUNTER_TABS);
  g_type_ensure(TACHO_TYPE_COUNTERS_VIEW);
  g_type_ensure(TACHO_TYPE_SETUP_FORM);
  g_type_ensure(TACHO_TYPE_EVENT_PICKER);
  g_type_ensure(TACHO_TYPE_SPECS_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/setup/setup-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, back_button);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, title);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, tabs);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, sides);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, reading);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, notice);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, notice_label);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, form);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, counters);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, specs);
  gtk_widget_class_bind_template_child(widget_class, TachoSetupPane, events);
}

static void
tacho_setup_pane_init(TachoSetupPane *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tacho_follow_session(self, show_bar);
  g_signal_connect(self, "notify::session", G_CALLBACK(on_session), NULL);
}
