/* Small ways to set a widget. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Leaves the cursor alone when the text is the same. */
void tacho_editable_show(gpointer editable, const char *text);
/* A clicked switch changes only once it has slid over, and setting it meanwhile would lose the click. */
void tacho_switch_show(GtkSwitch *control, bool is_on);

/* For the eye and for screen readers. */
void tacho_control_mark_error(gpointer control, const char *message_or_null);

/* A hyphen at the end of a line would read as part of a name. */
void tacho_label_forbid_hyphens(GtkLabel *label);

/* For a row with limited lines that shows a name. GTK warns of such a label if its text is narrower than "…".
 */
void tacho_widget_leave_room_for_ellipses(gpointer widget);

/* A search entry keeps Escape from the page around it. This has it run that page's action. */
void tacho_search_entry_escape_to(gpointer entry, const char *static_action);

void tacho_list_box_clear(GtkListBox *list);

void tacho_widget_set_class(gpointer widget, const char *css_class, bool is_set);
