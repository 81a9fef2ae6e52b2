#include "ui/widgets/drop-down.h"

#include <stdbool.h>

enum {
  BUTTON_NAME_CHARS = 26,
  LIST_NAME_CHARS = 56,
};

/* A drop-down's list is only as wide as its labels have to be, and these could shrink to an ellipsis. */
static void
widen_name(GtkListItemFactory *factory, GtkListItem *item, gpointer least_chars)
{
  GtkLabel *label = GTK_LABEL(gtk_list_item_get_child(item));
  const int length = (int)g_utf8_strlen(gtk_label_get_text(label), -1);
  const bool is_long = length > gtk_label_get_max_width_chars(label);
  gtk_label_set_ellipsize(label, is_long ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE);
  gtk_label_set_width_chars(label,
                            is_long ? gtk_label_get_max_width_chars(label) : GPOINTER_TO_INT(least_chars));
}

/* Leaves a list that is right alone, since it may be the one that the user is choosing from. */
void
tacho_names_show(GListModel *model, GPtrArray *names)
{
  const guint count = g_list_model_get_n_items(model);
  bool is_same = count == names->len;
  for (guint i = 0; is_same && i < count; i++)
    is_same = strcmp(gtk_string_list_get_string(GTK_STRING_LIST(model), i), g_ptr_array_index(names, i)) == 0;
  g_ptr_array_add(names, NULL);
  if (!is_same)
    gtk_string_list_splice(GTK_STRING_LIST(model), 0, count, (const char *const *)names->pdata);
}

static void
set_up_name(GtkListItemFactory *factory, GtkListItem *item, gpointer width_chars)
{
  gtk_list_item_set_child(item,
                          g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                       "max-width-chars", GPOINTER_TO_INT(width_chars), NULL));
}

static void
bind_name(GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                     gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

static GtkListItemFactory *
new_name_factory(int width_chars)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(set_up_name), GINT_TO_POINTER(width_chars));
  g_signal_connect(factory, "bind", G_CALLBACK(bind_name), NULL);
  return factory;
}

GtkListItemFactory *
tacho_name_list_factory_new(int least_chars)
{
  GtkListItemFactory *factory = new_name_factory(LIST_NAME_CHARS);
  g_signal_connect_after(factory, "bind", G_CALLBACK(widen_name), GINT_TO_POINTER(least_chars));
  return factory;
}

static void
match_anywhere(GtkWidget *widget)
{
  GtkSelectionModel *selection =
      GTK_IS_LIST_VIEW(widget) ? gtk_list_view_get_model(GTK_LIST_VIEW(widget)) : NULL;
  GListModel *model = GTK_IS_SINGLE_SELECTION(selection)
                          ? gtk_single_selection_get_model(GTK_SINGLE_SELECTION(selection))
                          : NULL;
  GtkFilter *filter =
      GTK_IS_FILTER_LIST_MODEL(model) ? gtk_filter_list_model_get_filter(GTK_FILTER_LIST_MODEL(model)) : NULL;
  if (GTK_IS_STRING_FILTER(filter))
    gtk_string_filter_set_match_mode(GTK_STRING_FILTER(filter), GTK_STRING_FILTER_MATCH_MODE_SUBSTRING);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    match_anywhere(child);
}

void
tacho_drop_down_set_up_for_names(GtkDropDown *drop_down, int least_chars)
{
  g_return_if_fail(GTK_IS_DROP_DOWN(drop_down));
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  g_autoptr(GtkListItemFactory) on_button = new_name_factory(BUTTON_NAME_CHARS);
  g_autoptr(GtkListItemFactory) in_list = tacho_name_list_factory_new(least_chars);
  gtk_drop_down_set_model(drop_down, G_LIST_MODEL(names));
  GtkExpression *string = gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string");
  gtk_drop_down_set_expression(drop_down, string);
  gtk_expression_unref(string);
  gtk_drop_down_set_factory(drop_down, on_button);
  gtk_drop_down_set_list_factory(drop_down, in_list);
  /* GTK has a property for this only from 4.12 on. */
  match_anywhere(GTK_WIDGET(drop_down));
}

static GtkWidget *
find_descendant(GtkWidget *widget, GType type)
{
  GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE(widget, type) ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling(child))
    found = find_descendant(child, type);
  return found;
}

static void
on_search_activated(GtkSearchEntry *search, GtkListView *list)
{
  /* The list follows the text only after a delay. */
  g_signal_emit_by_name(search, "search-changed");
  GtkSelectionModel *matches = gtk_list_view_get_model(list);
  if (*gtk_editable_get_text(GTK_EDITABLE(search)) == '\0' ||
      g_list_model_get_n_items(G_LIST_MODEL(matches)) == 0)
    return;
  gtk_selection_model_select_item(matches, 0, TRUE);
  g_signal_emit_by_name(list, "activate", 0);
}

static void
on_list_shown(GtkWidget *popover, GtkEditable *search)
{
  gtk_editable_set_text(search, "");
  gtk_widget_grab_focus(GTK_WIDGET(search));
}

void
tacho_drop_down_set_up_search(GtkDropDown *drop_down, GtkAlign align)
{
  g_return_if_fail(GTK_IS_DROP_DOWN(drop_down));
  GtkWidget *popover = find_descendant(GTK_WIDGET(drop_down), GTK_TYPE_POPOVER);
  GtkWidget *search = find_descendant(GTK_WIDGET(drop_down), GTK_TYPE_SEARCH_ENTRY);
  GtkWidget *list = find_descendant(GTK_WIDGET(drop_down), GTK_TYPE_LIST_VIEW);
  if (popover == NULL || search == NULL || list == NULL)
    return;
  gtk_widget_set_halign(popover, align);
  g_signal_connect_after(popover, "show", G_CALLBACK(on_list_shown), search);
  g_signal_connect_swapped(search, "stop-search", G_CALLBACK(gtk_popover_popdown), popover);
  g_signal_connect(search, "activate", G_CALLBACK(on_search_activated), list);
}

/* An open popover still gets the window's events. */
static gboolean
on_popover_event(GtkPopover *popover, GdkEvent *event)
{
  const GdkEventType type = gdk_event_get_event_type(event);
  if ((type != GDK_BUTTON_PRESS && type != GDK_TOUCH_BEGIN) || GDK_IS_POPUP(gdk_event_get_surface(event)))
    return GDK_EVENT_PROPAGATE;
  gtk_popover_popdown(popover);
  return GDK_EVENT_STOP;
}

void
tacho_popover_keep_autohide(GtkPopover *popover)
{
  g_return_if_fail(GTK_IS_POPOVER(popover));
  GtkEventController *events = gtk_event_controller_legacy_new();
  g_signal_connect_swapped(events, "event", G_CALLBACK(on_popover_event), popover);
  gtk_widget_add_controller(GTK_WIDGET(popover), events);
}
