#include "ui/setup/specs-view.h"

#include "ui/setup/follow.h"
#include "ui/setup/spec-browser.h"
#include "ui/widgets/object-property.h"
#include "ui/widgets/widget-utils.h"

#include <glib/gi18n.h>

enum {
  WARNING_CHARS = 56
};

struct _TachoSpecsView {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkWidget *overview;
  GtkWidget *clear_button;
  GtkListBox *loaded;
  GtkListBox *built_in;
  GtkWidget *reader;
  TachoSpecBrowser *browser;

  TachoSetupSession *session;
  GPtrArray *shown; /* the specs that have rows */
  TachoSpec *open;
};

G_DEFINE_FINAL_TYPE(TachoSpecsView, tacho_specs_view, ADW_TYPE_BIN)

static void
on_remove(TachoSpecsView *self, GObject *button)
{
  TachoSpec *spec = g_object_get_data(button, "spec");
  tacho_workspace_remove_spec(tacho_setup_session_get_workspace(self->session), spec);
}

static void
add_warnings(AdwActionRow *row, const TachoSpec *spec)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  for (guint i = 0; i < spec->warnings->len; i++)
    g_string_append_printf(lines, "%s%s", i > 0 ? "\n" : "",
                           (const char *)g_ptr_array_index(spec->warnings, i));
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", lines->str, "wrap", TRUE, "xalign", 0.0,
                                  "width-chars", WARNING_CHARS, "max-width-chars", WARNING_CHARS, NULL);
  GtkWidget *scroller =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", label, "hscrollbar-policy", GTK_POLICY_NEVER,
                   "propagate-natural-height", TRUE, "max-content-height", 300, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "dialog-warning-symbolic", "has-frame",
                                   FALSE, "valign", GTK_ALIGN_CENTER, "tooltip-text", _("Warnings"),
                                   "popover", g_object_new(GTK_TYPE_POPOVER, "child", scroller, NULL), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Warnings"), -1);
  adw_action_row_add_suffix(row, button);
}

static void
add_row(TachoSpecsView *self, TachoSpec *spec)
{
  g_autofree char *title = g_markup_escape_text(spec->label, -1);
  g_autofree char *subtitle =
      g_strdup_printf(_("%s · events: %u · metrics: %u"), spec->id, spec->events->len, spec->metrics->len);
  AdwActionRow *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "activatable", TRUE, NULL);
  g_ptr_array_add(self->shown, tacho_spec_ref(spec));
  g_object_set_data(G_OBJECT(row), "spec", spec);
  if (spec->warnings->len > 0)
    add_warnings(row, spec);
  if (!tacho_spec_is_built_in(spec)) {
    g_autofree char *name = g_strdup_printf(_("Remove %s"), spec->label);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "has-frame", FALSE,
                                     "valign", GTK_ALIGN_CENTER, "tooltip-text", name, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    g_object_set_data(G_OBJECT(button), "spec", spec);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_remove), self);
    adw_action_row_add_suffix(row, button);
  }
  adw_action_row_add_suffix(row, g_object_new(GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                              "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_list_box_append(tacho_spec_is_built_in(spec) ? self->built_in : self->loaded, GTK_WIDGET(row));
}

/* Returns how many of its rows are in the registry. */
static guint
dim_removed(GtkListBox *list, GPtrArray *specs)
{
  guint count = 0;
  GtkListBoxRow *row;
  for (int i = 0; (row = gtk_list_box_get_row_at_index(list, i)) != NULL; i++) {
    const gboolean is_there = g_ptr_array_find(specs, g_object_get_data(G_OBJECT(row), "spec"), NULL);
    gtk_widget_set_sensitive(GTK_WIDGET(row), is_there);
    count += is_there ? 1 : 0;
  }
  return count;
}

static void
forget_rows(TachoSpecsView *self)
{
  tacho_list_box_clear(self->loaded);
  tacho_list_box_clear(self->built_in);
  g_ptr_array_set_size(self->shown, 0);
}

/* A removed spec keeps its row while the page is shown, or a second click would remove the next. */
static void
show_registry(gpointer widget)
{
  TachoSpecsView *self = widget;
  GPtrArray *specs = tacho_setup_session_get_registry(self->session)->specs;
  if (dim_removed(self->loaded, specs) + dim_removed(self->built_in, specs) < specs->len) {
    forget_rows(self);
    for (guint i = 0; i < specs->len; i++)
      add_row(self, g_ptr_array_index(specs, i));
  }
  gtk_widget_set_sensitive(self->clear_button, dim_removed(self->loaded, specs) > 0);
}

static void
on_row_activated(TachoSpecsView *self, GObject *row)
{
  g_clear_pointer(&self->open, tacho_spec_unref);
  self->open = tacho_spec_ref(g_object_get_data(row, "spec"));
  tacho_spec_browser_show(self->browser, self->open, false);
  gtk_stack_set_visible_child(self->stack, self->reader);
  /* For the pane's title. */
  gtk_widget_activate_action(GTK_WIDGET(self), "setup.show", "s", "specs");
}

const char *
tacho_specs_view_get_open_spec(TachoSpecsView *self)
{
  g_return_val_if_fail(TACHO_IS_SPECS_VIEW(self), NULL);
  return self->open != NULL ? self->open->label : NULL;
}

void
tacho_specs_view_close_spec(TachoSpecsView *self)
{
  g_return_if_fail(TACHO_IS_SPECS_VIEW(self));
  g_clear_pointer(&self->open, tacho_spec_unref);
  gtk_stack_set_visible_child(self->stack, self->overview);
}

static void
tacho_specs_view_finalize(GObject *object)
{
  TachoSpecsView *self = TACHO_SPECS_VIEW(object);
  g_clear_pointer(&self->open, tacho_spec_unref);
  g_ptr_array_unref(self->shown);
  G_OBJECT_CLASS(tacho_specs_view_parent_class)->finalize(object);
}

static void
tacho_specs_view_class_init(TachoSpecsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  tacho_class_install_object(klass, "session", TACHO_TYPE_SETUP_SESSION, offsetof(TachoSpecsView, session));
  G_OBJECT_CLASS(klass)->finalize = tacho_specs_view_finalize;
  g_type_ensure(TACHO_TYPE_SPEC_BROWSER);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tacho/Tacho/ui/setup/specs-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TachoSpecsView, stack);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecsView, overview);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecsView, clear_button);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecsView, loaded);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecsView, built_in);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecsView, reader);
  gtk_widget_class_bind_template_child(widget_class, TachoSpecsView, browser);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
tacho_specs_view_init(TachoSpecsView *self)
{
  self->shown = tacho_spec_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect(self, "map", G_CALLBACK(forget_rows), NULL);
  tacho_follow_session(self, show_registry);
}
