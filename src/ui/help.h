/* Opens the manual in the desktop's help viewer, or says why it cannot. */
#pragma once

#include <gtk/gtk.h>

void tacho_show_help(GtkWindow *parent);
