/* Alerts and the About dialog, in the form that the version of libadwaita has. */
#pragma once

#include <adwaita.h>

void tacho_show_about(GtkWindow *parent);

/* The texts are plain. */
void tacho_show_alert(GtkWidget *parent, const char *heading, const char *body);

/* Asks before something is destroyed, and calls `confirmed` only on a yes, and if `widget` is still there. */
void tacho_confirm(GtkWidget *widget, const char *heading, const char *body, const char *verb,
                   void (*confirmed)(gpointer widget));
