/* Drop-downs of names from devices, traces and specs, which may be long and many. */
#pragma once

#include <gtk/gtk.h>

/* Gives it an empty GtkStringList, whose search matches any part of a name. Its list is at least that wide,
 * or with -1 as wide as its names. */
void tacho_drop_down_set_up_for_names(GtkDropDown *drop_down, int least_chars);

/* The rows of such a list, for an AdwComboRow. */
GtkListItemFactory *tacho_name_list_factory_new(int least_chars);

/* Typing then searches at once, and Enter takes the first match. The list lines up with that end of the
 * button. */
void tacho_drop_down_set_up_search(GtkDropDown *drop_down, GtkAlign align);

/* For a popover with drop-downs. Their lists take its grab away, after which GTK would not close it on a
 * click outside. */
void tacho_popover_keep_autohide(GtkPopover *popover);

/* Makes a GtkStringList hold the names. */
void tacho_names_show(GListModel *model, GPtrArray *names);
