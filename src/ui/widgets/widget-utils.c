#include "ui/widgets/widget-utils.h"

void
tacho_editable_show(gpointer editable, const char *text)
{
  if (strcmp(gtk_editable_get_text(editable), text) != 0)
    gtk_editable_set_text(editable, text);
}

void
tacho_widget_set_class(gpointer widget, const char *css_class, bool is_set)
{
  if (is_set)
    gtk_widget_add_css_class(widget, css_class);
  else
    gtk_widget_remove_css_class(widget, css_class);
}

void
tacho_switch_show(GtkSwitch *control, bool is_on)
{
  if (gtk_switch_get_active(control) != is_on)
    gtk_switch_set_active(control, is_on);
}

void
tacho_control_mark_error(gpointer control, const char *message_or_null)
{
  const bool is_wrong = message_or_null != NULL;
  tacho_widget_set_class(control, "error", is_wrong);
  gtk_accessible_update_state(control, GTK_ACCESSIBLE_STATE_INVALID,
                              is_wrong ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  if (is_wrong)
    gtk_accessible_update_property(control, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, message_or_null, -1);
  else
    gtk_accessible_reset_property(control, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
}

static void
on_stop_search(GtkWidget *entry, const char *action)
{
  gtk_widget_activate_action(entry, action, NULL);
}

void
tacho_search_entry_escape_to(gpointer entry, const char *static_action)
{
  g_signal_connect(entry, "stop-search", G_CALLBACK(on_stop_search), (gpointer)static_action);
}

void
tacho_list_box_clear(GtkListBox *list)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0)) != NULL;)
    gtk_list_box_remove(list, GTK_WIDGET(row));
}

void
tacho_widget_leave_room_for_ellipses(gpointer widget)
{
  if (GTK_IS_LABEL(widget) && gtk_label_get_ellipsize(widget) != PANGO_ELLIPSIZE_NONE)
    gtk_label_set_width_chars(widget, 3);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    tacho_widget_leave_room_for_ellipses(child);
}

void
tacho_label_forbid_hyphens(GtkLabel *label)
{
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  gtk_label_set_attributes(label, attributes);
}
